"""Compile what a plan describes: its facts, actions, rules and goals."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.plans.domain import DONE, STOP, Action, Case, Domain, Effect, Goal, Rule
from sodesk.core.plans.hidden.knowledge import Hidden
from sodesk.scenario import models
from sodesk.scenario.action_types import instances_of
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.variables.formulas import Variables


class Done(NamedTuple):
    """An action that has been taken, as it was in its situation."""

    action: Action
    effect: Effect
    situation: int
    """After it."""


@dataclass(frozen=True, eq=False)
class World:
    """All of a plan that does not depend on what has been done or observed."""

    facts: dict[str, int]
    """By name, the fact's bit."""
    domain: Domain
    start: int
    horizon: int
    learns: Mapping[str, bool]
    """By belief, whether its draws teach anything."""
    hidden: Sequence[Hidden]

    @property
    def hidden_facts(self) -> int:
        """Those that a hidden draw may add to the start."""
        return reduce(or_, (facts for each in self.hidden for facts in each.facts), 0)

    @property
    def starts(self) -> set[int]:
        """Every situation that the hidden draws can begin in, whatever their probabilities."""
        starts = {self.start}
        for each in self.hidden:
            starts = {start | facts for start in starts for facts in each.facts}
        return starts

    def names(self, facts: int) -> list[str]:
        return [name for name, bit in self.facts.items() if facts & bit]

    def after(self, steps: Sequence[Done]) -> int:
        """The situation to which they lead from the start."""
        return steps[-1].situation if steps else self.start

    def check_length(self, steps: Sequence[models.Step], path: Path) -> None:
        if len(steps) > self.horizon:
            raise Fault(path, f"{len(steps)} actions have been taken, but the horizon allows {self.horizon}")

    def replay(self, steps: Sequence[models.Step], path: Path) -> list[Done]:
        """From the start, which is not hidden. Raises Fault at the first step that could not have happened."""
        self.check_length(steps, path)
        done: list[Done] = []
        for i, step in enumerate(steps):
            step.check_keys((*path, i))
            before = self.after(done)
            action = self.action_at([before], step.action, (*path, i)).given(self.domain.facts(before))
            effect = action.effects[action.labels.index(label_of(action, step.outcome, (*path, i)))]
            done.append(Done(action, effect, effect.on(before)))
        return done

    def action_at(self, situations: Sequence[int], name: str, path: Path) -> Action:
        """Raises Fault unless the action can be done in all of them."""
        if name not in self.domain.actions:
            raise Fault(path, unknown("action", name, self.domain.actions))
        action = self.domain.actions[name]
        fact_sets = [self.domain.facts(situation) for situation in situations]
        sure = reduce(and_, fact_sets)
        possible = reduce(or_, fact_sets)
        if missing := self.names(action.needs & ~sure):
            reason = (
                f"{quote(missing[0])} {'may not be' if self.facts[missing[0]] & possible else 'is not'} true"
            )
        elif forbidding := self.names(action.unless & possible):
            reason = f"{quote(forbidding[0])} {'is' if self.facts[forbidding[0]] & sure else 'may be'} true"
        else:
            return action
        raise Fault(path, f"{quote(name)} could not be done then, since {reason}")


def label_of(action: Action, outcome: str | None, path: Path) -> str:
    """That of the outcome which a step names. It need name none if there is only one."""
    labels = action.labels
    if outcome is not None and outcome in labels:
        return outcome
    if len(labels) == 1 and outcome in (None, labels[0] or DONE):
        return labels[0]
    if labels == [""]:
        raise Fault(path, f"{quote(action.name)} is certain, so it has no outcome")
    if outcome:
        raise Fault(path, unknown("outcome", outcome, labels))
    if DONE in labels:
        return DONE
    raise Fault(path, f"{quote(action.name)} needs its outcome")


@by_identity(8)
def compile_world(
    path: Path,
    variables: Variables,
    shapes: tuple[tuple[str, tuple[str, ...], bool], ...],
    start: tuple[str, ...],
    hidden: tuple[models.Hidden, ...],
    horizon: models.Number | None,
    goals: tuple[models.Goal, ...],
    rules: tuple[models.Inference, ...],
    actions: dict[str, models.Action] | None,
) -> World:
    """It takes the plan's parts one by one, so that the world is kept while the others change.

    `shapes` has each belief's name, its outcomes, and whether it learns.
    """
    steps = _horizon(variables, horizon, path)
    _check_named(goals, "label", (*path, "goals"))
    _check_named(rules, "then", (*path, "rules"))
    repeated = first_repeat(goal.label for goal in goals)
    if repeated is not None:
        raise Fault((*path, "goals"), f"two goals are named {quote(repeated)}")
    reader = _Reader(variables, {name: outcomes for name, outcomes, _ in shapes})
    situation = reader.bits(start)
    draws = [reader.hidden(each, (*path, "hidden", i)) for i, each in enumerate(hidden)]
    starts = math.prod(len(each.facts) for each in draws)
    if starts > limits.STARTS:
        cause = f"the hidden draws can come out in {starts:,} ways, and the most is {limits.STARTS:,}"
        raise Fault((*path, "hidden"), cause)
    domain = Domain(
        reader.actions(actions or {}, (*path, "actions")),
        [Rule(reader.bits(rule.when), reader.bits([rule.then])) for rule in rules],
        [reader.goal(goal, (*path, "goals", i)) for i, goal in enumerate(goals)],
    )
    return World(reader.facts, domain, situation, steps, {name: learns for name, _, learns in shapes}, draws)


def _horizon(variables: Variables, horizon: models.Number | None, path: Path) -> int:
    if horizon is None:
        raise Fault(path, "a plan needs its horizon: the most actions that may be taken")
    steps = variables.number(horizon, (*path, "horizon"))
    if not 0 <= steps <= limits.HORIZON or steps % 1:
        raise Fault(
            (*path, "horizon"),
            f"the horizon must be a whole number from 0 to {limits.HORIZON:,}, not {steps:g}",
        )
    return int(steps)


def _check_named(items: Sequence[models.Goal | models.Inference], key: str, path: Path) -> None:
    for i, item in enumerate(items):
        item.check_keys((*path, i))
        if not getattr(item, key):
            raise Fault((*path, i), f'it needs its "{key}"')


class _Reader:
    """Turns models into the domain's records, and gives each fact a bit when it is first met."""

    def __init__(self, variables: Variables, outcomes: Mapping[str, Sequence[str]]) -> None:
        self._variables = variables
        self._outcomes = outcomes
        """By belief."""
        self.facts: dict[str, int] = {}

    def bits(self, names: Iterable[str]) -> int:
        bits = 0
        for name in names:
            bits |= self.facts.setdefault(name, 1 << len(self.facts))
        return bits

    def goal(self, model: models.Goal, path: Path) -> Goal:
        return Goal(self.bits(model.when), self._variables.number(model.value, (*path, "value")))

    def effect(self, label: str, model: models.Effect, path: Path) -> Effect:
        model.check_keys(path)
        value = self._variables.number(model.value, (*path, "value"))
        return Effect(label, self.bits(model.add), self.bits(model.remove), value)

    def hidden(self, model: models.Hidden, path: Path) -> Hidden:
        model.check_keys(path)
        if model.belief is None:
            raise Fault(path, 'it needs its "belief"')
        outcomes = self._checked_outcomes(model.belief, model.outcomes, path)
        return Hidden(model.belief, [self.bits(model.outcomes.get(each, ())) for each in outcomes])

    def actions(self, models_by_key: Mapping[str, models.Action], path: Path) -> dict[str, Action]:
        count = sum(len(model.objects) or 1 for model in models_by_key.values())
        if count > limits.ACTIONS:
            raise Fault(path, f"there are {count:,} actions, and the most is {limits.ACTIONS:,}")
        actions = {}
        for key, model in models_by_key.items():
            model.check_keys((*path, key))
            for name, instance in instances_of(key, model, (*path, key)):
                if name in actions:
                    hint = "; put a {key} of its objects in its name" if model.objects and name == key else ""
                    raise Fault((*path, key), f"two actions are named {quote(name)}{hint}")
                actions[name] = self._action(name, instance, (*path, key))
        return actions

    def _action(self, name: str, model: models.Action, path: Path) -> Action:
        unnamed = DONE if model.cases else ""
        own = self.effect(model.outcome or unnamed, model, path)
        needs = self.bits(model.needs)
        unless = self.bits(model.unless)
        if name in (STOP, ""):
            raise Fault(path, f'an action needs a name, other than "{STOP}"')
        effects = self._effects(model, own, path)
        cases = [self._case(case, (*path, "cases", i)) for i, case in enumerate(model.cases)]
        cost = self._variables.number(model.cost, (*path, "cost"))
        return Action(name, needs, unless, cost, model.belief, effects, cases)

    def _case(self, model: models.Case, path: Path) -> Case:
        effects = self._effects(model, self.effect(model.outcome or DONE, model, path), path)
        return Case(self.bits(model.when), self.bits(model.unless), model.belief, effects)

    def _effects(self, model: models.Behaviour, own: Effect, path: Path) -> list[Effect]:
        """`own` is what it does if it is certain. An outcome that is not given changes nothing."""
        if model.belief is None:
            if model.outcomes:
                raise Fault((*path, "outcomes"), "only an action with a belief has outcomes")
            return [own]
        if own.add or own.remove or own.value:
            raise Fault(path, "an action with a belief has its add, remove and value under its outcomes")
        if model.outcome:
            raise Fault((*path, "outcome"), "an action with a belief takes its outcomes' names from it")
        return [
            self.effect(each, model.outcomes.get(each, models.Effect()), (*path, "outcomes", each))
            for each in self._checked_outcomes(model.belief, model.outcomes, path)
        ]

    def _checked_outcomes(self, belief: str, given: Iterable[str], path: Path) -> Sequence[str]:
        """The belief's, of which the given ones must be some."""
        outcomes = self._outcomes[belief]
        for outcome in given:
            if outcome not in outcomes:
                raise Fault((*path, "outcomes", outcome), unknown("outcome", outcome, outcomes))
        return outcomes

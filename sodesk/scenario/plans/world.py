"""Compile what a plan describes: its facts, actions, rules and goals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.plans.domain import STOP, Action, Domain, Effect, Goal, Rule
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.variables.formulas import Variables


class Done(NamedTuple):
    """An action that has been taken."""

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

    def names(self, facts: int) -> list[str]:
        return [name for name, bit in self.facts.items() if facts & bit]

    def after(self, steps: Sequence[Done]) -> int:
        """The situation to which they lead from the start."""
        return steps[-1].situation if steps else self.start

    def replay(self, steps: Sequence[models.Step], path: Path) -> list[Done]:
        """From the start. Raises Fault at the first step that could not have happened."""
        if len(steps) > self.horizon:
            raise Fault(path, f"{len(steps)} actions have been taken, but the horizon allows {self.horizon}")
        done: list[Done] = []
        for i, step in enumerate(steps):
            step.check_keys((*path, i))
            action = self.action_at(self.after(done), step.action, (*path, i))
            effect = _effect_named(action, step.outcome, (*path, i))
            done.append(Done(action, effect, effect.on(self.after(done))))
        return done

    def action_at(self, situation: int, name: str, path: Path) -> Action:
        """Raises Fault unless the action can be done there."""
        if name not in self.domain.actions:
            raise Fault(path, unknown("action", name, self.domain.actions))
        action = self.domain.actions[name]
        facts = self.domain.facts(situation)
        if missing := action.needs & ~facts:
            reason = f"{quote(self.names(missing)[0])} is not true"
        elif forbidding := action.unless & facts:
            reason = f"{quote(self.names(forbidding)[0])} is true"
        else:
            return action
        raise Fault(path, f"{quote(name)} could not be done then, since {reason}")


def _effect_named(action: Action, outcome: str | None, path: Path) -> Effect:
    if not action.belief:
        if outcome is not None:
            raise Fault(path, f"{quote(action.name)} is certain, so it has no outcome")
        return action.effects[0]
    effects = {effect.label: effect for effect in action.effects}
    if outcome is not None and outcome in effects:
        return effects[outcome]
    if outcome:
        raise Fault(path, unknown("outcome", outcome, effects))
    raise Fault(path, f"{quote(action.name)} needs its outcome")


@by_identity(8)
def compile_world(
    path: Path,
    variables: Variables,
    shapes: tuple[tuple[str, tuple[str, ...], bool], ...],
    start: tuple[str, ...],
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
    domain = Domain(
        {name: reader.action(name, each, (*path, "actions", name)) for name, each in (actions or {}).items()},
        [Rule(reader.bits(rule.when), reader.bits([rule.then])) for rule in rules],
        [reader.goal(goal, (*path, "goals", i)) for i, goal in enumerate(goals)],
    )
    return World(reader.facts, domain, situation, steps, {name: learns for name, _, learns in shapes})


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

    def action(self, name: str, model: models.Action, path: Path) -> Action:
        own = self.effect("", model, path)
        needs = self.bits(model.needs)
        unless = self.bits(model.unless)
        if name in (STOP, ""):
            raise Fault(path, f'an action needs a name, other than "{STOP}"')
        if model.belief is None:
            if model.outcomes:
                raise Fault((*path, "outcomes"), "only an action with a belief has outcomes")
            effects = [own]
        elif own.add or own.remove or own.value:
            raise Fault(path, "an action with a belief has its add, remove and value under its outcomes")
        else:
            effects = self._effects(model.outcomes, self._outcomes[model.belief], (*path, "outcomes"))
        cost = self._variables.number(model.cost, (*path, "cost"))
        return Action(name, needs, unless, cost, model.belief, effects)

    def _effects(
        self, given: Mapping[str, models.Effect], outcomes: Sequence[str], path: Path
    ) -> list[Effect]:
        """An outcome that is not given changes nothing."""
        for outcome in given:
            if outcome not in outcomes:
                raise Fault((*path, outcome), unknown("outcome", outcome, outcomes))
        return [self.effect(each, given.get(each, models.Effect()), (*path, each)) for each in outcomes]

"""Compile a plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.collector import building
from sodesk.core.graph.problem import Problem
from sodesk.core.graph.unfold import OverflowAt
from sodesk.core.numbers import Flags, TooBigError
from sodesk.core.plans import domain as plans
from sodesk.core.plans.domain import STOP, Domain, HorizonError
from sodesk.core.plans.partial_draw import given_partial_draw
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.trees.compile import CompiledTree, Costs, Layout
from sodesk.scenario.variables.formulas import Variables, variables_of

Done = tuple[plans.Action, plans.Effect, int]
"""An action, its outcome, and the situation after it."""


@dataclass(frozen=True, eq=False)
class World:
    """All of a plan that does not depend on what has been done or observed."""

    facts: dict[str, int]
    domain: Domain
    start: int
    horizon: int
    learns: Mapping[str, bool]

    def names(self, facts: int) -> list[str]:
        return [name for name, bit in self.facts.items() if facts & bit]

    def replay(self, steps: Sequence[models.Step], path: Path) -> list[Done]:
        done, situation = list[Done](), self.start
        if len(steps) > self.horizon:
            raise Fault(path, f"it has {len(steps)} actions, but the horizon allows {self.horizon}")
        for i, step in enumerate(steps):
            step.check_keys((*path, i))
            action = self.action_at(situation, step.action, (*path, i))
            effects = {effect.label if action.belief else None: effect for effect in action.effects}
            if step.outcome not in effects:
                missing = f"{quote(step.action)} {'needs its' if action.belief else 'is certain, so it has no'} outcome"
                raise Fault(
                    (*path, i),
                    unknown("outcome", step.outcome, map(str, effects))
                    if action.belief and step.outcome
                    else missing,
                )
            done.append((action, effects[step.outcome], situation := effects[step.outcome].on(situation)))
        return done

    def action_at(self, situation: int, name: str, path: Path) -> plans.Action:
        if name not in self.domain.actions:
            raise Fault(path, unknown("action", name, self.domain.actions))
        action, facts = self.domain.actions[name], self.domain.facts(situation)
        for wrong, why in ((action.needs & ~facts, "does not hold"), (action.unless & facts, "holds")):
            if wrong:
                raise Fault(
                    path, f"{quote(name)} could not be done then, since {quote(self.names(wrong)[0])} {why}"
                )
        return action


@building()
def _new_layout(world: World, situation: int, steps: int, started: str | None) -> Layout | int:
    """Or, if it is too big, the number of steps that would fit."""
    try:
        nodes = world.domain.nodes(situation, steps, started)
    except HorizonError as error:
        return int(error.args[0])
    drawn = {node.belief for node in nodes.values()}
    return Layout(
        nodes, 0.0, 1, {name: learns for name, learns in world.learns.items() if name in drawn}, None
    )


_layout = by_identity(4)(_new_layout)


@by_identity(64)
def stops_with(world: World, layout: Layout, wanted: int) -> Flags:
    """By edge: it stops where these facts hold."""
    graph = layout.unfolded.graph
    holds = np.array([world.domain.holds(key.situation, wanted) for key in layout.nodes])
    return np.asarray((graph.child == 0) & holds[graph.source[graph.parent]])


@dataclass(frozen=True, eq=False)
class ReportedTree(CompiledTree):
    """A plan whose action under way draws from the belief `drawn`, with some outcomes ruled out by reports."""

    drawn: str
    possible: Flags

    def given_reports(self, beliefs: Mapping[str, Belief]) -> Problem:
        unfolded = self.layout.unfolded
        return given_partial_draw(Problem(unfolded.graph, unfolded.fixed, beliefs), self.drawn, self.possible)

    @cached_property
    def problem(self) -> Problem:
        return self.given_reports({name: each.belief for name, each in self.beliefs.items()})


@dataclass(frozen=True, eq=False)
class CompiledPlan:
    name: str
    model: models.Plan
    world: World
    beliefs: Mapping[str, CompiledBelief]
    history: list[Done]
    care: float

    @property
    def situation(self) -> int:
        return self.history[-1][2] if self.history else self.world.start

    @cached_property
    def watched(self) -> list[Done]:
        """Apart from the rest, since a fault in it leaves one's own plan whole."""
        return self.world.replay(self.model.watched, ("plans", self.name, "watched"))

    def still_possible(self, started: models.Started) -> list[plans.Effect]:
        """The outcomes of the action under way that agree with all that has been reported."""
        domain = self.world.domain
        action = domain.actions[started.action]
        chances = self.beliefs[action.belief].belief.mean if action.belief else [1]
        possible = []
        for effect, chance in zip(action.effects, chances, strict=True):
            facts = set(self.world.names(domain.facts(effect.on(self.situation))))
            if chance and facts.issuperset(started.seen) and facts.isdisjoint(started.absent):
                possible.append(effect)
        return possible

    def tree_from(self, situation: int, done: int, started: str | None = None) -> CompiledTree:
        """Raises TooBigError, with a horizon that would fit."""
        layout = _layout(self.world, situation, self.world.horizon - done, started)
        fits = layout if isinstance(layout, int) else None
        layout = layout if fits is None else _layout(self.world, situation, fits, started)
        assert isinstance(layout, Layout)
        try:
            _ = layout.unfolded
        except OverflowAt as error:
            fits = layout.names[error.node].step
        if fits is not None:
            raise TooBigError(
                f"it has more than {limits.STATES:,} situations; a horizon of {done + fits} would fit"
            )
        return self._tree_of(layout)

    def _tree_of(self, layout: Layout) -> CompiledTree:
        return CompiledTree(
            self.name, models.Tree(), layout, {name: self.beliefs[name] for name in layout.learns}, Costs()
        )

    @cached_property
    def tree(self) -> CompiledTree:
        """From here on, given the action under way and the facts reported since it started."""
        started = self.model.started
        tree = self.tree_from(self.situation, len(self.history), started.action if started else None)
        if started is None:
            return tree
        action = self.world.domain.actions[started.action]
        left = self.still_possible(started)
        if action.belief is None or len(left) == np.count_nonzero(self.beliefs[action.belief].belief.mean):
            return tree
        possible = np.array([effect in left for effect in action.effects])
        return ReportedTree(
            tree.name, tree.model, tree.layout, tree.beliefs, tree.costs, action.belief, possible
        )

    def tree_with_horizon(self, horizon: int) -> CompiledTree:
        """From here on, with no action under way, if the horizon were another. Raises TooBigError."""
        layout = _new_layout(self.world, self.situation, horizon - len(self.history), None)
        if isinstance(layout, int):
            raise TooBigError(f"it has more than {limits.STATES:,} situations")
        return self._tree_of(layout)


def compile_plan(scenario: models.Scenario, name: str) -> CompiledPlan:
    model, path = scenario.plans[name], ("plans", name)
    model.check_keys(path)
    for key, action in model.actions.items():
        if action.belief is not None and action.belief not in scenario.beliefs:
            raise Fault((*path, "actions", key, "belief"), unknown("belief", action.belief, scenario.beliefs))
    drawn = {action.belief for action in model.actions.values()}
    return _compile(
        name,
        model,
        variables_of(scenario.variables),
        tuple(compile_belief(scenario, key) for key in scenario.beliefs if key in drawn),
    )


@by_identity(8)
def _compile(
    name: str, model: models.Plan, variables: Variables, beliefs: tuple[CompiledBelief, ...]
) -> CompiledPlan:
    path, shapes = (
        ("plans", name),
        tuple(belief.shape for belief in beliefs),
    )
    world = _world(
        path,
        variables,
        shapes,
        model.start,
        model.horizon,
        model.goals,
        model.rules,
        model.actions if model.actions else None,
    )
    history = world.replay(model.history, (*path, "history"))
    if (care := variables.number(model.care, (*path, "care"))) < 0:
        raise Fault((*path, "care"), "it cannot be negative")
    plan = CompiledPlan(name, model, world, {belief.name: belief for belief in beliefs}, history, care)
    if model.started:
        model.started.check_keys((*path, "started"))
        world.action_at(plan.situation, model.started.action, (*path, "started"))
        if len(history) == world.horizon:
            raise Fault((*path, "started"), "the horizon allows no more actions")
        if not plan.still_possible(model.started):
            raise Fault(
                (*path, "started"), f"no outcome of {quote(model.started.action)} fits the facts reported"
            )
    return plan


@by_identity(8)
def _world(
    path: Path,
    variables: Variables,
    shapes: tuple[tuple[str, tuple[str, ...], bool], ...],
    start: tuple[str, ...],
    horizon: models.Number | None,
    goals: tuple[models.Goal, ...],
    rules: tuple[models.Inference, ...],
    actions: dict[str, models.Action] | None,
) -> World:
    facts, outcomes = dict[str, int](), {name: own for name, own, _ in shapes}

    def bits(names: Iterable[str]) -> int:
        return sum({facts.setdefault(name, 1 << len(facts)) for name in names})

    def effect(label: str, model: models.Effect, at: Path) -> plans.Effect:
        model.check_keys(at)
        return plans.Effect(
            label, bits(model.add), bits(model.remove), variables.number(model.value, (*at, "value"))
        )

    def action(name: str, model: models.Action, at: Path) -> plans.Action:
        own, needs, unless = effect("", model, at), bits(model.needs), bits(model.unless)
        if name in (STOP, ""):
            raise Fault(at, f'an action needs a name, other than "{STOP}"')
        if model.belief is None and model.outcomes:
            raise Fault((*at, "outcomes"), "only an action with a belief has outcomes")
        if model.belief is not None and any(own):
            raise Fault(at, "an action with a belief has its add, remove and value under its outcomes")
        known = outcomes.get(model.belief or "", ())
        for outcome in (outcome for outcome in model.outcomes if outcome not in known):
            raise Fault((*at, "outcomes", outcome), unknown("outcome", outcome, known))
        effects = [
            effect(each, model.outcomes.get(each, models.Effect()), (*at, "outcomes", each)) for each in known
        ]
        return plans.Action(
            name, needs, unless, variables.number(model.cost, (*at, "cost")), model.belief, effects or [own]
        )

    if horizon is None:
        raise Fault(path, "a plan needs its horizon: the most actions that may be taken")
    if not 0 <= (steps := variables.number(horizon, (*path, "horizon"))) <= limits.HORIZON or steps % 1:
        raise Fault(
            (*path, "horizon"), f"it must be a whole number from 0 to {limits.HORIZON:,}, not {steps:g}"
        )
    for key, needed, items in (("goals", "label", goals), ("rules", "then", rules)):
        for i, item in enumerate(items):
            item.check_keys((*path, key, i))
            if not getattr(item, needed):
                raise Fault((*path, key, i), f'it needs its "{needed}"')
    if (repeated := first_repeat(goal.label for goal in goals)) is not None:
        raise Fault((*path, "goals"), f"two goals have the label {quote(repeated)}")
    first = bits(start)
    domain = Domain(
        {name: action(name, model, (*path, "actions", name)) for name, model in (actions or {}).items()},
        [(bits(rule.when), bits([rule.then])) for rule in rules],
        [
            (bits(goal.when), variables.number(goal.value, (*path, "goals", i, "value")))
            for i, goal in enumerate(goals)
        ],
    )
    return World(facts, domain, first, int(steps), {name: learns for name, _, learns in shapes})

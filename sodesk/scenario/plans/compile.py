"""Compile a plan: its world, what has been done in it, and the tree of what can still be done.

Compiling is quick. Only the trees can be large, and they are laid out when they are first asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.graph.problem import Problem
from sodesk.core.graph.states import OverflowAt
from sodesk.core.numbers import Flags, TooBigError
from sodesk.core.plans.domain import Effect
from sodesk.core.plans.nodes import HorizonError, plan_nodes
from sodesk.core.plans.partial_draw import given_partial_draw
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.plans.world import Done, World, compile_world
from sodesk.scenario.trees.compile import CompiledTree, Costs
from sodesk.scenario.trees.layout import Layout
from sodesk.scenario.variables.formulas import Variables, variables_of


@collector_paused()
def _new_layout(world: World, situation: int, steps: int, started: str | None) -> Layout | int:
    """The layout or, if it is too big, the number of steps that would fit. Either is worth remembering."""
    try:
        nodes = plan_nodes(world.domain, situation, steps, started)
    except HorizonError as error:
        return error.fitting_steps
    drawn = {node.belief for node in nodes.values()}
    return Layout(
        nodes, 0.0, 1, {name: learns for name, learns in world.learns.items() if name in drawn}, None
    )


_layout = by_identity(4)(_new_layout)


@dataclass(frozen=True, eq=False)
class ReportedTree(CompiledTree):
    """A plan whose action under way draws from the belief `drawn`, with some outcomes ruled out by reports."""

    drawn: str
    possible: Flags
    """By outcome."""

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
    """How surely another agent takes its best action."""

    @property
    def situation(self) -> int:
        return self.world.after(self.history)

    @cached_property
    def watched(self) -> list[Done]:
        """Another agent's actions. They are compiled apart, since a fault in them leaves one's own plan whole."""
        return self.world.replay(self.model.watched, ("plans", self.name, "watched"))

    def still_possible(self, started: models.Started) -> list[Effect]:
        """The outcomes of the action under way that agree with all that has been reported."""
        domain = self.world.domain
        action = domain.actions[started.action]
        probabilities = self.beliefs[action.belief].belief.mean if action.belief else [1]
        possible = []
        for effect, probability in zip(action.effects, probabilities, strict=True):
            facts = set(self.world.names(domain.facts(effect.on(self.situation))))
            if probability and facts.issuperset(started.seen) and facts.isdisjoint(started.absent):
                possible.append(effect)
        return possible

    def tree_from(self, situation: int, done: int, started: str | None = None) -> CompiledTree:
        """What can be done there, after so many actions. Raises TooBigError, with a horizon that would fit."""
        layout = _layout(self.world, situation, self.world.horizon - done, started)
        fitting_steps = None
        if isinstance(layout, int):
            fitting_steps = layout
            layout = _layout(self.world, situation, fitting_steps, started)
            assert isinstance(layout, Layout)
        try:
            _ = layout.unfolded  # learning makes several states of one node, so fewer steps still may fit
        except OverflowAt as error:
            fitting_steps = layout.names[error.node].step
        if fitting_steps is not None:
            raise TooBigError(
                f"it has more than {limits.STATES:,} situations; a horizon of {done + fitting_steps} would fit"
            )
        return self._tree_of(layout)

    def _tree_of(self, layout: Layout) -> CompiledTree:
        return CompiledTree(
            self.name,
            models.Tree(unit=self.model.unit),
            layout,
            {name: self.beliefs[name] for name in layout.learns},
            Costs(),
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
    model = scenario.plans[name]
    path = ("plans", name)
    model.check_keys(path)
    for key, action in model.actions.items():
        if action.belief is not None and action.belief not in scenario.beliefs:
            raise Fault((*path, "actions", key, "belief"), unknown("belief", action.belief, scenario.beliefs))
    drawn = {action.belief for action in model.actions.values()}
    beliefs = tuple(compile_belief(scenario, key) for key in scenario.beliefs if key in drawn)
    return _compile(name, model, variables_of(scenario), beliefs)


@by_identity(8)
def _compile(
    name: str, model: models.Plan, variables: Variables, beliefs: tuple[CompiledBelief, ...]
) -> CompiledPlan:
    path = ("plans", name)
    shapes = tuple(belief.shape for belief in beliefs)
    actions = model.actions or None  # each empty dictionary has an identity of its own
    world = compile_world(
        path, variables, shapes, model.start, model.horizon, model.goals, model.rules, actions
    )
    history = world.replay(model.history, (*path, "history"))
    care = variables.number(model.care, (*path, "care"))
    if care < 0:
        raise Fault((*path, "care"), "care cannot be negative")
    plan = CompiledPlan(name, model, world, {belief.name: belief for belief in beliefs}, history, care)
    if model.started:
        _check_started(plan, model.started, (*path, "started"))
    return plan


def _check_started(plan: CompiledPlan, started: models.Started, path: Path) -> None:
    started.check_keys(path)
    plan.world.action_at(plan.situation, started.action, path)
    if len(plan.history) == plan.world.horizon:
        raise Fault(path, "the horizon allows no more actions")
    if not plan.still_possible(started):
        raise Fault(path, f"no outcome of {quote(started.action)} fits the facts reported")

"""Compile a plan: its world, what has been done in it, and the tree of what can still be done.

Compiling is quick. Only the trees can be large, and they are laid out when they are first asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.collector import collector_paused
from sodesk.core.graph.problem import Problem
from sodesk.core.graph.states import OverflowAt
from sodesk.core.numbers import Flags, TooBigError
from sodesk.core.plans.domain import Action
from sodesk.core.plans.endings import AnyMoment
from sodesk.core.plans.hidden.policy import HiddenMoment, HiddenPolicy
from sodesk.core.plans.hidden.sampled import fixed_shifts
from sodesk.core.plans.nodes import HorizonError, Moment, plan_nodes
from sodesk.core.plans.partial_draw import given_partial_draw
from sodesk.scenario import models
from sodesk.scenario.action_types import beliefs_used, instances_of
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.plans.course import Course
from sodesk.scenario.plans.opinions import Candidate, compile_candidates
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
class HiddenTree(CompiledTree):
    """The best plan under a hidden start. Its probabilities are fixed at those given what has been seen."""

    policy: HiddenPolicy

    @cached_property
    def problem(self) -> Problem:
        problem = replace(super().problem, behind_fixed=tuple(self.policy.observer.beliefs.values()))
        if not problem.is_sampled:
            return problem
        return replace(problem, fixed_shifts=fixed_shifts(self.policy, problem.graph, self.layout.names))


@dataclass(frozen=True, eq=False)
class CompiledPlan:
    name: str
    model: models.Plan
    world: World
    beliefs: Mapping[str, CompiledBelief]
    history: list[Done]
    care: float
    """How surely another agent takes its best action."""
    variables: Variables
    course: Course | None
    """If the start is hidden."""

    @property
    def situation(self) -> int:
        """Of a plan whose start is not hidden."""
        return self.world.after(self.history)

    def moment_after(self, done: int) -> AnyMoment:
        """After so many steps of the history."""
        if self.course is None:
            return Moment(0, self.world.after(self.history[:done]))
        is_now = done == len(self.history)
        return HiddenMoment(
            0, self.course.now_given(self.model.started) if is_now else self.course.knowledge[done]
        )

    @cached_property
    def now(self) -> AnyMoment:
        """Before any action that is under way."""
        return self.moment_after(len(self.history))

    @property
    def situations(self) -> list[int]:
        """Those that it may now be in."""
        return [each.situation for each in self.course.now.possibilities] if self.course else [self.situation]

    @property
    def allowed(self) -> list[Action]:
        """The actions that can be taken now."""
        if self.course:
            return self.course.observer.allowed(self.course.now)
        return self.world.domain.possible(self.situation)

    @property
    def awaited_belief(self) -> str | None:
        """The one that the outcome of the action under way will be an observation of."""
        if self.course or not self.model.started:
            return None
        return self.world.domain.action_in(self.situation, self.model.started.action).belief

    @cached_property
    def candidates(self) -> list[Candidate]:
        """For what another agent believes. Like `watched`, they are compiled apart."""
        path = ("plans", self.name, "thinks")
        return compile_candidates(self.model.thinks, self.beliefs, self.variables, path)

    @cached_property
    def watched(self) -> list[Done]:
        """Another agent's actions. They are compiled apart, since a fault in them leaves one's own plan whole."""
        path = ("plans", self.name, "watched")
        if self.course and self.model.watched:
            raise Fault(
                path,
                "another agent cannot be watched in a plan with a hidden start, since what it has seen is unknown",
            )
        return self.world.replay(self.model.watched, path)

    def still_possible(self, started: models.Started) -> list[str]:
        """The outcomes of the action under way that agree with all that has been reported."""
        if self.course:
            return [sight.label for sight in self.course.sights(started, ("plans", self.name, "started"))]
        domain = self.world.domain
        action = domain.action_in(self.situation, started.action)
        probabilities = self.beliefs[action.belief].belief.mean if action.belief else [1]
        possible = []
        for effect, probability in zip(action.effects, probabilities, strict=True):
            facts = set(self.world.names(domain.facts(effect.on(self.situation))))
            if probability and facts.issuperset(started.seen) and facts.isdisjoint(started.absent):
                possible.append(effect.label)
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

    def hidden_tree(self, course: Course, horizon: int, started: models.Started | None) -> HiddenTree:
        """Raises TooBigError, with a horizon that would fit."""
        try:
            with collector_paused():
                policy = HiddenPolicy(course.observer, course.position(horizon, started))
                layout = Layout(policy.nodes(), 0.0, 1, {}, None)
        except HorizonError as error:
            fitting = len(self.history) + error.fitting_steps
            raise TooBigError(
                f"there is too much that it might come to know; a horizon of {fitting} would fit"
            ) from None
        return HiddenTree(self.name, models.Tree(unit=self.model.unit), layout, {}, Costs(), policy)

    @cached_property
    def _hidden_tree(self) -> HiddenTree | str:
        """Or why it is too big. A refusal is remembered too, since it takes a while."""
        assert self.course
        try:
            return self.hidden_tree(self.course, self.world.horizon, self.model.started)
        except TooBigError as error:
            return str(error)

    @cached_property
    def tree(self) -> CompiledTree:
        """From here on, given the action under way and the facts reported since it started."""
        started = self.model.started
        if self.course:
            if isinstance(self._hidden_tree, str):
                raise TooBigError(self._hidden_tree)
            return self._hidden_tree
        tree = self.tree_from(self.situation, len(self.history), started.action if started else None)
        if started is None:
            return tree
        action = self.world.domain.action_in(self.situation, started.action)
        left = self.still_possible(started)
        if action.belief is None or len(left) == np.count_nonzero(self.beliefs[action.belief].belief.mean):
            return tree
        possible = np.array([effect.label in left for effect in action.effects])
        return ReportedTree(
            tree.name, tree.model, tree.layout, tree.beliefs, tree.costs, action.belief, possible
        )

    def tree_with_horizon(self, horizon: int) -> CompiledTree:
        """From here on, with no action under way, if the horizon were another. Raises TooBigError."""
        if self.course:
            return self.hidden_tree(self.course, horizon, None)
        layout = _new_layout(self.world, self.situation, horizon - len(self.history), None)
        if isinstance(layout, int):
            raise TooBigError(f"it has more than {limits.STATES:,} situations")
        return self._tree_of(layout)


def compile_plan(scenario: models.Scenario, name: str) -> CompiledPlan:
    model = scenario.plans[name]
    path = ("plans", name)
    model.check_keys(path)
    drawn = _beliefs_of(name, model, tuple(scenario.beliefs))
    beliefs = tuple(compile_belief(scenario, key) for key in scenario.beliefs if key in drawn)
    return _compile(name, model, variables_of(scenario), beliefs)


@by_identity(8)
def _beliefs_of(name: str, model: models.Plan, known: tuple[str, ...]) -> set[str]:
    """Those that the plan draws from. Raises Fault at one that is not known."""
    drawn = set()
    for at, belief in beliefs_used(model):
        if belief not in known:
            if at[0] == "actions":  # a key that an object lacks is the likelier slip
                instances_of(str(at[1]), model.actions[str(at[1])], ("plans", name, *at[:2]))
            raise Fault(("plans", name, *at), unknown("belief", belief, known))
        drawn.add(belief)
    return drawn


@by_identity(8)
def _compile(
    name: str, model: models.Plan, variables: Variables, beliefs: tuple[CompiledBelief, ...]
) -> CompiledPlan:
    path = ("plans", name)
    doubted = {opinion.belief for opinion in model.thinks if opinion.trials is not None}
    # Another agent may learn about what is known to oneself.
    shapes = tuple(
        (key, outcomes, learns or key in doubted)
        for key, outcomes, learns in (each.shape for each in beliefs)
    )
    actions = model.actions or None  # each empty dictionary has an identity of its own
    world = compile_world(
        path, variables, shapes, model.start, model.hidden, model.horizon, model.goals, model.rules, actions
    )
    course = (
        Course.of(world, {each.name: each.belief for each in beliefs}, model, path) if model.hidden else None
    )
    history = course.history if course else world.replay(model.history, (*path, "history"))
    care = variables.number(model.care, (*path, "care"))
    if care < 0:
        raise Fault((*path, "care"), "care cannot be negative")
    plan = CompiledPlan(
        name, model, world, {belief.name: belief for belief in beliefs}, history, care, variables, course
    )
    if model.started:
        _check_started(plan, model.started, (*path, "started"))
    return plan


def _check_started(plan: CompiledPlan, started: models.Started, path: Path) -> None:
    started.check_keys(path)
    plan.world.action_at(plan.situations, started.action, path)
    if len(plan.history) == plan.world.horizon:
        raise Fault(path, "the horizon allows no more actions")
    if not plan.still_possible(started):
        raise Fault(path, f"no outcome of {quote(started.action)} fits the facts reported")

"""Fold a tree for many settings of its variables and probabilities at once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.sensitivity.response import Response
from sodesk.scenario.beliefs.compile import SUM_TOLERANCE
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Node, Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.events.copies import copies_in, variables_behind, with_chances_of
from sodesk.scenario.trees.events.joint import Event, events_of
from sodesk.scenario.trees.nodes import is_rest
from sodesk.scenario.variables.edits import variables_in
from sodesk.scenario.variables.formulas import names_used, variables_of


@dataclass(frozen=True)
class Input:
    """A number that can be moved: a variable, or the probability of one outcome of a belief or of an event."""

    source: Literal["variable", "belief", "event"]
    name: str
    """Of the variable, of the belief, or of the event's first node."""
    now: float
    outcome: str = ""
    index: int = 0
    """The outcome's number."""

    @property
    def is_variable(self) -> bool:
        return self.source == "variable"


Settings = Mapping[Input, Floats]


def _with_shares(shares: Floats, given: Mapping[int, Floats]) -> Floats:
    """Rows of probabilities, some replaced. The others keep their proportions. NaN where that cannot be."""
    others = np.isin(np.arange(len(shares)), list(given), invert=True)
    left = 1 - sum(given.values(), np.zeros(1))
    result = (shares + 1e-300) * others[:, None]
    result = result / np.maximum(result.sum(axis=0), 1e-305) * left
    for i, values in given.items():
        result[i] = values
    return _valid(result)


def _valid(chances: Floats) -> Floats:
    fine = (chances.min(axis=0) > -1e-12) & (np.abs(chances.sum(axis=0) - 1) <= SUM_TOLERANCE)
    return np.where(fine, chances.clip(0), np.nan)


def _following_variables(scenario: Scenario, name: str) -> Scenario:
    """Copies in plain numbers take the formulas of the copy that has variables, so that they move with it."""
    tree = scenario.trees[name]
    variables = variables_of(scenario.variables)
    changed: dict[str, Node] = {}
    for group in copies_in(tree, variables).groups:
        plain = [key for key in group if not variables_behind(tree.nodes[key], variables)]
        if len(plain) < len(group):
            model = next(tree.nodes[key] for key in group if variables_behind(tree.nodes[key], variables))
            changed |= {key: with_chances_of(tree.nodes[key], model) for key in plain}
    return apply(scenario, [Place(scenario, name).replace_nodes(changed)]) if changed else scenario


@by_identity(2)
def _movable_events(tree: CompiledTree) -> dict[str, Event]:
    """By first node, the events whose probabilities are plain numbers. The others move with their variables.

    Where a tree has both a prior and what a test leaves of it, one moves the prior, and Bayes' rule moves the rest.
    """
    events = events_of(tree)

    def is_plain(event: Event) -> bool:
        return not any(variables_behind(tree.model.nodes[key], tree.variables) for key in event.given)

    movable: dict[str, Event] = {}
    covered: set[str] = set()
    for event in events:
        if events.is_posterior(event) and events.has_untested_node(event) and is_plain(event):
            movable[event.nodes[0]] = event
            covered.update(event.given)
    for key in tree.layout.nodes:
        if key in events and key not in covered:
            event = events.of_copies(key)
            covered.update(event.nodes)
            if is_plain(event):
                movable[event.nodes[0]] = event
    return movable


def _offered(labels: Sequence[str]) -> Sequence[str]:
    """Of two outcomes, the first says it all."""
    return labels[:1] if len(labels) == 2 else labels


class Sweep:
    def __init__(self, scenario: Scenario, name: str) -> None:
        self.scenario = scenario = _following_variables(scenario, name)
        self.tree = compile_tree(scenario, name)
        self._variables = variables_of(scenario.variables)
        model = self.tree.model
        outside = [
            *(scenario.beliefs[key] for key in self.tree.beliefs),
            *([scenario.utilities[model.utility], model] if model.utility else []),
        ]
        self._slow = self._variables.sources(name for part in outside for name in variables_in(part))
        """The variables that change more than rewards and fixed odds."""
        used = self._slow | self._variables.sources(variables_in(model))
        self.inputs = [
            Input("variable", key, self._variables[key]) for key in scenario.variables if key in used
        ]
        self.unmoved: list[str] = []
        """The beliefs that have no one mean and confidence to move."""
        for key, compiled in self.tree.beliefs.items():
            belief = compiled.belief
            if len(belief.parts) > 1 or not isinstance(belief.parts[0], Dirichlet | PointMass):
                self.unmoved.append(key)
                continue
            for i, label in enumerate(_offered(compiled.outcomes)):
                self.inputs.append(Input("belief", key, float(belief.mean[i]), label, i))
        self.events = _movable_events(self.tree)
        for key, event in self.events.items():
            for i, label in enumerate(_offered(event.labels)):
                self.inputs.append(Input("event", key, float(event.prior[i]), label, i))

    def response_to(self, each: Input) -> Response:
        return Response(lambda x: self.worths({each: x}), self.best, self.tree.decides, self.is_slow(each))

    def is_derived(self, each: Input) -> bool:
        """Whether it is a variable whose formula uses others."""
        definitions = self.scenario.variables
        return each.is_variable and not names_used(definitions[each.name]).isdisjoint(definitions)

    def best(self, worths: Floats) -> Flags:
        """Of the result of `worths`, by [option, setting]: it is best, or rounding can explain how far it falls short."""
        return self.tree.problem.best_among(worths[:-1])

    def is_slow(self, *inputs: Input) -> bool:
        """Whether each setting needs a compilation of its own."""
        return any(each.is_variable and each.name in self._slow for each in inputs)

    def worths(self, settings: Settings) -> Floats:
        """By [root option, setting], with the root's own value last. Higher is better; NaN marks a fault."""
        size = len(next(iter(settings.values())))
        found = np.full((len(self.tree.labels) + 1, size), np.nan)
        if not self.is_slow(*settings):
            batch = max(16, min(2000, 2_000_000 // len(self.tree.problem.graph.child)))
            for part in (slice(start, start + batch) for start in range(0, size, batch)):
                found[:, part] = self._fold(
                    self.tree, {each: values[part] for each, values in settings.items()}, len(found[0, part])
                )
            return found
        variables = [each for each in settings if each.is_variable]
        points, which = np.unique(
            np.column_stack([settings[each] for each in variables]), axis=0, return_inverse=True
        )
        for i, point in enumerate(points.tolist()):
            edits, here = (
                [put(("variables", each.name), value) for each, value in zip(variables, point, strict=True)],
                which == i,
            )
            with suppress(Fault):
                tree = compile_tree(apply(self.scenario, edits), self.tree.name)
                found[:, here] = self._fold(
                    tree,
                    {each: values[here] for each, values in settings.items() if not each.is_variable},
                    here.sum(),
                )
        return found

    @np.errstate(all="ignore")  # a formula may not be finite at some settings
    def _fold(self, tree: CompiledTree, settings: Settings, size: int) -> Floats:
        graph, sense = tree.problem.graph, tree.layout.sense
        odds, reward = (np.repeat(each[:, None], size, axis=1) for each in (tree.problem.odds, graph.reward))
        given = {each.name: values for each, values in settings.items() if each.is_variable}
        value, moves = self._variables.following(given), self._variables.moved_by(given)
        groups: dict[tuple[str | None, str | None], dict[int, Floats]] = {}
        for each in (each for each in settings if not each.is_variable):
            groups.setdefault((each.name, None) if each.source == "event" else (None, each.name), {})[
                each.index
            ] = settings[each]

        def edges_of(key: str) -> Ints:
            """By [state, branch]."""
            return np.asarray(
                graph.first[tree.layout.states[key]][:, None] + np.arange(len(tree.model.nodes[key].branches))
            )

        for key in tree.layout.nodes if given else ():
            branches = tree.model.nodes[key].branches
            for i in (i for i, branch in enumerate(branches) if moves(branch.value)):
                reward[edges_of(key)[:, i]] = sense * (
                    value(branches[i].value or 0) + tree.layout.start * (key == tree.model.root)
                )
            if any(moves(branch.p) for branch in branches):
                rest = np.array([is_rest(branch.p) for branch in branches])
                chances = np.array(
                    [np.zeros(size) + (0 if is_rest(b.p) else value(b.p or 0)) for b in branches]
                )
                chances[rest] = (1 - chances.sum(axis=0)) / max(rest.sum(), 1)
                odds[graph.row[edges_of(key)[0]]] = _valid(chances)
        if given and moves(tree.model.start):
            reward[graph.edges(graph.root)] += sense * (value(tree.model.start) - tree.layout.start)
        for (node, belief), shares in groups.items():
            if node is not None:
                event = self.events[node]
                for key, chances in event.odds_under(_with_shares(event.prior[:, None], shares)):
                    odds[graph.row[edges_of(key)[:1]]] = chances
            elif belief is not None:  # the mean moves, and the confidence stays
                now, draws = tree.beliefs[belief].belief, graph.draws[belief]
                total = now.parts[0].weights.sum() if isinstance(now.parts[0], Dirichlet) else 1e200
                weights = total * _with_shares(now.mean[:, None], shares) + draws.seen[..., None]
                odds[draws.rows] = (weights / weights.sum(axis=1, keepdims=True)).reshape(-1, size)
        values = graph.fold(odds, reward=reward)
        found = np.vstack([graph.options(values, reward), values[-1]])
        fine = np.isfinite(found).all(axis=0) & np.isfinite(odds).all(axis=0)
        if (undefined := tree.layout.unfolded.undefined).any():  # no choice may lead there
            every = replace(graph, kind=np.full_like(graph.kind, Kind.AVERAGE), information_sets=None)
            fine &= every.fold(odds, reward=undefined[:, None] * 1.0)[-1] < 1e-250
        return np.where(fine, found, np.nan)


sweep_of = by_identity(2)(Sweep)

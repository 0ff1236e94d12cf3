"""A tree's inputs, and its worths for many settings of them at once. Each setting is one world of a batch."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from sodesk.core import limits
from sodesk.core.amounts.amount import Amount
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.shifts import SCRAMBLES, error_from
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.binding import Binding
from sodesk.core.graph.graph import Draws
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.sensitivity.probabilities import (
    concentrations_of,
    moved_predictive,
    predictive_with_mean,
    with_probabilities,
)
from sodesk.core.sensitivity.response import Response
from sodesk.core.utilities.equivalents import certainty_equivalents
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Model, Node, Scenario
from sodesk.scenario.trees.batches import Batch, batch_of
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.copies import copies_in, variables_behind, with_probabilities_of
from sodesk.scenario.trees.criteria import as_table
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.events.joint import Event, events_of
from sodesk.scenario.trees.nodes import as_probabilities
from sodesk.scenario.variables.finding import variables_in
from sodesk.scenario.variables.formulas import names_used, variables_of

WORK = 1e8
"""The edges times the settings of one grid: about a second."""
_SLOW_WORK = 3e5
"""The same, where each setting may be worked out on its own."""
_SLOW_OVERHEAD = 150
"""What such a setting costs however small the tree, in edges."""
_LARGEST_BATCH = 2000
"""Of settings. The arrays of a small tree then stay in the processor's cache."""


@dataclass(frozen=True)
class Input:
    """A number that can be moved: a variable, a payoff, or the probability of one outcome of a belief or of an event."""

    source: Literal["variable", "belief", "event", "payoff", "amount", "truth"]
    """A tree with amounts has the last two: an amount, or a belief's true probability, taken as known."""
    name: str
    """Of the variable or amount, of the belief, of the event's first node, or of the payoff's node."""
    now: float
    outcome: str = ""
    """The label of the outcome, or of the payoff's branch."""
    index: int = 0
    """Its number."""
    criterion: str = ""
    """Of a payoff, if the tree has criteria."""
    distribution: Amount | Distribution | None = field(default=None, compare=False)
    """What an amount or a true probability may be. `now` is then its mean."""

    @property
    def is_variable(self) -> bool:
        return self.source == "variable"

    @property
    def is_payoff(self) -> bool:
        return self.source == "payoff"

    @property
    def is_probability(self) -> bool:
        return self.source in ("belief", "event", "truth")


Settings = Mapping[Input, Floats]
"""The values of some inputs, by setting."""
Wanted = Literal["worths", "equivalents", "errors", "gap errors"]
"""The worths at some settings, or their certainty equivalents. Or what sampled beliefs may leave in them, or in the
gap between each and the best option's."""


def branch_of(tree: CompiledTree, payoff: Input) -> int:
    """The number of its branch among all the tree's."""
    return int(tree.layout.shape.first_branch[tree.layout.numbers[payoff.name]]) + payoff.index


def _following_variables(scenario: Scenario, name: str) -> Scenario:
    """Copies in plain numbers take the formulas of the copy that has variables, so that they move with it."""
    tree = scenario.trees[name]
    variables = variables_of(scenario)
    changed: dict[str, Node] = {}
    for group in copies_in(tree, variables).groups:
        plain = [key for key in group if not variables_behind(tree.nodes[key], variables)]
        if len(plain) < len(group):
            model = next(tree.nodes[key] for key in group if variables_behind(tree.nodes[key], variables))
            changed |= {key: with_probabilities_of(tree.nodes[key], model) for key in plain}
    return apply(scenario, [Place(scenario, name).replace_nodes(changed)]) if changed else scenario


@by_identity(2)
def _movable_events(tree: CompiledTree) -> dict[str, Event]:
    """By first node, the events whose probabilities are plain numbers. The others move with their variables.

    Where a tree has both a prior and what a test leaves of it, one moves the prior, and Bayes' rule moves the rest.
    """
    events = events_of(tree)

    def is_plain(event: Event) -> bool:
        if tree.uncertainty and any(map(tree.uncertainty.is_uncertain_event, event.given)):
            return False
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


def offered_outcomes(labels: Sequence[str]) -> Sequence[str]:
    """Of two outcomes, the first says it all."""
    return labels[:1] if len(labels) == 2 else labels


@by_identity(64)
def _todays_predictive(belief: Belief, draws: Draws, scramble: int | None) -> Floats:
    """By [history, outcome], with the shifts of a scramble if one is given."""
    today = belief.predictive(draws.seen)
    return today if scramble is None else today + belief.shifts(draws.seen)[..., scramble]


def _predictive(belief: Belief, draws: Draws, moved: Mapping[int, Floats], scramble: int | None) -> Floats:
    """By [history, outcome, setting]. `moved` has the settings of any outcomes that move."""
    today = _todays_predictive(belief, draws, scramble)
    if not moved:
        return today[..., None]
    mean = as_probabilities(with_probabilities(today[0], moved))
    if belief.concentration is None:
        return moved_predictive(today, mean, concentrations_of(belief), draws.seen)
    return predictive_with_mean(mean, belief.concentration, draws.seen)


class Sweep:
    def __init__(self, scenario: Scenario, name: str) -> None:
        self.scenario = _following_variables(scenario, name)
        self.tree = compile_tree(self.scenario, name)
        self.events = _movable_events(self.tree)
        self.unmoved = [key for key, each in self.tree.beliefs.items() if each.belief.is_mixture]
        """The beliefs that have no one mean and confidence to move."""
        variables = self.tree.variables
        self._recompiling = variables.sources(self._compiled_names())
        """The variables that change a belief or the utility, say, which are compiled for one setting at a time."""
        used = self._recompiling | variables.sources(variables_in(self.tree.model))
        sure = [key for key in scenario.variables if key in used and not variables.unknowns_in(key)]
        self.inputs = [Input("variable", key, variables[key]) for key in sure]
        self.inputs += [*self._belief_inputs(), *self._event_inputs()]
        """The variables and the probabilities."""

    def _compiled_parts(self) -> list[Model]:
        """Those outside the tree, whose formulas no batch can follow."""
        parts: list[Model] = [self.scenario.beliefs[key] for key in self.tree.beliefs]
        if self.tree.model.utility:
            parts.append(self.scenario.utilities[self.tree.model.utility])
        return parts

    def _compiled_names(self) -> Iterator[str]:
        for part in self._compiled_parts():
            yield from variables_in(part)

    def _is_compiled(self, each: Input) -> bool:
        return each.is_variable and each.name in self._recompiling

    def _edits(self, values: Mapping[Input, float]) -> list[Edit]:
        """That give the inputs which are compiled these values."""
        return [put(("variables", each.name), value) for each, value in values.items()]

    @cached_property
    def payoffs(self) -> list[Input]:
        """Those that use no variable or amount, each by itself even where another is equal. The others follow theirs."""
        variables = self.tree.variables
        found = []
        for key in self.tree.layout.nodes:
            for index, branch in enumerate(self.tree.model.nodes[key].branches):
                for criterion, formula in as_table(branch.value, "").items():
                    if names_used(formula).isdisjoint(self.scenario.variables) and not variables.unknowns_in(
                        formula
                    ):
                        now = variables.number(formula, ())
                        found.append(Input("payoff", key, now, branch.label, index, criterion))
        return found

    def _belief_inputs(self) -> Iterator[Input]:
        for key, compiled in self.tree.beliefs.items():
            if key not in self.unmoved:
                for i, label in enumerate(offered_outcomes(compiled.outcomes)):
                    yield Input("belief", key, float(compiled.belief.mean[i]), label, i)

    def _event_inputs(self) -> Iterator[Input]:
        for key, event in self.events.items():
            for i, label in enumerate(offered_outcomes(event.labels)):
                yield Input("event", key, float(event.prior[i]), label, i)

    def response_to(self, each: Input) -> Response:
        return Response(lambda x: self.worths({each: x}), self.best, self.tree.decides, self.is_slow(each))

    def is_derived(self, each: Input) -> bool:
        """Whether it is a variable whose formula uses others."""
        definitions = self.scenario.variables
        return each.is_variable and not names_used(definitions[each.name]).isdisjoint(definitions)

    def is_slow(self, *inputs: Input) -> bool:
        """Whether each setting may need a compilation of its own or, under a utility, an unfolding."""
        if self.tree.layout.utility:
            return not all(each.is_probability for each in inputs)
        return any(map(self._is_compiled, inputs))

    def affordable(self, *inputs: Input) -> float:
        """How many settings of these inputs take about a second."""
        edges = len(self.tree.problem.graph.child)
        return _SLOW_WORK / (edges + _SLOW_OVERHEAD) if self.is_slow(*inputs) else WORK / edges

    def best(self, worths: Floats) -> Flags:
        """Of the result of `worths`, by [option, setting]: it is best, or rounding can explain how far it falls short."""
        return self.tree.problem.best_among(worths[:-1])

    def sampling_errors(self, settings: Settings, *, of_gaps: bool = False) -> Floats:
        """By root option, with the root's own last: the most that sampled beliefs may leave in its worth at any of a
        few settings, or in the gap to the best option there. It is 0 if there are no such beliefs."""
        if not self.tree.problem.is_sampled:
            return np.zeros(len(self.tree.labels) + 1)
        errors = self._evaluate(settings, "gap errors" if of_gaps else "errors")
        return np.asarray(np.nan_to_num(errors).max(axis=1))

    def worths(self, settings: Settings) -> Floats:
        """By [root option, setting], with the root's own value last. Higher is better; NaN marks a fault."""
        return self._evaluate(settings, "worths")

    def equivalents(self, settings: Settings) -> Floats:
        """Under a utility, the certainty equivalents of the `worths`. NaN also marks one that has none."""
        return self._evaluate(settings, "equivalents")

    def _evaluate(self, settings: Settings, wanted: Wanted) -> Floats:
        size = len(next(iter(settings.values())))
        found = np.full((len(self.tree.labels) + 1, size), np.nan)
        recompiled = list(filter(self._is_compiled, settings))
        if not recompiled:
            self._fill(found, self.tree, settings, np.arange(size), wanted)
            return found
        others = {each: values for each, values in settings.items() if each not in recompiled}
        table = np.column_stack([settings[each] for each in recompiled])
        points, point_of = np.unique(table, axis=0, return_inverse=True)
        for number, point in enumerate(points.tolist()):
            checkpoint()
            edits = self._edits(dict(zip(recompiled, point, strict=True)))
            with suppress(Fault):
                tree = compile_tree(apply(self.scenario, edits), self.tree.name)
                self._fill(found, tree, others, np.flatnonzero(point_of == number), wanted)
        return found

    @np.errstate(all="ignore")  # a setting that is a fault may give anything
    def _fill(
        self, found: Floats, tree: CompiledTree, settings: Settings, columns: Ints, wanted: Wanted
    ) -> None:
        """Write the worths at some of the settings into those columns of `found`."""
        size = min(_LARGEST_BATCH, tree.problem.graph.batch_size)
        for start in range(0, len(columns), size):
            part = columns[start : start + size]
            own = {each: values[part] for each, values in settings.items()}
            batch = self._batch(tree, own, len(part))
            for worlds, binding in _bindings(tree, batch):
                moved = outcomes_moved({each: values[worlds] for each, values in own.items()}, "belief")
                worths_under = partial(_worths, tree, binding, batch.fixed[:, worlds], moved)
                worths = worths_under(None)
                is_valid = batch.is_valid[worlds] & np.isfinite(worths).all(axis=0)
                if wanted in ("errors", "gap errors"):
                    shifts = np.dstack(list(map(worths_under, range(SCRAMBLES)))) - worths[..., None]
                    if wanted == "gap errors":
                        shifts -= shifts[worths[:-1].argmax(axis=0), np.arange(worths.shape[1])]
                    worths = error_from(shifts)
                elif wanted == "equivalents":
                    starts = batch.payoffs.start[worlds] if batch.payoffs else tree.layout.payoffs.start
                    worths = _equivalents(tree, binding, worths, starts)
                found[:, part[worlds]] = np.where(is_valid, worths, np.nan)

    def _batch(self, tree: CompiledTree, settings: Settings, size: int) -> Batch:
        """The tree's numbers at these settings."""
        batch = batch_of(
            tree, {each.name: values for each, values in settings.items() if each.is_variable}, size
        )
        for name, outcomes in outcomes_moved(settings, "event").items():
            event = self.events[name]
            prior = as_probabilities(with_probabilities(event.prior, outcomes))
            batch.is_valid[np.isnan(prior[0])] = False
            for key, probabilities in event.probabilities_under(prior):
                batch.fixed[tree.layout.shape.fixed_rows(tree.layout.numbers[key])] = probabilities
        for name, outcomes in outcomes_moved(settings, "belief").items():
            mean = as_probabilities(with_probabilities(tree.beliefs[name].belief.mean, outcomes))
            batch.is_valid[np.isnan(mean[0])] = False
        return _with_payoffs(tree, batch, settings)


def _with_payoffs(tree: CompiledTree, batch: Batch, settings: Settings) -> Batch:
    moved = {each: values for each, values in settings.items() if each.is_payoff}
    if not moved:
        return batch
    payoffs = batch.payoffs or tree.layout.payoffs.in_worlds(np.zeros(len(batch.is_valid), dtype=int))
    evaluate = tree.variables.following({each.name: x for each, x in settings.items() if each.is_variable})
    for each, own in moved.items():
        branch = branch_of(tree, each)
        values = own
        if each.criterion:
            values = payoffs.values[branch] + evaluate(tree.model.criteria[each.criterion]) * (own - each.now)
        is_allowed = np.abs(values) <= limits.MAGNITUDE
        batch.is_valid[~is_allowed] = False
        payoffs.values[branch] = np.where(is_allowed, values, 0)
    return batch._replace(payoffs=payoffs)


def _worths(
    tree: CompiledTree,
    binding: Binding,
    fixed: Floats,
    moved: Mapping[str, Mapping[int, Floats]],
    scramble: int | None,
) -> Floats:
    """`moved` is as `outcomes_moved` gives it. With a `scramble`, sampled beliefs are moved by its shifts."""
    predictive = {
        name: _predictive(tree.beliefs[name].belief, draws, moved.get(name, {}), scramble)
        for name, draws in binding.structure.draws.items()
    }
    return binding.worths(binding.structure.probabilities(fixed, predictive))


def _equivalents(tree: CompiledTree, binding: Binding, worths: Floats, starts: Floats) -> Floats:
    assert tree.layout.utility and binding.ends
    return certainty_equivalents(
        tree.layout.utility, tree.layout.sense * worths, starts, binding.ends.defined
    )


def outcomes_moved(settings: Settings, source: str) -> dict[str, dict[int, Floats]]:
    """By event or by belief, the settings of each of its outcomes that moves."""
    moved: dict[str, dict[int, Floats]] = {}
    for each, values in settings.items():
        if each.source == source:
            moved.setdefault(each.name, {})[each.index] = values
    return moved


def _bindings(tree: CompiledTree, batch: Batch) -> Iterator[tuple[Ints | slice, Binding]]:
    layout = tree.layout
    if batch.payoffs is None:
        return iter([(slice(None), layout.binding)])
    return layout.binder.bind_batch(batch.payoffs, layout.sense, layout.utility)

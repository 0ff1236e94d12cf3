"""The sweep of a tree with amounts. An amount or a true probability is moved by taking it as known to have each value.

Whatever is still unknown is averaged over, as in today's fold. A sure number shifts the rewards or the probabilities of
that fold, unless it stands in a formula with something unknown or under a utility: then each setting is compiled anew.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.shape import Payoffs
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.sensitivity.probabilities import with_probabilities
from sodesk.core.sensitivity.response import Response
from sodesk.core.utilities.equivalents import certainty_equivalents
from sodesk.core.worlds.outlook import Outlook, Revelation
from sodesk.core.worlds.problem import AmountProblem
from sodesk.results.final_totals import ends_of
from sodesk.results.trees.sweep import Input, Settings, Sweep, Wanted, offered_outcomes, outcomes_moved
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.models import Model, Scenario
from sodesk.scenario.trees.batches import batch_of, criterion_values
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.nodes import as_probabilities
from sodesk.scenario.variables.chances import Chance
from sodesk.scenario.variables.finding import formulas_in
from sodesk.scenario.variables.formulas import names_used

_PRECISION = 1e-5
"""Of a switch point. Sampled worths support no more."""
_HOLDING_WORK = 2e8
"""In steps of the fold, for the settings of one grid: about a second."""
_MOST_HELD = 10_000
_COMPILING_WORK = 2000
_COMPILING_OVERHEAD = 30
"""In edges: all that can be compiled anew in about a second, and what one setting costs however small the tree."""


class AmountSweep(Sweep):
    def __init__(self, scenario: Scenario, name: str) -> None:
        super().__init__(scenario, name)
        self.unmoved = []
        self.inputs = [*self._amounts(), *self.inputs]

    def _compiled_parts(self) -> list[Model]:
        assert self.tree.uncertainty
        scenario = self.scenario
        amounts = self.tree.uncertainty.amounts
        return [
            *super()._compiled_parts(),
            *(scenario.beliefs[name] for name in self.tree.uncertainty.beliefs),
            *(scenario.amounts[name] for name in amounts),
            *(each for each in scenario.correlations.values() if amounts.keys() & set(each.amounts)),
        ]

    def _compiled_names(self) -> Iterator[str]:
        assert self.tree.uncertainty
        yield from super()._compiled_names()
        model = self.tree.model
        for path, formula in formulas_in(model):
            is_uncertain_p = path[-1] == "p" and self.tree.uncertainty.is_uncertain_event(str(path[1]))
            if model.utility or is_uncertain_p or self.tree.variables.unknowns_in(formula):
                yield from names_used(formula)

    def _amounts(self) -> Iterator[Input]:
        """Those that tell of anything that the tree uses."""
        assert self.tree.uncertainty
        amounts = self.tree.uncertainty.amounts
        for name in self.tree.problem.uncertain(amounts):
            posterior = amounts[name].posterior
            yield Input("amount", name, posterior.mean, distribution=posterior)

    def _belief_inputs(self) -> Iterator[Input]:
        assert self.tree.uncertainty
        beliefs = self.tree.uncertainty.beliefs
        for name, compiled in beliefs.items():
            belief = compiled.belief
            for i, label in enumerate(offered_outcomes(compiled.outcomes)):
                if belief.is_known:
                    yield Input("belief", name, float(belief.mean[i]), label, i)
                elif name in self.tree.problem.unknowns:
                    yield Input("truth", name, float(belief.mean[i]), label, i, distribution=belief.event(i))

    def response_to(self, each: Input) -> Response:
        return replace(super().response_to(each), precision=_PRECISION)

    def sampling_errors(self, settings: Settings, *, of_gaps: bool = False) -> Floats:
        """A belief may enter any formula, so today's error stands for that at every setting."""
        return np.full(len(self.tree.labels) + 1, self.tree.problem.sampled_belief_error.error)

    def _is_compiled(self, each: Input) -> bool:
        is_under_utility = each.is_payoff and self.tree.layout.utility is not None
        return super()._is_compiled(each) or each.source == "belief" or is_under_utility

    def is_slow(self, *inputs: Input) -> bool:
        return any(map(self._is_compiled, inputs))

    def affordable(self, *inputs: Input) -> float:
        problem = _problem_of(self.tree)
        compiled = sum(map(self._is_compiled, inputs))
        unknowns = {each.name for each in inputs if each.distribution}
        held = Revelation(problem.today, unknowns).points_within(_HOLDING_WORK, _MOST_HELD)
        if not compiled:
            return held
        settings = _COMPILING_WORK / (len(problem.graph.child) + _COMPILING_OVERHEAD)
        return min(settings ** (len(inputs) / compiled), held)

    def _edits(self, values: Mapping[Input, float]) -> list[Edit]:
        assert self.tree.uncertainty
        edits = super()._edits({each: value for each, value in values.items() if each.is_variable})
        for each, value in values.items():
            if each.is_payoff:
                key = self.tree.model.nodes[each.name].key
                path = ("trees", self.tree.name, "nodes", each.name, key, each.index, "value")
                edits.append(put((*path, each.criterion) if each.criterion else path, value))
        moved = outcomes_moved({each: np.array([value]) for each, value in values.items()}, "belief")
        for name, outcomes in moved.items():
            compiled = self.tree.uncertainty.beliefs[name]
            known = with_probabilities(compiled.belief.mean, outcomes)[:, 0].tolist()
            edits.append(put(("beliefs", name), {"outcomes": compiled.outcomes, "known": known}))
        return edits

    @np.errstate(all="ignore")  # a setting that is a fault may give anything
    def _fill(
        self, found: Floats, tree: CompiledTree, settings: Settings, columns: Ints, wanted: Wanted
    ) -> None:
        tree = tree if tree is self.tree else tree.rough
        problem = _problem_of(tree)
        graph = problem.graph
        for start in range(0, len(columns), graph.batch_size):
            part = columns[start : start + graph.batch_size]
            own = {each: values[part] for each, values in settings.items()}
            known, is_possible = _known(tree, own, len(part))
            outlook = problem.held(known)
            batch = self._batch(tree, own, len(part))
            probabilities = np.array(np.broadcast_to(outlook.probabilities, (graph.rows, len(part))))
            probabilities[: len(batch.fixed)] = batch.fixed
            rewards = outlook.rewards()
            if batch.payoffs:
                rewards = rewards + tree.layout.sense * _shifts(tree, outlook, own, batch.payoffs)
            values = graph.fold_back(probabilities, rewards)
            worths = np.vstack([graph.root_worths(values, rewards), values[graph.root]])
            is_valid = is_possible & batch.is_valid & np.isfinite(worths).all(axis=0)
            if wanted == "equivalents":
                assert tree.layout.utility
                totals = ends_of(tree).totals[:, None]
                worths = certainty_equivalents(tree.layout.utility, worths, tree.layout.payoffs.start, totals)
            found[:, part] = np.where(is_valid, worths, np.nan)


def _problem_of(tree: CompiledTree) -> AmountProblem:
    assert isinstance(tree.problem, AmountProblem)
    return tree.problem


def _known(tree: CompiledTree, settings: Settings, size: int) -> tuple[dict[str, Floats], Flags]:
    """The sources that these settings take as known; and, by setting, whether they can be so with no fault."""
    assert tree.uncertainty
    is_possible = np.ones(size, dtype=bool)
    known = {each.name: values for each, values in settings.items() if each.source == "amount"}
    for name, values in known.items():
        amount = tree.uncertainty.amounts[name].posterior
        is_possible &= (values >= amount.low) & (values <= amount.high)
    in_formulas = dict(known)
    for name, outcomes in outcomes_moved(settings, "truth").items():
        compiled = tree.uncertainty.beliefs[name]
        probabilities = as_probabilities(with_probabilities(compiled.belief.mean, outcomes))
        is_possible &= ~np.isnan(probabilities[0])
        known[name] = np.nan_to_num(probabilities)
        in_formulas.update(zip((Chance(name, each) for each in compiled.outcomes), known[name], strict=True))
    return known, is_possible & batch_of(tree, in_formulas, size).is_valid


def _shifts(tree: CompiledTree, outlook: Outlook, settings: Settings, moved: Payoffs) -> Floats:
    """By [edge, setting], what sure numbers add to the payoffs. `moved` has those of the tree at the means.

    A weight that moves also multiplies how far its criterion's mean, given the path, is from its value at the means.
    """
    branch = outlook.unfolding.branch
    graph = outlook.unfolding.structure
    today = tree.layout.payoffs
    shifts = (moved.values - today.values)[branch]
    shifts[graph.edges(graph.root)] += moved.start - today.start
    evaluate = tree.variables.following({each.name: x for each, x in settings.items() if each.is_variable})
    for name, weight in tree.weights.items():
        change = evaluate(tree.model.criteria[name]) - weight
        if np.any(change):
            shifts += change * (outlook.rewards(name) - criterion_values(tree, name, {}, 1)[branch])
    return np.asarray(shifts)


@by_identity(2)
def sweep_of(scenario: Scenario, name: str) -> Sweep:
    kind = AmountSweep if compile_tree(scenario, name).uncertainty else Sweep
    return kind(scenario, name)

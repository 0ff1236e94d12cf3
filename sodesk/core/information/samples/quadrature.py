"""EVSI by quadrature over the likely counts, for beliefs of two outcomes and any number of trials."""

from collections.abc import Mapping, Sequence

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.problem import Problem, after_sample
from sodesk.core.information.regret import regret, root_decides
from sodesk.core.information.samples.counts import Samples, likely_samples
from sodesk.core.numbers import Estimate, Flags, Floats, as_columns, gain_over

_NODES = 16_384
ROUGH_NODES = 2_048
_FEWEST_NODES = 512
"""The most for a full figure and for a rough one, and the fewest however large the graph is."""
_WORK = limits.FOLD_WORK // 16
_ROUGH_WORK = limits.FOLD_WORK // 256
"""Steps of the fold for one quadrature. The search for the best size makes hundreds of rough ones."""
_CHECK_RATIO = 4
"""A quadrature is checked by one with so many times fewer nodes, whose error is about 16 times its own."""
_ERROR_FLOOR = 1e-6
"""Relative, for when the two agree by luck."""


def prediction_cost(problem: Problem, names: Sequence[str], rough: bool = False) -> int:
    """The time to update these beliefs on one sample each, in steps of the fold."""
    beliefs = {name: problem.beliefs[name].rough if rough else problem.beliefs[name] for name in names}
    return sum(belief.cost * (1 + len(problem.graph.draws[name].seen)) for name, belief in beliefs.items())


def affordable_nodes(problem: Problem, names: Sequence[str]) -> int:
    cost = len(problem.graph.child) * len(names) + prediction_cost(problem, names)
    if problem.rough:
        return int(np.clip(_ROUGH_WORK // cost, _FEWEST_NODES, ROUGH_NODES))
    return int(np.clip(_WORK // cost, _FEWEST_NODES, _NODES))


def _separate_options(problem: Problem, names: Sequence[str]) -> dict[str, Flags] | None:
    """For each belief, marks the root's options that draw from it. None if some option draws from two of them."""
    graph = problem.graph
    if not root_decides(problem) or graph.information_sets:
        return None
    probabilities = as_columns(problem.probabilities, len(names))
    for column, name in enumerate(names):
        probabilities[graph.draws[name].rows, column] = (
            np.nan
        )  # which spreads to every value that depends on it
    draws_from = np.isnan(graph.options(graph.fold(probabilities)))  # by [option, belief]
    if draws_from.sum(axis=1).max() > 1:
        return None
    return dict(zip(names, draws_from.T, strict=True))


def _expected_excess(values: Sequence[Floats], probabilities: Sequence[Floats]) -> float:
    """E[max(X_1, X_2, ...)] - max(E X_1, E X_2, ...), for independent discrete X, each given by its points.

    With L the one of highest mean and M the maximum of the rest, this is E[(M - L)^+], the integral of
    P(L <= x) P(M > x). No term of that is negative, so a small gain keeps its digits.
    """
    leader = int(np.argmax([x @ p for x, p in zip(values, probabilities, strict=True)]))
    steps = np.unique(np.concatenate(values))
    leader_below = np.ones(len(steps))
    rest_above = np.zeros(len(steps))
    for i, (x, p) in enumerate(zip(values, probabilities, strict=True)):
        masses = np.bincount(np.searchsorted(steps, x), p, len(steps))
        if i == leader:
            leader_below = np.cumsum(masses)
        else:
            above = np.append(np.cumsum(masses[:0:-1])[::-1], 0)
            rest_above += above * (1 - rest_above)
    return float(np.diff(steps) @ (leader_below * rest_above)[:-1])


def _gain_of_separate(
    problem: Problem, options: Mapping[str, Flags], samples: Mapping[str, Samples]
) -> float:
    """The EVSI of beliefs that bear on separate options, from one fold for each belief.

    Let X_b be the best of belief b's options after its sample, less today's value. These are independent, and
    EVSI = E[max X_b] = max E[X_b] + `_expected_excess`. The options that no belief moves are one more, constant, X.
    """
    leads = problem.options - problem.value
    values = []
    highest_mean = 0.0
    for name, sample in samples.items():
        own = np.flatnonzero(options[name])
        leader = own[leads[own].argmax()]
        worlds = {name: sample.counts}
        best = problem.options_in(worlds, after_sample, choose_again=True)[own].max(axis=0)
        kept = problem.options_in(worlds, after_sample, choose_again=False)[leader]
        values.append(best - problem.value)
        # The mean of `kept` is known, so only the gain over it is left to the quadrature.
        mean = leads[leader] + gain_over(kept, best) @ sample.probabilities
        highest_mean = max(highest_mean, float(mean))
    is_unmoved = ~np.any(list(options.values()), axis=0)
    constant = leads[is_unmoved].max(initial=min(x.min() for x in values))
    probabilities = [sample.probabilities for sample in samples.values()]
    return highest_mean + _expected_excess([*values, np.array([constant])], [*probabilities, np.ones(1)])


def by_quadrature(problem: Problem, names: Sequence[str], trials: int) -> Estimate | None:
    """The EVSI of one belief of two outcomes, or of several that bear on separate options. Otherwise None.

    Where the rule skips counts, its error is the difference from a coarser rule.
    """
    if any(problem.beliefs[name].size != 2 for name in names):
        return None
    options = _separate_options(problem, names) if len(names) > 1 else {}
    if options is None:
        return None

    def rule(nodes: int) -> dict[str, Samples]:
        return {name: likely_samples(problem, name, trials, nodes) for name in names}

    def gain_by(samples: dict[str, Samples]) -> float:
        if len(names) > 1:
            return _gain_of_separate(problem, options, samples)
        counts, probabilities = samples[names[0]]
        return float(regret(problem, {names[0]: counts}, after_sample) @ probabilities)

    nodes = affordable_nodes(problem, names)
    fine = rule(nodes)
    gain = gain_by(fine)
    if all(len(sample.probabilities) == trials + 1 for sample in fine.values()):
        return Estimate(gain)
    skips = any(np.diff(sample.counts[0]).max(initial=1) > 1 for sample in fine.values())
    check = gain_by(rule(nodes // _CHECK_RATIO)) if skips else gain
    return Estimate(gain, abs(gain - check) + _ERROR_FLOOR * gain)

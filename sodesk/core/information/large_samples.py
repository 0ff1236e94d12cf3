"""EVSI where the possible samples are too many to list: by quadrature where it can be, and otherwise by sampling."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, after_sample
from sodesk.core.information import linear_forms
from sodesk.core.information.sample_counts import Samples, likely_samples, multinomial_counts
from sodesk.core.numbers import Estimate, Flags, Floats, gain_over

Regret = Callable[[Worlds], Floats]
"""From the counts of some samples to the gain from choosing again after each, as one row."""

_NODES = 16_384
_ROUGH_NODES = 2_048
_FEWEST_NODES = 512
_CHECK_RATIO = 4
"""A quadrature is checked by one with so many times fewer nodes, whose error is about 16 times its own."""
_ERROR_FLOOR = 1e-6
"""Relative, for when the two agree by luck."""
_SPARE = 0.2
"""The share of sampled points that is spread evenly over a belief's likely counts, so that its tails are met."""


def prediction_cost(problem: Problem, names: Sequence[str]) -> int:
    """Of updating these beliefs on one sample each, in steps of the fold."""
    return sum(problem.beliefs[name].cost * (1 + len(problem.graph.draws[name].seen)) for name in names)


def _nodes_for(problem: Problem, names: Sequence[str]) -> int:
    cost = len(problem.graph.child) * len(names) + prediction_cost(problem, names)
    most = _ROUGH_NODES if problem.rough else _NODES
    affordable = limits.FOLD_WORK // (256 if problem.rough else 16) // cost
    return int(np.clip(affordable, _FEWEST_NODES, most))


def _separate_options(problem: Problem, names: Sequence[str]) -> dict[str, Flags] | None:
    """For each belief, the root's options that draw from it, provided that no option draws from two of them."""
    graph = problem.graph
    if graph.kind[graph.root] != Kind.DECIDE or graph.information_sets:
        return None
    odds = np.repeat(problem.odds[:, None], len(names), axis=1)
    for column, name in enumerate(names):
        odds[graph.draws[name].rows, column] = np.nan  # which spreads to every value that depends on it
    draws_from = np.isnan(graph.options(graph.fold(odds)))
    if draws_from.sum(axis=1).max() > 1:
        return None
    return dict(zip(names, draws_from.T, strict=True))


def _expected_excess(values: Sequence[Floats], chances: Sequence[Floats], floor: float) -> float:
    """E[max(X_1, X_2, ..., floor)] - max(E X_1, E X_2, ..., floor), for independent discrete X.

    With L the one of highest mean and M the maximum of the rest, this is E[(M - L)^+], the integral of
    P(L <= x) P(M > x). No term of that is negative, so a small gain keeps its digits.
    """
    values = [*values, np.array([floor])]
    chances = [*chances, np.ones(1)]
    leader = int(np.argmax([x @ p for x, p in zip(values, chances, strict=True)]))
    steps = np.unique(np.concatenate(values))
    leader_below = np.ones(len(steps))
    rest_above = np.zeros(len(steps))
    for i, (x, p) in enumerate(zip(values, chances, strict=True)):
        masses = np.bincount(np.searchsorted(steps, x), p, len(steps))
        if i == leader:
            leader_below = np.cumsum(masses)
        else:
            above = np.append(np.cumsum(masses[:0:-1])[::-1], 0)
            rest_above += above * (1 - rest_above)
    return float(np.diff(steps) @ (leader_below * rest_above)[:-1])


def _gain_of_separate(
    problem: Problem, options: Mapping[str, Flags], samples: Mapping[str, Samples], regret: Regret
) -> float:
    """The best of each belief's options is independent of the others', so one fold for each belief is enough."""
    if len(samples) == 1:
        [(name, sample)] = samples.items()
        return float(regret({name: sample.counts})[0] @ sample.chances)
    values = []
    highest_mean = 0.0
    for name, sample in samples.items():
        own = np.flatnonzero(options[name])
        leader = own[problem.options[own].argmax()]
        worlds = {name: sample.counts}
        best = problem.options_in(worlds, after_sample, choose_again=True)[own].max(axis=0)
        kept = problem.options_in(worlds, after_sample, choose_again=False)[leader]
        values.append(best - problem.value)
        mean = problem.options[leader] - problem.value + gain_over(kept, best) @ sample.chances
        highest_mean = max(highest_mean, float(mean))
    chances = [sample.chances for sample in samples.values()]
    is_unstudied = ~np.any(list(options.values()), axis=0)
    floor = (problem.options[is_unstudied] - problem.value).max(initial=min(x.min() for x in values))
    return highest_mean + _expected_excess(values, chances, floor)


def by_quadrature(problem: Problem, names: Sequence[str], trials: int, regret: Regret) -> Estimate | None:
    """For beliefs of two outcomes: one of them, or several that bear on separate options. Otherwise None."""
    if any(problem.beliefs[name].size != 2 for name in names):
        return None
    options = _separate_options(problem, names) if len(names) > 1 else {}
    if options is None:
        return None

    def samples_on(nodes: int) -> dict[str, Samples]:
        return {name: likely_samples(problem, name, trials, nodes) for name in names}

    nodes = _nodes_for(problem, names)
    fine = samples_on(nodes)
    gain = _gain_of_separate(problem, options, fine, regret)
    if all(len(sample.chances) == trials + 1 for sample in fine.values()):
        return Estimate(gain)
    skips = any(np.diff(sample.counts[0]).max(initial=1) > 1 for sample in fine.values())
    check = _gain_of_separate(problem, options, samples_on(nodes // _CHECK_RATIO), regret) if skips else gain
    return Estimate(gain, abs(gain - check) + _ERROR_FLOOR * gain)


class _Picker:
    """Picks a whole sample of a belief with two outcomes by one uniform number, and gives its importance weight."""

    def __init__(self, samples: Samples, spare: float) -> None:
        picked = (1 - spare) * samples.chances + spare / len(samples.chances)
        self._counts = samples.counts
        self._below = np.cumsum(picked)[:-1]
        self._weights = samples.chances / picked

    def __call__(self, uniform: Floats) -> tuple[Floats, Floats]:
        picks = np.searchsorted(self._below, uniform)
        return self._counts[:, picks], self._weights[picks]


def _shift_moments(prior: Dirichlet, values: Floats, trials: int) -> tuple[float, float]:
    """The second and fourth moments of the change that a sample makes in the posterior mean of p.V.

    The change is S / (N + n), where S sums n centred values drawn from a Polya urn of total weight N.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    centred = values - mean @ values
    second = mean @ centred**2
    fourth = mean @ centred**4
    # The ways to pick 2, 3 and 4 distinct trials, each over the urn's (N + 1)(N + 2)...
    pairs, triples, quadruples = trials * np.cumprod((trials - np.arange(1, 4)) / (total + np.arange(1, 4)))
    squared = (trials + pairs) * second
    to_the_fourth = (trials + 7 * pairs + 12 * triples + 6 * quadruples) * fourth
    to_the_fourth += 3 * total * (pairs + 2 * triples + quadruples) * second**2
    return float(squared / (total + trials) ** 2), float(to_the_fourth / (total + trials) ** 4)


def _gain_at_most(problem: Problem, names: Sequence[str], trials: int) -> float:
    """A bound for a sample too small to change the choice but rarely, where options are linear in Dirichlet beliefs.

    An option that is d behind and moves by X gains (X - d)^+, which is at most 27 X^4 / (256 d^3).
    """
    graph = problem.graph
    if graph.kind[graph.root] != Kind.DECIDE or (graph.kind[:-1] == Kind.DECIDE).any():
        return math.inf
    forms = [form for form in linear_forms.option_forms(problem, names, choose_again=False) if form]
    if len(forms) < len(problem.options):
        return math.inf
    bound = 0.0
    for form, behind in zip(forms, problem.value - problem.options, strict=True):
        second = 0.0
        fourth = 0.0
        for name, values in linear_forms.weighted_sum([form, forms[problem.leader]], [1, -1]).terms.items():
            parts = problem.beliefs[name].parts if isinstance(name, str) else ()
            if len(parts) != 1 or not isinstance(parts[0], Dirichlet) or behind <= 0:
                return math.inf
            own_second, own_fourth = _shift_moments(parts[0], np.array(values) / behind, trials)
            fourth += own_fourth + 6 * second * own_second
            second += own_second
        bound += 27 / 256 * fourth * behind
    return float(bound)


def by_sampling(
    problem: Problem, names: Sequence[str], trials: int, regret: Regret, scale: float
) -> Estimate:
    """For any beliefs. With more than two outcomes, or a tail to aim at, true probabilities are drawn and then counts."""
    aims = problem.aims(names)
    pickers: dict[str, _Picker] = {}
    drawn: dict[str, Belief] = {}
    nodes = min(_nodes_for(problem, names), _ROUGH_NODES)
    for name in names:
        belief = problem.beliefs[name]
        if belief.size == 2 and aims is None:
            pickers[name] = _Picker(likely_samples(problem, name, trials, nodes), _SPARE / len(names))
        else:
            drawn[name] = belief
    # Rows of uniform numbers: the true probabilities, the pickers, and then each drawn belief's counts.
    heights = [sampling.dimensions_of(drawn, aims), len(pickers)]
    heights += [belief.size - 1 for belief in drawn.values()]

    def figures(uniform: Floats) -> Floats:
        for_probabilities, for_pickers, *for_counts = np.split(uniform, np.cumsum(heights)[:-1])
        probabilities, weights = sampling.draw_worlds(drawn, for_probabilities, aims)
        counts = {}
        for name, rows in zip(drawn, for_counts, strict=True):
            counts[name] = multinomial_counts(probabilities[name], trials, rows)
        for (name, picker), row in zip(pickers.items(), for_pickers, strict=True):
            counts[name], weight = picker(row)
            weights = weights * weight
        return weights * regret(counts)

    dimensions = sum(heights)
    cost = 2 * len(problem.graph.child) + prediction_cost(problem, names) + 40 * dimensions
    gain = sampling.average(figures, dimensions, cost, np.array([scale]), problem.rough)[0]
    if gain.error <= gain.value:
        return gain
    # Few points changed the choice, or none. The error then allows for what was missed, which a bound may rule out.
    room = max(_gain_at_most(problem, names, trials) - gain.value, gain.value)
    return replace(gain, error=min(gain.error, room))

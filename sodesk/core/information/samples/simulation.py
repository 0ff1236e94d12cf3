"""EVSI by simulating samples, for any beliefs and any number of trials."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, after_sample, knowing_probabilities
from sodesk.core.information import linear_forms
from sodesk.core.information.linear_forms import LinearForm
from sodesk.core.information.perfect import evppi
from sodesk.core.information.regret import (
    DIMENSION_COST,
    advantage_in,
    gain_scale,
    regret,
    regret_cost,
    root_decides,
)
from sodesk.core.information.samples.counts import (
    Samples,
    binned_counts,
    likely_samples,
    multinomial_counts,
    urn_counts,
)
from sodesk.core.information.samples.quadrature import ROUGH_NODES, affordable_nodes, prediction_cost
from sodesk.core.numbers import Estimate, Floats

QUICK = 64
"""A rough figure may take this many times less work than a full one, and a trivial one as many times less again."""
_PILOT = 2048
"""Worlds that are drawn to see how large a regret may be."""
_WIDE = 12
"""A belief with more outcomes than this, and than there are trials, is sampled a trial at a time."""
_MOST_URN_TRIALS = 64
_BINS = 16
"""For more trials than the first, a belief with more outcomes than that too is sampled in so many bins."""
_SPARE = 0.2
"""The share of sampled points that is spread evenly over a belief's likely counts, so that its tails are met."""


class _Picker:
    """Picks a whole sample of a belief with two outcomes by one uniform number, and gives its importance weight."""

    def __init__(self, samples: Samples, spare: float) -> None:
        proposal = (1 - spare) * samples.probabilities + spare / len(samples.probabilities)
        self._counts = samples.counts
        self._cumulative = np.cumsum(proposal)[:-1]
        self._weights = samples.probabilities / proposal

    def __call__(self, uniform: Floats) -> tuple[Floats, Floats]:
        """Returns the counts, by [outcome, world], and the weights, by world."""
        picks = np.searchsorted(self._cumulative, uniform)
        return self._counts[:, picks], self._weights[picks]


class _Urn(NamedTuple):
    """Gives the counts of a Dirichlet belief with many outcomes, from far fewer uniform numbers than outcomes."""

    counts: Callable[[Floats], Floats]
    dimensions: int
    cost: int
    """Beyond that of its dimensions, in steps of the fold."""


def _urn(problem: Problem, name: str, trials: int) -> _Urn | None:
    belief = problem.beliefs[name]
    if not belief.dirichlet or belief.size <= max(_WIDE, min(trials, _MOST_URN_TRIALS)):
        return None
    # With like outcomes side by side, the regret is nearly smooth in the uniform numbers.
    order = np.argsort(advantage_in(problem, {name: np.eye(belief.size)}, knowing_probabilities))
    if trials <= _MOST_URN_TRIALS:
        return _Urn(partial(urn_counts, belief.dirichlet.weights, order), trials, 0)
    counts = partial(binned_counts, belief.dirichlet.weights, order, trials)
    return _Urn(counts, 2 * (_BINS - 1), DIMENSION_COST * belief.size)


def shift_moments(prior: Dirichlet, values: Floats, trials: int) -> tuple[float, float]:
    """The second and fourth moments of the change that a sample of n trials makes in the posterior mean of p.V.

    The change is S / (N + n), where S sums n centred values drawn from a Polya urn of total weight N. With m2 and m4
    the moments of one draw, and c_k = n (n - 1) ... (n - k + 1) / ((N + 1) ... (N + k - 1)),
    E[S^2] = (n + c_2) m2, and E[S^4] = (n + 7 c_2 + 12 c_3 + 6 c_4) m4 + 3 N (c_2 + 2 c_3 + c_4) m2^2.
    """
    total = prior.weights.sum()
    mean = prior.weights / total
    centred = values - mean @ values
    second = mean @ centred**2
    fourth = mean @ centred**4
    earlier = np.arange(1, 4)
    pairs, triples, quadruples = trials * np.cumprod((trials - earlier) / (total + earlier))
    sum_second = (trials + pairs) * second
    sum_fourth = (trials + 7 * pairs + 12 * triples + 6 * quadruples) * fourth
    sum_fourth += 3 * total * (pairs + 2 * triples + quadruples) * second**2
    weight_after = total + trials
    return float(sum_second / weight_after**2), float(sum_fourth / weight_after**4)


def _overtaking_bound(problem: Problem, lead: LinearForm, behind: float, trials: int) -> float:
    """A bound on E[(X - d)^+], where an option is d behind today's, and a sample moves its `lead` over it by X.

    For every x, (x - d)^+ <= 27 x^4 / (256 d^3), with equality at x = 4 d / 3. X sums independent shifts of mean 0,
    and for two such, E[(A + B)^4] = E[A^4] + 6 E[A^2] E[B^2] + E[B^4]. The moments below are of X / d.
    """
    second = 0.0
    fourth = 0.0
    for name, values in lead.terms.items():
        prior = problem.beliefs[name].dirichlet if isinstance(name, str) else None
        if prior is None or behind <= 0:
            return math.inf
        own_second, own_fourth = shift_moments(prior, np.array(values) / behind, trials)
        fourth += own_fourth + 6 * second * own_second
        second += own_second
    return 27 / 256 * fourth * behind


def evsi_bound(problem: Problem, names: Sequence[str], trials: int) -> float:
    """An upper bound that is close for a sample too small to change the choice but rarely.

    It is infinite unless the root is the only decision, and its options are linear in Dirichlet beliefs.
    """
    if not root_decides(problem) or (problem.graph.kind[:-1] == Kind.DECIDE).any():
        return math.inf
    forms = [form for form in linear_forms.option_forms(problem, names, choose_again=False) if form]
    if len(forms) < len(problem.options):
        return math.inf
    bound = 0.0
    for form, behind in zip(forms, problem.value - problem.options, strict=True):
        lead = linear_forms.weighted_sum([form, forms[problem.leader]], [1, -1])
        bound += _overtaking_bound(problem, lead, behind, trials)
    return float(bound)


def _regret_scale(problem: Problem, names: Sequence[str]) -> float:
    """Like `gain_scale`, but no larger than the stakes of a wrong choice, which are tiny after many observations."""
    beliefs = {name: problem.beliefs[name] for name in names}
    size = sampling.affordable(QUICK * len(problem.graph.child), _PILOT)
    rng = np.random.default_rng(0)
    # A wide Dirichlet is drawn whole, which saves a table of quantiles for each outcome.
    wide = {
        name: rng.dirichlet(belief.dirichlet.weights, size).T
        for name in names
        if (belief := beliefs[name]).dirichlet and belief.size > _WIDE
    }
    narrow = {name: belief for name, belief in beliefs.items() if name not in wide}
    uniform = next(sampling.uniforms(sampling.dimensions_of(narrow), 1)(size))
    worlds = sampling.draw_worlds(narrow, uniform)[0] | wide
    largest = float(regret(problem, worlds, knowing_probabilities).max())
    return min(gain_scale(problem), largest or np.inf)


def _after_sample_roughly(belief: Belief, seen: Floats, counts: Floats) -> Floats:
    """A quadrature's small errors average out over the simulated samples."""
    return after_sample(belief.rough, seen, counts)


def by_simulation(problem: Problem, names: Sequence[str], trials: int) -> Estimate:
    """The mean regret over quasi-random samples.

    A belief of two outcomes has its count picked directly. With more outcomes, or a tail to aim at, true probabilities
    are drawn, and then multinomial counts. A belief of very many outcomes is an `_Urn`.

    Where predictions are dear, few samples can be afforded. The regret on knowing the drawn probabilities is then
    tried as a control variate: its mean is the EVPPI, and after many trials it differs little from the sample's.
    """
    aims = problem.aims(names)
    pickers: dict[str, _Picker] = {}
    urns: dict[str, _Urn] = {}
    drawn: dict[str, Belief] = {}
    nodes = min(affordable_nodes(problem, names), ROUGH_NODES)
    for name in names:
        belief = problem.beliefs[name]
        if belief.size == 2 and aims is None:
            pickers[name] = _Picker(likely_samples(problem, name, trials, nodes), _SPARE / len(names))
        elif aims is None and (urn := _urn(problem, name, trials)):
            urns[name] = urn
        else:
            drawn[name] = belief
    # Rows of uniform numbers: the true probabilities, the pickers, each drawn belief's counts, and each urn's own.
    heights = [sampling.dimensions_of(drawn, aims), len(pickers)]
    heights += [belief.size - 1 for belief in drawn.values()]
    heights += [urn.dimensions for urn in urns.values()]

    has_control = len(drawn) == len(names) and not all(belief.has_closed_form for belief in drawn.values())

    def weighted_regret(uniform: Floats) -> Floats:
        for_probabilities, for_pickers, *for_counts = np.split(uniform, np.cumsum(heights)[:-1])
        probabilities, weights = sampling.draw_worlds(drawn, for_probabilities, aims)
        counts = {}
        for name, rows in zip([*drawn, *urns], for_counts, strict=True):
            counts[name] = (
                urns[name].counts(rows)
                if name in urns
                else multinomial_counts(probabilities[name], trials, rows)
            )
        for (name, picker), row in zip(pickers.items(), for_pickers, strict=True):
            counts[name], weight = picker(row)
            weights = weights * weight
        regrets = regret(problem, counts, _after_sample_roughly)
        if not has_control:
            return weights * regrets[None]
        return weights * np.array([regrets, regrets - regret(problem, probabilities, knowing_probabilities)])

    dimensions = sum(heights)
    cost = regret_cost(problem) + prediction_cost(problem, names, rough=True) + DIMENSION_COST * dimensions
    cost += sum(urn.cost for urn in urns.values())
    scales = np.full(2 if has_control else 1, _regret_scale(problem, names))
    gain, *shortfall = sampling.average(weighted_regret, dimensions, cost, scales, problem.rough)
    if has_control:
        controlled = evppi(problem, names).gain + shortfall[0]
        if controlled.error < gain.error and controlled.value > 0:
            gain = controlled
    if gain.error <= gain.value:
        return gain
    # Few points changed the choice, or none. The error then allows for what was missed, which a bound may rule out.
    room = max(evsi_bound(problem, names, trials) - gain.value, gain.value)
    return replace(gain, error=min(gain.error, room))

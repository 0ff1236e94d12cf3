"""Where each option can end under the best policy, and whether one is surely better than another."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.beliefs.shifts import error_from
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import ROUNDOFF, TIE, TINY, Flags, Floats, rounding_error, shortest_decimal
from sodesk.core.progress import checkpoint

_MOST_ENDS = 4000
"""Of one profile. Beyond that, neighbouring ends are merged at their mean."""
_LIKELY_END = 0.01
"""An end with more than this share of the probability is never merged."""
_PROBABILITY_ERROR = 1e-11
"""What a sum of path probabilities may be off by, as a share of it, after the 100,000 operations of a large tree."""
_COMPLEMENT_ERROR = 1e-15
"""What a rare probability may be off by if it is what is left of 1..."""
_MOST_COMPLEMENT_SHARE = 1e-3
"""...though never by more than this share of itself, or a rarer one could not count at all."""


class Profile(NamedTuple):
    """A risk profile: the distribution of the final total."""

    ends: Floats
    """The totals, in increasing order."""
    probabilities: Floats
    """The probability of each."""


class _Onward(NamedTuple):
    """The distribution of what is still to be added from some state."""

    ends: Floats
    probabilities: Floats
    errors: Floats
    """Bounds on the rounding in the ends."""

    def as_profile(self) -> Profile:
        distinct, which = np.unique(shortest_decimal(self.ends, self.errors), return_inverse=True)
        return Profile(distinct, np.bincount(which, self.probabilities).astype(float))


def _joined(branches: list[_Onward]) -> _Onward:
    """The ends of all the branches in order, with those that only rounding keeps apart made one."""
    table = np.hstack(branches)
    ends, probabilities, errors = table[:, np.argsort(table[0])]
    apart = np.diff(ends) > 2 * np.minimum(errors[1:], errors[:-1])
    if apart.sum() >= _MOST_ENDS:
        group = np.cumsum(np.append(0, apart))
        is_likely = np.bincount(group, probabilities)[group] > _LIKELY_END * probabilities.sum()
        apart &= _coarse_cuts(ends) | is_likely[1:] | is_likely[:-1]
    first = np.flatnonzero(np.append(True, apart))
    weights = probabilities + TINY
    totals = np.add.reduceat(weights, first)
    # The mean of a group is taken from its first end, so that equal ends stay exactly as they are.
    beyond_first = ends - ends[first][np.cumsum(np.append(0, apart))]
    means = ends[first] + np.add.reduceat(weights * beyond_first, first) / totals
    return _Onward(means, totals, np.maximum.reduceat(errors, first))


def merged_profile(parts: list[Profile]) -> Profile:
    """All their ends as one profile, of no more ends than a picture needs. They need not be in order."""
    return _joined([_Onward(ends, weights, np.zeros(len(ends))) for ends, weights in parts]).as_profile()


def _coarse_cuts(ends: Floats) -> Flags:
    """By gap between sorted ends, whether it is kept. The lowest end and the highest stay exact.

    The bins are even in value, and also in rank, or one far end would lump all the others.
    """
    by_value = (ends - ends[0]) / np.ptp(ends)
    by_rank = np.linspace(0, 1, len(ends))
    bins = np.floor(np.array([by_value, by_rank]) * _MOST_ENDS / 3)
    return np.asarray(np.diff(bins).any(axis=0) | (ends[:-1] == ends[0]) | (ends[1:] == ends[-1]))


def profiles(problem: Problem, position: Floats, scramble: int | None = None) -> list[Profile]:
    """Under the best policy, one for each of the root's options or, for a chance root, just one.

    `position` is what each edge adds to the total. Distributions are folded back as values are: a state's is the
    mixture of its children's, each shifted by its edge's position. With a `scramble`, the probabilities of sampled
    beliefs are moved by its shifts.
    """
    graph = problem.graph
    decides = graph.kind[graph.root] == Kind.DECIDE
    shares = problem.shares(problem.policy)
    if scramble is not None:
        shares += problem.probability_shifts[graph.row, scramble]
    if decides:
        shares[graph.edges(graph.root)] = 1
    is_possible = shares > 0
    with np.errstate(over="ignore"):  # of the number of paths
        taken = is_possible & (graph.reach(is_possible.astype(float)) > 0)[graph.parent]
    uses_left = np.bincount(graph.child[taken], minlength=graph.root)
    onward = {0: _Onward(np.zeros(1), np.ones(1), np.zeros(1))}

    def along(edge: int) -> _Onward:
        child = graph.child[edge]
        later = onward[child]
        uses_left[child] -= 1
        if not uses_left[child]:
            del onward[child]
        ends = later.ends + position[edge]
        errors = later.errors + rounding_error(abs(position[edge])) + ROUNDOFF * np.abs(ends)
        return _Onward(ends, later.probabilities * shares[edge], errors)

    for state in np.unique(graph.parent[taken]).tolist():
        checkpoint()
        branches = [along(edge) for edge in range(graph.first[state], graph.first[state + 1]) if taken[edge]]
        if state == graph.root and decides:
            return [branch.as_profile() for branch in branches]
        onward[state] = branches[0] if len(branches) == 1 else _joined(branches)
    return [onward[graph.root].as_profile()]


class Variants(NamedTuple):
    """Two sampled profiles as each independent part of the sample has them."""

    pairs: Sequence[tuple[Profile, Profile]]
    scale: float = 1.0
    """It turns a part's distance from their mean into a shift: see `beliefs/shifts.py`."""
    tail: float = 0.0
    """A tail with less probability has too few points to judge an error by, and is taken as it was sampled."""


def _masses_at(x: Floats, profile: Profile) -> Floats:
    places = np.searchsorted(x, profile.ends).clip(max=len(x) - 1)
    return np.bincount(places, profile.probabilities, len(x)).astype(float)


def _lead_shifts(x: Floats, variants: Variants) -> Floats:
    """Of G - F, by [total but the last, part]."""
    gaps = [_masses_at(x, other) - _masses_at(x, one) for one, other in variants.pairs]
    leads = np.cumsum(gaps, axis=1)[:, :-1]
    return np.asarray(variants.scale * (leads - leads.mean(axis=0)).T)


def dominance(
    one: Profile, other: Profile, variants: Variants | None = None
) -> Literal["always", "first order", "second order"] | None:
    """How the first stochastically dominates the second, if higher is better.

    With their distribution functions F and G, it does so to the first order if G - F is never negative, and to the
    second if the integral of G - F up to any total is never negative. Somewhere G must exceed F. "always" means that
    its worst end is as good as the other's best. Given `variants`, it must hold whatever the error of sampling.
    """
    x = np.union1d(one.ends, other.ends)
    x = x[np.append(np.diff(x) > TIE * np.abs(x[1:]), True)]
    masses = np.array([_masses_at(x, one), _masses_at(x, other)])
    # Each tail is summed from its own side, so that a rare end is not lost in the rounding of 1.
    below = np.cumsum(masses, axis=1)[:, :-1]
    above = np.cumsum(masses[:, ::-1], axis=1)[:, -2::-1]
    own, others = np.where(below.sum(axis=0) < 1, below, -above)  # F and G, or both less 1
    size = np.abs(own + others)
    noise = _PROBABILITY_ERROR * size + np.minimum(_COMPLEMENT_ERROR, _MOST_COMPLEMENT_SHARE * size)
    lead = np.where(np.abs(others - own) > noise, others - own, 0)
    if not (lead > 0).any():
        return None
    least_lead = lead
    least_integral = np.cumsum((lead + noise) * np.diff(x))
    if variants:
        shifts = _lead_shifts(x, variants)
        errors = error_from(shifts)
        is_real = errors > _PROBABILITY_ERROR
        least_lead = lead - np.where(is_real & (size > variants.tail), errors, 0)
        of_integral = error_from(np.cumsum(shifts * (is_real * np.diff(x))[:, None], axis=0))
        least_integral -= np.where(below.sum(axis=0) > variants.tail, of_integral, 0)
    if least_lead.min() >= 0:
        return "always" if one.ends[0] >= other.ends[-1] else "first order"
    return "second order" if least_integral.min() >= 0 else None

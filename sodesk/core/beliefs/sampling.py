"""Averages over worlds. A world is one value of every belief's true probabilities.

The worlds are all listed where they are few, integrated over where they lie on a line, and otherwise sampled by
randomised quasi-Monte Carlo: independent scrambles of a Sobol sequence, whose disagreement gives the error.
The seeds are fixed. A `cost` is the time that one world takes, in steps of the fold.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Protocol

import numpy as np
import scipy

from sodesk.core import limits
from sodesk.core.beliefs import shifts
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.rotation import rotated, rotation_for
from sodesk.core.cache import by_value
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.distributions.quadrature import integrate
from sodesk.core.numbers import Estimate, Floats, Ints, estimates

Worlds = Mapping[str, Floats]
"""For some beliefs, what is learned of each, by [outcome, world]."""
Figures = Callable[[Worlds], Floats]
"""Gives some figures in each world, by [figure, world]."""


class Proposal(Protocol):
    """A mixture to draw worlds from in place of the beliefs themselves, for importance sampling."""

    @property
    def shares(self) -> Floats:
        """The probability of each component."""

    @property
    def components(self) -> Sequence[Mapping[str, Belief]]:
        """For each component, the beliefs to draw from."""

    def weights(self, worlds: Worlds) -> Floats:
        """By world, the density under the beliefs over the density under the mixture."""


# Averages over the unit cube

SCRAMBLES = shifts.SCRAMBLES
ACCURACY = 0.0015
"""The error that sampling aims for, as a share of a figure or of a tenth of its scale."""
FEW_HITS = 200
"""A region that fewer points met leaves too little spread to judge an error by."""
UNMET = 5
"""A region that none of n points met has a probability below this over n, 99 times in 100."""
_UNMET_SIZE = 0.2
"""What a figure is taken to be in such a region, as a share of its scale. Vaster regions need a `Proposal`."""

# These are points in each scramble. Sobol sequences are even only in powers of two.
_FEWEST_POINTS = 16
_FIRST_POINTS = 2048
_MOST_POINTS = 2**18
_MOST_ROUGH_POINTS = 512
_MOST_POINTS_AT_ONCE = 8192
_WORK_AT_ONCE = 4_000_000
"""Points times their cost, which bounds the memory."""
_ROUGH_SAVING = 64
"""A rough figure gets one part in this many of the work."""


@by_value(8 * SCRAMBLES)
def _sobol(dimensions: int, seed: int) -> "scipy.stats.qmc.Sobol":
    """An engine at its first point. Copying it is quicker than scrambling another."""
    return scipy.stats.qmc.Sobol(dimensions, rng=seed)


def uniforms(
    dimensions: int, scrambles: int = SCRAMBLES, first_seed: int = 0
) -> Callable[[int], Iterator[Floats]]:
    """A source that gives the next so many points of each scramble in turn, by [dimension, point]."""
    if dimensions > scipy.stats.qmc.Sobol.MAXDIM:
        rng = np.random.default_rng(first_seed)
        return lambda size: (rng.random((dimensions, size)) for _ in range(scrambles))
    engines = [deepcopy(_sobol(dimensions, first_seed + seed)) for seed in range(scrambles)]
    return lambda size: (np.ascontiguousarray(engine.random(size).T) for engine in engines)


def _power_of_two(points: float, most: int) -> int:
    """Rounded down to one, between the fewest points and `most`."""
    return int(2 ** int(np.log2(np.clip(points, _FEWEST_POINTS, most))))


def affordable(cost: int, most: int) -> int:
    """The points in each scramble, a power of two, that keep the work of a figure within its limit."""
    return _power_of_two(limits.FOLD_WORK / SCRAMBLES / cost, most)


def error_of(means: Floats) -> Any:
    """A bound on the error in the mean of independent estimates, which run along the first axis."""
    return shifts.STUDENT * means.std(axis=0, ddof=1) / np.sqrt(len(means))


class _Tally:
    """Running totals of some figures over the points of every scramble."""

    def __init__(self) -> None:
        self.points = 0
        """In each scramble."""
        self._sums = np.zeros(1)
        """By [scramble, figure]."""
        self._hits = np.zeros(1)
        """By figure, the points at which it differs from the first of its batch."""
        self._largest = np.zeros(1)
        """By figure, its largest absolute value."""

    def add(self, batches: Iterator[Floats], points: int) -> None:
        """Take one batch from each scramble, by [figure, point]."""
        sums = []
        for batch in batches:
            sums.append(batch.sum(axis=1))
            self._hits = self._hits + (batch != batch[:, :1]).sum(axis=1)
            self._largest = np.maximum(self._largest, np.abs(batch).max(axis=1))
        self._sums = self._sums + np.array(sums)
        self.points += points

    def means(self) -> Floats:
        return np.asarray(self._sums.mean(axis=0) / self.points)

    def errors(self, scales: Floats) -> Floats:
        """From the scrambles' disagreement, with an allowance for a region that few points met, or none."""
        unmet_probability = UNMET / (self.points * SCRAMBLES)
        unmet_size = _UNMET_SIZE * scales
        errors = error_of(self._sums / self.points)
        errors += np.where(
            self._hits < FEW_HITS, unmet_probability * np.maximum(self._largest, unmet_size), 0
        )
        # Evenly spread points can all count a step alike, and then the scrambles do not disagree at all.
        return np.asarray(np.maximum(errors, unmet_probability * np.minimum(self._largest, unmet_size)))


def average(
    figures: Callable[[Floats], Floats], dimensions: int, cost: int, scales: Floats, rough: bool = False
) -> list[Estimate]:
    """The means of some figures over the unit cube. `figures` turns [dimension, point] into [figure, point].

    The points are doubled until each error is small beside its figure or its scale, or the work reaches its limit.
    """
    most = affordable(_ROUGH_SAVING * cost, _MOST_ROUGH_POINTS) if rough else affordable(cost, _MOST_POINTS)
    wanted = min(most, _FIRST_POINTS)
    most_at_once = _power_of_two(_WORK_AT_ONCE // cost, _MOST_POINTS_AT_ONCE)
    source = uniforms(dimensions)
    tally = _Tally()
    while True:
        at_once = min(wanted - tally.points, most_at_once)
        while tally.points < wanted:
            if SCRAMBLES * at_once <= most_at_once:  # few points, so one call serves all the scrambles
                together = figures(np.hstack(list(source(at_once))))
                tally.add(iter(np.hsplit(together, SCRAMBLES)), at_once)
            else:
                tally.add(map(figures, source(at_once)), at_once)
        means = tally.means()
        errors = tally.errors(scales)
        is_accurate = errors <= ACCURACY * np.maximum(np.abs(means), scales / 10)
        if is_accurate.all() or tally.points >= most:
            return estimates(means, errors, sampled=True)
        wanted *= 2


def average_of(figures: Floats, scales: Floats) -> list[Estimate]:
    """As `average`, for figures that are at hand, by [scramble, figure, point]."""
    tally = _Tally()
    tally.add(iter(figures), figures.shape[2])
    return estimates(tally.means(), tally.errors(scales), sampled=True)


# Drawing worlds

_DECADES = np.r_[0, 0.1 ** np.arange(13, 0, -1), 1 - 0.1 ** np.arange(1, 14), 1]
"""Edges in the unit interval that close in on each end by factors of ten."""
_MOST_SPARE_SHARE = 0.3
"""Of a dimension's points, that are moved towards its ends. With many such dimensions, each moves fewer."""
_MANY_DIMENSIONS = 500
_FINE_CELLS = 1000
_COARSE_CELLS = 200
"""Of the table of quantiles that each dimension has. With many, the sample's own error hides a coarse table's."""


def dimensions_of(beliefs: Mapping[str, Belief], aims: Proposal | None = None) -> int:
    """How many uniform numbers one world takes. With a proposal, the first picks its component."""
    return sum(belief.dimensions for belief in beliefs.values()) + (1 if aims else 0)


def draw_worlds(
    beliefs: Mapping[str, Belief], uniform: Floats, aims: Proposal | None = None
) -> tuple[dict[str, Floats], Floats]:
    """Worlds and their importance weights, from uniform numbers by [dimension, world]."""
    is_rare = [flag for belief in beliefs.values() for flag in belief.rare_dimensions]
    stretched, weights = _stretch_ends(uniform[1:] if aims else uniform, np.flatnonzero(is_rare))
    ends = np.cumsum([belief.dimensions for belief in beliefs.values()])
    rows = dict(zip(beliefs, np.split(stretched, ends), strict=False))
    cells = _COARSE_CELLS if len(uniform) > _MANY_DIMENSIONS else _FINE_CELLS
    if aims is None:
        return {name: belief.draw(rows[name], cells) for name, belief in beliefs.items()}, weights
    picks = np.searchsorted(np.cumsum(aims.shares)[:-1], uniform[0], side="right")
    worlds: dict[str, Floats] = {
        name: np.empty((belief.size, len(picks))) for name, belief in beliefs.items()
    }
    for pick in np.unique(picks):
        own = picks == pick
        for name, posterior in aims.components[pick].items():
            # A posterior needs fewer dimensions if only one component of a mixture is left.
            unused = len(rows[name]) - posterior.dimensions
            worlds[name][:, own] = posterior.draw(rows[name][unused:, own], cells)
    return worlds, weights * aims.weights(worlds)


def _stretch_ends(uniform: Floats, rare: Ints) -> tuple[Floats, Floats]:
    """Points that come near the ends of the `rare` dimensions more often than uniform ones, and their weights.

    Every factor of ten towards each end gets an equal part of a spare share of the points.
    """
    points = uniform.copy()
    weights = np.ones(uniform.shape[1])
    for dimension in rare:
        spare = min(_MOST_SPARE_SHARE, 1 / len(rare))
        share_below = (1 - spare) * _DECADES + spare * np.linspace(0, 1, len(_DECADES))
        decade = np.searchsorted(share_below[1:-1], uniform[dimension])
        weights *= (np.diff(_DECADES) / np.diff(share_below))[decade]
        points[dimension] = np.interp(uniform[dimension], share_below, _DECADES)
    return points, weights


# Listing worlds

_MOST_LISTED_BELIEFS = 20
_ALWAYS_LISTED = 64
"""So few worlds are listed whatever they cost, since the least sample would be larger."""
_LISTING_COST = 20
"""For each belief in each world."""


def can_list(sizes: Sequence[int], cost: int) -> bool:
    """Whether every combination of so many choices for each belief can be afforded."""
    if len(sizes) > _MOST_LISTED_BELIEFS:
        return False
    worlds = math.prod(sizes)
    return worlds <= _ALWAYS_LISTED or worlds * (cost + _LISTING_COST * len(sizes)) <= limits.FOLD_WORK / 4


def all_pairings(
    choices: Mapping[str, tuple[Floats, Floats]], part: slice = slice(None)
) -> tuple[dict[str, Floats], Floats]:
    """Every combination of one independent choice for each belief, or a slice of them, with their probabilities.

    A belief's choices are given by [outcome, choice], with the probability of each.
    """
    sizes = [len(probabilities) for _, probabilities in choices.values()]
    picks = np.unravel_index(np.arange(*part.indices(math.prod(sizes))), sizes) if sizes else ()
    worlds = {}
    factors = []
    for (name, (columns, probabilities)), pick in zip(choices.items(), picks, strict=True):
        worlds[name] = columns[:, pick]
        factors.append(probabilities[pick])
    return worlds, np.prod(factors, axis=0)


def listed_worlds(beliefs: Mapping[str, Belief], cost: int) -> tuple[dict[str, Floats], Floats] | None:
    """All the possible worlds with their probabilities, if they are few."""
    if not all(belief.is_discrete for belief in beliefs.values()):
        return None
    if not can_list([len(belief.components) for belief in beliefs.values()], cost):
        return None
    choices = {
        name: (np.transpose([component.mean for component in belief.components]), belief.weights)
        for name, belief in beliefs.items()
    }
    return all_pairings(choices)


# Averages over worlds

_MOST_QUADRATURE_COST = 100_000
"""Quadrature takes thousands of worlds, and cannot stop early. Dearer worlds are sampled."""
_QUADRATURE_TOLERANCE = 1e-8
"""As a share of a figure's scale."""
_TAIL_LEVELS = 0.1 ** np.array([12, 9, 6, 4, 2])
_LEVEL_EDGES = np.sort(np.r_[np.linspace(0, 1, 13), _TAIL_LEVELS, 1 - _TAIL_LEVELS])
"""The first panels of quantile levels: even ones, and narrow ones that notice a change of policy far out in a tail."""
_DRAWING_COST = 10
"""For each dimension of each world."""


def over_worlds(
    beliefs: Mapping[str, Belief],
    figures: Figures,
    cost: int,
    scales: Floats,
    rough: bool = False,
    aims: Proposal | None = None,
) -> list[Estimate]:
    """The means of some figures over the beliefs' true probabilities, exactly where that can be done.

    `scales` gives each figure's usual size, against which its error is judged.
    """
    listed = listed_worlds(beliefs, cost)
    if listed is not None:
        worlds, probabilities = listed
        return estimates(figures(worlds) @ probabilities)
    (name, belief), *others = beliefs.items()
    if not others and belief.size == 2 and cost < _MOST_QUADRATURE_COST:
        if aims is None:
            return _by_quadrature(name, belief, figures, scales)
        return _by_weighted_quadrature(name, aims, figures, scales)

    def weighted(uniform: Floats) -> Floats:
        worlds, weights = draw_worlds(beliefs, uniform, aims)
        return weights * figures(worlds)

    dimensions = dimensions_of(beliefs, aims)
    cost += _DRAWING_COST * dimensions
    # A mixture's first number picks a component, and a rare dimension's ends are stretched. Neither may be turned.
    can_turn = not (aims or any(each.is_mixture or any(each.rare_dimensions) for each in beliefs.values()))
    if can_turn and not rough and affordable(cost, _FIRST_POINTS) == _FIRST_POINTS:
        rotation = rotation_for(lambda uniform: weighted(uniform)[0], dimensions)
        if rotation is not None:
            return average(lambda uniform: weighted(rotated(rotation, uniform)), dimensions, cost, scales)
    return average(weighted, dimensions, cost, scales, rough)


def _by_quadrature(name: str, belief: Belief, figures: Figures, scales: Floats) -> list[Estimate]:
    """For one belief of two outcomes. Under each component, E[g(p)] is the integral of g(quantile(u)) from 0 to 1."""

    def at_levels(first_probability: Distribution, levels: Floats) -> Floats:
        p = first_probability.quantile(levels)
        return figures({name: np.array([p, 1 - p])})

    tolerance = _QUADRATURE_TOLERANCE * scales
    total = np.zeros(1)
    total_error = np.zeros(1)
    for weight, component in zip(belief.weights, belief.components, strict=True):
        integrand = partial(at_levels, component.expectation(np.array([1.0, 0.0])))
        integral, error = integrate(integrand, _LEVEL_EDGES, tolerance)
        total = total + weight * integral
        total_error = total_error + weight * error
    return estimates(total, total_error + tolerance)


def _by_weighted_quadrature(name: str, aims: Proposal, figures: Figures, scales: Floats) -> list[Estimate]:
    """The same over each component of a proposal, with the figures weighted back."""

    def weighted(worlds: Worlds) -> Floats:
        return aims.weights(worlds) * figures(worlds)

    totals = [Estimate(0.0)] * len(scales)
    for share, component in zip(aims.shares.tolist(), aims.components, strict=True):
        means = _by_quadrature(name, component[name], weighted, scales)
        totals = [total + mean * share for total, mean in zip(totals, means, strict=True)]
    return totals

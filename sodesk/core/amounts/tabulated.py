"""Tabulate a density's quantiles in normal scores: for the families without a quick inverse, and for posteriors.

The work is done along an unbounded axis t: the logarithm of a positive amount, or the logit of a bounded one.
There every density is finite and its tails fall at least exponentially.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from sodesk.core.amounts.amount import Amount
from sodesk.core.numbers import TINY, Floats, subdivide

LogDensity = Callable[[Floats], Floats]
"""Along t, up to a constant."""

_LAST_SCORE = 16
"""The table ends at a tail of 1e-57. The mean of a lognormal amount's square lies within it up to a sigma of 5."""
_STEPS_PER_SCORE = 400
"""Straight lines between so many points are right to 1e-6 of the quantile function's curvature."""
_DEPTH = 160
"""How far below its peak the log density is followed, which is past the last score."""
_MOST_RISE = 1.0
_MOST_BEND = 0.01
"""A cell is cut while the log density rises by more across it, or departs by more from a straight line."""
_MOST_ROUNDS = 40
_MOST_CELLS = 5_000
"""Past either, what is left of the rise and the bend is rounding."""
_FEWEST_PIECES = 4
"""Of a cell, for Simpson's rule to be right to 1e-6 of its mass."""


@dataclass(frozen=True)
class Support:
    """From `low` to `high`, which may be infinite, with the map between amounts and t."""

    low: float
    high: float

    @np.errstate(over="ignore")
    def amounts(self, t: Floats) -> Floats:
        if np.isinf(self.high):
            return np.asarray(self.low + np.exp(t))
        return np.asarray(self.low + (self.high - self.low) * scipy.special.expit(t))

    @np.errstate(divide="ignore")
    def positions(self, amounts: Floats) -> Floats:
        """Along t. They are infinite at the bounds and beyond them."""
        inside = np.clip(amounts, self.low, self.high)
        if np.isinf(self.high):
            return np.asarray(np.log(inside - self.low))
        return np.asarray(np.log(inside - self.low) - np.log(self.high - inside))


def _resolved(log_density: LogDensity, edges: Floats) -> Floats:
    """The edges of cells that cover the mass, in each of which the log density is nearly straight and nearly level."""
    for _ in range(_MOST_ROUNDS):
        ends = log_density(edges)
        middles = log_density((edges[1:] + edges[:-1]) / 2)
        highest = np.maximum(np.maximum(ends[1:], ends[:-1]), middles)
        matters = highest >= highest.max() - _DEPTH
        is_smooth = (np.abs(np.diff(ends)) <= _MOST_RISE) & (
            np.abs((ends[1:] + ends[:-1]) / 2 - middles) <= _MOST_BEND
        )
        is_cut = matters & ~is_smooth
        if not is_cut.any() or len(edges) > _MOST_CELLS:
            first, last = np.flatnonzero(matters)[[0, -1]]
            return edges[first : last + 2]
        edges = subdivide(edges, np.where(is_cut, 4, 1))
    return edges


class _Cells:
    """A density on a grid, integrated by Simpson's rule."""

    def __init__(self, log_density: LogDensity, edges: Floats) -> None:
        self.edges = edges
        self.nodes = np.array([edges[:-1], (edges[1:] + edges[:-1]) / 2, edges[1:]])
        logs = log_density(self.nodes)
        weights = np.exp(logs - logs.max()) * np.diff(edges) * np.array([[1], [4], [1]])
        self.weights = weights / weights.sum()
        """By [node, cell], like the nodes."""

    def scores(self) -> Floats:
        """Of the edges. Each tail is added up from its own end, and so keeps its digits."""
        masses = self.weights.sum(axis=0)
        below = np.append(0, np.cumsum(masses))
        above = np.append(np.cumsum(masses[::-1])[::-1], 0)
        smaller = np.minimum(below, above).clip(TINY)
        return np.maximum.accumulate(np.copysign(scipy.special.ndtri(smaller), below - above))


class Tabulated(Amount):
    """An amount from its log density along t. `landmarks` span its mass, and include its kinks."""

    @np.errstate(over="ignore", invalid="ignore", divide="ignore")  # the first landmarks lie far out
    def __init__(self, support: Support, log_density: LogDensity, landmarks: Floats) -> None:
        self.low = support.low
        self.high = support.high
        self._support = support
        coarse = _Cells(log_density, _resolved(log_density, np.unique(landmarks[np.isfinite(landmarks)])))
        steps = np.diff(coarse.scores().clip(-_LAST_SCORE, _LAST_SCORE)) * _STEPS_PER_SCORE
        fine = _Cells(log_density, subdivide(coarse.edges, np.ceil(steps).clip(_FEWEST_PIECES).astype(int)))
        self._scores = np.linspace(-_LAST_SCORE, _LAST_SCORE, 2 * _LAST_SCORE * _STEPS_PER_SCORE + 1)
        self._positions = np.interp(self._scores, fine.scores(), fine.edges)
        self._rises = np.append(np.diff(self._positions), 0)
        amounts = support.amounts(fine.nodes)
        self.mean = float(np.sum(fine.weights * amounts))
        self.sd = float(np.sqrt(np.sum(fine.weights * (amounts - self.mean) ** 2)))

    def at_scores(self, scores: Floats) -> Floats:
        """The table is even in the scores, so nothing is searched for."""
        steps = (np.clip(scores, -_LAST_SCORE, _LAST_SCORE) + _LAST_SCORE) * _STEPS_PER_SCORE
        whole = steps.astype(np.intp)
        return self._support.amounts(self._positions[whole] + (steps - whole) * self._rises[whole])

    def scores_of(self, values: Floats) -> Floats:
        positions = self._support.positions(values)
        return np.asarray(np.interp(positions, self._positions, self._scores, left=-np.inf, right=np.inf))

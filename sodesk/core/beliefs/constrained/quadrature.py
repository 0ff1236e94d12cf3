"""Two or three outcomes: nested Gauss-Legendre rules, whose outer panels end at the polygon's corners.

Each coordinate is centre + scale sinh(t), with the nodes in t. So they crowd where the mass is, however narrow it
is, and still reach far into an exponential tail.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.constrained.kernel import Bulk, Kernel, Rule
from sodesk.core.beliefs.constrained.polytope import Sweep
from sodesk.core.distributions.quadrature import gauss
from sodesk.core.numbers import TINY, Floats

_SCALE = 2.5
"""In standard deviations of the bulk."""
_REACH = float(np.arcsinh(36 / _SCALE))
"""Of t. A log-concave density has fallen below the roundoff within 36 standard deviations."""


class _Span(NamedTuple):
    """Stretches of one coordinate. The arrays broadcast against each other."""

    centre: Floats
    scale: Floats
    start: Floats
    width: Floats
    """These two are in t."""

    @classmethod
    def between(cls, low: Floats, high: Floats, centre: Floats, deviation: Floats) -> "_Span":
        scale = _SCALE * deviation
        start, end = (np.arcsinh((each - centre) / scale).clip(-_REACH, _REACH) for each in (low, high))
        return cls(centre, scale, start, (end - start).clip(0))

    def at(self, shares: Floats) -> tuple[Floats, Floats]:
        """The coordinate at these shares of the way, and the logarithm of its derivative by the share."""
        t = self.start + self.width * shares
        return self.centre + self.scale * np.sinh(t), np.log(self.scale * self.width * np.cosh(t) + TINY)


def _panels(sweep: Sweep, bulk: Bulk) -> _Span:
    """Of the first coordinate, by [row, panel, 1]."""
    edges = sweep.kinks[:, None]
    return _Span.between(edges[:-1], edges[1:], bulk.centre[:, 1, None, None], bulk.root[:, 1, :1, None])


def _across(sweep: Sweep, bulk: Bulk, first: Floats) -> _Span:
    """Of the second coordinate, by [row, point, 1], where the first is given by [row, point]."""
    low, high = sweep.room(np.stack([np.ones_like(first), first], axis=1))
    regression = bulk.root[:, 2, :1] / bulk.root[:, 1, :1]
    centre = (bulk.centre[:, 2:] + regression * (first - bulk.centre[:, 1:2])).clip(low, high)
    return _Span.between(low[..., None], high[..., None], centre[..., None], bulk.root[:, 2, 1:, None])


def _points(*coordinates: Floats) -> Floats:
    """As x, by [row, coordinate, point]."""
    x = np.stack(np.broadcast_arrays(np.ones(1), *coordinates), axis=1)
    return x.reshape(*x.shape[:2], -1)


def gauss_rule(kernel: Kernel, sweep: Sweep, nodes: int) -> Rule:
    """Its points are by panel, by node of the first coordinate, and then by node of any second one."""
    return _rule_about(kernel.bulk(sweep), kernel, sweep, nodes)


def _rule_about(bulk: Bulk, kernel: Kernel, sweep: Sweep, nodes: int) -> Rule:
    shares, weights = gauss(nodes)
    rows = len(kernel.powers)
    first, log_slopes = _panels(sweep, bulk).at(shares)
    first = first.reshape(rows, -1)
    log_volumes = (log_slopes + np.log(weights)).reshape(rows, -1)
    if kernel.polytope.size == 2:
        return kernel.rule(sweep, _points(first), log_volumes)
    second, log_slopes = _across(sweep, bulk, first).at(shares)
    log_volumes = log_volumes[..., None] + log_slopes + np.log(weights)
    return kernel.rule(sweep, _points(first[..., None], second), log_volumes.reshape(rows, -1))


@cache
def _partial_sums(nodes: int, cells: int) -> Floats:
    """By [node, cell], what turns a Gauss rule's masses into those of equal cells, through the interpolating polynomial."""
    legendre = np.polynomial.legendre
    shares, _ = gauss(nodes)
    coefficients = legendre.legvander(2 * shares - 1, nodes - 1) * (np.arange(nodes) + 0.5)
    integrals = legendre.legval(np.linspace(-1, 1, cells + 1), legendre.legint(coefficients.T))
    return np.diff(integrals, axis=1)


def first_cells(kernel: Kernel, sweep: Sweep, nodes: int, cells: int) -> tuple[Floats, Floats]:
    """For one row, the edges of so many cells in each panel of the first coordinate, and the cells' masses."""
    bulk = kernel.bulk(sweep)
    _, shares = _rule_about(bulk, kernel, sweep, nodes).normalised()
    panels = _panels(sweep, bulk)
    edges, _ = panels.at(np.linspace(0, 1, cells + 1))
    is_used = panels.width[0, :, 0] > 0
    by_node = shares.reshape(len(is_used), nodes, -1).sum(axis=2)
    masses = by_node[is_used] @ _partial_sums(nodes, cells)
    used = edges[0, is_used]
    return np.append(used[:, :-1], used[-1, -1]).clip(*sweep.ends), masses.ravel().clip(0)


class SecondGivenFirst:
    """For one row of three outcomes: a table of the second coordinate's distribution, at many values of the first."""

    def __init__(self, kernel: Kernel, sweep: Sweep, cells: int) -> None:
        self._sweep = sweep
        self._bulk = kernel.bulk(sweep)
        edges = np.linspace(0, 1, cells + 1)
        middles = (edges[1:] + edges[:-1]) / 2
        panels = _panels(sweep, self._bulk)
        first = panels.at(middles)[0][panels.width[..., 0] > 0].reshape(1, -1)
        self._between_columns = (first[0, 1:] + first[0, :-1]) / 2
        second, log_slopes = _across(sweep, self._bulk, first).at(middles)
        rule = kernel.rule(sweep, _points(first[..., None], second), log_slopes.reshape(1, -1))
        _, masses = Rule(rule.probabilities, rule.log_masses.reshape(-1, cells)).normalised()
        # Column k takes up the levels from k to k + 1, so that one interpolation serves all the columns.
        self._levels = np.append(0, np.cumsum(masses))

    def draw(self, first: Floats, uniform: Floats) -> Floats:
        """Probabilities by [outcome, draw], from the first coordinate and a uniform number for each draw."""
        column = np.searchsorted(self._between_columns, first)
        places = np.linspace(0, len(self._between_columns) + 1, len(self._levels))
        shares = (np.interp(column + uniform, self._levels, places) - column).clip(0, 1)
        second, _ = _across(self._sweep, self._bulk, first[None]).at(shares[:, None])
        return np.asarray(self._sweep.to_probabilities @ _points(first[None], second[..., 0])[0]).clip(0)

"""Adaptive integration that asks for many points at once, since each call of an integrand has a fixed cost."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sodesk.core.numbers import TINY, Floats
from sodesk.core.progress import checkpoint

_NODES = 28
"""In each panel."""
_MOST_ROUNDS = 20
_MOST_PANELS = 2000
"""Past either limit the panels are taken as they are, and their errors are reported."""
_SAFETY = 4
"""A factor on the estimated error, which is only an extrapolation."""
_FASTEST_DECAY = 0.01
"""The Legendre coefficients are not trusted to go on falling by more than this."""
_SPLIT_STARTS = np.array([0, 0.25, 0.75])
_SPLIT_WIDTHS = np.array([0.25, 0.5, 0.25])
"""A panel is split in three, with narrow ends, since that is where an integrand is least smooth."""


@cache
def gauss(points: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on [0, 1]. They integrate polynomials of degree 2 * points - 1 exactly."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return (nodes + 1) / 2, weights / 2


@cache
def _rule() -> tuple[Floats, Floats]:
    """Nodes on [0, 1], and nine rows of weights.

    Row 0 gives the integral, rows 1 to 4 the integrand's moments against four Legendre polynomials of middling degree,
    and rows 5 to 8 those against the four highest. The substitution x = t^3 (10 - 15t + 6t^2), whose derivative is
    30 t^2 (1 - t)^2, crowds the nodes at a panel's ends, where distribution functions have their infinite slopes.
    """
    t, weights = gauss(_NODES)
    degrees = np.r_[0, -16:-12, -4:0]
    legendre = np.polynomial.legendre.legvander(2 * t - 1, _NODES - 1).T[degrees]
    return t**3 * (10 - 15 * t + 6 * t * t), legendre * weights * 30 * (t * (1 - t)) ** 2


def _panels(function: Callable[[Floats], Floats], starts: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """The integrals and their estimated errors, each by [integrand, panel].

    A Gauss rule's error lies in coefficients of twice the highest degree that its nodes can measure.
    So the fall from the middling coefficients to the highest is followed one step further.
    """
    nodes, weights = _rule()
    x = starts[:, None] + widths[:, None] * nodes
    moments = function(x.ravel()).reshape(-1, *x.shape) @ weights.T
    middling = np.abs(moments[..., 1:5]).max(axis=2)
    highest = np.abs(moments[..., 5:]).max(axis=2)
    decay = (highest / (middling + TINY)).clip(_FASTEST_DECAY, 1)
    return moments[..., 0] * widths, _SAFETY * highest * decay * widths


def integrate(
    function: Callable[[Floats], Floats], edges: Floats, tolerance: Floats | float
) -> tuple[Floats, Floats]:
    """Integrals from the first edge to the last, and bounds on their errors, each by integrand.

    `function` turns points into values by [integrand, point], and should be smooth between two edges.
    A panel is split until its error is within `tolerance`, which may differ by integrand.
    """
    starts = edges[:-1]
    widths = np.diff(edges)
    total = np.zeros(1)
    total_error = np.zeros(1)
    for rounds_done in range(_MOST_ROUNDS + 1):
        checkpoint()
        integrals, errors = _panels(function, starts, widths)
        must_stop = rounds_done == _MOST_ROUNDS or len(starts) > _MOST_PANELS
        done = (errors <= np.reshape(tolerance, (-1, 1))).all(axis=0) | must_stop
        total = total + integrals[:, done].sum(axis=1)
        total_error = total_error + errors[:, done].sum(axis=1)
        if done.all():
            break
        starts = (starts[~done, None] + widths[~done, None] * _SPLIT_STARTS).ravel()
        widths = (widths[~done, None] * _SPLIT_WIDTHS).ravel()
    return total, total_error

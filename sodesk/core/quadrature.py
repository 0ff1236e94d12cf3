"""Adaptive integration that asks for many points at once, since each call has a fixed cost."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sodesk.core.numbers import Floats


@cache
def gauss(points: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return (nodes + 1) / 2, weights / 2


@cache
def _rule(points: int = 24) -> tuple[Floats, Floats]:
    """Nodes, and rows of weights: for the integral, then for the four highest Legendre coefficients.

    The substitution x = t^2 (3 - 2t) crowds the nodes at a panel's ends, where distribution
    functions have their infinite slopes.
    """
    t, weights = gauss(points)
    legendre = np.polynomial.legendre.legvander(2 * t - 1, points - 1).T
    return t * t * (3 - 2 * t), legendre[[0, -4, -3, -2, -1]] * weights * 6 * t * (1 - t)


def integrate(
    function: Callable[[Floats], Floats], edges: Floats, tolerance: Floats | float
) -> tuple[Floats, Floats]:
    """The integrals of a function's rows between `edges`, and bounds on their errors."""
    nodes, weights = _rule()
    low, width = edges[:-1], np.diff(edges)
    total, error = np.zeros(1), np.zeros(1)
    for rounds_left in range(20, -1, -1):
        values = function((low[:, None] + width[:, None] * nodes).ravel()).reshape(-1, len(low), len(nodes))
        # The rule is exact for a constant, so only what varies can be in error.
        middle = values.mean(axis=2)
        sums = (values - middle[..., None]) @ weights.T
        doubt = 3 * np.abs(sums[..., 1:]).max(axis=2) * width
        done = (doubt <= np.reshape(tolerance, (-1, 1))).all(axis=0) | (not rounds_left or len(low) > 2000)
        total = total + ((sums[..., 0] + middle) * width)[:, done].sum(axis=1)
        error = error + doubt[:, done].sum(axis=1)
        if done.all():
            break
        low = (low[~done, None] + width[~done, None] * np.array([0, 0.25, 0.75])).ravel()
        width = (width[~done, None] * np.array([0.25, 0.5, 0.25])).ravel()
    return total, error

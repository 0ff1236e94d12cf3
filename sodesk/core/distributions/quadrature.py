"""Adaptive integration that asks for many points at once, since each call has a fixed cost."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint


@cache
def gauss(points: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return (nodes + 1) / 2, weights / 2


@cache
def _rule(points: int = 28) -> tuple[Floats, Floats]:
    """Nodes, and rows of weights: for the integral, for four middling Legendre coefficients, and for the four highest.

    The substitution x = t^3 (10 - 15t + 6t^2) crowds the nodes at a panel's ends, where distribution
    functions have their infinite slopes.
    """
    t, weights = gauss(points)
    legendre = np.polynomial.legendre.legvander(2 * t - 1, points - 1).T[np.r_[0, -16:-12, -4:0]]
    return t**3 * (10 - 15 * t + 6 * t * t), legendre * weights * 30 * (t * (1 - t)) ** 2


def integrate(
    function: Callable[[Floats], Floats], edges: Floats, tolerance: Floats | float
) -> tuple[Floats, Floats]:
    """The integrals of a function's rows between `edges`, and bounds on their errors."""
    nodes, weights = _rule()
    low, width = edges[:-1], np.diff(edges)
    total, error = np.zeros(1), np.zeros(1)
    for rounds_left in range(20, -1, -1):
        checkpoint()
        values = function((low[:, None] + width[:, None] * nodes).ravel()).reshape(-1, len(low), len(nodes))
        sums = values @ weights.T
        # The error lies in coefficients of twice the degree, so their fall is followed a little further.
        middling, highest = np.abs(sums[..., 1:5]).max(axis=2), np.abs(sums[..., 5:]).max(axis=2)
        doubt = 4 * highest * (highest / (middling + 1e-300)).clip(0.01, 1) * width
        done = (doubt <= np.reshape(tolerance, (-1, 1))).all(axis=0) | (not rounds_left or len(low) > 2000)
        total = total + (sums[..., 0] * width)[:, done].sum(axis=1)
        error = error + doubt[:, done].sum(axis=1)
        if done.all():
            break
        low = (low[~done, None] + width[~done, None] * np.array([0, 0.25, 0.75])).ravel()
        width = (width[~done, None] * np.array([0.25, 0.5, 0.25])).ravel()
    return total, error

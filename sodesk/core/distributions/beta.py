"""Quantiles of the beta distribution, each verified against its distribution function.

This is the only inverse function that we take from SciPy. SciPy 1.17's `betaincinv` is far out for some weights, such
as 1000 and 9090, and gives no sign of it. Call `beta_quantile`, and never `betaincinv`.
"""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.numbers import TIE, Floats
from sodesk.core.progress import checkpoint

_TAIL_TOLERANCE = 1e-8
"""As a share of the nearer tail's probability. The distribution function itself is good to about 1e-10."""
_FAR_TAIL = 1e-4
"""`betaincc` is many times slower than `betainc`, so it is kept for upper tails that are smaller than this."""
_SMALLEST = float(np.finfo(float).tiny)


def _excess(a: Floats, b: Floats, x: Floats, levels: Floats) -> Floats:
    """P(X <= x) - level, worked out in the nearer tail so that it keeps its digits."""
    excess = np.asarray(scipy.special.betainc(a, b, x) - levels)
    far = levels > 1 - _FAR_TAIL
    excess[far] = (1 - levels[far]) - scipy.special.betaincc(a[far], b[far], x[far])
    return excess


def _bisect(a: Floats, b: Floats, levels: Floats) -> Floats:
    """The least float x with P(X <= x) >= level. Positive floats are in the order of their bits, so 62 halvings do."""
    low = np.zeros(len(levels), dtype=np.int64)
    high = np.ones(len(levels)).view(np.int64)
    while (high - low > 1).any():
        middle = (low + high) // 2
        is_below = _excess(a, b, middle.view(float), levels) < 0
        low = np.where(is_below, middle, low)
        high = np.where(is_below, high, middle)
    return np.asarray(high.view(float))


def beta_quantile(a: ArrayLike, b: ArrayLike, levels: ArrayLike) -> Floats:
    """The x with I_x(a, b) = level. The arguments broadcast.

    SciPy's answer is kept if it gives the level back, or if the level lies between those of its neighbouring floats,
    as it does where mass is piled against 0 or 1. Any other is replaced by bisection.
    """
    checkpoint()
    arrays = np.broadcast_arrays(*(np.asarray(each, dtype=float) for each in (a, b, levels)))
    a, b, levels = (each.ravel() for each in arrays)
    x = np.asarray(scipy.special.betaincinv(a, b, levels))
    gives_level = np.abs(_excess(a, b, x, levels)) <= _TAIL_TOLERANCE * np.minimum(levels, 1 - levels)
    doubted = np.flatnonzero(~gives_level & (a > 0) & (b > 0))
    if len(doubted):
        a, b, levels, near = np.array([a, b, levels, x])[:, doubted]
        below = _excess(a, b, (near * (1 - TIE) - 2 * _SMALLEST).clip(0), levels)
        above = _excess(a, b, (near * (1 + TIE) + 2 * _SMALLEST).clip(max=1), levels)
        is_wrong = ~((below <= 0) & (above >= 0))
        x[doubted[is_wrong]] = _bisect(a[is_wrong], b[is_wrong], levels[is_wrong])
    return x.reshape(arrays[0].shape)

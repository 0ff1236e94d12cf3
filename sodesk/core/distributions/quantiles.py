"""Inverting a distribution function with few calls of it, each at many points."""

from collections.abc import Callable

import numpy as np

from sodesk.core.numbers import TINY, Floats

_MOST_ROUNDS = 60
"""Each narrows a bracket at least fourfold."""
_LEVEL_ROUNDING = 1e-14
"""A distribution function that is this little below a level, as a sum of masses may be, has reached it."""
_PRECISION = 1e-11
"""Of a quantile, in standard deviations."""
_FLOAT_PRECISION = 1e-15
"""Of a quantile, as a share of it: a few floats."""
_AROUND_GUESS = np.concatenate([-(0.1 ** np.arange(1, 8)), [0], 0.1 ** np.arange(1, 8)])
_QUARTERS = np.array([0.25, 0.5, 0.75])
"""Where a bracket is cut, as shares of its width: about the linear guess, and evenly in case that guess is bad."""


def search_quantiles(cdf: Callable[[Floats], Floats], levels: Floats, start: Floats, sd: float) -> Floats:
    """For each level, the least x with cdf(x) >= level. `start` is an increasing grid over the whole range.

    Each round keeps the cell in which the level is reached, and cuts it at points that close in on the guess of
    linear interpolation. Throughout, the points x and their probabilities f are by [level, point].
    """
    target = levels[:, None]
    rows = np.arange(len(levels))[:, None]
    quarters = np.tile(_QUARTERS, (len(levels), 1))
    x = np.tile(start, (len(levels), 1))
    f = np.tile(cdf(start), (len(levels), 1))
    for _ in range(_MOST_ROUNDS):
        is_reached = f >= target - _LEVEL_ROUNDING
        first_reached = np.where(is_reached[:, -1], is_reached.argmax(axis=1), x.shape[1] - 1)
        bracket = np.maximum(first_reached[:, None] + [-1, 0], 0)
        x = x[rows, bracket]
        f = f[rows, bracket]
        width = x[:, 1:] - x[:, :1]
        if (width <= _PRECISION * sd + _FLOAT_PRECISION * np.abs(x[:, 1:])).all():
            break
        guess = (target - f[:, :1]) / np.maximum(f[:, 1:] - f[:, :1], TINY)
        shares = np.hstack([guess + _AROUND_GUESS, quarters])
        cuts = x[:, :1] + width * np.sort(shares.clip(0, 1))
        x = np.hstack([x[:, :1], cuts, x[:, 1:]])
        f = np.hstack([f[:, :1], cdf(cuts.ravel()).reshape(cuts.shape), f[:, 1:]])
    return np.asarray(x[:, 1])

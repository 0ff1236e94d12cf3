"""Choosing the points (x, f) of a table of a distribution function. Both are one-dimensional and increasing."""

from collections.abc import Callable

import numpy as np

from sodesk.core.numbers import TIE, Flags, Floats, subdivide

_MOST_ROUNDS = 12
_MOST_PIECES = 30
"""That a cell is cut into in one round. Its need is only a guess until its inside has been seen."""
_NO_MASS = 1e-14
"""A continuous part this small is the rounding left by taking the atoms away."""
_SHARE_BY_MASS = 0.3
_SHARE_BY_ERROR = 0.7
"""Of the points. The first keeps quantiles accurate, and the second keeps expectations so."""
_NARROWEST = 1e-12
"""A cell that is narrower, in standard deviations, is not cut."""
_FLOAT_NARROWEST = 1e-14
"""Nor is one that is narrower as a share of its position, since it holds only some dozens of floats."""
_INTERPOLATED = 4
"""Points of the table for each at which the distribution function was evaluated."""
_LEAST_REPEATS = 8
"""A value that comes so often in a sample is an atom."""
_LEAST_SIZE = 1e-250
"""Stands in for a typical size of 0, and is still a normal float when multiplied by `TIE`."""


def refine(cdf: Callable[[Floats], Floats], x: Floats, cells: int, sd: float) -> tuple[Floats, Floats]:
    """Add points to x until there are about so many cells, and return them with their probabilities.

    `cdf` must be continuous. A straight cell's error in an expectation goes as its mass times its width, and the sum
    of those is least when points are shared out by the square root of that product.
    """
    f = cdf(x)
    for _ in range(_MOST_ROUNDS):
        mass = np.diff(f).clip(0)
        width = np.diff(x)
        if mass.sum() < _NO_MASS:
            break
        # A neighbour's mass counts too, so that no wide cell lies beside a heavy one.
        root_error = np.sqrt(np.convolve(mass, np.ones(3))[1:-1] * width)
        need = cells * (_SHARE_BY_MASS * mass + _SHARE_BY_ERROR * root_error / root_error.sum())
        need[width < _NARROWEST * sd + _FLOAT_NARROWEST * np.abs(x[1:])] = 0
        pieces = need.round().clip(1, _MOST_PIECES).astype(int)
        if pieces.max() == 1:
            break
        new = np.setdiff1d(subdivide(x, pieces), x, assume_unique=True)
        x = np.append(x, new)
        order = np.argsort(x)
        x = x[order]
        f = np.append(f, cdf(new))[order]
    return x, f


def monotone_cubic(x: Floats, f: Floats, is_corner: Flags) -> tuple[Floats, Floats]:
    """More points, on an increasing cubic Hermite spline through the given ones. It may bend sharply at a corner.

    A point's slope is that of the parabola through it and its neighbours, but at most three times the secant on either
    side, which keeps the spline increasing (Fritsch and Carlson, 1980). At a corner each cell takes its own secant.
    """
    width = np.diff(x)
    rise = np.diff(f).clip(0)
    secant = rise / width
    parabolic = (secant[:-1] * width[1:] + secant[1:] * width[:-1]) / (width[1:] + width[:-1])
    slope = np.r_[0, np.minimum(parabolic, 3 * np.minimum(secant[:-1], secant[1:])), 0]
    # By cell, how much more the tangent at each end rises across it than the secant does.
    excess_at_start = np.where(is_corner[:-1], 0, slope[:-1] * width - rise)
    excess_at_end = np.where(is_corner[1:], 0, slope[1:] * width - rise)
    t = np.arange(_INTERPOLATED)[:, None] / _INTERPOLATED
    inner_x = x[:-1] + t * width
    inner_f = f[:-1] + t * (rise + (1 - t) * (excess_at_start * (1 - t) - excess_at_end * t))
    points, kept = np.unique(np.append(inner_x.T, x[-1]), return_index=True)
    return points, np.append(inner_f.T, f[-1])[kept]


def empirical_cdf(values: Floats, weights: Floats, points: int) -> tuple[Floats, Floats]:
    """About so many points of a weighted sample's distribution function. An atom's x is given twice.

    The points are order statistics, at ranks that are spaced as a cosine is, and so crowd into the tails.
    """
    order = np.argsort(values)
    ordered = _merge_ties(values[order])
    cumulative = np.append(0, np.cumsum(weights[order])) / weights.sum()
    ranks = (len(order) - 1) * (1 - np.cos(np.linspace(0, np.pi, points))) / 2
    x = np.unique(ordered[ranks.round().astype(int)])
    first = np.searchsorted(ordered, x, "left")
    past_last = np.searchsorted(ordered, x, "right")
    is_atom = past_last - first >= _LEAST_REPEATS
    before = cumulative[first]
    after = cumulative[past_last]
    f = np.column_stack([before, np.where(is_atom, after, (before + after) / 2)])
    kept = np.column_stack([is_atom, np.ones_like(is_atom)]).ravel()
    return np.repeat(x, 2)[kept], f.ravel()[kept]


def _merge_ties(ordered: Floats) -> Floats:
    """The same increasing values, with those that differ only by rounding made equal.

    Each is judged by its own size or by the median size, so that a vast one blurs no others.
    """
    sizes = np.maximum(np.abs(ordered), np.median(np.abs(ordered)) or _LEAST_SIZE)
    grid = 2.0 ** np.floor(np.log2(TIE * sizes))
    starts_group = np.append(True, np.diff((ordered / grid).round() * grid) != 0)
    return np.asarray(ordered[starts_group][np.cumsum(starts_group) - 1])

"""Eq. 9 of Myers (1992), exactly: the distribution function of p.V for a Dirichlet p.

Write p = G / sum(G) with independent gammas. Then p.V > c just when Y = sum(G_i d_i) > 0, where
d = V - c, and Y has the moment generating function M(t) = prod((1 - t d_i)^-a_i). So

    P(p.V > c) = 1 / (2 pi i) * integral of M(t) / t dt

along any path from below to above that crosses the real line between 0 and 1 / max(d). The path
used here crosses near the saddle point, and the trapezoidal rule converges geometrically on it.
"""

import numpy as np

from sodesk.core.numbers import Floats

_NEGLIGIBLE = 25.0
"""The path ends where the integrand's logarithm has fallen by this much."""
_PROBES = np.array([1, 2, 3, 4, 5, 6, 7, 8.5, 10, 12, 14, 17, 20, 25, 30, 40, 60, 90])
"""Logarithms of heights on the upright path."""


def dirichlet_cdf(weights: Floats, values: Floats, x: Floats) -> Floats:
    """P(p.V <= x) for each x strictly between the lowest and the highest value."""
    # Find the smaller tail, which then keeps its relative accuracy.
    upper = x > weights @ values / weights.sum()
    d = (values[:, None] - x) * np.where(upper, 1.0, -1.0)
    d /= d.max(axis=0)
    t = _saddle(weights, d)
    bound = np.exp(-weights @ np.log1p(-t * d))  # Chernoff's
    tail, matters = np.zeros_like(bound), np.flatnonzero(bound > 1e-18)
    for batch in np.array_split(matters, 1 + len(matters) * len(values) // 4000) if len(matters) else ():
        tail[batch] = (bound[batch] / t[batch] * _integral(weights, d[:, batch], t[batch])).clip(0, 1)
    return np.where(upper, 1 - tail, tail)


def _saddle(a: Floats, d: Floats) -> Floats:
    """Minimise M(t) / (t (1 - t)) on (0, 1). The factor 1 - t keeps t away from a weak branch point."""
    drift, spread = a @ d, a @ d**2
    low, high = np.zeros_like(drift), np.ones_like(drift)
    t = np.minimum(0.5, (np.hypot(drift, 2 * np.sqrt(spread)) - drift) / (2 * spread))
    for _ in range(80):
        e = d / (1 - t * d)
        slope = a @ e - 1 / t + 1 / (1 - t)
        curvature = a @ e**2 + 1 / t**2 + 1 / (1 - t) ** 2
        far = slope**2 > 0.02 * curvature
        far &= a @ np.log1p(-t * d) < 45  # or the tail is already known to be nothing
        if not far.any():
            break
        low, high = np.where(slope < 0, t, low), np.where(slope > 0, t, high)
        newton = t - slope / curvature
        t = np.where(far, np.where((low < newton) & (newton < high), newton, (low + high) / 2), t)
    return np.asarray(t)


def _integral(weights: Floats, d: Floats, t: Floats, side: int = 1) -> Floats:
    """The integral for each column of d, whose highest entry is 1, over the integrand's height at t."""
    # About t, the integrand goes as prod((1 - z e_i)^-a_i), with the pole at 0 as one more factor.
    a = np.append(weights, 1.0)
    e = np.vstack([d / (1 - t * d), -1 / t])
    unit = np.maximum(np.sqrt(a @ e**2) / 2, np.abs(e).max(axis=0))
    e /= unit

    # A heavy weight on a small e makes the integrand spin on an upright path. Leaning the path
    # against that spin turns it into decay. A look up the upright path finds the side and the end.
    total = float(weights.sum())
    squares = 1 + (e[..., None] * np.exp(_PROBES)) ** 2
    matters = _PROBES - np.tensordot(a, np.log(squares), 1) / 2 > -_NEGLIGIBLE
    spin = np.tensordot(a, e[..., None] / squares, 1) * np.exp(_PROBES)
    lean = -side * np.sign((spin * matters).sum(axis=1))
    lean *= 0.36 * min(1.0, max(0.0, total - 6) / 20)
    step = float(np.interp(total, [1, 6, 26], [0.33, 0.22, 0.1]))
    # Once z e is large for every factor, the terms are a geometric series.
    geometric = _NEGLIGIBLE / (1 + total) - np.log(min(1, total) * np.where(e == 0, 1, np.abs(e)).min(axis=0))
    ends = np.minimum(_PROBES[matters[:, :-1].sum(axis=1)], geometric)
    s = np.arange(0.0, ends.max() + 1.0, step)

    x, y = lean[:, None] * (np.cosh(s) - 1), np.sinh(s)
    size, phase = np.zeros_like(x), np.zeros_like(x)
    for weight, row in zip(weights, e[:-1, :, None], strict=True):
        real, imaginary = row * x, row * y
        size -= weight / 2 * np.log1p(real * (real - 2) + imaginary**2)
        phase += weight * np.arctan2(imaginary, 1 - real)
    # The pole's factor stays out of the phase, where its right angle would swamp that of tiny weights.
    along = (np.cosh(s) - 1j * lean[:, None] * y) / (1 - (x + 1j * y) * e[-1, :, None])
    # Far out, a leaning path may rise again. It can turn upright where it is lowest, and add nothing.
    lowest = np.minimum.accumulate(size, axis=1)
    size[lowest < -_NEGLIGIBLE - np.log1p(-1 / e[-1, :, None])] = -np.inf
    terms = np.exp(size.clip(max=50)) * (np.cos(phase) * along.real - np.sin(phase) * along.imag)
    rest = terms[:, -1] / np.expm1(np.minimum(50, step * ((e[:-1] != 0).T @ weights)))
    integral: Floats = step / np.pi / unit * (terms.sum(axis=1) - terms[:, 0] / 2 + rest)
    # Where the spin reverses on the way up, the side may be the wrong one, and the integrand rises.
    rose = (size > lowest + 4).any(axis=1)
    if side == 1 and rose.any():
        integral[rose] = _integral(weights, d[:, rose], t[rose], -1)
    return integral

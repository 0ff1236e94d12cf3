"""Eq. 9 of Myers (1992), exactly: the distribution function of p.V for p ~ Dirichlet(a).

Write p = G / sum(G) with independent gammas. Then p.V > c just when Y = sum(G_i d_i) > 0, where
d = V - c, and Y has the moment generating function M(t) = prod((1 - t d_i)^-a_i). So

    P(p.V > c) = 1 / (2 pi i) * integral of M(t) / t dt

along any path from below to above that crosses the real line between 0 and 1 / max(d). The path
used here crosses near the saddle point, and the trapezoidal rule converges geometrically on it.

Many thresholds c are done at once: d is by [outcome, threshold], and is scaled so that max(d) is 1.
"""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint

_NEGLIGIBLE_TAIL = 1e-18
"""A tail whose Chernoff bound is below this is taken as 0."""
_NEGLIGIBLE_LOG_TAIL = 45
"""A little beyond that, as minus a logarithm: the search for such a tail's saddle point can stop."""
_BATCH = 4000
"""Outcomes times thresholds that are integrated at once, which bounds the memory."""
_CACHED = 8000
"""Outcomes times points whose factors are taken at once, which suits the processor's cache."""

_SADDLE_ITERATIONS = 80
"""Enough for bisection alone to reach any float."""
_NEAR_SADDLE = 0.02
"""The squared Newton decrement at which to stop. Any crossing is right, and one near the saddle is quick."""

_NEGLIGIBLE = 25.0
"""The path ends where the integrand's logarithm has fallen by this much."""
_PROBES = np.array([1, 2, 3, 4, 5, 6, 7, 8.5, 10, 12, 14, 17, 20, 25, 30, 40, 60, 90])
"""Logarithms of heights on the upright path."""
_FULL_LEAN = 0.36
"""The most that the path leans from the upright, as a tangent: about 20 degrees."""
_LIGHT = 6
_HEAVY = 26
"""Total weights. Up to the first the integrand hardly spins, and from the second the path leans fully."""
_STEPS = ([1, _LIGHT, _HEAVY], [0.33, 0.22, 0.1])
"""Total weights, and the trapezoidal rule's step for each. A heavier integrand varies faster."""
_LARGEST_EXPONENT = 50
"""Keeps exponentials finite where their terms will be thrown away."""
_RISE = 4
"""An integrand whose logarithm climbs this far from its lowest was integrated on the wrong side."""


def dirichlet_cdf(weights: Floats, values: Floats, x: Floats) -> Floats:
    """P(p.V <= x) for each x strictly between the lowest and the highest value."""
    # Find the smaller tail, which then keeps its relative accuracy.
    is_upper = x > weights @ values / weights.sum()
    d = (values[:, None] - x) * np.where(is_upper, 1.0, -1.0)
    d /= d.max(axis=0)
    t = _saddle(weights, d)
    chernoff_bound = np.exp(-weights @ np.log1p(-t * d))  # M(t)
    tail = np.zeros_like(chernoff_bound)
    needed = np.flatnonzero(chernoff_bound > _NEGLIGIBLE_TAIL)
    batches = min(len(needed), 1 + len(needed) * len(values) // _BATCH)
    if batches:
        for batch in np.array_split(needed, batches):
            checkpoint()
            height = chernoff_bound[batch] / t[batch]
            tail[batch] = (height * _integral(weights, d[:, batch], t[batch])).clip(0, 1)
    return np.where(is_upper, 1 - tail, tail)


def _saddle(a: Floats, d: Floats) -> Floats:
    """By threshold, the t in (0, 1) that minimises M(t) / (t (1 - t)): Newton's method on the logarithm, within a bracket.

    The factor 1 - t keeps t away from the branch point at 1, which a small weight would not.
    The first guess is the saddle point for a normal Y. The steps are in 1 / t, in which the slope is nearly linear
    far below the saddle, where steps in t would only double it.
    """
    mean = a @ d
    variance = a @ d**2
    t = np.minimum(0.5, (np.hypot(mean, 2 * np.sqrt(variance)) - mean) / (2 * variance))
    low = np.zeros_like(t)
    high = np.ones_like(t)
    for _ in range(_SADDLE_ITERATIONS):
        e = d / (1 - t * d)
        slope = a @ e - 1 / t + 1 / (1 - t)
        curvature = a @ e**2 + 1 / t**2 + 1 / (1 - t) ** 2
        is_far = slope**2 > _NEAR_SADDLE * curvature
        is_far &= a @ np.log1p(-t * d) < _NEGLIGIBLE_LOG_TAIL
        if not is_far.any():
            break
        low = np.where(slope < 0, t, low)
        high = np.where(slope > 0, t, high)
        newton = t / np.maximum(1 + slope / (t * curvature), t)
        improved = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        t = np.where(is_far, improved, t)
    return np.asarray(t)


class _Path(NamedTuple):
    """The upper half of a hyperbola for each threshold: z(s) = lean (cosh s - 1) + i sinh s."""

    lean: Floats
    """By threshold."""
    s: Floats
    """Evenly spaced from 0."""
    step: float


def _choose_path(a: Floats, e: Floats, total: float, side: int) -> _Path:
    """For the integrand prod((1 - z e_i)^-a_i), with e by [factor, threshold]. `total` is the Dirichlet's weight.

    A heavy weight on a small e makes the integrand spin on an upright path. Leaning the path against that spin turns
    it into decay. Probes up the upright path find which way it spins, and where it becomes negligible.
    A `side` of -1 leans the other way.
    """
    heights = np.exp(_PROBES)
    squared_moduli = 1 + (heights[:, None, None] * e) ** 2  # by [probe, factor, threshold]
    matters = _PROBES - (a @ np.log(squared_moduli)).T / 2 > -_NEGLIGIBLE
    spin = (a @ (e / squared_moduli)).T * heights
    lean = -side * np.sign((spin * matters).sum(axis=1))
    lean *= _FULL_LEAN * min(1.0, max(0.0, total - _LIGHT) / (_HEAVY - _LIGHT))
    # Once z e is large for every factor, the terms are a geometric series, and the path can end too.
    least_rate = np.where(e == 0, 1, np.abs(e)).min(axis=0)
    geometric_from = _NEGLIGIBLE / (1 + total) - np.log(min(1, total) * least_rate)
    negligible_from = _PROBES[matters[:, :-1].sum(axis=1)]
    end = np.minimum(negligible_from, geometric_from).max()
    step = float(np.interp(total, *_STEPS))
    return _Path(lean, np.arange(0.0, end + 1.0, step), step)


def _log_product(weights: Floats, e: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The real and imaginary parts of log prod((1 - z e_i)^-a_i) at z = x + iy, each by [threshold, point]."""
    log_modulus = np.zeros(x.size)
    phase = np.zeros(x.size)
    at_once = 1 + _CACHED // x.size
    for start in range(0, len(weights), at_once):
        some = slice(start, start + at_once)
        real = (e[some, :, None] * x).reshape(-1, x.size)
        imaginary = (e[some, :, None] * y).reshape(-1, x.size)
        log_modulus -= np.dot(weights[some] / 2, np.log1p(real * (real - 2) + imaginary**2))
        phase += np.dot(weights[some], np.arctan2(imaginary, 1 - real))
    return log_modulus.reshape(x.shape), phase.reshape(x.shape)


def _integral(weights: Floats, d: Floats, t: Floats, side: int = 1) -> Floats:
    """By threshold, the contour integral through t, over the integrand's height M(t) / t.

    At t + z that ratio is prod((1 - z e_i)^-a_i), with e = d / (1 - t d), and with the pole at 0 as one more factor.
    The lower half of the path gives the conjugate of the upper, so the result is Re(integral of ratio dz / i) / pi.
    """
    a = np.append(weights, 1.0)
    e = np.vstack([d / (1 - t * d), -1 / t])
    # Measure z so that the integrand's peak, and its nearest singularity, are about 1 wide and 1 away.
    unit = np.maximum(np.sqrt(a @ e**2) / 2, np.abs(e).max(axis=0))
    e /= unit
    rates = e[:-1]
    pole_rate = e[-1, :, None]

    lean, s, step = _choose_path(a, e, float(weights.sum()), side)
    x = lean[:, None] * (np.cosh(s) - 1)
    y = np.sinh(s)
    log_modulus, phase = _log_product(weights, rates, x, y)
    # This is dz / (i ds) times the pole's factor, whose right angle would swamp the phase of tiny weights.
    factor = (np.cosh(s) - 1j * lean[:, None] * y) / (1 - (x + 1j * y) * pole_rate)
    # Far out, a leaning path may rise again. It can turn upright where it is lowest, and add nothing.
    lowest = np.minimum.accumulate(log_modulus, axis=1)
    log_modulus[lowest < -_NEGLIGIBLE - np.log1p(-1 / pole_rate)] = -np.inf
    modulus = np.exp(log_modulus.clip(max=_LARGEST_EXPONENT))
    terms = modulus * (np.cos(phase) * factor.real - np.sin(phase) * factor.imag)

    log_decay = np.minimum(_LARGEST_EXPONENT, step * ((rates != 0).T @ weights))
    geometric_rest = terms[:, -1] / np.expm1(log_decay)
    integral: Floats = step / np.pi / unit * (terms.sum(axis=1) - terms[:, 0] / 2 + geometric_rest)
    # Where the spin reverses on the way up, the side may have been the wrong one.
    rose = (log_modulus > lowest + _RISE).any(axis=1)
    if side == 1 and rose.any():
        integral[rose] = _integral(weights, d[:, rose], t[rose], side=-1)
    return integral

"""What every part of the mathematics shares: arrays, estimates and ties."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

TIE = 1e-9
"""Figures this close, relative to their size, are equal."""


class TooBigError(Exception):
    """A computation would pass one of the limits in `limits`."""


@dataclass(frozen=True)
class Estimate:
    """A figure, and a bound on its error that holds 99 times in 100. A closed form has error 0."""

    value: float
    error: float = 0.0
    sampled: bool = False

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value + other.value, self.error + other.error, self.sampled or other.sampled)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor + 0.0, self.error * abs(factor), self.sampled)


def estimates(values: Floats, errors: ArrayLike = 0.0, sampled: bool = False) -> list[Estimate]:
    pairs = zip(values.tolist(), np.broadcast_to(errors, values.shape).tolist(), strict=True)
    return [Estimate(value + 0.0, error, sampled) for value, error in pairs]


def tied(a: ArrayLike, b: ArrayLike) -> Flags:
    return np.asarray(np.abs(np.subtract(a, b)) <= TIE * np.maximum(np.abs(a), np.abs(b)))


def is_best(values: Floats) -> Flags:
    """Mark the highest along the first axis, with all that tie with it."""
    return tied(values, values.max(axis=0))


def mean_of(values: Floats, chances: Floats) -> float:
    """Exactly 0 for a fair bet, whatever rounding would leave of it."""
    mean = float(values @ chances)
    return mean if abs(mean) > 1e-14 * np.abs(values) @ chances else 0.0


def gain_over(kept: Floats, best: Floats) -> Floats:
    """How much higher the second is, or 0 where that is only rounding."""
    return np.where(best - kept > 1e-13 * np.abs(kept), best - kept, 0.0)


def rounded(sums: Floats, sizes: Floats | float) -> Floats:
    """Without the rounding errors that terms of these sizes leave."""
    scale = 10.0 ** (12 - np.floor(np.log10(sizes)))
    return np.asarray((sums * scale).round() / scale + 0.0)


def subdivide(edges: Floats, pieces: Ints | int) -> Floats:
    """Cut each cell between `edges` into equal pieces, and return all the edges."""
    ranks = np.append(0, np.cumsum(np.broadcast_to(pieces, len(edges) - 1)))
    return np.unique(np.interp(np.arange(ranks[-1] + 1), ranks, edges))

"""What every part of the mathematics shares: arrays, estimates and ties."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ROUNDOFF = 2.0**-53
"""The unit roundoff: the most that one floating-point operation is off by, as a share of its result."""
_INPUT_OPERATIONS = 6
"""What a number has been through before we add it up: conversion from decimal, and a short formula."""
TIE = 256 * ROUNDOFF
"""What a short computation without cancellation may be off by, as a share of its result: about 3e-14."""
TINY = 1e-300
"""Stands in for 0 as a divisor or under a logarithm. Its reciprocal is still finite."""
_LARGEST_DENOMINATOR = 1000
"""Of a fraction that someone may have meant, such as a twelfth or a 365th."""
_LARGEST_FRACTION_ERROR = _LARGEST_DENOMINATOR**-3
"""With a larger error, some such fraction would fit by luck."""
_CANCELLED = 0.25
"""A sum that is less than this share of its terms' sizes has lost digits by cancellation."""
_EXACT_DECIMALS = 22
"""Powers of ten up to this one are exact as floats."""


class TooBigError(Exception):
    """A computation would pass one of the limits in `limits`."""


@dataclass(frozen=True)
class Estimate:
    """A figure, and a bound on its error that holds 99 times in 100. A closed form has error 0."""

    value: float
    error: float = 0.0
    sampled: bool = False

    @property
    def or_exact(self) -> "Estimate | float":
        """Itself if it is sampled, and else its plain value."""
        return self if self.sampled else self.value

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value + other.value, self.error + other.error, self.sampled or other.sampled)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor + 0.0, self.error * abs(factor), self.sampled)


def within(value: float, error: float) -> Estimate:
    """A figure that sampling may have left this error in, or an exact one if that is 0."""
    return Estimate(value, error, sampled=error > 0)


def estimates(values: Floats, errors: ArrayLike = 0.0, sampled: bool = False) -> list[Estimate]:
    """One for each value. Adding 0.0, here and elsewhere, turns -0.0 into 0.0."""
    pairs = zip(values.tolist(), np.broadcast_to(errors, values.shape).tolist(), strict=True)
    return [Estimate(value + 0.0, error, sampled) for value, error in pairs]


def rounding_error(size: Any, operations: Any = 0) -> Any:
    """A bound on the rounding in a result of so many operations, whose terms' absolute values add up to `size`.

    It is n u sum|x| (Higham, Accuracy and Stability of Numerical Algorithms, section 4.2), where n also
    counts the rounding of the inputs. Either argument may be an array.
    """
    return (operations + _INPUT_OPERATIONS) * ROUNDOFF * size


def tied(a: ArrayLike, b: ArrayLike, slack: ArrayLike | None = None) -> Flags:
    """Whether rounding can explain the difference.

    `slack` bounds the rounding in a - b. Give it, from `rounding_error`, for a long computation or one whose
    terms may cancel. Without it, both figures are taken to come from short ones.
    """
    if slack is None:
        slack = TIE * np.maximum(np.abs(a), np.abs(b))
    return np.asarray(np.abs(np.subtract(a, b)) <= slack)


def is_best(values: Floats, errors: Floats | float | None = None) -> Flags:
    """Mark the highest along the first axis, with all that tie with it.

    `errors` bounds the error of each value, and broadcasts against them. The default is that of `tied`.
    """
    if errors is None:
        return tied(values, values.max(axis=0))
    return np.asarray(values + errors >= (values - errors).max(axis=0))


def mean_of(values: Floats, probabilities: Floats) -> float:
    """The expected value. It is exactly 0 for a fair bet, whatever rounding would leave of it."""
    mean = float(values @ probabilities)
    return mean if abs(mean) > TIE * np.abs(values) @ probabilities else 0.0


def gain_over(kept: Floats, best: Floats, slack: ArrayLike | None = None) -> Floats:
    """max(best - kept, 0), and 0 where the difference is only rounding. `slack` is as for `tied`."""
    return np.where((best > kept) & ~tied(kept, best, slack), best - kept, 0.0)


def clean_sum(a: float, b: float) -> float:
    """a + b, without the rounding that cancellation lays bare: 1.1 * 100 - 100 is 10, and 100 / 3 - 33 is 1 / 3.

    So a formula's result is as good as a typed number, and needs no error bound of its own to tie with one.
    Within the sum's error, a decimal with three digits to spare is preferred, then a simple fraction, then any decimal.
    """
    total = a + b
    size = abs(a) + abs(b)
    if not 0 < abs(total) < _CANCELLED * size:
        return total
    error = 2 * ROUNDOFF * size
    decimal = round(float(total), math.floor(-math.log10(_LARGEST_DENOMINATOR * error + TINY)))
    if abs(decimal - total) <= error:
        return decimal + 0.0
    fraction = float(Fraction(total).limit_denominator(_LARGEST_DENOMINATOR))
    if abs(fraction - total) <= error < _LARGEST_FRACTION_ERROR:
        return fraction
    return float(shortest_decimal(np.array(total), error))


def decimals_at(size: float, digits: int = 3) -> int:
    """The decimal places that give a number of this size so many significant digits. They are negative for a large one."""
    return digits - 1 - math.floor(math.log10(abs(size))) if size else 0


def shortest_decimal(values: Floats, errors: Floats | float) -> Floats:
    """Each value as the short decimal that lies within its error, if there is one: 0.3 for 0.1 + 0.2."""
    decimals = np.floor(-np.log10(np.maximum(2 * errors, TINY)))
    scale = 10.0 ** np.minimum(np.maximum(decimals, 0), _EXACT_DECIMALS)  # quicker than clip
    short = (values * scale).round() / scale + 0.0
    return np.where(np.abs(short - values) <= errors, short, values)


def subdivide(edges: Floats, pieces: Ints | int) -> Floats:
    """Cut each cell between `edges` into so many equal pieces, which may differ by cell, and return all the edges."""
    ranks = np.zeros(len(edges), dtype=int)
    ranks[1:] = pieces
    ranks = ranks.cumsum()
    return np.unique(np.interp(np.arange(ranks[-1] + 1), ranks, edges))


def as_columns(column: Floats, count: int) -> Floats:
    """So many copies side by side. `np.repeat` would hold the GIL, and so pause the window."""
    return np.broadcast_to(column[:, None], (len(column), count)).copy()


def distinct_rows(table: Floats) -> tuple[Ints, Ints]:
    """The first row of each kind, and the kind of each row. Comparing their bytes is far quicker than `axis=0`."""
    rows = np.ascontiguousarray(table).view(np.dtype((np.void, table[0].nbytes))).ravel()
    _, firsts, kinds = np.unique(rows, return_index=True, return_inverse=True)
    return firsts, kinds

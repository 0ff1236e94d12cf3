"""The worths of a tree's options as a function of one input, and a grid that misses no change of the best one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats

Range = tuple[float, float]

_HALVINGS = 40
"""A cell in which another option may be best is halved so often, which reaches twelve digits of its width."""


@dataclass(frozen=True)
class Response:
    """A function of one input that is evaluated at many settings at once."""

    worths: Callable[[Floats], Floats]
    """From settings to worths by [option, setting], with the root's own in a last row. NaN marks a fault."""
    best: Callable[[Floats], Flags]
    """From such worths to flags by [option, setting]: it is the highest, or short of that only by rounding."""
    decides: bool
    """The root is a decision. If it is not, no option is ever best."""
    is_slow: bool
    """Settings may have to be worked out one by one, so few should be asked for."""
    precision: float = 1e-12
    """The bracket of a switch is narrowed to this share of the setting."""


class Scan(NamedTuple):
    x: Floats
    """The settings, in increasing order."""
    worths: Floats
    """As `Response.worths` gives them."""

    @property
    def is_defined(self) -> Flags:
        """By setting: the tree has no fault there."""
        return np.asarray(~np.isnan(self.worths[-1]))

    def at(self, which: Flags | slice) -> "Scan":
        return Scan(self.x[which], self.worths[:, which])


def scan(response: Response, x: Floats) -> Scan:
    """The worths at these settings, and at more between them wherever another option may be best for a moment."""
    worths = response.worths(x)
    if not response.decides or len(x) < 3:
        return Scan(x, worths)
    for _ in range(_HALVINGS):
        middles = (x[:-1] + x[1:]) / 2
        added = np.setdiff1d(middles[_may_catch_up(response, x, worths)], x)
        if not len(added):
            break
        x, order = np.unique(np.append(x, added), return_index=True)
        worths = np.hstack([worths, response.worths(added)])[:, order]
    return Scan(x, worths)


def _may_catch_up(response: Response, x: Floats, worths: Floats) -> Flags:
    """By cell between settings: an option that is behind at both ends of it may be ahead inside.

    That is so beside a setting where its lag is least, if the slope on one side, carried on across the other,
    would take half of the lag away. For a lag that is convex there, the slope bounds how far it can fall.
    """
    lag = np.where(response.best(worths), 0, worths[-1] - worths[:-1])
    widths = np.diff(x)
    slopes = np.diff(lag) / widths
    falling = -slopes[:, :-1]
    rising = slopes[:, 1:]
    least = lag[:, 1:-1]
    reach = np.maximum(falling * widths[1:], rising * widths[:-1])
    dips = ((falling >= 0) & (rising >= 0) & (least > 0) & (2 * reach > least)).any(axis=0)
    return np.asarray(np.append(dips, False) | np.append(False, dips))


def grid_over(ends: Range, size: int, extra: int) -> tuple[Floats, Floats]:
    """An even grid of `size` settings; and the same with `extra` more crowded against each end, for rare events."""
    even = np.linspace(*ends, size)
    near = (even[1] - even[0]) * np.geomspace(1e-9, 0.1, extra)
    return even, np.unique(np.concatenate([even, ends[0] + near, ends[1] - near]))

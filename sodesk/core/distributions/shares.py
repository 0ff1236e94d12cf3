"""Drawing many values of a share, which lies between 0 and 1, without searching its table for each."""

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.distributions.distribution import TabulatedDistribution
from sodesk.core.numbers import Floats

_STEPS = 4096
"""Even steps of the level, so that a level's step is found by one multiplication."""
_MANY = 512
"""Fewer draws do not repay the making of the steps."""
_COARSE = 300
"""Nor does a table of fewer points, which serves one picture."""
_SD_TOLERANCE = 1e-5
_END_TOLERANCE = 1e-4
"""A step is straight if the table keeps this near its chord: in standard deviations, and in distances to the nearer end."""


class ShareTable:
    def __init__(self, table: TabulatedDistribution) -> None:
        self._table = table

    @cached_property
    def _chords(self) -> tuple[Floats, Floats]:
        """By step, the quantile at its start and the rise across it. The rise is NaN where the step is not straight."""
        thirds = self._table.draw(np.linspace(0, 1, 3 * _STEPS + 1))
        starts = thirds[::3].copy()
        rises = np.diff(starts)
        inner = np.array([thirds[1::3], thirds[2::3]])
        gaps = np.abs(inner - starts[:-1] - np.outer([1 / 3, 2 / 3], rises))
        allowed = np.minimum(_SD_TOLERANCE * self._table.sd, _END_TOLERANCE * np.minimum(inner, 1 - inner))
        rises[(gaps > allowed).any(axis=0)] = np.nan
        return starts, np.append(rises, np.nan)

    def draw(self, uniform: Floats) -> Floats:
        """The quantiles at these levels."""
        if len(uniform) < _MANY or len(self._table.x) < _COARSE:
            return self._table.draw(uniform)
        starts, rises = self._chords
        shares = uniform * _STEPS
        steps = shares.astype(np.intp)
        shares -= steps
        shares *= rises.take(steps)
        shares += starts.take(steps)
        curved = np.flatnonzero(np.isnan(shares))
        shares[curved] = self._table.draw(uniform[curved])
        return shares

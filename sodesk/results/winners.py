"""Which option is the best at each point of a grid. Trees, information and runs all make such maps."""

from dataclasses import dataclass

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats, Ints, is_best

TIED = -1
"""In `Winners.winner`, where several options may be the best."""
UNDEFINED = -2
"""In `Winners.winner`, where there is no answer."""


@dataclass(frozen=True, eq=False)
class Winners:
    """Each option's worth over a grid, and who wins where."""

    x: Floats
    y: Floats
    worth: Floats
    """By [option, y, x]. Higher is better; NaN is not defined."""
    error: Floats | None = None
    """Where the worths are simulated, their errors. Those that may be the highest then tie."""
    rounding: Floats | None = None
    """Where they are exact, a bound on their rounding."""

    @cached_property
    def best(self) -> Flags:
        """By [option, y, x], whether the option wins or ties for the lead."""
        return is_best(self.worth, self.rounding if self.error is None else self.error)

    @cached_property
    def winner(self) -> Ints:
        """By [y, x], the index of the one best option, or else `TIED` or `UNDEFINED`."""
        leaders = self.best.sum(axis=0)
        return np.where(leaders == 1, self.best.argmax(axis=0), np.where(leaders > 1, TIED, UNDEFINED))

    def nearest(self, x: float, y: float) -> tuple[int, int]:
        """The row and the column of the point of the grid that is nearest to this one."""
        return int(np.abs(self.y - y).argmin()), int(np.abs(self.x - x).argmin())

"""Utility curves, and catastrophes between two of them."""

from typing import Literal

from pydantic import StrictBool

from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import Curve, Number


class Cusp(Model):
    """The utility of x is `height` times y, where y^3 - split y = (x - centre) / width."""

    split: Number = 3
    centre: Number = 0
    width: Number | None = None
    height: Number = 1


class Utility(Noted):
    curve: Curve | None = None
    cusp: Cusp | None = None
    upper: Curve | None = None
    lower: Curve | None = None
    fall_at: Number | None = None
    recover_at: Number | None = None
    falls: Literal["below", "above"] = "below"
    halts: StrictBool = False
    follows: Literal["total", "last"] = "total"

    @property
    def may_fall(self) -> bool:
        return self.fall_at is not None or self.cusp is not None

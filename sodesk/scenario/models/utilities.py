"""Utility curves, and catastrophes between two of them."""

from typing import Literal

from pydantic import StrictBool

from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import Curve, Number


class Utility(Noted):
    curve: Curve | None = None
    upper: Curve | None = None
    lower: Curve | None = None
    fall_at: Number | None = None
    recover_at: Number | None = None
    falls: Literal["below", "above"] = "below"
    halts: StrictBool = False
    follows: Literal["total", "last"] = "total"

"""Runs of repeated trials."""

from typing import Literal

from pydantic import StrictBool

from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import BeliefName, Name, Number, UtilityName


class Option(Noted):
    label: Name = ""
    belief: BeliefName = ""
    values: tuple[Number, ...] | None = None
    utility: UtilityName | None = None
    stop_on: tuple[Name, ...] = ()


class Run(Noted):
    trials: Number | None = None
    unit: Name = ""
    start: Number = 0
    starts_on: Literal["upper", "lower"] = "upper"
    steps: Literal["add", "multiply"] = "add"
    utility: UtilityName | None = None
    quit_at: Number | None = None
    switching: StrictBool = False
    doubt: Number = 1
    options: tuple[Option, ...] = ()

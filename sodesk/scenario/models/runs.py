"""Runs of repeated trials."""

from typing import Annotated, Literal

from pydantic import PlainValidator, StrictBool

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Noted
from sodesk.scenario.models.fields import BeliefName, HoldsFormulas, Name, Number, UtilityName, as_number


def _trials(value: object) -> int | float | str | dict[str, int | float | str]:
    if isinstance(value, dict):
        return FrozenDict({str(length): as_number(weight) for length, weight in value.items()})
    return as_number(value)


Trials = Annotated[
    int | float | str | dict[str, Number],
    PlainValidator(_trials, json_schema_input_type=Number | dict[str, Number]),
    HoldsFormulas(),
]
"""A number of trials, or several with their relative weights."""


class Option(Noted):
    label: Name = ""
    belief: BeliefName = ""
    values: tuple[Number, ...] | None = None
    utility: UtilityName | None = None
    stop_on: tuple[Name, ...] = ()
    reward: Number = 0


class Run(Noted):
    trials: Trials | None = None
    goes_on: Number = 1
    unit: Name = ""
    start: Number = 0
    starts_on: Literal["upper", "lower"] = "upper"
    steps: Literal["add", "multiply"] = "add"
    utility: UtilityName | None = None
    score: Literal["end", "each"] = "end"
    quit_at: Number | None = None
    switching: StrictBool = False
    switch_cost: Number = 0
    doubt: Number = 1
    options: tuple[Option, ...] = ()

"""Lessons, whose steps each change the scenario and show a page."""

from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StrictStr

from sodesk.core import limits
from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import FreeForm, Name, Table


def _within_limit(number: float) -> float:
    if not abs(number) <= limits.MAGNITUDE:
        raise ValueError(f"should be a number of at most {limits.MAGNITUDE:g} in size")
    return number


_End = Annotated[
    float,
    Field(strict=True, json_schema_extra={"minimum": -limits.MAGNITUDE, "maximum": limits.MAGNITUDE}),
    AfterValidator(_within_limit),
]


class Change(Model):
    """Set what is at a path, or add to the list there. With neither, remove it."""

    at: tuple[StrictStr | StrictInt, ...] = ()
    value: FreeForm = None
    add: tuple[FreeForm, ...] | None = None


class Control(Model):
    """A slider on the step's web page."""

    moves: StrictStr = ""
    low: _End | None = None
    high: _End | None = None


class LessonStep(Model):
    text: StrictStr = ""
    show: StrictStr = ""
    view: Table[FreeForm] = FrozenDict()
    live: StrictBool = False
    """It shows the scenario as it now is, and what is done on it is kept."""
    edits: tuple[Change, ...] = ()
    pinned: tuple[Change, ...] = ()
    """From this step's scenario to the one that it is compared with."""
    control: Control | None = None
    question: StrictStr = ""
    predict: StrictBool | None = None
    """The question is asked over the picture of the step before. By default, if that shows the same page of the same item."""
    hide_picture: StrictBool | None = None
    """A question that is no prediction is asked without the picture. By default, if the answer follows the data."""
    choices: tuple[Name, ...] = ()
    answer: Name | None = None
    answer_if: Table[StrictStr] = FrozenDict()
    """Conditions on quoted figures, by choice. The first choice whose condition holds is right, and otherwise `answer`."""
    figure: StrictStr = ""
    """The quote of the figure that the question asks for, in place of choices."""
    tolerance: (
        Annotated[
            float,
            Field(strict=True, ge=0, json_schema_extra={"maximum": limits.MAGNITUDE}),
            AfterValidator(_within_limit),
        ]
        | None
    ) = None
    own_data: StrictBool | None = None
    """In homework each student has other data here. By default, if the answer follows the data."""
    why: StrictStr = ""
    """The reason for the answer. It is told whichever choice was made."""


class Lesson(Noted):
    steps: tuple[LessonStep, ...] = ()
    vary: Table[tuple[_End, _End]] = FrozenDict()
    """By variable, the range from which homework draws each student's value."""

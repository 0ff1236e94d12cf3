"""Lessons, whose steps each change the scenario and show a page."""

from pydantic import StrictBool, StrictInt, StrictStr

from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models.base import Model, Noted
from sodesk.scenario.models.fields import FreeForm, Name, Table


class Change(Model):
    """Set what is at a path, or add to the list there. With neither, remove it."""

    at: tuple[StrictStr | StrictInt, ...] = ()
    value: FreeForm = None
    add: tuple[FreeForm, ...] | None = None


class LessonStep(Model):
    text: StrictStr = ""
    show: StrictStr = ""
    view: Table[FreeForm] = FrozenDict()
    live: StrictBool = False
    """It shows the scenario as it now is, and what is done on it is kept."""
    edits: tuple[Change, ...] = ()
    pinned: tuple[Change, ...] = ()
    """From this step's scenario to the one that it is compared with."""
    question: StrictStr = ""
    predict: StrictBool | None = None
    """The question is asked over the picture of the step before. By default, if that shows the same page of the same item."""
    choices: tuple[Name, ...] = ()
    answer: Name | None = None
    why: StrictStr = ""
    """The reason for the answer. It is told whichever choice was made."""


class Lesson(Noted):
    steps: tuple[LessonStep, ...] = ()

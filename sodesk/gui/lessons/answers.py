"""Where an author says what answers a step's question: a choice, one that depends on the data, or a figure."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from sodesk.gui.widgets.inputs import Field
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.pages.lessons.slides import choice_label
from sodesk.pages.lessons.texts import quotable
from sodesk.pages.page import Page
from sodesk.scenario.edits import Edit, put, value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.lessons.quotes import VERDICT
from sodesk.scenario.models import LessonStep

MOST_OFFERED = 200
"""Figures in a menu. Any other can be typed."""
_CONDITION_TIP = (
    "A condition on the page’s figures, such as {{the Bayes factor}} > 1. The first choice whose condition holds"
    " is right, and otherwise the one that is marked. “Quote a figure” puts one in."
)
_TOLERANCE_TIP = "How far off a right answer may be. For a percentage, 1% is one point."


class AnswerForm(Form):
    condition_added = Signal(Field)

    def __init__(self, document: Document, path: Callable[[], Path]) -> None:
        super().__init__(document, path)
        self._page: Page | None = None
        tip = "With commas between; one that holds a comma goes in double quotes"
        self.names("Choices", "choices", tip, self._set_choices)
        self.choice("Answer", "answer", self._answers)
        self.conditions: list[Field] = []
        self._first_condition = self._rows.rowCount()
        self.choice(
            "Or ask for", "figure", self._figures, "A figure of the page, to type in", self._set_figure
        )
        self.field("To within", "tolerance", _TOLERANCE_TIP, "2 significant digits")

    @property
    def _step(self) -> LessonStep:
        step: LessonStep = value_at(self._document.scenario, self._path())
        return step

    def _put(self, **values: object) -> list[Edit]:
        return [put((*self._path(), key), value or None) for key, value in values.items()]

    def _answers(self) -> dict[str | None, str]:
        return {None: "none is marked", **{each: each for each in self._step.choices}}

    def _figures(self) -> dict[str, str]:
        quotes = quotable(self._page)[:MOST_OFFERED] if self._page else []
        offered = {each.quote: f"{each.figure}: {each.text}" for each in quotes if each.figure != VERDICT}
        return {self._step.figure: self._step.figure, "": "no figure", **offered}

    def _set_choices(self, choices: list[str] | None) -> list[Edit]:
        """A choice that was reworded is the one in its old place, and keeps its mark and its condition."""
        step = self._step
        new = choices or []
        followed = dict(zip(step.choices, new, strict=True)) if len(step.choices) == len(new) else {}
        followed |= {choice: choice for choice in new}
        conditions = {followed[old]: text for old, text in step.answer_if.items() if old in followed}
        answer = None if step.answer is None else followed.get(step.answer)
        edits = self._put(choices=choices, answer=answer, answer_if=conditions)
        return [*edits, *self._put(figure=None, tolerance=None)] if new else edits

    def _add_condition(self) -> None:
        position = len(self.conditions)
        name = f"{choice_label(position)} is right if"
        condition = Field(name, partial(self._set_condition, position), "a condition")
        condition.setToolTip(_CONDITION_TIP)
        self._rows.insertRow(self._first_condition + position, name, condition)
        self.conditions.append(condition)
        self.condition_added.emit(condition)

    def _set_condition(self, position: int, text: str) -> None:
        step = self._step
        conditions = {**step.answer_if, step.choices[position]: text}
        kept = {choice: each for choice, each in conditions.items() if each}
        self._document.edit("change a choice’s condition", self._put(answer_if=kept))

    def _set_figure(self, quote: str) -> list[Edit]:
        if not quote:
            return self._put(figure=None, tolerance=None)
        return self._put(figure=quote, choices=None, answer=None, answer_if=None)

    def show_page(self, page: Page | None) -> None:
        """The step's own, whose figures are offered."""
        self._page = page
        step = self._step
        self.refresh(answer=step.choices, figure=step.show and step.question, tolerance=step.figure)
        while len(self.conditions) < len(step.choices):
            self._add_condition()
        for position, condition in enumerate(self.conditions):
            is_offered = bool(step.show) and position < len(step.choices)
            self._rows.setRowVisible(condition, is_offered)
            condition.show_value(step.answer_if.get(step.choices[position]) if is_offered else None)

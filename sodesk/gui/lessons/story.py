"""The words on a slide: a step's text or its question, the choices, and what is said of an answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, RADIUS, TIGHT, WIDE
from sodesk.gui.widgets.tile import Tile
from sodesk.scenario.models import LessonStep

LETTERS = "ABCDEF"
_TEXT_PIXELS = (18, 17, 16, 15, 14)
"""A text takes the largest of these in which it fits. It scrolls if it fits in none."""
_GREEN = 2
"""Its place among the theme's colours for outcomes."""


def _question_markdown(question: str) -> str:
    """Its last paragraph is the question proper, and is made bold. Any before it set the scene."""
    scene, _, asked = question.strip().rpartition("\n\n")
    return f"{scene}\n\n{asked}" if "**" in asked else f"{scene}\n\n**{asked.strip()}**"


def response_to(step: LessonStep, chosen: str | None) -> str:
    """`chosen` is None if the question was passed over."""
    if step.answer is None:
        return ""
    if chosen == step.answer:
        return f"✓ Right: {step.answer}"
    return f"The answer: {step.answer}" if chosen is None else f"✗ Not quite. The answer: {step.answer}"


class _Choice(Tile):
    def __init__(self, letter: str, action: Callable[[], object]) -> None:
        key = text_label(letter, LARGE_TEXT, bold=True)
        key.setForegroundRole(QPalette.ColorRole.Link)
        key.setFixedWidth(22)
        label = text_label(pixels=LARGE_TEXT)
        super().__init__(letter, row(key, (label, 1)), action)
        self.label = label

    def show_text(self, text: str) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)


class _Response(QWidget):
    """Whether the answer was right, the right one, and why, on a tinted ground."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = text_label(pixels=LARGE_TEXT, bold=True)
        self.why = text_label(pixels=LARGE_TEXT)
        self._colour: int | str = "accent"
        layout = column(self.verdict, self.why)
        layout.setContentsMargins(WIDE, GAP + TIGHT, WIDE, GAP + TIGHT)
        self.setLayout(layout)

    def show_for(self, step: LessonStep, chosen: str | None) -> None:
        self._colour = "accent"
        if chosen is not None and step.answer is not None:
            self._colour = _GREEN if chosen == step.answer else "fault"
        for label, text in ((self.verdict, response_to(step, chosen)), (self.why, step.why.strip())):
            label.setText(text)
            label.setVisible(bool(text))
        self.setVisible(bool(step.question and (self.verdict.text() or self.why.text())))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme_of(self).colour(self._colour))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour)
            colour.setAlphaF(0.1)
            painter.setBrush(colour)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)


class _FittedText(Notes):
    def show_markdown(self, text: str) -> None:
        super().show_markdown(text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """It is tried on a copy, since a scroll bar that came and went would change the width."""
        trial = self.document().clone()
        trial.setTextWidth(self.width())
        for pixels in _TEXT_PIXELS:
            trial.setDefaultFont(font(pixels))
            if trial.size().height() <= self.height():
                break
        self.document().setDefaultFont(trial.defaultFont())


class Story(QWidget):
    def __init__(self, answer: Callable[[int], object]) -> None:
        super().__init__()
        self.response = _Response()
        self.text = _FittedText()
        self.text.setAccessibleName("The step’s text")
        self.text.document().setDocumentMargin(1)
        self.choices = [_Choice(letter, partial(answer, i)) for i, letter in enumerate(LETTERS)]
        layout = column(self.response, (self.text, 1), *self.choices)
        layout.setSpacing(GAP)
        self.setLayout(layout)

    def ask(self, step: LessonStep) -> None:
        self.response.hide()
        self._offer(step.choices)
        self.text.show_markdown(_question_markdown(step.question))

    def tell(self, step: LessonStep, text: str, chosen: str | None) -> None:
        self.response.show_for(step, chosen)
        self._offer(())
        self.text.show_markdown(text)

    def _offer(self, choices: tuple[str, ...]) -> None:
        for i, each in enumerate(self.choices):
            each.setVisible(i < len(choices))
            each.show_text(choices[i] if i < len(choices) else "")


class StepBar(QWidget):
    """A dash for each step, filled up to the present one."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(4)
        self._reached = 0
        self._count = 1

    def show_place(self, index: int, count: int) -> None:
        self._reached = index
        self._count = count
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        each = self.width() / self._count
        gap = min(4, each / 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for i in range(self._count):
                painter.setBrush(QColor(theme.accent if i <= self._reached else theme.rule))
                painter.drawRoundedRect(QRectF(i * each, 0, each - gap, self.height()), 2, 2)

"""The words on a slide: a step's text or its question, the choices, and what is said of an answer."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QResizeEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, RADIUS, TIGHT, WIDE
from sodesk.gui.widgets.tile import Tile
from sodesk.scenario.models import LessonStep
from sodesk.units import amounts_unbroken

LETTERS = "ABCDEF"
_TEXT_PIXELS = (18, 17, 16, 15, 14)
"""A text takes the largest of these in which it fits. It scrolls if it fits in none."""
_SPACING = GAP + TIGHT
_LINE_PERCENT = 112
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
        return f"✓ Right: “{step.answer}”"
    told = f"The answer is “{step.answer}”"
    return told if chosen is None else f"✗ Not quite. {told}"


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


def _kept_together(text: str) -> str:
    """So that a line does not break inside a product, after "=", or inside an amount."""
    text = text.replace(" × ", "\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}").replace(" = ", " =\N{NO-BREAK SPACE}")
    return amounts_unbroken(text)


class _FittedText(Notes):
    """It is as tall as its text, in the largest type that fits in the room it is given."""

    def show_markdown(self, text: str) -> None:
        super().show_markdown(_kept_together(text))
        airy = QTextBlockFormat()
        airy.setBottomMargin(_SPACING)
        airy.setLineHeight(_LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor = QTextCursor(self.document())
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(airy)
        self.document().setIndentWidth(WIDE + GAP)

    def fit(self, width: int, room: int) -> None:
        """It is tried on a copy, since a scroll bar that came and went would change the width."""
        trial = self.document().clone()
        trial.setTextWidth(width)
        for pixels in _TEXT_PIXELS:
            trial.setDefaultFont(font(pixels))
            height = math.ceil(trial.size().height()) + GAP
            if height <= room:
                break
        self.document().setDefaultFont(trial.defaultFont())
        self.setMaximumHeight(height)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if height <= room else policy.ScrollBarAsNeeded
        )


class Story(QWidget):
    def __init__(self, answer: Callable[[int], object]) -> None:
        super().__init__()
        self.response = _Response()
        self.text = _FittedText()
        self.text.setAccessibleName("The step’s text")
        self.text.document().setDocumentMargin(1)
        self.choices = [_Choice(letter, partial(answer, i)) for i, letter in enumerate(LETTERS)]
        layout = column(self.response, (self.text, 1000), *self.choices, None)
        layout.setSpacing(_SPACING)
        self.setLayout(layout)

    def ask(self, step: LessonStep) -> None:
        self.response.hide()
        self._offer(step.choices)
        self.text.show_markdown(_question_markdown(step.question))
        self._fit()

    def tell(self, step: LessonStep, text: str, chosen: str | None) -> None:
        self.response.show_for(step, chosen)
        self._offer(())
        self.text.show_markdown(text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        others = [each for each in (self.response, *self.choices) if not each.isHidden()]
        taken = sum(each.heightForWidth(self.width()) + _SPACING for each in others)
        self.text.fit(self.width(), self.height() - taken)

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

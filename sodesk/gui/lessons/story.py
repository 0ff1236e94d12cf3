"""The words on a slide: a step's text or its question, the choices, and what is said of an answer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.prose import Prose
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.lessons.prose import SPACING, FittedText, ProseLabel
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, RADIUS, TIGHT, WIDE
from sodesk.gui.widgets.tile import Tile
from sodesk.pages.lessons.slides import Question, SlideContent, choice_label
from sodesk.scenario.faults import Fault
from sodesk.scenario.variables.formulas import Variables

_GREEN = 2
"""Its place among the theme's colours for outcomes."""
_COLOURS: dict[bool | None, int | str] = {True: _GREEN, False: "fault", None: "accent"}
"""Of a response, by whether the reply was right."""


class _Choice(Tile):
    def __init__(self, letter: str, action: Callable[[], object]) -> None:
        key = text_label(letter, LARGE_TEXT, bold=True)
        key.setForegroundRole(QPalette.ColorRole.Link)
        key.setFixedWidth(22)
        label = ProseLabel()
        super().__init__(letter, row(key, (label, 1)), action)
        self.label = label

    def show_prose(self, prose: Prose) -> None:
        self.label.show_prose(prose)
        self.setAccessibleName(str(prose))


class _FigureEntry(QWidget):
    def __init__(self, answer: Callable[[float], object]) -> None:
        super().__init__()
        self._answer = answer
        self.field = QLineEdit(placeholderText="Your answer")
        self.field.setAccessibleName("Your answer")
        self.field.returnPressed.connect(self._check)
        self.check = button("Check", self._check, "Enter")
        for each in (self.field, self.check):
            each.setFont(font(LARGE_TEXT))
            each.setMinimumHeight(34)
        self.note = text_label(soft=True)
        self.setLayout(column(row((self.field, 1), self.check), self.note))

    def _check(self) -> None:
        """A formula will do, such as 4/9."""
        text = self.field.text().strip()
        try:
            self._answer(Variables({}).number(typed_number(text), ()))
        except Fault as fault:
            self.note.setText(fault.sentence if text else "Type a number first.")


class _Response(QWidget):
    """Whether the answer was right, the right one, and why, on a tinted ground."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = ProseLabel(bold=True)
        self.why = ProseLabel()
        self._colour: int | str = "accent"
        layout = column(self.verdict, self.why)
        layout.setContentsMargins(WIDE, GAP + TIGHT, WIDE, GAP + TIGHT)
        self.setLayout(layout)

    def show_for(self, question: Question, reply: float | None) -> None:
        is_right = question.is_right(reply)
        self._colour = _COLOURS[is_right]
        for label, prose in ((self.verdict, question.response(is_right)), (self.why, question.why)):
            label.show_prose(prose)
            label.setVisible(bool(prose))
        self.setVisible(bool(self.verdict.text() or self.why.text()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme_of(self).colour(self._colour))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour)
            colour.setAlphaF(0.1)
            painter.setBrush(colour)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)


class Story(QWidget):
    def __init__(self, answer: Callable[[float], object]) -> None:
        super().__init__()
        self.response = _Response()
        self.text = FittedText()
        self.text.setAccessibleName("The step’s text")
        self._answer = answer
        self.choices: list[_Choice] = []
        self.entry = _FigureEntry(answer)
        self._column = column(self.response, (self.text, 1000), self.entry, None)
        self._column.setSpacing(SPACING)
        self.setLayout(self._column)

    def ask(self, question: Question) -> None:
        self.response.hide()
        self._offer(question.choices)
        self.entry.setVisible(bool(question.precision))
        self.entry.note.setText(question.precision)
        self.text.show_prose(question.text)
        self._fit()

    def tell(self, slide: SlideContent, reply: float | None) -> None:
        if slide.question:
            self.response.show_for(slide.question, reply)
        else:
            self.response.hide()
        self._offer(())
        self.entry.hide()
        self.text.show_prose(slide.text)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        others = [each for each in (self.response, *self.choices, self.entry) if not each.isHidden()]
        taken = sum(each.heightForWidth(self.width()) + SPACING for each in others)
        self.text.fit(self.width(), self.height() - taken)

    def _offer(self, choices: Sequence[Prose]) -> None:
        for i in range(len(self.choices), len(choices)):
            self.choices.append(_Choice(choice_label(i), partial(self._answer, i)))
            self._column.insertWidget(self._column.indexOf(self.entry), self.choices[i])
        for i, each in enumerate(self.choices):
            each.setVisible(i < len(choices))
            each.show_prose(choices[i] if i < len(choices) else Prose())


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

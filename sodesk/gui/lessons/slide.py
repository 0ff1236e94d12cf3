"""One step of a lesson, in type that grows with the screen. What is done on it changes no file."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QLineEdit, QWidget

from sodesk.drawing.fonts import font
from sodesk.gui.kinds import widgets_of
from sodesk.gui.widgets.layout import button, column, escaped, holding, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.scenario.lessons.steps import compile_lesson, step_views
from sodesk.scenario.models import LessonStep, Scenario
from sodesk.scenario.view import ViewState

_WIDTH = 1024
_HEIGHT = 576
"""The least room in which a slide is laid out, before it is scaled to the screen."""
_LETTERS = "ABCDEF"


class CompiledLesson(NamedTuple):
    steps: tuple[LessonStep, ...]
    states: list[Scenario]
    """The scenario before the first step, and after each."""
    views: list[ViewState]

    @classmethod
    def of(cls, scenario: Scenario, name: str) -> "CompiledLesson":
        """For a worker."""
        return cls(scenario.lessons[name].steps, compile_lesson(scenario, name), step_views(scenario, name))


class Slide(QGraphicsView):
    """A step with a question takes two moves: it asks, over the picture of the step before, and then reveals."""

    moved = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.item_view = ItemView(widgets_of)
        self.text = Notes()
        self.count = text_label(soft=True)
        self.pin = Pin(self.item_view)
        self.text.setFont(font(19))
        self.text.setFixedHeight(98)
        self.choices = [button("", partial(self.answer, i)) for i in range(len(_LETTERS))]
        self.back = button("◀", self.go_back)
        self.next = button("▶", self.go_on)
        for each in self.choices:
            each.setFont(font(17))
        self.count.setFixedWidth(50)
        lower = column(self.text, row(*self.choices, None, self.count, self.back, self.next))
        lower.setContentsMargins(14, 0, 12, 6)
        self._page = holding(column((self.item_view, 1), lower))
        self.progress = ProgressLine(self.item_view, self.item_view.worker)
        self.undo_note = UndoNote(self.text, self.item_view.document)
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(self._page)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lesson = CompiledLesson((), [], [])
        self.index = 0
        self.asks = False
        """The step's question is on show, and its picture is not yet."""

    @property
    def control(self) -> QWidget:
        """What has the focus within the slide, or else the slide itself."""
        inner = self._page.focusWidget()
        return inner if self._proxy.hasFocus() and inner is not None and inner.isVisible() else self

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        self._page.setFixedSize(round(self.width() / scale), round(self.height() / scale))
        self.setSceneRect(self._proxy.geometry())
        self.resetTransform()
        self.scale(scale, scale)

    def changeEvent(self, event: QEvent) -> None:
        """Qt would keep the shortcuts of an unseen scene alive, and they would clash with the window's own."""
        if event.type() == QEvent.Type.EnabledChange:
            self._page.setEnabled(self.isEnabled())
        super().changeEvent(event)

    def show_step(self, lesson: CompiledLesson, index: int, asks: bool = True) -> None:
        self._lesson = lesson
        self._show(index, asks)

    def _show(self, index: int, asks: bool, remark: str = "") -> None:
        steps, states, views = self._lesson
        step = steps[index]
        self.index = index
        self.asks = asks and bool(step.question)
        if self.asks:
            self.item_view.set(states[index], views[max(index - 1, 0)])
            self.text.show_markdown(f"**{step.question.strip()}**")
        else:
            self.item_view.set(states[index + 1], views[index])
            self.text.show_markdown(remark + step.text)
        self.item_view.workspace.show_alone()
        self.item_view.workspace.setVisible(index > 0 or not self.asks)  # there is no step before the first
        for i, each in enumerate(self.choices):
            each.setVisible(self.asks and i < len(step.choices))
            each.setText(f"{_LETTERS[i]}   {escaped(step.choices[i])}" if i < len(step.choices) else "")
        self.count.setText(f"{index + 1} / {len(steps)}")
        self.back.setEnabled(index > 0 or self._has_revealed())
        self.next.setEnabled(self.asks or index + 1 < len(steps))

    def _has_revealed(self) -> bool:
        return bool(self._lesson.steps[self.index].question) and not self.asks

    def answer(self, choice: int) -> None:
        step = self._lesson.steps[self.index]
        if not self.asks or choice >= len(step.choices):
            return
        remark = ""
        if step.answer is not None:
            remark = "**Right.** " if step.choices[choice] == step.answer else "**Not so.** "
        self._show(self.index, False, remark)

    def go_on(self) -> None:
        if not self.next.isEnabled():
            return
        if self.asks:
            self._show(self.index, asks=False)
        else:
            self._show(self.index + 1, asks=True)
        self.moved.emit(self.index)

    def go_back(self) -> None:
        if not self.back.isEnabled():
            return
        if self._has_revealed():
            self._show(self.index, asks=True)
        else:
            self._show(self.index - 1, asks=False)
        self.moved.emit(self.index)

    def event(self, event: QEvent) -> bool:
        """A letter that answers must not be taken by a shortcut on the slide."""
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and self.asks and event.text().isalpha():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        is_typing = isinstance(self.control, QLineEdit)
        if is_typing and event.key() in (key.Key_Space, key.Key_Left, key.Key_Right):
            super().keyPressEvent(event)
        elif event.key() in (key.Key_Right, key.Key_Down, key.Key_Space, key.Key_PageDown):
            self.go_on()
        elif event.key() in (key.Key_Left, key.Key_Up, key.Key_PageUp):
            self.go_back()
        elif self.asks and event.text() and event.text().upper() in _LETTERS:
            self.answer(_LETTERS.index(event.text().upper()))
        elif event.key() == key.Key_Escape and self.isWindow():
            self.close()
        else:
            super().keyPressEvent(event)


def present(parent: QWidget, title: str, lesson: CompiledLesson, index: int) -> Slide:
    slide = Slide(parent)
    slide.setWindowFlag(Qt.WindowType.Window)
    slide.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    slide.setWindowTitle(title)
    slide.show_step(lesson, index)
    slide.showFullScreen()
    slide.activateWindow()
    return slide

"""One step of a lesson, in type that grows with the screen. What is done on it changes no file."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QLineEdit, QWidget

from sodesk.drawing.fonts import font
from sodesk.gui.kinds import widgets_of
from sodesk.gui.lessons.story import LETTERS, StepBar, Story
from sodesk.gui.widgets.layout import button, column, holding, primary, row, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, TIGHT, WIDE
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.scenario.lessons.steps import compile_lesson, step_views
from sodesk.scenario.models import LessonStep, Scenario
from sodesk.scenario.view import ViewState

_WIDTH = 1140
_HEIGHT = 620
"""The least room in which a slide is laid out, before it is scaled to the screen."""
_STORY_WIDTH = 380
_LONE_STORY_WIDTH = 720
"""On a slide that has no picture."""


class CompiledLesson(NamedTuple):
    title: str
    steps: tuple[LessonStep, ...]
    states: list[Scenario]
    """The scenario before the first step, and after each."""
    views: list[ViewState]

    @classmethod
    def of(cls, scenario: Scenario, name: str) -> "CompiledLesson":
        """For a worker."""
        steps = scenario.lessons[name].steps
        return cls(scenario.title or name, steps, compile_lesson(scenario, name), step_views(scenario, name))


class Slide(QGraphicsView):
    """A step with a question takes two moves: it asks, over the picture of the step before, and then reveals."""

    moved = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.item_view = ItemView(widgets_of)
        self.pin = Pin(self.item_view)
        self.story = Story(self.answer)
        self.text = self.story.text
        self.title = text_label(bold=True, soft=True)
        self.count = text_label(soft=True)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._bar = StepBar()
        self.back = button("Back", self.go_back, "Left arrow")
        self.next = primary(button("Next", self.go_on, "Right arrow, or Space"))
        for each in (self.back, self.next):
            each.setFont(font(LARGE_TEXT, bold=each is self.next))
            each.setMinimumSize(84, 34)
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setEnabled(False)  # until the worker has made a step to show
        words = column(self.title, self._bar, (self.story, 1), row(self.back, (self.count, 1), self.next))
        words.setContentsMargins(WIDE + GAP, WIDE, GAP, WIDE)
        words.setSpacing(WIDE)
        self._words = holding(words)
        self.item_view.setContentsMargins(0, GAP + TIGHT, 0, GAP)
        self._page = holding(row(self._words, (self.item_view, 1)))
        self._page.setBackgroundRole(QPalette.ColorRole.Base)
        self._page.setAutoFillBackground(True)
        self.progress = ProgressLine(self.item_view, self.item_view.worker)
        self.undo_note = UndoNote(self.story, self.item_view.document)
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(self._page)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAccessibleName("Slide")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lesson = CompiledLesson("", (), [], [])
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

    def _show(self, index: int, asks: bool, chosen: str | None = None) -> None:
        lesson = self._lesson
        step = lesson.steps[index]
        self.index = index
        self.asks = asks and bool(step.question)
        self._show_picture(index - 1 if self.asks else index)
        if self.asks:
            self.story.ask(step)
        else:
            notes = "" if step.show else lesson.states[index + 1].notes
            self.story.tell(step, step.text or notes, chosen)
        self.title.setText(lesson.title)
        self._bar.show_place(index, len(lesson.steps))
        self.count.setText(f"{index + 1} of {len(lesson.steps)}")
        self.back.setEnabled(index > 0 or self._has_revealed())
        self.next.setEnabled(self.asks or index + 1 < len(lesson.steps))
        self.next.setText("Reveal" if self.asks else "Next")

    def _show_picture(self, index: int) -> None:
        """That of a step. Before the first, and on a step that shows no item, the words stand alone."""
        has_picture = index >= 0 and bool(self._lesson.steps[index].show)
        self.item_view.setVisible(has_picture)
        self._words.setFixedWidth(_STORY_WIDTH if has_picture else _LONE_STORY_WIDTH)
        if has_picture:
            self.item_view.set(self._lesson.states[index + 1], self._lesson.views[index])
            self.item_view.workspace.show_alone()

    def _has_revealed(self) -> bool:
        return bool(self._lesson.steps[self.index].question) and not self.asks

    def answer(self, choice: int) -> None:
        choices = self._lesson.steps[self.index].choices if self.asks else ()
        if choice < len(choices):
            self._show(self.index, asks=False, chosen=choices[choice])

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
        elif self.asks and event.text() and event.text().upper() in LETTERS:
            self.answer(LETTERS.index(event.text().upper()))
        elif event.key() == key.Key_Escape and self.isWindow():
            self.close()
        else:
            super().keyPressEvent(event)


def present(parent: QWidget, lesson: CompiledLesson, index: int) -> Slide:
    slide = Slide(parent)
    slide.setWindowFlag(Qt.WindowType.Window)
    slide.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    slide.setWindowTitle(lesson.title)
    slide.show_step(lesson, index)
    slide.showFullScreen()
    slide.activateWindow()
    return slide

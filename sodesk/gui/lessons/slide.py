"""One step of a lesson, in type that grows with the screen. What is done on it changes no file."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QLineEdit, QWidget

from sodesk.drawing.qt.fonts import font
from sodesk.gui.widgets.layout import button, column, escaped, holding, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.scenario.lessons.steps import compile_lesson, view_of
from sodesk.scenario.models import LessonStep, Scenario

_SIZE = 1024, 576
_LETTERS = "ABCDEF"


class Slide(QGraphicsView):
    """A step with a question takes two moves: it asks, over the picture of the step before, and then reveals."""

    moved = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        from sodesk.gui.workspace.pin import Pin
        from sodesk.gui.workspace.stage import ItemView

        super().__init__(parent)
        self.stage, self.text, self.count = ItemView(), Notes(), text_label(soft=True)
        self.pin = Pin(self.stage)
        self.text.setFont(font(19))
        self.text.setFixedHeight(98)
        self.choices = [button("", partial(self.answer, i)) for i in range(len(_LETTERS))]
        self.back, self.next = button("◀", self.go_back), button("▶", self.go_on)
        for each in self.choices:
            each.setFont(font(17))
        self.count.setFixedWidth(50)
        lower = column(self.text, row(*self.choices, None, self.count, self.back, self.next))
        lower.setContentsMargins(14, 0, 12, 6)
        self._page = holding(column((self.stage, 1), lower))
        self.undo_note = UndoNote(self.text, self.stage.document)
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(self._page)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._steps: tuple[LessonStep, ...] = ()
        self._states: list[Scenario] = []
        self.index, self.asks = 0, False

    @property
    def control(self) -> QWidget:
        """What has the focus within the slide, or else the slide itself."""
        inner = self._page.focusWidget()
        return inner if self._proxy.hasFocus() and inner is not None and inner.isVisible() else self

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / _SIZE[0], self.height() / _SIZE[1])
        self._page.setFixedSize(round(self.width() / scale), round(self.height() / scale))
        self.setSceneRect(self._proxy.geometry())
        self.resetTransform()
        self.scale(scale, scale)

    def changeEvent(self, event: QEvent) -> None:
        """Qt would keep the shortcuts of an unseen scene alive, and they would clash with the window's own."""
        if event.type() == QEvent.Type.EnabledChange:
            self._page.setEnabled(self.isEnabled())
        super().changeEvent(event)

    def show_step(self, scenario: Scenario, name: str, index: int, asks: bool = True) -> None:
        self._steps, self._states = scenario.lessons[name].steps, compile_lesson(scenario, name)
        self._show(index, asks)

    def _show(self, index: int, asks: bool, remark: str = "") -> None:
        step = self._steps[index]
        self.index, self.asks = index, asks and bool(step.question)
        shown = max(index - self.asks, 0)
        self.stage.set(
            self._states[index + (not self.asks)], view_of(self._steps[shown], self._states[shown + 1])
        )
        self.stage.workspace.show_alone()
        self.stage.workspace.setVisible(bool(index) or not self.asks)  # there is no step before the first
        self.text.show_markdown(f"**{step.question.strip()}**" if self.asks else remark + step.text)
        for i, each in enumerate(self.choices):
            each.setVisible(self.asks and i < len(step.choices))
            each.setText(f"{_LETTERS[i]}   {escaped(step.choices[i])}" if i < len(step.choices) else "")
        self.count.setText(f"{index + 1} / {len(self._steps)}")
        self.back.setEnabled(index > 0 or (bool(step.question) and not self.asks))
        self.next.setEnabled(self.asks or index + 1 < len(self._steps))

    def answer(self, choice: int) -> None:
        step = self._steps[self.index]
        if self.asks and choice < len(step.choices):
            self._show(
                self.index,
                False,
                ""
                if step.answer is None
                else "**Right.** "
                if step.choices[choice] == step.answer
                else "**Not so.** ",
            )

    def go_on(self) -> None:
        if self.next.isEnabled():
            self._show(self.index + (not self.asks), not self.asks)
            self.moved.emit(self.index)

    def go_back(self) -> None:
        asks_again = bool(self._steps[self.index].question) and not self.asks
        if self.back.isEnabled():
            self._show(self.index - (not asks_again), asks_again)
            self.moved.emit(self.index)

    def event(self, event: QEvent) -> bool:
        """A letter that answers must not be taken by a shortcut on the slide."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self.asks
            and event.text().isalpha()
        ):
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


def present(parent: QWidget, scenario: Scenario, name: str, index: int = 0) -> Slide:
    slide = Slide(parent)
    slide.setWindowFlag(Qt.WindowType.Window)
    slide.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    slide.setWindowTitle(scenario.title or name)
    slide.show_step(scenario, name, index)
    slide.showFullScreen()
    slide.activateWindow()
    return slide

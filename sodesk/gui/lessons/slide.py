"""One step of a lesson, in type that grows with the screen."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QGraphicsScene, QGraphicsView, QLineEdit, QWidget

from sodesk.drawing.fonts import font
from sodesk.drawing.qt.deletion import delete_on_close
from sodesk.gui.kinds import widgets_of
from sodesk.gui.lessons.document import SlideDocument
from sodesk.gui.lessons.story import StepBar, Story
from sodesk.gui.lessons.throws import Throws
from sodesk.gui.widgets.layout import button, column, holding, primary, row, text_label
from sodesk.gui.widgets.scale import GAP, LARGE_TEXT, TIGHT, WIDE
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.pin import Pin
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.gui.workspace.waiting import ProgressLine
from sodesk.pages.lessons.slides import Step, choice_label, slide_from, steps_of, with_data
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.models import Scenario

_WIDTH = 1140
_HEIGHT = 620
"""The least room in which a slide is laid out, before it is scaled to the screen."""
_STORY_WIDTH = 380
_LONE_STORY_WIDTH = 720
"""On a slide that has no picture."""
_ASKING_KEYS = ("question", "choices", "figure", "tolerance", "predict", "hide_picture")


class CompiledLesson(NamedTuple):
    title: str
    steps: list[Step]

    @classmethod
    def of(cls, scenario: Scenario, name: str) -> "CompiledLesson":
        """For a worker."""
        steps = steps_of(scenario, name)
        for step in steps:
            slide_from(step, None, None)  # so that its formulas are typeset here, and remembered
        return cls(scenario.title or name, steps)


class Slide(QGraphicsView):
    """A step with a question takes two moves: it asks, and then reveals.

    What is done on a live step is done in `home`. On any other it changes a copy.
    """

    moved = Signal(int)

    def __init__(self, home: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.document = SlideDocument(self, home)
        self.item_view = ItemView(widgets_of, self.document)
        self.document.changed.connect(self.item_view.refresh)
        self.throws = Throws(home)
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
        self._picture = holding(column((self.item_view, 1), self.throws))
        self._picture.setContentsMargins(0, GAP + TIGHT, 0, GAP)
        self.contents = holding(row(self._words, (self._picture, 1)))
        self.contents.setBackgroundRole(QPalette.ColorRole.Base)
        self.contents.setAutoFillBackground(True)
        self.progress = ProgressLine(self.item_view, self.item_view.worker)
        self.undo_note = UndoNote(self.story, self.item_view.document)
        self.setScene(QGraphicsScene(self))
        self._proxy = self.scene().addWidget(self.contents)
        self.setFrameShape(self.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAccessibleName("Slide")
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lesson = CompiledLesson("", [])
        self._subject: Subject | None = None
        self._reply: float | None = None
        self._replied_to: Subject | None = None
        """What was on show when the reply was given."""
        self.item_view.drawn.connect(self._follow_page)
        home.changed.connect(self._follow_home)
        self.index = 0
        self.asks = False
        """The step's question is on show, and its text is not yet."""

    @property
    def control(self) -> QWidget:
        """What has the focus within the slide, or else the slide itself."""
        inner = self.contents.focusWidget()
        return inner if self._proxy.hasFocus() and inner is not None and inner.isVisible() else self

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        self.contents.setFixedSize(round(self.width() / scale), round(self.height() / scale))
        self.setSceneRect(self._proxy.geometry())
        self.resetTransform()
        self.scale(scale, scale)

    def changeEvent(self, event: QEvent) -> None:
        """Qt would keep the shortcuts of an unseen scene alive, and they would clash with the window's own."""
        if event.type() == QEvent.Type.EnabledChange:
            self.contents.setEnabled(self.isEnabled())
        super().changeEvent(event)

    def show_step(self, lesson: CompiledLesson, index: int) -> None:
        self._lesson = lesson
        self._subject = None
        self._show(index, asks=True)

    def update_lesson(self, lesson: CompiledLesson) -> None:
        """Stay on the step. If it has been edited, show the part of it that has changed."""
        old = self._step.model
        new = lesson.steps[self.index].model
        self._lesson = lesson
        if old == new:
            self._show(self.index, self.asks, self._reply)
        else:
            asks = any(getattr(old, key) != getattr(new, key) for key in _ASKING_KEYS)
            self._show(self.index, asks)

    @property
    def _step(self) -> Step:
        return self._lesson.steps[self.index]

    def _show(self, index: int, asks: bool, reply: float | None = None) -> None:
        lesson = self._lesson
        self.index = index
        self.asks = asks and bool(self._step.model.question)
        self._reply = reply
        is_ahead = self.asks and not self._step.covers_verdict
        is_live = lesson.steps[index - 1 if is_ahead else index].model.live
        self._show_picture(self._step.asked_over if self.asks else self._step.subject, is_live)
        self._show_words()
        self._ready_entry()
        self.title.setText(lesson.title)
        self._bar.show_place(index, len(lesson.steps))
        self.count.setText(f"{index + 1} of {len(lesson.steps)}")
        self.back.setEnabled(index > 0 or self._has_revealed())
        self.next.setEnabled(self.asks or index + 1 < len(lesson.steps))
        self.next.setText("Reveal" if self.asks else "Next")

    def _ready_entry(self) -> None:
        """Digits are then typed as the answer, and are no throws. The focus is never taken from the panel."""
        field = self.story.entry.field
        field.clear()
        if not self.asks or not self._step.model.figure:
            field.clearFocus()
        elif self.hasFocus() or self.isWindow():
            field.setFocus()

    def _show_picture(self, subject: Subject | None, is_live: bool) -> None:
        """With no subject, the words stand alone. One that is on show already keeps what was done to it."""
        old = self._subject
        self._subject = subject
        is_shown = subject is not None and not (self.asks and self._step.hides_picture)
        self._picture.setVisible(is_shown)
        self._words.setFixedWidth(_STORY_WIDTH if is_shown else _LONE_STORY_WIDTH)
        self.throws.show_item(subject.view.selected if subject and is_live else "")
        if subject is None:
            return
        if subject is old:
            self.item_view.refresh()
        elif is_live and self.document.is_live and old and old.view == subject.view:
            self.document.follow()
        else:
            self.document.look_at(subject.scenario, subject.view, is_live)
        self.item_view.workspace.show_alone()
        self._cover_verdict()

    def _cover_verdict(self) -> None:
        """It keeps its room, so that the picture holds still when the answer is revealed."""
        workspace = self.item_view.workspace
        is_covered = self.asks and self._step.covers_verdict
        policy = workspace.verdict.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        workspace.verdict.setSizePolicy(policy)
        workspace.verdict.setVisible(not is_covered)
        if is_covered and isinstance(workspace, PagedWorkspace):
            workspace.pinned.hide()
            workspace.page.hide_words()

    def _show_words(self) -> None:
        """Their figures are those of the page on show, whatever has been done to it."""
        page = self.item_view.workspace.shown if self._subject else None
        shown = self._shown
        if page:
            page = shown.with_variables(page)
        step = self._step
        if self.asks and self._subject and self.document.is_live:
            step = with_data(step, shown)
        content = slide_from(step, page, page)
        if self.asks and content.question:
            self.story.ask(content.question)
        else:
            self.story.tell(content, self._reply_to_judge())

    @property
    def _shown(self) -> Subject:
        return Subject(self.document.scenario, self.document.view)

    def _reply_to_judge(self) -> float | None:
        """One that was worked out from stated data is neither right nor wrong for later data. A prediction still is."""
        is_outdated = self._step.is_worked_out and self._shown != self._replied_to
        return None if is_outdated else self._reply

    def _follow_home(self) -> None:
        if self.document.is_live and self.isVisible():
            self.document.follow()
            self.throws.show_item(self.document.view.selected)

    def _follow_page(self) -> None:
        if self._subject:
            self._cover_verdict()
            if self.item_view.workspace.shown:
                self._show_words()

    def _has_revealed(self) -> bool:
        return bool(self._step.model.question) and not self.asks

    def answer(self, reply: float) -> None:
        """With a choice's position, or with a figure."""
        if self.asks and (self._step.model.figure or reply < len(self._step.model.choices)):
            self._replied_to = self._shown
            self._show(self.index, asks=False, reply=reply)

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

    def _choice_for(self, event: QKeyEvent) -> int | None:
        letters = [*map(choice_label, range(len(self._step.model.choices)))] if self.asks else []
        return letters.index(event.text().upper()) if event.text().upper() in letters else None

    def event(self, event: QEvent) -> bool:
        """A letter that answers must not be taken by a shortcut on the slide."""
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_offered and isinstance(event, QKeyEvent) and self._choice_for(event) is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A key that the slide has no use for goes to the page."""
        key = Qt.Key
        control = self.control
        has_text = isinstance(control, QLineEdit) and bool(control.text())
        is_typing = has_text and event.key() in (key.Key_Space, key.Key_Left, key.Key_Right)
        if is_typing or (isinstance(control, QAbstractButton) and event.key() == key.Key_Space):
            super().keyPressEvent(event)
        elif event.key() in (key.Key_Right, key.Key_Down, key.Key_Space, key.Key_PageDown):
            self.go_on()
        elif event.key() in (key.Key_Left, key.Key_Up, key.Key_PageUp):
            self.go_back()
        elif (choice := self._choice_for(event)) is not None:
            self.answer(choice)
        elif event.key() == key.Key_Escape and self.isWindow():
            self.close()
        elif control is self and self._subject and isinstance(self.item_view.workspace, PagedWorkspace):
            QApplication.sendEvent(self.item_view.workspace.page, event)
        else:
            super().keyPressEvent(event)


def present(parent: QWidget, home: Document, lesson: CompiledLesson, index: int) -> Slide:
    """In place of any that is being presented."""
    for earlier in parent.window().findChildren(Slide):
        if earlier.isWindow():
            earlier.close()
    slide = Slide(home, parent)
    slide.setWindowFlag(Qt.WindowType.Window)
    delete_on_close(slide)
    slide.setWindowTitle(lesson.title)
    UndoNote(slide.story, home)
    QShortcut(QKeySequence.StandardKey.Undo, slide, slide.document.undo)
    QShortcut(QKeySequence.StandardKey.Redo, slide, slide.document.redo)
    QShortcut(QKeySequence.StandardKey.Save, slide, lambda: home.command_wanted.emit("save"))
    slide.throws.offer_keys(slide)
    home.opening.connect(slide.close)
    slide.show_step(lesson, index)
    slide.showFullScreen()
    slide.activateWindow()
    slide.setFocus()
    return slide

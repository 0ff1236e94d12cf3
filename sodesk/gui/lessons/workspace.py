"""The Lesson workspace and its settings, and the dialog that adds a step."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sodesk.core.progress import DroppedError
from sodesk.gui.lessons.answers import MOST_OFFERED, AnswerForm
from sodesk.gui.lessons.homework import OwnDataForm
from sodesk.gui.lessons.slide import CompiledLesson, Slide, present
from sodesk.gui.lessons.web import ControlPicker
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, MenuButton, Paragraph, Toggle
from sodesk.gui.widgets.layout import button, column, holding, link, row, text_label
from sodesk.gui.widgets.scale import WIDE
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.waiting import wait_for
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.pages.beliefs.calculus import CalculusPage
from sodesk.pages.cards import lesson_summary
from sodesk.pages.lessons.controls import Knob, knobs_of
from sodesk.pages.lessons.slides import SlideContent, Step, mistakes_on, slide_of, steps_of
from sodesk.pages.lessons.texts import quotable
from sodesk.pages.page import Page
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.lessons import steps as lessons
from sodesk.scenario.models import LessonStep, Scenario

_HOW_TO_BEGIN = (
    "This lesson has no steps yet.\n"
    "Go to any page, set it up as the class should see it, and choose Lesson → Add This Page as a Step (Ctrl+L)."
)

_LIVE_TIP = "Show the item as it is on the day, in place of a copy, and keep the throws that the class adds"
_HIDE_TIP = "For a picture that has the answer written on it"
_PREDICT_TIP = "For a prediction: this step’s own picture appears only with the answer"


def _title(step: LessonStep) -> str:
    """Its text's heading, or else its first words."""
    text = step.text.strip()
    if text.startswith("#"):
        return text.partition("\n")[0].strip("# ")
    return " ".join((step.question or text or step.show).split())


def _index(document: Document) -> int:
    """Of the selected step, or -1 if there are no steps."""
    last = len(document.scenario.lessons[document.name].steps) - 1
    return min(abs(document.view.setting("step", 0)), last)


def present_lesson(parent: QWidget, document: Document) -> None:
    """The selected one from its selected step, or else the first from its beginning."""
    scenario = document.committed
    is_selected = document.section == "lessons"
    name = document.name if is_selected else next(iter(scenario.lessons))
    index = _index(document) if is_selected else 0
    try:
        lesson = wait_for(partial(CompiledLesson.of, scenario, name), parent, "Preparing the lesson…")
    except Fault as fault:
        document.refused.emit(str(fault))
    except DroppedError:
        return
    else:
        if lesson.steps:
            present(parent, document, lesson, index)


def _record(parent: QWidget, document: Document, text: str, make: Callable[[Scenario], list[Edit]]) -> bool:
    """Change a lesson's steps. They hold copies of what they show, which takes long to make for a large item."""
    scenario = document.committed
    try:
        edits = wait_for(partial(make, scenario), parent, "Recording the lesson…")
    except DroppedError:
        return False
    return document.committed is scenario and document.edit(text, edits)


class LessonWorkspace(Workspace):
    """A lesson is played until Edit is pressed. Only then is there a panel, since that shows the answers."""

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.slide = Slide(document)
        self.slide.moved.connect(self._follow_slide)
        self.present = link(
            "Full screen",
            lambda: present_lesson(self, document),
            "Present the lesson (F5): arrows move, letters answer, Esc leaves",
        )
        self.edit = link("", self._toggle_editing, "Show or hide the steps, with their texts and answers")
        self.export = link(
            "Web page…",
            partial(self._export, "export web page"),
            "Save the lesson as one file that works offline, on any phone",
        )
        self.paper = link(
            "Handout…", partial(self._export, "export handout"), "Save the lesson as a PDF, or its answer key"
        )
        self.homework = link(
            "Homework…", partial(self._export, "export homework"), "A version for each student, and a key"
        )
        self._edited_token: str | None = None
        """The document's token, while its lessons are being edited. That is not saved, so a class sees no answers."""
        buttons = row(None, self.edit, self.export, self.paper, self.homework, self.present)
        buttons.setSpacing(WIDE)
        self._player = holding(column((self.slide, 1), buttons))
        self.body.setLayout(column(self._player))
        self.setFocusProxy(self.slide)
        self._shown_lesson: tuple[str, str] | None = None
        """The document's token, and the lesson's name."""
        self._shown_scenario: Scenario | None = None

    @property
    def _is_editing(self) -> bool:
        return self._edited_token == self.document.token

    @property
    def is_playing(self) -> bool:
        """It is not being edited, and has steps and no fault."""
        return not self._is_editing and self._player.isVisibleTo(self)

    @property
    def has_panel(self) -> bool:
        return not self.is_playing

    def bring_panel(self) -> None:
        if self.is_playing:
            self._toggle_editing()

    def _toggle_editing(self) -> None:
        self._edited_token = None if self._is_editing else self.document.token
        self.document.adjust(glide=False)
        self.slide.setFocus()

    def _export(self, command: str) -> None:
        self.slide.setFocus()
        self.document.command_wanted.emit(command)

    def _follow_slide(self, index: int) -> None:
        if self._shown_lesson == (self.document.token, self.document.name):  # or another is being compiled
            self.document.adjust(step=index or None)

    def draw(self, glide: bool) -> None:
        scenario = self.document.scenario
        name = self.document.name
        index = _index(self.document)
        self._player.setVisible(index >= 0)
        self.verdict.setVisible(index < 0)
        self.edit.setText("Finish editing" if self._is_editing else "Edit the lesson")
        if index < 0:
            self.verdict.setText(_HOW_TO_BEGIN)
            return
        self.verdict.setText(lesson_summary(scenario.lessons[name]))
        this_lesson = self.document.token, name
        is_same_step = self._shown_lesson == this_lesson and self.slide.index == index
        if is_same_step and self._shown_scenario is scenario:
            return

        def show(lesson: CompiledLesson) -> None:
            if is_same_step:
                self.slide.update_lesson(lesson)
            else:
                self.slide.show_step(lesson, index)
            self._shown_lesson = this_lesson
            self._shown_scenario = scenario

        self.later(partial(CompiledLesson.of, scenario, name), show)


class _MadeStep(NamedTuple):
    step: Step
    slide: SlideContent
    knobs: list[Knob]


def _made(scenario: Scenario, name: str, index: int) -> _MadeStep:
    step = steps_of(scenario, name)[index]
    slide = slide_of(step)
    return _MadeStep(step, slide, knobs_of(step.subject, slide.page) if step.subject and slide.page else [])


def quote_offers(
    page: Page | None, text: QPlainTextEdit | QLineEdit
) -> list[tuple[str, Callable[[], object]]]:
    """For a menu: the page's figures, each of which goes into the text at its cursor."""

    def insert(quote: str) -> None:
        text.setFocus()
        if isinstance(text, QLineEdit):
            text.insert(quote)
        else:
            text.insertPlainText(quote)

    quotes = quotable(page)[:MOST_OFFERED] if page else []
    return [(f"{each.figure}: {each.text}", partial(insert, each.quote)) for each in quotes]


class LessonPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.steps = Grid("Steps", 6)
        self.text = Paragraph("What to say, in Markdown, with $formulas$", partial(self._set, "text"))
        self.question = Paragraph("A question to ask first", partial(self._set, "question"))
        self.why = Paragraph("Why that is the answer", partial(self._set, "why"))
        for each in (self.question, self.why):
            each.setFixedHeight(64)
        self.live = Toggle("Live: follow today’s data", self._set_live, _LIVE_TIP)
        self.predict = Toggle("Ask over the step before", partial(self._put, "predict"), _PREDICT_TIP)
        self.hide_picture = Toggle("Ask without the picture", partial(self._put, "hide_picture"), _HIDE_TIP)
        self.quote = MenuButton("Quote a figure", self._quotes)
        self.quote.setToolTip(
            "Put one of the page’s figures in the text that you are writing. It stays up to date."
        )
        self.mistakes = text_label()
        self.mistakes.setForegroundRole(QPalette.ColorRole.BrightText)
        self._written: Paragraph | Field = self.text
        """The one that a figure goes into."""
        self._worker = Worker(self)
        self._page: Page | None = None
        self.steps.chosen.connect(lambda i: document.adjust(step=i or None))
        self.form = AnswerForm(document, self._path)
        self.own_data = OwnDataForm(document, self._path)
        for quoting in (self.text, self.question, self.why):
            quoting.installEventFilter(self)
        self.form.condition_added.connect(lambda condition: condition.installEventFilter(self))
        self.up = button("Up", partial(self._move, -1))
        self.down = button("Down", partial(self._move, 1))
        self.delete = button("Delete", self._delete)
        asking = self.question, self.form, self.why, self.predict, self.hide_picture
        question = Section("Question", *asking, is_open=True)
        self.picker = ControlPicker(document, partial(self._put, "control"))
        self._slider = Section("Slider on the web page", self.picker)
        self._homework = Section("Homework", self.own_data)
        moves = row(self.up, self.down, self.delete)
        words = self.text, self.quote, self.mistakes, question
        self._own = holding(column(self.steps, moves, self.live, *words, self._slider, self._homework))
        self.lay_out(self._own)

    def _path(self) -> Path:
        return (*self.document.path, "steps", _index(self.document))

    def _set(self, key: str, text: str) -> None:
        self.document.edit("reword a step", [put((*self._path(), key), text or None)])

    def _put(self, key: str, value: object) -> None:
        self.document.edit("change a step", [put((*self._path(), key), value)])

    def _set_live(self, is_live: bool) -> None:
        index = _index(self.document)
        make = partial(lessons.set_live, name=self.document.name, index=index, is_live=is_live)
        try:
            _record(self, self.document, "make a step live" if is_live else "freeze a step", make)
        except Fault as fault:
            self.document.refused.emit(fault.sentence)
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, Paragraph | Field) and event.type() == QEvent.Type.FocusIn:
            self._written = watched
        return False

    def _quotes(self) -> list[tuple[str, Callable[[], object]]]:
        return quote_offers(self._page, self._written)

    def _show_slide(self, outcome: Future[_MadeStep | Page]) -> None:
        if self.document.section != "lessons" or _index(self.document) < 0:  # the user has gone elsewhere
            return
        try:
            made = outcome.result()
        except Fault:  # the workspace says what is wrong
            self.mistakes.hide()
            self.quote.setEnabled(False)
            return
        if isinstance(made, Page):  # a page for the meantime
            return
        step, slide, knobs = made
        self._page = slide.page
        self.form.show_page(slide.page)
        self.own_data.show_step(step)
        self.picker.show_control(step.model.control, knobs)
        self.quote.setEnabled(slide.page is not None)
        self.predict.setChecked(not step.covers_verdict)
        self.hide_picture.setChecked(step.hides_picture)
        self.hide_picture.setVisible(bool(step.model.question and step.subject and step.covers_verdict))
        self.mistakes.setText("\n".join(mistakes_on(step, slide)))
        self.mistakes.setVisible(bool(self.mistakes.text()))

    def _other_steps(self) -> list[int]:
        count = len(self.document.scenario.lessons[self.document.name].steps)
        return [i for i in range(count) if i != _index(self.document)]

    def _rearrange(self, text: str, order: list[int], at_fault: list[Edit], then_show: int) -> None:
        """`at_fault` are the edits to make instead, if the lesson has a fault."""
        name = self.document.name

        def edits(scenario: Scenario) -> list[Edit]:
            try:
                return lessons.rearrange(scenario, name, order)
            except Fault:
                return at_fault

        if _record(self, self.document, text, edits):
            self.document.adjust(step=then_show or None)

    def _move(self, by: int) -> None:
        index = _index(self.document)
        order = self._other_steps()
        order.insert(index + by, index)
        self._rearrange("move a step", order, [], index + by)

    def _delete(self) -> None:
        self._rearrange(
            "delete a step", self._other_steps(), [put(self._path(), None)], _index(self.document)
        )

    def refresh(self) -> None:
        super().refresh()
        steps = self.document.scenario.lessons[self.document.name].steps
        self._own.setVisible(bool(steps))
        if not steps:
            return
        index = _index(self.document)
        rows = [[f"Step {number}: {_title(step)}"] for number, step in enumerate(steps, 1)]
        self.steps.show_rows(["Steps"], rows)
        self.steps.show_current(index)
        self.text.show_text(steps[index].text)
        self.question.show_text(steps[index].question)
        self.why.show_text(steps[index].why)
        self.form.show_page(self._page)
        self.live.setChecked(steps[index].live)
        self.live.setVisible(bool(steps[index].show))
        self._slider.setVisible(bool(steps[index].show))
        self._homework.setVisible(bool(steps[index].show))
        self.predict.setVisible(bool(steps[index].question))
        self._worker.request(
            partial(_made, self.document.scenario, self.document.name, index), self._show_slide
        )
        self.up.setEnabled(index > 0)
        self.down.setEnabled(index + 1 < len(steps))


class StepDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, page: Page | None = None) -> None:
        super().__init__(parent, "Add this as a step")
        self._document = document
        self._view = document.view
        if isinstance(page, CalculusPage):  # or the range, which names a figure, would move with the data
            self._view = self._view.with_settings(range=list(page.range))
        self._names = [*document.scenario.lessons, free_name("lesson", document.scenario.lessons)]
        self.lesson = Choice("Lesson", lambda _: None)
        self.text = QPlainTextEdit(placeholderText="It goes beside the picture.", tabChangesFocus=True)
        self.question = QLineEdit(placeholderText="none")
        self.live = Toggle("Live: follow today’s data", lambda _: None, _LIVE_TIP)
        self.quote = MenuButton("Quote a figure", lambda: quote_offers(page, self.text))
        self.lesson.show_options([*self._names[:-1], "a new lesson"], max(len(self._names) - 2, 0))
        self.lay_out(
            row("Lesson", (self.lesson, 1)),
            "What to say",
            self.text,
            row(self.live, None, self.quote),
            row("A question to ask first", self.question),
        )
        self.text.setFocus()

    def finish(self) -> None:
        add_step = partial(
            lessons.add_step,
            name=self._names[self.lesson.currentIndex()],
            view=self._view,
            text=self.text.toPlainText().strip(),
            question=self.question.text().strip(),
            is_live=self.live.isChecked(),
        )
        if not _record(self, self._document, "add a step", add_step):
            raise Fault((), "the step has not been added")

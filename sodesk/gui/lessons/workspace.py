"""The Lesson workspace and its settings, and the dialog that adds a step."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sodesk import words
from sodesk.gui.lessons.slide import Slide, present
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Paragraph
from sodesk.gui.widgets.layout import button, column, holding, row
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.edits import Edit, free_name, put, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.lessons import steps as lessons


def _index(document: Document) -> int:
    return min(abs(document.view.setting("step", 0)), len(document.scenario.lessons[document.name].steps) - 1)


def present_lesson(parent: QWidget, document: Document) -> None:
    """The selected one from its selected step, or else the first from its beginning."""
    is_selected = document.section == "lessons"
    name = document.name if is_selected else next(iter(document.committed.lessons))
    try:
        if len(lessons.compile_lesson(document.committed, name)) > 1:
            present(parent, document.committed, name, _index(document) if is_selected else 0)
    except Fault as fault:
        document.refused.emit(str(fault))


class LessonWorkspace(Workspace):
    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.slide = Slide()
        self.slide.moved.connect(lambda index: document.adjust(step=index or None))
        self.present = button(
            "Present (F5)",
            lambda: present_lesson(self, document),
            "Full screen: arrows move, letters answer, Esc leaves",
        )
        self.body.setLayout(column((self.slide, 1), row(self.present, None)))
        self.setFocusProxy(self.slide)
        self._shown: tuple[object, ...] = ()

    def draw(self, glide: bool) -> None:
        scenario, name, index = self.document.scenario, self.document.name, _index(self.document)
        self.slide.setVisible(index >= 0)
        self.present.setEnabled(index >= 0)
        if index < 0:
            self.verdict.setText(
                "Go to any view, set it up as the class should see it, and choose Lesson → Add This as a Step."
            )
            return
        self.verdict.setText(
            f"{words.counted(len(scenario.lessons[name].steps), 'step')}. Press the arrows here, or present it on the whole screen."
        )
        now = self.document.token, name, id(scenario)
        if self._shown != now or self.slide.index != index:
            self.slide.show_step(
                scenario, name, index, self._shown[:2] != now[:2] or self.slide.index != index
            )
            self._shown = now


class LessonPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        document = self.document
        self.steps, self.text = Grid("Steps", 7), Paragraph("Its text, in Markdown", self._set_text)
        self.steps.chosen.connect(lambda i: document.adjust(step=i or None))
        self.form = Form(document, self._path)
        self.form.text("Question", "question", "Asked before this step is revealed")
        self.form.names(
            "Choices",
            "choices",
            "With commas between; one that holds a comma goes in double quotes",
            self._set_choices,
        )
        self.form.choice(
            "Answer",
            "answer",
            lambda: {
                None: "none is marked",
                **{each: each for each in value_at(document.scenario, (*self._path(), "choices")) or ()},
            },
        )
        self.up, self.down, self.delete = (
            button(text, partial(self._move, by)) for text, by in (("Up", -1), ("Down", 1), ("Delete", 0))
        )
        self._own = holding(column(self.steps, row(self.up, self.down, self.delete), self.text, self.form))
        self.lay_out(self._own)

    def _path(self) -> Path:
        return (*self.document.path, "steps", _index(self.document))

    def _set_choices(self, choices: list[str] | None) -> list[Edit]:
        """An answer that was reworded is the one in its old place."""
        step, new = value_at(self.document.scenario, self._path()), choices or []
        moved = (
            dict(zip(step.choices, new, strict=False)).get(step.answer)
            if len(step.choices) == len(new)
            else None
        )
        return [
            put((*self._path(), "choices"), choices),
            put((*self._path(), "answer"), step.answer if step.answer in new else moved),
        ]

    def _set_text(self, text: str) -> None:
        self.document.edit("change a step's text", [put((*self._path(), "text"), text or None)])

    def _move(self, by: int) -> None:
        document, index = self.document, _index(self.document)
        order = [i for i in range(len(document.scenario.lessons[document.name].steps)) if i != index]
        order[index + by : index + by] = [index] * bool(by)

        def edits() -> list[Edit]:
            try:
                return lessons.rearrange(document.scenario, document.name, order)
            except Fault:  # a step at fault can still be deleted
                return [put(self._path(), None)] * (not by)

        document.edit("move a step" if by else "delete a step", edits)
        document.adjust(step=index + by or None)

    def refresh(self) -> None:
        super().refresh()
        steps, index = self.document.scenario.lessons[self.document.name].steps, _index(self.document)
        self._own.setVisible(bool(steps))
        if steps:
            self.steps.show_rows(
                ["Steps"],
                [
                    [f"{i + 1}. {' '.join((step.question or step.text or step.show).split())}"]
                    for i, step in enumerate(steps)
                ],
            )
            self.steps.show_current(index)
            self.text.show_text(steps[index].text)
            self.form.refresh()
            self.up.setEnabled(index > 0)
            self.down.setEnabled(index + 1 < len(steps))


class StepDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Add this as a step")
        self._document, self._names = (
            document,
            [*document.scenario.lessons, free_name("lesson", document.scenario.lessons)],
        )
        self.lesson, self.text, self.question = (
            Choice("Lesson", lambda _: None),
            QPlainTextEdit(
                placeholderText="It goes under the picture and its verdict.", tabChangesFocus=True
            ),
            QLineEdit(placeholderText="none"),
        )
        self.lesson.show_options([*self._names[:-1], "a new lesson"], max(len(self._names) - 2, 0))
        self.lay_out(
            row("Lesson", (self.lesson, 1)),
            "What to say",
            self.text,
            row("A question to ask first", self.question),
        )
        self.text.setFocus()

    def finish(self) -> None:
        document, name = self._document, self._names[self.lesson.currentIndex()]
        document.edit(
            "add a step",
            lessons.add_step(
                document.scenario,
                name,
                document.view,
                self.text.toPlainText().strip(),
                self.question.text().strip(),
            ),
        )

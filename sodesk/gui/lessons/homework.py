"""A lesson on paper: what differs between students, and the dialogs that ask for a handout and for homework."""

from collections.abc import Callable
from functools import partial
from pathlib import Path as FilePath

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from sodesk import words
from sodesk.files.disk import ScenarioError
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, Field, Toggle
from sodesk.gui.widgets.layout import button, column, holding, row, text_label
from sodesk.gui.widgets.numbers import shown_value, typed_count, typed_number
from sodesk.gui.workspace.document import Document
from sodesk.pages.lessons.homework import Assignment, has_own_data, may_have_own_data
from sodesk.pages.lessons.slides import Step
from sodesk.scenario.edits import put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.variables.typed import TypedRange

_OWN_TIP = (
    "Its observations and measurements are drawn afresh for each student, and so are variables with a range"
)
_FIXED = (
    "This step is the same for everyone, since its marked answer may not hold for other data."
    " Give a choice a condition, or ask for a figure."
)


class OwnDataForm(QWidget):
    """Whether a step has each student's own data, and the ranges of the variables that it uses."""

    def __init__(self, document: Document, path: Callable[[], Path]) -> None:
        super().__init__()
        self._document = document
        self._path = path
        self.own = Toggle("Each student has own data", self._set_own, _OWN_TIP)
        self._fixed = text_label(_FIXED, soft=True)
        self.variable = Choice("Variable", lambda _: self._show_range())
        self.range = Field("Its range", self._set_range, "as in 5 to 20")
        self._ranges = holding(column(row("Vary", (self.variable, 1)), row("from", (self.range, 1))))
        self.setLayout(column(self.own, self._fixed, self._ranges))

    def show_step(self, step: Step) -> None:
        self.own.setChecked(has_own_data(step))
        self.own.setEnabled(may_have_own_data(step))
        self._fixed.setVisible(not may_have_own_data(step))
        names = list(step.subject.sure_variables()) if step.subject else []
        self.variable.show_text(names, self.variable.currentText())
        self._ranges.setVisible(bool(names))
        self._show_range()

    def _given(self) -> dict[str, tuple[float, float]]:
        lesson = self._document.scenario.lessons.get(self._document.name)
        return lesson.vary if lesson else {}

    def _show_range(self) -> None:
        self.range.show_value(
            " to ".join(map(shown_value, self._given().get(self.variable.currentText(), ())))
        )

    def _set_own(self, is_own: bool) -> None:
        self._document.edit("change a step", [put((*self._path(), "own_data"), is_own)])

    def _set_range(self, text: str) -> None:
        ranges = dict(self._given())
        ranges.pop(self.variable.currentText(), None)
        if text:
            typed = typed_number(text)
            if not isinstance(typed, TypedRange) or len(typed.numbers) != 2:
                self._document.refused.emit(f"“{text}” is no range; type one as in 5 to 20.")
                self._show_range()
                return
            ranges[self.variable.currentText()] = (min(typed.numbers), max(typed.numbers))
        self._document.edit("vary a variable", [put((*self._document.path, "vary"), ranges or None)])


class HandoutDialog(Dialog):
    def __init__(self, parent: QWidget, export: Callable[[bool], object]) -> None:
        """`export` is told whether the key is wanted."""
        super().__init__(parent, "Export the lesson as a PDF")
        self.handout = QRadioButton("The handout: steps and questions, with room to answer")
        self.handout.setChecked(True)
        self.key = QRadioButton("Its answer key: every answer, with its reason and its picture")
        self.lay_out(self.handout, self.key)
        self.accepted.connect(lambda: export(self.key.isChecked()))

    def finish(self) -> None:
        """Either choice can be exported."""


def _class_text(students: list[str]) -> str:
    from sodesk.files.roster import told_apart

    text = f"{words.counted(len(students), 'student')}: {words.listed(map(words.named, students))}."
    again = [name for name, sheet in zip(students, told_apart(students), strict=True) if name != sheet]
    if again:
        text += f" Listed again, and so given another sheet: {words.listed(map(words.named, again))}."
    return text


class HomeworkDialog(Dialog):
    def __init__(self, parent: QWidget, about: str, export: Callable[[Assignment], bool]) -> None:
        """`export` tells whether a file was chosen. Until one is, the dialog keeps its names."""
        super().__init__(parent, "Homework")
        self._export = export
        self.setMinimumWidth(460)
        self.names = QPlainTextEdit(tabChangesFocus=True)
        self.names.setPlaceholderText(
            "Type or paste the names, one on each line. Or type how many there are."
        )
        self.names.setAccessibleName("Students")
        self.names.textChanged.connect(self._show_count)
        self.count = text_label(soft=True)
        self.seed = QLineEdit("1")
        self.seed.setToolTip("The same seed and names give the same homework. Another gives new data.")
        self.together = Toggle("All in one PDF, for printing", lambda _: None)
        opening = button("Open a list…", partial(self.browse, self.read), "A text, a CSV file or a workbook")
        self.lay_out(
            text_label(about),
            row("Students", None, opening),
            self.names,
            self.count,
            row(self.together, None, "Seed", self.seed),
        )
        self.seed.setFixedWidth(80)
        self.names.setFocus()

    def read(self, path: FilePath) -> None:
        from sodesk.files.roster import read_names  # loaded late, so that the first window opens sooner

        try:
            self.names.setPlainText("".join(f"{name}\n" for name in read_names(path)))
        except ScenarioError as error:
            self.problem.setText(str(error))

    def _students(self) -> list[str]:
        from sodesk.files.roster import numbered_names, typed_names

        text = self.names.toPlainText()
        count = typed_count(text.strip())
        try:
            return typed_names(text) if count is None else numbered_names(count)
        except ScenarioError as error:
            raise Fault((), str(error)) from None

    def _show_count(self) -> None:
        self.problem.setText("")
        try:
            students = self._students()
        except Fault as fault:
            self.count.setText(fault.sentence if self.names.toPlainText().strip() else "")
        else:
            self.count.setText(_class_text(students))

    def finish(self) -> None:
        seed = typed_count(self.seed.text().strip())
        if seed is None:
            raise Fault((), "the seed is a whole number, such as 1")
        if not self._export(Assignment(self._students(), seed, self.together.isChecked())):
            raise Fault((), "no file was chosen, so nothing has been written")

"""Opening and saving, with the questions that keep work from being lost."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.gui.beliefs.data import DATA_FILES
from sodesk.gui.shell.appearance import settings
from sodesk.gui.widgets.focus import finish_typing
from sodesk.gui.workspace.document import Document
from sodesk.scenario.models import blank
from sodesk.scenario.view import ViewState

Answer = QMessageBox.StandardButton


def recent() -> list[str]:
    return [line for line in str(settings().value("recent", "")).split("\n") if line]


class Filing(QObject):
    opened = Signal()
    saved = Signal()
    failed = Signal(str)
    data_offered = Signal(object)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def finish_gesture(self) -> None:
        finish_typing(self._window)
        self._document.commit("drag")

    def _remember(self) -> None:
        if path := self._document.source.path:
            settings().setValue("recent", "\n".join(list(dict.fromkeys([str(path), *recent()]))[:10]))

    def _ask(self, question: str, answers: Answer) -> int:
        box = QMessageBox(
            QMessageBox.Icon.Question, "sodesk", question, answers | Answer.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        box.deleteLater()
        return answer

    def may_discard(self) -> bool:
        self.finish_gesture()
        if self._document.history.isClean():
            return True
        answer = self._ask("Save the changes to this scenario?", Answer.Save | Answer.Discard)
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def _start(self, source: Source) -> None:
        self._document.open(source)
        self._remember()
        self.opened.emit()

    def new(self) -> None:
        if self.may_discard():
            self._start(Source(blank(), ViewState()))

    def open(self, where: str, example: bool = False) -> None:
        """If the file cannot be read, the window keeps what it had."""
        if f"*{Path(where).suffix.lower()}" in DATA_FILES.split() and not scenarios.is_scenario(Path(where)):
            self.data_offered.emit(Path(where))
            return
        read = scenarios.read_example if example else scenarios.read
        try:
            source = read(where)
            if self.may_discard():  # the answer may have been to save this very file
                self._start(read(where) if source.changed_on_disk() else source)
        except ScenarioError as error:
            self.failed.emit(str(error))

    def _choose(self, title: str, mode: QFileDialog.AcceptMode) -> str | None:
        source = self._document.source
        start = source.path or Path(next(iter(recent()), "x")).absolute().with_name(
            Path(source.name).name or "scenario"
        )
        dialog = QFileDialog(self._window, title, str(start.parent), "Scenarios (*.toml)")
        dialog.setAcceptMode(mode)
        if mode == QFileDialog.AcceptMode.AcceptSave:
            dialog.setDefaultSuffix("toml")
            dialog.selectFile(f"{start.stem}.toml")
        else:
            dialog.setNameFilter(
                f"Scenarios, SilverDecisions and data (*.toml *.json {DATA_FILES});;All files (*)"
            )
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        chosen = dialog.selectedFiles()[0] if dialog.exec() else None
        dialog.deleteLater()
        return chosen

    def browse(self) -> None:
        if chosen := self._choose("Open", QFileDialog.AcceptMode.AcceptOpen):
            self.open(chosen)

    def save(self) -> bool:
        source = self._document.source
        if source.path is None:
            return self.save_as()
        question = (
            f"{source.path.name} was changed by another program since it was opened. Save over those changes?"
        )
        if source.changed_on_disk() and self._ask(question, Answer.Save) != Answer.Save:
            return False
        return self._write(source.path)

    def save_as(self) -> bool:
        chosen = self._choose("Save as", QFileDialog.AcceptMode.AcceptSave)
        return chosen is not None and self._write(Path(chosen))

    def _write(self, path: Path) -> bool:
        try:
            self._document.save(path)
        except ScenarioError as error:
            self.failed.emit(str(error))
            return False
        self._remember()
        self.saved.emit()
        return True

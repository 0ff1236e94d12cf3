"""Opening and saving, with the questions that keep work from being lost."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from sodesk.drawing.qt.deletion import delete_later
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.gui.shell.appearance import settings
from sodesk.gui.shell.files.choosing import ask_to_open, ask_to_save
from sodesk.gui.shell.sections import load_code_for, sections_in
from sodesk.gui.widgets.dialog import DATA_FILES
from sodesk.gui.widgets.focus import finish_typing
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.waiting import wait_until_idle
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.models import blank
from sodesk.scenario.view import ViewState

Answer = QMessageBox.StandardButton
_MOST_RECENT = 10


def recent() -> list[str]:
    return [line for line in str(settings().value("recent", "")).split("\n") if line]


def folder_of(source: Source) -> Path:
    """Where a dialog for files begins."""
    if source.path:
        return source.path.parent
    return Path(recent()[0]).absolute().parent if recent() else Path.cwd()


def _is_data(path: Path) -> bool:
    return f"*{path.suffix.lower()}" in DATA_FILES.split() and not scenarios.is_scenario(path)


def _read(where: str, example: bool) -> Source:
    source = scenarios.read_example(where) if example else scenarios.read(where)
    load_code_for(["", *sections_in(source.scenario)])  # the first is the Overview
    return source


class Filing(QObject):
    """Files are read and written on workers, and the open scenario can be edited meanwhile."""

    opened = Signal()
    saved = Signal()
    failed = Signal(str)
    data_offered = Signal(object)

    def __init__(self, window: QWidget, document: Document, build_ahead: Callable[[Source], bool]) -> None:
        """Before a file is shown, `build_ahead` gets turns of the event loop for as long as it returns True."""
        super().__init__(window)
        self._build_ahead = build_ahead
        self._window = window
        self._document = document
        self.reader = Worker(self, self._is_between_gestures)
        self.writer = Worker(self)
        """A save is never dropped."""
        self._is_asked_again = False
        """To save, while a save was under way."""

    def _is_between_gestures(self) -> bool:
        """A dialog, a menu or a drag that began on one scenario must not end on another."""
        is_asking = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return not is_asking and not self._document.is_previewing

    def finish_gesture(self) -> None:
        finish_typing(self._window)
        self._document.commit("drag")

    def _remember(self) -> None:
        if path := self._document.source.path:
            paths = list(dict.fromkeys([str(path), *recent()]))
            settings().setValue("recent", "\n".join(paths[:_MOST_RECENT]))

    def _ask(self, question: str, answers: Answer) -> int:
        box = QMessageBox(
            QMessageBox.Icon.Question, "sodesk", question, answers | Answer.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        delete_later(box)
        return answer

    def _finish_saving(self) -> None:
        wait_until_idle(self.writer, self._window, "Saving…", may_cancel=False)

    def may_discard(self) -> bool:
        """Whether the open scenario is safe on disk, or the user has chosen to let it go."""
        self.finish_gesture()
        self._finish_saving()
        history = self._document.history
        if history.isClean():
            return True
        answer = self._ask("Save the changes to this scenario?", Answer.Save | Answer.Discard)
        if answer != Answer.Save:
            return answer == Answer.Discard
        self.save()
        self._finish_saving()
        return history.isClean()

    def _start(self, source: Source) -> None:
        self._document.open(source)
        self._remember()
        self.opened.emit()

    def new(self) -> bool:
        """False if the user chose to keep the open scenario."""
        self.reader.cancel()
        if not self.may_discard():
            return False
        self._start(Source(blank(), ViewState()))
        return True

    def open(self, where: str, example: bool = False) -> None:
        """The window keeps what it had until the file is read, and afterwards too if it cannot be."""
        if _is_data(Path(where)):
            self.reader.cancel()
            self.data_offered.emit(Path(where))
            return
        source_before = self._document.source

        def take(outcome: Future[Source]) -> None:
            try:
                source = outcome.result()
            except ScenarioError as error:
                self.failed.emit(str(error))
                return
            if self._window.isVisible() and self._build_ahead(source):
                self.reader.start(lambda: source, take)
                return
            if not self.may_discard():
                return
            if self._document.source is not source_before and source.changed_on_disk():
                self.open(where, example)  # this very file has been saved since it was read
            else:
                self._start(source)

        self.reader.request(partial(_read, where, example), take)

    def browse(self) -> None:
        filters = f"Scenarios, SilverDecisions and data (*.toml *.json {DATA_FILES});;All files (*)"
        if chosen := ask_to_open(self._window, folder_of(self._document.source), filters):
            self.open(str(chosen))

    def save(self) -> None:
        if self.writer.busy:
            self._is_asked_again = True
        elif path := self._document.source.path:
            self._write(path, unless_changed=True)
        else:
            self.save_as()

    def save_as(self) -> None:
        source = self._document.source
        stem = Path(source.path or source.name).stem or "scenario"
        if chosen := ask_to_save(self._window, "Save as", folder_of(source), stem, {".toml": "Scenarios"}):
            self.save_to(chosen)

    def save_to(self, path: Path) -> None:
        self._finish_saving()
        self._write(path, unless_changed=False)

    def _write(self, path: Path, *, unless_changed: bool) -> None:
        """Save the scenario as it is now. With `unless_changed`, ask first if another program has changed the file."""
        document = self._document
        source = document.source
        scenario = document.committed
        view = document.view.only(scenario)

        def write() -> Source | None:
            if unless_changed and source.changed_on_disk():
                return None
            return scenarios.save(source, scenario, view, path)

        self.writer.request(write, partial(self._written, path))

    def _written(self, path: Path, outcome: Future[Source | None]) -> None:
        is_asked_again = self._is_asked_again
        self._is_asked_again = False
        try:
            source = outcome.result()
        except ScenarioError as error:
            self.failed.emit(str(error))
            return
        if source is None:
            question = (
                f"{path.name} was changed by another program since it was opened. Save over those changes?"
            )
            if self._ask(question, Answer.Save) == Answer.Save:
                self._write(path, unless_changed=False)
            return
        self._document.match_file(source)
        self._remember()
        self.saved.emit()
        if is_asked_again:
            self.save()

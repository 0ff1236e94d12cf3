"""Follow the open file when another program changes it."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.gui.shell.banner import Banner
from sodesk.gui.widgets.focus import finish_typing
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.models import Scenario

_POLL_MILLISECONDS = 700


class _Reading(NamedTuple):
    source: Source
    """The file as it is now."""
    unedited: Scenario | None
    """The scenario in the window when the reading began, if it equals what the file held before."""


def _stamp(path: Path) -> tuple[int, ...] | None:
    """It changes whenever the file does. None if the file is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher(QObject):
    """It polls, since editors that save by renaming throw off a subscription.

    While `writer` is busy, it is this window that changes the file.
    """

    def __init__(self, banner: Banner, document: Document, writer: Worker) -> None:
        super().__init__(banner)
        self._banner = banner
        self._document = document
        self._writer = writer
        self._seen_source: Source | None = None
        self._seen_stamp: tuple[int, ...] | None = None
        self.reader = Worker(self)
        self.timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self.timer.timeout.connect(self.look)
        self.timer.start()

    def _must_wait(self) -> bool:
        return self._document.is_previewing or self._writer.busy

    def look(self) -> None:
        document = self._document
        source = document.source
        path = source.path
        stamp = _stamp(path) if path else None
        if (source is self._seen_source and stamp == self._seen_stamp) or self._must_wait():
            return
        self._seen_source = source
        self._seen_stamp = stamp
        self._banner.say("")
        self.reader.cancel()
        if path is None:
            return
        if stamp is None:
            document.history.resetClean()
            document.changed.emit(False)
            self._banner.say(f"{path.name} is no longer on the disk. Save, to write it again.")
            return
        scenario = document.committed

        def read() -> _Reading | None:
            if not source.changed_on_disk():
                return None
            return _Reading(scenarios.read(path), scenario if scenario == source.scenario else None)

        self.reader.start(read, partial(self._take, source, path))

    def _take(self, old: Source, path: Path, outcome: Future[_Reading | None]) -> None:
        document = self._document
        if document.source is not old or self._must_wait():
            self._seen_source = None  # so that the next look starts afresh
            return
        try:
            reading = outcome.result()
        except ScenarioError as error:
            self._banner.say(f"The file has changed, but cannot be read: {error}")
            return
        if reading is None:
            return
        finish_typing(self._banner.window())
        new = reading.source
        if document.history.isClean() or document.committed is reading.unedited:
            self._load(new)
        else:
            self._banner.say(
                f"Another program has changed {path.name}, and there are unsaved changes here.",
                {"Load the file": partial(self._load, new), "Keep mine": partial(document.match_file, new)},
            )

    def _load(self, source: Source) -> None:
        """Undo brings back what was here."""
        self._document.replace("load the changed file", source.scenario)
        self._document.match_file(source)

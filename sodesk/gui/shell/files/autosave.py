"""Keep unsaved work safe from a crash, and offer it back."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from sodesk.files import recovery
from sodesk.files.disk import ScenarioError
from sodesk.gui.shell.banner import Banner
from sodesk.gui.workspace.document import Document

SECONDS = 1.5


def _folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation),
        "sodesk",
        "recovery",
    )


def _lock(path: Path) -> QLockFile | None:
    """A window holds the lock of its own file for as long as it lives."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document, self.path = document, _folder() / f"{uuid.uuid4().hex}.json"
        self._lock: QLockFile | None = None
        self._offered: dict[Path, QLockFile] = {}
        self._worker, self._has_failed = ThreadPoolExecutor(1), False
        self._timer = QTimer(self, interval=round(1000 * SECONDS), singleShot=True)
        self._timer.timeout.connect(self.save)
        document.changed.connect(lambda: None if self._timer.isActive() else self._timer.start())
        document.history.cleanChanged.connect(lambda is_clean: self.save() if is_clean else None)

    def save(self) -> Future[None]:
        document = self._document
        if document.history.isClean():
            return self._worker.submit(self.path.unlink, missing_ok=True)
        return self._worker.submit(self._write, document.source, document.committed, document.view)

    def _write(self, *work: Any) -> None:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = self._lock or _lock(self.path)
            recovery.keep(self.path, *work)
            self._has_failed = False
        except (OSError, ScenarioError) as error:
            if not self._has_failed:
                self.failed.emit(f"Your work is not being kept safe from a crash: {error}")
            self._has_failed = True

    def close(self) -> None:
        """The user has saved the work, or has chosen not to."""
        self._timer.stop()
        self._timer.blockSignals(True)
        self._worker.submit(self.path.unlink, missing_ok=True).exception()
        for lock in filter(None, (self._lock, *self._offered.values())):
            lock.unlock()

    def offer(self, banner: Banner, free: Callable[[], "Autosave"]) -> None:
        """Ask about each file that a dead window left, newest first. `free` gives a window that has no work to lose."""
        for left in _folder().glob("*.json"):
            if left not in self._offered and (lock := _lock(left)):
                self._offered[left] = lock
        path = max(filter(Path.exists, self._offered), key=lambda path: path.stat().st_mtime, default=None)
        if path is None:
            return

        def forget() -> None:
            path.unlink()
            self._offered.pop(path).unlock()
            self.offer(banner, free)

        try:
            source, scenario, view = recovery.recover(path)
        except ScenarioError as error:
            banner.say(str(error), {"Discard": forget, "Later": int})
            return

        def restore() -> None:
            other = free()
            other._document.open(source)
            other._document.replace("recover", scenario, view)
            other.save().result()
            forget() if other.path.exists() else None

        when = time.strftime("%d %b, %H:%M", time.localtime(path.stat().st_mtime))
        name = Path(source.name).name or scenario.title or "an untitled scenario"
        banner.say(
            f"Unsaved work on {name} was kept when sodesk last stopped ({when}).",
            {"Recover": restore, "Discard": forget, "Later": int},
        )

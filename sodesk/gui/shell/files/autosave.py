"""Keep unsaved work safe from a crash, and offer it back."""

import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer, Signal

from sodesk.core import progress
from sodesk.files import recovery
from sodesk.files.disk import ScenarioError
from sodesk.files.recovery import Work
from sodesk.gui.shell.banner import Banner
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker, poll_while

_DELAY_MILLISECONDS = 1500
"""From a change until it is kept."""


def _folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data, "sodesk", "recovery")


def _lock(path: Path) -> QLockFile | None:
    """A window holds the lock of its own file for as long as it lives."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    """Its file is written and removed on one thread, in the order of asking."""

    failed = Signal(str)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.document = document
        self.path = _folder() / f"{uuid.uuid4().hex}.json"
        self._lock: QLockFile | None = None
        self._thread = ThreadPoolExecutor(1)
        self._watch = progress.Watch()
        self._writing: Future[None] | None = None
        self._has_failed = False
        self._timer = QTimer(self, interval=_DELAY_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self._save_when_free)
        document.changed.connect(self._schedule)
        document.history.cleanChanged.connect(self._forget_if_clean)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _is_writing(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def _save_when_free(self) -> None:
        """A large scenario takes longer to write than the next change takes to come."""
        if self._is_writing():
            self._timer.start()
        else:
            self.save()

    def _forget_if_clean(self, is_clean: bool) -> None:
        if is_clean:
            self.save()

    def save(self) -> Future[None]:
        document = self.document
        if document.history.isClean():
            return self._thread.submit(self.path.unlink, missing_ok=True)
        self._writing = self._thread.submit(
            self._write, Work(document.source, document.committed, document.view)
        )
        poll_while(self._is_writing, self._watch)
        return self._writing

    def _write(self, work: Work) -> None:
        progress.local.watch = self._watch
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = self._lock or _lock(self.path)
            recovery.keep(self.path, work)
            self._has_failed = False
        except (OSError, ScenarioError) as error:
            if not self._has_failed and not self._watch.dropped:
                self.failed.emit(f"Your work is not being kept safe from a crash: {error}")
            self._has_failed = True

    def close(self) -> None:
        """The user has saved the work, or has chosen not to."""
        self._timer.stop()
        self._timer.blockSignals(True)
        self._watch.dropped = True
        self._thread.submit(self._release)

    def _release(self) -> None:
        self.path.unlink(missing_ok=True)
        if self._lock:
            self._lock.unlock()


class Recovery(QObject):
    """Asks about each file that a dead window left, newest first.

    `free` gives the autosave of a window that has no work to lose.
    """

    def __init__(self, banner: Banner, free: Callable[[], Autosave]) -> None:
        super().__init__(banner)
        self._banner = banner
        self._free = free
        self._locks: dict[Path, QLockFile] = {}
        self.worker = Worker(self)

    def offer(self) -> None:
        for left in _folder().glob("*.json"):
            if left not in self._locks and (lock := _lock(left)):
                self._locks[left] = lock
        changed_at = {path: path.stat().st_mtime for path in self._locks if path.exists()}
        if changed_at:
            path = max(changed_at, key=changed_at.__getitem__)
            self.worker.request(partial(recovery.recover, path), partial(self._ask, path, changed_at[path]))

    def _ask(self, path: Path, changed_at: float, outcome: Future[Work]) -> None:
        answers: dict[str, Callable[[], object]] = {
            "Discard": partial(self._forget, path),
            "Later": lambda: None,
        }
        try:
            work = outcome.result()
        except ScenarioError as error:
            self._banner.say(str(error), answers)
            return
        when = time.strftime("%d %b, %H:%M", time.localtime(changed_at))
        name = Path(work.source.name).name or work.scenario.title or "an untitled scenario"
        self._banner.say(
            f"Unsaved work on {name} was kept when sodesk last stopped ({when}).",
            {"Recover": partial(self._restore, path, work), **answers},
        )

    def _restore(self, path: Path, work: Work) -> None:
        """The old file stays until the window that takes the work has kept its own."""
        autosave = self._free()
        autosave.document.open(work.source)
        autosave.document.replace("recover", work.scenario, work.view)
        kept = autosave.save()

        def forget_if_kept(_: Future[object]) -> None:
            if autosave.path.exists():
                self._forget(path)

        self.worker.request(kept.exception, forget_if_kept)

    def _forget(self, path: Path) -> None:
        path.unlink()
        self._locks.pop(path).unlock()
        self.offer()

    def close(self) -> None:
        for lock in self._locks.values():
            lock.unlock()

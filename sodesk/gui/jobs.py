"""One worker thread for the figures that may take long."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")
_PATIENCE = 0.05
"""Seconds to wait for an answer before showing the old one dimmed."""


class Jobs(QObject):
    """Only the newest request counts: one that is waiting is replaced, and an old answer is dropped."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: Callable[[], Any] | None = None
        self._running: Future[Any] | None = None
        self._deliver: Callable[[Future[Any]], None] | None = None
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def request(self, compute: Callable[[], T], deliver: Callable[[Future[T]], None]) -> bool:
        """Have `deliver` called on this thread with the outcome. True if that has happened already."""
        self._waiting, self._deliver = compute, deliver
        self._advance()
        if self._running and self._waiting is not compute:
            wait([self._running], _PATIENCE)
            self._advance()
        return not self.busy

    def cancel(self) -> None:
        self._waiting = self._deliver = None

    def _advance(self) -> None:
        finished = self._running
        if finished and not finished.done():
            return
        self._running = None
        self._timer.stop()
        if self._waiting:
            compute, self._waiting, self._running = self._waiting, None, Future()
            # A daemon, so that closing the window never waits for a figure that nobody will see.
            threading.Thread(target=_work, args=(compute, self._running), daemon=True).start()
            self._timer.start()
        elif finished and self._deliver:
            deliver, self._deliver = self._deliver, None
            deliver(finished)


def _work(compute: Callable[[], T], outcome: Future[T]) -> None:
    try:
        outcome.set_result(compute())
    except Exception as error:
        outcome.set_exception(error)


def collect_on_this_thread(parent: QObject) -> None:
    """A collection that began on the worker would destroy Qt objects there, which crashes."""

    def collect() -> None:
        due = [
            generation
            for generation in range(3)
            if gc.get_count()[generation] > gc.get_threshold()[generation]
        ]
        if due:
            gc.collect(due[-1])

    gc.disable()
    timer = QTimer(parent, interval=500)
    timer.timeout.connect(collect)
    timer.start()

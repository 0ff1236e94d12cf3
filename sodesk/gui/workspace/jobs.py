"""One worker thread for the figures that may take long."""

import gc
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from sodesk.core import progress
from sodesk.pages.page import Page

T = TypeVar("T")
_PATIENCE = 0.035
"""Seconds to wait for an answer before showing the old one dimmed."""


class Worker(QObject):
    """Only the newest request counts: one that is waiting is replaced, and one that is running is dropped."""

    progressed = Signal(float)
    """The share that is done, or -1 when there is nothing to wait for."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: Callable[[], Any] | None = None
        self._running: Future[Any] | None = None
        self._deliver: Callable[[Future[Any]], None] | None = None
        self._watch = progress.Watch()
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def request(self, compute: Callable[[], T], deliver: Callable[[Future[T]], None]) -> bool:
        """Have `deliver` called on this thread with any interim answers, and the outcome. True if that is over already."""
        self.cancel()
        self._waiting, self._deliver = compute, deliver
        self._advance(quietly=True)
        deadline = time.monotonic() + _PATIENCE
        while (
            self._running
            and self._deliver is deliver
            and wait([self._running], deadline - time.monotonic()).done
        ):
            self._advance(quietly=True)
        return not self.busy

    def wait(self) -> None:
        """For a moment at most."""
        wait(filter(None, [self._running]), _PATIENCE)
        self._advance(quietly=True)

    def cancel(self) -> None:
        self._waiting = self._deliver = None
        self._watch.dropped = True

    def _advance(self, quietly: bool = False) -> None:
        finished, watch = self._running, self._watch
        if finished and not finished.done():
            if self._deliver and not quietly:
                self.progressed.emit(0 if watch.dropped else watch.share)
                if watch.interim is not None and not watch.dropped:
                    interim = Future[Any]()
                    interim.set_result(watch.interim)
                    watch.interim = None
                    self._deliver(interim)
            return
        self._running = None
        self._timer.stop()
        if self._waiting:
            compute, self._waiting, self._running, self._watch = (
                self._waiting,
                None,
                Future(),
                progress.Watch(prepare=_prepare),
            )
            # A daemon, so that closing the window never waits for a figure that nobody will see.
            threading.Thread(target=_work, args=(compute, self._running, self._watch), daemon=True).start()
            self._timer.start()
            return
        self.progressed.emit(-1)
        if finished and self._deliver:
            deliver, self._deliver = self._deliver, None
            deliver(finished)


def _prepare(interim: object) -> None:
    if isinstance(interim, Page):
        interim.prepare()


def _work(compute: Callable[[], T], outcome: Future[T], watch: progress.Watch) -> None:
    progress.local.watch = watch
    try:
        outcome.set_result(compute())
    except Exception as error:
        outcome.set_exception(error)


def collect_on_this_thread(parent: QObject) -> None:
    """A collection that began on the worker would destroy Qt objects there, which crashes."""

    def collect() -> None:
        young, _, since_full = gc.get_count()
        is_busy = young > gc.get_threshold()[0]
        if since_full > (1000 if is_busy else 100):  # a full one waits for a lull, if there is one
            gc.collect()
        elif is_busy:
            gc.collect(1)

    gc.disable()
    gc.freeze()  # what is loaded by now stays, and scanning it would pause the window
    timer = QTimer(parent, interval=500)
    timer.timeout.connect(collect)
    timer.start()

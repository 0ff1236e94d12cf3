"""Work that may take long is done on other threads, so that the window's own thread only draws."""

import contextvars
import gc
import math
import sys
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from itertools import count
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from sodesk.core import progress
from sodesk.pages.page import Page

T = TypeVar("T")

_PATIENCE = 0.016
"""Seconds for which the window may wait for answers before it paints, so that quick ones show in the same frame."""
_SHORT_PATIENCE = 0.005
"""The same, after a slow job: the next is likely to be slow too, and its picture to be slow to paint."""
_SLOW = 0.05
_LONGEST_FRAME = 0.3
"""Seconds. A drag shows the answers that come within this time, even though the pointer has moved on."""
_GRACE = 0.05
"""Seconds that a dropped job has to stop in, before the next one starts beside it."""
_MOST_ABANDONED = 3
"""Dropped jobs that one worker may leave running. A drag would otherwise start dozens, which all slow each other."""
_FREEING_MILLISECONDS = 1000
_FREED_AT_ONCE = 2000


def poll_while(is_working: Callable[[], bool], watch: progress.Watch) -> None:
    """Have work that no `Worker` waits for give way to the window too."""
    if is_working():
        watch.expect_window()
        QTimer.singleShot(progress.POLL_MILLISECONDS, partial(poll_while, is_working, watch))


class _Job:
    def __init__(self, compute: Callable[[], T], deliver: Callable[[Future[T]], None]) -> None:
        self.compute: Callable[[], Any] = compute
        self.deliver: Callable[[Future[Any]], None] = deliver
        self.context = contextvars.copy_context()
        """So that it shares its window's cache."""
        self.outcome = Future[Any]()
        self.watch = progress.Watch(prepare=_prepare)
        self.freeing = progress.Watch()
        """For when it has been dropped, and its thread takes apart what it made."""
        self.is_over = False
        self.started_at = 0.0
        self.dropped_at = 0.0
        self.work_seconds = 0.0
        """Of its thread's own time. Its age also counts the window's painting, which holds it up."""
        self.is_spared = False
        """A drag has moved on from it, and it may still finish if it is quick."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.started_at

    def wait(self, seconds: float) -> None:
        self.watch.expect_window(seconds)
        wait([self.outcome], seconds)

    def drop(self) -> None:
        if not self.watch.dropped:
            self.watch.expect_window(math.inf)  # it has only to stop
            self.watch.dropped = True
            self.dropped_at = time.monotonic()
            poll_while(lambda: not self.is_over, self.freeing)

    def deliver_interim(self) -> None:
        if self.watch.interim is not None:
            interim = Future[Any]()
            interim.set_result(self.watch.interim)
            self.watch.interim = None
            self.deliver(interim)


def _prepare(interim: object) -> None:
    if isinstance(interim, Page):
        interim.prepare()


class _Threads:
    """Threads last, and the one that was used last is used next, since Qt keeps its fonts' caches by thread.

    They are daemons, so that the program never waits for a figure that nobody will see.
    """

    def __init__(self) -> None:
        self._idle: list[SimpleQueue[_Job]] = []
        self._callbacks: list[tuple[weakref.ref[_Job], object]] = []
        """A job's `deliver` holds widgets. It outlives the job here, so that no other thread can be the one to free them."""

    def start(self, job: _Job) -> None:
        self._callbacks = [(other, deliver) for other, deliver in self._callbacks if other() is not None]
        self._callbacks.append((weakref.ref(job), job.deliver))
        if self._idle:
            inbox = self._idle.pop()
        else:
            inbox = SimpleQueue()
            threading.Thread(target=self._serve, args=(inbox,), daemon=True).start()
        inbox.put(job)

    def _serve(self, inbox: SimpleQueue[_Job]) -> None:
        while True:
            self._run(inbox.get(), inbox)

    def _run(self, job: _Job, inbox: SimpleQueue[_Job]) -> None:
        progress.local.watch = job.watch
        outcome: list[Any] = []
        report: Callable[[Any], None]
        began = time.thread_time()
        try:
            outcome.append(job.context.run(job.compute))
            report = job.outcome.set_result
        except Exception as error:
            outcome.append(error)
            report = job.outcome.set_exception
        job.work_seconds = time.thread_time() - began
        is_wanted = not job.watch.dropped
        if is_wanted:
            self._idle.append(inbox)  # before the outcome is known, so that the next job finds this thread
            report(outcome.pop())
        else:
            job.outcome.set_result(None)
            progress.local.watch = job.freeing
            _take_apart(outcome)  # an error's traceback holds all the unfinished work
            self._idle.append(inbox)
        progress.local.watch = None
        job.is_over = True


def _take_apart(objects: list[Any]) -> None:
    """Empty the list, freeing one object at a time.

    Python frees a structure in one go, and no other thread runs meanwhile: 100 ms for a million objects.
    Here the parts of an object that nothing else refers to are listed first, so that they outlive it.
    """
    for step in count(1):
        if not objects:
            return
        last = objects.pop()
        if sys.getrefcount(last) <= 2:  # `last`, and the argument
            objects += gc.get_referents(last)
        if step % _FREED_AT_ONCE == 0:
            time.sleep(0.001)  # work that somebody waits for goes first
            progress.give_way()


class _Patience:
    """What is left of `_PATIENCE` in this turn of the event loop.

    One gesture may ask several workers, and build widgets in between. All the time since it began counts.
    """

    def __init__(self) -> None:
        self._deadline: float | None = None

    def begin(self) -> float:
        """Unless it has begun already. Returns when it ends."""
        if self._deadline is None:
            self._deadline = time.monotonic() + _PATIENCE
            QTimer.singleShot(0, self._renew)
        return self._deadline

    @property
    def left(self) -> float:
        return max(self.begin() - time.monotonic(), 0)

    def use_up(self) -> None:
        self.begin()
        self._deadline = 0

    def _renew(self) -> None:
        self._deadline = None


_threads = _Threads()
patience = _Patience()


def free_later(*objects: object) -> None:
    """Let go of large things without a pause, once the window has had time to stop showing them."""
    job = _Job(partial(_take_apart, list(objects)), lambda _: None)

    def start() -> None:
        _threads.start(job)
        poll_while(lambda: not job.is_over, job.watch)

    QTimer.singleShot(_FREEING_MILLISECONDS, start)


class Worker(QObject):
    """Only the newest request counts: one that is waiting is replaced, and one that is running is dropped.

    An outcome that comes late is held back for as long as `may_deliver` says no.
    """

    progressed = Signal(float)
    """The share that is done, or -1 when there is nothing to wait for."""
    finished = Signal()
    """The outcome of a request has been delivered."""

    def __init__(self, parent: QObject, may_deliver: Callable[[], bool] = lambda: True) -> None:
        super().__init__(parent)
        self._may_deliver = may_deliver
        self._waiting: _Job | None = None
        self._running: _Job | None = None
        self._abandoned: list[_Job] = []
        self._was_slow = False
        self._timer = QTimer(self, interval=progress.POLL_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, compute: Callable[[], T], deliver: Callable[[Future[T]], None]) -> None:
        """Have `deliver` called on this thread with any interim answers, and then with the outcome."""
        if not (self._running and self._running.is_spared):
            self.cancel()
        self._waiting = _Job(compute, deliver)
        self._make_way()

    def request(self, compute: Callable[[], T], deliver: Callable[[Future[T]], None]) -> bool:
        """Start, and wait for a moment. True if the outcome has been delivered by then."""
        self.start(compute, deliver)
        job = self._waiting or self._running
        left = min(patience.left, _SHORT_PATIENCE) if self._was_slow else patience.left
        while self._running and job in (self._waiting, self._running) and left > 0:
            began = time.monotonic()
            self._running.wait(left)
            left -= time.monotonic() - began
            self._advance()
        return not self.busy

    def wait(self, seconds: float = _PATIENCE) -> None:
        """Until the running job ends, or for so long at most."""
        if self._running:
            self._running.wait(seconds)
            self._advance()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.drop()

    def move_on(self) -> None:
        """Cancel, for a drag. If each move dropped the job before, a drag with slow frames would show none."""
        self._waiting = None
        if self._running:
            self._running.is_spared = True

    def _make_way(self) -> None:
        """Be done with a dropped job if it has stopped or is slow to, and start the one that waits."""
        job = self._running
        if job is not None:
            if job.is_spared and job.age > _LONGEST_FRAME:
                job.drop()
            if not job.watch.dropped:
                return
            self._abandoned = [each for each in self._abandoned if not each.outcome.done()]
            if not job.outcome.done():
                is_slow = time.monotonic() > job.dropped_at + _GRACE
                if not is_slow or len(self._abandoned) >= _MOST_ABANDONED:
                    return
                self._abandoned.append(job)
        self._start_next()

    def _start_next(self) -> None:
        self._running = self._waiting
        self._waiting = None
        if self._running:
            self._running.started_at = time.monotonic()
            self._running.watch.expect_window()
            _threads.start(self._running)
            self._timer.start()
        else:
            self._timer.stop()
            self.progressed.emit(-1)

    def _advance(self) -> None:
        self._make_way()
        job = self._running
        if job and job.outcome.done() and not job.watch.dropped:
            self._was_slow = job.work_seconds > _PATIENCE
            self._start_next()
            job.deliver(job.outcome)
            self.finished.emit()

    def _poll(self) -> None:
        self._make_way()
        job = self._running
        if job is None:
            return
        if job.watch.dropped:
            if self._waiting:
                self.progressed.emit(0)
        elif not job.outcome.done():
            self._was_slow |= job.age > _SLOW
            self.progressed.emit(job.watch.share)
            job.watch.expect_window()
            job.deliver_interim()
        elif self._may_deliver():
            patience.use_up()  # this frame is late already, so nothing that follows is waited for
            self._advance()

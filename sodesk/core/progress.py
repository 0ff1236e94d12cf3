"""How long work tells a waiting window how far it is, and learns that its answer is no longer wanted."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

POLL_MILLISECONDS = 4
"""How often a window that has nothing else to do looks at a job."""
_POLL_DUE = 1.5 * POLL_MILLISECONDS / 1000
_LONGEST_REST = 0.1
"""Seconds for which a job gives way to a window that is late. After that, the window may be waiting for the job."""


class DroppedError(Exception):
    """Nobody waits for this any more."""


@dataclass
class Watch:
    """What a job on a worker thread shares with the window that waits for it."""

    dropped: bool = False
    """Set by the window. The job then ends at its next `checkpoint`."""
    share: float = 0.0
    """Of the work that is done, from 0 to 1."""
    span: tuple[float, float] | None = None
    """Where the present part of the work begins, and how much of the whole it is."""
    interim: object = None
    """An answer that will do until the last one comes."""
    prepare: Callable[[object], None] = lambda interim: None
    """Finishes an interim answer before the window gets it."""
    window_due: float = math.inf
    """When the window should next have looked at the job, by `time.monotonic`. If it has not, it is busy."""

    def expect_window(self, seconds: float = _POLL_DUE) -> None:
        """Let the job work for so long. Then it gives way to the window, until this is called again."""
        self.window_due = time.monotonic() + seconds


class _Local(threading.local):
    watch: Watch | None = None


local = _Local()
"""Holds the watch of the job that this thread is running. Scripts and commands have none."""


def give_way() -> None:
    """Rest while the window is busy.

    Most calls into Qt let go of Python's lock, and must win it back from any thread that is working.
    So a picture takes three times as long to paint beside a job that does not rest.
    """
    watch = local.watch
    while watch and 0 < time.monotonic() - watch.window_due < _LONGEST_REST:
        time.sleep(0.001)


def checkpoint() -> None:
    """Give way to the window, and raise `DroppedError` if the answer is no longer wanted. Long loops call this often."""
    give_way()
    if local.watch and local.watch.dropped:
        raise DroppedError


def report(share: float, interim: object = None) -> None:
    """A `checkpoint` that also tells what share of the work is done, and may offer an answer for the meantime."""
    checkpoint()
    if local.watch:
        start, width = local.watch.span or (0, 1)
        local.watch.share = start + width * share
        if interim is not None and local.watch.span is None:
            local.watch.prepare(interim)
            local.watch.interim = interim


def in_turn(parts: Sequence[T]) -> Iterator[T]:
    """Each of some equal parts of the work. What is reported meanwhile is a share of that part, and no answer to the whole."""
    watch = local.watch or Watch()
    outer = watch.span
    start, width = outer or (0, 1)
    try:
        for done, part in enumerate(parts):
            watch.span = (start + width * done / len(parts), width / len(parts))
            report(0)
            yield part
    finally:
        watch.span = outer

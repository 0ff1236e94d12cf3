"""How long work tells a waiting window how far it is, and learns that its answer is no longer wanted."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


class DroppedError(Exception):
    """Nobody waits for this any more."""


@dataclass
class Watch:
    """What a job on a worker thread shares with the window that waits for it."""

    dropped: bool = False
    """Set by the window. The job then ends at its next `checkpoint`."""
    share: float = 0.0
    """Of the work that is done, from 0 to 1."""
    interim: object = None
    """An answer that will do until the last one comes."""
    prepare: Callable[[object], None] = lambda interim: None
    """Finishes an interim answer before the window gets it."""


class _Local(threading.local):
    watch: Watch | None = None


local = _Local()
"""Holds the watch of the job that this thread is running. Scripts and commands have none."""


def checkpoint() -> None:
    """Raise `DroppedError` if the answer is no longer wanted. Long loops call this often."""
    if local.watch and local.watch.dropped:
        raise DroppedError


def report(share: float, interim: object = None) -> None:
    """A `checkpoint` that also tells what share of the work is done, and may offer an answer for the meantime."""
    checkpoint()
    if local.watch:
        local.watch.share = share
        if interim is not None:
            local.watch.prepare(interim)
            local.watch.interim = interim

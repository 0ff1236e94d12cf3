"""How long work tells a waiting window how far it is, and learns that its answer is no longer wanted."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


class DroppedError(Exception):
    """Nobody waits for this any more."""


@dataclass
class Watch:
    dropped: bool = False
    share: float = 0.0
    interim: object = None
    """An answer that will do until the last one comes."""
    prepare: Callable[[object], None] = lambda interim: None
    """Finishes an interim answer before the window gets it."""


class _Local(threading.local):
    watch: Watch | None = None


local = _Local()


def checkpoint() -> None:
    if local.watch and local.watch.dropped:
        raise DroppedError


def report(share: float, interim: object = None) -> None:
    checkpoint()
    if local.watch:
        local.watch.share = share
        if interim is not None:
            local.watch.prepare(interim)
            local.watch.interim = interim

"""How long work tells a waiting window how far it is, and learns that its answer is no longer wanted."""

import threading
from dataclasses import dataclass


class DroppedError(Exception):
    """Nobody waits for this any more."""


@dataclass
class Watch:
    dropped: bool = False
    share: float = 0.0
    interim: object = None
    """An answer that will do until the last one comes."""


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
        local.watch.interim = local.watch.interim if interim is None else interim

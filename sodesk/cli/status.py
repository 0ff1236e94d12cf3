"""A line on the terminal that says what a long command is doing, and how far it is."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sodesk.core import progress

_PATIENCE = 0.5
"""Seconds before the line first shows, and between its changes. Quicker work shows nothing."""


def _keep_showing(what: str, watch: progress.Watch, done: Event) -> None:
    """Until the work is done, and then wipe the line."""
    began = time.monotonic()
    width = 0
    while not done.wait(_PATIENCE):
        share = f"{watch.share:.0%}, " if watch.share else ""
        line = f"{share}{time.monotonic() - began:.0f} s: {what}"[: shutil.get_terminal_size().columns - 1]
        width = max(width, len(line))
        print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
    if width:
        print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def showing_progress(what: str) -> Iterator[None]:
    """On standard error, if that is a terminal. Print nothing meanwhile."""
    if not sys.stderr.isatty():
        yield
        return
    watch = progress.local.watch = progress.Watch()
    done = Event()
    shower = Thread(target=_keep_showing, args=(" ".join(what.split()), watch, done))
    shower.start()
    try:
        yield
    finally:
        progress.local.watch = None
        done.set()
        shower.join()

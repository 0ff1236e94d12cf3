"""Waiting for a worker in the middle of a gesture, so that keys take effect in the order they were typed."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from sodesk.gui.workspace.worker import Worker

T = TypeVar("T")
_GLANCE_SECONDS = 0.02
"""Between two turns of the event loop. Other jobs rest for most of it, so the one that is awaited has the interpreter."""


def hold_input(worker: Worker, until: Callable[[], bool] = lambda: False) -> None:
    """Return when the worker is idle, or sooner if `until` says so.

    The window goes on painting. Qt keeps later keys and clicks, in their order, which a dialog would lose.
    """
    while worker.busy and not until():
        worker.wait(_GLANCE_SECONDS)
        if worker.busy:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def computed_aside(worker: Worker, compute: Callable[[], T]) -> T:
    """Call a function on the worker. Unlike a page, it is never dropped: what comes next depends on it."""
    outcomes: list[Future[T]] = []
    hold_input(worker)
    worker.start(compute, outcomes.append)
    hold_input(worker)
    return outcomes[-1].result()

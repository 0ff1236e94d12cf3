"""Waiting for another thread in the middle of a gesture, so that keys take effect in the order they were typed."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

T = TypeVar("T")
_GLANCE_MILLISECONDS = 5
"""How often the wait is looked at. Work on a small tree is over before the first look."""
_ALL_BUT_INPUT = (
    QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents | QEventLoop.ProcessEventsFlag.WaitForMoreEvents
)


def hold_input_while(is_waiting: Callable[[], bool]) -> None:
    """The window goes on painting and hearing from its worker. Qt keeps later keys and clicks, in their order."""
    waker = QTimer()
    waker.start(_GLANCE_MILLISECONDS)
    while is_waiting():
        QApplication.processEvents(_ALL_BUT_INPUT)
    waker.stop()


def computed_aside(compute: Callable[[], T]) -> T:
    """Call a function on another thread. Unlike a page, it cannot be dropped: what comes next depends on it."""
    with ThreadPoolExecutor(1) as executor:
        outcome = executor.submit(copy_context().run, compute)  # with the window's cache
        wait([outcome], _GLANCE_MILLISECONDS / 1000)
        hold_input_while(lambda: not outcome.done())
    return outcome.result()

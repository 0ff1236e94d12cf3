"""Dragging what a tree's verdict depends on: an amount, and the willingness to pay."""

import time

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.bench import Row, median_time
from tests.driver import LEFT, NONE, cells

_PATIENCE = 5


def until_changed(user, canvas, key, shown, step):
    """The median time from a move of a handle until `shown` gives another text, while earlier work may still run."""
    start = canvas.place_of(key)
    QTest.mousePress(canvas, LEFT, NONE, start)

    def move(repeat):
        before = shown()
        deadline = time.monotonic() + _PATIENCE
        QTest.mouseMove(canvas, start + QPoint(step * (repeat + 1), 0))
        while shown() == before:
            assert time.monotonic() < deadline
            time.sleep(0.0005)
            QApplication.processEvents()

    seconds = median_time(move)
    QTest.mouseRelease(canvas, LEFT, NONE, start)
    user.settle()
    return seconds


def rows(user):
    for amount, key in (("margin", "likely"), ("market", "to")):
        user.open("launch")
        page = user.select(amount).page
        seconds = until_changed(user, page.curve, key, lambda page=page: cells(page.users), 10)
        yield Row(f"Drag the launch's {amount}, to two trees' new verdicts", seconds, 0.05)
    page = user.open("side-effect").page
    seconds = until_changed(user, page.evpi, "price", lambda: page.shown.price, 4)
    yield Row("Drag the willingness to pay, to the new verdict and pictures", seconds, 0.05)

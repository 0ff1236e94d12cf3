"""Python's cycle collector, run on the window's thread at times when it will not be felt.

A collection that began on a worker would destroy Qt objects there, which crashes. And a collection stops every
thread for a time that grows with the objects it scans, so new objects are scanned often, a few at a time,
and all of them only in a lull.
"""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from sodesk.drawing.qt.deletion import CONNECTIONS

_TICK_MILLISECONDS = 25
"""What a worker can allocate in this time takes under 10 ms to scan."""
_BUSY_TICKS = 200
"""Between two full collections, at least."""
_QUICK_BLOCKS = 300_000
"""Of memory, beyond those at the start. A full collection of so few takes under 30 ms."""
_SHORT_LULL = 1.0
_LONG_LULL = 30.0
"""Seconds without work, after which the user is taken to be away."""
_GROWTH_BLOCKS = 20_000_000
"""About a gigabyte. If memory grows by this since a full collection, another is worth its pause."""


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        gc.freeze()  # what is loaded by now stays, and need not be scanned
        self._blocks_at_start = sys.getallocatedblocks()
        self._blocks_kept = self._blocks_at_start
        self._last_work = time.monotonic()
        self._busy_ticks = 0
        for interval, collect in ((_TICK_MILLISECONDS, self._collect_new), (1000, self._collect_all_if_due)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(collect)
            timer.start()

    def _collect_new(self) -> None:
        if gc.get_count()[0] > gc.get_threshold()[0] or QApplication.mouseButtons():
            self._last_work = time.monotonic()
            self._busy_ticks += 1
        # Whatever the count says: it is net of what was freed, which may be other objects than the new ones.
        with CONNECTIONS:
            gc.collect(1)

    def _collect_all_if_due(self) -> None:
        if self._busy_ticks > _BUSY_TICKS and self._may_scan_all():
            self._busy_ticks = 0
            with CONNECTIONS:
                gc.collect()
            self._blocks_kept = sys.getallocatedblocks()

    def _may_scan_all(self) -> bool:
        blocks = sys.getallocatedblocks()
        if blocks > self._blocks_kept + _GROWTH_BLOCKS:
            return True
        is_quick = blocks < self._blocks_at_start + _QUICK_BLOCKS
        return time.monotonic() - self._last_work > (_SHORT_LULL if is_quick else _LONG_LULL)

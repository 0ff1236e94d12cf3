"""Deleting Qt objects on the window's thread, while a worker may be making some for an export.

As Qt deletes an object, it holds a lock that all threads share, and calls into Python. A worker that made a connection
just then would hold Python's lock and wait for Qt's, for ever. So the two take turns.
"""

import threading
from functools import cache

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

CONNECTIONS = threading.RLock()
"""Held while objects are deleted, and while a worker has Qt connect any."""


class _Deleter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QEvent) and event.type() == QEvent.Type.DeferredDelete):
            return False
        with CONNECTIONS:
            watched.event(event)
        return True


_deleter = cache(_Deleter)


def delete_later(doomed: QObject) -> None:
    doomed.installEventFilter(_deleter())
    doomed.deleteLater()


def delete_on_close(window: QWidget) -> None:
    window.installEventFilter(_deleter())
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

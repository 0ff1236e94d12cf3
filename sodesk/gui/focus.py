"""Where the keyboard's focus goes."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSplitter,
    QWidget,
)

from sodesk.pictures.canvas import Canvas


def finish_typing(window: QWidget) -> None:
    """What is still being typed counts as entered. The focus stays, or goes to what a closed editor lay over."""
    typed = window.focusWidget()
    if isinstance(typed, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
        if not typed.hasFocus():  # another window is in front
            QApplication.sendEvent(typed, QFocusEvent(QEvent.Type.FocusOut))
        typed.clearFocus()
        while not typed.isVisible() and (parent := typed.parentWidget()):
            typed = parent
        typed.setFocus()


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif isinstance(part, QSplitter):
        for i in range(part.count()):
            yield from _stops(part.widget(i))
    elif part is not None and part.isVisible() and part.isEnabled():
        if Qt.FocusPolicy.TabFocus.value & part.focusPolicy().value:
            yield part
        else:
            for inner in [part.layout()] if part.layout() is not None else part.children():
                yield from _stops(inner) if isinstance(inner, QWidget | QLayout) else ()


def rest(window: QWidget) -> None:
    """On a picture, where no key does harm, once the new page is there."""

    def settle() -> None:
        if window.focusWidget() is window:
            next((stop for stop in _stops(window.layout()) if isinstance(stop, Canvas)), window).setFocus()

    window.setFocus()
    QTimer.singleShot(0, window, settle)


def tab(window: QWidget, forward: bool) -> None:
    """Move in the order of the layouts. Qt's own is that of creation, and pages are made when first shown.

    Qt also asks for this when it hides or disables what has the focus, which must not start typing in some field.
    """
    stops, now = [*_stops(window.layout())][:: 1 if forward else -1], window.focusWidget()
    if now is not None and not (now.isVisible() and now.isEnabled()):
        rest(window)
    elif stops:
        here = next((i for i, stop in enumerate(stops) if now is not None and stop.isAncestorOf(now)), -1)
        reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
        stops[(here + 1) % len(stops)].setFocus(reason)

"""Where the keyboard's focus goes."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTableWidget,
    QWidget,
)

from sodesk.drawing.qt.canvas import Canvas

_ROW = 12
"""Pixels by which the tops of a row's controls may differ."""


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


def _stops(widget: QWidget) -> Iterator[QWidget]:
    """In reading order. Asking the layouts would be exact, but PySide's wrappers of their items outlive them, and crash."""
    if widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not isinstance(widget, QScrollArea):
        yield widget
        if isinstance(widget, QTableWidget):
            choosers = (widget.cellWidget(0, column) for column in range(widget.columnCount()))
            yield from (each for each in choosers if each and not widget.isRowHidden(0))
        return
    inner = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    inner = sorted(
        (each for each in inner if each.isVisible() and each.isEnabled() and not each.isWindow()),
        key=QWidget.y,
    )
    while inner:
        row = [each for each in inner if each.y() < inner[0].y() + _ROW]
        inner = inner[len(row) :]
        for each in sorted(row, key=QWidget.x):
            yield from _stops(each)


def move_up_or_down(control: QWidget, is_down: bool) -> None:
    """To the control of the next row that is nearest across, if there is such a row."""
    window = control.window()

    def corner(widget: QWidget) -> QPoint:
        return widget.mapTo(window, QPoint())

    def rows_ahead(widget: QWidget) -> int:
        below = round((corner(widget).y() - corner(control).y()) / control.height())
        return below if is_down else -below

    ahead = [stop for stop in _stops(window) if rows_ahead(stop) > 0 and not isinstance(stop, QLineEdit)]
    if ahead:
        nearest = min(ahead, key=lambda stop: (rows_ahead(stop), abs(corner(stop).x() - corner(control).x())))
        nearest.setFocus(Qt.FocusReason.TabFocusReason)


def rest(window: QWidget) -> None:
    """On a picture, where no key does harm, once the new page is there."""

    def settle() -> None:
        if window.focusWidget() is window:
            next((stop for stop in _stops(window) if isinstance(stop, Canvas)), window).setFocus()

    window.setFocus()
    QTimer.singleShot(0, window, settle)


def tab(window: QWidget, forward: bool) -> None:
    """Move in reading order. Qt's own is that of creation, and pages are made when first shown.

    Qt also asks for this when it hides or disables what has the focus, which must not start typing in some field.
    """
    now = window.focusWidget()
    if now is not None and not (now.isVisible() and now.isEnabled()):
        rest(window)
        return
    stops = list(_stops(window))
    if not stops:
        return
    if not forward:
        stops.reverse()
    around = (i for i, stop in enumerate(stops) if now is not None and stop.isAncestorOf(now))
    here = stops.index(now) if now in stops else next(around, -1)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(here + 1) % len(stops)].setFocus(reason)

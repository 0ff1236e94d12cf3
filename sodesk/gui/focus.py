"""Where the keyboard's focus goes."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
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


def finish_typing(window: QWidget) -> None:
    """What is still being typed counts as entered. The focus stays, or goes to what a closed editor lay over."""
    typed = QApplication.focusWidget()
    if isinstance(typed, QLineEdit | QPlainTextEdit | QAbstractSpinBox) and window.isAncestorOf(typed):
        typed.clearFocus()
        while not typed.isVisible() and (parent := typed.parentWidget()):
            typed = parent
        typed.setFocus()


def _holds_focus(widget: QWidget) -> bool:
    focused = widget.window().focusWidget()
    return focused is not None and widget.isAncestorOf(focused)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif isinstance(part, QSplitter):
        for i in range(part.count()):
            yield from _stops(part.widget(i))
    elif part is not None and (_holds_focus(part) or (part.isVisible() and part.isEnabled())):
        if Qt.FocusPolicy.TabFocus.value & part.focusPolicy().value:
            yield part
        else:
            for inner in [part.layout()] if part.layout() is not None else part.children():
                yield from _stops(inner) if isinstance(inner, QWidget | QLayout) else ()


def tab(within: QWidget, forward: bool) -> bool:
    """Move in the order of the layouts. Qt's own is that of creation, and pages are made when first shown."""
    stops = [*_stops(within)][:: 1 if forward else -1]
    here = next((i for i, stop in enumerate(stops) if _holds_focus(stop)), -1)
    if stops:
        reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
        stops[(here + 1) % len(stops)].setFocus(reason)
    return bool(stops)

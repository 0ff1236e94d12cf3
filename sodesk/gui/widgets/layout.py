"""Rows, columns, labels and buttons. None of them reads a user's text as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QWidget,
)

from sodesk.drawing.fonts import font
from sodesk.gui.widgets.scale import TEXT

B = TypeVar("B", bound=QAbstractButton)


def escaped(text: str) -> str:
    """For a button, a tab or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def as_tip(text: str) -> str:
    """A tooltip would read plain text as HTML."""
    return f"<p>{html.escape(text)}</p>"


def text_label(text: str = "", pixels: int = 0, bold: bool = False, soft: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setMinimumWidth(1)  # or one long word would widen the window
    if pixels or bold:
        label.setFont(font(pixels or TEXT, bold))
    if soft:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setToolTip(tip)
    if text and not any(map(str.isalnum, text)):  # a symbol tells a screen reader nothing
        result.setAccessibleName(tip)
    result.clicked.connect(lambda: action())
    return result


def primary(control: B) -> B:
    """Fill the one button that is the likely next step."""
    control.setProperty("look", "primary")
    return control


def link(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    """A button that is only its coloured text."""
    result = button(text, action, tip)
    result.setProperty("look", "link")
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    return result


def _box(direction: QBoxLayout.Direction, items: Iterable[Any]) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    caption = None
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(QLabel(item) if isinstance(item, str) else item, stretch)
            if isinstance(caption, str) and not isinstance(item, str) and not item.accessibleName():
                item.setAccessibleName(caption)
        caption = item
    return layout


def row(*items: Any) -> QBoxLayout:
    """Widgets, layouts or captions, each alone or with its stretch. None is empty space."""
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: Any) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def set_stretch(layout: QBoxLayout, widget: QWidget, stretch: int) -> None:
    """Qt's own would lay the whole window out again, even for the stretch that the widget has."""
    index = layout.indexOf(widget)
    if layout.stretch(index) != stretch:
        layout.setStretch(index, stretch)

"""A message above the work, with the answers that it offers."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from sodesk.drawing.qt.deletion import delete_later
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.widgets.scale import GAP, WIDE


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.text = text_label()
        self.buttons: dict[str, QPushButton] = {}
        self._row = row((self.text, 1))
        self._row.setContentsMargins(WIDE, GAP, GAP, GAP)
        self.setLayout(self._row)
        self.hide()

    def say(self, text: str, answers: Mapping[str, Callable[[], object]] | None = None) -> None:
        """No text hides it, and so does any answer."""
        for old in self.buttons.values():
            old.hide()
            delete_later(old)
        offered = (answers or {"Dismiss": lambda: None}) if text else {}
        self.buttons = {
            title: button(title, partial(self._answer, action)) for title, action in offered.items()
        }
        for new in self.buttons.values():
            new.setAutoDefault(True)
            self._row.addWidget(new)
        self.text.setText(text)
        self.setVisible(bool(text))

    def _answer(self, action: Callable[[], object]) -> None:
        self.say("")
        action()

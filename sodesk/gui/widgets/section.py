"""A part of a panel that folds away under its title."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSizePolicy, QToolButton, QWidget

from sodesk.gui.widgets.layout import column, escaped, holding


class Section(QWidget):
    """The essentials come first and start open. The rest start folded."""

    def __init__(self, title: str, *items: QWidget | QLayout, is_open: bool = False) -> None:
        super().__init__()
        self.header = QToolButton(checkable=True, autoRaise=True)
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.body = holding(column(*items))
        self.setLayout(column(self.header, self.body))
        self.set_title(title)
        self.header.toggled.connect(self.set_open)
        self.set_open(is_open)

    def set_title(self, title: str) -> None:
        self.header.setText(escaped(title))
        self.header.setAccessibleName(title)

    def set_open(self, is_open: bool) -> None:
        self.header.setChecked(is_open)
        self.header.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self.body.setVisible(is_open)


def unfold_to(widget: QWidget) -> None:
    """Open every section that the widget is in."""
    holder: QWidget | None = widget
    while holder is not None:
        if isinstance(holder, Section):
            holder.set_open(True)
        holder = holder.parentWidget()

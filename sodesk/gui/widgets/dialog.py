"""A dialog that stays open, and says why, until what was entered makes sense."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QPushButton, QWidget

from sodesk.drawing.qt.deletion import delete_on_close
from sodesk.gui.widgets.focus import tab
from sodesk.gui.widgets.layout import column, text_label
from sodesk.gui.widgets.scale import GAP, WIDE
from sodesk.scenario.faults import Fault

DATA_FILES = "*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods"
"""For a file dialog: the tables that observations are read from."""


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        on_slide = parent.window().graphicsProxyWidget()  # where it would become part of the picture
        super().__init__(on_slide.scene().views()[0] if on_slide else parent)
        self.setWindowTitle(title)
        delete_on_close(self)
        self.setMinimumWidth(380)
        self.problem = text_label()
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *items: Any) -> None:
        layout = column(*items, self.problem, self.buttons)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        self.setLayout(layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(True)  # so that Enter presses the one in focus

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab(self, forward)
        return True

    def browse(self, read: Callable[[Path], None]) -> None:
        """Ask for a table of data."""
        chosen, _ = QFileDialog.getOpenFileName(
            self, "Open data", filter=f"Tables ({DATA_FILES});;All files (*)"
        )
        if chosen:
            read(Path(chosen))

    def finish(self) -> None:
        """Carry out what was entered, or raise a Fault."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.finish()
        except Fault as fault:
            self.problem.setText(fault.sentence)
        else:
            super().accept()

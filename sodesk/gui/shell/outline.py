"""The list of the scenario's items, with a mark on each that a fault blocks."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.qt.fonts import font
from sodesk.gui.shell.registry import OVERVIEW, SECTIONS
from sodesk.gui.widgets.layout import as_tip
from sodesk.gui.workspace.document import Document
from sodesk.scenario.check import fault_of, own_faults

_ADDRESS = Qt.ItemDataRole.UserRole


class Outline(QListWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Outline")
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(2)
        self.viewport().setAutoFillBackground(False)
        self._document = document
        self._shown: object = None
        self.currentItemChanged.connect(lambda item: document.select(item.data(_ADDRESS)) if item else None)

    def offer(self, rename: QAction, delete: QAction) -> None:
        """Put these in the context menu, and on F2 and Delete (Backspace on a Mac) while the list has the focus."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([rename, delete])
        for action, key in ((rename, "F2"), (delete, "Delete"), (delete, "Backspace")):
            QShortcut(QKeySequence(key), self, action.trigger).setContext(Qt.ShortcutContext.WidgetShortcut)

    def refresh(self) -> None:
        document, theme = self._document, theme_of(self)
        scenario = document.committed
        rows: list[tuple[str, str | None, str]] = [
            (OVERVIEW.heading, "", str(next(own_faults(scenario), "")))
        ]
        for section, entry in SECTIONS.items():
            names = scenario.section(section)
            rows += [(entry.heading.upper(), None, "")] * bool(names)
            rows += [
                (f"  {name}", f"{section}.{name}", str(fault_of(scenario, section, name) or ""))
                for name in names
            ]
        with QSignalBlocker(self):
            if (rows, theme) != self._shown:
                self._shown = rows, theme
                self.clear()
                for text, address, fault in rows:
                    item = QListWidgetItem(f"{text}  ⚠" if fault else text, self)
                    item.setData(_ADDRESS, address)
                    if address is None:
                        item.setFlags(Qt.ItemFlag.NoItemFlags)
                        item.setFont(font(11, True))
                    elif fault:
                        item.setForeground(QColor(theme.fault))
                        item.setToolTip(as_tip(fault))
            addresses = [address for _, address, _ in rows]
            self.setCurrentRow(
                addresses.index(document.view.selected) if document.view.selected in addresses else 0
            )

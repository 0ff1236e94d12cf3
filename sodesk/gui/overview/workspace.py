"""The Overview: the scenario's title and notes, a card for each item, and the ways to add one."""

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPalette

from sodesk.gui.overview.beginnings import AddRow, Beginnings
from sodesk.gui.overview.cards import Cards
from sodesk.gui.widgets.layout import button, column, row, text_label
from sodesk.gui.widgets.notes import Notes
from sodesk.gui.widgets.scale import GAP, TIGHT
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.cards import card_addresses
from sodesk.scenario.amounts.correlation_edits import strays
from sodesk.scenario.check import fault_of, own_faults
from sodesk.scenario.edits import put
from sodesk.scenario.trees.names import fault_text

_MOST_FAULTS = 4
_MOST_NOTES_HEIGHT = 120
"""Pixels. Longer notes scroll, so that the cards stay in sight."""


class OverviewWorkspace(Workspace):
    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.faults = text_label()
        """Those that belong to no item, and so to no card."""
        self.faults.setForegroundRole(QPalette.ColorRole.BrightText)
        self.remove_strays = button("Remove the correlations of missing amounts", self._remove_strays)
        self.notes = Notes()
        self.notes.document().setDocumentMargin(0)
        self.notes.document().documentLayout().documentSizeChanged.connect(self._fit_notes)
        self.cards = Cards(document, worker)
        self.beginnings = Beginnings(document)
        self.beginnings.hide()  # together with the cards, it would make the window taller
        self.add = AddRow(document)
        layout = column(
            self.faults,
            row(self.remove_strays, None),
            self.notes,
            (self.cards, 1000),
            self.add,
            self.beginnings,
            None,
        )
        layout.setSpacing(GAP + TIGHT)
        self.body.setLayout(layout)

    def _remove_strays(self) -> None:
        edits = [put(("correlations", name), None) for name in strays(self.document.scenario)]
        self.document.edit("remove correlations", edits)

    def _fit_notes(self, size: QSizeF) -> None:
        self.notes.setFixedHeight(min(round(size.height()) + 2, _MOST_NOTES_HEIGHT))

    def draw(self, glide: bool) -> None:
        scenario = self.document.scenario
        is_empty = not card_addresses(scenario)
        if is_empty:
            title = scenario.title or "What would you like to work out?"
            self.verdict.setText(f"{title}\nChoose a way to begin. You can add any of the others later.")
        else:
            title = scenario.title or "Untitled scenario"
            self.verdict.setText(f"{title}\nEach card has an item’s answer. Click one to see why.")
        of_strays = [fault_of(scenario, "correlations", name) for name in strays(scenario)]
        self.remove_strays.setVisible(bool(of_strays))
        found = filter(None, [*of_strays, *own_faults(scenario)])
        faults = list(dict.fromkeys(f"⚠ {fault_text(scenario, fault)}" for fault in found))
        self.faults.setText("\n".join(faults[:_MOST_FAULTS]))
        self.faults.setVisible(bool(faults))
        self.notes.show_markdown(scenario.notes)
        self.notes.setVisible(bool(scenario.notes))
        shown = {self.beginnings: is_empty, self.add: not is_empty, self.cards: not is_empty}
        for part in sorted(shown, key=shown.__getitem__):  # hide first, so that the window need not grow
            part.setVisible(shown[part])
        self.cards.refresh()

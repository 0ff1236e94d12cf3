"""The buttons under a live step, which add the class's throws to the scenario."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QWidget

from sodesk.drawing.qt.deletion import delete_later
from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.lessons.document import SlideDocument
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.widgets.scale import WIDE
from sodesk.gui.workspace.document import Document
from sodesk.scenario.lessons.steps import needed_by
from sodesk.scenario.view import ViewState

_IMPORTED_INTO = ("beliefs", "groups")
"""Any other item's data go to the belief that is chosen."""


class Throws(QWidget):
    def __init__(self, home: Document) -> None:
        super().__init__()
        self._home = home
        self._address = ""
        self.belief = Choice("Belief to observe", lambda _: self.show_item(self._address))
        self.observe = ObserveBar(home, columns=6, pixels=480, is_own_page=True)
        self.data = button("Import…", self._import, "Paste the class’s throws, or read them from a file")
        self.data.setMinimumHeight(30)
        layout = row(self.belief, (self.observe, 1), self.observe.batch, self.data)
        layout.setContentsMargins(WIDE, 0, WIDE, 0)
        self.setLayout(layout)
        for each in (*self.observe.buttons, *self.findChildren(QAbstractButton)):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still goes on after a click
        self.hide()

    def offer_keys(self, window: QWidget) -> None:
        """For a window that has no menus."""
        QShortcut(QKeySequence("Ctrl+I"), window, lambda: self._import() if self.isVisible() else None)

    def show_item(self, address: str) -> None:
        """For the beliefs that this item draws on. With none, or with no item, it hides."""
        scenario = self._home.committed
        self._address = address
        section, _, name = address.partition(".")
        needed = needed_by(scenario, (section, name)) if scenario.section_of(address) else ()
        names = list(dict.fromkeys(str(each) for kind, each in needed if kind == "beliefs"))
        self.setVisible(bool(names))
        if names:
            self.belief.show_text(names, self.belief.currentText())
            self.belief.setVisible(section != "beliefs")
            self.observe.show_belief(self.belief.currentText())

    def _import(self) -> None:
        from sodesk.gui.beliefs.data import DataDialog  # loaded late, so that the first window opens sooner

        is_own = self._address.partition(".")[0] in _IMPORTED_INTO
        target = ViewState(selected=self._address if is_own else f"beliefs.{self.belief.currentText()}")
        document = SlideDocument(self, self._home)  # so that the window stays on the lesson
        document.look_at(self._home.committed, target, is_live=True)
        self._home.changed.connect(document.follow)
        dialog = DataDialog(self, document)
        dialog.finished.connect(lambda: delete_later(document))
        dialog.open()

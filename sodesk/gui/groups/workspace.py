"""The Group workspace. Its buttons observe the member that is marked."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication

from sodesk.gui.beliefs.data import DataDialog
from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.groups.views import AlikeView, FairView, HelpedView, NewMemberView, PooledView
from sodesk.gui.widgets.inputs import Choice
from sodesk.gui.widgets.layout import button, row
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import tools
from sodesk.pages.groups.kind import KIND
from sodesk.pages.groups.shared import MemberSettings


def marked_member(document: Document) -> str | None:
    """Of the selected group: the one that was picked, or else the first."""
    members = document.scenario.groups[document.name].members
    picked = MemberSettings.saved(document.view.settings).member
    return picked if picked in members else next(iter(members), None)


class GroupWorkspace(PagedWorkspace):
    KIND = KIND
    VIEWS = (AlikeView, PooledView, FairView, HelpedView, NewMemberView)

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.member = Choice("Member to observe", lambda i: document.adjust(member=self.member.itemText(i)))
        self.member.setToolTip("The buttons and the number keys add observations to this member")
        self.observe = ObserveBar(document, columns=6, pixels=500, is_own_page=True)
        self.data = button("Import…", self._add_data, "Paste or open a table with a row for each member")
        self.data.setMinimumHeight(30)
        QShortcut(
            QKeySequence.StandardKey.Paste, self, lambda: self._add_data(QApplication.clipboard().text())
        )
        self.below.addWidget(tools(row(self.member, (self.observe, 1), self.observe.batch, self.data)))

    def draw(self, glide: bool) -> None:
        document = self.document
        member = marked_member(document)
        if member is not None and member in document.scenario.beliefs:
            self.member.show_text(document.scenario.groups[document.name].members, member)
            self.observe.show_belief(member)
        super().draw(glide)

    def _add_data(self, text: str = "") -> None:
        DataDialog(self, self.document, text=text).open()

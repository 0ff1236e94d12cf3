"""The Utility workspace."""

from sodesk.gui.utilities.curve import CurveView
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.tabs import PagedWorkspace


class UtilityWorkspace(PagedWorkspace):
    PAGES = {"Utility": CurveView}  # noqa: RUF012

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.tabs.hide()

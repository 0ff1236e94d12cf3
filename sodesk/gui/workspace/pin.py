"""Compare with a pinned scenario: the same page is computed for it, and is set beside the present one."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject

from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.page import Page
from sodesk.pages.pin import ABSENT, compared


class Pin(QObject):
    def __init__(self, view: ItemView) -> None:
        super().__init__(view)
        self._view = view
        self._worker = Worker(self)
        self._asked: object = None
        """The view state for which the pinned page was last asked for."""
        self._page: Page | None = None
        view.drawn.connect(self._follow)

    def _follow(self) -> None:
        document = self._view.document
        workspace = self._view.workspace
        state = document.view
        asked = (id(state.pinned), state.selected, state.settings)
        if asked != self._asked:
            self._asked = asked
            self._page = None
            self._worker.cancel()
            if (
                state.pinned
                and state.pinned.section_of(state.selected)
                and isinstance(workspace, PagedWorkspace)
            ):
                page_type = workspace.page_type
                settings = page_type.settings.saved(state.settings)
                compute = partial(page_type.compute, state.pinned, document.name, settings, pictures=True)
                self._worker.request(compute, self._receive)
        self._show()

    def _receive(self, outcome: Future[Page]) -> None:
        self._page = outcome.result()
        self._show()

    def _show(self) -> None:
        workspace = self._view.workspace
        if not isinstance(workspace, PagedWorkspace):
            return
        pictures = self._page.pictures if self._page else {}
        for title, canvas in workspace.page.canvases.items():
            canvas.show_pinned(pictures[title].scene if title in pictures else None)
        state = self._view.document.view
        workspace.pinned.setVisible(state.pinned is not None)
        if state.pinned and not state.pinned.section_of(state.selected):
            workspace.pinned.setText(ABSENT)
        elif self._page and workspace.shown:
            workspace.pinned.setText(compared(self._page, workspace.shown))

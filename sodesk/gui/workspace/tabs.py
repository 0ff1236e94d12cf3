"""A workspace with a tab for each page of a kind of item. A page's pictures go in the middle, and its controls in the panel."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from PySide6.QtGui import QKeySequence, QShortcut

from sodesk.gui.widgets.layout import column
from sodesk.gui.widgets.scale import GAP, TIGHT, WIDE
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.page_tabs import PageTabs
from sodesk.gui.workspace.page_view import PageView, PlainView
from sodesk.gui.workspace.worker import Worker
from sodesk.gui.workspace.workspace import Workspace, tools
from sodesk.pages.types import AnyPageType, ItemKind


class PagedWorkspace(Workspace):
    """A page's view is made when the page is first shown."""

    KIND: ClassVar[ItemKind]
    VIEWS: ClassVar[Sequence[type[PageView[Any, Any]]]]
    """For the pages that have controls or a layout of their own. Any other gets a `PlainView`."""

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.verdict.keep_room()
        self.tabs = PageTabs()
        self.tabs.chosen.connect(self._turn_to)
        QShortcut(QKeySequence("Ctrl+PgDown"), self, lambda: self.tabs.step(1))
        QShortcut(QKeySequence("Ctrl+PgUp"), self, lambda: self.tabs.step(-1))
        self.column.insertWidget(0, tools(self.tabs))
        if len(self.KIND.pages) > 1:
            self.column.setContentsMargins(WIDE, TIGHT, WIDE, GAP)
        else:
            self.tabs.hide()
        self._subject: object = None
        self._views: dict[str, PageView[Any, Any]] = {}
        self._middle = column()
        self._controls = column()
        self.controls.setLayout(self._controls)
        self.below = column()
        """For what all the pages share."""
        self.body.setLayout(column((self._middle, 1), self.below))

    @property
    def page_type(self) -> AnyPageType:
        return self.KIND.left_on(self.document.view.settings)

    @property
    def offered(self) -> list[AnyPageType]:
        """The pages that apply to the selected item, and the one that is shown even if it does not."""
        document = self.document
        shown = self.page_type
        return [
            page
            for page in self.KIND.pages
            if page is shown or page.applies is None or page.applies(document.scenario, document.name)
        ]

    @property
    def method(self) -> str:
        return self.page_type.whole_method

    @property
    def page(self) -> PageView[Any, Any]:
        return self._view_of(self.page_type)

    def build_ahead(self, view: Mapping[str, object]) -> None:
        self._view_of(self.KIND.left_on(view))

    def _view_of(self, page_type: AnyPageType) -> PageView[Any, Any]:
        if page_type.id not in self._views:
            own = next((view for view in self.VIEWS if view.TYPE is page_type), None)
            view = own(self) if own else PlainView(self, page_type)
            self._views[page_type.id] = view
            self._middle.addWidget(view)
            self._controls.addWidget(view.controls)
        return self._views[page_type.id]

    def _turn_to(self, page_id: str) -> None:
        if page_id != self.page_type.id:
            self.document.adjust(page=page_id)

    def refresh(self, glide: bool) -> None:
        if not self.document.is_previewing:
            self.tabs.show_pages(self.offered, self.page_type)
        subject = (self.document.source.name, self.document.name, self.page_type.id)
        if subject != self._subject:
            self._subject = subject
            self.verdict.start_afresh()
        shown = self.page
        # The others are hidden first, so that two never share the room.
        for view in sorted(self._views.values(), key=lambda view: view is shown):
            view.setVisible(view is shown)
            view.controls.setVisible(view is shown)
        self.setFocusProxy(shown)
        shown.show_controls()
        super().refresh(glide)

    def draw(self, glide: bool) -> None:
        self.page.draw(glide)

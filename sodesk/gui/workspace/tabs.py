"""A workspace with tabs. Each page has its pictures in the middle and its controls in the panel."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabBar, QWidget

from sodesk.gui.widgets.layout import column
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.jobs import Worker
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.workspace import Workspace, tools


class Page(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.document = workspace, workspace.document
        self.controls = QWidget()

    def show_controls(self) -> None:
        """Called even when the item has a fault, since the controls may be what mends it."""

    def draw(self, glide: bool) -> None:
        raise NotImplementedError


class PagedWorkspace(Workspace):
    """Pages are made when they are first shown."""

    PAGES: ClassVar[Mapping[str, Callable[[Workspace], "Page | PageView[Any, Any]"]]]

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document, worker)
        self.tabs = QTabBar(expanding=False, documentMode=True)
        self.tabs.setAccessibleName("Pages")
        for title in self.PAGES:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._turn_to)
        for key, step in (("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1)):
            QShortcut(
                QKeySequence(key), self, lambda step=step: self._turn_to(self.tabs.currentIndex() + step)
            )
        self.column.insertWidget(0, tools(self.tabs))
        self._made: dict[str, Page | PageView[Any, Any]] = {}
        self.pages, self._controls = column(), column()
        self.controls.setLayout(self._controls)
        self.below = column()
        """For what all the pages share."""
        self.body.setLayout(column((self.pages, 1), self.below))

    @property
    def _title(self) -> str:
        title = self.document.view.setting("page", "")
        return title if title in self.PAGES else next(iter(self.PAGES))

    @property
    def page(self) -> Page | PageView[Any, Any]:
        if self._title not in self._made:
            page = self._made[self._title] = self.PAGES[self._title](self)
            self.pages.addWidget(page)
            self._controls.addWidget(page.controls)
        return self._made[self._title]

    def _turn_to(self, index: int) -> None:
        if (title := self.tabs.tabText(index % self.tabs.count())) != self._title:
            self.document.adjust(page=title)

    def refresh(self, glide: bool) -> None:
        self.tabs.setCurrentIndex(list(self.PAGES).index(self._title))
        shown = self.page
        for page in sorted(self._made.values(), key=lambda page: page is shown):
            page.setVisible(page is shown)
            page.controls.setVisible(page is shown)
        self.setFocusProxy(shown)
        shown.show_controls()
        super().refresh(glide)

    def draw(self, glide: bool) -> None:
        self.page.draw(glide)

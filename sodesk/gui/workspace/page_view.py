"""The widget that shows one page. It computes nothing: it has the worker make the page, and lays out the result."""

from functools import partial
from typing import Generic

from PySide6.QtWidgets import QLabel, QWidget

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import column, row, text_label
from sodesk.gui.workspace.workspace import Workspace
from sodesk.pages.page import Blocked, Page
from sodesk.pages.settings import Settings
from sodesk.pages.types import P, PageType, S


class PageView(QWidget, Generic[S, P]):
    """A subclass lays out its canvases, grids and remarks, and adds the controls and gestures of its page.

    Whatever was made by `add_canvas`, `add_grid` and `add_remark` is filled from each new page, and is hidden
    where the page has nothing of that name.
    """

    TYPE: PageType[S, P]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.body)  # a later change of parent would style all of it again
        self.workspace = workspace
        self.document = workspace.document
        self.controls = QWidget()
        """Shown in the panel."""
        self.shown: P | None = None
        """The latest page. While the worker is busy it is older than the document."""
        self.canvases: dict[str, Canvas] = {}
        self._grids: dict[str, Grid] = {}
        self._remarks: dict[str, QLabel] = {}

    def add_canvas(self, title: str, canvas: Canvas | None = None) -> Canvas:
        return self.canvases.setdefault(title, canvas or Canvas(title))

    def add_grid(self, title: str, most_rows: int = 8, wide_first: bool = False) -> Grid:
        return self._grids.setdefault(title, Grid(title, most_rows, wide_first))

    def add_remark(self, name: str, label: QLabel | None = None) -> QLabel:
        return self._remarks.setdefault(name, label or text_label())

    @property
    def settings(self) -> S:
        """As they are saved for the selected item. `Document.adjust` changes them."""
        return self.TYPE.settings.saved(self.document.view.settings)

    def show_controls(self) -> None:
        """Show the settings and the scenario's inputs. Called even under a fault, which the controls may mend."""

    def show_page(self, page: P, glide: bool) -> None:
        """A subclass adds the controls that depend on what was computed."""
        for title, canvas in self.canvases.items():
            canvas.show_if_any(page.pictures[title].scene if title in page.pictures else None, glide)
        for title, grid in self._grids.items():
            grid.setVisible(title in page.tables)
            if table := page.tables.get(title):
                grid.show_rows(table.headings, table.rows, coloured=table.coloured)
        for name, label in self._remarks.items():
            label.setText(page.remarks.get(name, ""))
            label.setVisible(bool(label.text()))

    def hide_words(self) -> None:
        """Leave the pictures alone, until the page is next drawn."""
        for each in (*self._grids.values(), *self._remarks.values()):
            each.hide()

    def show_blocked(self, page: Blocked) -> None:
        """Called in place of `show_page`. The controls stay in sight, since they may be what mends it."""

    def draw(self, glide: bool) -> None:
        document = self.document
        compute = partial(self.TYPE.compute, document.scenario, document.name, self.settings, pictures=True)
        self.workspace.later(compute, partial(self._receive, glide), *self.canvases.values())

    def _receive(self, glide: bool, page: P | Blocked) -> None:
        if isinstance(page, Blocked):
            self.show_blocked(page)
        else:
            self.shown = page
            self.show_page(page, glide)
        self.workspace.show_verdict(page)


class PlainView(PageView[Settings, Page]):
    """For a page that needs no controls: its pictures side by side, and then its remarks and its tables."""

    def __init__(self, workspace: Workspace, page_type: PageType[Settings, Page]) -> None:
        super().__init__(workspace)
        self.TYPE = page_type
        self._pictures = row()
        self._below = column()
        self.setLayout(column((self._pictures, 100), self._below, None))

    def show_page(self, page: Page, glide: bool) -> None:
        for title in page.pictures:
            if title not in self.canvases:
                self._pictures.addWidget(self.add_canvas(title))
        for name in page.remarks:
            if name not in self._remarks:
                self._below.addWidget(self.add_remark(name))
        for title in page.tables:
            if title not in self._grids:
                self._below.addWidget(self.add_grid(title))
        super().show_page(page, glide)

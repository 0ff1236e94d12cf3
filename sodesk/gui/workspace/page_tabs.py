"""The row of tabs over an item's pages. Its last tab opens a menu of those that have no tab of their own."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QTabBar

from sodesk.drawing.qt.deletion import delete_later
from sodesk.gui.widgets.layout import escaped
from sodesk.pages.types import AnyPageType

_MOST_TABS = 6
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_MENU_KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Return)


class PageTabs(QTabBar):
    """It only reports what the user asks for. `show_pages` says which page is shown."""

    chosen = Signal(str)
    """A page's id."""

    def __init__(self) -> None:
        super().__init__(expanding=False, drawBase=False, usesScrollButtons=False)
        self.setAccessibleName("Pages")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.more = QMenu(self, toolTipsVisible=True)
        self.tabbed: list[AnyPageType] = []
        self.under_more: list[AnyPageType] = []
        self._shown: AnyPageType | None = None

    def show_pages(self, pages: Sequence[AnyPageType], shown: AnyPageType) -> None:
        tabbed = [page for page in pages if not page.under_more][:_MOST_TABS]
        under_more = [page for page in pages if page not in tabbed]
        if (tabbed, under_more, shown) == (self.tabbed, self.under_more, self._shown):
            return
        self.tabbed = tabbed
        self.under_more = under_more
        self._shown = shown
        tabs = [(page.title, page.about) for page in tabbed]
        if shown in under_more:
            tabs.append((f"{shown.title} ▾", shown.about))
        elif under_more:
            tabs.append(("More ▾", "More questions to ask of this item"))
        self._show_tabs(tabs)
        self.setCurrentIndex(tabbed.index(shown) if shown in tabbed else len(tabbed))
        for action in self.more.actions():
            self.more.removeAction(action)
            delete_later(action)  # it may be the one that asked for this page
        for page in under_more:
            self.more.addAction(escaped(page.title), partial(self.chosen.emit, page.id)).setToolTip(
                page.about
            )

    def _show_tabs(self, tabs: Sequence[tuple[str, str]]) -> None:
        while self.count() > len(tabs):
            self.removeTab(self.count() - 1)
        for index, (title, tip) in enumerate(tabs):
            if index == self.count():
                self.addTab("")
            self.setTabText(index, escaped(title))
            self.setTabToolTip(index, tip)

    def step(self, by: int) -> None:
        """To the next page or the one before, through those under More too."""
        pages = [*self.tabbed, *self.under_more]
        if self._shown:
            self.chosen.emit(pages[(pages.index(self._shown) + by) % len(pages)].id)

    def _open_more(self) -> None:
        self.more.popup(self.mapToGlobal(self.tabRect(len(self.tabbed)).bottomLeft()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if index == len(self.tabbed):
            self._open_more()
        elif index >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.chosen.emit(self.tabbed[index].id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            self.step(_STEPS[key])
        elif key in _MENU_KEYS and self.under_more:
            self._open_more()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

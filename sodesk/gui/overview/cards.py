"""The scenario's items as cards. Only those in or near the view are computed and painted, so hundreds cost no more."""

import math
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QSizeF,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sodesk.drawing.fonts import elided, font, metrics
from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.qt.thumbnail import thumbnail
from sodesk.drawing.theme import Theme
from sodesk.gui.widgets.layout import as_tip
from sodesk.gui.widgets.scale import LARGE_TEXT, RADIUS, SMALL_TEXT, TEXT
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.cards import Answer, answer_of, card_addresses, kind_text
from sodesk.scenario.models import Scenario

Index = QModelIndex | QPersistentModelIndex

_LEAST_WIDTH = 240
_HEIGHT = 226
"""Pixels of a card, with the gap to its neighbours."""
_GAP = 12
_PADDING = 14
_PICTURE_TOP = 42
_PICTURE_HEIGHT = 78
_STALE_OPACITY = 0.45
_NO_PARENT = QModelIndex()


@dataclass
class _Computed:
    scenario: Scenario
    """The one that it answers for. After an edit it is shown dimmed, until its successor comes."""
    answer: Answer
    picture: QPixmap | None = None
    painted_for: tuple[QSize, float, Theme] | None = None


class _Items(QAbstractListModel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.scenario = document.scenario
        self.addresses: list[str] = []
        self.computed: dict[str, _Computed] = {}

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.addresses)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        address = self.addresses[index.row()]
        name = address.partition(".")[2]
        if role == Qt.ItemDataRole.DisplayRole:
            return name
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self._description(address)
        if role == Qt.ItemDataRole.ToolTipRole:
            return "".join(map(as_tip, [name, *self._description(address).splitlines()]))
        return None

    def _description(self, address: str) -> str:
        computed = self.computed.get(address)
        return f"{computed.answer.about}\n{computed.answer.verdict}" if computed else kind_text(address)

    def is_current(self, address: str) -> bool:
        return address in self.computed and self.computed[address].scenario is self.scenario


def _wrapped(text: str, area: QRect) -> list[str]:
    """As many lines as the area holds. The last ends in "…" if there is more."""
    measure = metrics(TEXT, False)
    most = area.height() // math.ceil(measure.lineSpacing())
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and len(lines) < most and measure.horizontalAdvance(longer) > area.width():
            lines.append(word)
        else:
            lines[-1] = longer
    return [elided(line, TEXT, False, area.width())[0] for line in lines]


class _CardPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, items: _Items) -> None:
        super().__init__(view)
        self._view = view
        self._items = items

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme = theme_of(self._view)
        address = self._items.addresses[index.row()]
        computed = self._items.computed.get(address)
        card = self._view.visualRect(index).adjusted(1, 1, -_GAP, -_GAP)
        has_focus = self._view.hasFocus() and index == self._view.currentIndex()
        outline = theme.fault if computed and computed.answer.is_fault else theme.rule
        if has_focus or option.state & QStyle.StateFlag.State_MouseOver:
            outline = theme.accent
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(outline), 2 if has_focus else 1))
        painter.drawRoundedRect(card.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        inside = card.adjusted(_PADDING, _PADDING - 2, -_PADDING, -_PADDING // 2)
        _write(
            painter, inside, computed.answer.about if computed else kind_text(address), theme.soft, SMALL_TEXT
        )
        _write(painter, inside.adjusted(0, 17, 0, 0), index.data(), theme.ink, LARGE_TEXT, bold=True)
        below = inside.adjusted(0, _PICTURE_TOP, 0, 0)
        if computed is None:
            _write(painter, below, "Working…", theme.soft, TEXT)
        else:
            painter.setOpacity(1 if self._items.is_current(address) else _STALE_OPACITY)
            self._paint_answer(painter, below, computed, theme)
        painter.restore()

    def _paint_answer(self, painter: QPainter, area: QRect, computed: _Computed, theme: Theme) -> None:
        answer = computed.answer
        if answer.scene:
            size = QSize(area.width(), _PICTURE_HEIGHT)
            ratio = self._view.devicePixelRatioF()
            if computed.picture is None or computed.painted_for != (size, ratio, theme):
                computed.picture = thumbnail(answer.scene, QSizeF(size), ratio, theme)
                computed.painted_for = (size, ratio, theme)
            painter.drawPixmap(area.topLeft(), computed.picture)
            area = area.adjusted(0, _PICTURE_HEIGHT + 6, 0, 0)
        painter.setFont(font(TEXT))
        painter.setPen(QColor(theme.fault if answer.is_fault else theme.ink))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, "\n".join(_wrapped(answer.headline, area)))


def _write(painter: QPainter, area: QRect, line: str, colour: str, pixels: int, bold: bool = False) -> None:
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    shown, _ = elided(" ".join(line.split()), pixels, bold, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignTop, shown)


class Cards(QListView):
    """A click or Enter opens an item. It is no taller than its cards, so that what follows stays near them."""

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__()
        self._document = document
        self._worker = worker
        self._token = document.token
        self._items = _Items(document)
        self._items.setParent(self)
        self._computing = ""
        """The address of the card that the worker was last given."""
        self._across = 1
        self.setAccessibleName("Items")
        self.setModel(self._items)
        self.setItemDelegate(_CardPainter(self, self._items))
        self.setFlow(self.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFrameShape(self.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)
        self.verticalScrollBar().valueChanged.connect(self._compute_next)

    def refresh(self) -> None:
        items = self._items
        addresses = card_addresses(self._document.scenario)
        if self._token != self._document.token:
            self._token = self._document.token
            items.computed = {}
            self.scrollToTop()
        items.scenario = self._document.scenario
        if addresses != items.addresses:
            items.beginResetModel()
            items.addresses = addresses
            items.computed = {at: items.computed[at] for at in addresses if at in items.computed}
            items.endResetModel()
        self._computing = ""
        self._fit()
        self.viewport().update()
        self._compute_next()

    def _open(self, index: QModelIndex) -> None:
        self._document.select(self._items.addresses[index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._compute_next)

    def _fit(self) -> None:
        """Qt wraps a row that would reach the scroll bar's room, even while there is no scroll bar."""
        room = self.width() - self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent) - 4
        self._across = max(room // _LEAST_WIDTH, 1)
        self.setGridSize(QSize(room // self._across, _HEIGHT))
        rows = -(-len(self._items.addresses) // self._across)
        self.setMaximumHeight(rows * _HEIGHT + 2)
        self.verticalScrollBar().setSingleStep(_HEIGHT // 8)

    def _wanted(self) -> list[str]:
        """The cards in view and then the row below, that have no current answer."""
        top = self.verticalScrollBar().value()
        first_row = top // _HEIGHT
        last_row = (top + self.height()) // _HEIGHT + 1
        near = self._items.addresses[first_row * self._across : (last_row + 1) * self._across]
        return [address for address in near if not self._items.is_current(address)]

    def _compute_next(self) -> None:
        """The worker is every workspace's, so it is left alone once an item is selected."""
        if self._document.section or self._document.scenario is not self._items.scenario:
            return
        wanted = self._wanted()
        if wanted and self._computing not in wanted:
            self._computing = wanted[0]
            scenario = self._items.scenario
            self._worker.start(
                partial(answer_of, scenario, wanted[0]), partial(self._receive, scenario, wanted[0])
            )

    def _receive(self, scenario: Scenario, address: str, outcome: Future[Answer]) -> None:
        answer = outcome.result()
        if isinstance(answer, Answer) and scenario is self._items.scenario:  # and not an interim page
            self._items.computed[address] = _Computed(scenario, answer)
            index = self._items.index(self._items.addresses.index(address))
            self._items.dataChanged.emit(index, index)
            self._compute_next()

"""The rows of the list of items, and how each is painted."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from sodesk.drawing.fonts import font, metrics
from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.theme import Theme
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.widgets.icons import ICON_PIXELS, icon
from sodesk.gui.widgets.scale import GAP, RADIUS, SMALL_TEXT, TEXT, TIGHT
from sodesk.scenario.models import Scenario

OVERVIEW = "Overview"
_HEIGHT = 28
_INDENT = 14
_HOVER_OPACITY = 0.06


class Row(NamedTuple):
    text: str
    address: str | None
    """None for a heading, and empty for the overview."""
    is_nested: bool = False
    holds: int = 0
    """How many items are nested under it."""
    is_unfolded: bool = False


def nested_rows(scenario: Scenario, holders: Mapping[str, str], unfolded: Collection[str]) -> list[Row]:
    """`holders` gives the address that a belief is listed under, and `unfolded` the addresses of those that show theirs."""
    under: dict[str, list[Row]] = {}
    for belief in scenario.beliefs:
        if belief in holders:
            under.setdefault(holders[belief], []).append(Row(belief, f"beliefs.{belief}", True))
    rows = [Row(OVERVIEW, "")]
    for section, listed in SECTIONS.items():
        names = [name for name in scenario.section(section) if section != "beliefs" or name not in holders]
        if names:
            rows.append(Row(listed.heading, None))
        for name in names:
            address = f"{section}.{name}"
            held = under.get(address, ())
            rows.append(Row(name, address, False, len(held), address in unfolded))
            if address in unfolded:
                rows += held
    return rows


def matching_rows(scenario: Scenario, wanted: str) -> list[Row]:
    """The items whose names hold every word that is wanted. None is nested."""
    words = wanted.casefold().split()
    rows = []
    for section, listed in SECTIONS.items():
        names = [name for name in scenario.section(section) if all(word in name.casefold() for word in words)]
        if names:
            rows.append(Row(listed.heading, None))
            rows += [Row(name, f"{section}.{name}") for name in names]
    return rows or [Row("No name matches", None)]


def fold_handle(row: Row, box: QRect) -> QRect:
    """Where a row that holds others has their count and its arrow."""
    width = round(metrics(SMALL_TEXT, False).horizontalAdvance(f"{row.holds:,}")) + ICON_PIXELS + GAP
    return QRect(box.right() - width, box.top(), width, box.height())


def paint_ground(painter: QPainter, option: QStyleOptionViewItem, theme: Theme) -> None:
    """Behind a row that is selected, or is under the pointer."""
    if option.state & QStyle.StateFlag.State_Selected:
        ground = QColor(theme.tint)
    elif option.state & QStyle.StateFlag.State_MouseOver:
        ground = QColor(theme.ink)
        ground.setAlphaF(_HOVER_OPACITY)
    else:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), RADIUS, RADIUS)


def paint_line(
    painter: QPainter, box: QRect, text: str, colour: str, pixels: int, bold: bool = False
) -> None:
    """A long text loses its middle, since names in a series differ at their ends."""
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    shown = metrics(pixels, bold).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


def paint_icon(painter: QPainter, left: int, box: QRect, name: str, colour: str) -> None:
    icon(name, colour).paint(painter, QRect(left, box.top(), ICON_PIXELS, box.height()))


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.rows: Sequence[Row] = ()
        self.faults: dict[str, str] = {}
        """By address; empty for an item that has none."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(1, _HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        row = self.rows[index.row()]
        theme = theme_of(self._view)
        painter.save()
        if row.address is None:
            paint_line(painter, option.rect.adjusted(GAP, GAP, 0, 0), row.text, theme.soft, SMALL_TEXT, True)
        else:
            paint_ground(painter, option, theme)
            self._paint_item(painter, option, row, row.address)
        painter.restore()

    def _paint_item(self, painter: QPainter, option: QStyleOptionViewItem, row: Row, address: str) -> None:
        theme = theme_of(self._view)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        box = option.rect.adjusted(GAP + _INDENT if row.is_nested else GAP, 0, -TIGHT, 0)
        paint_icon(painter, box.left(), box, address.partition(".")[0] or "overview", theme.accent)
        box.setLeft(box.left() + ICON_PIXELS + GAP)
        if row.holds:
            handle = fold_handle(row, option.rect)
            paint_line(painter, handle.adjusted(TIGHT, 0, 0, 0), f"{row.holds:,}", theme.soft, SMALL_TEXT)
            arrow = "unfolded" if row.is_unfolded else "folded"
            paint_icon(painter, handle.right() - ICON_PIXELS, box, arrow, theme.soft)
            box.setRight(handle.left())
        colour = theme.accent if is_selected else theme.ink
        if self.faults.get(address):
            colour = theme.fault
            box.setRight(box.right() - ICON_PIXELS)
            paint_icon(painter, box.right(), box, "fault", colour)
        paint_line(painter, box, row.text, colour, TEXT, is_selected)

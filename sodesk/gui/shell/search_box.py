"""Type a few letters of any command, item, page or example, and press Enter."""

from collections.abc import Callable, Sequence

import shiboken6
from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from sodesk.core.cache import cached_property
from sodesk.drawing.fonts import font, metrics
from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.shell.outline_rows import paint_ground, paint_icon, paint_line
from sodesk.gui.shell.search_entries import Entry, best_matches
from sodesk.gui.widgets.focus import rest
from sodesk.gui.widgets.icons import ICON_PIXELS
from sodesk.gui.widgets.scale import GAP, SMALL_TEXT, TEXT

SEARCH_KEYS = "Ctrl+Shift+P"
_MOST_SHOWN = 12
_ROW = QSize(480, 30)
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class _MatchPainter(QStyledItemDelegate):
    def __init__(self, matches: "Matches") -> None:
        super().__init__(matches)
        self._matches = matches

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(1, _ROW.height())

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        theme = theme_of(self._matches)
        box = option.rect.adjusted(GAP, 0, -GAP, 0)
        if not self._matches.entries:
            paint_line(painter, box, index.data(), theme.soft, TEXT)
            return
        entry = self._matches.entries[index.row()]
        remark = f"{entry.kind}  ·  {entry.keys}" if entry.keys else entry.kind
        width = round(metrics(SMALL_TEXT, False).horizontalAdvance(remark)) + 2
        painter.save()
        paint_ground(painter, option, theme)
        paint_icon(painter, box.left(), box, entry.icon, theme.accent)
        paint_line(
            painter,
            box.adjusted(ICON_PIXELS + GAP, 0, -width - GAP, 0),
            entry.title,
            theme.ink,
            TEXT,
        )
        paint_line(
            painter,
            QRect(box.right() - width, box.top(), width, box.height()),
            remark,
            theme.soft,
            SMALL_TEXT,
        )
        painter.restore()


class Matches(QListWidget):
    """It lies over the window and never takes the focus, so that typing goes on in the box."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("matches")
        self.setAccessibleName("Matches")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.entries: Sequence[Entry] = ()
        self.setItemDelegate(_MatchPainter(self))

    def show_under(self, corner: QPoint, entries: Sequence[Entry]) -> None:
        """`corner` is the upper right one."""
        self.clear()
        self.entries = entries
        self.addItems([entry.title for entry in entries] or ["No command, item, page or example matches."])
        self.setCurrentRow(0)
        self.ensurePolished()
        height = self.count() * _ROW.height() + 2 * self.frameWidth()
        self.setGeometry(max(corner.x() - _ROW.width(), 0), corner.y(), _ROW.width(), height)
        self.show()
        self.raise_()


class SearchBox(QLineEdit):
    """`gather` gives all that can be found. It is asked once for each search."""

    def __init__(self, window: QWidget, gather: Callable[[], list[Entry]]) -> None:
        super().__init__(placeholderText="Search commands and items")
        self.setObjectName("search")
        self.setAccessibleName("Search commands and items")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._window = window
        self._gather = gather
        self._entries: list[Entry] = []
        self._came_from: QWidget | None = None
        self.textEdited.connect(self._show_matches)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._application = application
        application.focusChanged.connect(self._follow_focus)

    @cached_property
    def matches(self) -> Matches:
        matches = Matches(self._window)
        matches.clicked.connect(lambda index: self._run(index.row()))
        matches.setFocusProxy(self)
        return matches

    def begin(self) -> None:
        self.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.selectAll()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is self:
            self._came_from = old or self._came_from
            self._entries = self._gather()
            self._show_matches()
            self._application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """During a search, a click anywhere else ends it, even on what takes no focus."""
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            place = event.globalPosition().toPoint()
            if not any(part.rect().contains(part.mapFromGlobal(place)) for part in (self, self.matches)):
                self.dismiss()
        return False

    def _show_matches(self) -> None:
        corner = self.mapTo(self._window, self.rect().bottomRight()) + QPoint(1, 5)
        self.matches.show_under(corner, best_matches(self._entries, self.text(), _MOST_SHOWN))

    def _leave(self) -> None:
        """The focus goes back first, since some commands act on what has it."""
        before = self._came_from
        if before is not None and shiboken6.isValid(before) and before.isVisible() and before.isEnabled():
            before.setFocus()
        else:
            rest(self._window)

    def _run(self, index: int) -> None:
        if self.matches.entries:
            entry = self.matches.entries[index]
            self._leave()
            entry.run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            self.matches.setCurrentRow((self.matches.currentRow() + _STEPS[key]) % self.matches.count())
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run(self.matches.currentRow())
        elif key == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def dismiss(self) -> None:
        if self.hasFocus():
            self._leave()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._application.removeEventFilter(self)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.clear()
            self.matches.hide()
            self._entries = []

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.text():
            keys = QKeySequence(SEARCH_KEYS).toString(QKeySequence.SequenceFormat.NativeText)
            with QPainter(self) as painter:
                painter.setFont(font(SMALL_TEXT))
                painter.setPen(QColor(theme_of(self).soft))
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(self.rect().adjusted(0, 0, -GAP, 0), right, keys)

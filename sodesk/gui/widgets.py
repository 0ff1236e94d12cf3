"""Small widgets that every workspace uses. None of them reads a user's text as markup."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPalette,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionButton,
    QTableWidget,
    QTableWidgetItem,
    QTextBrowser,
    QWidget,
)

from sodesk.pictures.canvas import theme_of
from sodesk.pictures.ink import font


def escaped(text: str) -> str:
    """For a button, a tab or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def as_tip(text: str) -> str:
    """A tooltip would read plain text as HTML."""
    return f"<p>{html.escape(text)}</p>"


def typed_number(text: str) -> int | float | str:
    """What was typed, as a number if it plainly is one and otherwise as a formula."""
    text = text.strip()
    if re.fullmatch(r"[-+]?\d{1,15}", text):
        return int(text)
    # A comma is a decimal mark, except in 1,000, which is left for the formula's own message.
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", text) and not re.fullmatch(
        r"[-+]?[1-9]\d{0,2},\d{3}", text
    ):
        return float(text.replace(",", "."))
    return text


def text_label(text: str = "", pixels: int = 0, bold: bool = False, soft: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setMinimumWidth(1)  # or one long word would widen the window
    if pixels or bold:
        label.setFont(font(pixels or 13, bold))
    if soft:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def button(text: str, action: Callable[[], object], tip: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setToolTip(tip)
    result.clicked.connect(lambda: action())
    return result


def _box(direction: QBoxLayout.Direction, items: Iterable[Any]) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    caption = None
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(QLabel(item) if isinstance(item, str) else item, stretch)
            if isinstance(caption, str) and not isinstance(item, str) and not item.accessibleName():
                item.setAccessibleName(caption)
        caption = item
    return layout


def row(*items: Any) -> QBoxLayout:
    """Widgets, layouts or captions, each alone or with its stretch. None is empty space."""
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: Any) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _offered_key(event: QEvent) -> str:
    """The key, if this is Qt asking whether a widget wants it in place of a shortcut."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
        return QKeySequence(event.keyCombination()).toString()
    return ""


def wants_digit(view: QAbstractItemView, event: QEvent) -> bool:
    """Claim a digit that is typed on a cell that can be edited, so that it is not taken for an observation."""
    wanted = _offered_key(event).removeprefix("Num+").isdigit() and bool(
        view.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable
    )
    if wanted:
        event.accept()
    return wanted


class Field(QLineEdit):
    """Shows a value, and reports it when the user has changed it."""

    def __init__(self, name: str, entered: Callable[[str], object], hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._entered = entered
        self.editingFinished.connect(self._finish)

    def show_value(self, value: object) -> None:
        if not self.isModified():
            self.setText("" if value is None else str(value))
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text().strip())

    def event(self, event: QEvent) -> bool:
        # Until something is typed here, Undo and Redo belong to the document.
        if _offered_key(event) in ("Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z") and not self.isModified():
            return False
        return super().event(event)


class Paragraph(QPlainTextEdit):
    """A `Field` of several lines. It reports at each pause too, so that a long text is never only here."""

    def __init__(self, name: str, entered: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=name)
        self.setAccessibleName(name)
        self.setFixedHeight(130)
        self._entered, self.timer = entered, QTimer(self, interval=600, singleShot=True)
        self.timer.timeout.connect(self._finish)
        self.textChanged.connect(self.timer.start)

    def show_text(self, text: str) -> None:
        if not self.timer.isActive() and text.strip() != self.toPlainText().strip():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def _finish(self) -> None:
        self._entered(self.toPlainText().strip())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.timer.isActive():
            self.timer.stop()
            self._finish()


class Toggle(QCheckBox):
    def __init__(self, text: str, toggled: Callable[[bool], object], tip: str = "") -> None:
        super().__init__(text)
        self.setToolTip(tip)
        self.clicked.connect(lambda: toggled(self.isChecked()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style's own box cannot be seen on a dark ground."""
        super().paintEvent(event)
        self.initStyleOption(option := QStyleOptionButton())
        with QPainter(self) as painter:
            painter.setPen(QColor(theme_of(self).soft))
            painter.drawRect(
                self.style()
                .subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
                .adjusted(0, 0, -1, -1)
            )


class Choice(QComboBox):
    def __init__(self, name: str, chosen: Callable[[int], object]) -> None:
        super().__init__(minimumContentsLength=9)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(chosen)

    def show_options(self, options: Sequence[str], current: int) -> None:
        if list(options) != [self.itemText(i) for i in range(self.count())]:
            self.clear()
            self.addItems(list(options))
        self.setCurrentIndex(current)

    def show_text(self, options: Sequence[str], wanted: str) -> None:
        """The first, if the one that is wanted is not there."""
        self.show_options(options, options.index(wanted) if wanted in options else 0)


class Grid(QTableWidget):
    """A table of texts that is as tall as its rows, up to a limit."""

    edited = Signal(int, int, str)
    chosen = Signal(int)

    def __init__(self, name: str, most_rows: int = 8, wide_first: bool = False) -> None:
        super().__init__()
        self._wide_first = wide_first
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self._most_rows = most_rows
        self._shown: object = None
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.itemChanged.connect(self._changed)
        self.currentCellChanged.connect(
            lambda row, _, before: self.chosen.emit(row) if row not in (before, -1) else None
        )

    def _changed(self, item: QTableWidgetItem) -> None:
        self._shown = None
        self.edited.emit(item.row(), item.column(), item.text().strip())

    def show_rows(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[object]],
        editable: Collection[int] = (),
        coloured: bool = False,
    ) -> None:
        """`coloured` gives the first column the outcomes' colours."""
        if self._shown == (shown := (headings, rows, editable, theme_of(self))):
            return
        self._shown = shown
        with QSignalBlocker(self):
            self.setColumnCount(len(headings))
            self.setRowCount(len(rows))
            self.setHorizontalHeaderLabels(list(headings))
            for j in range(1, len(headings) * self._wide_first):
                self.horizontalHeader().setSectionResizeMode(j, QHeaderView.ResizeMode.ResizeToContents)
            theme = theme_of(self)
            for i, cells in enumerate(rows):
                for j, cell in enumerate(cells):
                    if (item := self.item(i, j)) is None:
                        self.setItem(i, j, item := QTableWidgetItem())
                    item.setText("" if cell is None else str(cell))
                    item.setToolTip(as_tip(item.text()) if len(item.text()) > 10 else "")
                    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
                    item.setFlags(flags | Qt.ItemFlag.ItemIsEditable if j in editable else flags)
                    if coloured and not j:
                        item.setForeground(QColor(theme.colour(i)))
        if self.horizontalHeader().length() < self.viewport().width() and self.isVisible():
            self.horizontalHeader().resizeSections()
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + 24 * min(len(rows), self._most_rows) + 2
        )

    def event(self, event: QEvent) -> bool:
        return wants_digit(self, event) or super().event(event)

    def show_current(self, row: int) -> None:
        with QSignalBlocker(self):
            self.setCurrentCell(row, max(self.currentColumn(), 0))


class Ticks(QListWidget):
    """A list of outcomes to tick."""

    def __init__(self, name: str, ticked: Callable[[list[int]], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionMode(self.SelectionMode.MultiSelection)
        self.itemSelectionChanged.connect(lambda: ticked(self.chosen))

    @property
    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def show_ticks(self, names: Sequence[str], chosen: Collection[int]) -> None:
        with QSignalBlocker(self):
            if self.count() != len(names):
                self.clear()
                self.addItems(list(names))
            for i, name in enumerate(names):
                self.item(i).setText(f"{'☑' if i in chosen else '☐'}  {name}")
                self.item(i).setSelected(i in chosen)
        self.setFixedHeight(self.sizeHintForRow(0) * min(len(names), 6) + 4)


class Slider(QSlider):
    """Reports each position, and then that the gesture has ended. A key press is a whole gesture."""

    def __init__(
        self, name: str, moved: Callable[[int], object], ended: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.valueChanged.connect(moved)
        self.valueChanged.connect(lambda _: None if self.isSliderDown() else ended())
        self.sliderReleased.connect(ended)

    def show_value(self, value: int, highest: int | None = None) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setMaximum(self.maximum() if highest is None else highest)
                self.setValue(value)


class Count(QWidget):
    """A whole number, typed or on a logarithmic slider."""

    def __init__(self, name: str, low: int, high: int, changed: Callable[[int], object]) -> None:
        super().__init__()
        self._stops = sorted(
            {
                low,
                high,
                *(n for step in range(200) if low < (n := int(float(f"{10 ** (step / 40):.2g}"))) < high),
            }
        )
        self.slider = Slider(name, lambda notch: changed(self._stops[notch]))
        self.field = QSpinBox(minimum=low, maximum=high)
        self.field.setKeyboardTracking(False)
        self.field.setAccessibleName(name)
        self.field.valueChanged.connect(changed)
        self.setLayout(row(self.field, (self.slider, 1)))

    def show_value(self, value: int) -> int:
        """Returns the nearest value that is allowed."""
        with QSignalBlocker(self.field):
            self.field.setValue(min(max(value, self._stops[0]), self._stops[-1]))
        self.slider.show_value(bisect_left(self._stops, self.field.value()), len(self._stops) - 1)
        return self.field.value()


def set_markdown(document: QTextDocument, text: str) -> None:
    """With no HTML in it. Without its "!", an image is only a link, and so loads nothing."""
    features = QTextDocument.MarkdownFeature
    document.setMarkdown(
        text.replace("![", "!\u200b["), features.MarkdownDialectGitHub | features.MarkdownNoHTML
    )


def space_out(document: QTextDocument) -> None:
    """Markdown's paragraphs come with no room between them."""
    cursor, spaced = QTextCursor(document), QTextBlockFormat()
    spaced.setBottomMargin(7)
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeBlockFormat(spaced)


class Notes(QTextBrowser):
    """Markdown, with no HTML in it, that loads nothing and opens nothing."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Notes")
        self.setFrameShape(self.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self._markdown = ""

    def show_markdown(self, text: str) -> None:
        if text != self._markdown:
            self._markdown = text
            set_markdown(self.document(), text)
            space_out(self.document())

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        return None


class MenuButton(QPushButton):
    """For choices that act. A combo box would act on a turn of the wheel."""

    def __init__(self, text: str, offers: Callable[[], Iterable[tuple[str, Callable[[], object]]]]) -> None:
        super().__init__(text, autoDefault=False)
        self._offers, self.list = offers, QMenu(self)
        self.list.aboutToShow.connect(self.fill)
        self.setMenu(self.list)

    def fill(self) -> None:
        self.list.clear()
        for title, action in self._offers():
            self.list.addAction(escaped(title)).triggered.connect(lambda _=False, action=action: action())

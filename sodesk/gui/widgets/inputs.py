"""Inputs that show a value of the document, and report only what the user does to it."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, QStringListModel, Qt, QTimer
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QValidator,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from sodesk.gui.widgets.layout import escaped, row
from sodesk.gui.widgets.numbers import shown_value, typed_count
from sodesk.gui.widgets.numbers import typed_number as typed_number
from sodesk.gui.widgets.scale import WIDE

_TYPING_PAUSE_MILLISECONDS = 600
_WIDEST_LIST = 600
_NOTCHES_A_DECADE = 40


def offered_key(event: QEvent) -> str:
    """The key, if this is Qt asking whether a widget wants it in place of a shortcut."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
        return QKeySequence(event.keyCombination()).toString()
    return ""


def typed_character(event: QKeyEvent) -> str:
    """The character that a key types on the user's layout. Empty for a space, a command or any other key."""
    modifier = Qt.KeyboardModifier
    held = event.modifiers() & (modifier.ControlModifier | modifier.AltModifier | modifier.MetaModifier)
    is_alt_gr = held == modifier.ControlModifier | modifier.AltModifier  # as Windows reports it
    if (held and not is_alt_gr) or not event.text().isprintable():
        return ""
    return event.text().strip()


def is_a_glance_away(event: QEvent) -> bool:
    """The focus has gone to a menu or to another window, and typing will go on when it is back."""
    reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
    return isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() in reasons


def _is_undo(event: QEvent) -> bool:
    return offered_key(event) in ("Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z")


class Field(QLineEdit):
    """Shows a value, and reports it when the user has changed it."""

    def __init__(self, name: str, entered: Callable[[str], object], hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._entered = entered
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def show_value(self, value: object) -> None:
        self._shown = shown_value(value)
        if not self.isModified() and self.text().strip() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            cursor = self.cursorPosition()
            self.setModified(False)
            self._entered(self.text().strip())
            self.setCursorPosition(cursor)

    def event(self, event: QEvent) -> bool:
        if offered_key(event) == "Esc" and self.isModified():
            self.setText(self._shown)
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A long text is left showing its start. After a menu or another window, typing goes on where it was."""
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.setCursorPosition(0)


class Paragraph(QPlainTextEdit):
    """A `Field` of several lines. It reports at each pause too, so that a long text is never only here."""

    def __init__(self, name: str, entered: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=name)
        self.setAccessibleName(name)
        self.setFixedHeight(130)
        self._entered = entered
        self.timer = QTimer(self, interval=_TYPING_PAUSE_MILLISECONDS, singleShot=True)
        self.timer.timeout.connect(self._finish)
        self.textChanged.connect(self.timer.start)

    def show_text(self, text: str) -> None:
        if not self.timer.isActive() and text.strip() != self.toPlainText().strip():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def _finish(self) -> None:
        self._entered(self.toPlainText().strip())

    def event(self, event: QEvent) -> bool:
        if _is_undo(event) and not self.timer.isActive():
            return False  # it is the document's to undo
        return super().event(event)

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


class Choice(QComboBox):
    def __init__(self, name: str, chosen: Callable[[int], object]) -> None:
        super().__init__(minimumContentsLength=9)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options = QStringListModel(self)
        """It takes thousands of texts ten times as fast as the box's own model."""
        self.setModel(self._options)
        self.setItemDelegate(QStyledItemDelegate(self))  # its own would ignore the style sheet
        self.activated.connect(chosen)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A text that is too long ends in "…", where Qt would cut through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        combo_box = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(combo_box, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room.width() + 1
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(combo_box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        """The list is as wide as its texts."""
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + WIDE, _WIDEST_LIST))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the panel, and never edits."""
        event.ignore()

    def show_options(self, options: Sequence[str], current: int) -> None:
        if list(options) != self._options.stringList():
            self._options.setStringList(list(options))
        self.setCurrentIndex(current)

    def show_text(self, options: Sequence[str], wanted: str) -> None:
        """The first, if the one that is wanted is not there."""
        self.show_options(options, options.index(wanted) if wanted in options else 0)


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

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_value(self, value: int, highest: int | None = None) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setMaximum(self.maximum() if highest is None else highest)
                self.setValue(value)


def _round_numbers(low: int, high: int) -> list[int]:
    """From `low` to `high`, with two significant digits, and about evenly spaced on a logarithmic scale."""
    powers = (10 ** (notch / _NOTCHES_A_DECADE) for notch in range(10 * _NOTCHES_A_DECADE))
    rounded = {int(float(f"{power:.2g}")) for power in powers}
    return sorted({low, high} | {number for number in rounded if low < number < high})


class _CountField(QSpinBox):
    """It reads a count as every field does, such as "15k" or "200,000", and refuses one that is out of range."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        count = typed_count(text)
        is_allowed = count is not None and self.minimum() <= count <= self.maximum()
        state = QValidator.State.Acceptable if is_allowed else QValidator.State.Intermediate
        return state, text, position

    def valueFromText(self, text: str) -> int:
        return typed_count(text) or 0

    def textFromValue(self, value: int) -> str:
        return shown_value(value)


class Count(QWidget):
    """A whole number, typed or on a logarithmic slider."""

    def __init__(self, name: str, low: int, high: int, changed: Callable[[int], object]) -> None:
        super().__init__()
        self._stops = _round_numbers(low, high)
        self.slider = Slider(name, lambda notch: changed(self._stops[notch]))
        self.field = _CountField(minimum=low, maximum=high)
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


class MenuButton(QPushButton):
    """For choices that act, and leave nothing chosen."""

    def __init__(self, text: str, offers: Callable[[], Iterable[tuple[str, Callable[[], object]]]]) -> None:
        super().__init__(text, autoDefault=False)
        self._offers = offers
        self.list = QMenu(self)
        self.list.aboutToShow.connect(self.fill)
        self.setMenu(self.list)

    def fill(self) -> None:
        self.list.clear()
        for title, action in self._offers():
            self.list.addAction(escaped(title)).triggered.connect(lambda _=False, action=action: action())

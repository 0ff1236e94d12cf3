"""Who gets a key: the control that is being typed into, the window's commands, or the buttons that observe.

One filter follows the focus, so the rules hold for every control on every page:

- A number key observes only where nothing can be typed, and never in the middle of a typed text.
- On a belief, so does an outcome's initial. If it turns out to have begun a word, it is taken back.
- A character typed into a control is that control's, even if it is also a page's shortcut.
- A text field keeps the keys that edit text, and no other command's.
"""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.beliefs.observe import ObserveBar
from sodesk.gui.lessons.slide import Slide
from sodesk.gui.shell.outline import Outline
from sodesk.gui.widgets.inputs import typed_character

PAUSE_MILLISECONDS = 1500
"""Longer than a slow typist takes between two characters of one text."""
_LONGEST_FALSE_START = 4
"""Initials. A longer run of them was meant, even if it ends in a slip."""

_TEXT_FIELDS = (QLineEdit, QPlainTextEdit, QAbstractSpinBox)
_TAB_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_CLIPBOARD_KEYS = ("Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+X")
_HISTORY_KEYS = ("Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z")


def _keys_observe(control: QWidget) -> bool:
    """The places are listed, so that a new kind of control is safe until it is added here."""
    if isinstance(control, Canvas):
        return not control.has_selection
    return isinstance(control, QAbstractButton | QTabBar | Outline | QMainWindow | Slide)


def _bar_in_sight(control: QWidget) -> ObserveBar | None:
    """A slide's widgets are in a scene, and so are no children of its window."""
    window = control.window()
    slides = [window] if isinstance(window, Slide) else window.findChildren(Slide)
    holders = [window, *(each.contents for each in slides if each.isVisible() and each.window() is window)]
    bars = (bar for holder in holders for bar in holder.findChildren(ObserveBar))
    return next((bar for bar in bars if bar.isVisible() and bar.isEnabled()), None)


def _is_window_command(event: QKeyEvent, field: QWidget) -> bool:
    """Qt's text fields would also take Ctrl+E, Ctrl+K and others, for editing in the manner of Emacs."""
    keys = QKeySequence(event.keyCombination()).toString()
    if keys in _HISTORY_KEYS:
        line = field if isinstance(field, QLineEdit) else field.findChild(QLineEdit)
        return line is not None and not line.isModified()
    key = keys.removeprefix("Ctrl+").removeprefix("Shift+")
    is_command = keys.startswith("Ctrl+") and (len(key) == 1 or key in ("PgUp", "PgDown"))
    return is_command and keys not in _CLIPBOARD_KEYS


class Keyboard(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self.typing = QTimer(self, interval=PAUSE_MILLISECONDS, singleShot=True)
        """Runs while a text is being typed, even one that has strayed from its field by a Tab."""
        self._initials: list[Callable[[], None]] = []
        """For each of the latest keys that observed by an initial, what takes it back."""
        self._initials_timer = QTimer(self, interval=PAUSE_MILLISECONDS, singleShot=True)
        self._initials_timer.timeout.connect(self._initials.clear)
        app.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        """Filtering the whole application instead would take every event through Python."""
        self._initials.clear()
        if old is not None:
            old.removeEventFilter(self)
        if new is not None:
            new.installEventFilter(self)

    def eventFilter(self, focused: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and isinstance(focused, QWidget):
            if event.key() == Qt.Key.Key_Escape:
                self.typing.stop()
                self._initials.clear()
            control = focused.control if isinstance(focused, Slide) else focused
            if event.type() == QEvent.Type.ShortcutOverride:
                return self._settle_shortcut(event, control)
            if event.type() == QEvent.Type.KeyPress:
                is_asked = isinstance(focused, Slide) and bool(focused.asks)
                return self._press(event, control, is_asked)
        elif isinstance(event, QFocusEvent):
            if event.reason() not in _TAB_REASONS:
                self.typing.stop()
        elif isinstance(event, QEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self.typing.stop()
            self._initials.clear()
        return False

    def _settle_shortcut(self, event: QKeyEvent, control: QWidget) -> bool:
        """An accepted event goes to the control, and an ignored one to a shortcut. False leaves it to Qt."""
        if isinstance(control, _TEXT_FIELDS):
            if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
                event.accept()
                return True
            if _is_window_command(event, control):
                event.ignore()
                return True
        is_list = isinstance(control, QAbstractItemView | QComboBox) and not isinstance(control, Outline)
        if is_list and typed_character(event):
            event.accept()
            return True
        return False

    def _press(self, event: QKeyEvent, control: QWidget, is_asked: bool) -> bool:
        """True if the key was one that observes, and has been dealt with. While a lesson asks, letters answer it."""
        character = typed_character(event)
        if not character or (is_asked and character.isalpha() and _keys_observe(control)):
            return False
        if _keys_observe(control) and not self.typing.isActive():
            bar = _bar_in_sight(control)
            if character.isdecimal():
                self._initials.clear()
                if bar:
                    bar.press(str(int(character)))
                return bar is not None
            if bar and bar.has_key(character):
                if take_back := bar.press(character):
                    self._initials.append(take_back)
                    self._initials_timer.start()
                return True
        if character.isalpha():
            self._take_back_initials()
        self._initials.clear()
        self.typing.start()
        return False

    def _take_back_initials(self) -> None:
        if len(self._initials) <= _LONGEST_FALSE_START:
            for take_back in reversed(self._initials):
                take_back()

"""For each kind of control, a random thing that a user might do to it."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextBrowser,
)

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.lessons.slide import Slide
from tests.driver import CONTROL, LEFT, NONE

NUMBERS = ["", "0", "1", "2", "3", "7", "12", "-4", "0.3", "0.9", "1/3", "25%", "$5", "1e9", "1e-9"]
RANGES = ["400 to 900", "10% to 30%", "-1, 2, 9", "3, 5"]
FORMULAS = ["#", "x", "log(x)", "fare", "market", "chance('train', 'late')", "{{observations}} > 3"]
NAMES = ["a", "b, c", "<b>&", "heads", "late", "swap {part}", "a.b"]
CONSTRAINTS = ["late is at most 30%", "heads is 40%", "6 is likelier than 1", "the average is 4"]
TEXTS = [*NUMBERS, *NUMBERS, *RANGES, *FORMULAS, *NAMES, *CONSTRAINTS]
ARROWS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down]


def _trigger_any(actions, rng):
    offered = [each for each in actions if each.isEnabled() and each.isVisible() and not each.isSeparator()]
    if not offered:
        return "nothing"
    action = rng.choice(offered)
    text = action.text()
    if menu := action.menu():
        return _pick_from(menu, rng)
    action.trigger()
    return text


def _pick_from(menu, rng):
    menu.aboutToShow.emit()
    return _trigger_any(menu.actions(), rng)


def _press(button, rng):
    menu = button.menu() if hasattr(button, "menu") else None
    if menu:
        return _pick_from(menu, rng)
    button.click()
    return "click"


def _choose(choice, rng):
    if not choice.count():
        return "nothing"
    index = rng.randrange(choice.count())
    choice.setCurrentIndex(index)
    if isinstance(choice, QComboBox):
        choice.activated.emit(index)
    return index


def _type(field, rng):
    """Now and then the text is left unfinished, for the next step to meet."""
    text = rng.choice(TEXTS)
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)
    if rng.random() < 0.85:
        QTest.keyClick(field, Qt.Key.Key_Tab)
    return text


def _slide(slider, rng):
    """Its upper half is left out, where a page may rightly take long."""
    value = rng.randint(slider.minimum(), (slider.minimum() + slider.maximum()) // 2)
    slider.setSliderDown(True)
    slider.setSliderPosition(value)
    slider.setSliderDown(False)
    return value


def _use_cell(view, rng):
    model = view.model()
    if not model.rowCount():
        return "nothing"
    columns = view.horizontalHeader().count() if hasattr(view, "horizontalHeader") else 1
    index = model.index(rng.randrange(model.rowCount()), rng.randrange(columns))
    place = index.row(), index.column()
    view.scrollTo(index)
    flags = index.flags()
    QTest.mouseClick(view.viewport(), LEFT, NONE, view.visualRect(index).center())
    if flags & Qt.ItemFlag.ItemIsEditable:
        QTest.keyClick(view, Qt.Key.Key_F2)
        editors = [each for each in view.findChildren(QLineEdit) if each.isVisible()]
        if editors:
            return place, _type(editors[-1], rng)
    elif flags & Qt.ItemFlag.ItemIsUserCheckable and view.isVisible():
        QTest.keyClick(view, Qt.Key.Key_Space)
    return place


def _point_at(canvas, rng):
    """A click, a double click or a drag, mostly on something. A command or a key of the picture may follow."""
    canvas.texts()
    canvas.setFocus()
    anywhere = [QPoint(rng.randrange(1, canvas.width()), rng.randrange(1, canvas.height())) for _ in range(3)]
    targets = [(box.center().toPoint(), key) for box, key in canvas.targets()]
    start, key = rng.choice([*targets, (anywhere[0], "nothing")])
    gesture = rng.choice(["drag", "drag", "drop", "double click", "command", "command", "key"])
    QTest.mouseMove(canvas, start)
    if gesture in ("drag", "drop"):
        end = rng.choice(targets)[0] if gesture == "drop" and targets else anywhere[2]
        QTest.mousePress(canvas, LEFT, NONE, start)
        QTest.mouseMove(canvas, anywhere[1])
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, LEFT, NONE, end)
        return gesture, key, end
    QTest.mouseClick(canvas, LEFT, NONE, start)
    if gesture == "double click":
        QTest.mouseDClick(canvas, LEFT, NONE, start)
    elif gesture == "key":
        QTest.keyClick(canvas, rng.choice(ARROWS), rng.choice([NONE, CONTROL]))
    else:
        return key, _trigger_any(canvas.actions(), rng)
    return gesture, key


def _steer(widget, rng):
    key = rng.choice([*ARROWS, Qt.Key.Key_Right, Qt.Key.Key_Right, "a", "b", "1"])
    QTest.keyClick(widget, key)
    return key


GESTURES = {
    QAbstractButton: _press,
    QComboBox: _choose,
    QTabBar: _choose,
    QLineEdit: _type,
    QPlainTextEdit: _type,
    QAbstractSpinBox: _type,
    QAbstractSlider: _slide,
    QAbstractItemView: _use_cell,
    Canvas: _point_at,
    Slide: _steer,
    QTextBrowser: _steer,
}
"""Each takes the control and a `random.Random`, and returns what it did, for the log."""


def gesture_for(widget):
    return next((gesture for kind, gesture in GESTURES.items() if isinstance(widget, kind)), None)

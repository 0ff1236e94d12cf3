"""Find what cannot be read in a window: texts that are clipped or overlap, and controls with no name."""

import re
from itertools import combinations

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QScrollArea,
    QScrollBar,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.lessons.slide import Slide
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.tabs import PagedWorkspace

CELL_PADDING = 12
ROWS_CHECKED = 12
DEEPEST_NESTING = 10
MOST_ITEMS = 4
"""Of one kind in one scenario. A search brings hundreds of beliefs that look alike."""


def ink(placed):
    """A text's box, without the blank above and below its letters."""
    return placed.box.adjusted(0.5, 2.5, -0.5, -2.5)


def picture_faults(canvas):
    canvas.texts()
    name = canvas.accessibleName()
    scrolls = any(bar.isVisible() for bar in canvas.findChildren(QScrollBar))
    whole = QRectF(canvas.rect())
    inside = [each for each in canvas.mark_texts if each.text and ink(each).intersects(canvas.plot_area)]
    for texts, frame in ((canvas.axis_texts, whole), (inside, canvas.plot_area)):
        for each in texts:
            if each.is_cut_short:
                yield f"in the picture {name!r}, {each.text!r} is cut short"
            if not (frame.contains(ink(each)) or (scrolls and texts is inside)):
                yield f"in the picture {name!r}, {each.text!r} runs over the edge"
        for one, other in combinations(texts, 2):
            if ink(one).intersects(ink(other)):
                yield f"in the picture {name!r}, {one.text!r} overlaps {other.text!r}"


def label_fits(label):
    if not label.wordWrap():
        return label.sizeHint().width() <= label.width()
    longest = max(map(label.fontMetrics().horizontalAdvance, label.text().split()), default=0)
    return longest <= label.width() and label.heightForWidth(label.width()) <= label.height()


def choice_fits(choice):
    choice.initStyleOption(option := QStyleOptionComboBox())
    room = choice.style().subControlRect(
        QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, choice
    )
    return choice.fontMetrics().horizontalAdvance(choice.currentText()) <= room.width()


def wrapped(grid, column, text):
    """The lines that a cell has room for. The last has all the rest."""
    metrics = grid.fontMetrics()
    lines = [""]
    for word in text.split(" "):
        longer = f"{lines[-1]} {word}".strip()
        is_full = metrics.horizontalAdvance(longer) + CELL_PADDING > grid.columnWidth(column)
        if is_full and lines[-1] and (len(lines) + 1) * metrics.height() <= grid.rowHeight(0):
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def grid_faults(grid):
    name = grid.accessibleName()
    if grid.horizontalHeader().length() > grid.viewport().width():
        yield f"the table {name!r} is wider than its room"
    for column in range(grid.columnCount()):
        items = [grid.item(row, column) for row in range(min(grid.rowCount(), ROWS_CHECKED))]
        texts = [(item.text(), grid.fontMetrics()) for item in items if item]
        heading = grid.horizontalHeaderItem(column).text()
        if (name, heading) == ("Variables", "Formula"):
            # One with words or spaces may be of any length. It is in its tip and, when chosen, under the table.
            cut = {each.text() for each in items if each.toolTip() and re.search("[a-z ]", each.text())}
            texts = [(text, metrics) for text, metrics in texts if text not in cut]
        elif grid.wordWrap():
            texts = [(line, metrics) for text, metrics in texts for line in wrapped(grid, column, text)]
        texts += [(line, grid.horizontalHeader().fontMetrics()) for line in heading.split("\n")]
        for text, metrics in texts:
            if metrics.horizontalAdvance(text) + CELL_PADDING > grid.columnWidth(column):
                yield f"in the table {name!r}, {text!r} is cut short"
                break


def widget_faults(widget):
    if isinstance(widget, Canvas) and widget.scene:
        yield from picture_faults(widget)
    elif isinstance(widget, Grid):
        yield from grid_faults(widget)
    elif isinstance(widget, QLabel) and widget.text() and not label_fits(widget):
        yield f"the label {widget.text()!r} does not fit"
    elif isinstance(widget, QAbstractButton) and widget.text():
        if widget.fontMetrics().horizontalAdvance(widget.text()) > widget.width() - 4:
            yield f"the button {widget.text()!r} does not fit"
    elif isinstance(widget, QComboBox) and not choice_fits(widget):
        yield f"the choice {widget.currentText()!r} does not fit"
    elif isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width():
        yield "the tabs do not fit"
    elif isinstance(widget, QScrollArea) and widget.widget().width() > widget.viewport().width():
        yield f"{type(widget.widget()).__name__} is {widget.widget().width() - widget.viewport().width()} pixels too wide"


def visible_in(holder):
    """A slide's widgets are in a scene, and so are no children of the window."""
    for widget in holder.findChildren(QWidget):
        if widget.isVisible():
            yield widget
            if isinstance(widget, Slide):
                yield from visible_in(widget.item_view.parentWidget())


def clipped(holder):
    return [fault for widget in visible_in(holder) for fault in widget_faults(widget)]


def nameless(holder):
    """The controls for which a screen reader would have no words. The parts of a control need none."""

    def is_control(widget):
        is_part = isinstance(widget.parentWidget(), QAbstractSpinBox | QComboBox)
        takes_focus = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value and not widget.focusProxy()
        return (
            (takes_focus or isinstance(widget, QAbstractButton))
            and not is_part
            and not isinstance(widget, QScrollArea)
        )

    def name_of(widget):
        if isinstance(widget, QComboBox):  # on Linux, Qt would offer its current text
            return widget.accessibleName()
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)

    return [
        f"a {type(widget).__name__} in a {type(widget.parentWidget()).__name__} has no accessible name"
        for widget in visible_in(holder)
        if is_control(widget) and not any(map(str.isalnum, name_of(widget)))
    ]


def lay_out(user):
    """A change of size climbs one level of nested widgets at each turn of the event loop."""
    user.settle()
    for _ in range(DEEPEST_NESTING):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def every_page(user, sections):
    """Shows each page of each item of the open scenario, with its panel unfolded, and yields its address.

    The window is laid out but not painted, which would take most of the time.
    """
    user.window.hide()
    user.window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    user.window.show()
    for section in sections:
        for name in list(user.document.scenario.section(section))[:MOST_ITEMS]:
            user.document.select(f"{section}.{name}")
            workspace = user.workspace
            for page in workspace.offered if isinstance(workspace, PagedWorkspace) else [None]:
                if page:
                    user.document.adjust(page=page.id)
                for part in user.panel.findChildren(Section):
                    part.set_open(True)
                lay_out(user)
                yield f"{section}.{name}#{page.id if page else ''}"
            while section == "lessons" and workspace.slide.next.isEnabled():
                workspace.slide.go_on()
                lay_out(user)
                yield f"{section}.{name}, step {workspace.slide.index + 1}"


def tab_round(holder):
    """What Tab reaches, until it comes round."""
    reached = []
    holder.focusNextPrevChild(True)
    while holder.focusWidget() not in reached:
        reached.append(holder.focusWidget())
        holder.focusNextPrevChild(True)
    return reached


def unreached(holder):
    reached = tab_round(holder)
    return [
        (type(each).__name__, each.accessibleName())
        for each in visible_in(holder)
        if each.isEnabled() and each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if each not in reached and not each.focusProxy() and not isinstance(each, QScrollArea)
        if not isinstance(each.parentWidget(), QAbstractSpinBox | QComboBox)
    ]

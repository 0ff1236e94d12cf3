"""Drive the real window as a user would. The tests, the screenshots and the benchmarks share this."""

import os
import re
import tempfile
import time

from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QStyle, QStyleOptionSlider
from shiboken6 import isValid

from sodesk.drawing.qt.canvas import Canvas
from sodesk.gui.app import prepare
from sodesk.gui.lessons.slide import Slide
from sodesk.gui.shell.window import Window
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.section import unfold_to
from sodesk.gui.workspace.worker import Worker

LEFT = Qt.MouseButton.LeftButton
CONTROL = Qt.KeyboardModifier.ControlModifier
NONE = Qt.KeyboardModifier.NoModifier


def keep_settings_in(folder):
    os.environ["XDG_DATA_HOME"] = str(folder)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


def start_application():
    keep_settings_in(tempfile.mkdtemp())
    app = QApplication([])
    prepare(app)
    return app


def workers_of(window):
    """A slide's widgets are in a scene, and so are no children of the window."""
    slides = window.findChildren(Slide)
    inner = (worker for slide in slides for worker in slide.item_view.findChildren(Worker))
    return [*window.findChildren(Worker), *inner]


class Driver:
    def __init__(self):
        self.window = Window()
        self.document = self.window.document
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window, 1000)

    @property
    def workspace(self):
        return self.window.scenario_view.workspace

    @property
    def panel(self):
        return self.window.scenario_view.panel

    @property
    def verdict(self):
        self.settle()
        return self.workspace.verdict.text()

    def is_busy(self):
        is_filling = any(grid.is_filling for grid in self.window.findChildren(Grid))
        return is_filling or any(worker.busy for worker in workers_of(self.window))

    def settle(self):
        """Wait for the worker, and end every glide."""
        deadline = time.monotonic() + 60
        QApplication.processEvents()
        while self.is_busy():
            self._wait_for([worker for worker in workers_of(self.window) if worker.busy], deadline)
        QApplication.processEvents()
        for canvas in self.canvases():
            canvas.settle()
        QApplication.processEvents()

    def _wait_for(self, workers, deadline):
        """For one turn at least. To search the window for workers at every turn would hold them up."""
        while True:
            assert time.monotonic() < deadline
            time.sleep(0.005)
            QApplication.processEvents()
            if not any(isValid(worker) and worker.busy for worker in workers):
                return

    def canvases(self):
        return [canvas for canvas in self.workspace.findChildren(Canvas) if canvas.isVisible()]

    def open(self, where):
        self.window.filing.finish_gesture()
        self.document.history.setClean()
        self.window.filing.open(str(where))
        self.settle()
        return self.workspace

    def save(self, path):
        self.window.filing.save_to(path)
        self.settle()

    def look_at_disk(self):
        """As the window does every second or so."""
        self.window.watcher.look()
        self.settle()

    @property
    def page(self):
        return self.workspace.page

    def turn_to(self, page):
        """By its id or a title. One that is not offered is reached as a saved view reaches it."""
        wanted = self.workspace.KIND.named(page)
        tabs = self.workspace.tabs
        if wanted in tabs.tabbed:
            QTest.mouseClick(tabs, LEFT, NONE, tabs.tabRect(tabs.tabbed.index(wanted)).center())
        elif wanted in tabs.under_more:
            tabs.more.actions()[tabs.under_more.index(wanted)].trigger()
        else:
            self.document.adjust(page=wanted.id)
        self.settle()
        return self.page

    def select(self, name, modifier=NONE):
        """Click it in the list, unfolding the searches if need be. A lesson gives way to another item of its name."""
        outline = self.window.scenario_view.outline
        if not any(row.text == name and row.address is not None for row in outline.rows):
            for holder in [row for row in outline.rows if row.holds and not row.is_unfolded]:
                self.click_fold(holder.address)
        named = [row.address for row in outline.rows if row.text == name and row.address is not None]
        address = sorted(named, key=lambda address: not address.startswith("lessons."))[-1]
        QTest.mouseClick(outline.viewport(), LEFT, modifier, self.box_in_list(address).center())
        self.settle()
        return self.workspace

    def click_fold(self, address):
        box = self.box_in_list(address)
        arrow = QPoint(box.right() - 8, box.center().y())
        QTest.mouseClick(self.window.scenario_view.outline.viewport(), LEFT, NONE, arrow)
        self.settle()

    def box_in_list(self, address):
        outline = self.window.scenario_view.outline
        item = outline.item([row.address for row in outline.rows].index(address))
        outline.scrollToItem(item)
        return outline.visualItemRect(item)

    def unfold(self, widget):
        if not widget.isVisible():
            unfold_to(widget)
            self.settle()

    def click(self, widget):
        self.unfold(widget)
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(
            widget, LEFT, NONE, widget.rect().center() if not hasattr(widget, "checkState") else _box(widget)
        )
        self.settle()

    def click_on(self, canvas, key):
        QTest.mouseClick(canvas, LEFT, NONE, canvas.place_of(key))
        self.settle()

    def double_click(self, canvas, key):
        self.click_on(canvas, key)
        QTest.mouseDClick(canvas, LEFT, NONE, canvas.place_of(key))
        self.settle()

    def keys(self, text):
        """Type a text in which <Tab> and the like are those keys."""
        for i, part in enumerate(re.split("[<>]", text)):
            key = QKeySequence(part)[0] if i % 2 else None
            if key:
                self.press(key.key(), key.keyboardModifiers())
            else:
                self.press(part)

    def press(self, keys, modifier=NONE):
        """Keys go to the window, so that shortcuts and the focus decide who gets them."""
        for key in keys if isinstance(keys, str) else [keys]:
            target = QApplication.activeModalWidget() or self.window
            QTest.keyClick(target.windowHandle(), key, modifier)
        self.settle()

    def undo(self):
        self.press("z", CONTROL)

    def type_into(self, field, text):
        self.unfold(field)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Tab)
        self.settle()

    def type_cell(self, grid, row, column, text):
        self.unfold(grid)
        grid.scrollToItem(grid.item(row, column))
        QTest.mouseClick(grid.viewport(), LEFT, NONE, grid.visualItemRect(grid.item(row, column)).center())
        QTest.keyClick(grid, Qt.Key.Key_F2)
        editor = grid.findChildren(QLineEdit)[-1]
        QTest.keyClick(editor, Qt.Key.Key_Delete)
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.settle()

    def pick(self, button, text):
        """From a button's menu."""
        self.unfold(button)
        assert button.isVisible() and button.isEnabled()
        button.menu().aboutToShow.emit()
        next(action for action in button.menu().actions() if action.text() == text).trigger()
        self.settle()

    def choose(self, choice, text):
        self.unfold(choice)
        assert choice.isVisible()
        choice.setCurrentIndex([choice.itemText(i) for i in range(choice.count())].index(text))
        choice.activated.emit(choice.currentIndex())
        self.settle()

    def drag(self, canvas, key, *places):
        """Take a handle through some places, in the picture's own coordinates, and let go."""
        QTest.mousePress(canvas, LEFT, NONE, canvas.place_of(key))
        for place in places:
            QTest.mouseMove(canvas, point := canvas.point_of(*place))
        QTest.mouseRelease(canvas, LEFT, NONE, point)
        self.settle()

    def pull(self, widget, start, *places):
        """Press, move through some pixels, and let go."""
        QTest.mousePress(widget, LEFT, NONE, start)
        for place in places:
            QTest.mouseMove(widget, place)
        QTest.mouseRelease(widget, LEFT, NONE, places[-1])
        self.settle()

    def slide(self, slider, pixels):
        self.unfold(slider)
        slider.initStyleOption(option := QStyleOptionSlider())
        grip = (
            slider.style()
            .subControlRect(
                QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
            )
            .center()
        )
        self.pull(slider, grip, grip + QPoint(pixels // 2, 0), grip + QPoint(pixels, 0))

    def hover(self, canvas, x, y):
        """What the picture then reads off."""
        where = QPointF(canvas.point_of(x, y))
        QApplication.sendEvent(
            canvas,
            QMouseEvent(
                QEvent.Type.MouseMove, where, where, Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, NONE
            ),
        )
        return canvas.texts()[-1]

    def dialog(self):
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        QTest.qWaitForWindowActive(dialog, 1000)
        return dialog

    def accept(self, dialog):
        self.click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))
        if not QApplication.activeModalWidget():
            self.activate()

    def close(self):
        self.settle()
        self.document.history.setClean()
        self.window.close()
        self.window.deleteLater()


def _box(check):
    point = check.rect().center()
    point.setX(8)
    return point


def cells(grid):
    return [[grid.item(i, j).text() for j in range(grid.columnCount())] for i in range(grid.rowCount())]

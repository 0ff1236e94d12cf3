"""A seeded random walk through the real window. `./run walk [SEED] [STEPS]` takes a long one."""

import os
import random
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections import Counter, deque
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableWidget,
)

from sodesk.drawing.qt.canvas import Canvas
from sodesk.files import scenarios
from sodesk.gui.trees.canvas import TreeCanvas
from sodesk.gui.widgets.inputs import Ticks
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.page_view import PageView
from sodesk.results.json import SECTIONS
from sodesk.scenario.check import all_faults
from sodesk.scenario.edits import put
from tests.driver import LEFT, NONE, Driver, start_application

TEXTS = [
    "swap {part}",
    "",
    "0",
    "1",
    "2",
    "3",
    "7",
    "12",
    "-4",
    "0.3",
    "0.9",
    "#",
    "1/3",
    "25%",
    "late is at most 30%",
    "heads is 40%",
    "6 is likelier than 1",
    "the average is 4",
    "1e9",
    "1e-9",
    "x",
    "log(x)",
    "a",
    "b, c",
    "<b>&",
    "heads",
    "400 to 900",
    "10% to 30%",
    "-1, 2, 9",
]
COMMANDS = ["undo"] * 6 + ["redo", "redo", "pin", "delete", "duplicate", "add step", "copy picture", "group"]
COMMANDS += ["copy tables", "export report"]
KEYS = [
    "<Tab>",
    "<Tab>",
    "<Shift+Tab>",
    "<Ctrl+PgDown>",
    "<Esc>",
    "<Down>",
    "<Right>",
    "<Ctrl+Down>",
    "1",
    "v",
]
KINDS = QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar, QTableWidget, Ticks, Canvas
EXAMPLES = [name for name in scenarios.examples() if name not in ("scheduler", "ab-test")]


def pages_alive():
    return Counter(type(each) for each in QApplication.allWidgets() if isinstance(each, PageView | ItemView))


class Walk:
    def __init__(self, user, seed, folder):
        self.user, self.rng, self.path, self.log = (
            user,
            random.Random(seed),
            Path(folder, "walk.toml"),
            deque(maxlen=12),
        )
        self.compared, self.before = 0, pages_alive()
        user.window.commands.exporting._ask = lambda *_: Path(folder, "walk.html")  # or its dialog would wait

    def step(self):
        user, rng, roll = self.user, self.rng, self.rng.random()
        if roll < 0.015 or not user.window.is_open:
            self.log.append(name := rng.choice(EXAMPLES))
            user.open(name)
        elif roll < 0.03:
            self.reopen()
        elif roll < 0.09:
            outline = user.window.scenario_view.outline
            rows = [i for i in range(outline.count()) if outline.item(i).flags()]
            if rows:  # a filter may leave none
                outline.setCurrentRow(rng.choice(rows))
        elif roll < 0.2:
            self.log.append(name := rng.choice(COMMANDS))
            user.window.commands[name].trigger()
        elif roll < 0.22:
            self.use(user.window.toolbar.add)
        elif roll < 0.3:
            self.log.append(keys := "".join(rng.choices(KEYS, k=3)))
            user.keys(keys)
        else:
            found = [
                each
                for holder in (user.workspace, user.panel)
                for kind in KINDS
                for each in holder.findChildren(kind)
                if each.isVisible() and each.isEnabled()
            ]
            self.use(
                rng.choices(found, [6 if isinstance(each, QTabBar | Canvas) else 1 for each in found])[0]
            ) if found else None
        if dialog := QApplication.activeModalWidget():
            for field in [*dialog.findChildren(QLineEdit)][:1] * (rng.random() < 0.3):
                field.setText(rng.choice(TEXTS))
            dialog.accept()
            dialog.reject() if dialog.isVisible() else None
        for other in QApplication.topLevelWidgets():
            other.close() if other.isVisible() and other is not user.window else None
        user.activate() if not user.window.isActiveWindow() else None
        user.settle() if rng.random() < 0.5 else QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def use(self, widget):
        rng, text = self.rng, self.rng.choice(TEXTS)
        self.log.append(
            (
                self.user.document.view.selected,
                type(widget).__name__,
                widget.accessibleName() or getattr(widget, "text", str)(),
                text,
            )
        )
        if menu := getattr(widget, "menu", None):
            menu = menu() if callable(menu) else menu if rng.random() < 0.6 else None
        if menu:
            menu.aboutToShow.emit()
            for action in rng.sample(menu.actions(), len(menu.actions()[:1])):
                self.log.append(action.text())
                action.trigger()
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox | QTabBar) and widget.count():
            widget.setCurrentIndex(index := rng.randrange(widget.count()))
            widget.activated.emit(index) if isinstance(widget, QComboBox) else None
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClick(widget, Qt.Key.Key_Delete)
            QTest.keyClicks(widget, text)
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QSlider):
            widget.setValue(rng.randint(widget.minimum(), (widget.minimum() + widget.maximum()) // 2))
        elif isinstance(widget, QTableWidget) and widget.rowCount():
            widget.setCurrentCell(
                row := rng.randrange(widget.rowCount()), column := rng.randrange(widget.columnCount())
            )
            item = widget.item(row, column)
            item.setText(text) if item and item.flags() & Qt.ItemFlag.ItemIsEditable else None
        elif isinstance(widget, Ticks) and widget.count():
            item = widget.item(rng.randrange(widget.count()))
            item.setSelected(not item.isSelected())
        elif isinstance(widget, Canvas):
            widget.texts()
            anywhere = [
                QPoint(rng.randrange(widget.width()), rng.randrange(widget.height())) for _ in range(3)
            ]
            start = rng.choice([box.center().toPoint() for box, _ in widget.targets()] + anywhere[:1])
            self.user.pull(widget, start, *anywhere[1:]) if not isinstance(
                widget, TreeCanvas
            ) else QTest.mouseClick(widget, LEFT, NONE, start)

    def reopen(self):
        user = self.user
        user.window.filing.finish_gesture()
        user.settle()
        before = user.document.committed
        user.save(self.path)
        user.open(self.path)
        assert user.document.committed == before

    def compare(self):
        """Take out what has a fault. Then each first page must say what a fresh `sodesk eval` does."""
        user, document = self.user, self.user.document
        user.window.filing.finish_gesture()
        while fault := next(all_faults(document.committed), None):
            document.edit("", [put(fault.path[:2], None)], "")
        document.view = document.view.model_copy(update={"items": {}})
        self.reopen()
        # The window and a slide each have an item view, on which trees and plans may share a kind of page.
        pages = pages_alive() - self.before
        assert pages[ItemView] <= 3 and max(pages.values(), default=0) <= 8, pages
        printed = subprocess.run(
            [sys.executable, "-m", "sodesk", "eval", self.path], capture_output=True, text=True, check=True
        ).stdout
        for section in SECTIONS:
            for name in document.committed.section(section):
                document.select(f"{section}.{name}")
                is_printed = user.verdict.replace("\n", "\n  ") in printed
                assert is_printed or "too big" in user.workspace.fault.text().lower(), (
                    user.verdict,
                    printed,
                )
                self.compared += 1


def main(seed=0, steps=3000):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app, problems = start_application(), []
    walk = Walk(Driver(), int(seed), tempfile.mkdtemp())

    def note(kind, error, trace):
        problems.append(error)
        print(*walk.log, "".join(traceback.format_exception(error)[-6:]), sep="\n", flush=True)

    sys.excepthook = note
    warnings.simplefilter("error")
    for i in range(1, int(steps) + 1):
        try:
            walk.step()
            walk.compare() if not i % 250 else None
        except Exception as error:
            note(None, error, None)
        if not i % 500:
            print(f"{i} steps, {len(problems)} problems, {len(app.allWidgets())} widgets", flush=True)
    walk.user.close()
    return len(problems)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

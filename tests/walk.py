"""A seeded random walk through the real window. `./run walk [SEED] [STEPS]` takes a long one.

It lists no feature. Its pages are the catalogue's, its commands the menus', and its controls whatever is in sight.
"""

import contextvars
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter, deque
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QHeaderView, QProgressDialog, QScrollBar, QTabBar
from shiboken6 import isValid

from sodesk.core.cache import Cache
from sodesk.drawing.qt.canvas import Canvas
from sodesk.files import scenarios
from sodesk.gui.app import surviving_errors
from sodesk.gui.lessons.slide import Slide
from sodesk.gui.shell.files import choosing
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.item_view import ItemView
from sodesk.gui.workspace.page_view import PageView
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.worker import Worker
from sodesk.pages.catalogue import addresses, find_item
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.check import all_faults
from sodesk.scenario.edits import put
from sodesk.scenario.faults import place
from sodesk.scenario.models import Scenario
from tests.driver import Driver, start_application
from tests.everything import EVERYTHING
from tests.gestures import gesture_for
from tests.legibility import visible_in

EXAMPLES = [name for name in scenarios.examples() if name not in ("scheduler", "ab-test")]
TABLES = sorted(Path(__file__).with_name("faults").glob("tables/*.csv"))
COMMANDS_LEFT_OUT = ("quit", "window", "new", "full screen", "system", "light", "dark")
"""They would end the walk, or change what later tests see."""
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
STEPS_TO_A_COMPARISON = 250
SLOW_SECONDS = 5
"""A step that computes for longer is pointed out, but is no failure."""


def pages_alive():
    return Counter(type(each) for each in QApplication.allWidgets() if isinstance(each, PageView | ItemView))


def fresh_page(scenario, view):
    """From the scenario's plain data, with nothing remembered."""

    def compute():
        Cache().use()
        return Subject(Scenario.of(scenario.plain()), view).page()

    return contextvars.copy_context().run(compute)


def controls_in(holder):
    return [
        each
        for each in visible_in(holder)
        if gesture_for(each) and each.isEnabled() and not isinstance(each, QHeaderView | QScrollBar)
    ]


class Walk:
    """Use it in a `with`, during which it answers the dialogs that ask for a file."""

    def __init__(self, user, seed, folder):
        self.user = user
        self.document = user.document
        self.rng = random.Random(seed)
        self.folder = Path(folder)
        self.path = self.folder / "walk.toml"
        self.log = deque(maxlen=12)
        self.visits = Counter()
        """By section and page id."""
        self.commands = Counter()
        self.checks = Counter()
        """Of verdicts against fresh pages, by section and page id."""
        self.compared = 0
        self._checked = None
        self._pages_before = pages_alive()
        self._answers = [
            patch.object(choosing, "_chosen", self._choose_file),
            patch.object(QFileDialog, "getOpenFileName", lambda *_, **__: (str(self.rng.choice(TABLES)), "")),
        ]

    def __enter__(self):
        for each in self._answers:
            each.start()
        return self

    def __exit__(self, *_):
        for each in self._answers:
            each.stop()

    def _choose_file(self, dialog):
        dialog.deleteLater()
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            return self.rng.choice(TABLES)
        kind = self.rng.choice(dialog.nameFilters())
        return self.folder / f"chosen{kind.partition('*')[2].rstrip(')')}"

    def step(self):
        moves = {
            self.open_example: 1,
            self.open_everything: 1.5,
            self.reopen: 1,
            self.undo_and_redo: 2,
            self.undo: 5,
            self.visit: 10,
            self.select: 3,
            self.command: 7,
            self.press_keys: 5,
            self.use_control: 65,
        }
        (move,) = self.rng.choices(list(moves), moves.values())
        if not self.user.window.is_open:
            move = self.open_everything
        try:
            move()
        finally:
            self._leave_other_windows()
        if self.rng.random() < 0.6:
            self.check()
        else:
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # The moves.

    def open_example(self):
        name = self.rng.choice(EXAMPLES)
        self.log.append(name)
        self.user.open(name)

    def open_everything(self):
        """A copy, since the walk may save it."""
        self.log.append(EVERYTHING.name)
        self.user.open(shutil.copy(EVERYTHING, self.folder))

    def visit(self):
        """Go to a page that has been seen least, with its panel unfolded."""
        scenario = self.document.committed
        places = [
            (address, page)
            for address in addresses(scenario)
            for kind, name in [find_item(scenario, address)]
            for page in kind.pages
            if page.applies is None or page.applies(scenario, name)
        ]
        if not places:
            return
        self.rng.shuffle(places)
        address, page = min(places, key=lambda each: self.visits[each[0].partition(".")[0], each[1].id])
        self.log.append((address, page.id))
        self.document.select(address)
        self.document.adjust(page=page.id)
        self.visits[self.document.section, page.id] += 1
        for section in self.user.panel.findChildren(Section):
            section.set_open(True)

    def select(self):
        """Any row of the list, or else a lesson: those have no page to visit."""
        lessons = list(self.document.committed.lessons)
        outline = self.user.window.scenario_view.outline
        rows = [i for i in range(outline.count()) if outline.item(i).flags()]
        if lessons and self.rng.random() < 0.6:
            self.document.select(f"lessons.{self.rng.choice(lessons)}")
        elif rows:  # a filter may leave none
            outline.setCurrentRow(self.rng.choice(rows))
        self.log.append(self.document.view.selected)

    def command(self):
        """One that has been given least."""
        offered = [
            each
            for each in self.user.window.commands.all()
            if each.isEnabled() and each.objectName() not in COMMANDS_LEFT_OUT
        ]
        self.rng.shuffle(offered)
        action = min(offered, key=lambda each: self.commands[each.objectName()])
        self.commands[action.objectName()] += 1
        self.log.append(action.objectName())
        action.trigger()
        self.user.settle()

    def press_keys(self):
        keys = "".join(self.rng.choices(KEYS, k=3))
        self.log.append(keys)
        self.user.keys(keys)

    def use_control(self):
        self._use_one_of([*controls_in(self.user.workspace), *controls_in(self.user.panel)])

    def _use_one_of(self, controls):
        if not controls:
            self.visit()
            return
        weights = [
            8 if isinstance(each, Canvas | Slide) else 2 if isinstance(each, QTabBar) else 1
            for each in controls
        ]
        (control,) = self.rng.choices(controls, weights)
        name = control.accessibleName() or getattr(control, "text", str)()
        entry = [self.document.view.selected, type(control).__name__, name]
        self.log.append(entry)
        entry.append(gesture_for(control)(control, self.rng))

    def undo(self):
        self.log.append("undo")
        self.user.window.commands["undo"].trigger()

    def undo_and_redo(self):
        """All the way back, and forward again."""
        self.log.append("undo all, and redo")
        before = self._finished_scenario()
        history = self.document.history
        index = history.index()
        history.setIndex(0)
        history.setIndex(index)
        assert self.document.committed == before

    def reopen(self):
        self.log.append("save and reopen")
        before = self._finished_scenario()
        self.user.save(self.path)
        self.user.open(self.path)
        assert self.document.committed == before

    def _finished_scenario(self):
        self.user.window.filing.finish_gesture()
        self.user.settle()
        return self.document.committed

    def _leave_other_windows(self):
        """A dialog or a presentation gets a few gestures first."""
        window = self.user.window
        for other in QApplication.topLevelWidgets():
            if not isValid(other) or other is window or not other.isVisible():
                continue
            if (
                isinstance(other, QProgressDialog) or other.graphicsProxyWidget()
            ):  # as a slide's contents have
                continue
            try:
                self._go_through(other)
            finally:
                if isValid(other):
                    other.close()
        if not window.isActiveWindow():
            self.user.activate()

    def _go_through(self, other):
        for _ in range(self.rng.randrange(5)):
            controls = (
                [other, *controls_in(other.contents)] if isinstance(other, Slide) else controls_in(other)
            )
            controls = [each for each in controls if each.parent() is not getattr(other, "buttons", other)]
            if controls:
                self._use_one_of(controls)
            if not isValid(other) or not other.isVisible():
                return
        if hasattr(other, "accept"):
            self.log.append(f"accept {type(other).__name__}")
            other.accept()

    # The checks.

    def check(self):
        """The page on show, in the window or on its slide, must say what one that is made afresh does."""
        self.user.settle()
        if self.user.window.shows_gallery():
            self.user.window.toggle_gallery()
        view = self.user.window.scenario_view.item_view
        if self.document.section == "lessons":
            view = self.user.workspace.slide.item_view
        document = view.document
        state = (document.scenario, document.view)
        if not (view.isVisible() and isinstance(view.workspace, PagedWorkspace)) or state == self._checked:
            return
        self._checked = state
        assert not any(worker.busy for worker in view.findChildren(Worker))
        shown = view.workspace.shown
        fresh = fresh_page(*state)
        assert shown is not None and shown.verdict == fresh.verdict, (shown and shown.verdict, fresh.verdict)
        assert view.workspace.verdict.text() == fresh.verdict or view.document is not self.document
        assert shown.tables == fresh.tables, (shown.tables, fresh.tables)
        self.checks[document.section, view.workspace.page_type.id] += 1

    def compare(self):
        """Take out what has a fault. Then each first page must say what a fresh `sodesk eval` does."""
        user = self.user
        document = self.document
        user.window.filing.finish_gesture()
        while fault := next(all_faults(document.committed), None):
            assert document.edit("", [put(fault.path[:2], None)], ""), fault
        document.view = document.view.model_copy(update={"items": {}})
        self.reopen()
        # The window and a slide each have an item view, on which trees and plans may share a kind of page.
        pages = pages_alive() - self._pages_before
        assert pages[ItemView] <= 3 and max(pages.values(), default=0) <= 8, pages
        printed = subprocess.run(
            [sys.executable, "-m", "sodesk", "eval", self.path], capture_output=True, text=True, check=True
        ).stdout
        watched = [f"plans.{name}" for name, plan in document.committed.plans.items() if plan.watched]
        for address in sorted(set(addresses(document.committed)) - set(watched)):  # those print another page
            if place(tuple(address.split(".", 1))) in printed.splitlines():
                document.select(address)
                is_printed = user.verdict.replace("\n", "\n  ") in printed
                assert is_printed or user.workspace.fault.text(), user.verdict
                self.compared += 1


def main(seed=0, steps=3000):
    """Each problem is printed after the steps that led to it, and its scenario is kept."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = start_application()
    problems = []
    walk = Walk(Driver(), int(seed), tempfile.mkdtemp())

    def note(kind, error, trace):
        problems.append(error)
        kept = walk.folder / f"problem {len(problems)}.toml"
        document = walk.document
        scenarios.save(document.source, document.committed, document.view, kept)
        print(
            *walk.log,
            "".join(traceback.format_exception(error, chain=False)[-7:]),
            kept,
            "",
            sep="\n",
            flush=True,
        )

    sys.excepthook = note
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="ziamath|ziafont|importlib")
    with walk:
        for i in range(1, int(steps) + 1):
            try:
                began = time.process_time()
                walk.step()
                if (seconds := time.process_time() - began) > SLOW_SECONDS:
                    print(f"step {i} took {seconds:.0f} s:", *list(walk.log)[-3:], flush=True)
                if not i % STEPS_TO_A_COMPARISON:
                    walk.compare()
            except Exception as error:
                note(None, error, None)
    print(
        f"{steps} steps, {len(problems)} problems, {walk.checks.total()} verdicts checked on {len(walk.checks)} pages, "
        f"{len(walk.commands)} commands, {len(app.allWidgets())} widgets"
    )
    walk.user.close()
    return len(problems)


if __name__ == "__main__":
    sys.exit(surviving_errors(lambda: main(*sys.argv[1:])))

"""The program as a whole: starting, the slowest gesture, and memory."""

import gc
import itertools
import subprocess
import sys
import time
import tracemalloc

from PySide6.QtWidgets import QApplication

from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.bench import Row, median_time

SHOWN = "window.show(); app.processEvents(); import os; os._exit(0)"
EMPTY = (
    f"import pyqtgraph as pg; app = pg.mkQApp(); window = pg.PlotWidget(); window.resize(1280, 720); {SHOWN}"
)
OURS = """
import os, sys
from PySide6.QtWidgets import QApplication
from sodesk.cli.main import main
QApplication.exec = lambda app: (app.sendPostedEvents(), app.activeWindow() or app.topLevelWidgets()[0].repaint(), os._exit(0))
main(sys.argv[1:])
"""
MEMORY = """
import resource, sys
from tests.driver import Driver, start_application
app, user = start_application(), Driver()
for page in getattr(user.open(sys.argv[1]), "PAGES", ()):
    user.turn_to(page)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""


def shell(*arguments):
    return median_time(
        lambda _: subprocess.run([sys.executable, *arguments], check=True, capture_output=True), 5
    )


def blocked(user, gesture):
    """The longest that the window cannot answer, from the gesture until its figures are in."""
    longest, last = 0, time.perf_counter()
    gesture()
    while True:
        QApplication.processEvents()
        longest = max(longest, time.perf_counter() - last)
        if not user.window.desk.jobs.busy:
            return longest
        time.sleep(0.002)
        last = time.perf_counter()


def gestures(user):
    for name in scenarios.examples():
        user.document.history.setClean()
        yield blocked(user, lambda name=name: user.window.filing.open(name)), f"opening {name}"
        for page in getattr(user.workspace, "PAGES", ()):
            yield blocked(user, lambda page=page: user.document.adjust(page=page)), f"{name}, {page}"


def rows(user):
    yield Row(
        "The first window", shell("-c", OURS), None, "an empty pyqtgraph window", shell("-c", EMPTY), 1 / 1.5
    )
    theirs = shell("-c", "import numpy, scipy.special, simpleeval, tomllib; from pydantic import BaseModel")
    yield Row(
        "`sodesk eval coin`",
        shell("-m", "sodesk", "eval", "coin"),
        None,
        "importing its dependencies",
        theirs,
        1 / 1.5,
    )
    found = sorted(gestures(user), reverse=True)
    slow = sum(seconds > 0.1 for seconds, _ in found)
    yield Row(
        f"The longest pause, over {len(found)} openings and page turns",
        found[0][0],
        0.1,
        note=f"{found[0][1]}; {slow} over 100 ms",
    )
    began, sizes = time.perf_counter(), {}
    for name in ("scheduler", "ab-test", "pilot", "rule-sets", "famous-dice", "delivery"):
        sizes[name] = float(
            subprocess.run([sys.executable, "-c", MEMORY, name], capture_output=True, check=True).stdout
        )
    largest = max(sizes, key=sizes.get)
    yield Row(
        "Every page of six large examples, each in a new window",
        time.perf_counter() - began,
        note=f"at most {sizes[largest]:.0f} MB ({largest})",
    )

    def edits(_):
        for _ in range(1000):
            user.document.edit("", [put(("beliefs", "deliveries", "prior"), [next(numbers), 2, 3])])
            QApplication.processEvents()
        user.document.history.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    numbers = itertools.count(1, 0.01)
    user.open("deliveries")
    began = time.perf_counter()
    tracemalloc.start()
    _, second, third = map(edits, range(3))
    tracemalloc.stop()
    yield Row(
        "A thousand edits, traced",
        (time.perf_counter() - began) / 3,
        note=f"{(third - second) / 1e6:+.1f} MB beyond the undo history",
    )

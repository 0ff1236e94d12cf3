"""The program as a whole: starting, the slowest gesture, and memory."""

import gc
import itertools
import time
import tracemalloc

import numpy as np
from PySide6.QtWidgets import QApplication

from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.bench import Row, command, milliseconds, page_ids, python
from tests.driver import workers_of

PAUSE = 0.05

# Each prints the time at which its window has been painted, and ours also when the gallery has its pictures.
EMPTY = """
import time, pyqtgraph as pg
app, window = pg.mkQApp(), pg.PlotWidget()
window.resize(1280, 720), window.show(), app.processEvents(), print(time.time())
"""
OURS = """
import time
from PySide6.QtWidgets import QApplication
from sodesk.cli.main import main
def shown(app):
    app.sendPostedEvents(), [window.repaint() for window in app.topLevelWidgets()], print(time.time())
    gallery = next(window.gallery for window in app.topLevelWidgets() if hasattr(window, 'gallery'))
    app.processEvents(), app.processEvents()
    while gallery.worker.busy:
        gallery.worker.wait()
    print(time.time())
QApplication.exec = shown
main([])
"""
DEPENDENCIES = "import numpy, scipy.special, simpleeval, tomllib; from pydantic import BaseModel"
EVERY_PAGE = """
import sys
from tests.driver import Driver, start_application
app, user = start_application(), Driver()
from tests.bench import page_ids
user.open(sys.argv[1])
for page in page_ids(user):
    user.document.adjust(page=page)
    user.settle()
"""


def until_printed(code):
    return np.median([-time.time() + np.array(python(code).output.split(), float) for _ in range(7)], axis=0)


def blocked(user, gesture, most_seconds=np.inf):
    """The longest that the window cannot answer, from the gesture until its figures are in, or for so long."""
    longest = 0
    workers = workers_of(user.window)
    last = time.perf_counter()
    end = last + most_seconds
    gesture()
    while True:
        QApplication.processEvents()
        longest = max(longest, time.perf_counter() - last)
        if last > end or not any(worker.busy for worker in workers):
            return longest
        time.sleep(0.002)
        last = time.perf_counter()


def gestures(user):
    user.settle()  # the gallery's pictures
    for name in scenarios.examples():
        user.document.history.setClean()
        yield blocked(user, lambda name=name: user.window.filing.open(name)), f"opening {name}"
        for page in page_ids(user):
            yield blocked(user, lambda page=page: user.document.adjust(page=page)), f"{name}, {page}"


def rows(user):
    (painted, with_pictures), (empty,) = until_printed(OURS), until_printed(EMPTY)
    yield Row("The first window", painted, None, "an empty pyqtgraph window", empty, 1 / 1.5)
    yield Row("The same, with the gallery's pictures", with_pictures)
    pairs = [(command("eval", "coin").seconds, python(DEPENDENCIES).seconds) for _ in range(15)]
    ours, theirs = np.median(pairs, axis=0)
    yield Row("`sodesk eval coin`", ours, None, "importing its dependencies", theirs, 1 / 1.5)
    found = sorted(gestures(user), reverse=True)
    slow = sum(seconds > PAUSE for seconds, _ in found)
    yield Row(
        f"The longest pause, over {len(found)} openings and page turns",
        found[0][0],
        PAUSE,
        note=f"{found[0][1]}; {slow} over {milliseconds(PAUSE)}",
    )
    visits = {name: python(EVERY_PAGE, name) for name in scenarios.examples()}
    slowest, largest = max(visits, key=visits.get), max(visits, key=lambda name: visits[name].megabytes)
    yield Row(
        "Start, and finish every page of the slowest example",
        visits[slowest].seconds,
        note=f"{slowest}; at most {visits[largest].megabytes:.0f} MB ({largest})",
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

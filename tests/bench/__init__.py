"""Benchmarks. Each module's `rows` yields what it measured, beside its peer and its goal."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sodesk.core.beliefs import components
from sodesk.core.cache import current_cache
from sodesk.core.distributions import calculus, dirichlet_mean
from sodesk.core.runs.exact.counts import counts_table
from sodesk.core.runs.lattice import lattice_of
from tests.driver import LEFT, NONE

FRAME = 0.016


class Row(NamedTuple):
    what: str
    ours: float
    """Seconds."""
    goal: float | None = None
    peer: str = ""
    theirs: float | None = None
    times: float | None = None
    """How many times faster than the peer it should be."""
    note: str = ""

    @property
    def met(self):
        return (not self.goal or self.ours <= self.goal) and (
            not self.times or self.theirs / self.ours >= self.times
        )

    def __str__(self):
        peer = self.peer and f"{self.peer}: {milliseconds(self.theirs)} ({ratio(self.theirs / self.ours)})"
        goals = ", ".join(
            filter(None, [self.goal and milliseconds(self.goal), self.times and ratio(self.times)])
        )
        verdict = f"{goals}: {'met' if self.met else 'missed'}" if goals else ""
        return f"| {self.what} | {milliseconds(self.ours)}{self.note and f', {self.note}'} | {peer} | {verdict} |"


class Process(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def milliseconds(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):,g} ms"


def ratio(speed):
    return f"{float(f'{max(speed, 1 / speed):.3g}'):,g}× {'as fast' if speed >= 1 else 'as long'}"


def median_time(action, repeats=15):
    """`action` is given the number of the repeat, so that it can avoid every cache. One more warms up."""
    times = []
    for repeat in range(repeats + 1):
        start = time.perf_counter()
        action(repeat)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def python(code, *arguments):
    """Run it in a new process, with compiled modules as an installed program has: its seconds, peak MB and output."""
    peak = "\nprint(*(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line), flush=True)"
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    *output, kilobytes = subprocess.run(
        [sys.executable, "-c", code + (peak if sys.platform == "linux" else "\nprint('nan')"), *arguments],
        check=True,
        capture_output=True,
        text=True,
        env=environment,
    ).stdout.splitlines()
    return Process(time.perf_counter() - start, float(kilobytes) / 1000, "\n".join(output))


def command(*arguments):
    return python("import sys; from sodesk.cli.main import main; main(sys.argv[1:])", *arguments)


def forget():
    """Empty the caches of curves and tables, which alike beliefs share."""
    for cached in (dirichlet_mean._shared, components._beta_table, calculus._combine):
        current_cache().forget(cached)
    forget_run_tables()


def forget_run_tables():
    current_cache().forget(lattice_of)
    current_cache().forget(counts_table)


def page_ids(user):
    """Of the selected item. A lesson has none."""
    kind = getattr(user.workspace, "KIND", None)
    return [page.id for page in kind.pages] if kind else []


def frame(user, gesture):
    """From the gesture to the pixels of its final picture, with every widget that it changes."""
    canvases = user.canvases()
    worker = user.window.scenario_view.worker

    def action(repeat):
        gesture(repeat)
        while worker.busy:
            QApplication.processEvents()
            worker.wait(0.004)
        for canvas in canvases:
            canvas.settle()
        QApplication.processEvents()

    # The best of three medians, since a shared machine slows everything by half for seconds at a time.
    return min(median_time(lambda repeat, first=first: action(first + repeat), 19) for first in (0, 20, 40))


def drag(user, canvas, key, step=(2, -1)):
    """A frame of dragging a handle, or the picture itself, by so many pixels at a time."""
    start = canvas.place_of(key) if key else QPoint(20, 20)
    QTest.mousePress(canvas, LEFT, NONE, start)
    seconds = frame(user, lambda repeat: QTest.mouseMove(canvas, start + QPoint(*step) * (repeat + 1)))
    QTest.mouseRelease(canvas, LEFT, NONE, start)
    user.settle()
    return seconds


def slide(user, slider, first):
    slider.setSliderDown(True)
    seconds = frame(user, lambda repeat: slider.setValue(first + repeat))
    slider.setSliderDown(False)
    return seconds

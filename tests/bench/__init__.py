"""Benchmarks. Each module's `rows` yields what it measured, beside its peer and its goal."""

import statistics
import time
from typing import NamedTuple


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
        peer = (
            f"{self.peer}: {milliseconds(self.theirs)} ({self.theirs / self.ours:.3g}×)" if self.peer else ""
        )
        goals = ", ".join(
            filter(None, [self.goal and milliseconds(self.goal), self.times and f"{self.times:g}×"])
        )
        verdict = f"{goals}: {'met' if self.met else 'missed'}" if goals else ""
        return f"| {self.what} | {milliseconds(self.ours)}{self.note and f', {self.note}'} | {peer} | {verdict} |"


def milliseconds(seconds):
    return f"{float(f'{seconds * 1000:.3g}'):,g} ms"


def median_time(action, repeats=15):
    """`action` is given the number of the repeat, so that it can avoid every cache. One more warms up."""
    times = []
    for repeat in range(repeats + 1):
        start = time.perf_counter()
        action(repeat)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])

"""Lessons as web pages."""

import tempfile
from pathlib import Path

from sodesk.files import scenarios
from tests.bench import Row, command

MOST_BYTES = 2e6
MOST_MEGABYTES = 500


def rows(user):
    path = Path(tempfile.mkdtemp(), "lesson.html")
    runs = {}
    sizes = []
    for example in scenarios.examples():
        for lesson in scenarios.read_example(example).scenario.lessons:
            runs[example] = command("export", example, path, "--view", f"lessons.{lesson}")
            sizes.append(path.stat().st_size)
            path.unlink()
    slowest = max(runs, key=runs.get)
    memory = max(each.megabytes for each in runs.values())
    assert max(sizes) < MOST_BYTES and not memory > MOST_MEGABYTES
    yield Row(
        "The slowest shipped lesson as a web page, from the shell",
        runs[slowest].seconds,
        5,
        note=f"{slowest}; files of at most {max(sizes) / 1e6:.1f} MB; at most {memory:.0f} MB of memory",
    )

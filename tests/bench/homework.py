"""Lessons as handouts and as homework."""

import tempfile
from pathlib import Path

from sodesk.files import scenarios
from tests.bench import Row, command
from tests.bench.web import MOST_MEGABYTES


def rows(user):
    folder = Path(tempfile.mkdtemp())
    handouts = {
        example: command("export", example, folder / "handout.pdf", "--view", f"lessons.{lesson}")
        for example in scenarios.examples()
        for lesson in scenarios.read_example(example).scenario.lessons
    }
    slowest = max(handouts, key=handouts.get)
    memory = max(each.megabytes for each in handouts.values())
    homework = command("homework", "loaded-die", folder / "homework.zip", "--count", "100")
    assert not max(memory, homework.megabytes) > MOST_MEGABYTES
    yield Row(
        "The slowest shipped lesson as a handout, from the shell",
        handouts[slowest].seconds,
        5,
        note=f"{slowest}; at most {memory:.0f} MB of memory",
    )
    yield Row(
        "Homework for 100 students, from the shell",
        homework.seconds,
        30,
        note=f"loaded-die; {homework.megabytes:.0f} MB of memory",
    )

"""Autosave and reports."""

import gc
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.bench import FRAME, Row, command
from tests.bench.trees import chain


def rows(user):
    (path := Path(tempfile.mkdtemp(), "chain.toml")).write_text(chain(10_000))
    user.open(path)
    user.document.edit("", [put(("title",), "changed")])
    user.settle()
    gc.collect()  # what loading left behind is no part of autosave
    longest, last, began = 0, time.perf_counter(), time.perf_counter()
    saving = user.window.autosave.save()
    while not saving.done():
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    yield Row(
        "The longest pause while 10,000 nodes autosave", longest, FRAME, note=f"over {last - began:.2f} s"
    )
    found = {name: command("export", name, path.with_name("x.pdf")) for name in scenarios.examples()}
    slowest = max(found, key=found.get)
    yield Row(
        "The slowest example's PDF report, from the shell",
        found[slowest].seconds,
        3,
        note=f"{slowest}; at most {max(each.megabytes for each in found.values()):.0f} MB",
    )

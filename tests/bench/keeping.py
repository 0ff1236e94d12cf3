"""Autosave and reports."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.bench import FRAME, Row
from tests.bench.trees import chain

MEASURED = """
import resource, sys
from sodesk.cli.main import main
main(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""


def rows(user):
    (path := Path(tempfile.mkdtemp(), "chain.toml")).write_text(chain(10_000))
    user.open(path)
    user.document.edit("", [put(("title",), "changed")])
    user.settle()
    longest, last, began = 0, time.perf_counter(), time.perf_counter()
    saving = user.window.autosave.save()
    while not saving.done():
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    yield Row(
        "The longest pause while 10,000 nodes autosave", longest, FRAME, note=f"over {last - began:.2f} s"
    )
    found = []
    for name in scenarios.examples():
        began = time.perf_counter()
        megabytes = float(
            subprocess.run(
                [sys.executable, "-c", MEASURED, "export", name, path.with_name("x.pdf")],
                capture_output=True,
                check=True,
            ).stdout
        )
        found.append((time.perf_counter() - began, name, megabytes))
    yield Row(
        "The slowest example's PDF report, from the shell",
        max(found)[0],
        3,
        note=f"{max(found)[1]}; at most {max(each[2] for each in found):.0f} MB",
    )

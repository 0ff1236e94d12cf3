"""Reading a million rows."""

import csv
import random
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

from sodesk.files.tables import Request, count_trials, read_sheets
from tests.bench import Row, command, median_time, milliseconds


def rows(user):
    faces = random.Random(0).choices("123456", k=10**6)
    shapes = {
        "three columns": (
            "throw,student,roll\n" + "".join(f"{i},s{i % 30},{face}\n" for i, face in enumerate(faces)),
            ["roll"],
        ),
        "two columns": (
            "throw,roll\n" + "".join(f"{i},{face}\n" for i, face in enumerate(faces)),
            ["roll"],
        ),
        "one column": ("\n".join(faces), []),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (text, columns) in shapes.items():
            (path := Path(folder) / "rolls.csv").write_text(text)

            def plainly(_, path=path):
                with path.open(newline="") as file:
                    return Counter(row[-1] for row in csv.reader(file))

            ours = median_time(
                lambda _, path=path, columns=columns: count_trials(read_sheets(path)[""], Request(columns)), 5
            )
            warm = median_time(
                lambda _, path=path, columns=columns: pd.read_csv(
                    path, usecols=columns or None
                ).value_counts(),
                3,
            )
            peak = command("observe", path, *(f"--column={column}" for column in columns)).megabytes
            yield Row(
                f"Read a million rows, {name}",
                ours,
                None,
                "csv and Counter",
                median_time(plainly, 5),
                1 / 1.5,
                f"{peak:.0f} MB; pandas, once loaded, {milliseconds(warm)}",
            )

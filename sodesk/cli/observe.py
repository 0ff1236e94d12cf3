"""The options of `sodesk observe`."""

import argparse
from pathlib import Path

from sodesk.files.labels import names_in


def add_command(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("data", type=Path, metavar="DATA", help="a CSV, TSV, text or workbook file")
    add(
        "--column",
        action="append",
        default=[],
        metavar="NAME",
        help="the column of trials; repeat to pool several",
    )
    add(
        "--count",
        action="append",
        default=[],
        metavar="NAME",
        help="a column of tallies; alone, repeat it for each outcome",
    )
    add("--of", metavar="NAME", help="with one --count, the column of totals")
    add("--by", metavar="NAME", help="make one belief for each value of this column")
    add("--group", metavar="G", help="with --by, make those beliefs the members of this group")
    add("--outcomes", type=names_in, default=[], metavar="A,B,C", help="every possible outcome, seen or not")
    add("--skip-others", action="store_true", help="leave out what is none of the outcomes, with a notice")
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add("--json", action="store_true", help="print the beliefs as JSON")
    add(
        "--into",
        type=Path,
        metavar="FILE",
        help="add the observations to this scenario, which is made if need be",
    )
    add("--belief", metavar="B", help="the belief to add them to")
    command.set_defaults(run=_observe)


def _observe(options: argparse.Namespace) -> None:
    from sodesk.cli.counting import observe  # the other commands need not load the table reader

    observe(options)

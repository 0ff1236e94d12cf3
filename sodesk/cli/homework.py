"""`sodesk homework`: a lesson's version for each student, and the teacher's key."""

import argparse
from pathlib import Path

from sodesk import words
from sodesk.cli.choosing import chosen_lesson
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.scenario.faults import Fault


def add_command(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE|EXAMPLE")
    command.add_argument(
        "out", type=Path, metavar="OUT.zip", help="it holds a PDF for each student, and key.xlsx"
    )
    command.add_argument(
        "--view", default="", metavar="lessons.NAME", help="the lesson, if there are several"
    )
    students = command.add_mutually_exclusive_group(required=True)
    students.add_argument("--names", type=Path, metavar="LIST", help="a text, a CSV file or a workbook")
    students.add_argument("--count", type=int, metavar="N", help="so many students, who are numbered")
    command.add_argument(
        "--seed", type=int, default=1, help="another gives everyone other data; 1 by default"
    )
    command.add_argument("--together", action="store_true", help="all the versions in one PDF, for printing")
    command.set_defaults(run=_write)


def _write(options: argparse.Namespace) -> None:
    from sodesk.files.roster import numbered_names, read_names
    from sodesk.pages.lessons.homework import Assignment
    from sodesk.publish.homework import homework_zip

    source = scenarios.read(options.file)
    if options.out.suffix.lower() != ".zip":
        raise ScenarioError(f"{options.out}: the name must end in .zip")
    source.check()
    name = chosen_lesson(source, options.view)
    students = read_names(options.names) if options.names else numbered_names(options.count)
    try:
        data = homework_zip(source.scenario, name, Assignment(students, options.seed, options.together))
    except Fault as fault:
        raise ScenarioError(f"{source.name}: {fault}") from None
    write_atomically(options.out, data)
    print(f"{options.out}: {words.counted(len(students), 'version')}, for {words.listed(students)}")

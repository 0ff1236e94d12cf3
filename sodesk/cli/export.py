"""`sodesk export`: a report or a picture, with no display."""

import argparse
from pathlib import Path

from sodesk.cli.choosing import add_page_options, chosen_page
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.files.scenarios import Source
from sodesk.pages.page import Blocked

_KINDS = (".html", ".pdf", ".png", ".svg", ".csv")


def add_command(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE|EXAMPLE")
    command.add_argument(
        "out",
        type=Path,
        metavar="OUT",
        help="a report (.html, .pdf), a picture (.png, .svg) or its numbers (.csv)",
    )
    add_page_options(command, "the item; with it, a .pdf is its picture alone")
    command.set_defaults(run=_export)


def _picture(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.drawing.qt.export import FORMATS, Sheet

    chosen = chosen_page(source, options)
    page = chosen.compute(source.scenario)
    if not page.pictures:
        why = page.problem if isinstance(page, Blocked) else ""
        raise ScenarioError(f"{source.name}: {chosen.address} has no picture. {why}".strip())
    title, picture = next(iter(page.pictures.items()))
    return FORMATS[suffix](Sheet(title, picture.scene, picture.size))


def _report(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.publish.contents import gather
    from sodesk.publish.report import report

    view = source.view
    if options.view or options.page:
        chosen = chosen_page(source, options)
        view = view.model_copy(update={"selected": chosen.address}).with_settings(page=chosen.type.id)
    return report(suffix, gather(source.scenario, view, options.view), source.name)


def _export(options: argparse.Namespace) -> None:
    suffix = options.out.suffix.lower()
    source = scenarios.read(options.file)
    if suffix not in _KINDS:
        raise ScenarioError(f"{options.out}: the name must end in one of {', '.join(_KINDS)}")
    source.check()
    is_report = suffix == ".html" or (suffix == ".pdf" and not options.view)
    make = _report if is_report else _picture
    write_atomically(options.out, make(source, options, suffix))

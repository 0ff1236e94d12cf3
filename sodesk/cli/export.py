"""`sodesk export`: a report, a web page, a picture or a workbook, with no display."""

import argparse
from collections.abc import Callable
from pathlib import Path

from sodesk.cli.choosing import LESSON, add_page_options, chosen_lesson, chosen_page
from sodesk.core.collector import collector_paused
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.files.scenarios import Source
from sodesk.pages.page import Blocked
from sodesk.publish.report.contents import PARTS, Contents
from sodesk.scenario.faults import Fault, unknown
from sodesk.scenario.models import Control
from sodesk.scenario.view import ViewState

_KINDS = (".html", ".pdf", ".png", ".svg", ".csv", ".xlsx")


def add_command(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE|EXAMPLE")
    command.add_argument(
        "out",
        type=Path,
        metavar="OUT",
        help="a report (.html, .pdf), a lesson or a page (.html), a lesson's handout (.pdf), a picture (.png, .svg), its numbers (.csv) "
        "or a page's tables (.xlsx)",
    )
    add_page_options(command, "the item or the lesson; with an item, a .pdf is its picture alone")
    command.add_argument(
        "--control",
        metavar="WHAT",
        help="for a page as .html: what its slider moves, such as variables.price",
    )
    command.add_argument("--range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="of that slider")
    command.add_argument(
        "--picture", metavar="TITLE", help="which of the page's pictures; otherwise the first"
    )
    command.add_argument(
        "--contents",
        metavar="PART,...",
        help=f"of a report: some of {', '.join(PARTS)}. With it, a .pdf of one item is a report too",
    )
    command.add_argument("--title", help="of a report; otherwise the scenario's")
    command.add_argument(
        "--key", action="store_true", help="for a lesson as .pdf: its answer key, not its handout"
    )
    command.set_defaults(run=_export)


def _picture(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.drawing.qt.export import FORMATS, Sheet
    from sodesk.publish.page_export import caption_of

    chosen = chosen_page(source, options)
    page = chosen.compute(source.scenario)
    if not page.pictures:
        why = page.problem if isinstance(page, Blocked) else ""
        raise ScenarioError(f"{source.name}: {chosen.address} has no picture. {why}".strip())
    title = options.picture or next(iter(page.pictures))
    if title not in page.pictures:
        raise Fault((), f"--picture: {unknown('picture', title, page.pictures)}")
    picture = page.pictures[title]
    return FORMATS[suffix](Sheet(title, picture.scene, picture.size), caption_of(page, chosen.name, title))


def _workbook(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.publish.page_export import worksheets_of
    from sodesk.publish.workbook import workbook_of

    chosen = chosen_page(source, options)
    page = chosen.compute(source.scenario)
    if isinstance(page, Blocked):
        raise Fault((), f"{chosen.address} has no tables. {page.problem}")
    return workbook_of(worksheets_of(page, chosen.name))


def _chosen_view(source: Source, options: argparse.Namespace) -> ViewState:
    chosen = chosen_page(source, options)
    return source.view.model_copy(update={"selected": chosen.address}).with_settings(page=chosen.type.id)


def _report(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.publish.report.formats import report_file
    from sodesk.publish.report.writing import Reporter

    if suffix not in (".pdf", ".html"):
        raise Fault((), "--contents and --title are for a report, whose name ends in .pdf or .html")
    whole = Contents.whole(source.scenario, source.name)
    parts = [part.strip() for part in options.contents.split(",")] if options.contents else list(PARTS)
    for part in parts:
        if part not in PARTS:
            raise Fault((), f"--contents: {unknown('part', part, PARTS)}")
    view = _chosen_view(source, options) if options.view or options.page else source.view
    contents = Contents(options.title or whole.title, [options.view] if options.view else whole.items, parts)
    with collector_paused():  # which would take a tenth of the time, most of it while modules load
        return report_file(suffix, Reporter(source.scenario, view), contents)


def _lesson(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.publish.handout import handout_pdf
    from sodesk.publish.web.document import lesson_web_page

    name = chosen_lesson(source, options.view)
    if suffix not in (".html", ".pdf") or options.page or options.control:
        raise Fault(
            (), "a lesson exports as .html or .pdf, with the pages and the controls that its steps have"
        )
    if suffix == ".pdf":
        return handout_pdf(source.scenario, name, is_key=options.key)
    return lesson_web_page(source.scenario, name)


def _web_page(source: Source, options: argparse.Namespace, suffix: str) -> bytes:
    from sodesk.pages.lessons.subject import Subject
    from sodesk.publish.web.document import page_web_page

    if suffix != ".html":
        raise Fault((), "--control is for a web page, whose name ends in .html")
    ends = dict(zip(("low", "high"), options.range or (), strict=False))
    control = Control.of({"moves": options.control, **ends}) if options.control else None
    return page_web_page(Subject(source.scenario, _chosen_view(source, options)), control)


def _maker(options: argparse.Namespace, suffix: str) -> Callable[[Source, argparse.Namespace, str], bytes]:
    if options.view.startswith(LESSON):
        return _lesson
    if options.contents or options.title:
        return _report
    if suffix == ".xlsx" and not options.control:
        return _workbook
    if options.control or (suffix == ".html" and options.page):
        return _web_page
    return _report if suffix == ".html" or (suffix == ".pdf" and not options.view) else _picture


def _export(options: argparse.Namespace) -> None:
    suffix = options.out.suffix.lower()
    source = scenarios.read(options.file)
    if suffix not in _KINDS:
        raise ScenarioError(f"{options.out}: the name must end in one of {', '.join(_KINDS)}")
    source.check()
    if options.range and not options.control:
        raise ScenarioError("--range needs --control, which says what the slider moves")
    if options.key and not (options.view.startswith(LESSON) and suffix == ".pdf"):
        raise ScenarioError("--key is for a lesson as a .pdf, with --view lessons.NAME")
    try:
        data = _maker(options, suffix)(source, options, suffix)
    except Fault as fault:
        raise ScenarioError(f"{source.name}: {fault}") from None
    write_atomically(options.out, data)

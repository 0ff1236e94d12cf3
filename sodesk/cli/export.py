"""`sodesk export`: a report or a picture, with no display."""

import argparse
import os
import sys
from pathlib import Path

from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError, write_atomically
from sodesk.scenario.faults import unknown

_KINDS = (".html", ".pdf", ".png", ".svg", ".csv")


def add_command(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE|EXAMPLE")
    command.add_argument(
        "out",
        type=Path,
        metavar="OUT",
        help="a report (.html, .pdf), a picture (.png, .svg) or its numbers (.csv)",
    )
    command.add_argument(
        "--view", default="", metavar="beliefs.coin", help="the item; with it, a .pdf is its picture alone"
    )
    command.add_argument("--page", metavar="NAME", help="the page of its workspace; otherwise as it was left")
    command.set_defaults(run=_export)


def _export(options: argparse.Namespace) -> None:
    suffix, source = options.out.suffix.lower(), scenarios.read(options.file)
    if suffix not in _KINDS:
        raise ScenarioError(f"{options.out}: the name must end in one of {', '.join(_KINDS)}")
    source.check()
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    from PySide6.QtWidgets import QApplication

    from sodesk.drawing.qt.export import FORMATS, sheet_of
    from sodesk.gui.app import prepare
    from sodesk.gui.shell.files.exporting import main_picture
    from sodesk.gui.shell.registry import SECTIONS
    from sodesk.gui.workspace.stage import ItemView
    from sodesk.publish.report import report

    scenario, view = source.scenario, source.view
    addresses = [
        f"{section}.{name}"
        for section in SECTIONS
        if section != "lessons"
        for name in scenario.section(section)
    ]
    address = options.view or (view.selected if view.selected in addresses else next(iter(addresses), ""))
    if options.view and address not in addresses:
        raise ScenarioError(f"{source.name}: --view: {unknown('item', address, addresses)}")
    view = view.model_copy(update={"selected": address})
    if options.page:
        pages = getattr(SECTIONS[address.partition(".")[0]].workspace, "PAGES", ()) if address else ()
        if options.page not in pages:
            raise ScenarioError(f"{source.name}: --page: {unknown('page', options.page, pages)}")
        view = view.with_settings(page=options.page)
    if QApplication.instance() is None:
        prepare(QApplication(sys.argv[:1]))
    if suffix == ".html" or (suffix == ".pdf" and not options.view):
        write_atomically(options.out, report(suffix, scenario, view, options.view, source.name))
        return
    (stage := ItemView()).set_unseen(scenario, view)
    canvas, why = main_picture(stage), stage.workspace.fault.text()
    data = FORMATS[suffix](sheet_of(canvas)) if canvas else None
    stage.hide()
    stage.deleteLater()
    if data is None:
        raise ScenarioError(f"{source.name}: {address or 'it'} has no picture. {why}".strip())
    write_atomically(options.out, data)

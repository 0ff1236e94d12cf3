"""The options `--view` and `--page`, which choose one page of one item."""

import argparse
from collections.abc import Mapping
from typing import NamedTuple

from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.pages import catalogue
from sodesk.pages.page import Page
from sodesk.pages.types import AnyPageType
from sodesk.scenario.faults import unknown
from sodesk.scenario.models import Scenario

LESSON = "lessons."


class ChosenPage(NamedTuple):
    address: str
    name: str
    type: AnyPageType
    saved_view: Mapping[str, object]

    def compute(self, scenario: Scenario) -> Page:
        """With the settings that the file was saved with."""
        page: Page = self.type.compute(scenario, self.name, self.type.settings.saved(self.saved_view))
        return page


def add_page_options(command: argparse.ArgumentParser, view_help: str) -> None:
    command.add_argument("--view", default="", metavar="beliefs.coin", help=view_help)
    command.add_argument(
        "--page", metavar="ID", help="one of the item's pages; otherwise the one it was left on"
    )


def chosen_page(source: Source, options: argparse.Namespace) -> ChosenPage:
    """Without `--view`, the item is the one that was selected, or else the first."""
    addresses = catalogue.addresses(source.scenario)
    if not addresses and not options.view:
        raise ScenarioError(f"{source.name}: it has no item, and so no page or picture")
    address = options.view or (source.view.selected if source.view.selected in addresses else addresses[0])
    try:
        item = catalogue.find_item(source.scenario, address)
    except KeyError as error:
        raise ScenarioError(f"{source.name}: --view: {error.args[0]}") from None
    saved_view = source.view.items.get(address, {})
    try:
        page_type = item.kind.named(options.page) if options.page else item.kind.left_on(saved_view)
    except KeyError as error:
        raise ScenarioError(f"{source.name}: --page: {error.args[0]}") from None
    return ChosenPage(address, item.name, page_type, saved_view)


def chosen_lesson(source: Source, view: str) -> str:
    """The name of the one that `--view` gives. With no `--view`, the file must have just one."""
    lessons = source.scenario.lessons
    if not view and len(lessons) == 1:
        return next(iter(lessons))
    if not view:
        cause = f"choose a lesson with --view: {', '.join(LESSON + each for each in lessons)}"
        raise ScenarioError(f"{source.name}: {cause if lessons else 'it has no lesson'}")
    name = view.removeprefix(LESSON)
    if name not in lessons:
        raise ScenarioError(f"{source.name}: --view: {unknown('lesson', name, lessons)}")
    return name

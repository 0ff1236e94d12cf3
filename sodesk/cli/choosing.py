"""The options `--view` and `--page`, which choose one page of one item."""

import argparse
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.pages import catalogue
from sodesk.pages.page import Page
from sodesk.pages.settings import Settings
from sodesk.pages.types import AnyPageType
from sodesk.scenario.faults import unknown
from sodesk.scenario.models import Scenario

LESSON = "lessons."


class ChosenPage(NamedTuple):
    address: str
    name: str
    type: AnyPageType
    saved_view: Mapping[str, object]

    def compute(self, scenario: Scenario, typed: Iterable[tuple[str, str]] = ()) -> Page:
        """With the settings that the file was saved with, but for those that are typed, as names and texts."""
        settings = self.type.settings.saved(self.saved_view)
        for name, text in typed:
            settings = _with_typed(settings, name.replace("-", "_").replace(" ", "_"), text)
        page: Page = self.type.compute(scenario, self.name, settings)
        return page


def _with_typed(settings: Settings, name: str, text: str) -> Settings:
    """The text is read as a TOML value, such as 5, true or [1, 2]. Where that will not do, it stands as it is."""
    with suppress(ValueError):
        return settings.changed({name: tomllib.loads(f"value = {text}")["value"]})
    try:
        return settings.changed({name: text})
    except ValueError as error:
        raise ScenarioError(f"--setting: {error}") from None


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

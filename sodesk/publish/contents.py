"""What goes into a report. Nothing is painted here."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sodesk.core import progress
from sodesk.pages.catalogue import addresses, kind_of
from sodesk.pages.page import Page
from sodesk.pages.types import OBSTACLES
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import beliefs_drawn
from sodesk.scenario.trees.uncertainty import unknowns_of
from sodesk.scenario.view import ViewState

_MOST_PICTURED = 8
"""Items of one section. The rest get their verdicts alone."""
_MOST_SUBJECTS = 8
"""Beliefs, amounts and studies of a tree. With more, the worth of each would take long to find and to read."""


class ReportedItem(NamedTuple):
    name: str
    note: str
    pages: list[Page]
    lines: list[str]


class Contents(NamedTuple):
    scenario: Scenario
    sections: dict[str, list[ReportedItem]]


def _reported_pages(scenario: Scenario, view: ViewState, section: str, name: str) -> Iterator[Page]:
    """Its first page, what its study is worth if that has a price, and the page that it was left on."""
    kind = kind_of(section)
    saved = dict(view.items.get(f"{section}.{name}", {}))
    saved.pop("at", None)  # nothing is selected in a report
    page_types = [kind.pages[0]]
    if section == "trees" and (scenario.trees[name].fixed_cost or scenario.trees[name].trial_cost):
        page_types.append(kind.named("sample-size"))
    page_types.append(kind.left_on(saved))
    for page_type in dict.fromkeys(page_types):
        yield page_type.compute(scenario, name, page_type.settings.saved(saved), pictures=True)


def _lines(scenario: Scenario, section: str, name: str, is_pictured: bool) -> list[str]:
    details = kind_of(section).details
    if details is None:
        return []
    if not is_pictured:
        return [kind_of(section).verdict(scenario, name)]
    if section == "trees":
        tree = scenario.trees[name]
        if len(beliefs_drawn(tree)) + len(unknowns_of(scenario, name)) + len(tree.studies) > _MOST_SUBJECTS:
            return []
    return details(scenario, name, ())


def _item(scenario: Scenario, view: ViewState, section: str, name: str, is_pictured: bool) -> ReportedItem:
    pages = list(_reported_pages(scenario, view, section, name)) if is_pictured else []
    lines = []
    with suppress(*OBSTACLES):  # a page says so, if it has one
        lines = _lines(scenario, section, name, is_pictured)
    return ReportedItem(name, scenario.section(section)[name].note, pages, lines)


def gather(scenario: Scenario, view: ViewState, only: str = "") -> Contents:
    """`only` is the address of the one item to report."""
    sections: dict[str, list[ReportedItem]] = {}
    for address in progress.in_turn([each for each in addresses(scenario) if only in ("", each)]):
        section, _, name = address.partition(".")
        items = sections.setdefault(section, [])
        is_pictured = len(items) < _MOST_PICTURED or view.selected == address
        items.append(_item(scenario, view, section, name, is_pictured))
    return Contents(scenario, sections)

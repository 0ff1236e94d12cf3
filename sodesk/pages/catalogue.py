"""Every kind of item that has pages."""

from importlib import import_module
from typing import NamedTuple

from sodesk.core.collector import collector_paused
from sodesk.pages.types import ItemKind
from sodesk.scenario.faults import unknown
from sodesk.scenario.models import Scenario


class Section(NamedTuple):
    noun: str
    heading: str
    question: str


SECTIONS = {
    "beliefs": Section("belief", "Beliefs", "How likely is it, and how sure can I be?"),
    "groups": Section("group", "Groups", "Are they all alike?"),
    "amounts": Section("amount", "Amounts", "How much is it, and how sure can I be?"),
    "trees": Section("tree", "Trees", "What should I choose? Is it worth finding out first?"),
    "searches": Section("search", "Searches", "Should I look at one more, or stop?"),
    "runs": Section("run", "Runs", "What if I make the same choice many times?"),
    "plans": Section("plan", "Plans", "What do I do next?"),
    "utilities": Section("utility", "Utilities", "How much does risk matter to me?"),
}


def kind_of(section: str) -> ItemKind:
    """`KIND` in pages/SECTION/kind.py. Only the kinds that are used are loaded, so that a command starts quickly."""
    with collector_paused():
        kind: ItemKind = import_module(f"sodesk.pages.{section}.kind").KIND
    return kind


class Item(NamedTuple):
    kind: ItemKind
    name: str


def addresses(scenario: Scenario) -> list[str]:
    """Of the items that have pages, such as "beliefs.coin"."""
    return [f"{section}.{name}" for section in SECTIONS for name in scenario.section(section)]


def find_item(scenario: Scenario, address: str) -> Item:
    """Raises KeyError, naming the nearest, if there is none."""
    section, _, name = address.partition(".")
    if section not in SECTIONS or name not in scenario.section(section):
        raise KeyError(unknown("item", address, addresses(scenario)))
    return Item(kind_of(section), name)

"""Every kind of item that has pages."""

from importlib import import_module
from typing import NamedTuple

from sodesk.pages.types import ItemKind


class Section(NamedTuple):
    heading: str
    question: str


SECTIONS = {
    "beliefs": Section("Beliefs", "What are the odds, and how sure am I?"),
    "trees": Section("Trees", "What should I choose? Is it worth finding out first?"),
    "searches": Section("Searches", "Look at one more, or stop?"),
    "runs": Section("Runs", "What if I must live with this choice?"),
    "plans": Section("Plans", "What do I do next?"),
    "utilities": Section("Utilities", "What is a position worth?"),
}


def kind_of(section: str) -> ItemKind:
    """`KIND` in pages/SECTION/kind.py. Only the kinds that are used are loaded, so that a command starts quickly."""
    kind: ItemKind = import_module(f"sodesk.pages.{section}.kind").KIND
    return kind

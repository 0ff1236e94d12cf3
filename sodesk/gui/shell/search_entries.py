"""What the search box can find, and the order in which it offers the matches."""

import heapq
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from sodesk.files import scenarios
from sodesk.gui.shell.outline_rows import OVERVIEW
from sodesk.gui.shell.sections import SECTIONS
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.gui.workspace.workspace import Workspace

_SIMILARITY = 0.75
"""Of a mistyped word to the one that was meant. Two swapped letters in four give just this."""


class Entry(NamedTuple):
    title: str
    kind: str
    icon: str
    run: Callable[[], object]
    keys: str = ""
    about: str = ""
    """More words by which it is found."""


def _trigger(action: QAction, owner: QWidget | None) -> None:
    if owner is not None:
        owner.setFocus()
    action.trigger()


def command_entries(actions: Iterable[QAction], kind: str, owner: QWidget | None = None) -> list[Entry]:
    """Those that can run now. Their `owner` is first given the focus."""
    return [
        Entry(
            re.sub("&(.)", r"\1", action.text()).strip(),
            kind,
            "add" if kind == "Add" else "command",
            partial(_trigger, action, owner),
            action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
            action.objectName(),
        )
        for action in actions
        if action.isEnabled() and not action.isSeparator()
    ]


def page_entries(workspace: Workspace) -> list[Entry]:
    if not isinstance(workspace, PagedWorkspace):
        return []
    document = workspace.document
    return [
        Entry(
            page.title,
            "Page",
            "page",
            partial(document.adjust, page=page.id),
            about=f"{page.about} {page.id}",
        )
        for page in workspace.offered
    ]


def item_entries(document: Document) -> list[Entry]:
    found = [Entry(OVERVIEW, "Scenario", "overview", partial(document.select, ""))]
    for section, listed in SECTIONS.items():
        kind = listed.noun.capitalize()
        names = document.committed.section(section)
        found += [Entry(name, kind, section, partial(document.select, f"{section}.{name}")) for name in names]
    return found


def example_entries(open_example: Callable[[str], object]) -> list[Entry]:
    """Each is found by its title, its name, or a word of its notes, such as "Bayes" or "catastrophe"."""
    return [
        Entry(
            scenario.title,
            "Example",
            "open",
            partial(open_example, name),
            about=" ".join([name, *re.findall(r"\w+", scenario.notes)]),
        )
        for name, scenario in scenarios.example_headings().items()
    ]


def _rank(entry: Entry, words: Sequence[str]) -> int | None:
    """Lower is better. None unless each word is in the title, or begins a word of its kind or of what it is about."""
    title = entry.title.casefold().removesuffix("…")
    elsewhere = [word for word in words if word not in title]
    if elsewhere:
        more = f" {entry.kind} {entry.about}".casefold().replace("(", " ")
        if not all(f" {word}" in more for word in elsewhere):
            return None
        return 4 if len(elsewhere) < len(words) else 5
    phrase = " ".join(words)
    if title.startswith(phrase):
        return 0 if title == phrase else 1
    return 2 if all(f" {word}" in f" {title}" for word in words) else 3


def _best(entries: Sequence[Entry], words: Sequence[str], most: int) -> list[Entry]:
    ranked = (
        (rank, place) for place, entry in enumerate(entries) if (rank := _rank(entry, words)) is not None
    )
    return [entries[place] for _, place in heapq.nsmallest(most, ranked)]


def best_matches(entries: Sequence[Entry], typed: str, most: int) -> list[Entry]:
    """Equally good ones keep their order. If nothing matches, each word is taken for a slip of the nearest."""
    words = typed.casefold().split()
    if found := _best(entries, words, most):
        return found
    known = set(re.findall(r"[^\W\d]+", " ".join(entry.title for entry in entries).casefold()))
    meant = [next(iter(get_close_matches(word, known, 1, _SIMILARITY)), word) for word in words]
    return _best(entries, meant, most)

"""Keeping lessons in step with whatever is renamed. A figure's name holds the names of outcomes, options and items."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sodesk.scenario.edits import Edit, apply, find, put, value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.lessons.quotes import QUOTE, QUOTING_KEYS, figure_of, quote_of
from sodesk.scenario.lessons.steps import shown_items
from sodesk.scenario.models import LessonStep, Scenario, Tree

_PARTS: dict[str, tuple[Path, ...]] = {
    "beliefs": (("outcomes", "*"),),
    "runs": (("options", "*", "label"),),
    "plans": (("goals", "*", "label"),),
}
"""By section, where an item lists the names of its parts."""
_TABLES = {"trees": ("studies", "criteria"), "plans": ("actions",)}
"""By section, an item's tables whose keys are such names."""


class _Rename(NamedTuple):
    item: Path
    """The item that was renamed, or one of whose parts was, as it is now called."""
    old: str
    new: str


def _part_names(section: str, item: object) -> list[str]:
    names = [name for pattern in _PARTS.get(section, ()) for _, name in find(item, pattern)]
    names += [name for key in _TABLES.get(section, ()) for name in getattr(item, key)]
    if isinstance(item, Tree) and item.root in item.nodes:
        names += [branch.label for branch in item.nodes[item.root].branches]
    return names


def _replaced(before: Sequence[str], after: Sequence[str]) -> list[tuple[str, str]]:
    """The names that have given their places to new ones."""
    if len(before) != len(after):
        return []
    kept = set(before) & set(after)
    return [(old, new) for old, new in zip(before, after, strict=True) if not {old, new} & kept]


def _renames(before: Scenario, after: Scenario) -> Iterator[_Rename]:
    for section, items in after:
        old_items = getattr(before, section, None)
        if items is old_items or not isinstance(items, dict) or not isinstance(old_items, dict):
            continue
        for old, new in _replaced(list(old_items), list(items)):
            yield _Rename((section, new), old, new)
        for name, item in items.items():
            if old_items.get(name, item) is not item:
                for old, new in _replaced(_part_names(section, old_items[name]), _part_names(section, item)):
                    yield _Rename((section, name), old, new)


def _names(setting: object, name: str) -> bool:
    return name in setting if isinstance(setting, list | tuple) else setting == name


def _renamed_quote(rename: _Rename, quote: re.Match[str]) -> str:
    figure = figure_of(quote)
    if rename.item[0] == "variables" and figure == rename.old:
        return quote_of(rename.new, bool(quote["percent"]))
    renamed = figure.replace(f"“{rename.old}”", f"“{rename.new}”")
    return quote[0] if renamed == figure else quote_of(renamed, bool(quote["percent"]))


def _following(step: LessonStep, path: Path, rename: _Rename) -> Iterator[Edit]:
    places: list[Path] = [(key,) for key in QUOTING_KEYS]
    for place in [*places, *(("answer_if", choice) for choice in step.answer_if)]:
        text = value_at(step, place)
        followed = QUOTE.sub(partial(_renamed_quote, rename), text)
        if followed != text:
            yield put((*path, *place), followed)
    if step.control and step.control.moves == f"variables.{rename.old}" and rename.item[0] == "variables":
        yield put((*path, "control", "moves"), f"variables.{rename.new}")
    for key, setting in step.view.items():
        if key != "page" and setting == rename.old:
            yield put((*path, "view", key), rename.new)
        elif key != "page" and _names(setting, rename.old):
            yield put((*path, "view", key), [rename.new if each == rename.old else each for each in setting])


def _following_in_ranges(scenario: Scenario, rename: _Rename) -> Iterator[Edit]:
    for name, lesson in scenario.lessons.items():
        has_copy = any(edit.at == ("variables", rename.old) for step in lesson.steps for edit in step.edits)
        if rename.old in lesson.vary and not has_copy:
            yield Edit("rename", ("lessons", name, "vary", rename.old), rename.new)


def with_renames_followed(before: Scenario, after: Scenario) -> Scenario:
    """`after`, with its lessons' quotes and settings using the names that have changed since `before`.

    A step that shows the lesson's own copy of an item is left alone, since the copy keeps its names.
    """
    if not after.lessons:
        return after
    for rename in list(_renames(before, after)):
        if rename.item[0] == "variables":
            after = apply(after, list(_following_in_ranges(after, rename)))
        for path, step in list(find(after, ("lessons", "*", "steps", "*"))):
            copied = {at for _, at in find(value_at(after, path[:3]), ("*", "edits", "*", "at"))}
            if not after.section_of(step.show) or (rename.item in copied and not step.live):
                continue
            is_setting = rename.item[1] == rename.new and any(
                _names(each, rename.old) for each in step.view.values()
            )
            if is_setting or rename.item in shown_items(after, step.show, step.view):
                after = apply(after, _following(step, path, rename))
    return after

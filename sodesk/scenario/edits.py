"""Changes to a scenario, as data. An edit validates only the field that it changes, and shares the rest."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models import Model, Scenario

REFERENCES: dict[str, list[Path]] = {
    "beliefs": [
        ("trees", "*", "nodes", "*", "belief"),
        ("trees", "*", "studies", "*", "*"),
        ("runs", "*", "options", "*", "belief"),
        ("plans", "*", "actions", "*", "belief"),
    ],
    "utilities": [
        ("trees", "*", "utility"),
        ("runs", "*", "utility"),
        ("runs", "*", "options", "*", "utility"),
    ],
    "trees": [("searches", "*", "tree")],
}
"""For each section, the places that name its items."""


@dataclass(frozen=True)
class Edit:
    """Set, insert or remove what is at a path, extend a model's list there, or rename its last step to `value`."""

    action: Literal["set", "insert", "remove", "extend", "rename"]
    path: Path
    value: Any = None


def put(path: Path, value: object) -> Edit:
    """Set a value, or remove it if it is None."""
    return Edit("remove", path) if value is None else Edit("set", path, value)


def apply(scenario: Scenario, edits: Iterable[Edit]) -> Scenario:
    """Raises Fault if the result would have the wrong shape."""
    return reduce(lambda current, edit: _changed(current, edit, 0)[0], edits, scenario)


def _changed(holder: Any, edit: Edit, depth: int) -> tuple[Any, bool]:
    """The holder with the edit made below it, and whether a model has validated the change."""
    step, last = edit.path[depth], depth == len(edit.path) - 1
    if isinstance(holder, Model):
        key = str(step)
        if last and edit.action == "remove":
            given = {name: getattr(holder, name) for name in holder.model_fields_set - {key}}
            return type(holder).model_construct(**given), True
        value, validated = (edit.value, False) if last else _changed(getattr(holder, key), edit, depth + 1)
        if not validated:
            value = getattr(type(holder).of({key: value}, edit.path[:depth]), key)
        if last and edit.action == "extend":
            value = getattr(holder, key) + value
        return holder.model_copy(update={key: value}), True
    if last and edit.action == "rename":
        return FrozenDict({edit.value if key == step else key: item for key, item in holder.items()}), True
    copy: Any = dict(holder) if isinstance(holder, dict) else list(holder or ())
    validated = last and edit.action == "remove"
    if not last:
        copy[step], validated = _changed(copy[step], edit, depth + 1)
    elif edit.action == "remove":
        del copy[step]
    elif edit.action == "insert":
        copy.insert(step, edit.value)
    else:
        copy[step] = edit.value
    return FrozenDict(copy) if isinstance(copy, dict) else tuple(copy), validated


def find(holder: Any, pattern: Path, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every path that matches a pattern, in which "*" is any step, with what is there."""
    if not pattern:
        yield path, holder
    elif holder is not None:
        step = pattern[0]
        if isinstance(holder, Model):
            found: Iterable[tuple[Any, Any]] = [(step, getattr(holder, str(step)))]
        else:
            found = holder.items() if isinstance(holder, dict) else enumerate(holder)
        for key, item in found:
            if step in ("*", key):
                yield from find(item, pattern[1:], (*path, key))


def users(scenario: Scenario, section: str, name: str) -> list[Path]:
    """The places that name an item."""
    return [
        path
        for pattern in REFERENCES.get(section, ())
        for path, value in find(scenario, pattern)
        if value == name
    ]


def check_new_name(name: str, taken: Iterable[str], path: Path) -> None:
    if not name:
        raise Fault(path, "a name cannot be empty")
    if name in taken:
        raise Fault(path, f"the name {quote(name)} is taken")


def rename_item(scenario: Scenario, section: str, name: str, new: str) -> list[Edit]:
    """Rename an item, and follow it wherever it is used."""
    check_new_name(new, scenario.section(section), (section, name))
    return [
        *(put(path, new) for path in users(scenario, section, name)),
        *_in_lessons(scenario, section, name, new),
        Edit("rename", (section, name), new),
    ]


def _in_lessons(scenario: Scenario, section: str, name: str, new: str) -> Iterator[Edit]:
    """A lesson that has its own copy of the item keeps to that."""
    for key in scenario.lessons:
        steps = ("lessons", key, "steps", "*")
        paths = [
            (path, at)
            for changes in ("edits", "pinned")
            for path, at in find(scenario, (*steps, changes, "*", "at"))
            if at[:2] == (section, name)
        ]
        if all(len(at) > 2 for _, at in paths):
            yield from (put((*path, 1), new) for path, _ in paths)
            yield from (
                put(path, f"{section}.{new}")
                for path, shown in find(scenario, (*steps, "show"))
                if shown == f"{section}.{name}"
            )


def free_name(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(
        name for i in range(1, len(used) + 2) if (name := f"{stem} {i}" if i > 1 else stem) not in used
    )


def dragged_to(value: float, low: float, high: float, span: float) -> float:
    """A dragged number: between its bounds, with the digits that a pointer can give on an axis of this span."""
    return float(min(max(round(value, 2 - math.floor(math.log10(span))), low), high)) + 0.0


def value_at(holder: Any, path: Path) -> Any:
    """What is at a path, or None."""
    try:
        return reduce(
            lambda item, step: getattr(item, str(step)) if isinstance(item, Model) else item[step],
            path,
            holder,
        )
    except (AttributeError, KeyError, IndexError, TypeError):
        return None


def moved(scenario: Scenario, path: Path, value: float) -> Edit:
    """Set a dragged number. If it is given as a variable that holds a plain number, set the variable."""
    given = value_at(scenario, path)
    is_variable = isinstance(given, str) and isinstance(scenario.variables.get(given), int | float)
    return put(
        ("variables", given) if is_variable else path,
        int(value) if value % 1 == 0 and abs(value) < 1e15 else value,
    )

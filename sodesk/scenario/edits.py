"""Changes to a scenario, as data. An edit validates only the field that it changes, and shares the rest."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, Literal, TypeVar, cast

from sodesk.core.progress import give_way
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.frozen import FrozenDict
from sodesk.scenario.models import Model, RefersTo, Scenario, marked_paths

M = TypeVar("M", bound=Model)

_LARGEST_WHOLE = 1e15
"""A dragged number below this is written without a point if it is whole. Every whole number up to it is a float."""


@cache
def reference_patterns() -> dict[str, tuple[Path, ...]]:
    """For each section, the patterns of the places that name its items."""
    patterns = {section: marked_paths(Scenario, RefersTo(section)) for section in Scenario.model_fields}
    return {section: paths for section, paths in patterns.items() if paths}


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
    return _edited(scenario, edits, 0)


def _edited(model: M, edits: Iterable[Edit], depth: int) -> M:
    """The model stands at `depth` on every edit's path.

    Neighbouring edits within a table's items share one copy of it, since there may be one for each node of a tree.
    """
    for key, run in groupby(edits, lambda edit: str(edit.path[depth]) if len(edit.path) > depth + 2 else ""):
        table = vars(model).get(key)
        if isinstance(table, dict) and isinstance(next(iter(table.values()), None), Model):
            copy = dict(table)
            for name, own in groupby(run, lambda edit: edit.path[depth + 1]):
                copy[name] = _edited(copy[name], own, depth + 2)
            model = model.model_copy(update={key: FrozenDict(copy)})
        else:
            for edit in run:
                model = _changed_model(model, edit, depth)
    return model


def _changed(holder: Any, edit: Edit, depth: int) -> tuple[Any, bool]:
    """The holder, which stands at `edit.path[:depth]`, with the edit made, and whether the result is known to be valid.

    If it is not, the nearest model above it validates the field that holds it.
    """
    if isinstance(holder, Model):
        return _changed_model(holder, edit, depth), True
    step = edit.path[depth]
    is_last = depth == len(edit.path) - 1
    if is_last and edit.action == "rename":
        return FrozenDict({edit.value if key == step else key: item for key, item in holder.items()}), True
    copy: Any = dict(holder) if isinstance(holder, dict) else list(holder or ())
    is_valid = False
    if not is_last:
        copy[step], is_valid = _changed(copy[step], edit, depth + 1)
    elif edit.action == "remove":
        del copy[step]
        is_valid = True
    elif edit.action == "insert":
        copy.insert(step, edit.value)
    else:
        copy[step] = edit.value
    return FrozenDict(copy) if isinstance(copy, dict) else tuple(copy), is_valid


def _changed_model(model: M, edit: Edit, depth: int) -> M:
    key = str(edit.path[depth])

    def validated(value: object) -> Any:
        return getattr(type(model).of({key: value}, edit.path[:depth]), key)

    if depth < len(edit.path) - 1:
        value, is_valid = _changed(getattr(model, key), edit, depth + 1)
        if not is_valid:
            value = validated(value)
    elif edit.action == "remove":
        given = {name: getattr(model, name) for name in model.model_fields_set - {key}}
        return cast(M, model.model_construct(**given))
    elif edit.action == "extend":
        value = getattr(model, key) + validated(edit.value)
    else:
        value = validated(edit.value)
    return model.model_copy(update={key: value})


def _parts(holder: Any, step: str | int) -> Iterable[tuple[Any, Any]]:
    """Those that match one step of a pattern, with their keys."""
    if holder is None:
        return ()
    if step != "*" and isinstance(holder, Model):
        return [(step, getattr(holder, str(step)))]
    parts = holder.items() if isinstance(holder, dict) else enumerate(holder)
    return parts if step == "*" else [(key, item) for key, item in parts if key == step]


def find(holder: Any, pattern: Path, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every path that matches a pattern, in which "*" is any step, with what is there."""
    found = [(path, holder)]
    for step in pattern:
        give_way()
        found = [((*at, key), item) for at, each in found for key, item in _parts(each, step)]
    return iter(found)


def users(scenario: Scenario, section: str, name: str) -> list[Path]:
    """The places that name an item."""
    places: list[Path] = []
    for pattern in reference_patterns().get(section, ()):
        *above, step, key = pattern
        is_in_table = step == "*" and key != "*"
        if is_in_table:  # of thousands of nodes, few need a path
            tables = find(scenario, tuple(above))
            places += [
                (*path, own, key)
                for path, table in tables
                for own, model in _parts(table, step)
                if getattr(model, str(key)) == name
            ]
        else:
            places += [path for path, value in find(scenario, pattern) if value == name]
    return places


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
        *rename_in_lessons(scenario, section, name, new),
        Edit("rename", (section, name), new),
    ]


def rename_in_lessons(scenario: Scenario, section: str, name: str, new: str) -> Iterator[Edit]:
    """The edits that make lessons follow a renamed item.

    A lesson that sets or removes the whole item keeps the old name, but on its live steps.
    """
    for key in scenario.lessons:
        steps = ("lessons", key, "steps", "*")
        paths = [
            (path, at)
            for changes in ("edits", "pinned")
            for path, at in find(scenario, (*steps, changes, "*", "at"))
            if at[:2] == (section, name)
        ]
        has_copy = any(len(at) == 2 for _, at in paths)
        for path, step in find(scenario, steps):
            if step.live or not has_copy:
                yield from (put((*at, 1), new) for at, _ in paths if at[: len(path)] == path)
                if step.show == f"{section}.{name}":
                    yield put((*path, "show"), f"{section}.{new}")


def free_name(stem: str, taken: Iterable[str]) -> str:
    """The first of "stem", "stem 2", "stem 3", ... that is not taken."""
    used = set(taken)
    name = stem
    number = 1
    while name in used:
        number += 1
        name = f"{stem} {number}"
    return name


def dragged_to(value: float, low: float, high: float, span: float) -> float:
    """A dragged number: between its bounds, with the digits that a pointer can give on an axis of this span."""
    return float(min(max(round(value, 2 - math.floor(math.log10(span))), low), high)) + 0.0


def value_at(holder: Any, path: Path) -> Any:
    """What is at a path, or None."""
    try:
        for step in path:
            holder = getattr(holder, str(step)) if isinstance(holder, Model) else holder[step]
    except (AttributeError, KeyError, IndexError, TypeError):
        return None
    return holder


def moved(scenario: Scenario, path: Path, value: float) -> Edit:
    """Set a dragged number. If it is given as a variable that holds a plain number, set the variable."""
    given = value_at(scenario, path)
    if isinstance(given, str) and isinstance(scenario.variables.get(given), int | float):
        path = ("variables", given)
    is_whole = value % 1 == 0 and abs(value) < _LARGEST_WHOLE
    return put(path, int(value) if is_whole else value)

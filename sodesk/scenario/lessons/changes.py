"""Edits as a lesson holds them, and the edits that lie between two scenarios."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sodesk.scenario.edits import apply, put, value_at
from sodesk.scenario.faults import Fault, Path, place
from sodesk.scenario.models import Change, Model, Scenario


def _made(scenario: Scenario, change: Change) -> Scenario:
    """Raises LookupError or TypeError if the change points to no place that a lesson may change."""
    at = change.at
    holder = value_at(scenario, at[:-1])
    if not at or at[0] == "lessons" or not isinstance(holder, Model | dict | tuple):
        raise LookupError
    if isinstance(holder, tuple) != isinstance(at[-1], int):
        raise LookupError
    old = value_at(scenario, at)
    new = change.value if change.add is None else (*(old or ()), *change.add)
    if old is None and new is None:
        return scenario
    return apply(scenario, [put(at, new)])


def changed(scenario: Scenario, changes: Iterable[Change], path: Path = ()) -> Scenario:
    """`path` is where the changes stand, for a fault."""
    for i, change in enumerate(changes):
        change.check_keys((*path, i))
        try:
            scenario = _made(scenario, change)
        except (LookupError, TypeError):
            raise Fault((*path, i), f"there is nothing to change at {place(change.at)}") from None
        except Fault as fault:
            raise Fault((*path, i), str(fault)) from None
    return scenario


def _listed(value: Any) -> Any:
    """With lists for tuples, as a file would give it back."""
    value = value.plain() if isinstance(value, Model) else value
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    return [*map(_listed, value)] if isinstance(value, tuple | list) else value


def _given(value: Any) -> Any:
    """A model's fields: those that were set and, for a scenario, all its sections."""
    if not isinstance(value, Model):
        return value
    return {key: item for key, item in value if key in value.model_fields_set or isinstance(value, Scenario)}


def _keeps_order(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    """Whether the keys that stay are in their old order, with any new ones after them."""
    staying = [key for key in before if key in after]
    return staying == list(after)[: len(staying)]


def difference(old: Any, new: Any, path: Path = ()) -> Iterator[Change]:
    """The changes that turn `old` into `new`. A table whose order has changed is written out whole."""
    if old is new or old == new or path[:1] in (("lessons",), ("notices",)):
        return
    before = _given(old)
    after = _given(new)
    are_tables = isinstance(before, Mapping) and isinstance(after, Mapping)
    if are_tables and (isinstance(old, Model) or _keeps_order(before, after)):
        for key in {**before, **after}:
            yield from difference(before.get(key), after.get(key), (*path, key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and old and new[: len(old)] == old:
        yield Change(at=path, add=tuple(_listed(new[len(old) :])))
    elif new is None:
        yield Change(at=path)
    else:
        yield Change(at=path, value=_listed(new))

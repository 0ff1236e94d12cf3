"""Edits as a lesson holds them, and the edits that lie between two scenarios."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sodesk.scenario.edits import apply, put, value_at
from sodesk.scenario.faults import Fault, Path, place
from sodesk.scenario.models import Change, Model, Scenario


def changed(scenario: Scenario, changes: Iterable[Change], path: Path = ()) -> Scenario:
    for i, change in enumerate(changes):
        change.check_keys((*path, i))
        at, holder = change.at, value_at(scenario, change.at[:-1])
        try:
            if (
                not at
                or at[0] == "lessons"
                or not isinstance(holder, Model | dict | tuple)
                or isinstance(holder, tuple) != isinstance(at[-1], int)
            ):
                raise LookupError
            value = change.value if change.add is None else (*(value_at(scenario, at) or ()), *change.add)
            scenario = apply(
                scenario, [put(at, value)] * (value is not None or value_at(scenario, at) is not None)
            )
        except (LookupError, TypeError):
            raise Fault((*path, i), f"there is nothing to change at {place(at)}") from None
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


def difference(old: Any, new: Any, path: Path = ()) -> Iterator[Change]:
    if old is new or old == new or path[:1] in (("lessons",), ("notices",)):
        return
    before, after = _given(old), _given(new)
    same_order = (
        isinstance(before, Mapping)
        and isinstance(after, Mapping)
        and (
            isinstance(old, Model)
            or [key for key in before if key in after] == list(after)[: len(before.keys() & after.keys())]
        )
    )
    if same_order:
        for key in {**before, **after}:
            yield from difference(before.get(key), after.get(key), (*path, key))
    elif isinstance(old, tuple) and isinstance(new, tuple) and old and new[: len(old)] == old:
        yield Change(at=path, add=tuple(_listed(new[len(old) :])))
    else:
        yield Change(at=path) if new is None else Change(at=path, value=_listed(new))

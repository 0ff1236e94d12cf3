"""Where formulas stand in a scenario, and which names they use."""

from collections.abc import Mapping
from functools import cache
from itertools import chain
from types import NoneType
from typing import Any

from sodesk.core.cache import by_identity, by_name
from sodesk.core.progress import checkpoint
from sodesk.scenario.faults import Path
from sodesk.scenario.models import HoldsFormulas, Model, Node, Scenario, marked_paths
from sodesk.scenario.variables.formulas import names_used

_CONTAINERS = (tuple, dict)
_HOLD_NO_FORMULA = {int, float, NoneType}


@cache
def _keys_with_formulas(model: type[Model]) -> tuple[str, ...]:
    """Those of its fields that hold formulas, or models that do."""
    return tuple(dict.fromkeys(str(path[0]) for path in marked_paths(model, HoldsFormulas())))


def formulas_in(model: Model) -> list[tuple[Path, str]]:
    """Every formula in it, with its path."""
    found: list[tuple[Path, str]] = []

    def search(holder: Any, path: Path) -> None:
        if isinstance(holder, str):
            found.append((path, holder))
        elif isinstance(holder, _CONTAINERS):
            for step, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
                if type(item) not in _HOLD_NO_FORMULA:
                    search(item, (*path, step))
        else:
            kind: type[Model] = type(holder)
            for key in _keys_with_formulas(kind):
                if type(item := getattr(holder, key)) not in _HOLD_NO_FORMULA and item:
                    search(item, (*path, key))

    search(model, ())
    return found


def _names_in(holders: list[Any]) -> set[str]:
    """Those that their formulas use. It needs no paths, so it takes the holders of one type together, which is faster."""
    checkpoint()
    names: set[str] = set()
    kinds: set[Any] = set(map(type, holders))
    for kind in kinds - _HOLD_NO_FORMULA:
        alike = [each for each in holders if type(each) is kind] if len(kinds) > 1 else holders
        if isinstance(alike[0], str):
            names.update(*map(names_used, set(alike)))
        elif isinstance(alike[0], _CONTAINERS):
            contents = (each.values() for each in alike) if isinstance(alike[0], dict) else alike
            names |= _names_in(list(chain.from_iterable(contents)))
        else:
            keys = _keys_with_formulas(kind)
            names |= _names_in([fields[key] for fields in map(vars, alike) for key in keys])
    return names


def _names_in_fields(model: Model, but: str = "") -> set[str]:
    kind: type[Model] = type(model)
    return _names_in([getattr(model, key) for key in _keys_with_formulas(kind) if key != but])


@by_identity(64)
def variables_in(model: Model) -> frozenset[str]:
    """The names that its formulas use."""
    if not isinstance(model, Scenario):
        return frozenset(_names_in_fields(model))
    names = _names_in_fields(model, but="trees")
    for name, tree in model.trees.items():
        names |= _names_in_fields(tree, but="nodes") | names_in_nodes(name, tree.nodes)
    return frozenset(names)


def _names_at(node: Node) -> frozenset[str]:
    checkpoint()
    given = [each for branch in node.branches for each in (branch.p, branch.value)]
    given += [each for table in given if isinstance(table, dict) for each in table.values()]
    return frozenset().union(*(names_used(each) for each in given if isinstance(each, str)))


class _Scanner:
    """It remembers the last version of a tree's nodes, so that an edit scans only what it changed."""

    def __init__(self, name: str) -> None:
        """`name` gives each tree its own."""
        self._last: tuple[Mapping[str, Node], dict[str, frozenset[str]]] = ({}, {})
        """The nodes, and the names at each that has any. They are one attribute so that two threads cannot mix them."""

    def __call__(self, nodes: Mapping[str, Node]) -> frozenset[str]:
        last_nodes, found = self._last
        if nodes is not last_nodes:
            changed = {key: _names_at(node) for key, node in nodes.items() if last_nodes.get(key) is not node}
            found = {key: names for key, names in (found | changed).items() if names and key in nodes}
            self._last = (nodes, found)
        return frozenset().union(*found.values())


_scanner = by_name(_Scanner)


@by_name
def names_in_nodes(tree: str, nodes: Mapping[str, Node]) -> frozenset[str]:
    """Those that the formulas on their branches use."""
    return _scanner(tree)(nodes)

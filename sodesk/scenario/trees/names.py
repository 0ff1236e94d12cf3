"""What a node is called in results and messages: the name that the user gave it, or else the path that leads to it."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sodesk.core.cache import by_identity
from sodesk.core.progress import give_way
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Fault, place
from sodesk.scenario.models import Scenario, Tree

START = "the start"
_WHOLE_ROUTE = 6
"""Labels in the longest route that is written out in full."""
_MADE_UP = re.compile(r"(decision|chance)( \d+)?")
_NOUNS = {
    "variables": "variable",
    "beliefs": "belief",
    "groups": "group",
    "amounts": "amount",
    "correlations": "correlation",
    "utilities": "utility",
    "trees": "tree",
    "searches": "search",
    "runs": "run",
    "plans": "plan",
    "lessons": "lesson",
}


def is_made_up(key: str) -> bool:
    """Whether the editor or an import named the node, as it does "chance 4"."""
    return bool(_MADE_UP.fullmatch(key))


def route_text(labels: Sequence[str]) -> str:
    """As "Test → Open → Drill". Of a long route only the end is written."""
    if len(labels) > _WHOLE_ROUTE:
        labels = ["…", *labels[1 - _WHOLE_ROUTE :]]
    return " → ".join(labels) or START


class _Arrival(NamedTuple):
    parent: str | None
    label: str
    rank: int
    """Lower for a node that is nearer the root, and then for one that is higher up."""


@by_identity(16)
def _arrivals(tree: Tree) -> dict[str, _Arrival]:
    """By node, the last branch of the shortest path to it."""
    found = {tree.root: _Arrival(None, "", 0)} if tree.root in tree.nodes else {}
    queue = list(found)
    for key in queue:
        give_way()
        for branch in tree.nodes[key].branches:
            if branch.to is not None and branch.to in tree.nodes and branch.to not in found:
                found[branch.to] = _Arrival(key, branch.label, len(found))
                queue.append(branch.to)
    return found


def _leading(tree: Tree, keys: Iterable[str]) -> str:
    """The node that stands for several: one with a name of the user's if there is one, and else the first drawn."""
    arrivals = _arrivals(tree)
    return min(
        keys, key=lambda key: (is_made_up(key), arrivals[key].rank if key in arrivals else len(arrivals))
    )


def _goes_by_path(tree: Tree, key: str) -> bool:
    return is_made_up(key) and key in _arrivals(tree)


def node_name(tree: Tree, *keys: str) -> str:
    """As "oil", "Test → Open → Drill" or "the start". Several nodes, such as linked copies, get one name."""
    key = _leading(tree, keys)
    if not _goes_by_path(tree, key):
        return key
    arrivals = _arrivals(tree)
    labels: list[str] = []
    arrival = arrivals[key]
    while arrival.parent is not None and len(labels) <= _WHOLE_ROUTE:
        labels.append(arrival.label)
        arrival = arrivals[arrival.parent]
    return route_text(labels[::-1])


def at_node(tree: Tree, *keys: str) -> str:
    """For a sentence: "at “oil”", "after Test → Open → Drill" or "at the start"."""
    key = _leading(tree, keys)
    if not _goes_by_path(tree, key):
        return f"at “{key}”"
    return f"at {START}" if key == tree.root else f"after {node_name(tree, key)}"


def fault_place(scenario: Scenario, fault: Fault) -> str:
    """As "the branch “dry” of the node after drill". It is empty for a fault that is not in a tree's node."""
    match fault.path:
        case ("trees", str(name), "nodes", str(key), *rest) if name in scenario.trees:
            where = f"the node {at_node(scenario.trees[name], key)}"
            label = value_at(scenario, (*fault.path[:6], "label")) if len(rest) > 1 else None
            return f"the branch “{label}” of {where}" if label else where
    return ""


def fault_text(scenario: Scenario, fault: Fault) -> str:
    """With the item that it lies in, and then a node by its path, or any other place by its keys."""
    match fault.path:
        case (str(section), str(name), *keys) if section in _NOUNS:
            item = f"In the {_NOUNS[section]} “{name}”"
            if where := fault_place(scenario, fault):
                return f"{item}, {where}: {fault.cause}"
            return f"{item}, under {place(tuple(keys))}: {fault.cause}" if keys else f"{item}: {fault.cause}"
    return str(fault)

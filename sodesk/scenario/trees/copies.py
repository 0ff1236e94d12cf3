"""Which chance nodes are copies of each other, and so stand for one event.

Copies have the same outcomes with the same fixed probabilities, whatever their order, case or formulas, and no path
meets two of them. Where paths meet several such nodes, the first ones are one event, the second ones another, and so on.
Nodes are kept apart by different `event` names, and by taking their probabilities from different variables.

All this is read from the model, so it holds for a tree with faults too: one whose probabilities are half typed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sodesk.core.cache import by_identity
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Node, Tree
from sodesk.scenario.trees.nodes import is_rest
from sodesk.scenario.variables.formulas import Variables, names_used

_DIGITS = 6
"""To which the probabilities of copies agree, so that 0.333333 is a copy of 1/3."""


def outcomes_of(labels: Sequence[str]) -> list[str]:
    """The labels as they are compared: without case or outer spaces, unless only those tell them apart."""
    folded = [label.strip().casefold() for label in labels]
    return folded if len(set(folded)) == len(folded) else list(labels)


def branch_order(labels: Sequence[str], model: Sequence[str]) -> list[int]:
    """For each of the model's labels, the place of the same outcome among `labels`."""
    places = {outcome: place for place, outcome in enumerate(outcomes_of(labels))}
    return [places[outcome] for outcome in outcomes_of(model)]


def labels_of(node: Node) -> list[str]:
    return [branch.label for branch in node.branches]


def is_fixed_chance(node: Node) -> bool:
    return node.decision is None and node.belief is None and len(node.branches) > 1


def is_untyped(node: Node) -> bool:
    """Whether all its probabilities are still the "#" that a new branch gets."""
    return all(is_rest(branch.p) for branch in node.branches)


def variables_behind(node: Node, variables: Variables) -> frozenset[str]:
    """Those that its probabilities depend on, and that are not themselves derived."""
    names = {name for branch in node.branches for name in names_used(branch.p or 0)}
    sources = variables.sources(names) if names else ()
    return frozenset(name for name in sources if variables.sources([name]) == {name})


def with_probabilities_of(node: Node, model: Node) -> Node:
    """The node with the model's probabilities, as they are written there."""
    order = branch_order(labels_of(model), labels_of(node))
    branches = tuple(
        branch.model_copy(update={"p": model.branches[place].p})
        for branch, place in zip(node.branches, order, strict=True)
    )
    return node.model_copy(update={"chance": branches})


class _Likeness(NamedTuple):
    """What is compared of a node."""

    distribution: frozenset[tuple[str, str]]
    """Each outcome, with its probability rounded."""
    variables: frozenset[str]


def _probabilities(node: Node, variables: Variables) -> list[str]:
    """Rounded, whether or not they add up to 1. If one has a fault, they are all as written."""
    given = [branch.p for branch in node.branches]
    try:
        numbers = {p: variables.number(p, ()) for p in given if p is not None and not is_rest(p)}
    except Fault:
        return [str(p) for p in given]
    stated = [numbers[p] for p in given if p in numbers]
    rest = round(1 - sum(stated), 15) / max(len(given) - len(stated), 1)
    return [f"{numbers.get(p, rest) + 0.0:.{_DIGITS}g}" if p is not None else "" for p in given]


def _likeness(node: Node, variables: Variables) -> _Likeness | None:
    """None for a node that cannot be a copy. One that was just made says nothing yet of what it stands for."""
    labels = labels_of(node)
    if not is_fixed_chance(node) or len(set(labels)) < len(labels):
        return None
    if node.event is None and is_untyped(node) and all(re.fullmatch(r"outcome \d+", each) for each in labels):
        return None
    distribution = frozenset(zip(outcomes_of(labels), _probabilities(node, variables), strict=True))
    return _Likeness(distribution, variables_behind(node, variables))


def _from_the_root(tree: Tree) -> Iterator[tuple[str, list[str]]]:
    """Each node that the root leads to, with its children, and before them. Those in a cycle are left out."""
    children: dict[str, list[str]] = {}
    arrivals: dict[str, int] = {tree.root: 0} if tree.root in tree.nodes else {}
    queue = list(arrivals)
    for key in queue:
        children[key] = [b.to for b in tree.nodes[key].branches if b.to is not None and b.to in tree.nodes]
        for child in children[key]:
            if child not in arrivals:
                queue.append(child)
            arrivals[child] = arrivals.get(child, 0) + 1
    ready = [key for key in queue[:1] if not arrivals[key]]
    for key in ready:
        yield key, children[key]
        for child in children[key]:
            arrivals[child] -= 1
            if not arrivals[child]:
                ready.append(child)


def _same_draws(tree: Tree, alike: Mapping[str, _Likeness]) -> list[list[str]]:
    """Group nodes by their distribution, their event's name, and the most such nodes that a path meets before them.

    A node with no name counts the named ones too, so that unlinking one draw does not renumber those after it.
    """
    groups: dict[object, list[str]] = {}
    met: dict[str, Mapping[object, int]] = {tree.root: {}}
    for key, children in _from_the_root(tree):
        counts = met.pop(key)
        if key in alike:
            unnamed = (alike[key].distribution, None)
            own = (alike[key].distribution, tree.nodes[key].event)
            groups.setdefault((own, counts.get(own, 0)), []).append(key)
            counts = {**counts, **{kind: counts.get(kind, 0) + 1 for kind in (own, unnamed)}}
        for child in children:
            other = met.setdefault(child, counts)
            if other is not counts:
                met[child] = {
                    kind: max(counts.get(kind, 0), other.get(kind, 0)) for kind in {*counts, *other}
                }
    return list(groups.values())


def _by_variables(group: list[str], alike: Mapping[str, _Likeness]) -> list[list[str]]:
    """Different variables are different quantities. Plain numbers go with a variable if there is only the one."""
    parts: dict[frozenset[str], list[str]] = {}
    for key in group:
        parts.setdefault(alike[key].variables, []).append(key)
    return [group] if sum(map(bool, parts)) <= 1 else list(parts.values())


@dataclass(frozen=True, eq=False)
class Copies:
    groups: Sequence[Sequence[str]]
    """Each has two nodes or more."""
    numbers: Mapping[str, int]
    """By node, its group."""

    def of(self, key: str) -> Sequence[str]:
        """The node and its copies."""
        return self.groups[self.numbers[key]] if key in self.numbers else [key]


def group_name(number: int) -> str:
    """A, B, and so on: what marks a group on the canvas."""
    lap, letter = divmod(number, 26)
    return chr(ord("A") + letter) + (str(lap + 1) if lap else "")


def _copies(tree: Tree, likenesses: Mapping[str, _Likeness | None]) -> Copies:
    found = {key: each for key, each in likenesses.items() if each}
    sizes = Counter(each.distribution for each in found.values())
    alike = {key: each for key, each in found.items() if sizes[each.distribution] > 1}
    draws = _same_draws(tree, alike) if alike else []
    groups = [part for group in draws for part in _by_variables(group, alike) if len(part) > 1]
    return Copies(groups, {key: number for number, group in enumerate(groups) for key in group})


def _wiring(node: Node) -> tuple[str | None, list[str | None]]:
    return node.event, [branch.to for branch in node.branches]


class _Version(NamedTuple):
    tree: Tree
    likenesses: Mapping[str, _Likeness | None]
    copies: Copies


class _Finder:
    """Remembers the last tree. An edit then compares anew only the nodes that it changed, and a payoff regroups nothing."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._last = _Version(Tree(), {}, Copies([], {}))

    def __call__(self, tree: Tree) -> Copies:
        old, known, copies = self._last
        nodes = tree.nodes
        before = old.nodes.get
        changed = {
            key: _likeness(node, self._variables) for key, node in nodes.items() if before(key) is not node
        }
        is_same = tree.root == old.root and len(nodes) == len(known)
        is_same = is_same and all(
            key in known and known[key] == likeness and _wiring(old.nodes[key]) == _wiring(nodes[key])
            for key, likeness in changed.items()
        )
        if not is_same:
            known = {key: changed[key] if key in changed else known[key] for key in nodes}
            copies = _copies(tree, known)
        self._last = _Version(tree, known, copies)
        return copies


_finder = by_identity(4)(_Finder)


@by_identity(16)
def copies_in(tree: Tree, variables: Variables) -> Copies:
    return _finder(variables)(tree)

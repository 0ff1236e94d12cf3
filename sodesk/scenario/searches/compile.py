"""Compile a search."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sodesk.core.numbers import Floats, TooBigError
from sodesk.core.searches.look_range import look_ranges
from sodesk.scenario import models
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.trees.compile import CompiledTree, Layout, compile_tree
from sodesk.scenario.variables.formulas import variables_of

_LOOK_SLACK = 1e-9
"""Of the size of an alternative's values. A simulated look is saved to 12 digits, and may round past an end."""

_look_ranges = by_identity(16)(look_ranges)


@dataclass(frozen=True, eq=False)
class CompiledSearch:
    name: str
    tree: CompiledTree
    seconds_per_look: float
    stop_points: Floats
    seed: int
    revealed: dict[int, float]
    """The looks taken so far, in order: what each alternative turned out to be worth."""


def compile_search(scenario: models.Scenario, name: str) -> CompiledSearch:
    model, path = scenario.searches[name], ("searches", name)
    model.check_keys(path)
    if model.tree not in scenario.trees:
        raise Fault((*path, "tree"), unknown("tree", model.tree, scenario.trees))
    tree, variables = compile_tree(scenario, model.tree), variables_of(scenario.variables)
    _check_tree(tree, (*path, "tree"))
    seconds = variables.number(model.seconds_per_look, (*path, "seconds_per_look"))
    if seconds < 0:
        raise Fault((*path, "seconds_per_look"), f"a look cannot take {seconds:g} seconds")
    if not model.stop_value:
        raise Fault((*path, "stop_value"), "it needs at least one point, [time, value of stopping]")
    labels, revealed = tree.labels, {}
    for i, look in enumerate(model.looks):
        at = (*path, "looks", i)
        look.check_keys(at)
        if look.label not in labels:
            raise Fault(at, unknown("alternative", look.label, labels))
        if labels.index(look.label) in revealed:
            raise Fault(at, f"{quote(look.label)} has been looked at already")
        value = variables.number(look.value, (*at, "value"))
        with suppress(TooBigError):  # not a fault: the search's figures say so
            _check_look(tree, look.label, value, at)
        revealed[labels.index(look.label)] = value
    points = variables.points(model.stop_value, (*path, "stop_value"))
    return CompiledSearch(name, tree, seconds, points, model.seed, revealed)


def _check_look(tree: CompiledTree, label: str, value: float, path: Path) -> None:
    low, high = np.sort(tree.layout.sense * _look_ranges(tree.problem)[tree.labels.index(label)]) + 0.0
    slack = _LOOK_SLACK * max(abs(low), abs(high))
    if low - slack <= value <= high + slack:
        return
    limit = f"more than {high:,.12g}" if value > high else f"less than {low:,.12g}"
    unit = " in utility" if tree.layout.utility else ""
    raise Fault(
        path, f"no look at {quote(label)} can show {limit}{unit}, so it cannot have shown {value:,.12g}"
    )


def _check_tree(tree: CompiledTree, path: Path) -> None:
    if not tree.decides:
        raise Fault(
            path, f"the root of {quote(tree.name)} must be a decision, whose branches are the alternatives"
        )
    if not tree.averages:
        raise Fault(path, f"a search needs the rule max-expected or min-expected, not {tree.model.rule}")
    if shared := _shared_belief(tree.layout):
        first, second = (quote(tree.labels[i]) for i in shared[1:])
        raise Fault(
            path, f"alternatives must share no belief, but {first} and {second} both use {quote(shared[0])}"
        )


@by_identity(16)
def _shared_belief(layout: Layout) -> tuple[str, int, int] | None:
    root, *later = layout.nodes.items()
    reached_by = defaultdict[object, set[int]](set)
    for option, child in enumerate(root[1].children):
        reached_by[child].add(option)
    users: dict[str, set[int]] = {}
    for key, node in later:
        options = reached_by[key]
        for child in node.children:
            reached_by[child].update(sorted(options)[:2])
        if node.belief is not None:
            users.setdefault(node.belief, set()).update(options)
            if len(users[node.belief]) > 1:
                first, second = sorted(users[node.belief])[:2]
                return node.belief, first, second
    return None

"""Compile a search."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats, TooBigError
from sodesk.core.searches.look_range import LookLimits
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.models.searches import Look, LookTime
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.layout import Layout
from sodesk.scenario.variables.formulas import Variables, variables_of

_Entry = TypeVar("_Entry", Look, LookTime)
_look_limits = by_identity(16)(LookLimits)


@dataclass(frozen=True, eq=False)
class CompiledSearch:
    name: str
    tree: CompiledTree
    seconds_per_look: float
    own_lengths: Floats | None
    """By alternative, the time of a look as a multiple of the usual time, unless all take that."""
    must_look: bool
    stop_points: Floats
    seed: int
    revealed: dict[int, float]
    """The looks taken so far, in order: what each alternative turned out to be worth."""

    def prepare_for_looks(self) -> None:
        """Work out what looks may show now, so that checking the first one is quick."""
        _look_limits(self.tree.problem)


class _SharedBelief(NamedTuple):
    """A belief, and the first two alternatives that draw from it."""

    name: str
    first: int
    second: int


def compile_search(scenario: models.Scenario, name: str) -> CompiledSearch:
    model = scenario.searches[name]
    path = ("searches", name)
    model.check_keys(path)
    if model.tree not in scenario.trees:
        raise Fault((*path, "tree"), unknown("tree", model.tree, scenario.trees))
    tree = compile_tree(scenario, model.tree)
    variables = variables_of(scenario)
    _check_tree(tree, (*path, "tree"))
    seconds = _time(model.seconds_per_look, variables, (*path, "seconds_per_look"))
    lengths = _own_lengths(model, tree, seconds, variables, path)
    if not model.stop_value:
        raise Fault((*path, "stop_value"), "the cost of a look needs at least one point, [time, cost]")
    revealed = _revealed(model, tree, variables, (*path, "looks"))
    points = variables.points(model.stop_value, (*path, "stop_value"))
    return CompiledSearch(name, tree, seconds, lengths, model.must_look, points, model.seed, revealed)


def _time(given: models.Number, variables: Variables, path: Path) -> float:
    time = variables.number(given, path)
    if time < 0:
        raise Fault(path, f"a look cannot take a negative time, such as {time:g}")
    return time


def _own_lengths(
    model: models.Search, tree: CompiledTree, usual: float, variables: Variables, path: Path
) -> Floats | None:
    times = np.full(len(tree.labels), usual, dtype=float)
    for alternative, entry, at in _by_alternative(model.times, tree, (*path, "times"), "has a time already"):
        times[alternative] = _time(entry.time, variables, (*at, "time"))
    if (times == usual).all():
        return None
    if times.sum() > limits.SEARCH_SLOTS * usual:
        cause = f"the looks together take more than {limits.SEARCH_SLOTS:,} times the usual time per look, which is what their cost is given for; raise it"
        raise Fault((*path, "seconds_per_look"), cause)
    return np.asarray(times / usual)


def _by_alternative(
    entries: Sequence[_Entry], tree: CompiledTree, path: Path, if_repeated: str
) -> Iterator[tuple[int, _Entry, Path]]:
    """Each entry, between the number of the alternative that it names and its own path."""
    numbers = {label: i for i, label in enumerate(tree.labels)}
    named = set()
    for i, entry in enumerate(entries):
        at = (*path, i)
        entry.check_keys(at)
        if entry.label not in numbers:
            raise Fault(at, unknown("alternative", entry.label, numbers))
        if entry.label in named:
            raise Fault(at, f"{quote(entry.label)} {if_repeated}")
        named.add(entry.label)
        yield numbers[entry.label], entry, at


def _revealed(model: models.Search, tree: CompiledTree, variables: Variables, path: Path) -> dict[int, float]:
    revealed = {}
    for alternative, look, at in _by_alternative(model.looks, tree, path, "has been looked at already"):
        revealed[alternative] = variables.number(look.value, (*at, "value"))
        with suppress(TooBigError):  # not a fault: the search's figures say so
            _check_look(tree, alternative, revealed[alternative], at)
    return revealed


def _check_look(tree: CompiledTree, alternative: int, value: float, path: Path) -> None:
    sense = tree.layout.sense
    passed = _look_limits(tree.problem).passed(alternative, sense * value)
    if passed is None:
        return
    end = sense * passed + 0.0
    limit = f"more than {end:,.12g}" if value > end else f"less than {end:,.12g}"
    unit = " in utility" if tree.layout.utility else ""
    label = quote(tree.labels[alternative])
    raise Fault(path, f"no look at {label} can show {limit}{unit}, so it cannot have shown {value:,.12g}")


def _check_tree(tree: CompiledTree, path: Path) -> None:
    if not tree.decides:
        raise Fault(
            path,
            f"the tree {quote(tree.name)} must begin with a decision, whose branches are the alternatives",
        )
    if not tree.averages:
        raise Fault(path, f"a search needs the rule max-expected or min-expected, not {tree.model.rule}")
    if tree.uncertainty:
        cause = f"the tree {quote(tree.name)} uses uncertain amounts or chance(), which a search cannot look at; type numbers in their place"
        raise Fault(path, cause)
    if shared := _shared_belief(tree.layout):
        users = f"{quote(tree.labels[shared.first])} and {quote(tree.labels[shared.second])}"
        raise Fault(path, f"alternatives must share no belief, but {users} both use {quote(shared.name)}")


@by_identity(16)
def _shared_belief(layout: Layout) -> _SharedBelief | None:
    """Each node passes on two of the alternatives that lead to it, which is enough to find a clash."""
    (_, root), *later = layout.nodes.items()
    reached_by = defaultdict[object, set[int]](set)
    for alternative, child in enumerate(root.children):
        reached_by[child].add(alternative)
    users = defaultdict[str, set[int]](set)
    for key, node in later:
        alternatives = sorted(reached_by[key])[:2]
        for child in node.children:
            reached_by[child].update(alternatives)
        if node.belief is not None:
            users[node.belief].update(alternatives)
            if len(users[node.belief]) > 1:
                first, second = sorted(users[node.belief])[:2]
                return _SharedBelief(node.belief, first, second)
    return None

"""The least and the most that a look at an alternative could reveal, whatever the true probabilities are.

A cell gives each true probability a range. A fold that takes each chance node to its own extreme within a cell bounds
the value there. That is exact while a belief is drawn at one node. Where it is drawn at several, they must share their
probabilities: one success in two draws has the probability 2 p (1 - p), which is at most 1/2, though that fold gives 1.
Branch and bound closes the gap. It halves the cells whose bound is above the best value found at any cell's centre.

`side` is 1 for the most, and -1 for the least. Cells are by [cell, outcome, end].
"""

import math
import sys
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import cached_property
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import TIE, TINY, Flags, Floats, Ints

_LOOK_SLACK = 1e-9
"""Of the size of an alternative's values. A simulated look is saved to 12 digits, and may round past an end."""
_SUM_SLACK = 1e-9
"""By how much rounding may keep probabilities from adding up to 1."""
_TOLERANCE = 1e-5
"""Of the first fold's range. Halving stops when the bound is this near to a value that can be had."""
_MOST_WORK = 400_000
"""Branches times cells, for one end: a few hundredths of a second. If it runs out, the bound is true but wider."""
_BLOCK_WORK = 200
"""What folding a block of states costs, however few the cells, in the same unit."""


class _Block(NamedTuple):
    """States that are alike in layer, kind and number of branches. States are numbered among those that are kept."""

    kind: int
    states: Ints
    children: Ints
    """By [state, branch], like the next two."""
    rewards: Floats
    rows: Ints
    is_blind: Flags
    """By state: a hidden node lies behind it."""


class _IntervalFold:
    """The fold over the part of a graph that lies after some of the root's options."""

    def __init__(self, problem: Problem, options: Ints) -> None:
        graph = problem.graph
        edges = graph.first[graph.root] + options
        is_kept = _reached_by(graph, edges)
        number = np.cumsum(is_kept) - 1
        sets = graph.information_sets
        is_blind = sets.inside if sets else np.zeros_like(is_kept)
        self._blocks = []
        for kind, states, own_edges in graph.blocks:
            kept = is_kept[states]
            if kept.any():
                branches = np.arange(own_edges.start, own_edges.stop).reshape(len(kept), -1)[kept]
                self._blocks.append(
                    _Block(
                        kind,
                        number[states][kept],
                        number[graph.child[branches]],
                        graph.reward[branches],
                        graph.row[branches],
                        is_blind[states][kept],
                    )
                )
        self._problem = problem
        self._size = int(is_kept.sum())
        self._children = number[graph.child[edges]]
        self._rewards = graph.reward[edges]

    @cached_property
    def _draw_counts(self) -> dict[str, int]:
        """By belief that is drawn here, at how many states."""
        graph = self._problem.graph
        counts = np.zeros(graph.rows, dtype=int)
        for block in self._blocks:
            if block.kind != Kind.DECIDE:
                np.add.at(counts, block.rows[:, 0], 1)
        before = np.append(0, np.cumsum(counts)).tolist()
        found = {name: before[own.rows.stop] - before[own.rows.start] for name, own in graph.draws.items()}
        return {name: count for name, count in found.items() if count}

    @cached_property
    def repeated(self) -> dict[str, Belief]:
        """The beliefs that are drawn at several states."""
        return {name: self._problem.beliefs[name] for name, count in self._draw_counts.items() if count > 1}

    @cached_property
    def whole_cells(self) -> dict[str, Floats]:
        """By belief, the one cell that holds all its true probabilities."""
        return {name: self._problem.beliefs[name].support[None] for name in self._draw_counts}

    @cached_property
    def ranges(self) -> Floats:
        """By [option, end], the bounds over the whole cells."""
        return np.column_stack([side * self.extremes({}, side)[0] for side in (-1, 1)])

    def work(self, cells: int) -> int:
        return sum(_BLOCK_WORK + cells * block.rows.size for block in self._blocks)

    def extremes(self, cells: Mapping[str, Floats], side: int) -> Floats:
        """By [cell, option], `side` times the bound. A belief that `cells` leaves out has its whole cell."""
        problem = self._problem
        count = max((len(each) for each in cells.values()), default=1)
        # `ranges` has each belief's outcomes once, after the fixed probabilities; `place` maps the graph's rows to it.
        parts = [np.column_stack([problem.fixed, problem.fixed])[None]]
        place = np.arange(problem.graph.rows)
        width = len(problem.fixed)
        for name, own in {**self.whole_cells, **cells}.items():
            draws = problem.graph.draws[name]
            place[draws.rows] = np.tile(width + np.arange(own.shape[1]), len(draws.seen))
            width += own.shape[1]
            parts.append(own)
        ranges = np.concatenate([np.broadcast_to(part, (count, *part.shape[1:])) for part in parts], axis=1)
        values = np.zeros((count, self._size))
        for block in self._blocks:
            worth = block.rewards + values[:, block.children]
            if block.kind != Kind.DECIDE:
                values[:, block.states] = side * _highest_mean(side * worth, ranges[:, place[block.rows]])
            elif side == 1:
                values[:, block.states] = worth.max(axis=-1)
            else:  # one who cannot see the state may take its worst branch
                values[:, block.states] = np.where(block.is_blind, worth.min(axis=-1), worth.max(axis=-1))
        return np.asarray(side * (self._rewards + values[:, self._children]))


def _reached_by(graph: Graph, edges: Ints) -> Flags:
    """By state: some path from these edges leads to it."""
    is_reached = np.zeros(len(graph.kind), dtype=bool)
    is_reached[0] = True
    is_reached[graph.child[edges]] = True
    for _, _, block in reversed(graph.blocks):
        is_reached[graph.child[block][is_reached[graph.parent[block]]]] = True
    return is_reached


def _highest_mean(worth: Floats, ranges: Floats) -> Floats:
    """max p.worth over sum(p) = 1 with each p in its range: what is not owed goes to the best branches first.

    `worth` is by [cell, state, branch], and `ranges` by [cell, state, branch, end].
    """
    order = np.argsort(-worth, axis=-1)
    least = np.take_along_axis(ranges[..., 0], order, axis=-1)
    room = np.take_along_axis(ranges[..., 1], order, axis=-1) - least
    spare = 1 - least.sum(axis=-1, keepdims=True)
    room_before = room.cumsum(axis=-1) - room
    extra = (spare - room_before).clip(0, room)
    return np.asarray(((least + extra) * np.take_along_axis(worth, order, axis=-1)).sum(axis=-1))


def look_ranges(problem: Problem) -> Floats:
    """By [root option, end], the bounds of one fold. They are wide where a belief is drawn at several nodes."""
    return _IntervalFold(problem, np.arange(len(problem.options))).ranges


class LookLimits:
    """Checks looks at the root options of one problem, and remembers its answers."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        fold = _IntervalFold(problem, np.arange(len(problem.options)))
        self._ranges = fold.ranges
        self._repeats_a_belief = bool(fold.repeated)
        self._answers: dict[tuple[int, float], float | None] = {}

    def passed(self, option: int, value: float) -> float | None:
        """The end of the option's range beyond which this value lies, or None if a look could show it."""
        if (option, value) not in self._answers:
            self._answers[option, value] = self._passed(option, value)
        return self._answers[option, value]

    def _passed(self, option: int, value: float) -> float | None:
        low, high = self._ranges[option].tolist()
        slack = _LOOK_SLACK * max(abs(low), abs(high))
        tolerance = _TOLERANCE * abs(high - low)
        own = _IntervalFold(self._problem, np.array([option])) if self._repeats_a_belief else None
        for side, end in ((1, high), (-1, low)):
            wanted = side * value - slack
            attained = bound = side * end
            if own and own.repeated and own.work(1) < _MOST_WORK:
                attained, bound = _branch_and_bound(own, side, wanted, tolerance)
            if bound < wanted:
                return side * _shortest_between(max(attained, bound - tolerance), bound)
        return None


def _branch_and_bound(fold: _IntervalFold, side: int, wanted: float, tolerance: float) -> tuple[float, float]:
    """`side` times the best value that was found, and times a bound on all. It stops once `wanted` is reached."""
    supports = _Supports(fold.repeated)
    cells = np.concatenate([fold.whole_cells[name] for name in fold.repeated], axis=1)
    attained = -np.inf
    work = 0
    while True:
        cells, centres = supports.narrowed(cells)
        bounds = fold.extremes(supports.by_belief(cells), side)[:, 0]
        found = fold.extremes(supports.by_belief(centres), side)
        attained = found.max(initial=attained)
        bound = bounds.max(initial=attained)
        cells = _halved(cells[bounds > attained])
        work += 2 * fold.work(len(cells)) + supports.work(len(cells))
        if attained >= wanted or bound - attained <= tolerance or work > _MOST_WORK:
            return float(attained), float(bound)


def _halved(cells: Floats) -> Floats:
    """Each cell as two, cut across its widest range."""
    each = np.arange(len(cells))
    widest = np.ptp(cells, axis=2).argmax(axis=1)
    middles = cells[each, widest].mean(axis=1)
    lower = cells.copy()
    lower[each, widest, 1] = middles
    upper = cells.copy()
    upper[each, widest, 0] = middles
    return np.concatenate([lower, upper])


class _Supports:
    """Where the true probabilities of some beliefs can lie. In a cell, their outcomes come one belief after another."""

    def __init__(self, beliefs: Mapping[str, Belief]) -> None:
        self._boxes = {name: _boxes(belief) for name, belief in beliefs.items()}
        self._starts = np.cumsum([belief.size for belief in beliefs.values()])[:-1]

    def by_belief(self, cells: Floats) -> dict[str, Floats]:
        return dict(zip(self._boxes, np.split(cells, self._starts, axis=1), strict=True))

    def work(self, cells: int) -> int:
        return sum(_BLOCK_WORK + cells * boxes.size for boxes in self._boxes.values())

    def narrowed(self, cells: Floats) -> tuple[Floats, Floats]:
        """The cells that hold possible probabilities, cut down to those; and one such point in each, as a cell."""
        parts = [_narrowed(own, self._boxes[name]) for name, own in self.by_belief(cells).items()]
        is_possible = np.all([part.is_possible for part in parts], axis=0)
        hulls = np.concatenate([part.hulls for part in parts], axis=1)
        centres = np.concatenate([part.centres for part in parts], axis=1)
        return hulls[is_possible], centres[is_possible]


def _boxes(belief: Belief) -> Floats:
    """By [box, outcome, end]. The true probabilities lie in one of them: one a component, unless any are possible."""
    if belief.has_full_support:
        return belief.support[None]
    return np.array([Belief.of([component], belief.size).support for component in belief.components])


class _Narrowed(NamedTuple):
    hulls: Floats
    centres: Floats
    is_possible: Flags


def _narrowed(cells: Floats, boxes: Floats) -> _Narrowed:
    """For one belief. The arrays of its cells' overlaps with its boxes are by [cell, box, outcome]."""
    low = np.maximum(cells[:, None, :, 0], boxes[..., 0])
    high = np.minimum(cells[:, None, :, 1], boxes[..., 1])
    spare = 1 - low.sum(axis=2, keepdims=True)
    excess = high.sum(axis=2, keepdims=True) - 1
    overlaps = ((low <= high) & (np.minimum(spare, excess) >= -_SUM_SLACK)).all(axis=2, keepdims=True)
    points = low + (high - low) * (spare / np.maximum(spare + excess, TINY)).clip(0, 1)
    centres = points[np.arange(len(cells)), overlaps[..., 0].argmax(axis=1)]
    # As they add up to 1, none can rise by more than is spare, nor fall by more than the excess.
    least = np.where(overlaps, (high - excess).clip(low, high), np.inf).min(axis=1)
    most = np.where(overlaps, (low + spare).clip(low, high), -np.inf).max(axis=1)
    hulls = np.stack([least, np.maximum(least, most)], axis=2)
    return _Narrowed(hulls, np.stack([centres, centres], axis=2), overlaps.any(axis=(1, 2)))


def _shortest_between(low: float, high: float) -> float:
    """A number with few digits from `low` to `high`, but for rounding."""
    size = max(abs(low), abs(high), TINY)
    places = math.ceil(math.log10(size))
    rounded = (round(high, digits - places) for digits in range(sys.float_info.dig))
    return next((each for each in rounded if low - TIE * size <= each <= high), high)

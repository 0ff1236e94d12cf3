"""Bind a shape's payoffs, in a batch of worlds, to the edges of its graph.

Without a utility, an edge's reward is its branch's payoff, and one structure serves for any payoffs. Under a utility,
an edge that ends a path has the utility of that path's total, and the others have nothing. The structure then depends on
the payoffs, but only through a pattern: which paths have equal totals, which have fallen, and which a fall has halted.
Payoffs that keep the pattern are bound to the same structure.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.graph.graph import Graph, Structure
from sodesk.core.graph.shape import Payoffs, Shape
from sodesk.core.graph.states import OverflowAt, Totalling
from sodesk.core.graph.totals import Ledger, Tally
from sodesk.core.graph.unfold import Unfolding, unfold
from sodesk.core.numbers import ROUNDOFF, Flags, Floats, Ints, rounding_error, shortest_decimal
from sodesk.core.progress import checkpoint
from sodesk.core.utilities.utility import Catastrophe, Utility

_PATTERNS_KEPT = 4
"""A search for a price or a switch point goes back and forth among a few."""
_TALLIED_CELLS = 500_000
"""Edges times worlds whose totals are worked out at once. A dozen arrays of that size are held meanwhile."""
_IMPOSSIBLE = 1e-250
"""A probability below this is only what a guard against dividing by 0 has left of 0."""


class Ends(NamedTuple):
    """Where paths end under a utility. All but `edges` are by [end, world]."""

    edges: Ints
    positions: Floats
    errors: Floats
    """Bounds on the rounding in the positions."""
    fallen: Flags
    undefined: Flags
    """The utility is not finite there. The reward is 0 instead."""

    @property
    def defined(self) -> Floats:
        """The positions, with NaN where the utility is not finite."""
        return np.where(self.undefined, np.nan, self.positions)


@dataclass(frozen=True, eq=False)
class Binding:
    structure: Structure
    rewards: Floats
    """By [edge, world]."""
    ends: Ends | None = None
    """None without a utility."""

    @classmethod
    def at_ends(
        cls,
        structure: Structure,
        positions: Floats,
        errors: Floats,
        fallen: Flags,
        utility: Utility,
        sense: int,
    ) -> "Binding":
        """Under a utility. The arrays are as in `Ends`, for every edge that ends a path."""
        edges = np.flatnonzero(structure.child == 0)
        # Short decimals are restored, so that log(0.1 + 0.2 - 0.3) is noticed.
        positions = shortest_decimal(positions, errors)
        utilities = utility(positions, fallen)
        rewards = np.zeros((len(structure.child), positions.shape[1]))
        rewards[edges] = sense * np.nan_to_num(utilities)
        return cls(structure, rewards, Ends(edges, positions, errors, fallen, np.isnan(utilities)))

    def after_paying(self, price: float, utility: Utility, sense: int) -> "Binding":
        """Under a utility of the total, with no fall: a payment then moves every end alike, and changes no path."""
        assert self.ends
        positions = self.ends.positions - price
        errors = self.ends.errors + rounding_error(abs(price)) + ROUNDOFF * np.abs(positions)
        return self.at_ends(self.structure, positions, errors, self.ends.fallen, utility, sense)

    def worths(self, probabilities: Floats) -> Floats:
        """The root's options by [option, world], and its own value in a last row. Probabilities are by [row, world].

        A world has NaN if any choice in it may lead to where the utility is not finite.
        """
        structure = self.structure
        values = structure.fold_back(probabilities, self.rewards)
        worths = np.vstack([structure.root_worths(values, self.rewards), values[structure.root]])
        if self.ends and self.ends.undefined.any():
            undefined = np.zeros(self.rewards.shape, dtype=bool)
            undefined[self.ends.edges] = self.ends.undefined
            possible = (probabilities > _IMPOSSIBLE)[structure.row]
            worths[:, structure.can_reach(undefined, possible)] = np.nan
        return worths


@dataclass(frozen=True, eq=False)
class Unfolded:
    """A tree bound to a single world, with the axis of worlds dropped and with bounds on its rounding."""

    graph: Graph
    fixed: Floats
    """The first rows of the probabilities."""
    undefined: Flags
    """By edge: it ends a path at a position where the utility is not finite. Its reward is 0."""
    position: Floats
    """By edge. Added up along a path, these give its final position."""
    fallen: Flags
    """By edge: it ends a path on the utility's lower surface."""

    @classmethod
    def of(
        cls, binding: Binding, fixed: Floats, start: float, sense: int, utility: Utility | None
    ) -> "Unfolded":
        structure = binding.structure
        reward = binding.rewards[:, 0]
        error = np.zeros(len(reward))
        undefined = np.zeros(len(reward), dtype=bool)
        fallen = np.zeros(len(reward), dtype=bool)
        if utility and binding.ends:
            ends = binding.ends
            position: Floats = np.zeros(len(reward))
            position[ends.edges] = ends.positions[:, 0]
            fallen[ends.edges] = ends.fallen[:, 0]
            undefined[ends.edges] = ends.undefined[:, 0]
            error[ends.edges] = ends.errors[:, 0]
            if not utility.is_position:
                error[ends.edges] = utility.error_at(
                    ends.positions[:, 0], ends.fallen[:, 0], ends.errors[:, 0]
                )
        else:
            position = sense * reward
            root = structure.edges(structure.root)
            cancelled = np.maximum(abs(start) - np.abs(reward[root]), 0)  # of the start, by a first value
            error[root] = rounding_error(cancelled)
        return cls(structure.with_rewards(reward, error), fixed, undefined, position, fallen)


class _Tallies:
    """The running totals of some payoffs on a structure that may have been unfolded for others."""

    def __init__(self, unfolding: Unfolding, payoffs: Payoffs, catastrophe: Catastrophe) -> None:
        assert unfolding.merging
        self.unfolding = unfolding
        self._merging = unfolding.merging
        self._payoffs = payoffs
        self._ledger = Ledger(catastrophe, payoffs.start)
        structure = unfolding.structure
        size = (len(structure.kind), len(payoffs.start))
        self._at_states = Tally(*(np.full(size, field) for field in self._ledger.opening))
        for block in reversed(structure.blocks[:-1]):  # the last block is the root alone
            checkpoint()
            arriving = self._after(self._merging.entry[block.states])
            for field, arrived in zip(self._at_states, arriving, strict=True):
                field[block.states] = arrived
        self._after_edges = self._after(np.arange(len(structure.child)))

    def _after(self, edges: Ints) -> Tally:
        """By [edge, world], on taking each of these."""
        branches = self.unfolding.branch[edges]
        before = _rows(self._at_states, self.unfolding.structure.parent[edges])
        added = self._ledger.add(before, self._payoffs.values[branches])
        stays = ~self._payoffs.has_value[branches, None] | self._ledger.has_halted(before)
        return Tally(*(np.where(stays, old, new) for old, new in zip(before, added, strict=True)))

    def fit(self) -> Flags:
        """By world: the paths that share a state agree in total and surface, and those that end early are the halted."""
        child = self.unfolding.structure.child
        after = self._after_edges
        there = _rows(self._at_states, child)
        agrees = (np.abs(after.total - there.total) <= after.error + there.error) & (
            after.fallen == there.fallen
        )
        halted = np.broadcast_to(self._ledger.has_halted(after), agrees.shape)
        fits = np.where(child[:, None] == 0, halted, agrees & ~halted)
        return np.asarray(fits[self._merging.goes_on].all(axis=0))

    def coincidences(self) -> int:
        """In the first world, how many states have the total and surface of another of their family."""
        tally = Tally(*(field[:, 0] for field in self._at_states))
        order = np.lexsort((tally.total, tally.fallen, self._merging.family))
        lower = _rows(tally, order[:-1])
        upper = _rows(tally, order[1:])
        alike = (np.diff(self._merging.family[order]) == 0) & (lower.fallen == upper.fallen)
        return int(np.count_nonzero(alike & (upper.total - lower.total <= lower.error + upper.error)))

    def binding(self, utility: Utility, sense: int, worlds: Flags | slice = slice(None)) -> Binding:
        structure = self.unfolding.structure
        final = _rows(self._after_edges, np.flatnonzero(structure.child == 0))
        positions = self._ledger.position(final)[:, worlds]
        errors = self._ledger.position_error(final)[:, worlds]
        return Binding.at_ends(structure, positions, errors, final.fallen[:, worlds], utility, sense)


def _rows(tally: Tally, rows: Ints) -> Tally:
    return Tally(*(field[rows] for field in tally))


class _Pattern(NamedTuple):
    unfolding: Unfolding
    coincidences: int
    """Under the payoffs that it was unfolded for. It is 0 unless rounding kept some equal totals apart."""


class Binder:
    """Binds payoffs to one shape, which it unfolds only when no structure that it has will do.

    Its methods raise OverflowAt and UnalikeError. `sense` is 1 for a maximiser, and -1 for a minimiser.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._additive: Unfolding | None = None
        self._overflow: int | None = None
        """A refusal is remembered too, since it takes seconds."""
        self._patterns: list[_Pattern] = []
        """The latest first."""

    def bind(self, payoffs: Payoffs, sense: int, utility: Utility | None) -> Binding:
        """For a batch of one world."""
        if utility is None:
            return self._bind_additive(payoffs, sense)
        return self._tallies(payoffs, utility.catastrophe).binding(utility, sense)

    def bind_batch(
        self, payoffs: Payoffs, sense: int, utility: Utility | None
    ) -> Iterator[tuple[Ints | slice, Binding]]:
        """For any batch: some of its worlds that share a structure, with their binding, until each has come once."""
        if utility is None:
            yield slice(None), self._bind_additive(payoffs, sense)
            return
        left = np.arange(len(payoffs.start))
        while len(left):
            tallies = self._tallies(payoffs.in_worlds(left[:1]), utility.catastrophe)
            tried = left[: max(1, _TALLIED_CELLS // len(tallies.unfolding.branch))]
            fits = np.ones(len(tried), dtype=bool)
            if len(tried) > 1:
                tallies = _Tallies(tallies.unfolding, payoffs.in_worlds(tried), utility.catastrophe)
                fits[1:] = tallies.fit()[1:]
            yield tried[fits], tallies.binding(utility, sense, fits)
            left = np.append(tried[~fits], left[len(tried) :])

    def _bind_additive(self, payoffs: Payoffs, sense: int) -> Binding:
        if self._overflow is not None:
            raise OverflowAt(self._overflow)
        if self._additive is None:
            try:
                self._additive = unfold(self.shape)
            except OverflowAt as error:
                self._overflow = error.node
                raise
        structure = self._additive.structure
        rewards = payoffs.values[self._additive.branch]
        rewards[structure.edges(structure.root)] += payoffs.start
        if sense < 0:
            np.negative(rewards, out=rewards)
        return Binding(structure, rewards)

    def _tallies(self, payoffs: Payoffs, catastrophe: Catastrophe) -> _Tallies:
        """On the very structure that unfolding for this one world would give, so no result depends on earlier edits."""
        known = self._patterns
        for pattern in known:
            tallies = _Tallies(pattern.unfolding, payoffs, catastrophe)
            if tallies.fit()[0] and tallies.coincidences() == pattern.coincidences:
                break
        else:
            values = np.where(payoffs.has_value, payoffs.values[:, 0], np.array(None)).tolist()
            totalling = Totalling(Ledger(catastrophe, float(payoffs.start[0])), values)
            tallies = _Tallies(unfold(self.shape, totalling), payoffs, catastrophe)
            pattern = _Pattern(tallies.unfolding, tallies.coincidences())
        others = [other for other in known if other is not pattern]
        self._patterns = [pattern, *others][:_PATTERNS_KEPT]
        return tallies

"""A run, exactly: carry weight through the lattice, trial by trial, over both surfaces.

With probabilities p, the weight is a probability: w(t + 1, s + i) gains w(t, s) p_i.

Without, it is the share of the orders of each set of counts n that lead to a state: w(n) = sum_i w(n - e_i) n_i / |n|.
All orders are equally likely under any belief (the paper's UDP), so that table is made once, and a belief enters only
as the probability of the counts. This is the closed form that section 10 of Myers (1993) leaves out.

After each trial, weight that has reached a threshold moves to the other surface, and weight that ends there is taken
out. Weights are by [surface, state, column], where the columns are starts or sets of probabilities.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.cuts import cuts_at
from sodesk.core.runs.exact.line import Line
from sodesk.core.runs.lattice import Lattice
from sodesk.core.runs.rules import Rules
from sodesk.core.utilities.utility import Threshold

_UPPER, _LOWER = range(2)
_NO_OUTCOME = -1
_EVERYWHERE = slice(0, None)


class _Block(NamedTuple):
    """What some cells have in common."""

    layer: int
    last: int = _NO_OUTCOME
    """An outcome that has followed the states of this layer, and that the lattice does not place."""
    fallen: bool = False
    ended: bool = False
    quit: bool = False


class Walk:
    """One pass over a lattice, which lists the run's cells after each number of trials in `stages`.

    The rules must be `merged`, and the lattice must have a move for each outcome that does not end the run. Either
    `starts` or the probabilities may be a batch. `pool`, by [column, estimate], sums a batch up as it goes.
    States outside a `band` are not listed. A `Line` serves one start, and keeps no counts.
    """

    def __init__(
        self,
        rules: Rules,
        lattice: Lattice | Line,
        starts: Floats,
        stages: Collection[int],
        pool: Floats | None = None,
        band: Band | None = None,
    ) -> None:
        self._rules = rules
        self._lattice = lattice
        self._starts = starts
        self._stages = set(stages)
        self._pool = pool
        self._band = band
        self._moves = rules.continuing
        self._cuts: dict[Threshold, list[slice]] = {}
        """Where the states lie in a rising line: by layer, those that have reached each threshold."""
        is_line = isinstance(lattice, Line) or (lattice.children is None and self._moves == 2)
        if is_line and len(starts) == 1 and not rules.multiply:
            thresholds = filter(None, (rules.catastrophe.fall, rules.catastrophe.recover, rules.quit))
            self._cuts = {threshold: self._cuts_at(threshold) for threshold in thresholds}
        self._blocks: list[_Block] = []
        self._states: list[Ints] = []
        self._weights: list[Floats] = []

    def with_probabilities(self, probabilities: Floats) -> Cells:
        """Cells that are weighted by their probability, for true probabilities by [outcome, column]."""
        self._carry(probabilities)
        return self._cells()._replace(counts=None)

    def over_counts(self) -> Cells:
        """Cells that are weighted by their share of the orders of their counts. The lattice must keep counts apart."""
        if self._rules.is_orderless:
            for t in self._stages:
                self._keep(_Block(t), np.ones((self._lattice.sizes[t], len(self._starts))))
        else:
            self._carry(None)
        return self._cells()

    def with_dirichlet(self, weights: Floats) -> Cells:
        """Cells that are weighted by their probability under a Dirichlet, for a run where order does not matter.

        The counts need not be kept. For weights a and values v, the generating function prod((1 - t z^v_i)^-a_i) =
        sum(c_m t^m) gives m c_m = sum(a_i h_im), where h_im = z^v_i (c_(m-1) + h_i(m-1)). Every term is positive. Here
        c is by state and h by [outcome, state], and both are scaled so that c sums to 1.
        """
        lattice = self._lattice
        c = np.ones(1)
        h = np.zeros((len(weights), 1))
        for t in range(self._rules.trials + 1):
            checkpoint()
            if t in self._stages:
                self._keep(_Block(t), c[:, None])
            if t < self._rules.trials:
                unmoved = (c + h) * ((t + 1) / (weights.sum() + t))
                h = np.zeros((len(weights), lattice.sizes[t + 1]))
                for outcome, row in enumerate(unmoved):
                    h[outcome, lattice.child(outcome, t)] = row
                c = weights @ h / (t + 1)
        return self._cells()._replace(counts=None)

    def _carry(self, probabilities: Floats | None) -> None:
        """Play all the trials, with the shares of orders in place of the probabilities if those are None."""
        rules = self._rules
        lattice = self._lattice
        # The lattice gives no position for an outcome that ends the run, or that is itself the position.
        placed = 0 if rules.catastrophe.follows_last else self._moves
        columns = len(self._starts) if probabilities is None else probabilities.shape[1]
        weight: Floats = np.zeros((rules.surfaces, 1, columns))
        weight[-1 if rules.starts_lower else _UPPER] = 1
        self._settle(weight, self._starts[None], 0, _NO_OUTCOME)
        for t in range(rules.trials):
            checkpoint()
            shares = self._shares_of_orders(t) if probabilities is None else probabilities
            following, done = self._begin_layer(weight, shares, t)
            for outcome in range(done, len(rules.values)):
                moved = weight * shares[outcome]
                if outcome >= placed:
                    self._settle(moved, rules.moved(self._positions(t), rules.values[outcome]), t, outcome)
                if outcome < self._moves:
                    following[:, lattice.child(outcome, t)] += moved
            weight = following
            if placed:
                self._settle(weight, None if self._cuts else self._positions(t + 1), t + 1, _NO_OUTCOME)

    def _begin_layer(self, weight: Floats, shares: Floats | list[Floats], t: int) -> tuple[Floats, int]:
        """Layer t + 1 with those of the first outcomes that need no scattering, and how many they are."""
        lattice = self._lattice
        if isinstance(lattice, Line):
            return lattice.following(weight, self._live(t), np.asarray(shares)), self._moves
        following = np.zeros((len(weight), lattice.sizes[t + 1], weight.shape[2]))
        if self._rules.catastrophe.follows_last or not self._moves:
            return following, 0
        np.multiply(weight, shares[0], out=following[:, : lattice.sizes[t]])  # the first move goes nowhere
        return following, 1

    def _live(self, t: int) -> list[slice]:
        """By surface, the states of a line that have not reached the threshold at which one leaves it."""
        catastrophe = self._rules.catastrophe
        exits = [catastrophe.fall] if catastrophe.halts else [catastrophe.fall, catastrophe.recover]
        reached = [self._cuts[threshold][t] if threshold else slice(0, 0) for threshold in exits]
        return [slice(0, each.start) if each.stop is None else slice(each.stop, None) for each in reached]

    @cached_property
    def _uses_plus_one(self) -> Floats:
        """By [move, state, 1]."""
        assert isinstance(self._lattice, Lattice)
        return np.ascontiguousarray(self._lattice.uses.T[..., None] + 1.0)

    def _shares_of_orders(self, t: int) -> list[Floats]:
        """(n_i + 1) / (t + 1) by outcome and [state, 1]: of the orders of the new counts, the share that ends with i."""
        counts = self._uses_plus_one[:, : self._lattice.sizes[t]]
        share = 1 / (t + 1)
        going_on = [(count if outcome else count + t) * share for outcome, count in enumerate(counts)]
        return going_on + [np.array(share)] * (len(self._rules.values) - self._moves)

    def _cuts_at(self, threshold: Threshold) -> list[slice]:
        if isinstance(self._lattice, Line):
            cuts = self._lattice.cuts(self._rules, threshold)
        else:
            cuts = cuts_at(self._rules, self._starts, threshold)[:, 0]
        return [slice(cut, None) if threshold.side > 0 else slice(0, cut) for cut in cuts.tolist()]

    @cached_property
    def _sums(self) -> Callable[[int], Floats]:
        """By layer, how far each of its states has moved."""
        lattice = self._lattice
        if isinstance(lattice, Line):
            return lambda t: lattice.moved(t, np.arange(lattice.sizes[t]))
        return lattice.sums(np.array(self._rules.values[: self._moves]))

    def _positions(self, t: int) -> Floats:
        """Of the states of a layer, by [state, start]."""
        if self._rules.multiply and self._moves:
            with np.errstate(all="ignore"):  # only in states that are never reached
                return self._rules.after(self._starts, self._counts(t, slice(self._lattice.sizes[t])))
        return self._sums(t)[:, None] + self._starts

    def _counts(self, layer: Ints | int, states: Ints | slice) -> Floats:
        """By [state, outcome], with zeros for the outcomes that end the run."""
        assert isinstance(self._lattice, Lattice)
        counts = self._lattice.counts(layer, states)
        stopping = len(self._rules.values) - self._moves
        return np.hstack([counts, np.zeros((len(counts), stopping))]) if stopping else counts

    def _reached(self, threshold: Threshold, positions: Floats | None, t: int) -> Flags | slice:
        """An index into one surface's weights. With no positions, it comes from the cuts."""
        if positions is None:
            return self._cuts[threshold][t]
        reached = self._rules.reached(threshold, positions)
        return reached[:, 0] if len(self._starts) == 1 else reached

    def _crossed(self, threshold: Threshold, positions: Floats | None, t: int) -> Flags | slice:
        """As `_reached`, but in a line only the states that one trial can have taken across the threshold.

        Those further beyond it have no weight left on the surface that it leads away from.
        """
        if positions is not None:
            return self._reached(threshold, positions, t)
        before, now = self._cuts[threshold][t - 1 : t + 1]
        if threshold.side < 0:
            return slice(before.stop, now.stop)
        longest_move = self._lattice.sizes[t] - self._lattice.sizes[t - 1]
        return slice(now.start, before.start + longest_move)

    def _settle(self, weight: Floats, positions: Floats | None, layer: int, last: int) -> None:
        """On arriving at these positions: change surfaces, take out what ends, and list what is alive at a stage."""
        rules = self._rules
        catastrophe = rules.catastrophe
        t = layer if last == _NO_OUTCOME else layer + 1
        if catastrophe.fall:
            _transfer(weight, self._crossed(catastrophe.fall, positions, t), _UPPER, _LOWER)
        if catastrophe.recover:
            _transfer(weight, self._crossed(catastrophe.recover, positions, t), _LOWER, _UPPER)
        quits: Flags | slice | None = None
        if last >= self._moves:
            quits = _EVERYWHERE
        elif rules.quit:
            quits = self._reached(rules.quit, positions, t)
        if quits is None and not catastrophe.halts and t not in self._stages:
            return
        for surface, own in enumerate(weight):
            fallen = surface == _LOWER
            if fallen and catastrophe.halts:  # a fall and not a quit, even if it is both
                self._end(_Block(layer, last, fallen, ended=True), own, _EVERYWHERE)
            elif quits is not None:
                self._end(_Block(layer, last, fallen, ended=True, quit=True), own, quits)
            if t in self._stages:
                self._keep(_Block(layer, last, fallen), own)

    def _end(self, block: _Block, weight: Floats, where: Flags | slice) -> None:
        """List part of one surface's weight, and take it out."""
        if isinstance(where, slice):
            self._keep(block, weight[where], where.start)
        else:
            self._keep(block, weight * where.reshape(len(weight), -1))
        weight[where] = 0

    def _keep(self, block: _Block, weight: Floats, first_state: int = 0) -> None:
        """List a cell for each state that has weight, which is by [state, column]."""
        if self._band:
            most_first, most_second = self._band.most[block.layer].tolist()
            skipped = max(block.layer - most_first - first_state, 0)
            weight = weight[skipped : max(most_second + 1 - first_state, 0)]
            first_state += skipped
        states = np.flatnonzero(weight[:, 0] != 0 if weight.shape[1] == 1 else weight.any(axis=1))
        if len(states):
            self._blocks.append(block)
            self._states.append(states + first_state)
            self._weights.append(weight[states] if self._pool is None else weight[states] @ self._pool)

    def _cells(self) -> Cells:
        rules = self._rules
        repeats = [len(states) for states in self._states]
        layer, last, fallen, ended, quit = np.repeat(self._blocks, repeats, axis=0).T
        has_last = last != _NO_OUTCOME
        states = np.concatenate(self._states)
        counts = None
        if isinstance(self._lattice, Line):
            moved = self._lattice.moved(layer, states) + np.where(has_last, np.array(rules.values)[last], 0)
            position = rules.tidy(moved[:, None] + self._starts)
        else:
            counts = self._counts(layer, states)
            counts[has_last, last[has_last]] += 1
            if rules.catastrophe.follows_last:
                position = np.where(has_last[:, None], np.array(rules.values)[last, None], self._starts)
            else:
                position = rules.tidy(rules.after(self._starts, counts))
        weight = np.concatenate(self._weights)
        return Cells(layer + has_last, ended > 0, quit > 0, fallen > 0, position, weight, counts)


def _transfer(weight: Floats, where: Flags | slice, source: int, target: int) -> None:
    """Move some states' weight from one surface to the other."""
    moving = weight[source, where]
    if len(moving):
        weight[target, where] += moving
        weight[source, where] = 0

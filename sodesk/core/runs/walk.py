"""A run, exactly: carry weight through the lattice, trial by trial, over both surfaces.

With probabilities, the weight is a probability. Without, it is the share of the orders of each set
of counts that lead to a state. All orders are equally likely under any belief (the paper's UDP), so
that table is made once, and a belief enters only as the probability of the counts. This is the
closed form that section 10 of Myers (1993) leaves out.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.lattice import Lattice
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.utilities.utility import Threshold


class _Block(NamedTuple):
    layer: int
    last: int
    """An outcome that is taken from the states of this layer, or -1."""
    fallen: bool
    ended: bool
    quit: bool


class Walk:
    """The rules must be `merged`. Either `starts` or the columns of `odds` may be a batch, which `pool` sums up."""

    def __init__(
        self,
        rules: Rules,
        lattice: Lattice,
        starts: Floats,
        stages: Collection[int],
        pool: Floats | None = None,
    ) -> None:
        self.rules, self.lattice, self.starts, self.stages, self.pool = (
            rules,
            lattice,
            starts,
            set(stages),
            pool,
        )
        self._going = lattice.uses.shape[1]
        self._sums = lattice.sums(np.array(rules.values[: self._going]))
        self._cuts: dict[Threshold, list[slice]] = {}
        """Where the states lie in a rising line: by layer, those that have reached each threshold."""
        if lattice.children is None and self._going == 2 and len(starts) == 1 and not rules.multiply:
            edges = filter(None, (rules.cliff.fall, rules.cliff.recover, rules.quit))
            self._cuts = {edge: self._cuts_at(edge) for edge in edges}
        self._blocks: list[_Block] = []
        self._states: list[Ints] = []
        self._weights: list[Floats] = []

    def _cuts_at(self, edge: Threshold) -> list[slice]:
        """Division finds each cut to within one state, and the states about it are then tested."""
        t, (low, high) = np.arange(self.rules.trials + 1)[:, None], self.rules.values[:2]
        near = np.floor(((edge.at - self.starts - t * low) / (high - low)).clip(-2, len(t) + 2)) + np.arange(
            -1, 3
        )
        reached = self.rules.reached(edge, self.starts + ((t - near) * low + near * high))
        cuts = (near[:, 0] + (reached == (edge.side < 0)).sum(axis=1)).clip(0).astype(int).tolist()
        return [slice(cut, None) if edge.side > 0 else slice(0, cut) for cut in cuts]

    def run(self, odds: Floats | None = None) -> Cells:
        rules, lattice = self.rules, self.lattice
        if odds is None and rules.is_orderless:
            for t in self.stages:
                self._keep(_Block(t, -1, False, False, False), np.ones((lattice.sizes[t], len(self.starts))))
            return self._cells(True)
        apart = range(0 if rules.cliff.follows_last else self._going, len(rules.values))
        ones = np.ascontiguousarray(lattice.uses.T[..., None] + 1)
        weight = np.zeros(
            (1 + (rules.cliff.fall is not None), 1, len(self.starts) if odds is None else odds.shape[1])
        )
        weight[-1 if rules.starts_lower else 0] = 1
        self._settle(weight, self.starts[None], 0, -1)
        for t in range(rules.trials):
            checkpoint()
            size, following = lattice.sizes[t], np.zeros((len(weight), lattice.sizes[t + 1], weight.shape[2]))
            for i, value in enumerate(rules.values):
                if odds is not None:
                    share = odds[i]
                else:  # the chance that the last of the new counts is this outcome
                    share = ((ones[i, :size] if i else ones[0, :size] + t) if i < self._going else 1) * (
                        1 / (t + 1)
                    )
                if not i and i not in apart:
                    np.multiply(weight, share, out=following[:, :size])
                    continue
                moved = weight * share
                if i in apart:
                    self._settle(moved, rules.moved(self._positions(t), value), t, i)
                if i < self._going:
                    following[:, lattice.child(i, t)] += moved
            weight = following
            if self._going and not rules.cliff.follows_last:
                self._settle(weight, None if self._cuts else self._positions(t + 1), t + 1, -1)
        return self._cells(odds is None)

    def sum_of_dirichlet(self, prior: Floats) -> Cells:
        """Where order does not matter and the belief is a Dirichlet, the counts need not be kept.

        The generating function prod((1 - t z^v_i)^-a_i) gives m c_m = sum(a_i h_im), where
        h_im = z^v_i (c_(m-1) + h_i(m-1)). Every term is positive. Both are scaled so that c sums to 1.
        """
        lattice, chances, tails = self.lattice, np.ones(1), np.zeros((len(prior), 1))
        for t in range(self.rules.trials + 1):
            if t in self.stages:
                self._keep(_Block(t, -1, False, False, False), chances[:, None])
            if t < self.rules.trials:
                before, tails = (
                    (chances + tails) * ((t + 1) / (prior.sum() + t)),
                    np.zeros((len(prior), lattice.sizes[t + 1])),
                )
                for i, row in enumerate(before):
                    tails[i, lattice.child(i, t)] = row
                chances = prior @ tails / (t + 1)
        return self._cells(False)

    def _positions(self, t: int) -> Floats:
        size = self.lattice.sizes[t]
        if self.rules.multiply and self._going:
            with np.errstate(all="ignore"):  # only in states that are never reached
                return self.rules.after(self.starts, self._counts(t, slice(size)))
        return self._sums(t)[:, None] + self.starts

    def _counts(self, layer: Ints | int, states: Ints | slice) -> Floats:
        counts = self.lattice.counts(layer, states)
        stopping = len(self.rules.values) - self._going
        return np.hstack([counts, np.zeros((len(counts), stopping))]) if stopping else counts

    def _beyond(self, threshold: Threshold, positions: Floats | None, t: int) -> Flags | slice:
        if positions is None:
            return self._cuts[threshold][t]
        reached = self.rules.reached(threshold, positions)
        return reached[:, 0] if len(self.starts) == 1 else reached

    def _settle(self, weight: Floats, positions: Floats | None, layer: int, last: int) -> None:
        """Test the surfaces, take out what ends here, and note what is alive."""
        rules, t = self.rules, layer + (last >= 0)
        for threshold, source in ((rules.cliff.fall, 0), (rules.cliff.recover, 1)):
            if threshold is not None:
                where = self._beyond(threshold, positions, t)
                if len(moving := weight[source, where]):
                    weight[1 - source, where] += moving
                    weight[source, where] = 0
        quits = (
            slice(0, None) if last >= self._going else rules.quit and self._beyond(rules.quit, positions, t)
        )
        if quits is None and not rules.cliff.halts and t not in self.stages:
            return
        for surface in range(len(weight)):
            if surface and rules.cliff.halts:  # a fall and not a quit, even if it is both
                self._end(_Block(layer, last, True, True, False), weight[1], slice(0, None))
            elif quits is not None:
                self._end(_Block(layer, last, bool(surface), True, True), weight[surface], quits)
            if t in self.stages:
                self._keep(_Block(layer, last, bool(surface), False, False), weight[surface])

    def _end(self, block: _Block, weight: Floats, where: Flags | slice) -> None:
        if isinstance(where, slice):
            self._keep(block, weight[where], where.start)
        else:
            self._keep(block, weight * where.reshape(len(weight), -1))
        weight[where] = 0

    def _keep(self, block: _Block, weight: Floats, first: int = 0) -> None:
        states = np.flatnonzero(weight[:, 0] != 0 if weight.shape[1] == 1 else weight.any(axis=1))
        if len(states):
            self._blocks.append(block)
            self._states.append(states + first)
            self._weights.append(weight[states] if self.pool is None else weight[states] @ self.pool)

    def _cells(self, by_counts: bool) -> Cells:
        rules = self.rules
        layer, last, fallen, ended, quit = np.repeat(
            self._blocks, [len(states) for states in self._states], axis=0
        ).T
        counts = self._counts(layer, np.concatenate(self._states))
        counts[last >= 0, last[last >= 0]] += 1
        if rules.cliff.follows_last:
            position = np.where(last[:, None] >= 0, np.array(rules.values)[last, None], self.starts)
        else:
            position = rules.tidy(rules.after(self.starts, counts))
        weight = np.concatenate(self._weights)
        return Cells(
            layer + (last >= 0),
            ended > 0,
            quit > 0,
            fallen > 0,
            position,
            weight,
            counts if by_counts else None,
        )

"""A run that counts after many of its trials, with the states that share a position pooled.

If both values are small multiples of one measure, n trials reach O(n^2) states but only O(n) positions. So the states'
probabilities are added up by position as they are found, and the utility and the pictures see only those sums.

Let the values be `low` and `low` + `stride` measures. After t trials, of which k had the higher, a run has moved by
low t + stride k. So state k of layer t shares its position with state k - low of layer t + stride. A block of layers,
read at that slant, is pooled by one matrix product for each phase: the remainder of t by the stride.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint
from sodesk.core.runs.distribution import Cells, RunDistribution
from sodesk.core.runs.exact.layers import Early, Layers
from sodesk.core.runs.lattice import common_measure
from sodesk.core.runs.rules import Rules

Weighing = Callable[[Ints, Flags], Floats]
"""A factor for each cell, from its trials and from whether it has ended early."""

_MOST_COMPONENTS = 4
_FEWEST_STAGES = 64
"""Fewer are listed as quickly, state by state."""
_LEAST_SAVING = 8
"""Pooling pays if the two values are fewer measures apart than the stages over this."""
_MOST_PLACES = 1_000_000
"""Positions that are held at once."""
_BLOCK = 64
"""About so many layers are pooled together. They then stay in the processor's cache."""
_CERTAINTY = 1e200
"""The weight that stands for a probability of 1. It keeps small ones clear of subnormal floats, which are very slow."""
_UNDERFLOW = 1e-280
"""Smaller probabilities are set to 0 before each block."""


def can_pool(rules: Rules, belief: Belief, stages: int) -> bool:
    """For merged rules and beliefs, and the number of layers that count."""
    if stages < _FEWEST_STAGES or not rules.adds or rules.stops != (False, False):
        return False
    if not belief.has_closed_form or len(belief.components) > _MOST_COMPONENTS:
        return False
    measure = common_measure(rules.values)
    if measure is None:
        return False
    apart = (max(0, *rules.values) - min(0, *rules.values)) / measure
    return apart < min(stages / _LEAST_SAVING, _MOST_PLACES / rules.trials)


def _strided(memory: Floats, first: int, shape: tuple[int, ...], steps: tuple[int, ...]) -> Floats:
    """A view of contiguous floats, whose first element and steps are counted in floats."""
    size = memory.itemsize
    return np.ndarray(shape, float, memory, first * size, [step * size for step in steps])


class _Block(NamedTuple):
    """Layers that have been filled in. Only the k from `low` to below `high` have weight."""

    number: int
    low: int
    high: int


class _Chain:
    """The layers under one component, in blocks of so many `rows`, with a `margin` of zeros on both sides.

    Under Beta(a, b) the higher value comes next with probability (a + k) / (a + b + t). Known probabilities do not grow
    so. To save a step on each trial, all those of a block have one denominator, and `scales` makes up for that.
    """

    def __init__(self, rules: Rules, component: Component, rows: int, margin: int) -> None:
        trials = rules.trials
        self._trials = trials
        self._margin = margin
        self.layers = Layers(rules, np.array([rules.start]), 1, trials + 1 + margin, rows, margin, _CERTAINTY)
        first = component.dirichlet.weights if component.dirichlet else component.mean
        growth = np.arange(trials + rows + 1.0) if component.dirichlet else np.zeros(trials + rows + 1)
        self._of_higher = np.repeat(first[1] + growth, 2)
        self._of_lower = np.repeat(first[0] + np.append(growth[trials::-1], np.zeros(rows)), 2)
        """By slot, for a layer of all the trials. An earlier layer begins further on."""
        totals = first.sum() + np.append(0, growth)[: (trials // rows + 1) * rows].reshape(-1, rows)
        self._denominators = totals[:, rows // 2]
        corrections = self._denominators[:, None] / totals
        corrections[0, 0] = 1
        self.scales: Floats = corrections.cumprod(axis=1)
        """By [block, row], the factor that its weights lack."""

    def blocks(self) -> Iterator[_Block]:
        """Each overwrites the one before."""
        rows = self.layers.rows[:, 2 * self._margin :]
        count = len(rows)
        low = 0
        high = 1
        for number, denominator in enumerate(self._denominators.tolist()):
            checkpoint()
            trials = range(max(number * count, 1), min((number + 1) * count, self._trials + 1))
            before = rows[-1] * self.scales[number - 1, -1] if number else rows[0]
            is_faint = before[: 2 * high] < _UNDERFLOW * _CERTAINTY
            before[: 2 * high][is_faint] = 0
            lowest = max(int(is_faint.argmin()) // 2, low)
            rows[:, 2 * low : 2 * lowest] = 0
            low = lowest
            high = max(high, high - int(is_faint[::-1].argmin()) // 2 + len(trials))
            live = slice(2 * low, 2 * high)
            self._fill(trials, before[live], rows[trials.start % count :, live], live, denominator)
            yield _Block(number, low, high)

    def _fill(self, trials: range, before: Floats, rows: Floats, live: slice, denominator: float) -> None:
        """P(t, k) = P(t - 1, k) P(lower next) + P(t - 1, k - 1) P(higher next), over the `live` slots."""
        size = len(before)
        of_higher = self._of_higher[live] / denominator
        last = 2 * (self._trials - trials.stop + 2) + live.start
        of_lower = self._of_lower[last : last + size + 2 * len(trials)] / denominator
        by_trial = _strided(of_lower, 0, (len(trials), size), (2, 1))[::-1]
        shifted = np.zeros(size + 2)
        raised = shifted[2:]
        shifted = shifted[:-2]
        settle = self.layers.settle
        for t, layer, own in zip(trials, rows, by_trial, strict=False):
            np.multiply(before, of_higher, raised)
            np.multiply(before, own, layer)
            np.add(layer, shifted, layer)
            settle(t)
            before = layer


class _Pool:
    """For some factors f by [weighing, trial], the sums over t of f(t) P(position and surface after t trials)."""

    def __init__(self, rules: Rules, factors: Floats) -> None:
        measure = common_measure(rules.values)
        assert measure
        self._rules = rules
        self._measure = measure
        self._low = round(rules.values[0] / measure)
        self._stride = round(rules.values[1] / measure) - self._low
        self._periods = max(_BLOCK // self._stride, 2)
        """Of the stride, in one block."""
        blocks = rules.trials // (self._stride * self._periods) + 1
        self._factors = np.zeros((len(factors), blocks * self._periods * self._stride))
        self._factors[:, : rules.trials + 1] = factors
        drift = self._low * self._periods * blocks
        self._first_column = min(drift, 0)
        self._sums = np.zeros((self._stride, len(factors), 2 * (rules.trials + 1 + abs(drift))))
        """By [phase, weighing, 2 (column - the first) + surface]. A state's column is k + low (t // stride)."""

    def add(self, component: Component, weight: float) -> Early:
        """Returns the states that end early, whose weights are their probabilities times this weight."""
        stride = self._stride
        periods = self._periods
        slant = self._low * (periods - 1)
        chain = _Chain(self._rules, component, stride * periods, abs(slant))
        scales = weight * chain.scales.ravel()
        factors = (self._factors * scales).reshape(len(self._factors), -1, periods, stride)
        factors = np.ascontiguousarray(factors.transpose(1, 3, 0, 2))  # [block, phase, weighing, period]
        rows = chain.layers.rows
        steps = (rows.shape[1], stride * rows.shape[1] - 2 * self._low, 1)
        for number, low, high in chain.blocks():
            column = low + min(slant, 0)
            size = 2 * (high - low + abs(slant))
            slanted = _strided(rows, 2 * (abs(slant) + column), (stride, periods, size), steps)
            first = 2 * (column + self._low * periods * number - self._first_column)
            self._sums[..., first : first + size] += factors[number] @ slanted
        early = chain.layers.early
        return early._replace(weight=early.weight * scales[early.trials] / _CERTAINTY)

    def cells(self, weighing: int) -> Cells:
        """Those that have weight, as if all had played every trial."""
        phase, slot = np.nonzero(self._sums[:, weighing])
        moved = self._low * phase + self._stride * ((slot >> 1) + self._first_column)
        position = self._rules.tidy(self._rules.start + self._measure * moved)
        never = np.zeros(len(slot), dtype=bool)
        weight = self._sums[phase, weighing, slot, None] / _CERTAINTY
        return Cells(
            np.full(len(slot), self._rules.trials), never, never, slot & 1 > 0, position[:, None], weight
        )

    def ratios(self, weighing: int, to: int) -> Floats:
        """By cell of the second weighing, the first's sum over its own."""
        has_weight = self._sums[:, to] > 0
        return np.asarray(self._sums[:, weighing][has_weight] / self._sums[:, to][has_weight])


def _early_cells(rules: Rules, parts: Sequence[Early]) -> Cells:
    """From the same states under each component."""
    trials, quit, place, _, _ = parts[0]
    position = rules.after(np.array([rules.start]), np.column_stack([trials - (place >> 1), place >> 1]))
    weight = np.sum([part.weight for part in parts], axis=0)[:, None]
    return Cells(trials, np.ones(len(trials), dtype=bool), quit, place & 1 > 0, rules.tidy(position), weight)


def pooled_distributions(
    rules: Rules, belief: Belief, weighings: Sequence[Weighing]
) -> list[RunDistribution]:
    """For each weighing f, the sum over t of f(t) P(state after t trials). The first must be that of the run's end."""
    t = np.arange(rules.trials + 1)
    factors = [weigh(t, np.array(False)) for weigh in weighings]
    if rules.may_end_early:
        factors.append(t * factors[0])
    pool = _Pool(rules, np.array(factors))
    parts = list(map(pool.add, belief.components, belief.weights))
    alive = map(pool.cells, range(len(weighings)))
    if not rules.may_end_early:
        return list(map(RunDistribution, alive))
    early = _early_cells(rules, parts)
    ended = [early.scaled(weigh(early.trials, early.ended)[:, None]) for weigh in weighings]
    ended = [cells.taken(cells.weight[:, 0] > 0) for cells in ended]
    ends, *others = map(Cells.joined, zip(alive, ended, strict=True))
    mean_trials = np.append(pool.ratios(-1, to=0), ended[0].trials.astype(float))
    return [RunDistribution(ends, mean_trials=mean_trials), *map(RunDistribution, others)]

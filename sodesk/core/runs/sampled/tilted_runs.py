"""Whole runs that are played under their draws' tilts, with the counts that their weights need."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.distribution import Cells
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.mixture import Counts, Draws, Mixture
from sodesk.core.runs.sampled.simulate import Runs, outcome_edges, play
from sodesk.core.runs.sampled.tally import Tally
from sodesk.core.runs.sampled.tilts import tilted

_LEVELS = 2**32
"""Outcomes are drawn by comparing whole numbers below this, which wrap round by themselves."""
_SHUFFLED_LEVELS = 2**19
"""About how many levels are shuffled in all."""
_FEWEST_ORDERS = 4
_MOST_ORDERS = 64


class Sample(NamedTuple):
    ends: Cells
    """A cell of weight 1 for each run."""
    counts: Counts


class _Strata:
    """For each trial, a Latin hypercube's column: in every set of runs, levels that are evenly spread and in random order."""

    def __init__(self, sets: int, set_size: int, rng: np.random.Generator) -> None:
        self._sets = sets
        self._set_size = set_size
        self._rng = rng
        # Shuffling costs more than the rest of a trial, so a few orders are reused, rotated and shifted.
        orders = int(np.clip(_SHUFFLED_LEVELS // (sets * set_size), _FEWEST_ORDERS, _MOST_ORDERS))
        levels = (np.arange(set_size) * (_LEVELS // set_size) | 1).astype(np.uint32)
        shuffled = rng.permuted(np.tile(levels, (orders, sets, 1)), axis=2)
        self._orders = np.tile(shuffled, 2)
        """By [order, set, run], twice over, so that a rotation is a slice."""

    def next_levels(self) -> Ints:
        """By run. They are odd, so that none lies on the edge of an impossible outcome."""
        order, rotation = divmod(int(self._rng.integers(len(self._orders) * self._set_size)), self._set_size)
        shifts = 2 * self._rng.integers(_LEVELS // 2, size=(self._sets, 1), dtype=np.uint32)
        return np.asarray((self._orders[order, :, rotation : rotation + self._set_size] + shifts).ravel())


def _edges_in_levels(probabilities: Floats) -> Ints:
    edges = (outcome_edges(probabilities) * _LEVELS).round().clip(0, _LEVELS - 1)
    return np.ascontiguousarray(edges, dtype=np.uint32)


def played_runs(
    rules: Rules,
    mixture: Mixture,
    draws: Draws,
    sets: int,
    rng: np.random.Generator,
    tally: Tally | None = None,
) -> Sample:
    """A run for each draw, trial by trial. The outcomes are stratified within each of `sets` consecutive sets of runs.

    A `tally` watches them, and says where they end.
    """
    size = len(draws.tilt)
    scores = mixture.scores[draws.tilt].T
    later_factors = np.array([tilt.later_factor for tilt in mixture.tilts])[draws.tilt]
    edges = _edges_in_levels(tilted(draws.probabilities, scores))
    later_edges = _edges_in_levels(tilted(draws.probabilities, later_factors * scores))
    strata = _Strata(sets, size // sets, rng)
    # Row i counts each run's trials whose outcome is i or a later one. The comparisons with the edges give that for free.
    at_least = np.zeros((len(rules.values) + 1, size), dtype=np.int16)
    at_least_at_change = at_least.copy()
    unchanged = np.ones(size, dtype=bool)

    def next_outcomes() -> Ints:
        """It is called from within the loop below, and reads its latest `runs`."""
        above = strata.next_levels() > edges
        above &= ~runs.over
        at_least[1:-1] += above
        return np.asarray(above.sum(axis=0, dtype=np.int16))

    starts_fallen = rules.standing.fallen
    for t, runs in enumerate(play(rules, next_outcomes, size)):
        if tally:
            tally.watch(t, runs)
        changed = np.flatnonzero(unchanged & (runs.fallen != starts_fallen))
        if len(changed):
            unchanged[changed] = False
            at_least_at_change[:, changed] = at_least[:, changed]
            at_least_at_change[0, changed] = runs.played[changed]
            edges[:, changed] = later_edges[:, changed]
        if runs.over.all():
            break
    at_least[0] = runs.played
    counts = -np.diff(at_least, axis=0) * 1.0
    before = np.where(unchanged, counts, -np.diff(at_least_at_change, axis=0))
    ends = tally.ends if tally else runs
    return Sample(ends.as_cells(rules, np.ones((size, 1))), Counts(before, counts - before))


def counted_runs(rules: Rules, mixture: Mixture, draws: Draws, rng: np.random.Generator) -> Sample:
    """Where order does not matter, each run's final counts are one multinomial draw."""
    size = len(draws.tilt)
    probabilities = tilted(draws.probabilities, mixture.scores[draws.tilt].T)
    counts = rng.multinomial(rules.trials, probabilities.T) * 1.0
    position = rules.after(np.array([rules.start]), counts)[:, 0]
    never = np.zeros(size, dtype=bool)
    runs = Runs(position, fallen=never, quit=never, over=never, played=np.full(size, rules.trials))
    return Sample(runs.as_cells(rules, np.ones((size, 1))), Counts(counts.T, np.zeros_like(counts.T)))

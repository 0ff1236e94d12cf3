"""How many states switching needs, counted without listing them."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.runs.lattice import Fence

_PREDICTION_WORK = 4 * limits.FOLD_WORK
"""For one belief: about as long as the largest induction takes."""
_VAST = 1e30
"""Counts of states are cut off here, far beyond any limit, so that their products stay finite."""


class Effect(NamedTuple):
    """What one move does to a state."""

    position: int
    """The tag of its value: see `lattice.position_tags`."""
    observation: int | None
    """The tag of what it teaches. None if its belief is known."""


def _multisets(kinds: int, trials: int) -> Floats:
    """By t, the sets of counts that t draws from so many kinds can have: C(t + kinds - 1, t)."""
    t = np.arange(1, trials + 1)
    with np.errstate(over="ignore"):
        return np.append(1, np.cumprod((t + kinds - 1) / t)).clip(max=_VAST).round()


def _positions(
    effects: Sequence[Effect], origins: Sequence[int], trials: int, fence: Fence | None = None
) -> Floats:
    """By t, a bound on the positions after t moves: those with different counts, or the multiples of a common measure."""
    steps = sorted({effect.position for effect in effects})
    by_counts = len(origins) * _multisets(len(steps), trials)
    if not steps:
        return by_counts
    measure = math.gcd(*(step - steps[0] for step in steps), *origins) or 1
    t = np.arange(trials + 1.0)
    lowest = t * steps[0]
    highest = t * steps[-1] + max(origins)
    if fence:
        lowest = lowest.clip(min=min(fence.low + steps[0], 0))
        highest = highest.clip(max=max(fence.high + steps[-1], *origins))
    return np.asarray(np.minimum(by_counts, (highest - lowest) / measure + 1))


def fewest_states(effects: Sequence[Effect], trials: int) -> Floats:
    """By layer, a lower bound if there is no fence: the sets of counts that can have been observed."""
    return _multisets(len({effect.observation for effect in effects}), trials)


def _mean_positions(effects: Sequence[Effect], origins: Sequence[int], trials: int) -> Floats:
    """By t, a bound on the positions that go with one set of observations, on average over those sets.

    Only the moves that observe the same can still differ in position, and each observation's mean count is t / kinds.
    """
    kinds: dict[int | None, list[int]] = {}
    for effect in effects:
        kinds.setdefault(effect.observation, []).append(effect.position)
    differences = [[step - min(steps) for step in steps] for steps in kinds.values()]
    measure = math.gcd(*chain(*differences), *origins) or 1
    mean_range = sum(map(max, differences)) / max(len(kinds), 1)
    return np.asarray((np.arange(trials + 1.0) * mean_range + max(origins)) / measure + 1)


def most_states(
    effects: Sequence[Effect], origins: Sequence[int], trials: int, fence: Fence | None
) -> Floats:
    """By layer, an upper bound, which is exact for options whose beliefs are all uncertain and all different.

    k moves that teach and t - k that do not give at most (sets of counts of the first) (positions of the second)
    states. Nor can there be more than (sets of observations) (positions).
    """
    teaching = {effect for effect in effects if effect.observation is not None}
    others = [effect for effect in effects if effect.observation is None]
    by_kind = np.convolve(_multisets(len(teaching), trials), _positions(others, origins, trials))
    positions = np.minimum(
        _positions(effects, origins, trials, fence), _mean_positions(effects, origins, trials)
    )
    by_observations = np.ceil(fewest_states(effects, trials) * positions)
    return np.minimum(by_kind[: trials + 1], by_observations)


def predictable_trials(belief: Belief, trials: int) -> int:
    """Of so many, those whose every set of counts can get its prediction, where each is a quadrature of many outcomes."""
    if belief.has_closed_form or belief.size == 2:
        return trials
    return int((np.cumsum(_multisets(belief.size, trials)) * belief.cost <= _PREDICTION_WORK)[:-1].sum())


def trials_that_fit(states: Floats, moves: int, most_work: int) -> int:
    """The most, if the layers have so many states. The limits are those of `lattice.lattice_of`."""
    work = (np.cumsum(states) - states) * moves
    held = (states + np.diff(states, prepend=0)) * moves
    return int(np.logical_and.accumulate((work <= most_work) & (held <= limits.RUN_CELLS))[1:].sum())

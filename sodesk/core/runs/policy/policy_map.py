"""What the best policy would do from other positions, with other numbers of trials left, knowing what is known today.

Each cell is a whole problem of its own, in which the agent goes on learning. One induction solves a whole column of them,
since waiting is made a move that changes nothing: the state that has only waited has today's counts in every layer.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, TooBigError, rounding_error, shortest_decimal
from sodesk.core.progress import report
from sodesk.core.runs.lattice import common_measure
from sodesk.core.runs.option import Option
from sodesk.core.runs.policy.induction import Induction
from sodesk.core.runs.policy.states import Problem, States

_MOST_SHARED_POSITIONS = 100
_MOST_SEPARATE_POSITIONS = 40
"""Across the map, if one induction serves them all, and if each needs its own."""
_NEAR_MISS = 0.5
"""As a share of the run's trials."""
_FURTHER_ROWS = 5
_MOST_FURTHER_WORK = 10 * limits.POLICY_MAP_WORK
"""For a user who asks for more than the limit allows, and is ready to wait."""
_GROWTH = 3
"""A map of products reaches this multiple of the start and the thresholds."""


def positions_of_interest(options: Sequence[Option], deviations: float = 1.0) -> tuple[float, float]:
    """A range that reaches past the start and the thresholds, by so many times the usual drift of a fair run."""
    rules = options[0].rules
    thresholds = [*rules.catastrophe.thresholds.values(), rules.quit]
    landmarks = [rules.start, *(threshold.at for threshold in thresholds if threshold)]
    if rules.catastrophe.follows_last:
        landmarks += [value for option in options for value in option.rules.values]
        if min(landmarks) < max(landmarks):
            return min(landmarks), max(landmarks)
    if rules.multiply:
        reaches = [0, *(_GROWTH * each for each in landmarks)] if any(landmarks) else [0, 1]
        return min(reaches), max(reaches)
    step = max(math.sqrt(option.belief.mean @ np.square(option.rules.values)) for option in options) or 1
    reach = deviations * step * math.sqrt(rules.trials if rules.adds else 1)
    return min(landmarks) - reach, max(landmarks) + reach


@dataclass(frozen=True, eq=False)
class PolicyMap:
    positions: Floats
    trials_left: Floats
    values: Floats
    """Q by [option, surface, trials left, position], before any cost of switching to the option."""
    errors: Floats
    """Bounds on its rounding."""

    @property
    def trials(self) -> int:
        """The most that are left on the map, which may be fewer than the run has."""
        return int(self.trials_left[-1])

    def followed_by(self, more: "PolicyMap") -> "PolicyMap":
        """With rows for more trials left."""
        return PolicyMap(
            self.positions,
            np.append(self.trials_left, more.trials_left),
            np.concatenate([self.values, more.values], axis=2),
            np.concatenate([self.errors, more.errors], axis=2),
        )


class MapPlan:
    """The positions of a run's map, and the inductions that it takes.

    A known option changes the position and not the counts, so evenly spaced starts lead to the same states, and
    one induction serves them all. Without one, each start has states of its own. Where the position changes no
    choice, the run's own start stands for all.
    """

    def __init__(self, options: Sequence[Option]) -> None:
        problem = Problem(options, starts_late=True)
        rules = problem.rules
        first = options[0]
        self._is_linear = first.utility.is_position and rules.adds and not (rules.quit or first.scores_each)
        is_alike = self._is_linear or rules.catastrophe.follows_last
        measure = common_measure(rules.values) if rules.adds else None
        has_known = any(options[move.option].belief.is_known for move in problem.moves)
        is_shared = has_known and measure is not None and not is_alike
        low, high = positions_of_interest(options)
        spacing = (high - low) / (_MOST_SHARED_POSITIONS if is_shared else _MOST_SEPARATE_POSITIONS)
        measure = measure or 10.0 ** math.floor(math.log10(spacing))
        spacing = measure * math.ceil(spacing / measure)
        below = math.ceil((rules.start - low) / spacing) - 1  # a product's range ends at 0, which is left out
        above = math.floor((high - rules.start) / spacing)
        offsets = spacing * np.arange(-max(below, 0), max(above, 1) + 1)
        errors = rounding_error(abs(rules.start) + np.abs(offsets))
        self.positions = shortest_decimal(rules.start + offsets, errors)
        self._problem = problem
        if is_shared:
            self._problem = replace(
                problem, starts=len(offsets), spacing=spacing, first_start=self.positions[0]
            )
        self._is_alike = is_alike
        self._solved: dict[tuple[int, bool], PolicyMap] = {}

    def _starts(self, problem: Problem) -> list[float]:
        """The first position of each induction."""
        return [problem.rules.start] if self._is_alike else self.positions[:: problem.starts].tolist()

    def trials_that_fit(self, most_work: int) -> int:
        return self._problem.trials_that_fit(most_work // len(self._starts(self._problem)))

    @cached_property
    def most_rows(self) -> int:
        """Within the limit. The count of states that promises a fit may be too high, so a near miss is tried out."""
        problem = self._problem
        longest = problem.rules.trials
        sure = max(self.trials_that_fit(limits.POLICY_MAP_WORK), 1)
        if _NEAR_MISS * longest <= sure < longest:
            with suppress(TooBigError):
                problem.lattice(longest, limits.POLICY_MAP_WORK // len(self._starts(problem)))
                return longest
        return sure

    def has_rows(self, trials: int) -> bool:
        """Whether `rows` is ready."""
        return (trials, True) in self._solved

    def rows(self, trials: int) -> PolicyMap:
        """One for each number of trials left, up to this."""
        return self._solve(self._problem, trials)

    def further(self, found: PolicyMap) -> Iterator[PolicyMap]:
        """Maps that reach ever nearer to the run's own number of trials. They take many times as long as `found` did.

        Where each start needs its own induction, only a few more rows are solved, each by itself.
        """
        if self._problem.starts > 1:
            most = self.trials_that_fit(_MOST_FURTHER_WORK)
            if most > found.trials:
                yield self.rows(most)
            return
        problem = Problem(self._problem.options)
        most = problem.trials_that_fit(limits.SWITCHING_WORK)
        for trials in np.linspace(found.trials, most, _FURTHER_ROWS + 1).round():
            if trials > found.trials:
                found = found.followed_by(self._solve(problem, int(trials)))
                yield found

    def _solve(self, problem: Problem, trials: int) -> PolicyMap:
        key = (trials, problem.starts_late)
        if key in self._solved:
            return self._solved[key]
        states = States(problem, trials, _MOST_FURTHER_WORK)
        starts = self._starts(problem)
        trials_left = np.arange(1 if problem.starts_late else trials, trials + 1.0)
        shape = (len(problem.options), problem.surfaces, len(trials_left), len(starts) * problem.starts)
        values = np.empty(shape)
        errors = np.empty(shape)
        for i, start in enumerate(starts):
            induction = Induction(states, start)
            columns = slice(i, i + problem.starts)
            for row, option_values in enumerate(induction.best_layers(), start=len(trials_left) - trials):
                if row >= 0:
                    values[:, :, row, columns] = option_values[..., : problem.starts] + induction.offset
                    errors[:, :, row, columns] = induction.errors
                    report((i + row / len(trials_left)) / len(starts))
        shifts = self.positions - problem.rules.start if self._is_linear else np.zeros_like(self.positions)
        errors = errors + rounding_error(np.abs(shifts))
        self._solved[key] = PolicyMap(self.positions, trials_left, values + shifts, errors)
        return self._solved[key]

"""What the best policy would do from other positions, with other numbers of trials left, knowing what is known today.

Each cell is a whole problem of its own, in which the agent goes on learning. One induction solves a whole column of them,
since waiting is made a move that changes nothing: the state that has only waited has today's counts in every layer.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Flags, Floats, TooBigError, is_best, rounding_error, shortest_decimal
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
_FURTHER_ROWS = 3
_THOROUGH_ROWS = 6
"""Beyond those that one induction gives together."""
_FIRST_COLUMNS = 4
_MOST_FURTHER_WORK = 10 * limits.POLICY_MAP_WORK
"""For the rows that are added once the first are shown."""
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

    If an option is known, or two share a belief, the same counts come with many positions. Evenly spaced starts then
    lead to the same states, and one induction serves them all. Otherwise each start has states of its own. Where the
    position changes no choice, the run's own start stands for all.
    """

    def __init__(self, options: Sequence[Option]) -> None:
        problem = Problem(options, starts_late=True)
        rules = problem.rules
        is_alike = problem.gains is not None or rules.catastrophe.follows_last
        measure = common_measure(rules.values) if rules.adds else None
        observations = [effect.observation for effect in problem.effects[1:]]
        counts_give_position = None not in observations and len(set(observations)) == len(observations)
        is_shared = not counts_give_position and measure is not None and not is_alike
        low, high = positions_of_interest(options)
        spacing = (high - low) / (_MOST_SHARED_POSITIONS if is_shared else _MOST_SEPARATE_POSITIONS)
        self.has_every_total = measure is not None and spacing <= measure
        """Whether no total that the run can reach lies between two positions."""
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
        self._blocks: dict[int, PolicyMap] = {}
        self._rows: dict[tuple[int, bool], PolicyMap] = {}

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
        return trials in self._blocks

    def rows(self, trials: int) -> PolicyMap:
        """One for each number of trials left, up to this."""
        if trials in self._blocks:
            return self._blocks[trials]
        problem = self._problem
        states = States(problem, trials, _MOST_FURTHER_WORK)
        starts = self._starts(problem)
        values = np.empty((len(problem.options), problem.surfaces, trials, len(starts) * problem.starts))
        errors = np.empty_like(values)
        for i, start in enumerate(starts):
            induction = Induction(states, start)
            columns = slice(i, i + problem.starts)
            for row, option_values in enumerate(induction.best_layers()):
                values[:, :, row, columns] = option_values[..., : problem.starts] + induction.offset
                errors[:, :, row, columns] = induction.errors
                report((i + row / trials) / len(starts))
        self._blocks[trials] = self._in_every_position(np.arange(1.0, trials + 1), values, errors)
        return self._blocks[trials]

    def further(self, found: PolicyMap, *, thoroughly: bool) -> Iterator[PolicyMap]:
        """Maps that reach ever nearer to the run's own number of trials.

        Unless one induction can give them all, only a few more rows are solved, each by itself.
        """
        longest = self._problem.rules.trials
        if self._problem.starts > 1 and self.trials_that_fit(_MOST_FURTHER_WORK) == longest:
            yield self.rows(longest)
            return
        rows = _THOROUGH_ROWS if thoroughly else _FURTHER_ROWS
        most = Problem(self._problem.options).trials_that_fit(_MOST_FURTHER_WORK)
        for trials in np.linspace(found.trials, most, rows + 1).round():
            if trials > found.trials:
                found = found.followed_by(self._row(int(trials), thoroughly))
                yield found

    def _in_every_position(self, trials_left: Floats, values: Floats, errors: Floats) -> PolicyMap:
        problem = self._problem
        shifts = np.zeros_like(self.positions)
        if problem.gains is not None:
            utility = problem.options[0].utility
            shifts = utility.upper(self.positions) - utility.at(problem.rules.standing)
        return PolicyMap(
            self.positions, trials_left, values + shifts, errors + rounding_error(np.abs(shifts))
        )

    def _first_columns(self) -> set[int]:
        """Some that are evenly spread, and those about the start and the thresholds, where narrow strips lie."""
        rules = self._problem.rules
        thresholds = filter(None, [*rules.catastrophe.thresholds.values(), rules.quit])
        beside = [
            int(np.searchsorted(self.positions, each.at, "right" if each.side < 0 else "left"))
            - (each.side > 0)
            for each in thresholds
        ]
        last = len(self.positions) - 1
        spread = np.linspace(0, last, _FIRST_COLUMNS).round().astype(int).tolist()
        own = int(np.abs(self.positions - rules.start).argmin())
        return {*spread, own, *(min(max(column, 0), last) for column in beside)}

    def _row(self, trials: int, thoroughly: bool) -> PolicyMap:
        """Unless it is solved `thoroughly`, the changes of choice are found by bisection, and the rest is interpolated."""
        if (trials, thoroughly) in self._rows:
            return self._rows[trials, thoroughly]
        options = self._problem.options
        rules = self._problem.rules
        states = States(Problem(options), trials, _MOST_FURTHER_WORK)
        starts = [rules.start] if self._is_alike else self.positions.tolist()
        solved: dict[int, tuple[Floats, Floats]] = {}

        def choices(column: int) -> Flags:
            """By [last option, option, surface], whether it is the best."""
            values, errors = solved[column]
            costs = options[0].switch_cost * (1 - np.eye(len(options)))
            return np.array([is_best(values - own[:, None], errors) for own in (0 * costs[0], *costs)])

        def may_change(a: int, b: int) -> bool:
            """Between two columns, on a surface that both can be on."""
            surfaces = np.array([False, True][: self._problem.surfaces])
            is_played = rules.plays_at(self.positions[[a, b], None], surfaces).all(axis=0)
            return bool((choices(a) != choices(b))[..., is_played].any())

        wanted = set(range(len(starts))) if thoroughly or self._is_alike else self._first_columns()
        while wanted:
            for column in sorted(wanted):
                report(len(solved) / len(starts))
                induction = Induction(states, starts[column])
                first = deque(induction.best_layers(), maxlen=1).pop()
                solved[column] = (first[..., 0] + induction.offset, induction.errors[..., 0])
            gaps = [(a, b) for a, b in pairwise(sorted(solved)) if b - a > 1]
            wanted = {(a + b) // 2 for a, b in gaps if may_change(a, b)}
        columns = sorted(solved)
        interpolated = partial(np.interp, np.arange(len(starts)), columns)
        known = np.stack([solved[column] for column in columns], axis=-1)
        values, errors = np.apply_along_axis(interpolated, -1, known)[..., None, :]
        self._rows[trials, thoroughly] = self._in_every_position(np.array([float(trials)]), values, errors)
        return self._rows[trials, thoroughly]

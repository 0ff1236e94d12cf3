"""The states of an agent who may switch: the position, and the counts seen under each uncertain belief."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.numbers import Floats, Ints, TooBigError, rounding_error
from sodesk.core.runs.lattice import (
    MODULUS,
    Fence,
    Lattice,
    common_measure,
    first_appearances,
    lattice_of,
    position_tags,
    tags,
)
from sodesk.core.runs.option import Option
from sodesk.core.runs.policy import size
from sodesk.core.runs.rules import Rules, products
from sodesk.core.utilities.utility import Utility

_FIRST_BELIEF_SEED = 10
"""Each belief's tags have a seed of their own, which no other tags use."""
_PROBES = 20_000
_PROBE_OPERATIONS = 16
"""What is allowed for the rounding in a curve's formula."""
_LOG_MARGIN = 4.0
"""The probes also cover the other starts of a policy's map."""
_PART = 16_384
"""States that are worked on together. Their arrays stay in the processor's cache, and take little memory."""
T = TypeVar("T", bound=np.generic)


class Move(NamedTuple):
    option: int
    outcome: int


def taken(values: NDArray[T], states: Ints | slice) -> NDArray[T]:
    """Along the last axis."""
    return values[..., states] if isinstance(states, slice) else values.take(states, axis=-1)


class Lookup(NamedTuple):
    """A figure of each state of a layer, as an entry along the last axis of a table. A lone entry serves them all."""

    table: Floats
    entries: Ints | slice = slice(None)

    def of(self, states: Ints | slice) -> Floats:
        if self.table.shape[-1] == 1:
            return self.table
        if isinstance(self.entries, slice):
            return taken(self.table[..., self.entries], states)
        return taken(self.table, self.entries[states])


def _slope_in_logarithm(utility: Utility, rules: Rules) -> float | None:
    """The b for which the utility is a + b log(x), at many positions over all that a product can reach. None if none."""
    if min(rules.start, *rules.values) <= 0 or rules.may_leave_range:
        return None
    steps = np.log([*rules.values, 1])
    logs = np.linspace(
        rules.trials * steps.min() - _LOG_MARGIN, rules.trials * steps.max() + _LOG_MARGIN, _PROBES
    )
    heights = utility(rules.start * np.exp(logs), np.array(False))
    slope = (heights[-1] - heights[0]) / (logs[-1] - logs[0])
    misses = np.abs(heights - heights[0] - slope * (logs - logs[0]))
    is_line = misses.max() <= rounding_error(np.abs(heights).max(), _PROBE_OPERATIONS)
    return float(slope) if is_line else None


@dataclass(frozen=True, eq=False)
class Problem:
    """The options must have the same rules, but for their values and their stops, and the same utility."""

    options: Sequence[Option]
    starts_late: bool = False
    """Whether play may begin at any trial, with nothing yet observed. Waiting is then a move: the first."""
    starts: int = 1
    """How many positions play may begin at. More than one need payoffs that add."""
    spacing: float = 0.0
    """Between those."""
    first_start: float | None = None
    """If it is given and play may begin late, states in which ruin or quitting has ended the run are not followed."""

    @cached_property
    def rules(self) -> Rules:
        """With every option's values, so that their bounds on rounding hold for any mixture of the options."""
        every_value = tuple(value for option in self.options for value in option.rules.values)
        return replace(self.options[0].rules, values=every_value)

    @property
    def surfaces(self) -> int:
        """On which trials may be played. Nothing is played in ruin, unless the run begins there and so is over."""
        rules = self.rules
        return 1 if rules.catastrophe.halts and not rules.standing.fallen else rules.surfaces

    @cached_property
    def beliefs(self) -> list[Belief]:
        return list(dict.fromkeys(option.belief for option in self.options))

    @cached_property
    def moves(self) -> dict[Move, int]:
        """Those after which the run goes on, each with its number in the lattice."""
        moves = [
            Move(index, outcome)
            for index, option in enumerate(self.options)
            for outcome, stops in enumerate(option.rules.stops)
            if not stops
        ]
        return {move: number for number, move in enumerate(moves, start=int(self.starts_late))}

    @cached_property
    def gains(self) -> list[Floats] | None:
        """By option and outcome, what a trial adds to the utility, if that is the same at every position.

        So it is for sums under no utility, and for products under a logarithm. The states then need only the counts.
        """
        first = self.options[0]
        rules = self.rules
        if first.scores_each or rules.quit or rules.catastrophe.fall or rules.catastrophe.follows_last:
            return None
        if rules.adds:
            return (
                [np.array(each.rules.values) for each in self.options] if first.utility.is_position else None
            )
        slope = _slope_in_logarithm(first.utility, rules)
        return None if slope is None else [slope * np.log(each.rules.values) for each in self.options]

    @property
    def has_positions(self) -> bool:
        """Whether a state gives the position. If not, that does not matter, or is the value of the last trial."""
        return bool(self.moves) and not self.rules.catastrophe.follows_last and self.gains is None

    @cached_property
    def values(self) -> Floats:
        """By the number of the move."""
        values = [self.options[move.option].rules.values[move.outcome] for move in self.moves]
        if self.starts_late:
            values.insert(0, 1.0 if self.rules.multiply else 0.0)
        return np.array(values)

    @cached_property
    def _position_tags(self) -> list[int]:
        """By move, and then that of the spacing."""
        if not self.has_positions:
            return [0] * (len(self.values) + 1)
        return position_tags([*self.values.tolist(), self.spacing], self.rules.multiply)

    @cached_property
    def origins(self) -> tuple[int, ...]:
        """The tags of the starts."""
        return tuple(i * self._position_tags[-1] for i in range(self.starts))

    @cached_property
    def effects(self) -> list[size.Effect]:
        """By move. Each outcome of each uncertain belief has a random tag."""
        outcome_tags = {each: tags(each.size, _FIRST_BELIEF_SEED + i) for i, each in enumerate(self.beliefs)}
        observations: list[int | None] = [None] * len(self.values)
        for move, number in self.moves.items():
            belief = self.options[move.option].belief
            if not belief.is_known:
                observations[number] = outcome_tags[belief][move.outcome]
        return list(map(size.Effect, self._position_tags, observations))

    @cached_property
    def fence(self) -> Fence | None:
        """In position tags from the first start. It stands one whole tag beyond each threshold, clear of any rounding."""
        rules = self.rules
        ends = [
            each for each in (rules.catastrophe.fall if rules.catastrophe.halts else None, rules.quit) if each
        ]
        if self.first_start is None or not (ends and self.starts_late and rules.adds):
            return None
        if common_measure([*self.values.tolist(), self.spacing]) is None:
            return None
        steps = self._position_tags[:-1]
        if not any(steps):
            return None
        tags_a_unit = max(map(abs, steps)) / np.abs(self.values).max()
        places = [((each.at - self.first_start) * tags_a_unit, each.side) for each in ends]
        low = max((place - 1 for place, side in places if side < 0), default=-math.inf)
        high = min((place + 1 for place, side in places if side > 0), default=math.inf)
        return Fence(tuple(steps), low, high)

    @cached_property
    def most_states(self) -> Floats:
        """By layer, an upper bound."""
        return size.most_states(self.effects, self.origins, self.rules.trials, self.fence)

    def observed(self, belief: Belief) -> Floats:
        """By [move, outcome], 1 where the move observes that outcome of this belief."""
        observed = np.zeros((len(self.values), belief.size))
        for move, number in self.moves.items():
            if self.options[move.option].belief is belief:
                observed[number, move.outcome] = 1
        return observed

    def _with_waiting(self, most_work: int) -> int:
        """A lattice counts waiting as work too, though the induction does nothing for it."""
        return most_work * max(len(self.effects), 1) // max(len(self.moves), 1)

    def trials_that_fit(self, most_work: int) -> int:
        """A number that is sure to, up to the run's own."""
        by_states = size.trials_that_fit(self.most_states, len(self.effects), self._with_waiting(most_work))
        return min(by_states, self._predictable_trials)

    @cached_property
    def _predictable_trials(self) -> int:
        return min(size.predictable_trials(belief, self.rules.trials) for belief in self.beliefs)

    def lattice(self, trials: int, most_work: int) -> Lattice:
        """`most_work` is in states times moves. Raises TooBigError, with the number of trials that would fit."""
        moves = len(self.effects)
        work = self._with_waiting(most_work)
        if trials <= self._predictable_trials and (
            self.fence
            or size.trials_that_fit(size.fewest_states(self.effects, trials), moves, work) == trials
        ):
            keys = tuple(effect.position + (effect.observation or 0) for effect in self.effects)
            if lattice := lattice_of(keys, trials, work, self.origins, self.fence):
                return lattice
        raise TooBigError(
            f"switching over {trials:,} trials has too many states; {self.trials_that_fit(most_work):,} would fit, "
            "so let a trial stand for a longer period, or use fewer options or outcomes"
        )


class _Groups:
    """The states of a lattice, grouped by something that many share, so that it is worked out once for each group.

    Groups are listed in the order of their first states. So a layer needs only the first few, and they are a lattice too.
    """

    def __init__(self, lattice: Lattice, move_tags: Sequence[int], origin_tags: Sequence[int]) -> None:
        def wrapped(numbers: Sequence[int]) -> Ints:
            return np.array([number % MODULUS for number in numbers], dtype=np.uint64)

        keys = wrapped(origin_tags)[lattice.origins]
        for uses, tag in zip(lattice.uses.T, wrapped(move_tags), strict=True):
            keys += uses.astype(np.int64).view(np.uint64) * tag
        firsts, key_of_state = first_appearances(keys)
        self._group_of_state = np.argsort(np.argsort(firsts))[key_of_state]
        self._state_sizes = lattice.sizes
        firsts = np.sort(firsts)
        sizes = np.searchsorted(firsts, lattice.sizes).tolist()
        self.lattice = Lattice(sizes, lattice.uses[firsts], None, lattice.origins[firsts])

    def counts(self, t: int) -> Floats:
        """By [group, move], those of one way to reach each group of a layer."""
        return self.lattice.counts(t, slice(self.lattice.sizes[t]))

    def of_layer(self, t: int) -> Ints | slice:
        """The group of each state."""
        size = self._state_sizes[t]
        return slice(size) if size == self.lattice.sizes[t] else self._group_of_state[:size]


class Positions(NamedTuple):
    """Of the states of one layer."""

    distinct: Floats
    of_state: Ints | slice
    """Which of those each state has."""


class States:
    """A problem's last so many trials, with a layer of states before each and one after the last."""

    def __init__(self, problem: Problem, trials: int, most_work: int) -> None:
        self.problem = problem
        self.trials = trials
        self.lattice = problem.lattice(trials, most_work)
        position_tags = [effect.position for effect in problem.effects]
        self._by_position = _Groups(self.lattice, position_tags, problem.origins)
        self._sums = self._by_position.lattice.sums(problem.values)
        self._observed = {each: problem.observed(each) for each in problem.beliefs if not each.is_known}
        self._by_counts = {belief: self._grouped(observed) for belief, observed in self._observed.items()}

    def _grouped(self, observed: Floats) -> _Groups:
        move_tags = [
            (effect.observation or 0) if row.any() else 0
            for effect, row in zip(self.problem.effects, observed, strict=True)
        ]
        return _Groups(self.lattice, move_tags, [0] * self.problem.starts)

    def positions(self, t: int, start: float) -> Positions:
        """`start` is the first of the problem's starts."""
        problem = self.problem
        groups = self._by_position
        if problem.rules.multiply:
            distinct = start * products(problem.values, groups.counts(t), problem.rules.trials)
        elif problem.starts > 1:
            origins = groups.lattice.origins[: groups.lattice.sizes[t]]
            distinct = start + problem.spacing * origins + self._sums(t)
        else:
            distinct = start + self._sums(t)
        return Positions(distinct, groups.of_layer(t))

    def _predictive(self, belief: Belief, t: int) -> Lookup:
        if belief.is_known:
            return Lookup(belief.mean[:, None])
        groups = self._by_counts[belief]
        by_group = belief.predictive(groups.counts(t) @ self._observed[belief])
        return Lookup(np.ascontiguousarray(by_group.T), groups.of_layer(t))

    def probabilities(self, t: int) -> list[Lookup]:
        """For each option, its predictive probabilities by [outcome, state]."""
        by_belief = {belief: self._predictive(belief, t) for belief in self.problem.beliefs}
        return [by_belief[option.belief] for option in self.problem.options]

    def parts(self, t: int) -> list[slice]:
        """Of a layer. The first holds all the starts."""
        size = self.lattice.sizes[t]
        return [slice(first, min(first + _PART, size)) for first in range(0, size, _PART)]

    def child(self, move: Move, t: int, part: slice | None = None) -> Ints | slice:
        """Where a move that does not end the run takes each state of a layer, or of a part of it."""
        children = self.lattice.child(self.problem.moves[move], t)
        if part is None:
            return children
        if isinstance(children, slice):
            return slice(children.start + part.start, children.start + part.stop)
        return children[part]


@by_identity(1)
def states_of_run(options: Sequence[Option]) -> States:
    """From the run's own start, by the way that promises fewer. Raises TooBigError.

    Waiting adds states, but it lets those beyond ruin be left out, which may be many more.
    """
    most_work = limits.SWITCHING_WORK
    plain = Problem(options)
    rules = plain.rules
    trials = 0 if rules.is_over else rules.trials
    fenced = Problem(options, starts_late=True, first_start=rules.start)
    if fenced.fence is None:
        return States(plain, trials, most_work)
    first, second = sorted(
        [plain, fenced], key=lambda each: (-each.trials_that_fit(most_work), each.most_states.sum())
    )
    try:
        return States(first, trials, most_work)
    except TooBigError:
        with suppress(TooBigError):
            return States(second, trials, most_work)
        raise

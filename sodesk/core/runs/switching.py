"""The agent who may take another option after every trial, and learns as it goes: a bandit, by backward induction.

A state holds the position and the counts seen under each uncertain belief, and the surface is kept beside it. With
the predictive probabilities P, and u at the end,

    Q_t(state, option) = sum over outcomes i of P(i | state, option) V_(t+1)(the state after i),

and V_t is the Q of the option that the policy takes. Footnote 16 of Myers (1992) asks about this problem. Arrays of
values are by [surface, state].
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Flags, Floats, Ints, gain_over, is_best, rounding_error
from sodesk.core.progress import checkpoint
from sodesk.core.runs.lattice import Lattice, lattice_of, position_tags, tags, too_big
from sodesk.core.runs.option import Option
from sodesk.core.runs.rules import products
from sodesk.core.utilities.utility import NotFiniteError

Policy = Literal["best", "one ahead", "greedy"]
"""Greedy takes the highest mean value. One ahead adds eq. 24's gain, once for each trial that is left."""
_OPERATIONS_A_TRIAL = 4
_OPERATIONS_A_SCORE = 64
"""What is allowed for the rounding of one step of the induction, and of a myopic score."""
_FIRST_BELIEF_SEED = 10
"""Each belief's tags have a seed of their own, which no other tags use."""


class Play(NamedTuple):
    value: float
    """The policy's expected utility."""
    scores: Floats
    """By option, what the policy goes by on the first trial. It takes the highest."""
    errors: Floats
    """Bounds on the rounding in the scores."""

    @property
    def first_moves(self) -> Flags:
        """By option, whether its score is the highest or ties with it."""
        return is_best(self.scores, self.errors)

    def lead_over(self, other: "Play") -> float:
        """How much more this policy, which must be the best, is worth than another. 0 if that is only rounding."""
        return float(gain_over(np.array(other.value), np.array(self.value), 2 * self.errors.max()))


class _Move(NamedTuple):
    """A trial after which the run goes on."""

    option: int
    outcome: int


class _Predictive:
    """One belief's predictive probabilities in every state of a lattice."""

    def __init__(self, belief: Belief, lattice: Lattice, observed: Floats) -> None:
        """`observed` is by [move, outcome], and is 1 where the move observes that outcome of this belief."""
        self._belief = belief
        self._sizes = lattice.sizes
        if belief.is_known:
            return
        # There are far fewer sets of counts than states. They are listed in the order of the first state that has
        # each, so that a layer needs only the first few.
        counts = lattice.uses @ observed
        keys = counts.astype(np.int64).view(np.uint64) @ np.array(tags(belief.size, 3), dtype=np.uint64)
        _, first_states, key_of_state = np.unique(keys, return_index=True, return_inverse=True)
        self._row_of_state = np.argsort(np.argsort(first_states))[key_of_state]
        self._first_states = np.sort(first_states)
        self._counts = counts[self._first_states]
        self._first_move = observed[:1].sum(axis=0)

    def in_layer(self, t: int) -> Floats:
        """By [outcome, state]. A known belief has one column for all the states."""
        if self._belief.is_known:
            return self._belief.mean[:, None]
        size = self._sizes[t]
        counts = self._counts[: np.searchsorted(self._first_states, size)] + t * self._first_move
        return np.ascontiguousarray(self._belief.predictive(counts).T).take(self._row_of_state[:size], axis=1)


def _taken(values: Floats, states: Ints | slice) -> Floats:
    return values[:, states] if isinstance(states, slice) else values.take(states, axis=1)


class _Bandit:
    """The states of a run with switching, and one step of the induction over them."""

    def __init__(self, options: Sequence[Option]) -> None:
        self._options = options
        self._utility = options[0].capped
        # With every option's values, so that their bounds on rounding hold for any mixture of the options.
        every_value = tuple(value for option in options for value in option.rules.values)
        self.rules = replace(options[0].rules, values=every_value)
        moves = [
            _Move(index, outcome)
            for index, option in enumerate(options)
            for outcome, stops in enumerate(option.rules.stops)
            if not stops
        ]
        self._moves = {move: number for number, move in enumerate(moves)}
        self._values = np.array([options[move.option].rules.values[move.outcome] for move in moves])
        self._has_positions = bool(moves) and not self.rules.catastrophe.follows_last
        """Whether a state gives the position. If not, that is the value of the trial that led to it."""
        beliefs = list(dict.fromkeys(option.belief for option in options))
        self._lattice = self._make_lattice(beliefs)
        self._predictives = {
            belief: _Predictive(belief, self._lattice, self._observed(belief)) for belief in beliefs
        }
        self._sums = self._lattice.sums(self._values)
        self._fallen_before = np.array([False, True][: self.rules.surfaces])[:, None]
        self._start_surface = int(self.rules.standing.fallen)
        self.undefined: list[float] = []
        """Final positions at which the utility is not finite. They matter only if they can be reached."""
        self.first_sizes = np.zeros(len(options))
        """By option, the sum of the sizes of the terms in its first Q, which bounds its rounding."""

    def _make_lattice(self, beliefs: list[Belief]) -> Lattice:
        """A move's tag is that of its value, plus that of its outcome if the option's belief can learn from it."""
        rules = self.rules
        keys = (
            position_tags(self._values.tolist(), rules.multiply)
            if self._has_positions
            else [0] * len(self._moves)
        )
        outcome_tags = {belief: tags(belief.size, _FIRST_BELIEF_SEED + i) for i, belief in enumerate(beliefs)}
        for move, number in self._moves.items():
            belief = self._options[move.option].belief
            if not belief.is_known:
                keys[number] += outcome_tags[belief][move.outcome]
        lattice = lattice_of(tuple(keys), rules.trials, limits.RUN_WORK // 2)
        if lattice is None or lattice.work > limits.RUN_WORK:
            raise too_big("switching between options")
        return lattice

    def _observed(self, belief: Belief) -> Floats:
        observed = np.zeros((len(self._moves), belief.size))
        for move, number in self._moves.items():
            if self._options[move.option].belief is belief:
                observed[number, move.outcome] = 1
        return observed

    def _positions(self, t: int) -> Floats:
        rules = self.rules
        if rules.multiply:
            counts = self._lattice.counts(t, slice(self._lattice.sizes[t]))
            return rules.start * products(self._values, counts, rules.trials)
        return rules.start + self._sums(t)

    def probabilities(self, t: int) -> list[Floats]:
        """For each option, its predictive probabilities in a layer, by [outcome, state]."""
        by_belief = {belief: predictive.in_layer(t) for belief, predictive in self._predictives.items()}
        return [by_belief[option.belief] for option in self._options]

    def on_arrival(self, position: Floats, later: Floats | None) -> Floats:
        """The value of arriving at these positions, by [surface before, state].

        `later` is the value of playing on, by [surface after, state], or None where the run ends in any case.
        """
        rules = self.rules
        if later is not None and rules.catastrophe.fall is None and rules.quit is None:
            return later
        fallen = np.broadcast_to(
            rules.fallen_at(position, self._fallen_before), (rules.surfaces, len(position))
        )
        if later is None:
            ends = np.ones(fallen.shape, dtype=bool)
            values = np.zeros(fallen.shape)
        else:
            ends = (fallen & rules.catastrophe.halts) | rules.quits_at(position)
            values = np.where(fallen, later[-1], later[0])
        final = rules.tidy(np.broadcast_to(position, ends.shape)[ends])
        utilities = self._utility(final, fallen[ends])
        values[ends] = utilities
        undefined = final[np.isnan(utilities)]
        if len(undefined):
            self.undefined.append(NotFiniteError.nearest(undefined, rules.start).position)
        return values

    def _after(self, move: _Move, t: int, later: Floats | None, arrivals: Floats | None) -> Floats:
        """The value of the states of layer t, given that this is their next trial."""
        if move in self._moves:
            child = self._lattice.child(self._moves[move], t)
            if arrivals is not None:
                return _taken(arrivals, child)
            later = None if later is None else _taken(later, child)
        else:
            later = None
        value = self._options[move.option].rules.values[move.outcome]
        return self.on_arrival(self.rules.moved(self._positions(t), value), later)

    def option_values(self, t: int, probabilities: list[Floats], later: Floats | None) -> list[Floats]:
        """Q_t for each option, from V_(t+1). That is None after the last trial."""
        arrivals = self.on_arrival(self._positions(t + 1), later) if self._has_positions else None
        totals: list[Floats] = []
        for option, own in enumerate(probabilities):
            total = np.zeros((self.rules.surfaces, self._lattice.sizes[t]))
            for outcome, probability in enumerate(own):
                value = self._after(_Move(option, outcome), t, later, arrivals)
                total += (
                    np.where(probability > 0, value * probability, 0)
                    if self.undefined
                    else value * probability
                )
                if t == 0 and probability[0] > 0:
                    self.first_sizes[option] += probability[0] * abs(self.at_start(value))
            totals.append(total)
        return totals

    def at_start(self, values: Floats) -> float:
        """From the values of layer 0."""
        return float(values[self._start_surface, 0])

    def mean_values(self, t: int, probabilities: list[Floats]) -> Floats:
        """Of one trial, by [option, state]."""
        means = np.empty((len(self._options), self._lattice.sizes[t]))
        for row, option, own in zip(means, self._options, probabilities, strict=True):
            row[:] = np.array(option.rules.values) @ own
        return means

    def one_ahead_scores(
        self, t: int, probabilities: list[Floats], means: Floats, next_best: Floats
    ) -> Floats:
        """By [option, state], the mean plus (trials left) E[the best mean after this trial - the best mean now].

        That expectation is eq. 24 of Myers (1992). `next_best` is the best mean in each state of the next layer.
        """
        best = means.max(axis=0)
        trials_left = self.rules.trials - t - 1
        scores = means.copy()
        for (option, outcome), number in self._moves.items():
            gain = next_best[self._lattice.child(number, t)] - best
            scores[option] += trials_left * probabilities[option][outcome] * gain
        return scores


def switching(options: Sequence[Option], policy: Policy = "best") -> Play:
    """The options must have the same rules, but for their values and their stops, and the same utility.

    Raises NotFiniteError if the policy can end where the utility is not finite.
    """
    bandit = _Bandit(options)
    rules = bandit.rules
    largest_score = max(map(abs, rules.values)) * (1 if policy == "greedy" else rules.trials)
    score_error = rounding_error(largest_score, _OPERATIONS_A_SCORE)
    later: Floats | None = None
    next_best: Floats | None = None
    first_scores: Floats = np.zeros(len(options))
    with np.errstate(all="ignore"):  # in states that are never reached
        for t in reversed(range(rules.trials)):
            checkpoint()
            probabilities = bandit.probabilities(t)
            values = bandit.option_values(t, probabilities, later)
            if policy == "best":
                later = reduce(np.maximum, values)
                first_scores = np.array([bandit.at_start(each) for each in values])
                continue
            means = bandit.mean_values(t, probabilities)
            scores = means
            if policy == "one ahead" and next_best is not None:
                scores = bandit.one_ahead_scores(t, probabilities, means, next_best)
            next_best = means.max(axis=0)
            taken = is_best(scores, score_error)[:, None]  # of those that tie, each is as likely
            later = np.where(taken, values, 0).sum(axis=0) / taken.sum(axis=0)
            first_scores = scores[:, 0]
        value = bandit.on_arrival(np.array([rules.start]), later)[-1 if rules.starts_lower else 0, 0]
    if np.isnan(value):
        raise NotFiniteError.nearest(np.array(bandit.undefined), rules.start)
    if policy == "best":
        errors = rounding_error(bandit.first_sizes, _OPERATIONS_A_TRIAL * rules.trials)
    else:
        errors = np.full(len(options), score_error)
    return Play(float(value), first_scores, errors)

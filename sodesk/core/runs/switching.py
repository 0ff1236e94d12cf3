"""What it is worth to be free to switch options after every trial, under the best policy and under two simple rules."""

import functools
from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats, gain_over, is_best, rounding_error
from sodesk.core.runs.capped import CAP
from sodesk.core.runs.option import Option
from sodesk.core.runs.policy.induction import ByPart, Induction
from sodesk.core.runs.policy.states import Lookup, States, states_of_run, taken

Policy = Literal["best", "one ahead", "greedy"]
"""Greedy takes what is best for the next trial alone, net of any cost of switching.

One ahead adds eq. 24's gain, once for each trial that is expected to be left.
"""
_OPERATIONS_A_SCORE = 64
"""What is allowed for the rounding of a myopic score."""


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


class _OneTrial:
    """In a part of a layer, what each option is worth if the run were to end after it: its mean utility, plus its reward.

    Where the problem has `gains`, it is counted from the present utility, and is the same at every total.
    """

    def __init__(self, states: States, utilities: list[list[ByPart]], t: int, part: slice) -> None:
        self._states = states
        self._t = t
        self._part = part
        self._options = states.problem.options
        self._is_linear = states.problem.gains is not None
        self._worths = [[np.fmax(each(part), -CAP) for each in own] for own in utilities]
        """By option, outcome and [surface, state]. One that is not defined is the worst."""
        self.size = functools.reduce(np.maximum, (np.abs(worth) for own in self._worths for worth in own))
        """Of the largest term."""

    def means(self, probabilities: list[Floats]) -> Floats:
        """By [option, surface, state]."""
        means = np.empty(
            (len(self._options), self._states.problem.surfaces, self._part.stop - self._part.start)
        )
        for mean, option, worths, own in zip(means, self._options, self._worths, probabilities, strict=True):
            mean[:] = option.reward
            for worth, probability in zip(worths, own, strict=True):
                mean += worth * probability
        return means

    def gains(self, probabilities: list[Floats], best: Floats, following: "_Layer") -> Floats:
        """By [option, surface, state], E[the best mean once its outcome is known - the best now]: eq. 24 of Myers (1992)."""
        gains = np.zeros((len(probabilities), *best.shape))
        for move in self._states.problem.moves:
            if self._options[move.option].belief.is_known:
                continue
            child = self._states.child(move, self._t, self._part)
            if self._is_linear:
                learned = taken(following.best, child)
            else:
                posterior = [own.of(child) for own in following.probabilities]
                learned = self.means(posterior).max(axis=0)
            gains[move.option] += probabilities[move.option][move.outcome] * (learned - best)
        return gains


class _Layer(NamedTuple):
    probabilities: list[Lookup]
    best: Floats
    """The highest of `_OneTrial.means`, by [surface, state]."""


def _followed(scores: Floats, errors: Floats, values: Floats) -> Floats:
    """The value of taking the option with the highest score. Of those that tie, each is as likely."""
    is_taken = is_best(scores, errors)
    return np.asarray(np.where(is_taken, values, 0).sum(axis=0) / is_taken.sum(axis=0))


def _myopic_play(states: States, induction: Induction, looks_ahead: bool) -> Play:
    options = states.problem.options
    rules = states.problem.rules
    cost = options[0].switch_cost
    costs = cost * (1 - np.eye(len(options)))[..., None, None]  # by [last option, option]
    fixed_size = cost + max(abs(option.reward) for option in options)
    later = None
    following = None
    trials_left = 0.0
    for t in reversed(range(rules.trials)):
        probabilities = states.probabilities(t)
        option_values = induction.option_values(t, probabilities, later)
        utilities = induction.values_after(t, None)
        best = np.empty(option_values.shape[1:])
        if following:
            trials_left = (1 - options[0].length.stops[t + 1]) * (1 + trials_left)
        later = np.empty((len(options) if cost and t else 1, *best.shape))
        for part in states.parts(t):
            trial = _OneTrial(states, utilities, t, part)
            predicted = [own.of(part) for own in probabilities]
            scores = trial.means(predicted)
            if looks_ahead:
                best[:, part] = scores.max(axis=0)
            if following:
                scores += trials_left * trial.gains(predicted, best[:, part], following)
            errors = rounding_error((trial.size + fixed_size) * (1 + trials_left), _OPERATIONS_A_SCORE)
            values = option_values[..., part]
            if cost and t:
                later[..., part] = [_followed(scores - own, errors, values - own) for own in costs]
            else:
                later[..., part] = _followed(scores, errors, values)
        if looks_ahead:
            following = _Layer(probabilities, best)
    assert later is not None
    start = (int(rules.standing.fallen), 0)
    error = np.broadcast_to(errors, best.shape)[start]
    return Play(induction.value(later[0]), scores[:, *start], np.full(len(scores), error))


def switching(options: Sequence[Option], policy: Policy = "best") -> Play:
    """The options must have the same rules, but for their values and their stops, and the same utility.

    Raises NotFiniteError if the policy can end where the utility is not finite.
    """
    states = states_of_run(options)
    rules = states.problem.rules
    induction = Induction(states, rules.start)
    if rules.is_over:
        return Play(induction.value(None), np.zeros(len(options)), np.zeros(len(options)))
    if policy == "best":
        first = deque(induction.best_layers(), maxlen=1).pop()
        surface = int(rules.standing.fallen)
        value = induction.value(first.max(axis=0))  # the first trial pays no cost of switching
        return Play(value, first[:, surface, 0] + induction.offset, induction.errors[:, surface, 0])
    return _myopic_play(states, induction, looks_ahead=policy == "one ahead")

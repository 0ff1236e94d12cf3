"""What it is worth to be free to switch options after every trial, under the best policy and under two simple rules."""

from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Flags, Floats, gain_over, is_best, rounding_error
from sodesk.core.runs.option import Option
from sodesk.core.runs.policy.induction import Induction
from sodesk.core.runs.policy.states import States, states_of_run

Policy = Literal["best", "one ahead", "greedy"]
"""Greedy takes the highest mean value. One ahead adds eq. 24's gain, once for each trial that is expected to be left."""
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


def _mean_values(states: States, t: int, probabilities: list[Floats]) -> Floats:
    """Of one trial, by [option, state]."""
    options = states.problem.options
    means = np.empty((len(options), states.lattice.sizes[t]))
    for row, option, own in zip(means, options, probabilities, strict=True):
        row[:] = np.array(option.rules.values) @ own
    return means


def _one_ahead_gains(
    states: States, t: int, probabilities: list[Floats], best: Floats, next_best: Floats
) -> Floats:
    """By [option, state], E[the best mean after this trial - the best mean now]: eq. 24 of Myers (1992)."""
    gains = np.zeros((len(probabilities), len(best)))
    for move in states.problem.moves:
        gain = next_best[states.child(move, t)] - best
        gains[move.option] += probabilities[move.option][move.outcome] * gain
    return gains


def _myopic_play(states: States, induction: Induction, looks_ahead: bool) -> Play:
    """The rule goes by payoffs alone. It gets the rewards and pays the costs that follow from its choices."""
    rules = states.problem.rules
    first = states.problem.options[0]
    largest_score = max(map(abs, rules.values)) * (rules.trials if looks_ahead else 1)
    error = rounding_error(largest_score, _OPERATIONS_A_SCORE)
    later = None
    next_best = None
    trials_left = 0.0
    for t in reversed(range(rules.trials)):
        probabilities = states.probabilities(t)
        option_values = induction.option_values(t, probabilities, later)
        scores = _mean_values(states, t, probabilities)
        best = scores.max(axis=0)
        if looks_ahead and next_best is not None:
            trials_left = (1 - first.length.stops[t + 1]) * (1 + trials_left)
            scores += trials_left * _one_ahead_gains(states, t, probabilities, best, next_best)
        next_best = best
        is_taken = is_best(scores, error)[:, None]  # of those that tie, each is as likely
        ties = is_taken.sum(axis=0)
        values = np.where(is_taken, option_values, 0).sum(axis=0) / ties
        later = values - first.switch_cost * (1 - is_taken / ties) if first.switch_cost else values[None]
    return Play(induction.value(values), scores[:, 0], np.full(len(scores), error))


def switching(options: Sequence[Option], policy: Policy = "best") -> Play:
    """The options must have the same rules, but for their values and their stops, and the same utility.

    Raises NotFiniteError if the policy can end where the utility is not finite.
    """
    states = states_of_run(options, limits.SWITCHING_WORK)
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

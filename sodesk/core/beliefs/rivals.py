"""The rival theories of sections 1.2, 1.4 and 1.9 of Myers (1992), set to the same bets.

Before each trial a ticket that pays 1 if an event comes is offered at a fixed price. A theory that puts the event's
probability above the price buys it, one that puts it below sells it, and any other does neither. So all depends on
t, the trials so far, and j, how many of them the event came in. Nothing is sampled.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint

THEORIES = 4
FREQUENCY, FIRST_ORDER, INTERVAL, SECOND_ORDER = range(THEORIES)
_SAME_AS_PRICE = 1e-9
"""As a share of the price. A probability comes from differences of log-likelihoods, which may round by this much."""


class Evidence(NamedTuple):
    """What the theories start from."""

    hits: float
    """k, the trials in which the event came."""
    trials: float
    """m."""
    caution: float
    """The interval's s: so many unseen trials, which might all have gone either way."""
    belief: Belief
    """The posterior about the event and its negation."""


class Winnings(NamedTuple):
    """What each theory gets from the bets, in tickets' payoffs."""

    running: Floats
    """The mean so far, by [theory, bets offered from 0]."""
    deviation: Floats
    """Of the total, by theory."""
    placed: Floats
    """The mean number of bets that are struck, by theory."""

    @property
    def mean(self) -> Floats:
        return self.running[:, -1]


def next_probabilities(belief: Belief, trials: int) -> list[Floats]:
    """By t below `trials` and then j, the probability of the first of two outcomes next. NaN where j cannot be.

    A sequence's probability is the sum of those of its two continuations, so only the longest need the belief.
    """
    hits = np.arange(trials + 1.0)
    longer = belief.log_marginal_likelihood(np.column_stack([hits, trials - hits]))
    rows = []
    for _ in range(trials):
        shorter = np.logaddexp(longer[1:], longer[:-1])
        with np.errstate(invalid="ignore"):
            rows.append(np.exp(longer[1:] - shorter))
        longer = shorter
    return rows[::-1]


def opinions(evidence: Evidence, bets: int) -> Iterator[Floats]:
    """For each t below `bets`, the lower and the upper probability, by [end, theory, j]. NaN is no opinion.

    k/m, the interval [k/(m+s), (k+s)/(m+s)] and the belief take in each trial. The first-order probability is the
    belief's mean today: being one number, it has nothing to say how far a trial should move it.
    """
    for t, second_order in enumerate(next_probabilities(evidence.belief, bets)):
        hits = evidence.hits + np.arange(t + 1)
        trials = evidence.trials + t
        share = hits / trials if trials else np.full(1, np.nan)
        first_order = np.full(t + 1, evidence.belief.mean[0])
        ends = (hits / (trials + evidence.caution), (hits + evidence.caution) / (trials + evidence.caution))
        yield np.array([[share, first_order, end, second_order] for end in ends])


def sides_taken(evidence: Evidence, price: float, bets: int, learning: bool) -> list[Floats]:
    """By t and then [theory, j]: 1 to buy, -1 to sell and 0 for neither. Without `learning`, all keep to their first."""
    slack = _SAME_AS_PRICE * price
    sides = [
        (lower > price + slack).astype(float) - (upper < price - slack)
        for lower, upper in opinions(evidence, bets if learning else 1)
    ]
    return sides if learning else [sides[0].repeat(t + 1, axis=1) for t in range(bets)]


def accepted(sides: Floats, edge: Floats | float) -> Floats:
    """The bets that one who knows the true probability takes on. It is `edge` above the price."""
    return np.where(sides * edge > 0, 0, sides)


def _after_trial(if_miss: Floats, if_hit: Floats) -> Floats:
    """From two arrays by [..., j], their sum by [..., j after the trial]."""
    nothing = np.zeros_like(if_miss[..., :1])
    return np.asarray(np.append(if_miss, nothing, axis=-1) + np.append(nothing, if_hit, axis=-1))


def winnings(sides: Sequence[Floats], price: float, world: Belief) -> Winnings:
    """When the true probability is drawn once from `world`.

    It carries E[W^n; j] forward for n = 0, 1 and 2, by [n, theory, j], where W is the winnings so far.
    """
    moments: Floats = np.zeros((3, THEORIES, 1))
    moments[0] = 1
    running = [np.zeros(THEORIES)]
    placed = np.zeros(THEORIES)
    for side, probability in zip(sides, next_probabilities(world, len(sides)), strict=True):
        checkpoint()
        hit = np.nan_to_num(probability)
        placed += (moments[0] * np.abs(side)).sum(axis=1)
        moments = _after_trial(
            (1 - hit) * _plus(moments, -price * side), hit * _plus(moments, (1 - price) * side)
        )
        running.append(moments[1].sum(axis=1))
    variance = moments[2].sum(axis=1) - running[-1] ** 2
    return Winnings(np.column_stack(running), np.sqrt(variance.clip(0)), placed)


def _plus(moments: Floats, gain: Floats) -> Floats:
    """The moments of W + gain."""
    mass, first, second = moments
    return np.array([mass, first + gain * mass, second + 2 * gain * first + gain**2 * mass])


def winnings_by_truth(sides: Sequence[Floats], price: float, truths: Floats, informed: bool) -> Floats:
    """The mean winnings, by [theory, true probability p]: p - price for each ticket bought, and the opposite if sold."""
    binomial: Floats = np.ones((len(truths), 1))
    bought = np.zeros((THEORIES, len(truths)))
    sold = np.zeros_like(bought)
    for side in sides:
        checkpoint()
        bought += side.clip(0) @ binomial.T
        sold += side.clip(max=0) @ binomial.T
        binomial = _after_trial((1 - truths[:, None]) * binomial, truths[:, None] * binomial)
    edges = truths - price
    held = accepted(bought, edges) + accepted(sold, edges) if informed else bought + sold
    return np.asarray(held * edges)

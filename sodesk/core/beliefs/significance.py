"""The classical tests of stated probabilities, and the confidence interval, to set beside the Bayes factor."""

from bisect import bisect_left

import numpy as np
import scipy

from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.progress import checkpoint

LEAST_EXPECTED = 5
"""With a smaller expected count, the chi-square distribution is a poor guide to Pearson's statistic."""
_SAME_SHARE = 1e-9
"""Two probabilities or statistics that differ by less than this share are equal but for rounding."""
_EXACT_ERROR = 1e-11
"""Of 1 less a long sum of probabilities."""
_CELLS_A_STATE = 2
"""Listing a partial table of counts takes about as long as drawing so many counts."""
_DRAWN_CELLS = 250_000
"""Counts that are drawn at a time."""
_Z_99 = 2.576


def binomial_p_value(successes: int, trials: int, p: float) -> float:
    """The probability of all the counts that are no likelier than the one seen. 0 < p < 1."""
    special = scipy.special

    def log_probability(k: int) -> float:
        orders = special.gammaln(k + 1) + special.gammaln(trials - k + 1)
        return float((k - successes) * np.log(p / (1 - p)) - orders)

    seen = log_probability(successes) + _SAME_SHARE
    mode = min(int((trials + 1) * p), trials)
    if log_probability(mode) <= seen:
        return 1.0
    first_likelier = bisect_left(range(mode), True, key=lambda k: log_probability(k) > seen)
    first_beyond = bisect_left(range(trials + 1), True, lo=mode, key=lambda k: log_probability(k) <= seen)
    below = special.betaincc(first_likelier, trials - first_likelier + 1, p) if first_likelier else 0
    above = special.betainc(first_beyond, trials - first_beyond + 1, p) if first_beyond <= trials else 0
    return float(below + above)


def _pearson(counts: Floats, expected: Floats) -> Floats:
    return np.asarray(((counts - expected) ** 2 / expected).sum(axis=-1))


def _log_poisson(counts: Floats | float, mean: float) -> Floats:
    return np.asarray(counts * np.log(mean) - mean - scipy.special.gammaln(counts + 1))


def _exact_tail(expected: Floats, trials: float, reached: float, most_states: int) -> float | None:
    """P(Pearson's statistic >= `reached`), or None if that takes too many states.

    Multinomial counts are independent Poisson counts, given their sum. The outcomes are added one at a time, and a
    state is the trials used with the statistic so far. Only the states that can still end below `reached` are kept.
    """
    expected = np.sort(expected)
    still_expected = np.cumsum(expected[::-1])[::-1][1:]
    used: Floats = np.zeros(1)
    statistic: Floats = np.zeros(1)
    mass: Floats = np.ones(1)
    for mean, rest in zip(expected[:-1].tolist(), still_expected.tolist(), strict=True):
        reach = np.sqrt(reached * mean)
        low = max(np.ceil(mean - reach), 0)
        high = min(mean + reach, trials)
        most_states -= int(len(mass) * (high - low + 1))
        if most_states < 0:
            return None
        counts = np.arange(low, np.floor(high) + 1)
        used = np.add.outer(used, counts).ravel()
        statistic = np.add.outer(statistic, (counts - mean) ** 2 / mean).ravel()
        mass = np.outer(mass, np.exp(_log_poisson(counts, mean))).ravel()
        kept = (used <= trials) & (statistic + (trials - used - rest) ** 2 / rest < reached)
        keys = used[kept] + 1j * np.round(statistic[kept] / (reached * _SAME_SHARE / len(expected)))
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        mass = np.bincount(which, mass[kept]).astype(float)
        used = used[kept][firsts]
        statistic = statistic[kept][firsts]
    below = mass @ np.exp(_log_poisson(trials - used, expected[-1]) - _log_poisson(trials, trials))
    return float(np.clip(1 - below, 0, 1))


def _sampled_tail(null: Floats, trials: int, reached: float, draws: int) -> Estimate:
    """The observed table counts as one of the draws, so that the p-value is never 0."""
    rng = np.random.default_rng(0)
    at_once = max(_DRAWN_CELLS // len(null), 1)
    hits = 0
    for done in range(0, draws, at_once):
        checkpoint()
        counts = rng.multinomial(trials, null, min(at_once, draws - done)).astype(float)
        hits += int((_pearson(counts, trials * null) >= reached).sum())
    share = (hits + 1) / (draws + 1)
    error = _Z_99 * np.sqrt(share * (1 - share) / draws) + _Z_99**2 / (2 * draws)
    return Estimate(share, float(error), sampled=True)


def p_value(counts: Floats, null: Floats, cells: int) -> Estimate:
    """The exact two-sided binomial test for two outcomes, and Pearson's chi-square test for more.

    Where an expected count is small, the statistic's distribution is listed or else sampled, in about the time that
    it takes to draw `cells` counts. There must be an observation.
    """
    possible = null > 0
    if counts[~possible].any():
        return Estimate(0.0)
    if possible.sum() == 1:
        return Estimate(1.0)
    trials = int(counts.sum())
    if len(counts) == 2:
        rarer = null.argmin()
        return Estimate(binomial_p_value(int(counts[rarer]), trials, float(null[rarer])))
    null = null[possible]
    expected = trials * null
    statistic = float(_pearson(counts[possible], expected))
    if expected.min() >= LEAST_EXPECTED * (1 - _SAME_SHARE):
        return Estimate(float(scipy.special.chdtrc(len(null) - 1, statistic)))
    if statistic < _SAME_SHARE:
        return Estimate(1.0)
    reached = statistic * (1 - _SAME_SHARE)
    exact = _exact_tail(expected, trials, reached, cells // _CELLS_A_STATE)
    if exact is None:
        return _sampled_tail(null, trials, reached, max(cells // len(null), 1))
    return Estimate(exact, _EXACT_ERROR)


def confidence_intervals(counts: Floats) -> Floats:
    """Clopper and Pearson's exact 95% interval for each outcome's probability, by [outcome, end]."""
    others = counts.sum() - counts
    low = np.where(counts > 0, beta_quantile(counts.clip(1), others + 1, 0.025), 0)
    high = np.where(others > 0, beta_quantile(counts + 1, others.clip(1), 0.975), 1)
    return np.column_stack([low, high])

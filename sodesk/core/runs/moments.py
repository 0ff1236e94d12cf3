"""Closed forms for the final position, which hold however many states a run has."""

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Dirichlet
from sodesk.core.numbers import Floats
from sodesk.core.runs.rules import Rules


def ignores_position(rules: Rules) -> bool:
    """Whether nothing but an outcome can end the run early."""
    return rules.quit is None and not rules.cliff.halts and not rules.cliff.follows_last


def plays_every_trial(rules: Rules) -> bool:
    """Then the final position's mean and standard deviation have closed forms."""
    return ignores_position(rules) and not any(rules.stops)


def mean_knowing(rules: Rules, p: Floats) -> Floats:
    """For each column of real odds, if the run `ignores_position`."""
    values, stops = np.array(rules.values), np.array(rules.stops)
    # Each trial that goes on multiplies what is still to come by this.
    factor = (values if rules.multiply else np.ones_like(values))[~stops] @ p[~stops]
    series, last = np.zeros(p.shape[1]), np.ones(p.shape[1])
    for _ in range(rules.trials):
        series, last = series + last, last * factor
    if rules.multiply:
        return np.asarray(rules.start * (series * (values[stops] @ p[stops]) + last))
    return np.asarray(rules.start + series * (values @ p))


def _log_power(part: Component, values: Floats, trials: int) -> tuple[float, float]:
    """The sign and the logarithm of E[(p.V)^trials], by the recurrence of `Walk.sum_of_dirichlet`."""
    power, log_size, tails = 1.0, 0.0, np.zeros(len(values))
    for t in range(trials):
        if isinstance(part, Dirichlet):
            tails = values * (power + tails) * (t + 1) / (part.weights.sum() + t)
            power = float(part.weights @ tails) / (t + 1)
        else:
            power *= float(part.predictive(np.zeros(len(values))) @ values)
        size = max(abs(power), float(np.abs(tails).max())) or 1.0
        power, tails, log_size = power / size, tails / size, log_size + np.log(size)
    return float(np.sign(power)), log_size + float(np.log(abs(power) or 1))


def mean_and_sd(rules: Rules, belief: Belief) -> tuple[float, float] | None:
    """If every trial is played. The urns must be Dirichlet or known, as any of three or more outcomes are."""
    if not plays_every_trial(rules):
        return None
    values, trials = np.array(rules.values), rules.trials
    if not rules.multiply:
        mean, between = float(belief.mean @ values), belief.expectation(values).variance
        one = float(belief.mean @ (values - mean) ** 2)
        return rules.start + trials * mean, float(np.sqrt(trials * one + trials * (trials - 1) * between))
    (signs, firsts), (nonzero, seconds) = (
        np.transpose([_log_power(part, values**k, trials) for part in belief.parts]) for k in (1, 2)
    )
    scale = float(seconds.max()) / 2
    first = float(belief.weights @ (signs * np.exp(firsts - scale)))
    second = float(belief.weights @ (nonzero * np.exp(seconds - 2 * scale)))
    with np.errstate(over="ignore", invalid="ignore"):  # the caller refuses what is too large to hold
        mean = float(belief.weights @ (signs * np.exp(firsts)))
        sd = float(np.exp(scale) * np.sqrt(max(second - first**2, 0)))
    return rules.start * mean, abs(rules.start) * sd

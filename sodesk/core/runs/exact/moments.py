"""Closed forms for the final position, which hold however many states a run has."""

import numpy as np
import scipy
from numpy.polynomial.polynomial import polyval

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.numbers import Floats
from sodesk.core.runs.distribution import Moments
from sodesk.core.runs.length import Length
from sodesk.core.runs.rules import Rules


def conditional_mean(rules: Rules, length: Length, probabilities: Floats) -> Floats:
    """The mean final position for true probabilities p by [outcome, column], if the run `ignores_position`.

    Let q sum p_i over the outcomes that go on (p_i v_i for factors v), and let S = sum_t P(L > t) q^t for the length L.
    Sums give start + S p.v, by Wald's identity. Products give start (S r + E[q^L]), where r sums p_i v_i over the
    outcomes that stop.
    """
    values = np.array(rules.values)
    stops = np.array(rules.stops)
    factors = values if rules.multiply else np.ones_like(values)
    q = factors[~stops] @ probabilities[~stops]
    series = polyval(q, np.append(length.at_least[1:], 0))
    if rules.multiply:
        stopped = series * (values[stops] @ probabilities[stops])
        return np.asarray(rules.start * (stopped + polyval(q, length.exactly)))
    return np.asarray(rules.start + series * (values @ probabilities))


def _log_mean_product(component: Component, factors: Floats, length: Length) -> tuple[float, float]:
    """The sign and the logarithm of the size of E[(p.factors)^L], for the length L.

    A Dirichlet uses the recurrence of `Walk.with_dirichlet`, with the factors in place of z^v. It is rescaled at each
    step, so that nothing overflows.
    """
    dirichlet = component.dirichlet
    mean_factor = float(component.mean @ factors)
    c = 1.0
    h = np.zeros(len(factors))
    log_scale = 0.0
    by_length = [(c, log_scale)]
    for t in range(length.longest):
        if dirichlet:
            h = factors * (c + h) * (t + 1) / (dirichlet.weights.sum() + t)
            c = float(dirichlet.weights @ h) / (t + 1)
        else:
            c *= mean_factor
        scale = max(abs(c), float(np.abs(h).max())) or 1.0
        c /= scale
        h /= scale
        log_scale += np.log(scale)
        by_length.append((c, log_scale))
    scaled, log_scales = np.transpose(by_length)
    log_size, sign = scipy.special.logsumexp(log_scales, b=scaled * length.exactly, return_sign=True)
    return float(sign), float(log_size) if sign else 0.0


def _moments_of_sum(rules: Rules, belief: Belief, length: Length) -> Moments:
    """Trials are exchangeable, so n of them have the variance n Var(one value) + n (n - 1) Var(p.v).

    An unknown length adds the variance of n E[one value] to the mean of that.
    """
    values = np.array(rules.values)
    n = np.arange(rules.trials + 1.0)
    mean = float(belief.mean @ values)
    variance = float(belief.mean @ (values - mean) ** 2)
    covariance = belief.expectation(values).variance
    by_length = n * variance + n * (n - 1) * covariance + ((n - length.mean) * mean) ** 2
    return Moments(rules.start + length.mean * mean, float(np.sqrt(length.exactly @ by_length)))


def _moments_of_product(rules: Rules, belief: Belief, length: Length) -> Moments:
    """The k-th moment is start^k E[(p.v^k)^n]. One that is too large to hold is infinite, and the caller refuses it."""

    def by_component(factors: Floats) -> Floats:
        return np.transpose([_log_mean_product(each, factors, length) for each in belief.components])

    values = np.array(rules.values)
    first_signs, first_logs = by_component(values)
    second_signs, second_logs = by_component(values**2)
    log_unit = float(second_logs.max()) / 2
    first = float(belief.weights @ (first_signs * np.exp(first_logs - log_unit)))
    second = float(belief.weights @ (second_signs * np.exp(second_logs - 2 * log_unit)))
    with np.errstate(over="ignore", invalid="ignore"):
        mean = float(belief.weights @ (first_signs * np.exp(first_logs)))
        sd = float(np.exp(log_unit) * np.sqrt(max(second - first**2, 0)))
    return Moments(rules.start * mean, abs(rules.start) * sd)


def mean_and_sd(rules: Rules, belief: Belief, length: Length) -> Moments | None:
    """None unless every trial is played, the belief is not sampled, and for a product it has a closed form."""
    if not rules.plays_every_trial or belief.is_sampled:
        return None
    if rules.multiply:
        return _moments_of_product(rules, belief, length) if belief.has_closed_form else None
    return _moments_of_sum(rules, belief, length)

"""P-values against SciPy and against listing every table, and sample sizes against plain sums and simulation."""

from itertools import product

import numpy as np
import pytest
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, Interval, PointMass
from sodesk.core.beliefs.sample_size import chance_of_width, fewest_trials
from sodesk.core.beliefs.significance import binomial_p_value, confidence_intervals, p_value
from sodesk.core.numbers import Estimate


@pytest.mark.parametrize("p", [0.5, 1 / 3, 0.02, 0.9])
@pytest.mark.parametrize("trials", [1, 5, 11, 2000])
def test_the_binomial_test_is_scipys(trials, p):
    for successes in {0, 1, trials // 3, trials // 2, round(p * trials), trials}:
        theirs = scipy.stats.binomtest(successes, trials, p)
        assert binomial_p_value(successes, trials, p) == pytest.approx(theirs.pvalue, rel=1e-8, abs=1e-280)
        ours = confidence_intervals(np.array([successes, trials - successes], dtype=float))[0]
        assert ours == pytest.approx(list(theirs.proportion_ci()), abs=1e-9)


@pytest.mark.parametrize("null", [[0.25] * 4, [9 / 16, 3 / 16, 3 / 16, 1 / 16], [0.01, 0.3, 0.4, 0.29]])
@pytest.mark.parametrize("counts", [[1, 0, 0, 0], [3, 3, 3, 3], [7, 2, 0, 3], [0, 4, 5, 1], [0, 0, 0, 12]])
def test_small_counts_get_the_exact_chi_square_test(counts, null):
    trials = sum(counts)
    tables = np.array([each for each in product(range(trials + 1), repeat=4) if sum(each) == trials])
    expected = trials * np.array(null)
    statistics = ((tables - expected) ** 2 / expected).sum(axis=1)
    as_far = statistics >= ((counts - expected) ** 2 / expected).sum() - 1e-9
    listed = scipy.stats.multinomial.pmf(tables[as_far], trials, null).sum()
    assert p_value(np.array(counts, dtype=float), np.array(null), 10**6).value == pytest.approx(
        listed, abs=1e-11
    )


def test_a_sampled_p_value_is_within_its_error_of_the_exact_one():
    counts = np.array([3.0, 20, 31, 48, 60, 38])
    null = np.array([0.005, 0.115, 0.17, 0.22, 0.27, 0.22])
    sampled = p_value(counts, null, 30_000)
    exact = p_value(counts, null, 10**8)
    assert sampled.sampled and not exact.sampled
    assert abs(sampled.value - exact.value) < sampled.error < 0.02


def test_what_fair_rules_out_has_a_p_value_of_0():
    null = np.array([0.5, 0.5, 0])
    assert p_value(np.array([9.0, 9, 1]), null, 1000).value == 0
    assert p_value(np.array([15.0, 5, 0]), null, 1000).value == pytest.approx(
        scipy.stats.chisquare([15, 5]).pvalue
    )


@pytest.mark.parametrize(
    ("a", "b", "width", "trials"), [(1, 1, 0.2, 80), (4, 90, 0.04, 300), (0.5, 0.5, 0.3, 25)]
)
def test_the_chance_of_a_width_is_a_beta_binomial_sum(a, b, width, trials):
    k = np.arange(trials + 1)
    low, high = scipy.stats.beta.interval(0.95, a + k, b + trials - k)
    expected = scipy.stats.betabinom.pmf(k, trials, a, b) @ (high - low <= width)
    assert 0.05 < expected < 0.95
    found = chance_of_width(Belief.of([Dirichlet(np.array([a, b], dtype=float))], 2), width, trials)
    assert found.value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "belief",
    [
        Belief.of([Interval(0.1, 0.6)], 2),
        Belief.of([PointMass(np.array([0.5, 0.5])), Dirichlet(np.ones(2))], 2, [1, 1]),
    ],
)
def test_the_chance_of_a_width_under_other_priors(belief):
    counts = np.array([[k, 40 - k] for k in range(41)], dtype=float)
    widths = np.array([np.ptp(belief.updated(each).event(0).quantile([0.025, 0.975])) for each in counts])
    bounds = [belief.counts_probability(counts) @ (widths <= 0.21 * slack) for slack in (0.98, 1.02)]
    assert 0.05 < bounds[0] - 1e-9 <= chance_of_width(belief, 0.21, 40).value <= bounds[1] + 1e-9 < 0.95


@pytest.mark.parametrize(
    ("needed", "found"), [(1, 1), (37, 37), (101, 110), (29_001, 30_000), (10**9, 10**9), (2e9, None)]
)
def test_the_fewest_trials_have_two_digits(needed, found):
    assert fewest_trials(lambda trials: Estimate(float(trials >= needed)), 0.8, 10**9) == found

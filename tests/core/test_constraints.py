"""The prior of greatest entropy, against closed forms, SciPy's integrals and plain rejection sampling."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, special, stats

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.constrained.entropy import Constraint, conflict, maximum_entropy

COURIER = [Constraint((0, 0, 1), at_most=0.3), Constraint((-1, 1, 0), at_least=0)]


def belief_of(constraints):
    size = len(constraints[0].coefficients)
    return Belief.of([maximum_entropy(constraints, size)], size)


def counts(*numbers):
    return np.array(numbers, dtype=float)


def coin_tilt(low, high, mean):
    """The mean of exp(l p) on [0, 1] is 1 / (1 - exp(-l)) - 1 / l."""
    share = (mean - low) / (high - low)
    return optimize.brentq(lambda t: -1 / np.expm1(-t) - 1 / t - share, -300, 301) / (high - low)


SHARES = st.floats(0.02, 0.48) | st.floats(0.52, 0.98)


@given(SHARES, st.integers(0, 400), st.integers(0, 400))
def test_a_coin_with_a_mean_has_kummers_function_for_its_evidence(mean, heads, tails):
    tilt = coin_tilt(0, 1, mean)

    def log_integral(a, b):
        return special.betaln(a + 1, b + 1) + np.log(special.hyp1f1(a + 1, a + b + 2, tilt))

    prior = belief_of([Constraint((1, 0), mean=mean)])
    seen = counts(heads, tails)
    expected = np.exp(log_integral(heads + 1, tails) - log_integral(heads, tails))
    assert prior.mean[0] == pytest.approx(mean, abs=1e-12)
    assert prior.predictive(seen)[0] == pytest.approx(expected, rel=1e-9)
    assert prior.updated(seen).mean[0] == pytest.approx(expected, rel=1e-9)
    evidence = log_integral(heads, tails) - log_integral(0, 0)
    assert prior.log_marginal_likelihood(seen) == pytest.approx(evidence, abs=1e-7)


@given(st.floats(0, 0.45), st.floats(0.5, 1), SHARES)
def test_a_bounded_coin_with_a_mean_is_a_truncated_exponential(low, high, share):
    mean = low + share * (high - low)
    tilt = coin_tilt(low, high, mean)
    levels = np.array([0.025, 0.5, 0.975])
    prior = belief_of([Constraint((1, 0), at_least=low, at_most=high), Constraint((0, 1), mean=1 - mean)])
    expected = low + np.log1p(levels * np.expm1(tilt * (high - low))) / tilt
    assert prior.event(0).quantile(levels) == pytest.approx(expected, abs=1e-6)
    assert prior.support[0] == pytest.approx([low, high], abs=1e-12)


@given(st.floats(0.05, 0.9), st.tuples(*[st.integers(0, 200)] * 3))
def test_a_cap_on_one_of_three_outcomes_leaves_a_truncated_beta(cap, seen):
    a = seen[2] + 1
    b = seen[0] + seen[1] + 2
    posterior = belief_of([Constraint((0, 0, 1), at_most=cap)]).updated(counts(*seen))
    below = special.betainc(a, b, cap)
    late = a / (a + b) * special.betainc(a + 1, b, cap) / below
    assert posterior.mean[[0, 2]] == pytest.approx(
        [(1 - late) * (seen[0] + 1) / b, late], rel=posterior.error
    )
    ends = posterior.event(2).quantile([0.025, 0.975])
    assert special.betainc(a, b, ends) / below == pytest.approx([0.025, 0.975], abs=1e-4)


def test_a_tilted_polygon_agrees_with_a_double_integral():
    prior = belief_of([*COURIER, Constraint((6, 10, -8), mean=7)])
    tilt = prior.components[0].kernel.tilt

    def integral(*powers):
        def height(early, late):
            p = np.array([early, 1 - early - late, late])
            return np.exp(tilt @ p) * np.prod(p ** counts(*powers))

        return integrate.dblquad(height, 0, 0.3, 0, lambda late: (1 - late) / 2, epsabs=0)[0]

    whole = integral(0, 0, 0)
    assert (6 * integral(1, 0, 0) + 10 * integral(0, 1, 0) - 8 * integral(0, 0, 1)) / whole == pytest.approx(
        7
    )
    for seen in [(1, 0, 2), (30, 5, 20)]:
        assert prior.log_marginal_likelihood(counts(*seen)) == pytest.approx(np.log(integral(*seen) / whole))


def test_data_far_outside_the_bounds_end_in_their_corner():
    assert belief_of(COURIER).updated(counts(5e11, 1e11, 4e11)).mean == pytest.approx([0.35, 0.35, 0.3])


def test_a_rare_outcome_keeps_its_digits():
    assert belief_of([Constraint((0, 0, 1), at_most=1e-9)]).mean[2] == pytest.approx(5e-10, rel=1e-5, abs=0)
    rare = belief_of([Constraint((0, 1, 0, 0), mean=1e-6)]).event(1)
    assert rare.quantile([0.5]) == pytest.approx(1e-6 * np.log(2), rel=0.01)


@pytest.mark.parametrize("size", [4, 7])
def test_ordered_outcomes_have_the_means_of_a_broken_stick(size):
    unit = np.eye(size)
    prior = belief_of([Constraint(tuple(unit[i] - unit[i + 1]), at_least=0) for i in range(size - 1)])
    expected = np.cumsum(1 / np.arange(size, 0, -1))[::-1] / size
    assert prior.mean == pytest.approx(expected, rel=prior.error)
    assert prior.mean == pytest.approx(expected, abs=3e-4)
    least = prior.event(size - 1).quantile([0.025, 0.975])
    assert least == pytest.approx(stats.beta(1, size - 1).ppf([0.025, 0.975]) / size, abs=1e-3)


def test_a_die_with_an_average_agrees_with_its_partial_fractions():
    """The integral of exp(l.p) over the simplex is the sum of exp(l_i) / prod(l_i - l_j)."""

    def log_integral(tilt):
        return np.log((np.exp(tilt) / (np.subtract.outer(tilt, tilt) + np.eye(6)).prod(axis=1)).sum())

    faces = np.arange(1.0, 7)

    def mean_at(slope):
        return optimize.approx_fprime(slope * faces, log_integral, 1e-6)

    expected = mean_at(optimize.brentq(lambda slope: mean_at(slope) @ faces - 4.5, 1, 5))
    die = belief_of([Constraint(tuple(faces), mean=4.5)])
    assert die.mean == pytest.approx(expected, abs=5e-5)
    assert die.mean @ faces == pytest.approx(4.5, abs=1e-12)


@pytest.mark.parametrize("size", [3, 5])
def test_every_route_agrees_with_rejection(size):
    seen = np.arange(size, dtype=float)
    unit = np.eye(size)
    constraints = [Constraint(tuple(unit[-1]), at_most=0.4), Constraint(tuple(unit[0] - unit[1]), at_least=0)]
    posterior = belief_of(constraints).updated(seen)
    rng = np.random.default_rng(0)
    p = rng.dirichlet(seen + 1, 1_000_000)
    p = p[(p[:, -1] <= 0.4) & (p[:, 0] >= p[:, 1])]
    values = np.arange(size) ** 2.0
    expectation = posterior.expectation(values)
    assert expectation.cdf(np.quantile(p @ values, [0.1, 0.7])) == pytest.approx([0.1, 0.7], abs=0.006)
    drawn = posterior.draw(rng.random((posterior.dimensions, 100_000)))
    assert drawn[-1].max() <= 0.4 + 1e-12
    assert np.cov(drawn) == pytest.approx(np.cov(p.T), abs=3e-4)
    ahead = rng.multinomial(40, p[:50]).astype(float)
    weights = np.exp(ahead @ np.log(p.T))
    assert posterior.predictive(ahead) == pytest.approx(weights @ p / weights.sum(axis=1)[:, None], abs=0.01)
    first = posterior.grouped(np.array([unit[0], 1 - unit[0]]))
    likelihoods = p[:, 0] ** 2 * (1 - p[:, 0]) ** 9
    assert first.predictive(counts(2, 9))[0] == pytest.approx(
        np.average(p[:, 0], weights=likelihoods), abs=2e-3
    )
    binomials = stats.binom.pmf(np.arange(6)[:, None], 5, p[:, 0]).mean(axis=1)
    assert posterior.count_distribution(0, 5) == pytest.approx(binomials, abs=2e-3)


@pytest.mark.parametrize("size", [2, 3, 6])
def test_a_conflict_is_narrowed_to_the_constraints_that_make_it(size):
    first, second, *_ = map(tuple, np.eye(size))
    harmless = Constraint(second, at_most=0.9)
    for pair in (
        [Constraint(first, at_least=0.6), Constraint(second, at_least=0.4)],
        [Constraint(first, at_most=0.3), Constraint(first, mean=0.3)],
        [Constraint(first, mean=0.2), Constraint(first, mean=0.3)],
    ):
        constraints = [pair[0], harmless, pair[1]]
        assert maximum_entropy(constraints, size) is None
        assert conflict(constraints, size) == [0, 2]

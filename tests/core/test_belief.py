import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import sodesk
from sodesk.core.beliefs import estimators
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.beliefs.elicit import beta_between
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import TabulatedDistribution, point

priors = st.lists(st.floats(0.2, 50), min_size=3, max_size=7).map(np.array)


def far_from(line, samples):
    """The largest gap between a distribution function and that of some samples."""
    x = np.quantile(samples, np.linspace(0.02, 0.98, 25))
    return np.abs(line.cdf(x + 1e-12) - (samples[:, None] <= x + 1e-12).mean(axis=0)).max()


@given(priors, st.integers(1, 2))
def test_projections_and_unions_of_a_mixture_agree_with_sampling(prior, size):
    rng, spike = np.random.default_rng(0), np.full(len(prior), 1 / len(prior))
    belief = Belief.of([Dirichlet(prior), PointMass(spike)], len(prior), [3, 1])
    samples = np.vstack([rng.dirichlet(prior, 30_000), np.tile(spike, (10_000, 1))])[:, :size].sum(axis=1)
    inside = np.arange(len(prior)) < size
    assert far_from(belief.event(*range(size)), samples) < 0.012
    assert far_from(belief.grouped(np.array([~inside, inside]) * 1.0).event(0), 1 - samples) < 0.012


@given(priors, priors)
def test_refinement_sum_difference_and_maximum_agree_with_sampling(first, second):
    rng = np.random.default_rng(0)
    values = np.arange(len(second)) - 1.5
    x, y = Belief.of([Dirichlet(first)], len(first)).event(0), Dirichlet(second).expectation(values)
    xs, ys = rng.dirichlet(first, 30_000)[:, 0], rng.dirichlet(second, 30_000) @ values
    found = [calculus.multiply(x, y), calculus.add(x, y), calculus.subtract(x, y), calculus.Maximum([x, y])]
    for line, samples in zip(found, [xs * ys, xs + ys, xs - ys, np.maximum(xs, ys)], strict=True):
        assert far_from(line, samples) < 0.013
    assert calculus.probability_at_least(x, y).value == pytest.approx((xs >= ys).mean(), abs=0.012)


def test_at_least_and_a_range_count_the_whole_of_an_atom():
    two = TabulatedDistribution.of_points(np.array([0.3, 0.7]), np.ones(2))
    assert calculus.probability_at_least(point(0.1 + 0.2), two).value == pytest.approx(0.5)
    assert two.probability_between(0.1 + 0.2, 0.7) == 1


def test_the_heuristic_is_exact_for_two_outcomes_and_has_the_form_of_equation_10():
    coin, x = Belief.of([Dirichlet(np.array([3.0, 2]))], 2), np.linspace(1, 4, 7)
    assert coin.heuristic(np.array([5.0, 0])).cdf(x) == pytest.approx(stats.beta(3, 2, scale=5).cdf(x))
    # With each event Beta(1, 2), the guesses run from 4.5 down to 0, from 3 to 3, and from 1.5 up to 6.
    guess = Belief.of([Dirichlet(np.ones(3))], 3).heuristic(np.array([0.0, 3, 6]))
    wanted = (stats.beta(1, 2).sf((4.5 - x) / 4.5) + (x >= 3) + stats.beta(1, 2).cdf((x - 1.5) / 4.5)) / 3
    assert guess.cdf(x) == pytest.approx(wanted)


def test_the_next_trials_are_beta_binomial():
    assert Belief.of([Dirichlet(np.array([2, 3.5, 4]))], 3).count_distribution(1, 30) == pytest.approx(
        stats.betabinom(30, 3.5, 6).pmf(range(31))
    )


@given(st.floats(0, 0.9), st.floats(0.001, 0.5), st.floats(0.3, 0.99))
def test_a_said_range_holds_the_said_mass(low, width, sure):
    low = round(low, 3)
    beta = stats.beta(*beta_between(low, high := min(1, low + width), sure))
    assert beta.cdf(high) - beta.cdf(low) == pytest.approx(sure, abs=1e-6)


def test_the_estimator_experiment():
    assert -np.diff(estimators.exact_distances(2), axis=0)[0, :3] == pytest.approx(
        [0.25, 0.1358, 0.0612], abs=5e-5
    )
    for n in (2, 5, 100):
        assert estimators.simulated_distances(n, 1) == pytest.approx(estimators.exact_distances(n), rel=0.2)


@pytest.mark.parametrize(
    ("example", "name", "outcome", "wanted"),
    [
        ("kerrich", "Kerrich", 0, (0.497, 0.516)),
        ("famous-dice", "Wolf's white die", 5, (0.191, 0.202)),
        ("famous-dice", "Weldon's dice", 0, (0.3361, 0.3394)),
        ("famous-coins", "Bartoš: same side", 0, (0.5060, 0.5094)),
        ("famous-coins", "thumbtack", 0, (0.631, 0.666)),
    ],
)
def test_the_real_experiments(example, name, outcome, wanted):
    assert sodesk.evaluate(sodesk.load(example)).get("beliefs", name, "interval95", outcome) == pytest.approx(
        wanted, abs=5e-4
    )

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, Interval, PointMass
from sodesk.core.distributions import calculus
from sodesk.core.distributions.contour import dirichlet_cdf
from sodesk.core.distributions.distribution import TabulatedDistribution, point

weights = st.floats(-3, 9).map(lambda power: 10**power)


def mean_of(prior, values):
    return Dirichlet(np.array(prior, dtype=float)).expectation(np.array(values, dtype=float))


@given(weights, weights)
def test_the_contour_gives_the_beta_distribution(a, b):
    x = special.betaincinv(b, a, np.linspace(0.01, 0.99, 9)).clip(1e-12, 1 - 1e-12)
    assert dirichlet_cdf(np.array([a, b]), np.array([0.0, 1.0]), x) == pytest.approx(
        special.betainc(b, a, x), abs=1e-8
    )


@pytest.mark.parametrize("prior", [(1, 1, 1), (0.3, 2, 0.6), (4, 1002, 3), (40, 55, 70)])
@pytest.mark.parametrize("x", [0.3, 1.02, 2.4])
def test_the_contour_agrees_with_conditioning_on_one_outcome(prior, x):
    a, b, c = prior

    def below(level):
        top = stats.beta.ppf(level, c, a + b)
        return special.betainc(b, a, np.clip((x - 5 * top) / (1 - top), 0, 1))

    wanted = integrate.quad(below, 0, stats.beta.cdf(x / 5, c, a + b), limit=200, epsabs=1e-9)[0]
    assert mean_of(prior, [0, 1, 5]).cdf(np.array([x]))[0] == pytest.approx(wanted, abs=1e-7)


def test_the_contour_changes_side_where_the_spin_reverses():
    prior = np.array([4.98616636e-02, 5.18347112e03, 10.301353, 1.41110841e-01, 34.1025319])
    values = np.array([-32.87668283, -0.09355305, 16.62777651, 21.93764294, 21.93846176])
    left, middle, right = dirichlet_cdf(prior, values, np.array([-1e-3, 0, 1e-3]))
    assert middle == pytest.approx(np.sqrt(left * right), rel=0.01)  # the tail is nearly exponential


@given(
    st.lists(st.tuples(weights, st.integers(-50, 50)), min_size=2, max_size=6, unique_by=lambda pair: pair[1])
)
def test_equation_9_has_the_moments_of_the_dirichlet(pairs):
    prior, values = np.array(pairs).T
    table = mean_of(prior, values).table
    centred = values - values @ prior / prior.sum()
    variance = centred @ stats.dirichlet(prior).cov() @ centred
    assert table.mean == pytest.approx(values @ stats.dirichlet(prior).mean(), abs=1e-3 * variance**0.5)
    assert table.variance == pytest.approx(variance, rel=0.02)


@given(st.lists(st.floats(0.3, 1e8), min_size=2, max_size=4))
def test_quantiles_invert_the_distribution_function(prior):
    line = mean_of(prior, np.arange(len(prior)) - np.argmax(prior))
    assert line.cdf(line.quantile([0.025, 0.5, 0.975])) == pytest.approx([0.025, 0.5, 0.975], abs=1e-4)


def test_an_interval_is_a_truncated_beta():
    line = Interval(0.25, 0.75, (9, 2)).expectation(np.array([1.0, 0.0]))
    beta, x = stats.beta(10, 3), np.array([0.3, 0.6, 0.74])
    assert line.cdf(x) == pytest.approx((beta.cdf(x) - beta.cdf(0.25)) / (beta.cdf(0.75) - beta.cdf(0.25)))
    assert line.mean == pytest.approx(beta.expect(lb=0.25, ub=0.75, conditional=True))


def test_an_interval_survives_data_far_outside_it():
    line = Interval(0.1, 0.2, (4e6, 1e6)).expectation(np.array([1.0, 0.0]))
    # So near the end, the density is exponential with the log-likelihood's slope.
    assert 0.2 - line.mean == pytest.approx(1 / (4e6 / 0.2 - 1e6 / 0.8), rel=1e-4)


def test_a_mixture_is_updated_by_bayes_rule():
    belief = Belief.of([PointMass(np.array([0.5, 0.5])), Dirichlet(np.ones(2))], 2, [9, 1]).updated(
        np.array([14.0, 4])
    )
    fair, anything = 9 * 0.5**18, special.beta(15, 5)
    assert belief.weights[0] == pytest.approx(fair / (fair + anything))
    assert belief.event(0).quantile(0.025)[0] == 0.5


def test_an_urn_that_was_all_but_ruled_out_comes_back():
    belief = Belief.of([PointMass(np.array([0.9, 0.1])), PointMass(np.array([0.1, 0.9]))], 2, [1, 1])
    assert belief.updated(np.array([5000.0, 0])).updated(np.array([0, 5000.0])).weights == pytest.approx(
        [0.5, 0.5]
    )


def test_huge_weights_keep_their_digits_in_a_sequence():
    chance = Belief.of([Dirichlet(np.array([1e11, 3e11]))], 2).log_marginal_likelihood(np.array([1.0, 1.0]))
    assert np.exp(chance) == pytest.approx(0.25 * 3e11 / (4e11 + 1), rel=1e-12)


UNIFORM = mean_of([1, 1], [0, 1])


def test_sums_products_and_maxima_of_uniforms_have_their_textbook_forms():
    x = np.array([0.05, 0.3, 0.8])
    assert calculus.add(UNIFORM, UNIFORM).cdf(x) == pytest.approx(x**2 / 2, abs=1e-5)
    assert calculus.subtract(UNIFORM, UNIFORM).cdf(x) == pytest.approx(1 - (1 - x) ** 2 / 2, abs=1e-5)
    assert calculus.multiply(UNIFORM, UNIFORM).cdf(x) == pytest.approx(x - x * np.log(x), abs=1e-4)
    assert calculus.Maximum([UNIFORM, UNIFORM, UNIFORM]).mean == pytest.approx(0.75)


def test_a_maximum_keeps_an_atom():
    highest = calculus.Maximum([UNIFORM, point(0.4)])
    assert (highest.atoms, highest.masses) == (pytest.approx([0.4]), pytest.approx([0.4]))
    assert calculus.add(highest, point(1.0)).mean == pytest.approx(1.58, abs=1e-5)


def test_ties_are_shared_in_the_chance_of_being_best():
    shares = calculus.probability_best([point(0.3), point(0.1 + 0.2), UNIFORM])
    assert [share.value for share in shares] == pytest.approx([0.15, 0.15, 0.7], abs=1e-6)


@pytest.mark.parametrize(
    "priors", [[(0.01, 0.02), (0.5, 0.5), (3, 1)], [(2e6, 1e6), (2.001e6, 1e6), (4, 1002)]]
)
def test_evpi_of_three_alternatives_is_exact(priors):
    betas = [stats.beta(*prior) for prior in priors]
    cuts = np.unique(
        np.concatenate([[0, 1], *(beta.ppf([1e-9, 0.01, 0.5, 0.99, 1 - 1e-9]) for beta in betas)])
    )
    pieces = [
        integrate.quad(lambda x: 1 - np.prod([b.cdf(x) for b in betas]), *ends)[0]
        for ends in np.c_[cuts[:-1], cuts[1:]]
    ]
    gain = calculus.expected_gain([mean_of(prior, [1, 0]) for prior in priors], 0.0)
    assert abs(gain.value - sum(pieces)) <= gain.error + 1e-9
    assert gain.error < 1e-6


def test_samples_that_repeat_become_an_atom():
    table = TabulatedDistribution.of_samples(
        np.random.default_rng(0).random((8, 4096)).clip(0.25), np.ones((8, 4096))
    )
    assert (table.atoms, table.masses) == (pytest.approx([0.25]), pytest.approx([0.25], abs=0.01))


def test_the_smallest_weights_act_as_the_corners():
    assert mean_of([1e-12, 2e-12, 1e-12], [0, 1, 5]).cdf(np.array([0.5, 3])) == pytest.approx(
        [0.25, 0.75], abs=1e-8
    )


def test_mass_piled_against_zero_is_still_ordered():
    # Near 0, P(X <= x) = x^a, so X beats Y with probability a / (a + b).
    share = calculus.probability_best([mean_of([1, 0.02], [0, 1]), mean_of([1, 0.04], [0, 1])])[0]
    assert abs(share.value - 1 / 3) <= share.error < 2e-3

"""Each route to EVSI and the search for the best size, against SciPy's distributions and brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats

from sodesk.core.information.samples import counts
from sodesk.core.information.samples.curve import sample_curve
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.information.samples.quadrature import by_quadrature
from sodesk.core.information.samples.simulation import by_simulation, evsi_bound, shift_moments
from sodesk.core.information.samples.sizes import Tariff, best_size, size_worth
from sodesk.core.information.samples.study import Study
from sodesk.core.numbers import Estimate
from tests.core.information_problems import bet, decision, draw, fixed, problem_of


def listed(trials, outcomes):
    return np.array([each for each in product(range(trials + 1), repeat=outcomes) if sum(each) == trials])


def posterior_means(prior, values, trials):
    """The mean of p.V after each possible sample, and that sample's probability."""
    if len(prior) == 2:
        first = np.arange(trials + 1)
        samples = np.column_stack([first, trials - first])
    else:
        samples = listed(trials, len(prior))
    probabilities = stats.dirichlet_multinomial.pmf(samples, prior, trials)
    return (samples + prior) @ values / (sum(prior) + trials), probabilities


def evsi_of_bet(prior, values, sure, trials):
    means, probabilities = posterior_means(prior, values, trials)
    kept = means if means @ probabilities > sure else sure
    return (np.maximum(means, sure) - kept) @ probabilities


def test_all_counts_are_listed_once():
    assert counts.all_counts(4, 4).tolist() == listed(4, 4).tolist()


@pytest.mark.parametrize(
    "prior", [(2, 3), (0.3, 5), (5, 0.3), (300, 0.3), (300, 700), (3e6, 7e6), (30, 1e7), (1e7, 30)]
)
def test_likely_samples_are_a_quadrature_rule(prior):
    trials = 100_000
    samples = counts.likely_samples(bet(prior, [1, 0], 0.5), "b", trials, 400)
    assert (samples.counts.sum(axis=0) == trials).all() and samples.counts.min() >= 0
    mean = samples.counts[0] @ samples.probabilities
    truth = stats.betabinom(trials, *prior)
    assert mean == pytest.approx(truth.mean(), abs=0.003 * truth.std())
    assert (samples.counts[0] - mean) ** 2 @ samples.probabilities == pytest.approx(truth.var(), rel=0.003)
    assert samples.probabilities[[0, -1]] == pytest.approx(
        truth.pmf(samples.counts[0, [0, -1]]), rel=0.01, abs=1e-9
    )


@pytest.mark.parametrize(
    ("trials", "p"), [(30, 0.2), (30, 0.9), (4000, 0.0002), (4000, 0.011), (4000, 0.989), (100, 0.45)]
)
def test_binomial_quantiles_are_nearly_always_exact(trials, p):
    levels = (np.arange(20_000) + 0.5) / 20_000
    found = counts.binomial_quantile(levels, np.full(len(levels), float(trials)), np.full(len(levels), p))
    exact = np.searchsorted(stats.binom.cdf(np.arange(trials + 1), trials, p), levels)
    assert np.abs(found - exact).mean() < 0.001


def test_multinomial_counts_have_their_means():
    probabilities = np.tile([[0.2], [0.5], [0.3]], 1024)
    uniform = stats.qmc.Sobol(2, rng=0).random(1024).T
    found = counts.multinomial_counts(probabilities, 50, uniform)
    assert found.mean(axis=1) == pytest.approx([10, 25, 15], abs=0.02)


@pytest.mark.parametrize(("prior", "values"), [([2, 3], [100, -10]), ([1, 3, 2], [100, 40, -10])])
def test_every_route_gives_the_evsi_of_a_bet(prior, values):
    problem = bet(prior, values, 30)
    wanted = [evsi_of_bet(prior, values, 30, trials) for trials in range(1, 9)]
    assert sample_curve(problem, "b", 8) == pytest.approx(wanted)
    assert sample_curve(problem, "b", 1) == pytest.approx(wanted[:1])
    assert evsi(problem, "b", 8).value == pytest.approx(wanted[-1])
    assert Study(problem, "b").net(5, paid=2).value == pytest.approx(wanted[4] - 2)
    simulated = by_simulation(replace(problem, rough=True), ["b"], 8)
    assert simulated.value == pytest.approx(wanted[-1], abs=simulated.error)
    assert simulated.error < 0.03 * simulated.value


def test_a_simulation_meets_the_counts_at_either_end():
    for prior, sure in product([(2, 3), (20, 30)], [28, 40]):
        found = by_simulation(replace(bet(prior, [100, -10], sure), rough=True), ["b"], 40)
        assert found.value == pytest.approx(evsi_of_bet(prior, [100, -10], sure, 40), abs=found.error)


@pytest.mark.parametrize(("prior", "most"), [([3e5, 7e5], 100), ([300, 700], 500)])
def test_the_curve_stays_within_the_range_of_floating_point(prior, most):
    found = sample_curve(bet(prior, [100, 0], 30), "b", most)
    assert found[[0, -1]] == pytest.approx([evsi_of_bet(prior, [100, 0], 30, n) for n in (1, most)], rel=1e-5)


def test_a_study_of_one_trial_of_many_and_of_several_beliefs():
    problem = bet([2, 3], [100, -10], 30)
    assert evsi(problem, "b", 1).value == pytest.approx(evsi_of_bet([2, 3], [100, -10], 30, 1))
    assert Study(problem, "b").net(200).value == pytest.approx(evsi_of_bet([2, 3], [100, -10], 30, 200))
    nodes = {"a": draw("p", ("b", 100), ("b", -10)), "b": draw("q", 50, 5)}
    both = problem_of({"p": [2, 3], "q": [4, 2]}, root=decision("a", 65), **nodes)
    a, p = posterior_means([2, 3], [100, -10], 3)
    b, q = posterior_means([4, 2], [50, 5], 3)
    assert Study(both, "pq").net(3).value == pytest.approx(p @ np.add.outer(a, b).clip(65) @ q - 69)
    assert by_quadrature(both, ["p", "q"], 3) is None


@pytest.mark.parametrize("sure", [10, 30, 60, 90])
def test_a_quadrature_that_skips_counts_is_within_its_error(sure):
    found = by_quadrature(replace(bet([2, 3], [100, -10], sure), rough=True), ["b"], 30_000)
    assert found.value == pytest.approx(evsi_of_bet([2, 3], [100, -10], sure, 30_000), abs=found.error)


def test_a_vast_sample_is_worth_the_true_probabilities_of_a_belief_that_is_drawn_often():
    nodes = {f"n{step}": draw("b", f"n{step + 1}" if step < 5 else 100, 0) for step in range(6)}
    problem = problem_of({"b": [1, 1]}, root=decision("n0", 20), **nodes)
    even = 0.2 ** (1 / 6)
    assert evsi(problem, "b", 10**8).value == pytest.approx(
        100 * (1 - even**7) / 7 - 20 * (1 - even), rel=1e-4
    )


def test_a_quadrature_states_its_error():
    found = by_quadrature(replace(bet([2, 3], [100, -10], 30), rough=True), ["b"], 20_000)
    assert found.value == pytest.approx(evsi_of_bet([2, 3], [100, -10], 30, 20_000), abs=found.error)
    assert 0 < found.error < 1e-3 * found.value
    assert by_quadrature(bet([2, 3], [100, -10], 30), ["b"], 20).error == 0
    unskipped = by_quadrature(bet([3e5, 7e5], [100, 0], 30), ["b"], 20_000)
    assert unskipped.value == pytest.approx(
        evsi_of_bet([3e5, 7e5], [100, 0], 30, 20_000), abs=unskipped.error
    )


@pytest.mark.parametrize("sure", [0, 33, 40])
def test_a_quadrature_of_separate_options(sure):
    nodes = {"a": draw("p", 100, -10), "b": draw("q", 50, 5), "c": draw("q", -10, 100)}
    problem = problem_of({"p": [2, 3], "q": [4, 2]}, root=decision("a", "b", "c", sure), **nodes)
    a, p = posterior_means([2, 3], [100, -10], 12)
    b, q = posterior_means([4, 2], [50, 5], 12)
    c, _ = posterior_means([4, 2], [-10, 100], 12)
    best = np.maximum.outer(a, np.maximum(b, c)).clip(sure)
    assert by_quadrature(problem, ["p", "q"], 12).value == pytest.approx(p @ best @ q - problem.value)


def test_the_moments_of_a_posterior_mean():
    prior = [1, 3, 2]
    values = np.array([100, 40, -10])
    means, probabilities = posterior_means(prior, values, 7)
    shifts = means - means @ probabilities
    found = shift_moments(bet(prior, values.tolist(), 0).beliefs["b"].dirichlet, values, 7)
    assert found == pytest.approx((shifts**2 @ probabilities, shifts**4 @ probabilities))


def test_the_bound_on_evsi_is_a_fourth_moment():
    nodes = {"a": draw("p", 100, -10), "b": draw("q", 70, 10)}
    problem = problem_of({"p": [20, 30], "q": [40, 20]}, root=decision("a", "b", 20), **nodes)
    a, p = posterior_means([20, 30], [100, -10], 5)
    b, q = posterior_means([40, 20], [70, 10], 5)
    wanted = 27 / 256 * (p @ np.subtract.outer(a - 34, b - 50) ** 4 @ q / 16**3 + (b - 50) ** 4 @ q / 30**3)
    assert evsi_bound(problem, ["p", "q"], 5) == pytest.approx(wanted)
    assert evsi(problem, "pq", 5).value < wanted


def test_there_is_no_bound_for_two_draws_or_a_later_choice():
    nodes = {"a": draw("p", 100, -10), "twice": draw("p", "a", 0), "luck": fixed([0.5, 0.5], "later", 0)}
    for end in ("twice", "luck"):
        problem = problem_of({"p": [20, 30]}, root=decision(50, end), later=decision("a", 35), **nodes)
        assert evsi_bound(problem, ["p"], 5) == np.inf


def test_a_sample_that_changes_no_choice_has_the_bound_as_its_error():
    problem = replace(bet([1000, 3000, 2000], [100, 40, -10], 20), rough=True)
    found = by_simulation(problem, ["b"], 10)
    assert (found.value, found.error) == (0, pytest.approx(evsi_bound(problem, ["b"], 10)))


class KnownStudy:
    """n trials gain 100 n / (n + 50), give or take an error."""

    is_slow = False

    def __init__(self, error=0.0):
        self.error = error

    def net(self, trials, paid=0.0, rough=True):
        gain = 100 if trials is None else 100 * trials / (trials + 50)
        return Estimate(gain - paid, self.error, sampled=bool(self.error))


@pytest.mark.parametrize(
    "tariff", [Tariff(0, 0.3), Tariff(7, 0.05), Tariff(1, 1.1), Tariff(0, 1.9), Tariff(60, 0.3)]
)
def test_the_best_size_is_the_best_of_all(tariff):
    nets = [0, *(100 * n / (n + 50) - tariff.fixed - tariff.per_trial * n for n in range(1, 3000))]
    found = best_size(KnownStudy(), tariff)
    assert (found.trials, found.is_exact) == (np.argmax(nets), True)
    assert (found.net.value, found.at_most) == pytest.approx((max(nets), max(nets)))
    assert (found.pays, found.cannot_pay) == (max(nets) > 0, max(nets) == 0)


@pytest.mark.parametrize(("error", "per_trial"), [(0, 0.0001), (0.5, 0.05), (5, 1.9), (0.1, 1.5)])
def test_a_size_that_is_not_proved_best_has_a_bound(error, per_trial):
    sizes = np.arange(30_000)
    best = (100 * sizes / (sizes + 50) - per_trial * sizes).max()
    found = best_size(KnownStudy(error), Tariff(0, per_trial))
    assert not found.is_exact
    assert best - 0.01 < found.net.value <= best
    assert best + error <= found.at_most < best + error + 1


def test_a_trial_that_just_repays_its_cost_is_not_bought():
    found = best_size(KnownStudy(), Tariff(0, 100 / 51))
    assert (found.trials, found.cannot_pay, found.is_exact) == (0, True, True)


def test_an_unlucky_sample_does_not_stretch_the_range_to_the_largest_size():
    class UnluckyStudy(KnownStudy):
        def net(self, trials):
            gain = super().net(trials)
            return gain if trials is None else Estimate(0.8 * gain.value, 30, sampled=True)

    assert size_worth(UnluckyStudy(), 0.9, 10) == 500


def test_the_size_that_is_worth_nearly_all():
    assert size_worth(KnownStudy(), 0.9, 10) == 500
    assert size_worth(KnownStudy(12), 0.9, 10) == 200
    assert size_worth(KnownStudy(), 0.01, 10) == 10
    assert size_worth(KnownStudy(), 1, 10) >= 1_000_000

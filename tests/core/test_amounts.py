"""Amounts against SciPy's distributions, plain quadrature and the normal-normal closed forms."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, special, stats

import sodesk
from sodesk.core.amounts.amount import Measurements
from sodesk.core.amounts.diagnostics import chance_of_lower_mean, share_of_mean_above
from sodesk.core.amounts.families import Beta, Gamma, Lognormal, Normal, Triangular, Uniform
from sodesk.core.amounts.joint import JointAmounts

FAMILIES = {
    "lognormal": (Lognormal(1, 1.5), stats.lognorm(1.5, scale=np.e)),
    "gamma": (Gamma(3, 6), stats.gamma(3, scale=2)),
    "piled gamma": (Gamma(0.2, 1), stats.gamma(0.2, scale=5)),
    "narrow gamma": (Gamma(1e4, 1), stats.gamma(1e4, scale=1e-4)),
    "beta": (Beta(2, 5), stats.beta(2, 5)),
    "rare share": (Beta(1, 1e5), stats.beta(1, 1e5)),
    "pert": (Beta.pert(2, 5, 11), stats.beta(7 / 3, 11 / 3, 2, 9)),
    "uniform": (Uniform(-3, 7), stats.uniform(-3, 10)),
    "triangle": (Triangular(400, 520, 900), stats.triang(0.24, 400, 500)),
    "ramp": (Triangular(0, 0, 1), stats.triang(0)),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_has_scipys_moments_and_quantiles_far_into_its_tails(name):
    ours, theirs = FAMILIES[name]
    scores = np.array([-7, -4, -1.3, 0.001, 0.7, 3, 7])
    wanted = np.where(scores < 0, theirs.ppf(special.ndtr(scores)), theirs.isf(special.ndtr(-scores)))
    assert (ours.mean, ours.sd) == pytest.approx((theirs.mean(), theirs.std()))
    assert ours.at_scores(scores) == pytest.approx(wanted, rel=2e-5)
    assert ours.at_scores(scores[1:-1]) == pytest.approx(wanted[1:-1], abs=1e-5 * ours.sd)
    assert ours.scores_of(wanted[1:-1]) == pytest.approx(scores[1:-1], abs=1e-4)


@pytest.mark.parametrize("name", ["lognormal", "gamma", "beta", "pert", "uniform", "triangle"])
@pytest.mark.parametrize(("distance", "error"), [(0.5, 0.7), (-0.4, 0.01), (6, 0.3), (-9, 0.5), (0, 50)])
def test_a_posterior_is_that_of_plain_quadrature(name, distance, error):
    """The measurements lie so many standard deviations from the mean, which may be out of bounds."""
    prior, theirs = FAMILIES[name]
    mean = prior.mean + distance * prior.sd
    noise = error * prior.sd
    posterior = prior.updated(Measurements(mean, 4, 2 * noise))
    edges = np.unique([*posterior.at_scores(np.linspace(-7, 7, 57))])
    x = np.concatenate([np.linspace(a, b, 200, endpoint=False) for a, b in pairwise(edges)])
    logs = theirs.logpdf(x) + stats.norm.logpdf(mean, x, noise)
    density = np.exp(logs - logs.max())
    below = integrate.cumulative_simpson(density, x=x, initial=0)
    wanted_mean = integrate.simpson(density * x, x=x) / below[-1]
    wanted_sd = np.sqrt(integrate.simpson(density * (x - wanted_mean) ** 2, x=x) / below[-1])
    wanted = [wanted_mean, wanted_sd, *np.interp([0.025, 0.975], below / below[-1], x)]
    assert [posterior.mean, posterior.sd, *posterior.interval()] == pytest.approx(
        wanted, abs=1e-5 * wanted_sd
    )


def test_a_posterior_with_two_peaks_keeps_both():
    prior = Lognormal(0, 0.5)
    x = np.linspace(1e-6, 100, 1_000_001)
    density = stats.lognorm.pdf(x, 0.5) * stats.norm.pdf(60, x, 7.5)
    assert np.count_nonzero(np.diff(np.sign(np.diff(density[100:]))) < 0) == 2
    assert prior.updated(Measurements(60, 1, 7.5)).mean == pytest.approx(
        x @ density / density.sum(), rel=1e-6
    )


def test_a_billion_measurements_leave_their_own_standard_error():
    posterior = Gamma(2, 10).updated(Measurements(31.4, 1e9, 5))
    assert (posterior.mean, posterior.sd) == pytest.approx((31.4, 5 / 1e9**0.5), rel=1e-6)


def test_correlated_normals_have_the_posterior_of_the_precision_form():
    rng = np.random.default_rng(0)
    for _ in range(20):
        correlation = np.corrcoef(rng.normal(size=(4, 7)))
        means = rng.normal(size=4) * 100
        sds = 10 ** rng.uniform(-2, 3, 4)
        measured = [Measurements(means[i] + sds[i], i + 1, sds[i] * rng.uniform(0.1, 3)) for i in range(3)]
        joint = JointAmounts.of_normals(list(map(Normal, means, sds)), correlation, [*measured, None])
        prior_precision = np.linalg.inv(correlation) / np.outer(sds, sds)
        gained = np.array([each.count / each.noise**2 for each in measured] + [0])
        covariance = np.linalg.inv(prior_precision + np.diag(gained))
        mean = covariance @ (prior_precision @ means + gained * [*(each.mean for each in measured), 0])
        columns = joint.factor * [[each.sd] for each in joint.marginals]
        assert [each.mean for each in joint.marginals] == pytest.approx(mean, rel=1e-6)
        assert columns @ columns.T == pytest.approx(covariance, rel=1e-6)
        assert not np.triu(columns, 1).any()


def test_a_correlation_of_one_makes_one_amount_of_two():
    joint = JointAmounts.of_normals(
        [Normal(0, 1), Normal(10, 2)], np.ones((2, 2)), [Measurements(3, 1, 1), None]
    )
    scores = joint.factor @ np.random.default_rng(1).normal(size=(2, 5))
    first, second = (each.at_scores(own) for each, own in zip(joint.marginals, scores, strict=True))
    assert second == pytest.approx(10 + 2 * first)


def test_the_diagnostics_match_closed_forms():
    assert share_of_mean_above(Lognormal(2, 1.7), 0.95) == pytest.approx(
        special.ndtr(1.7 - special.ndtri(0.95))
    )
    assert chance_of_lower_mean(Normal(0, 3), Measurements(-9, 4, 8)) == pytest.approx(
        special.ndtr(-9 / 5), abs=3e-4
    )


@pytest.mark.parametrize("family", ["normal", "lognormal", "gamma", "beta"])
def test_a_range_holds_what_it_says(family):
    amounts = {"x": {"family": family, "between": [0.02, 0.3], "sure": 0.95}}
    results = sodesk.evaluate(sodesk.from_dict({"format": 1, "amounts": amounts}))
    assert results.get("amounts", "x", "interval95") == pytest.approx([0.02, 0.3], abs=1e-6)


def test_a_tree_on_one_measured_normal_amount_has_the_closed_forms():
    """With the unit normal loss L, EVPI = s L(|m| / s), and EVSI is the same for the sd of the posterior mean."""
    amounts = {"gain": {"mean": 0, "sd": 30, "noise": 80, "observations": [10, {"mean": 30, "count": 3}]}}
    nodes = {"pick": {"decision": [{"label": "go", "value": "gain"}, {"label": "stay"}]}}
    scenario = sodesk.from_dict(
        {"format": 1, "amounts": amounts, "trees": {"t": {"root": "pick", "nodes": nodes}}}
    )
    results = sodesk.evaluate(scenario, trials=[10])
    variance = 1 / (1 / 900 + 4 / 6400)
    mean = variance * 100 / 6400

    def gain(sd):
        return sd * (stats.norm.pdf(mean / sd) - mean / sd * stats.norm.sf(mean / sd))

    assert results.get("amounts", "gain", "mean") == pytest.approx(mean)
    assert results.get("amounts", "gain", "sd") == pytest.approx(variance**0.5)
    wanted = {
        ("value",): mean,
        ("evpi",): gain(variance**0.5),
        ("evppi", "gain"): gain(variance**0.5),
        ("evsi", "gain", "10"): gain(variance / (variance + 640) ** 0.5),
    }
    for path, value in wanted.items():
        found = results.get("trees", "t", *path)
        assert found["value"] == pytest.approx(value, abs=found["error"] + 1e-9), path
        assert found["error"] < 0.002 * wanted["evpi",]

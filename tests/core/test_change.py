"""Beliefs whose true probabilities may change, against every way of cutting the record, and against simulation."""

from itertools import pairwise, product

import numpy as np
import pytest
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.change import ChangeFilter, one_change
from sodesk.core.beliefs.components import Dirichlet, Interval, PointMass
from sodesk.core.beliefs.record import Record
from sodesk.core.distributions.beta_mixture import BetaMixture
from sodesk.core.distributions.distribution import Mixture
from tests.reference_change import plain_filter, simulate

FLAT = Belief.of([Dirichlet(np.ones(2))], 2)
PRIORS = {
    "flat": FLAT,
    "sparse": Belief.of([Dirichlet(np.array([0.01, 3.0]))], 2),
    "interval": Belief.of([Interval(0.2, 0.9)], 2),
    "mixture": Belief.of([PointMass(np.array([0.5, 0.5])), Dirichlet(np.ones(2))], 2, [9, 1]),
    "two-headed": Belief.of([PointMass(np.array([1.0, 0])), PointMass(np.array([0.3, 0.7]))], 2, [1, 1]),
}
BATCHES = np.array([[1, 0], [3, 0], [0, 0], [0, 1], [2, 7], [1, 0], [6, 0], [1, 0]], dtype=float)


def batches(counts):
    entry, outcome = np.indices(counts.shape)
    return Record(entry.ravel(), outcome.ravel(), counts.ravel(), counts.shape[1])


def singles(outcomes, size):
    return Record(np.arange(len(outcomes)), np.asarray(outcomes, dtype=int), np.ones(len(outcomes)), size)


@pytest.mark.parametrize("scale", [1, 400])
@pytest.mark.parametrize("chance", [0.15, 1.0])
@pytest.mark.parametrize("kind", PRIORS)
def test_it_agrees_with_listing_every_set_of_changes(kind, chance, scale):
    prior = PRIORS[kind]
    counts = BATCHES * scale
    running = np.vstack([np.zeros(2), counts.cumsum(axis=0)])
    stretch_logs = prior.log_marginal_likelihood((running - running[:, None]).clip(0))
    stretch_means = prior.predictive(running[-1] - running)
    cuts = np.array(list(product([0, 1], repeat=len(counts))))
    logs = scipy.special.xlogy(cuts, chance).sum(axis=1) + scipy.special.xlogy(1 - cuts, 1 - chance).sum(
        axis=1
    )
    means = []
    for row, cut in enumerate(cuts):
        edges = [0, *(np.flatnonzero(cut) + 1), len(counts)]
        logs[row] += sum(stretch_logs[start, end] for start, end in pairwise(edges))
        means.append(stretch_means[edges[-2]])
    posterior = scipy.special.softmax(logs)

    changes = ChangeFilter(prior, batches(counts), chance)
    assert changes.changed == pytest.approx(posterior @ cuts, abs=1e-9)
    assert changes.now.belief.mean == pytest.approx(posterior @ np.array(means), abs=1e-9)


@pytest.mark.parametrize("kind", PRIORS)
def test_one_change_is_the_mean_over_the_gaps(kind):
    likelihood = PRIORS[kind].log_marginal_likelihood
    before = BATCHES.cumsum(axis=0)
    factors = np.exp(likelihood(before[:-1]) + likelihood(before[-1] - before[:-1]) - likelihood(before[-1]))
    found = one_change(PRIORS[kind], batches(BATCHES))
    assert np.exp(found.log_bayes_factor) == pytest.approx(factors.mean())
    assert found.after == 1 + np.flatnonzero(np.isclose(factors, factors.max()))[0]


def test_the_earliest_of_tied_gaps_is_named():
    assert one_change(FLAT, singles([0] * 30 + [1] * 40 + [0] * 30, 2)).after == 30


@pytest.mark.parametrize(
    ("entries", "size", "chance", "actual", "tolerance"),
    [
        (900, 2, 0.01, 0.01, 1e-10),
        (900, 6, 0.001, 0, 1e-10),
        (6000, 2, 0.001, 0, 1e-5),
        (6000, 6, 0.02, 0.002, 1e-5),
    ],
)
def test_a_long_record_agrees_with_the_plain_recursion(entries, size, chance, actual, tolerance):
    outcomes, _, _ = simulate(np.random.default_rng(entries + size), entries, actual, size)
    shares, weights, _ = plain_filter(outcomes, size, chance)
    now = ChangeFilter(Belief.of([Dirichlet(np.ones(size))], size), singles(outcomes, size), chance).now
    ends = now.events(np.eye(size)).distribution(0).quantile([0.025, 0.975])
    levels = scipy.special.betainc(weights[:, 0], weights[:, 1:].sum(axis=1), ends[:, None]) @ shares
    assert levels == pytest.approx([0.025, 0.975], abs=tolerance)
    assert now.belief.mean == pytest.approx(shares @ (weights / weights.sum(axis=1)[:, None]), abs=tolerance)
    assert len(now.belief.components) <= 128
    assert now.belief.event(0).quantile([0.025, 0.975]) == pytest.approx(ends, abs=1e-4)


@pytest.mark.parametrize(("entries", "tolerance"), [(500, 1e-9), (3000, 1e-4)])
def test_the_chances_of_change_in_a_long_record(entries, tolerance):
    outcomes, _, _ = simulate(np.random.default_rng(3), entries, 0.003, 2)
    before = plain_filter(outcomes, 2, 0.003).log_evidence
    after = plain_filter(outcomes[::-1], 2, 0.003).log_evidence
    expected = 0.003 * np.exp(before + after[::-1] - before[-1])[1:]
    changes = ChangeFilter(FLAT, singles(outcomes, 2), 0.003)
    assert changes.changed == pytest.approx(expected, abs=tolerance)
    assert changes.thorough().changed == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("chance", [0.03, 1.0])
@pytest.mark.parametrize("kind", PRIORS)
def test_the_belief_along_the_way_is_that_of_the_entries_so_far(kind, chance):
    outcomes, _, _ = simulate(np.random.default_rng(1), 130, 0.03, 2)
    changes = ChangeFilter(PRIORS[kind], singles(outcomes, 2), chance)
    for entries in (1, 50, 100, 101, 130):
        as_batches = ChangeFilter(PRIORS[kind], batches(np.eye(2)[outcomes[:entries]]), chance)
        assert changes.after(entries).belief.mean == pytest.approx(as_batches.now.belief.mean, abs=1e-9)


@pytest.mark.parametrize("scale", [0.01, 1, 30, 1e7])
def test_a_mixture_of_betas_at_many_points_is_the_sum_of_its_parts(scale):
    rng = np.random.default_rng(0)
    a, b = rng.uniform(1, 9, (2, 40)) * scale
    weights = rng.dirichlet(np.ones(40))
    x = np.append(rng.random(500), [0, 1, 1e-12, 0.5, 0.5])
    expected = scipy.stats.beta.cdf(x[:, None], a, b) @ weights
    assert BetaMixture(weights, a, b).cdf(x) == pytest.approx(expected, rel=1e-8, abs=1e-11)


@pytest.mark.parametrize("size", [2, 4])
def test_intervals_and_chances_of_change_are_calibrated(size):
    rng = np.random.default_rng(size)
    prior = Belief.of([Dirichlet(np.ones(size))], size)
    ranks = []
    said = []
    happened = []
    for _ in range(1500):
        outcomes, changes, truth = simulate(rng, 60, 0.04, size)
        found = ChangeFilter(prior, singles(outcomes, size), 0.04)
        ranks.append(found.now.events(np.eye(size)).distribution(0).cdf(truth[:1])[0])
        said.extend(found.changed)
        happened.extend(changes)
    assert np.mean(np.abs(np.array(ranks) - 0.5) < 0.475) == pytest.approx(0.95, abs=0.02)
    assert scipy.stats.kstest(ranks, "uniform").pvalue > 0.01
    bins = np.digitize(said, [0.02, 0.05, 0.15, 0.4])
    expected = np.bincount(bins, said)
    assert (np.abs(np.bincount(bins, happened) - expected) < 3.5 * np.sqrt(expected)).all()


@pytest.mark.parametrize(
    ("a", "b"), [([1, 40], [1, 9]), ([0.01, 3], [2, 0.5]), ([1e6, 9e6], [9e6, 1e6]), ([1, 5e4], [1, 1e9])]
)
def test_a_mixture_of_betas_gives_its_levels_back(a, b):
    weights = np.array([0.03, 0.97])
    ends = BetaMixture(weights, np.array(a, dtype=float), np.array(b, dtype=float)).quantile(
        [0.025, 0.5, 0.975]
    )
    assert scipy.stats.beta.cdf(ends[:, None], a, b) @ weights == pytest.approx([0.025, 0.5, 0.975], abs=1e-8)


def test_many_components_as_one_array_agree_with_them_one_by_one():
    rng = np.random.default_rng(0)
    parts = [Dirichlet(each) for each in rng.uniform(1, 300, (12, 2))]
    belief = Belief.of(parts, 2, rng.random(12).tolist())
    counts = np.array([[0.0, 0], [5, 9]])
    joint = belief.weights * np.exp([[each.log_marginal_likelihood(row) for each in parts] for row in counts])
    means = np.array([[each.predictive(row) for each in parts] for row in counts])
    expected = (joint[..., None] * means).sum(axis=1) / joint.sum(axis=1)[:, None]
    assert belief.predictive(counts) == pytest.approx(expected)

    values = np.array([-4.0, 6])
    whole = belief.expectation(values).affine(-2, 1)
    apart = Mixture(belief.weights, [each.expectation(1 - 2 * values) for each in parts])
    x = np.linspace(-12, 10, 50)
    assert whole.cdf(x) == pytest.approx(apart.cdf(x))
    assert (whole.mean, whole.sd) == pytest.approx((apart.mean, apart.sd))
    uniform = (np.arange(10_000)[None] + 0.5) / 10_000
    assert belief.draw(uniform).mean(axis=1) == pytest.approx(belief.mean, abs=1e-4)

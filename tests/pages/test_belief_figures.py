"""A belief's pages as functions, and the density of a large mixture."""

import numpy as np
import pytest
from scipy import stats

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.drawing.triangle import TriangleDensity
from sodesk.pages.beliefs.kind import KIND
from sodesk.scenario.models import Scenario

SCENARIO = Scenario.model_validate(
    {
        "format": 1,
        "beliefs": {
            "coin": {"outcomes": ["heads", "tails"], "observations": ["heads", {"heads": 6, "tails": 3}]}
        },
    }
)


def page_of(page, **settings):
    page_type = KIND.named(page)
    return page_type.make(SCENARIO, "coin", page_type.settings().changed(settings))


@pytest.mark.parametrize(
    ("page", "settings", "a", "b"),
    [("estimate", {}, 8, 4), ("prior", {}, 1, 1), ("timeline", {"entry": 1}, 2, 1)],
)
def test_the_figures_are_those_of_the_beta_distribution(page, settings, a, b):
    expected = [a + b - 2, a / (a + b), *stats.beta.ppf([0.025, 0.975], a, b)]
    assert list(page_of(page, **settings).figures.values()) == pytest.approx(expected)


def test_a_forecast_sets_the_beta_binomial_against_the_binomial():
    tails = [0.025, 0.975]
    expected = [100 / 3, *stats.betabinom.ppf(tails, 100, 4, 8), 1 / 3, *stats.binom.ppf(tails, 100, 1 / 3)]
    assert list(page_of("predict", counted=1, trials=100).figures.values()) == pytest.approx(expected)


def test_a_range_may_be_given_either_way_round():
    figures = page_of("calculus", range=(0.7, 0.5)).figures
    expected = stats.beta.cdf(0.7, 8, 4) - stats.beta.cdf(0.5, 8, 4)
    assert figures["the probability of the range from 50% to 70%"] == pytest.approx(expected)


def density(components, seen, floor=0.0):
    prior = Belief.of(
        [Dirichlet(np.array([20.0 + i, 20, 20])) for i in range(components)], 3, [1] * components
    )
    return TriangleDensity(prior, np.full(3, float(seen)), np.eye(3), np.full(3, floor), 1 - 3 * floor)


def test_a_large_mixture_does_not_glide():
    assert density(1, 4).between(density(1, 0), 0.5).seen.tolist() == [2, 2, 2]
    large = density(10, 4)
    assert large.between(density(10, 0), 0.5) is large


def test_a_pinned_large_mixture_keeps_its_contours_in_another_frame():
    zoomed = density(10, 0, floor=0.1)
    ghost = density(10, 0).ghost([zoomed])
    for (_, moved), (_, computed) in zip(ghost.contours, zoomed.contours, strict=True):
        assert moved.min(axis=0) == pytest.approx(computed.min(axis=0), abs=0.003)
        assert moved.max(axis=0) == pytest.approx(computed.max(axis=0), abs=0.003)

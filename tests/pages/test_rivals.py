"""The page Other theories, against playing out every sequence of trials in exact fractions; and two lessons' figures."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

import sodesk
from sodesk.pages.lessons.slides import slide_of, steps_of
from tests.reference import scenario_of


def page_of(belief, **settings):
    return sodesk.evaluate(scenario_of(beliefs={"b": belief})).page("beliefs.b", "rivals", **settings)


def play(trials, counts, weights, price, caution, learning):
    """By theory, the side that it takes in each trial, which is 1 if the first outcome comes."""
    sides = []
    for t in range(len(trials)):
        seen = trials[:t] if learning else ()
        k = counts[0] + sum(seen)
        m = sum(counts) + len(seen)
        share = Fraction(k, m) if m else price
        first_order = Fraction(counts[0] + weights[0], sum(counts) + sum(weights))
        second_order = Fraction(k + weights[0], m + sum(weights))
        lowers = [share, first_order, Fraction(k, m + caution), second_order]
        uppers = [share, first_order, Fraction(k + caution, m + caution), second_order]
        sides.append([(lower > price) - (upper < price) for lower, upper in zip(lowers, uppers, strict=True)])
    return np.array(sides).T


def urn_probability(trials, hits, misses):
    probability = 1.0
    for trial in trials:
        probability *= (hits if trial else misses) / (hits + misses)
        hits += trial
        misses += 1 - trial
    return probability


@pytest.mark.parametrize("world", ["belief", "flat", "fixed", "informed"])
@pytest.mark.parametrize("seed", range(10))
def test_the_winnings_agree_with_playing_every_sequence(seed, world):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(2, 5))
    counts = (rng.integers(0, 3, size) * (seed % 3 > 0)).tolist()
    weights = rng.integers(1, 4, size).tolist()
    price = Fraction(int(rng.choice([20, 25, 40, 50])), 100)
    caution = int(rng.integers(1, 3))
    truth = float(rng.choice([0, 0.3, 0.5, 0.9]))
    learning = seed != 4
    outcomes = list("abcd"[:size])
    belief = {
        "outcomes": outcomes,
        "prior": weights,
        "observations": [dict(zip(outcomes, counts, strict=True))],
    }
    page = page_of(
        belief, bets=6, price=float(price), caution=caution, truth=truth, world=world, learning=learning
    )
    moments = np.zeros((3, 4))
    for trials in itertools.product([0, 1], repeat=6):
        sides = play(trials, counts, weights, price, caution, learning)
        if world == "informed":
            sides[sides * (truth - float(price)) > 0] = 0
        posterior = np.add(counts, weights if world == "belief" else 1)
        probability = urn_probability(trials, posterior[0], posterior[1:].sum())
        if world in ("fixed", "informed"):
            probability = math.prod(truth if trial else 1 - truth for trial in trials)
        won = sides @ (np.array(trials) - float(price))
        moments += probability * np.array([won, won**2, np.abs(sides).sum(axis=1)])
    mean, square, placed = moments
    contest = page.contest
    assert list(page.figures.values()) == pytest.approx(100 * mean, abs=1e-9)
    assert contest.winnings.deviation**2 == pytest.approx(square - mean**2, abs=1e-9)
    assert contest.winnings.placed == pytest.approx(placed)
    assert contest.winners == np.flatnonzero(mean > mean.max() - 1e-12).tolist()
    if contest.is_truth_given:
        assert contest.winnings_by_truth(np.array([truth]))[:, 0] == pytest.approx(mean, abs=1e-9)
    page.prepare()


def test_the_papers_die_after_a_two_and_a_six():
    page = page_of({"outcomes": list("123456"), "observations": ["2", "6"]}, price=0.1)
    assert [tuple(row[1:3]) for row in page.tables["The four theories"].rows] == [
        ("0%", "sells"),
        ("12.5%", "buys"),
        ("0% to 50%", "no bet"),
        ("a curve about 12.5%", "buys"),
    ]


@pytest.mark.parametrize(
    ("settings", "winner"),
    [
        ({"price": 0.55}, "the second-order belief wins most"),
        ({"price": 0.55, "world": "fixed", "truth": 0.7}, "the first-order probability wins most"),
        ({"price": 0.7, "world": "fixed", "truth": 1.0}, "the share observed wins most"),
        ({"price": 0.7, "world": "informed", "truth": 0.75}, "the interval loses least"),
        ({"price": 0.5, "world": "fixed", "truth": 0.5}, "all four theories break even"),
    ],
)
def test_each_theory_has_a_world_in_which_it_wins(settings, winner):
    coin = {"outcomes": ["h", "t"], "observations": [{"h": 3, "t": 1}]}
    assert winner in page_of(coin, **settings).headline


@pytest.mark.parametrize(
    "prior",
    [
        {"known": [0.3, 0.7]},
        {"known": [0, 1]},
        {"interval": [0.2, 0.6]},
        {"mixture": [{"known": [1, 0]}, {"known": [0, 1]}]},
        {"mixture": [{"known": [0.5, 0.5]}, {"prior": [1, 1]}]},
        {"observations": [{"h": 3, "t": 10**8}]},
        {"observations": ["h"] * 9 + ["t"] * 9, "change": 0.1},
    ],
)
def test_no_rival_beats_a_belief_in_its_own_world(prior):
    page = page_of({"outcomes": ["h", "t"], **prior}, bets=40)
    assert 3 in page.contest.winners and all(map(math.isfinite, page.all_figures.values()))
    page.prepare()


@pytest.mark.parametrize("each", [1, 500, 10**6, 4 * 10**8])
def test_a_fair_price_is_a_tie_however_many_the_trials(each):
    page = page_of({"outcomes": ["h", "t"], "observations": [{"h": each, "t": each}]}, price=0.5, bets=1)
    assert page.contest.first_sides == [0, 0, 0, 0]


def texts_of(example):
    slides = [slide_of(step) for step in steps_of(sodesk.load(example), "lesson")]
    return slides, [str(slide.text) for slide in slides]


def test_ellsbergs_urns():
    _, (_, _, twenty, careful, learning, _) = texts_of("ellsberg")
    totals = 10 * np.arange(21)
    for urn in (stats.binom(20, 0.5), stats.betabinom(20, 1, 1)):
        assert f"${10 * urn.std():.2f}" in twenty
        assert f"${(urn.pmf(range(21)) @ np.sqrt(totals)) ** 2:.2f}" in careful
    won = sum(100 * abs((k + 1) / (m + 2) - 0.5) / (m + 1) for m in range(20) for k in range(m + 1))
    assert f"${won:.0f}" in learning


def test_the_two_bags():
    results = sodesk.evaluate(sodesk.load("two-bags"))
    marginal = np.mean([np.diff(stats.beta.cdf([0.2, 0.45], a, 40 - a)) for a in (4, 16)])
    for bag, colour in itertools.product("AB", range(4)):
        page = results.page(f"beliefs.bag {bag}", "calculus", chosen=[colour], range=[0.2, 0.45])
        assert page.figures["the probability of the range from 20% to 45%"] == pytest.approx(marginal)
    _, (_, _, union_a, union_b, tasted, _) = texts_of("two-bags")
    for text, weights in ((union_a, (32, 8)), (union_b, (20, 20))):
        within, _ = integrate.quad(stats.beta(*weights).pdf, 0.4, 0.6)
        assert f"{100 * within:.3g}%" in text
    assert f"{0.8 * 33 / 41 + 0.2 * 9 / 41:.1%}" in tasted and f"{21 / 41:.1%}" in tasted

"""Perfect information, clairvoyance and prices, on each route, against closed forms and plain integrals."""

import numpy as np
import pytest
from scipy import stats

from sodesk.core.information import linear_forms
from sodesk.core.information.clairvoyance import of_first_draw, of_fixed_event
from sodesk.core.information.linear_policies import linear_policies
from sodesk.core.information.perfect import advantage, evppi, probability_wrong
from sodesk.core.information.prices import buying_price, equivalent_gift, price_of_gain
from sodesk.core.numbers import Estimate
from tests.core.information_problems import bet, decision, draw, fixed, problem_of

LEVELS = (np.arange(600) + 0.5) / 600
P = stats.beta.ppf(LEVELS, 2, 3)[:, None]
Q = stats.beta.ppf(LEVELS, 4, 2)[None, :]
"""Equally likely true probabilities of the beliefs "p" and "q"."""

CASES = {
    "one bet": ({"root": decision("a", 30), "a": draw("p", 100, -10)}, [110 * P - 10, 30]),
    "three options": (
        {"root": decision(33, "a", ("b", 5)), "a": draw("p", 100, -10), "b": draw("q", 40, 10)},
        [33, 110 * P - 10, 30 * Q + 15],
    ),
    "a shared belief": (
        {"root": decision("a", ("b", 7)), "a": draw("p", 100, -10), "b": draw("p", 0, 40)},
        [110 * P - 10, 47 - 40 * P],
    ),
    "a product": (
        {"root": decision("a", 30), "a": draw("p", ("b", 20), 10), "b": draw("q", 70, -30)},
        [P * (100 * Q - 10) + 10 * (1 - P), 30],
    ),
    "a later choice": (
        {
            "root": decision(("d", 4), "b"),
            "d": decision("a", 30),
            "a": draw("p", 100, -10),
            "b": draw("q", 50, 5),
        },
        [4 + np.maximum(110 * P - 10, 30), 45 * Q + 5],
    ),
    "a fixed mixture": (
        {
            "root": decision("f", 33),
            "f": fixed([0.3, 0.7], "a", ("b", 3)),
            "a": draw("p", 100, -10),
            "b": draw("q", 40, 10),
        },
        [0.3 * (110 * P - 10) + 0.7 * (30 * Q + 13), 33],
    ),
    "two draws or none": (
        {
            "root": decision("c", "f", 20),
            "f": fixed([0.5, 0.5], "a", 22),
            "a": draw("p", "b", 5),
            "b": draw("p", 100, 5),
            "c": draw("p", 0, 35),
        },
        [35 * (1 - P), 47.5 * P**2 + 13.5, 20],
    ),
    "two draws": (
        {"root": decision(25, "a"), "a": draw("p", "b", 5), "b": draw("p", 100, 5)},
        [25, 95 * P**2 + 5],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_knowing_true_probabilities_agrees_with_a_plain_integral(case):
    nodes, values = CASES[case]
    problem = problem_of({"p": [2, 3], "q": [4, 2]}, **nodes)
    options = np.array([np.broadcast_to(value, (600, 600)).ravel() for value in values])
    ahead = np.delete(options, problem.leader, axis=0).max(axis=0) - options[problem.leader]

    found = evppi(problem, "pq", shares=True)
    assert found.gain.value == pytest.approx(options.max(axis=0).mean() - problem.value, abs=0.02)
    assert evppi(problem, "pq").gain.value == pytest.approx(found.gain.value, abs=0.001)
    shares = np.bincount(options.argmax(axis=0), minlength=len(options)) / options.shape[1]
    assert [each.value for each in found.probability_best()] == pytest.approx(shares, abs=0.003)
    assert probability_wrong(problem, "pq").value == pytest.approx((ahead > 0).mean(), abs=0.003)
    distribution = advantage(problem, "pq")
    assert (distribution.mean, distribution.sd) == pytest.approx((ahead.mean(), ahead.std()), abs=0.1)
    distributions = linear_forms.option_distributions(problem, choose_again=True)
    assert [each.mean for each in distributions] == pytest.approx(options.mean(axis=1), abs=0.02)
    assert [each.sd for each in distributions] == pytest.approx(options.std(axis=1), abs=0.1)


@pytest.mark.parametrize("case", [case for case in CASES if "two draws" not in case])
def test_beliefs_that_are_drawn_once_need_no_sample(case):
    problem = problem_of({"p": [2, 3], "q": [4, 2]}, **CASES[case][0])
    assert None not in linear_forms.option_forms(problem, problem.uncertain("pq"), choose_again=True)
    assert not evppi(problem, "pq").gain.sampled
    assert not probability_wrong(problem, "pq").sampled


def test_options_that_always_tie_are_never_wrong():
    """0.1 + 0.2 and 0.3 differ in floating point, and either may be today's choice."""
    for ends in [(("a", 0.1), "b"), ("b", ("a", 0.1))]:
        nodes = {"a": draw("p", ("c", 0.2), 0.2), "b": draw("p", ("c", 0.3), 0.3), "c": draw("p", 0.7, 0)}
        problem = problem_of({"p": [2, 3]}, root=decision(*ends), **nodes)
        assert probability_wrong(problem, "p").value == 0
        assert evppi(problem, "p").gain.value == 0
        assert advantage(problem, "p").sd == 0


def test_foreseeing_a_draw():
    problem = bet([1, 3, 6], [100, 20, -10], 15)
    assert of_first_draw(problem, "b").value == pytest.approx(0.1 * 85 + 0.3 * 5)
    assert of_first_draw(problem, "b", constant=True).value == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("root", "share"), [(decision("event", 15), 1), (fixed([0.25, 0.75], "choice", 0), 0.25)]
)
def test_foreseeing_a_fixed_event(root, share):
    prior = np.array([0.1, 0.3, 0.6])
    problem = problem_of(
        {}, root=root, choice=decision("event", 15), event=fixed(prior.tolist(), 100, 20, -10)
    )
    rows = np.array([np.flatnonzero(np.isclose(problem.fixed, p))[0] for p in prior])
    assert of_fixed_event(problem, rows, np.eye(3), prior).value == pytest.approx(
        share * (0.1 * 85 + 0.3 * 5)
    )
    assert of_fixed_event(problem, rows, np.eye(3), prior, constant=True).value == pytest.approx(0.4)


def test_a_small_gain_survives_a_vast_constant():
    problem = bet([1, 1], [2.0**40 + 1 / 32, 2.0**40 - 1 / 16], 2.0**40)
    assert of_first_draw(problem, "b").value == 1 / 64


def test_two_draws_or_many_policies_have_no_linear_policies():
    assert linear_policies(problem_of({"p": [2, 3], "q": [4, 2]}, **CASES["two draws"][0]), "p") is None
    bets = {f"bet {stake}": draw("b", stake, -stake) for stake in range(1, 40)}
    assert linear_policies(problem_of({"b": [1, 1]}, root=decision(*bets), **bets), "b") is None


def test_linear_policies_are_those_that_can_be_best():
    problem = problem_of(
        {"b": [1, 1]},
        root=decision(("luck", 1), -50),
        luck=fixed([0.25, 0.75], "choice", ("choice", 4)),
        choice=decision("bet", 8),
        bet=draw("b", 40, -20),
    )
    wanted = [
        [-9, 36],
        [-16, 44],
        [5, 20],
        [12, 12],
    ]  # bet in the second case, in both, in the first, in neither
    assert sorted(linear_policies(problem, "b")[:, ::-1].tolist()) == sorted(wanted)


@pytest.mark.parametrize("guess", [0.01, 500])
def test_a_buying_price_is_found_from_any_guess(guess):
    assert buying_price(lambda price: 49 - price**2, guess, 1e-12, 1e-12) == pytest.approx(7)
    assert buying_price(lambda price: 1, guess, 1e-12, 1e-12) is None


def test_a_price_under_a_logarithmic_utility():
    """To turn 100 into 120 is worth 20."""
    totals = np.array([100.0, 120.0])
    gain = Estimate(np.log(1.2))
    price = price_of_gain(gain, lambda paid: np.log((120 - paid) / 100), totals, np.log(totals))
    assert price == Estimate(20)
    assert price_of_gain(Estimate(0), lambda paid: -paid, totals, np.log(totals)) == Estimate(0)


def test_a_price_is_the_least_at_which_nothing_is_left():
    totals = np.array([0.0, 50.0])
    price = price_of_gain(Estimate(3), lambda paid: max(3 - paid, 0), totals, totals / 10)
    assert price.value == pytest.approx(3)


@pytest.mark.parametrize("gift", [25, -20, 0])
def test_an_equivalent_gift_under_a_logarithmic_utility(gift):
    found = equivalent_gift(np.log(1 + gift / 100), lambda given: np.log(100 + given), 1.0)
    assert found == pytest.approx(gift, rel=1e-5)

"""Figures tie, and thresholds are reached, only where rounding can explain it."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest

from sodesk import evaluate, words
from sodesk.core.numbers import Estimate
from tests.reference import results_of, scenario_of


def choice_of(options, nodes=None, utility=None, start=0, **sections):
    """The results for a choice between options a, b, c, each given as a value or as a branch."""
    branches = [
        {"label": label, **(option if isinstance(option, dict) else {"value": option})}
        for label, option in zip("abc", options, strict=False)
    ]
    tree = {"root": "root", "start": start, "nodes": {"root": {"decision": branches}, **(nodes or {})}}
    if utility is not None:
        tree["utility"] = "u"
        sections["utilities"] = {"u": utility if isinstance(utility, dict) else {"curve": utility}}
    return evaluate(scenario_of(trees={"t": tree}, **sections))


def best_of(*arguments, **keywords):
    return "".join(choice_of(*arguments, **keywords).get("trees", "t", "best"))


def chain(values):
    """Nodes that pay these in turn, starting from n0."""
    nodes = {
        f"n{i}": {"chance": [{"label": "on", "p": 1, "value": value, "to": f"n{i + 1}"}]}
        for i, value in enumerate(values)
    }
    del nodes[f"n{len(values) - 1}"]["chance"][0]["to"]
    return nodes


def lottery(first, second, p=0.5):
    return {
        "n0": {"chance": [{"label": "x", "p": p, "value": first}, {"label": "y", "p": "#", "value": second}]}
    }


ON = {"to": "n0"}


@pytest.mark.parametrize("utility", [None, "x", "1 - exp(-x / 1e6)"])
@pytest.mark.parametrize(
    ("values", "total"),
    [
        ([0.1, 0.2], 0.3),
        ([0.1] * 3000, 300),
        ([1e9 + 0.1, -1e9], 0.1),
        ([0.1, 0.2, -0.3], 0),
        (["1/3"] * 3, 1),
    ],
)
def test_equal_sums_tie_and_a_tenth_of_a_cent_breaks_it(values, total, utility):
    assert best_of([ON, total], chain(values), utility) == "ab"
    assert best_of([ON, total + 0.001], chain(values), utility) == "b"


@pytest.mark.parametrize(
    ("options", "nodes", "utility"),
    [
        (["1.1 * 100 - 100", 10], None, None),
        (["1000000.3 - 1000000", 0.3], None, None),
        (["100 / 3 - 33", "1 / 3"], None, None),
        ([ON, 1], lottery(0, 1e6, 0.999999), None),
        ([ON, 0.1], lottery(1e9 + 0.2, -1e9), None),
        ([ON, 25], lottery(0, 100), "sqrt(x)"),
        ([ON, 0.3], lottery(0.1, 0.5), [[-1000, -1000], [1000, 1000]]),
    ],
)
def test_formulas_and_lotteries_that_are_equal_tie(options, nodes, utility):
    assert best_of(options, nodes, utility) == "ab"


@pytest.mark.parametrize(
    "prior",
    [
        {"prior": [1, 1, 1]},
        {"mixture": [{"prior": list(order)} for order in itertools.permutations([2, 3, 7])]},
    ],
)
@pytest.mark.parametrize("count", [1, 10**9])
def test_symmetric_beliefs_tie_at_any_count(prior, count):
    belief = {"outcomes": list("xyz"), **prior, "observations": [dict.fromkeys("xyz", count)]}
    nodes = {
        bet: {"belief": "die", "chance": [{"label": face, "value": 30 * (face == bet)} for face in "xyz"]}
        for bet in "xz"
    }
    assert best_of([{"to": "x"}, {"to": "z"}, 10], nodes, beliefs={"die": belief}) == "abc"


@pytest.mark.parametrize("seed", range(20))
def test_ties_in_random_trees_are_those_of_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    nodes = {}

    def grow(depth):
        """A branch, and its exact worth."""
        cents = int(rng.integers(-(10**6), 10**6))
        if not depth:
            return {"value": cents / 100}, Fraction(cents, 100)
        (first, one), (second, other) = grow(depth - 1), grow(depth - 1)
        percent = int(rng.integers(1, 100))
        name = f"n{len(nodes)}"
        nodes[name] = {
            "chance": [{"label": "x", "p": percent / 100, **first}, {"label": "y", "p": "#", **second}]
        }
        return {"value": cents / 100, "to": name}, (cents + percent * one + (100 - percent) * other) / 100

    branch, worth = grow(5)
    start = float(rng.choice([0, 1e9]))
    assert best_of([branch, float(worth), float(worth) - 1e-4], nodes, start=start) == "ab"


@pytest.mark.parametrize(
    ("options", "utility", "start"),
    [
        ([1100, 5000], "1 - exp(-x / 50)", 0),
        ([0.01, 0.02], None, 1e12),
        ([0.01, 0.02], "x", 1e12),
        ([0.01, 0.02], "log(x)", 1e9),
        ([0.01, 0.02, -1e30], None, 0),
    ],
)
def test_a_flat_utility_a_large_start_or_a_vast_penalty_makes_no_tie(options, utility, start):
    results = choice_of(options, utility=utility, start=start)
    assert results.get("trees", "t", "best") == ["b"]
    assert "the computer" not in results.verdicts()
    first, second = re.findall(r"(?: is|, at) (\S*\d)\.\s", results.verdicts())
    assert first != second


@pytest.mark.parametrize(
    ("start", "values", "fall_at", "falls"),
    [
        (1e9, [-1, -1], 1e9 - 3, False),
        (1e12, [-0.01, -0.01], 1e12 - 0.03, False),
        (1e9, [-0.1, -0.2], 1e9 - 0.3, True),
        (1, [-0.1] * 10, 0, True),
        (300, [-0.1] * 3000, 0, True),
        (300, [-0.1] * 3000, -1e-6, False),
        (3e-9, [-1e-9, -1e-9], 0, False),
    ],
)
def test_a_threshold_is_reached_only_within_rounding(start, values, fall_at, falls):
    utility = {"upper": "1", "lower": "0", "fall_at": fall_at}
    results = choice_of([ON], chain(values), utility, start)
    assert results.get("trees", "t", "value", "value") == (0 if falls else 1)


def test_a_run_with_a_large_start_cannot_fall_three_in_two_steps():
    results = results_of("""
        [beliefs.c]
        outcomes = ["up", "down"]
        known = [0.5, 0.5]
        values = [1, -1]
        [utilities.u]
        upper = "1"
        lower = "0"
        fall_at = 999999997
        halts = true
        [runs.r]
        trials = 2
        start = 1000000000
        utility = "u"
        options = [{ label = "a", belief = "c" }]
    """)
    assert results.get("runs", "r", "options", "a", "udp", "p_lower", "value") == 0


@pytest.mark.parametrize(
    ("options", "utility", "start"),
    [
        ([3000, 5000], "1 - exp(-x / 50)", 0),
        ([1, 2], "-exp(-x / 50)", 1e9),
        ([100, 200], "tanh(x)", 0),
        ([-900, -800], "1 / (1 + exp(-x))", 0),
        ([1e9, 2e9], "1 - 1 / x^2", 0),
        ([1, 2], "1e18 + x", 0),
        ([1, 2], None, 1e17),
    ],
)
def test_a_notice_says_where_floating_point_cannot_tell_positions_apart(options, utility, start):
    results = choice_of(options, utility=utility, start=start)
    assert any("the computer cannot tell" in notice for notice in results.get("notices"))
    assert "the computer cannot tell" in results.verdicts().split("\n")[2]


@pytest.mark.parametrize(
    "utility",
    ["min(x, 100)", "min(x, 400)", "1", "x > 1", "-(x - 500)^2", "1 - max(0, 100 - x)^2", "max(-x, 0)^2"],
)
def test_a_utility_that_is_level_by_intent_ties_without_a_notice(utility):
    results = choice_of([400, 600], utility=utility)
    assert results.get("trees", "t", "best") == ["a", "b"]
    assert "the computer" not in results.verdicts()


def test_a_figure_near_zero_shows_its_error():
    assert words.figure(Estimate(0.0, 4578.0, sampled=True)) == "0 ± 5,000"
    assert words.figure(Estimate(3.0, 40.0)) == "0 ± 50"

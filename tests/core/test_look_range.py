"""What a look may show, where one belief is drawn at several nodes."""

import itertools
import math

import numpy as np
import pytest

from sodesk.core.graph.problem import knowing_probabilities
from sodesk.core.searches.look_range import LookLimits, look_ranges
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.searches import edits as search_edits
from sodesk.scenario.searches.compile import compile_search
from tests.core.test_plans import BELIEFS, random_plan
from tests.reference import scenario_of

COIN = {"outcomes": ["x", "y"]}
DIE = {"outcomes": ["x", "y", "z"]}


def search_on_draws(beliefs, order, payoff, rule="max-expected", fee=0):
    """The alternative "a" draws from the beliefs in this order, and pays by the outcomes, joined as a word."""
    nodes = {"root": {"decision": [{"label": "sure", "value": 1}, {"label": "a", "value": fee, "to": "n"}]}}
    for depth, name in enumerate(order):
        for path in itertools.product(*(beliefs[each]["outcomes"] for each in order[:depth])):
            branches = []
            for outcome in beliefs[name]["outcomes"]:
                word = "".join([*path, outcome])
                onward = {"value": payoff(word)} if len(word) == len(order) else {"to": f"n{word}"}
                branches.append({"label": outcome, **onward})
            nodes["n" + "".join(path)] = {"belief": name, "chance": branches}
    tree = {"root": "root", "rule": rule, "nodes": nodes}
    return scenario_of(
        beliefs=beliefs, trees={"t": tree}, searches={"s": {"tree": "t", "stop_value": [[0, 1]]}}
    )


def assert_range(scenario, low, high, near):
    """Both ends can be shown, and nothing that is `near` beyond them."""
    for value in (low, high):
        looked = apply(scenario, search_edits.look(scenario, "s", "a", value))
        assert compile_search(looked, "s").revealed == {1: value}
    for value, words in ((low - near, "less than"), (high + near, "more than")):
        with pytest.raises(Fault, match=words):
            search_edits.look(scenario, "s", "a", value)


def one_x(word):
    return 100 * (word.count("x") == 1)


@pytest.mark.parametrize("rule", ["max-expected", "min-expected"])
@pytest.mark.parametrize(
    ("prior", "low", "high"),
    [
        ({}, 0, 50),
        ({"interval": [0.1, 0.7]}, 18, 50),
        ({"mixture": [{"known": [0.1, 0.9]}, {"known": [0.8, 0.2]}]}, 18, 32),
        ({"mixture": [{"interval": [0.1, 0.3]}, {"known": [0.95, 0.05]}]}, 9.5, 42),
    ],
)
def test_one_success_in_two_draws(rule, prior, low, high):
    """It is worth 200 p (1 - p), less the fee."""
    scenario = search_on_draws({"b": {**COIN, **prior}}, "bb", one_x, rule, fee=-7)
    assert_range(scenario, low - 7, high - 7, 0.002)
    for value, message in ((1000, f"more than {high - 7:g},"), (-1000, f"less than {low - 7:g},")):
        with pytest.raises(Fault, match=message):
            search_edits.look(scenario, "s", "a", value)


def test_a_large_sure_sum_blurs_nothing():
    assert_range(search_on_draws({"b": COIN}, "bb", one_x, fee=100_000), 100_000, 100_050, 0.002)


def test_one_success_in_five_draws_peaks_at_a_fifth():
    assert_range(search_on_draws({"b": COIN}, "bbbbb", one_x), 0, 100 * 0.8**4, 0.05)


def test_two_draws_of_three_outcomes_agree_at_least_a_third_of_the_time():
    scenario = search_on_draws({"b": DIE}, "bb", lambda word: 90 * (word[0] == word[1]))
    assert_range(scenario, 30, 90, 0.5)


def test_two_beliefs_that_are_each_drawn_twice():
    scenario = search_on_draws(
        {"b": COIN, "c": COIN}, "bcbc", lambda word: one_x(word[::2]) * one_x(word[1::2])
    )
    assert_range(scenario, 0, 2500, 60)


def test_the_beliefs_of_other_alternatives_blur_nothing():
    nodes = {"root": {"decision": [{"label": name, "to": name} for name in "bac"]}}
    for name in "bac":
        nodes[name] = {"belief": name, "chance": [{"label": each, "to": name + each} for each in "xy"]}
        for first in "xy":
            branches = [{"label": each, "value": one_x(first + each)} for each in "xy"]
            nodes[name + first] = {"belief": name, "chance": branches}
    scenario = scenario_of(
        beliefs=dict.fromkeys("bac", COIN),
        trees={"t": {"root": "root", "nodes": nodes}},
        searches={"s": {"tree": "t", "stop_value": [[0, 1]]}},
    )
    assert_range(scenario, 0, 50, 0.002)


def test_a_rare_disaster_in_real_money():
    prior = {**COIN, "mixture": [{"known": [p, 1 - p]} for p in (1e-6, 3e-6)]}
    scenario = search_on_draws({"b": prior}, "bb", lambda word: 5000 - 2e9 * ("x" in word))
    low, high = (5000 + 2e9 * math.expm1(2 * math.log1p(-p)) for p in (3e-6, 1e-6))
    assert_range(scenario, low, high, 0.1)


def test_one_draw_fills_the_best_outcomes_first():
    known = [[0.5, 0.1, 0.4], [0.2, 0.5, 0.3], [0.3, 0.3, 0.4], [0.5, 0.2, 0.3], [0.2, 0.4, 0.4]]
    values = {"x": 10, "y": 40, "z": 20}
    prior = {**DIE, "mixture": [{"known": each} for each in known]}
    worths = np.array(known) @ list(values.values())
    assert_range(search_on_draws({"b": prior}, "b", values.get), worths.min(), worths.max(), 0.001)


@pytest.mark.parametrize("seed", range(10))
def test_the_range_of_a_plan_holds_every_sampled_world(seed):
    problem = compile_plan(scenario_of(beliefs=BELIEFS, plans={"p": random_plan(seed)}), "p").tree.problem
    rng = np.random.default_rng(seed)
    worlds = {name: rng.dirichlet([0.2] * each.size, 500).T for name, each in problem.beliefs.items()}
    if not worlds:
        worlds_shown = problem.options[:, None]
    else:
        worlds_shown = problem.options_in(worlds, knowing_probabilities, choose_again=True)[:-1]
    limits = LookLimits(problem)
    for option, (shown, (low, high)) in enumerate(zip(worlds_shown, look_ranges(problem), strict=True)):
        assert limits.passed(option, shown.min()) is None and limits.passed(option, shown.max()) is None
        assert low - 1e-9 <= limits.passed(option, low - 1) <= shown.min() + 1e-9
        assert high + 1e-9 >= limits.passed(option, high + 1) >= shown.max() - 1e-9

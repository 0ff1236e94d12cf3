"""A sampled belief on every page: no figure may be further from the truth than its ± or its last digit allows.

The truth is that of a twin scenario. The sampled prior is all but flat, and the twin's is flat, and so has formulas.
The stakes are large, so that amounts would be written with six digits.
"""

import re
from functools import cache

import numpy as np
import pytest
import scipy

from sodesk.core.beliefs.shifts import error_from
from sodesk.drawing.trees.nodes import grow
from sodesk.drawing.trees.texts import value_text
from sodesk.evaluation import Results
from sodesk.pages import catalogue
from sodesk.pages.page import Blocked
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.trees.outline import outline_of
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario
from sodesk.units import Unit

OUTCOMES = ["boom", "good", "fair", "poor", "bust"]
PAYOFFS = [913_000, 587_000, 211_000, -109_000, -797_000]
ALL_BUT_FLAT = [{"sum": [1, 0, 0, 0, 0], "mean": 0.2 + 1e-10}]
FIGURE = re.compile(r"(?<![\w.])(-?)\$?(\d[\d,]*(?:\.\d+)?)%?(?: ± ([\d,]*\.?\d+))?(?: (m)\b)?")


def draw(belief, payoffs=PAYOFFS, **more):
    branches = [
        {"label": label, "value": value, **more} for label, value in zip(OUTCOMES, payoffs, strict=True)
    ]
    return {"belief": belief, "chance": branches}


def choice(**branches):
    return {"decision": [{"label": label, **branch} for label, branch in branches.items()]}


def tree(nodes, **more):
    return {"root": "start", "unit": "$", "nodes": nodes, **more}


def results_of(beliefs, **sections):
    return Results(Scenario.of({"format": 1, "beliefs": beliefs, **sections}))


@cache
def twin(is_sampled):
    prior = {"outcomes": OUTCOMES, "values": PAYOFFS} | ({"constraints": ALL_BUT_FLAT} if is_sampled else {})
    launch = choice(launch={"value": "-fee", "to": "first"}, sell={"value": 190_000})
    effects = [{"effect": payoff / 1000, "cost": 900_000 - payoff} for payoff in PAYOFFS]
    arms = [{"label": name, "belief": name} for name in ("market", "coin")]
    goals = [{"label": "done", "when": ["done"], "value": 900_000}]
    done = {"add": ["done"]}
    return results_of(
        {
            "market": {**prior, "observations": [{"boom": 3, "good": 2, "bust": 1}, "fair"]},
            "rival": {**prior, "observations": [{"boom": 1, "good": 4, "poor": 2}]},
            "coin": {"outcomes": ["win", "lose"], "values": [700_000, -300_000]},
        },
        variables={"fee": 150_000, "wtp": 3000},
        utilities={"wary": {"curve": "1 - exp(-x / 4000000)"}},
        trees={
            "twice": tree(
                {
                    "start": launch,
                    "first": draw("market", to="later"),
                    "later": choice(again={"to": "second"}, quit={"value": 270_000}),
                    "second": draw("market"),
                }
            ),
            "wary": tree({"start": launch, "first": draw("market")}, utility="wary"),
            "care": tree(
                {
                    "start": choice(treat={"to": "a"}, wait={"value": {"effect": 90}}),
                    "a": draw("market", effects),
                },
                criteria={"effect": "wtp", "cost": -1},
            ),
            "pick": tree(
                {"start": choice(a={"to": "a"}, b={"to": "b"}), "a": draw("market"), "b": draw("rival")}
            ),
        },
        searches={"look": {"tree": "pick", "seconds_per_look": 2, "stop_value": [[0, 500], [10, 2000]]}},
        runs={"play": {"trials": 2, "unit": "$", "switching": True, "options": arms}},
        plans={
            "seen": {
                "horizon": 5,
                "unit": "$",
                "goals": goals,
                "actions": {"try": {"cost": 210_000, "belief": "market", "outcomes": {"boom": done}}},
            },
            "watched": {
                "horizon": 2,
                "care": 1e-5,
                "goals": [*goals, {"label": "rest", "when": ["rest"], "value": 300_000}],
                "watched": [{"action": "try", "outcome": "bust"}],
                "actions": {
                    "try": {"cost": 110_000, "belief": "market", "outcomes": {"boom": done}},
                    "wait": {"cost": 50_000, "add": ["rest"]},
                },
            },
            "hidden": {
                "horizon": 2,
                "unit": "$",
                "goals": goals,
                "hidden": [{"belief": "market", "outcomes": {"boom": ["a"], "good": ["b"]}}],
                "actions": {
                    fault: {
                        "cost": cost,
                        "outcome": "fails",
                        "cases": [{"when": [fault], "outcome": "works", **done}],
                    }
                    for fault, cost in (("a", 110_000), ("b", 170_000))
                },
            },
        },
    )


def figures_in(text, zeros_fill=True):
    """Each with how far it may be off: its ± and half its last digit, or else one and a half of that digit.

    Zeros at the end of a whole number may only fill places.
    """
    for sign, digits, error, scale in FIGURE.findall(text):
        whole, _, decimals = digits.replace(",", "").partition(".")
        filling = len(whole) - len(whole.rstrip("0") or "0") if zeros_fill else 0
        last_digit = 10.0 ** (-len(decimals) if decimals else filling)
        slack = float(error.replace(",", "")) + last_digit / 2 if error else 1.5 * last_digit
        size = 1e6 if scale else 1
        yield size * float(f"{sign}{whole}.{decimals}"), size * slack


def unsupported(ours, exact):
    """The figures of our text that agree with none in the exact one."""
    truths = list(figures_in(exact, zeros_fill=False))
    return [
        (value, ours, exact)
        for value, slack in figures_in(ours)
        if abs(value) > slack
        and not any(abs(value - truth) <= slack + own_slack for truth, own_slack in truths)
    ]


def texts_of(page):
    cells = (cell for table in page.tables.values() for row in table.rows for cell in row)
    return [page.verdict, *page.remarks.values(), *cells]


def every_page():
    scenario = twin(True).scenario
    for address in catalogue.addresses(scenario):
        item = catalogue.find_item(scenario, address)
        for page in item.kind.pages:
            is_offered = page.applies is None or page.applies(scenario, item.name)
            if is_offered and not {address, page.id, f"{address}#{page.id}"} & LEFT_OUT:
                yield pytest.param(address, page.id, SETTINGS.get(page.id, {}), id=f"{address}#{page.id}")


LEFT_OUT = {
    "beliefs.rival",
    "beliefs.market#prior",
    "beliefs.coin",
    "utilities.wary",
    "trees.pick#sample-size",
    "stopping",
    "preference-map",
}
"""What is not sampled, repeats another item or describes the prior; and pages that look less far under a sampled belief than the twin's do."""
SETTINGS = {"sample-size": {"sample": 3}, "sensitivity": {"input_1": "fee"}, "how-many": {"width": 0.4}}
OTHER_SETTINGS = [
    ("beliefs.market", "calculus", {"mode": "The expectation", "heuristic": True}),
    ("beliefs.market", "calculus", {"mode": "Two expectations"}),
    ("trees.twice", "fold-back", {"step": 1}),
    ("trees.twice", "fold-back", {"step": 2}),
    ("trees.wary", "fold-back", {"step": 1}),
    ("trees.pick", "sensitivity", {"input_1": "payoff of boom at b"}),
]


@pytest.mark.parametrize(("address", "page", "settings"), [*every_page(), *OTHER_SETTINGS])
def test_no_page_shows_an_unsupported_digit(address, page, settings):
    ours, exact = (twin(each).page(address, page, **settings) for each in (True, False))
    assert isinstance(ours, Blocked) == isinstance(exact, Blocked)
    pairs = zip(texts_of(ours), texts_of(exact), strict=True)
    assert not [each for pair in pairs for each in unsupported(*pair)]


@pytest.mark.parametrize(
    "source_of",
    [
        lambda scenario: outline_of(scenario, "twice"),
        lambda scenario: outline_of(scenario, "wary"),
        lambda scenario: contingencies(analyse_plan(scenario, "seen")),
        lambda scenario: contingencies(analyse_plan(scenario, "seen"), first_order=True),
        lambda scenario: contingencies(analyse_plan(scenario, "hidden")),
    ],
)
def test_no_drawn_node_shows_an_unsupported_digit(source_of):
    ours, exact = (source_of(twin(each).scenario) for each in (True, False))
    for node, truth in zip(grow(ours).in_order(), grow(exact).in_order(), strict=True):
        assert not unsupported(value_text(node, ours.amounts), value_text(truth, exact.amounts))
        if node.probabilities is not None:
            assert not unsupported(node.probability_text, f"{truth.probabilities[truth.index]:.9f}")


def test_testing_on_breaks_even_where_the_twin_does():
    ours, exact = (twin(each).page("trees.wary", "stopping") for each in (True, False))
    one_trial = ours.figures["the worth of one trial"]
    assert abs(one_trial.value - exact.figures["the worth of one trial"]) <= one_trial.error
    even = ours.figures["the break-even cost"]
    assert abs(even.value - exact.figures["the break-even cost"]) <= even.error < 0.1 * even.value


def test_testing_on_says_where_it_looks_less_far():
    assert "a dearer trial may pay" in twin(True).page("trees.twice", "stopping").verdict


# A tight prior, whose data fight it: the last three of ten outcomes have at most 10%, and the first passes the second.

TEN = list("abcdefghij")
SEEN = np.array([2, 9, 3, 1, 0, 2, 1, 6, 5, 7])
TIGHT = {
    "outcomes": TEN,
    "constraints": [{"sum": [0] * 7 + [1] * 3, "at_most": 0.1}, {"sum": [1, -1] + [0] * 8, "at_least": 0}],
    "observations": [dict(zip(TEN, SEEN.tolist(), strict=True))],
}


def log_integral(counts):
    """Under a Dirichlet, the union's probability and the second's share of the first two are independent betas."""
    special = scipy.special
    a = counts + 1.0
    whole = special.gammaln(a).sum(axis=-1) - special.gammaln(a.sum(axis=-1))
    below_cap = special.betainc(a[..., 7:].sum(axis=-1), a[..., :7].sum(axis=-1), 0.1)
    return whole + np.log(below_cap * special.betainc(a[..., 1], a[..., 0], 0.5))


def predicted(further):
    counts = SEEN + further
    return np.exp(log_integral(counts[..., None, :] + np.eye(10)) - log_integral(counts)[..., None])


@pytest.mark.parametrize(("rows", "trials"), [(10, 2), (200, 3), (200, 30)])
def test_each_prediction_is_within_its_own_error(rows, trials):
    belief = compile_belief(results_of({"b": TIGHT}).scenario, "b").belief
    further = np.random.default_rng(0).multinomial(trials, predicted(np.zeros(10)), rows).astype(float)
    misses = np.abs(belief.predictive(further) - predicted(further)) / error_from(belief.shifts(further))
    assert (misses > 1).mean() <= 0.01
    assert np.median(misses) > 0.03, "the bounds are needlessly wide"


@cache
def close_call():
    """In each item, a sure option is worth just what a draw of the tight belief is."""
    values = [1000, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    fair = 1000 * float(predicted(np.zeros(10))[0])
    branches = [{"label": label, "value": value} for label, value in zip(TEN, values, strict=True)]
    nodes = {
        "start": choice(bet={"value": "-fee", "to": "draw"}, keep={"value": fair}),
        "draw": {"belief": "b", "chance": branches},
    }
    arms = [
        {"label": "bet", "belief": "b", "values": values},
        {"label": "keep", "belief": "sure", "values": [fair, fair]},
    ]
    bet = {"belief": "b", "cost": fair, "outcomes": {"a": {"add": ["won"]}}}
    return results_of(
        {"b": TIGHT, "sure": {"outcomes": ["x", "y"], "known": [0.5, 0.5]}},
        variables={"fee": 0},
        trees={"t": tree(nodes)},
        runs={"r": {"trials": 1, "switching": True, "options": arms}},
        plans={
            "p": {
                "horizon": 1,
                "goals": [{"label": "won", "when": ["won"], "value": 1000}],
                "actions": {"bet": bet},
            }
        },
    )


@pytest.mark.parametrize(
    ("item", "page", "settings"),
    [
        ("trees.t", "tree", {}),
        ("trees.t", "policy", {}),
        ("trees.t", "fold-back", {"step": 2}),
        ("runs.r", "policy", {}),
        ("runs.r", "bandit", {}),
        ("plans.p", "plan", {}),
    ],
)
def test_no_winner_is_declared_within_the_error(item, page, settings):
    assert "too close to call" in close_call().page(item, page, **settings).verdict


def test_a_switch_point_is_within_its_error():
    (point,) = close_call().page("trees.t", "sensitivity").figures.values()
    assert abs(point.value) <= point.error < 0.2


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (321_456.789123, 30, "$321,500"),
        (321_456.789123, 3000, "$321,000 ± 3,000"),
        (321.456789123, 0.04, "$321"),
        (15.123456789, 2, "$15 ± 2"),
        (321_456, 3000, "$321,456"),
    ],
)
def test_an_amount_has_supported_digits_or_its_error_unless_it_is_sure(value, error, text):
    assert Unit("$", error).number(value) == text

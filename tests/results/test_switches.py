"""No grid, default range or cap may become "stays best" or "none dominates"."""

import pytest

from sodesk.pages.trees import policy
from sodesk.pages.trees.sensitivity.page import SENSITIVITY, SensitivitySettings
from sodesk.results.trees import sensitivity
from sodesk.results.trees.risk import Risks
from sodesk.results.trees.sweep import Sweep
from sodesk.scenario.trees.compile import compile_tree
from tests.reference import scenario_of
from tests.results.test_verdicts import choice, tornado


def verdict(*arguments, **sections):
    return SENSITIVITY.make(choice(*arguments, **sections), "t", SensitivitySettings()).verdict


def one_way(*arguments, **sections):
    sweep = Sweep(choice(*arguments, **sections), "t")
    return sensitivity.one_way(sweep, sweep.inputs[0], sensitivity.usual_range(sweep.inputs[0]))


@pytest.mark.parametrize("tree", [{}, {"utility": "u"}])
def test_a_window_narrower_than_the_grid_is_found(tree):
    sections = {"variables": {"x": 100}, "utilities": {"u": {"curve": "x"}}}
    options = {"A": "abs(x - 107.123)", "B": 0.001}
    assert one_way(options, tree, **sections).switches == [(107.122, 0, 1), (107.124, 1, 0)]
    assert "The best choice can change with x" in tornado(choice(options, tree, **sections))[1]


def test_a_rare_disaster_has_its_switch():
    options = {"risk it": [(1e-9, -3e10), ("#", 0)], "insure": -600}
    assert one_way(options).switches == [(pytest.approx(2e-8), 0, 1)]
    assert verdict(options).startswith(
        "“insure” overtakes “risk it” if the probability of “0” rises above 0.000002%."
    )


def test_a_switch_outside_the_default_range_is_named():
    assert verdict({"build": "5000 - cost", "leave": 0}, variables={"cost": 10}) == (
        "“build” stays best as cost goes from 0 to 20.\n"
        "Today cost is 10. Outside the range shown, “leave” takes over above 5,000."
    )
    assert verdict({"build": "40 + gain", "leave": 0}, variables={"gain": 10}).endswith("below -40.")


def test_a_tie_is_no_switch():
    assert verdict({"A": "min(x, 5)", "B": 5}, variables={"x": 4}).startswith(
        "“B” stays best as x goes from 0 to 8."
    )
    assert verdict({"A": 0, "B": [(0.5, 1), ("#", 0)]}).startswith("“B” stays best")


def test_dominance_looks_at_every_option():
    options = {str(i): [(0.5, 100 + 3 * i), ("#", -i)] for i in range(35)} | {"poor": -1000}
    assert (
        policy.dominance_text(Risks(compile_tree(choice(options), "t")))
        == "“0” always does at least as well as “poor”."
    )


def test_dominance_is_not_denied_where_it_is_not_judged():
    utilities = {"u": {"upper": "x", "lower": "x - 9", "fall_at": -5}}
    risks = Risks(compile_tree(choice({"A": 2, "B": 1}, {"utility": "u"}, utilities=utilities), "t"))
    assert "not judged" in policy.dominance_text(risks)


def test_a_decision_after_many_draws_is_not_nothing_to_decide():
    nodes = {str(i): {"chance": [{"label": x, "p": "#", "to": str(i + 1)} for x in "HT"]} for i in range(20)}
    nodes["20"] = {"decision": [{"label": "take", "value": 1}, {"label": "leave"}]}
    scenario = scenario_of(trees={"t": {"root": "0", "nodes": nodes}})
    assert "too late to list" in policy.make(scenario, "t", policy.PolicySettings()).verdict

"""A prior that is all but flat takes the routes of constraints, and must give the flat prior's exact figures."""

import math
from functools import cache

import numpy as np
import pytest

from sodesk.evaluation import Results
from sodesk.results.beliefs.evidence import fairness_of
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario


def results(size, constrained, passing=None, **belief):
    outcomes = [f"o{i}" for i in range(size)]
    values = [10 - 7 * i for i in range(size)]
    if constrained:
        belief["constraints"] = [{"sum": [1] + [0] * (size - 1), "mean": 1 / size + 1e-10}]
    draw = [{"label": outcome, "value": value} for outcome, value in zip(outcomes, values, strict=True)]
    nodes = {
        "start": {
            "decision": [
                {"label": "try", "to": "first"},
                {"label": "pass", "value": passing or 17 - 3 * size},
            ]
        },
        "first": {"belief": "b", "chance": [{**branch, "to": "again"} for branch in draw]},
        "again": {"decision": [{"label": "try", "to": "second"}, {"label": "stop"}]},
        "second": {"belief": "b", "chance": draw},
    }
    either = [{"label": name, "belief": name} for name in ("b", "c")]
    plan = {"horizon": 2, "goals": [{"label": "done", "when": ["done"], "value": 10}]}
    mended = {"add": ["done"]}
    scenario = {
        "format": 1,
        "beliefs": {
            "b": {"outcomes": outcomes, "values": values, "observations": ["o0", "o1", "o0"], **belief},
            "c": {"outcomes": ["win", "lose"], "values": [5, 0]},
        },
        "amounts": {"offer": {"between": [1, 6]}},
        "trees": {"t": {"root": "start", "nodes": nodes}},
        "runs": {
            "r": {"trials": 12, "options": [{"label": "a", "belief": "b"}]},
            "either": {"trials": 4, "switching": True, "options": either},
        },
        "plans": {
            "seen": {**plan, "actions": {"try": {"belief": "b", "cost": 1, "outcomes": {"o0": mended}}}},
            "hidden": {
                **plan,
                "hidden": [{"belief": "b", "outcomes": {"o0": ["first"]}}],
                "actions": {"try": {"cost": 1, "cases": [{"when": ["first"], "outcome": "works", **mended}]}},
            },
        },
    }
    return Results(Scenario.of(scenario), trials=(5, 5000))


@cache
def of_four(constrained):
    return results(4, constrained)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_trees_and_runs_are_within_their_errors(size):
    exact = results(size, constrained=False)
    found = results(size, constrained=True)
    for path in [
        ("trees", "t", "value"),
        ("trees", "t", "evpi"),
        ("trees", "t", "evsi", "b", "5"),
        ("runs", "r", "options", "a", "udp", "sd"),
    ]:
        ours = found.get(*path)
        theirs = exact.get(*path)
        assert abs(ours["value"] - theirs["value"]) <= ours["error"] + theirs["error"] + 1e-6, path
        assert ours["error"] <= 0.03 * ours["value"], path


def test_a_tree_with_amounts_has_the_error_of_a_sampled_belief():
    exact = results(4, constrained=False, passing="offer").get("trees", "t", "value")
    found = results(4, constrained=True, passing="offer").get("trees", "t", "value")
    assert 0 < abs(found["value"] - exact["value"]) <= found["error"] < 0.01


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_belief_that_may_have_changed(size):
    exact = results(size, constrained=False, change=0.2)
    found = results(size, constrained=True, change=0.2)
    for figure in ("mean", "variance", "changed"):
        assert found.get("beliefs", "b", figure) == pytest.approx(exact.get("beliefs", "b", figure), abs=5e-4)


@pytest.mark.parametrize("size", [3, 5])
def test_options_that_the_constraints_treat_alike_tie(size):
    outcomes = [f"o{i}" for i in range(size)]

    def bet_on(winner):
        return {"belief": "b", "chance": [{"label": each, "value": int(each == winner)} for each in outcomes]}

    choice = {"decision": [{"label": each, "to": each} for each in outcomes[:2]]}
    scenario = {
        "format": 1,
        "beliefs": {
            "b": {"outcomes": outcomes, "constraints": [{"sum": [0] * (size - 1) + [1], "mean": 0.1}]}
        },
        "trees": {"t": {"root": "start", "nodes": {"start": choice, "o0": bet_on("o0"), "o1": bet_on("o1")}}},
    }
    assert Results(Scenario.of(scenario)).get("trees", "t", "best") == ["o0", "o1"]


def is_within_errors(ours, theirs):
    return abs(ours["value"] - theirs["value"]) <= ours["error"] + theirs["error"]


@pytest.mark.parametrize(
    "path",
    [
        ("plans", "seen", "value"),
        ("plans", "seen", "goals", "done"),
        ("plans", "hidden", "value"),
        ("plans", "hidden", "facts", "first"),
        ("runs", "either", "switching"),
        ("trees", "t", "evsi", "b", "5000"),
    ],
)
def test_plans_switching_and_large_samples_have_the_error_of_a_sampled_belief(path):
    ours = of_four(True).get(*path)
    assert is_within_errors(ours, of_four(False).get(*path))
    assert 0 < ours["error"] < 0.02 * ours["value"]


@pytest.mark.parametrize(
    ("item", "page"), [("trees.t", "tree"), ("trees.t", "stopping"), ("plans.hidden", "plan")]
)
def test_headlines_show_that_error(item, page):
    assert "±" in of_four(True).page(item, page).verdict.partition("\n")[0]
    assert "±" not in of_four(False).page(item, page).verdict.partition("\n")[0]


def test_a_sampled_bayes_factor_is_within_its_error():
    exact, found = (fairness_of(compile_belief(of_four(each).scenario, "b")) for each in (False, True))
    assert abs(found.log_factor - exact.log_factor) <= found.sampling_error < 0.01
    assert "±" in of_four(True).page("beliefs.b", "fair").verdict


def test_outcomes_in_a_known_order_have_the_order_statistics_of_the_flat_prior():
    """Of n, the kth largest has the mean (1/k + ... + 1/n) / n, and the largest has Fisher's distribution."""
    size = 8
    rows = np.eye(size)[:-1] - np.eye(size)[1:]
    constraints = [{"sum": row.tolist(), "at_least": 0} for row in rows]
    beliefs = {"b": {"outcomes": list("abcdefgh"), "constraints": constraints}}
    found = Results(Scenario.of({"format": 1, "beliefs": beliefs}))
    means = np.cumsum(1 / np.arange(size, 0, -1))[::-1] / size
    assert (
        np.abs(found.get("beliefs", "b", "mean") - means).max() <= found.get("beliefs", "b", "error") < 0.001
    )

    def below(x):
        return sum((-1) ** k * math.comb(size, k) * max(1 - k * x, 0) ** (size - 1) for k in range(size + 1))

    low, high = found.get("beliefs", "b", "interval95")[0]
    assert below(low - 0.001) < 0.025 < below(low + 0.001)
    assert below(high - 0.001) < 0.975 < below(high + 0.001)

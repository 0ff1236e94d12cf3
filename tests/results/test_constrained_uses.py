"""A prior that is all but flat takes the routes of constraints, and must give the flat prior's exact figures."""

import pytest

from sodesk.evaluation import Results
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
    scenario = {
        "format": 1,
        "beliefs": {
            "b": {"outcomes": outcomes, "values": values, "observations": ["o0", "o1", "o0"], **belief}
        },
        "amounts": {"offer": {"between": [1, 6]}},
        "trees": {"t": {"root": "start", "nodes": nodes}},
        "runs": {"r": {"trials": 12, "options": [{"label": "a", "belief": "b"}]}},
    }
    return Results(Scenario.of(scenario), trials=(5,))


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

import numpy as np
import pytest

from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from tests.reference import random_tree, scenario_of


def with_variables(seed):
    rng = np.random.default_rng(seed)
    tree, _, beliefs = random_tree(rng)
    for node in tree["nodes"].values():
        branches = node.get("decision") or node["chance"]
        branches[0]["value"] = f"{branches[0]['value']} * {rng.choice(['a', 'derived'])}"
        if "p" in branches[0] and rng.random() < 0.7:
            for i, branch in enumerate(branches):
                branch["p"] = "#" if i else "p / a"
    tree |= {"start": "derived", **[{}, {"rule": "min-expected"}, {"utility": "u"}][seed % 3]}
    beliefs["b"]["prior"][0] = "1 + p" if seed % 2 else 2
    utility = {"upper": "x", "lower": "x - 5 * a", "fall_at": 0}
    return scenario_of(
        variables={"derived": "a^2 + p", "a": 2, "p": 0.4},
        beliefs=beliefs,
        utilities={"u": utility},
        trees={"t": tree},
    )


@pytest.mark.parametrize("seed", range(24))
def test_a_sweep_agrees_with_editing_the_variables(seed):
    scenario = with_variables(seed)
    sweep = Sweep(scenario, "t")
    inputs, points = (
        {each.name: each for each in sweep.inputs if each.is_variable},
        {"a": np.array([1, 3.5]), "p": np.array([0.9, 0.1])},
    )
    found = sweep.worths({inputs[name]: values for name, values in points.items()})
    for i in range(2):
        edited = analyse_tree(
            apply(scenario, [put(("variables", name), values[i].item()) for name, values in points.items()]),
            "t",
        )
        assert edited.sense * found[:-1, i] == pytest.approx(edited.options)
    for each in sweep.inputs:
        assert sweep.worths({each: np.array([each.now])})[:-1, 0] == pytest.approx(sweep.tree.problem.options)


def bet(p="p", **tree):
    nodes = {
        "d": {
            "decision": [
                {"label": "bet", "to": "c"},
                {"label": "pass"},
                {"label": "half", "value": 0.1, "to": "h"},
            ]
        },
        "c": {"chance": [{"label": "win", "p": p, "value": 2}, {"label": "lose", "p": "#", "value": -1}]},
        "h": {"chance": [{"label": "win", "p": p, "value": 1}, {"label": "lose", "p": "#", "value": -0.5}]},
    }
    return Sweep(
        scenario_of(
            variables={"p": 0.5, "r": 2},
            utilities={"u": {"curve": "-exp(-x / r)"}},
            trees={"t": {"root": "d", "nodes": nodes, **tree}},
        ),
        "t",
    )


def test_switch_points_are_exact():
    sweep = bet()
    found = sensitivity.one_way(sweep, sweep.inputs[0], (-0.5, 1))
    assert [(pytest.approx(at, abs=1e-6), after) for at, _, after in found.switches] == [
        (0.4 / 1.5, 2),
        (0.4, 0),
    ]
    assert np.isnan(found.worths[:, found.x < -0.01]).all()


def test_a_risk_tolerance_can_be_swept():
    sweep = bet(0.5, utility="u")
    (r, *_), *_ = sensitivity.one_way(sweep, sweep.inputs[0], (0.3, 1.5)).switches
    assert (np.exp(-1.1 / r) + np.exp(0.4 / r)) / 2 == pytest.approx(1, abs=1e-5)

"""A constant added to every total, or a change of unit, changes no figure, no error and no advice."""

import numpy as np
import pytest

from sodesk import evaluate
from sodesk.core.beliefs.sampling import ACCURACY
from sodesk.core.graph import risk
from sodesk.core.information.clairvoyance import of_first_draw
from sodesk.core.information.perfect import probability_wrong
from sodesk.results.trees import sensitivity
from sodesk.results.trees.sweep import Sweep
from sodesk.scenario.trees.compile import compile_tree
from tests.reference import scenario_of

BILLION = 1e9
ROUNDING = 1e-4
"""Floats near a billion are 1e-7 apart, and a table of them is allowed a few hundred such steps."""
CHANGES = [{"start": BILLION}, {"on_ends": BILLION}, {"unit": 1e-9}]


def random_tree(seed, start=0.0, on_ends=0.0, unit=1.0):
    """With an odd seed the options share beliefs, so figures are sampled. With an even one there is a search."""
    rng = np.random.default_rng(seed)
    beliefs = {}
    for i in range(3):
        size = int(rng.integers(2, 4))
        beliefs[f"b{i}"] = {"outcomes": list("xyz")[:size], "prior": rng.integers(1, 9, size).tolist()}
    nodes = {}

    def branch(label, depth, option):
        value = round(float(rng.normal(0, 30)), 2) * unit
        if not depth or rng.random() < 0.4:
            return {"label": label, "value": value + on_ends}
        return {"label": label, "value": value, "to": node(depth - 1, option)}

    def node(depth, option):
        name = f"n{len(nodes)}"
        nodes[name] = {}
        belief = f"b{rng.integers(3) if seed % 2 else option}"
        if depth == 1 and rng.random() < 0.3:
            nodes[name] = {"decision": [branch(label, depth, option) for label in "xy"]}
        else:
            branches = [branch(label, depth, option) for label in beliefs[belief]["outcomes"]]
            nodes[name] = {"belief": belief, "chance": branches}
        return name

    options = [{"label": f"o{i}", "to": node(1 + seed % 2, i)} for i in range(3)]
    nodes["root"] = {"decision": [*options, {"label": "sure", "value": f"offer * {unit} + {on_ends}"}]}
    search = {"tree": "t", "seconds_per_look": 1, "stop_value": [[0, 0.3 * unit], [5, unit]]}
    return scenario_of(
        variables={"offer": 5},
        beliefs=beliefs,
        trees={"t": {"root": "root", "start": start, "nodes": nodes}},
        searches={} if seed % 2 else {"s": search},
    )


def leaves(figures, path=()):
    if isinstance(figures, dict) and set(figures) != {"value", "error"}:
        for key, inner in figures.items():
            yield from leaves(inner, (*path, key))
    else:
        yield path, figures


def assert_same(changed, plain, shift, unit):
    """Two results, for a section each."""
    for (path, found), (_, wanted) in zip(leaves(changed), leaves(plain), strict=True):
        if not isinstance(wanted, dict):
            assert found == wanted, path
        elif "certainty_equivalent" not in path:  # which leaves out the start, but not the ends
            own_unit = 1 if {"p_best", "looks", "goals"} & set(path) else unit
            own_shift = shift if {"value", "options", "blind", "best", "net"} & set(path) else 0
            value = (found["value"] - own_shift) / own_unit
            error = found["error"] / own_unit
            if shift and {"p_best", "evpi", "evppi"} & set(path) and error > 1.5 * wanted["error"] + ROUNDING:
                # Rounding near a billion rules out `ExactDirection`. Plain sampling must still reach its aim.
                assert error <= ACCURACY * max(abs(value), 1), path
                assert abs(value - wanted["value"]) <= error + wanted["error"], path
                continue
            assert abs(value - wanted["value"]) <= wanted["error"] + ROUNDING, path
            assert error == pytest.approx(wanted["error"], rel=0.5, abs=2 * ROUNDING), path


def other_figures(scenario, shift, unit):
    """Those of the window alone: the constant-gain figures, the risk profiles and the switching points."""
    tree = compile_tree(scenario, "t")
    problem = tree.problem
    drawn = problem.uncertain(problem.beliefs)
    figures = [probability_wrong(problem, drawn).value]
    figures += [of_first_draw(problem, name, constant=True).value for name in drawn]
    for ends, chances in risk.profiles(problem, tree.layout.unfolded.position):
        figures += [*((ends - shift) / unit), *chances]
    sweep = Sweep(scenario, "t")
    offer = next(each for each in sweep.inputs if each.name == "offer")
    switches = sensitivity.one_way(sweep, offer, (-200, 200)).switches
    return [*figures, *np.ravel(switches)]


@pytest.mark.parametrize("seed", range(4))
def test_trees_and_searches_keep_their_figures(seed):
    plain = random_tree(seed)
    wanted = evaluate(plain, (1, 200))
    for change in CHANGES:
        changed = random_tree(seed, **change)
        unit = change.get("unit", 1)
        shift = 0 if "unit" in change else BILLION
        found = evaluate(changed, (1, 200))
        for section in ("trees", "searches"):
            assert_same(found.get(section), wanted.get(section), shift, unit)
        assert other_figures(changed, shift, unit) == pytest.approx(other_figures(plain, 0, 1), abs=ROUNDING)


def errand(always=0.0, unit=1.0):
    """A plan with a goal that holds from the start, and is worth `always`."""
    outcomes = {"works": {"add": ["done"]}}
    actions = {
        name: {"belief": name, "unless": ["done"], "cost": cost * unit, "outcomes": outcomes}
        for name, cost in (("phone", 1.0), ("write", 1.01))
    }
    goals = [
        {"label": "done", "when": ["done"], "value": 10 * unit},
        {"label": "alive", "when": ["alive"], "value": always},
    ]
    return scenario_of(
        beliefs={name: {"outcomes": ["works", "fails"]} for name in actions},
        plans={"p": {"start": ["alive"], "horizon": 6, "actions": actions, "goals": goals}},
    )


def test_a_plan_keeps_its_figures():
    wanted = evaluate(errand()).get("plans")
    assert wanted["p"]["best"] == ["phone"]
    assert_same(evaluate(errand(always=BILLION)).get("plans"), wanted, BILLION, 1)
    assert_same(evaluate(errand(unit=1e-9)).get("plans"), wanted, 0, 1e-9)

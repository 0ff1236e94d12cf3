"""A shape is unfolded once, and bound to any numbers that it can hold."""

import numpy as np
import pytest

from sodesk.core import progress
from sodesk.core.cache import current_cache
from sodesk.core.graph import binding
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.trees.compile import compile_tree
from tests.reference import random_tree, scenario_of

TREE = ("trees", "t")
UTILITIES = {
    "curve": {"curve": "-exp(-x / 30)"},
    "last": {"curve": "x^3", "follows": "last"},
    "cliff": {"upper": "x", "lower": "x - 20", "fall_at": -4, "recover_at": 3},
    "halts": {"upper": "x", "lower": "x - 20", "fall_at": -4, "halts": True},
}


@pytest.fixture
def unfoldings(monkeypatch):
    """A list that grows by one with each unfolding."""
    current_cache().clear()
    calls = []
    unfold = binding.unfold

    def counted(*arguments):
        calls.append(arguments)
        return unfold(*arguments)

    monkeypatch.setattr(binding, "unfold", counted)
    return calls


def bets(rounds, **tree):
    """Bet again and again on one coin, after a first fixed toss."""
    toss = [{"label": "on", "p": 0.5, "value": 0.25, "to": "d0"}, {"label": "off", "p": "#"}]
    nodes = {"first": {"chance": toss}}
    for i in range(rounds):
        onward = {"to": f"d{i + 1}"} if i + 1 < rounds else {}
        nodes[f"d{i}"] = {"decision": [{"label": "bet", "to": f"c{i}"}, {"label": "stop"}]}
        nodes[f"c{i}"] = {
            "belief": "coin",
            "chance": [{"label": "w", "value": "win", **onward}, {"label": "l", "value": -1, **onward}],
        }
    return scenario_of(
        variables={"win": 1.1, "r": 30},
        beliefs={"coin": {"outcomes": ["w", "l"]}},
        utilities={"u": {"curve": "-exp(-x / r)"}},
        trees={"t": {"root": "first", "nodes": nodes, **tree}},
    )


def afresh(scenario):
    current_cache().clear()
    return compile_tree(scenario, "t").problem


@pytest.mark.parametrize("tree", [{}, {"utility": "u"}])
@pytest.mark.parametrize(
    ("path", "value"),
    [
        ((*TREE, "nodes", "first", "chance", 0, "value"), 7),
        ((*TREE, "nodes", "first", "chance", 0, "p"), 0.3),
        ((*TREE, "nodes", "d3", "decision", 1, "value"), 0.4),
        ((*TREE, "nodes", "d3", "note"), "a note"),
        ((*TREE, "note"), "a note"),
        ((*TREE, "start"), 12.345),
        ((*TREE, "trial_cost"), 2),
        (("variables", "win"), np.pi),
        (("variables", "r"), 5),
        (("utilities", "u", "curve"), "sqrt(x + 50)"),
        (("beliefs", "coin", "observations"), ["w"]),
    ],
)
def test_an_edit_of_numbers_does_not_unfold_again(unfoldings, tree, path, value):
    scenario = bets(8, **tree)
    assert compile_tree(scenario, "t").problem.value
    edited = apply(scenario, [put(path, value)])
    rebound = compile_tree(edited, "t").problem
    assert len(unfoldings) == 1
    assert np.array_equal(rebound.worth, afresh(edited).worth)


def test_an_edit_of_the_shape_does(unfoldings):
    scenario = bets(3)
    assert compile_tree(scenario, "t").problem.value
    edited = apply(scenario, [put((*TREE, "nodes", "d0", "decision", 1, "to"), "c2")])
    assert compile_tree(edited, "t").problem.value
    assert len(unfoldings) == 2


def test_prices_and_sweeps_only_rebind(unfoldings):
    scenario = bets(5, utility="u")
    assert analyse_tree(scenario, "t").price(["coin"]).value > 0
    sweep = Sweep(scenario, "t")
    for each in sweep.inputs:
        assert np.isfinite(sweep.worths({each: np.linspace(0.1, 0.9, 7)})).all()
    assert len(unfoldings) == 1


def test_a_plans_cost_does_not_unfold_it_again(unfoldings):
    action = {"belief": "b", "cost": 1, "unless": ["done"], "outcomes": {"w": {"add": ["done"]}}}
    plan = {
        "horizon": 2,
        "goals": [{"label": "g", "when": ["done"], "value": 12}],
        "actions": {"try": action},
    }
    scenario = scenario_of(beliefs={"b": {"outcomes": ["w", "l"]}}, plans={"p": plan})
    for cost in (1, 2):
        edited = apply(scenario, [put(("plans", "p", "actions", "try", "cost"), cost)])
        wanted = -cost + 12 / 2 + (-cost + 12 / 3) / 2
        assert compile_plan(edited, "p").tree.problem.value == pytest.approx(wanted)
    assert len(unfoldings) == 1


def test_paths_merge_again_once_their_totals_are_equal_again():
    def walk(rise):
        nodes = {}
        for i in range(10):
            onward = {"to": str(i + 1)} if i < 9 else {}
            steps = {"up": rise, "level": 0, "down": -0.1}
            nodes[str(i)] = {
                "chance": [{"label": k, "p": "#", "value": x, **onward} for k, x in steps.items()]
            }
        tree = {"root": "0", "nodes": nodes, "utility": "u", "start": 1 / 3}
        return scenario_of(utilities={"u": UTILITIES["curve"]}, trees={"t": tree})

    # After n steps there are 2 n + 1 totals if a rise cancels a fall, and else (n + 1) (n + 2) / 2.
    states = [compile_tree(walk(rise), "t").problem.graph.root for rise in (0.1, 0.137, 0.1)]
    assert states == [100, 220, 100]


def enumerated(tree, weights, utility, key, seen, position, fallen):
    """The expected utility, by plain recursion over every path."""
    if key is None or (fallen and utility.get("halts")):
        if "curve" in utility:
            return position**3 if "follows" in utility else -np.exp(-position / 30)
        return position - 20 * fallen
    node = tree["nodes"][key]
    branches = node.get("decision") or node["chance"]
    worths = []
    for i, branch in enumerate(branches):
        there = branch["value"] + (0 if "follows" in utility else position)
        stays = fallen and there < utility.get("recover_at", np.inf)
        falls = there <= utility.get("fall_at", -np.inf)
        drawn = [*seen, (node.get("belief"), i)]
        worths.append(enumerated(tree, weights, utility, branch.get("to"), drawn, there, stays or falls))
    if "decision" in node:
        return max(worths)
    if "belief" not in node:
        return np.dot(worths, [branch["p"] for branch in branches])
    counts = [seen.count((node["belief"], i)) for i in range(len(branches))]
    return np.average(worths, weights=np.add(weights[node["belief"]], counts))


@pytest.mark.parametrize("utility", UTILITIES.values(), ids=UTILITIES)
@pytest.mark.parametrize("seed", range(6))
def test_whatever_was_bound_before_the_figures_are_those_of_plain_recursion(seed, utility):
    rng = np.random.default_rng(seed)
    tree, weights, beliefs = random_tree(rng, 7)
    tree["utility"] = "u"
    branches = [
        branch for node in tree["nodes"].values() for branch in node.get("decision") or node["chance"]
    ]

    def scenario():
        return scenario_of(
            variables={"offer": 0}, beliefs=beliefs, utilities={"u": utility}, trees={"t": tree}
        )

    def wanted():
        start = tree.get("start", 0)
        return enumerated(tree, weights, utility, "n0", [], start, start <= utility.get("fall_at", -np.inf))

    sizes = []
    for _ in range(8):
        rng.choice(branches)["value"] = int(rng.integers(-4, 5))
        tree["start"] = int(rng.integers(-5, 6))
        problem = compile_tree(scenario(), "t").problem
        assert problem.value == pytest.approx(wanted())
        sizes.append((scenario(), problem.graph.root))
    assert all(afresh(edited).graph.root == size for edited, size in sizes)

    branches[0]["value"] = "offer"
    sweep = Sweep(scenario(), "t")
    settings = np.arange(-9, 9, 0.5)
    for x, worth in zip(settings, sweep.worths({sweep.inputs[0]: settings})[-1], strict=True):
        branches[0]["value"] = x
        assert worth == pytest.approx(wanted())


def test_unfolding_can_be_dropped_and_taken_up_again(unfoldings, monkeypatch):
    tree = compile_tree(bets(6), "t")
    with monkeypatch.context() as patch, pytest.raises(progress.DroppedError):
        patch.setattr(progress.local, "watch", progress.Watch(dropped=True))
        _ = tree.layout.unfolded
    assert len(unfoldings) == 1
    assert tree.problem.value == afresh(bets(6)).value


def test_a_swept_value_is_carried_exactly_past_branches_that_have_none():
    nodes = {
        "a": {"decision": [{"label": "go", "value": "offer", "to": "b"}]},
        "b": {"decision": [{"label": "end"}]},
    }
    tree = {"root": "a", "nodes": nodes, "utility": "u", "start": 2}
    sweep = Sweep(
        scenario_of(variables={"offer": 1}, utilities={"u": UTILITIES["last"]}, trees={"t": tree}), "t"
    )
    assert sweep.worths({sweep.inputs[0]: np.array([0.5, 1.5])})[-1] == pytest.approx([0.125, 3.375])

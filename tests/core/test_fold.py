from itertools import pairwise

import numpy as np
import pytest

from sodesk import ScenarioError, evaluate, load
from sodesk.core import limits
from sodesk.results.trees.tree import analyse_tree
from tests.reference import (
    agrees,
    alternatives,
    random_tree,
    recurse,
    results_of,
    sample_gain,
    scenario_of,
    standard_error,
)


@pytest.mark.parametrize("seed", range(30))
def test_random_trees_agree_with_recursion_over_paths(seed):
    rng = np.random.default_rng(seed)
    tree, weights, beliefs = random_tree(rng)
    curved = {"utility": lambda x: 1 - np.exp(-x / 12)} if seed % 3 == 0 else {}
    model = {**tree, "utility": "u"} if curved else tree
    scenario = scenario_of(
        beliefs=beliefs, trees={"t": model}, utilities={"u": {"curve": "1 - exp(-x / 12)"}}
    )
    found = evaluate(scenario, [1, 3]).get("trees", "t")
    options = recurse(tree, weights, **curved)
    assert [option["value"] for option in found["options"].values()] == pytest.approx(options)

    worlds = {name: rng.dirichlet(prior, 60_000).T for name, prior in weights.items()}
    informed = np.broadcast_to(recurse(tree, weights, worlds, **curved).T, (60_000, len(options))).T
    assert agrees(
        found["evpi"], informed.max(0).mean() - options.max(), 4 * standard_error(informed.max(0)) + 1e-9
    )
    winners = np.isclose(informed, informed.max(0), rtol=1e-9, atol=1e-12)
    assert [share["value"] for share in found["p_best"].values()] == pytest.approx(
        (winners / winners.sum(0)).mean(1), abs=0.01
    )
    assert [line.mean for line in analyse_tree(scenario, "t").curves] == pytest.approx(options, abs=0.01)
    for name in found["evppi"]:
        partly = np.atleast_1d(recurse(tree, weights, {name: worlds[name]}, **curved).max(0))
        assert agrees(found["evppi"][name], partly.mean() - options.max(), 4 * standard_error(partly) + 1e-9)
        for trials in (1, 3):
            assert agrees(
                found["evsi"][name][str(trials)], sample_gain(tree, weights, name, trials, **curved)
            )
        foreseen = [
            recurse(tree, weights, foreseen={name: i}, **curved).max() for i in range(len(weights[name]))
        ]
        assert agrees(
            found["clairvoyance"][name], np.average(foreseen, weights=weights[name]) - options.max()
        )
        ladder = [found["evsi"][name]["1"], found["evsi"][name]["3"], found["evppi"][name], found["evpi"]]
        assert ladder[0]["value"] >= 0
        for less, more in pairwise(ladder):
            assert less["value"] <= more["value"] + less["error"] + more["error"] + 1e-12


def test_a_sample_too_big_to_list_is_sampled_within_its_bound(monkeypatch):
    exact, sampled = load("suppliers"), load("suppliers")
    wanted = evaluate(exact, [10]).get("trees", "pick", "evsi")
    monkeypatch.setattr("sodesk.core.beliefs.sampling.can_list", lambda *_: False)
    found = evaluate(sampled, [10]).get("trees", "pick", "evsi")
    assert max(gain["10"]["value"] for gain in wanted.values()) > 0.01
    assert all(
        gain["10"]["error"] > 0 and agrees(gain["10"], wanted[name]["10"]["value"])
        for name, gain in found.items()
    )


def test_a_study_samples_its_beliefs_together():
    beliefs = {name: {"outcomes": ["win", "lose"]} for name in "ab"}
    tree = {**alternatives(beliefs, {"a": [1, 0], "b": [1, 0]}), "studies": {"both": ["a", "b"]}}
    found = evaluate(scenario_of(beliefs=beliefs, trees={"t": tree})).get("trees", "t")
    assert agrees(found["evsi"]["both"]["1"], 0.75 * 2 / 3 + 0.25 / 3 - 0.5)
    assert agrees(found["evppi"]["both"], 2 / 3 - 0.5)


RULES = """
[trees.t]
root = "pick"
rule = "{}"
nodes.pick.decision = [{{ label = "risky", to = "risk" }}, {{ label = "safe", value = 3 }}]
nodes.risk.chance = [{{ label = "up", p = 1, value = 5 }}, {{ label = "down", p = 0, value = 1 }}]
"""


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("max-expected", 5),
        ("min-expected", 3),
        ("maximin", 3),
        ("maximax", 5),
        ("minimax", 3),
        ("minimin", 1),
    ],
)
def test_rules(rule, value):
    found = results_of(RULES.format(rule)).to_dict()
    assert found["trees"]["t"]["value"]["value"] == value
    assert (found["trees"]["t"]["evpi"] is None) == ("expected" not in rule) == bool(found["notices"])


def test_a_minimiser_gains_from_information_too():
    beliefs = {"a": {"outcomes": ["x", "y"]}, "b": {"outcomes": ["x", "y"], "known": [0.5, 0.5]}}
    tree = {**alternatives(beliefs, {"a": [1, 0], "b": [0.5, 0.3]}), "rule": "min-expected"}
    found = evaluate(scenario_of(beliefs=beliefs, trees={"t": tree})).get("trees", "t")
    assert found["best"] == ["b"]
    assert agrees(found["evpi"], 0.4**2 / 2)
    assert found["evppi"]["b"] == {"value": 0, "error": 0}


def test_a_rare_disaster_counts_and_a_fair_bet_ties_with_nothing():
    found = results_of("""
        [trees.rare]
        root = "a"
        nodes.a.decision = [{ label = "risk", to = "b" }, { label = "insure", value = -900 }]
        nodes.b.chance = [{ label = "disaster", p = 1e-9, value = -1e12 }, { label = "fine", p = "#" }]
        [trees.fair]
        root = "a"
        nodes.a.decision = [{ label = "bet", value = -0.3, to = "b" }, { label = "pass" }]
        nodes.b.chance = [{ label = "win", p = 0.1, value = 3 }, { label = "lose", p = "#" }]
    """).get("trees")
    assert (found["rare"]["best"], found["fair"]["best"]) == (["insure"], ["bet", "pass"])


CLIFF = """
[utilities.u]
upper = "x"
lower = "x - 100"
{}
[trees.t]
root = "a"
utility = "u"
nodes.a.decision = [{{ label = "go", value = 0.1, to = "b" }}]
nodes.b.decision = [{{ label = "on", value = 0.2, to = "c" }}]
nodes.c.decision = [{{ label = "back", value = -1, to = "d" }}]
nodes.d.decision = [{{ label = "no step" }}]
"""


@pytest.mark.parametrize(
    ("settings", "value"),
    [
        ('falls = "above"\nfall_at = 0.3', -100.7),
        ('falls = "above"\nfall_at = 0.3\nrecover_at = -0.7', -0.7),
        ('falls = "above"\nfall_at = 0.3\nhalts = true', -99.7),
        ('falls = "above"\nfall_at = 0.3\nfollows = "last"', -1),
        ("fall_at = 0\nhalts = true", -100),
    ],
)
def test_catastrophes_along_a_path(settings, value):
    found = results_of(CLIFF.format(settings)).to_dict()
    assert found["trees"]["t"]["value"]["value"] == pytest.approx(value)
    assert ("already ruin" in str(found["notices"])) == (value == -100)


def test_a_utility_must_be_finite_only_where_a_path_can_end():
    text = """
        utilities.u.curve = "log(x)"
        [trees.t]
        root = "a"
        utility = "u"
        start = 1
        nodes.a.chance = [{{ label = "up", p = "#", value = 1 }}, {{ label = "down", p = {}, value = -1 }}]
    """
    assert results_of(text.format(0)).get("trees", "t", "value", "value") == pytest.approx(np.log(2))
    with pytest.raises(ScenarioError, match=r"utilities\.u: its curve is not finite at 0"):
        results_of(text.format(0.1))


def chain(length):
    step = {"belief": "coin"}
    nodes = {
        f"n{i}": {
            **step,
            "chance": [{"label": "h", "value": 1, "to": f"n{i + 1}"}, {"label": "t", "to": f"n{i + 1}"}],
        }
        for i in range(length)
    }
    nodes[f"n{length}"] = {"decision": [{"label": "end"}]}
    return {"root": "n0", "nodes": nodes}


def test_a_deep_chain_needs_no_recursion():
    scenario = scenario_of(
        beliefs={"coin": {"outcomes": ["h", "t"], "known": [0.25, 0.75]}}, trees={"t": chain(5000)}
    )
    assert evaluate(scenario).get("trees", "t", "value", "value") == pytest.approx(1250)


def test_too_many_states_give_a_notice(monkeypatch):
    monkeypatch.setattr(limits, "STATES", 100)
    found = evaluate(
        scenario_of(beliefs={"coin": {"outcomes": ["h", "t"]}}, trees={"t": chain(30)})
    ).to_dict()
    assert found["trees"]["t"]["value"] is None
    assert "too big" in str(found["notices"])


@pytest.mark.parametrize(
    "flaw", [{"mixture": [{"known": [1, 0]}, {"weight": 1e-6, "known": [0, 1]}]}, {"prior": [1, 1e-6]}]
)
def test_sampling_finds_a_rare_and_costly_world(flaw):
    beliefs = {"part": {"outcomes": ["sound", "broken"], **flaw}, "coin": {"outcomes": ["h", "t"]}}
    nodes = {
        "pick": {"decision": [{"label": "use", "value": 200, "to": "a"}, {"label": "leave"}]},
        "a": {"belief": "part", "chance": [{"label": "sound", "to": "b"}, {"label": "broken", "to": "b"}]},
        "b": {
            "belief": "part",
            "chance": [{"label": "sound", "to": "c"}, {"label": "broken", "value": -1e8, "to": "c"}],
        },
        "c": {"belief": "coin", "chance": [{"label": "h", "value": 1}, {"label": "t"}]},
    }
    evpi = evaluate(scenario_of(beliefs=beliefs, trees={"t": {"root": "pick", "nodes": nodes}})).get(
        "trees", "t", "evpi"
    )
    assert agrees(evpi, 100, 0.01) and evpi["error"] < 0.3  # nearly all of the expected loss can be avoided

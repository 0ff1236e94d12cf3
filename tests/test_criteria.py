"""Whole policies by cost and effect, against a plain enumeration of every policy and every path."""

import itertools
import random

import numpy as np
import pytest
from scipy import integrate, stats

import sodesk
from sodesk.core import limits
from sodesk.core.criteria.frontier import rank
from sodesk.results.trees.cost_effect import CostEffect, analyse_cost_effect
from sodesk.scenario.trees.compile import compile_tree

PRIOR = [2, 3]


def scenario_of(nodes, criteria=None, **sections):
    tree = {"root": next(iter(nodes)), "criteria": criteria or {"qaly": 3, "cost": -1}, "nodes": nodes}
    return sodesk.from_dict({"format": 1, "trees": {"t": tree}, **sections})


def figures_of(scenario):
    return sodesk.evaluate(scenario).to_dict()["trees"]["t"]


def random_nodes(rng):
    """Each layer is of one kind, so that decisions after a hidden node offer the same labels."""
    layers = ["decision", rng.choice(["hidden", "coin"]), rng.choice(["fixed", "coin"]), "decision", "coin"]
    nodes = {}

    def add(path):
        kind = layers[len(path)]
        branches = [
            {"label": label, "value": {"cost": rng.uniform(0, 9), "qaly": rng.uniform(0, 3)}}
            for label in "ab"
        ]
        nodes[f"n{path}"] = {"decision" if kind == "decision" else "chance": branches}
        if kind == "fixed":
            branches[0]["p"] = rng.uniform(0.1, 0.9)
            branches[1]["p"] = 1 - branches[0]["p"]
        elif kind != "decision":
            nodes[f"n{path}"] |= {"belief": "coin", "hidden": kind == "hidden"}
        for branch in branches if len(path) + 1 < len(layers) else ():
            branch["to"] = add(path + branch["label"])
        return f"n{path}"

    add("")
    return nodes


def totals_by_paths(nodes, key, choices, seen="", counts=PRIOR):
    """The mean cost and effect. `choices` has a branch for each sequence of visible labels."""
    if key is None:
        return np.zeros(2)
    node = nodes[key]
    total = np.zeros(2)
    for i, branch in enumerate(node.get("decision") or node["chance"]):
        after = counts
        if "decision" in node:
            share = float(choices[seen] == i)
        elif "belief" in node:
            share = counts[i] / sum(counts)
            after = [count + (i == j) for j, count in enumerate(counts)]
        else:
            share = branch["p"]
        if share:
            sight = seen if node.get("hidden") else seen + branch["label"]
            own = [branch["value"]["cost"], branch["value"]["qaly"]]
            total += share * (own + totals_by_paths(nodes, branch.get("to"), choices, sight, after))
    return total


def every_policy(nodes):
    depth = 1 if nodes["na"]["hidden"] else 2
    for first, label in enumerate("ab"):
        sights = [label + "".join(each) for each in itertools.product("ab", repeat=depth)]
        for later in itertools.product((0, 1), repeat=len(sights)):
            yield totals_by_paths(nodes, "n", {"": first, **dict(zip(sights, later, strict=True))})


@pytest.mark.parametrize("seed", range(8))
def test_policies_and_their_frontier_are_those_of_brute_force(seed, monkeypatch):
    nodes = random_nodes(random.Random(seed))
    scenario = scenario_of(nodes, beliefs={"coin": {"outcomes": ["a", "b"], "prior": PRIOR}})
    found = analyse_cost_effect(scenario, "t")
    points = found.comparison.points.T
    assert points[found.comparison.ranking.order] == pytest.approx(
        np.array(sorted(map(tuple, every_policy(nodes))))
    )
    prices = np.r_[0, np.geomspace(1e-3, 1e5, 20_001)]
    winners = (np.outer(prices, points[:, 1]) - points[:, 0]).argmax(axis=1)
    frontier = found.comparison.ranking.frontier
    assert frontier == np.unique(winners).tolist()
    switches = prices[1:][np.diff(winners) != 0]
    assert [each.value for each in found.comparison.icers.values()] == pytest.approx(switches, rel=1e-3)
    for (cost, effect), standing in zip(points, found.comparison.ranking.standings, strict=True):
        assert (standing.status == "dominated") == ((points[:, 0] < cost) & (points[:, 1] > effect)).any()

    monkeypatch.setattr(limits, "POLICIES", 7)
    searched = CostEffect(compile_tree(scenario, "t"))
    assert not searched.are_all
    corners = searched.comparison.points.T[searched.comparison.ranking.frontier]
    assert corners == pytest.approx(points[frontier])
    exact = figures_of(scenario)["evpi"]
    for sampled in (found.at(3.0).evpi, searched.at(3.0).evpi):
        assert abs(sampled.value - exact["value"]) <= sampled.error + exact["error"]


def test_ties_are_neither_dominated_nor_told_apart_by_rounding():
    costs = np.array([0.1 + 0.2, 0.3, 0, 0.6, 0.6, 0.9])
    effects = np.array([1, 1, 0, 2, 1.5, 2])
    ranking = rank(costs, effects, np.full(6, 1e-15), np.full(6, 1e-15))
    assert ranking.frontier == [2, 0, 1, 3]
    assert [each.status for each in ranking.standings[4:]] == ["dominated", "dominated"]


def test_acceptability_and_evpi_of_a_beta_are_its_integrals():
    nodes = {
        "pick": {"decision": [{"label": "wait"}, {"label": "treat", "value": {"cost": 900}, "to": "cure"}]},
        "cure": {"belief": "cure", "chance": [{"label": "yes", "value": {"qaly": 2}}, {"label": "no"}]},
    }
    beliefs = {"cure": {"outcomes": ["yes", "no"], "prior": [3, 7]}}
    found = analyse_cost_effect(scenario_of(nodes, beliefs=beliefs), "t")
    truth = stats.beta(3, 7)
    for price in (800.0, 1500.0, 4000.0):
        shares, evpi = found.at(price)
        assert abs(shares[1].value - truth.sf(450 / price)) <= shares[1].error < 0.005
        best, _ = integrate.quad(lambda p, w=price: (2 * w * p - 900) * truth.pdf(p), 450 / price, 1)
        assert abs(evpi.value - (best - max(0.6 * price - 900, 0))) <= evpi.error


def test_the_figures_of_any_number_of_criteria():
    risk = [{"label": "x", "p": 0.25, "value": {"days": 8, "noise": 1}}, {"label": "y", "p": "#"}]
    nodes = {
        "pick": {"decision": [{"label": "a", "value": {"cost": 5}, "to": "risk"}, {"label": "b"}]},
        "risk": {"chance": risk},
    }
    figures = figures_of(scenario_of(nodes, {"cost": -1, "days": 10, "noise": -4}))
    assert {name: each["value"] for name, each in figures["criteria"]["a"].items()} == {
        "cost": 5,
        "days": 2,
        "noise": 0.25,
    }
    assert figures["value"]["value"] == 14 and "frontier" not in figures
    cautious = scenario_of(nodes, {"cost": -1, "days": 10, "noise": -4}).to_dict()
    cautious["trees"]["t"]["rule"] = "maximin"
    assert figures_of(sodesk.from_dict(cautious))["criteria"] == figures["criteria"]


@pytest.mark.parametrize(
    ("value", "message"), [(5, "must name one"), ({"qual": 1}, "criterion"), ({"cost": "1/0"}, "not finite")]
)
def test_a_payoff_that_fits_no_criterion_is_a_fault(value, message):
    with pytest.raises(sodesk.ScenarioError, match=message):
        scenario_of({"pick": {"decision": [{"label": "a", "value": value}]}})

"""Slow and plain routes to the same figures, which share no code with the product."""

import itertools
import math

import numpy as np

from sodesk import Scenario, evaluate
from sodesk.files import scenarios
from sodesk.scenario.check import faults


def scenario_of(**sections):
    scenario = Scenario.of({"format": 1, **sections})
    assert not list(faults(scenario))
    return scenario


def results_of(text, trials=(1, 10)):
    source = scenarios.parse(f"format = 1\n{text}", "test.toml")
    source.check()
    return evaluate(source.scenario, trials)


def agrees(estimate, wanted, slack=1e-9):
    return abs(estimate["value"] - wanted) <= estimate["error"] + slack


def recurse(tree, weights, known=None, foreseen=None, utility=lambda x: x):
    """Each root branch's value, by recursion over whole paths. `known` may hold arrays of worlds."""
    known, foreseen = known or {}, foreseen or {}

    def branches(node, total, seen):
        found = []
        for i, branch in enumerate(node.get("decision") or node["chance"]):
            after = total + branch.get("value", 0)
            now = (*seen, (node["belief"], i)) if "belief" in node else seen
            found.append(value(branch["to"], after, now) if "to" in branch else utility(after))
        return found

    def value(name, total, seen):
        node = tree["nodes"][name]
        found = branches(node, total, seen)
        if "decision" in node:
            return np.maximum.reduce(np.broadcast_arrays(*found))
        belief = node.get("belief")
        if belief is None:
            odds = [branch["p"] for branch in node["chance"]]
        elif belief in known:
            odds = known[belief]
        elif belief in foreseen and all(drawn != belief for drawn, _ in seen):
            odds = np.eye(len(found))[foreseen[belief]]
        else:
            odds = np.array([w + seen.count((belief, i)) for i, w in enumerate(weights[belief])])
            odds = odds / odds.sum()
        return sum(p * v for p, v in zip(odds, found, strict=True))

    return np.array(np.broadcast_arrays(*branches(tree["nodes"][tree["root"]], 0, ())))


def sample_gain(tree, weights, belief, trials, **options):
    """EVSI, over every sequence of outcomes."""
    total = 0
    for sequence in itertools.product(range(len(weights[belief])), repeat=trials):
        after, chance = list(weights[belief]), 1
        for outcome in sequence:
            chance *= after[outcome] / sum(after)
            after[outcome] += 1
        total += chance * recurse(tree, {**weights, belief: after}, **options).max()
    return total - recurse(tree, weights, **options).max()


def random_tree(rng, size=6):
    """A decision, then any nodes, some shared; with the beliefs that they draw from."""
    weights = {name: rng.choice([0.5, 1, 2, 7], rng.integers(2, 4)).tolist() for name in "abc"}
    nodes = {}
    for i in range(size):
        kind = "decision" if i == 0 else rng.choice(["decision", "fixed", "a", "a", "b", "c"])
        count = len(weights[kind]) if kind in weights else int(rng.integers(2, 4))
        branches = [{"label": f"o{j}", "value": int(rng.integers(-9, 10))} for j in range(count)]
        for branch, p in zip(branches, rng.dirichlet(np.ones(count)), strict=True):
            if i + 1 < size and rng.random() < (0.9 if i == 0 else 0.5):
                branch["to"] = f"n{rng.integers(i + 1, size)}"
            if kind == "fixed":
                branch["p"] = float(p)
        nodes[f"n{i}"] = {"decision" if kind == "decision" else "chance": branches}
        if kind in weights:
            nodes[f"n{i}"]["belief"] = str(kind)
    beliefs = {
        name: {"outcomes": [f"o{j}" for j in range(len(w))], "prior": w} for name, w in weights.items()
    }
    return {"root": "n0", "nodes": nodes}, weights, beliefs


def alternatives(beliefs, values):
    """A tree whose root picks one belief to draw once."""
    nodes = {"pick": {"decision": [{"label": name, "to": name} for name in beliefs]}}
    for name, belief in beliefs.items():
        pairs = zip(belief["outcomes"], values[name], strict=True)
        nodes[name] = {"belief": name, "chance": [{"label": label, "value": value} for label, value in pairs]}
    return {"root": "pick", "nodes": nodes}


def standard_error(samples):
    return np.std(samples) / math.sqrt(len(samples))

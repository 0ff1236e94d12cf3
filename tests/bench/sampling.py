"""The sampled EVPI of general trees, against a SciPy script with an error that is no smaller."""

from functools import reduce

import numpy as np
from scipy import special, stats

from sodesk.core.cache import current_cache
from sodesk.results.trees.tree import analyse_tree
from tests.bench import Row, median_time
from tests.bench.large import beliefs, bushy, draw
from tests.reference import scenario_of

SCORES = np.linspace(-6, 6, 257)


def shared(rng):
    """Three options, each of which adds its own payoffs of the same four draws. Their means are made close."""
    drawn = beliefs(4, 3, rng)
    nodes = {"r": {"decision": []}}
    for option in "xyz":
        mean = 0
        for i, (name, belief) in enumerate(drawn.items()):
            own = belief | {"values": rng.integers(-20, 21, 3).tolist()}
            mean += np.average(own["values"], weights=own["prior"])
            onward = {"to": f"{option}{i + 1}"} if i < 3 else {}
            nodes[f"{option}{i}"] = draw(name, own, onward.copy)
        nodes["r"]["decision"].append({"label": option, "value": -round(mean), "to": f"{option}0"})
    return {"beliefs": drawn, "trees": {"t": {"root": "r", "nodes": nodes}}}


def informed_value(tree, p):
    """By world, the root's value given the true probabilities. Each node is valued once."""
    values = {None: 0}

    def value(key):
        if key not in values:
            node = tree["nodes"][key]
            worths = [
                each.get("value", 0) + value(each.get("to"))
                for each in node.get("decision") or node["chance"]
            ]
            if "decision" in node:
                values[key] = reduce(np.maximum, worths)
            else:
                values[key] = sum(map(np.multiply, p[node["belief"]], worths))
        return values[key]

    return value(tree["root"])


def script(sections, power):
    """E[the informed value] and its error, from 16 scrambles of 2^power Sobol points and tables in normal scores."""
    priors = {name: belief["prior"] for name, belief in sections["beliefs"].items()}
    sticks = [(prior[i], sum(prior[i + 1 :])) for prior in priors.values() for i in range(len(prior) - 1)]
    tables = [special.betaincinv(a, b, special.ndtr(SCORES)) for a, b in sticks]
    means = []
    for seed in range(16):
        scores = special.ndtri(stats.qmc.Sobol(len(sticks), rng=seed).random_base2(power).T)
        shares = (np.interp(z, SCORES, table) for z, table in zip(scores, tables, strict=True))
        p = {}
        for name, prior in priors.items():
            p[name] = [1]
            for _ in prior[1:]:
                taken = p[name][-1] * next(shares)
                p[name][-1:] = [taken, p[name][-1] - taken]
        means.append(informed_value(sections["trees"]["t"], p).mean())
    return np.mean(means), 3.8 * np.std(means, ddof=1) / 4


def plain_draws(sections, rng):
    """The same mean by a route that shares no table or point with either, and its standard error."""
    means = []
    for _ in range(20):
        p = {name: rng.dirichlet(each["prior"], 50_000).T for name, each in sections["beliefs"].items()}
        means.append(informed_value(sections["trees"]["t"], p).mean())
    return np.mean(means), stats.sem(means)


def against_script(what, sections):
    scenario = scenario_of(**sections)

    def ours(_):
        current_cache().clear()
        analysis = analyse_tree(scenario, "t")
        return analysis.value + analysis.evpi.value, analysis.evpi.error

    mean, error = ours(0)
    wanted, standard_error = plain_draws(sections, np.random.default_rng(0))
    assert abs(mean - wanted) < error + 4 * standard_error
    power = 8
    while (finer := script(sections, power + 1))[1] > error:
        power += 1
    return Row(
        f"Sampled EVPI and chances of being best: {what}",
        median_time(ours, 3),
        None,
        f"a SciPy script for the EVPI alone, with the most Sobol points that leave a larger error (16 × 2^{power})",
        median_time(lambda _: script(sections, power), 3),
        2,
        f"±{error:.0e}, {abs(mean - finer[0]):.0e} from the script with twice its points",
    )


def rows(user):
    yield against_script("three options that share four beliefs", shared(np.random.default_rng(0)))
    yield against_script("40 nodes that learn five beliefs", bushy(4, np.random.default_rng(0)))
    yield against_script("364 such nodes", bushy(6, np.random.default_rng(0)))

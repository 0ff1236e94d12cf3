import itertools

import numpy as np
import pytest

import sodesk
from sodesk.core.graph import risk
from sodesk.core.graph.graph import Kind
from sodesk.drawing.trees.nodes import grow
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.pictures import curves_at
from sodesk.results.trees.risk import Risks
from sodesk.results.trees.tree import analyse_tree
from tests.reference import agrees, random_tree, results_of, scenario_of


def paths(tree, weights, known=None):
    """Every path: the choices that it needs, by what had been seen; its probability; its total."""

    def walk(name, seen, drawn, choices, chance, total):
        if name is None:
            yield choices, chance, total
            return
        node = tree["nodes"][name]
        for i, branch in enumerate(node.get("decision") or node["chance"]):
            belief, p, own = node.get("belief"), branch.get("p", 1), choices
            if belief:
                counts = [w + drawn.count((belief, j)) for j, w in enumerate(weights[belief])]
                p = known[belief][i] if known else counts[i] / sum(counts)
            if "decision" in node:
                own = {**choices, seen: branch["label"]}
            now = seen if node.get("hidden") else (*seen, ("decision" in node, branch["label"]))
            yield from walk(
                branch.get("to"), now, (*drawn, (belief, i)), own, chance * p, total + branch["value"]
            )

    return list(walk(tree["root"], (), (), {}, 1, 0))


def best_policy(found):
    """Try every choice at every place that can be told from the others, deepest first."""

    def value(some, settled):
        open_ = [next(((k, v) for k, v in choices.items() if k not in settled), None) for choices, *_ in some]
        total = sum(chance * end for (_, chance, end), o in zip(some, open_, strict=True) if o is None)
        for place in {o[0] for o in open_ if o}:
            labels = {o[1] for o in open_ if o and o[0] == place}
            worths = [
                value(
                    [path for path, o in zip(some, open_, strict=True) if o == (place, label)],
                    {*settled, place},
                )
                for label in labels
            ]
            total = total + np.maximum.reduce(np.broadcast_arrays(*worths))
        return total

    return value(found, set())


def hidden_tree(seed):
    rng = np.random.default_rng(seed)
    tree, weights, beliefs = random_tree(rng, 7)
    for node in tree["nodes"].values():
        if "decision" in node:
            node["decision"] = node["decision"][:2][:: rng.choice([1, -1])]
        else:
            node["hidden"] = bool(rng.random() < 0.5)
    return tree, weights, scenario_of(beliefs=beliefs, trees={"t": tree})


@pytest.mark.parametrize("seed", range(80))
def test_hidden_nodes_agree_with_a_search_over_policies(seed):
    tree, weights, scenario = hidden_tree(seed)
    analysis = analyse_tree(scenario, "t")
    assert analysis.value == pytest.approx(best_policy(paths(tree, weights)))
    means = [each.ends @ each.probabilities for each in Risks(analysis.tree).profiles]
    assert means == pytest.approx(analysis.options)
    for source in (flipped(analysis.tree), outline_of(scenario, "t")):
        root = grow(source, most=10_000)
        assert root.value == pytest.approx(analysis.value)
        for spot in (spot for spot in root.in_order() if spot.children):
            values = np.array([child.value for child in spot.children])
            if spot.kind != Kind.DECIDE:
                assert spot.value == pytest.approx(values @ spot.children[0].probabilities)
            elif spot.information_set is None:
                assert spot.value == pytest.approx(values.max())


@pytest.mark.parametrize("seed", range(12))
def test_information_and_curves_with_hidden_nodes(seed):
    tree, weights, scenario = hidden_tree(seed)
    rng, analysis = np.random.default_rng(0), analyse_tree(scenario, "t")
    best = best_policy(
        paths(tree, weights, {name: rng.dirichlet(w, 40_000).T for name, w in weights.items()})
    )
    assert agrees(
        sodesk.evaluate(scenario).get("trees", "t", "evpi"),
        np.mean(best) - analysis.value,
        4 * np.std(best) / 200 + 1e-9,
    )
    spots = [spot for spot in grow(outline_of(scenario, "t")).in_order() if spot.children]
    for spot in itertools.islice(spots, 1, 6):
        wanted = [child.value for child in spot.children] if spot.kind == Kind.DECIDE else [spot.value]
        assert [line.mean for line in curves_at(analysis, spot)] == pytest.approx(wanted, abs=0.03)


def test_decisions_that_look_alike_need_the_same_labels():
    text = """
    trees.t.root = "h"
    trees.t.nodes.h = { hidden = true, chance = [{ label = "a", p = 0.5, to = "a" }, { label = "b", p = 0.5, to = "b" }] }
    trees.t.nodes.a.decision = [{ label = "x" }, { label = "y" }]
    trees.t.nodes.b.decision = [{ label = "x" }, { label = "z" }]
    """
    with pytest.raises(sodesk.ScenarioError, match="needs the same branch labels"):
        results_of(text)
    with pytest.raises(sodesk.ScenarioError, match="needs a rule that uses probabilities"):
        results_of(f'{text}\ntrees.t.rule = "maximin"')


def test_a_rare_disaster_keeps_a_profile_from_dominating():
    def profile(*pairs):
        return risk.Profile(*np.array(pairs, dtype=float).T)

    sure, gamble = profile((5, 1)), profile((0, 0.5), (10, 0.5))
    assert (risk.dominance(sure, gamble), risk.dominance(gamble, sure)) == ("second order", None)
    assert risk.dominance(profile((1, 0.5), (10, 0.5)), gamble) == "first order"
    assert risk.dominance(profile((-1e6, 1e-9), (6, 1 - 1e-9)), sure) is None

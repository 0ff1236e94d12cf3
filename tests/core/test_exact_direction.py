"""The EVPI with one true probability integrated exactly, against closed forms."""

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.core.information.exact_direction import ExactDirection
from sodesk.results.trees.tree import analyse_tree
from tests.reference import scenario_of


def test_the_pilots_evpi_and_chance_of_launching():
    """With a uniform p and a margin m = 100 + cost, E[max(180 p - 180 + m, 0)] = E[m^2] / 360, and P(launch) = E[m] / 180."""
    analysis = analyse_tree(sodesk.load("pilot"), "launch")
    weights = np.array([1, 3, 2])
    margins = np.array([100, 90, 70])
    squares = ((weights @ margins) ** 2 + weights @ margins**2) / (6 * 7)
    assert abs(analysis.evpi.value - (squares / 360 - 10.5)) <= analysis.evpi.error < 2e-4
    launching = analysis.probability_best[1]
    assert abs(launching.value - 85 / 180) <= launching.error < 1e-4


@pytest.mark.parametrize("seed", range(6))
def test_many_options_give_many_corners(seed):
    """Each option bets on the same two coins, so the best of seven lines changes several times along either."""
    rng = np.random.default_rng(seed)
    priors = rng.uniform(1, 4, (2, 2))
    angles = rng.uniform(0, 2 * np.pi, 7)
    stakes = 10 * np.array([np.cos(angles), np.sin(angles)]).T
    constants = rng.normal(0, 0.3, 7) - stakes.sum(axis=1) / 2
    nodes = {
        "pick": {"decision": [{"label": f"{i}", "value": constants[i], "to": f"a{i}"} for i in range(7)]}
    }
    for i, (first, second) in enumerate(stakes):
        onward = {"to": f"b{i}"}
        nodes[f"a{i}"] = {
            "belief": "a",
            "chance": [{"label": "h", "value": first, **onward}, {"label": "t", **onward}],
        }
        nodes[f"b{i}"] = {"belief": "b", "chance": [{"label": "h", "value": second}, {"label": "t"}]}
    beliefs = {
        name: {"outcomes": ["h", "t"], "prior": prior.tolist()}
        for name, prior in zip("ab", priors, strict=True)
    }
    analysis = analyse_tree(scenario_of(beliefs=beliefs, trees={"t": {"root": "pick", "nodes": nodes}}), "t")
    assert ExactDirection.of(analysis.tree.problem, ["a", "b"])

    edges = np.linspace(0, 1, 801)
    p = (edges[1:] + edges[:-1]) / 2
    best = np.max([c + a * p[:, None] + b * p for c, (a, b) in zip(constants, stakes, strict=True)], axis=0)
    first, second = (np.diff(stats.beta.cdf(edges, *prior)) for prior in priors)
    wanted = first @ best @ second - analysis.value
    assert abs(analysis.evpi.value - wanted) <= analysis.evpi.error + 2e-5
    assert sum(each.value for each in analysis.probability_best) == pytest.approx(1)

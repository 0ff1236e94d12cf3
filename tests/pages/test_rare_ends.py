"""What the reader of a tree with amounts must not miss: a rare disaster, a study that pays, and an uncertain cost."""

import pytest
from scipy import stats

from sodesk.drawing.trees.nodes import grow
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.pictures import curves_at
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.view import ViewState
from tests.pages.test_amount_pages import choice, page, scenario_of
from tests.reports import html_report

COST = {"family": "lognormal", "between": [60, 140]}


def culvert(**keys):
    nodes = {
        "pick": {
            "decision": [
                {"label": "patch", "value": "-cost", "to": "luck"},
                {"label": "replace", "value": -500},
            ]
        },
        "luck": {"belief": "luck", "chance": [{"label": "collapses", "value": -16_000}, {"label": "holds"}]},
    }
    beliefs = {"luck": {"outcomes": ["collapses", "holds"], "prior": [0.2, 9.8]}}
    return scenario_of(nodes, {"cost": COST}, {"beliefs": beliefs}, **keys)


def test_a_disaster_beyond_the_central_95_percent_is_in_the_verdict():
    assert "With probability 2.0%, it is about -16,100." in page(culvert(), "policy").verdict.replace(
        "\u2060", ""
    )


def test_an_ordinary_tail_is_not_singled_out():
    assert (
        "With probability" not in page(scenario_of(choice(a="cost", b=0), {"cost": COST}), "policy").verdict
    )


def test_a_priced_study_is_in_the_recommendation():
    recommendation = html_report(culvert(trial_cost=0.35), ViewState()).partition("The best policy")[0]
    assert "If you decide now" in recommendation
    assert page(culvert(trial_cost=0.35), "sample-size").headline in recommendation
    assert "If you decide now" not in html_report(culvert(), ViewState())


def test_a_selected_nodes_curve_has_the_doubt_of_the_payoffs_on_the_way():
    nodes = {
        "pick": {"decision": [{"label": "stay"}, {"label": "go", "value": "x", "to": "luck"}]},
        "luck": {"chance": [{"label": "win", "p": 0.5, "value": "2 * y"}, {"label": "lose", "p": "#"}]},
    }
    scenario = scenario_of(nodes, {"x": {"mean": 1, "sd": 4}, "y": {"mean": 2, "sd": 3}})
    [curve] = curves_at(analyse_tree(scenario, "t"), grow(outline_of(scenario, "t")).at([1]))
    assert curve.quantile([0.025, 0.975]) == pytest.approx(stats.norm(3, 5).interval(0.95), abs=0.1)

"""What the reader of a report must not miss: a rare disaster, and a study that pays."""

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

"""The errors of sampled beliefs cover the truth without being loose, so that clear choices stay clear."""

import numpy as np
import pytest

from sodesk.results.plans.plan import analyse_plan
from sodesk.results.trees.sweep import Sweep
from tests.pages.test_sampled_beliefs import (
    ALL_BUT_FLAT,
    OUTCOMES,
    TEN,
    TIGHT,
    choice,
    draw,
    predicted,
    results_of,
    tree,
)

TRUE = predicted(np.zeros(10))
EXACT = {"outcomes": TEN, "known": TRUE.tolist()}


def repairs(fault, meter=(), history=(), first_cost=3000):
    """Ten faults, three repairs, and a meter whose readings are uncertain too."""
    readings = {"outcomes": OUTCOMES, "constraints": meter} if meter else {"outcomes": OUTCOMES}
    actions = {
        f"fix {each}": {
            "cost": cost,
            "outcome": "fails",
            "cases": [{"when": [each], "outcome": "works", "add": ["done"]}],
        }
        for each, cost in (("a", first_cost), ("b", 3000), ("c", 2000))
    }
    actions["read"] = {"cost": 40, "belief": "idle", "cases": [{"when": ["a"], "belief": "live"}]}
    plan = {
        "horizon": 3 + len(history),
        "unit": "$",
        "goals": [{"label": "done", "when": ["done"], "value": 20_000}],
        "hidden": [{"belief": "fault", "outcomes": {each: [each] for each in "abcd"}}],
        "actions": actions,
        "history": list(history),
    }
    beliefs = {
        "fault": fault,
        "live": {**readings, "observations": [{"boom": 9, "good": 1}]},
        "idle": {**readings, "observations": [{"bust": 6, "fair": 3}]},
    }
    return results_of(beliefs, plans={"p": plan})


@pytest.mark.parametrize(
    "history", [[], [{"action": "read", "outcome": "good"}, {"action": "fix c", "outcome": "fails"}]]
)
def test_a_hidden_plan_has_realistic_errors(history):
    ours = analyse_plan(repairs(TIGHT, ALL_BUT_FLAT, history).scenario, "p")
    exact = analyse_plan(repairs(EXACT, (), history).scenario, "p")
    for figures in (
        lambda each: each.tree.option_estimates,
        lambda each: each.goal_estimates.values(),
        lambda each: each.hidden_estimates.values(),
    ):
        pairs = zip(figures(ours), figures(exact), strict=True)
        misses, errors = np.array([(abs(own.value - truth.value), own.error) for own, truth in pairs]).T
        assert (misses <= errors + 1e-9).all()
        assert errors.max() < 30 * misses.max()


def test_a_small_saving_on_the_same_gamble_is_no_close_call():
    branches = [{"label": label, "value": 1e6 * (label == "a")} for label in TEN]
    nodes = {
        "start": choice(dear={"value": -1, "to": "draw"}, cheap={"to": "draw"}),
        "draw": {"belief": "b", "chance": branches},
    }
    results = results_of({"b": TIGHT}, trees={"t": tree(nodes)})
    for page in ("tree", "policy"):
        assert "too close" not in results.page("trees.t", page).verdict
    assert "“cheap” stays best" in results.page("trees.t", "sensitivity", input_1="P(a) in b").verdict


# Moving a belief's probability


def courier(belief, payoffs, sure):
    branches = [
        {"label": label, "value": value} for label, value in zip(belief["outcomes"], payoffs, strict=True)
    ]
    nodes = {
        "start": choice(send={"to": "draw"}, keep={"value": sure}),
        "draw": {"belief": "b", "chance": branches},
    }
    return results_of({"b": belief}, trees={"t": tree(nodes)})


def test_three_outcomes_share_the_rest_in_proportion():
    """The first two have equal means, so sending is worth 80 (1 - p) - 200 p."""
    belief = {"outcomes": ["early", "prompt", "late"], "constraints": [{"sum": [0, 0, 1], "at_most": 0.3}]}
    for sure, is_allowed in ((24, True), (-32, False)):
        page = courier(belief, [100, 60, -200], sure).page("trees.t", "sensitivity", input_1="P(late) in b")
        assert list(page.figures.values()) == pytest.approx([(80 - sure) / 280])
        assert "allows only 0% to 30%" in page.verdict
        assert ("stands within that" in page.verdict) != is_allowed


def test_a_sampled_switch_point_is_within_its_error():
    payoffs = np.array([1000, 300, -200, 50, 0, 0, 0, -900, -900, -900])
    page = courier(TIGHT, payoffs.tolist(), 200).page("trees.t", "sensitivity", input_1="P(a) in b")
    (point,) = page.figures.values()
    rest = TRUE[1:] @ payoffs[1:] / (1 - TRUE[0])
    assert abs(point.value - (200 - rest) / (1000 - rest)) <= point.error < 0.001


def test_a_moved_belief_learns_as_its_twin_does():
    nodes = {
        "start": draw("b", to="later"),
        "later": choice(again={"to": "second"}, quit={"value": 270_000}),
        "second": draw("b"),
    }
    worths = []
    for prior in ({"constraints": ALL_BUT_FLAT}, {}):
        belief = {"outcomes": OUTCOMES, "observations": [{"boom": 3, "bust": 1}], **prior}
        sweep = Sweep(results_of({"b": belief}, trees={"t": tree(nodes)}).scenario, "t")
        worths.append(
            sweep.worths({sweep.inputs[0]: np.linspace(0, 1, 6), sweep.inputs[4]: np.linspace(0.5, 0, 6)})
        )
    assert worths[0] == pytest.approx(worths[1], abs=300)

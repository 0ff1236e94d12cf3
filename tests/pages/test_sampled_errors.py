"""The errors of sampled beliefs cover the truth without being loose, so that clear choices stay clear."""

import numpy as np
import pytest
import scipy

from sodesk.results.plans.plan import analyse_plan
from sodesk.results.trees.sweep import Sweep
from sodesk.scenario.beliefs.compile import compile_belief
from tests.pages.test_sampled_beliefs import (
    ALL_BUT_FLAT,
    OUTCOMES,
    SEEN,
    TEN,
    TIGHT,
    choice,
    draw,
    log_integral,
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
    branches = [{"label": label, "value": 1e6 if label == "a" else 0} for label in TEN]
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


# Dominance


@pytest.mark.parametrize(("extra", "is_declared"), [(-1e-7, False), (1e-7, False), (0.002, True)])
def test_dominance_needs_more_than_the_error_of_a_belief(extra, is_declared):
    win = TRUE[0] + extra
    nodes = {
        "start": choice(sampled={"to": "draw"}, stated={"to": "toss"}),
        "draw": {
            "belief": "b",
            "chance": [{"label": label, "value": 100 if label == "a" else 0} for label in TEN],
        },
        "toss": {"chance": [{"label": "win", "p": win, "value": 100}, {"label": "lose", "p": 1 - win}]},
    }
    remark = results_of({"b": TIGHT}, trees={"t": tree(nodes)}).page("trees.t", "policy").remarks["dominance"]
    assert remark.startswith("“stated” is better, whatever" if is_declared else "No option clearly")


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ("x * y + z + 2", "x * y + z", "“a” is better, whatever"),
        ("10", "x * y + z", "“a” is better, for anyone who avoids risk"),
        ("6.0001", "x * y + z", "No option clearly"),
        ("5.9999", "x * y + z", "No option clearly"),
    ],
)
def test_dominance_needs_more_than_the_error_of_amounts(first, second, said):
    """The mean of x y + z is 6."""
    amounts = {name: {"mean": 2, "sd": 3} for name in "xyz"}
    nodes = {"start": choice(a={"value": first}, b={"value": second})}
    results = results_of({}, amounts=amounts, trees={"t": tree(nodes)})
    assert results.page("trees.t", "policy").remarks["dominance"].startswith(said)


# Mixtures and change, under the tight prior


def log_likelihood(counts):
    return log_integral(counts) - log_integral(np.zeros(10))


@pytest.mark.parametrize("scale", [1, 20])
def test_a_mixture_allows_for_the_error_in_its_weights(scale):
    counts = scale * np.array([9, 7, 3, 1, 2, 2, 1, 1, 0, 1])
    known = (counts + 3) / (counts + 3).sum()
    weight = float(np.exp(log_likelihood(counts) - counts @ np.log(known)))  # so that each ends with half
    parts = [{"weight": 1, "constraints": TIGHT["constraints"]}, {"weight": weight, "known": known.tolist()}]
    model = {
        "outcomes": TEN,
        "mixture": parts,
        "observations": [dict(zip(TEN, counts.tolist(), strict=True))],
    }
    belief = compile_belief(results_of({"b": model}).scenario, "b").belief
    misses = np.abs(belief.mean - (predicted(counts - SEEN) + known) / 2)
    assert (misses <= belief.mean_errors).all()


@pytest.mark.parametrize(("entries", "batch"), [(20, 1), (40, 30)])
def test_a_belief_that_may_have_changed_is_within_its_error(entries, batch):
    """The truth is the recursion over every stretch since the last change, in closed form."""
    rng = np.random.default_rng(0)
    rates = np.array([[30, 20, 5, 5, 10, 10, 12, 3, 3, 2], [20, 10, 20, 10, 5, 15, 12, 3, 3, 2]]) / 100
    seen = rng.multinomial(batch, rates[(np.arange(entries) > 0.7 * entries).astype(int)])
    running = np.vstack([np.zeros(10), seen.cumsum(axis=0)])
    change = 0.03
    logs = [0.0]
    for t in range(1, entries + 1):
        starts = np.arange(t)
        terms = logs + log_likelihood(running[t] - running[:t]) + np.where(starts > 0, np.log(change), 0)
        terms += (t - starts - 1) * np.log1p(-change)
        logs.append(scipy.special.logsumexp(terms))
    weights = np.append((1 - change) * np.exp(terms - logs[-1]), change)
    truth = weights @ predicted(running[-1] - running - SEEN)
    observations = [dict(zip(TEN, row, strict=True)) for row in seen.tolist()]
    model = {**TIGHT, "change": change, "observations": observations}
    belief = compile_belief(results_of({"b": model}).scenario, "b").belief
    assert (np.abs(belief.mean - truth) <= belief.mean_errors).all()


def test_a_tree_with_amounts_has_errors_of_the_right_size():
    """The flat twin's mean payoff after one boom is 1,718,000 / 6."""
    nodes = {
        "start": choice(launch={"value": "-fee", "to": "first"}, sell={"value": 190_000}),
        "first": draw("b"),
    }
    results = results_of(
        {"b": {"outcomes": OUTCOMES, "constraints": ALL_BUT_FLAT, "observations": ["boom"]}},
        amounts={"fee": {"mean": 100_000, "sd": 20_000}},
        trees={"t": tree(nodes)},
    )
    (point,) = results.page("trees.t", "sensitivity").figures.values()
    assert abs(point.value - (1_718_000 / 6 - 190_000)) <= point.error < 500
    assert "its expected value is $190,000." in results.page("trees.t", "tree").verdict

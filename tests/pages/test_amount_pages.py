"""The pages of trees with amounts, against closed forms and against folding each changed scenario in full."""

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from sodesk.core import progress
from sodesk.pages.trees.tree import TREE, TreeSettings
from sodesk.results.trees import sensitivity
from sodesk.results.trees.amount_sweep import sweep_of
from sodesk.results.trees.cost_effect import analyse_cost_effect
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put

NORMAL = {"family": "normal", "mean": 1, "sd": 2}


def scenario_of(nodes, amounts, sections=None, **keys):
    tree = {"root": next(iter(nodes)), "nodes": nodes, **keys}
    return sodesk.from_dict({"format": 1, "amounts": amounts, "trees": {"t": tree}, **(sections or {})})


def choice(**values):
    return {"pick": {"decision": [{"label": label, "value": value} for label, value in values.items()]}}


def page(scenario, page_id, tree="t", **settings):
    return sodesk.evaluate(scenario).page(f"trees.{tree}", page_id, **settings)


def test_the_lessons_sums_are_the_pages_figures():
    scenario = sodesk.load("averages")
    stall = page(scenario, "tree", "stall")
    assert stall.remarks["at the means"] == (
        "Folding at the means would choose “cook 1,000” instead, and promise $4,000 where it is worth $2,000."
    )
    assert (
        "At the means only: choose “cook 1,000”: its expected value is $4,000"
        in page(scenario, "tree", "stall", at_means=True).headline
    )
    brisk = 10 * (1200 - 1600 * 0.625**3 / 3) - 7200
    slow = 10 * (600 - 1600 * (0.25**2 - 0.25**3 / 3)) - 3600
    presale = page(scenario, "tree", "presale").figures["the expected value of “presale”"]
    assert presale == pytest.approx((brisk + slow) / 2 - 200, abs=1)


def test_the_means_are_mentioned_only_where_they_mislead():
    assert not page(scenario_of(choice(a="3 * x", b=2), {"x": NORMAL}), "tree").remarks["at the means"]
    assert (
        page(scenario_of(choice(a="x^2", b=0), {"x": NORMAL}), "tree")
        .remarks["at the means"]
        .endswith("put “a” at 1.00, and not at 5.00.")
    )
    assert (
        page(sodesk.load("side-effect"), "tree", "care")
        .remarks["at the means"]
        .endswith("by $8,367, and not by $5,299.")
    )


def test_a_rough_verdict_comes_first(monkeypatch):
    offered = []
    monkeypatch.setattr(progress.local, "watch", progress.Watch(prepare=offered.append))
    final = TREE.make(sodesk.load("launch"), "launch", TreeSettings())
    assert offered[0].headline.startswith("Choose “pilot”") and "…" in offered[0].remarks["EVPI"]
    assert "…" not in final.remarks["EVPI"]


def test_options_that_sampling_cannot_part_get_no_winner():
    amounts = dict.fromkeys("uvwxyz", NORMAL)
    scenario = scenario_of(choice(a="max(u, v, w)", b="2 - min(x, y, z)"), amounts)
    assert "too close to call" in page(scenario, "tree").headline
    scenario = scenario_of(choice(a="max(u, v, w)", b="max(u, v, w) + 1e-7"), amounts)
    assert page(scenario, "tree").headline.startswith("Choose “b”: its expected value is 2.693 ± ")


def test_a_risk_profile_gives_quantiles_and_names_a_disaster_it_cannot_draw():
    risk = [{"label": "fine", "p": "#", "value": "x"}, {"label": "disaster", "p": 1e-5, "value": -1e6}]
    nodes = {"pick": {"decision": [{"label": "go", "to": "risk"}]}, "risk": {"chance": risk}}
    found = page(scenario_of(nodes, {"x": NORMAL}), "policy")
    _, mean, deviation, low, high = (each.replace(",", "") for each in found.tables["The options"].rows[0])
    assert [float(low), float(high)] == pytest.approx(stats.norm(1, 2).interval(0.95), abs=0.03)
    assert float(mean) == pytest.approx(-9, abs=0.01) and float(deviation) == pytest.approx(3162, rel=0.01)
    assert "not drawn" in found.pictures["The risk profiles"].scene.marks[0].note


def test_an_amount_moves_over_its_own_interval_and_takes_its_correlated_one_along():
    linked = {"correlations": {"both": {"amounts": ["x", "y"], "value": 0.5}}}
    scenario = scenario_of(choice(a="x + y^2", b=8), {"x": NORMAL, "y": NORMAL}, linked)
    sweep = sweep_of(scenario, "t")
    x = sweep.inputs[0]
    ends = sensitivity.usual_range(x, narrow=True)
    assert ends == pytest.approx(stats.norm(1, 2).interval(0.95), abs=0.01)
    found = sensitivity.one_way(sweep, x, ends)
    assert found.worths[0] == pytest.approx(found.x + (1 + (found.x - 1) / 2) ** 2 + 3, abs=0.01)
    above, below = np.sort(np.roots([0.25, 1.5, -4.75]))[::-1]
    assert [each.at for each in found.switches] == pytest.approx([above], abs=0.01) and below < -7
    right = page(scenario, "regions", subject="x").figures["the probability that “b” is right"]
    assert abs(right.value - stats.norm(1, 2).cdf(above)) <= right.error


@pytest.mark.parametrize("utility", [None, "cautious"])
def test_each_sure_input_gives_what_typing_it_would(utility):
    """With criteria, a hidden node, and a test whose result is evidence about an amount."""
    result = [{"label": "good", "p": "expit(x)", "to": "then"}, {"label": "bad", "p": "#", "to": "then"}]
    nodes = {
        "pick": {"decision": [{"label": "test", "value": {"cost": "fee"}, "to": "luck"}, {"label": "stop"}]},
        "luck": {
            "hidden": True,
            "chance": [
                {"label": "up", "p": 0.3, "value": {"gain": 1}, "to": "result"},
                {"label": "down", "p": "#", "to": "result"},
            ],
        },
        "result": {"chance": result},
        "then": {"decision": [{"label": "go", "value": {"gain": "x * size", "cost": 2}}, {"label": "no"}]},
    }
    sections = {
        "variables": {"fee": 0.5, "price": 2, "size": 1.5},
        "utilities": {"cautious": {"curve": "-exp(-x/20)"}},
    }
    keys = {"criteria": {"cost": -1, "gain": "price"}, **({"utility": utility} if utility else {})}
    scenario = scenario_of(nodes, {"x": NORMAL}, sections, **keys)
    at = ("trees", "t", "nodes")
    paths = {
        ("luck", ""): (*at, "luck", "chance", 0, "p"),
        ("luck", "gain"): (*at, "luck", "chance", 0, "value", "gain"),
        ("then", "cost"): (*at, "then", "decision", 0, "value", "cost"),
        **{(name, ""): ("variables", name) for name in scenario.variables},
    }
    sweep = sweep_of(scenario, "t")
    sure = [each for each in (*sweep.inputs, *sweep.payoffs) if each.source != "amount"]
    assert {(each.name, each.criterion) for each in sure} == set(paths)
    for each in sure:
        typed = analyse_tree(apply(scenario, [put(paths[each.name, each.criterion], 0.8)]), "t")
        assert sweep.worths({each: np.array([0.8])})[:-1, 0] == pytest.approx(typed.options, abs=1e-3)
    for page_id in sodesk.evaluate(scenario).pages("trees.t"):
        page(scenario, page_id).prepare()


def test_a_tornado_of_the_lead_ignores_what_moves_all_options_alike():
    scenario = scenario_of(choice(a="100 * x + y", b="100 * x"), {"x": NORMAL, "y": NORMAL})
    tornado = {"sweep": "Tornado: each in turn"}
    assert page(scenario, "sensitivity", **tornado).headline == "The expected value depends most on x."
    lead = page(scenario, "sensitivity", difference=True, **tornado)
    assert lead.headline == "The lead of “a” depends most on y."
    assert lead.figures["the swing from y"] == pytest.approx(2 * 3.92)


def test_acceptability_and_evpi_of_a_normal_effect():
    nodes = choice(old={"cost": 0}, new={"cost": 30, "gain": "x"})
    found = analyse_cost_effect(scenario_of(nodes, {"x": NORMAL}, criteria={"cost": -1, "gain": 50}), "t")
    assert found.comparison.icers[1].value == pytest.approx(30)
    for price in (10.0, 30.0, 80.0):
        shares, evpi = found.at(price)
        score = (price - 30) / (2 * price)
        assert abs(shares[1].value - stats.norm.cdf(score)) <= shares[1].error
        loss = stats.norm.pdf(score) - abs(score) * stats.norm.sf(abs(score))
        assert abs(evpi.value - 2 * price * loss) <= evpi.error < 0.02 * evpi.value


def test_a_rare_disaster_is_named_and_does_not_squeeze_the_pictures():
    luck = [{"label": "recall", "p": 0.002, "value": "-loss"}, {"label": "fine", "p": "#", "value": "x"}]
    nodes = {
        "pick": {"decision": [{"label": "go", "to": "luck"}, {"label": "stay"}]},
        "luck": {"chance": luck},
    }
    scenario = scenario_of(nodes, {"x": NORMAL, "loss": {"family": "lognormal", "between": [20, 2000]}})
    risk = next(iter(page(scenario, "policy").pictures.values())).scene
    assert any("not drawn: 0.2% at about -5" in getattr(mark, "note", "") for mark in risk.marks)
    _, options, lead = (each.scene for each in page(scenario, "information").pictures.values())
    assert all(8 < scene.x.high - scene.x.low < 50 for scene in (risk, options, lead))


def test_a_study_is_first_planned_in_round_sizes(monkeypatch):
    scenario = scenario_of(choice(go="x", stay=0), {"x": {**NORMAL, "noise": 9}}, trial_cost=0.002)
    watch = progress.Watch()
    monkeypatch.setattr(progress.local, "watch", watch)
    final = page(scenario, "sample-size").figures["trials to buy"]
    sizes = np.arange(1, 200)
    sd = 4 / np.sqrt(4 + 81 / sizes)
    nets = sd * stats.norm.pdf(1 / sd) - stats.norm.sf(1 / sd) - 0.002 * sizes
    assert nets[final - 1] == pytest.approx(nets.max(), rel=0.002)
    assert watch.interim.figures["trials to buy"] == 50


def bet_on(coin, heads, tails, **keys):
    toss = {"belief": "coin", "chance": [{"label": "h", "value": heads}, {"label": "t", "value": tails}]}
    nodes = {"pick": {"decision": [{"label": "bet", "to": "toss"}, {"label": "pass"}]}, "toss": toss}
    return scenario_of(nodes, {"x": NORMAL}, {"beliefs": {"coin": {"outcomes": ["h", "t"], **coin}}}, **keys)


@pytest.mark.parametrize("cost", [0.02, 0.5])
def test_testing_on_beside_an_amount_is_as_with_its_mean(cost):
    coin = {"prior": [1, 1], "observations": ["h", "t", "t"]}
    found, wanted = (page(bet_on(coin, heads, -8, trial_cost=cost), "stopping") for heads in ("10 * x", 10))
    assert found.headline[:19] == wanted.headline[:19]
    for name, figure in wanted.figures.items():
        assert getattr(found.figures[name], "value", found.figures[name]) == pytest.approx(
            getattr(figure, "value", figure), rel=0.01
        )
    curves = [
        [mark.y for mark in each.pictures["Worth against cost"].scene.marks if hasattr(mark, "style")]
        for each in (found, wanted)
    ]
    assert np.hstack(curves[0]) == pytest.approx(np.hstack(curves[1]), rel=0.02)


def test_testing_on_learns_of_a_formula_in_the_true_probability():
    """Betting is worth 20 p^1.5 - 8 on average. The wanted gain is by induction over the counts of 80 trials."""
    cost = 0.05
    payoff = "20 * x * chance('coin', 'h')^1.5 - 8"
    found = page(bet_on({"prior": [1, 1]}, payoff, payoff, trial_cost=cost), "stopping")
    value = np.zeros(82)
    for trials in range(80, -1, -1):
        heads = np.arange(trials + 1) + 1
        deciding = (20 * special.poch(heads, 1.5) / special.poch(trials + 2, 1.5) - 8).clip(0)
        p = heads / (trials + 2)
        value = np.maximum(deciding, p * value[1:] + (1 - p) * value[:-1] - cost)
    assert found.headline.startswith("Keep testing")
    assert found.figures["the net gain"].value == pytest.approx(value[0], rel=0.002)


@pytest.mark.parametrize(("tolerance", "differs"), [(1, True), (100, False)])
def test_cost_and_effect_says_when_the_utility_chooses_otherwise(tolerance, differs):
    """The certainty equivalent of treating is 0.5 - 2 / tolerance."""
    nodes = choice(treat={"cost": 0.5, "years": "x"}, wait={"cost": 0})
    utilities = {"utilities": {"wary": {"curve": f"-exp(-x / {tolerance})"}}}
    scenario = scenario_of(nodes, {"x": NORMAL}, utilities, criteria={"cost": -1, "years": 1}, utility="wary")
    verdict = page(scenario, "cost-effect").verdict
    assert "choose “treat”" in verdict.partition("\n")[0]
    assert ("Under the utility “wary”, though, choose “wait”." in verdict) == differs

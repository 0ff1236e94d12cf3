"""A study is priced for a choice among uncertain costs: to replace a water main, reline it or patch it."""

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.scenario.edits import apply, put
from sodesk.scenario.trees.criteria import ready_for_utility
from sodesk.scenario.variables.formulas import Formula

RANGES = {"new": (38e6, 55e6), "liner": (22e6, 38e6)}
CAUTIOUS = {"curve": "3.8e8 * (1 - exp(-x / 3.8e8))"}
BURST = {"family": "pert", "low": 3e8, "likely": 6e8, "high": 1.5e9}


def water_main(burst=BURST, **settings):
    nodes = {
        "what": {
            "decision": [
                {"label": "replace", "value": "new"},
                {"label": "reline", "value": "liner", "to": "liner"},
                {"label": "patch", "value": "patches", "to": "burst"},
            ]
        },
        "liner": {
            "chance": [{"label": "fails", "p": 0.17, "value": "new + 12e6"}, {"label": "holds", "p": "#"}]
        },
        "burst": {"chance": [{"label": "burst", "p": 0.015, "value": "flood"}, {"label": "none", "p": "#"}]},
    }
    amounts = {name: {"family": "lognormal", "between": list(ends)} for name, ends in RANGES.items()}
    amounts["patches"] = {"family": "pert", "low": 15e6, "likely": 24e6, "high": 50e6, "noise": 1e7}
    amounts["flood"] = burst
    tree = {"root": "what", "rule": "min-expected", "unit": "$", "nodes": nodes, **settings}
    return sodesk.from_dict(
        {"format": 1, "amounts": amounts, "utilities": {"cautious": CAUTIOUS}, "trees": {"main": tree}}
    )


def cautious_water_main(**settings):
    costs = water_main(**settings)
    return apply(costs, [*ready_for_utility(costs, "main"), put(("trees", "main", "utility"), "cautious")])


def growth(name, tolerance):
    """E[exp(cost / tolerance)]."""
    low, high = RANGES[name]
    cost = stats.lognorm(np.log(high / low) / 2 / stats.norm.ppf(0.95), scale=np.sqrt(low * high))
    return np.exp(cost.ppf((np.arange(20_000) + 0.5) / 20_000) / tolerance).mean()


def test_a_tree_of_costs_takes_a_utility_in_one_step(user, tmp_path):
    water_main().save(tmp_path / "main.toml")
    user.open(tmp_path / "main.toml")
    user.select("main")
    neutral = user.verdict
    assert neutral.startswith("Choose “patch”: its expected cost is $37.3")
    assert not user.panel.costs_note.isVisible()

    user.choose(user.panel.form["utility"], "new: cautious (risk tolerance)")
    scenario = user.document.scenario
    tolerance = float(scenario.utilities[scenario.trees["main"].utility].curve.split()[0])
    assert 1e8 < tolerance < 1e9
    failure = growth("new", tolerance) * np.exp(12e6 / tolerance)
    expected = -tolerance * np.log(growth("liner", tolerance) * (0.83 + 0.17 * failure))
    assert user.verdict.startswith("Choose “reline”: its certainty equivalent is")
    assert f"${-expected / 1e6:.1f}" in user.verdict.splitlines()[0]
    assert user.panel.costs_note.isVisible()

    user.undo()
    assert user.verdict == neutral


@pytest.mark.parametrize("criteria", [{}, {"money": 1, "days": "2 + 1"}])
def test_getting_ready_for_a_utility_only_turns_the_sign_of_each_total(criteria):
    payoffs = [{"money": 5, "days": 2}, {"days": "1 + 3"}] if criteria else [11, "4 * 3"]
    nodes = {"what": {"decision": [{"label": str(i), "value": each} for i, each in enumerate(payoffs)]}}
    tree = {"root": "what", "rule": "min-expected", "start": 7, "criteria": criteria, "nodes": nodes}
    costs = sodesk.from_dict({"format": 1, "trees": {"main": tree}})
    gains = apply(costs, ready_for_utility(costs, "main"))
    assert totals(costs, "Expected cost") == [18, 19]
    assert totals(gains, "Expected value") == [-18, -19]
    assert not ready_for_utility(gains, "main")


def page_of(scenario, page, **settings):
    return sodesk.evaluate(scenario).page("trees.main", page, **settings)


def totals(scenario, heading):
    return page_of(scenario, "policy").tables["The options"].to_dict()[heading].tolist()


def test_an_option_that_the_knowledge_does_not_touch_is_one_sure_value():
    picture = page_of(cautious_water_main(), "information", subject="patches").pictures["The options"]
    assert not [mark.text for mark in picture.scene.marks if "%" in getattr(mark, "text", "")]


def test_the_pictures_of_the_options_say_what_is_known():
    for subject, known in [("patches", "“patches”"), ("everything", "every true value")]:
        pictures = page_of(water_main(), "information", subject=subject).pictures
        assert pictures["The options"].key.startswith(f"If you knew {known}.")
        assert pictures["The gain"].key.startswith(f"If you knew {known}.")
        assert "expected cost" in pictures["The options"].scene.x.title


def test_an_event_that_is_worth_more_than_every_true_value_is_named():
    # Foreseeing a burst, one relines: 1.5% of ($26.8 m + $700 m - $39.2 m).
    verdict = page_of(water_main(), "information").verdict
    assert "Foreseeing the outcome of “burst or none” is worth more: $10.3" in verdict


def test_a_worthless_study_is_drawn_on_the_scale_of_its_cost():
    scenario = cautious_water_main(fixed_cost=150_000, trial_cost=8000)
    page = page_of(scenario, "sample-size", subject="patches")
    assert page.verdict.startswith("Buy no measurements")
    assert page.pictures["Worth against cost"].scene.y.high > 150_000


def test_a_utility_without_a_mean_blames_only_amounts_without_limits(user, tmp_path):
    water_main({"family": "lognormal", "between": [3e8, 1.5e9]}).save(tmp_path / "main.toml")
    user.open(tmp_path / "main.toml")
    user.select("main")
    user.choose(user.panel.form["utility"], "cautious")
    assert 'give "flood" a range with limits' in user.verdict
    assert "utilities." not in user.verdict and "trees." not in user.verdict


@pytest.mark.parametrize("formula", ["new + $12m", "new + 12 m", "1.5bn - new", "new * 15%"])
def test_a_formula_with_a_typed_amount_says_how_to_write_it(formula):
    with pytest.raises(ValueError, match="write numbers plainly"):
        Formula(formula)

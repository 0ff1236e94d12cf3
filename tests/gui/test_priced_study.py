"""Costs stay costs when the goal or the utility changes, and a study's costs stay with what they were typed for."""

import pytest
from PySide6.QtCore import Qt

import sodesk
from sodesk.gui.workspace.undo_note import UndoNote
from sodesk.scenario.edits import apply, put
from sodesk.scenario.trees.criteria import set_rule, weigh_cost_and_effect
from tests.gui.test_cost_study import cautious_water_main, page_of, water_main

LOWEST = "lowest expected cost"
HIGHEST = "highest expected value"


def open_main(user, tmp_path, scenario):
    scenario.save(tmp_path / "main.toml")
    user.open(tmp_path / "main.toml")
    user.select("main")


def test_giving_up_a_utility_gives_back_the_tree_of_costs(user, tmp_path):
    costs = water_main(start=1000)
    open_main(user, tmp_path, costs)
    user.choose(user.panel.form["utility"], "cautious")
    user.choose(user.panel.form["utility"], "none (neutral to risk)")
    assert user.document.scenario.trees == costs.trees


def test_the_lowest_cost_is_the_cheapest_after_a_utility(user, tmp_path):
    open_main(user, tmp_path, apply(cautious_water_main(), [put(("trees", "main", "utility"), None)]))
    # Patching costs $26.8 m + 1.5% of $700 m, relining $39.2 m, and replacing $46.0 m.
    user.choose(user.panel.form["rule"], LOWEST)
    assert user.verdict.startswith("Choose “patch”: its expected cost is $37.3")
    user.choose(user.panel.form["rule"], HIGHEST)
    assert user.verdict.startswith("Choose “patch”: its expected value is -")


def test_a_change_of_goal_keeps_costs_bad_and_effects_good():
    lowest = apply(water_main(), weigh_cost_and_effect(water_main(), "main"))
    highest = apply(lowest, set_rule(lowest, "main", "maximin"))
    assert highest.trees["main"].criteria == {"cost": -1, "effect": "wtp"}
    assert apply(highest, set_rule(highest, "main", "min-expected")).trees == lowest.trees


@pytest.mark.parametrize("criteria", [{}, {"cost": 1}, {"cost": 1, "effect": -5}, {"price": 1, "days": 2}])
def test_weights_that_were_typed_for_the_coming_goal_are_left_alone(criteria):
    typed = apply(water_main(rule="max-expected"), [put(("trees", "main", "criteria"), criteria)])
    assert apply(typed, set_rule(typed, "main", "min-expected")).trees["main"].criteria == criteria


@pytest.mark.parametrize("page", ["information", "regions"])
def test_looking_at_another_unknown_leaves_a_priced_study_alone(user, tmp_path, page):
    open_main(user, tmp_path, water_main())
    user.choose(user.turn_to(page).subject, "patches")
    user.type_into(user.turn_to("sample-size").costs["trial_cost"], "8000")
    advice = user.verdict
    assert advice.startswith("Buy") and "“patches”" in advice

    looked_at = user.turn_to(page)
    user.choose(looked_at.subject, "liner")
    assert looked_at.shown.subject.name == "liner"
    user.turn_to("sample-size")
    assert user.verdict == advice

    user.choose(user.page.subject, "flood")
    assert user.turn_to(page).shown.subject.name == "flood"


def test_a_new_belief_does_not_take_over_the_costs_of_a_study(user, tmp_path):
    open_main(user, tmp_path, water_main())
    study = user.turn_to("sample-size")
    priced = study.shown.subject.name
    user.type_into(study.costs["fixed_cost"], "8000")
    node = {"belief": "lining", "chance": [{"label": "fails", "value": "new"}, {"label": "holds"}]}
    belief = put(("beliefs", "lining"), {"outcomes": ["fails", "holds"]})
    user.document.edit("doubt", [belief, put(("trees", "main", "nodes", "liner"), node)])
    user.settle()
    assert study.shown.subject.choices[0] == "lining"
    assert study.shown.subject.name == priced


def test_a_workbook_names_the_ceiling_as_the_picture_does():
    scene = page_of(water_main(), "sample-size", subject="patches").pictures["Worth against cost"].scene
    assert {row[0] for row in scene.numbers()[1]} == {"knowing it exactly", "value of sample"}


def test_the_mean_of_the_only_cost_is_not_tabled_twice():
    assert list(page_of(cautious_water_main(), "policy").tables) == ["The best policy", "The options"]


def type_a_range(user, tmp_path, label):
    nodes = {"what": {"decision": [{"label": label}, {"label": "wait", "value": 5}]}}
    open_main(
        user, tmp_path, sodesk.from_dict({"format": 1, "trees": {"main": {"root": "what", "nodes": nodes}}})
    )
    user.canvases()[0].setFocus()
    user.keys("<Home><Right>v2 to 4<Return>")


def test_a_range_that_is_typed_before_the_goal_is_named_as_a_cost(user, tmp_path):
    type_a_range(user, tmp_path, "build")
    user.choose(user.panel.form["rule"], LOWEST)
    assert list(user.document.scenario.amounts) == ["build_cost"]
    assert user.verdict.startswith("Choose “build”: its expected cost is 2.")
    user.undo()
    assert list(user.document.scenario.amounts) == ["build_payoff"]


@pytest.mark.parametrize("label", ["Build our own sterile services unit", "Wiederaufbereitungsanlagenbau"])
def test_the_note_of_a_new_amount_fits_its_long_name(user, tmp_path, label):
    type_a_range(user, tmp_path, label)
    (text,) = [note.text for note in user.window.findChildren(UndoNote) if note.isVisible()]
    assert next(iter(user.document.scenario.amounts)) in text.text().replace("\N{ZERO WIDTH SPACE}", "")
    needed = text.fontMetrics().boundingRect(text.rect(), Qt.TextFlag.TextWordWrap, text.text())
    assert needed.width() <= text.width()

from PySide6.QtWidgets import QScrollBar

from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.driver import cells


def test_a_plan_is_made_carried_through_a_failure_and_changes(user, tmp_path):
    user.window.commands["new plan"].trigger()
    page = user.page
    user.type_into(page.form["start"], "stalled")
    user.type_into(user.panel.form["horizon"], "2")
    user.type_into(user.panel.form["unit"], "$")
    for row, (name, cost) in enumerate((("tow", "$55"), ("crank", "5"))):
        for column, text in ((0, name), (1, "stalled"), (3, cost)):
            user.type_cell(page.actions_grid, row, column, text)
        user.type_cell(page.action.effects, 0, 2, "running")
        user.type_cell(page.action.effects, 0, 3, "stalled")
    user.choose(page.action.own["belief"], "uncertain: a new belief")
    for column, text in enumerate(("away", "runing", "100")):
        user.type_cell(page.goals, 0, column, text)
    assert (
        "did you mean “running”?" in page.warnings.text()
        and "“away” can never be reached" in page.warnings.text()
    )
    user.type_cell(page.goals, 0, 1, "running")
    page = user.turn_to("Plan")
    assert user.verdict == (
        "Next, “crank”: the plan is worth $67.50 on average.\n"  # -5 + (100 + 45) / 2
        "The plan reaches “away” 100% of the time. The runner-up, “tow”, is worth $45."
    )
    user.click(page.start)
    assert user.verdict.startswith("“crank” is under way")
    user.pick(page.outcome, "failure")
    assert (
        user.verdict.startswith("Next, “tow”: the plan is worth $45.00 ")
        and "crank: failure" in page.tree.texts()
    )
    assert user.document.scenario.beliefs["crank"].observations == ("failure",)
    user.save(tmp_path / "plan.toml")
    assert scenarios.read(tmp_path / "plan.toml").scenario == user.document.scenario
    user.undo()
    assert not user.document.scenario.beliefs["crank"].observations and page.outcome.isVisible()


def test_demons_infer_the_outcome_from_the_facts(user):
    page = user.open("delivery").page
    user.click(page.start)
    user.pick(page.seen, "far bank")
    assert "Still possible: across or soaked." in page.status.text()
    user.pick(page.seen, "near bank")
    assert "No outcome of" in user.window.message.text()
    user.pick(page.seen, "not presentable")
    assert user.document.scenario.plans["delivery"].history[0].outcome == "soaked"
    assert cells(page.goals)[1] == ["tipped", "0%"]


def test_facts_are_lit_explained_and_labelled(user):
    user.open("delivery")
    page = user.turn_to("Facts")
    page.facts.setCurrentCell(4, 0)
    assert user.verdict.startswith("If you follow the plan, “presentable” ends up true 80% of the time.")
    assert [page.label.item(i).text() for i in range(2)] == [
        "wade: across (step 1)",
        "or wade: turned back (step 1)",
    ]
    user.click_on(page.tree, "label 0/2")
    assert page.why.text().endswith("would need “parcel dry”. “parcel dry” was made false by “wade: soaked”.")
    drawing = page.tree.scene.marks[0]
    assert drawing.selected not in drawing.tints and drawing.arrangement.root.at([0, 0]) in drawing.tints


def test_the_first_order_plan_and_a_copy_as_a_tree(user):
    user.open("repair")
    page = user.turn_to("Value of learning")
    assert "promises $86.25" in user.verdict and "Learning as you go gains $15.60" in user.verdict
    assert [any("fetch cables" in text for text in tree.texts()) for tree in page.trees] == [True, False]
    user.turn_to("Worth finding out")
    assert user.verdict.startswith("Knowing all the true probabilities is worth $6.2")
    user.click(user.turn_to("Plan").copy)
    assert user.verdict.startswith("Choose “turn the key”") and "$79.5" in user.verdict


def test_watching_another_agent(user):
    page = user.open("courier").page
    user.pick(page.did, "to the quay")
    assert "most likely “the harbour”" in user.verdict and "next action is “over the bridge”" in user.verdict
    user.slide(page.care, -1000)
    assert abs(page.goals.scene.marks[0].y[-1] - 1 / 3) < 0.02  # a careless agent gives nothing away
    user.click(page.back)
    assert user.verdict.startswith("After 1 action")


def test_the_slider_can_make_an_agent_careless_of_millions(user):
    page = user.open("courier").page
    user.document.edit(
        "raise the stakes", [put(("plans", "courier", "goals", i, "value"), 5e6) for i in range(3)]
    )
    user.settle()
    user.slide(page.care, -1000)
    assert 0 < 5e6 * user.document.scenario.plans["courier"].care < 0.2


def test_a_history_that_no_longer_fits_can_be_forgotten(user):
    page = user.open("delivery").page
    user.click(page.start)
    user.pick(page.outcome, "across")
    user.type_into(user.panel.form["horizon"], "0")
    user.click(user.workspace.forget)
    assert user.verdict.startswith("Stop") and not user.workspace.forget.isVisible()


def test_an_outcomes_button_ends_the_action_under_way_and_counts_once(user):
    page = user.open("delivery").page
    user.click(page.start)
    name, before = user.panel.beliefs.choice.currentText(), user.document.scenario
    user.press("1")
    after = user.document.scenario
    assert after.plans["delivery"].history[0].outcome == before.beliefs[name].outcomes[0]
    assert len(after.beliefs[name].observations) == len(before.beliefs[name].observations) + 1
    assert not page.outcome.isVisible() and user.panel.observing.header.text() == "Add an observation"


def test_the_trees_of_value_of_learning_are_folded_to_their_room(user):
    user.open("car")
    trees = user.turn_to("first-order").trees
    user.settle()
    assert not any(bar.isVisible() for tree in trees for bar in tree.findChildren(QScrollBar))
    drawn = len(trees[0].arrangement.nodes)
    user.window.resize(1920, 1080)
    user.settle()
    user.settle()
    assert len(trees[0].arrangement.nodes) > drawn

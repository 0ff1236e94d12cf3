"""Plans with a hidden start, action types and cases, and another agent's beliefs, through the window."""

import pytest
from PySide6.QtWidgets import QScrollBar

import sodesk
from sodesk.files import scenarios
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario.edits import put
from sodesk.scenario.plans import diagnosis
from tests.core.test_hidden_plans import AFRESH
from tests.driver import cells


def fill(user, grid, *rows):
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            if text:
                user.type_cell(grid, row, column, text)


def analysis(user):
    return analyse_plan(user.document.scenario, user.document.name)


def carry_out(user, outcome):
    user.click(user.page.start)
    user.pick(user.page.outcome, outcome)


def test_the_cars_plan_is_made_from_nothing_and_carried_out(user, tmp_path):
    user.window.commands["new diagnosis"].trigger()
    dialog = user.dialog()
    user.settle()
    fill(
        user,
        dialog.faults,
        ("battery", "40%", "new battery", "$140"),
        ("starter", "20%", "new starter", "320"),
        ("pump", "0.15", "new pump", "450"),
        ("plugs", "", "new plugs", "110"),
    )
    fill(
        user,
        dialog.tests,
        ("try lights", "10", "batery", "90%", "20%", "10"),
        ("test pump", "40", "pump", "95%", "10%", "20"),
    )
    for field, text in (
        (dialog.payoff, "900"),
        (dialog.unit, "$"),
        (dialog.cases, "40"),
        (dialog.horizon, "6"),
    ):
        field.setText(text)
    user.accept(dialog)
    assert 'did you mean "battery"' in dialog.problem.text() and not user.document.scenario.plans
    user.type_cell(dialog.tests, 0, 2, "battery")
    user.accept(dialog)
    shipped = sodesk.evaluate(sodesk.load("car")).get("plans", "car", "value")["value"]
    assert analysis(user).tree.value == pytest.approx(shipped)
    assert user.verdict.startswith("Next, “try lights”") and "“battery” (40%)" in user.verdict

    carry_out(user, "positive")
    assert user.verdict.startswith("Next, “new battery”") and "“battery” (75%)" in user.verdict  # 0.36 / 0.48
    assert "75%" in user.page.hidden.texts()
    carry_out(user, "still broken")
    assert analysis(user).hidden_facts == pytest.approx(
        {"battery": 0, "starter": 1 / 3, "pump": 1 / 4, "plugs": 5 / 12}
    )
    user.pick(user.page.seen, "not plugs")
    assert analysis(user).hidden_facts["starter"] == pytest.approx(4 / 7)
    user.pick(user.page.seen, "battery")
    assert "cannot have been true" in user.window.message.text()
    user.choose(user.page.action, "new starter")
    carry_out(user, "works")
    assert user.verdict.startswith("Stop, and collect $900 for “working”.")
    assert not any(belief.observations for belief in user.document.scenario.beliefs.values())
    user.save(tmp_path / "car.toml")
    assert scenarios.read(tmp_path / "car.toml").scenario == user.document.scenario
    user.click(user.page.again)
    assert analysis(user).tree.value == pytest.approx(shipped)


def test_a_hidden_start_an_action_type_and_a_case_are_typed_on_describe(user):
    user.window.commands["new plan"].trigger()
    page = user.page
    user.type_cell(page.hidden.draws, 0, 0, "fault")
    fill(
        user,
        page.hidden.outcomes,
        ("fuse", "", "fuse bad"),
        ("pump", "", "pump bad"),
        ("board", "", "board bad"),
    )
    fill(user, page.hidden.outcomes, ("", "50%"), ("", "0.3"))
    assert [row[1] for row in cells(page.hidden.outcomes)[:3]] == ["50%", "30%", "20%"]
    fill(user, page.actions_grid, ("swap {part}", "", "working", "{price}"))
    action = page.action
    fill(user, action.objects, ("fuse", "10"), ("pump", "120"), ("board", "300"))
    user.type_cell(action.effects, 0, 0, "still dead")
    user.choose(action.case, "add a case…")
    user.type_into(action.when["when"], "{part} bad")
    fill(user, action.effects, ("works", "", "working"))
    fill(user, page.goals, ("runs", "working", "1000"))
    assert user.verdict.startswith("“plan” has 3 actions and 1 goal, and is ready.")
    assert analysis(user).tree.value == pytest.approx(1000 - 10 - 0.5 * 120 - 0.2 * 300)

    user.choose(action.own["belief"], "uncertain: a new belief for each object")
    action.objects.setCurrentCell(1, 0)
    user.type_cell(action.effects, 0, 1, "90%")
    user.type_cell(action.effects, 1, 0, "still dead")
    beliefs = user.document.scenario.beliefs
    own = [
        beliefs[each["belief"]]
        for each in user.document.scenario.plans["plan"].actions["swap {part}"].objects
    ]
    assert [each.prior for each in own] == [None, (1.8, 0.2), None]
    assert {each.outcomes for each in own} == {("success", "still dead")} and "is ready" in user.verdict
    user.click(action.delete)
    assert analysis(user).tree.best == ["stop"]
    user.undo()
    assert analysis(user).tree.best == ["swap fuse"]


def test_a_belief_drawn_afresh_is_made_hidden_with_a_click(user, tmp_path):
    (tmp_path / "afresh.toml").write_text(f"format = 1\n{AFRESH}")
    user.open(str(tmp_path / "afresh.toml"))
    user.document.select("plans.p")
    page = user.turn_to("Describe")
    assert "“fault” is drawn afresh" in page.warnings.text()
    user.click(page.mend)
    assert analysis(user).tree.value == pytest.approx(870) and not page.mend.isVisible()


def test_a_plan_opens_fitted_and_a_selected_branch_shows_its_faults(user):
    page = user.open("car").page
    assert not any(bar.isVisible() for bar in page.tree.findChildren(QScrollBar))
    user.click_on(page.tree, "label 5/0")
    assert "75%" in page.hidden.texts()
    user.choose(page.beside, "First moves")
    assert page.moves.isVisible() and not page.hidden.isVisible()


def test_candidates_for_what_another_agent_thinks(user):
    page = user.open("courier").page
    for row, (label, chance) in enumerate((("the bridge is open", "95%"), ("the bridge is raised", "5%"))):
        user.type_cell(page.candidates.labels, row, 0, label)
        user.type_cell(page.candidates.probabilities, 0, 1, chance)
    assert user.document.scenario.plans["courier"].thinks[1].probabilities == (0.05, 0.95)
    user.document.edit("watch", [put(("plans", "courier", "watched"), [{"action": "to the hill"}])])
    user.pick(page.did, "round to the harbour")
    assert user.verdict.startswith("They probably think that the bridge is raised")
    user.type_cell(page.candidates.labels, 0, 0, "")
    assert user.verdict.startswith("After 2 actions")


def test_a_plan_with_long_names_opens_fitted_too(user):
    names = ("clogged coolant filter", "worn spindle bearing")
    suspects = [diagnosis.Suspect(name, None, f"replace the {name.split()[-1]}", 4200) for name in names]
    user.window.filing.new()
    form = diagnosis.Diagnosis([*suspects, diagnosis.Suspect("cable", None, "", 38_000)], [], 60_000, "$")
    user.document.edit("", diagnosis.create(user.document.scenario, "mill", form), select="plans.mill")
    page = user.turn_to("plan")
    assert not any(bar.isVisible() for bar in page.tree.findChildren(QScrollBar))


def test_a_large_plan_is_traced_folded_until_all_is_asked_for(prepared):
    results = sodesk.evaluate(sodesk.load("car"))

    def rows(**settings):
        scene = results.page("plans.car", "facts", **settings).pictures["Where the fact is true"].scene
        return len(list(scene.table()[1]))

    assert rows() <= 20 < rows(worlds={"all": True})

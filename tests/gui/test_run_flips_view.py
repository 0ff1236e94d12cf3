"""Unknown lengths, rewards and Where it flips, through the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def run_of(user):
    return user.document.scenario.runs[user.document.name]


def test_lengths_are_typed_removed_and_undone(user):
    user.open("rule-sets")
    panel = user.panel
    user.unfold(panel.lengths)
    grid = panel.lengths.grid
    user.type_cell(grid, 1, 0, "1")
    user.type_cell(grid, 0, 1, "9")
    assert run_of(user).trials == {"1": 9, "100": 1}
    assert panel.form["trials"].text() == "1 or 100" and "After 1 or 100 trials" in user.verdict
    user.type_cell(grid, 2, 0, "100")
    assert run_of(user).trials == {"1": 9, "100": 1}
    user.type_cell(grid, 0, 0, "")
    assert run_of(user).trials == 100
    user.window.commands["undo"].trigger()
    assert run_of(user).trials == {"1": 9, "100": 1}
    user.type_into(panel.form["trials"], "50")
    user.type_into(panel.lengths.form["goes_on"], "0.9")
    assert f"an average of {(1 - 0.9**50) / 0.1:.2f} trials" in user.verdict
    user.turn_to("Over time")
    assert "an average of" in user.verdict


def test_rewards_scoring_and_a_cost_of_switching(user):
    user.open("rule-sets")
    panel = user.panel
    user.choose(panel.option, "E")
    user.type_into(panel.reward["reward"], "0.5")
    assert user.verdict.startswith("Choose “E”") and "count the rewards" in user.verdict
    user.unfold(panel.scoring)
    user.choose(panel.scoring["score"], "after each trial")
    user.type_into(panel.scoring["switch_cost"], "2")
    assert user.verdict.startswith("Choose “A”") and "added up trial by trial" in user.verdict
    assert run_of(user).switch_cost == 2
    user.type_into(panel.reward["reward"], "")
    assert "reward" not in run_of(user).options[1].plain()


def test_the_map_takes_a_variable_and_a_click_sets_it(user):
    user.open("cadillac")
    page = user.turn_to("Where it flips")
    user.choose(page.across.choice, "comfort")
    assert (
        user.verdict.startswith("If the value of “comfort” is") and "choose “air conditioner”" in user.verdict
    )
    assert {"falling", "rewards"} <= set(page.why.texts())
    user.type_into(page.across.high, "3")
    assert page.map.scene.x.high > 3
    QTest.mouseClick(
        page.map, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, page.map.point_of(2, 13)
    )
    user.settle()
    assert user.document.scenario.variables["comfort"] == 2 and run_of(user).start == 13
    user.click(page.fit)
    assert page.across.high.text() == "4"

import math

import pytest
from PySide6.QtTest import QTest

from tests.driver import LEFT, NONE, cells


def model(user, name="two-way"):
    return user.document.scenario.utilities[name]


def test_the_verdict_and_the_table(user):
    page = user.open("rule-sets").page
    assert user.verdict.startswith(
        "From 10, take “A”: 50.8 against 2.1 for “E”. The first-order answer cannot"
    )
    assert cells(page.table)[1] == ["E", "2.09", "50.8", "–", "10", "50.7", "50%"]  # sd: sqrt(75 + 2500)
    user.open("solar-cells")
    assert "The first-order answer would take “new pump”, and lose" in user.verdict


def test_every_handle_drags_and_each_drag_is_one_step(user):
    canvas = user.open("rule-sets").page.utility
    user.drag(canvas, "fall_at", (-10, 0), (0, 0))
    user.drag(canvas, "recover_at", (-40, 0))
    assert (model(user).fall_at, model(user).recover_at) == (0, 1)  # it cannot pass the other
    user.drag(canvas, "start", (30, 0))
    assert user.verdict.startswith("From 30, take “A”")
    grip = next(mark for mark in canvas.scene.marks if mark.key == "lower all")
    user.drag(canvas, "lower all", (grip.x, grip.y + 30))
    assert float(model(user).lower.removesuffix(" + 0.2 * x")) == pytest.approx(-20, abs=2)
    user.drag(canvas, "upper all", (0, 20))
    assert float(model(user).upper.split()[0]) < 20 and user.document.history.count() == 5
    user.document.history.setIndex(0)
    assert "50.8 against 2.1" in user.verdict


def test_a_threshold_that_is_a_variable_moves_the_variable(user):
    user.drag(user.open("solar-cells").page.utility, "fall_at", (30, 50))
    assert (
        user.document.scenario.variables["melts_at"] == 30 and model(user, "efficiency").fall_at == "melts_at"
    )


def test_sliding_back_and_forth_shows_the_memory(user):
    user.open("rule-sets")
    page = user.select("two-way").page
    for position, wanted in (
        ("0", "50, on the upper"),
        ("-15", "-53, on the lower"),
        ("0", "-50, on the lower"),
    ):
        user.type_into(page.position, position)
        assert f"the utility is {wanted}" in user.verdict
    user.slide(page.slider, 60)
    assert "on the upper" in user.verdict and not user.window.isWindowModified()
    user.drag(page.curve, "position", (-40, 0), (0, 0))
    assert "on the lower" in user.verdict


def test_a_utility_and_a_run_from_nothing(user):
    user.window.commands["new utility"].trigger()
    assert "neutral to risk" in user.verdict
    panel, curve = user.panel, user.panel.curves["curve"]
    user.choose(curve.shape, "Exponential")
    user.type_into(curve.tolerance, "50")
    assert user.verdict.endswith(f"is as good as a sure {-50 * math.log(math.cosh(1)):.2f}.")
    user.choose(curve.shape, "Logarithmic")
    assert model(user, "utility").curve == "log(x + 101)"
    user.choose(curve.shape, "Linear")
    user.choose(curve.shape, "Points")
    user.drag(user.page.curve, "curve 2", (0, 40))
    assert model(user, "utility").curve[2] == pytest.approx((0, 40), abs=1)
    user.type_cell(curve.points, 2, 1, "0")
    user.type_cell(curve.points, 2, 0, "0")
    user.choose(panel.kind, "Two-way catastrophe")
    user.type_into(panel.form["recover_at"], "-90")
    assert "must be above fall_at" in user.workspace.fault.text()
    user.undo()
    user.choose(panel.kind, "One-way catastrophe")
    user.type_into(panel.form["fall_at"], "-1")

    user.window.commands["new run"].trigger()
    panel = user.panel
    user.type_into(panel.form["trials"], "2")
    assert panel.form["utility"].currentText() == "utility"
    assert [row[1] for row in cells(user.page.table)] == ["-50", "-50"]  # half fall at once, and lose 100
    user.click(panel.add)
    user.type_cell(panel.values, 1, 1, "0")
    user.type_into(panel.own["label"], "safe")
    assert user.verdict.startswith("From 0, take “safe”: 1 against -50")


def test_the_simulation_lies_on_the_exact_bars(user):
    page = user.open("casinos").page
    user.click(page.simulate)
    bars, dots = (
        next(mark for mark in page.endings.scene.marks if type(mark).__name__ == kind)
        for kind in ("Bars", "Dots")
    )
    assert dots.y.max() == pytest.approx(bars.y.max(), abs=0.06)


def test_the_unfolding_the_map_and_the_agents(user):
    user.open("rule-sets")
    page = user.turn_to("Unfolding")
    assert user.verdict.startswith("With “A”, 95% of runs end from -10 to 30.")
    assert {"E 50%", "A 1.2%"} <= set(page.fallen.texts())
    page = user.turn_to("Preference map")
    assert {"A", "E"} <= set(page.map.texts()) and "gamble on “E” in 100% of cases" in user.verdict
    QTest.mouseClick(page.map, LEFT, NONE, page.map.point_of(-30, 80))
    user.settle()
    assert page.map.scene.y.high > 100
    user.choose(page.axis, "degree of uncertainty")
    user.turn_to("Outcome")
    assert user.verdict.startswith("From -30, take “E”") and user.panel.form["trials"].text() == "80"
    user.open("casinos")
    assert "An agent who may switch after each trial" in user.turn_to("Living with it").canvas.texts()


def test_the_cadillac_changes_its_answer_with_more_data(user):
    user.open("cadillac")
    assert "take “windows open”" in user.verdict
    user.press("222")
    assert "take “air conditioner”" in user.verdict


def test_a_drag_stops_short_of_a_fault(user):
    user.open("rule-sets")
    user.document.select("runs.concave")
    user.settle()
    user.drag(user.page.utility, "start", (20, 0), (-30, 0))  # log(x + 101), a hundred steps on
    assert user.verdict.startswith("From 20")


def test_rounding_picks_no_winner_on_the_map(user):
    user.window.commands["new run"].trigger()
    assert "tie" in user.verdict
    user.turn_to("Preference map")
    assert user.verdict == "No option wins outright anywhere on this map."

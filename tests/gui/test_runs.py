import math

import pytest
from PySide6.QtTest import QTest

from sodesk.scenario.edits import put
from tests.driver import LEFT, NONE, cells


def model(user, name="two-way"):
    return user.document.scenario.utilities[name]


def test_the_verdict_and_the_table(user):
    page = user.open("rule-sets").page
    assert user.verdict.startswith(
        "Choose “A”: its risk of ending in catastrophe is 1.2%, against 50% for “E”.\n"
        "After 100 trials from 10, its expected utility is 50.8, against 2.1. Treating the estimate as certain cannot"
    )
    assert cells(page.table)[1] == ["E", "–", "2.1", "10", "50.7", "50%"]  # sd: sqrt(75 + 2500)
    user.click(page.as_certain)
    assert cells(page.table)[1][1:] == cells(page.table)[0][1:]  # E's estimate is A's probability
    user.open("solar-cells")
    user.select("orbit")
    assert "as certain would pick “new pump”, and lose" in user.verdict


def test_every_handle_drags_and_each_drag_is_one_step(user):
    canvas = user.open("rule-sets").page.utility
    user.drag(canvas, "fall_at", (-10, 0), (0, 0))
    user.drag(canvas, "recover_at", (-40, 0))
    assert (model(user).fall_at, model(user).recover_at) == (0, 1)  # it cannot pass the other
    user.drag(canvas, "start", (30, 0))
    assert user.verdict.startswith("Choose “A”") and "trials from 30" in user.verdict
    grip = next(mark for mark in canvas.scene.marks if mark.key == "lower all")
    user.drag(canvas, "lower all", (grip.x, grip.y + 30))
    assert float(model(user).lower.removesuffix(" + 0.2 * x")) == pytest.approx(-20, abs=2)
    user.drag(canvas, "upper all", (0, 20))
    assert float(model(user).upper.split()[0]) < 20 and user.document.history.count() == 5
    user.document.history.setIndex(0)
    assert "50.8, against 2.1" in user.verdict


def test_a_threshold_that_is_a_variable_moves_the_variable(user):
    user.drag(user.open("solar-cells").page.utility, "fall_at", (30, 50))
    assert (
        user.document.scenario.variables["melts_at"] == 30 and model(user, "efficiency").fall_at == "melts_at"
    )


def test_sliding_back_and_forth_shows_the_memory(user):
    user.open("rule-sets")
    page = user.select("two-way").page
    for position, wanted in (
        ("0", "50."),
        ("-15", "-53, since you are in catastrophe"),
        ("0", "-50, since you are in catastrophe"),
    ):
        user.type_into(page.position, position)
        assert f"the utility is {wanted}" in user.verdict
    user.slide(page.slider, 60)
    assert "in catastrophe" not in user.verdict and not user.window.isWindowModified()
    user.drag(page.curve, "position", (-40, 0), (0, 0))
    assert "in catastrophe" in user.verdict


def test_a_utility_and_a_run_from_nothing(user):
    user.window.commands["new utility"].trigger()
    assert "neutral to risk" in user.verdict
    panel, curve = user.panel, user.panel.curves["curve"]
    user.choose(curve.shape, "Exponential")
    user.type_into(curve.tolerance, "50")
    assert f"is as good as a sure {-50 * math.log(math.cosh(1)):.2f} " in user.verdict
    user.choose(curve.shape, "Logarithmic")
    assert model(user, "utility").curve == "log(x + 101)"
    user.choose(curve.shape, "Linear")
    user.choose(curve.shape, "Points")
    user.drag(user.page.curve, "curve 2", (0, 40))
    assert model(user, "utility").curve[2] == pytest.approx((0, 40), abs=1)
    user.type_cell(curve.points, 2, 1, "0")
    user.type_cell(curve.points, 2, 0, "0")
    user.choose(panel.kind, "Catastrophe with recovery")
    user.type_into(panel.form["recover_at"], "-90")
    assert "must be above the catastrophe" in user.workspace.fault.text()
    user.undo()
    user.choose(panel.kind, "Catastrophe, no recovery")
    user.type_into(panel.form["fall_at"], "-1")

    user.window.commands["new run"].trigger()
    panel = user.panel
    user.type_into(panel.form["trials"], "2")
    assert panel.form["utility"].currentText() == "utility"
    assert [row[-4] for row in cells(user.page.table)] == ["-50", "-50"]  # half fall at once, and lose 100
    user.click(panel.add)
    user.type_cell(panel.values, 1, 1, "0")
    user.type_into(panel.own["label"], "safe")
    assert user.verdict.startswith("Choose “safe”") and "is 1, against -50" in user.verdict


def test_the_simulation_lies_on_the_exact_bars(user):
    page = user.open("casinos").page
    user.click(page.simulate)
    bars, dots = (
        next(mark for mark in page.endings.scene.marks if type(mark).__name__ == kind)
        for kind in ("Bars", "Dots")
    )
    assert dots.y.max() == pytest.approx(bars.y.max(), abs=0.06)


def test_over_time_the_map_and_switching(user):
    user.open("rule-sets")
    page = user.turn_to("Over time")
    assert user.verdict.startswith("With “A”, 95% of runs end between -10 and 30.")
    assert {"50% E", "1.2% A"} <= set(page.fallen.texts())
    page = user.turn_to("Where it flips")
    assert {"A", "E"} <= set(page.map.texts()) and "gamble on “E” in 100% of cases" in repr(page.shown)
    QTest.mouseClick(page.map, LEFT, NONE, page.map.point_of(-30, 80))
    user.settle()
    assert page.map.scene.y.high > 100
    user.choose(page.up.choice, "uncertainty (1 is as believed)")
    user.turn_to("Outcome")
    assert user.verdict.startswith("Choose “E”") and "80 trials from -30" in user.verdict
    user.open("casinos")
    assert "Switch at a cost after each trial, learning as you go" in user.turn_to("Switching").canvas.texts()


def test_the_cadillac_changes_its_answer_with_more_data(user):
    user.open("cadillac")
    assert "Choose “windows open”" in user.verdict
    user.unfold(user.panel.beliefs)
    user.press("222")
    assert "Choose “air conditioner”" in user.verdict


def test_a_drag_stops_short_of_a_fault(user):
    user.open("rule-sets")
    user.document.select("runs.concave")
    user.settle()
    user.drag(user.page.utility, "start", (20, 0), (-30, 0))  # log(x + 101), a hundred steps on
    assert "trials from 20" in user.verdict


def test_rounding_picks_no_winner_on_the_map(user):
    user.window.commands["new run"].trigger()
    assert "tie" in user.verdict
    user.turn_to("Where it flips")
    assert user.verdict.startswith("No start tried, from") and "makes one option the best" in user.verdict


def test_an_insurer_is_set_up_in_dollars(user):
    user.window.commands["new run"].trigger()
    panel = user.panel
    assert panel.form.isVisible() and not (panel.rules.isVisible() or panel.own.isVisible())
    user.document.edit("make claims rare", [put(("beliefs", "fair", "known"), [0.9995, 0.0005])])
    user.choose(panel.option, "unsure")
    user.click(panel.remove)
    user.type_into(panel.form["trials"], "3,000")
    user.type_into(panel.form["unit"], "$")
    user.type_cell(panel.values, 0, 1, "$100")
    user.type_cell(panel.values, 1, 1, "-$1m")
    assert user.verdict.startswith("After 3,000 trials, “fair” ends at -$1.20 m on average.")
    user.choose(panel.form["utility"], "new: ruin at a threshold")
    user.select("utility")
    user.type_into(user.panel.form["fall_at"], "-$350,000")
    assert user.verdict.startswith("Under “utility”, -$350,000 or less is ruin")
    user.select("run")
    assert user.verdict.startswith(
        f"With “fair”, the risk of ruin is {1 - 0.9995**3000:.0%}."
    )  # any claim ruins
    assert [page.title for page in user.workspace.offered] == ["Outcome", "Over time"]

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from scipy import stats

from sodesk.drawing.marks import Bars, Curve, Dot, Dots
from sodesk.drawing.triangle import CORNERS, TriangleDensity
from sodesk.scenario.edits import put
from tests.driver import CONTROL, LEFT, NONE, cells


def mark(canvas, kind, key):
    return next(each for each in canvas.scene.marks if isinstance(each, kind) and each.key == key)


def model(user):
    return user.document.scenario.beliefs[user.document.name]


def make(user, **belief):
    user.press("n", CONTROL)
    user.document.edit("", [put(("beliefs", "b"), belief)], "beliefs.b")
    user.settle()
    return user.page


def test_hovering_reads_off_and_both_estimates_are_marked(user):
    canvas = user.open("deliveries").page.density.canvas
    assert user.hover(canvas, *CORNERS @ [0.6, 0.1, 0.3]) == "on time 60%\nearly 10%\nlate 30%"
    for key, p in (("mean", np.array([8, 4, 3]) / 15), ("frequency", np.array([7, 3, 2]) / 12)):
        assert [mark(canvas, Dot, key).x, mark(canvas, Dot, key).y] == pytest.approx(CORNERS @ p)
    assert user.page.density.legend.text().split()[:5] == ["●", "estimate", "×", "share", "observed"]


def test_the_tetrahedron_turns_by_drag_and_by_key(user):
    canvas = user.open("scores").page.density.canvas
    places = [mark(canvas, Dot, "mean").x]
    user.pull(canvas, QPoint(60, 60), QPoint(100, 60), QPoint(160, 70))
    places.append(mark(canvas, Dot, "mean").x)
    user.press(Qt.Key.Key_Left)
    places.append(mark(canvas, Dot, "mean").x)
    assert len(set(places)) == 3 and not user.window.isWindowModified()
    mean = mark(canvas, Dot, "mean")
    assert [
        float(line.split()[1].rstrip("%")) / 100 for line in user.hover(canvas, mean.x, mean.y).split("\n")
    ] == pytest.approx(np.array([3, 5, 12, 7]) / 27, abs=0.011)


def test_a_die_is_grouped_into_even_one_and_other(user):
    page = user.open("die").page
    user.click(page.grouping)
    for face, group in ((1, "one"), (2, "even"), (4, "even"), (6, "even")):
        user.type_cell(page.groups, face - 1, 1, group)
    assert {"always even", "always one", "other 25.0%"} <= set(page.density.canvas.texts())
    mean = mark(page.density.canvas, Dot, "mean")
    assert [mean.x, mean.y] == pytest.approx(CORNERS @ [1 / 8, 5 / 8, 2 / 8])


def test_two_beliefs_share_a_picture(user):
    page = user.open("coin").page
    user.choose(page.compare, "a thousand flips")
    assert max(mark(page.density.canvas, Curve, "a thousand flips dashed").y) == pytest.approx(
        stats.beta(501, 501).pdf(0.5), rel=0.01
    )
    assert "a thousand flips" in page.density.canvas.texts()


@pytest.mark.parametrize("size", [2, 3, 4, 100])
@pytest.mark.parametrize("weight", [0.001, 0.5, 1, 1e4, 1e9])
def test_pictures_stay_right_for_any_weights(user, size, weight):
    prior = weight * np.linspace(1, 2, size)
    canvas = make(
        user, outcomes=list(range(size)), prior=prior.tolist(), values=list(range(size))
    ).density.canvas
    for each in (*canvas.scene.marks, *user.page.expectation.scene.marks):
        assert np.isfinite(getattr(each, "x", 0)).all() and np.isfinite(getattr(each, "y", 0)).all()
    if weight >= 1:
        curve = mark(user.page.expectation, Curve, "main")
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(1, abs=0.01)
        assert np.trapezoid(curve.y * curve.x, curve.x) / np.trapezoid(curve.y, curve.x) == pytest.approx(
            np.average(range(size), weights=prior), rel=1e-3
        )
    if size == 3 and weight > 1:  # the zoom keeps the hill wide enough to see
        assert np.ptp(mark(canvas, TriangleDensity, "accent").contours[-1][1][:, 0]) > 0.15
    for title in ("Prior", "Over time", "Predict", "Calculus"):
        user.turn_to(title)
        assert user.canvases()[0].texts() and "nan" not in user.verdict


def test_the_mean_and_the_confidence_are_dragged(user):
    user.open("deliveries")
    page = user.turn_to("Prior")
    user.drag(page.canvas, "mean all", CORNERS @ [0.4, 0.3, 0.3], CORNERS @ [0.2, 0.7, 0.1])
    assert model(user).prior == pytest.approx([0.6, 2.1, 0.3], abs=0.02)
    user.slide(page.slider, 60)
    assert sum(model(user).prior) > 20 and model(user).prior[1] / sum(model(user).prior) == pytest.approx(
        0.7, abs=0.01
    )
    assert user.document.history.count() == 2
    user.type_into(page.confidence, "10")
    user.type_cell(page.numbers, 2, 1, "4")
    assert model(user).prior == pytest.approx([2, 7, 4], abs=0.06)


def test_a_prior_is_said_in_words(user):
    user.open("coin")
    page = user.turn_to("Prior")
    user.click(page.say)
    assert stats.beta(*model(user).prior).cdf([0.2, 0.5]) == pytest.approx([0.05, 0.95], abs=1e-5)
    user.type_into(page.high, "0.1")
    user.click(page.say)
    assert "lower and a higher" in user.window.message.text()


def test_spikes_intervals_and_mixtures_are_edited_and_say_what_they_cannot_learn(user):
    make(user, outcomes=["h", "t"], observations=[{"h": 9, "t": 1}])
    page = user.turn_to("Prior")
    user.choose(page.kind, "Interval")
    user.drag(page.canvas, "end 1", (0.6, 0))
    assert model(user).interval == pytest.approx((0.25, 0.6), abs=0.003)
    assert "outside 25% to 60" in page.after.text() and "the data lie outside" in page.after.text()
    user.choose(page.kind, "Known probability")
    user.type_cell(page.numbers, 0, 1, "3/4")
    assert model(user).known == ("3/4", 0.25) and "no observation can change" in user.verdict
    user.click(page.add)
    user.choose(page.kind, "Known probability")
    user.type_cell(page.components, 1, 1, "2")
    assert "is 58%" in user.verdict and "which of its 2 possibilities" in user.verdict  # (0.75 + 2 * 0.5) / 3
    user.click(page.remove)
    assert model(user).known == ("3/4", 0.25) and model(user).mixture is None


def test_the_timeline_is_scrubbed_played_and_corrected(user, qtbot):
    user.open("deliveries")
    page = user.turn_to("Over time")
    user.drag(page.bands, "now", (8, 1), (4, 1))
    assert user.verdict.startswith("After 4 observations") and "on time 42.9%" in page.density.canvas.texts()
    user.slide(page.slider, -500)
    assert user.verdict.startswith("With no data on “deliveries”") and not user.window.isWindowModified()
    user.click(page.play)
    page.timer.setInterval(1)
    qtbot.waitUntil(lambda: not page.play.isChecked())
    assert user.verdict.startswith("After 12")
    user.type_into(page.entry, "2")
    user.click(page.delete)
    assert model(user).observations[:3] == ("on time", "on time", "late")
    QTest.keyClick(page.entries, Qt.Key.Key_F2)
    editor = page.entries.findChildren(QLineEdit)[-1]
    QTest.keyClicks(editor, "late: 5, early: 2")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: model(user).observations[1] == {"late": 5, "early": 2})
    assert user.verdict.startswith("After 8")


def test_the_band_is_the_95_percent_interval(user):
    bands = user.open("kerrich").page.bands
    low = next(each for each in bands.scene.marks[0].marks if each.key == "heads, 2.5%")
    assert (low.x[10], low.y[10]) == pytest.approx((2, stats.beta(45, 57).ppf(0.025)))


def test_a_hidden_die_replays_alike_and_spares_real_observations(user):
    user.open("coin")
    page = user.turn_to("Mystery coin or die")
    throws = []
    for presses in ([1], [0] * 10):
        user.type_into(page.seed, "7")
        user.type_into(page.typed, "7 3")
        user.click(page.chosen)
        for press in presses:
            user.click(page.throws[press])
        throws.append(model(user).observations)
    assert throws[0] == throws[1] and len(throws[0]) == 10
    assert len(user.document.scenario.beliefs["two flips"].observations) == 2
    user.click(page.throws[2])
    assert (
        model(user).observations.count("heads") == pytest.approx(707, abs=45)
        and "★" not in page.density.legend.text()
    )
    user.click(page.reveal)
    assert "the true probability of “heads” is 70.0%.\nThat is inside" in user.verdict
    user.click(page.drawn)
    assert not model(user).observations and model(user).secret.odds != (0.7, 0.3)


def test_the_next_trials_beside_the_first_order_answer(user):
    user.open("coin")
    page = user.turn_to("Predict")
    user.type_into(page.trials.field, "100")
    ours, theirs = stats.betabinom(100, 2, 2).interval(0.95), stats.binom(100, 0.5).interval(0.95)
    assert (
        "is {:.0f} to {:.0f}. Treating the estimate of 50% as certain would say {:.0f} to {:.0f}.".format(
            *ours, *theirs
        )
        in user.verdict
    )
    assert mark(page.canvas, Bars, "with doubt").y[50] == pytest.approx(stats.betabinom(100, 2, 2).pmf(50))


def test_the_estimator_experiment(user):
    user.open("coin")
    page = user.turn_to("Estimators")
    assert "by 25, 13.58 and 6.12 percentage points" in user.verdict
    user.slide(page.faces.slider, 40)
    user.click(page.simulate)
    assert f"With {page.faces.field.value()} outcomes" in user.verdict and page.faces.field.value() > 2
    assert mark(page.canvas, Dots, "share observed, k/m").y == pytest.approx(
        mark(page.canvas, Curve, "share observed, k/m").y, rel=0.15
    )


def test_a_union_its_negation_and_a_dragged_range(user):
    user.open("die")
    page = user.turn_to("Calculus")
    for face in (0, 1, 3, 5):
        QTest.mouseClick(
            page.ticks.viewport(), LEFT, NONE, page.ticks.visualItemRect(page.ticks.item(face)).center()
        )
    assert user.verdict.startswith("For “two throws”, the probability of “2, 4 or 6” is about 62.5%.")
    assert "Beta(2 + 1 + 2, 1 + 1 + 1)" in page.formulas.text()
    user.click(page.negated)
    user.drag(page.canvas, "low", (0.1, 0))
    user.type_into(page.high, "0.5")
    low = float(page.low.text().rstrip("%")) / 100
    assert low == pytest.approx(0.1, abs=0.002)
    assert page.formulas.text().endswith(f"= {np.ptp(stats.beta(3, 5).cdf([low, 0.5])):.4f}")


def test_refinement_two_expectations_and_the_heuristic(user):
    user.open("modules")
    user.select("works1")
    page = user.turn_to("Calculus")
    user.choose(page.mode, "An event, then another")
    user.choose(page.outcome, "100")
    assert "the probability of “success, then 100” is about 12.5%." in user.verdict
    user.choose(page.mode, "Two beliefs compared")
    user.choose(page.other, "works2")
    for operation, mean in (("maximum", "66.7%"), ("sum", "100%"), ("difference", "0 percentage points")):
        user.choose(page.operation, operation)
        assert user.verdict.startswith("With probability 50%")
        assert f"The {operation} averages {mean}." in user.verdict
    user.choose(page.mode, "The expected payoff")
    assert "Give each outcome a payoff" in user.workspace.fault.text()
    user.open("scores")
    user.select("untried")
    assert "approximation" in page.canvas.texts()


def test_pasted_trials_are_previewed_and_added(user):
    user.open("coin")
    QApplication.clipboard().setText("HTTH H")
    user.press("v", CONTROL)
    dialog = user.dialog()
    user.settle()
    assert cells(dialog.counts) == [["heads", "3"], ["tails", "2"]]
    dialog.text.appendPlainText("edge")
    user.settle()
    assert 'no outcome "edge"' in dialog.problem.text()
    user.type_into(dialog.outcomes, "heads, tails, edge")
    user.accept(dialog)
    assert [row[:2] for row in cells(user.panel.outcomes)] == [["heads", "4"], ["tails", "3"], ["edge", "1"]]
    assert user.document.history.count() == 1


def test_a_dropped_table_makes_a_belief_for_each_group(user, tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "\ufeffOur dice\nwho;roll\nA;3\nB;6\nA;3,0\n", encoding="utf-8"
    )
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, LEFT, NONE))
    dialog = user.dialog()
    user.settle()
    user.choose(dialog.roles[0], "groups")
    user.type_into(dialog.outcomes, "1, 2, 3, 4, 5, 6")
    assert "Left out row 1:" in dialog.notices.text()
    user.accept(dialog)
    user.select("A")
    assert "“3” is the most likely outcome, at about 37.5%.\nAfter 2 observations" in user.verdict


def test_a_correction_lands_in_its_own_belief_when_another_is_picked(user):
    user.open("coin")
    name, others = user.document.name, dict(user.document.scenario.beliefs)
    page = user.turn_to("Over time")
    page.entries.setFocus()
    page.entries.edit(page.model.index(0, 0))
    editor = page.entries.focusWidget()
    editor.setText("tails")
    user.select(next(other for other in others if other != name))
    after = user.document.scenario.beliefs
    assert after[name].observations[0] == "tails"
    assert all(after[other] == belief for other, belief in others.items() if other != name)


def test_groups_and_settings_follow_their_owners(user):
    user.open("die")
    document = user.document
    document.edit("", [put(("beliefs", "d"), {"outcomes": list("abcde")})], "beliefs.d")
    document.adjust(groups={"b": "x", "c": "x"})
    user.panel.outcomes.setCurrentCell(0, 0)
    user.click(user.panel.remove)
    assert [group for _, group in cells(user.page.groups)] == ["x", "x", "other", "other"]
    user.type_into(user.panel.name, "e")
    assert document.view.setting("groups", {}) == {"b": "x", "c": "x"}
    user.undo()
    assert document.name == "d" and document.view.setting("groups", {})
    user.window.commands["delete"].trigger()
    document.edit("", [put(("beliefs", "d"), {"outcomes": list("abcde")})], "beliefs.d")
    assert not document.view.setting("groups", {})


def test_a_range_takes_a_formula_and_a_long_name_leaves_the_window_alone(user):
    user.open("coin")
    user.type_into(user.turn_to("Calculus").low, "1/4")
    assert "from 25% to" in user.verdict
    user.type_cell(user.panel.outcomes, 0, 0, "x" * 300)
    assert user.window.width() == 1280

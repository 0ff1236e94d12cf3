import numpy as np
import pytest

from sodesk.gui.widgets.section import unfold_to
from tests.driver import cells


def test_stepping_collapses_curves_and_stops_where_the_two_cross(user):
    workspace = user.open("modules").page
    assert workspace.rule.text().endswith("“hotel registration”: that look is worth 8.16 and costs 0.")
    assert user.verdict.startswith(
        "Look at “conference registration” (or 5 others as good) before you choose.\nSearching on gains 18.2 on average"
    )
    assert cells(workspace.outlook)[:2] == [
        ["Without looking", "31.25", "0", "31.25"],
        ["The one-step rule", "49.4", "3", "49.4"],
    ]
    user.click(workspace.step)
    look = user.document.scenario.searches["modules"].looks[0]
    stem = next(mark for mark in workspace.alternatives.scene.marks if mark.key == look.label)
    assert stem.x == pytest.approx(look.value)
    assert any(text.endswith(f"look 1: {look.value:.3g}") for text in workspace.alternatives.texts())
    for _ in range(4):  # a look is taken only from a page that is up to date
        user.press("s")
    assert user.verdict.startswith("Stop after 3 looks") and workspace.rule.text().endswith("costs 25.")
    assert "the rule stops" in workspace.stopping.texts() and not workspace.step.isEnabled()
    user.undo()
    assert user.verdict.startswith("Look at")


def test_play_runs_to_the_stop_and_a_seed_replays_alike(user, qtbot):
    workspace = user.open("modules").page
    workspace.timer.setInterval(5)
    verdicts = []
    for restart in (workspace.again, workspace.new, workspace.again):
        user.click(workspace.play)
        qtbot.waitUntil(lambda: not workspace.play.isChecked())
        verdicts.append(user.verdict)
        user.click(restart)
    assert verdicts[0] == verdicts[1] != verdicts[2] and all(
        text.startswith("Stop after 3") for text in verdicts
    )


def test_dragging_the_stop_curve_is_one_undo_step(user):
    workspace = user.open("modules").page
    user.drag(workspace.stopping, "stop 0", (0, 4), (0, 8), (0, 12))
    assert workspace.rule.text().startswith("The one-step rule stops")
    assert float(cells(user.panel.points)[0][1]) == pytest.approx(12, abs=0.15)
    assert cells(workspace.outlook)[1][1:3] == ["31.25", "0"]
    assert user.document.history.count() == 1


def test_a_point_stays_between_its_neighbours_and_keeps_a_height_out_of_view(user):
    stopping = user.open("modules").page.stopping
    user.drag(stopping, "stop 2", (0.2, stopping.scene.y.high))
    assert user.document.scenario.searches["modules"].stop_value[2] == (pytest.approx(1, abs=0.01), 100)


def test_the_stop_curve_can_be_typed(user):
    user.open("modules")
    user.type_cell(user.panel.points, 0, 1, "9")
    assert user.page.rule.text().endswith("is worth 8.16 and costs 9.")


def test_the_verdict_rests_on_the_best_policy(user):
    page = user.open("long-shot").page
    assert user.verdict.startswith("Look at “untried”") and page.rule.text().startswith(
        "The one-step rule stops"
    )
    user.click(page.step)
    assert user.document.scenario.searches["pick"].looks[0].label == "untried"


def test_a_search_from_a_pasted_list_played_by_hand(user):
    user.window.commands["new search"].trigger()
    dialog = user.dialog()
    dialog.text.setPlainText("well\tchance\ttrials\nnorth\t60%\t1000000\nsouth\t1,5\t2")
    user.accept(dialog)
    assert "south" in dialog.problem.text()
    dialog.text.setPlainText("well\tchance\ttrials\nnorth\t60%\t1000000\nsouth\t0,5\t2\n")
    user.accept(dialog)
    assert user.verdict.startswith("Look at “south”")
    assert "Searching on gains 7.5 on average" in user.verdict  # 100 * 0.4^2 / 2 - 0.5
    page = user.page
    user.choose(page.at, "south")
    page.found.setText("82")
    user.click(page.look)
    assert (
        user.verdict
        == "Stop after 1 look and take “south”.\nIts expected value is 82, and no further look repays its cost."
    )


def test_a_search_in_dollars(user):
    user.window.commands["new search"].trigger()
    dialog = user.dialog()
    dialog.text.setPlainText("north, 60%, 1000000, $1,000,000\nsouth, 50%, 2, $1m")
    dialog.cost.setText("$5,000")
    user.accept(dialog)
    assert "Searching on gains $75,000 on average" in user.verdict  # 1 m * 0.4^2 / 2 - 5,000
    user.type_cell(user.panel.points, 0, 1, "$10k")
    page = user.page
    assert page.rule.text().endswith("is worth $80,000 and costs $10,000.")
    user.choose(page.at, "south")
    page.found.setText("$820k")
    user.click(page.look)
    assert "Its expected value is $820,000" in user.verdict
    user.type_into(user.panel.of_tree["unit"], "days")
    assert cells(page.outlook)[0] == ["Without looking", "600,000 days", "0", "600,000 days"]


def test_one_long_shot_does_not_set_the_guessed_cost_of_a_look(user):
    user.window.commands["new search"].trigger()
    dialog = user.dialog()
    dialog.text.setPlainText("a, 60%, 10, 100\nb, 40%, 2, 150\nc, 0.5%, 20, 4000")
    user.accept(dialog)
    assert user.document.scenario.searches["search"].stop_value == ((0, 0.5), (10, 5))
    assert user.verdict.startswith("Look at")


def test_the_1992_method_and_the_time_allowed(user):
    page = user.open("modules").page
    user.click(user.panel.approximate)
    user.click(user.panel.constant.on)
    assert float(cells(page.outlook)[1][2]) == pytest.approx(4.15, abs=0.2)
    user.click(user.panel.approximate)
    user.click(user.panel.constant.on)
    page = user.turn_to("Time allowed")
    assert user.verdict.startswith(
        "With time for 6 looks, the search nets 49.4 on average; with none, 31.25."
    )
    looks = next(
        mark for mark in page.canvases["The looks taken"].scene.marks if mark.key == "The one-step rule"
    )
    assert looks.y[:5] == pytest.approx([0, 1, 2, 3, 3], abs=1e-3)


def test_a_search_that_is_too_big_gets_bounds(user):
    page = user.open("scheduler").page
    assert "the very best nets" in user.verdict and cells(page.outlook)[-1][0] == "The best policy: bounds"


def test_the_bandit(user):
    user.open("bandit")
    assert "play “left” or “right” next" in user.verdict and "expected value of 38.6" in user.verdict
    unfold_to(user.panel.beliefs)
    user.press("1")
    assert "play “left” next." in user.verdict


def test_a_real_look_is_plotted_as_itself_and_play_cannot_wipe_it(user):
    page = user.open("modules").page
    leader = page.at.itemText(0)
    page.found.setFocus()
    user.keys("100<Return>")
    assert user.verdict.startswith(f"Stop after 1 look and take “{leader}”") and not page.play.isEnabled()
    first = page.shown.analysis.turns[0]
    assert first.candidate == 0
    # Looking at the leader is worth what it may fall short of the runner-up.
    search = page.shown.analysis.policies.search
    values = search.distributions[0].quantile((np.arange(400) + 0.5) / 400)
    assert first.gain.value == pytest.approx((search.means[1:].max() - values).clip(0).mean(), rel=0.01)
    user.undo()
    assert not user.document.scenario.searches["modules"].looks and page.play.isEnabled()

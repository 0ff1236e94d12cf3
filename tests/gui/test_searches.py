import pytest

from tests.driver import cells


def test_stepping_collapses_curves_and_stops_where_the_two_cross(user):
    workspace = user.open("modules")
    assert (
        user.verdict
        == "Look at “hotel registration”: its information is worth 8.16, and stopping now is worth 0."
    )
    assert cells(workspace.outlook)[:2] == [
        ["No look", "31.25", "0", "31.25"],
        ["The 1992 rule", "49.4", "3", "49.4"],
    ]
    user.click(workspace.step)
    look = user.document.scenario.searches["modules"].looks[0]
    stem = next(mark for mark in workspace.alternatives.scene.marks if mark.key == look.label)
    assert stem.x == pytest.approx(look.value)
    assert any(text.endswith(f"look 1: {look.value:.3g}") for text in workspace.alternatives.texts())
    user.press("ssss")
    assert user.verdict.startswith("Stop after 3 looks") and user.verdict.endswith(
        "stopping now is worth 25."
    )
    assert "stop" in workspace.stopping.texts() and not workspace.step.isEnabled()
    user.undo()
    assert user.verdict.startswith("Look at")


def test_play_runs_to_the_stop_and_a_seed_replays_alike(user, qtbot):
    workspace = user.open("modules")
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
    workspace = user.open("modules")
    user.drag(workspace.stopping, "stop 0", (0, 4), (0, 8), (0, 12))
    assert user.verdict.startswith("Stop and take “conference registration”, worth 31.25")
    assert float(cells(user.panel.points)[0][1]) == pytest.approx(12, abs=0.15)
    assert cells(workspace.outlook)[1][1:3] == ["31.25", "0"]
    assert user.document.history.count() == 1


def test_a_point_stays_between_its_neighbours_and_keeps_a_height_out_of_view(user):
    stopping = user.open("modules").stopping
    user.drag(stopping, "stop 2", (0.2, stopping.scene.y.high))
    assert user.document.scenario.searches["modules"].stop_value[2] == (pytest.approx(1, abs=0.01), 100)


def test_the_stop_curve_can_be_typed(user):
    user.open("modules")
    user.type_cell(user.panel.points, 0, 1, "9")
    assert user.verdict.endswith("is worth 8.16, and stopping now is worth 9.")

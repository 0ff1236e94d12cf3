"""The page Other theories, and a search's own times and compulsory looks, through the window."""

import pytest

import sodesk
from sodesk.gui.widgets.section import unfold_to
from sodesk.scenario.edits import apply, put
from sodesk.scenario.trees.edits import Place
from tests.driver import cells


def test_the_bets_and_their_world_are_set_by_typing_and_by_dragging(user):
    user.open("coin")
    user.turn_to("rivals")
    view = user.page
    user.type_into(view.price, "$70")
    assert "for $70 a ticket" in user.verdict and cells(view.table)[3][2] == "sells"
    user.drag(view.opinions, "price", (0.5, 0.25), (0.3, 0.25))
    assert view.settings.price == pytest.approx(0.3, abs=0.011) and cells(view.table)[3][2] == "buys"
    top = view.by_truth.scene.y.high
    user.drag(view.by_truth, "truth", (0.6, top), (0.8, top))
    assert view.settings.world == "fixed" and view.settings.truth == pytest.approx(0.8, abs=0.011)
    user.choose(view.world, "known to the other side")
    user.type_into(view.truth, "10%")
    assert "The true probability is 10%. The other side knows" in user.verdict
    unfold_to(view.caution)
    user.type_into(view.caution, "1000")
    assert "the interval loses least: nothing" in user.verdict
    user.type_into(view.caution, "-1")
    assert view.settings.caution == 1000
    user.click(view.learning)
    rows = cells(view.table)
    assert rows[1][2:] == rows[3][2:]


def test_a_search_is_made_a_scheduler_in_the_panel(user, tmp_path):
    view = user.open("modules").page
    panel = user.panel
    user.click(panel.form["must_look"])
    assert "Nothing can be chosen until" in user.verdict
    assert "Without looking" not in [row[0] for row in cells(view.outlook)]
    unfold_to(panel.times)
    slow = cells(panel.times)[0][0]
    user.type_cell(panel.times, 0, 1, "4")
    user.type_cell(panel.times, 1, 1, "1/4")
    assert slow not in user.verdict
    assert [each.time for each in user.document.scenario.searches["modules"].times] == [4, "1/4"]
    user.click(view.step)
    assert "expected value is" in user.verdict and "Nothing can" not in user.verdict
    user.save(tmp_path / "s.toml")
    assert sodesk.evaluate(sodesk.load(tmp_path / "s.toml")).page("searches.modules").verdict == user.verdict
    user.type_cell(panel.times, 0, 1, "")
    assert len(user.document.scenario.searches["modules"].times) == 1
    user.click(panel.same_times)
    assert not user.document.scenario.searches["modules"].times
    user.undo()
    assert cells(panel.times)[1][1] == "1/4"


def test_only_what_has_been_looked_at_is_the_best_so_far(user):
    view = user.open("scheduler").page
    user.choose(view.at, "rank 3")
    view.found.setText("20")
    user.click(view.look)
    assert any(text.startswith("best so far · look 1: 20") for text in view.alternatives.texts())
    assert "looks at “rank 1”" in view.rule.text()


def test_a_time_follows_its_alternative_when_that_is_renamed():
    scenario = sodesk.load("scheduler")
    renamed = apply(scenario, Place(scenario, "list", [1]).relabel("second"))
    assert renamed.searches["scheduler"].times[0].label == "second"


def test_a_time_for_an_alternative_that_is_gone_can_be_forgotten(user):
    workspace = user.open("modules")
    times = [{"label": "gone", "time": 2}, {"label": "hotel registration", "time": 1}]
    user.document.edit("set times", [put(("searches", "modules", "times"), times)])
    user.settle()
    user.click(workspace.forget)
    assert [each.label for each in user.document.scenario.searches["modules"].times] == ["hotel registration"]
    assert user.verdict.startswith("Look at")

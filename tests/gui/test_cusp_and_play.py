"""Shaping a cusp, reading the best policy, and playing a run by hand."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from sodesk.core.runs.policy.policy_map import MapPlan
from sodesk.drawing.marks import Curve, Regions
from sodesk.drawing.solid import Mesh
from sodesk.scenario.edits import put
from sodesk.scenario.utilities import edits
from sodesk.scenario.utilities.compile import compile_utility, cusp_of
from tests.driver import LEFT, NONE, cells
from tests.plain_switching import PlainRun


def open_item(user, name, page=None):
    user.open("the-fall")
    user.select(name)
    return user.turn_to(page) if page else user.page


def mood(user):
    return cusp_of(user.document.scenario, "mood")


def mesh(page):
    return next(mark for mark in page.surface.scene.marks if isinstance(mark, Mesh))


def test_each_handle_of_a_cusp_goes_where_it_is_dragged(user):
    page = open_item(user, "mood")
    user.drag(page.curve, "fall_at", (-2, 0), (-5, 0))
    assert (mood(user).fall_at, mood(user).recover_at) == pytest.approx((-5, 15), abs=0.3)
    user.undo()
    assert mood(user).fall_at == 0
    user.drag(page.curve, "recover_at", (-10, 0))
    assert mood(user).fall_at < mood(user).recover_at < 1
    user.undo()
    user.drag(page.curve, "centre", (12, 0))
    assert (mood(user).centre, mood(user).width) == pytest.approx((12, 3.75), abs=0.3)
    grip = next(mark for mark in page.curve.scene.marks if mark.key == "upper all")
    user.drag(page.curve, "upper all", (grip.x, 15))
    assert mood(user).upper(np.array(grip.x)) == pytest.approx(15, abs=0.4)


def test_the_slider_closes_the_fold_in_one_step(user):
    page = open_item(user, "mood")
    user.slide(page.cusp.split, -page.cusp.split.width() * 2 // 3)
    assert mood(user).split < 0
    assert "one smooth curve" in user.verdict
    assert user.document.history.count() == 1
    user.drag(page.curve, "width", (-5, 0))
    assert mood(user).upper(np.array(-5)) == pytest.approx(-13, abs=0.3)
    user.type_into(user.panel.cusp["split"], "3")
    assert "is a catastrophe" in user.verdict
    user.type_into(user.panel.cusp["width"], "0")
    assert "a width above 0" in user.workspace.fault.text()


def test_the_surface_turns_and_carries_sample_runs(user):
    page = open_item(user, "mood")
    before = mesh(page)
    user.pull(page.surface, QPoint(20, 20), QPoint(80, 40))
    assert page.settings.turned == (12, 40)
    assert not np.allclose(mesh(page).x, before.x)
    assert user.document.history.isClean()
    assert "20 trials" in page.surface.texts()
    curves = sum(isinstance(mark, Curve) for mark in page.surface.scene.marks)
    user.choose(page.cusp.paths, "none")
    assert sum(isinstance(mark, Curve) for mark in page.surface.scene.marks) <= curves - 6


@pytest.mark.parametrize("falls", ["below", "above"])
def test_a_utility_becomes_a_cusp_and_back_with_its_thresholds(user, falls):
    open_item(user, "credit")
    if falls == "above":
        user.choose(user.panel.rules["falls"], "too high")
    catastrophe = compile_utility(user.document.scenario, "credit").catastrophe
    for kind in (edits.CUSP, edits.TWO_WAY):
        user.choose(user.panel.kind, kind)
        assert user.page.surface.isVisible() == (kind == edits.CUSP)
        assert compile_utility(user.document.scenario, "credit").catastrophe == catastrophe
    for kind in (edits.CUSP, edits.ONE_CURVE, edits.CUSP, edits.RUIN):
        user.choose(user.panel.kind, kind)
        assert edits.kind_of(user.document.scenario.utilities["credit"]) == kind
        assert not user.workspace.fault.text()


@pytest.mark.parametrize("last", [None, 0, 1])
def test_the_map_and_its_band_are_those_of_recursion(user, last):
    page = open_item(user, "market", "policy")
    user.type_into(user.panel.form["trials"], "6")
    user.choose(page.last, ["bread", "oysters"][last] if last is not None else "nothing yet")
    options = [{"belief": "bread", "values": [1, 0]}, {"belief": "oysters", "values": [5, -3]}]
    beliefs = {"bread": {"outcomes": "ab", "known": [1, 1]}, "oysters": {"outcomes": "ab", "prior": [1, 1]}}
    credit = {"upper": "x", "lower": "x - 40", "fall_at": 0, "recover_at": 15}
    plain = PlainRun({"trials": 6, "switch_cost": 1, "options": options}, beliefs, credit)
    hatched = 0
    for fallen, canvas in enumerate((page.upper_map, page.lower_map)):
        (regions,) = (mark for mark in canvas.scene.marks[0].marks if isinstance(mark, Regions))
        for (row, column), winner in np.ndenumerate(regions.winner):
            x = float(regions.x[column : column + 2].mean())
            assert x < 15 if fallen else x > 0
            bread, oysters = plain.option_values(5 - row, x, bool(fallen), plain.no_counts)
            lead = round(oysters - bread, 9)
            net_lead = lead + {None: 0, 0: -1, 1: 1}[last]
            assert winner == (-1 if net_lead == 0 else net_lead > 0)
            if abs(lead) != 1:
                is_behind = lead != 0 if last is None else lead * (1 - 2 * last) > 0
                assert regions.hatched[row, column] == (is_behind and abs(lead) < 1)
        hatched += regions.hatched.sum()
    assert hatched


def test_a_large_map_reaches_the_whole_run(user, monkeypatch):
    monkeypatch.setattr(MapPlan, "trials_that_fit", lambda self, work: 2)
    page = open_item(user, "market", "policy")
    assert user.verdict.startswith("Play “oysters” now, at $5; at $3 it would be “bread”.")
    assert "solved for 8, 14 and 20, at the totals where" in user.verdict
    user.click(page.whole)
    assert user.verdict.endswith("solved for 5, 8, 11, 14, 17 and 20.")


def test_a_run_is_played_by_hand_and_compared(user):
    page = open_item(user, "market", "play")
    scenario = user.document.scenario
    user.type_into(page.luck, "7")
    user.click(page.options[1])
    assert user.verdict.startswith("You are at $2 with 19 trials left.")
    assert cells(page.table)[1] == ["oysters", "1", "sell 33%, spoil 67%", "hidden"]
    user.click(page.hints)
    assert user.verdict.endswith("The best policy would take “bread”.")
    user.press("2")
    assert "and you fell" in user.verdict
    assert not page.best.isVisible()
    user.press("1" * 18)
    # Bread sells on 9 of those days. So the total is 8, less 40 for the fall and 1 for the switch.
    assert user.verdict.startswith("You scored -33; the best policy scored 5 on the same luck.")
    assert "The costliest was “oysters” on trial 2: at $2, “bread” was better" in user.verdict
    assert cells(page.table)[1][3] == "sell 25%, spoil 75%"
    assert page.best.isVisible()
    assert not page.options[0].isEnabled()
    assert user.document.scenario is scenario
    user.click(page.again)
    user.press("21112" + "1" * 15)
    assert "as the best policy did" in user.verdict
    assert "Every choice was a best one" in user.verdict
    user.click(page.new_luck)
    assert user.verdict.startswith("You are at $5 with 20 trials left.")


def test_a_policy_that_is_too_big_says_what_would_fit(user):
    open_item(user, "market", "play")
    user.document.edit("lengthen", [put(("runs", "market", "trials"), 10_000)])
    for page in ("play", "policy"):
        user.turn_to(page)
        assert "would fit" in user.workspace.fault.text()


def test_the_student_plays_and_falls_while_the_lesson_is_presented(user):
    user.open("the-fall").slide.go_on()
    user.keys("<F5>")
    slide = next(each for each in user.window.findChildren(type(user.workspace.slide)) if each.isWindow())
    QTest.qWaitForWindowActive(slide, 1000)
    user.settle()
    workspace = slide.item_view.workspace
    QTest.keyClick(slide.windowHandle(), "2")
    user.settle()
    oysters = workspace.page.options[1]
    place = slide.mapFromScene(oysters.mapTo(oysters.window(), oysters.rect().center()))
    QTest.mouseClick(slide.viewport(), LEFT, NONE, place)
    user.settle()
    assert "and you fell" in workspace.verdict.text()
    slide.close()
    assert user.document.history.isClean()

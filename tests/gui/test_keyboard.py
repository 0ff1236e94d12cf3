"""Keys and the wheel go where the user thinks that they do."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sodesk.drawing.qt.canvas import Canvas
from sodesk.scenario.edits import put
from tests.driver import LEFT, NONE


def glance_away():
    for kind in (QEvent.Type.FocusOut, QEvent.Type.FocusIn):
        QApplication.sendEvent(
            QApplication.focusWidget(), QFocusEvent(kind, Qt.FocusReason.ActiveWindowFocusReason)
        )


@pytest.mark.parametrize("example", ["bet", "coin", "rule-sets", "delivery"])
def test_turning_a_page_leaves_the_keys_on_a_picture(user, example):
    workspace = user.open(example)
    user.canvases()[0].setFocus()
    for _ in [page.title for page in workspace.KIND.pages]:
        user.keys("<Ctrl+PgDown>")
        user.press("q")
        assert isinstance(QApplication.focusWidget(), Canvas) or not user.canvases()
    user.window.filing.finish_gesture()
    assert user.document.history.isClean()


def test_tab_in_a_batch_goes_from_count_to_count(user):
    user.open("deliveries")
    user.click(user.workspace.observe.batch)
    dialog = user.dialog()
    dialog.activateWindow()
    QTest.qWaitForWindowActive(dialog)
    dialog.counts.setFocus()
    for digit in "572":
        QTest.keyClick(dialog.windowHandle(), digit)
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Tab)
    user.accept(dialog)
    assert [*user.document.scenario.beliefs["deliveries"].observations[-1].values()] == [5, 7, 2]


def test_typing_goes_on_where_it_was_after_a_look_at_another_window(user):
    user.open("bet").setFocus()
    user.keys("<Right>v1")
    glance_away()
    user.keys("2<Return>")
    assert user.page.tree.place.branch.value == 12
    for editor in (user.panel.form["start"], user.panel.variables):
        editor.setFocus()
        editor.setCurrentCell(0, 1) if editor is user.panel.variables else editor.selectAll()
        user.press("1")
        glance_away()
        user.keys("5<Return>")
    scenario = user.document.scenario
    assert scenario.trees["bet"].start == 15 == next(iter(scenario.variables.values()))
    user.panel.name.setFocus()
    user.keys("xx<Esc><Tab>")
    assert user.document.name == "bet"


def test_the_wheel_edits_nothing(user):
    user.open("rule-sets")
    turn = QWheelEvent(
        QPointF(),
        QPointF(),
        QPoint(),
        QPoint(0, -120),
        Qt.MouseButton.NoButton,
        NONE,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.panel.form["utility"], turn)
    assert user.document.history.isClean() and not turn.isAccepted()


def test_a_refusal_outlasts_the_click_that_caused_it(user):
    user.open("coin")
    user.panel.name.setFocus()
    user.panel.name.selectAll()
    user.press("a thousand flips")
    outline = user.window.scenario_view.outline
    place = outline.viewport().mapTo(user.window, outline.visualItemRect(outline.item(0)).center())
    QTest.mouseClick(user.window.windowHandle(), LEFT, NONE, place)
    assert not user.document.section and "a thousand flips" in user.window.message.text()


def test_a_command_ends_a_drag_as_an_edit(user):
    canvas = user.open("rule-sets").page.utility
    QTest.mousePress(canvas, LEFT, NONE, start := canvas.place_of("start"))
    QTest.mouseMove(canvas, start + QPoint(30, 0))
    user.keys("<Ctrl+K>")
    assert not user.document.is_previewing and user.document.history.count() == 1
    QTest.mouseRelease(canvas, LEFT, NONE, start)


def test_a_fold_moves_with_its_branch(user):
    tree = user.open("bet").page.tree
    tree.setFocus()
    user.keys("<Right> <Ctrl+Down>")
    assert [spot.label for spot in tree.arrangement.nodes if spot.closed] == ["heads"]


def test_dashes_join_only_what_cannot_be_told_apart(user):
    def both(to, **keys):
        return [{"label": label, "to": to, **keys} for label in "ab"]

    nodes = {
        "side": {"decision": both("veil")},
        "veil": {"hidden": True, "chance": both("pick", p=0.5)},
        "pick": {"decision": [{"label": "x"}]},
    }
    tree = user.open("bet").page.tree
    user.document.edit("", [put(("trees", "bet"), {"root": "side", "nodes": nodes})])
    assert [[tree.arrangement.nodes[i].path for i in pair] for pair in tree.arrangement.links] == [
        [[0, 0], [0, 1]],
        [[1, 0], [1, 1]],
    ]


def test_what_is_typed_stays_with_its_item_when_a_button_takes_no_focus(user):
    user.open("bet")
    user.panel.form["start"].setFocus()
    user.keys("<Ctrl+A>7")
    user.panel.beliefs.open.click()
    assert user.document.section == "beliefs" and user.document.scenario.trees["bet"].start == 7


def test_playing_the_timeline_stops_for_a_correction(user, qtbot):
    user.open("deliveries")
    page = user.turn_to("Timeline")
    before = user.document.scenario.beliefs["deliveries"].observations
    user.click(page.play)
    page.timer.setInterval(20)
    page.entries.setFocus()
    page.entries.setCurrentIndex(page.model.index(1, 0))
    user.press("la")
    qtbot.waitUntil(lambda: not page.timer.isActive())
    glance_away()
    user.keys("te<Return>")
    assert before[1] != "late"
    assert user.document.scenario.beliefs["deliveries"].observations == (before[0], "late", *before[2:])


def test_the_manual_takes_the_keys_and_leaves_a_cell_open(user):
    user.open("bet")
    user.unfold(user.panel.variables)
    user.panel.variables.setFocus()
    user.panel.variables.setCurrentCell(0, 1)
    user.keys("2<F1>")
    manual = user.window.commands.manual
    assert manual.focusWidget() is manual.text
    QTest.qWaitForWindowActive(manual)
    QTest.keyClick(manual.windowHandle(), Qt.Key.Key_Escape)
    user.activate()
    user.keys("50<Return>")
    assert not manual.isVisible() and next(iter(user.document.scenario.variables.values())) == 250

"""A class's data in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from sodesk.gui.lessons.slide import Slide
from tests.gui.test_groups import stamp, table
from tests.gui.test_homework_window import ASKING, SIX
from tests.gui.test_live_lessons import presented, press, with_steps

HEADING = "Timestamp,Your name,How many heads in 20 flips?"


def previewing(user, path):
    user.window.add_data(path)
    dialog = user.dialog()
    user.settle()
    return dialog


@pytest.mark.parametrize("target", ["a new group", "a new belief"])
def test_an_export_that_is_brought_in_again_is_said_to_count_twice(user, tmp_path, target):
    path = tmp_path / "Coins.csv"
    export = table(HEADING, lambda i, heads: f"{stamp(i)},student {i},{heads}")
    path.write_text(export)
    user.window.filing.new()
    dialog = previewing(user, path)
    user.choose(dialog.target, target)
    user.accept(dialog)
    path.write_text(f"{export}\n{stamp(29)},student 29,11")
    dialog = previewing(user, path)
    assert dialog.notices.text().startswith("560 of these trials seem to be there already")
    dialog.reject()
    path.write_text(table(HEADING, lambda i, heads: f"{stamp(i)},student {i},{20 - heads}"))
    dialog = previewing(user, path)
    assert "already" not in dialog.notices.text()
    dialog.reject()


def test_an_export_that_is_parted_by_another_column_is_said_to_count_twice(user, tmp_path):
    path = tmp_path / "Coins.csv"
    kinds = ("old", "new")
    path.write_text(
        table(f"{HEADING},Which coin?", lambda i, k: f"{stamp(i)},student {i},{k},{kinds[i % 2]}")
    )
    user.window.filing.new()
    user.accept(previewing(user, path))
    dialog = previewing(user, path)
    (role,) = (box for box in dialog.findChildren(QComboBox) if box.accessibleName() == "Use of Which coin?")
    user.choose(role, "groups")
    assert "2 members" in dialog.notices.text()
    assert dialog.notices.text().startswith("560 of these trials seem to be there already")
    dialog.reject()


def test_the_rows_numbers_and_ticks_are_in_view_beside_a_forms_question(user, tmp_path):
    path = tmp_path / "Coins.csv"
    heading = "ID,Start time,Completion time,Email,Name,Last modified time,How many heads in 20 flips?"
    path.write_text(table(heading, lambda i, k: f"{i},{stamp(i)},{stamp(i)},anonymous,student {i},,{k}"))
    user.window.filing.new()
    dialog = previewing(user, path)
    rows = dialog.cells
    for column in (0, 7):
        assert rows.viewport().rect().contains(rows.visualItemRect(rows.item(1, column)).center())
    dialog.text.setPlainText("name,heads,tails\na,1,2\nb,3,4")
    user.settle()
    assert rows.visualColumn(0) == 0
    dialog.reject()


def test_a_presented_question_states_the_throws_that_were_just_made(user):
    with_steps(user, {"show": "beliefs.die", "live": True}, {**ASKING, "figure": SIX})
    slide = presented(user)
    press(user, slide, "661")
    press(user, slide, [Qt.Key.Key_Right])
    assert slide.text.toPlainText().startswith("3 observations of “die”: 1 × “1”, 0 × “2”")
    slide.close()


def test_the_column_of_names_says_so_while_the_rows_go_to_a_group(user, tmp_path):
    path = tmp_path / "Coins.csv"
    path.write_text(table(HEADING, lambda i, heads: f"{stamp(i)},student {i},{heads}"))
    user.window.filing.new()
    dialog = previewing(user, path)
    assert [role.currentText() for role in dialog.roles] == ["ignore", "names", "counts"]
    user.choose(dialog.target, "a new belief")
    assert dialog.roles[1].currentText() == "ignore"
    user.choose(dialog.target, "a new group")
    user.accept(dialog)
    assert user.turn_to("Is it fair?").shown.figures["observations"] == 560


def test_two_kinds_are_compared_with_each_other_and_not_with_their_own_pool(user, tmp_path):
    path = tmp_path / "Coins.csv"
    path.write_text(table(f"{HEADING},Which?", lambda i, k: f"{stamp(i)},student {i},{k},{'ab'[i % 2]}"))
    user.window.filing.new()
    dialog = previewing(user, path)
    user.choose(dialog.target, "a new belief")
    user.accept(dialog)
    dialog = previewing(user, path)
    user.choose(dialog.roles[3], "groups")
    user.choose(dialog.target, "a new belief for each group")
    user.accept(dialog)
    for name, rival in ("ab", "ba"):
        user.select(name)
        assert list(user.turn_to("compare").shown.rivals) == [rival]


def test_a_forms_grid_gets_narrow_columns_whose_headings_keep_their_ends(user, tmp_path):
    path = tmp_path / "Dice.csv"
    grid = ",".join(f"How many times did each face come up in your 30 rolls? [{face}]" for face in "1234")
    path.write_text(table(f"Timestamp,Name,{grid}", lambda i, k: f"{stamp(i)},student {i},{k},{20 - k},4,6"))
    user.window.filing.new()
    dialog = previewing(user, path)
    rows = dialog.cells
    assert sum(rows.columnWidth(column) for column in range(3, 7)) <= rows.viewport().width()
    assert rows.horizontalHeader().textElideMode() == Qt.TextElideMode.ElideMiddle
    dialog.reject()


def test_presenting_again_leaves_one_presenter(user):
    with_steps(user, {"show": "beliefs.die", "live": True})
    presented(user)
    user.activate()
    user.keys("<F5>")
    (slide,) = [each for each in user.window.findChildren(Slide) if each.isWindow() and each.isVisible()]
    slide.close()

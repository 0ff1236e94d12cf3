"""A class's data in the real window."""

import pytest
from PySide6.QtCore import Qt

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

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

import sodesk
from tests.driver import CONTROL

MINE = 'format = 1\n\n# from the jar\n[beliefs.coin]\noutcomes = ["h", "t"]  # sides\n'


def answer(reply):
    """Answer the next dialog, with a path or a button."""

    def act():
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            QTimer.singleShot(5, act)
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
            dialog.accept()
        else:
            dialog.button(reply).click()

    QTimer.singleShot(0, act)


def test_open_observe_save_and_reopen(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text(MINE)
    answer(path)
    user.press("o", CONTROL)
    user.activate()
    user.press("11")
    assert user.window.isWindowModified()
    user.press("s", CONTROL)
    assert (
        path.read_text().startswith(MINE + 'observations = ["h", "h"]\n')
        and not user.window.isWindowModified()
    )
    user.press("n", CONTROL)
    user.window.commands.recent_menu.aboutToShow.emit()
    user.window.commands.recent_menu.actions()[0].trigger()
    assert "75%." in user.verdict and user.window.windowTitle().startswith("mine.toml")


def test_an_example_is_saved_as_a_copy(user, tmp_path):
    user.open("modules")
    user.press("ss")
    verdict = user.verdict
    answer(tmp_path / "copy")
    user.press("s", CONTROL)
    user.open(tmp_path / "copy.toml")
    assert user.verdict == verdict and not sodesk.load("modules").searches["modules"].looks


def test_unsaved_work_is_not_dropped_without_asking(user):
    user.open("coin")
    user.press("1")
    answer(QMessageBox.StandardButton.Cancel)
    assert not user.window.close()
    assert "After 3 observations" in user.verdict


def test_a_file_changed_elsewhere_is_not_overwritten_without_asking(user, tmp_path):
    (path := tmp_path / "mine.toml").write_text(MINE)
    user.open(path)
    user.press("1")
    path.write_text(MINE + "# more\n")
    answer(QMessageBox.StandardButton.Cancel)
    user.press("s", CONTROL)
    assert path.read_text() == MINE + "# more\n" and user.window.isWindowModified()


def test_an_unreadable_file_leaves_the_window_as_it_was(user, tmp_path):
    user.open("coin")
    (path := tmp_path / "bad.toml").write_text("format = 1\n[oops\n")
    user.open(path)
    assert "bad.toml" in user.window.message.text() and "line 2" in user.window.message.text()
    assert "After 2 observations" in user.verdict


def test_a_fault_is_shown_in_place_and_the_rest_works(user, tmp_path):
    (path := tmp_path / "half.toml").write_text(
        MINE
        + '[trees.t]\nroot = "w"\nnodes.w.chance = [{ label = "a", p = 0.6 }, { label = "b", p = 0.3 }]\n'
    )
    user.open(path)
    user.press("1")
    assert "67%." in user.verdict
    user.select("t")
    assert "the node at “w”.\nThe probabilities add up to 0.9, not 1" in user.verdict
    assert "add up to 0.9" in user.window.scenario_view.outline.fault_at("trees.t")
    user.press("s", CONTROL)
    assert "p = 0.3" in path.read_text() and not user.window.isWindowModified()


def test_saving_takes_in_what_is_being_typed_and_leaves_the_keys_where_they_were(user, tmp_path):
    user.open("bet").setFocus()
    user.keys("<Right>v35")
    answer(path := tmp_path / "mine.toml")
    user.keys("<Ctrl+S>")
    assert (
        sodesk.load(path).trees["bet"].nodes[user.document.scenario.trees["bet"].root].decision[0].value == 35
    )
    user.activate()
    user.keys("<Ctrl+S><Down>v120<Ctrl+S>v121<Return>")
    scenario = user.document.scenario
    assert scenario.beliefs == sodesk.load("bet").beliefs and "value = 120" in path.read_text()
    assert [branch.value for branch in user.page.tree.place.parent.branches[:2]] == [35, 121]


@pytest.mark.parametrize("typed", ["", "777"])
def test_typing_never_lands_on_a_branch_that_a_reload_put_in_its_place(user, tmp_path, typed):
    text = 'format = 1\n[trees.t]\nroot = "r"\nnodes.r.decision = [{}{{ label = "a" }}, {{ label = "b" }}]'
    (path := tmp_path / "mine.toml").write_text(text.format(""))
    user.open(path).setFocus()
    user.keys(f"<Right>v{typed}")
    path.write_text(text.format('{ label = "new" }, '))
    user.look_at_disk()
    user.keys("8")
    values = {branch.label: branch.value for branch in user.document.scenario.trees["t"].nodes["r"].decision}
    assert values == ({"a": 777, "b": None} if typed else {"new": None, "a": None, "b": None})
    assert user.window.disk.isVisible() == bool(typed) and not user.page.tree.field.isVisible()


def test_tab_goes_round_the_whole_window_in_the_order_that_it_is_laid_out(user):
    user.open("bet").setFocus()
    names = []
    while "The tree" not in names:
        user.keys("<Tab>")
        names.append(QApplication.focusWidget().accessibleName())
    wanted = ["Name", "Goal", "Variables", "Items", "Pages", "Find in the tree", "The tree"]
    assert [name for name in names if name in wanted] == wanted

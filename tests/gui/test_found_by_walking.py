"""Small faults of the window that no feature's own tests met."""

import subprocess
import sys
from concurrent.futures import Future

import pytest
from PySide6.QtWidgets import QApplication

from sodesk.drawing.marks import Curve
from sodesk.gui.beliefs.data import DataDialog
from sodesk.pages.lessons.slides import slide_of, steps_of
from sodesk.scenario.edits import put
from tests.everything import EVERYTHING
from tests.gui.test_legibility import DIALOGS, WITHOUT_DOCUMENT
from tests.legibility import ink, unreached

FAILING_HANDLER = """
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication
from sodesk.gui.app import surviving_errors
from sodesk.gui.widgets.inputs import Field

class Failing(Field):
    def keyPressEvent(self, event):
        1 / 0

app = QApplication([])
field = Failing("field", print)
app.postEvent(field, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier))
QTimer.singleShot(0, app.quit)
surviving_errors(app.exec)
print("alive")
"""
COPY_AND_QUIT = """
from tests.driver import Driver, start_application

app = start_application()
user = Driver()
user.open("coin")
user.window.commands["copy tables"].trigger()
user.settle()
print(app.clipboard().text().encode())
user.close()
"""


def test_an_error_in_a_handler_is_reported_and_the_program_lives():
    run = subprocess.run([sys.executable, "-c", FAILING_HANDLER], capture_output=True, text=True)
    assert run.stdout == "alive\n"
    assert "ZeroDivisionError" in run.stderr


def test_the_program_ends_cleanly_with_tables_on_the_clipboard():
    run = subprocess.run(
        [sys.executable, "-c", COPY_AND_QUIT], capture_output=True, text=True, cwd=EVERYTHING.parents[1]
    )
    assert run.returncode == 0
    assert "heads" in run.stdout


def test_a_slide_that_is_ready_after_the_user_has_left_the_lesson_is_dropped(user):
    user.open(EVERYTHING)
    user.document.select("lessons.first")
    user.settle()
    panel = user.panel
    step = steps_of(user.document.scenario, "first")[0]
    late = Future()
    late.set_result((step, slide_of(step), []))
    user.document.select("beliefs.train")
    panel._show_slide(late)
    assert "“train”" in user.verdict


def test_the_axes_hold_a_pinned_curve_and_shrink_again(user):
    user.open("bet")
    user.document.select("trees.bet")
    canvas = next(iter(user.turn_to("sample-size").canvases.values()))
    user.document.pin()
    user.document.edit("", [put(("variables", "stake"), 3)])
    user.settle()
    ghosts = [mark for mark in canvas.scene.ghosts(canvas.pinned) if isinstance(mark, Curve)]
    top = max(max(each.y) for each in ghosts)
    assert top > canvas.scene.y.high
    assert canvas.plot_area.contains(canvas.point_of(1, top))
    user.document.pin()
    user.settle()
    assert not canvas.plot_area.contains(canvas.point_of(1, top))


def test_the_tree_of_the_pilot_opens_within_its_view(user):
    user.open("pilot")
    tree = user.page.tree
    tree.texts()
    assert tree.mark_texts and all(
        tree.plot_area.contains(ink(each)) for each in tree.mark_texts if each.text
    )


@pytest.mark.whole_gallery
def test_the_gallerys_arrows_go_where_they_point(user):
    user.settle()
    cards = list(user.window.gallery.cards.values())
    cards[0].setFocus()
    for keys, reached in [("<Down>", 3), ("<Right>", 4), ("<Up>", 1), ("<Left>", 0)]:
        user.keys(keys)
        assert cards[reached].hasFocus(), keys
    user.keys("".join(["<Down>"] * 8))
    assert QApplication.focusWidget() in cards
    assert not QApplication.focusWidget().visibleRegion().isEmpty()


def test_tab_goes_from_the_data_to_its_columns_choosers(user):
    user.open("bet")
    dialog = DataDialog(user.window, user.document, "coin,side\na,H\nb,T\na,T\n")
    dialog.open()
    user.settle()
    user.dialog().cells.setFocus()
    for control in [*dialog.roles, dialog.target]:
        user.keys("<Tab>")
        assert control.hasFocus()
    user.keys("<Shift+Tab>")
    assert dialog.roles[-1].hasFocus()
    dialog.reject()


@pytest.mark.parametrize("kind", [*DIALOGS, *WITHOUT_DOCUMENT], ids=lambda kind: kind.__name__)
def test_tab_reaches_all_of_a_dialog(user, kind):
    user.open("bet")
    user.document.edit("", [put(("amounts", "cost"), {"between": [1, 2]})], "trees.bet")
    user.settle()
    arguments = (user.document, *DIALOGS[kind](user)) if kind in DIALOGS else WITHOUT_DOCUMENT[kind]
    kind(user.window, *arguments).open()
    dialog = user.dialog()
    missed = unreached(dialog)
    dialog.reject()
    assert missed == []

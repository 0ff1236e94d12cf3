"""While slow work is under way the window answers, and nothing is lost or applied to the wrong scenario."""

import threading
import weakref

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressDialog

import sodesk
from sodesk.core.progress import DroppedError
from sodesk.files import scenarios
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.workspace import document as document_module
from sodesk.gui.workspace import worker as worker_module
from sodesk.gui.workspace.waiting import wait_for
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario.edits import put
from tests.driver import cells

COIN = 'format = 1\n[beliefs.coin]\noutcomes = ["h", "t"]\n'
Answer = QMessageBox.StandardButton


@pytest.fixture
def hold(monkeypatch, user):
    """Make a function wait, after its work and before it returns, until the event that comes back is set."""
    gate = threading.Event()

    def slow_down(module, name):
        real = getattr(module, name)

        def slow(*arguments):
            assert gate.is_set() or threading.current_thread() is not threading.main_thread()
            found = real(*arguments)
            assert gate.wait(60)
            return found

        monkeypatch.setattr(module, name, slow)
        return gate

    yield slow_down
    gate.set()


@pytest.fixture
def coin(user, tmp_path):
    path = tmp_path / "coin.toml"
    path.write_text(COIN)
    user.open(path)
    return path


def when_asked(kind, act):
    def look():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, kind):
            act(dialog)
        else:
            QTimer.singleShot(5, look)

    QTimer.singleShot(0, look)


def observe(user, outcome):
    seen = user.document.committed.beliefs["coin"].observations
    user.document.edit("observe", [put(("beliefs", "coin", "observations"), [*seen, outcome])])


def seen_in(scenario):
    return "".join(scenario.beliefs["coin"].observations)


def test_a_dropped_job_that_does_not_stop_holds_up_nothing(user, qtbot):
    worker = Worker(user.window)
    gate = threading.Event()
    answers = []
    worker.request(lambda: gate.wait(60), answers.append)
    worker.request(lambda: "next", answers.append)
    qtbot.waitUntil(lambda: not worker.busy)
    gate.set()
    QTest.qWait(20)
    assert [answer.result() for answer in answers] == ["next"]


def test_a_drag_shows_the_frame_under_way_and_then_the_newest(user, qtbot, monkeypatch):
    monkeypatch.setattr(worker_module, "_LONGEST_FRAME", 60)
    worker = Worker(user.window)
    gate = threading.Event()
    answers = []
    for frame in range(3):
        worker.move_on()
        worker.request(lambda frame=frame: gate.wait(60) and frame, answers.append)
    gate.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert [answer.result() for answer in answers] == [0, 2]


def test_jobs_share_a_lasting_thread(user):
    user.settle()
    threads = {wait_for(threading.current_thread, user.window, "") for _ in range(5)}
    assert len(threads) == 1 and threading.main_thread() not in threads


def test_freeing_later_frees_only_what_nothing_else_holds(user, qtbot):
    class Part:
        pass

    shared = [Part(), {"kept": 1}]
    own = Part()
    gone = weakref.ref(own)
    worker_module.free_later({"own": (own, shared)})
    del own
    qtbot.waitUntil(lambda: gone() is None)
    assert isinstance(shared[0], Part) and shared[1] == {"kept": 1}


def test_a_long_table_is_filled_to_its_end(user):
    grid = Grid("Long")
    grid.setParent(user.window)
    grid.show_rows(["a", "b"], [[i, "old"] for i in range(3000)])
    rows = [[str(i), "new" if i % 2 else "old"] for i in range(2000)]
    grid.show_rows(["a", "b"], rows)
    user.settle()
    assert cells(grid) == rows


def test_a_wait_can_be_cancelled(user):
    gate = threading.Event()
    when_asked(QProgressDialog, QProgressDialog.reject)
    with pytest.raises(DroppedError):
        wait_for(lambda: gate.wait(60), user.window, "Waiting…")
    gate.set()


def test_what_is_done_during_a_slow_read_is_asked_about(user, coin, hold, qtbot):
    gate = hold(scenarios, "read")
    user.window.filing.open("bet")
    qtbot.waitUntil(user.window.progress.isVisible)
    observe(user, "h")
    when_asked(QMessageBox, lambda box: box.button(Answer.Save).click())
    gate.set()
    user.settle()
    assert "bet" in user.document.committed.trees and seen_in(sodesk.load(coin)) == "h"
    assert not user.window.progress.isVisible()


def test_a_file_that_is_saved_while_it_is_read_opens_as_it_was_saved(user, coin, hold, qtbot):
    gate = hold(scenarios, "read")
    user.window.filing.open(str(coin))
    observe(user, "t")
    user.window.filing.save()
    qtbot.waitUntil(user.document.history.isClean)
    gate.set()
    user.settle()
    assert seen_in(user.document.committed) == "t"


def test_a_slow_read_gives_way_to_the_next_and_waits_for_a_dialog(user, coin, hold, qtbot):
    gate = hold(scenarios, "read")
    user.window.filing.open("bet")
    user.window.filing.open("die")
    user.window.commands["new belief"].trigger()
    gate.set()
    QTest.qWait(150)
    assert user.document.source.path == coin
    user.dialog().reject()
    user.settle()
    assert user.document.source.name == "die"


def test_an_edit_during_a_slow_save_is_still_unsaved(user, coin, hold):
    gate = hold(scenarios, "save")
    observe(user, "h")
    user.window.filing.save()
    observe(user, "t")
    user.window.watcher.look()
    gate.set()
    user.settle()
    user.look_at_disk()
    assert seen_in(sodesk.load(coin)) == "h" and seen_in(user.document.committed) == "ht"
    assert user.window.isWindowModified() and not user.window.disk.isVisible()


def test_closing_lets_every_save_finish(user, coin, hold):
    gate = hold(scenarios, "save")
    for outcome in "ht":
        observe(user, outcome)
        user.window.filing.save()
    when_asked(QProgressDialog, lambda dialog: gate.set())
    assert user.window.close()
    assert seen_in(sodesk.load(coin)) == "ht"


def test_an_edit_during_a_slow_reload_is_kept(user, coin, hold):
    gate = hold(scenarios, "read")
    coin.write_text(COIN + "prior = [3, 1]\n")
    user.window.watcher.look()
    observe(user, "h")
    gate.set()
    user.settle()
    assert seen_in(user.document.committed) == "h" and "Keep mine" in user.window.disk.buttons


def test_a_slow_reload_is_not_applied_to_another_scenario(user, coin, hold):
    gate = hold(scenarios, "read")
    coin.write_text(COIN + "prior = [3, 1]\n")
    user.window.watcher.look()
    user.window.filing.new()
    gate.set()
    user.settle()
    assert not user.document.committed.beliefs


@pytest.mark.parametrize("ends_first", [False, True])
def test_a_drag_stops_short_of_a_fault_that_is_found_late(user, coin, hold, ends_first):
    document = user.document
    prior = ("beliefs", "coin", "prior")
    document.preview([put(prior, [2, 1])])
    user.settle()
    gate = hold(document_module, "fault_of")
    document.preview([put(prior, [-1, 1])])
    if ends_first:
        document.commit("drag")
    gate.set()
    user.settle()
    document.commit("drag")
    assert document.committed.beliefs["coin"].prior == (2, 1) and document.history.count() == 1

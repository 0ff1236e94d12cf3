"""Work that would pause the window is done before it is needed, or on a worker."""

import threading
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit
from shiboken6 import isValid

from sodesk.core import progress
from sodesk.drawing.marks import Deferred
from sodesk.drawing.qt import prose
from sodesk.files import scenarios
from sodesk.files.toml.reading import loads
from sodesk.gui.groups import panel as group_panel
from sodesk.gui.plans.workspace import PlanWorkspace
from sodesk.gui.workspace.worker import Worker
from sodesk.scenario import items
from sodesk.scenario.beliefs import compile as compiling
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.variables.finding import formulas_in, variables_in
from sodesk.scenario.variables.formulas import names_used


def test_constraints_are_not_solved_on_the_windows_thread(user, monkeypatch):
    threads = []
    constrained = compiling.constrained

    def watched(*arguments):
        threads.append(threading.current_thread())
        return constrained(*arguments)

    monkeypatch.setattr(compiling, "constrained", watched)
    user.open("jaynes-die")
    assert threads and threading.main_thread() not in threads


def test_a_plans_widgets_are_made_while_its_form_is_filled_in(user):
    user.window.commands["new diagnosis"].trigger()
    user.settle()
    assert user.window.findChild(PlanWorkspace)
    user.dialog().reject()


def test_a_picture_is_painted_once_when_its_size_changes(user, monkeypatch):
    canvas = user.open("bet").page.tree
    painted = []
    monkeypatch.setattr(canvas._plot, "_paint", painted.append)
    user.window.resize(user.window.width() + 40, user.window.height() + 40)
    for _ in range(5):
        QApplication.processEvents()
    assert len(painted) == 1


def test_freeing_prose_does_not_call_into_python_under_qts_lock(qapp, monkeypatch):
    """Qt calls `disconnectNotify` with its lock held, for which the window may be waiting with Python's."""
    calls = []
    monkeypatch.setattr(prose._FormulaObject, "disconnectNotify", lambda *_: calls.append(1), raising=False)
    document = prose.prose_document()
    handler = document.findChild(prose._FormulaObject)
    del document
    assert not isValid(handler)
    assert not calls


def test_no_worker_makes_prose_while_a_dialog_is_deleted(user):
    user.window.commands["new diagnosis"].trigger()
    dialog = user.dialog()
    worker = threading.Thread(target=prose.prose_document)
    was_waiting = []

    def meanwhile():
        worker.start()
        worker.join(0.05)
        was_waiting.append(worker.is_alive())

    dialog.destroyed.connect(meanwhile)
    dialog.reject()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    worker.join()
    assert was_waiting == [True] and not isValid(dialog)


def test_the_names_in_a_tree_follow_each_edit():
    scenario = scenarios.read("bet").scenario
    key, node = next(iter(scenario.trees["bet"].nodes.items()))
    path = ("trees", "bet", "nodes", key, node.key, 0, "value")
    for value in ("extra + 1", "other", 3):
        scenario = apply(scenario, [put(path, value)])
        names = {name for _, text in formulas_in(scenario) for name in names_used(text)}
        assert variables_in(scenario) == names
        assert names & {"extra", "other"} == names_used(value)


def test_only_the_rows_that_open_in_view_are_made_ahead():
    made = []

    def row(name, opens_in_view):
        return Deferred(0, 1, lambda: made.append(name) or [], opens_in_view)

    Deferred(0, 2, lambda: [row("first", True), row("last", False)], True).prepare()
    assert made == ["first"]


def test_a_job_rests_only_while_its_window_is_a_little_late(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))

    def rest(late):
        began = clock.now
        monkeypatch.setattr(progress.local, "watch", progress.Watch(window_due=began - late))
        progress.checkpoint()
        return clock.now - began

    assert rest(late=-0.001) == 0
    assert 0 < rest(late=0.01) < 0.1, "a window that waits for the job must get its answer"
    assert rest(late=1) == 0


def test_the_search_box_reads_every_examples_whole_title_and_notes():
    headings = scenarios.example_headings()
    for name in scenarios.examples():
        whole = scenarios.read_example(name).scenario
        assert (headings[name].title, headings[name].notes) == (whole.title, whole.notes)


def test_edits_made_together_equal_those_made_in_turn():
    scenario = scenarios.read_example("bet").scenario
    nodes = ("trees", "bet", "nodes")
    first, second, *_ = scenario.trees["bet"].nodes
    edits = [
        put((*nodes, first, "note"), "one"),
        put((*nodes, second, "note"), "two"),
        put((*nodes, "added"), {"decision": [{"label": "go"}]}),
        put((*nodes, "added", "decision", 0, "value"), 3),
        put((*nodes, first, "note"), None),
        Edit("rename", (*nodes, "added"), "named"),
        put((*nodes, "named", "note"), "three"),
        put(("title",), "Changed"),
    ]
    expected = scenario.plain() | {"title": "Changed"}
    plain_nodes = expected["trees"]["bet"]["nodes"]
    plain_nodes[first].pop("note", None)
    plain_nodes[second]["note"] = "two"
    plain_nodes["named"] = {"decision": ({"label": "go", "value": 3},), "note": "three"}
    assert apply(scenario, edits).plain() == expected
    assert scenario == scenarios.read_example("bet").scenario


def test_a_deleted_items_users_are_looked_for_on_a_worker(user, monkeypatch):
    threads = []
    references = items.references

    def watched(scenario):
        threads.append(threading.current_thread())
        return references(scenario)

    user.open("bet")
    user.select("coin")
    monkeypatch.setattr(items, "references", watched)
    user.window.commands["delete"].trigger()
    user.settle()
    assert "was in use by “bet”" in user.window.message.text()
    assert threads and threading.main_thread() not in threads


def test_a_member_that_is_renamed_in_its_groups_panel_is_followed_into_formulas(user):
    user.open("bet")
    formula = put(("variables", "odds"), 'chance("coin", "heads")')
    user.document.edit("group", [formula, put(("groups", "all"), {"members": ["coin"]})], "groups.all")
    user.settle()
    user.type_cell(user.panel.members, 0, 0, "penny")
    assert "penny" in user.document.scenario.variables["odds"]


EVERYTHING = Path(__file__).parents[1] / "everything.toml"


def test_a_worker_parses_as_tomllib_does_and_stops_when_it_is_dropped(monkeypatch):
    text = EVERYTHING.read_text(encoding="utf-8").replace("\n", "\r\n")
    monkeypatch.setattr(progress.local, "watch", progress.Watch())
    assert repr(loads(text)) == repr(tomllib.loads(text))
    with pytest.raises(tomllib.TOMLDecodeError, match="line 2"):
        loads("a = 1\na = 2\n")
    progress.local.watch.dropped = True
    for part in ("[table]", 'key = "text"', "key = [1, 2]"):
        with pytest.raises(progress.DroppedError):
            loads(part)


def test_the_quick_walks_over_a_scenario_agree_with_the_general_ones():
    for where in (EVERYTHING, *scenarios.examples()):
        source = scenarios.read(where)
        for model in (source.scenario, source.view):
            assert repr(model.plain()) == repr(model.model_dump(exclude_unset=True, exclude_none=True))
        names = {name for _, text in formulas_in(source.scenario) for name in names_used(text)}
        assert variables_in(source.scenario) == names


def test_a_job_that_gives_way_ends_behind_a_modal_dialog(user):
    def work():
        for _ in range(100_000):
            progress.checkpoint()
        return "done"

    dialog = QDialog(user.window)
    results = []
    worker = Worker(dialog)
    worker.finished.connect(dialog.accept)
    worker.start(work, lambda outcome: results.append(outcome.result()))
    QDialog.exec(dialog)
    assert results == ["done"]


def test_a_groups_tables_are_its_own_while_its_trials_are_counted(user, monkeypatch):
    die = {"outcomes": ["one", "two", "three"], "observations": ["two"]}
    groups = {"coins": {"members": ["coin"]}, "dice": {"members": ["die"]}}
    user.open("bet")
    user.document.edit("group", [put(("beliefs", "die"), die), put(("groups",), groups)], "groups.coins")
    user.settle()
    may_count = threading.Event()
    count = group_panel._seen_in
    monkeypatch.setattr(group_panel, "_seen_in", lambda *given: may_count.wait(10) and count(*given))
    user.document.select("groups.dice")
    members = user.panel.members
    outcomes = user.panel.outcomes
    assert [outcomes.item(row, 0).text() for row in range(outcomes.rowCount())] == die["outcomes"]
    assert outcomes.item(1, 1).text() == ""
    members.editItem(members.item(0, 0))
    editor = members.findChildren(QLineEdit)[-1]
    QTest.keyClicks(editor, "cube")
    may_count.set()
    user.settle()
    assert outcomes.item(1, 1).text() == members.item(0, 1).text() == "1"
    assert editor.text() == "cube"
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    assert user.document.scenario.groups["dice"].members == ("cube",)


def test_the_field_for_a_new_branch_comes_to_lie_on_its_label(user):
    user.open("bet")
    user.select("bet")
    tree = user.page.tree
    tree.commands["Add branch"].trigger()
    user.settle()
    QApplication.processEvents()
    label = tree.box_of(f"label {tree.settings.at}")
    assert tree.field.isVisible()
    assert tree.field.geometry().contains(label.center().toPoint())

"""Work that would pause the window is done before it is needed, or on a worker."""

import threading
from types import SimpleNamespace

from sodesk.core import progress
from sodesk.drawing.marks import Deferred
from sodesk.files import scenarios
from sodesk.gui.plans.workspace import PlanWorkspace
from sodesk.scenario import items
from sodesk.scenario.beliefs import compile as compiling
from sodesk.scenario.edits import Edit, apply, put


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

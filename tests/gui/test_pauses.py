"""Work that would pause the window is done before it is needed, or on a worker."""

import threading

from sodesk.drawing.marks import Deferred
from sodesk.gui.plans.workspace import PlanWorkspace
from sodesk.scenario.beliefs import compile as compiling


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

"""Keys and clicks that come before the picture does must do just what they do when each is waited for."""

import re
import threading
import time

import pytest
import tomli_w
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from sodesk.core.graph import unfold
from sodesk.pages.trees import tree as tree_page
from tests.driver import LEFT, NONE


def balanced(depth):
    """Three ways at each node, with decisions and chance by turns. Depth 8 has 9,841 nodes and ends."""
    nodes = {}

    def add(left):
        name = f"n{len(nodes)}"
        nodes[name] = None
        branches = [{"label": label, "value": (len(nodes) * 7 + i) % 19} for i, label in enumerate("xyz")]
        for branch, p in zip(branches, (0.2, 0.3, "#"), strict=True):
            if left % 2:
                branch["p"] = p
            if left > 1:
                branch["to"] = add(left - 1)
        nodes[name] = {"chance" if left % 2 else "decision": branches}
        return name

    return {"format": 1, "trees": {"t": {"root": add(depth), "nodes": nodes}}}


def written(tmp_path, depth):
    path = tmp_path / "tree.toml"
    path.write_text(tomli_w.dumps(balanced(depth)))
    return path


def strokes(text):
    for i, part in enumerate(re.split("[<>]", text)):
        if i % 2:
            combination = QKeySequence(part)[0]
            yield combination.key(), combination.keyboardModifiers()
        else:
            yield from ((character, NONE) for character in part)


def rush(user, text):
    """With no turn of the event loop between the keys."""
    for key, modifiers in strokes(text):
        QTest.keyClick(user.window.windowHandle(), key, modifiers)


@pytest.fixture
def slow_pages(monkeypatch):
    """However fast the machine, no page is ready before the next key."""
    real = tree_page.outline_of

    def slow(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        time.sleep(0.06)
        return real(*arguments)

    return lambda: monkeypatch.setattr(tree_page, "outline_of", slow)


SCRIPT = (
    "<Right><Right>v41<Return><Down><Ctrl+Down><Down>v42<Return>"  # to a cousin, after a move
    "<Left>anew<Tab><Tab>43<Return>dp<Tab>44<Tab>q<Return><Down>v45<Return>"  # into a node that is not drawn yet
    "<Left><Del><Up>v46<Return><Home><Right><Space><Down><Right><Up>v47<Return>"  # past a deletion and a fold
    "<Ctrl+Z><Down>p0.1<Return><Ctrl+F>q<Return><Esc>v48<Return>"
)


def test_fast_keys_edit_a_large_tree_as_slow_ones_do(user, tmp_path, slow_pages):
    path = written(tmp_path, 8)
    user.open(path).page.tree.setFocus()
    user.keys(SCRIPT)
    wanted = user.document.scenario, user.document.view, user.verdict
    values = [branch.value for node in wanted[0].trees["t"].nodes.values() for branch in node.branches]
    assert sorted(value for value in values if value and value > 40) == [41, 42, 44, 46, 48]

    user.open(path).page.tree.setFocus()
    slow_pages()
    rush(user, SCRIPT)
    assert user.page.tree.is_stale
    user.settle()
    assert (user.document.scenario, user.document.view, user.verdict) == wanted


@pytest.mark.parametrize(
    ("keys", "path"),
    [("<Del>", [1, 1]), ("<Down><Ctrl+Down>", [1, 1]), ("<Home><Shift+D>", [0, 2, 1])],
)
def test_a_click_on_an_old_picture_selects_the_branch_that_was_seen(user, tmp_path, slow_pages, keys, path):
    tree = user.open(written(tmp_path, 2)).page.tree
    tree.setFocus()
    user.keys("<Right>")
    seen = tree.place_of("value 2/1")
    slow_pages()
    rush(user, keys)
    assert tree.is_stale
    QTest.mouseClick(tree, LEFT, NONE, seen)
    rush(user, "99<Return>")
    assert tree.path == path
    assert user.document.scenario.trees["t"].nodes["n3"].branches[1].value == 99


def test_a_click_on_a_deleted_branch_selects_no_other(user, tmp_path, slow_pages):
    tree = user.open(written(tmp_path, 2)).page.tree
    tree.setFocus()
    user.keys("<Right>")
    seen = tree.place_of("value 0/1")
    refusals = []
    user.document.refused.connect(refusals.append)
    slow_pages()
    rush(user, "<Del>")
    QTest.mouseClick(tree, LEFT, NONE, seen)
    assert refusals == ["That branch is no longer there."]
    assert tree.path == [0]


def test_the_inspector_follows_the_selection_before_the_picture_does(user, tmp_path, slow_pages):
    page = user.open(written(tmp_path, 2)).page
    page.tree.setFocus()
    slow_pages()
    rush(user, "<Right><Down>")
    assert page.tree.is_stale
    assert page.inspector.branch["label"].text() == "y"
    user.type_into(page.inspector.branch["value"], "77")
    assert user.document.scenario.trees["t"].nodes["n0"].branches[1].value == 77


@pytest.mark.parametrize("title", ["Tree", "Fold back", "Policy"])
def test_the_window_never_unfolds_a_tree(user, tmp_path, monkeypatch, title):
    threads = []
    real = unfold.list_states

    def watched(*arguments, **keywords):
        threads.append(threading.current_thread())
        return real(*arguments, **keywords)

    monkeypatch.setattr(unfold, "list_states", watched)
    tree = user.open(written(tmp_path, 3)).page.tree
    tree.setFocus()
    user.keys("<Right><Del>")
    user.turn_to(title)
    user.undo()
    assert threads
    assert threading.main_thread() not in threads

"""The longest that any common gesture pauses the window, on large scenarios."""

import tempfile
from functools import partial
from pathlib import Path

import tomli_w
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sodesk.scenario.edits import Edit, put
from tests.bench import Row, large
from tests.bench.whole import PAUSE, blocked

_WATCHED_SECONDS = 0.2
"""After each gesture. The next then comes while the worker is busy, as an impatient user's does."""


def on_the_tree(user):
    tree = user.page.tree
    for _ in range(2):  # the root draws a belief, which gains an outcome wherever it is drawn
        yield "adding a branch", tree.commands["Add branch"].trigger
        yield "leaving its label", partial(QTest.keyClick, tree.field, Qt.Key.Key_Escape)
        yield "selecting a branch", partial(tree.go, [0])
    yield "selecting an option", partial(tree.go, [0, 1])
    yield "deleting a branch", tree.commands["Delete branch"].trigger


def gestures(user):
    """By name, in turn. The scenario has a belief "b0"."""
    document = user.document
    commands = user.window.commands
    address = document.view.selected
    for page in reversed(user.workspace.offered):
        yield f"turning to {page.title}", partial(document.adjust, page=page.id)
    if document.section == "trees" and len(document.scenario.trees["t"].nodes) > 3:
        yield from on_the_tree(user)
    yield "editing a prior", partial(document.edit, "", [put(("beliefs", "b0", "prior", 0), 17)])
    yield "undoing", commands["undo"].trigger
    yield "redoing", commands["redo"].trigger
    observation = Edit("extend", ("beliefs", "b0", "observations"), ["o1"])
    yield "observing", partial(document.edit, "", [observation])
    yield "saving", commands["save"].trigger
    for page in user.workspace.offered[1::-1]:
        yield f"turning to {page.title} while saving", partial(document.adjust, page=page.id)
    yield "starting a search", commands["search"].trigger
    yield "typing in the search box", partial(QTest.keyClick, commands.search, "b")
    yield "selecting the Overview", partial(document.select, "")
    for noun, each in (("a belief", "beliefs.b0"), ("the item", address)):
        yield f"selecting {noun}", partial(document.select, each)
        name = user.panel.name
        name.selectAll()
        QTest.keyClicks(name, "renamed")
        yield f"renaming {noun}", name.editingFinished.emit
        yield f"deleting {noun}", commands["delete"].trigger
        yield f"bringing {noun} back", commands["undo"].trigger


def rows(user):
    inputs = {
        "a tree of 9,841 nodes": ("trees.t", large.bushy(9)),
        "a tree of 1,000 outcomes": ("trees.t", large.wide(1000)),
        "a search of 2,000": ("searches.s", large.search(2000)),
        "a plan of six actions": ("plans.p", large.plan(6, 8)),
    }
    user.open("bet")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.toml")
        for what, (address, sections) in inputs.items():
            path.write_text(tomli_w.dumps({"format": 1, **sections, "view": {"selected": address}}))
            user.document.history.setClean()
            found = [(blocked(user, partial(user.window.filing.open, str(path))), "opening")]
            found += [(blocked(user, gesture, _WATCHED_SECONDS), name) for name, gesture in gestures(user)]
            user.settle()  # a save that ended later would leave the scenario unsaved
            seconds, name = max(found)
            yield Row(f"The longest pause, over {len(found)} gestures on {what}", seconds, PAUSE, note=name)
        user.open("bet")

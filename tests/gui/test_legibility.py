"""In the smallest usual window, every text can be read and every control has a name."""

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from sodesk.drawing.marks import Label
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Axis, Scene
from sodesk.files.scenarios import examples
from sodesk.gui.amounts.create import NewAmountDialog
from sodesk.gui.amounts.importing import ImportDialog
from sodesk.gui.beliefs.create import NewBeliefDialog
from sodesk.gui.beliefs.data import DataDialog
from sodesk.gui.beliefs.observe import BatchDialog
from sodesk.gui.groups.create import NewGroupDialog
from sodesk.gui.lessons.homework import HandoutDialog, HomeworkDialog
from sodesk.gui.lessons.web import WebPageDialog
from sodesk.gui.lessons.workspace import StepDialog
from sodesk.gui.plans.diagnosis import DiagnosisDialog
from sodesk.gui.searches.create import NewSearchDialog
from sodesk.gui.trees.add_test import AddTestDialog
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.layout import column, holding, text_label
from sodesk.gui.workspace.tabs import PagedWorkspace
from sodesk.scenario.edits import put
from tests.legibility import clipped, every_page, nameless

SECTIONS = ("beliefs", "groups", "amounts", "trees", "searches", "runs", "utilities", "plans", "lessons")
DIALOGS = {
    WebPageDialog: lambda user: ([], print),
    NewBeliefDialog: lambda user: (),
    NewGroupDialog: lambda user: (),
    NewAmountDialog: lambda user: (),
    ImportDialog: lambda user: ("cost",),
    DataDialog: lambda user: (),
    BatchDialog: lambda user: ("coin",),
    StepDialog: lambda user: (),
    DiagnosisDialog: lambda user: (),
    NewSearchDialog: lambda user: (),
    AddTestDialog: lambda user: (user.page.tree,),
}
"""What each takes after its parent and the document."""
WITHOUT_DOCUMENT = {HandoutDialog: (print,), HomeworkDialog: ("Each student has their own data.", print)}


def faults_in(holder):
    return [*clipped(holder), *nameless(holder)]


@pytest.mark.parametrize("example", examples())
def test_every_page(user, example):
    user.open(example)
    found = []
    for where in every_page(user, SECTIONS):
        found += [f"{where}: {fault}" for fault in faults_in(user.window)]
        assert user.window.size().toTuple() == (1280, 720), where
        if isinstance(user.workspace, PagedWorkspace):
            descriptions = {canvas.accessibleDescription() for canvas in user.canvases()}
            assert descriptions <= {user.workspace.shown.verdict}, where
    user.document.select("")
    user.settle()
    assert [*found, *faults_in(user.window)] == []


@pytest.mark.whole_gallery
def test_the_gallery_the_manual_and_an_empty_scenario(user):
    user.settle()
    assert faults_in(user.window) == []
    user.window.filing.new()
    user.settle()
    assert faults_in(user.window) == []
    user.keys("<F1>")
    assert faults_in(user.window.commands.manual) == []
    user.window.commands.manual.close()


def test_every_dialog(user):
    assert set(Dialog.__subclasses__()) == {*DIALOGS, *WITHOUT_DOCUMENT}
    user.open("bet")
    user.document.edit("", [put(("amounts", "cost"), {"between": [1, 2]})], "trees.bet")
    user.settle()
    taken = {kind: (user.document, *arguments(user)) for kind, arguments in DIALOGS.items()}
    for kind, arguments in (taken | WITHOUT_DOCUMENT).items():
        dialog = kind(user.window, *arguments)
        dialog.open()
        user.settle()
        found = faults_in(dialog)
        dialog.reject()
        assert found == [], kind


def test_the_search_finds_what_is_planted(prepared, qtbot):
    canvas = Canvas("Planted")
    marks = [
        Label(0.5, 0.5, "one", crowding="stay"),
        Label(0.5, 0.5, "two", crowding="stay"),
        Label(1, 0, "at the edge", anchor=(0, 1), crowding="stay"),
        Label(0.2, 0.8, "a long name", width=30),
    ]
    canvas.show_scene(Scene("", marks, Axis(0, 1), Axis(0, 1)))
    narrow = [QPushButton("A long button"), text_label("Unbreakable"), QComboBox(accessibleName="Choice")]
    narrow[2].addItem("a long choice")
    for widget in narrow:
        widget.setFixedWidth(40)
    holder = holding(column(canvas, *narrow, QLineEdit()))
    qtbot.addWidget(holder)
    holder.show()
    found = "\n".join(faults_in(holder))
    for expected in (
        "'one' overlaps 'two'",
        "over the edge",
        "cut short",
        "button",
        "label",
        "choice",
        "no accessible name",
    ):
        assert expected in found

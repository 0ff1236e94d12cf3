"""The widgets of a lesson."""

from sodesk.gui.lessons.workspace import LessonPanel, LessonWorkspace
from sodesk.gui.workspace.workspace import ItemWidgets
from sodesk.scenario.lessons import steps

WIDGETS = ItemWidgets(
    LessonWorkspace, LessonPanel, lambda _, document: document.create("lessons", steps.create)
)

"""For the plans' old page. It goes with that."""

from collections.abc import Mapping

from sodesk.core.beliefs.belief import Belief
from sodesk.drawing.trees.drawing import Sparks
from sodesk.gui.workspace.document import Document
from sodesk.pages.charts.trees import sparks_of
from sodesk.scenario.beliefs.compile import compile_belief


def sparks_in(document: Document, first: Mapping[str, Belief]) -> Sparks:
    return sparks_of({name: compile_belief(document.scenario, name).belief for name in first}, first)

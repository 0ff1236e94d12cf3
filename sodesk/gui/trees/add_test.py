"""Ask for a test's accuracy and cost, and build it into the tree."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from sodesk import words
from sodesk.gui.trees.editor import TreeEditor
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.copies import labels_of
from sodesk.scenario.trees.edits import as_probability
from sodesk.scenario.trees.events.added_tests import add_test

_MOST_FIELDS = 8
"""An event with more outcomes gets one accuracy for all."""
_HELP = "How often is the test right? Give a probability, a percentage or a formula."
_ERRORS = " Its errors fall equally on the other outcomes; you can change that in the tree."


def _captions(labels: list[str]) -> list[str]:
    captions = [f"When it is {words.named(label)}" for label in labels]
    if len(labels) == 2:
        return [f"{captions[0]} (sensitivity)", f"{captions[1]} (specificity)"]
    return captions if len(labels) <= _MOST_FIELDS else ["Whatever the outcome"]


class AddTestDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, editor: TreeEditor) -> None:
        super().__init__(parent, "Add a test")
        self._document = document
        self._editor = editor
        self._place = editor.place
        assert self._place.node
        self._labels = labels_of(self._place.node)
        captions = _captions(self._labels)
        self.accuracies = [QLineEdit(placeholderText="the same") for _ in captions]
        self.accuracies[0].setPlaceholderText("such as 80%")
        self.cost = QLineEdit(placeholderText="nothing")
        rows = QFormLayout()
        for caption, field in zip([*captions, "The test costs"], [*self.accuracies, self.cost], strict=True):
            field.setAccessibleName(caption)
            label = text_label(caption)
            label.setMinimumWidth(210)
            rows.addRow(label, field)
        self.lay_out(text_label(_HELP + _ERRORS if len(self._labels) > 2 else _HELP, soft=True), rows)
        self.accuracies[0].setFocus()

    def finish(self) -> None:
        place = self._place
        if place.scenario is not self._document.scenario:
            raise Fault((), "the scenario has changed meanwhile; cancel, and begin again")
        texts = [field.text().strip() for field in self.accuracies]
        if not texts[0]:
            raise Fault((), "give the test's accuracy")
        texts += [""] * (len(self._labels) - len(texts))
        accuracies = [as_probability(typed_number(text or texts[0]), place.scenario) for text in texts]
        cost = typed_number(self.cost.text().strip() or "0", place.tree.unit)
        edits = self._editor.edits_aside(place, lambda place: add_test(place, accuracies, cost))
        if self._document.edit("add a test", edits):
            self._editor.go([0])

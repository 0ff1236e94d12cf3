"""The table of a tree's criteria. Its last row is empty, for a new one."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import button, column, text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees import criteria

_HELP = "A path's total is each criterion's payoffs times its weight, added up. A cost has the weight -1."


class CriteriaEditor(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.grid = Grid("Criteria", 6)
        self.grid.setToolTip("Type a name in the last row to add a criterion; clear a name to delete it")
        self.grid.edited.connect(
            lambda *cell: document.edit("change a criterion", partial(self._edits, *cell))
        )
        self.pair = button(
            "Weigh cost against effect",
            self._add_pair,
            "Give each branch a cost and an effect. The payoffs so far become costs.",
        )
        self._help = text_label(_HELP, soft=True)
        self.setLayout(column(self.grid, self.pair, self._help))

    def refresh(self) -> None:
        weights = self._document.scenario.trees[self._document.name].criteria
        self.grid.show_rows(["Criterion", "Weight"], [*weights.items(), ("", "")], [0, 1])
        self.pair.setVisible(not weights)
        self._help.setVisible(bool(weights))

    def _add_pair(self) -> None:
        document = self._document
        document.edit(
            "add criteria", partial(criteria.weigh_cost_and_effect, document.scenario, document.name)
        )

    def _edits(self, index: int, column: int, text: str) -> list[Edit]:
        document = self._document
        scenario = document.scenario
        names = list(scenario.trees[document.name].criteria)
        if index == len(names):
            if column:
                raise Fault((), "give the criterion a name first")
            return criteria.add_criterion(scenario, document.name, text)
        if column:
            return [put((*document.path, "criteria", names[index]), typed_number(text or "0", document.unit))]
        if not text:
            return criteria.remove_criterion(scenario, document.name, names[index])
        return criteria.rename_criterion(scenario, document.name, names[index], text)

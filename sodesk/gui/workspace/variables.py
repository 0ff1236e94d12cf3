"""The table of variables. Its last row is empty, for a new one."""

from sodesk import words
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.variables import edits as variable_edits
from sodesk.scenario.variables.formulas import variables_of


class VariablesGrid(Grid):
    def __init__(self, document: Document, most_rows: int) -> None:
        super().__init__("Variables", most_rows)
        self._document = document
        self.setToolTip("Type a name in the last row to add a variable; clear a name to delete it")
        self.edited.connect(
            lambda index, column, text: document.edit(
                "change a variable", lambda: self._edits(index, column, text)
            )
        )

    def refresh(self) -> None:
        rows = [(name, given, self._value(name)) for name, given in self._document.scenario.variables.items()]
        self.show_rows(["Variable", "Formula", "Value"], [*rows, ("", "", "")], [0, 1])

    def _value(self, name: str) -> str:
        try:
            return words.number(variables_of(self._document.scenario)[name])
        except Fault:
            return "⚠"

    def _edits(self, index: int, column: int, text: str) -> list[Edit]:
        scenario = self._document.scenario
        if index == len(scenario.variables):
            if column:
                raise Fault((), "give the variable a name first")
            variable_edits.check_variable_name(scenario, text)
            return [put(("variables", text), 0)]
        name = list(scenario.variables)[index]
        if column:
            return [put(("variables", name), typed_number(text or "0"))]
        if not text:
            return [put(("variables", name), None)]
        return variable_edits.rename_variable(scenario, name, text)

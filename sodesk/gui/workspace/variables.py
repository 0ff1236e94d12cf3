"""The table of variables, and of the amounts that formulas can use like them. Its last row is empty, for a new one."""

from sodesk import words
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import typed_number
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.workspace.document import Document
from sodesk.pages.amounts.sentences import as_typed
from sodesk.scenario import items
from sodesk.scenario.amounts.typed_ranges import set_variable
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number
from sodesk.scenario.variables import edits as variable_edits
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import Unit

_UNCERTAIN = "uncertain"
_TIP = (
    "Type a name in the last row to add a variable; clear a name to delete it. "
    "A range, such as 400 to 900 or 400, 520, 900, makes it an uncertain amount."
)


class VariablesGrid(Grid):
    def __init__(self, document: Document, most_rows: int) -> None:
        super().__init__("Variables", most_rows)
        self._document = document
        self._rows: list[tuple[str, Number, str]] = []
        self.setToolTip(_TIP)
        self.in_full = text_label(soft=True)
        """To go under the table, which has no room for a long formula: the current row, with its value."""
        self.in_full.hide()
        self.chosen.connect(lambda _: self._show_in_full())
        self.edited.connect(
            lambda index, column, text: document.edit(
                "change a variable", lambda: self._edits(index, column, text)
            )
        )

    def refresh(self) -> None:
        """The amounts come first, so that a new variable stays where it was typed."""
        scenario = self._document.scenario
        rows: list[tuple[str, Number, str]] = [
            (name, as_typed(amount), "") for name, amount in scenario.amounts.items()
        ]
        rows += [(name, given, self._value(name)) for name, given in scenario.variables.items()]
        self._rows = rows
        width = 2 if scenario.amounts else 3  # with amounts, most values are uncertain
        headings = ["Variable", "Formula", "Value"]
        self.show_rows(headings[:width], [row[:width] for row in (*rows, ("", "", ""))], [0, 1])
        self._show_in_full()

    def _show_in_full(self) -> None:
        is_a_row = 0 <= self.currentRow() < len(self._rows)
        name, given, value = self._rows[self.currentRow()] if is_a_row else ("", 0, "")
        self.in_full.setText(f"{name} = {given}, which is {value}" if value else f"{name}: {given}")
        self.in_full.setVisible(isinstance(given, str))

    def _value(self, name: str) -> str:
        try:
            return words.number(variables_of(self._document.scenario)[name])
        except Fault:
            return "⚠"
        except ValueError:
            return _UNCERTAIN

    def _typed(self, name: str, text: str) -> Number:
        """A variable has no unit, but may be typed with the word for the selected item's. An amount has its own."""
        amount = self._document.scenario.amounts.get(name)
        if amount:
            return typed_number(text, amount.unit)
        plain = typed_number(text)
        unit = Unit(self._document.unit)
        return typed_number(text, unit.name) if type(plain) is str and unit.is_word else plain

    def _edits(self, index: int, column: int, text: str) -> list[Edit]:
        scenario = self._document.scenario
        names = [*scenario.amounts, *scenario.variables]
        if index == len(names):
            if column:
                raise Fault((), "give the variable a name first")
            variable_edits.check_formula_name(scenario, text, "variables")
            return [put(("variables", text), 0)]
        name = names[index]
        if column:
            return set_variable(scenario, name, self._typed(name, text or "0"))
        if index < len(scenario.amounts):
            return (
                items.rename(scenario, "amounts", name, text)
                if text
                else items.delete(scenario, [("amounts", name)])
            )
        return (
            variable_edits.rename_variable(scenario, name, text) if text else [put(("variables", name), None)]
        )

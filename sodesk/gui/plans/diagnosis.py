"""The short form that makes a plan to find a hidden fault."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from sodesk.files.labels import names_in
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.layout import row, text_label
from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import free_name
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number
from sodesk.scenario.plans import diagnosis
from sodesk.scenario.plans.diagnosis import Check, Diagnosis, Suspect
from sodesk.scenario.uses import unit_in_use
from sodesk.scenario.variables.typed import currency_of

_WIDTH = 800
_ABOUT_FAULTS = (
    "One of these is the fault, and its repair mends it. "
    "If the probabilities add up to less than 100%, the rest is something else, which no repair mends."
)
_ABOUT_TESTS = (
    "A test is positive or negative, and each use of it may err afresh. With no probabilities it never errs. "
    "Say how many trials they rest on, or leave that empty if they are known."
)


class _Sheet(Grid):
    """Texts that are not in the scenario yet. The last row is always empty, for another."""

    def __init__(self, headings: Sequence[str], most_rows: int) -> None:
        super().__init__(headings[0], most_rows)
        self._headings = headings
        self._texts = [[""] * len(headings) for _ in range(most_rows)]
        self.setShowGrid(True)
        self.edited.connect(self._enter)
        self._show()

    def _enter(self, index: int, column: int, text: str) -> None:
        self._texts[index][column] = text
        if any(self._texts[-1]):
            self._texts.append([""] * len(self._headings))
        self._show()

    def _show(self) -> None:
        self.show_rows(self._headings, [*map(list, self._texts)], range(len(self._headings)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends a cell, and not the whole form."""
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()

    def named_rows(self) -> list[list[str]]:
        rows = list(filter(any, self._texts))
        if not all(cells[0] for cells in rows):
            raise Fault((), f"each {self._headings[0].lower()} needs a name")
        return rows


class DiagnosisDialog(Dialog):
    """`name` is that of an empty plan to fill in. Without one, it adds a plan."""

    def __init__(self, parent: QWidget, document: Document, name: str | None = None) -> None:
        super().__init__(parent, "Find the fault")
        self._document = document
        self._name = name
        document.expecting.emit("plans")
        self.setMinimumWidth(_WIDTH)
        self.faults = _Sheet(["Fault", "Probability", "Its repair", "Cost"], 6)
        self.tests = _Sheet(
            ["Test", "Cost", "Detects these faults", "Positive if so", "Positive if not", "Trials"], 3
        )
        left = QFormLayout()
        right = QFormLayout()
        self.payoff = _field(left, "Having it work is worth", "such as 1000")
        self.unit = _field(left, "Unit", "$, €, days")
        self.unit.setText(unit_in_use(document.scenario) or "")
        self.horizon = _field(right, "The most actions", "automatic")
        self.cases = _field(right, "Past cases behind the faults' probabilities", "they are known")
        self.lay_out(
            text_label("What may be wrong?", bold=True),
            text_label(_ABOUT_FAULTS, soft=True),
            self.faults,
            text_label("How can you test it?", bold=True),
            text_label(_ABOUT_TESTS, soft=True),
            self.tests,
            row(left, right),
        )
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))  # Qt would stop at two thirds of a small screen

    def _amount(self, text: str) -> Number:
        return typed_number(text, self.unit.text().strip()) if text else 0

    def _typed_currency(self) -> str:
        typed = [self.payoff.text().strip(), *(cost for *_, cost in self.faults.named_rows())]
        return next(filter(None, map(currency_of, typed)), "")

    def finish(self) -> None:
        if not self.payoff.text().strip():
            raise Fault((), "say what having it work is worth, since no repair is worth more than that")
        suspects = [
            Suspect(name, _number(probability), repair, self._amount(cost))
            for name, probability, repair, cost in self.faults.named_rows()
        ]
        checks = [
            Check(
                name,
                self._amount(cost),
                names_in(detects),
                typed_number(if_so or "1"),
                typed_number(if_not or "0"),
                _number(trials),
            )
            for name, cost, detects, if_so, if_not, trials in self.tests.named_rows()
        ]
        given = Diagnosis(
            suspects,
            checks,
            payoff=self._amount(self.payoff.text().strip()),
            unit=self.unit.text().strip() or self._typed_currency(),
            horizon=_number(self.horizon.text()),
            cases=_number(self.cases.text()),
        )
        document = self._document
        name = self._name or free_name("diagnosis", document.scenario.plans)
        edits = diagnosis.create(document.committed, name, given)
        document.create("plans", lambda _: (name, edits))
        document.adjust(page=None)


def _number(text: str) -> Number | None:
    return typed_number(text.strip()) if text.strip() else None


def _field(form: QFormLayout, label: str, hint: str) -> QLineEdit:
    field = QLineEdit(placeholderText=hint)
    field.setAccessibleName(label)
    form.addRow(label, field)
    return field

"""Ask what a new amount can be, and then what is known of it."""

from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QWidget

from sodesk.gui.amounts.labels import NUMBER_NAMES, WAY_NAMES
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, typed_number
from sodesk.gui.widgets.layout import text_label
from sodesk.gui.workspace.document import Document
from sodesk.scenario.amounts import edits
from sodesk.scenario.amounts.priors import KEYS, Way
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number
from sodesk.scenario.uses import unit_in_use
from sodesk.scenario.variables.edits import free_amount_name
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.variables.typed import currency_of

_SIGNS = {
    "lognormal": "never negative, like a cost or a market",
    "normal": "positive or negative, like a profit or an effect",
    "beta": "a share or a probability, from 0 to 100%",
}
_ADVICE: dict[Way, str] = {
    "range": "Give a range that you are 90% sure of. One time in twenty it should prove lower, and one in twenty higher.",
    "likely": "It can never be below the lowest or above the highest.",
    "moments": "The sd is the standard deviation. For a study's estimate, that is its standard error.",
    "bounds": "Every value between the two is as likely as any other.",
}


class NewAmountDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "New amount")
        self.setMinimumWidth(460)
        self._document = document
        self.name = QLineEdit(free_amount_name(document.scenario, "cost"))
        self.sign = Choice("It is", lambda _: self._show_way())
        self.sign.show_options(list(_SIGNS.values()), 0)
        self.way = Choice("I can give", lambda _: self._show_way())
        self.way.show_options(list(WAY_NAMES.values()), 0)
        self.numbers = [QLineEdit() for _ in range(3)]
        self.unit = QLineEdit(unit_in_use(document.scenario) or "", placeholderText="$, €, days")
        self._captions = [QLabel() for _ in self.numbers]
        self._advice = text_label(soft=True)
        self._form = QFormLayout()
        self._add_row("Name", self.name)
        self._add_row("It is", self.sign)
        self._add_row("I can give", self.way)
        for caption, field in zip(self._captions, self.numbers, strict=True):
            self._form.addRow(caption, field)
        self._add_row("Unit", self.unit)
        self.lay_out(self._form, self._advice)
        self._show_way()
        self.name.selectAll()
        self.name.setFocus()

    def _add_row(self, label: str, control: QWidget) -> None:
        control.setAccessibleName(label)
        self._form.addRow(label, control)

    @property
    def _way(self) -> Way:
        return list(WAY_NAMES)[self.way.currentIndex()]

    @property
    def _family(self) -> str:
        return list(_SIGNS)[self.sign.currentIndex()]

    @property
    def _labels(self) -> list[str]:
        return [NUMBER_NAMES[key] for key in (("from", "to") if self._way == "range" else KEYS[self._way])]

    def _show_way(self) -> None:
        labels = self._labels
        for caption, field, label in zip(self._captions, self.numbers, labels, strict=False):
            caption.setText(label)
            field.setAccessibleName(label)
        self._form.setRowVisible(self.numbers[2], len(labels) == 3)
        self._form.setRowVisible(self.unit, self._family != "beta")
        self._advice.setText(_ADVICE[self._way])

    def _check_bounds(self, numbers: list[Number]) -> None:
        """A bounded family says nothing of its sign, so the numbers must."""
        values = variables_of(self._document.scenario).numbers(numbers, ())
        if self._family != "normal" and values.min() < 0:
            raise Fault((), f"it was said to be never negative, but {values.min():g} is")
        if self._family == "beta" and values.max() > 1:
            raise Fault((), f"a share cannot be above 1, but {values.max():g} is; 30% is 0.3")

    def finish(self) -> None:
        texts = [field.text().strip() for field in self.numbers[: len(self._labels)]]
        if not all(texts):
            raise Fault((), f"type a number for “{self._labels[texts.index('')]}”")
        unit = "" if self._family == "beta" else currency_of(texts[0]) or self.unit.text().strip()
        numbers = [typed_number(text, unit) for text in texts]
        family = self._family
        if family not in edits.FAMILIES[self._way]:
            self._check_bounds(numbers)
            family = edits.FAMILIES[self._way][0]
        model = edits.given_as(family, self._way, numbers)
        if unit:
            model["unit"] = unit
        name = "_".join(self.name.text().split())
        self._document.edit(
            f"add {name}", edits.create(self._document.scenario, name, model), f"amounts.{name}"
        )

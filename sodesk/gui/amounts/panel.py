"""An amount's settings: how it is given, its measurements and its correlations."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QFormLayout

from sodesk import words
from sodesk.gui.amounts.labels import FAMILY_NAMES, NOISE, NOISE_TIP, NUMBER_NAMES, WAY_NAMES
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import Choice, Field, MenuButton, typed_number
from sodesk.gui.widgets.layout import button, row, text_label
from sodesk.gui.widgets.section import Section
from sodesk.gui.workspace.form import Form
from sodesk.gui.workspace.workspace import Panel, Workspace
from sodesk.scenario.amounts import correlation_edits, edits
from sodesk.scenario.amounts.priors import KEYS, way_of
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.models import Amount, Number

_NUMBERS = ("mean", "sd", "low", "likely", "high")
_LIMITS_OF_CORRELATION = "Only amounts that can be any number (normal) can be correlated, and it takes two."
_CLEARING = "Clear a number to remove its row."


class AmountPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.way = Choice("Given as", self._choose_way)
        self.family = Choice("It is", self._choose_family)
        self.fields = {key: Field(label, partial(self._type, key)) for key, label in NUMBER_NAMES.items()}
        self.sure = Field("How sure", self._type_sure, "90%")
        self.sure.setToolTip("The probability that it lies in the range")
        self._rows = QFormLayout(verticalSpacing=4)
        for key, field in self.fields.items():
            self._rows.addRow("Standard dev." if key == "sd" else NUMBER_NAMES[key], field)
        self._rows.addRow("How sure", self.sure)
        self.form = Form(self.document)
        self.form.unit()
        self.form["unit"].setToolTip("What it is counted in. It changes only how it is shown and typed.")

        self.noise = Form(self.document)
        self.noise.field(NOISE, "noise", NOISE_TIP, is_amount=True)
        self.measurements = Grid("Measurements", 6)
        self.measurements.setToolTip(f"{_CLEARING} With a count above 1, the number is the mean of so many.")
        self.measurements.edited.connect(self._type_measurement)
        forget = partial(
            self._edit, "forget the measurements", lambda: [put((*self.document.path, "observations"), None)]
        )
        self.forget = button("Forget them all", forget)

        self.correlations = Grid("Correlations", 6, wide_first=True)
        self.correlations.setToolTip(f"From -1 to 1, before any measurement. {_CLEARING}")
        self.correlations.edited.connect(self._type_correlation)
        self.correlate = MenuButton("Correlate with", self._partner_offers)
        self._no_partners = text_label(_LIMITS_OF_CORRELATION, soft=True)
        self._correlated = Section(
            "Correlations", self.correlations, row(self.correlate, None), self._no_partners
        )
        self._subject: object = None
        self.lay_out(
            Section(
                "Prior", self.family, row("Given as", (self.way, 1)), self._rows, self.form, is_open=True
            ),
            Section("Measurements", self.noise, self.measurements, row(self.forget, None), is_open=True),
            self._correlated,
        )

    @property
    def _model(self) -> Amount:
        return self.document.scenario.amounts[self.document.name]

    def _edit(self, text: str, make: Callable[[], list[Edit]]) -> None:
        self.document.edit(text, make)

    def _choose_way(self, index: int) -> None:
        document = self.document
        way = list(WAY_NAMES)[index]
        self._edit("change how it is given", lambda: edits.give_in_way(document.scenario, document.name, way))

    def _choose_family(self, index: int) -> None:
        family = edits.FAMILIES[way_of(self._model)][index]
        self._edit("change its family", lambda: [put((*self.document.path, "family"), family)])

    def _number(self, text: str) -> Number | None:
        return typed_number(text, self.document.unit) if text else None

    def _type(self, key: str, text: str) -> None:
        document = self.document
        value = self._number(text)
        changes = edits.set_number(document.scenario, document.name, key, value)
        changes += document.unit_edits(text)
        self._edit(f"change “{NUMBER_NAMES[key]}”", lambda: changes)

    def _type_sure(self, text: str) -> None:
        """90, 90% and 0.9 all mean the same."""
        value = typed_number(text) if text else None
        if not isinstance(value, str | None) and value > 1:
            value = typed_number(f"{text}%")
        self._edit("change how sure", lambda: [put((*self.document.path, "sure"), value)])

    def _type_measurement(self, index: int, column: int, text: str) -> None:
        document = self.document
        key = ("mean", "count")[column]
        change = partial(edits.remeasure, document.scenario, document.name, index, key, self._number(text))
        self._edit("change a measurement", change)

    def _correlate(self, other: str, value: Number | None) -> None:
        document = self.document
        self._edit(
            "change a correlation",
            partial(correlation_edits.correlate, document.scenario, document.name, other, value),
        )

    def _type_correlation(self, index: int, _: int, text: str) -> None:
        others = list(correlation_edits.partners(self.document.scenario, self.document.name))
        self._correlate(others[index], typed_number(text) if text else None)

    def _partner_offers(self) -> Iterator[tuple[str, Callable[[], object]]]:
        for other in correlation_edits.possible_partners(self.document.scenario, self.document.name):
            yield other, partial(self._correlate, other, correlation_edits.FIRST_VALUE)

    def _show_prior(self, model: Amount) -> None:
        """A number that does not belong to its way is shown too, so that it can be cleared."""
        way = way_of(model)
        families = edits.FAMILIES[way]
        self.way.show_options(list(WAY_NAMES.values()), list(WAY_NAMES).index(way))
        self.family.show_options([FAMILY_NAMES[each] for each in families], families.index(model.family))
        numbers: dict[str, Number | None] = {key: getattr(model, key) for key in _NUMBERS}
        numbers["from"], numbers["to"] = (*(model.between or ()), None, None)[:2]
        wanted = ("from", "to") if way == "range" else KEYS[way]
        for key, field in self.fields.items():
            field.show_value(numbers[key])
            self._rows.setRowVisible(field, key in wanted or numbers[key] is not None)
        self.sure.show_value(
            model.sure if isinstance(model.sure, str) else f"{words.precise(100 * model.sure, 12)}%"
        )
        self._rows.setRowVisible(self.sure, way == "range" or "sure" in model.model_fields_set)
        self.form.refresh(unit=model.family != "beta" or model.unit)

    def _show_correlations(self) -> None:
        document = self.document
        partners = correlation_edits.partners(document.scenario, document.name)
        can_add = bool(correlation_edits.possible_partners(document.scenario, document.name))
        self.correlations.show_rows(["With", "Correlation"], list(partners.items()), [1])
        self.correlations.setVisible(bool(partners))
        self.correlate.setVisible(can_add)
        self._no_partners.setVisible(not can_add and not partners)
        if self._subject != (document.token, document.name):
            self._subject = (document.token, document.name)
            self._correlated.set_open(bool(partners))

    def refresh(self) -> None:
        super().refresh()
        model = self._model
        self._show_prior(model)
        if self.document.is_previewing:
            return
        self.noise.refresh()
        rows = [list(edits.as_batch(entry).values()) for entry in model.observations]
        self.measurements.show_rows(["Measured", "Count"], rows, [0, 1])
        self.measurements.setVisible(bool(rows))
        self.forget.setVisible(bool(rows))
        self._show_correlations()

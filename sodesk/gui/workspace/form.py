"""Labelled controls, each bound to one key of a table of the scenario."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from sodesk.files.labels import names_in, names_text
from sodesk.gui.widgets.inputs import Choice, Field, Toggle, typed_number
from sodesk.gui.workspace.document import Document
from sodesk.scenario.edits import Edit, put, value_at
from sodesk.scenario.faults import Path

Setter = Callable[[Any], list[Edit]]
"""Makes the edits for a new value, where setting the key alone is not enough."""


class Form(QWidget):
    """`path` gives the table, which is the selected item unless it says otherwise."""

    def __init__(self, document: Document, path: Callable[[], Path] | None = None) -> None:
        super().__init__()
        self._document = document
        self._path = path or (lambda: document.path)
        self._rows = QFormLayout(self, verticalSpacing=4)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._controls: dict[str, tuple[QWidget, Callable[[Any], object]]] = {}

    def __getitem__(self, key: str) -> Any:
        return self._controls[key][0]

    def _add(self, label: str, key: str, control: QWidget, show: Callable[[Any], object], tip: str) -> None:
        control.setToolTip(tip)
        self._controls[key] = control, show
        if label:
            self._rows.addRow(label, control)
        else:
            self._rows.addRow(control)

    def _set(self, label: str, key: str, setter: Setter | None, value: object, *also: Edit) -> None:
        def edits() -> list[Edit]:
            return setter(value) if setter else [put((*self._path(), key), value)]

        self._document.edit(f"change “{label}”", lambda: [*edits(), *also])

    def field(
        self,
        label: str,
        key: str,
        tip: str = "",
        hint: str = "",
        setter: Setter | None = None,
        *,
        is_amount: bool = False,
    ) -> None:
        """A number or a formula. Nothing at all removes the key. An amount may be typed with the item's unit."""

        def enter(text: str) -> None:
            unit = self._document.unit if is_amount else ""
            unit_edits = self._document.unit_edits(text) if is_amount else []
            self._set(label, key, setter, typed_number(text, unit) if text else None, *unit_edits)

        control = Field(label, enter, hint)
        self._add(label, key, control, control.show_value, tip)

    def unit(self) -> None:
        self.text("Unit", "unit", "What the payoffs are counted in. A currency sign goes before each amount.")
        self["unit"].setPlaceholderText("$, €, days, %")

    def text(self, label: str, key: str, tip: str = "", setter: Setter | None = None) -> None:
        control = Field(label, lambda text: self._set(label, key, setter, text if setter else text or None))
        self._add(label, key, control, control.show_value, tip)

    def names(
        self, label: str, key: str, tip: str = "", setter: Setter | None = None, hint: str = ""
    ) -> None:
        """A list, with commas between."""
        control = Field(label, lambda text: self._set(label, key, setter, names_in(text) or None), hint)
        self._add(label, key, control, lambda names: control.show_value(names_text(names or ())), tip)

    def toggle(self, label: str, key: str, tip: str = "") -> None:
        control = Toggle(label, lambda on: self._set(label, key, None, on or None))
        self._add("", key, control, lambda on: control.setChecked(bool(on)), tip)

    def choice(
        self,
        label: str,
        key: str,
        options: Mapping[Any, str] | Callable[[], Mapping[Any, str]],
        tip: str = "",
        setter: Setter | None = None,
    ) -> None:
        """`options` has each value's text."""
        offered = options if callable(options) else partial(dict, options)
        control = Choice(label, lambda i: self._set(label, key, setter, list(offered())[i]))

        def show(value: object) -> None:
            now = offered()
            control.show_options(list(now.values()), list(now).index(value) if value in now else -1)

        self._add(label, key, control, show, tip)

    def refresh(self, **visible: object) -> None:
        """A key that is given as false is hidden."""
        for key, (control, show) in self._controls.items():
            show(value_at(self._document.scenario, (*self._path(), key)))
            if key in visible:
                self._rows.setRowVisible(control, bool(visible[key]))

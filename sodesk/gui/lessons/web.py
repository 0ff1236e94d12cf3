"""Choosing the slider of a web page: for a lesson's step, or for a page that is being exported."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.inputs import Choice, Field
from sodesk.gui.widgets.layout import column, holding, row, text_label
from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.pages.lessons.controls import Knob, knob_for
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Control
from sodesk.scenario.variables.formulas import variables_of

_NONE = "no slider"


class ControlPicker(QWidget):
    """It reports a control, or None, only if that can be exported. Otherwise it says why not."""

    def __init__(self, document: Document, picked: Callable[[Control | None], object]) -> None:
        super().__init__()
        self._document = document
        self._picked = picked
        self._knobs: list[Knob] = []
        self.control: Control | None = None
        self.moves = Choice("What the slider moves", self._choose)
        self.low = Field("From", partial(self._enter, "low"))
        self.high = Field("To", partial(self._enter, "high"))
        self._ends = holding(row("From", self.low, "to", self.high))
        self.note = text_label(soft=True)
        self.setLayout(column(self.moves, self._ends, self.note))

    def show_control(self, control: Control | None, knobs: list[Knob]) -> None:
        self.control = control
        self._knobs = knobs
        keys = [None, *(knob.key for knob in knobs)]
        moves = control.moves if control else None
        self.moves.show_options(
            [_NONE, *(knob.label for knob in knobs)], keys.index(moves) if moves in keys else -1
        )
        self._ends.setVisible(control is not None)
        self.note.setText("")
        if control is None:
            return
        try:
            knob = knob_for(control, knobs)
        except Fault as fault:
            self.note.setText(fault.sentence)
            return
        self.low.show_value(knob.low)
        self.high.show_value(knob.high)
        self.note.setText(f"It stops at {'; '.join(map(knob.text, knob.stops()))}.")

    def _pick(self, control: Control | None) -> None:
        self.show_control(control, self._knobs)
        self._picked(control)

    def _choose(self, index: int) -> None:
        self._pick(Control(moves=self._knobs[index - 1].key) if index else None)

    def _enter(self, key: str, text: str) -> None:
        assert self.control
        given = self.control.model_dump(exclude_unset=True, exclude={key})
        try:
            if text:
                given[key] = variables_of(self._document.scenario).number(typed_number(text), ())
            control = Control.of(given)
            knob_for(control, self._knobs)
        except Fault as fault:
            self.show_control(self.control, self._knobs)
            self.note.setText(fault.sentence)
        else:
            self._pick(control)


class WebPageDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        knobs: list[Knob],
        export: Callable[[Control | None], object],
    ) -> None:
        super().__init__(parent, "Export this page for the web")
        self.picker = ControlPicker(document, lambda _: None)
        self.picker.show_control(None, knobs)
        self.lay_out("Readers can have one slider, which moves the picture and the verdict:", self.picker)
        self.accepted.connect(lambda: export(self.picker.control))

    def finish(self) -> None:
        """The picker holds nothing that cannot be exported."""

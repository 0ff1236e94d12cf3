"""The table of what each outcome of a belief does, with its probability."""

from collections.abc import Callable, Mapping, Sequence

from sodesk.gui.widgets.numbers import typed_number
from sodesk.gui.workspace.document import Document
from sodesk.gui.workspace.records import Column, Derived, Records
from sodesk.scenario.edits import Edit
from sodesk.scenario.faults import Fault
from sodesk.scenario.plans import describing


class Outcomes(Records):
    """`name_certain` makes the edits that name the one outcome of a row without a belief."""

    def __init__(
        self,
        document: Document,
        heading: str,
        columns: Mapping[str, Column | Derived],
        name_certain: Callable[[str], list[Edit]] = lambda _: [],
    ) -> None:
        probability = Derived(self._probability, self._set_probability)
        super().__init__(document, heading, {"Probability": probability, **columns}, self._name_outcome, 7)
        self._name_certain = name_certain
        self.beliefs: Sequence[str] = ()
        """The one that is shown, and then any whose outcomes must keep the same names. None if it is certain."""
        self.probabilities: Mapping[str, Sequence[str]] = {}
        """By belief, as the latest page has them."""

    def _probability(self, index: int) -> str:
        shown = self.probabilities.get(self.beliefs[0], ()) if self.beliefs else ["100%"]
        return shown[index] if index < len(shown) else ""

    def _set_probability(self, index: int, text: str) -> list[Edit]:
        if not self.beliefs:
            raise Fault((), "a certain outcome has no other probability; make it uncertain first")
        if not text:
            raise Fault((), "an outcome needs its probability; to remove it, clear its name")
        return describing.set_probability(self._document.scenario, self.beliefs[0], index, typed_number(text))

    def _name_outcome(self, index: int, text: str) -> list[Edit]:
        if not self.beliefs:
            return self._name_certain(text)
        return describing.name_outcome(self._document.scenario, self.beliefs, index, text)

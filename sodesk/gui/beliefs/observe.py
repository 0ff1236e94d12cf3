"""Buttons that add observations, wherever a belief is in use."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import MenuButton
from sodesk.gui.widgets.layout import button, escaped
from sodesk.gui.workspace.document import Document
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit
from sodesk.scenario.faults import Fault

_MOST_BUTTONS = 12


class ObserveBar(QWidget):
    """A button for each outcome, the first ten with a number key, and one for a batch."""

    def __init__(self, document: Document, across: int, room: int) -> None:
        super().__init__()
        self._document, self._across, self._room = document, across, room
        self._name = ""
        self.instead: Callable[[str], list[Edit]] | None = None
        """What an outcome does, where it means more than an observation."""
        self._shown: object = None
        self.buttons = [button("", partial(self._observe, i)) for i in range(_MOST_BUTTONS)]
        self.others = MenuButton("Another", self._all)
        self.batch = button("Batch…", self._add_batch, "Add many observations at once")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        for key in self.buttons:
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            key.setMinimumHeight(30)
        self._digits: list[str] = []
        self.batch.setMinimumHeight(30)

    def show_belief(self, name: str) -> None:
        self._name = name
        outcomes, theme = self._document.scenario.beliefs[name].outcomes, theme_of(self)
        if self._shown == (outcomes, theme):
            return
        self._shown = outcomes, theme
        # Outcomes that are named by digits have their own.
        self._digits = list(
            outcomes
            if all(len(name) == 1 and name in "1234567890" for name in outcomes)
            else "1234567890"[: len(outcomes)]
        )
        many = len(outcomes) > _MOST_BUTTONS
        shown: list[QWidget] = [
            *self.buttons[: 10 if many else len(outcomes)],
            *[self.others] * many,
            self.batch,
        ]
        for i, (key, outcome) in enumerate(zip(self.buttons, outcomes, strict=False)):
            _dress(key, outcome, "".join(self._digits[i : i + 1]), theme.colour(i))
        widest = max(key.sizeHint().width() for key in self.buttons[: len(outcomes) or 1])
        most = max(1, min(self._across, self._room // (widest + 4)))
        across = -(-len(shown) // -(-len(shown) // most))
        for widget in (*self.buttons, self.others, self.batch):
            self._grid.removeWidget(widget)
            widget.setParent(self)
        for j in range(self._across):
            self._grid.setColumnStretch(j, j < across)
        for i, each in enumerate(shown):
            self._grid.addWidget(each, *divmod(i, across))
        for widget in (*self.buttons, self.others, self.batch):
            widget.setVisible(widget in shown)

    def press(self, digit: str) -> None:
        """A number key. `gui/keyboard.py` decides which digits are that, and which are typing."""
        if digit in self._digits:
            self.buttons[self._digits.index(digit)].click()

    def _all(self) -> list[tuple[str, Callable[[], object]]]:
        outcomes = self._document.scenario.beliefs[self._name].outcomes
        return [(outcome, partial(self._observe, i)) for i, outcome in enumerate(outcomes)]

    def _observe(self, index: int) -> None:
        scenario, name = self._document.scenario, self._name
        outcome = scenario.beliefs[name].outcomes[index]
        self._document.edit(
            f"observe {outcome}",
            lambda: (
                self.instead(outcome) if self.instead else belief_edits.observe(scenario, name, [outcome])
            ),
        )

    def _add_batch(self) -> None:
        BatchDialog(self, self._document, self._name).open()


def _dress(key: QPushButton, outcome: str, digit: str, colour: str) -> None:
    swatch = QPixmap(12, 12)
    swatch.fill(QColor(colour))
    key.setIcon(QIcon(swatch))
    short = outcome if len(outcome) < 17 else outcome[:15] + "…"
    key.setText(escaped(short) + (f"  [{digit}]" if digit and digit != outcome else ""))
    key.setAccessibleName(f"Observe {outcome}")
    key.setToolTip(f"Observe this outcome (key {digit})" if digit else "Observe this outcome")


class BatchDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, name: str) -> None:
        super().__init__(parent, "Add a batch")
        self._document, self._name = document, name
        self._outcomes = document.scenario.beliefs[name].outcomes
        self.counts = Grid("Counts", 12)
        self.counts.show_rows(
            ["Outcome", "Times seen"], [(outcome, "") for outcome in self._outcomes], [1], coloured=True
        )
        self.counts.setCurrentCell(0, 1)
        self.counts.setTabKeyNavigation(True)
        self.lay_out("How many times did each outcome occur?", self.counts)

    def finish(self) -> None:
        self.counts.setCurrentCell(-1, -1)  # takes in a cell that is still being typed
        typed = {
            outcome: item.text().strip()
            for i, outcome in enumerate(self._outcomes)
            if (item := self.counts.item(i, 1))
        }
        for outcome, text in typed.items():
            if text and not (text.isdecimal() and len(text) < 16):
                raise Fault((), f"the count of “{outcome}” should be a whole number, in digits alone")
        if batch := {outcome: int(text) for outcome, text in typed.items() if text and int(text)}:
            self._document.edit(
                "add a batch", belief_edits.observe(self._document.scenario, self._name, [batch])
            )

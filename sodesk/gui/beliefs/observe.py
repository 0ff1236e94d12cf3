"""Buttons that add observations, wherever a belief is in use."""

import math
from collections.abc import Callable, Sequence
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

_DIGITS = "1234567890"
_MOST_BUTTONS = 12
"""With more outcomes, those that have a number key keep a button, and a menu lists them all."""
_SPACING = 4
_LONGEST_NAME = 16
_MOST_COUNT_DIGITS = 15


def _number_keys(outcomes: Sequence[str]) -> list[str]:
    """The keys of the first outcomes. Outcomes that are all named by digits have their own."""
    if set(outcomes) <= set(_DIGITS):
        return list(outcomes)
    return list(_DIGITS[: len(outcomes)])


class ObserveBar(QWidget):
    """A button for each outcome, the first ten with a number key, and one for a batch."""

    def __init__(self, document: Document, columns: int, pixels: int) -> None:
        """The buttons stand in at most so many columns, which should fit in so many pixels."""
        super().__init__()
        self._document = document
        self._columns = columns
        self._pixels = pixels
        self._name = ""
        self.instead: Callable[[str], list[Edit]] | None = None
        """What an outcome does, where it means more than an observation."""
        self._shown: object = None
        self.buttons = [button("", partial(self._observe, i)) for i in range(_MOST_BUTTONS)]
        self.others = MenuButton("Another", self._all)
        self.batch = button("Batch…", self._add_batch, "Add many observations at once")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_SPACING)
        for key in self.buttons:
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            key.setMinimumHeight(30)
        self._digits: list[str] = []
        self.batch.setMinimumHeight(30)

    def show_belief(self, name: str) -> None:
        self._name = name
        outcomes = self._document.scenario.beliefs[name].outcomes
        theme = theme_of(self)
        if self._shown == (outcomes, theme):
            return
        self._shown = (outcomes, theme)
        self._digits = _number_keys(outcomes)
        for i, (key, outcome) in enumerate(zip(self.buttons, outcomes, strict=False)):
            _label(key, outcome, self._digits[i] if i < len(self._digits) else "", theme.colour(i))
        widest = max(key.sizeHint().width() for key in self.buttons[: len(outcomes) or 1])
        if len(outcomes) > _MOST_BUTTONS:
            self._arrange([*self.buttons[: len(_DIGITS)], self.others, self.batch], widest)
        else:
            self._arrange([*self.buttons[: len(outcomes)], self.batch], widest)

    def _arrange(self, shown: Sequence[QWidget], widest: int) -> None:
        """In as few rows as will do, and those as evenly filled as can be."""
        most_columns = max(1, min(self._columns, self._pixels // (widest + _SPACING)))
        rows = math.ceil(len(shown) / most_columns)
        columns = math.ceil(len(shown) / rows)
        widgets = (*self.buttons, self.others, self.batch)
        for widget in widgets:
            self._grid.removeWidget(widget)
            widget.setParent(self)
        for column in range(self._columns):
            self._grid.setColumnStretch(column, 1 if column < columns else 0)
        for i, each in enumerate(shown):
            self._grid.addWidget(each, *divmod(i, columns))
        for widget in widgets:
            widget.setVisible(widget in shown)

    def press(self, digit: str) -> None:
        """A number key. The window decides which digits are that, and which are typing."""
        if digit in self._digits:
            self.buttons[self._digits.index(digit)].click()

    def _all(self) -> list[tuple[str, Callable[[], object]]]:
        outcomes = self._document.scenario.beliefs[self._name].outcomes
        return [(outcome, partial(self._observe, i)) for i, outcome in enumerate(outcomes)]

    def _observe(self, index: int) -> None:
        outcome = self._document.scenario.beliefs[self._name].outcomes[index]
        self._document.edit(f"observe {outcome}", partial(self._edits_for, outcome))

    def _edits_for(self, outcome: str) -> list[Edit]:
        if self.instead:
            return self.instead(outcome)
        return belief_edits.observe(self._document.scenario, self._name, [outcome])

    def _add_batch(self) -> None:
        BatchDialog(self, self._document, self._name).open()


def _label(key: QPushButton, outcome: str, digit: str, colour: str) -> None:
    swatch = QPixmap(12, 12)
    swatch.fill(QColor(colour))
    key.setIcon(QIcon(swatch))
    text = escaped(outcome if len(outcome) <= _LONGEST_NAME else f"{outcome[: _LONGEST_NAME - 1]}…")
    key.setText(f"{text}  [{digit}]" if digit and digit != outcome else text)
    key.setAccessibleName(f"Observe {outcome}")
    key.setToolTip(f"Observe this outcome (key {digit})" if digit else "Observe this outcome")


class BatchDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, name: str) -> None:
        super().__init__(parent, "Add a batch")
        self._document = document
        self._name = name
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
        batch = {}
        for i, outcome in enumerate(self._outcomes):
            item = self.counts.item(i, 1)
            text = item.text().strip() if item else ""
            if text and not (text.isdecimal() and len(text) <= _MOST_COUNT_DIGITS):
                raise Fault((), f"the count of “{outcome}” should be a whole number, in digits alone")
            if text and int(text):
                batch[outcome] = int(text)
        if batch:
            edits = belief_edits.observe(self._document.scenario, self._name, [batch])
            self._document.edit("add a batch", edits)

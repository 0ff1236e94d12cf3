"""Buttons that add observations, wherever a belief is in use."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from sodesk.drawing.qt.canvas import theme_of
from sodesk.gui.widgets.dialog import Dialog
from sodesk.gui.widgets.grid import Grid
from sodesk.gui.widgets.inputs import MenuButton
from sodesk.gui.widgets.layout import as_tip, button, escaped
from sodesk.gui.widgets.numbers import typed_count
from sodesk.gui.widgets.scale import TIGHT
from sodesk.gui.workspace.document import Document
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario

_DIGITS = "1234567890"
_MOST_BUTTONS = 12
"""With more outcomes, those that have a number key keep a button, and a menu lists them all."""
_LONGEST_NAME = 16
_SWATCH_PIXELS = 32


def _number_keys(outcomes: Sequence[str]) -> list[str]:
    """The keys of the first outcomes. Outcomes that are all named by digits have their own."""
    if set(outcomes) <= set(_DIGITS):
        return list(outcomes)
    return list(_DIGITS[: len(outcomes)])


def _initials(outcomes: Sequence[str]) -> list[str]:
    """By outcome, its first letter in lower case. It is empty if that is no letter, or begins another outcome too."""
    firsts = [outcome[:1].casefold() for outcome in outcomes]
    counts = Counter(firsts)
    return [first if first.isalpha() and counts[first] == 1 else "" for first in firsts]


class ObserveBar(QWidget):
    """A button for each outcome, the first ten with a number key, and one for a batch."""

    def __init__(self, document: Document, columns: int, pixels: int, is_own_page: bool = False) -> None:
        """The buttons stand in at most so many columns, which should fit in so many pixels.

        On a belief's own pages, letters observe too, which elsewhere have other uses, and the page places `batch`.
        """
        super().__init__()
        self._document = document
        self._columns = columns
        self._pixels = pixels
        self._is_own_page = is_own_page
        self._name = ""
        self.instead: Callable[[str], list[Edit]] | None = None
        """What an outcome does, where it means more than an observation."""
        self._shown: object = None
        self.buttons = [button("", partial(self._observe, i)) for i in range(_MOST_BUTTONS)]
        self.others = MenuButton("All outcomes", self._all)
        self.batch = button("Add many…", self._add_batch, "Type how many times each outcome occurred")
        self._extras = [] if is_own_page else [self.batch]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(TIGHT)
        for key in self.buttons:
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            key.setMinimumHeight(30)
        self._keys: dict[str, int] = {}
        """From a digit or a lower-case letter to the position of the outcome that it observes."""
        self.batch.setMinimumHeight(30)

    def show_belief(self, name: str) -> None:
        self._name = name
        outcomes = self._document.scenario.beliefs[name].outcomes
        theme = theme_of(self)
        if self._shown == (outcomes, theme):
            return
        self._shown = (outcomes, theme)
        digits = [*_number_keys(outcomes), *[""] * len(outcomes)][: len(outcomes)]
        initials = _initials(outcomes) if self._is_own_page else [""] * len(outcomes)
        self._keys = {key: i for keys in (digits, initials) for i, key in enumerate(keys) if key}
        for i, (key, outcome) in enumerate(zip(self.buttons, outcomes, strict=False)):
            _label(key, outcome, [each for each in (initials[i].upper(), digits[i]) if each], theme.colour(i))
        widest = max(key.sizeHint().width() for key in self.buttons[: len(outcomes) or 1])
        if len(outcomes) > _MOST_BUTTONS:
            self._arrange([*self.buttons[: len(_DIGITS)], self.others, *self._extras], widest)
        else:
            self._arrange([*self.buttons[: len(outcomes)], *self._extras], widest)

    def _arrange(self, shown: Sequence[QWidget], widest: int) -> None:
        """In as few rows as will do, and those as evenly filled as can be."""
        most_columns = max(1, min(self._columns, self._pixels // (widest + TIGHT)))
        rows = math.ceil(len(shown) / most_columns)
        columns = math.ceil(len(shown) / max(rows, 1))
        widgets = (*self.buttons, self.others, *self._extras)
        for widget in widgets:
            self._grid.removeWidget(widget)
            widget.setParent(self)
        for column in range(self._columns):
            self._grid.setColumnStretch(column, 1 if column < columns else 0)
        for i, each in enumerate(shown):
            self._grid.addWidget(each, *divmod(i, columns))
        for widget in widgets:
            widget.setVisible(widget in shown)

    def has_key(self, character: str) -> bool:
        return character.casefold() in self._keys

    def press(self, character: str) -> Callable[[], None] | None:
        """A key that the window has found not to be typing. Returns what takes back its observation, if it made one."""
        if not self.has_key(character):
            return None
        history = self._document.history
        before = history.index()
        self._observe(self._keys[character.casefold()])
        if history.index() == before:
            return None
        return partial(self._take_back, self._document.committed)

    def _take_back(self, observed: Scenario) -> None:
        """Unless something else has been done since."""
        if self._document.committed == observed:
            self._document.history.undo()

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


def _swatch(colour: str) -> QIcon:
    pixmap = QPixmap(_SWATCH_PIXELS, _SWATCH_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(pixmap.rect().adjusted(2, 6, -10, -6))
    return QIcon(pixmap)


def _label(target: QPushButton, outcome: str, keys: Sequence[str], colour: str) -> None:
    """It shows the first of its keys."""
    target.setIcon(_swatch(colour))
    text = escaped(outcome if len(outcome) <= _LONGEST_NAME else f"{outcome[: _LONGEST_NAME - 1]}…")
    target.setText(f"{text}  [{keys[0]}]" if keys and keys[0] != outcome else text)
    target.setAccessibleName(f"Observe {outcome}")
    tip = f"Add one observation of “{outcome}”"
    target.setToolTip(as_tip(f"{tip} (key {' or '.join(keys)})" if keys else tip))


class BatchDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, name: str) -> None:
        super().__init__(parent, "Add many observations")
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
        self.buttons.button(self.buttons.StandardButton.Ok).setText("Add")

    def finish(self) -> None:
        self.counts.setCurrentCell(-1, -1)  # takes in a cell that is still being typed
        batch = {}
        for i, outcome in enumerate(self._outcomes):
            item = self.counts.item(i, 1)
            text = item.text().strip() if item else ""
            count = typed_count(text) if text else 0
            if count is None:
                raise Fault((), f"the count of “{outcome}” should be a whole number, such as 12 or 24,310")
            if count:
                batch[outcome] = count
        if batch:
            edits = belief_edits.observe(self._document.scenario, self._name, [batch])
            self._document.edit("add observations", edits)

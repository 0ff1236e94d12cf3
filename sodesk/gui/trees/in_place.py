"""The field that opens over a branch's text."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sodesk.drawing.trees.nodes import payoff_part
from sodesk.gui.widgets.inputs import is_a_glance_away
from sodesk.gui.widgets.numbers import shown_value
from sodesk.scenario.models import Branch
from sodesk.scenario.trees.criteria import as_table
from sodesk.scenario.trees.edits import CHANCE, Place

_STEPS = {
    Qt.Key.Key_Tab: 1,
    Qt.Key.Key_Backtab: -1,
    Qt.Key.Key_Return: 0,
    Qt.Key.Key_Enter: 0,
    Qt.Key.Key_Escape: None,
}
"""The keys that end the typing, and how many texts on it then goes. None cancels."""
_WIDTH = 150
_HEIGHT = 24


def criteria_by_part(place: Place) -> dict[str, str]:
    return {payoff_part(index): criterion for index, criterion in enumerate(place.tree.criteria)}


def name_of(place: Place, part: str) -> str:
    """What the user calls a text of a branch."""
    return {"label": "label", "chance": "probability", "value": "payoff", **criteria_by_part(place)}[part]


def _payoffs_of(place: Place, branch: Branch) -> dict[str, object]:
    criteria = criteria_by_part(place)
    if not criteria:
        return {"value": branch.value}
    table = as_table(branch.value, criteria["value"])
    return {part: table.get(criterion) for part, criterion in criteria.items()}


def texts_of(place: Place) -> dict[str, object]:
    """What can be typed on the branch, in the order that Tab visits it."""
    branch = place.branch
    parent = place.parent
    if branch is None or parent is None:
        return {}
    is_fixed = parent.key == CHANCE and parent.belief is None
    if is_fixed or branch.p is not None:
        return {"label": branch.label, "chance": branch.p, **_payoffs_of(place, branch)}
    return {"label": branch.label, **_payoffs_of(place, branch)}


def text_after(place: Place, part: str, step: int) -> tuple[list[int], str] | None:
    """The path and the text that Tab goes on to: the branch's next text, and then the next branch."""
    parts = list(texts_of(place))
    *above, last = place.steps
    branch, index = divmod(last * len(parts) + parts.index(part) + step, len(parts))
    if place.parent is None or not 0 <= branch < len(place.parent.branches):
        return None
    return [*above, branch], parts[index]


class InPlaceField(QLineEdit):
    """Enter and Tab accept, Escape cancels, and leaving it accepts."""

    def __init__(self, canvas: QWidget, ended: Callable[[int | None], None]) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._ended = ended
        self.setAccessibleName("label")
        self.hide()

    def begin(self, part: str, name: str, typed: object) -> None:
        self.setPlaceholderText("0.3, or # for the rest" if part == "chance" else name)
        self.setAccessibleName(name)
        self.setText(shown_value(typed))
        self.selectAll()
        self.show()
        self.setFocus()

    def cover(self, box: QRectF) -> None:
        left = min(max(round(box.left()) - 4, 0), self._canvas.width() - _WIDTH)
        top = max(round(box.center().y()) - _HEIGHT // 2, 0)
        self.setGeometry(left, top, _WIDTH, _HEIGHT)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS:
            self._ended(_STEPS[Qt.Key(event.key())])
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not is_a_glance_away(event):
            self._ended(0)

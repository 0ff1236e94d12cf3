"""A caption in type: the title and the verdict go above the picture, and the key below."""

from PySide6.QtGui import QPainter

from sodesk.drawing.caption import Caption
from sodesk.drawing.qt.lines import Lines, Type

_MARGIN = 16
_GAP = 3
_TITLE = Type(13, "accent", bold=True)
_HEADLINE = Type(19, bold=True)
_DETAIL = Type(14, "soft")
_KEY = Type(12, "soft")


class _Stack:
    """Texts one below another. With none, it has no height."""

    def __init__(self, texts: list[tuple[str, Type]], width: int) -> None:
        self._lines = [Lines(text, style, width - 2 * _MARGIN) for text, style in texts if text]
        inside = sum(each.height + _GAP for each in self._lines)
        self.height = round(inside + _MARGIN) if self._lines else 0

    def paint(self, painter: QPainter, top: float) -> None:
        top += _MARGIN / 2
        for each in self._lines:
            each.paint(painter, _MARGIN, top)
            top += each.height + _GAP


class SetCaption:
    """A caption, set for a picture of some width."""

    def __init__(self, caption: Caption, width: int) -> None:
        headline, _, detail = caption.verdict.partition("\n")
        self.above = _Stack([(caption.title, _TITLE), (headline, _HEADLINE), (detail, _DETAIL)], width)
        self.below = _Stack([(caption.key, _KEY)], width)

"""The frame round a text that was clicked, which shows where typing will go."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtGui import QPainterPath

from sodesk.drawing.qt.painter import Painter
from sodesk.drawing.scene import Mark


@dataclass(frozen=True, eq=False)
class ClickedFrame(Mark):
    target: str
    """The key of something clickable that an earlier mark has painted."""

    def unselected(self) -> Self:
        return replace(self, target="")

    def paint(self, ink: Painter) -> None:
        for box, key in ink.targets:
            if key == self.target:
                frame = QPainterPath()
                frame.addRoundedRect(box.adjusted(-3, -1, 3, 1), 3, 3)
                ink.stroke(frame, ink.colour("accent"), 1.5)

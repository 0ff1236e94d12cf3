"""A document as plain data, from which both a PDF and a web page are made. Every text in it is plain, but for `Prose`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sodesk.drawing.prose import Prose
from sodesk.drawing.scene import Scene
from sodesk.pages.page import Table


class Heading(NamedTuple):
    text: str
    level: Literal[1, 2, 3] = 1


class Paragraph(NamedTuple):
    text: str
    role: Literal["body", "answer", "aside"] = "body"
    """An answer is set large, and stays on the page of what follows. An aside is small and grey."""


class Recommendation(NamedTuple):
    """A verdict in a shaded box."""

    subject: str
    verdict: str


class TitledTable(NamedTuple):
    title: str
    table: Table


class Figure(NamedTuple):
    title: str
    scene: Scene
    height: int
    """In pixels, at the full width. A scene that needs more room gets it."""
    key: str = ""
    first: int = 0
    end: int | None = None
    """Which of its sheets are wanted, if it takes several."""


class Room(NamedTuple):
    """Ruled lines to write on."""

    label: str
    lines: int


class Together(NamedTuple):
    """Blocks that stay on one page, if they fit on one."""

    blocks: Sequence["Block"]


Block = Heading | Paragraph | Prose | Recommendation | TitledTable | Figure | Room | Together


class Publication(NamedTuple):
    title: str
    subtitle: str
    """Such as the date. In a PDF both are repeated at the foot of each page."""
    blocks: Sequence[Block]

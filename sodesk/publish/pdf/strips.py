"""The pieces that are dealt onto pages. Lengths are in pixels, 96 to an inch."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtGui import QPainter

from sodesk.core import progress

PAGE_WIDTH = 794
PAGE_HEIGHT = 1123
MARGIN = 56
WIDTH = PAGE_WIDTH - 2 * MARGIN
HEIGHT = PAGE_HEIGHT - 2 * MARGIN - 16
"""Of the body, which leaves room for the footer."""


class Strip(NamedTuple):
    """Something as wide as the body, that is never cut."""

    height: float
    paint: Callable[[QPainter], None]
    """With its top left at the origin."""
    gap: float = 0
    """Above it, unless it is first on its page."""
    keeps: bool = False
    """It stays on the page of the next, if both fit on one."""
    heading: "Strip | None" = None
    """What is repeated above it, if it is first on its page."""


class Placed(NamedTuple):
    top: float
    strip: Strip


def _runs(strips: Iterable[Strip]) -> Iterable[list[Strip]]:
    """Strips that keep together. One that would outgrow a page is cut at its last gap, if that will do."""
    run: list[Strip] = []
    for strip in strips:
        if run and _height([*run, strip]) > HEIGHT:
            cuts = (i for i in reversed(range(1, len(run))) if run[i].gap)
            cut = next((i for i in cuts if _height([*run[i:], strip]) <= HEIGHT), len(run))
            yield run[:cut]
            run = run[cut:]
        run.append(strip)
        if not strip.keeps:
            yield run
            run = []
    if run:
        yield run


def _height(run: list[Strip]) -> float:
    return sum(strip.gap + strip.height for strip in run)


def paginated(strips: Iterable[Strip]) -> list[list[Placed]]:
    pages: list[list[Placed]] = [[]]
    top = 0.0
    for run in _runs(strips):
        progress.checkpoint()
        if pages[-1] and top + _height(run) > HEIGHT:
            pages.append([])
            top = 0
            if run[0].heading:
                run.insert(0, run[0].heading)
        for strip in run:
            if pages[-1]:
                top += strip.gap
            pages[-1].append(Placed(top, strip))
            top += strip.height
    return pages

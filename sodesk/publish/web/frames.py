"""A page at each position of its slider, as HTML. The script shows one of each set of frames, and computes nothing."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from sodesk.core import progress
from sodesk.drawing.qt.export import Sheet
from sodesk.pages.lessons.controls import Knob, knob_for, knobs_of
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Blocked, Page
from sodesk.pages.pin import compared
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.publish.markup import paragraph_html, table_html
from sodesk.publish.web.pictures import Pictures
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Control


class Frame(NamedTuple):
    page: Page
    verdict: str
    pictures: str
    words: str
    """Its remarks and its tables."""


class Frames(NamedTuple):
    frames: list[Frame]
    first: int = 0
    """The one that is shown until the slider is moved."""
    slider: str = ""

    def html(self, is_slide: bool) -> str:
        """On a slide, the remarks and the tables are folded away."""
        html = frame_set([frame.verdict for frame in self.frames], self.first, "verdict steady")
        html += self.slider + frame_set([frame.pictures for frame in self.frames], self.first, "pictures")
        if any(frame.words for frame in self.frames):
            words = frame_set([frame.words for frame in self.frames], self.first, "words")
            html += f"<details{'' if is_slide else ' open'}><summary>Details</summary>{words}</details>"
        return html


def frame_set(parts: Sequence[str], first: int, kind: str) -> str:
    """One part for each frame, or a single one if they are all alike."""
    if len(set(parts)) == 1:
        return f'<div class="{kind}"><div>{parts[0]}</div></div>'
    frames = (f"<div{'' if i == first else ' hidden'}>{part}</div>" for i, part in enumerate(parts))
    return f'<div class="{kind} frames">{"".join(frames)}</div>'


def _frame(page: Page, pinned: Page | None, pictures: Pictures) -> Frame:
    """Drawing a page may meet an obstacle that its verdict did not."""
    figures = ""
    try:
        shown = page.pictures if pictures.has_spares else page.main_pictures
        for title, picture in shown.items():
            ghost = pinned.pictures[title].scene if pinned and title in pinned.pictures else None
            figures += pictures.figure(
                Sheet(title, picture.scene, picture.size, ghost), picture.key, len(shown) == 1
            )
    except OBSTACLES as error:
        page = blocked_by(error)
    verdict = paragraph_html(page.problem if isinstance(page, Blocked) else page.headline, "headline")
    verdict += paragraph_html(page.detail, "detail")
    if pinned and pinned.verdict != page.verdict:
        verdict += paragraph_html(compared(pinned, page), "detail")
    words = "".join(paragraph_html(remark, "remark") for remark in page.printed_remarks)
    words += "".join(table_html(title, table) for title, table in page.tables.items())
    return Frame(page, verdict, figures, words)


def _slider(knob: Knob, stops: list[float], first: int) -> str:
    readings = frame_set([escape(knob.text(stop)) for stop in stops], first, "reading steady")
    return (
        f'<div class="slider"><span>{escape(knob.label)}</span>{readings}'
        f'<input type="range" min="0" max="{len(stops) - 1}" value="{first}" autocomplete="off"'
        f' aria-label="{escape(knob.label)}"></div>'
    )


def frames_of(subject: Subject, control: Control | None, pictures: Pictures, path: Path = ()) -> Frames:
    """Raises Fault if a fault blocks the page, or the control cannot be moved. `path` is where that stands."""
    page = subject.page()
    if isinstance(page, Blocked) and page.fault_path:
        raise page.as_fault()
    pinned = subject.pinned.page() if subject.pinned else None
    if control is None:
        return Frames([_frame(page, pinned, pictures)])
    knob = knob_for(control, knobs_of(subject, page), path)
    stops = knob.stops()
    first = stops.index(knob.now)
    frames = []
    for stop in progress.in_turn(stops):
        frames.append(_frame(page if stop == knob.now else knob.change(stop).page(), pinned, pictures))
    return Frames(frames, first, _slider(knob, stops, first))

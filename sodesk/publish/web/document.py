"""The whole web page, of a lesson or of one page. Nothing that a user wrote goes into its script."""

import base64
import hashlib
from html import escape
from importlib import resources

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.drawing.theme import LIGHT
from sodesk.pages.catalogue import find_item
from sodesk.pages.lessons.slides import LETTERS, Question, SlideContent, slide_from, steps_of
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Page
from sodesk.publish.markup import prose_html
from sodesk.publish.web.frames import frame_set, frames_of
from sodesk.publish.web.pictures import Pictures
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Control, Scenario

_COLOURS = ("paper", "panel", "ink", "soft", "rule", "accent", "tint", "fault")
_AS_IT_STOOD = '<p class="detail">These are the data as they stood when this page was made.</p>'
_NAVIGATION = (
    '<nav aria-label="Steps"><button id="back">Back</button><span id="count" aria-live="polite"></span>'
    '<button id="next">Next</button></nav>'
)


def _resource(name: str) -> str:
    return (resources.files("sodesk_resources") / "web" / name).read_text(encoding="utf-8")


def _document(title: str, kind: str, body: str) -> bytes:
    """Its policy lets it load nothing, and run no script but its own."""
    script = _resource("script.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    colours = "".join(f"--{name}:{LIGHT.colour(name)};" for name in _COLOURS)
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>:root{{{colours}}}\n{_resource('style.css')}</style></head>"
        f'<body class="{kind}"><header><h1>{escape(title)}</h1></header>\n{body}\n'
        f"<script>{script}</script></body></html>\n"
    ).encode()


def _asking(question: Question) -> str:
    choices = (
        f'<button class="choice"><b>{letter}</b><span>{prose_html(choice)}</span></button>'
        for letter, choice in zip(LETTERS, question.choices, strict=False)
    )
    return f'<div class="asking">{prose_html(question.text)}{"".join(choices)}</div>'


def _responses(question: Question, why: str) -> str:
    """One for each choice, and last the one for a question that is passed over."""
    verdicts = ""
    for chosen in [*range(len(question.choices)), None]:
        kind = ""
        if chosen is not None and question.answer is not None:
            kind = "right" if chosen == question.answer else "wrong"
        hidden = "" if chosen is None else " hidden"
        verdicts += f'<p class="told {kind}"{hidden}>{prose_html(question.response(chosen))}</p>'
    is_empty = question.answer is None and not question.why
    return f'<div class="response"{" hidden" if is_empty else ""}>{verdicts}{why}</div>'


def _story(slides: list[SlideContent], first: int) -> str:
    """Its text and its reason follow the slider, if they quote figures."""
    texts = {text: prose_html(text) for text in {slide.text for slide in slides}}
    telling = frame_set([texts[slide.text] for slide in slides], first, "text steady")
    question = slides[first].question
    if question is None:
        return f'<div class="telling">{telling}</div>'
    reasons = [prose_html(slide.question.why) for slide in slides if slide.question]
    responses = _responses(question, frame_set(reasons, first, "why steady"))
    return f'{_asking(question)}<div class="telling">{responses}{telling}</div>'


def lesson_web_page(scenario: Scenario, name: str) -> bytes:
    """Raises Fault if the lesson, or a page that it shows, has one."""
    start_qt()
    steps = steps_of(scenario, name)
    if not steps:
        raise Fault(("lessons", name), "it has no steps yet")
    pictures = Pictures(has_spares=False)
    sections = []
    page_before = None
    for index, step in progress.in_turn(list(enumerate(steps))):
        pages: list[Page | None] = [None]
        first = 0
        shown = ""
        if step.subject:
            path = ("lessons", name, "steps", index, "control")
            frames = frames_of(step.subject, step.model.control, pictures, path)
            pages = [frame.page for frame in frames.frames]
            first = frames.first
            note = _AS_IT_STOOD if step.model.live else ""
            shown = f'<div class="page">{frames.html(is_slide=True)}{note}</div>'
        asked_over = pages[first] if step.covers_verdict else page_before
        story = _story([slide_from(step, page, asked_over) for page in pages], first)
        kind = "step" if step.covers_verdict else "step prediction"
        sections.append(
            f'<section class="{kind}" aria-label="Step {index + 1}"><div class="story" tabindex="-1">{story}</div>'
            f"{shown}</section>"
        )
        page_before = pages[first]
    dashes = f'<div id="dashes" aria-hidden="true">{"".join("<i></i>" for _ in steps)}</div>'
    body = "\n".join([dashes, "<main>", *sections, "</main>", _NAVIGATION])
    return _document(scenario.title or name, "lesson", body)


def page_web_page(subject: Subject, control: Control | None = None) -> bytes:
    """Raises Fault if the page has one, or if the control cannot be moved."""
    start_qt()
    kind, name = find_item(subject.scenario, subject.view.selected)
    title = f"{name}: {kind.left_on(subject.view.settings).title}"
    frames = frames_of(subject, control, Pictures(has_spares=True))
    return _document(
        title,
        "single",
        f'<main><section><div class="page">{frames.html(is_slide=False)}</div></section></main>',
    )

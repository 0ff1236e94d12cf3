"""The whole web page, of a lesson or of one page. Nothing that a user wrote goes into its script."""

import json

from sodesk.core import progress
from sodesk.drawing.fonts import start_qt
from sodesk.pages.catalogue import find_item
from sodesk.pages.lessons.slides import Question, SlideContent, choice_label, slide_from, steps_to_export
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Page
from sodesk.publish.markup import prose_html
from sodesk.publish.web.frames import frame_set, frames_of
from sodesk.publish.web.pictures import Pictures
from sodesk.publish.web.shell import html_document
from sodesk.scenario.models import Control, Scenario

_RESOURCES = ("style.css", "script.js")
_TOLD = {True: "right", False: "wrong", None: ""}
_AS_IT_STOOD = '<p class="detail">These are the data as they stood when this page was made.</p>'
_NAVIGATION = (
    '<nav aria-label="Steps"><button id="back">Back</button><span id="count" aria-live="polite"></span>'
    '<button id="next">Next</button></nav>'
)


def _entry(question: Question) -> str:
    """Where a figure is typed. The script only looks whether it lies in one of the ranges."""
    if not question.precision:
        return ""
    ranges = json.dumps(question.figure.right_ranges() if question.figure else None)
    return (
        f'<form class="entry" data-right="{ranges}"><input required autocomplete="off"'
        ' aria-label="Your answer" placeholder="Your answer"><button>Check</button></form>'
        f'<p class="detail">{question.precision}</p>'
    )


def _asking(question: Question) -> str:
    choices = (
        f'<button class="choice"><b>{choice_label(position)}</b><span>{prose_html(choice)}</span></button>'
        for position, choice in enumerate(question.choices)
    )
    return f'<div class="asking">{prose_html(question.text)}{"".join(choices)}{_entry(question)}</div>'


def _responses(question: Question, why: str) -> str:
    """One for each choice, or for a right and a wrong figure, and last the one for a question that is passed over."""
    judgements = [True, False] if question.figure else map(question.is_right, range(len(question.choices)))
    verdicts = ""
    for is_right in judgements:
        verdicts += f'<p class="told {_TOLD[is_right]}" hidden>{prose_html(question.response(is_right))}</p>'
    verdicts += f'<p class="told">{prose_html(question.response(None))}</p>'
    is_empty = not question.response(None) and not question.why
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
    steps = steps_to_export(scenario, name)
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
        if step.follows_data:
            kind += " measured"
        if step.hides_picture:
            kind += " blind"
        sections.append(
            f'<section class="{kind}" aria-label="Step {index + 1}"><div class="story" tabindex="-1">{story}</div>'
            f"{shown}</section>"
        )
        page_before = pages[first]
    dashes = f'<div id="dashes" aria-hidden="true">{"".join("<i></i>" for _ in steps)}</div>'
    body = "\n".join([dashes, "<main>", *sections, "</main>", _NAVIGATION])
    return html_document(scenario.title or name, "lesson", body, *_RESOURCES)


def page_web_page(subject: Subject, control: Control | None = None) -> bytes:
    """Raises Fault if the page has one, or if the control cannot be moved."""
    start_qt()
    kind, name = find_item(subject.scenario, subject.view.selected)
    title = f"{name}: {kind.left_on(subject.view.settings).title}"
    frames = frames_of(subject, control, Pictures(has_spares=True))
    body = f'<main><section><div class="page">{frames.html(is_slide=False)}</div></section></main>'
    return html_document(title, "single", body, *_RESOURCES)

"""What a slide is: a step's page, and its words with the figures filled in. It needs no Qt.

The window and every export of a lesson show these.
"""

import re
from contextlib import suppress
from string import ascii_uppercase
from typing import NamedTuple

from sodesk.drawing.prose import INSET, Prose
from sodesk.pages.catalogue import find_item
from sodesk.pages.lessons.answers import AskedFigure, asked_figure, precision_wanted, right_choice
from sodesk.pages.lessons.given import shown_data
from sodesk.pages.lessons.setting import setting_of
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.lessons.texts import mistakes_in, prose_of
from sodesk.pages.page import Page
from sodesk.scenario.faults import Fault
from sodesk.scenario.lessons.steps import compile_lesson, step_views
from sodesk.scenario.models import LessonStep, Scenario

_COUNT_QUOTED = "{{the count of "
_OPENINGS = {True: "✓ Right:", False: "✗ Not quite. The answer is", None: "The answer is"}


def choice_label(position: int) -> str:
    """Its letter, or its number once the letters have run out."""
    return ascii_uppercase[position] if position < len(ascii_uppercase) else str(position + 1)


class Step(NamedTuple):
    """A step with what it looks at. None of its pages has been computed."""

    model: LessonStep
    subject: Subject | None
    asked_over: Subject | None
    """That of the step before if the question is a prediction, and otherwise `subject` itself."""
    text: str
    """The scenario's notes stand in on a step that has neither a text nor a page."""
    data: tuple[str, ...] = ()
    """Paragraphs that go before its question, which could not be answered without them."""

    @property
    def covers_verdict(self) -> bool:
        """While its question is asked, the page shows its pictures alone, since its words would answer."""
        return self.asked_over is self.subject

    @property
    def hides_picture(self) -> bool:
        """While its question is asked, since a picture often has the answer written on it."""
        wanted = self.follows_data if self.model.hide_picture is None else self.model.hide_picture
        return wanted and self.covers_verdict and bool(self.model.question)

    @property
    def follows_data(self) -> bool:
        """Its answer is read from its page, and so is right for any data."""
        return bool(self.model.question and (self.model.figure or self.model.answer_if))

    @property
    def asked_for(self) -> list[str]:
        """The names of the figures that its answer is read from."""
        return re.findall(r"\{\{(.*?)\}\}", " ".join([self.model.figure, *self.model.answer_if.values()]))

    @property
    def is_worked_out(self) -> bool:
        """Its answer is to be worked out from what the question states."""
        return self.follows_data and self.hides_picture


class Question(NamedTuple):
    text: Prose
    choices: tuple[Prose, ...]
    answer: int | None
    """A position among the choices."""
    why: Prose
    figure: AskedFigure | None = None
    precision: str = ""
    """How near a figure must be. It is empty unless the question asks for one."""

    def is_right(self, reply: float | None) -> bool | None:
        """`reply` is a choice's position, or a figure. None stands for no reply, and for no answer to judge it by."""
        if reply is None:
            return None
        if self.figure:
            return self.figure.accepts(reply)
        return None if self.answer is None else reply == self.answer

    def response(self, is_right: bool | None) -> Prose:
        """`is_right` is None if the question was passed over."""
        opening = _OPENINGS[is_right]
        if self.figure:
            return Prose(f"{opening} {INSET}", (self.figure.text,))
        if self.answer is None:
            return Prose()
        return self.choices[self.answer].between(f"{opening} “", "”")


class SlideContent(NamedTuple):
    text: Prose
    question: Question | None
    page: Page | None
    question_page: Page | None
    """The page that the question is asked over."""


def _is_prediction(step: LessonStep, subject: Subject | None, before: Subject | None) -> bool:
    if step.predict is not None:
        return step.predict
    if subject is None or before is None or step.live or before.view.selected != step.show:
        return subject is None
    kind = find_item(subject.scenario, step.show).kind
    return kind.left_on(before.view.settings) is kind.left_on(subject.view.settings)


def with_data(step: Step, subject: Subject | None, *, is_listed: bool = False) -> Step:
    """A question on data that hides their picture states those of `subject`, and their setting.

    The data are left out if they are listed elsewhere, or if it quotes or asks for a count.
    """
    is_told = is_listed or _COUNT_QUOTED in step.model.question + step.model.figure
    if subject and step.is_worked_out:
        with suppress(Fault):  # which its page shows
            data = () if is_told else shown_data(subject, step.asked_for)
            return step._replace(data=(*data, *setting_of(subject)))
    return step


def steps_of(scenario: Scenario, lesson: str) -> list[Step]:
    """Raises Fault if the lesson has one."""
    states = compile_lesson(scenario, lesson)[1:]
    steps = []
    before = None
    for step, state, view in zip(
        scenario.lessons[lesson].steps, states, step_views(scenario, lesson), strict=True
    ):
        subject = Subject(state, view) if step.show else None
        asked_over = before if _is_prediction(step, subject, before) else subject
        text = step.text or ("" if step.show else state.notes)
        steps.append(with_data(Step(step, subject, asked_over, text), subject))
        before = subject
    return steps


def steps_to_export(scenario: Scenario, lesson: str) -> list[Step]:
    """Raises Fault if the lesson has one, or is empty."""
    steps = steps_of(scenario, lesson)
    if not steps:
        raise Fault(("lessons", lesson), "it has no steps yet")
    return steps


def _question_markdown(question: str) -> str:
    """Its last paragraph is the question proper, and is made bold. Any before it set the scene."""
    scene, _, asked = question.strip().rpartition("\n\n")
    return f"{scene}\n\n{asked}" if "**" in asked or "$$" in asked else f"{scene}\n\n**{asked.strip()}**"


def _terms(step: Step, page: Page) -> str:
    """The page's settings, and what is meant by the figures that are asked for."""
    asked = " ".join(step.asked_for)
    meanings = (meaning for name, meaning in page.definitions.items() if name in asked)
    return " ".join([page.terms, *meanings]).strip()


def _question_text(step: Step, page: Page | None) -> Prose:
    asked = prose_of(_question_markdown(step.model.question), page, is_markdown=True)
    terms = _terms(step, page) if page and step.is_worked_out else ""
    stated = (*step.data, terms) if terms else step.data
    source = "\n\n".join([*(INSET for _ in stated), asked.source])
    return Prose(source, (*stated, *asked.insets), is_markdown=True)


def _question(step: Step, page: Page | None, question_page: Page | None) -> Question:
    model = step.model
    answer = None
    figure = None
    with suppress(Fault):  # the author is told by `mistakes_on`
        answer = right_choice(model, page)
        figure = asked_figure(model, page) if page else None
    return Question(
        _question_text(step, question_page),
        tuple(prose_of(choice) for choice in model.choices),
        answer,
        prose_of(model.why, page),
        figure,
        precision_wanted(model) if model.figure else "",
    )


def slide_from(step: Step, page: Page | None, question_page: Page | None) -> SlideContent:
    """With the figures of these pages, which a drag or a control may have taken away from the step's own."""
    question = _question(step, page, question_page) if step.model.question else None
    return SlideContent(prose_of(step.text, page, is_markdown=True), question, page, question_page)


def slide_of(step: Step) -> SlideContent:
    """For one of `steps_of`. It takes as long as the step's page."""
    page = step.subject.page() if step.subject else None
    question_page = page
    if step.model.question and not step.covers_verdict:
        question_page = step.asked_over.page() if step.asked_over else None
    return slide_from(step, page, question_page)


def mistakes_on(step: Step, slide: SlideContent) -> list[str]:
    """For the author: the figures that are missing, the formulas that cannot be set, and why there is no answer."""
    model = step.model
    texts = [(step.text, slide.page), (model.why, slide.page), (model.question, slide.question_page)]
    texts += [(choice, None) for choice in model.choices]
    mistakes = [mistake for text, page in texts for mistake in mistakes_in(text, page)]
    if slide.page and step.follows_data:
        try:
            right_choice(model, slide.page)
            asked_figure(model, slide.page)
        except Fault as fault:
            mistakes.append(fault.sentence)
    return list(dict.fromkeys(mistakes))

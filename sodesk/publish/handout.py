"""A lesson on paper: a handout with room to answer, or its answer key."""

from collections.abc import Iterator, Sequence

from sodesk.drawing.prose import Prose
from sodesk.pages.lessons.homework import Task, tasks_of
from sodesk.pages.lessons.slides import Question, Step, choice_label, steps_to_export
from sodesk.pages.page import Blocked, Page, Table
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.publish.blocks import (
    Block,
    Figure,
    Heading,
    Paragraph,
    Publication,
    Room,
    TitledTable,
    Together,
)
from sodesk.publish.pdf.document import pdf_of
from sodesk.scenario.models import Scenario

_TALLEST = 250
"""Pixels of a picture, so that two steps fit on a page."""
_REASON_LINES = 3
_WORKING_LINES = 5
_MOST_ROWS = 30
"""A longer table is left to the picture."""
_BOXES = {False: "☐", True: "☑"}


def _pictures(page: Page | None) -> list[Block]:
    """Drawing a page may meet an obstacle that its verdict did not."""
    try:
        return [
            Figure(title, picture.scene, min(picture.size[1], _TALLEST), picture.key)
            for title, picture in (page.main_pictures.items() if page else ())
        ]
    except OBSTACLES as error:
        return [Paragraph(blocked_by(error).problem, "aside")]


def _whole_page(page: Page | None) -> Iterator[Block]:
    if page is None:
        return
    yield Paragraph(page.problem if isinstance(page, Blocked) else page.headline, "answer")
    yield Paragraph(page.detail, "aside")
    yield from _pictures(page)
    for title, table in page.tables.items():
        if len(table.rows) <= _MOST_ROWS:
            yield TitledTable(title, table)


def _choices(question: Question, ticked: int | None) -> Iterator[Prose]:
    for position, choice in enumerate(question.choices):
        yield choice.between(f"{_BOXES[position == ticked]}  {choice_label(position)}.  ", "")


def _asked(task: Task, question: Question, has_picture: bool) -> Iterator[Block]:
    """As a slide asks it. The step's text and verdict would answer, and are left out."""
    yield question.text
    if has_picture:
        yield from _pictures(task.slide.question_page)
    yield from _choices(question, None)
    if question.choices:
        yield Room("Why?", _REASON_LINES)
    elif question.precision:
        yield Room("Your working", _WORKING_LINES)
        yield Room(f"Your answer. {question.precision}.", 1)
    else:
        yield Room("Your answer", _WORKING_LINES)


def _answered(question: Question) -> Iterator[Block]:
    yield question.text
    yield from _choices(question, question.answer)
    if figure := question.figure:
        yield Paragraph(f"The answer is {figure.text}. Accept {figure.range_text}.", "answer")
    elif question.precision:
        yield Paragraph("With these data the page has no such figure.", "aside")
    yield question.why


def _needs_picture(step: Step, before: Step | None) -> bool:
    """A prediction does not repeat the picture that stands just above it, nor show one that answers the question there."""
    if step.covers_verdict or before is None:
        return not step.hides_picture
    is_printed = not before.model.question or before.covers_verdict
    is_repeat = is_printed and step.asked_over is before.subject
    return not (is_repeat or before.follows_data or before.hides_picture)


def step_blocks(tasks: Sequence[Task], *, is_key: bool = False) -> Iterator[Block]:
    before = None
    for number, task in enumerate(tasks, 1):
        question = task.slide.question
        blocks: list[Block] = [Heading(f"Step {number}: a question" if question else f"Step {number}", 2)]
        if task.data:
            blocks.append(TitledTable("", Table(["Your own data"], [[line] for line in task.data])))
        if task.is_example:
            blocks.append(Paragraph("This step has the lesson’s data, and not your own.", "aside"))
        if question and not is_key:
            yield Together([*blocks, *_asked(task, question, _needs_picture(task.step, before))])
        else:
            yield Together([*blocks, *(_answered(question) if question else ()), task.slide.text])
            yield from _whole_page(task.slide.page)
        before = task.step


def handout_pdf(scenario: Scenario, name: str, *, is_key: bool = False) -> bytes:
    """Raises Fault if the lesson, or a page that it shows, has one."""
    tasks = tasks_of(steps_to_export(scenario, name), ("lessons", name))
    opening = [] if is_key else [Room("Name", 1)]
    blocks = [*opening, *step_blocks(tasks, is_key=is_key)]
    return pdf_of(Publication(scenario.title or name, "Answer key" if is_key else "Handout", blocks))

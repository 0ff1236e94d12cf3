"""A lesson as homework: a version for each student, with the answers that are right for that student's data.

A question whose answer is read from its page is asked of the student's own data. One with a fixed answer holds only
for the lesson's, and so is the same for everyone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from sodesk import words
from sodesk.core import progress
from sodesk.pages.beliefs.calculus import CALCULUS, CalculusPage
from sodesk.pages.lessons.aliases import aliases_for, steps_with_aliases, with_aliases
from sodesk.pages.lessons.answers import asked_figure, right_choice
from sodesk.pages.lessons.closing import Closing, closing_question, last_question
from sodesk.pages.lessons.given import given_numbers, given_texts
from sodesk.pages.lessons.slides import SlideContent, Step, slide_from, slide_of, steps_to_export, with_data
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.lessons.wording import first_false
from sodesk.pages.page import Blocked, Page
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.lessons.own_data import OwnData
from sodesk.scenario.lessons.steps import compile_lesson
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.formulas import variables_of

_DRAWS = 30
"""For one student, in search of data that are nobody else's and that give every question an answer."""
_SAMPLES = 5
"""Versions that are tried, to see which figure depends on the data."""
_NOTHING_TO_DRAW = (
    "no step has data that could differ between students. Show a belief with observations, or give a variable"
    " a range (under Homework in the lesson's panel, or `vary` in the file)"
)


class Assignment(NamedTuple):
    students: Sequence[str]
    seed: int = 1
    is_together: bool = False
    """All the versions are in one PDF, for printing."""


class Task(NamedTuple):
    """A step as it is printed."""

    step: Step
    slide: SlideContent
    data: tuple[str, ...] = ()
    """A line for each thing that is the student's own."""
    is_example: bool = False
    """It has the lesson's data, which are not the student's."""


class Version(NamedTuple):
    student: str
    tasks: list[Task]

    @property
    def data(self) -> tuple[tuple[str, ...], ...]:
        return tuple(task.data for task in self.tasks)


def may_have_own_data(step: Step) -> bool:
    """A fixed answer might be wrong for them."""
    return step.subject is not None and (step.follows_data or step.model.answer is None)


def has_own_data(step: Step) -> bool:
    wanted = step.follows_data if step.model.own_data is None else step.model.own_data
    return wanted and may_have_own_data(step)


def _with_range_held(step: Step) -> Step:
    """The default range of Calculus follows the data, yet names a figure. So every student gets the lesson's."""
    subject = step.subject
    if subject is None or subject.view.settings.get("page") != CALCULUS.id:
        return step
    page = subject.page()
    if not isinstance(page, CalculusPage):
        return step
    held = subject._replace(view=subject.view.with_settings(range=list(page.range)))
    return step._replace(subject=held, asked_over=held if step.covers_verdict else step.asked_over)


def _with_own_data(
    subject: Subject, own: OwnData, may_begin: bool, asked_for: Sequence[str] = ()
) -> tuple[Subject, tuple[str, ...]]:
    """And the lines that state them. A pin is of the lesson's data, and so is left out."""
    edits = own.edits(subject.scenario, subject.items(), may_begin=may_begin)
    changed = Subject(apply(subject.scenario, edits), subject.view.model_copy(update={"pinned": None}))
    items = dict.fromkeys(edit.path[:2] for edit in edits)
    return changed, given_texts(changed, list(items), asked_for)


def _task(step: Step, data: tuple[str, ...] = ()) -> Task:
    """Raises Fault if its page is blocked by one."""
    slide = slide_of(step)
    if isinstance(slide.page, Blocked) and slide.page.fault_path:
        raise slide.page.as_fault()
    return Task(step, slide, data)


def _check_answers(tasks: Sequence[Task]) -> None:
    for number, (step, slide, *_) in enumerate(tasks, 1):
        if slide.page and step.follows_data:
            try:
                right_choice(step.model, slide.page)
                asked_figure(step.model, slide.page)
            except Fault as fault:
                raise Fault((), f"on step {number}, {fault}") from None


def _own_task(step: Step, own: OwnData) -> Task:
    assert step.subject
    subject, data = _with_own_data(step.subject, own, step.model.live, step.asked_for)
    asked_over: Subject | None = subject
    if not step.covers_verdict:
        asked_over = step.asked_over and _with_own_data(step.asked_over, own, may_begin=False)[0]
    own_step = step._replace(subject=subject, asked_over=asked_over, data=())
    return _task(with_data(own_step, subject, is_listed=True), data)


def tasks_of(steps: Sequence[Step], path: Path) -> list[Task]:
    """With the lesson's own data. `path` is the lesson's, for a fault."""
    tasks = []
    for index, step in progress.in_turn(list(enumerate(steps))):
        try:
            tasks.append(_task(step))
        except Fault as fault:
            raise Fault((*path, "steps", index), str(fault)) from None
    return tasks


def _sample_pages(own: OwnData, subject: Subject) -> list[Page]:
    samples = (replace(own, seed=str(i)) for i in range(_SAMPLES))
    return [_with_own_data(subject, each, may_begin=True)[0].page() for each in samples]


def _check_wording(step: Step, own: OwnData, path: Path) -> None:
    """Words that spell out the lesson's data, or a figure that follows from them, would be false for the student's."""
    assert step.subject
    edits = own.edits(step.subject.scenario, step.subject.items(), may_begin=False)
    if not edits:
        return
    drawn = {number for edit in edits for number in given_numbers(step.subject.scenario, edit.path[:2])}
    if spelt := first_false(step.model, drawn, step.subject.page(), _sample_pages(own, step.subject)):
        raise Fault(
            (*path, spelt.key),
            f"it says {spelt.text}, as the lesson's data do, but each student's will differ. Quote the figure, or"
            " leave it out. If it means something else, write it in words",
        )


def _check_ranges(own: OwnData, states: Sequence[Scenario], path: Path) -> None:
    variables = {variable for state in states for variable in state.variables}
    if missing := own.ranges.keys() - variables:
        raise Fault((*path, "vary"), unknown("variable", min(missing), variables))
    for variable in own.ranges:
        if any(variables_of(state).unknowns_behind([variable]) for state in states):
            raise Fault(
                (*path, "vary", variable), "it is uncertain, so a student can be given no value for it"
            )


def _shared_task(step: Step, own: OwnData) -> Task:
    """It is marked if it shows data in place of which a student has their own."""
    is_other = step.subject and own.edits(step.subject.scenario, step.subject.items(), may_begin=False)
    return _task(step)._replace(is_example=bool(is_other))


@dataclass(frozen=True)
class Homework:
    title: str
    shared: list[Task]
    """The lesson's steps, up to its last question."""
    own: OwnData
    """With the seed of the whole class."""
    closing: Closing | None
    """The question that is added to a lesson none of whose own is asked of the student's data."""

    @classmethod
    def of(cls, scenario: Scenario, name: str, seed: int) -> "Homework":
        """Raises Fault if the lesson has one, or has nothing that could differ between students."""
        path = ("lessons", name)
        steps = [_with_range_held(step) for step in steps_to_export(scenario, name)]
        states = compile_lesson(scenario, name)
        if aliases := aliases_for(scenario.lessons[name], states):
            steps = steps_with_aliases(steps, aliases)
            states = [with_aliases(state, aliases) for state in states]
        own = OwnData(str(seed), states[1:], scenario.lessons[name].vary)
        _check_ranges(own, states, path)
        is_any_own = False
        for index, step in enumerate(steps):
            if step.subject and has_own_data(step):
                _check_wording(step, own, (*path, "steps", index))
                is_any_own |= bool(
                    step.model.question and _with_own_data(step.subject, own, step.model.live)[1]
                )
        closing = None
        if not is_any_own:
            closing = closing_question(steps, partial(_sample_pages, own))
            if closing is None:
                raise Fault(path, _NOTHING_TO_DRAW)
        steps = steps[: max(last_question(steps), closing.steps_needed if closing else 0)]
        shared = [
            Task(step, slide_from(step, None, None)) if has_own_data(step) else _shared_task(step, own)
            for step in steps
        ]
        return cls(scenario.title or name, shared, own, closing)

    @property
    def about(self) -> str:
        """For the teacher: what will differ between students."""
        if self.closing:
            means = (
                "A calculator will do." if self.closing.is_by_hand else "Students may need sodesk for that."
            )
            return (
                "None of this lesson’s questions follows the data, so they are the same for everyone. One is added,"
                f" for each student’s own data: find {self.closing.step.model.question}. {means}"
            )
        numbers = [str(number) for number, task in enumerate(self.shared, 1) if has_own_data(task.step)]
        steps = f"{'steps' if len(numbers) > 1 else 'step'} {words.listed(numbers, most=len(numbers))}"
        return f"Each student has their own data and answers on {steps}. Any other step is the same for everyone."

    def _drawn(self, student: str, own: OwnData) -> Version:
        tasks = [_own_task(task.step, own) if has_own_data(task.step) else task for task in self.shared]
        if self.closing:
            task = _own_task(self.closing.step, own)
            assert task.slide.question
            question = task.slide.question._replace(text=self.closing.text)
            tasks.append(task._replace(slide=task.slide._replace(question=question)))
        _check_answers(tasks)
        return Version(student, tasks)

    def _version(self, student: str, taken: set[object]) -> Version:
        """Where the data allow too few versions, it may be another student's too."""
        version = None
        failure = None
        for draw in range(_DRAWS):
            progress.checkpoint()
            try:
                version = self._drawn(student, replace(self.own, seed=repr((self.own.seed, student, draw))))
            except Fault as fault:
                failure = fault
                continue
            if version.data not in taken:
                break
        if version is None:
            raise Fault((), f"no version could be made for “{student}”: {failure}")
        return version

    def versions(self, students: Sequence[str]) -> Iterator[Version]:
        """For names that all differ. One that is added at the end changes nobody else's."""
        taken: set[object] = set()
        for student in progress.in_turn(students):
            version = self._version(student, taken)
            taken.add(version.data)
            yield version

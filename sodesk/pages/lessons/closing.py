"""The question that is added to homework when none of the lesson's own is asked of the student's data."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sodesk.core import progress
from sodesk.core.numbers import Estimate
from sodesk.drawing.prose import INSET, Prose
from sodesk.pages.catalogue import find_item
from sodesk.pages.lessons.answers import DIGITS_WANTED
from sodesk.pages.lessons.setting import prior_sentence
from sodesk.pages.lessons.slides import Step
from sodesk.pages.lessons.subject import Subject
from sodesk.pages.page import Page
from sodesk.scenario.edits import apply, free_name, rename_item
from sodesk.scenario.lessons.quotes import quote_of
from sodesk.scenario.models import Belief, LessonStep, Scenario
from sodesk.scenario.view import ViewState

_VARIED_ENOUGH = 3
"""Different values among the versions that are tried."""
_SHOWING_THE_TREE = ("tree", "fold-back")
_ESTIMATE = "the probability of "
_GO_BACK = "Go back to step {}, and use your own data in place of any there."


class Closing(NamedTuple):
    step: Step
    text: Prose
    is_by_hand: bool
    """A pencil and a calculator will do."""
    steps_needed: int
    """So many of the lesson's must be printed, since it sends the student back to the last of those."""


class _Candidate(NamedTuple):
    subject: Subject
    opening: str
    is_by_hand: bool
    steps_needed: int = 0
    prefix: str = ""
    """Of the names of the figures that may be asked for."""


def _beliefs_of(subject: Subject) -> dict[str, Belief]:
    return {
        str(name): subject.scenario.beliefs[str(name)]
        for section, name in subject.items()
        if section == "beliefs"
    }


def _updates_by_hand(belief: Belief) -> bool:
    """By adding counts to weights, or by Bayes' rule over a few known probabilities."""
    if belief.change or belief.interval or belief.constraints:
        return False
    return all(each.known for each in belief.mixture or ())


def _folds_by_hand(subject: Subject) -> bool:
    """Its picture must show the payoffs."""
    kind = find_item(subject.scenario, subject.view.selected).kind
    if subject.path[0] != "trees" or kind.left_on(subject.view.settings).id not in _SHOWING_THE_TREE:
        return False
    has_amounts = any(section == "amounts" for section, _ in subject.items())
    return not has_amounts and all(map(_updates_by_hand, _beliefs_of(subject).values()))


def last_question(steps: Sequence[Step]) -> int:
    """Its number, counting from 1. If none asks anything, that of the last step."""
    return max((number for number, step in enumerate(steps, 1) if step.model.question), default=len(steps))


def _is_printed(step: Step) -> bool:
    """Whether a student's sheet has its own picture."""
    return not step.model.question or (step.covers_verdict and not step.hides_picture)


def _estimate_of(scenario: Scenario, name: str) -> Subject:
    """A group's member is often named after a classmate, who should not be on every sheet with made-up data."""
    if any(name in group.members for group in scenario.groups.values()):
        neutral = free_name("your sample", scenario.beliefs)
        scenario = apply(scenario, rename_item(scenario, "beliefs", name, neutral))
        name = neutral
    return Subject(scenario, ViewState(selected=f"beliefs.{name}"))


def _candidates(steps: Sequence[Step]) -> Iterator[_Candidate]:
    """The best first: a tree to fold, a belief to update, and then any page.

    Later steps come before earlier ones, but for those after the last question, which tend to give its answer away.
    """
    numbered = [(number, step.subject) for number, step in enumerate(steps, 1) if step.subject][::-1]
    numbered.sort(key=lambda each: each[0] > last_question(steps))
    printed = [(number, subject) for number, subject in numbered if _is_printed(steps[number - 1])]
    for number, subject in printed:
        if _folds_by_hand(subject):
            yield _Candidate(subject, _GO_BACK.format(number), is_by_hand=True, steps_needed=number)
    for _, subject in numbered:
        for name, belief in _beliefs_of(subject).items():
            if _updates_by_hand(belief):
                yield _Candidate(
                    _estimate_of(subject.scenario, name),
                    "Think of the next observation, after your own.",
                    is_by_hand=True,
                    prefix=_ESTIMATE,
                )
    for number, subject in printed or numbered:
        yield _Candidate(
            subject, f"{_GO_BACK.format(number)} You may use sodesk.", is_by_hand=False, steps_needed=number
        )


def _figure_variety(pages: Sequence[Page]) -> Iterator[tuple[str, int]]:
    """Each of the verdict's figures that all the pages have, and how many different answers it has on them."""
    every_page = [page.all_figures for page in pages]
    for name in pages[0].figures:
        found = [figures[name] for figures in every_page if name in figures]
        if len(found) == len(pages):
            values = {
                f"{each.value if isinstance(each, Estimate) else each:.{DIGITS_WANTED}g}" for each in found
            }
            yield name, min(len(values), _VARIED_ENOUGH)


def _asking_for(figure: str, candidate: _Candidate) -> Closing:
    """It states the priors, without which the data give no answer."""
    subject = candidate.subject
    beliefs = _beliefs_of(subject) if candidate.is_by_hand else {}
    priors = [prior_sentence(name, belief) for name, belief in beliefs.items()]
    model = LessonStep(show=subject.view.selected, live=True, question=figure, figure=quote_of(figure))
    setting = " ".join([candidate.opening, *priors])
    text = Prose(f"{INSET}\n\n**Find {INSET}.**", (setting, figure), is_markdown=True)
    return Closing(Step(model, subject, None, ""), text, candidate.is_by_hand, candidate.steps_needed)


def closing_question(steps: Sequence[Step], versions: Callable[[Subject], list[Page]]) -> Closing | None:
    """On the figure that other data change most often. One that needs sodesk is the last resort."""
    closing = None
    most = 1
    for candidate in _candidates(steps):
        if most == _VARIED_ENOUGH or (closing and closing.is_by_hand and not candidate.is_by_hand):
            break
        progress.checkpoint()
        for name, variety in _figure_variety(versions(candidate.subject)):
            if variety > most and name.startswith(candidate.prefix):
                most = variety
                closing = _asking_for(name, candidate)
    return closing

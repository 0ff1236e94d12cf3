"""An item at a glance, for the Overview and the gallery: its kind, what it uses, its answer and its picture."""

from collections import Counter
from typing import NamedTuple

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.catalogue import SECTIONS, kind_of
from sodesk.pages.types import OBSTACLES, blocked_by
from sodesk.scenario.lessons.steps import compile_lesson
from sodesk.scenario.models import Lesson, Scenario
from sodesk.scenario.uses import used_by

_MOST_NAMED = 3
"""Of the items of one kind that a card lists by name. More are counted."""
_LONG_SECTION = 9
_LONGEST_NAME = 24
"""Characters of an item's own name in its card's headline. The card's title has it already."""


class Answer(NamedTuple):
    about: str
    """Such as "RUN · uses coin, cautious"."""
    verdict: str
    """Or why there is none."""
    headline: str
    """Its first line, for where there is little room."""
    scene: Scene | None = None
    is_fault: bool = False


def card_addresses(scenario: Scenario) -> list[str]:
    """In the sidebar's order, but that a long section goes last: a search's 200 beliefs would bury the search.

    A group's card stands for its members.
    """
    members = {f"beliefs.{member}" for group in scenario.groups.values() for member in group.members}
    sections = sorted(
        (*SECTIONS, "lessons"), key=lambda section: len(scenario.section(section)) > _LONG_SECTION
    )
    addresses = (f"{section}.{name}" for section in sections for name in scenario.section(section))
    return [address for address in addresses if address not in members]


def kind_text(address: str) -> str:
    section = address.partition(".")[0]
    return ("lesson" if section == "lessons" else SECTIONS[section].noun).upper()


def _kind_and_uses(scenario: Scenario, address: str) -> str:
    section, _, name = address.partition(".")
    used = used_by(scenario, section, name)
    parts = []
    for used_section, count in Counter(each for each, _ in used).items():
        if count > _MOST_NAMED:
            parts.append(f"{count:,} {SECTIONS[used_section].heading.lower()}")
        else:
            parts += [used_name for each, used_name in used if each == used_section]
    return f"{kind_text(address)} · uses {', '.join(parts)}" if parts else kind_text(address)


def thumbnail_of(scenario: Scenario, address: str) -> Scene | None:
    """The picture that stands for an item. A lesson's is that of the last step that has one."""
    section, _, name = address.partition(".")
    if section == "lessons":
        after_each = zip(scenario.lessons[name].steps, compile_lesson(scenario, name)[1:], strict=True)
        shown = [(state, step.show) for step, state in after_each if step.show]
        return thumbnail_of(*shown[-1]) if shown else None
    thumbnail = kind_of(section).thumbnail
    return thumbnail(scenario, name) if thumbnail else None


def lesson_summary(lesson: Lesson) -> str:
    """It gives no answer away."""
    if not lesson.steps:
        return "No steps yet."
    steps = words.counted(len(lesson.steps), "step")
    questions = sum(1 for step in lesson.steps if step.question)
    return f"{steps}, with {words.counted(questions, 'question')}." if questions else f"{steps}."


def answer_of(scenario: Scenario, address: str) -> Answer:
    """With its picture ready to paint. It may take as long as the item's first page."""
    section, _, name = address.partition(".")
    about = _kind_and_uses(scenario, address)
    try:
        if section == "lessons":
            verdict = lesson_summary(scenario.lessons[name])
        else:
            verdict = kind_of(section).verdict(scenario, name)
        scene = thumbnail_of(scenario, address)
    except OBSTACLES as error:
        blocked = blocked_by(error, scenario)
        return Answer(about, blocked.problem, blocked.problem, is_fault=bool(blocked.fault_path))
    if scene:
        scene.prepare()
    headline = verdict.partition("\n")[0]
    if len(name) > _LONGEST_NAME:
        headline = headline.replace(name, f"{name[: _LONGEST_NAME - 1].rstrip()}…")
    return Answer(about, verdict, headline, scene)

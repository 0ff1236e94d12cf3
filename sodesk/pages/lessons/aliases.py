"""Neutral names for a group's members, so that homework puts no classmate's name beside made-up data."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from sodesk.pages.lessons.slides import Step, choice_label, with_data
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.edits import apply, put, rename_item
from sodesk.scenario.groups.edits import plain_name
from sodesk.scenario.models import Lesson, Scenario


def _wording(lesson: Lesson) -> str:
    return "\n".join(
        text
        for step in lesson.steps
        for text in (step.text, step.question, step.why, step.figure, *step.choices, *step.answer_if.values())
    )


def _is_mentioned(name: str, wording: str) -> bool:
    """As it is written, or as it would begin a sentence."""
    spellings = (name, name[:1].upper() + name[1:])
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", wording) for each in spellings)


def aliases_for(lesson: Lesson, states: Sequence[Scenario]) -> dict[str, str]:
    """By member, as "member 3", or "member B3" in a second group.

    One that the lesson's words speak of keeps its name, or they would make no sense.
    """
    wording = _wording(lesson)
    taken = {name for state in states for name in state.beliefs}
    members: dict[str, list[str]] = {}
    for state in states:
        for name, group in state.groups.items():
            members.setdefault(name, []).extend(group.members)
    shown = {step.show for step in lesson.steps}
    aliases: dict[str, str] = {}
    for position, name in enumerate(sorted(members, key=lambda name: f"groups.{name}" not in shown)):
        stem = f"member {choice_label(position)}" if position else "member "
        free = (alias for number in count(1) if (alias := f"{stem}{number}") not in taken)
        for member in members[name]:
            if member not in aliases and not _is_mentioned(plain_name(member), wording):
                aliases[member] = next(free)
                taken.add(aliases[member])
    return aliases


def with_aliases(state: Scenario, aliases: Mapping[str, str]) -> Scenario:
    """And without its lessons, which need not follow."""
    bare = apply(state, [put(("lessons",), None)])
    present = (name for name in aliases if name in state.beliefs)
    return apply(
        bare, [edit for name in present for edit in rename_item(bare, "beliefs", name, aliases[name])]
    )


def _subject_with_aliases(subject: Subject, aliases: Mapping[str, str]) -> Subject:
    view = subject.view
    for name, alias in aliases.items():
        view = view.renamed(f"beliefs.{name}", f"beliefs.{alias}")
        if view.selected == f"beliefs.{name}":
            view = view.model_copy(update={"selected": f"beliefs.{alias}"})
    return Subject(with_aliases(subject.scenario, aliases), view)


def steps_with_aliases(steps: Sequence[Step], aliases: Mapping[str, str]) -> list[Step]:
    """Steps that looked at one and the same subject still do."""
    renamed = {
        id(step.subject): _subject_with_aliases(step.subject, aliases) for step in steps if step.subject
    }
    changed = (
        step._replace(subject=renamed.get(id(step.subject)), asked_over=renamed.get(id(step.asked_over)))
        for step in steps
    )
    return [with_data(step, step.subject) for step in changed]

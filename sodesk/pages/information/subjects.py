"""Which belief, study or event a page is about."""

from dataclasses import dataclass
from typing import NamedTuple

from sodesk.pages.page import Page
from sodesk.results.figures import NoFigure
from sodesk.results.information.gains import subjects_of
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.events.joint import Event, Events


class Subject(NamedTuple):
    name: str
    beliefs: tuple[str, ...]
    """Those of its beliefs that have something left to learn."""
    choices: list[str]
    """The names of all the subjects that the page could be about."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SubjectPage(Page):
    subject: Subject


def find_subject(tree: CompiledTree, wanted: str, *, single: bool = False) -> Subject:
    """The wanted one, or else the first. With `single`, only beliefs count. If there is none, it has no beliefs."""
    subjects = {
        name: beliefs for name, beliefs in subjects_of(tree).items() if not single or beliefs == (name,)
    }
    name = wanted if wanted in subjects else next(iter(subjects), "")
    return Subject(name, subjects.get(name, ()), list(subjects))


def require_subject(tree: CompiledTree, wanted: str, *, single: bool = False) -> Subject:
    """Like `find_subject`, but raises NoFigure if there is none."""
    subject = find_subject(tree, wanted, single=single)
    if not subject.beliefs:
        raise NoFigure("all the odds here are taken as known; turn a chance node into a belief first")
    return subject


def where(events: Events, event: Event) -> str:
    """The words that tell an event from all others with its outcomes."""
    first, *others = event.nodes
    if not others:
        return f"at {first}"
    if len(event.nodes) == events.count_alike(event):
        return f"at all {len(event.nodes)} nodes"
    return f"at {first} and {len(others)} more"


def event_name(events: Events, event: Event) -> str:
    return f"{' / '.join(event.labels)}, {where(events, event)}"

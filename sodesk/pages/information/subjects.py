"""Which belief, study or event a page is about."""

from dataclasses import dataclass
from typing import NamedTuple

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.pages.page import Page
from sodesk.results.figures import NoFigure
from sodesk.results.information.gains import EVERYTHING, subjects_of
from sodesk.scenario.models import Scenario, Tree
from sodesk.scenario.trees.compile import RULES, CompiledTree, beliefs_drawn
from sodesk.scenario.trees.events.joint import Event, Events
from sodesk.scenario.trees.names import at_node


class Subject(NamedTuple):
    name: str
    beliefs: tuple[str, ...]
    """Those of its beliefs that have something left to learn."""
    choices: list[str]
    """The names of all the subjects that the page could be about."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SubjectPage(Page):
    subject: Subject


def subject_text(name: str) -> str:
    """What is shown for a subject."""
    return "all beliefs together" if name == EVERYTHING else name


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
        raise NoFigure(
            "every probability here is taken as known, so trials would teach nothing: "
            "select a chance node in the tree, and turn it into a belief"
        )
    return subject


def placed(name: str, model: Tree, events: Events, event: Event) -> str:
    """The name, and where the event is if another has the same outcomes."""
    if len(event.nodes) == events.count_alike(event):
        return name
    return f"{name} {at_node(model, *event.nodes)}"


def event_name(model: Tree, events: Events, event: Event) -> str:
    return placed(words.listed(event.labels, "or"), model, events, event)


def has_chance(scenario: Scenario, name: str) -> bool:
    """Whether the tree leaves anything to chance, and its rule heeds probabilities."""
    tree = scenario.trees[name]
    return RULES[tree.rule][1] == Kind.AVERAGE and any(node.chance for node in tree.nodes.values())


def has_beliefs(scenario: Scenario, name: str) -> bool:
    """Whether the tree has probabilities that trials could tell about."""
    return has_chance(scenario, name) and bool(beliefs_drawn(scenario.trees[name]))

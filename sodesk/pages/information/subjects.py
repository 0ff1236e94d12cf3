"""Which belief, study or event a page is about."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.pages.page import Page
from sodesk.results.figures import NoFigure
from sodesk.results.information.gains import EVERYTHING, testable_subjects
from sodesk.scenario.models import Scenario, Tree
from sodesk.scenario.trees.compile import RULES, CompiledTree, beliefs_drawn
from sodesk.scenario.trees.events.joint import Event, Events
from sodesk.scenario.trees.names import at_node
from sodesk.scenario.trees.uncertainty import unknowns_of


class Subject(NamedTuple):
    name: str
    beliefs: tuple[str, ...]
    """Those of its beliefs, amounts and variables that have something left to learn."""
    choices: list[str]
    """The names of all the subjects that the page could be about."""
    has_amounts: bool = False
    """Whether the tree uses any."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SubjectPage(Page):
    subject: Subject


def subject_text(name: str, has_amounts: bool = False) -> str:
    """What is shown for a subject."""
    if name != EVERYTHING:
        return name
    return "all true values together" if has_amounts else "all beliefs together"


def mean_name(tree: CompiledTree) -> str:
    """What the mean of its totals is called."""
    return "expected cost" if tree.layout.sense < 0 else "expected value"


def find_subject(tree: CompiledTree, wanted: str, subjects: Mapping[str, tuple[str, ...]]) -> Subject:
    """The wanted one of these, or else the first. If there is none, it has no beliefs."""
    name = wanted if wanted in subjects else next(iter(subjects), "")
    has_amounts = bool(tree.uncertainty and tree.uncertainty.amounts)
    return Subject(name, subjects.get(name, ()), list(subjects), has_amounts)


def require_subject(tree: CompiledTree, wanted: str, *, single: bool = False) -> Subject:
    """Of those that trials can be made of; with `single`, of the beliefs that it draws. Raises NoFigure if there is none."""
    subjects = testable_subjects(tree)
    if single:
        subjects = {name: each for name, each in subjects.items() if each == (name,) and name in tree.beliefs}
    subject = find_subject(tree, wanted, subjects)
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
    if RULES[tree.rule][1] != Kind.AVERAGE:
        return False
    return any(node.chance for node in tree.nodes.values()) or bool(unknowns_of(scenario, name))


def has_unknowns(scenario: Scenario, name: str) -> bool:
    """Whether the tree has probabilities or amounts that a study could tell about."""
    return has_beliefs(scenario, name) or (has_chance(scenario, name) and bool(unknowns_of(scenario, name)))


def can_test_on(scenario: Scenario, name: str) -> bool:
    """Amounts under a utility would have to be unfolded again for every sum that trials may come to."""
    return has_beliefs(scenario, name) and not (scenario.trees[name].utility and unknowns_of(scenario, name))


def has_beliefs(scenario: Scenario, name: str) -> bool:
    """Whether the tree has probabilities that trials could tell about."""
    return has_chance(scenario, name) and bool(beliefs_drawn(scenario.trees[name]))

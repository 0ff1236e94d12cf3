"""The page Regions: under which true probabilities is each option right?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sodesk import words
from sodesk.pages.information.pictures.regions import amount_regions_scene, regions_scene
from sodesk.pages.information.subjects import (
    Subject,
    SubjectPage,
    find_subject,
    has_unknowns,
    require_subject,
)
from sodesk.pages.page import Picture
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.figures import NoFigure
from sodesk.results.information.gains import amounts_among, probability_wrong, subjects_of
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree

MAP = "Where each option is right"
"""The title of the picture."""


class RegionsSettings(Settings):
    observed: str = ""
    """The belief whose true probabilities are drawn."""
    subject: str = ""
    """An amount whose values are drawn instead."""
    known: str = ""
    """Takes the place of `subject`, which then stays that of the study which has been priced."""
    corners: tuple[str, ...] = ()
    """Of more than three outcomes, the two that are shown against the rest."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RegionsPage(SubjectPage):
    outcomes: Sequence[str]
    corners: Sequence[str]


def _subject(tree: CompiledTree, settings: RegionsSettings) -> Subject:
    if not tree.uncertainty:
        return require_subject(tree, settings.observed, single=True)
    singles = {name: members for name, members in subjects_of(tree).items() if members == (name,)}
    if not singles:
        raise NoFigure("no branch of this tree depends on anything that is uncertain")
    chosen = settings.known or settings.subject
    wanted = chosen if chosen in tree.uncertainty.amounts else settings.observed
    return find_subject(tree, wanted, singles)


def _make(scenario: Scenario, name: str, settings: RegionsSettings) -> RegionsPage:
    tree = compile_tree(scenario, name)
    subject = _subject(tree, settings)
    if not tree.decides:
        raise NoFigure("this page needs a tree that starts with a decision")
    outcomes: Sequence[str] = []
    corners: Sequence[str] = []
    if amounts := amounts_among(tree, subject.beliefs):
        known = f"{words.named(subject.name)} is known"
        draw = partial(amount_regions_scene, f"{name} {subject.name}", tree, amounts[0])
    else:
        belief = compile_belief(scenario, subject.name)
        outcomes = belief.outcomes
        corners = [outcome for outcome in settings.corners if outcome in outcomes]
        if len(corners) != 2:
            corners = [outcomes[0], outcomes[-1]]
        known = f"the true probabilities of {words.named(subject.name)} are known"
        draw = partial(regions_scene, f"{name} {subject.name}", tree, belief, corners)
    # The regions share a tie between them, but each option that ties is right.
    wrong = probability_wrong(tree, subject.beliefs)
    right = replace(wrong, value=1 - wrong.value)
    choice = words.named(tree.labels[tree.problem.leader])
    return RegionsPage(
        verdict=(
            f"{choice} is {words.share(right)} likely to stay best once {known}.\n"
            f"That is today's choice. This counts learning about that one {'amount' if amounts else 'belief'}, and nothing else."
        ),
        figures={f"the probability that {choice} is right": right},
        pictures={MAP: Picture(draw)},
        subject=subject,
        outcomes=outcomes,
        corners=corners,
    )


def _applies(scenario: Scenario, name: str) -> bool:
    tree = scenario.trees[name]
    root = tree.nodes.get(tree.root)
    return root is not None and root.decision is not None and has_unknowns(scenario, name)


REGIONS = PageType(
    "regions",
    "Regions",
    RegionsSettings,
    _make,
    about="For which true probabilities or amounts is each option the right one?",
    manual="information",
    method=(
        "The tree is folded back as if the belief's true probabilities were known to lie at each point of a grid, "
        "with later decisions made afresh, and the point is coloured by the best option. The percentages are the "
        "posterior's mass in each region, as in section 9 of Myers (1992); options that tie share it. With more "
        "than three outcomes, two are set against the rest, which keep their mean proportions. An amount is taken as known in the same way, "
        "and whatever else is uncertain is averaged over, given it."
    ),
    under_more=True,
    applies=_applies,
)

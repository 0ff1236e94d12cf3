"""The Tree page: the tree, folded, with what to choose. It shows a tree with faults too, so that they can be mended."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import attrgetter
from typing import Annotated

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import TooBigError
from sodesk.core.progress import report
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.amounts import UTILITY_MARK, Amounts
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings, sparks_of, tree_thumbnail
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.settings import Prefixed
from sodesk.pages.trees import verdict
from sodesk.pages.trees.at_means import MEANS, at_means_sentence
from sodesk.pages.trees.event_text import Links, links_of
from sodesk.pages.trees.flipped import flipped
from sodesk.pages.trees.measure import measure_of
from sodesk.pages.trees.outline import Outline, outline_of, routes_to
from sodesk.pages.trees.pictures import options_scene
from sodesk.pages.types import PageType, why_not
from sodesk.results.trees.tree import TreeAnalysis, analyse_tree, analysis_of
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import beliefs_drawn
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.trees.names import fault_place, fault_text
from sodesk.scenario.trees.uncertainty import unknowns_of
from sodesk.units import NO_UNIT, Unit

THE_TREE = "The tree"
OPTIONS = "The true expected value of each option"
OPTIONS_WIDTH = 276
ROUTES = "The paths to this shared node"
FLIPPED = "flipped "
"""The prefix of the settings of the tree as the decider sees it."""
_EVPI = "Value of perfect information (EVPI): {}"
_HOW_TO_EDIT = "Click to edit, and drag to move."
_HOW_TO_FLIP = "A dashed node is hidden from you: tick the box to see events as you learn of them."
_HOW_TO_FLIP_BACK = "Untick the box to edit."
_AT_MEANS = (
    "This treats every amount as sure to be its mean, so both the figures and the choice can be wrong."
)
_SELDOM = 0.05
"""A chance of being the best that is low enough to puzzle, in the option that is recommended."""
_WHY_SELDOM_BEST = "No test or hedge then pays."


class TreeSettings(DrawnTreeSettings):
    flipped: bool = False
    """Show a tree that has hidden nodes as the decider sees it."""
    flipped_tree: Annotated[DrawnTreeSettings, Prefixed(FLIPPED)] = DrawnTreeSettings()
    at_means: bool = False
    """Fold a tree that has amounts as if each were sure to be its mean."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TreePage(Page):
    place: Place
    """The selection, in the scenario that the page is of."""
    can_flip: bool
    key: str
    """How to read and edit the tree."""
    links: Callable[[], Links]
    """How the selected node is linked to others. Only the window asks, and `prepare` finds it beforehand."""
    routes: Sequence[DrawnNode]
    """The rows of the table `ROUTES`."""
    caption: str = ""
    """Of the picture `OPTIONS`. It is empty if the tree has no such picture."""
    is_at_means: bool = False

    def prepare(self) -> None:
        super().prepare()
        self.links()


def _fault_text(scenario: Scenario, fault: Fault) -> str:
    """A fault in a node is placed as the canvas shows it, and not as the file does."""
    where = fault_place(scenario, fault)
    if where:
        return f"Something needs fixing in {where}.\n{fault.sentence}"
    return f"Something needs fixing.\n{fault_text(scenario, fault)}"


def _reading(outline: Outline) -> str:
    """How to read the tree's figures."""
    tree = outline.tree
    sentences = ["Probabilities are grey; payoffs are shaded."]
    if tree:
        sentences.append(f"A node shows the {measure_of(tree)} of its whole path.")
    if tree and tree.layout.utility:
        sentences.append(f"Where there is none, “{UTILITY_MARK.strip()}” marks its expected utility.")
    if tree and tree.uncertainty:
        sentences.append("Figures are means, given what the path tells of the amounts.")
        if any(each.model.likely is not None for each in tree.uncertainty.amounts.values()):
            sentences.append("A payoff of three figures is the lowest, likeliest and highest.")
    return " ".join(sentences)


def _key(outline: Outline, is_flipped: bool) -> str:
    """How to read and edit the tree."""
    if outline.tree and outline.tree.layout.hides:
        return f"{_reading(outline)} {_HOW_TO_FLIP_BACK if is_flipped else _HOW_TO_FLIP}"
    return f"{_reading(outline)} {_HOW_TO_EDIT}"


def _sound_beliefs(scenario: Scenario, name: str) -> dict[str, Belief]:
    """Those that the tree draws from, and that have no fault."""
    beliefs = {}
    for belief in beliefs_drawn(scenario.trees[name]).keys() & scenario.beliefs.keys():
        with suppress(Fault, TooBigError):
            beliefs[belief] = compile_belief(scenario, belief).belief
    return beliefs


def _routes_table(routes: Sequence[DrawnNode], amounts: Amounts) -> Table:
    headings = ["Reached by", "Value"]
    rows = [[each.route, amounts.text(each.value, each.error)] for each in routes]
    if routes[0].kind == Kind.DECIDE:
        headings.append("Choose")
        for row, each in zip(rows, routes, strict=True):
            row.append(words.listed((child.label for child in each.children if child.best), "or"))
    return Table(headings, rows)


def _nearest_with_options(node: DrawnNode) -> DrawnNode | None:
    """The node or, if it is an end or cannot be reached, the nearest above it that is neither. None is the root."""
    return next((each for each in node.lineage() if each.kind != Kind.END and each.possible), None)


def _is_seldom_best(analysis: TreeAnalysis) -> bool:
    """Whether today's choice has next to no chance of being the best."""
    return analysis.probability_best[analysis.tree.problem.leader].value < _SELDOM


def _caption(analysis: TreeAnalysis, node: DrawnNode | None) -> str:
    measure = measure_of(analysis.tree, in_utility=True)
    if node is None and analysis.tree.decides:
        return f"Each option's true {measure}, and its chance of being best if you knew {verdict.unknowns_text(analysis.tree)}."
    return f"What the true {measure} may be {node.where if node else 'at the start'}"


def _with_information(page: TreePage, analysis: TreeAnalysis) -> TreePage:
    """Add the prices of tests and EVPI, which may be slow. The page so far is shown meanwhile."""
    report(0.0, page)
    remarks = dict(page.remarks)
    if analysis.is_uncertain:
        remarks["EVPI"] = _EVPI.format(verdict.evpi_text(analysis))
    figures = verdict.choice_figures(analysis) | verdict.information_figures(analysis)
    has_utilities = any("utility" in name for name in figures)
    unit = NO_UNIT if has_utilities else Unit(analysis.tree.model.unit)
    more = partial(verdict.criteria_figures, analysis)
    return replace(
        page,
        verdict=verdict.verdict(analysis),
        figures=figures,
        more_figures=more,
        unit=unit,
        remarks=remarks,
    )


def _drawn_page(
    scenario: Scenario, name: str, settings: TreeSettings, outline: Outline
) -> tuple[TreePage, DrawnNode | None]:
    """The page without its verdict, and the node whose options are to be shown beside the tree."""
    can_flip = outline.tree is not None and outline.tree.layout.hides
    is_flipped = can_flip and settings.flipped
    if is_flipped and outline.tree:
        drawn = DrawnTree(flipped(outline.tree), settings.flipped_tree, outline.amounts)
        subject = f"trees.{name} {FLIPPED}"
    else:
        drawn = DrawnTree(outline, settings, outline.amounts)
        subject = f"trees.{name}"
    node = drawn.current
    place = Place(scenario, name, settings.path)
    routes = routes_to(outline, node.name) if node.shared else []
    sparks = sparks_of(_sound_beliefs(scenario, name))
    page = TreePage(
        verdict="",
        remarks={"warning": node.warning or next(iter(outline.hints.values()), "")},
        tables={ROUTES: _routes_table(routes, outline.amounts)} if routes else {},
        pictures={
            THE_TREE: drawn.picture(subject, node, sparks=sparks, size=(854, 440), key=_reading(outline))
        },
        place=place,
        can_flip=can_flip,
        key=_key(outline, is_flipped),
        links=cache(partial(links_of, place)),
        routes=routes,
    )
    return page, None if is_flipped else _nearest_with_options(node)


def _with_choice(page: TreePage, analysis: TreeAnalysis, studied: DrawnNode | None) -> TreePage:
    """Add all that needs only the fold."""
    remarks = {**page.remarks, MEANS: at_means_sentence(analysis)}
    page = replace(page, verdict=verdict.choice(analysis), remarks=remarks)
    if not analysis.is_uncertain:
        return page
    page.pictures[THE_TREE].size = (848 - OPTIONS_WIDTH, 440)  # beside the options
    return replace(page, remarks={**remarks, "EVPI": _EVPI.format("…")}, caption=_caption(analysis, studied))


def _at_means(scenario: Scenario, name: str, settings: TreeSettings, analysis: TreeAnalysis) -> TreePage:
    """The tree as folding at the means sees it."""
    page, _ = _drawn_page(scenario, name, settings, outline_of(scenario, name, attrgetter("at_means")))
    plain = analysis_of(analysis.tree.at_means)
    headline = verdict.choice(plain).partition("\n")[0]
    return replace(
        page,
        verdict=f"At the means only: {headline[0].lower()}{headline[1:]}\n{_AT_MEANS}",
        figures=verdict.choice_figures(plain),
        is_at_means=True,
    )


def _report_rough(scenario: Scenario, name: str, settings: TreeSettings) -> None:
    """Offer a first answer, for the time that amounts take to be sampled fully."""
    outline = outline_of(scenario, name, attrgetter("rough"))
    if outline.tree and outline.tree.is_rough:
        page, studied = _drawn_page(scenario, name, settings, outline)
        report(0.0, _with_choice(page, analysis_of(outline.tree), studied))


def make(scenario: Scenario, name: str, settings: TreeSettings) -> TreePage:
    if unknowns_of(scenario, name) and not settings.at_means:
        _report_rough(scenario, name, settings)
    outline = outline_of(scenario, name)
    page, studied = _drawn_page(scenario, name, settings, outline)
    try:
        analysis = analyse_tree(scenario, name)
        if settings.at_means and analysis.tree.uncertainty:
            return _at_means(scenario, name, settings, analysis)
        page = _with_choice(page, analysis, studied)
    except Fault as fault:
        return replace(page, verdict=f"⚠ {_fault_text(scenario, fault)}")
    except TooBigError as error:
        return replace(page, verdict=f"⚠ {why_not(error)}")
    page = _with_information(page, analysis)
    if not analysis.is_uncertain:
        return page
    if studied is None and analysis.tree.decides and _is_seldom_best(analysis):
        page = replace(page, caption=f"{page.caption} {_WHY_SELDOM_BEST}")
    options = Picture(
        partial(options_scene, name, analysis, outline, studied), (OPTIONS_WIDTH, 360), key=page.caption
    )
    return replace(page, pictures={**page.pictures, OPTIONS: options})


def thumbnail(scenario: Scenario, name: str) -> Scene:
    outline = outline_of(scenario, name)
    return tree_thumbnail(name, outline, outline.amounts)


TREE = PageType(
    "tree",
    "Tree",
    TreeSettings,
    make,
    about="Build the tree, and see the best choice",
    method=(
        "The tree is folded back from its ends (backward induction): a chance node takes the mean of its "
        "branches, weighted by their probabilities, and a decision takes its best branch."
    ),
    method_with={
        "beliefs": (
            "A node that draws from a belief uses the posterior mean, given the outcomes earlier on its "
            "path. The curves on the right are the expectation distributions of Myers (1992): how each "
            "option's expected value varies with the true probabilities, under today's policy."
        ),
        "utility": (
            "With a utility the fold is in expected utility, and each node shows the certain amount that "
            "has that utility."
        ),
        "amounts": (
            "With amounts, each probability and payoff is its mean over them, weighted by how likely they "
            "make the path so far."
        ),
    },
)

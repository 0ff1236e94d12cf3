"""The page Trace a fact: reasoning over all the ways that a plan can go, one fact at a time."""

from dataclasses import dataclass, replace
from typing import Annotated

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats, TooBigError
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.curves import Profile, density_scene
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings, depth_for_rows
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.plans.reasons import why
from sodesk.pages.settings import Prefixed, Settings
from sodesk.pages.types import PageType
from sodesk.results.figures import NoFigure
from sodesk.results.plans.plan import PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan

TREE = "Where the fact is true"
TREE_PREFIX = "worlds "
CURVE = "The fact's true probability"
ALL_FACTS = "Facts"
LABEL = "What makes the fact sure"
LABEL_HEADING = "The fact is sure to be true at the end if"
REASON = "why"
_COLOUR = 2
"""Of the fact, in both pictures."""
_MOST_SETS = 200
_MOST_ROWS = 10
"""That the picture has room for. A larger plan opens folded."""
_NO_DOUBT = 1e-9
"""A true probability whose standard deviation is below this is given no interval."""
_KEY = "Dotted line: the mean. Shaded: 95% credible interval."


class FactsSettings(Settings):
    fact: str = ""
    """If it names none of the plan's, the first that a goal wants is taken."""
    worlds: Annotated[DrawnTreeSettings, Prefixed(TREE_PREFIX)] = DrawnTreeSettings()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class FactsPage(Page):
    facts: list[str]
    fact: str


def make(scenario: Scenario, name: str, settings: FactsSettings) -> FactsPage:
    analysis = analyse_plan(scenario, name)
    world = analysis.plan.world
    fact = _chosen_fact(analysis.plan, settings.fact)
    probabilities = analysis.fact_probabilities
    distribution = analysis.true_probability(fact)
    interval = distribution.quantile([0.025, 0.975])
    is_in_doubt = distribution.sd > _NO_DOUBT
    mean = words.rate(probabilities[fact], interval) if is_in_doubt else words.percent(probabilities[fact])
    doubt = f"The 95% credible interval is {words.rate_span(interval)}. " if is_in_doubt else ""

    source = contingencies(analysis)
    depth = depth_for_rows(source, len(analysis.plan.history) + 2, _MOST_ROWS)
    drawn = DrawnTree(source, settings.worlds, source.amounts, None if settings.worlds.all else depth)

    def holds_at(node: DrawnNode) -> bool:
        moment = source.moment(node)
        return moment is not None and moment.probability(world.domain, world.facts[fact]) == 1

    nodes = drawn.root.in_order()
    lit = list(filter(holds_at, nodes))
    explained = drawn.selected or next((node for node in lit if node.kind == Kind.END), nodes[-1])
    tints = dict.fromkeys(lit, _COLOUR)
    return FactsPage(
        verdict=(
            f"If you follow the plan, {words.named(fact)} ends up true {mean} of the time.\n"
            f"{doubt}The fact is true wherever the plan is shaded; click a branch to see why."
        ),
        figures={f"the probability of {words.named(fact)} at the end": probabilities[fact]},
        remarks={REASON: f"At {explained.route}: {why(world, source, fact, explained)}"},
        tables={
            ALL_FACTS: Table(
                ["Fact", "Ends up true"], [(each, words.percent(p)) for each, p in probabilities.items()]
            ),
            LABEL: Table([LABEL_HEADING], [(line,) for line in _label_lines(analysis, fact)]),
        },
        pictures={
            TREE: drawn.picture(f"plans.{name} {TREE_PREFIX}", drawn.selected, tints=tints, size=(854, 280)),
            CURVE: Picture(lambda: _curve_scene(name, distribution, interval, mean), (340, 170), key=_KEY),
        },
        facts=list(world.facts),
        fact=fact,
    )


def _chosen_fact(plan: CompiledPlan, wanted: str) -> str:
    facts = plan.world.facts
    if not facts:
        raise NoFigure("describe some facts first")
    if wanted in facts:
        return wanted
    return next((goal.when[0] for goal in plan.model.goals if goal.when), next(iter(facts)))


def _label_lines(analysis: PlanAnalysis, fact: str) -> list[str]:
    """A line for each set of outcomes that makes the fact sure."""
    try:
        label = analysis.label(fact)
    except TooBigError as error:
        return [f"too big: {error}"]
    if not label:
        return ["never"]
    lines = []
    for assumptions in label[:_MOST_SETS]:
        outcomes = [f"{each.action}: {each.outcome} (step {each.step})" for each in assumptions]
        lines.append(" and ".join(outcomes) or "whatever happens")
    if len(label) > _MOST_SETS:
        lines.append(f"{len(label) - _MOST_SETS:,} more")
    return [lines[0], *(f"or {line}" for line in lines[1:])]


def _curve_scene(subject: str, distribution: Distribution, interval: Floats, mean: str) -> Scene:
    profile = Profile(distribution, 0, 1)
    scene = density_scene(
        subject, profile, _COLOUR, "true probability at the end", interval, mean, percent=True
    )
    return replace(scene, y=replace(scene.y, title=""))


FACTS = PageType(
    "facts",
    "Trace a fact",
    FactsSettings,
    make,
    about="How likely is a fact to end up true, and what makes it so?",
    method=(
        "The probability adds up the ways through the best plan that end with the fact true. "
        "The curve shows how that sum varies with the actions' true probabilities. "
        "The list has every smallest set of outcomes that makes the fact sure: its label, in the "
        "assumption-based truth maintenance system (ATMS) of Myers (1992), section 4. "
        "What has already happened is taken as given, and is in no set."
    ),
    released_title="Facts",
    under_more=True,
)

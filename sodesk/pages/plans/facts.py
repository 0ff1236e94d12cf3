"""The page Facts: reasoning over all the ways that a plan can go, one fact at a time."""

from dataclasses import dataclass, replace
from typing import Annotated

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats, TooBigError
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.curves import Profile, density_scene
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.plans.reasons import why
from sodesk.pages.settings import Prefixed, Settings
from sodesk.pages.types import PageType
from sodesk.results.figures import NoFigure
from sodesk.results.plans.plan import PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan

TREE = "The worlds"
TREE_PREFIX = "worlds "
CURVE = "The fact's real probability"
ALL_FACTS = "Facts"
LABEL = "The fact's label"
LABEL_HEADING = "Its label: it is sure to hold at the end if"
REASON = "why"
_COLOUR = 2
"""Of the fact, in both pictures."""
_MOST_SETS = 200
_NO_DOUBT = 1e-9
"""A true probability whose standard deviation is below this is given no interval."""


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
    mean = words.number(probabilities[fact])
    doubt = f" (95%: {words.span(interval, 2)})" if distribution.sd > _NO_DOUBT else ""

    source = contingencies(analysis)
    drawn = DrawnTree(source, settings.worlds)

    def holds_at(node: DrawnNode) -> bool:
        situation = source.situation(node)
        return situation is not None and world.domain.holds(situation, world.facts[fact])

    nodes = drawn.root.in_order()
    lit = list(filter(holds_at, nodes))
    explained = drawn.selected or next((node for node in lit if node.kind == Kind.END), nodes[-1])
    tints = dict.fromkeys(lit, _COLOUR)
    return FactsPage(
        verdict=(
            f"{words.named(fact)} holds at the end with probability {mean}{doubt}. "
            "It holds wherever the plan is lit."
        ),
        figures={f"the probability of {words.named(fact)} at the end": probabilities[fact]},
        remarks={REASON: f"At {explained.route}: {why(world, source, fact, explained)}"},
        tables={
            ALL_FACTS: Table(
                ["Fact", "At the end"], [(each, words.percent(p)) for each, p in probabilities.items()]
            ),
            LABEL: Table([LABEL_HEADING], [(line,) for line in _label_lines(analysis, fact)]),
        },
        pictures={
            TREE: drawn.picture(f"plans.{name} {TREE_PREFIX}", drawn.selected, tints=tints, size=(854, 280)),
            CURVE: Picture(lambda: _curve_scene(name, distribution, interval, mean), (340, 170)),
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
    scene = density_scene(subject, profile, _COLOUR, "real chance at the end", interval, mean)
    return replace(scene, y=replace(scene.y, title=""))


FACTS = PageType("facts", "Facts", FactsSettings, make, about="Where a fact holds, and why")

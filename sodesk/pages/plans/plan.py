"""The page Plan: what do I do next?"""

from dataclasses import dataclass, replace

from sodesk import words
from sodesk.core.plans.domain import STOP
from sodesk.core.progress import report
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings, sparks_of
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.trees.pictures import worth_rows
from sodesk.pages.types import PageType
from sodesk.results.plans.plan import PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan

TREE = "The plan"
MOVES = "What each first move is worth"
GOALS = "Goals"
STATUS = "the situation"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PlanPage(Page):
    actions: list[str]
    """Those that can be started now."""
    best_move: str


def make(scenario: Scenario, name: str, settings: DrawnTreeSettings) -> PlanPage:
    analysis = analyse_plan(scenario, name)
    plan = analysis.plan
    drawn = DrawnTree(contingencies(analysis, rivals=True), settings)
    beliefs = {key: each.belief for key, each in plan.beliefs.items()}
    sparks = sparks_of(beliefs, analysis.problem.beliefs)
    tree = drawn.picture(f"plans.{name} ", drawn.selected, sparks=sparks, size=(628, 430))
    goals = [(label, words.percent(p)) for label, p in analysis.goal_probabilities.items()]
    page = PlanPage(
        verdict=advice(analysis),
        figures=_figures(analysis),
        remarks={STATUS: _status(plan)},
        tables={GOALS: Table(["Goal", "Chance"], goals)},
        pictures={TREE: tree},
        actions=[label for label in analysis.tree.labels if label != STOP],
        best_move=analysis.tree.best[0],
    )
    report(0.5, page)  # the distributions of the moves may take much longer
    moves = Picture(lambda: _moves_scene(name, analysis), (220, 320))
    return replace(page, pictures={TREE: tree, MOVES: moves})


def advice(analysis: PlanAnalysis) -> str:
    """What to do next, on one's own account."""
    best = [words.named(label) for label in analysis.tree.best]
    if analysis.plan.model.started:
        opening = f"{best[0]} is under way"
    elif analysis.tree.best[0] == STOP:
        return _advice_to_stop(analysis)
    else:
        opening = f"Next, {words.listed(best, 'or')}"
    sentence = f"{opening}: worth {words.number(analysis.tree.value)}."
    reached = [f"{words.named(label)} {words.percent(p)}" for label, p in analysis.goal_probabilities.items()]
    if not reached:
        return sentence
    # Moves that tie in worth can differ in the goals that they reach.
    plan = "The plan" if len(best) == 1 else f"The plan that begins with {best[0]}"
    return f"{sentence} {plan} reaches {words.listed(reached)} of the time."


def _advice_to_stop(analysis: PlanAnalysis) -> str:
    """It says why, since stopping only because of the horizon is no advice."""
    plan = analysis.plan
    world = plan.world
    collected = words.number(analysis.tree.value)
    held = [words.named(label) for label, p in analysis.goal_probabilities.items() if p]
    if held:
        collected += f" for {words.listed(held)}"
    stop = f"Stop, and collect {collected}."
    if not world.domain.possible(plan.situation):
        return f"{stop} No action can be taken."
    if not world.domain.can_gain(plan.situation):
        return f"{stop} No action is worth more than it costs."
    limit = f"the horizon of {words.counted(world.horizon, 'action')}"
    if longer := analysis.longer_plan_that_acts:
        move = words.named(longer.tree.best[0])
        return (
            f"Stop only if {limit} is a real limit: that collects {collected}. "
            f"With a horizon of {longer.horizon:,}, {move} is worth {words.number(longer.tree.value)}."
        )
    if len(plan.history) == world.horizon:
        return f"{stop} No more actions are allowed."
    return f"{stop} Within {limit}, none is worth more than it costs."


def _figures(analysis: PlanAnalysis) -> Figures:
    tree = analysis.tree
    figures = {"the worth of the plan": tree.value}
    for label, probability in analysis.goal_probabilities.items():
        figures[f"the probability of reaching {words.named(label)}"] = probability
    for label, worth in zip(tree.labels, tree.options.tolist(), strict=True):
        figures[f"the worth of {words.named(label)}"] = worth
    return figures


def _status(plan: CompiledPlan) -> str:
    """The facts that hold, the outcomes that reports have left, and the first warning."""
    world = plan.world
    started = plan.model.started
    facts = ", ".join(world.names(world.domain.facts(plan.situation))) or "nothing holds"
    status = f"Before {words.named(started.action)}: {facts}." if started else f"Now: {facts}."
    if started and (started.seen or started.absent):
        outcomes = [effect.label for effect in plan.still_possible(started)]
        status += f" Still possible: {words.listed(outcomes, 'or', 8)}."
    if warnings := plan_warnings(plan):
        status += f"  ⚠ {warnings[0][0].upper()}{warnings[0][1:]}"
    return status


def _moves_scene(subject: str, analysis: PlanAnalysis) -> Scene:
    """What each first move may really be worth."""
    tree = analysis.tree
    best = tree.best
    moves = [
        DrawnNode(label=label, value=value, best=label in best)
        for label, value in zip(tree.labels, tree.options.tolist(), strict=True)
    ]
    return worth_rows(subject, tree, moves, words.numbers(tree.options), tree.curves, tree.value)


PLAN = PageType("plan", "Plan", DrawnTreeSettings, make, about="The best plan, and carrying it out")

"""The page Plan: what do I do next?"""

from dataclasses import dataclass, replace

from sodesk import words
from sodesk.core.plans.domain import STOP
from sodesk.core.progress import report
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTreeSettings, sparks_of
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.plans.contingencies import contingencies
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.trees.pictures import worth_rows
from sodesk.pages.types import PageType
from sodesk.results.plans.plan import PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan
from sodesk.units import Unit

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
    drawn = contingencies(analysis, rivals=True).drawn(settings)
    beliefs = {key: each.belief for key, each in plan.beliefs.items()}
    sparks = sparks_of(beliefs, analysis.problem.beliefs)
    tree = drawn.picture(f"plans.{name} ", drawn.selected, sparks=sparks, size=(628, 430))
    goals = [(label, words.percent(p)) for label, p in analysis.goal_probabilities.items()]
    page = PlanPage(
        verdict=advice(analysis),
        figures=_figures(analysis),
        remarks={STATUS: _status(plan)},
        tables={GOALS: Table(["Goal", "Reached"], goals)},
        pictures={TREE: tree},
        actions=[label for label in analysis.tree.labels if label != STOP],
        best_move=analysis.tree.best[0],
    )
    report(0.5, page)  # the distributions of the moves may take much longer
    moves = Picture(lambda: _moves_scene(name, analysis), (220, 320))
    return replace(page, pictures={TREE: tree, MOVES: moves})


def advice(analysis: PlanAnalysis) -> str:
    """What to do next, on one's own account."""
    tree = analysis.tree
    is_started = bool(analysis.plan.model.started)
    if tree.best[0] == STOP and not is_started:
        return _advice_to_stop(analysis)
    best = [words.named(label) for label in tree.best]
    options = zip(tree.labels, tree.options.tolist(), strict=True)
    rivals = {label: value for label, value in options if label not in tree.best}
    runner_up = sorted(rivals, key=rivals.__getitem__, reverse=True)[:1]
    value, *behind = Unit(analysis.plan.model.unit).numbers([tree.value, *map(rivals.__getitem__, runner_up)])
    opening = f"{best[0]} is under way" if is_started else f"Next, {words.listed(best, 'or', 2)}"
    detail = []
    if analysis.goal_probabilities:
        reached = (
            f"{words.named(label)} {words.percent(p)}" for label, p in analysis.goal_probabilities.items()
        )
        # Moves that tie in worth can differ in the goals that they reach.
        plan = "The plan" if len(best) == 1 else f"The plan that begins with {best[0]}"
        detail.append(f"{plan} reaches {words.listed(reached)} of the time.")
    if runner_up:
        detail.append(f"The runner-up, {words.named(runner_up[0])}, is worth {behind[0]}.")
    return f"{opening}: the plan is worth {value} on average.\n{' '.join(detail)}".rstrip()


def _advice_to_stop(analysis: PlanAnalysis) -> str:
    """It says why, since stopping only because of the horizon is no advice."""
    plan = analysis.plan
    world = plan.world
    unit = Unit(plan.model.unit)
    collected = unit.number(analysis.tree.value)
    held = [words.named(label) for label, p in analysis.goal_probabilities.items() if p]
    if held:
        collected += f" for {words.listed(held)}"
    stop = f"Stop, and collect {collected}."
    if not world.domain.possible(plan.situation):
        return f"{stop}\nNo action can be taken."
    if not world.domain.can_gain(plan.situation):
        return f"{stop}\nNo action is worth more than it costs."
    limit = f"the horizon of {words.counted(world.horizon, 'action')}"
    if longer := analysis.longer_plan_that_acts:
        move = words.named(longer.tree.best[0])
        return (
            f"Stop only if {limit} is a real limit.\nStopping collects {collected}. "
            f"With a horizon of {longer.horizon:,}, {move} is worth {unit.number(longer.tree.value)} on average."
        )
    if len(plan.history) == world.horizon:
        return f"{stop}\nNo more actions are allowed."
    return f"{stop}\nWithin {limit}, none is worth more than it costs."


def _figures(analysis: PlanAnalysis) -> Figures:
    tree = analysis.tree
    figures = {"the expected value of the plan": tree.value}
    for label, probability in analysis.goal_probabilities.items():
        figures[f"the probability of reaching {words.named(label)}"] = probability
    for label, worth in zip(tree.labels, tree.options.tolist(), strict=True):
        figures[f"the expected value of {words.named(label)}"] = worth
    return figures


def _status(plan: CompiledPlan) -> str:
    """The facts that hold, the outcomes that reports have left, and the first warning."""
    world = plan.world
    started = plan.model.started
    facts = ", ".join(world.names(world.domain.facts(plan.situation))) or "no fact"
    status = f"True before {words.named(started.action)}: {facts}." if started else f"True now: {facts}."
    if started and (started.seen or started.absent):
        outcomes = [effect.label for effect in plan.still_possible(started)]
        status += f" Still possible: {words.listed(outcomes, 'or', 8)}."
    if warnings := plan_warnings(plan):
        status += f"  ⚠ {warnings[0][0].upper()}{warnings[0][1:]}"
    return status


def _moves_scene(subject: str, analysis: PlanAnalysis) -> Scene:
    """What each first move may truly be worth."""
    tree = analysis.tree
    best = tree.best
    moves = [
        DrawnNode(label=label, value=value, best=label in best)
        for label, value in zip(tree.labels, tree.options.tolist(), strict=True)
    ]
    notes = Unit(analysis.plan.model.unit).numbers(tree.options)
    return worth_rows(subject, tree, moves, notes, tree.curves, tree.value)


PLAN = PageType(
    "plan",
    "Plan",
    DrawnTreeSettings,
    make,
    about="What should I do next, and what then?",
    method=(
        "Every sequence of actions up to the horizon is laid out as a decision tree, and folded back from its ends. "
        "Each outcome on a path updates its belief, so a failure makes the next try look less promising. "
        "Amounts count from now on: the payoffs of outcomes and of the goals reached, less the costs of actions. "
        "This follows the planner B-SURE of Myers (1992), section 4."
    ),
)

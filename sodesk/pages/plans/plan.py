"""The page Plan: what do I do next?"""

from dataclasses import dataclass, replace

from sodesk import words
from sodesk.core.numbers import tied
from sodesk.core.plans.domain import STOP
from sodesk.core.progress import report
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings, sparks_of
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.plans.contingencies import contingencies, unit_of
from sodesk.pages.plans.hidden_facts import hidden_scene, suspects_sentence
from sodesk.pages.plans.warnings import plan_warnings
from sodesk.pages.trees.pictures import worth_rows
from sodesk.pages.trees.verdict import close_call
from sodesk.pages.types import PageType
from sodesk.results.plans.plan import HiddenAnalysis, PlanAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan

TREE = "The plan"
MOVES = "What each first move is worth"
HIDDEN = "How likely each hidden fact is"
GOALS = "Goals"
STATUS = "the situation"
_TREE_SIZE = (628, 430)
_MOVES_KEY = "Curves: what each move's true expected value may be. ● its mean. ✓ the best move."


class PlanSettings(DrawnTreeSettings):
    moves: bool = False
    """Under a hidden start, the first moves are drawn beside the plan, in place of the hidden facts."""
    width: int = _TREE_SIZE[0]
    height: int = _TREE_SIZE[1]
    """In pixels, the room that the plan is folded to fit. The window gives its own."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PlanPage(Page):
    actions: list[str]
    """Those that can be started now."""
    best_move: str


def make(scenario: Scenario, name: str, settings: PlanSettings) -> PlanPage:
    analysis = analyse_plan(scenario, name)
    plan = analysis.plan
    source = contingencies(analysis, rivals=True)

    def drawn() -> DrawnTree:
        return source.drawn(settings, len(plan.history), settings.width, settings.height)

    def tree_scene() -> Scene:
        beliefs = {key: each.belief for key, each in plan.beliefs.items()}
        sparks = sparks_of(beliefs, analysis.problem.beliefs)
        tree = drawn()
        return tree.picture(f"plans.{name} ", tree.selected, sparks=sparks, room=settings.width).scene

    pictures = {TREE: Picture(tree_scene, _TREE_SIZE)}
    if analysis.hidden_facts and not settings.moves:
        pictures[HIDDEN] = Picture(lambda: hidden_scene(name, analysis, source, drawn().selected), (220, 320))
    goals = [(label, words.percent(p)) for label, p in analysis.goal_probabilities.items()]
    page = PlanPage(
        verdict=advice(analysis),
        figures=_figures(analysis),
        remarks={STATUS: _status(plan) + _horizon_remark(analysis)},
        tables={GOALS: Table(["Goal", "Reached"], goals)},
        pictures=pictures,
        actions=[label for label in analysis.tree.labels if label != STOP],
        best_move=analysis.tree.best[0],
    )
    if HIDDEN in pictures:
        return page
    report(0.5, page)  # the distributions of the moves may take much longer
    moves = Picture(lambda: _moves_scene(name, analysis), (220, 320), key=_MOVES_KEY)
    return replace(page, pictures={**pictures, MOVES: moves})


def advice(analysis: PlanAnalysis) -> str:
    """What to do next, on one's own account."""
    tree = analysis.tree
    is_started = bool(analysis.plan.model.started)
    if tree.best[0] == STOP and not (is_started or tree.close_rivals):
        return _advice_to_stop(analysis)
    best = [words.named(label) for label in tree.best]
    contenders = tree.contenders
    options = zip(tree.labels, tree.options.tolist(), strict=True)
    rivals = {label: value for label, value in options if label not in contenders}
    runner_up = sorted(rivals, key=rivals.__getitem__, reverse=True)[:1]
    unit = unit_of(analysis)
    value, *behind = unit.numbers([tree.value, *map(rivals.__getitem__, runner_up)])
    if tree.value_estimate.sampled:
        value = unit.figure(tree.value_estimate)
    opening = f"{best[0]} is under way" if is_started else f"Next, {words.listed(best, 'or', 2)}"
    if tree.close_rivals:
        opening = close_call(tree)
    detail = [suspect] if (suspect := suspects_sentence(analysis)) else []
    if analysis.goal_probabilities:
        reached = (
            f"{words.named(label)} {words.percent(p)}" for label, p in analysis.goal_probabilities.items()
        )
        # Moves that tie in worth can differ in the goals that they reach.
        plan = "The plan" if len(contenders) == 1 else f"The plan that begins with {best[0]}"
        detail.append(f"{plan} reaches {words.listed(reached)} of the time.")
    if runner_up:
        detail.append(f"The runner-up, {words.named(runner_up[0])}, is worth {behind[0]}.")
    return f"{opening}: the plan is worth {value} on average.\n{' '.join(detail)}".rstrip()


def _advice_to_stop(analysis: PlanAnalysis) -> str:
    """It says why, since stopping only because of the horizon is no advice."""
    plan = analysis.plan
    world = plan.world
    unit = unit_of(analysis)
    collected = unit.number(analysis.tree.value)
    held = [
        words.named(label) if tied(p, 1) else f"{words.named(label)} ({words.percent(p)} likely)"
        for label, p in analysis.goal_probabilities.items()
        if p
    ]
    if held:
        collected += f" for {words.listed(held)}"
    stop = f"Stop, and collect {collected}."
    if not plan.allowed:
        return f"{stop}\nNo action can be taken."
    if not any(map(world.domain.can_gain, plan.situations)):
        return f"{stop}\nNo action is worth more than it costs."
    limit = f"the horizon of {words.counted(world.horizon, 'action')}"
    if longer := analysis.longer_plan_that_acts:
        move = words.named(longer.tree.best[0])
        worth = unit.within(longer.tree.value_estimate.error).number(longer.tree.value)
        return (
            f"Stop only if {limit} is a real limit.\nStopping collects {collected}. "
            f"With a horizon of {longer.horizon:,}, {move} is worth {worth} on average."
        )
    if len(plan.history) == world.horizon:
        return f"{stop}\nNo more actions are allowed."
    return f"{stop}\nWithin {limit}, none is worth more than it costs."


def _figures(analysis: PlanAnalysis) -> Figures:
    tree = analysis.tree
    figures = {"the expected value of the plan": tree.value_estimate.or_exact}
    for label, probability in analysis.goal_estimates.items():
        figures[f"the probability of reaching {words.named(label)}"] = probability.or_exact
    for label, worth in zip(tree.labels, tree.option_estimates, strict=True):
        figures[f"the expected value of {words.named(label)}"] = worth.or_exact
    for fact, probability in analysis.hidden_estimates.items():
        figures[f"the probability of {words.named(fact)} now"] = probability.or_exact
    return figures


def _status(plan: CompiledPlan) -> str:
    """The facts that hold, the outcomes that reports have left, and the first warning."""
    world = plan.world
    started = plan.model.started
    sure = (name for name, bit in world.facts.items() if plan.now.probability(world.domain, bit) == 1)
    facts = ", ".join(sure)
    when = f"before {words.named(started.action)}" if started else "now"
    status = f"True {when}: {facts or 'no fact'}."
    if plan.course:
        status = f"Known to be true {when}: {facts}." if facts else "No fact is known to be true."
    if started and (started.seen or started.absent):
        status += f" Still possible: {words.listed(plan.still_possible(started), 'or', 8)}."
    if warnings := plan_warnings(plan):
        status += f"  ⚠ {warnings[0][0].upper()}{warnings[0][1:]}"
    return status


def _horizon_remark(analysis: PlanAnalysis) -> str:
    if not isinstance(analysis, HiddenAnalysis) or not analysis.cut_short or STOP in analysis.tree.best:
        return ""
    return f" The horizon cuts the work short {words.percent(analysis.cut_short)} of the time, so a longer one may be worth more."


def _moves_scene(subject: str, analysis: PlanAnalysis) -> Scene:
    """What each first move may truly be worth."""
    tree = analysis.tree
    best = tree.best
    moves = [
        DrawnNode(label=label, value=value, best=label in best)
        for label, value in zip(tree.labels, tree.options.tolist(), strict=True)
    ]
    notes = unit_of(analysis).numbers(tree.options)
    return worth_rows(subject, tree, moves, notes, analysis.curves, tree.value)


PLAN = PageType(
    "plan",
    "Plan",
    PlanSettings,
    make,
    about="What should I do next, and what then?",
    method=(
        "Every sequence of actions up to the horizon is laid out as a decision tree, and folded back from "
        "its ends. Each outcome on a path updates its belief, so a failure makes the next try look less "
        "promising. Amounts count from now on: the payoffs of outcomes and of the goals reached, less the "
        "costs of actions. This follows the planner B-SURE of Myers (1992), section 4."
    ),
    method_with={
        "hidden start": (
            "With a hidden start (section 11), each choice depends only on the outcomes seen so far, and "
            "Bayes' rule gives each hidden fact's probability after them."
        ),
    },
)

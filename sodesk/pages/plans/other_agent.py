"""The page Guess someone's goal: infer another agent's goal from its actions."""

from dataclasses import dataclass, replace

import numpy as np

from sodesk import words
from sodesk.drawing.marks import Curve, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Figures, Page, Picture
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.plans.recognition import Guess, guess
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan, compile_plan

GOAL = "Their goal"
NEXT_ACTION = "Their next action"
WATCHED = "what was watched"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OtherAgentPage(Page):
    care: float
    largest_payoff: float
    """Of the goals, in size."""
    may_act: bool
    """The horizon allows the agent another action."""


def make(scenario: Scenario, name: str, settings: Settings) -> OtherAgentPage:
    plan = compile_plan(scenario, name)
    watched = _watched(plan)
    found = guess(plan)
    return OtherAgentPage(
        verdict=guess_sentence(found),
        figures=_figures(found),
        remarks={WATCHED: watched},
        pictures={
            GOAL: Picture(lambda: _goal_scene(name, found), (509, 430)),
            NEXT_ACTION: Picture(lambda: _next_action_scene(name, found), (339, 430)),
        },
        care=plan.care,
        largest_payoff=max(abs(goal.value) for goal in plan.world.domain.goals),
        may_act=len(plan.watched) < plan.world.horizon,
    )


def guess_sentence(found: Guess) -> str:
    moves = words.listed(map(words.named, found.likeliest_moves), "or")
    forecast = f"Their likeliest next action is {moves} ({words.percent(found.next_move.max())})."
    watched = len(found.posteriors) - 1
    if not watched:
        return f"Until you have watched someone act, each goal is as likely to be theirs.\n{forecast}"
    goals = words.listed(map(words.named, found.likeliest_goals), "or")
    share = words.percent(found.posteriors[-1].max())
    return (
        f"After {words.counted(watched, 'action')}, their goal is most likely {goals} ({share}).\n{forecast}"
    )


def guess_lines(found: Guess) -> list[str]:
    """The numbers of the two pictures, for print."""
    return [
        *(f"Their goal is {label}: {words.percent(p)}" for label, p in found.goal_probabilities.items()),
        *(
            f"Their next action is {label}: {words.percent(p)}"
            for label, p in found.move_probabilities.items()
        ),
    ]


def _figures(found: Guess) -> Figures:
    goals = found.goal_probabilities.items()
    moves = found.move_probabilities.items()
    return {
        **{f"the probability that their goal is {words.named(label)}": p for label, p in goals},
        **{f"the probability of {words.named(label)} next": p for label, p in moves},
    }


def _watched(plan: CompiledPlan) -> str:
    if not plan.watched:
        return "Someone else begins at the start, and wants just one of the goals. Record what they do."
    return "Watched: " + " → ".join(step.action.ending(step.effect) for step in plan.watched)


def _goal_scene(subject: str, found: Guess) -> Scene:
    """Each goal's probability, after each action."""
    steps = np.arange(len(found.posteriors), dtype=float)
    marks: list[Mark] = []
    for colour, (goal, heights) in enumerate(zip(found.goals, found.posteriors.T, strict=True)):
        text = f"{goal} {words.percent(heights[-1])}"
        marks += [
            Curve(steps, heights, colour, 2.5, key=goal),
            Dots(steps, heights, colour, 4, key=goal),
            Label(steps[-1], heights[-1], text, colour, (0, 0.5), (9, 0), bold=True, width=240, key=goal),
        ]
    x = Axis(0, max(steps[-1], 3), "actions watched", whole=True)
    return Scene(
        subject, marks, x, Axis(0, 1, "probability of being their goal", percent=True), (12, 14, 150, 8)
    )


def _next_action_scene(subject: str, found: Guess) -> Scene:
    bars = [Bar(move, words.percent(p), 0, p, "accent") for move, p in found.move_probabilities.items()]
    return replace(
        bars_scene(subject, bars, ""), x=Axis(0, 1, "probability of being done next", percent=True)
    )


OTHER_AGENT = PageType(
    "other-agent",
    "Guess someone's goal",
    Settings,
    make,
    about="Which goal is someone else after, to judge by their actions?",
    method=(
        "The other agent has one of the goals, each as likely at first. "
        "They take an action, or stop, with a probability in proportion to e^(care × value), where the value is the "
        "expected value for their own goal if they act at their best from then on. "
        "Bayes' rule then gives each goal's posterior probability after each action watched."
    ),
    released_title="Another agent",
    under_more=True,
)

"""The page Guess someone's goal: infer another agent's goal from its actions."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import Curve, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.plans.recognition import Guess, guess
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import CompiledPlan, compile_plan

GOAL = "Their goal"
THINKS = "What they think"
JOINT = "Belief and goal together"
NEXT_ACTION = "Their next action"
WATCHED = "what was watched"


class OtherAgentSettings(Settings):
    candidate: int = 0
    """The number of the entry of `thinks` that the panel shows."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class OtherAgentPage(Page):
    care: float
    largest_payoff: float
    """Of the goals, in size."""
    may_act: bool
    """The horizon allows the agent another action."""


def make(scenario: Scenario, name: str, settings: OtherAgentSettings) -> OtherAgentPage:
    plan = compile_plan(scenario, name)
    watched = _watched(plan)
    found = guess(plan)
    pictures = {
        GOAL: Picture(lambda: _course_scene(name, found.goals, found.posteriors, "their goal"), (509, 430)),
        NEXT_ACTION: Picture(lambda: _next_action_scene(name, found), (339, 430)),
    }
    tables = {}
    if found.candidates:
        thinks = partial(
            _course_scene,
            name,
            found.candidates,
            found.candidate_posteriors,
            "what they think",
            len(found.goals),
        )
        pictures[THINKS] = Picture(thinks, (509, 215))
        rows = [
            [label, *map(words.percent, row)]
            for label, row in zip(found.candidates, found.joint, strict=True)
        ]
        tables[JOINT] = Table(["They think that", *found.goals], rows)
    return OtherAgentPage(
        verdict=guess_sentence(found),
        figures=_figures(found),
        remarks={WATCHED: watched},
        pictures=pictures,
        tables=tables,
        care=plan.care,
        largest_payoff=max(abs(goal.value) for goal in plan.world.domain.goals),
        may_act=len(plan.watched) < plan.world.horizon,
    )


def guess_sentence(found: Guess) -> str:
    moves = words.listed(map(words.named, found.likeliest_moves), "or")
    forecast = (
        f"Their likeliest next action is {moves} ({words.share(found.estimate_of(found.next_move.max()))})."
    )
    watched = len(found.posteriors) - 1
    if not watched:
        return f"Until you have watched someone act, each goal is as likely to be theirs.\n{forecast}"
    goals = words.listed(map(words.named, found.likeliest_goals), "or")
    share = words.share(found.estimate_of(found.posteriors[-1].max()))
    after = f"After {words.counted(watched, 'action')}, their goal is most likely {goals} ({share})."
    if len(found.candidates) < 2:
        return f"{after}\n{forecast}"
    return f"{_thought_sentence(found)}\n{after} {forecast}"


def _thought_sentence(found: Guess) -> str:
    likeliest = found.likeliest_candidates
    probability = found.candidate_posteriors[-1].max()
    if len(likeliest) > 1:
        return f"Their actions do not yet show whether they think that {words.listed(likeliest, 'or')}."
    opening = "They probably think" if probability > 0.5 else "The best guess is that they think"
    return f"{opening} that {likeliest[0]} ({words.share(found.estimate_of(probability))})."


def guess_lines(found: Guess) -> list[str]:
    """The numbers of the two pictures, for print."""
    return [
        *(f"Their goal is {label}: {words.percent(p)}" for label, p in found.goal_probabilities.items()),
        *(
            f"They think that {label}: {words.percent(p)}"
            for label, p in found.candidate_probabilities.items()
        ),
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
        **{
            f"the probability that they think {words.named(label)}": p
            for label, p in found.candidate_probabilities.items()
        },
        **{f"the probability of {words.named(label)} next": p for label, p in moves},
    }


def _watched(plan: CompiledPlan) -> str:
    if not plan.watched:
        return "Someone else begins at the start, and wants just one of the goals. Record what they do."
    return "Watched: " + " → ".join(step.action.ending(step.effect) for step in plan.watched)


def _course_scene(
    subject: str, labels: list[str], posteriors: Floats, title: str, first_colour: int = 0
) -> Scene:
    """The probability of each goal or candidate after each action. `posteriors` is by [actions watched, label]."""
    steps = np.arange(len(posteriors), dtype=float)
    marks: list[Mark] = []
    for colour, (goal, heights) in enumerate(zip(labels, posteriors.T, strict=True), first_colour):
        text = f"{goal} {words.percent(heights[-1])}"
        marks += [
            Curve(steps, heights, colour, 2.5, key=goal),
            Dots(steps, heights, colour, 4, key=goal),
            Label(steps[-1], heights[-1], text, colour, (0, 0.5), (9, 0), bold=True, width=240, key=goal),
        ]
    x = Axis(0, max(steps[-1], 3), "actions watched", whole=True)
    return Scene(subject, marks, x, Axis(0, 1, title, percent=True), (12, 14, 150, 8))


def _next_action_scene(subject: str, found: Guess) -> Scene:
    bars = [Bar(move, words.percent(p), 0, p, "accent") for move, p in found.move_probabilities.items()]
    return replace(
        bars_scene(subject, bars, ""), x=Axis(0, 1, "probability of being done next", percent=True)
    )


OTHER_AGENT = PageType(
    "other-agent",
    "Guess someone's goal",
    OtherAgentSettings,
    make,
    about="Which goal is someone else after, and what do they believe, to judge by their actions?",
    method=(
        "The other agent has one of the goals, each as likely at first. "
        "They take an action, or stop, with a probability in proportion to e^(care × value), where the value is the "
        "expected value for their own goal if they act at their best from then on. "
        "Bayes' rule then gives each goal's posterior probability after each action watched. "
        "With candidates for what they believe, each pair of a goal and a candidate is weighed in this way, with the "
        "values that they would expect: the third-order probability of Myers (1992), section 1.10."
    ),
    released_title="Another agent",
    under_more=True,
    applies=lambda scenario, name: not scenario.plans[name].hidden,
)

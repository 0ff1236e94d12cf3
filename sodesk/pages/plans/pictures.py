"""The pictures of a plan's figures. The plan itself is drawn as trees are."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.drawing.marks import Curve, Dots, Label, Mark
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.charts.curves import Profile, density_scene
from sodesk.pages.trees.pictures import worth_rows
from sodesk.results.plans.plan import PlanAnalysis
from sodesk.results.plans.recognition import Guess


def moves_scene(subject: str, analysis: PlanAnalysis) -> Scene:
    """What each first move may really be worth."""
    tree = analysis.tree
    spots = [
        DrawnNode(label=label, value=value, best=label in tree.best)
        for label, value in zip(tree.labels, tree.options.tolist(), strict=True)
    ]
    return worth_rows(subject, tree, spots, words.numbers(tree.options), tree.curves, tree.value)


def fact_scene(subject: str, analysis: PlanAnalysis, fact: str) -> tuple[Scene, float, str]:
    """Also the chance that it holds at the end, and the 95% interval of the real one."""
    line = analysis.chance_of(analysis.plan.world.facts[fact])
    mean, ends = (
        analysis.chances([analysis.plan.world.facts[fact]], analysis.policy)[0],
        line.quantile([0.025, 0.975]),
    )
    scene = density_scene(subject, Profile(line, 0, 1), 2, "real chance at the end", ends, words.number(mean))
    return replace(scene, y=replace(scene.y, title="")), mean, words.span(ends, 2) if line.sd > 1e-9 else ""


def guess_scenes(subject: str, guess: Guess) -> tuple[Scene, Scene]:
    steps, marks = np.arange(len(guess.chances)) * 1.0, list[Mark]()
    for i, (label, chances) in enumerate(zip(guess.goals, guess.chances.T, strict=True)):
        marks += [
            Curve(steps, chances, i, 2.5, key=label),
            Dots(steps, chances, i, 4, key=label),
            Label(
                steps[-1],
                chances[-1],
                f"{label} {words.percent(chances[-1])}",
                i,
                (0, 0.5),
                (9, 0),
                bold=True,
                width=240,
                key=label,
            ),
        ]
    goals = Scene(
        subject,
        marks,
        Axis(0, max(steps[-1], 3), "actions watched", whole=True),
        Axis(0, 1, "chance that it is the goal"),
        (12, 14, 150, 8),
    )
    bars = [
        Bar(label, words.percent(chance), 0, chance, "accent")
        for label, chance in zip(guess.actions, guess.next.tolist(), strict=True)
    ]
    return goals, replace(bars_scene(subject, bars, ""), x=Axis(0, 1, "chance of being done next"))

"""How likely each hidden fact is, now and further on in a plan."""

from dataclasses import replace

from sodesk import words
from sodesk.core.numbers import tied
from sodesk.core.plans.hidden.policy import HiddenMoment
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.plans.contingencies import Contingencies
from sodesk.results.plans.plan import PlanAnalysis

_LEAST_ROW_PIXELS = 34
"""Ten faults then fit beside the plan."""


def suspects_sentence(analysis: PlanAnalysis) -> str:
    """Names the likeliest of the hidden facts, with any that sampling cannot tell from it. It is empty if none may hold."""
    probabilities = analysis.hidden_facts
    top = max(probabilities.values(), default=0)
    if not top:
        return ""
    estimates = analysis.hidden_estimates
    least = max(each.value - each.error for each in estimates.values())
    facts = [
        words.named(fact)
        for fact, each in estimates.items()
        if each.value + each.error >= least or tied(each.value, top)
    ]
    if top == 1:
        return f"It is now sure that {words.listed(facts)} {'holds' if len(facts) == 1 else 'hold'}."
    return f"The likeliest hidden fact is {words.listed(facts, 'or', 2)} ({words.percent(top)})."


def hidden_scene(
    subject: str, analysis: PlanAnalysis, source: Contingencies, selected: DrawnNode | None
) -> Scene:
    """The bars are for the selected branch, or else for now. The diamonds are for the start, once that differs."""
    moment = source.moment(selected) if selected else None
    shown = analysis.hidden_facts_at(moment or analysis.plan.now)
    course = analysis.plan.course
    assert course
    world = analysis.plan.world
    at_start = analysis.hidden_facts_at(HiddenMoment(0, course.observer.at_start(world.start, world.hidden)))
    has_moved = not all(tied(shown[fact], at_start[fact]) for fact in shown)
    top = max(shown.values())
    bars = [
        Bar(fact, words.percent(p), 0, p, "accent", at_start[fact] if has_moved else None, bold=0 < p == top)
        for fact, p in shown.items()
    ]
    title = "at this branch" if moment else "probability now"
    if has_moved:
        title += " (◆ at first)"
    scene = bars_scene(subject, bars, "")
    return replace(
        scene, x=Axis(0, 1, title, percent=True), y=replace(scene.y, least_pixels=_LEAST_ROW_PIXELS)
    )

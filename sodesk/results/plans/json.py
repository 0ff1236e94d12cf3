"""A plan's part of the JSON."""

from sodesk.results.figures import Figures
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.plans.recognition import Guess, guess, is_watching
from sodesk.scenario.models import Scenario


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    analysis = analyse_plan(scenario, name)
    parts: Figures = {
        "value": lambda: analysis.tree.value_estimate,
        "goals": lambda: dict(analysis.goal_estimates),
        "best": lambda: analysis.tree.contenders,
        "options": lambda: dict(zip(analysis.tree.labels, analysis.tree.option_estimates, strict=True)),
    }
    if analysis.plan.course:
        parts["facts"] = lambda: dict(analysis.hidden_estimates)
    if is_watching(analysis.plan):
        parts["watched"] = lambda: _watched(guess(analysis.plan))
    return parts


def _watched(found: Guess) -> Figures:
    parts = {"goals": found.goal_probabilities, "next": found.move_probabilities}
    if found.candidates:
        parts["thinks"] = found.candidate_probabilities
    return {key: {label: found.estimate_of(p) for label, p in own.items()} for key, own in parts.items()}

"""Which option of a run to choose, in words."""

import numpy as np

from sodesk import words
from sodesk.pages.precision import as_sentence, flat_notice
from sodesk.pages.runs.measures import (
    CERTAINTY_EQUIVALENT,
    EXPECTED_UTILITY,
    Measured,
    gap_text,
    measured_endings,
    risk_name,
    setting_of,
    texts_of,
    unit_of,
)
from sodesk.pages.runs.notices import unplayed_notice
from sodesk.pages.runs.options import named_options
from sodesk.results.runs.run import RunAnalysis, best_of

AS_CERTAIN = "Treating the estimate as certain"
_EVERY_DIGIT = 17
"""Of a float. The best option is ahead by more than rounding, however little that is."""


def ranking(analysis: RunAnalysis) -> list[int]:
    return list(np.argsort(-analysis.utilities, kind="stable").tolist())


def _worth(measure: Measured, text: str) -> str:
    """What follows an option's name."""
    if measure.name == CERTAINTY_EQUIVALENT:
        return f"is as good as {text} for certain"
    if measure.name == EXPECTED_UTILITY:
        return f"has an expected utility of {text}"
    return f"ends at {text} on average"


def _first_order_figures(analysis: RunAnalysis) -> str:
    """For a run of one option. It is empty if the first-order answer is the same."""
    endings = [analysis.udp[0], analysis.ndp[0]]
    ours, theirs = (words.share(ending.p_lower) for ending in endings)
    if ours != theirs:
        return f"{AS_CERTAIN} would put the risk at {theirs}."
    measure = measured_endings(analysis, endings)
    ours, theirs = map(measure.unit.figure, measure.figures)
    if ours != theirs and len(best_of(endings)) == 1:
        return f"{AS_CERTAIN} would put the {measure.name} at {theirs}."
    ours, theirs = (unit_of(analysis).figure(ending.sd) for ending in endings)
    if ours != theirs:
        return f"{AS_CERTAIN} would put the standard deviation at {theirs}."
    return ""


def _first_order_choice(analysis: RunAnalysis) -> str:
    if not analysis.is_uncertain:
        return ""
    loss = analysis.first_order_loss
    if loss is None:
        return f"{AS_CERTAIN} leads to the same choice."
    lost = gap_text(analysis, analysis.best_utility.value - loss.value, loss)
    mistakes = analysis.first_order_mistakes
    if len(mistakes) < len(analysis.first_order_best):
        return f"{AS_CERTAIN} cannot tell them apart, and may lose {lost}."
    lose = "lose up to" if len(mistakes) > 1 else "lose"
    return f"{AS_CERTAIN} would pick {named_options(analysis, mistakes)}, and {lose} {lost}."


def _too_close(analysis: RunAnalysis) -> list[str]:
    measure = measured_endings(analysis, [analysis.udp[i] for i in analysis.best])
    return [
        f"{named_options(analysis, analysis.best, 'and')} are too close to call.",
        f"After {setting_of(analysis)}, they cannot be told apart within the errors of sampling: "
        f"the {measure.name} is {words.listed(measure.texts, 'against')}.",
    ]


def _no_choice(analysis: RunAnalysis) -> list[str]:
    """There is one option, or they all tie."""
    measure = measured_endings(analysis, analysis.udp)
    worth = _worth(measure, measure.unit.figure(measure.figures[0]))
    names = named_options(analysis, analysis.best, "and")
    if len(analysis.best) > 1:
        return [f"{names} tie: each {worth}.", f"The run is {setting_of(analysis)}.", _widest(analysis)]
    ending = analysis.udp[0]
    outcome = f"After {setting_of(analysis)}, {names} {worth}."
    first_order = _first_order_figures(analysis)
    if analysis.has_catastrophe:
        return [
            f"With {names}, the {risk_name(analysis)} is {words.share(ending.p_lower)}.",
            outcome,
            first_order,
        ]
    unit = unit_of(analysis)
    moments = f"The expected value is {unit.figure(ending.mean)}, and the standard deviation {unit.figure(ending.sd)}."
    return [outcome, moments, first_order]


def _widest(analysis: RunAnalysis) -> str:
    """Options that tie may still differ in how much they vary."""
    deviations = [unit_of(analysis).figure(ending.sd) for ending in analysis.udp]
    if len(set(deviations)) == 1:
        return ""
    widest = int(np.argmax([ending.sd.value for ending in analysis.udp]))
    narrowest = int(np.argmin([ending.sd.value for ending in analysis.udp]))
    return (
        f"{named_options(analysis, [widest])} varies the most: its standard deviation is {deviations[widest]}, "
        f"against {deviations[narrowest]} for {named_options(analysis, [narrowest])}."
    )


def _choice(analysis: RunAnalysis, runner_up: int) -> list[str]:
    """The headline gives amounts if there are any, or else the risks if they favour the choice."""
    best = analysis.udp[analysis.best[0]]
    next_best = analysis.udp[runner_up]
    measure = measured_endings(analysis, [best, next_best])
    rival = named_options(analysis, [runner_up])
    choose = f"Choose {named_options(analysis, analysis.best)}"
    subject = "it" if len(analysis.best) == 1 else "each"
    first, second = texts_of(measure.figures, measure.unit, _EVERY_DIGIT)
    after = f"After {setting_of(analysis)}"
    headline = f"{choose}: {subject} {_worth(measure, first)}, against {second} for {rival}."
    if not analysis.has_catastrophe:
        return [
            headline,
            f"Those are the {_plural(measure)}{_summed(analysis)} after {setting_of(analysis)}.",
        ]
    own_risk = words.share(best.p_lower)
    rival_risk = words.share(next_best.p_lower)
    owner = "its" if len(analysis.best) == 1 else f"{named_options(analysis, analysis.best[:1])}'s"
    risks = f"{owner} {risk_name(analysis)} is {own_risk}, against {rival_risk}"
    if measure.name != EXPECTED_UTILITY:
        counted = "Those figures count the rewards." if _summed(analysis) else ""
        return [headline, counted, f"{after}, {risks}."]
    utilities = f"{after}, its expected utility{_summed(analysis)} is {first}, against {second}"
    if own_risk == rival_risk:
        return [
            f"{choose}: {subject} has the highest expected utility.",
            f"{utilities} for {rival}, and {risks}.",
        ]
    link = ":" if best.p_lower.value < next_best.p_lower.value else ", although"
    return [f"{choose}{link} {risks} for {rival}.", f"{utilities}."]


def _summed(analysis: RunAnalysis) -> str:
    """What goes into an expected utility, if more than the end does."""
    options = analysis.run.options
    if options[0].scores_each:
        return ", added up trial by trial,"
    return ", with the rewards," if any(option.reward for option in options) else ""


def _plural(measure: Measured) -> str:
    return "expected utilities" if measure.name == EXPECTED_UTILITY else f"{measure.name}s"


def verdict(analysis: RunAnalysis) -> str:
    others = [i for i in ranking(analysis) if i not in analysis.best]
    if analysis.is_too_close:
        headline, *details = _too_close(analysis)
    elif others:
        headline, *details = _choice(analysis, others[0])
        details.append(_first_order_choice(analysis))
    else:
        headline, *details = _no_choice(analysis)
    if unplayed := unplayed_notice(analysis):
        details.append(as_sentence(unplayed))
    if len(analysis.best) > 1 and (notice := flat_notice(analysis.blurred_positions, unit_of(analysis))):
        details.append(as_sentence(notice))
    return f"{headline}\n{' '.join(filter(None, details))}"

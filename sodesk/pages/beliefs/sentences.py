"""What several pages say about a belief."""

from sodesk import words
from sodesk.pages.beliefs.pictures.labels import expectation_text, interval_text, mean_texts
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief
from sodesk.scenario.models import Scenario


def belief_verdict(analysis: BeliefAnalysis, opening: str = "") -> str:
    """The probability of the next trial's outcome, its credible interval, and any limit to what can be learned."""
    if not opening:
        observed = words.counted(analysis.trials, "observation")
        opening = f"After {observed}" if analysis.trials else "With nothing observed"
    focus = analysis.focus
    outcome = words.named(analysis.outcomes[focus])
    doubt = "" if analysis.belief.is_known else f" (95%: {interval_text(analysis, focus)})"
    sentence = f"{opening}, the next is {outcome} with probability {mean_texts(analysis)[focus]}{doubt}."
    return f"{sentence} {_limit_to_learning(analysis)}".rstrip()


def belief_figures(analysis: BeliefAnalysis) -> dict[str, float]:
    """The numbers in `belief_verdict`."""
    focus = analysis.focus
    outcome = words.named(analysis.outcomes[focus])
    figures = {
        "observations": analysis.trials,
        f"the probability of {outcome}": float(analysis.belief.mean[focus]),
    }
    if not analysis.belief.is_known:
        low, high = analysis.intervals[focus].tolist()
        figures[f"the lower 95% limit for {outcome}"] = low
        figures[f"the upper 95% limit for {outcome}"] = high
    return figures


def _limit_to_learning(analysis: BeliefAnalysis) -> str:
    """Section 9 of Myers (1992): observations only sharpen a belief where it already has some mass."""
    belief = analysis.belief
    if belief.is_known:
        return "It can no longer learn: its odds are taken as known."
    if belief.is_discrete:
        return f"It can learn only which of its {len(belief.components)} urns is the real one."
    low, high = belief.support[0]
    if (low, high) == (0, 1):
        return ""
    limit = f"It cannot learn beyond {low:g} to {high:g}"
    frequencies = analysis.frequencies
    if frequencies is None or low <= frequencies[0] <= high:
        return f"{limit}."
    return f"{limit}, though the data say {words.number(frequencies[0])}."


def expectation_sentence(analysis: BeliefAnalysis) -> str:
    """Empty if the outcomes have no values."""
    if analysis.expectation is None:
        return ""
    worth = f"One trial is worth {expectation_text(analysis)} on average"
    if analysis.expectation.low == analysis.expectation.high:
        return f"{worth}, and that is certain."
    return f"{worth}; its real worth may be {words.span(analysis.expectation_interval)} (95%)."


def summary(scenario: Scenario, name: str) -> str:
    """The belief in a sentence, for the panels of the items that use it."""
    return belief_verdict(analyse_belief(scenario, name))


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each outcome, and one for the expectation."""
    analysis = analyse_belief(scenario, name)
    means = mean_texts(analysis)
    lines = []
    for i, outcome in enumerate(analysis.outcomes):
        seen = words.counted(analysis.counts[i], "time")
        lines.append(f"{outcome}: {means[i]} (95%: {interval_text(analysis, i)}), seen {seen}")
    if analysis.expectation is not None:
        lines.append(expectation_sentence(analysis))
    return lines

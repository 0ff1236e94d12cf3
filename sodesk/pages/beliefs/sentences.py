"""What several pages say about a belief."""

import numpy as np

from sodesk import words
from sodesk.core.beliefs.components import Component, Density
from sodesk.core.numbers import TIE, Floats, is_best
from sodesk.pages.beliefs.components import component_tables
from sodesk.pages.beliefs.pictures.labels import (
    expectation_text,
    interval_text,
    mean_text,
    seen_text,
    tick_text,
)
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief
from sodesk.scenario.beliefs.constraints.sentences import sentence_of
from sodesk.scenario.models import Scenario
from sodesk.units import NO_UNIT

_TELLING_TRIALS = 20
"""With fewer, frequencies of three or more outcomes often pass a bound by luck."""


def _leaders(analysis: BeliefAnalysis) -> list[int]:
    """The outcomes that a headline speaks of: the first of two, or else all that tie for the most probable."""
    if len(analysis.outcomes) == 2:
        return [0]
    return list(np.flatnonzero(is_best(analysis.belief.mean, analysis.mean_errors)).tolist())


def _estimate_clause(analysis: BeliefAnalysis, is_prior: bool) -> str:
    leaders = _leaders(analysis)
    size = len(analysis.outcomes)
    names = words.listed(words.named(analysis.outcomes[i]) for i in leaders)
    probability = mean_text(analysis, analysis.focus)
    if not (is_prior or analysis.belief.is_known):
        probability = f"about {probability}"
    if size == 2 and is_prior and not analysis.belief.is_known:
        return f"the estimate for {names} is {probability}"
    if size == 2:
        return f"the probability of {names} is {probability}"
    if len(leaders) == size:
        return f"all {size:,} outcomes are equally likely, at {probability} each"
    if len(leaders) > 1:
        return f"the most likely outcomes are {names}, at {probability} each"
    return f"{names} is the most likely outcome, at {probability}"


def _runner_up(analysis: BeliefAnalysis) -> str:
    if len(analysis.outcomes) == 2 or len(_leaders(analysis)) > 1:
        return ""
    others = analysis.belief.mean.copy()
    others[analysis.focus] = 0
    seconds = np.flatnonzero(is_best(others, analysis.mean_errors)).tolist()
    if not others.any():
        return ""
    names = words.listed((words.named(analysis.outcomes[i]) for i in seconds), most=2)
    probability = mean_text(analysis, seconds[0])
    return (
        f"Runner-up: {names}, {probability}."
        if len(seconds) == 1
        else f"Runners-up: {names}, {probability} each."
    )


def _after(analysis: BeliefAnalysis) -> str:
    return (
        f"After {words.counted(analysis.trials, 'observation')}"
        if analysis.trials
        else "With nothing observed"
    )


def _verdict(opening: str, analysis: BeliefAnalysis, interval_opening: str) -> str:
    focus = analysis.focus
    outcome = words.named(analysis.outcomes[focus])
    sentences = []
    if not analysis.belief.is_known:
        whose = f" for {outcome}" if len(_leaders(analysis)) > 1 else ""
        sentences.append(
            f"{interval_opening} 95% credible interval{whose} is {interval_text(analysis, focus)}."
        )
    if analysis.trials:
        among = f" in {words.counted(analysis.trials, 'observation')}" if analysis.belief.is_known else ""
        subject = f"{outcome} was seen" if len(_leaders(analysis)) > 1 else "Seen"
        sentences.append(f"{subject} {seen_text(analysis, focus)}{among}.")
    sentences += [_runner_up(analysis), _limit_to_learning(analysis)]
    headline = f"{opening}, {_estimate_clause(analysis, is_prior=not analysis.trials)}."
    return f"{headline}\n{' '.join(filter(None, sentences))}"


def prior_verdict(name: str, prior: BeliefAnalysis) -> str:
    return _verdict(f"In the prior of {words.named(name)}", prior, "The")


def belief_verdict(name: str, analysis: BeliefAnalysis) -> str:
    """The probability of an outcome. Below it, its credible interval, its count, and any limit to learning."""
    if not (analysis.trials or analysis.belief.is_known):
        return _verdict(f"With no data on {words.named(name)}", analysis, "The prior's")
    return _verdict(f"For {words.named(name)}", analysis, f"{_after(analysis)}, the")


def verdict_so_far(name: str, analysis: BeliefAnalysis) -> str:
    """`belief_verdict`, for a page where the number of observations is the news."""
    if not analysis.trials:
        return belief_verdict(name, analysis)
    return _verdict(f"{_after(analysis)} of {words.named(name)}", analysis, "The")


def _outcome_figures(analysis: BeliefAnalysis, index: int) -> dict[str, float]:
    outcome = words.named(analysis.outcomes[index])
    figures = {f"the probability of {outcome}": float(analysis.belief.mean[index])}
    if not analysis.belief.is_known:
        low, high = analysis.intervals[index].tolist()
        figures[f"the lower 95% limit for {outcome}"] = low
        figures[f"the upper 95% limit for {outcome}"] = high
    return figures


def belief_figures(analysis: BeliefAnalysis) -> dict[str, float]:
    """The numbers in `belief_verdict`."""
    return {"observations": analysis.trials, **_outcome_figures(analysis, analysis.focus)}


def every_outcomes_figures(analysis: BeliefAnalysis) -> dict[str, float]:
    """With the counts, for a lesson to quote whichever outcome is ahead."""
    figures = {"observations": float(analysis.trials)}
    for index, outcome in enumerate(analysis.outcomes):
        figures[f"the count of {words.named(outcome)}"] = float(analysis.counts[index])
        figures.update(_outcome_figures(analysis, index))
    return figures


def _allows(component: Component, probabilities: Floats) -> bool:
    if not isinstance(component, Density):
        return False
    return component.faces is None or bool((component.faces @ probabilities >= -TIE).all())


def _limit_to_learning(analysis: BeliefAnalysis) -> str:
    """Section 9 of Myers (1992): observations only sharpen a belief where it already has some mass."""
    belief = analysis.belief
    if belief.is_known:
        return "The probabilities are taken as known, so no observation can change them."
    if belief.is_discrete:
        return (
            f"Observations can only show which of its {len(belief.components)} possibilities is the true one."
        )
    frequencies = analysis.frequencies
    if belief.size > 2:
        if analysis.trials < _TELLING_TRIALS or frequencies is None:
            return ""
        is_allowed = any(_allows(each, frequencies) for each in belief.components)
        return "" if is_allowed else "The data lie outside the prior's bounds."
    low, high = belief.support[0]
    if (low, high) == (0, 1):
        return ""
    limit = f"The prior rules out anything outside {tick_text(low)} to {tick_text(high)}"
    if frequencies is None or low <= frequencies[0] <= high:
        return f"{limit}."
    return f"{limit}, though the data lie outside that."


def expectation_sentence(analysis: BeliefAnalysis) -> str:
    """Empty if the outcomes have no payoffs."""
    if analysis.expectation is None:
        return ""
    expected = f"The expected payoff of one trial is {expectation_text(analysis)}"
    if analysis.expectation.low == analysis.expectation.high:
        return f"{expected}, and that is certain."
    interval = NO_UNIT.within(analysis.expectation_error).span(analysis.expectation_interval)
    return f"{expected} (95% credible interval {interval})."


def _estimate_text(analysis: BeliefAnalysis, outcome: int) -> str:
    if analysis.belief.is_known:
        return f"{mean_text(analysis, outcome)} (known)"
    return f"{mean_text(analysis, outcome)} (95% credible interval {interval_text(analysis, outcome)})"


def sampling_sentence(analysis: BeliefAnalysis) -> str:
    """For a belief that is computed from a sample."""
    return f"The estimates are sampled, and are right to ± {words.precise(100 * analysis.error, 1)} percentage points."


def brief(analysis: BeliefAnalysis) -> str:
    """The belief in a sentence, for where its name is already in sight."""
    outcome = words.named(analysis.outcomes[analysis.focus])
    sentence = (
        f"{_after(analysis)}, the probability of {outcome} is {_estimate_text(analysis, analysis.focus)}."
    )
    return f"{sentence} {_limit_to_learning(analysis)}".rstrip()


def summary(scenario: Scenario, name: str) -> str:
    """For the panels of the items that use the belief."""
    return brief(analyse_belief(scenario, name))


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    """A line for each outcome, one for the expected payoff, and one for each component of a mixture."""
    analysis = analyse_belief(scenario, name)
    lines = [
        f"{outcome}: {_estimate_text(analysis, i)}, seen {seen_text(analysis, i)}"
        for i, outcome in enumerate(analysis.outcomes)
    ]
    if analysis.expectation is not None:
        lines.append(expectation_sentence(analysis))
    if analysis.belief.is_sampled:
        lines.append(sampling_sentence(analysis))
    belief = scenario.beliefs[name]
    lines += [f"Constraint: {sentence_of(each, belief)}" for each in belief.constraints or ()]
    for table in component_tables(scenario, name).values():
        lines += [
            f"Component {words.named(label)}: {now}, from {before} in the prior"
            for label, before, now in table.rows
        ]
    return lines

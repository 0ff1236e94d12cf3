"""Is it fair? The Bayes factor against the fair probabilities, with the p-value beside it."""

import math
from dataclasses import replace
from functools import partial
from typing import Literal

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.components import component_tables
from sodesk.pages.beliefs.factors import (
    LARGEST_PLAIN,
    MODERATE,
    STRONG,
    factor_figure,
    factor_text,
    grade,
    p_text,
    times_text,
)
from sodesk.pages.beliefs.pictures.density import belief_scene, events_scene
from sodesk.pages.beliefs.pictures.factors import running_scene, strength_scene
from sodesk.pages.beliefs.pictures.guides import fraction_text, guides_for
from sodesk.pages.beliefs.pictures.labels import interval_text, seen_text
from sodesk.pages.beliefs.shift import shift_sentence
from sodesk.pages.page import Page, Picture, Table
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.beliefs.belief import BeliefAnalysis, analysis_of
from sodesk.results.beliefs.evidence import Fairness, fairness_of
from sodesk.results.figures import NoFigure
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario

OUTCOMES = "Each outcome against fair"
RUNNING = "The Bayes factor as the observations came in"
BY_PRIOR = "The Bayes factor under other priors"
_SIGNIFICANT = 0.05
_KEY = "● estimate. Shaded: 95% credible interval. Dashed: fair."
_DEFINITIONS = {
    "Bayes factor": (
        "The Bayes factor is the probability of the observations under the prior, divided by that if it is fair."
    )
}


class FairSettings(Settings):
    evidence: Literal["running", "prior", "table"] = "running"
    """What the window shows beside the outcomes."""


def _stray_clause(fairness: Fairness, outcome: str) -> str:
    suspect = fairness.suspect
    is_common = fairness.counts[suspect] > fairness.trials * fairness.null[suspect]
    return f"{outcome} comes up too {'often' if is_common else 'seldom'}"


def _headline(subject: str, outcome: str, fairness: Fairness, p: Estimate, has_shift: bool) -> str:
    log_factor = fairness.log_factor
    stray = _stray_clause(fairness, outcome)
    if log_factor == math.inf:
        return f"{subject} is not fair: {outcome} came up, which fair rules out."
    if fairness.probability_fair is not None:
        if fairness.prior.is_known:
            return f"The prior takes {subject} to be fair, so no observation can count against that."
        return f"The probability that {subject} is exactly fair is now {words.percent(fairness.probability_fair)}."
    if log_factor >= MODERATE:
        return f"{subject} {'does not look' if log_factor >= STRONG else 'may well not be'} fair: {stray}."
    if has_shift and p.value >= _SIGNIFICANT:
        return f"The totals of {subject} are close to fair, but the data look changed along the way."
    if p.value < _SIGNIFICANT and log_factor > -MODERATE:
        return f"For {subject}, {stray}, but the case is not closed."
    if p.value < _SIGNIFICANT:
        return f"For {subject}, {stray}, yet fair fits better than the prior."
    if log_factor <= -MODERATE:
        return f"{subject} looks fair{'' if log_factor <= -STRONG else ' so far'}."
    return f"It is too early to say whether {subject} is fair."


def _detail(fairness: Fairness, p: Estimate) -> str:
    log_factor = fairness.log_factor
    if log_factor == math.inf:
        return "The Bayes factor is infinite, and the p-value is 0."
    if log_factor > LARGEST_PLAIN:
        return f"The evidence is very strong: the Bayes factor is over a million. The p-value is {p_text(p)}."
    times = times_text(log_factor)
    likely = "just as likely" if times == "1" else f"{times} times as likely"
    sides = "under the prior as if it is fair" if log_factor >= 0 else "if it is fair as under the prior"
    weight = f"Bayes factor {factor_text(log_factor)}, {grade(log_factor)} evidence"
    detail = f"{weight}: the data are {likely} {sides}. The p-value is {p_text(p)}."
    if fairness.prior.is_sampled:
        error = words.precise(100 * fairness.sampling_error, 1)
        return f"{detail} The factor is sampled, and is right to ± {error}% of itself."
    return detail


def _suspect_remark(analysis: BeliefAnalysis, fairness: Fairness) -> str:
    suspect = fairness.suspect
    outcome = words.named(analysis.outcomes[suspect])
    subject = outcome if len(analysis.outcomes) == 2 else f"Furthest from fair is {outcome}, which"
    return (
        f"{subject} was seen {seen_text(analysis, suspect)}, where fair is {fraction_text(fairness.null[suspect])}. "
        f"Its 95% confidence interval is {words.rate_span(fairness.confidence_intervals[suspect])}, and its "
        f"credible interval {interval_text(analysis, suspect)}."
    )


def _why_remark(fairness: Fairness, p: Estimate) -> str:
    """What each of the two figures asks, and so why they differ here."""
    asks = "The p-value asks only how rare such data are if it is fair; the Bayes factor asks if the prior foresaw them better."
    if p.value >= _SIGNIFICANT:
        return f"{asks} So a large p-value cannot show that it is fair, while a small Bayes factor supports that."
    if fairness.log_factor >= STRONG or fairness.probability_fair is not None:
        return f"{asks} Neither is the probability that it is fair."
    size = len(fairness.null)
    if fairness.prior.is_flat:
        spread = "every bias, however wild" if size == 2 else f"every way to load all {size:,} outcomes"
        asks += f" A flat prior spreads its bet over {spread}, so these data surprise it too."
    else:
        asks += " These data surprise the prior too."
    one = fairness.log_factor_of_one_outcome
    if size > 2 and one >= max(fairness.log_factor, 0) + MODERATE:
        asks += f" “Just one outcome is off” is a narrower bet, and its Bayes factor is {factor_text(one)}."
    return asks


def _prior_remark(fairness: Fairness) -> str:
    """The most that any prior in the picture makes of the data."""
    factors = fairness.by_strength
    best = factors.logs.argmax()
    if factors.logs[best] < MODERATE:
        return (
            "No prior centred on fair, weak or strong, makes these data more than weak evidence against fair."
        )
    return (
        f"Of the priors centred on fair, one that counts as about {words.precise(factors.trials[best], 2)} trials "
        f"gives the highest Bayes factor, {factor_text(factors.logs[best])}. But choose a prior before you see the data."
    )


def _outcomes_table(analysis: BeliefAnalysis, fairness: Fairness) -> Table:
    rows = [
        [
            outcome,
            words.fixed(fairness.counts[i], 0),
            words.fixed(fairness.trials * fairness.null[i], 1),
            words.rate_span(fairness.confidence_intervals[i]),
            interval_text(analysis, i),
            factor_text(fairness.by_outcome[i]),
        ]
        for i, outcome in enumerate(analysis.outcomes)
    ]
    headings = ["Outcome", "Seen", "Expected if fair", "95% confidence", "95% credible", "Bayes factor alone"]
    return Table(headings, rows, coloured=True)


def _outcomes_scene(compiled: CompiledBelief, analysis: BeliefAnalysis) -> Scene:
    guides = guides_for(compiled, analysis)._replace(fair=compiled.fair, holds_fair=True)
    draw = belief_scene if len(analysis.outcomes) == 2 else events_scene
    return draw(compiled.name, analysis, guides=guides, is_narrow=True)


def _figures(fairness: Fairness, p: Estimate | None) -> dict[str, float | Estimate]:
    figures: dict[str, float | Estimate] = {"observations": fairness.trials}
    figures |= factor_figure("the Bayes factor", fairness.log_factor)
    if p is not None:
        figures["the p-value"] = p if p.sampled else p.value
    if fairness.probability_fair is not None:
        figures["the probability that it is fair"] = fairness.probability_fair
    return figures


def make(scenario: Scenario, name: str, settings: FairSettings) -> Page:
    compiled = compile_belief(scenario, name)
    fairness = fairness_of(compiled)
    if not fairness.log_factor > -math.inf:
        raise NoFigure("the prior explains these observations only by a change, and this test assumes none")
    is_changing = compiled.changes is not None
    analysis = analysis_of(replace(compiled, change=None) if is_changing else compiled)
    subject = words.named(name)
    p = fairness.p_value()
    if p is None:
        verdict = (
            f"Is {subject} fair? Add some observations to find out.\nWith no data the Bayes factor is 1."
        )
        remarks = {}
    else:
        outcome = words.named(analysis.outcomes[fairness.suspect])
        shift = shift_sentence(compiled)
        has_shift = bool(shift) and not compiled.record.is_sorted
        verdict = f"{_headline(subject, outcome, fairness, p, has_shift)}\n{_detail(fairness, p)}"
        remarks = {"outcome": _suspect_remark(analysis, fairness)}
        if math.isfinite(fairness.log_factor):
            remarks |= {"why": _why_remark(fairness, p), "prior": _prior_remark(fairness)}
        if shift:
            remarks["change"] = f"{shift} This page pools them all."
    return Page(
        verdict=verdict,
        figures=_figures(fairness, p),
        definitions=_DEFINITIONS,
        remarks=remarks,
        tables={OUTCOMES: _outcomes_table(analysis, fairness), **component_tables(scenario, name)},
        pictures={
            OUTCOMES: Picture(partial(_outcomes_scene, compiled, analysis), (424, 380), key=_KEY),
            RUNNING: Picture(
                partial(running_scene, name, fairness), (360, 380), is_spare=settings.evidence != "running"
            ),
            BY_PRIOR: Picture(
                partial(strength_scene, name, fairness), (360, 380), is_spare=settings.evidence != "prior"
            ),
        },
    )


FAIR = PageType(
    "fair",
    "Is it fair?",
    FairSettings,
    make,
    about="Do the observations favour the fair probabilities, or your prior?",
    manual="evidence",
    method=(
        "The Bayes factor is the probability of the observations under the prior, over their probability if it is "
        "exactly fair. From 3, 10 and 100, or their reciprocals, it is called moderate, strong and very strong. "
        "The other priors are Dirichlet distributions whose mean is fair. An outcome's factor alone has a flat prior "
        "on its probability, with the rest in fair proportions; “just one is off” is the mean of those. "
        "The p-value is that of the exact two-sided binomial test, or for more outcomes of Pearson's chi-square test, "
        "whose distribution is listed or sampled where an expected count is below 5. The confidence intervals are "
        "Clopper and Pearson's. All of this takes the true probabilities to hold still."
    ),
)

"""Whether a group's members share one set of true probabilities, with everyone's interval in one picture."""

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.beliefs.factors import factor_figure, grade, times_text
from sodesk.pages.groups.pictures import forest_of
from sodesk.pages.groups.shared import (
    MODEL,
    GroupPage,
    MemberSettings,
    of_every_outcome,
    rate_within,
)
from sodesk.pages.page import Figures, Picture
from sodesk.pages.types import PageType
from sodesk.results.groups.group import GroupAnalysis, Likeness, analyse_group
from sodesk.scenario.models import Scenario

PICTURE = "Every member's interval"
_LEGEND = ("● estimate from its own counts", "Lines: 95% credible intervals", "Shaded: that of all pooled")
_DEFINITIONS = {
    "Bayes factor": (
        "The Bayes factor is the probability of the observations if the members may differ, "
        "divided by that if they are all alike."
    )
}


def _headline(name: str, analysis: GroupAnalysis, outcome: int) -> str:
    members = f"{words.counted(len(analysis.members), 'member')} of {words.named(name)}"
    named = words.named(analysis.outcomes[outcome])
    pooled = analysis.pooled
    match analysis.likeness:
        case Likeness.UNTESTED:
            return f"Observe at least two members of {words.named(name)} to see whether they are alike."
        case Likeness.ALIKE:
            rate = words.rate(pooled.belief.mean[outcome], pooled.intervals[outcome])
            return f"The {members} look alike: pooled, the probability of {named} is {rate}."
        case Likeness.UNCLEAR:
            return f"It is too soon to say whether the {members} differ."
        case Likeness.TOO_RARE:
            rarest = words.named(analysis.outcomes[pooled.counts.argmin()])
            return f"The {members} look alike, but {rarest} is too rare to be sure."
        case Likeness.DIFFERENT:
            return f"The {members} differ in their probability of {named}."


def _evidence_sentence(analysis: GroupAnalysis) -> str:
    log_factor = analysis.posterior.log_bayes_factor
    factor = f"Bayes factor {times_text(log_factor)}"
    side = "a difference" if log_factor > 0 else "their being alike"
    match analysis.likeness:
        case Likeness.UNTESTED:
            return ""
        case Likeness.UNCLEAR:
            return f"The evidence is about even ({factor} for {side})."
        case Likeness.TOO_RARE:
            return (
                f"Chance explains their counts; the {factor} for a difference comes from that rarity alone."
            )
        case _:
            return f"The evidence for {side} is {grade(log_factor)} ({factor})."


def _estimate_sentence(analysis: GroupAnalysis, outcome: int) -> str:
    pooled = analysis.pooled
    if not pooled.trials:
        return "Nothing has been observed yet."
    observations = words.counted(pooled.trials, "observation")
    if analysis.likeness is Likeness.DIFFERENT:
        mean = rate_within(analysis.posterior.mean[outcome], analysis.mean_intervals[outcome])
        estimates = analysis.posterior.member_means[:, outcome]
        span = words.rate_span(estimates[[estimates.argmin(), estimates.argmax()]])
        spread = f"Luck spreads the dots too: allowing for it, the estimates run from {span}."
        return spread if analysis.is_mean_astray(outcome) else f"The group's mean is {mean}. {spread}"
    if analysis.likeness is Likeness.ALIKE:
        return f"After {observations}, the 95% credible interval is {words.rate_span(pooled.intervals[outcome])}."
    estimate = rate_within(pooled.belief.mean[outcome], pooled.intervals[outcome])
    return f"Pooling {observations} gives {words.named(analysis.outcomes[outcome])} {estimate}."


def make(scenario: Scenario, name: str, settings: MemberSettings) -> GroupPage:
    analysis = analyse_group(scenario, name)
    outcome = analysis.focus(settings.outcome)
    forest = forest_of(analysis, settings, analysis.alone(outcome))
    pooled = float(analysis.pooled.belief.mean[outcome])

    def scene() -> Scene:
        return forest.scene(name, "pooled", pooled, analysis.pooled.intervals[outcome], _LEGEND)

    def figures_of(index: int) -> Figures:
        named = words.named(analysis.outcomes[index])
        return {f"the pooled probability of {named}": float(analysis.pooled.belief.mean[index])}

    log_factor = analysis.posterior.log_bayes_factor
    detail = f"{_evidence_sentence(analysis)} {_estimate_sentence(analysis, outcome)}".strip()
    return GroupPage(
        verdict=f"{_headline(name, analysis, outcome)}\n{detail}",
        figures={
            "observations": analysis.pooled.trials,
            **figures_of(outcome),
            **factor_figure("the Bayes factor for a difference", log_factor),
            "the spread": analysis.posterior.spread,
        },
        definitions=_DEFINITIONS,
        more_figures=lambda: {
            "the log Bayes factor for a difference": log_factor,
            **of_every_outcome(analysis, figures_of),
        },
        pictures={PICTURE: Picture(scene, (854, 580))},
        analysis=analysis,
        outcome=outcome,
        rows=forest.rows,
    )


ALIKE = PageType(
    "alike",
    "Are they alike?",
    MemberSettings,
    make,
    about="Do the members share one set of true probabilities, or does each have its own?",
    method=(
        f"{MODEL} The Bayes factor sets that model against one set of probabilities for all, with a flat prior. "
        "Each line is a member's interval from its own counts and a flat prior. Even if all are alike, about one line "
        "in twenty misses the truth."
    ),
)

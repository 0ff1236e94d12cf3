"""The answer of all the members together: pooled, and as the mean of a group whose members may differ."""

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.charts.rows import Row
from sodesk.pages.groups.pictures import outcome_rows_scene
from sodesk.pages.groups.shared import (
    MEAN_ASTRAY,
    MODEL,
    GroupPage,
    OutcomeSettings,
    of_every_outcome,
    rate_within,
)
from sodesk.pages.page import Figures, Picture, Table
from sodesk.pages.types import PageType
from sodesk.results.groups.group import GroupAnalysis, Likeness, analyse_group
from sodesk.scenario.models import Scenario

PICTURE = "The pooled probabilities"
TABLE = "Each outcome"
_LEGEND = (
    "● pooled estimate",
    "Shaded: 95% credible interval",
    "Dashed: the group's mean, if the members may differ",
)


def _scene(name: str, analysis: GroupAnalysis, chosen: int) -> Scene:
    pooled = analysis.pooled
    rows = [
        Row(
            outcome,
            words.rate(pooled.belief.mean[i], pooled.intervals[i]),
            analysis.pooled_event(i),
            i,
            pooled.intervals[i],
            ghost=analysis.posterior.mean_events.distribution(i),
            shades_ghost=False,
            small_note=words.rate_span(pooled.intervals[i]),
        )
        for i, outcome in enumerate(analysis.outcomes)
    ]
    return outcome_rows_scene(f"{name} pooled", rows, chosen, _LEGEND)


def outcomes_table(analysis: GroupAnalysis) -> Table:
    pooled = analysis.pooled
    rows = [
        [
            outcome,
            words.fixed(pooled.counts[i], 0),
            rate_within(pooled.belief.mean[i], pooled.intervals[i]),
            rate_within(analysis.posterior.mean[i], analysis.mean_intervals[i]),
        ]
        for i, outcome in enumerate(analysis.outcomes)
    ]
    return Table(["Outcome", "Seen", "Pooled", "The group's mean"], rows, coloured=True)


def _verdict(name: str, analysis: GroupAnalysis, outcome: int) -> str:
    named = words.named(analysis.outcomes[outcome])
    pooled = rate_within(analysis.pooled.belief.mean[outcome], analysis.pooled.intervals[outcome])
    mean = rate_within(analysis.posterior.mean[outcome], analysis.mean_intervals[outcome])
    observations = words.counted(analysis.pooled.trials, "observation")
    headline = f"Pooled over {words.named(name)}, the probability of {named} is {pooled}."
    if analysis.is_mean_astray(outcome):
        but = ", but the members differ" if analysis.likeness is Likeness.DIFFERENT else ""
        return f"{headline}\nThat takes all {observations} as of one kind{but}. {MEAN_ASTRAY}"
    if analysis.likeness is Likeness.DIFFERENT:
        return (
            f"Across {words.named(name)}, the mean probability of {named} is {mean}.\n"
            f"Pooling the {observations} gives {pooled}, but that takes the members to be alike, and they differ."
        )
    return (
        f"{headline}\n"
        f"That takes all {observations} as of one kind. If the members may differ, their mean is {mean}."
    )


def make(scenario: Scenario, name: str, settings: OutcomeSettings) -> GroupPage:
    analysis = analyse_group(scenario, name)
    outcome = analysis.focus(settings.outcome)

    def figures_of(index: int) -> Figures:
        named = words.named(analysis.outcomes[index])
        return {
            f"the pooled probability of {named}": float(analysis.pooled.belief.mean[index]),
            f"the group's mean probability of {named}": float(analysis.posterior.mean[index]),
        }

    return GroupPage(
        verdict=_verdict(name, analysis, outcome),
        figures={"observations": analysis.pooled.trials, **figures_of(outcome)},
        more_figures=lambda: of_every_outcome(analysis, figures_of),
        tables={TABLE: outcomes_table(analysis)},
        pictures={PICTURE: Picture(lambda: _scene(name, analysis, outcome))},
        analysis=analysis,
        outcome=outcome,
    )


POOLED = PageType(
    "pooled",
    "Pooled",
    OutcomeSettings,
    make,
    about="What do all the observations say together?",
    method=f"Pooling adds up the members' counts, and updates a flat prior with them. The group's mean is m below. {MODEL}",
)

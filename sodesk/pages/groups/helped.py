"""Each member's estimate, helped by the others' observations."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.drawing.scene import Scene
from sodesk.pages.groups.pictures import forest_of
from sodesk.pages.groups.shared import MODEL, GroupPage, MemberSettings, of_every_outcome, rate_within
from sodesk.pages.page import Figures, Picture, Table
from sodesk.pages.types import PageType
from sodesk.results.groups.group import Intervals, analyse_group
from sodesk.scenario.models import Scenario

PICTURE = "Each estimate, helped by the others"
TABLE = "Each member"
_LEGEND = ("● helped by the others", "Grey: from its own counts alone", "Lines: 95% credible intervals")


def _narrowing_sentence(alone: Intervals, helped: Intervals) -> str:
    ratio = float(np.median(np.diff(helped.ends) / np.diff(alone.ends)))
    if ratio > 0.995:
        return "The others' data do not narrow a typical interval."
    return f"The others' data make a typical interval {1 - ratio:.0%} narrower."


def make(scenario: Scenario, name: str, settings: MemberSettings) -> GroupPage:
    analysis = analyse_group(scenario, name)
    outcome = analysis.focus(settings.outcome)
    alone = analysis.alone(outcome)
    helped = analysis.helped(outcome)
    member = analysis.members.index(settings.member) if settings.member in analysis.members else 0
    forest = replace(forest_of(analysis, settings, helped, alone), marked=analysis.members[member])
    whose = words.named(analysis.members[member])
    named = words.named(analysis.outcomes[outcome])
    ends = helped.ends[member]
    verdict = (
        f"Helped by the others, the probability of {named} for {whose} is {words.rate(helped.means[member], ends)}.\n"
        f"Its 95% credible interval is {words.rate_span(ends)}. Its own {forest.seen_text(member)} would give "
        f"{rate_within(alone.means[member], alone.ends[member])}. {_narrowing_sentence(alone, helped)}"
    )
    rows = [
        [
            analysis.members[i],
            forest.seen_text(i),
            rate_within(alone.means[i], alone.ends[i]),
            rate_within(helped.means[i], helped.ends[i]),
        ]
        for i in forest.order
    ]

    def scene() -> Scene:
        mean = float(analysis.posterior.mean[outcome])
        return forest.scene(
            f"{name} helped", "the group's mean", mean, analysis.mean_intervals[outcome], _LEGEND
        )

    def figures_of(index: int) -> Figures:
        quoted = words.named(analysis.outcomes[index])
        return {
            f"the helped probability of {quoted} for {whose}": float(
                analysis.posterior.member_means[member, index]
            ),
            f"the probability of {quoted} for {whose} alone": float(analysis.alone(index).means[member]),
        }

    return GroupPage(
        verdict=verdict,
        figures=figures_of(outcome),
        more_figures=lambda: of_every_outcome(analysis, figures_of),
        tables={TABLE: Table(["Member", f"Seen {named}", "Alone", "Helped by the others"], rows)},
        pictures={PICTURE: Picture(scene, (854, 580))},
        analysis=analysis,
        outcome=outcome,
        rows=forest.rows,
    )


HELPED = PageType(
    "helped",
    "Each member",
    MemberSettings,
    make,
    about="What is each member's estimate, when the others' observations count too?",
    method=(
        f"{MODEL} A member with c of n has the estimate E[(k m + c)/(k + n)]: its own share, drawn towards the group's "
        "mean, the more so the fewer its trials and the more alike the members. Its interval comes from a mixture of "
        "beta distributions over k. The member's own belief does not change."
    ),
)

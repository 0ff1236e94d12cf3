"""Is it fair? The page of a belief, asked of all the members' observations together."""

from dataclasses import replace

from sodesk import words
from sodesk.pages.beliefs import fair
from sodesk.pages.page import Page
from sodesk.pages.settings import Settings
from sodesk.pages.types import PageType
from sodesk.results.groups.group import GroupAnalysis, Likeness, analyse_group
from sodesk.scenario.models import Scenario

_POOLING = {
    Likeness.DIFFERENT: "Members that lean opposite ways cancel out in a pool, so it can look fair when none of them is.",
    Likeness.UNCLEAR: "It is not yet clear that they are alike, and a pool can look fair when its members are not.",
}


def _as_one_belief(name: str, analysis: GroupAnalysis) -> Scenario:
    """With one batch, since the members' order is no order in time."""
    counts = zip(analysis.outcomes, analysis.pooled.counts.tolist(), strict=True)
    batch = {outcome: int(count) for outcome, count in counts if count}
    belief = {"outcomes": analysis.outcomes, "observations": [batch] if batch else []}
    return Scenario.of({"format": 1, "beliefs": {name: belief}})


def make(scenario: Scenario, name: str, settings: Settings) -> Page:
    analysis = analyse_group(scenario, name)
    page = fair.make(_as_one_belief(name, analysis), name, fair.FairSettings())
    verdict = page.verdict
    if analysis.likeness is Likeness.DIFFERENT:
        verdict = (
            f"The members of {words.named(name)} differ, so they are not all fair.\nPooled: {page.detail}"
        )
    observations = words.counted(analysis.pooled.trials, "observation")
    pooling = f"This pools all {observations}, under a flat prior. {_POOLING.get(analysis.likeness, '')}"
    return replace(
        page,
        verdict=verdict,
        remarks={
            "pooling": pooling.strip(),
            **{key: text for key, text in page.remarks.items() if key != "prior"},
        },
        pictures={fair.OUTCOMES: page.pictures[fair.OUTCOMES]},
    )


FAIR = PageType(
    "fair",
    "Is it fair?",
    Settings,
    make,
    about="Do all the members' observations together favour equal probabilities?",
    method=f"The members' counts are added up, fair means equal probabilities, and the prior is flat. {fair.FAIR.method}",
)

"""The page Search: look at one more alternative, or stop?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from pydantic import InstanceOf

from sodesk.core.numbers import Estimate
from sodesk.core.progress import report
from sodesk.drawing.scene import Axis
from sodesk.pages.page import Figures, Page, Picture, Table
from sodesk.pages.searches import sentences
from sodesk.pages.searches.method import MethodSettings
from sodesk.pages.searches.pictures import alternatives_scene, stopping_axes, stopping_scene
from sodesk.pages.types import PageType
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.models import Scenario

ALTERNATIVES = "The alternatives"
STOPPING = "The value and the cost of a look"
OUTLOOK = "On average"
RULE_REMARK = "the one-step rule"
_KEY = "Curves: what a look may reveal. Dotted line: the best so far. Shaded: where its top rival beats it."


class SearchSettings(MethodSettings):
    by_rule: bool = False
    """The next step is the one-step rule's, and not the best policy's."""
    whole: bool = False
    """The picture is high enough for the whole stop curve."""
    held_axes: tuple[InstanceOf[Axis], InstanceOf[Axis]] | None = None
    """Those of the stop curve's picture during a drag. The best policy waits until the drag ends."""

    @classmethod
    def saved(cls, view: Mapping[str, object], prefix: str = "") -> Self:
        """Files write `by_rule` with its underscore."""
        return super().saved({"by rule": view.get("by_rule"), **view}, prefix)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SearchPage(Page):
    analysis: SearchAnalysis
    unseen: list[str]
    """The alternatives that have not been looked at."""
    next_look: int | None = None
    may_replay: bool = False
    """The looks so far all came from the seed, so Play may forget them."""


def make(scenario: Scenario, name: str, settings: SearchSettings) -> SearchPage:
    analysis = analyse_search(scenario, name, settings.method)
    axes = settings.held_axes or stopping_axes(analysis, settings.whole)
    by_rule_alone = SearchPage(
        verdict="Working out the best policy…",
        remarks={RULE_REMARK: sentences.rule_verdict(analysis)},
        pictures={
            ALTERNATIVES: Picture(lambda: alternatives_scene(name, analysis), (377, 420), key=_KEY),
            STOPPING: Picture(lambda: stopping_scene(name, analysis, *axes), (471, 280)),
        },
        analysis=analysis,
        unseen=[label for i, label in enumerate(analysis.labels) if i not in analysis.compiled.revealed],
    )
    if settings.held_axes:
        return by_rule_alone
    analysis.compiled.prepare_for_looks()
    report(0.3, by_rule_alone)
    outlook = Table([OUTLOOK, "Value chosen", "Looks", "Net of cost"], sentences.outlook_rows(analysis))
    return replace(
        by_rule_alone,
        verdict=sentences.verdict(analysis),
        figures=_figures(analysis),
        tables={OUTLOOK: outlook},
        next_look=analysis.next_look(settings.by_rule),
        may_replay=analysis.is_simulated,
    )


def _figures(analysis: SearchAnalysis) -> Figures:
    if not analysis.remaining.may_stop:
        outlook = analysis.policies.signed(analysis.advice.outlook)
        return {"the net of the search": outlook.net, "the mean number of looks": outlook.looks}
    figures: dict[str, float | Estimate] = {}
    if analysis.most_gain is None:
        figures["the gain from searching on"] = analysis.gain
    else:
        figures["the least gain from searching on"] = analysis.gain
        figures["the most gain from searching on"] = max(analysis.most_gain, analysis.gain.value)
    figures["the expected value of the best so far"] = analysis.lead
    return figures


SEARCH = PageType(
    "search",
    "Search",
    SearchSettings,
    make,
    about="Should I look into one more alternative, or stop and choose?",
    method=(
        "A look reveals one alternative's true expected value; each curve shows what that may turn out to "
        "be. The headline follows the best policy, which weighs all later looks by backward induction. The "
        "one-step rule, of Myers (1992), section 10, weighs only the next look: it looks at the top rival "
        "while the value of perfect information about it (EVPI, eq. 23, from the shaded tail) is above the "
        "cost. The paper calls that cost the value of stopping; adding it up over the looks is our reading. "
        "The table averages over all that the looks could reveal, from the start."
    ),
    method_with={
        "look times": "A look with a time of its own costs as much as usual looks that fill that time.",
        "must look": "Where only what has been looked at can be chosen, this is the scheduler of section 1.1.3.",
    },
)

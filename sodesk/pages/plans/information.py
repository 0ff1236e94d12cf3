"""The page Worth finding out, for a plan. Under a hidden start, the first thing to find out is what is hidden."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sodesk import words
from sodesk.core.numbers import Estimate, TooBigError
from sodesk.core.progress import report
from sodesk.pages.information.information import (
    INFORMATION,
    RANKING,
    InformationPage,
    InformationSettings,
    information_page,
    worth_figures,
)
from sodesk.pages.information.pictures.information import ranking_scene
from sodesk.pages.information.subjects import Subject
from sodesk.pages.page import Picture
from sodesk.pages.types import AnyPageType, PageType
from sodesk.results.information.gains import EVERYTHING, subject_name
from sodesk.results.information.ranking import RankedSubject, Ranking, Worth
from sodesk.results.plans.plan import HiddenAnalysis, analyse_plan
from sodesk.scenario.models import Scenario
from sodesk.units import Unit

_TOLD_LEGEND = "◆ Being told how a hidden draw came out."
_LEGEND = f"Bar: knowing the true probabilities, with the start still hidden.  {_TOLD_LEGEND}"


class PlanInformationSettings(InformationSettings):
    only_hidden: bool = False
    """Under a hidden start, leave out the true probabilities, for which the plan is made again thousands of times."""


def make(scenario: Scenario, name: str, settings: PlanInformationSettings) -> InformationPage:
    analysis = analyse_plan(scenario, name)
    unit = Unit(analysis.plan.model.unit)
    if isinstance(analysis, HiddenAnalysis):
        return _of_hidden(name, analysis, unit, only_hidden=settings.only_hidden)
    return information_page(name, analysis.plan.tree, unit, settings)


def _worth(gain: Callable[[Sequence[str]], Estimate], beliefs: Sequence[str]) -> Worth | None:
    """None if it is too big to compute."""
    try:
        return Worth(gain(beliefs))
    except TooBigError:
        return None


def _subjects(beliefs: Sequence[str]) -> dict[str, tuple[str, ...]]:
    together = {EVERYTHING: tuple(beliefs)} if len(beliefs) > 1 else {}
    return {**together, **{subject_name(name): (name,) for name in beliefs}}


def _of_hidden(name: str, analysis: HiddenAnalysis, unit: Unit, *, only_hidden: bool) -> InformationPage:
    hidden = list(dict.fromkeys(each.belief for each in analysis.plan.world.hidden))
    told = {key: _worth(analysis.clairvoyance, each) for key, each in _subjects(hidden).items()}
    whole = next(iter(told.values()))
    if whole is None:
        raise TooBigError(
            "with the start known, there is too much that it might come to know; shorten the horizon"
        )
    subjects = {} if only_hidden else _subjects(analysis.doubt.unknowns)
    known: dict[str, Worth | None] = {}
    legend = _TOLD_LEGEND if only_hidden else _LEGEND

    def page() -> InformationPage:
        rows = [
            RankedSubject(key, known.get(key), told.get(key), is_fixed=not known.get(key))
            for key in {**told, **subjects}
            if told.get(key) or known.get(key)
        ]
        rows.sort(
            key=lambda row: (row.outcome is None, -(row.outcome or row.probabilities or whole).amount.value)
        )
        found = Ranking(rows, 0, in_utility=False)
        bars = Picture(lambda: replace(ranking_scene(name, found, "", unit), legend=legend), (854, 410))
        what = words.named(hidden[0]) if len(hidden) == 1 else "everything hidden"
        return InformationPage(
            verdict=(
                f"Being told how {what} came out is worth {unit.figure(whole.amount)}.\n"
                f"That is the most to pay for a perfect test. {_probabilities_sentence(known, unit)}"
            ).rstrip(),
            figures=worth_figures(found),
            pictures={RANKING: bars},
            subject=Subject("", (), []),
            ranking=found,
        )

    for key, beliefs in subjects.items():
        report(len(known) / len(subjects), page())
        known[key] = _worth(analysis.evppi, beliefs)
    return page()


def _probabilities_sentence(known: dict[str, Worth | None], unit: Unit) -> str:
    """The first of them is for all the beliefs."""
    if not known:
        return ""
    whole = next(iter(known.values()))
    if whole is None:
        return "Knowing all the true probabilities cannot be valued at this horizon, since the plan is too large to make many times over."
    return f"Knowing only the true probabilities is worth {unit.figure(whole.amount)}."


PLAN_INFORMATION: AnyPageType = PageType(
    INFORMATION.id,
    INFORMATION.title,
    PlanInformationSettings,
    make,
    about=INFORMATION.about,
    manual=INFORMATION.manual,
    released_title=INFORMATION.released_title,
    method=INFORMATION.method,
    method_with={
        "beliefs": INFORMATION.method_with["beliefs"],
        "hidden start": (
            "With a hidden start, the plan is made again for each way that a hidden draw can have come out, "
            "which is exact, and for each of a sample of true probabilities, weighted by the history."
        ),
    },
)

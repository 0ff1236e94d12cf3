"""The page Information: what is it worth to find out first?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.pages.information.pictures.information import advantage_scene, options_scene, ranking_scene
from sodesk.pages.information.subjects import SubjectPage, event_name, find_subject
from sodesk.pages.page import Figures, Picture
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.ranking import RankedSubject, Ranking, Worth, ranking
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.trees.compile import CompiledTree, compile_tree

RANKING = "What each is worth"
OPTIONS = "The options"
GAIN = "The gain"
"""The titles of the pictures."""
PRICE = "price"
"""The name of the remark that goes under pictures that are in utility."""
_SAME_WORTH = 1e-9
"""Gains that differ by a smaller share are equal: each is an integral, and holds fewer digits than a sum."""


class InformationSettings(Settings):
    subject: str = ""
    """The belief or study, or "everything", whose options are drawn."""
    constant: Real = 0.0
    """If it is not 0, only being right counts: this is the gain whenever today's choice would turn out wrong."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InformationPage(SubjectPage):
    ranking: Ranking


def _worth_text(worth: Worth | None) -> str:
    if worth is None:
        return "…"
    if worth.in_utility is None or not worth.in_utility.value:
        return words.figure(worth.amount)
    return f"{words.figure(worth.amount)} ({words.figure(worth.in_utility)} in utility)"


def _leader_sentence(whole: Estimate, parts: dict[str, Estimate]) -> str:
    """Says which of the `parts`, which are ranked, is worth the most alone. It is empty if nothing is worth anything."""
    top = next(iter(parts.values()))
    if top.value <= top.error:
        if whole.value <= whole.error:
            return ""
        most = max(part.value + part.error for part in parts.values())
        bound = f"more than {words.number(most)}" if most else "anything"
        return f"No one belief is worth {bound} alone."
    leaders = {
        words.named(name): part
        for name, part in parts.items()
        if top.value - part.value <= top.error + part.error + _SAME_WORTH * top.value
    }
    if len(leaders) > 1 and any(part.sampled for part in list(parts.values())[: len(leaders)]):
        return (
            f"Alone, {words.listed(leaders)} lead at {words.figure(top)}, "
            "and cannot be told apart within their errors."
        )
    return f"{words.listed(leaders, 'or')} alone is worth the most: {words.figure(top)}."


def _several_verdict(whole: RankedSubject, others: list[RankedSubject]) -> str:
    opening = f"Knowing all the real odds is worth {_worth_text(whole.probabilities)}."
    parts = {row.name: row.probabilities.amount for row in others if row.probabilities}
    is_unfinished = any(row.probabilities is None and not row.is_fixed for row in others)
    if not whole.probabilities or not parts or is_unfinished:
        return opening
    return f"{opening} {_leader_sentence(whole.probabilities.amount, parts)}".rstrip()


def _single_verdict(row: RankedSubject) -> str:
    outcome = f"how it will come out is worth {_worth_text(row.outcome)}"
    if row.is_fixed:
        return f"The odds are taken as known. For {words.named(row.name)}, knowing {outcome}."
    opening = f"Knowing the real odds of {words.named(row.name)} is worth {_worth_text(row.probabilities)}"
    return f"{opening}; knowing {outcome}." if row.outcome else f"{opening}."


def ranking_verdict(found: Ranking) -> str:
    first, *others = found.rows
    sentences = [_several_verdict(first, others) if first.name == EVERYTHING else _single_verdict(first)]
    if found.left_out:
        sentences.append(f"{found.left_out:,} more, worth no more than those shown, are left out.")
    if found.in_utility:
        sentences.append("Gains are in utility: under this one, paying does no harm.")
    return " ".join(sentences)


def _figures(found: Ranking) -> Figures:
    figures = {}
    for row in found.rows:
        name = EVERYTHING if row.name == EVERYTHING else words.named(row.name)
        if row.probabilities:
            figures[f"the worth of knowing {name}"] = row.probabilities.amount
        if row.outcome:
            figures[f"the worth of foreseeing {name}"] = row.outcome.amount
    return figures


def _remarks(found: Ranking, subject: str) -> dict[str, str]:
    worth = next((row.probabilities for row in found.rows if row.name == subject), None)
    if worth is None or worth.in_utility is None:
        return {}
    return {PRICE: f"These curves are in utility. Pay at most {words.figure(worth.amount)} to know."}


def _make(
    tree_of: Callable[[Scenario, str], CompiledTree],
    scenario: Scenario,
    name: str,
    settings: InformationSettings,
) -> InformationPage:
    tree = tree_of(scenario, name)
    subject = find_subject(tree, settings.subject)
    beside = {}
    if subject.beliefs:
        beside[OPTIONS] = Picture(partial(options_scene, name, tree, subject.beliefs), (424, 270))
        beside[GAIN] = Picture(partial(advantage_scene, name, tree, subject.beliefs), (424, 160))

    def page_of(found: Ranking) -> InformationPage:
        bars = Picture(partial(ranking_scene, name, found, subject.name), (424 if beside else 854, 410))
        return InformationPage(
            verdict=ranking_verdict(found),
            figures=_figures(found),
            remarks=_remarks(found, subject.name),
            pictures={RANKING: bars, **beside},
            subject=subject,
            ranking=found,
        )

    return page_of(ranking(tree, event_name, settings.constant, interim=page_of))


def _page_type(
    tree_of: Callable[[Scenario, str], CompiledTree],
) -> PageType[InformationSettings, InformationPage]:
    return PageType(
        "information",
        "Information",
        InformationSettings,
        partial(_make, tree_of),
        about="What it is worth to find out first",
        manual="information",
    )


INFORMATION = _page_type(compile_tree)
PLAN_INFORMATION = _page_type(lambda scenario, name: compile_plan(scenario, name).tree)

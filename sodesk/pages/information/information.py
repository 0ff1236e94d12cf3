"""The page Worth finding out: what is it worth to find out first?"""

from dataclasses import dataclass, replace
from functools import partial

from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.pages.information.pictures.information import advantage_scene, options_scene, ranking_scene
from sodesk.pages.information.subjects import Subject, SubjectPage, event_name, find_subject, has_chance
from sodesk.pages.page import Figures, Picture
from sodesk.pages.settings import Real, Settings
from sodesk.pages.types import PageType
from sodesk.results.information.gains import EVERYTHING, knowable_subjects
from sodesk.results.information.ranking import RankedSubject, Ranking, Worth, ranking
from sodesk.results.information.revealed import revealed
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.units import NO_UNIT, Unit

RANKING = "What each is worth"
OPTIONS = "The options"
GAIN = "The gain"
"""The titles of the pictures."""
PRICE = "price"
"""The name of the remark that stands in for the picture of the gain under a utility."""
_SAME_WORTH = 1e-9
"""Gains that differ by a smaller share are equal: each is an integral, and holds fewer digits than a sum."""
_OPTIONS_KEY = "Dotted line: today's choice. Shaded: where today's choice falls behind the next best mean, or another passes it."
_GAIN_KEY = "● mean. Shaded: where another option is better."


class InformationSettings(Settings):
    subject: str = ""
    """The belief, amount or study, or "everything", whose options are drawn."""
    known: str = ""
    """One that is drawn instead, while `subject` stays that of the study which has been priced."""
    constant: Real = 0.0
    """If it is not 0, only being right counts: this is the gain whenever today's choice would turn out wrong."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InformationPage(SubjectPage):
    ranking: Ranking


def _worth_text(worth: Worth | None, unit: Unit) -> str:
    return "…" if worth is None else unit.figure(worth.amount)


def _everything(has_amounts: bool) -> str:
    return "every true value" if has_amounts else "all the true probabilities"


def _exceeds(gain: Estimate, other: Estimate) -> bool:
    return gain.value - other.value > gain.error + other.error + _SAME_WORTH * gain.value


def _leader_sentence(whole: Estimate, parts: dict[str, Estimate], noun: str, unit: Unit) -> str:
    """Says which of the `parts`, which are ranked, is worth the most alone. It is empty if nothing is worth anything."""
    top = next(iter(parts.values()))
    if top.value <= top.error:
        if whole.value <= whole.error:
            return ""
        most = max(part.value + part.error for part in parts.values())
        bound = f"more than {unit.number(most)}" if most else "anything"
        return f"No one {noun} is worth {bound} alone."
    leaders = {words.named(name): part for name, part in parts.items() if not _exceeds(top, part)}
    if len(leaders) > 1 and any(part.sampled for part in list(parts.values())[: len(leaders)]):
        return (
            f"Alone, {words.listed(leaders)} lead at {unit.figure(top)}, "
            "and cannot be told apart within their errors."
        )
    return f"Knowing {words.listed(leaders, 'or')} alone is worth the most: {unit.figure(top)}."


def _foresight_sentence(whole: RankedSubject, others: list[RankedSubject], unit: Unit) -> str:
    """An event with known probabilities is no part of the whole, so its outcome can be worth more than that."""
    events = {row.name: row.outcome.amount for row in others if row.is_fixed and row.outcome}
    if not events or not whole.probabilities:
        return ""
    name = max(events, key=lambda each: events[each].value)
    top = events[name]
    if not _exceeds(top, whole.probabilities.amount):
        return ""
    return f"Foreseeing the outcome of {words.named(name)} is worth more: {unit.figure(top)}."


def _several_sentences(whole: RankedSubject, others: list[RankedSubject], unit: Unit) -> tuple[str, str]:
    opening = f"Knowing {_everything(whole.has_amounts)} is worth {_worth_text(whole.probabilities, unit)}."
    if whole.has_amounts:  # a group is worth more than its members as a matter of course
        others = [row for row in others if row.members == 1]
    parts = {row.name: row.probabilities.amount for row in others if row.probabilities}
    is_unfinished = any(row.probabilities is None and not row.is_fixed for row in others)
    if not whole.probabilities or not parts or is_unfinished:
        return opening, ""
    return opening, _leader_sentence(
        whole.probabilities.amount, parts, "of them" if whole.has_amounts else "belief", unit
    )


def _single_sentences(row: RankedSubject, unit: Unit) -> tuple[str, str]:
    name = words.named(row.name)
    outcome = _worth_text(row.outcome, unit)
    if row.is_fixed:
        return f"Knowing the outcome of {name} before you choose is worth {outcome}.", ""
    if row.has_amounts:
        return f"Knowing {name} before you choose is worth {_worth_text(row.probabilities, unit)}.", ""
    opening = f"Knowing the true probabilities of {name} is worth {_worth_text(row.probabilities, unit)}."
    return opening, f"Knowing its next outcome is worth {outcome}." if row.outcome else ""


def _meaning(found: Ranking, unit: Unit, constant: float) -> str:
    if constant:
        return f"This counts {unit.number(constant)} whenever today's choice would turn out wrong."
    if found.in_utility:
        return (
            "The figures are gains in utility: under this utility paying does no harm, so there is no price."
        )
    return "That is the value of perfect information (EVPI): the most to pay for finding out."


def ranking_verdict(found: Ranking, unit: Unit = NO_UNIT, constant: float = 0.0, decisions: float = 1) -> str:
    """`unit` is that of the figures."""
    first, *others = found.rows
    is_several = first.name == EVERYTHING
    headline, comparison = (
        _several_sentences(first, others, unit) if is_several else _single_sentences(first, unit)
    )
    details = [_meaning(found, unit, constant), comparison]
    if is_several:
        details.append(_foresight_sentence(first, others, unit))
    if decisions != 1:
        details.append(
            f"Each figure is for one decision; “Plan a study” counts all {words.number(decisions)}."
        )
    if found.left_out:
        details.append(f"{found.left_out:,} more, worth no more than those shown, are left out.")
    return f"{headline}\n{' '.join(filter(None, details))}"


def worth_figures(found: Ranking) -> Figures:
    figures = {}
    for row in found.rows:
        name = EVERYTHING if row.name == EVERYTHING else words.named(row.name)
        if row.probabilities:
            figures[f"the worth of knowing {name}"] = row.probabilities.amount
        if row.outcome:
            figures[f"the worth of foreseeing {name}"] = row.outcome.amount
    return figures


def _known(tree: CompiledTree, subject: Subject) -> str:
    """What the pictures of the options suppose to be known. Outside the window, nothing else says so."""
    if subject.name == EVERYTHING:
        return _everything(subject.has_amounts)
    name = words.named(subject.name)
    return f"the true probabilities of {name}" if subject.name in tree.beliefs else name


def _remarks(found: Ranking, tree: CompiledTree, subject: Subject, unit: Unit) -> dict[str, str]:
    worth = next((row.probabilities for row in found.rows if row.name == subject.name), None)
    if worth is None or worth.in_utility is None:
        return {}
    price = f"Pay at most {unit.figure(worth.amount)} to know {_known(tree, subject)}."
    if not tree.decides:
        return {PRICE: price}
    share = words.percent(revealed(tree, subject.beliefs).share_ahead)
    return {PRICE: f"Another option would turn out better {share} of the time. {price}"}


def information_page(
    name: str, tree: CompiledTree, unit: Unit, settings: InformationSettings
) -> InformationPage:
    subject = find_subject(tree, settings.known or settings.subject, knowable_subjects(tree))
    supposing = f"If you knew {_known(tree, subject)}."
    beside = {}
    if subject.beliefs:
        beside[OPTIONS] = Picture(
            partial(options_scene, name, tree, subject.beliefs, unit),
            (424, 270),
            key=f"{supposing} {_OPTIONS_KEY}",
        )
    if subject.beliefs and tree.layout.utility is None:
        beside[GAIN] = Picture(
            partial(advantage_scene, name, tree, subject.beliefs, unit),
            (424, 160),
            key=f"{supposing} {_GAIN_KEY}",
        )

    def page_of(found: Ranking) -> InformationPage:
        shown = NO_UNIT if found.in_utility else unit
        bars = Picture(
            partial(ranking_scene, name, found, subject.name, shown), (424 if beside else 854, 410)
        )
        return InformationPage(
            verdict=ranking_verdict(found, shown, settings.constant, tree.costs.decisions),
            figures=worth_figures(found),
            pictures={RANKING: bars, **beside},
            subject=subject,
            ranking=found,
        )

    final = ranking(tree, event_name, settings.constant, interim=page_of)
    return replace(page_of(final), remarks=_remarks(final, tree, subject, unit))


def _of_tree(scenario: Scenario, name: str, settings: InformationSettings) -> InformationPage:
    return information_page(name, compile_tree(scenario, name), Unit(scenario.trees[name].unit), settings)


INFORMATION = PageType(
    "information",
    "Worth finding out",
    InformationSettings,
    _of_tree,
    about="What is it worth to find out before you choose?",
    manual="information",
    method=(
        "The value of perfect information is the mean gain from choosing again once something is known: eq. "
        "23 of Myers (1992). For the outcome of an event, that is what textbooks call EVPI. It is exact "
        "where the tree allows, and is otherwise sampled and shown with its ±."
    ),
    method_with={
        "beliefs": (
            "It is given for a belief's true probabilities too (EVPPI, or EVPI for all beliefs together). "
            "The fixed gain for being right is the other form of eq. 23: that amount times the probability "
            "that today's choice is wrong."
        ),
        "utility": (
            "Under a utility each figure is a buying price: the sum that, taken from the start, leaves you "
            "as well off as you are now."
        ),
        "amounts": (
            "With uncertain amounts, every probability and payoff is averaged over all that would still be "
            "unknown, and the tree is then folded."
        ),
        "correlations": "Knowing an amount also tells of those that are correlated with it.",
    },
    released_title="Information",
    applies=has_chance,
)

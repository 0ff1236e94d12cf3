"""The settings, the page and the phrases that a group's pages share."""

from collections.abc import Callable
from dataclasses import dataclass

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.numerals import Numeral
from sodesk.pages.page import Figures, Page
from sodesk.pages.settings import Settings
from sodesk.results.groups.group import GroupAnalysis

MODEL = (
    "Each member's true probabilities are taken as a draw from one Dirichlet distribution, Dirichlet(k m). The "
    "group's mean m is flat on the simplex, and its spread 1/(1 + k) is flat from 0 (all alike) to 1. Only the members' "
    "counts are used. The integral over m is a convolution, one factor an outcome, so nothing is sampled."
)


class OutcomeSettings(Settings):
    outcome: str = ""
    """The one that the verdict speaks of. Without it, the first of two, or else the most telling."""


class MemberSettings(OutcomeSettings):
    member: str = ""
    """The one that is marked, and that the window's buttons observe."""
    ranked: bool | None = None
    """Whether the rows are in the order of their estimates. Without it, they are if there are too many to name."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class GroupPage(Page):
    analysis: GroupAnalysis
    outcome: int
    rows: tuple[str, ...] = ()
    """The members, in the order of the picture."""


def of_every_outcome(analysis: GroupAnalysis, figures_of: Callable[[int], Figures]) -> Figures:
    """So that a lesson's quote holds when other data make another outcome the most telling."""
    each_outcomes = map(figures_of, range(len(analysis.outcomes)))
    return {name: figure for figures in each_outcomes for name, figure in figures.items()}


def rate_within(probability: float, ends: Floats) -> str:
    """As "52.1% (48.0% to 56.2%)"."""
    text = f"{words.rate(float(probability), ends)} ({words.rate_span(ends)})"
    return Numeral.of_interval(text, ends, probability, is_percent=True)


MEAN_ASTRAY = "With so few members and so rare an outcome, the group's mean comes mostly from its flat prior."

"""What is said of the rival theories and their bets."""

import numpy as np

from sodesk import words
from sodesk.core.beliefs.rivals import INTERVAL, SECOND_ORDER, THEORIES
from sodesk.core.numbers import Floats
from sodesk.numerals import Numeral
from sodesk.pages.page import Table
from sodesk.results.beliefs.rivals import Contest, World
from sodesk.units import Unit

MONEY = Unit("$")
PAYOFF = 100
"""Of a ticket, so that its price reads as a percentage."""
SHORT_NAMES = ("k/m", "first-order", "interval", "second-order")
NAMES = ("the share observed", "the first-order probability", "the interval", "the second-order belief")
CHOICES = {1: "buys", -1: "sells", 0: "no bet"}
WORLDS: dict[World, str] = {
    "belief": "drawn from this belief",
    "flat": "drawn from a flat prior",
    "fixed": "as given below",
    "informed": "known to the other side",
}


def event_of(contest: Contest) -> str:
    return words.named(contest.analysis.outcomes[contest.outcome])


def mean_winnings(contest: Contest) -> Floats:
    return PAYOFF * contest.winnings.mean


def opinion_texts(contest: Contest) -> list[str]:
    """By theory, with the digits that tell each from the price."""
    texts = [
        "nothing yet" if np.isnan(lower) else words.rates([lower, contest.price])[0]
        for lower in contest.opinions[:, 0].tolist()
    ]
    lower, upper, _ = words.rates([*contest.opinions[INTERVAL], contest.price])
    texts[INTERVAL] = Numeral.of_interval(f"{lower} to {upper}", contest.opinions[INTERVAL], is_percent=True)
    if not contest.evidence.belief.is_known:
        mean = contest.opinions[SECOND_ORDER, 0]
        texts[SECOND_ORDER] = Numeral(f"a curve about {texts[SECOND_ORDER]}", mean, is_percent=True)
    return texts


def _headline(contest: Contest) -> str:
    winners = contest.winners
    most = float(mean_winnings(contest).max())
    amount = MONEY.number(abs(most))
    over = f"In {words.counted(contest.bets, 'bet')} on {event_of(contest)}"
    if len(winners) == THEORIES:
        result = f"{'win' if most > 0 else 'lose'} {amount}" if most else "break even"
        return f"{over}, all four theories {result} on average."
    if len(winners) == 1:
        who = NAMES[winners[0]]
        result = "wins most" if most > 0 else "loses least"
    else:
        who = words.listed(SHORT_NAMES[i] for i in winners)
        result = "tie for the most" if most > 0 else "lose least"
    return f"{over}, {who} {result}: {amount if most else 'nothing'} on average."


def _world_sentence(contest: Contest) -> str:
    truth = f"The true probability is {words.precise(100 * contest.truth)}%"
    return {
        "belief": "The true probability is drawn from this belief, so no rival can beat it here: try another world.",
        "flat": "The true probability is drawn from a flat prior, given the observations.",
        "fixed": f"{truth}, which none of them knows.",
        "informed": f"{truth}. The other side knows that, and refuses any bet that it expects to lose.",
    }[contest.world]


def verdict(contest: Contest) -> str:
    ticket = (
        f"Before each trial, each may buy or sell for {MONEY.given(PAYOFF * contest.price)} "
        f"a ticket that pays {MONEY.given(PAYOFF)} on {event_of(contest)}."
    )
    return f"{_headline(contest)}\n{ticket} {_world_sentence(contest)}"


def table(contest: Contest) -> Table:
    found = contest.winnings
    means = mean_winnings(contest)
    columns = [
        [name.capitalize() for name in NAMES],
        opinion_texts(contest),
        [CHOICES[side] for side in contest.first_sides],
        [words.number(each) for each in found.placed.tolist()],
        MONEY.numbers(means),
        [MONEY.number(mean / bets) if bets else "–" for mean, bets in zip(means, found.placed, strict=True)],
        [MONEY.number(PAYOFF * each) for each in found.deviation.tolist()],
    ]
    headings = [
        "Theory",
        "Says now",
        "First ticket",
        "Bets made",
        "Wins",
        "For each bet",
        "Standard deviation",
    ]
    return Table(headings, list(zip(*columns, strict=True)), coloured=True)

"""What is said of a search."""

from typing import NamedTuple

from sodesk import words
from sodesk.core.searches.search import Outlook
from sodesk.pages.searches.method import BEST, NO_LOOK, RULE, name_of_best
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.models import Scenario

_UNKNOWN = "–"


class OutlookRow(NamedTuple):
    way: str
    best: str
    looks: str
    net: str


def verdict(analysis: SearchAnalysis) -> str:
    """Whether to stop, by the best policy. A limit or an error never reads as advice to stop."""
    gain = analysis.gain
    first_looks = analysis.advice.first_looks
    if first_looks and gain.value > gain.error:
        return _advice_to_look(analysis)
    leaders = words.listed(map(words.named, analysis.leaders), "or", 1)
    take = f"{leaders}, worth {words.number(analysis.lead.value)}"
    if analysis.most_gain:
        return (
            "The alternatives are too many to tell whether to stop. No look was found that repays its cost, "
            f"but searching on could gain up to {words.number(analysis.most_gain)}. Stopping takes {take}."
        )
    if first_looks or analysis.is_gain_rough:
        return (
            "Stopping and searching on cannot be told apart: they differ by no more than "
            f"{words.number(gain.value + gain.error)}. Stopping takes {take}."
        )
    looks = len(analysis.compiled.revealed)
    after = f" after {words.counted(looks, 'look')}" if looks else ""
    return f"Stop{after} and take {take}: no further look repays its cost."


def _advice_to_look(analysis: SearchAnalysis) -> str:
    where = words.listed((words.named(analysis.labels[i]) for i in analysis.advice.first_looks), "or", 1)
    gain = words.figure(analysis.gain)
    if analysis.most_gain is None:
        return f"Look at {where}: searching on gains {gain}, net of its cost."
    most = words.number(max(analysis.most_gain, analysis.gain.value))
    return (
        f"Search on: that gains at least {gain} and at most {most}, net of its cost. "
        f"The alternatives are too many to weigh every order; the best found begins with {where}."
    )


def rule_verdict(analysis: SearchAnalysis) -> str:
    turn = analysis.turns[-1]
    if turn.candidate is None:
        return "The 1992 rule stops: nothing but the leader is left to look at."
    candidate = words.named(analysis.labels[turn.candidate])
    what = f"looks at {candidate}: its information" if turn.goes_on else f"stops: a look at {candidate}"
    return (
        f"The 1992 rule {what} is worth {words.figure(turn.gain)}, "
        f"and stopping now is worth {words.number(turn.cost)}."
    )


def outlook_rows(analysis: SearchAnalysis) -> list[OutlookRow]:
    """What each way of searching gives from the start, on average."""
    policies = analysis.policies
    ways = {NO_LOOK: Outlook.without_looking(analysis.tree.value), RULE: policies.by_rule(analysis.method)}
    if own_account := policies.by_rules_own_account(analysis.method):
        ways["…by its own account"] = own_account
    ways[name_of_best(policies)] = policies.signed(policies.advice.outlook)
    rows = [OutlookRow(way, *map(words.figure, outlook)) for way, outlook in ways.items()]
    if policies.is_too_big:
        rows.append(OutlookRow(f"{BEST}: bounds", _UNKNOWN, _UNKNOWN, words.span(policies.net_bounds)))
    return rows


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    analysis = analyse_search(scenario, name)
    lines = [rule_verdict(analysis)]
    for row in outlook_rows(analysis):
        averages = "" if row.best == _UNKNOWN else f"on average {row.best} after {row.looks} looks, "
        lines.append(f"{row.way}: {averages}{row.net} net of their cost")
    return lines

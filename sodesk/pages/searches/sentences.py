"""What is said of a search."""

from typing import NamedTuple

from sodesk import words
from sodesk.pages.searches.method import BEST, NO_LOOK, RULE, measure_of, name_of_best, unit_of
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.models import Scenario

_UNKNOWN = "–"
_MOST_NAMED = 2


class OutlookRow(NamedTuple):
    way: str
    best: str
    looks: str
    net: str


def verdict(analysis: SearchAnalysis) -> str:
    """Whether to stop, by the best policy. A limit or an error never reads as advice to stop."""
    if not analysis.remaining.may_stop:
        return _advice_to_begin(analysis)
    unit = unit_of(analysis)
    gain = analysis.gain
    first_looks = analysis.advice.first_looks
    leaders = _one_of(analysis.leaders)
    lead = f"{measure_of(analysis)} is {unit.number(analysis.lead.value)}"
    if_stopped = f"If you stop now, take {leaders}, whose {lead}."
    if first_looks and gain.value > gain.error:
        return _advice_to_look(analysis, if_stopped)
    if analysis.most_gain:
        return (
            "There are too many alternatives to tell whether to stop.\nNo look was found that repays its cost, "
            f"but searching on could gain up to {unit.number(analysis.most_gain)}. {if_stopped}"
        )
    if first_looks or analysis.is_gain_rough:
        return (
            "Stopping and searching on cannot be told apart.\n"
            f"They differ by no more than {unit.number(gain.value + gain.error)}. {if_stopped}"
        )
    looks = len(analysis.compiled.revealed)
    after = f" after {words.counted(looks, 'look')}" if looks else ""
    return f"Stop{after} and take {leaders}.\nIts {lead}, and no further look repays its cost."


def _one_of(labels: list[str]) -> str:
    """Alternatives that tie."""
    if len(labels) > _MOST_NAMED:
        return f"{words.named(labels[0])} (or {len(labels) - 1:,} others as good)"
    return words.listed(map(words.named, labels), "or")


def _advice_to_begin(analysis: SearchAnalysis) -> str:
    """While nothing can be chosen, there is no stopping to compare with."""
    unit = unit_of(analysis)
    policies = analysis.policies
    where = _one_of([analysis.labels[i] for i in analysis.advice.first_looks])
    outlook = policies.signed(analysis.advice.outlook)
    reason = "Nothing can be chosen until it has been looked at."
    course = f"takes {words.number(outlook.looks.value)} looks on average, and nets {unit.figure(outlook.net)} after their cost"
    if not policies.is_too_big:
        return f"Look at {where} first.\n{reason} The best policy {course}."
    return (
        f"Look at {where} first: the best way that was found begins there.\n{reason} That way {course}. "
        f"There are too many alternatives to weigh every order; the very best nets {unit.span(policies.net_bounds)}."
    )


def _advice_to_look(analysis: SearchAnalysis, if_stopped: str) -> str:
    unit = unit_of(analysis)
    where = _one_of([analysis.labels[i] for i in analysis.advice.first_looks])
    gain = unit.figure(analysis.gain)
    if analysis.most_gain is None:
        return f"Look at {where} before you choose.\nSearching on gains {gain} on average, after the cost of the looks. {if_stopped}"
    most = unit.number(max(analysis.most_gain, analysis.gain.value))
    return (
        f"Search on: the best way that was found begins with {where}.\n"
        f"Searching on gains at least {gain} and at most {most} on average, after the cost of the looks. "
        "There are too many alternatives to weigh every order."
    )


def rule_verdict(analysis: SearchAnalysis) -> str:
    unit = unit_of(analysis)
    turn = analysis.turns[-1]
    if turn.candidate is None:
        return f"{RULE} stops: the best so far has no rival left to look at."
    rival = words.named(analysis.labels[turn.candidate])
    if turn.leader is None:
        return (
            f"{RULE} has nothing to choose yet, so it looks at {rival}, which costs {unit.number(turn.cost)}."
        )
    what = f"looks at {rival}: that look" if turn.goes_on else f"stops: a look at {rival}"
    return f"{RULE} {what} is worth {unit.figure(turn.gain)} and costs {unit.number(turn.cost)}."


def outlook_rows(analysis: SearchAnalysis) -> list[OutlookRow]:
    """What each way of searching gives from the start, on average."""
    unit = unit_of(analysis)
    policies = analysis.policies
    ways = {NO_LOOK: policies.blind} if policies.blind else {}
    ways[RULE] = policies.by_rule(analysis.method)
    if own_account := policies.by_rules_own_account(analysis.method):
        ways["…as it rates itself"] = own_account
    ways[name_of_best(policies)] = policies.signed(policies.advice.outlook)
    rows = [
        OutlookRow(way, unit.figure(outlook.best), words.figure(outlook.looks), unit.figure(outlook.net))
        for way, outlook in ways.items()
    ]
    if policies.is_too_big:
        rows.append(OutlookRow(f"{BEST}: bounds", _UNKNOWN, _UNKNOWN, unit.span(policies.net_bounds)))
    return rows


def details(scenario: Scenario, name: str, trials: tuple[int, ...]) -> list[str]:
    analysis = analyse_search(scenario, name)
    lines = [rule_verdict(analysis)]
    for row in outlook_rows(analysis):
        averages = (
            "" if row.best == _UNKNOWN else f"on average {row.looks} looks, a choice worth {row.best}, and "
        )
        lines.append(f"{row.way}: {averages}{row.net} net of the cost of the looks")
    return lines

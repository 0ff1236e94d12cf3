"""What is it worth to find out?"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.graph.problem import Problem, knowing_odds
from sodesk.core.information import value as information
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.progress import report
from sodesk.pages.trees.event_text import where
from sodesk.results.figures import NoFigure
from sodesk.results.information.prices import Figure, information_price, rough_problem
from sodesk.results.runs.preference import Winners
from sodesk.results.trees.tree import TreeAnalysis, gain_of
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.events.joint import events_of

T = TypeVar("T")
EVERYTHING = "everything"
_MOST_ROWS = 40
"""Of beliefs, and of fixed events, that a ranking shows. All are valued."""
_SAME_WORTH = 1e-9
"""Gains that differ by a smaller share are equal: each is an integral, and holds fewer digits than a sum."""


def refined(
    problem: Problem,
    figures: Sequence[Figure],
    present: Callable[[list[Estimate | None]], T],
    matters: Callable[[int], bool] = lambda _: True,
) -> T:
    """First each figure roughly, and then in full the sampled ones that matter. What is known so far is reported on the way."""
    found: list[Estimate | None] = [None] * len(figures)
    told = time.monotonic()
    for turn, own in enumerate((rough_problem(problem), problem)):
        for i, figure in enumerate(figures):
            if (known := found[i]) is None or (known.sampled and matters(i)):
                is_due = time.monotonic() > told + 0.3 or (turn and not i)
                report(
                    (0.2 * i if not turn else len(figures) / 5 + 0.8 * i) / len(figures),
                    present(found) if is_due and any(found) else None,
                )
                found[i], told = figure(own), time.monotonic() if is_due else told
    return present(found)


_chance_wrong = by_identity(256)(information.chance_wrong)


def _apart(name: str) -> str:
    return f"{name} " if name == EVERYTHING else name


def subjects_of(analysis: TreeAnalysis) -> dict[str, tuple[str, ...]]:
    """The beliefs and studies that have something to reveal and, if there are several beliefs, all at once."""
    problem = analysis.averaged
    found = {
        _apart(name): own
        for name, members in analysis.subjects.items()
        if (own := problem.uncertain(members))
    }
    whole = problem.uncertain(problem.beliefs)
    everything = {EVERYTHING: whole} if len(whole) > 1 else {}
    return (
        {**everything, **found} if len(whole) < 4 else {**found, **everything}
    )  # the first is shown unasked


@dataclass(frozen=True)
class Worth:
    """One row of the ranking. Under a utility its figures are prices, where there are such."""

    name: str
    odds: Estimate | None
    """Of knowing the real odds. None while it is being found, and for fixed probabilities."""
    outcome: Estimate | None
    """Of knowing the outcome."""
    is_fixed: bool = False
    odds_in_utility: Estimate | None = None
    outcome_in_utility: Estimate | None = None
    """The gains that the prices pay for."""


class Ranking(NamedTuple):
    rows: list[Worth]
    left_out: int
    """How many more were valued, and found to be worth no more than the last of their kind."""
    in_utility: bool
    """No price can be put on information, so the figures are gains in utility."""


class _NoPriceError(Exception):
    pass


@by_identity(4)
def _first_states(graph: Graph) -> dict[int, int]:
    """By the number of a node that is reached, one of its states."""
    sources, states = np.unique(graph.source, return_index=True)
    return dict(zip(sources.tolist(), states.tolist(), strict=True))


def _foreseeing(problem: Problem, odds: Mapping[int, Floats], prior: Floats, constant: bool) -> Estimate:
    """The gain from being told a fixed event's outcome. `odds` are those of `Foresight`, by the nodes' numbers."""
    graph = problem.graph
    states = _first_states(graph)
    reached = [node for node in odds if node in states]
    if not reached:
        return Estimate(0.0)
    rows = np.concatenate([graph.row[graph.edges(states[node])] for node in reached])
    given = np.vstack([odds[node] for node in reached])
    return information.foreseeing_fixed(problem, rows, given, prior, constant=constant)


def _outcome_figures(analysis: TreeAnalysis, constant: bool) -> dict[str, Figure]:
    """By name, the gain from knowing how each belief's first draw, and each fixed event, will come out."""
    tree = analysis.tree
    figures: dict[str, Figure] = {
        _apart(name): partial(information.clairvoyance, name=name, constant=constant)
        for name in tree.beliefs
        if tree.problem.graph.draws[name].seen.size
    }
    events = events_of(tree)
    numbers = {key: number for number, key in enumerate(tree.layout.nodes)}
    for event, odds, chances in events.foresights():
        if any(len(tree.layout.states[key]) for key in event.nodes):
            numbered = {numbers[key]: given for key, given in odds.items()}
            figures[f"{' / '.join(event.labels)}, {where(events, event)}"] = partial(
                _foreseeing, odds=numbered, prior=chances, constant=constant
            )
    return figures


def _rank_of(row: Worth) -> tuple[bool, float, float]:
    return row.name != EVERYTHING, -(row.odds or Estimate(0)).value, -(row.outcome or Estimate(0)).value


def _ranking(
    analysis: TreeAnalysis, constant: float | None, priced: bool, present: Callable[[Ranking], T]
) -> T:
    problem = analysis.averaged
    subjects = subjects_of(analysis)
    figures = _outcome_figures(analysis, bool(constant))
    if not subjects and not figures:
        raise NoFigure("nothing here is left to chance")
    gains: dict[str, Estimate] = {}
    for name, figure in figures.items():
        report(len(gains) / len(figures))
        gains[name] = figure(problem)

    def shown(figure: Figure, own: Problem) -> Estimate:
        if not priced:
            return figure(own) * (constant or 1.0)
        price = information_price(analysis.tree, figure, own.rough)
        if price is None:
            raise _NoPriceError
        return price

    @cache
    def outcome_row(name: str) -> Worth:
        if name not in figures:
            return Worth(name, None, None)
        outcome = shown(figures[name], problem) if priced else gains[name] * (constant or 1.0)
        return Worth(name, None, outcome, name not in subjects, None, gains[name] if priced else None)

    fixed = sorted((name for name in figures if name not in subjects), key=lambda name: -gains[name].value)
    odds_figures = {
        name: partial(_chance_wrong, beliefs=names) if constant else partial(gain_of, names=names)
        for name, names in subjects.items()
    }
    odds_gains: dict[str, Estimate] = {}

    def odds_of(name: str, own: Problem) -> Estimate:
        if priced:
            odds_gains[name] = odds_figures[name](own)
        return shown(odds_figures[name], own)

    def ranked(found: list[Estimate | None]) -> T:
        uncertain = [
            replace(outcome_row(name), odds=odds, odds_in_utility=odds_gains.get(name))
            for name, odds in zip(subjects, found, strict=True)
        ]
        rows = [*sorted(uncertain, key=_rank_of)[:_MOST_ROWS], *map(outcome_row, fixed[:_MOST_ROWS])]
        in_utility = analysis.tree.layout.utility is not None and not priced and not constant
        return present(
            Ranking(sorted(rows, key=_rank_of), len(uncertain) + len(fixed) - len(rows), in_utility)
        )

    return refined(problem, [partial(odds_of, name) for name in subjects], ranked)


def ranking(analysis: TreeAnalysis, constant: float | None, present: Callable[[Ranking], T]) -> T:
    """Value every belief, study and event. With a constant, that is the gain whenever today's choice would turn out wrong."""
    if analysis.tree.layout.utility is not None and not constant:
        with suppress(_NoPriceError):
            return _ranking(analysis, constant, True, present)
    return _ranking(analysis, constant, False, present)


def _worth_text(figure: Estimate | None, in_utility: Estimate | None) -> str:
    if figure is None:
        return "…"
    if in_utility is None or not in_utility.value:
        return words.figure(figure)
    return f"{words.figure(figure)} ({words.figure(in_utility)} in utility)"


def _several_verdict(whole: Worth, parts: list[Worth]) -> str:
    """Of all the beliefs together, and of the one that is worth most. `parts` is ranked."""
    opening = f"Knowing all the real odds is worth {_worth_text(whole.odds, whole.odds_in_utility)}."
    known = {row.name: row.odds for row in parts if row.odds}
    if not whole.odds or not known or any(row.odds is None and not row.is_fixed for row in parts):
        return opening
    top = next(iter(known.values()))
    if top.value <= top.error:
        most = max(each.value + each.error for each in known.values())
        if whole.odds.value <= whole.odds.error:
            return opening
        return f"{opening} No one belief is worth {f'more than {words.number(most)}' if most else 'anything'} alone."
    tops = [
        words.named(name)
        for name, each in known.items()
        if top.value - each.value <= top.error + each.error + _SAME_WORTH * top.value
    ]
    if len(tops) > 1 and any(each.sampled for each in list(known.values())[: len(tops)]):
        return f"{opening} Alone, {words.listed(tops)} lead at {words.figure(top)}, and cannot be told apart within their errors."
    return f"{opening} {words.listed(tops, 'or')} alone is worth the most: {words.figure(top)}."


def _single_verdict(row: Worth) -> str:
    outcome = f"how it will come out is worth {_worth_text(row.outcome, row.outcome_in_utility)}"
    if row.is_fixed:
        return f"The odds are taken as known. For {words.named(row.name)}, knowing {outcome}."
    odds = f"Knowing the real odds of {words.named(row.name)} is worth {_worth_text(row.odds, row.odds_in_utility)}"
    return f"{odds}; knowing {outcome}." if row.outcome else f"{odds}."


def ranking_verdict(found: Ranking) -> str:
    first, *others = found.rows
    sentences = [_several_verdict(first, others) if first.name == EVERYTHING else _single_verdict(first)]
    if found.left_out:
        sentences.append(f"{found.left_out:,} more, worth no more than those shown, are left out.")
    if found.in_utility:
        sentences.append("Gains are in utility: under this one, paying does no harm.")
    return " ".join(sentences)


def price_sentence(found: Ranking, subject: str) -> str:
    """Goes under pictures that are in utility. It is empty where there is no such price."""
    for row in found.rows:
        if row.name == subject and row.odds and row.odds_in_utility:
            return f"These curves are in utility. Pay at most {words.figure(row.odds)} to know."
    return ""


def chance_right(analysis: TreeAnalysis, belief: str) -> Estimate:
    """That today's choice is best, alone or with others, once the belief's real odds are known."""
    wrong = _chance_wrong(analysis.averaged, (belief,))
    return replace(wrong, value=1 - wrong.value)


def winners_over(analysis: TreeAnalysis, name: str, x: Floats, y: Floats, odds: Floats) -> Winners:
    """If the belief's real odds were each column of `odds`, which run along x and then y. A negative one is nowhere."""
    if analysis.averaged.graph.kind[-1] != Kind.DECIDE:
        raise NoFigure("regions need a decision at the root")
    worth, inside = np.full((len(analysis.labels), odds.shape[1]), np.nan), odds.min(axis=0) >= 0
    worth[:, inside] = analysis.averaged.options_in({name: odds[:, inside]}, knowing_odds, choose_again=True)[
        :-1
    ]
    shape = (-1, len(y), len(x))
    return Winners(x, y, worth.reshape(shape), rounding=analysis.averaged.errors_of(worth).reshape(shape))

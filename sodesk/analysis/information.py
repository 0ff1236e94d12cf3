"""What is it worth to find out?"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import NoFigure
from sodesk.analysis.preference import Winners
from sodesk.analysis.prices import Figure, information_price, rough_problem
from sodesk.analysis.trees import TreeAnalysis, gain_of
from sodesk.core import information
from sodesk.core.graph import Kind
from sodesk.core.numbers import TIE, Estimate, Floats, Ints
from sodesk.core.problem import Problem, knowing_odds
from sodesk.core.progress import report
from sodesk.scenario import events
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees import CompiledTree

T = TypeVar("T")
EVERYTHING = "everything"
_MOST_SUBJECTS = 40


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


most_to_pay = information_price


@dataclass(frozen=True)
class Worth:
    name: str
    odds: Estimate | None
    """Of knowing the real odds. None while it is being found, and for fixed probabilities."""
    outcome: Estimate | None
    """Of knowing the outcome."""
    is_fixed: bool = False


def _fixed_events(tree: CompiledTree) -> Iterator[tuple[str, Ints, Floats, Floats]]:
    """Each one's name; some rows of the odds, and what they are given each outcome; and the outcomes' chances."""
    layout, graph = tree.layout, tree.problem.graph
    for keys, odds, chances in events.foreseeable(layout):
        if any(len(layout.states[key]) for key in keys):
            reached = {layout.states[key][0]: each for key, each in odds.items() if len(layout.states[key])}
            where = f"all {len(keys)} nodes" if len(keys) > 1 else keys[0]
            yield (
                f"{' / '.join(layout.nodes[keys[0]].labels)}, at {where}",
                np.concatenate([graph.row[graph.edges(state)] for state in reached]),
                np.vstack([*reached.values()]),
                chances,
            )


def ranking(analysis: TreeAnalysis, constant: float | None, present: Callable[[list[Worth]], T]) -> T:
    """With a constant, that is the gain whenever today's choice would turn out wrong."""
    problem, factor = analysis.averaged, constant or 1.0
    subjects = {
        name: names
        for i, (name, names) in enumerate(subjects_of(analysis).items())
        if i < _MOST_SUBJECTS or name == EVERYTHING
    }
    drawn = [
        name for name in list(analysis.tree.beliefs)[:_MOST_SUBJECTS] if problem.graph.draws[name].seen.size
    ]
    outcomes = {
        _apart(name): information.clairvoyance(problem, name, constant=bool(constant)) * factor
        for name in drawn
    }
    fixed = [Worth(name, None, gain, True) for name, gain in outcomes.items() if name not in subjects]
    for name, rows, odds, chances in islice(_fixed_events(analysis.tree), _MOST_SUBJECTS):
        fixed.append(
            Worth(
                name,
                None,
                information.foreseeing_fixed(problem, rows, odds, chances, constant=bool(constant)) * factor,
                True,
            )
        )
    if not subjects and not fixed:
        raise NoFigure("nothing here is left to chance")

    def ranked(found: list[Estimate | None]) -> T:
        rows = [
            Worth(name, gain and gain * factor, outcomes.get(name))
            for name, gain in zip(subjects, found, strict=True)
        ]
        return present(
            sorted(
                rows + fixed,
                key=lambda row: (
                    row.name != EVERYTHING,
                    -(row.odds.value if row.odds else 0),
                    -(row.outcome.value if row.outcome else 0),
                ),
            )
        )

    return refined(
        problem,
        [
            partial(_chance_wrong, beliefs=names) if constant else partial(gain_of, names=names)
            for names in subjects.values()
        ],
        ranked,
    )


def ranking_verdict(rows: list[Worth]) -> str:
    if len(rows) > 1 and rows[0].name == EVERYTHING and rows[0].odds and rows[1].odds:
        whole, top = f"Knowing all the real odds is worth {words.figure(rows[0].odds)}.", rows[1].odds
        tops = [
            words.named(row.name)
            for row in rows[1:]
            if row.odds and top.value - row.odds.value <= top.error + row.odds.error + TIE * top.value
        ]
        if top.value <= top.error:
            return whole + " No one belief is worth anything alone." * (
                rows[0].odds.value > rows[0].odds.error
            )
        return f"{whole} {words.listed(tops, 'or')} alone is worth the most: {words.figure(top)}."
    first = rows[0]
    outcome = f"how it will come out is worth {words.figure(first.outcome)}" if first.outcome else ""
    if first.is_fixed:
        return f"The odds are taken as known. For {words.named(first.name)}, knowing {outcome}."
    odds = words.figure(first.odds) if first.odds else "…"
    return f"Knowing the real odds of {words.named(first.name)} is worth {odds}{f'; knowing {outcome}' * bool(outcome)}."


def winners_over(analysis: TreeAnalysis, name: str, x: Floats, y: Floats, odds: Floats) -> Winners:
    """If the belief's real odds were each column of `odds`, which run along x and then y. A negative one is nowhere."""
    if analysis.averaged.graph.kind[-1] != Kind.DECIDE:
        raise NoFigure("regions need a decision at the root")
    worth, inside = np.full((len(analysis.labels), odds.shape[1]), np.nan), odds.min(axis=0) >= 0
    worth[:, inside] = analysis.averaged.options_in({name: odds[:, inside]}, knowing_odds, choose_again=True)[
        :-1
    ]
    return Winners(x, y, worth.reshape(-1, len(y), len(x)))

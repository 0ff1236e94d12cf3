"""Look at one more, or stop?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sodesk.analysis import trees, words
from sodesk.analysis.figures import Figures, NoFigure, once
from sodesk.analysis.method1992 import guesses_of
from sodesk.core.numbers import Estimate, Floats, TooBigError, is_best
from sodesk.core.optimal_search import ceiling, in_order, optimal
from sodesk.core.progress import report
from sodesk.core.search import Outlook, Search, Turn
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import Edit
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.searches import CompiledSearch, compile_search

T = TypeVar("T")
BLIND, RULE, BEST, ORDERED = "No look", "The 1992 rule", "The best policy", "The best in a fixed order"


class Method(NamedTuple):
    """How the 1992 rule judges a look."""

    approximate: bool = False
    constant: float | None = None


class Advice(NamedTuple):
    outlook: Outlook
    firsts: list[int]
    ceiling: float | None = None
    """Given if the search is too big, so that `outlook` is only a floor."""


def _advice(search: Search) -> Advice:
    try:
        return Advice(*optimal(search))
    except TooBigError:
        return Advice(*in_order(search), ceiling(search))


class Prospects:
    """What a search offers before any look. Taking looks does not change it."""

    def __init__(
        self, tree: trees.TreeAnalysis, seconds_per_look: float, stop_points: tuple[tuple[float, ...], ...]
    ) -> None:
        self.tree, self._seconds, self._points = tree, seconds_per_look, np.array(stop_points)

    @once
    def search(self) -> Search:
        return Search(self.tree.tree.problem.options, self.tree.revealed_lines, self._seconds, self._points)

    @by_identity(8)
    def judged(self, approximate: bool, constant: float | None) -> Search:
        search = replace(self.search, constant=constant)
        if not approximate:
            return search
        guesses = guesses_of(self.tree.tree)
        means = np.array(
            [guess.mean if i in search.queue else search.means[i] for i, guess in enumerate(guesses)]
        )
        guessing = replace(search, means=means, guesses=guesses)
        return replace(guessing, unseen_error=float((means - search.means)[guessing.queue[:1]].sum()))

    def signed(self, outlook: Outlook) -> Outlook:
        return outlook._replace(best=outlook.best * self.tree.sense, net=outlook.net * self.tree.sense)

    @once
    def myopic(self) -> Outlook:
        return self.signed(self.search.myopic())

    @once
    def advice(self) -> Advice:
        return _advice(self.search)

    def bounds_text(self) -> str:
        floor = max(self.advice.outlook.net.value, self.tree.sense * self.myopic.net.value)
        return words.span(np.sort(self.tree.sense * np.array([floor, max(floor, self.advice.ceiling or 0)])))

    def rows(self, method: Method = Method()) -> list[tuple[str, ...]]:
        """Each way of searching: its name, and its mean best, looks and net."""
        blind, search = Estimate(self.tree.value), self.judged(*method)
        ways = {
            BLIND: Outlook(blind, Estimate(0.0), blind),
            RULE: self.myopic if method == Method() else self.signed(search.myopic()),
        }
        if search.unseen_error:
            ways["…by its own account"] = self.signed(replace(search, unseen_error=0).myopic())
        ways[BEST if self.advice.ceiling is None else ORDERED] = self.signed(self.advice.outlook)
        rows = [(name, *map(words.figure, way)) for name, way in ways.items()]
        return (
            rows
            if self.advice.ceiling is None
            else [*rows, (f"{BEST}: bounds", "–", "–", self.bounds_text())]
        )

    def by_time(self, method: Method, present: Callable[[Floats, dict[str, Floats]], T]) -> T:
        """If no look may end after some time: the times, and for each way its best, looks and net as rows."""
        search, judged = self.search, self.judged(*method)
        useful = np.flatnonzero(
            search.costs[:-1] < max(method.constant or 0, *(line.high - line.mean for line in search.lines))
        )
        allowed = np.unique(
            np.linspace(0, min(len(search.queue), useful.max(initial=0) + 2, 30), 13).round().astype(int)
        )
        found: dict[str, list[Outlook]] = {
            RULE: [],
            BEST if self.advice.ceiling is None else ORDERED: [],
        }

        def so_far() -> T:
            ways = {
                name: np.array([[each.value for each in self.signed(way)] for way in own]).T
                for name, own in found.items()
            }
            return present(allowed[: len(found[RULE])] * (self._seconds or 1), ways)

        for i, looks in enumerate(allowed.tolist()):
            report(i / len(allowed), so_far() if i > 1 else None)
            rule, best = found.values()
            rule.append(replace(judged, most_looks=looks).myopic())
            best.append(
                (optimal if self.advice.ceiling is None else in_order)(replace(search, most_looks=looks))[0]
            )
        return so_far()


_prospects = by_identity(16)(Prospects)


class SearchAnalysis:
    def __init__(self, compiled: CompiledSearch, method: Method) -> None:
        self.compiled, self.method, self.tree = compiled, method, trees.analysis_of(compiled.tree)
        self.labels, self.sense = self.tree.labels, self.tree.sense
        self.prospects = _prospects(
            self.tree, compiled.seconds_per_look, tuple(map(tuple, compiled.stop_points.tolist()))
        )
        self._looks = [(i, self.sense * value) for i, value in compiled.revealed.items()]

    @once
    def turns(self) -> list[Turn]:
        """The rule's, before each look so far, and now."""
        search = self.prospects.judged(*self.method)
        return [search.turn(dict(self._looks[:taken])) for taken in range(len(self._looks) + 1)]

    @once
    def remaining(self) -> Search:
        return self.prospects.search.after(dict(self._looks))

    @once
    def advice(self) -> Advice:
        return _advice(self.remaining) if self._looks else self.prospects.advice

    def next_look(self, by_rule: bool) -> int | None:
        if by_rule:
            return self.turns[-1].candidate if self.turns[-1].goes_on else None
        return next(iter(self.advice.firsts), None)

    def look(self, at: int | None, value: Number | None = None) -> list[Edit]:
        """With what was really found there, or else what the seed's world shows."""
        if at is None:
            return []
        if value is None:
            level = np.random.default_rng([abs(self.compiled.seed), at]).random()
            value = float(f"{self.sense * self.prospects.search.lines[at].quantile(level)[0]:.12g}")
        return [
            Edit(
                "insert",
                ("searches", self.compiled.name, "looks", len(self._looks)),
                {"label": self.labels[at], "value": value},
            )
        ]

    def figures(self, trials: tuple[int, ...]) -> Figures:
        def first() -> Figures:
            turn = self.prospects.search.turn({})
            if turn.candidate is None:
                raise NoFigure("no alternative but the leader has anything to reveal")
            return {"label": self.labels[turn.candidate], "evpi": turn.gain}

        def best_policy() -> Figures:
            outlook, firsts, bound = self.prospects.advice
            if bound is not None:
                raise NoFigure(
                    f"the best policy is too big to compute; its net is from {self.prospects.bounds_text()}"
                )
            return {**self.prospects.signed(outlook)._asdict(), "next": [self.labels[i] for i in firsts]}

        parts: dict[str, Callable[[], object]] = {
            "blind": lambda: Estimate(self.tree.value),
            "next": first,
            "myopic": lambda: self.prospects.myopic._asdict(),
            "optimal": best_policy,
        }
        return parts

    def rule_verdict(self) -> str:
        turn = self.turns[-1]
        if turn.candidate is None:
            return "The 1992 rule stops: nothing but the leader is left to look at."
        candidate, gain, cost = (
            words.named(self.labels[turn.candidate]),
            words.figure(turn.gain),
            words.number(turn.cost),
        )
        what = f"looks at {candidate}: its information" if turn.goes_on else f"stops: a look at {candidate}"
        return f"The 1992 rule {what} is worth {gain}, and stopping now is worth {cost}."

    def verdict(self) -> str:
        (outlook, firsts, bound), means = self.advice, self.remaining.means
        if firsts:
            gain = replace(outlook.net, value=outlook.net.value - float(means.max()))
            where = words.listed((words.named(self.labels[i]) for i in firsts), "or", 1)
            return f"Look at {where}: searching on gains {'at least ' * (bound is not None)}{words.figure(gain)}, net of its cost."
        after, leader = (
            f" after {words.counted(len(self._looks), 'look')}" * bool(self._looks),
            int(is_best(means).argmax()),
        )
        why = (
            "no further look repays its cost"
            if bound is None
            else f"searching on could gain at most {words.number(max(0, bound - means[leader]))}"
        )
        return f"Stop{after} and take {words.named(self.labels[leader])}, worth {words.number(self.sense * means[leader])}: {why}."

    def details(self, trials: tuple[int, ...]) -> list[str]:
        return [
            self.rule_verdict(),
            *(
                f"{way}: {f'on average {best} after {looks} looks, ' * (best != '–')}{net} net of their cost"
                for way, best, looks, net in self.prospects.rows()
            ),
        ]


@by_identity(8)
def _analysis(scenario: Scenario, name: str, *method: Any) -> SearchAnalysis:
    return SearchAnalysis(compile_search(scenario, name), Method(*method))


def analyse_search(scenario: Scenario, name: str, method: Method = Method()) -> SearchAnalysis:
    return _analysis(scenario, name, *method)

"""What a search offers before any look, under each way of searching."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, Floats, TooBigError
from sodesk.core.progress import report
from sodesk.core.searches.myopic import Outlook, Search
from sodesk.core.searches.optimal import ceiling, in_order, one_look, optimal
from sodesk.results.figures import once
from sodesk.results.searches.method1992 import guesses_of
from sodesk.results.trees import tree as trees
from sodesk.scenario.cache import by_identity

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


def _floor(search: Search) -> tuple[Outlook, list[int]]:
    """The best policy that can be found for a search that is too big to solve."""
    return max(in_order(search), one_look(search), key=lambda policy: policy[0].net.value)


def advice_for(search: Search) -> Advice:
    try:
        return Advice(*optimal(search))
    except TooBigError:
        return Advice(*_floor(search), ceiling(search))


class SearchPolicies:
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
        return advice_for(self.search)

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
                (optimal if self.advice.ceiling is None else _floor)(replace(search, most_looks=looks))[0]
            )
        return so_far()

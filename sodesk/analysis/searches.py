"""Look at one more, or stop?"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sodesk.analysis import trees, words
from sodesk.analysis.figures import Figures, NoFigure, once
from sodesk.core.numbers import Estimate, TooBigError
from sodesk.core.optimal_search import optimal
from sodesk.core.search import Outlook, Search, Turn
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import Edit
from sodesk.scenario.models import Scenario
from sodesk.scenario.searches import CompiledSearch, compile_search


class Prospects:
    """What a search offers before any look. Taking looks does not change it."""

    def __init__(
        self, tree: trees.TreeAnalysis, seconds_per_look: float, stop_points: tuple[tuple[float, ...], ...]
    ) -> None:
        self.tree, self._seconds, self._points = tree, seconds_per_look, np.array(stop_points)

    @once
    def search(self) -> Search:
        return Search(self.tree.tree.problem.options, self.tree.revealed_lines, self._seconds, self._points)

    def _signed(self, outlook: Outlook) -> Outlook:
        return outlook._replace(best=outlook.best * self.tree.sense, net=outlook.net * self.tree.sense)

    @once
    def myopic(self) -> Outlook:
        return self._signed(self.search.myopic())

    @once
    def optimal(self) -> tuple[Outlook, list[str]]:
        outlook, firsts = optimal(self.search)
        return self._signed(outlook), [self.tree.labels[i] for i in firsts]

    def rows(self) -> list[tuple[str, str, str, str]]:
        """Each way of searching: its name, and its mean best, looks and net."""
        blind = Estimate(self.tree.value)
        ways = {"No look": Outlook(blind, Estimate(0.0), blind), "The 1992 rule": self.myopic}
        with suppress(TooBigError):
            ways["The best policy"] = self.optimal[0]
        return [
            (name, words.figure(way.best), words.figure(way.looks), words.figure(way.net))
            for name, way in ways.items()
        ]


_prospects = by_identity(16)(Prospects)


class SearchAnalysis:
    def __init__(self, compiled: CompiledSearch) -> None:
        self.compiled, self.tree = compiled, trees.analysis_of(compiled.tree)
        self.labels, self.sense = self.tree.labels, self.tree.sense
        self.prospects = _prospects(
            self.tree, compiled.seconds_per_look, tuple(map(tuple, compiled.stop_points.tolist()))
        )

    @once
    def turns(self) -> list[Turn]:
        """Before each look so far, and now."""
        looks = [(i, self.sense * value) for i, value in self.compiled.revealed.items()]
        return [self.prospects.search.turn(dict(looks[:taken])) for taken in range(len(looks) + 1)]

    @property
    def is_ready(self) -> bool:
        """Whether the alternatives' distributions, which may take long, have been found."""
        return "revealed_curves" in vars(self.tree)

    def prepare(self) -> None:
        for line in (*self.tree.revealed_lines, *self.tree.revealed_curves):
            _ = line.table

    def look(self) -> list[Edit]:
        """The rule's next look, with what the seed's world shows there. None if the rule stops."""
        turn, compiled = self.turns[-1], self.compiled
        if turn.candidate is None or not turn.goes_on:
            return []
        level = np.random.default_rng([abs(compiled.seed), turn.candidate]).random()
        value = self.sense * self.prospects.search.lines[turn.candidate].quantile(level)[0]
        look = {"label": self.labels[turn.candidate], "value": float(f"{value:.12g}")}
        return [Edit("insert", ("searches", compiled.name, "looks", len(compiled.revealed)), look)]

    def figures(self, trials: tuple[int, ...]) -> Figures:
        def first() -> Figures:
            turn = self.prospects.search.turn({})
            if turn.candidate is None:
                raise NoFigure("no alternative but the leader has anything to reveal")
            return {"label": self.labels[turn.candidate], "evpi": turn.gain}

        def best_policy() -> Figures:
            outlook, firsts = self.prospects.optimal
            return {**outlook._asdict(), "next": firsts}

        parts: dict[str, Callable[[], object]] = {
            "blind": lambda: Estimate(self.tree.value),
            "next": first,
            "myopic": lambda: self.prospects.myopic._asdict(),
            "optimal": best_policy,
        }
        return parts

    def verdict(self) -> str:
        turn, looks = self.turns[-1], len(self.compiled.revealed)
        after = f" after {words.counted(looks, 'look')}" if looks else ""
        stop = f"Stop{after} and take {words.named(self.labels[turn.leader])}, worth {words.number(self.sense * turn.lead)}"
        if turn.candidate is None:
            return f"{stop}: nothing else is left to look at."
        candidate, gain, cost = (
            words.named(self.labels[turn.candidate]),
            words.figure(turn.gain),
            words.number(turn.cost),
        )
        if turn.goes_on:
            return f"Look at {candidate}: its information is worth {gain}, and stopping now is worth {cost}."
        return f"{stop}: a look at {candidate} is worth {gain}, and stopping now is worth {cost}."

    def details(self, trials: tuple[int, ...]) -> list[str]:
        return [
            f"{way}: on average {best} after {looks} looks, {net} net of their cost"
            for way, best, looks, net in self.prospects.rows()
        ]


def analyse_search(scenario: Scenario, name: str) -> SearchAnalysis:
    return SearchAnalysis(compile_search(scenario, name))

"""Look at one more, or stop?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from sodesk.analysis import trees, words
from sodesk.analysis.figures import Figures, NoFigure, once
from sodesk.analysis.prospects import Advice, Method, Prospects, advice_for
from sodesk.core.numbers import Estimate, is_best
from sodesk.core.search import Search, Turn
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import Edit
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.searches import CompiledSearch, compile_search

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
        """Before each look so far, with the worth of that look; and then the rule's, now."""
        search = self.prospects.judged(*self.method)
        taken = [*self.compiled.revealed, None]
        return [search.turn(dict(self._looks[:i]), at) for i, at in enumerate(taken)]

    @once
    def remaining(self) -> Search:
        return self.prospects.search.after(dict(self._looks))

    @once
    def advice(self) -> Advice:
        return advice_for(self.remaining) if self._looks else self.prospects.advice

    def next_look(self, by_rule: bool) -> int | None:
        if by_rule:
            return self.turns[-1].candidate if self.turns[-1].goes_on else None
        return next(iter(self.advice.firsts), None)

    def _shown(self, at: int) -> float:
        level = np.random.default_rng([abs(self.compiled.seed), at]).random()
        return float(f"{self.sense * self.prospects.search.lines[at].quantile(level)[0]:.12g}")

    @once
    def is_simulated(self) -> bool:
        """Whether every look so far would come again from the seed, so that forgetting them loses nothing."""
        return all(value == self._shown(at) for at, value in self.compiled.revealed.items())

    def look(self, at: int | None, value: Number | None = None) -> list[Edit]:
        """With what was really found there, or else what the seed's world shows."""
        if at is None:
            return []
        value = self._shown(at) if value is None else value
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

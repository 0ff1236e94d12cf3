"""Look at one more, or stop?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from sodesk import words
from sodesk.core.numbers import Estimate, is_best, tied
from sodesk.core.searches.myopic import Search, Turn
from sodesk.results.figures import Figures, NoFigure, once
from sodesk.results.searches.policies import Advice, Method, SearchPolicies, advice_for
from sodesk.results.trees import tree as trees
from sodesk.scenario.cache import by_identity
from sodesk.scenario.models import Scenario
from sodesk.scenario.searches.compile import CompiledSearch, compile_search

_NEGLIGIBLE_ERROR = 1e-4
"""Of the alternatives' spread. Tables leave less error than this in a clear stop; more means that rougher ones look."""

_prospects = by_identity(16)(SearchPolicies)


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

    def simulated_look(self, at: int) -> float:
        """What a look at the alternative shows in the seed's world."""
        level = np.random.default_rng([abs(self.compiled.seed), at]).random()
        line = self.prospects.search.lines[at]
        shown = float(line.quantile(level)[0])
        if shown not in line.atoms:  # an atom keeps every digit, so that it still ties with its like
            shown = round(shown, max(words.decimals_at(shown, 12), words.decimals_at(line.sd, 6)))
        return self.sense * shown

    @once
    def is_simulated(self) -> bool:
        """Whether every look so far would come again from the seed, so that forgetting them loses nothing."""
        return all(value == self.simulated_look(at) for at, value in self.compiled.revealed.items())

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
        if self._looks:
            parts["now"] = self._figures_now
        return parts

    @property
    def leaders(self) -> list[str]:
        """The alternatives that are the best to take now."""
        return [self.labels[i] for i in np.flatnonzero(is_best(self.remaining.means))]

    def _figures_now(self) -> Figures:
        """Given the looks that have been taken."""

        def onward() -> Figures:
            outlook, firsts, bound = self.advice
            if bound is not None:
                raise NoFigure("the best policy from here on is too big to compute")
            return {**self.prospects.signed(outlook)._asdict(), "next": [self.labels[i] for i in firsts]}

        lead = Estimate(float(self.remaining.means.max())) * self.sense
        return {"best": self.leaders, "value": lead, "optimal": onward}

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
        outlook, firsts, ceiling = self.advice
        lead = float(self.remaining.means.max())
        gain = replace(outlook.net, value=outlook.net.value - lead)
        leaders = words.listed(map(words.named, self.leaders), "or", 1)
        take = f"{leaders}, worth {words.number(self.sense * lead)}"
        where = words.listed((words.named(self.labels[i]) for i in firsts), "or", 1)
        if firsts and gain.value > gain.error:
            if ceiling is None:
                return f"Look at {where}: searching on gains {words.figure(gain)}, net of its cost."
            most = words.number(max(ceiling - lead, gain.value))
            return (
                f"Search on: that gains at least {words.figure(gain)} and at most {most}, net of its cost. "
                f"The alternatives are too many to weigh every order; the best found begins with {where}."
            )
        if ceiling is not None and ceiling > lead and not tied(ceiling, lead):
            return (
                "The alternatives are too many to tell whether to stop. No look was found that repays its cost, "
                f"but searching on could gain up to {words.number(ceiling - lead)}. Stopping takes {take}."
            )
        if firsts or gain.error > _NEGLIGIBLE_ERROR * max(line.sd for line in self.remaining.lines) > 0:
            return (
                "Stopping and searching on cannot be told apart: they differ by no more than "
                f"{words.number(gain.value + gain.error)}. Stopping takes {take}."
            )
        after = f" after {words.counted(len(self._looks), 'look')}" if self._looks else ""
        return f"Stop{after} and take {take}: no further look repays its cost."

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

"""What is known of a hidden start, and how each action's outcome changes that.

Given the start, an action and the name of its outcome settle the next situation, and which belief was drawn. So all
that has been seen leaves at most one possibility for each start h, with the counts n_b(h) of each belief's draws, and

    P(h | what was seen) is in proportion to the product over the beliefs b of E[prod_o p_b[o] ^ n_b(h)[o]].
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.plans.domain import Action, Domain

Counts = tuple[int, ...]
"""By outcome, a belief's draws so far."""
Drawn = tuple[Counts, ...]
"""By belief."""


def with_one_more(counts: Counts, outcome: int) -> Counts:
    return (*counts[:outcome], counts[outcome] + 1, *counts[outcome + 1 :])


class Hidden(NamedTuple):
    """One unseen draw before the first action."""

    belief: str
    facts: Sequence[int]
    """By outcome, those that it adds to the start."""


class Possibility(NamedTuple):
    start: tuple[int, ...]
    """The outcome of each hidden draw."""
    situation: int
    drawn: Drawn
    probability: float
    payoff: float = 0.0
    """That of the outcome which led here."""


@dataclass(frozen=True, eq=False)
class Knowledge:
    """The possibilities that are left. Their probabilities are above 0, and add up to 1."""

    possibilities: Sequence[Possibility]

    @classmethod
    def of(cls, weighted: Sequence[Possibility]) -> "Knowledge":
        total = sum(each.probability for each in weighted)
        return cls([each._replace(probability=each.probability / total) for each in weighted])

    def probability(self, fits: Callable[[Possibility], bool]) -> float:
        """Exactly 1 if all fit."""
        fitting = [each.probability for each in self.possibilities if fits(each)]
        return 1.0 if len(fitting) == len(self.possibilities) else min(1.0, float(sum(fitting)))


class Report(NamedTuple):
    """The facts that have been seen to hold, and those seen not to."""

    seen: int = 0
    absent: int = 0

    def fits(self, facts: int) -> bool:
        return facts & self.seen == self.seen and not facts & self.absent


NO_REPORT = Report()


class Sight(NamedTuple):
    """One outcome of an action, as the agent sees it."""

    label: str
    probability: float
    knowledge: Knowledge

    @property
    def payoff(self) -> float:
        return sum(each.probability * each.payoff for each in self.knowledge.possibilities)


class Observer:
    """Applies Bayes' rule to knowledge. `Drawn` has the beliefs in the order in which they are given here."""

    def __init__(self, domain: Domain, beliefs: Mapping[str, Belief]) -> None:
        self.domain = domain
        self.beliefs = beliefs
        self._places = {name: place for place, name in enumerate(beliefs)}
        self._predictions: dict[tuple[str, Counts], list[float]] = {}

    def _predictive(self, belief: str, earlier: Counts) -> list[float]:
        """By outcome, the probability of the next draw."""
        if (belief, earlier) not in self._predictions:
            self._predictions[belief, earlier] = (
                self.beliefs[belief].predictive(np.array(earlier, dtype=float)).tolist()
            )
        return self._predictions[belief, earlier]

    def _draws(self, drawn: Drawn, belief: str | None) -> Iterable[tuple[int, float, Drawn]]:
        """Each outcome that can come next, with its probability and the draws after it."""
        if belief is None:
            yield 0, 1.0, drawn
            return
        place = self._places[belief]
        for outcome, probability in enumerate(self._predictive(belief, drawn[place])):
            if probability:
                own = with_one_more(drawn[place], outcome)
                yield outcome, probability, (*drawn[:place], own, *drawn[place + 1 :])

    def at_start(self, situation: int, hidden: Sequence[Hidden]) -> Knowledge:
        possibilities = [
            Possibility((), situation, tuple((0,) * belief.size for belief in self.beliefs.values()), 1.0)
        ]
        for belief, facts in hidden:
            possibilities = [
                Possibility(
                    (*each.start, outcome), each.situation | facts[outcome], drawn, each.probability * chance
                )
                for each in possibilities
                for outcome, chance, drawn in self._draws(each.drawn, belief)
            ]
        return Knowledge.of([each for each in possibilities if each.probability])

    def told(self, knowledge: Knowledge, report: Report) -> Knowledge:
        """It has no possibilities if none fits."""
        facts = self.domain.facts
        return Knowledge.of([each for each in knowledge.possibilities if report.fits(facts(each.situation))])

    def allowed(self, knowledge: Knowledge) -> list[Action]:
        """The actions that every possibility allows."""
        fact_sets = {self.domain.facts(each.situation) for each in knowledge.possibilities}
        return [action for action in self.domain.actions.values() if all(map(action.is_allowed, fact_sets))]

    def sights(self, knowledge: Knowledge, action: Action, report: Report = NO_REPORT) -> list[Sight]:
        """What the action may be seen to do, given a report of the facts after it. None at all, if nothing fits."""
        by_label: dict[str, list[Possibility]] = {label: [] for label in action.labels}
        for each in knowledge.possibilities:
            case = action.given(self.domain.facts(each.situation))
            for outcome, chance, drawn in self._draws(each.drawn, case.belief):
                effect = case.effects[outcome]
                after = Possibility(
                    each.start, effect.on(each.situation), drawn, each.probability * chance, effect.value
                )
                if after.probability and report.fits(self.domain.facts(after.situation)):
                    by_label[effect.label].append(after)
        weights = {label: sum(each.probability for each in left) for label, left in by_label.items() if left}
        total = sum(weights.values())
        return [
            Sight(label, weight / total, Knowledge.of(by_label[label])) for label, weight in weights.items()
        ]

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
from sodesk.core.beliefs.shifts import SCRAMBLES
from sodesk.core.numbers import TINY, Floats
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
    shifts: Floats | float = 0.0
    """By scramble, what sampled beliefs leave in the logarithm of its weight: see `beliefs/shifts.py`."""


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

    def shifts_of(self, figure: Callable[[Possibility], float]) -> Floats:
        """By scramble, those of a figure's mean: its covariance with those of the weights."""
        figures = np.array(list(map(figure, self.possibilities)), dtype=float)
        figures -= figures[0]  # so that a figure which is sure has none at all
        probabilities = np.array([each.probability for each in self.possibilities])
        terms = zip(probabilities * (figures - probabilities @ figures), self.possibilities, strict=True)
        return sum((factor * each.shifts for factor, each in terms), np.zeros(SCRAMBLES))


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
        self._predictions: dict[tuple[str, Counts], list[tuple[float, Floats | float]]] = {}

    def _predictive(self, name: str, earlier: Counts) -> list[tuple[float, Floats | float]]:
        """By outcome, the probability of the next draw, and the shifts of its logarithm."""
        if (name, earlier) not in self._predictions:
            belief = self.beliefs[name]
            counts = np.array(earlier, dtype=float)
            chances = belief.predictive(counts)
            shifts = (
                belief.shifts(counts) / chances.clip(TINY)[:, None]
                if belief.is_sampled
                else [0.0] * belief.size
            )
            self._predictions[name, earlier] = list(zip(chances.tolist(), shifts, strict=True))
        return self._predictions[name, earlier]

    def _draws(
        self, before: Possibility, belief: str | None
    ) -> Iterable[tuple[int, Drawn, float, Floats | float]]:
        """Each outcome that can come next, with the draws after it, and the weight and shifts of both together."""
        drawn = before.drawn
        if belief is None:
            yield 0, drawn, before.probability, before.shifts
            return
        place = self._places[belief]
        for outcome, (chance, shifts) in enumerate(self._predictive(belief, drawn[place])):
            if chance:
                own = with_one_more(drawn[place], outcome)
                after = (*drawn[:place], own, *drawn[place + 1 :])
                yield outcome, after, before.probability * chance, before.shifts + shifts

    def at_start(self, situation: int, hidden: Sequence[Hidden]) -> Knowledge:
        possibilities = [
            Possibility((), situation, tuple((0,) * belief.size for belief in self.beliefs.values()), 1.0)
        ]
        for belief, facts in hidden:
            possibilities = [
                Possibility(
                    (*each.start, outcome), each.situation | facts[outcome], drawn, weight, shifts=shifts
                )
                for each in possibilities
                for outcome, drawn, weight, shifts in self._draws(each, belief)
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
            for outcome, drawn, weight, shifts in self._draws(each, case.belief):
                effect = case.effects[outcome]
                after = Possibility(
                    each.start, effect.on(each.situation), drawn, weight, effect.value, shifts
                )
                if after.probability and report.fits(self.domain.facts(after.situation)):
                    by_label[effect.label].append(after)
        weights = {label: sum(each.probability for each in left) for label, left in by_label.items() if left}
        total = sum(weights.values())
        return [
            Sight(label, weight / total, Knowledge.of(by_label[label])) for label, weight in weights.items()
        ]

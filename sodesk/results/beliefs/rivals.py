"""What the rival theories say of one event, and what they win by betting on it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from sodesk.core.beliefs import rivals
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.cache import cached_property
from sodesk.core.numbers import Floats, is_best
from sodesk.results.beliefs.belief import BeliefAnalysis

World = Literal["belief", "flat", "fixed", "informed"]
"""The true probability is drawn from the posterior, or from that of a flat prior; or it is given; or it is given, and
the other side knows it and takes only the bets that do not lose it money."""
_ROUNDING = 1e-11
"""Of the mean winnings, for each bet."""


@dataclass(frozen=True, eq=False)
class Contest:
    """Amounts are in tickets' payoffs."""

    analysis: BeliefAnalysis
    outcome: int
    price: float
    bets: int
    caution: float
    learning: bool
    world: World
    truth: float
    """The true probability, in the worlds where it is given."""

    @property
    def is_truth_given(self) -> bool:
        return self.world in ("fixed", "informed")

    def _about_event(self, belief: Belief, is_event: Floats) -> Belief:
        return belief.grouped(np.array([is_event, 1 - is_event]))

    @cached_property
    def evidence(self) -> rivals.Evidence:
        analysis = self.analysis
        belief = self._about_event(analysis.belief, np.eye(len(analysis.outcomes))[self.outcome])
        return rivals.Evidence(float(analysis.counts[self.outcome]), analysis.trials, self.caution, belief)

    @cached_property
    def opinions(self) -> Floats:
        """Today's lower and upper probability, by [theory, end]. NaN is no opinion."""
        return next(rivals.opinions(self.evidence, 1))[..., 0].T

    @cached_property
    def _sides(self) -> list[Floats]:
        return rivals.sides_taken(self.evidence, self.price, self.bets, self.learning)

    @property
    def first_sides(self) -> list[int]:
        """By theory: 1 if it buys the first ticket, -1 if it sells it, and otherwise 0."""
        return [int(side) for side in self._sides[0][:, 0]]

    @cached_property
    def _world(self) -> Belief:
        if self.is_truth_given:
            return Belief.of([PointMass(np.array([self.truth, 1 - self.truth]))], 2)
        if self.world == "belief":
            return self.evidence.belief
        seen = self.analysis.seen
        flat = Belief.of([Dirichlet(1 + seen)], len(seen))
        return self._about_event(flat, self.analysis.members[self.outcome])

    @cached_property
    def winnings(self) -> rivals.Winnings:
        sides = self._sides
        if self.world == "informed":
            sides = [rivals.accepted(each, self.truth - self.price) for each in sides]
        found = rivals.winnings(sides, self.price, self._world)
        return found._replace(running=np.where(np.abs(found.running) > self._rounding, found.running, 0))

    @property
    def _rounding(self) -> float:
        return _ROUNDING * self.bets * self.price

    @property
    def winners(self) -> list[int]:
        """The theories with the highest mean winnings."""
        return [int(i) for i in np.flatnonzero(is_best(self.winnings.mean, self._rounding))]

    def winnings_by_truth(self, truths: Floats) -> Floats:
        """By [theory, true probability]."""
        return rivals.winnings_by_truth(self._sides, self.price, truths, self.world == "informed")

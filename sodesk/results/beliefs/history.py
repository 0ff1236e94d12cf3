"""A belief over time, and the trials still to come."""

from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import PointMass
from sodesk.core.numbers import Floats, Ints
from sodesk.results.beliefs.belief import CENTRAL_95, BeliefAnalysis
from sodesk.scenario.beliefs.compile import CompiledBelief
from sodesk.scenario.cache import by_identity

MOST_BANDS = 6


@dataclass(frozen=True, eq=False)
class History:
    """After each of some of the entries, from none to all."""

    entries: Ints
    trials: Floats
    means: Floats
    """By [entry, outcome]."""
    shown: list[int]
    """The outcomes that have a band."""
    bands: Floats
    """By [entry, shown outcome, end]."""


@by_identity(8)
def history_of(compiled: CompiledBelief, analysis: BeliefAnalysis) -> History:
    last, points = compiled.entries, 130 if len(compiled.prior.parts) == 1 else 40
    spread = np.r_[0, np.linspace(0, last, points), np.geomspace(1, max(last, 1), points // 2) * bool(last)]
    entries = np.unique(spread.round().astype(int))
    counts = np.zeros((len(entries), len(compiled.outcomes)))
    np.add.at(
        counts, (np.searchsorted(entries, compiled.entry, side="right"), compiled.outcome), compiled.count
    )
    counts = counts.cumsum(axis=0)
    likeliest = sorted(np.argsort(-analysis.belief.mean, kind="stable")[:MOST_BANDS].tolist())
    shown = [0] if len(analysis.outcomes) == 2 else likeliest
    bands = compiled.prior.intervals_after(counts, analysis.members[shown], CENTRAL_95)
    return History(
        entries, counts.sum(axis=1), compiled.prior.predictive(counts) @ analysis.members.T, shown, bands
    )


class Forecast:
    """How many of the next trials will show an outcome: with the doubt about the odds, and without it."""

    def __init__(self, analysis: BeliefAnalysis, outcome: int, trials: int) -> None:
        self.analysis, self.outcome, self.trials = analysis, outcome, trials
        belief = analysis.belief
        self.second_order = belief.count_of(outcome, trials)
        self.first_order = Belief.of([PointMass(belief.mean)], belief.size).count_of(outcome, trials)

    @staticmethod
    def central(chances: Floats, tail: float = 0.025) -> tuple[int, int]:
        low, high = np.searchsorted(np.cumsum(chances), [tail, 1 - tail - 1e-12]).tolist()
        return low, high

    def verdict(self) -> str:
        analysis, i = self.analysis, self.outcome
        ours, theirs = (
            "{:,} to {:,}".format(*self.central(chances)) for chances in (self.second_order, self.first_order)
        )
        times = words.number(self.trials * analysis.belief.mean[i])
        return (
            f"In the next {words.counted(self.trials, 'trial')}, expect {words.named(analysis.outcomes[i])} {times} times "
            f"(95%: {ours}). Taking {analysis.mean_texts[i]} as certain would say {theirs}."
        )

"""Which option wins, by where one starts and by how long or how uncertain the run is."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Flags, Floats
from sodesk.core.runs import preference
from sodesk.results.figures import NoFigure
from sodesk.results.winners import Winners
from sodesk.scenario.runs.compile import CompiledRun

MapAxis = Literal["number of trials", "degree of uncertainty"]
"""What varies up the map. Files save these values."""
TRIALS: MapAxis = "number of trials"
DOUBT: MapAxis = "degree of uncertainty"
AXES = (TRIALS, DOUBT)


class Claim(NamedTuple):
    """Section 11 of Myers (1993) says that the advantaged play safe, and that the disadvantaged gamble."""

    of_the_advantaged: bool
    """Which half this is. The advantaged start on the upper surface."""
    options: Flags
    """By option, whether it is one that they are said to take."""
    starts: Flags
    """By start, whether the claim is about it."""


@dataclass(frozen=True, eq=False)
class Preference:
    winners: Winners
    claims: list[Claim]
    """Empty if the paper says nothing about this map."""

    @property
    def shares(self) -> list[float]:
        """By option, the share of the map on which it wins outright."""
        return [float((self.winners.winner == i).mean()) for i in range(len(self.winners.worth))]

    def _failures(self, claim: Claim) -> Flags:
        best = self.winners.best
        return np.asarray(claim.starts & best.any(axis=0) & ~best[claim.options].any(axis=0))

    @property
    def fails(self) -> Flags | None:
        """By [row, start], where a claim fails. None if there is no claim."""
        if not self.claims:
            return None
        return np.asarray(np.any([self._failures(claim) for claim in self.claims], axis=0))

    def share_holding(self, claim: Claim) -> float | None:
        """Of the claim's points that have one winner, the share at which it holds. None if there are none."""
        decided = claim.starts & (self.winners.winner >= 0)
        return float(1 - self._failures(claim)[decided].mean()) if decided.any() else None


def _claims(run: CompiledRun, starts: Floats) -> list[Claim]:
    ranks = preference.uncertainty_ranks(run.options)
    if not ranks.any() or not preference.differ_only_in_uncertainty(run.options):
        return []
    rules = run.options[0].rules
    behind = rules.fallen_at(starts, rules.starts_lower)
    claims = [Claim(True, ranks == 0, ~behind)]
    if (
        run.catastrophe.recover and not run.catastrophe.halts
    ):  # otherwise a gamble cannot bring the disadvantaged back
        claims.append(Claim(False, ranks == ranks.max(), behind))
    return [claim for claim in claims if claim.starts.any()]


def preference_map(run: CompiledRun, starts: Floats, axis: MapAxis, most_trials: int = 0) -> Preference:
    """A map by trials goes up to the run's own number of them, or to `most_trials` if that is more."""
    trials = run.options[0].rules.trials
    if axis == TRIALS:
        trials = max(trials, min(most_trials, limits.RUN_TRIALS))
    if len(run.options) < 2 or not trials:
        raise NoFigure("a map needs at least two options and one trial")
    if axis == TRIALS:
        grid = preference.map_by_trials(run.options, starts, trials)
    else:
        grid = preference.map_by_doubt(run.options, run.believed, starts)
    if grid.is_exact:
        winners = Winners(grid.starts, grid.rows, grid.utility, rounding=grid.error)
    else:
        winners = Winners(grid.starts, grid.rows, grid.utility, error=grid.error)
    return Preference(winners, _claims(run, grid.starts))

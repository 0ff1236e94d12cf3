"""Which option of a run wins, over a grid of two of its inputs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Floats
from sodesk.core.runs import preference
from sodesk.results.runs.spans import Span
from sodesk.results.runs.sweep import Line, Sweep, Worths, is_batched
from sodesk.results.winners import Winners
from sodesk.scenario.runs.compile import CompiledRun

_EXACT_SIZES = (100, 50, 25)
"""About how many values each input takes, where one table serves them all. The largest that fits is used."""
_LENGTHS_SIZE = 30
"""The same where both set the length, and each pair of them has its own."""
_SIMULATED_SIZE = 18
_SIMULATED_DOUBTS = 8
"""A simulated map is coarser, since each of its starts and beliefs costs a whole sample."""
_BATCH_SIZE = 40
_BATCH_COST = 8
"""The values in a row that has a table to itself, and about how many single runs that costs."""
_WORK = 2e8
"""For the parts of a map that are worked out one by one, in the units of `Sweep.cost`: about a second."""
_FEWEST_ROWS = 10
_FEWEST_ALONE = 5
_MOST_ALONE = 25


class Claim(NamedTuple):
    """Section 11 of Myers (1993) says that the advantaged play safe, and that the disadvantaged gamble."""

    of_the_advantaged: bool
    """Which half this is. The advantaged start on the upper surface."""
    options: Flags
    """By option, whether it is one that they are said to take."""
    starts: Flags
    """Whether the claim is about each start. It broadcasts against the map."""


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
        """By [y, x], where a claim fails. None if there is no claim."""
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


def preference_of(run: CompiledRun, across: Line, up: Line, worths: Worths) -> Preference:
    """`worths` are by [option, up, across]. The paper's claims are about a map of starts under fixed thresholds."""
    if worths.sampled:
        winners = Winners(across.values, up.values, worths.value, error=worths.error)
    else:
        winners = Winners(across.values, up.values, worths.value, rounding=worths.error)
    starts = {across.input.role: across.values, up.input.role: up.values[:, None]}.get("start")
    if starts is None or not (across.is_batched and up.is_batched):
        return Preference(winners, [])
    return Preference(winners, _claims(run, starts))


def _in_one_batch(sweep: Sweep, spans: list[Span]) -> tuple[list[Line], Worths] | None:
    for size in [_LENGTHS_SIZE] if all(span.input.sets_length for span in spans) else _EXACT_SIZES:
        lines = [span.line(size) for span in spans]
        if sweep.fits_exactly(lines):
            return lines, sweep.in_batch(lines, sweep.scenario, exactly=True)
    return None


def _simulated(sweep: Sweep, spans: list[Span]) -> tuple[list[Line], Worths] | None:
    lines = [
        span.coarse_line(_SIMULATED_DOUBTS if span.input.role == "doubt" else _SIMULATED_SIZE)
        for span in spans
    ]
    if sweep.can_be_sampled(lines):
        return lines, sweep.in_batch(lines, sweep.scenario, exactly=False)
    return None


def _row_by_row(sweep: Sweep, spans: list[Span]) -> tuple[list[Line], Worths] | None:
    """Where one of the inputs can be batched exactly."""
    rows = int(np.clip(_WORK / (_BATCH_COST * sweep.cost), _FEWEST_ROWS, _MOST_ALONE))
    for batched in (1, 0):
        row = spans[batched].coarse_line(_BATCH_SIZE)
        if sweep.fits_exactly([row]):
            other = spans[1 - batched].coarse_line(rows)
            worths = sweep.one_by_one([other], [row])
            if batched:
                return [other, row], worths
            return [row, other], worths._replace(value=worths.value.mT, error=worths.error.mT)
    return None


def _point_by_point(sweep: Sweep, spans: list[Span]) -> tuple[list[Line], Worths]:
    size = int(np.clip(np.sqrt(_WORK / sweep.cost), _FEWEST_ALONE, _MOST_ALONE))
    lines = [span.coarse_line(size) for span in spans]
    return lines, sweep.one_by_one(lines)


def preference_map(sweep: Sweep, across: Span, up: Span) -> Preference:
    """On as fine a grid as can be had in about a second."""
    spans = [up, across]
    found = _in_one_batch(sweep, spans) if all(is_batched(span.input) for span in spans) else None
    found = found or _row_by_row(sweep, spans) or _simulated(sweep, spans)
    (rows, columns), worths = found or _point_by_point(sweep, spans)
    return preference_of(sweep.analysis.run, columns, rows, worths)

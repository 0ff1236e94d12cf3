"""Which option wins, by where one starts and by how long or how uncertain the run is."""

from dataclasses import dataclass

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import NoFigure, once
from sodesk.analysis.unfolding import stages_of
from sodesk.core import limits
from sodesk.core.numbers import Flags, Floats, Ints, is_best
from sodesk.core.runs import preference
from sodesk.scenario.runs import CompiledRun

TRIALS, DOUBT = AXES = ("number of trials", "degree of uncertainty")
SIZE = 100


@dataclass(frozen=True, eq=False)
class Winners:
    """Each option's worth over a grid, and who wins where."""

    x: Floats
    y: Floats
    worth: Floats
    """By [option, y, x]. Higher is better; NaN is not defined."""
    error: Floats | None = None
    """Where the worths are simulated. Those that may be the highest then tie."""

    @once
    def best(self) -> Flags:
        return (
            is_best(self.worth)
            if self.error is None
            else np.asarray(self.worth + self.error >= (self.worth - self.error).max(axis=0))
        )

    @once
    def winner(self) -> Ints:
        """-1 for a tie, and -2 where there is no answer."""
        best = self.best
        return np.where(best.sum(axis=0) == 1, best.argmax(axis=0), best.any(axis=0) - 2)

    def nearest(self, x: float, y: float) -> tuple[int, int]:
        return int(np.abs(self.y - y).argmin()), int(np.abs(self.x - x).argmin())


@dataclass(frozen=True, eq=False)
class Preference:
    winners: Winners
    fails: Flags | None
    """Where the advantaged do not play safe, or the disadvantaged do not gamble. None if that has no meaning."""
    verdict: str


def preference_map(run: CompiledRun, starts: Floats, axis: str, most_trials: int = 0) -> Preference:
    options, trials = run.options, run.options[0].rules.trials
    trials = max(trials, min(most_trials, limits.RUN_TRIALS)) if axis == TRIALS else trials
    if len(options) < 2 or not trials:
        raise NoFigure("a map needs at least two options and one trial")
    most = (
        min(3.0, max(belief.most_spread for belief in run.believed if not belief.is_known))
        if axis == DOUBT and not all(b.is_known for b in run.believed)
        else 1.0
    )
    stages = stages_of(trials, SIZE)[1:] if axis == TRIALS else (trials,)
    exact = all(preference.is_exact(option, len(starts), stages) for option in options)
    starts = starts if exact else starts[:: 1 + len(starts) // 26]
    y = (
        np.array(stages) * 1.0
        if axis == TRIALS
        else np.linspace(0, np.floor(most * 10) / 10, SIZE + 1 if exact else 11)
    )
    asked = [
        (option, starts, stages, [option.belief] if axis == TRIALS else [believed.spread(f) for f in y])
        for option, believed in zip(options, run.believed, strict=True)
    ]
    found = np.array(
        [[preference.utilities(*each)] if exact else preference.simulated(*each) for each in asked]
    )
    winners = Winners(starts, y, *found.swapaxes(0, 1).reshape(-1, len(options), len(y), len(starts)))
    rough = "" if exact else " This map is simulated, and leaves close cases open."
    doubts, cliff = np.array([option.uncertainty for option in options]), run.cliff
    rank = np.unique(np.round(doubts / (doubts.max() or 1), 12), axis=0, return_inverse=True)[1]
    safe, bold = np.flatnonzero(rank == 0), np.flatnonzero(rank == rank.max())
    if cliff.fall is None or not rank.any():
        shares = [(winners.winner == i).mean() for i in range(len(options))]
        leader = int(np.argmax(shares))
        text = (
            f"{words.named(run.labels[leader])} wins on {words.percent(shares[leader])} of this map."
            if any(shares)
            else "No option wins outright anywhere on this map."
        )
        return Preference(winners, None, text + rough)
    behind = cliff.fallen_at(starts, options[0].rules.starts_lower)
    fails = ~np.where(behind, winners.best[bold].any(axis=0), winners.best[safe].any(axis=0)) & (
        winners.winner != -2
    )
    decided = winners.winner >= 0
    claims = [
        f"{who} {words.listed((words.named(run.labels[i]) for i in which), 'or')} in {words.percent(1 - fails[side & decided].mean())} of cases"
        for who, which, side in (
            ("the advantaged play safe with", safe, ~behind),
            ("the disadvantaged gamble on", bold, behind),
        )
        if (side & decided).any()
    ]
    return Preference(
        winners,
        fails,
        (f"Where it matters, {'; '.join(claims)}." if claims else "No option is clearly better anywhere.")
        + rough,
    )

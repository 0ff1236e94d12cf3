"""Which option wins, by where one starts and by how long or how uncertain the run is."""

from dataclasses import dataclass, replace

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.numbers import TIE, Flags, Floats, tied
from sodesk.core.runs import preference
from sodesk.core.runs.option import Option
from sodesk.results.figures import NoFigure
from sodesk.results.runs.unfolding import stages_of
from sodesk.results.winners import Winners as Winners
from sodesk.scenario.runs.compile import CompiledRun

TRIALS, DOUBT = AXES = ("number of trials", "degree of uncertainty")
SIZE = 100


@dataclass(frozen=True, eq=False)
class Preference:
    winners: Winners
    fails: Flags | None
    """Where the advantaged do not play safe, or the disadvantaged do not gamble. None if the claim does not apply."""
    verdict: str


def _winners(run: CompiledRun, starts: Floats, axis: str, trials: int) -> Winners:
    stages = stages_of(trials, SIZE)[1:] if axis == TRIALS else (trials,)
    exact = all(preference.is_exact(option, len(starts), stages) for option in run.options)
    if not exact:
        starts = starts[:: 1 + len(starts) // 26]
    if axis == TRIALS:
        y = np.array(stages) * 1.0
        beliefs = [[option.belief] for option in run.options]
    else:
        most = min(
            3.0, max((belief.most_spread for belief in run.believed if not belief.is_known), default=1)
        )
        y = np.linspace(0, np.floor(most * 10) / 10, SIZE + 1 if exact else 11)
        beliefs = [[believed.spread(factor) for factor in y] for believed in run.believed]
    route = preference.utilities if exact else preference.simulated
    found = np.array(
        [route(option, starts, stages, own) for option, own in zip(run.options, beliefs, strict=True)]
    )
    worth, error = found.swapaxes(0, 1).reshape(2, len(run.options), len(y), len(starts))
    return Winners(starts, y, worth, rounding=error) if exact else Winners(starts, y, worth, error)


def _differ_only_in_uncertainty(options: list[Option]) -> bool:
    """Section 11 of Myers (1993) compares options of one mean value, under one catastrophe."""
    first = options[0]
    if first.rules.cliff.fall is None or any(option.utility is not first.utility for option in options):
        return False
    means = np.array([option.belief.mean @ option.rules.values for option in options])
    size = max(option.belief.mean @ np.abs(option.rules.values) for option in options)
    return bool(tied(means, means[0], TIE * size).all()) and not any(
        any(option.rules.stops) for option in options
    )


def _leader_verdict(run: CompiledRun, winners: Winners) -> str:
    shares = [(winners.winner == i).mean() for i in range(len(run.options))]
    if not any(shares):
        return "No option wins outright anywhere on this map."
    leader = int(np.argmax(shares))
    return f"{words.named(run.labels[leader])} wins on {words.percent(shares[leader])} of this map."


def _claim(run: CompiledRun, winners: Winners) -> Preference | None:
    """How the paper's claim fares, or None if it says nothing about this map."""
    doubts = np.array([option.uncertainty for option in run.options])
    rank = np.unique(np.round(doubts / (doubts.max() or 1), 12), axis=0, return_inverse=True)[1]
    if not rank.any() or not _differ_only_in_uncertainty(run.options):
        return None
    cliff = run.cliff
    behind = run.options[0].rules.fallen_at(winners.x, run.options[0].rules.starts_lower)
    claims = [("the advantaged play safe with", rank == 0, ~behind)]
    if cliff.recover and not cliff.halts:  # otherwise a gamble cannot bring the disadvantaged back
        claims.append(("the disadvantaged gamble on", rank == rank.max(), behind))
    if not any(starts.any() for _, _, starts in claims):
        return None
    fails = np.zeros(winners.winner.shape, dtype=bool)
    clauses = []
    for who, claimed, starts in claims:
        fails |= starts & winners.best.any(axis=0) & ~winners.best[claimed].any(axis=0)
        decided = starts & (winners.winner >= 0)
        if decided.any():
            names = words.listed((words.named(run.labels[i]) for i in np.flatnonzero(claimed)), "or")
            clauses.append(f"{who} {names} in {words.percent(1 - fails[decided].mean())} of cases")
    verdict = f"Where it matters, {'; '.join(clauses)}." if clauses else _leader_verdict(run, winners)
    return Preference(winners, fails, verdict)


def preference_map(run: CompiledRun, starts: Floats, axis: str, most_trials: int = 0) -> Preference:
    trials = run.options[0].rules.trials
    if axis == TRIALS:
        trials = max(trials, min(most_trials, limits.RUN_TRIALS))
    if len(run.options) < 2 or not trials:
        raise NoFigure("a map needs at least two options and one trial")
    winners = _winners(run, starts, axis, trials)
    found = _claim(run, winners) or Preference(winners, None, _leader_verdict(run, winners))
    if winners.error is None:
        return found
    return replace(found, verdict=f"{found.verdict} This map is simulated, and leaves close cases open.")

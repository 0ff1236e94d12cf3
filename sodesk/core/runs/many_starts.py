"""An option's expected utility over many starts at once: the stuff of the preference map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import TIE, Floats, Ints
from sodesk.core.runs.distribution import weight_error
from sodesk.core.runs.option import Option, counts_table, counts_work
from sodesk.core.runs.rules import Cells, Rules
from sodesk.core.runs.simulate import play
from sodesk.core.runs.tilts import Mixture, half_plain, ladders, log_mixed, tilted

_WORK = 0.5
"""Of what one run is allowed."""
_SIMULATED_WORK = 1e8
"""Trials times starts, for one option's simulated map."""
_DEPTH_MARGIN = 3.0
"""Standard deviations beyond the last at which an end could matter."""
_WEIGHINGS = 25
"""The fewest times in a long run that its weights are brought up to date."""
_MOST_TILTS = 160
_MOST_RUNS = 8000
_FEWEST_RUNS = 4 * _MOST_TILTS
"""So that every tilt is played twice or more."""
_STANDARD_ERRORS = 2.6
"""The normal distribution's 99% bound."""


class Worths(NamedTuple):
    """Both are by [belief, stage, start]."""

    value: Floats
    """NaN where the utility is not finite at some possible end."""
    error: Floats


def is_exact(option: Option, starts: int, stages: Sequence[int]) -> bool:
    return counts_work(replace(option.simple_rules, trials=max(stages)), stages, starts) <= _WORK


def _rules_for(option: Option, starts: Floats, stages: Sequence[int]) -> Rules:
    """Their start serves only to say how large the rounding may be."""
    return replace(option.simple_rules, trials=max(stages), start=float(np.abs(starts).max()))


def _by_stage(cells: Cells, terms: Floats, stages: Sequence[int]) -> Floats:
    """Add up the cells' terms, by [stage, start]. A cell that has ended counts at every later stage."""
    group = np.searchsorted(stages, cells.trials) * 2 + cells.ended
    order = np.argsort(group, kind="stable")
    present, first = np.unique(group[order], return_index=True)
    sums = np.zeros((2 * len(stages), terms.shape[1]))
    sums[present] = np.add.reduceat(terms[order], first, axis=0)
    return np.asarray(sums[::2] + np.cumsum(sums[1::2], axis=0))


def utilities(option: Option, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief]) -> Worths:
    """Exactly. The errors are those of rounding."""
    rules = _rules_for(option, starts, stages)
    with np.errstate(all="ignore"):
        table = counts_table(rules, tuple(stages), tuple(starts.tolist()))
    assert table.counts is not None
    chances = np.array([option.simple(belief).counts_probability(table.counts) for belief in beliefs])
    worth = option.capped(table.position, table.fallen[:, None])
    # Summing about a centre keeps the rounding in the probabilities from being multiplied by a large start.
    last = np.flatnonzero(table.at(max(stages)))
    likeliest = last[(chances[-1, last, None] * table.weight[last]).argmax(axis=0)]
    centre = np.nan_to_num(worth[likeliest, np.arange(len(starts))])
    offsets = worth - centre
    offsets *= table.weight
    offsets[table.weight == 0] = 0  # the utility need not be finite where the run cannot be

    def summed(terms: Floats) -> Floats:
        if len(stages) == 1:
            undefined = (chances > 0) @ np.isnan(terms) if np.isnan(terms).any() else False
            return np.where(undefined, np.nan, chances @ np.nan_to_num(terms))[:, None]
        sums = []
        for row in chances:
            weighted = terms * row[:, None]
            weighted[row == 0] = 0
            sums.append(_by_stage(table, weighted, stages))
        return np.array(sums)

    found = centre + summed(offsets)
    error = TIE * np.abs(centre) + weight_error(rules.trials) * summed(np.abs(offsets))
    return Worths(np.where(np.abs(found) <= error, 0, found), error)


def _depth(option: Option, rules: Rules, starts: Floats) -> float:
    """In standard deviations, how rare an end must be to count for little beside one trial, whatever its utility."""
    values = np.array(rules.values)[:, None]
    with np.errstate(all="ignore"):
        farthest = rules.tidy(rules.after(starts, rules.trials * np.eye(len(values))))
        largest = np.nanmax(
            np.abs([option.capped(farthest, np.array(fallen)) for fallen in (False, True)]), initial=0
        )
        one_trial = np.ptp(option.capped(rules.moved(starts, values), np.array(False)), axis=0)
        ratio = largest / one_trial[one_trial > 0].min(initial=np.inf)
    return float(np.sqrt(2 * np.log(max(ratio, 1))) + _DEPTH_MARGIN) if ratio else np.inf


def _tilts_for_all_starts(rules: Rules, belief: Belief, depth: float) -> tuple[Mixture, Ints]:
    """Ladders that last for the whole run or for a first part of it, and the trial at which each tilt ends."""
    horizons = [rules.trials] if rules.is_orderless else {max(rules.trials // n, 1) for n in (1, 4, 16)}
    aimed = [
        (tilt, horizon) for horizon in sorted(horizons) for tilt in ladders(rules, belief, horizon, depth)
    ]
    aimed = aimed[:: 1 + len(aimed) // _MOST_TILTS]
    mixture = half_plain(belief, [tilt for tilt, _ in aimed], np.ones(len(aimed)))
    return mixture, np.array([0] * len(belief.parts) + [horizon for _, horizon in aimed])


def _simulated(option: Option, starts: Floats, stages: Sequence[int], belief: Belief, size: int) -> Worths:
    """By [stage, start]. All the starts share the outcomes, so no tilt may depend on where a run is.

    Luck after a fall then adds noise to its weight. So the utility is also summed step by step, each change with the
    weight of its own time (per-decision importance sampling), and the estimate with the smaller error is kept.
    """
    rules = _rules_for(option, starts, stages)
    rng = np.random.default_rng(0)
    mixture, horizons = _tilts_for_all_starts(rules, belief, _depth(option, rules, starts))
    uniform = rng.random((mixture.dimensions, size))
    uniform[0] = (np.arange(size) + uniform[0]) / size
    draws = mixture.draw(uniform)
    scores = np.array([tilt.scores for tilt in mixture.tilts])
    log_norms = np.log(np.exp(scores) @ draws.p)
    log_ratios = np.full((len(scores), size), -np.inf)
    for block in mixture.blocks(draws):
        log_ratios[np.ix_(block.tilts, block.draws)] = block.log_ratios
    plain_edges = np.cumsum(draws.p, axis=0)[:-1]
    edges = np.cumsum(tilted(draws.p, scores.T.take(draws.tilt, axis=1)), axis=0)[:-1]
    uncounted = np.zeros((belief.size, size))
    runs = np.arange(size)

    def outcomes() -> Ints:
        drawn = (rng.random(size) >= edges).sum(axis=0)
        uncounted[drawn, runs] += 1
        return np.asarray(drawn)

    found = []
    earlier: Floats = np.zeros((len(starts), size))
    gained = np.zeros(len(starts))
    deviations = np.zeros((len(starts), size))
    weigh_at = {*stages, *horizons.tolist(), *range(0, rules.trials, 1 + rules.trials // _WEIGHINGS)}
    for t, now in enumerate(play(rules, outcomes, size, starts)):
        if t not in weigh_at:
            continue
        active = horizons >= t
        log_ratios[active] += scores[active] @ uncounted - uncounted.sum(axis=0) * log_norms[active]
        uncounted[:] = 0
        edges = np.where(horizons[draws.tilt] > t, edges, plain_edges)
        weights = np.exp(-log_mixed(log_ratios, mixture.shares))
        weights /= weights.sum()
        worth = option.capped(rules.tidy(now.position), now.fallen)
        gain = (worth - earlier) @ weights
        deviations += (worth - earlier - gain[:, None]) * weights
        gained += gain
        earlier = worth
        if t in stages:
            mean = worth @ weights
            error = _error((worth - mean[:, None]) * weights)
            stepwise_error = _error(deviations)
            stepwise = stepwise_error < error
            mean = np.where(stepwise, gained, mean)
            found.append([mean, np.where(stepwise, stepwise_error, error) + TIE * np.abs(mean)])
    return Worths(*np.swapaxes(found, 0, 1))


def _error(deviations: Floats) -> Floats:
    """Of each row's sum of independent terms. A sum that rests on a few of them has no normal error."""
    largest = np.abs(deviations).max(axis=1).clip(1e-300)
    spread = np.linalg.norm(deviations / largest[:, None], axis=1)
    return np.asarray(largest * (_STANDARD_ERRORS * spread + 3))


def simulated(option: Option, starts: Floats, stages: Sequence[int], beliefs: Sequence[Belief]) -> Worths:
    """Like `utilities`, by importance sampling."""
    distinct = list(dict.fromkeys(beliefs))
    size = int(
        np.clip(_SIMULATED_WORK / (len(starts) * len(distinct) * max(stages)), _FEWEST_RUNS, _MOST_RUNS)
    )
    found = {belief: _simulated(option, starts, stages, option.simple(belief), size) for belief in distinct}
    return Worths(*np.array([found[belief] for belief in beliefs]).swapaxes(0, 1))

"""The mean regret of today's policy over the ways that some knowledge could turn out, refined until it is accurate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.sampling import ACCURACY, FEW_HITS, UNMET, error_of
from sodesk.core.information.regret import lead_of_others, regret_between, root_decides
from sodesk.core.numbers import TINY, Estimate, Floats
from sodesk.core.worlds.outlook import Knowledge, Outlook, levels_for, sampled_estimates
from sodesk.core.worlds.problem import AmountProblem

_LEAST_GAIN = 0.01
"""A gain's error is judged against at least this share of the problem's spread."""
_PROBABILITY_ERROR = 0.003
"""What a sampled probability aims for. It is shown only to a whole percent."""
_WORK_WITH_SHARES = 4 * limits.FOLD_WORK
"""One set of worlds then serves several figures, and the most quoted: the EVPI and each option's chance of being best."""
_TOLERATED = 0.002
"""The error, as a share of a figure, that the manual promises."""
_LEAST_CONTROL = 4
_FITTING_ALLOWANCE = 1.5
"""A control variate is used if it cuts the error by the first factor. The second allows for its being fitted."""
_WELL_COVERED = 2
"""In so few dimensions the points reach every tail, so a region that none of them met holds nothing."""

Shares = Callable[[AmountProblem, Outlook], Floats]
"""Gives some figures from 0 to 1 in each world, by [figure, world]."""


class Regret(NamedTuple):
    gain: Estimate
    shares: list[Estimate]


def best_shares(problem: AmountProblem, outlook: Outlook) -> Floats:
    """Each root option's share of being best. Those that tie share."""
    is_best = problem.best_among(outlook.best_worths[:-1])
    return np.asarray(is_best / is_best.sum(axis=0))


def advantage_in(problem: AmountProblem, outlook: Outlook) -> Floats:
    """By world, how far the best other root option is ahead of today's. Where the root offers no choice, the regret."""
    if root_decides(problem) and len(problem.options) > 1:
        return lead_of_others(problem, outlook.best_worths[:-1])
    return regret_between(problem, outlook.worths(problem.policy)[-1], outlook.best_worths[-1])


def wrong_share(problem: AmountProblem, outlook: Outlook) -> Floats:
    return (advantage_in(problem, outlook) > 0)[None].astype(float)


def _controlled(regrets: Floats, misses: Floats, rounding: float) -> tuple[float, float]:
    """The mean of the replicates' regrets, and its error, given how far each misses what is known.

    That is the mean of each option's lead under today's policy, and `misses` is by [replicate, option]. A miss that
    chance cannot explain means that a tail was not met. It could hold as much regret, so it is added to the error.
    Where a rare disaster carries the regret, one option's misses explain nearly all the noise, and are subtracted:
    a control variate.
    """
    unexplained = float(np.max(np.abs(misses.mean(axis=0)) - error_of(misses) - rounding))
    error = float(error_of(regrets - regrets[0]))
    if unexplained > 0:
        return float(regrets.mean()), error + unexplained
    centred = misses - misses.mean(axis=0)
    slopes = ((regrets - regrets.mean()) @ centred / (centred**2).sum(axis=0).clip(TINY)).clip(-1, 1)
    corrected = regrets[:, None] - slopes * misses
    best = corrected[:, error_of(corrected).argmin()]
    if _LEAST_CONTROL * error_of(best) < error and best.mean() > 0:
        return float(best.mean()), _FITTING_ALLOWANCE * float(error_of(best))
    return float(regrets.mean()), error


def regret_at(
    problem: AmountProblem, knowledge: Knowledge, level: int, shares: Shares | None = None
) -> Regret:
    """At one level of effort."""
    options = len(problem.options)
    leader = problem.leader if root_decides(problem) else -1
    sums = []
    total = []
    worlds = 0
    hits = 0
    largest = 0.0
    for outlook in knowledge.outlooks(level):
        kept = outlook.worths(problem.policy)
        regrets = regret_between(problem, kept[-1], outlook.best_worths[-1])
        figures = [regrets, kept[:-1] - kept[leader], *([shares(problem, outlook)] if shares else [])]
        sums.append(outlook.sums(np.vstack(figures)))
        total.append(outlook.weights.sum(axis=1))
        worlds += len(regrets)
        hits += int(np.count_nonzero(regrets))
        largest = max(largest, float((regrets * outlook.weights.ravel()).max()))
    totals = np.sum(total, axis=0)
    means = np.sum(sums, axis=0) / totals[:, None]
    values = means.mean(axis=0)
    errors = error_of(means - means[0])
    if root_decides(problem):
        known = problem.today.worths(problem.policy)
        misses = means[:, 1 : 1 + options] - (known[:-1] - known[leader]).T
        values[0], errors[0] = _controlled(means[:, 0], misses, 2 * problem.option_errors.max())
    if knowledge.dimensions and hits < FEW_HITS:
        errors[0] += largest / totals.sum()
    if knowledge.dimensions > _WELL_COVERED:
        errors[1 + options :] += UNMET / worlds
        errors[0] += UNMET / worlds * problem.spread if hits < FEW_HITS else 0
    found = sampled_estimates(values, errors)
    return Regret(found[0], found[1 + options :])


def mean_regret(
    problem: AmountProblem,
    knowledge: Knowledge,
    scale: float = 0.0,
    shares: Shares | None = None,
    reserve: int = 1,
) -> Regret:
    """`scale` is the size of the figures beside which the gain is shown.

    Up to `reserve` times the usual work is done, but only to bring an error within what is tolerated, and only if it can.
    """
    usual = _WORK_WITH_SHARES if shares else limits.FOLD_WORK
    for level in levels_for(knowledge.work, problem.rough, reserve * usual):
        found = regret_at(problem, knowledge, level, shares)
        error = found.gain.error
        size = max(found.gain.value, scale, _LEAST_GAIN * problem.spread)
        if error <= ACCURACY * size and all(each.error <= _PROBABILITY_ERROR for each in found.shares):
            break
        if knowledge.work(level + 1) > usual:
            at_best = error * np.sqrt(knowledge.work(level) / (reserve * usual))
            if not at_best <= _TOLERATED * size < error:
                break
    return found

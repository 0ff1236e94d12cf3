"""The regret of today's policy in a world: how much better one would do by choosing again.

A world is one thing that might be learned, such as true probabilities or the counts of a sample. Every value of
information is the mean regret over such worlds. Regret is never negative, and is 0 in most worlds, so it samples well.
"""

import numpy as np

from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, Update
from sodesk.core.numbers import TIE, Floats, gain_over

DIMENSION_COST = 40
"""The time to draw one dimension of a world, in steps of the fold."""


def root_decides(problem: Problem) -> bool:
    return bool(problem.graph.kind[problem.graph.root] == Kind.DECIDE)


def ever_decides(problem: Problem) -> bool:
    return bool((problem.graph.kind == Kind.DECIDE).any())


def regret_cost(problem: Problem) -> int:
    """The time of `regret` in one world, in steps of the fold: it folds twice."""
    return 2 * len(problem.graph.child)


def regret_between(problem: Problem, kept: Floats, best: Floats) -> Floats:
    """From the root's values under today's policy and the best one, by world. It is 0 where rounding can explain it."""
    return gain_over(kept, best, 2 * problem.value_error + TIE * np.abs(kept - problem.value))


def regret(problem: Problem, worlds: Worlds, learn: Update) -> Floats:
    """By world, max over policies of the root's value, less its value under today's policy."""
    best = problem.options_in(worlds, learn, choose_again=True)[-1]
    kept = problem.options_in(worlds, learn, choose_again=False)[-1]
    return regret_between(problem, kept, best)


def regret_and_shares(problem: Problem, worlds: Worlds, learn: Update) -> Floats:
    """By [1 + option, world]: the regret, and then each root option's share of being best. Those that tie share."""
    best = problem.options_in(worlds, learn, choose_again=True)
    kept = problem.options_in(worlds, learn, choose_again=False)
    is_best = problem.best_among(best[:-1])
    return np.vstack([regret_between(problem, kept[-1], best[-1]), is_best / is_best.sum(axis=0)])


def advantage_in(problem: Problem, worlds: Worlds, learn: Update) -> Floats:
    """By world, how far the best other root option is ahead of today's, or 0 for a tie.

    Where the root offers no choice, it is the regret.
    """
    if not root_decides(problem) or len(problem.options) < 2:
        return regret(problem, worlds, learn)
    return lead_of_others(problem, problem.options_in(worlds, learn, choose_again=True)[:-1])


def lead_of_others(problem: Problem, options: Floats) -> Floats:
    """The same from the root's options, by [option, world]."""
    errors = problem.errors_of(options)
    today = problem.leader

    def best_other(values: Floats) -> Floats:
        return np.asarray(np.delete(values, today, axis=0).max(axis=0))

    is_ahead = best_other(options - errors) > options[today] + errors[today]
    is_behind = best_other(options + errors) < options[today] - errors[today]
    return np.where(is_ahead | is_behind, best_other(options) - options[today], 0)


def gain_scale(problem: Problem) -> float:
    """The size of the figures beside which a gain is shown, whatever constant is added to every total.

    It sets how small an error sampling aims for. It is the range of the root's options, kept between a twentieth and
    a half of the stake.
    """
    return float(np.clip(np.ptp(problem.options), problem.stake / 20, problem.stake / 2)) or 1.0

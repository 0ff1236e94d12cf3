"""What it is worth to find out before choosing: section 9 of Myers (1992), for any graph.

Each gain is the mean, over what might be learned, of the best value less the value of keeping
today's policy. That difference is never negative, and it is 0 in most worlds, so it samples well.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem, Update, after_sample, foreseeing_first, knowing_odds
from sodesk.core.information import large_samples, linear_forms
from sodesk.core.numbers import TIE, Estimate, Floats, Ints, estimates, gain_over, is_best

_HELD = 2**15
"""Possible samples that are in memory at one time."""
_PILOT = 2048
"""Worlds that are drawn to see how large a regret may be."""
_QUICK = 64
"""A rough figure may take this many times less work than a full one, and a trivial one as many times less again."""


def _gain(problem: Problem, kept: Floats, best: Floats) -> Floats:
    """How much the root's value rises on choosing again, or 0 where rounding can explain it."""
    return gain_over(kept, best, 2 * problem.value_error + TIE * np.abs(kept - problem.value))


def _regret(problem: Problem, worlds: Worlds, learn: Update, *, shares: bool = False) -> Floats:
    """In each world, the gain from choosing again; then, if asked, each option's share of being best."""
    best = problem.options_in(worlds, learn, choose_again=True)
    kept = problem.options_in(worlds, learn, choose_again=False)[-1]
    gain = _gain(problem, kept, best[-1])
    if not shares:
        return gain[None]
    winners = problem.best_among(best[:-1])
    return np.vstack([gain, winners / winners.sum(axis=0)])


def _scale(problem: Problem) -> float:
    """The size of the figures beside which a gain is shown, whatever constant is added to every total.

    It is the range of the root's options, kept between a twentieth and a half of the stake.
    """
    return float(np.clip(np.ptp(problem.options), problem.stake / 20, problem.stake / 2)) or 1.0


def _rivals(problem: Problem, names: Sequence[str], every: bool = True) -> list[Distribution] | None:
    """Independent distributions that differ as the root's options do, where there are such.

    Unless `every` option is wanted, those that stay as they are count as one: their best.
    """
    graph = problem.graph
    if graph.kind[graph.root] != Kind.DECIDE:
        return None
    found = linear_forms.option_forms(problem, names, choose_again=True)
    forms = [form for form in found if form]
    if len(forms) < len(found):
        return None
    if linear_forms.independent(forms):
        if not every and (sure := [form.constant for form in forms if not form.terms]):
            forms = [*(form for form in forms if form.terms), linear_forms.LinearForm(max(sure))]
        return [linear_forms.line_of(problem, form) for form in forms]
    # Two options that share beliefs: only their difference matters, unless later choices gain too.
    if len(forms) == 2 and all(isinstance(key, str) for form in forms for key in form.terms):
        difference = linear_forms.weighted_sum(forms, [1, -1]).plus(problem.options[1])
        if linear_forms.independent([difference]):
            return [linear_forms.line_of(problem, difference), point(problem.options[1])]
    return None


@dataclass(frozen=True)
class PerfectInformation:
    """What would follow from learning some beliefs' real probabilities before the root."""

    gain: Estimate
    chance_best: Callable[[], list[Estimate]]
    """By option, if `shares` was asked for."""


def evppi(problem: Problem, beliefs: Iterable[str], *, shares: bool = False) -> PerfectInformation:
    """Eq. 23, for any set of beliefs: the EVPI of them all, or the EVPPI of some."""
    names, graph = problem.uncertain(beliefs), problem.graph
    if not names or not (graph.kind == Kind.DECIDE).any():
        winners = is_best(problem.options)
        return PerfectInformation(Estimate(0.0), lambda: estimates(winners / winners.sum()))
    if lines := _rivals(problem, names, every=shares):
        gain = calculus.expected_gain(lines, problem.value)
        value = gain.value if gain.value > problem.value_error else 0.0
        return PerfectInformation(Estimate(value, gain.error), cache(partial(calculus.chance_best, lines)))
    revealed = {name: problem.beliefs[name] for name in names}
    scales = np.append(_scale(problem), np.full(len(problem.options) * shares, 5))
    found = sampling.over_worlds(
        revealed,
        partial(_regret, problem, learn=knowing_odds, shares=shares),
        2 * len(graph.child),
        scales,
        problem.rough,
        problem.aims(names),
    )
    return PerfectInformation(
        found[0], lambda: [replace(share, value=min(share.value, 1.0)) for share in found[1:]]
    )


def _advantage(problem: Problem, worlds: Worlds, learn: Update) -> Floats:
    """In each world, how far the best other option is ahead of today's. With no first choice, the regret."""
    if problem.graph.kind[problem.graph.root] != Kind.DECIDE or len(problem.options) < 2:
        return np.asarray(_regret(problem, worlds, learn)[0])
    options, today = problem.options_in(worlds, learn, choose_again=True)[:-1], problem.leader
    other = np.delete(options, today, axis=0).max(axis=0)
    errors = problem.errors_of(options)
    is_ahead = np.delete(options - errors, today, axis=0).max(axis=0) > options[today] + errors[today]
    is_behind = np.delete(options + errors, today, axis=0).max(axis=0) < options[today] - errors[today]
    return np.where(is_ahead | is_behind, other - options[today], 0)


def advantage(problem: Problem, beliefs: Iterable[str]) -> Distribution:
    """Its distribution, once these beliefs' real odds are known. Today's choice is wrong where it is above 0."""
    names = problem.uncertain(beliefs)
    if len(problem.options) > 1 and (lines := _rivals(problem, names)):
        today = lines.pop(problem.leader)
        return calculus.subtract(calculus.Maximum(lines) if len(lines) > 1 else lines[0], today)
    return (
        linear_forms.by_folding(
            problem, names, lambda worlds: _advantage(problem, worlds, knowing_odds)[None], 2**14
        )[0]
        if names
        else point(0)
    )


def chance_wrong(problem: Problem, beliefs: Iterable[str]) -> Estimate:
    """Eq. 23 with a constant gain of 1."""
    names = problem.uncertain(beliefs)
    if not names:
        return Estimate(0.0)
    if len(problem.options) > 1 and (lines := _rivals(problem, names)):
        today = lines.pop(problem.leader)
        right = calculus.chance_at_least(today, calculus.Maximum(lines) if len(lines) > 1 else lines[0])
        return replace(right, value=1 - right.value)
    revealed, cost = {name: problem.beliefs[name] for name in names}, 2 * len(problem.graph.child)
    return sampling.over_worlds(
        revealed,
        lambda worlds: (_advantage(problem, worlds, knowing_odds) > 0)[None] * 1.0,
        cost,
        np.full(1, 5),
        problem.rough,
        problem.aims(names),
    )[0]


def clairvoyance(problem: Problem, name: str, *, constant: bool = False) -> Estimate:
    """The gain from foreseeing the belief's first draw on any path: the textbook's EVPI. Or the chance of any."""
    belief = problem.beliefs[name]
    worlds = {name: np.eye(belief.size)}
    gains = (
        _advantage(problem, worlds, foreseeing_first) > 0
        if constant
        else _regret(problem, worlds, foreseeing_first)[0]
    )
    first_draw = problem.odds[problem.graph.draws[name].rows][: belief.size]
    return Estimate(float(gains @ first_draw) if len(first_draw) else 0.0)


def foreseeing_fixed(
    problem: Problem, rows: Ints, odds: Floats, chances: Floats, *, constant: bool = False
) -> Estimate:
    """The same for an event with fixed chances. Given each outcome (a column), these rows have these odds."""
    graph, given = problem.graph, np.repeat(problem.odds[:, None], len(chances), axis=1)
    given[rows] = odds
    best, kept = graph.fold(given), graph.fold(given, problem.policy)[-1]
    gains = _gain(problem, kept, best[-1])
    if constant:
        is_wrong = (
            ~problem.best_among(graph.options(best))[problem.leader]
            if graph.kind[-1] == Kind.DECIDE
            else gains > 0
        )
        return Estimate(float(is_wrong @ chances))
    return Estimate(float(gains @ chances))


def all_counts(trials: int, outcomes: int) -> Floats:
    """Every way that so many trials can fall among the outcomes, one a row."""
    counts, left = np.zeros((1, 0)), np.array([trials])
    for _ in range(outcomes - 1):
        parent = np.repeat(np.arange(len(left)), left + 1)
        taken = np.arange(len(parent)) - (np.cumsum(left + 1) - left - 1)[parent]
        counts, left = np.column_stack([counts[parent], taken]), left[parent] - taken
    return np.column_stack([counts, left])


def _possible_samples(belief: Belief, trials: int) -> tuple[Floats, Floats]:
    counts = all_counts(trials, belief.size)
    chances = belief.counts_probability(counts)
    return counts.T, chances / chances.sum()


def _over_all_samples(problem: Problem, names: Sequence[str], trials: int) -> Estimate:
    choices = {name: _possible_samples(problem.beliefs[name], trials) for name in names}
    total = 0.0
    for start in range(0, math.prod(len(chances) for _, chances in choices.values()), _HELD):
        worlds, chances = sampling.all_pairings(choices, slice(start, start + _HELD))
        total += float(_regret(problem, worlds, after_sample)[0] @ chances)
    return Estimate(total)


def _regret_scale(problem: Problem, names: Sequence[str]) -> float:
    """Like `_scale`, but no larger than the stakes of a wrong choice, which are tiny after many observations."""
    beliefs = {name: problem.beliefs[name] for name in names}
    size = sampling.affordable(_QUICK * len(problem.graph.child), _PILOT)
    uniform = next(sampling.uniforms(sampling.dimensions_of(beliefs), 1)(size))
    worlds, _ = sampling.draw_worlds(beliefs, uniform)
    largest = float(_regret(problem, worlds, knowing_odds).max())
    return min(_scale(problem), largest or np.inf)


def evsi(problem: Problem, beliefs: Iterable[str], trials: int) -> Estimate:
    """The gain from so many more trials of each of the beliefs (EVSI). For one trial this is eq. 24.

    It is a sum over all the possible counts where they are few, and otherwise takes a route of `large_samples`.
    """
    names = problem.uncertain(beliefs)
    if not names or not (problem.graph.kind == Kind.DECIDE).any():
        return Estimate(0.0)
    ways = [math.comb(trials + problem.beliefs[name].size - 1, trials) for name in names]
    cost = len(problem.graph.child) + large_samples.prediction_cost(problem, names)
    if sampling.can_list(ways, cost * _QUICK**2):
        return _over_all_samples(problem, names, trials)
    regret = partial(_regret, problem, learn=after_sample)
    if gain := large_samples.by_quadrature(problem, names, trials, regret):
        return gain
    if sampling.can_list(ways, cost * _QUICK if problem.rough else cost):
        return _over_all_samples(problem, names, trials)
    return large_samples.by_sampling(problem, names, trials, regret, _regret_scale(problem, names))

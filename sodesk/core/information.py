"""What it is worth to find out before choosing: section 9 of Myers (1992), for any graph.

Each gain is the mean, over what might be learned, of the best value less the value of keeping
today's policy. That difference is never negative, and it is 0 in most worlds, so it samples well.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sodesk.core import calculus, laws, sampling
from sodesk.core.belief import Belief
from sodesk.core.graph import Kind
from sodesk.core.line import Line, point
from sodesk.core.numbers import Estimate, Floats, estimates, is_best
from sodesk.core.problem import Learn, Problem, after_sample, foreseeing_first, knowing_odds
from sodesk.core.sampling import Worlds


def _regret(problem: Problem, worlds: Worlds, learn: Learn, *, shares: bool = False) -> Floats:
    """In each world, the gain from choosing again; then, if asked, each option's share of being best."""
    best = problem.options_in(worlds, learn, choose_again=True)
    kept = problem.options_in(worlds, learn, choose_again=False)[-1]
    gain = np.where(best[-1] - kept > 1e-13 * np.abs(kept), best[-1] - kept, 0.0)
    if not shares:
        return gain[None]
    winners = is_best(best[:-1])
    return np.vstack([gain, winners / winners.sum(axis=0)])


def _scale(problem: Problem) -> float:
    """The size of the figures beside which a gain is shown."""
    return float(np.abs(problem.options).max() or np.abs(problem.graph.reward).max() / 100 or 1)


def _rivals(problem: Problem, names: Sequence[str]) -> list[Line] | None:
    """Independent distributions that differ as the root's options do, where there are such."""
    graph = problem.graph
    if graph.kind[graph.root] != Kind.DECIDE:
        return None
    found = laws.option_forms(problem, names, choose_again=True)
    forms = [form for form in found if form]
    if len(forms) < len(found):
        return None
    if laws.independent(forms):
        return [laws.line_of(problem, form) for form in forms]
    # Two options that share beliefs: only their difference matters, unless later choices gain too.
    if len(forms) == 2 and all(isinstance(key, str) for form in forms for key in form.terms):
        difference = laws.weighted_sum(forms, [1, -1]).plus(problem.options[1])
        if laws.independent([difference]):
            return [laws.line_of(problem, difference), point(problem.options[1])]
    return None


@dataclass(frozen=True)
class Revelation:
    """What would follow from learning some beliefs' real probabilities before the root."""

    gain: Estimate
    chance_best: list[Estimate]
    """By option, if asked for."""


def perfect(problem: Problem, beliefs: Iterable[str], *, shares: bool = False) -> Revelation:
    """Eq. 23, for any set of beliefs: the EVPI of them all, or the EVPPI of some."""
    names, graph = problem.uncertain(beliefs), problem.graph
    if not names or not (graph.kind == Kind.DECIDE).any():
        winners = is_best(problem.options)
        return Revelation(Estimate(0.0), estimates(winners / winners.sum()))
    if lines := _rivals(problem, names):
        gain = calculus.expected_gain(lines, problem.value)
        value = gain.value if gain.value > 1e-14 * abs(problem.value) else 0.0
        return Revelation(Estimate(value, gain.error), calculus.chance_best(lines) if shares else [])
    revealed = {name: problem.beliefs[name] for name in names}
    scales = np.append(_scale(problem), np.full(len(problem.options) * shares, 5))
    found = sampling.over_worlds(
        revealed, partial(_regret, problem, learn=knowing_odds, shares=shares), 2 * len(graph.child), scales
    )
    return Revelation(found[0], found[1:])


def clairvoyance(problem: Problem, name: str) -> Estimate:
    """The gain from foreseeing the belief's first draw on any path: the textbook's EVPI."""
    belief = problem.beliefs[name]
    return Estimate(float(_regret(problem, {name: np.eye(belief.size)}, foreseeing_first)[0] @ belief.mean))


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
    chances = belief.chance_of_counts(counts)
    return counts.T, chances / chances.sum()


def of_sample(problem: Problem, beliefs: Iterable[str], trials: int) -> Estimate:
    """The gain from so many more trials of each of the beliefs (EVSI). For one trial this is eq. 24."""
    studied = {name: problem.beliefs[name] for name in problem.uncertain(beliefs)}
    if not studied or not (problem.graph.kind == Kind.DECIDE).any():
        return Estimate(0.0)
    ways = [math.comb(trials + belief.size - 1, trials) for belief in studied.values()]
    cost = sum(belief.cost * (1 + len(problem.graph.draws[name].seen)) for name, belief in studied.items())
    if sampling.can_list(ways, len(problem.graph.child) + cost):
        worlds, chances = sampling.all_pairings(
            {name: _possible_samples(b, trials) for name, b in studied.items()}
        )
        return Estimate(float(_regret(problem, worlds, after_sample)[0] @ chances))
    rng = np.random.default_rng(0)

    def figures(uniform: Floats) -> Floats:
        real, weights = sampling.draw_worlds(studied, uniform)
        counts = {name: rng.multinomial(trials, (p / p.sum(axis=0)).T).T * 1.0 for name, p in real.items()}
        return weights * _regret(problem, counts, after_sample)

    dimensions = sum(belief.dimensions for belief in studied.values())
    return sampling.average(
        figures,
        dimensions,
        2 * len(problem.graph.child) + cost + 20 * dimensions,
        np.array([_scale(problem)]),
    )[0]

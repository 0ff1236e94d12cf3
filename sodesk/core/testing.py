"""Trials that can be bought: the worth of every size of sample, and of testing on one trial at a time."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.graph import Kind
from sodesk.core.information import all_counts
from sodesk.core.numbers import Floats, TooBigError, gain_over
from sodesk.core.parts import Dirichlet, log_rising
from sodesk.core.problem import Problem, after_sample
from sodesk.core.progress import checkpoint
from sodesk.core.runs.lattice import lattice_of, tags

_MOST_POLICIES = 32


def _policies(problem: Problem, name: str) -> Floats | None:
    """If no path draws the belief twice, each policy is worth p.V for some V. These are the rows, if they are few."""
    graph, draws = problem.graph, problem.graph.draws[name]
    if len(draws.seen) > 1 or graph.fog or len(graph.kind) > 300:
        return None
    size, found = draws.seen.size, [np.zeros((1, draws.seen.size))]
    for state in range(1, len(graph.kind)):
        edges = graph.edges(state)
        rows, after = (
            graph.row[edges],
            [
                found[child] + reward
                for child, reward in zip(graph.child[edges], graph.reward[edges], strict=True)
            ],
        )
        if graph.kind[state] == Kind.DECIDE:
            own = np.vstack(after)
        elif draws.start <= rows[0] < draws.start + size:
            own = problem.worth[edges][np.argsort(rows)][None]
        elif math.prod(map(len, after)) > 8 * _MOST_POLICIES:
            return None
        else:
            own = np.zeros((1, size))
            for each, chance in zip(after, problem.odds[rows], strict=True):
                own = (own[:, None] + chance * each).reshape(-1, size)
        if len(own) > 1:
            own = np.unique(own, axis=0)
            own = own[(own[:, None] <= own).all(axis=2).sum(axis=1) == 1]
        if len(own) > _MOST_POLICIES:
            return None
        found.append(own)
    return found[-1]


def sample_curve(problem: Problem, name: str, most: int) -> Floats | None:
    """The EVSI of 1, 2, ... trials, exactly, where the value is the best of a few that are linear in the counts.

    Counts are listed by the sum of all but the last, so that each size of sample uses a first part of the list.
    """
    belief = problem.beliefs[name]
    part, size = belief.parts[0], belief.size
    if (
        len(belief.parts) > 1
        or not isinstance(part, Dirichlet)
        or most > 500
        or math.comb(most + size, size) > 3e7
    ):
        return None
    if (policies := _policies(problem, name)) is None:
        return None
    leads = np.delete(policies - policies[today := (policies @ belief.mean).argmax()], today, axis=0)
    counts = all_counts(most, size)[::-1, 1:].astype(int)
    sums, k, total = counts.sum(axis=1), np.arange(most + 1.0), part.weights.sum()
    # Tilting keeps these terms of the Dirichlet-multinomial within range, and cancels within each size.
    logs = (
        log_rising(part.weights[:, None], k)
        - scipy.special.gammaln(k + 1)
        + k * np.log(most / (total + most))
    )
    terms = np.exp(logs - logs.max(axis=1, keepdims=True))
    weight, starts = (
        terms[np.arange(size - 1), counts].prod(axis=1),
        np.searchsorted(sums, np.arange(most + 2)),
    )
    heights = (leads[:, :-1] - leads[:, -1:]) @ counts.T + (leads @ part.weights)[:, None]
    masses, gains = np.add.reduceat(weight, starts[:-1]), np.zeros(most)
    for n in range(1, most + 1):
        checkpoint()
        regret = np.zeros(starts[n + 1])
        for row, lead in zip(heights, leads[:, -1], strict=True):
            np.maximum(regret, row[: len(regret)] + n * lead, out=regret)
        regret *= weight[: len(regret)]
        last = terms[-1, n::-1]
        gains[n - 1] = (
            np.add.reduceat(regret, starts[: n + 1]) @ last / (masses[: n + 1] @ last) / (total + n)
        )
    return np.where(gains > 1e-13 * np.abs(policies).max(), gains, 0.0)


class Prospect(NamedTuple):
    """Of taking one more trial, and then going on for as long as that pays."""

    gain: float
    trials: float


class Tester:
    """Backward induction over the counts of the trials still to come."""

    def __init__(self, problem: Problem, name: str, most: int) -> None:
        belief, graph = problem.beliefs[name], problem.graph
        cost = 2 * len(graph.child) + belief.cost * (1 + len(graph.draws[name].seen))
        self.horizon = next(
            (h for h in range(most, 0, -1) if math.comb(h + belief.size, h) * cost <= max(3e6, most**2 * 60)),
            1,
        )
        lattice = lattice_of(tuple(tags(belief.size, 1)), self.horizon, 10**9)
        if lattice is None:
            raise TooBigError("the belief has too many outcomes to look ahead")
        counts = np.vstack([lattice.counts(t, slice(size)) for t, size in enumerate(lattice.sizes)])
        cuts, self._lattice, worlds = np.cumsum(lattice.sizes)[:-1], lattice, {name: counts.T}
        best, kept = (
            problem.options_in(worlds, after_sample, choose_again=again)[-1] for again in (True, False)
        )
        self._gains = np.split(gain_over(kept, best), cuts)
        self._odds = np.split(np.ascontiguousarray(belief.chance_of_next(counts).T), cuts, axis=1)

    @property
    def one_trial(self) -> float:
        """Eq. 24."""
        return float(
            sum(
                self._gains[1][self._lattice.child(i, 0)][0] * odds[0] for i, odds in enumerate(self._odds[0])
            )
        )

    def at(self, price: float) -> Prospect:
        later = np.array([self._gains[-1], 0 * self._gains[-1]])
        for t in reversed(range(self.horizon)):
            on = reduce(
                np.add, (later[:, self._lattice.child(i, t)] * odds for i, odds in enumerate(self._odds[t]))
            )
            on[1] += 1
            if t:
                stops = on[0] - price * on[1] <= self._gains[t]
                on[0, stops], on[1, stops] = self._gains[t][stops], 0
            later = on
        return Prospect(*later[:, 0].tolist())

    def break_even(self) -> float:
        """The highest price for a trial at which testing on still pays: the best gain for each trial taken."""
        price = self.one_trial
        for _ in range(50):
            checkpoint()
            gain, trials = self.at(price)
            if gain / trials <= price * (1 + 1e-9):
                break
            price = gain / trials
        return price

"""The worth of every small size of sample at once, for a tree that is linear in the belief."""

import math

import numpy as np
import scipy

from sodesk.core.beliefs.components import Dirichlet, log_rising
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.information.value import all_counts
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint

_MOST_POLICIES = 32


def linear_policies(problem: Problem, name: str) -> Floats | None:
    """If no path draws the belief twice, each policy is worth p.V for some V. These are the rows, if they are few."""
    graph, draws = problem.graph, problem.graph.draws[name]
    if len(draws.seen) > 1 or graph.information_sets or len(graph.kind) > 300:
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
    if (policies := linear_policies(problem, name)) is None:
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

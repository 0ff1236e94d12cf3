"""Where each option can end under the best policy, and whether one is surely better than another."""

from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import ROUNDOFF, TIE, Floats, rounding_error, shortest_decimal

_MOST_ENDS = 4000
_CHANCE_ERROR = 1e-11
"""What a sum of path probabilities may be off by, as a share of it, after the 100,000 operations of a large tree."""


class Profile(NamedTuple):
    ends: Floats
    """Rising."""
    chances: Floats


def _joined(parts: list[Floats]) -> Floats:
    """Rows of ends, their chances, and bounds on the rounding in the ends.

    Past a limit, neighbouring ends are merged at their mean.
    """
    table = np.hstack(parts)
    ends, chances, errors = table[:, np.argsort(table[0])]
    apart = np.diff(ends) > 2 * np.minimum(errors[1:], errors[:-1])
    if apart.sum() >= _MOST_ENDS:  # by rank too, or one far end would lump all the others
        bins = np.floor(
            np.array([(ends - ends[0]) / np.ptp(ends), np.linspace(0, 1, len(ends))]) * _MOST_ENDS / 3
        )
        apart &= np.diff(bins).any(axis=0) | (ends[:-1] == ends[0]) | (ends[1:] == ends[-1])
    first = np.flatnonzero(np.append(True, apart))
    total = np.add.reduceat(chances + 1e-300, first)
    beyond = ends - ends[first][np.cumsum(np.append(0, apart))]
    means = ends[first] + np.add.reduceat((chances + 1e-300) * beyond, first) / total
    return np.array([means, total, np.maximum.reduceat(errors, first)])


def _tidy(table: Floats) -> Profile:
    distinct, which = np.unique(shortest_decimal(table[0], table[2]), return_inverse=True)
    return Profile(distinct, np.bincount(which, table[1]).astype(float))


def profiles(problem: Problem, position: Floats) -> list[Profile]:
    """By root edge or, for a chance root, just one. `position` is what each edge adds."""
    graph = problem.graph
    shares = problem.shares(problem.policy)
    root = graph.edges(graph.root)
    shares[root] = 1 if graph.kind[graph.root] == Kind.DECIDE else shares[root]
    with np.errstate(over="ignore"):
        taken = (shares > 0) & (graph.reach((shares > 0) * 1.0) > 0)[graph.parent]
    uses, found = np.bincount(graph.child[taken], minlength=graph.root), {0: np.array([[0.0], [1], [0]])}

    def along(edge: int) -> Floats:
        child = graph.child[edge]
        uses[child] -= 1
        later = found[child] if uses[child] or not child else found.pop(child)
        ends = later[0] + position[edge]
        errors = later[2] + rounding_error(abs(position[edge])) + ROUNDOFF * np.abs(ends)
        return np.array([ends, later[1] * shares[edge], errors])

    for state in np.unique(graph.parent[taken]).tolist():
        parts = [along(edge) for edge in range(graph.first[state], graph.first[state + 1]) if taken[edge]]
        if state == graph.root and graph.kind[state] == Kind.DECIDE:
            return [*map(_tidy, parts)]
        found[state] = parts[0] if len(parts) == 1 else _joined(parts)
    return [_tidy(found[graph.root])]


def dominance(one: Profile, other: Profile) -> Literal["always", "first order", "second order"] | None:
    """How the first is better than the second, if higher is better."""
    x = np.union1d(one.ends, other.ends)
    x = x[np.append(np.diff(x) > TIE * np.abs(x[1:]), True)]
    masses = np.array(
        [np.bincount(np.searchsorted(x, ends), chances, len(x)) for ends, chances in (one, other)]
    )
    # Each tail is summed from its own side, so that a rare end is not lost in the rounding of 1.
    below, above = np.cumsum(masses, axis=1)[:, :-1], np.cumsum(masses[:, ::-1], axis=1)[:, -2::-1]
    own, others = np.where(below.sum(axis=0) < 1, below, -above)
    size = np.abs(own + others)
    noise = _CHANCE_ERROR * size + np.minimum(1e-15, 1e-3 * size)  # a rare chance may be what is left of 1
    lead = np.where(np.abs(others - own) > noise, others - own, 0)
    if not (lead > 0).any():
        return None
    if lead.min() >= 0:
        return "always" if one.ends[0] >= other.ends[-1] else "first order"
    return "second order" if np.cumsum((lead + noise) * np.diff(x)).min() >= 0 else None

"""Where each option can end under the best policy, and whether one is surely better than another."""

from typing import Literal, NamedTuple

import numpy as np

from sodesk.core.graph import Kind
from sodesk.core.numbers import Floats
from sodesk.core.problem import Problem

_MOST_ENDS = 4000


class Profile(NamedTuple):
    ends: Floats
    """Rising."""
    chances: Floats

    def cdf(self, x: Floats) -> Floats:
        return np.append(0, np.cumsum(self.chances))[np.searchsorted(self.ends, x, side="right")]


def _joined(parts: list[Profile], digits: int) -> Profile:
    """Past a limit, neighbouring ends are merged at their mean."""
    ends, chances = map(np.concatenate, zip(*parts, strict=True))
    distinct, which = np.unique(ends.round(digits), return_inverse=True)
    if len(distinct) <= _MOST_ENDS:
        return Profile(distinct + 0.0, np.bincount(which, chances).astype(float))
    which = np.unique(
        ((ends - distinct[0]) / np.ptp(distinct) * (_MOST_ENDS // 2)).round(), return_inverse=True
    )[1]
    total = np.bincount(which, chances + 1e-300)
    return Profile(np.bincount(which, (chances + 1e-300) * ends) / total, total.astype(float))


def profiles(problem: Problem, position: Floats) -> list[Profile]:
    """By root edge or, for a chance root, just one. `position` is what each edge adds."""
    graph = problem.graph
    shares = problem.odds[graph.row] * (graph.kind[graph.parent] != Kind.DECIDE)
    decisions = np.flatnonzero(graph.kind == Kind.DECIDE)
    shares[problem.policy[decisions]] = 1
    root, digits = graph.edges(graph.root), 12 - int(np.log10(np.abs(position).max() or 1))
    shares[root] = 1 if graph.kind[graph.root] == Kind.DECIDE else shares[root]
    with np.errstate(over="ignore"):
        taken = (shares > 0) & (graph.reach((shares > 0) * 1.0) > 0)[graph.parent]
    uses, found = np.bincount(graph.child[taken], minlength=graph.root), {0: Profile(np.zeros(1), np.ones(1))}

    def along(edge: int) -> Profile:
        child = graph.child[edge]
        uses[child] -= 1
        later = found[child] if uses[child] or not child else found.pop(child)
        return Profile(later.ends + position[edge], later.chances * shares[edge])

    for state in np.unique(graph.parent[taken]).tolist():
        parts = [along(edge) for edge in range(graph.first[state], graph.first[state + 1]) if taken[edge]]
        if state == graph.root and graph.kind[state] == Kind.DECIDE:
            return [_joined([part], digits) for part in parts]
        found[state] = parts[0] if len(parts) == 1 else _joined(parts, digits)
    return [found[graph.root]]


def dominance(one: Profile, other: Profile) -> Literal["always", "first order", "second order"] | None:
    """How the first is better than the second, if higher is better."""
    x = np.union1d(one.ends, other.ends)
    lead = other.cdf(x) - one.cdf(x)
    areas = np.cumsum(lead[:-1] * np.diff(x))
    if lead.max() < 1e-12:
        return None
    if lead.min() > -1e-14:
        return "always" if one.ends[0] >= other.ends[-1] else "first order"
    return "second order" if areas.min() > -1e-14 * np.ptp(x) else None

"""Distributions over the worlds: of each option's final total, and of its true expected value."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.risk import Profile, merged_profile
from sodesk.core.numbers import TINY, Floats, tied
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.expressions import Expression, evaluate, steps_of
from sodesk.core.worlds.moments import Bundle
from sodesk.core.worlds.outlook import Revelation
from sodesk.core.worlds.problem import AmountProblem

_PROFILE_WORK = 8_000_000
_PROFILE_POINTS = 1024
"""The most work, in steps of the fold, and the most points in each replicate."""
_MOST_PATHS = 8
"""That are followed on from one state, in each world."""
_MOST_HELD = 500_000
"""Totals of one option that are gathered before they are merged."""


class _Paths(NamedTuple):
    """Both by [path, world]."""

    totals: Floats
    probabilities: Floats


def _thinned(arrivals: list[_Paths], rng: np.random.Generator) -> _Paths:
    """While there are too many, one of each pair stands for both, picked in proportion to its probability."""
    totals, probabilities = (np.vstack(each) for each in zip(*arrivals, strict=True))
    while len(totals) > _MOST_PATHS:
        pairs = min(len(totals) // 2, len(totals) - _MOST_PATHS)
        second = slice(pairs, 2 * pairs)
        probabilities[second] += probabilities[:pairs]
        is_first = rng.random(totals[second].shape) * probabilities[second] < probabilities[:pairs]
        totals[second] = np.where(is_first, totals[:pairs], totals[second])
        totals = totals[pairs:]
        probabilities = probabilities[pairs:]
    return _Paths(totals, probabilities)


def _ends(problem: AmountProblem, first: range, shares: Floats, positions: Floats) -> Iterator[_Paths]:
    """The paths that begin with these edges of the root, as they end. The arrays are by [edge, world]."""
    graph = problem.graph
    rng = np.random.default_rng(0)
    waiting: dict[int, list[_Paths]] = defaultdict(list)
    waiting[graph.root] = [_Paths(np.zeros_like(shares[:1]), np.ones_like(shares[:1]))]
    for state in range(graph.root, 0, -1):
        if state not in waiting:
            continue
        checkpoint()
        here = _thinned(waiting.pop(state), rng)
        for edge in first if state == graph.root else range(graph.first[state], graph.first[state + 1]):
            if shares[edge].any():
                onward = _Paths(here.totals + positions[edge], here.probabilities * shares[edge])
                waiting[int(graph.child[edge])].append(onward)
        yield from waiting.pop(0, [])


def profiles(problem: AmountProblem, parts: int = 1) -> list[list[Profile]]:
    """Under the best policy, by [option, part of the replicates]. A chance root counts as one option.

    Worlds are sampled, and in each the paths are followed with their exact probabilities, so a rare branch is never missed.
    """
    graph = problem.graph
    unfolding = problem.unfolding
    revelation = Revelation(problem.today, unfolding.used)
    root = range(graph.first[graph.root], len(graph.child))
    decides = graph.kind[graph.root] == Kind.DECIDE
    firsts = [range(edge, edge + 1) for edge in root] if decides else [root]
    chosen = problem.shares(problem.policy)
    chosen[root] = 1
    steps = steps_of(each for each in unfolding.positions if isinstance(each, Expression))
    gathered: list[list[list[Profile]]] = [[[] for _ in range(parts)] for _ in firsts]
    for draw, outlook in revelation.draws(revelation.points_within(_PROFILE_WORK, _PROFILE_POINTS), 0):
        values = evaluate(steps, draw.values)
        positions = np.empty((len(graph.child), outlook.weights.size))
        for row, position in zip(positions, unfolding.positions, strict=True):
            row[:] = values[position].ravel() if isinstance(position, Expression) else position
        shares = np.where(
            graph.leaves(Kind.DECIDE)[:, None], chosen[:, None], outlook.probabilities[graph.row]
        )
        for first, by_part in zip(firsts, gathered, strict=True):
            for totals, probabilities in _ends(problem, first, shares, positions):
                weights = probabilities * outlook.weights.ravel()
                for pieces, *own in zip(
                    by_part, np.hsplit(totals, parts), np.hsplit(weights, parts), strict=True
                ):
                    pieces.append(_as_piece(*own))
                    if sum(len(piece.ends) for piece in pieces) * parts > _MOST_HELD:
                        pieces[:] = [merged_profile(pieces)]
    return [list(map(_whole, by_part)) for by_part in gathered]


def _whole(pieces: list[Profile]) -> Profile:
    ends, weights = merged_profile(pieces)
    return Profile(ends, weights / weights.sum())


def _as_piece(totals: Floats, weights: Floats) -> Profile:
    is_kept = (weights > TINY) & (np.abs(totals) <= limits.MAGNITUDE)
    totals = totals[is_kept]
    if len(totals) and np.ptp(totals) == 0:
        return Profile(totals[:1], weights[is_kept].sum(keepdims=True))
    return Profile(totals, weights[is_kept])


def distribution_of(figure: Floats, weights: Floats) -> Distribution:
    """Of a figure by world, whose weights are by [replicate, point]."""
    if tied(figure, figure[0]).all():
        return point(float(figure[0]))
    return TabulatedDistribution.of_samples(figure.reshape(weights.shape), weights)


def distributions_at(problem: AmountProblem, state: int, way: list[int]) -> list[Distribution]:
    """The true expected value of each branch of a decision, or else of the state, for one who has come to it.

    Each world is weighted by how likely it makes the way there. The rewards of its edges, `way`,
    are added as they are in that world.
    """
    graph = problem.graph
    evidence = problem.unfolding.evidence_at(state)
    revelation = Revelation(problem.today, problem.unfolding.used)
    figures = []
    weights = []
    for draw, outlook in revelation.draws(revelation.points_within(_PROFILE_WORK, _PROFILE_POINTS), 0):
        rewards = outlook.rewards()
        values = graph.fold_back(outlook.probabilities, rewards, problem.policy)
        edges = graph.edges(state)
        decides = graph.kind[state] == Kind.DECIDE
        onward = rewards[edges] + values[graph.child[edges]] if decides else values[[state]]
        figures.append((rewards[way].sum(axis=0) + onward).reshape(-1, *outlook.weights.shape))
        likelihood = Bundle(problem.unfolding.tree.sources, {0: evidence}).values(draw)[0] if evidence else 1
        weights.append(outlook.weights * (likelihood + TINY))
    by_figure = np.concatenate(figures, axis=2)
    return [distribution_of(figure.ravel(), np.hstack(weights)) for figure in by_figure]

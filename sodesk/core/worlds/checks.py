"""How often formulas go wrong among the worlds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TINY, Floats
from sodesk.core.worlds.expressions import Expression, evaluate
from sodesk.core.worlds.moments import Bundle, bundles_of
from sodesk.core.worlds.rules import REPLICATES, points_at
from sodesk.core.worlds.sources import Sources

NEGLIGIBLE_SHARE = 1e-9
"""Of the worlds: about one tail beyond a normal score of 6."""
_FAR_SCORE = 6.0
_MOST_FAR_SHARE = 0.1
"""A mean that owes more than this to worlds beyond that score is infinite, or might as well be."""
_POINTS = 256
_CLOSER_POINTS = 8192
"""In each replicate: to look for trouble, and to measure how much there is."""
_WORK = 30_000_000
"""Of either pass, in steps of the fold."""


class Survey(NamedTuple):
    """Of one expression."""

    not_finite: float
    """The share of the worlds in which it is not finite."""
    is_mean_lost: bool
    """Its mean rests on worlds so far out that it cannot be taken as finite."""
    lowest: float
    highest: float
    """The finite values that were met."""


def _surveyed(bundle: Bundle, expressions: Sequence[Expression], points: int) -> list[Survey]:
    total = 0.0
    sums = np.zeros(
        (len(expressions), 3)
    )  # the weight that is not finite; the absolute mean; and its far part
    ranges = np.tile([np.inf, -np.inf], (len(expressions), 1))
    for rule, draw in bundle.worlds(points):
        values = evaluate(bundle.steps, draw.values)
        far_weights = np.where(np.abs(rule.scores).max(axis=0) > _FAR_SCORE, rule.weights, 0)
        total += rule.weights.sum()
        for row, expression in enumerate(expressions):
            value = values[expression]
            is_finite = np.abs(value) <= limits.MAGNITUDE
            size = np.where(is_finite, np.abs(value), 0)
            sums[row] += (
                rule.weights[~is_finite].sum(),
                np.vdot(size, rule.weights),
                np.vdot(size, far_weights),
            )
            ranges[row] = (
                value.min(where=is_finite, initial=ranges[row, 0]),
                value.max(where=is_finite, initial=ranges[row, 1]),
            )
    return [
        Survey(wrong / total, far > _MOST_FAR_SHARE * size, *ends)
        for (wrong, size, far), ends in zip(sums.tolist(), ranges.tolist(), strict=True)
    ]


def survey(sources: Sources, expressions: Sequence[Expression]) -> dict[Expression, Survey]:
    distinct = list(dict.fromkeys(expressions))
    bundles = bundles_of(sources, {i: frozenset([(each, 1)]) for i, each in enumerate(distinct)})
    affordable = points_at(1, int(np.log2(_WORK / (REPLICATES * sum(each.cost for each in bundles) or 1))))
    found = {}
    for bundle in bundles:
        own = [distinct[i] for i in bundle.products]
        surveys = _surveyed(bundle, own, min(_POINTS, affordable))
        if any(each.not_finite > NEGLIGIBLE_SHARE for each in surveys):
            surveys = _surveyed(bundle, own, min(_CLOSER_POINTS, affordable))
        found.update(zip(own, surveys, strict=True))
    return found


def departure(tolerance: float, *probabilities: Any) -> Floats:
    """How far a node's probabilities are from a distribution, or NaN if that is more than `tolerance`."""
    table = np.array(np.broadcast_arrays(*probabilities))
    distance = np.maximum(-table.min(axis=0), np.abs(table.sum(axis=0) - 1))
    return np.where(distance <= tolerance, distance, np.nan)


def clipped(probability: Any) -> Floats:
    """To 0 and 1. It is never quite 0, so that probabilities that are all impossible are rescaled to equal ones."""
    return np.asarray(np.fmin(np.fmax(probability, TINY), 1))

"""A running bound on the rounding in a fold (Higham, Accuracy and Stability of Numerical Algorithms, section 3.3).

It tells a true tie, or a fair bet, from a small real difference, at any scale of payoffs.
"""

import numpy as np

from sodesk.core.graph.graph import Graph, Kind
from sodesk.core.numbers import ROUNDOFF, Floats, rounding_error

_COMPLEMENT_ERROR = 1e-9
"""A small fixed probability may be what is left of 1, and so be off by a rounding of 1; but not by more than this share."""


def worth_errors(
    graph: Graph, probabilities: Floats, of_beliefs: Floats, values: Floats, shared_error: float
) -> Floats:
    """By edge, a bound on the rounding in its worth. `probabilities` is by row, and `values` by state.

    The first rows of the probabilities may be off by the shares `of_beliefs` of themselves. Every
    probability may also be off by the share `shared_error`.

    The bound is folded back as the values are. An edge adds the error of its reward and of one addition. A chance
    state adds that of its weighted sum, and that of each probability times how far the branch lies from the mean.
    A choice passes on the error of the branch that it takes, so a vast penalty that nobody incurs blurs nothing.
    """
    worth = graph.reward + values[graph.child]
    is_chance = graph.leaves(Kind.AVERAGE)
    from_value = np.abs(worth - values[graph.parent])
    own = rounding_error(np.abs(graph.reward)) + graph.reward_error
    own += np.where(graph.reward == 0, 0, ROUNDOFF * np.abs(worth))

    branches = np.diff(graph.first)[graph.parent]
    relative = _relative_errors(probabilities, of_beliefs)[graph.row] + shared_error
    averaging = rounding_error(np.abs(worth), branches) + relative * from_value

    is_taken = from_value <= graph.among_siblings(np.minimum, from_value)
    evenly = is_taken / np.bincount(graph.parent, is_taken)[graph.parent].clip(1)
    shares = np.where(is_chance, probabilities[graph.row], evenly)
    later = graph.accumulate(shares, own + np.where(is_chance, averaging, 0))
    return np.asarray(own + later[graph.child])


def _relative_errors(probabilities: Floats, of_beliefs: Floats) -> Floats:
    """By row, the rounding in a probability as a share of itself."""
    errors = 2 * ROUNDOFF / np.maximum(probabilities, 2 * ROUNDOFF / _COMPLEMENT_ERROR)
    errors[: len(of_beliefs)] += of_beliefs
    return np.asarray(errors)


def pooling_errors(graph: Graph, worth: Floats) -> Floats:
    """By edge, a bound on the rounding that averaging its worth over an information set adds.

    A member's weight is a product along its path, and the pooling is a sum over the set.
    """
    assert graph.information_sets
    group = graph.information_sets.group + 1  # the end's is -1
    members = np.bincount(group)[group]
    operations = members + 2 * (graph.layer[graph.root] - graph.layer)
    errors = rounding_error(np.abs(worth), operations[graph.parent])
    return np.where(members[graph.parent] > 1, errors, 0)

"""A tree's trials as something to buy: what they are worth in the units of the values.

Each of the tree's `decisions` starts from `start`, has its own utility, and pays an equal share of the costs.
"""

from functools import lru_cache, partial

from sodesk.core.information.prices import buying_price
from sodesk.core.information.sample_size import Study
from sodesk.core.numbers import Estimate
from sodesk.results.information.prices import information_price, problem_after_paying
from sodesk.results.trees.tree import gain_of
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree

_PRECISION = 1e-6
"""Relative, of a sum that is shown to three or four digits."""


@by_identity(512)
def price_of(tree: CompiledTree, names: tuple[str, ...], trials: int | None = None) -> Estimate | None:
    """The buying price of a sample, or of the true probabilities. A rough sample will do, since a price takes many."""
    return information_price(tree, partial(gain_of, names=names, trials=trials), True)


@by_identity(8)
def study_of(tree: CompiledTree, names: tuple[str, ...]) -> Study:
    if tree.layout.utility is None:
        return Study(tree.problem, names)
    return Study(tree.problem, names, lru_cache(8)(partial(problem_after_paying, tree)))


def _gift(tree: CompiledTree, gain: float, guess: float) -> float | None:
    """The sum that, added to the start of a decider who does not test, changes the expected utility by `gain`."""
    if not gain:
        return 0.0
    sign = 1 if gain > 0 else -1

    def shortfall(size: float) -> float:
        return sign * (tree.problem.value + gain - problem_after_paying(tree, -sign * size).value)

    size = buying_price(shortfall, guess, _PRECISION**2 * guess, _PRECISION)
    return None if size is None else sign * size


def in_values(tree: CompiledTree, net: Estimate, ceiling: float) -> Estimate:
    """One decision's net gain in expected utility as a sure sum, for all the decisions.

    `ceiling` is the buying price of the true probabilities. It stands in if no sum is as good, as may happen
    where the utility is bounded.
    """
    if tree.layout.utility is not None:
        guess = ceiling or 1.0
        value = _gift(tree, net.value, guess)
        if value is None:
            value = ceiling if net.value > 0 else -ceiling
        error = abs(value * net.error / net.value) if net.value else _gift(tree, net.error, guess)
        net = Estimate(value, error or 0.0, net.sampled)
    return net * tree.costs.decisions


def span_of(tree: CompiledTree) -> float:
    """No two paths' totals differ by more than this."""
    nodes = tree.layout.nodes.values()
    return 2 * sum(max(abs(value or 0) for value in node.values) for node in nodes)

"""A tree's trials as something to buy: what they are worth in the units of the values.

Each of the tree's `decisions` starts from `start`, has its own utility, and pays an equal share of the costs.
"""

from functools import lru_cache, partial

from sodesk.core.cache import by_identity
from sodesk.core.information.prices import equivalent_gift
from sodesk.core.information.samples.study import Study
from sodesk.core.numbers import Estimate
from sodesk.results.information.prices import problem_after_paying
from sodesk.scenario.trees.compile import CompiledTree


@by_identity(8)
def study_of(tree: CompiledTree, names: tuple[str, ...]) -> Study:
    if tree.layout.utility is None:
        return Study(tree.problem, names)
    return Study(tree.problem, names, lru_cache(8)(partial(problem_after_paying, tree)))


def in_values(tree: CompiledTree, net: Estimate, ceiling: float) -> Estimate:
    """One decision's net gain in expected utility as a sure sum, for all the decisions.

    That is the gift that does as much for a decider who does not test. `ceiling` is the buying price of the true
    probabilities. It stands in if no gift is as good, as may happen where the utility is bounded.
    """
    if tree.layout.utility is None:
        return net * tree.costs.decisions

    def utility_with(gift: float) -> float:
        return (problem_after_paying(tree, -gift) if gift else tree.problem).value

    guess = ceiling or 1.0
    value = equivalent_gift(net.value, utility_with, guess)
    if value is None:
        value = ceiling if net.value > 0 else -ceiling
    if net.value:
        error = abs(value * net.error / net.value)
    else:
        error = equivalent_gift(net.error, utility_with, guess) or 0.0
    return Estimate(value, error, net.sampled) * tree.costs.decisions

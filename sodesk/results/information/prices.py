"""A tree's figures in the units of its values: certainty equivalents, and the prices of information and of tests."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.information.prices import buying_price
from sodesk.core.numbers import Estimate, gain_over, rounding_error, shortest_decimal, tied
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree, Layout

Figure = Callable[[Problem], Estimate]
"""Computes a gain, in utility."""

_PRECISION = 1e-12
"""Of a price whose gain is exact: a little above what rounding leaves of a difference of utilities."""
_INVERSE_ERROR = 1e-9
"""What inverting a rather flat curve may be off by, as a share of the totals. A sure end within it is the answer."""
_RUIN = 1e9
"""An end that a payment pushes out of the utility's domain is this many times worse than any other. So whoever can
avoid it does, and a sum that includes it still keeps seven digits."""
_SLOPE_MARGIN = 1.5
"""A price's relative error is at most this many times its gain's, unless the utility bends very sharply there."""

rough_problem = by_identity(8)(lambda problem: replace(problem, rough=True))


def certainty_equivalent(tree: CompiledTree, worth: float) -> float | None:
    """The sure sum that, added to the start, is as good as this expected utility, or this expected total.

    Returns None where no sum is, as in a catastrophe's jump, or where several are.
    """
    layout = tree.layout
    utility = layout.utility
    if utility is None:
        return _beyond(worth, layout.start)
    unfolded = layout.unfolded
    is_end = (unfolded.graph.child == 0) & ~unfolded.undefined
    totals = unfolded.position[is_end]
    utilities = unfolded.graph.reward[is_end]
    within = float(np.clip(worth, utilities.min(), utilities.max()))  # rounding may leave a mean just outside
    total = utility.equivalent(within, utility.cliff.arrive(layout.start), totals.min(), totals.max())
    if total is None:
        return None
    sure_ends = totals[tied(utilities, within)]
    if len(sure_ends) and tied(sure_ends, total, _INVERSE_ERROR * np.abs(totals).max()).all():
        total = float(sure_ends[0])
    return total if utility.cliff.follows_last else _beyond(total, layout.start)


def _beyond(total: float, start: float) -> float:
    """Their difference, without the rounding that a large start leaves in it."""
    return float(shortest_decimal(np.array(total - start), rounding_error(abs(start))))


def _problem_of(tree: CompiledTree, layout: Layout) -> Problem:
    """The tree with a changed layout. An end where the utility is not finite is ruin, and no fault."""
    unfolded = layout.unfolded
    graph = unfolded.graph
    if unfolded.undefined.any():
        size = max(np.abs(graph.reward).max(), np.abs(tree.problem.graph.reward).max())
        graph = replace(graph, reward=np.where(unfolded.undefined, -_RUIN * size, graph.reward))
    return Problem(graph, unfolded.fixed, tree.problem.beliefs)


def problem_after_paying(tree: CompiledTree, price: float) -> Problem:
    """The same choices, with the price taken from the start."""
    return _problem_of(tree, replace(tree.layout, start=tree.layout.start - price))


def _price(tree: CompiledTree, free: Estimate, surplus: Callable[[float], float]) -> Estimate | None:
    """The buying price of what gains `free` in utility if it costs nothing, and `surplus(price)` otherwise."""
    unfolded = tree.layout.unfolded
    is_end = (unfolded.graph.child == 0) & ~unfolded.undefined
    totals = np.unique(unfolded.position[is_end])
    value_of_a_utile = float(np.ptp(totals) / (np.ptp(unfolded.graph.reward[is_end]) or 1)) or 1.0
    if free.value <= 0:
        return replace(free, value=0.0, error=free.error * value_of_a_utile)

    def clear_surplus(price: float) -> float:
        """Where the utility is level, a surplus of exactly 0 must count as none."""
        return surplus(price) - _PRECISION * free.value if price else free.value

    guess = free.value * value_of_a_utile
    relative_error = free.error / free.value
    resolution = _PRECISION * np.diff(totals).min(initial=guess)
    price = buying_price(clear_surplus, guess, resolution, max(_PRECISION, relative_error / 4))
    if price is None:
        return None
    if price <= 2 * resolution:  # any payment at all brings a fall
        price = 0.0
    return replace(free, value=float(f"{price:.11g}"), error=_SLOPE_MARGIN * price * relative_error)


def information_price(tree: CompiledTree, gain: Figure, rough: bool = False) -> Estimate | None:
    """The sum that, taken from the start, leaves the informed decider as well off as the uninformed one is now.

    Returns None if paying does no harm: the utility follows the last value alone, or does not rise.
    """
    free = gain(rough_problem(tree.problem) if rough else tree.problem)
    utility = tree.layout.utility
    if utility is None:
        return free
    if utility.cliff.follows_last and free.value:
        return None

    def surplus(price: float) -> float:
        problem = replace(problem_after_paying(tree, price), rough=rough)
        return problem.value + gain(problem).value - tree.problem.value

    return _price(tree, free, surplus)


def price_text(tree: CompiledTree, gain: Estimate, price: Estimate | None) -> str:
    """A price, followed by the gain in utility where that is another figure."""
    if tree.layout.utility is None or not gain.value:
        return words.figure(price or gain)
    if price is None:
        return f"{words.figure(gain)} in utility"
    return f"{words.figure(price)} ({words.figure(gain)} in utility)"


def offered_tests(tree: CompiledTree) -> list[int]:
    """The root's options that buy a test: a hidden event, then a result that is seen, and then more of the tree."""
    nodes = tree.layout.nodes

    def is_result(key: object) -> bool:
        node = nodes.get(key)
        if node is None or node.kind != Kind.AVERAGE or node.hidden or any(node.values):
            return False
        return all(child is not None for child in node.children)

    def is_test(key: object) -> bool:
        event = nodes.get(key)
        if event is None or not event.hidden or not all(map(is_result, event.children)):
            return False
        return len({frozenset(nodes[child].labels) for child in event.children}) == 1

    if not tree.decides or len(tree.labels) < 2:
        return []
    return [option for option, child in enumerate(tree.layout.root.children) if is_test(child)]


def option_price(tree: CompiledTree, option: int) -> Estimate | None:
    """The highest cost, in place of its branch's value, at which a root option is as good as the best other one."""
    layout = tree.layout
    others = [other for other in range(len(tree.labels)) if other != option]
    best_other = max(others, key=tree.problem.options.__getitem__)
    rival = tree.problem.options[best_other]

    def worth_at(price: float) -> float:
        values = list(layout.root.values)
        values[option] = -layout.sense * price
        nodes = {**layout.nodes, layout.names[0]: layout.root._replace(values=values)}
        return float(_problem_of(tree, replace(layout, nodes=nodes)).options[option])

    slack = 2 * tree.problem.option_errors[[option, best_other]].sum()
    free = Estimate(float(gain_over(np.array(rival), np.array(worth_at(0.0)), slack)))
    if layout.utility is None:
        return free
    if layout.utility.cliff.follows_last and free.value:
        return None
    return _price(tree, free, lambda price: worth_at(price) - rival)

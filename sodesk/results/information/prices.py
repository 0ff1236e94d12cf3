"""A tree's figures in the units of its values: the prices of information and of tests."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.binding import Unfolded
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.problem import Problem
from sodesk.core.information.clairvoyance import of_first_draw
from sodesk.core.information.perfect import evppi
from sodesk.core.information.prices import price_of_gain
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.numbers import Estimate, gain_over
from sodesk.core.worlds.problem import AmountProblem
from sodesk.results.final_totals import ends_of
from sodesk.results.information import gains
from sodesk.scenario.trees.compile import CompiledTree

Gain = Callable[[Problem], Estimate]
"""Computes what some information adds to the expected utility of any version of a problem."""

_RUIN = 1e9
"""An end that a payment pushes out of the utility's domain is this many times worse than any other. So whoever can
avoid it does, and a sum that includes it still keeps seven digits."""


def _problem_of(tree: CompiledTree, unfolded: Unfolded) -> Problem:
    """The tree with changed payoffs. An end where the utility is not finite is ruin, and no fault."""
    graph = unfolded.graph
    if unfolded.undefined.any():
        size = max(np.abs(graph.reward).max(), np.abs(tree.problem.graph.reward).max())
        graph = replace(graph, reward=np.where(unfolded.undefined, -_RUIN * size, graph.reward))
    return Problem(graph, unfolded.fixed, tree.problem.beliefs)


def _varied(problem: AmountProblem, **changes: object) -> Problem:
    """The same for a tree with amounts."""
    return problem.varied(ruin=-_RUIN * np.abs(problem.graph.reward).max(), **changes)


def problem_after_paying(tree: CompiledTree, price: float) -> Problem:
    """The same choices, with the price taken from the start."""
    if isinstance(tree.problem, AmountProblem):
        return _varied(tree.problem, start=tree.layout.start - price)
    return _problem_of(tree, tree.layout.after_paying(price))


def _price(tree: CompiledTree, free: Estimate, surplus: Callable[[float], float]) -> Estimate | None:
    """The buying price of what gains `free` in utility if it costs nothing, and `surplus(price)` otherwise.

    Returns None if paying does no harm: the utility follows the last value alone, or does not rise.
    """
    utility = tree.layout.utility
    if utility is None:
        return free
    if utility.catastrophe.follows_last and free.value:
        return None
    return price_of_gain(free, surplus, *ends_of(tree))


def price_of(tree: CompiledTree, free: Estimate, gain: Gain, rough: bool = False) -> Estimate | None:
    """The sum that, taken from the start, leaves the informed decider as well off as the uninformed one is now.

    `free` is the gain before any payment. Returns None if paying does no harm.
    """

    errors = [free.error]

    def surplus(price: float) -> float:
        problem = replace(problem_after_paying(tree, price), rough=rough)
        informed = problem.value_estimate + gain(problem)
        errors.append(informed.error + tree.problem.value_estimate.error)
        return informed.value - tree.problem.value

    found = _price(tree, free, surplus)
    if found and tree.uncertainty and free.value > 0:  # the values themselves are sampled too
        error = max(found.error, found.value * errors[-1] / free.value)
        return replace(found, error=error, sampled=error > 0)
    return found


@by_identity(1024)
def _belief_price(
    tree: CompiledTree, names: tuple[str, ...], trials: int | None, rough: bool
) -> Estimate | None:
    def gain(problem: Problem) -> Estimate:
        if trials is None:
            return evppi(problem, names).gain
        return evsi(problem, names, trials)

    return price_of(tree, gains.gain(tree, names, trials, rough=rough), gain, rough)


def price(
    tree: CompiledTree, beliefs: Iterable[str], trials: int | None = None, *, rough: bool = False
) -> Estimate | None:
    """The most to pay for so many trials of each of the beliefs or, without `trials`, for their true probabilities."""
    return _belief_price(tree, gains.averaged(tree).uncertain(beliefs), trials, rough)


@by_identity(256)
def clairvoyance_price(tree: CompiledTree, belief: str) -> Estimate | None:
    """The most to pay for foreseeing the belief's first draw."""
    return price_of(tree, gains.clairvoyance(tree, belief), partial(of_first_draw, name=belief))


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
        if isinstance(tree.problem, AmountProblem):
            payoffs = list(tree.amount_unfolding.tree.payoffs)
            payoffs[option] = -layout.sense * price
            return float(_varied(tree.problem, payoffs=payoffs).options[option])
        values = list(layout.root.values)
        values[option] = -layout.sense * price
        nodes = {**layout.nodes, layout.names[0]: layout.root._replace(values=values)}
        return float(_problem_of(tree, replace(layout, nodes=nodes).unfolded).options[option])

    slack = 2 * tree.problem.option_errors[[option, best_other]].sum()
    error = sum(tree.problem.option_estimates[each].error for each in (option, best_other))
    free = Estimate(float(gain_over(np.array(rival), np.array(worth_at(0.0)), slack)), error, error > 0)
    return _price(tree, free, lambda price: worth_at(price) - rival)

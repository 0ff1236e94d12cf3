"""The value of foreseeing an event whose probabilities are formulas in the sources."""

from collections.abc import Iterator, Mapping

import numpy as np

from sodesk.core.information.regret import ever_decides, root_decides
from sodesk.core.numbers import Estimate, Floats, gain_over
from sodesk.core.worlds.expressions import Expression
from sodesk.core.worlds.problem import AmountProblem
from sodesk.core.worlds.unfolding import AmountTree

Branches = Mapping[int, Floats]
"""By the number of each of an event's nodes, which branch each outcome is: 0 or 1, by [branch, outcome]."""


def _formulas(tree: AmountTree, node: int, branches: Floats) -> tuple[Expression | None, ...]:
    """The node's probabilities, by outcome."""
    return tuple(tree.probabilities[each] for each in tree.shape.first_branch[node] + branches.argmax(axis=0))


def is_one_event(tree: AmountTree, given: Branches) -> bool:
    """Whether the nodes have the same formulas, and so agree in every world and not only at the means."""
    if not all(np.isin(each, (0, 1)).all() for each in given.values()):
        return False
    return len({_formulas(tree, node, each) for node, each in given.items()}) == 1


def _informed(problem: AmountProblem, given: Branches) -> Iterator[tuple[Estimate, AmountProblem]]:
    """The probability of each outcome, and the problem of one who has been told it."""
    tree = problem.unfolding.tree
    shape = tree.shape
    probabilities = list(tree.probabilities)
    for node, branches in given.items():
        probabilities[shape.first_branch[node] : shape.first_branch[node + 1]] = [None] * len(branches)
    first, first_branches = next(iter(given.items()))
    at_means = tree.fixed[shape.fixed_rows(first)] @ first_branches
    for outcome, told in enumerate(_formulas(tree, first, first_branches)):
        chance = problem.mean_of(told) if told else Estimate(float(at_means[outcome]))
        fixed = tree.fixed.copy()
        for node, branches in given.items():
            fixed[shape.fixed_rows(node)] = branches[:, outcome]
        if chance.value:
            yield chance, problem.varied(fixed=fixed, probabilities=probabilities, told=told)


def of_uncertain_event(problem: AmountProblem, given: Branches, *, constant: bool = False) -> Estimate:
    """The sum over the outcomes o of P(o) (the best value given o - today's value). Being told o tells of the sources too.

    With `constant`, it is the probability that today's first choice would then be wrong.
    """
    total = Estimate(0.0)
    if not (root_decides(problem) if constant else ever_decides(problem)):
        return total
    rounding = problem.value_error
    for chance, informed in _informed(problem, given):
        if constant:
            total += chance * float(not informed.best_among(informed.options[:, None])[problem.leader, 0])
        else:
            total += chance * (informed.value - problem.value)
            error = chance.value * (informed.value_estimate.error + problem.value_estimate.error)
            total += Estimate(0.0, error, sampled=error > 0)
            rounding += chance.value * informed.value_error
    gain = gain_over(np.array(0.0), np.array(total.value), 0.0 if constant else rounding)
    return Estimate(float(gain), total.error, total.sampled)

"""How the root's options would stand once the true probabilities of some beliefs were known."""

from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_identity
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.problem import knowing_probabilities
from sodesk.core.information import linear_forms, perfect
from sodesk.core.numbers import TINY, Floats
from sodesk.core.utilities.equivalents import certainty_equivalents
from sodesk.core.worlds.outlook import Revelation
from sodesk.core.worlds.problem import AmountProblem
from sodesk.results.final_totals import ends_of
from sodesk.results.information.gains import averaged
from sodesk.results.winners import Winners
from sodesk.scenario.trees.compile import CompiledTree

_WORK = 2e6
"""Cells times edges of the graph."""
_HOLDING_WORK = 5e7
_MOST_HELD = 2**15
"""With amounts: the steps of the fold, and the cells."""
_TIE = 1e-9
"""An advantage within this share of its standard deviation is a tie, and leaves today's choice right."""


class Revealed(NamedTuple):
    """Higher is better throughout: a minimiser's values are negated."""

    options: list[Distribution]
    """The distribution of each option's expected value, with later choices made again."""
    advantage: Distribution
    """The distribution of how far the best other option is ahead of today's."""
    share_ahead: float
    """The share of that distribution that lies above 0."""


@by_identity(8)
def revealed(tree: CompiledTree, names: tuple[str, ...]) -> Revealed:
    problem = averaged(tree)
    options = linear_forms.option_distributions(problem, choose_again=True, revealed=names)
    advantage = perfect.advantage(problem, names)
    share_ahead = 1 - float(advantage.cdf(np.array([_TIE * advantage.sd]))[0])
    return Revealed(options, advantage, share_ahead)


def equivalents_of(tree: CompiledTree, utilities: Floats) -> Floats:
    """The certainty equivalents of some expected utilities of the tree's ends. NaN marks one that has none."""
    layout = tree.layout
    assert layout.utility
    totals, at_ends = ends_of(tree)
    if tree.uncertainty:  # another sample may reach a little further into a tail
        utilities = utilities.clip(at_ends.min(), at_ends.max())
    return certainty_equivalents(layout.utility, utilities[:, None], layout.payoffs.start, totals[:, None])[
        :, 0
    ]


def ungrouped(belief: Belief, members: Floats, probabilities: Floats) -> Floats:
    """Share each group's probability among its outcomes, in proportion to their means.

    `members` is 1 or 0 by [group, outcome], and `probabilities` is by [group, cell]. The result is by [outcome, cell].
    """
    shares = members.T * (belief.mean[:, None] + TINY)
    return np.asarray(shares / shares.sum(axis=0) @ probabilities)


def affordable_cells(tree: CompiledTree, name: str) -> float:
    """How many values of a belief or an amount the tree can be folded at, in about the time of one key press."""
    problem = averaged(tree)
    if isinstance(problem, AmountProblem):
        return Revelation(problem.today, [name]).points_within(_HOLDING_WORK, _MOST_HELD)
    return _WORK / len(problem.graph.child)


def winners_over(tree: CompiledTree, name: str, x: Floats, y: Floats, truths: Floats) -> Winners:
    """The best option in each cell of a grid of an amount's values, or of a belief's true probabilities.

    `truths` is by cell or by [outcome, cell], and the cells run along x first. A negative probability has no answer.
    """
    problem = averaged(tree)
    is_inside = truths.min(axis=0) >= 0 if truths.ndim > 1 else np.isfinite(truths)
    worlds = {name: truths[..., is_inside]}
    worth = np.full((len(tree.labels), len(is_inside)), np.nan)
    if isinstance(problem, AmountProblem):
        worth[:, is_inside] = problem.held(worlds).worths()[:-1]
    else:
        worth[:, is_inside] = problem.options_in(worlds, knowing_probabilities, choose_again=True)[:-1]
    shape = (-1, len(y), len(x))
    return Winners(x, y, worth.reshape(shape), rounding=problem.errors_of(worth).reshape(shape))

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
from sodesk.results.information.gains import averaged
from sodesk.results.trees.equivalents import ends_of
from sodesk.results.winners import Winners
from sodesk.scenario.trees.compile import CompiledTree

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


def winners_over(tree: CompiledTree, name: str, x: Floats, y: Floats, probabilities: Floats) -> Winners:
    """The best option in each cell of a grid of the belief's true probabilities.

    `probabilities` is by [outcome, cell], and the cells run along x first. A cell with a negative one has no answer.
    """
    problem = averaged(tree)
    is_inside = probabilities.min(axis=0) >= 0
    worlds = {name: probabilities[:, is_inside]}
    worth = np.full((len(tree.labels), len(is_inside)), np.nan)
    worth[:, is_inside] = problem.options_in(worlds, knowing_probabilities, choose_again=True)[:-1]
    shape = (-1, len(y), len(x))
    return Winners(x, y, worth.reshape(shape), rounding=problem.errors_of(worth).reshape(shape))

"""The route over a lattice of positions, in which the counts that give one position are one state.

It serves where the counts tell nothing more: if the true probabilities are known, or if order does not matter.
"""

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.runs.distribution import Cells, RunDistribution, can_list
from sodesk.core.runs.exact.line import Line
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import Lattice, lattice_of, position_tags
from sodesk.core.runs.rules import Rules


def positions_lattice(rules: Rules, stages: tuple[int, ...]) -> Lattice | Line | None:
    """For merged rules. None if it is too big or, as with two outcomes, no smaller than the lattice of counts."""
    values = rules.values[: rules.continuing]
    if len(values) <= 2:
        return None

    def can_be_listed(lattice: Lattice | Line) -> bool:
        return can_list(sum(lattice.sizes[t] for t in stages), stages)

    line = Line.of(values, rules.trials) if rules.adds else None
    if line and can_be_listed(line):
        return line
    moves = [0] * len(values) if rules.catastrophe.follows_last else position_tags(values, rules.multiply)
    lattice = lattice_of(tuple(moves), rules.trials, limits.RUN_WORK)
    return lattice if lattice and can_be_listed(lattice) else None


def distribution_by_positions(
    rules: Rules, belief: Belief, lattice: Lattice | Line, stages: tuple[int, ...]
) -> RunDistribution:
    """A walk for each of the belief's components. Each must be a point mass, unless the rules are orderless."""
    parts = []
    for weight, component in zip(belief.weights, belief.components, strict=True):
        walk = Walk(rules, lattice, np.array([rules.start]), stages)
        if component.dirichlet:
            cells = walk.with_dirichlet(component.dirichlet.weights)
        else:
            cells = walk.with_probabilities(component.mean[:, None])
        parts.append(cells.scaled(weight))
    return RunDistribution(Cells.joined(parts))

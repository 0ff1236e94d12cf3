"""The error that beliefs which are computed from a sample leave in a fold.

A chance state's probabilities add up to 1, so errors of the shares e_i in them move its value V by at most
sum p_i e_i |worth_i - V|. To first order, those moves add up along the paths that the policy takes.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.graph.graph import Kind, Structure
from sodesk.core.graph.rounding import taken_shares
from sodesk.core.numbers import Floats, Ints


def relative_errors(structure: Structure, beliefs: Mapping[str, Belief]) -> Floats:
    """By row, a bound on the error of sampling in a probability, as a share of it."""
    errors = np.zeros(structure.rows)
    for name, draws in structure.draws.items():
        if beliefs[name].is_sampled:
            errors[draws.rows] = beliefs[name].relative_errors(draws.seen).ravel()
    return errors


def error_of_total(beliefs: Iterable[Belief], draws: int, deviation: float) -> float:
    """A bound that needs no fold, on the error in the mean of a total that has this standard deviation.

    Predictions that are off by the share e move it by at most e sum_t E|d_t|, where d_t is the change that draw t
    makes in the expected total. The d_t are uncorrelated, so over n draws that is at most e sqrt(n) sd.
    """
    error = max((belief.sampling_error for belief in beliefs), default=0.0)
    return error * float(np.sqrt(max(draws, 1))) * deviation


def value_errors(
    structure: Structure, probabilities: Floats, errors: Floats, rewards: Floats, policy: Ints | None = None
) -> Floats:
    """By state, a bound on the error in its value. `probabilities` and their relative `errors` are by row.

    `rewards` is by edge. Without a `policy`, each decision takes its best edge.
    """
    values = structure.fold_back(probabilities[:, None], rewards[:, None], policy)[:, 0]
    from_value = np.abs(rewards + values[structure.child] - values[structure.parent])
    is_chance = structure.leaves(Kind.AVERAGE)
    shares = taken_shares(structure, probabilities, from_value)
    return structure.accumulate(shares, np.where(is_chance, errors[structure.row] * from_value, 0))

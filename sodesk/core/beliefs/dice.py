"""A die whose true probabilities are drawn from a belief, and its throws. A seed fixes both."""

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats, Ints

_MANTISSA_BITS = 53


def draw_die(belief: Belief, seed: int) -> Floats:
    """One draw of the true probabilities, from a stream that is independent of the throws."""
    uniform = np.random.default_rng([seed, 1]).random((belief.dimensions, 1))
    return belief.draw(uniform)[:, 0]


def throw_die(probabilities: Floats, seed: int, earlier: int, times: int) -> Ints:
    """The faces of the throws that follow so many earlier ones, by inverting the distribution function.

    It uses the generator's raw bits, which are the same in every version of NumPy.
    """
    bits = np.random.PCG64(seed).advance(earlier).random_raw(times)
    uniform = (bits >> (64 - _MANTISSA_BITS)) / 2**_MANTISSA_BITS
    return np.asarray(np.searchsorted(np.cumsum(probabilities)[:-1], uniform, side="right"))


def die_like(
    prior: Belief, counts: Floats, generator: "np.random.Generator", weights: Floats | None = None
) -> Floats:
    """True probabilities that might have given these counts: a draw from Dirichlet(counts + weights).

    The weights are 2 / outcomes each, unless they are given. So the same counts give the same die under any prior that
    allows it. With no counts, or a prior of point masses, the draw is from the posterior.
    """
    if prior.is_discrete or not counts.any():
        return draw_die(prior.updated(counts), int(generator.integers(2**_MANTISSA_BITS)))
    return generator.dirichlet(counts + (2 / len(counts) if weights is None else weights))

"""A sum over the cells of a run of two outcomes, as one polynomial in their true probabilities q and p.

It is sum_k b_k C(n, k) p^k q^(n - k), where b_k is the sum's mean given that all n trials would bring k of the second
outcome. So a world costs n + 1 terms, however many cells there are.
"""

from collections.abc import Callable

import numpy as np

from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.exact.counts_probability import log_orders

_BLOCK = 16
"""Consecutive terms that share one exponential. The 15th power of any probability that matters is still a float."""
LOWEST_EXPONENT = -700
"""Its exponential is still a normal float. Subnormal ones are slow."""


def coefficients(terms: Floats, trials: Ints, seconds: Ints, degree: int) -> Floats:
    """The b_k, for terms by cell that are weighted by the binomial probability of `seconds` in `trials`.

    Earlier cells are carried forward by degree elevation: b_k(t) = (k b_(k-1)(t - 1) + (t - k) b_k(t - 1)) / t.
    """
    order = np.argsort(trials, kind="stable")
    first = int(trials.min())
    firsts = np.searchsorted(trials[order], np.arange(first, degree + 2))
    k = np.arange(degree + 1.0)
    b = np.zeros(degree + 1)
    for t in range(first, degree + 1):
        if t > first:
            b[1 : t + 1] += (b[:t] - b[1 : t + 1]) * (k[1 : t + 1] / t)
        own = order[firsts[t - first] : firsts[t - first + 1]]
        b[: t + 1] += np.bincount(seconds[own], terms[own], t + 1)
    return b


def polynomial(b: Floats) -> Callable[[Floats], Floats]:
    """From log q and log p by [outcome, world], the sum by world. There must be a whole number of blocks in `b`.

    Within a block, the terms differ only in a few powers of q and p, which all the blocks share.
    """
    degree = len(b) - 1
    k = np.arange(degree + 1.0)
    powers = np.column_stack([degree - k, k])
    log_binomials = log_orders(powers, np.full(degree + 1, degree)).reshape(-1, _BLOCK)
    log_largest = log_binomials.max(axis=1, keepdims=True)
    scaled = b.reshape(-1, _BLOCK) * np.exp(log_binomials - log_largest)
    within = powers[:_BLOCK] - [degree + 1 - _BLOCK, 0]
    of_block = powers[::_BLOCK] - within[0]

    def evaluate(log_probabilities: Floats) -> Floats:
        inner = scaled @ np.exp(np.maximum(within @ log_probabilities, LOWEST_EXPONENT))
        outer = np.exp(np.maximum(of_block @ log_probabilities + log_largest, LOWEST_EXPONENT))
        return np.asarray(np.einsum("bw,bw->w", inner, outer))

    return evaluate


def whole_degree(trials: int) -> int:
    """The least degree from `trials` up whose terms fill their blocks."""
    return trials + (-1 - trials) % _BLOCK


def cost_of(degree: int) -> int:
    """Of one world, in exponentials."""
    return degree // _BLOCK + _BLOCK

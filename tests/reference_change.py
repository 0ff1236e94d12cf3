"""Records with changes, and the textbook recursion for them, which the tests and the benchmarks share."""

from typing import NamedTuple

import numpy as np


def simulate(rng, entries, chance, size):
    """The outcomes, whether a change followed each, and the true probabilities at the end. The prior is flat."""
    changes = rng.random(entries) < chance
    stretch = np.append(0, np.cumsum(changes))
    truths = rng.dirichlet(np.ones(size), stretch[-1] + 1)[stretch]
    return rng.multinomial(1, truths[:-1]).argmax(axis=1), changes, truths[-1]


class Filtered(NamedTuple):
    shares: np.ndarray
    """By stretch since the last change, its probability."""
    weights: np.ndarray
    """Its Dirichlet weights."""
    log_evidence: np.ndarray
    """Of the first 0, 1, 2, ... outcomes."""


def plain_filter(outcomes, size, chance, negligible=0.0):
    """One outcome at a time, under a flat prior. Nothing is merged, and the oldest stretches go once `negligible`."""
    shares = np.zeros(len(outcomes) + 1)
    shares[0] = 1
    weights = np.ones((size, len(shares)))
    totals = np.arange(size + len(outcomes) - 1.0, size - 1, -1)
    predictions = [1.0]
    first = 0
    for t, outcome in enumerate(outcomes, start=1):
        live = shares[first:t]
        live *= weights[outcome, first:t] / totals[first - t :]
        predictions.append(live.sum())
        live *= (1 - chance) / predictions[-1]
        shares[t] = chance
        weights[outcome, first:t] += 1
        while shares[first] < negligible:
            first += 1
    return Filtered(shares[first:], weights.T[first:], np.cumsum(np.log(predictions)))

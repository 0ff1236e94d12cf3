"""A group's posterior by importance sampling of its weights: a route that shares nothing with the convolution."""

from typing import NamedTuple

import numpy as np
from scipy import special, stats


class Reference(NamedTuple):
    log_bayes_factor: float
    spread: float
    mean: np.ndarray
    members: np.ndarray
    weights: np.ndarray
    """Of the draws."""
    draws: np.ndarray
    """Of the Dirichlet weights, by [draw, outcome]."""


def log_density(log_weights, counts):
    """Of log a, by draw: the prior times the likelihood."""
    a = np.exp(log_weights.clip(-30, 25))
    k = a.sum(axis=1)
    size = counts.shape[1]
    total = special.gammaln(size) + (1 - size) * np.log(k) - 2 * np.log1p(k) + np.log(a).sum(axis=1)
    for column, weight, sign in [*zip(counts.T, a.T, [1] * size, strict=True), (counts.sum(axis=1), k, -1)]:
        distinct, copies = np.unique(column, return_counts=True)
        rising = special.gammaln(weight[:, None] + distinct) - special.gammaln(weight)[:, None]
        total += sign * (rising @ copies)
    return total


def laplace(counts):
    """The mode of log a, and the Cholesky factor of its covariance, by Newton's method on finite differences."""
    size = counts.shape[1]
    shares = (counts.sum(axis=0) + 1) / (counts.sum() + size)
    along = np.log(shares) + np.linspace(-3, 18, 85)[:, None]
    mode = along[log_density(along, counts).argmax()]
    step = 1e-3
    steps = step * np.eye(size)
    for _ in range(12):
        corners = [mode + one * steps[:, None] + other * steps for one in (1, -1) for other in (1, -1)]
        values = log_density(np.reshape(corners, (-1, size)), counts).reshape(4, size, size)
        covariance = np.linalg.inv((values[1] + values[2] - values[0] - values[3]) / (2 * step) ** 2)
        move = covariance @ np.diag(values[0] - values[3]) / (4 * step)
        mode = mode + move / max(1, np.abs(move).max())
    return mode, np.linalg.cholesky(covariance)


def reference(counts, points=2**14):
    """From Sobol points of a t distribution about the mode."""
    size = counts.shape[1]
    mode, root = laplace(counts)
    scores = stats.t(5).ppf(stats.qmc.Sobol(size, rng=0).random(points))
    logs = mode + scores @ root.T
    ratios = log_density(logs, counts) - stats.t(5).logpdf(scores).sum(axis=1) + np.log(np.diag(root)).sum()
    ratios[(logs > 25).any(axis=1) | (logs < -30).any(axis=1)] = -np.inf
    weights = special.softmax(ratios)
    a = np.exp(logs.clip(-30, 25))
    k = a.sum(axis=1)
    totals = counts.sum(axis=0)
    pooled = special.gammaln(size) + special.gammaln(totals + 1).sum() - special.gammaln(totals.sum() + size)
    by_draw = weights / (counts.sum(axis=1)[:, None] + k)
    return Reference(
        log_bayes_factor=special.logsumexp(ratios) - np.log(points) - pooled,
        spread=weights @ (1 / (1 + k)),
        mean=weights @ (a / k[:, None]),
        members=by_draw @ a + counts * by_draw.sum(axis=1, keepdims=True),
        weights=weights,
        draws=a,
    )


def simulated(members, trials, weights, seed=0):
    """Counts by [member, outcome], each member's probabilities being a draw from Dirichlet(weights)."""
    rng = np.random.default_rng(seed)
    return rng.multinomial(trials, rng.dirichlet(weights, members)).astype(float)


def group_data(counts):
    """A scenario's data, with these counts as the group "g"."""
    outcomes = [str(i + 1) for i in range(len(counts[0]))]
    beliefs = {
        f"m{j + 1}": {"outcomes": outcomes, "observations": [dict(zip(outcomes, map(int, row), strict=True))]}
        for j, row in enumerate(counts)
    }
    return {"format": 1, "beliefs": beliefs, "groups": {"g": {"members": list(beliefs)}}}

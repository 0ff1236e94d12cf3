"""A batch of log-concave functions on a polytope, and where each has its mass."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.constrained.polytope import Polytope, Sweep
from sodesk.core.cache import cached_property
from sodesk.core.numbers import TINY, Floats

_LEAST_POWER = 0.01
"""Stands in for a power of 0 in the search for the centre, whose multipliers must stay positive."""
_BARRIER_FALL = 0.2
"""From one step to the next, of the faces' extra weight, which keeps the early steps away from them."""
_TO_BOUNDARY = 0.95
"""The share of the way to a face that one step may go."""
_CENTRED = 0.05
"""A step that changes each distance and multiplier by a smaller share ends the search. The centre is only a guide."""
_MOST_STEPS = 80


class Bulk(NamedTuple):
    """A normal distribution that roughly fits each function of a batch."""

    centre: Floats
    """By [row, coordinate]."""
    root: Floats
    """By [row, coordinate, direction]. Its product with its transpose is the covariance."""


class Rule(NamedTuple):
    """Points and masses that stand for each function of a batch."""

    probabilities: Floats
    """By [row, outcome, point]."""
    log_masses: Floats
    """By [row, point]. The masses add up to the function's integral."""

    def normalised(self) -> tuple[Floats, Floats]:
        """The logarithm of the integral, by row, and each point's share of it, by [row, point]."""
        top = self.log_masses.max(axis=1, keepdims=True)
        masses = np.exp(self.log_masses - top)
        total = masses.sum(axis=1, keepdims=True)
        return (top + np.log(total))[:, 0], masses / total


def _step_length(changes: Floats) -> Floats:
    """By [row, 1], the share of a step that keeps some numbers positive, given its changes as shares of them."""
    return np.asarray(_TO_BOUNDARY / np.maximum(-changes.min(axis=1, keepdims=True), _TO_BOUNDARY))


@dataclass(frozen=True, eq=False)
class Kernel:
    """The functions exp(tilt.p) prod_j (events_j.p)^powers_j on a polytope, one for each row of powers."""

    polytope: Polytope
    tilt: Floats
    events: Floats
    """0 or 1, by [event, outcome]: the unions of outcomes that may have been counted."""
    powers: Floats
    """By [row, event], their counts."""

    def after(self, counts: Floats) -> "Kernel":
        """Its one row, times the likelihood of each row of counts. They are those of its last events."""
        earlier = np.zeros((len(counts), len(self.events) - counts.shape[1]))
        return replace(self, powers=self.powers + np.hstack([earlier, counts]))

    def log_height(self, p: Floats) -> Floats:
        """By [row, point], for probabilities by [row, outcome, point]. It takes no notice of the faces."""
        counted = self.powers.any(axis=0)
        logs = np.log(np.maximum(self.events[counted] @ p, TINY))
        return np.asarray(self.tilt @ p + (self.powers[:, None, counted] @ logs)[:, 0])

    def rule(self, sweep: Sweep, x: Floats, log_volumes: Floats) -> Rule:
        """From points by [row, coordinate, point], and the volume that each stands for."""
        p = np.maximum(sweep.to_probabilities @ x, TINY)
        return Rule(p, self.log_height(p) + log_volumes)

    @cached_property
    def _bulk(self) -> Bulk:
        """Laplace's approximation to the function times its distance from each face, which has an inner mode.

        It maximises tilt.p + sum_j w_j log s_j, where s runs over the faces (w = 1) and the events (w = the powers).
        For a Dirichlet distribution that gives the mean. The method is the primal-dual Newton iteration for s z = w
        (Boyd and Vandenberghe, Convex Optimization, section 11.7). A QR factorisation keeps thin regions accurate.
        """
        faces = len(self.polytope.faces)
        terms = np.vstack([self.polytope.faces, self.events])
        moves = np.vstack([np.eye(self.polytope.size - 1), -np.ones(self.polytope.size - 1)])
        slopes = terms @ moves
        barrier = np.maximum(self.powers.sum(axis=1, keepdims=True) + np.ptp(self.tilt), 1) / faces
        weights = np.hstack([np.tile(barrier.clip(1), faces), self.powers.clip(_LEAST_POWER)])
        p = np.tile(self.polytope.inside, (len(weights), 1))
        distances = p @ terms.T
        multipliers = weights / distances
        root = np.empty((len(p), *moves.shape))
        rows = np.arange(len(p))
        for _ in range(_MOST_STEPS):
            s = distances[rows]
            z = multipliers[rows]
            w = weights[rows]
            inverse = np.linalg.inv(np.linalg.qr(np.sqrt(z / s)[..., None] * slopes, mode="r"))
            gradient = self.tilt @ moves + (w / s) @ slopes
            step = ((gradient[:, None] @ inverse) @ inverse.transpose(0, 2, 1))[:, 0]
            primal = step @ slopes.T / s
            dual = w / (s * z) - 1 - primal
            length = _step_length(primal)
            p[rows] += length * step @ moves.T
            distances[rows] = s * (1 + length * primal)
            multipliers[rows] = z * (1 + _step_length(dual) * dual)
            root[rows] = moves @ inverse
            weights[rows, :faces] = np.maximum(_BARRIER_FALL * w[:, :faces], 1)
            change = np.maximum(np.abs(dual), np.abs(primal) * np.sqrt(w.clip(1))).max(axis=1)
            rows = rows[(change > _CENTRED) | (w[:, 0] > 1)]
            if not len(rows):
                break
        return Bulk(p, root)

    @property
    def likeliest_first(self) -> Sweep:
        """Coordinates in the order that suits stick breaking, in which no large share is left to the end."""
        return self.polytope.sweep_in(np.argsort(-self._bulk.centre.mean(axis=0), kind="stable"))

    def bulk(self, sweep: Sweep) -> Bulk:
        """In the sweep's coordinates. But for the constant's row of zeros, the root is lower triangular."""
        centre, root = self._bulk
        _, upper = np.linalg.qr((sweep.from_probabilities[1:] @ root).transpose(0, 2, 1))
        signs = np.sign(np.diagonal(upper, axis1=1, axis2=2))
        lower = upper.transpose(0, 2, 1) * signs[:, None]
        return Bulk(
            centre @ sweep.from_probabilities.T, np.concatenate([np.zeros_like(lower[:, :1]), lower], axis=1)
        )

"""Turn Sobol points so that their first and most even coordinates lie along the directions in which a figure bends.

Independent normal scores z stay so under any rotation Q, so the mean of f(Q z) is that of f(z). Q is made of the
eigenvectors of the covariance of f's gradient, which ignores a constant slope: Sobol points integrate that well anyway.
"""

from collections.abc import Callable

import numpy as np
import scipy

from sodesk.core.numbers import Floats

_DIMENSIONS = range(3, 65)
"""Sobol points are even enough in fewer. In more, the gradients and the turning cost too much."""
_PILOT = 96
"""Points at which the gradient is taken."""
_STEP = 0.01
"""In normal scores."""
_NARROWING = 1.25
"""Turning pays only if the bending then lies in so many times fewer directions. A sum of separate terms is best left."""
_FEWEST_BENT = 8
"""Points with any gradient. Fewer would seem to share their directions by chance."""
_LAST_SCORE = 8.0
"""A level of exactly 0 would have an infinite score."""


def _effective_count(variances: Floats) -> float:
    """(sum v)^2 / sum v^2: n for n equal ones."""
    shares = variances / variances.sum()
    return float(1 / (shares @ shares))


def rotation_for(figure: Callable[[Floats], Floats], dimensions: int) -> Floats | None:
    """Q, for a figure that turns uniform numbers by [dimension, point] into values by point. None if it would not pay."""
    if dimensions not in _DIMENSIONS:
        return None
    pilot = np.random.default_rng(0).standard_normal((dimensions, 1, _PILOT))
    scores = pilot + _STEP * np.eye(dimensions, dimensions + 1)[..., None]  # by [dimension, moved one, point]
    values = figure(scipy.special.ndtr(scores).reshape(dimensions, -1)).reshape(dimensions + 1, _PILOT)
    gradients = values[:-1] - values[-1]
    if gradients.any(axis=0).sum() < _FEWEST_BENT:
        return None
    covariance = np.cov(gradients / np.abs(gradients).max())
    variances, directions = np.linalg.eigh(covariance)
    if _NARROWING * _effective_count(variances) > _effective_count(np.diag(covariance)):
        return None
    return directions[:, ::-1].copy()


def rotated(rotation: Floats, uniform: Floats) -> Floats:
    """Uniform numbers, by [dimension, point], whose normal scores have been turned."""
    scores = scipy.special.ndtri(uniform).clip(-_LAST_SCORE, _LAST_SCORE)
    return np.asarray(scipy.special.ndtr(rotation @ scores))

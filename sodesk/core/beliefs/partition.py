"""The density over the whole simplex: the partition distribution of section 7.1 of Myers (1992)."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Density
from sodesk.core.cache import by_value, cached_property
from sodesk.core.numbers import TINY, Floats

_NEGLIGIBLE_WEIGHT = 1e-9
"""A component that is less probable would not show in a picture."""
_SAMPLE_SIZE = 4181
"""A Fibonacci number, for which the golden-ratio lattice is most even."""
_SAMPLE_CELLS = 30
"""In the tables through which points are drawn. Coarse ones are quick, and good enough for a picture."""
_LEVELS = 256
"""As many as a colour map has shades."""
_RATIO_ITERATIONS = 40
"""Each divides the error by three or more."""


@by_value(4)
def lattice(dimensions: int, size: int) -> Floats:
    """Evenly spread points of the unit cube, by [dimension, point]: a Kronecker lattice.

    Point k is (k + 1/2) (1 / size, 1 / g, 1 / g^2, ...) modulo 1, where g^d = g + 1. In two dimensions g is the golden ratio.
    """
    ratio = 2.0
    for _ in range(_RATIO_ITERATIONS):
        ratio = (1 + ratio) ** (1 / max(dimensions, 2))
    steps = np.append(1 / size, ratio ** -np.arange(1.0, dimensions))[:dimensions]
    points = np.asarray(steps[:, None] * (np.arange(size) + 0.5) % 1)
    points.flags.writeable = False
    return points


class Partition:
    """A belief of three or more outcomes, split into its point masses and its continuous part."""

    def __init__(self, belief: Belief) -> None:
        weighted = list(zip(belief.weights.tolist(), belief.components, strict=True))
        self.point_masses = [(weight, each.mean) for weight, each in weighted if each.is_point_mass]
        """The point masses, each as its weight and its probabilities."""
        self.densities = [
            (weight, each)
            for weight, each in weighted
            if isinstance(each, Density) and weight > _NEGLIGIBLE_WEIGHT
        ]
        """The continuous part: its components, each after its weight."""
        self.continuous_mass = sum(weight for weight, _ in self.densities)
        """The probability of the continuous part."""
        self.strength = max((each.strength for _, each in self.densities), default=0)
        """The highest strength, which says how narrow a peak can be."""
        bounds = [each.faces for _, each in self.densities]
        self._share_faces = all(np.array_equal(each, bounds[0]) for each in bounds)  # type: ignore[arg-type]
        self.faces = bounds[0] if bounds and self._share_faces else None
        """The bounds that all those components have, if any. `log_density` goes on smoothly past them."""
        self.is_flat = self._share_faces and all(each.is_flat for _, each in self.densities)
        self._size = belief.size

    def log_density(self, p: Iterable[Floats]) -> Floats:
        """Of the continuous part, up to a constant, given an array of probabilities for each outcome.

        The arrays may be whole images, so components are added one at a time.
        """
        if len(self.densities) == 1:
            _, only = self.densities[0]
            return only.log_density(p)
        terms = (np.log(weight) + self._within_faces(each, p) for weight, each in self.densities)
        return np.asarray(reduce(np.logaddexp, terms))

    def _within_faces(self, component: Density, p: Iterable[Floats]) -> Floats:
        heights = component.log_density(p)
        if self._share_faces or component.faces is None:
            return heights
        is_inside = (np.tensordot(component.faces, np.array(list(p)), 1) >= 0).all(axis=0)
        return np.where(is_inside, heights, np.log(TINY))

    def points(self, size: int) -> Floats:
        """Equally weighted points that stand for the continuous part, by [outcome, point]."""
        weights, components = zip(*self.densities, strict=True)
        continuous = Belief.of(components, self._size, weights)
        return continuous.draw(lattice(continuous.dimensions, size), cells=_SAMPLE_CELLS)

    @cached_property
    def sample(self) -> Floats:
        return self.points(_SAMPLE_SIZE)

    @cached_property
    def levels(self) -> Floats:
        """257 increasing log densities. Where the density is below the i-th lies i / 256 of the continuous part's mass."""
        heights = np.sort(self.log_density(self.sample.clip(TINY)))
        ranks = np.linspace(0, len(heights) - 1, _LEVELS + 1).round().astype(int)
        return np.asarray(heights[ranks])

    def level_enclosing(self, mass: float) -> float | None:
        """The log density on the edge of the highest-density region that holds this mass, point masses included.

        None if the density is flat, or if the point masses alone hold that much.
        """
        outside = (1 - mass) / self.continuous_mass
        if self.is_flat or outside >= 1:
            return None
        return float(np.interp(outside * _LEVELS, np.arange(_LEVELS + 1), self.levels))

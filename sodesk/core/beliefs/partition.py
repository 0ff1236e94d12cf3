"""The density over the whole simplex: the partition distribution of section 7.1 of Myers (1992)."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.numbers import Floats


def lattice(dimensions: int, size: int) -> Floats:
    """Evenly spread points of the unit cube, one a column: multiples of powers of a golden ratio."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / max(dimensions, 2))
    steps = np.append(1 / size, ratio ** -np.arange(1.0, dimensions))[:dimensions]
    return np.asarray(steps[:, None] * (np.arange(size) + 0.5) % 1)


class Partition:
    """A belief of three or more outcomes, split into its spikes and its hill."""

    def __init__(self, belief: Belief) -> None:
        urns = list(zip(belief.weights.tolist(), belief.parts, strict=True))
        self.spikes = [(weight, part.probabilities) for weight, part in urns if isinstance(part, PointMass)]
        self._hills = [
            (weight, part) for weight, part in urns if isinstance(part, Dirichlet) and weight > 1e-9
        ]
        self.hill_mass = sum(weight for weight, _ in self._hills)
        self.total_weight = max((part.weights.sum() for _, part in self._hills), default=0)
        self.is_flat = all((part.weights == 1).all() for _, part in self._hills)
        self._size = belief.size

    def log_density(self, p: Iterable[Floats]) -> Floats:
        """Of the hill, given an array of probabilities for each outcome."""
        parts = [part.log_density(p) for _, part in self._hills]
        if len(parts) > 1:
            parts = [np.log(weight) + part for (weight, _), part in zip(self._hills, parts, strict=True)]
        return parts[0] if len(parts) == 1 else np.asarray(np.logaddexp.reduce(parts))

    def points(self, size: int) -> Floats:
        """Evenly weighted points that stand for the hill, one a column."""
        weights, parts = zip(*self._hills, strict=True)
        hill = Belief.of(parts, self._size, weights)
        return hill.draw(lattice(hill.dimensions, size), cells=30)

    @cached_property
    def sample(self) -> Floats:
        return self.points(4181)

    @cached_property
    def levels(self) -> Floats:
        """Log densities, rising: a share i / 256 of the hill's mass lies below the i-th."""
        heights = np.sort(self.log_density(self.sample.clip(1e-300)))
        return np.asarray(heights[np.linspace(0, len(heights) - 1, 257).round().astype(int)])

    def level_enclosing(self, mass: float) -> float | None:
        """The contour within which, spikes included, this much of the mass lies. None if there is none."""
        outside = (1 - mass) / self.hill_mass
        return (
            None
            if self.is_flat or outside >= 1
            else float(np.interp(outside * 256, np.arange(257), self.levels))
        )

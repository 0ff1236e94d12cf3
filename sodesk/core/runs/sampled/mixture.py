"""A mixture of tilts to draw from, and the importance weights that undo it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.numbers import Floats, Ints
from sodesk.core.runs.sampled.tilts import Tilt, log_likelihood_ratio, plain_tilts, tilted

_TABLE_CELLS = 1000
"""In the tables through which a component's distribution functions are inverted."""
_EVEN_SHARE = 0.1
"""Of the plain draws, the part that is shared equally among the components, so that a rare one is met."""


class Draws(NamedTuple):
    tilt: Ints
    """By draw, an index into the mixture's tilts."""
    probabilities: Floats
    """The true ones, by [outcome, draw]."""


class Counts(NamedTuple):
    """The outcomes of each draw's run, by [outcome, draw], before and after its first change of surface."""

    before: Floats
    after: Floats


class Densities(NamedTuple):
    """Of the draws from one component, under the tilts of that component. Under other tilts they have none."""

    tilts: Ints
    draws: Ints
    log_ratios: Floats
    """By [tilt, draw], the density under the tilt over the true one."""


def log_mixed(log_ratios: Floats, shares: Floats) -> Floats:
    """log(shares @ exp(log_ratios)), without overflow."""
    top = log_ratios.max(axis=0)
    return np.asarray(top + np.log(shares @ np.exp(log_ratios - top)))


@dataclass(frozen=True, eq=False)
class Mixture:
    """Tilts, each with its share of the draws.

    A draw's weight is 1 / sum(a_j r_j), for shares a and density ratios r: its true density over that of the whole
    mixture (the balance heuristic of Veach and Guibas). So a tilt that misses wastes its share and does no other harm.
    """

    belief: Belief
    tilts: list[Tilt]
    shares: Floats

    @classmethod
    def half_plain(cls, belief: Belief, tilts: list[Tilt], shares: Floats) -> "Mixture":
        """Half the draws follow the belief, so that no weight is much above 2. The plain tilts come first."""
        plain = (1 - _EVEN_SHARE) * belief.weights + _EVEN_SHARE / len(belief.components)
        every = np.r_[plain, shares / shares.sum()] if tilts else plain
        return cls(belief, plain_tilts(belief) + tilts, every / every.sum())

    @property
    def dimensions(self) -> int:
        """How many uniform numbers one draw takes. The first picks its tilt."""
        return 1 if self.belief.is_discrete else self.belief.size

    @property
    def is_plain(self) -> bool:
        return all(tilt.is_plain for tilt in self.tilts)

    @property
    def scores(self) -> Floats:
        """By [tilt, outcome]."""
        return np.array([tilt.scores for tilt in self.tilts])

    def draw(self, uniform: Floats) -> Draws:
        """From uniform numbers by [dimension, draw]."""
        picks = np.searchsorted(np.cumsum(self.shares)[:-1], uniform[0], side="right")
        probabilities = np.empty((self.belief.size, len(picks)))
        for index in np.unique(picks).tolist():
            tilt = self.tilts[index]
            own = picks == index
            drawn = tilt.source(self.belief).draw(uniform[1:, own], _TABLE_CELLS)
            if tilt.rates is not None:
                drawn = tilted(drawn, -np.log(tilt.rates)[:, None])
            probabilities[:, own] = drawn
        return Draws(picks, probabilities)

    def _log_ratio(self, tilt: Tilt, p: Floats, counts: Counts | None) -> Floats:
        ratio = tilt.log_density_ratio(self.belief, p)
        if counts is not None:
            ratio += log_likelihood_ratio(p, tilt.scores, counts.before)
            if tilt.later_factor and counts.after.any():
                ratio += log_likelihood_ratio(p, tilt.later_factor * tilt.scores, counts.after)
        return ratio

    def densities(self, draws: Draws, counts: Counts | None = None) -> Iterator[Densities]:
        """For each component that was drawn from. Without `counts` they are those of the true probabilities alone."""
        components = np.array([tilt.component for tilt in self.tilts])
        for component in np.unique(components[draws.tilt]).tolist():
            tilts = np.flatnonzero(components == component)
            own = np.flatnonzero(components[draws.tilt] == component)
            p = draws.probabilities[:, own]
            own_counts = None if counts is None else Counts(counts.before[:, own], counts.after[:, own])
            ratios = np.array([self._log_ratio(self.tilts[i], p, own_counts) for i in tilts])
            yield Densities(tilts, own, ratios - self.belief.log_weights[component])

    def log_weights(self, draws: Draws, counts: Counts | None = None) -> Floats:
        """By draw. Their exponentials have mean 1."""
        log_weights = np.empty(len(draws.tilt))
        for each in self.densities(draws, counts):
            log_weights[each.draws] = -log_mixed(each.log_ratios, self.shares[each.tilts])
        return log_weights

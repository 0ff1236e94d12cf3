"""Several priors for one outcome's true probability, each updated by the same observations."""

from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.beliefs.record import Record
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.core.numbers import Floats

_POINTS = 32
_SLOW_POINTS = 12
"""For a prior each of whose quantiles is found by a search."""
_FIRST_TRIAL = 0.5
"""Where 0 trials stands on a logarithmic axis."""


class Learner(NamedTuple):
    """A prior, and how it sees the observations."""

    prior: Belief
    view: Floats
    """By [the prior's outcome, the record's outcome], 1 where they correspond."""
    outcome: int
    """The prior's outcome that is followed."""

    @classmethod
    def own(cls, prior: Belief, outcome: int) -> "Learner":
        return cls(prior, np.eye(prior.size), outcome)

    @classmethod
    def beta(cls, a: float, b: float, size: int, outcome: int) -> "Learner":
        """It tells only the outcome from all the others."""
        is_outcome = np.eye(size)[outcome]
        return cls(Belief.of([Dirichlet(np.array([a, b]))], 2), np.array([is_outcome, 1 - is_outcome]), 0)

    def after(self, counts: Floats) -> Distribution:
        return self.prior.updated(self.view @ counts).event(self.outcome)


class Course(NamedTuple):
    """How one prior's estimate moves."""

    trials: Floats
    means: Floats
    bands: Floats
    """The 95% credible intervals, by [point, end]."""


def course_of(learner: Learner, record: Record) -> Course:
    """At whole numbers of trials that are evenly spaced on a logarithmic axis."""
    prior = learner.prior
    total = float(record.counts.sum())
    spaced = np.geomspace(_FIRST_TRIAL, max(total, 1), _POINTS if prior.dirichlet else _SLOW_POINTS)
    trials = np.unique(spaced.round().clip(max=total))
    counts = record.counts_at(trials) @ learner.view.T
    members = np.eye(prior.size)[[learner.outcome]]
    bands = prior.intervals_after(counts, members, CENTRAL_95)[:, 0]
    return Course(trials, prior.predictive(counts)[:, learner.outcome], bands)

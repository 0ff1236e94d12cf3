"""A group's figures: whether its members are alike, their pooled answer, and each one's estimate alone and helped."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.beta import beta_quantile
from sodesk.core.distributions.beta_mixture import BetaMixture
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.core.groups.posterior import GroupPosterior, group_posterior
from sodesk.core.numbers import TINY, Floats, is_best
from sodesk.results.beliefs.belief import BeliefAnalysis
from sodesk.scenario.groups.compile import CompiledGroup, compile_group
from sodesk.scenario.models import Scenario

_LEAST_EVIDENCE = math.log(3)
"""A Bayes factor between 1/3 and 3 is customarily too weak to speak for either side."""
_FEW_EXPECTED = 5
"""An outcome is rare if it is expected fewer times than this of an average member."""
_USUAL_SCATTER = 0.05
"""Counts whose chi-square test of homogeneity has a larger p-value scatter no more than chance explains."""
_ASTRAY = 2
"""Times the largest of the members' estimates."""


class Likeness(Enum):
    UNTESTED = auto()
    """Fewer than two members have observations."""
    ALIKE = auto()
    UNCLEAR = auto()
    DIFFERENT = auto()
    TOO_RARE = auto()
    """The Bayes factor favours a spread only because that explains an outcome's absence better than a flat prior does."""


class Intervals(NamedTuple):
    """Of one outcome's true probability."""

    means: Floats
    """By member."""
    ends: Floats
    """By [member, end], of the central 95% credible interval."""


@dataclass(frozen=True, eq=False)
class GroupAnalysis:
    members: tuple[str, ...]
    outcomes: tuple[str, ...]
    counts: Floats
    """By [member, outcome]."""

    @cached_property
    def trials(self) -> Floats:
        """By member."""
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def posterior(self) -> GroupPosterior:
        return group_posterior(self.counts)

    @cached_property
    def pooled(self) -> BeliefAnalysis:
        """All the observations as those of one belief, with a flat prior."""
        size = len(self.outcomes)
        return BeliefAnalysis(
            self.outcomes, Belief.of([Dirichlet(np.ones(size))], size), self.counts.sum(axis=0)
        )

    def pooled_event(self, outcome: int) -> Distribution:
        """As `pooled.events` has it, in a form whose curve is quicker to draw."""
        own = self.pooled.counts[[outcome]] + 1
        return BetaMixture(np.ones(1), own, self.pooled.trials + len(self.outcomes) - own)

    @cached_property
    def _scatter(self) -> Floats:
        """By outcome, its part of Pearson's statistic for the members' being alike."""
        expected = np.outer(self.trials, self.pooled.counts) / max(self.pooled.trials, 1)
        return np.asarray(((self.counts - expected) ** 2 / np.maximum(expected, TINY)).sum(axis=0))

    @cached_property
    def likeness(self) -> Likeness:
        observed = np.count_nonzero(self.trials)
        if observed < 2:
            return Likeness.UNTESTED
        log_factor = self.posterior.log_bayes_factor
        if log_factor < _LEAST_EVIDENCE:
            return Likeness.ALIKE if log_factor < -_LEAST_EVIDENCE else Likeness.UNCLEAR
        freedom = max((observed - 1) * (np.count_nonzero(self.pooled.counts) - 1), 1)
        is_rare = self.pooled.counts.min() < _FEW_EXPECTED * observed
        is_usual = scipy.special.chdtrc(freedom, self._scatter.sum()) > _USUAL_SCATTER
        return Likeness.TOO_RARE if is_rare and is_usual else Likeness.DIFFERENT

    def focus(self, wanted: str = "") -> int:
        """The outcome of this name. Failing that, the first of two, the one in which the members differ most, or the commonest."""
        if wanted in self.outcomes:
            return self.outcomes.index(wanted)
        if len(self.outcomes) > 2 and self.likeness is Likeness.DIFFERENT:
            return int(is_best(self._scatter).argmax())
        return self.pooled.focus

    def is_mean_astray(self, outcome: int) -> bool:
        """Whether the group's mean lies well outside all its members' estimates, as when few members share a rare outcome."""
        estimates = self.posterior.member_means[self.trials > 0, outcome]
        mean = self.posterior.mean[outcome]
        if len(estimates) < 2:
            return False
        return bool(mean > _ASTRAY * estimates.max() or 1 - mean > _ASTRAY * (1 - estimates.min()))

    def alone(self, outcome: int) -> Intervals:
        """From each member's own counts and a flat prior."""
        own = self.counts[:, outcome] + 1
        total = self.trials + len(self.outcomes)
        return Intervals(own / total, beta_quantile(own[:, None], (total - own)[:, None], CENTRAL_95))

    def helped(self, outcome: int) -> Intervals:
        """Given every member's counts. Members with equal counts are worked out once."""
        pairs = np.column_stack([self.counts[:, outcome], self.trials])
        distinct, which = np.unique(pairs, axis=0, return_inverse=True)
        ends = self.posterior.member_events(outcome, *distinct.T).quantiles(CENTRAL_95)
        return Intervals(self.posterior.member_means[:, outcome], ends[which])

    @cached_property
    def mean_intervals(self) -> Floats:
        """Of the group's mean, by [outcome, end]."""
        return self.posterior.mean_events.quantiles(CENTRAL_95)

    @cached_property
    def new_intervals(self) -> Floats:
        """Of one more member's true probabilities, by [outcome, end]."""
        return self.posterior.new_events.quantiles(CENTRAL_95)


@by_identity(32)
def _analysis_of(group: CompiledGroup) -> GroupAnalysis:
    return GroupAnalysis(group.members, group.outcomes, group.counts)


def analyse_group(scenario: Scenario, name: str) -> GroupAnalysis:
    return _analysis_of(compile_group(scenario, name))

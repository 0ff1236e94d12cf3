"""A belief after its observations: its means, its credible intervals and its expectation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.stretches import Stretches
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions.beta_mixture import BetaMixtures
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.core.numbers import Floats, is_best
from sodesk.results.figures import NoFigure
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario

UNNAMED_GROUP = "other"
_DRAWN_COMPONENTS = 6
"""Of a belief that may have changed, in the picture of a simplex. Each takes a millisecond or two."""
_PAYOFF_COMPONENTS = 24
"""The same on a page that shows its expected payoff, which is then right to about three digits of its standard deviation."""


@dataclass(frozen=True, eq=False)
class BeliefAnalysis:
    """A belief after some counts, about its own outcomes or about groups of them.

    `prior`, `seen` and `revealed` are about the belief's own outcomes. Everything else is about `outcomes`.
    """

    outcomes: tuple[str, ...]
    prior: Belief
    seen: Floats
    """The counts of the belief's own outcomes."""
    values: Floats | None = None
    revealed: Floats | None = None
    """The hidden die's true probabilities they are revealed."""
    groups: Floats | None = None
    """`members`, if the outcomes have been grouped or reordered."""
    stretches: Stretches | None = None
    """The belief, if its true probabilities may have changed. It is about its own outcomes."""

    def after(self, compiled: CompiledBelief, entries: int) -> "BeliefAnalysis":
        """As it was after so many entries of the belief that it is about."""
        if entries == compiled.entries:
            return self
        stretches = compiled.changes.after(entries) if compiled.changes else None
        return replace(self, seen=compiled.after(entries).counts, stretches=stretches)

    def unobserved(self) -> "BeliefAnalysis":
        """The same figures for the prior."""
        return replace(self, seen=np.zeros_like(self.seen), stretches=None)

    def grouped(self, names: Sequence[str]) -> "BeliefAnalysis":
        """Outcomes that are given one name become one outcome, and so do all those that are given none."""
        named = dict(enumerate(names))
        given = [named.get(i) or UNNAMED_GROUP for i in range(len(self.outcomes))]
        distinct = tuple(dict.fromkeys(given))
        if len(distinct) < 2:
            return self
        groups = np.array([[name == group for name in given] for group in distinct], dtype=float)
        return replace(self, outcomes=distinct, values=None, groups=groups)

    def like(self, model: "BeliefAnalysis", own: Sequence[str]) -> "BeliefAnalysis":
        """Ordered and grouped as `model`, whose own outcomes are `own`. They match by name, or else by position."""
        if len(own) != len(self.outcomes):
            raise NoFigure("beliefs can be compared only if they have as many outcomes")
        groups = model.members
        if set(own) == set(self.outcomes):
            groups = groups[:, [own.index(name) for name in self.outcomes]]
        return replace(self, outcomes=model.outcomes, groups=groups)

    @property
    def members(self) -> Floats:
        """Shape (outcomes, own outcomes). Each row marks those that make up one of `outcomes`."""
        return np.eye(len(self.seen)) if self.groups is None else self.groups

    def _by_group(self, own: Floats) -> Floats:
        return own if self.groups is None else self.groups @ own

    @cached_property
    def colours(self) -> list[int]:
        """Each group's first member, whose colour it takes."""
        return list(self.members.argmax(axis=1).tolist())

    @property
    def trials(self) -> float:
        """The number of observations."""
        return float(self.seen.sum())

    @cached_property
    def counts(self) -> Floats:
        return self._by_group(self.seen)

    @cached_property
    def belief(self) -> Belief:
        """The posterior."""
        belief = self.stretches.belief if self.stretches else self.prior.updated(self.seen)
        return belief if self.groups is None else belief.grouped(self.groups)

    @cached_property
    def drawn(self) -> tuple[Belief, Floats]:
        """A prior and counts that give the posterior, for the picture of a simplex, which glides through counts."""
        if self.stretches:
            return self.stretches.mixture(_DRAWN_COMPONENTS), np.zeros_like(self.seen)
        return self.prior, self.seen

    @cached_property
    def frequencies(self) -> Floats | None:
        """k/m, if anything has been observed."""
        return self.counts / self.trials if self.trials else None

    @property
    def truth(self) -> Floats | None:
        """The true probabilities, if they have been revealed."""
        return None if self.revealed is None else self._by_group(self.revealed)

    @cached_property
    def _beta_mixtures(self) -> BetaMixtures | None:
        """The `events` as arrays, where the probabilities may have changed under a Dirichlet prior."""
        return self.stretches.events(self.members) if self.stretches else None

    @cached_property
    def events(self) -> list[Distribution]:
        """By outcome, the distribution of its true probability."""
        if self._beta_mixtures:
            return list(map(self._beta_mixtures.distribution, range(len(self.outcomes))))
        if self.stretches:
            return list(map(self.stretches.belief.expectation, self.members))
        return [self.belief.event(i) for i in range(len(self.outcomes))]

    @cached_property
    def intervals(self) -> Floats:
        """Shape (outcomes, 2): the ends of each central 95% credible interval."""
        if self._beta_mixtures:
            return self._beta_mixtures.quantiles(CENTRAL_95)
        return np.array([event.quantile(CENTRAL_95) for event in self.events])

    @cached_property
    def widths(self) -> Floats:
        """By outcome, of its interval."""
        return np.diff(self.intervals).ravel()

    @cached_property
    def thorough_intervals(self) -> Floats:
        """The `intervals` of a sampled belief, to more digits than a page shows."""
        if self.stretches or not self.belief.is_sampled:
            return self.intervals
        belief = self.belief.thorough
        return np.array([belief.event(i).quantile(CENTRAL_95) for i in range(belief.size)])

    @property
    def error(self) -> float:
        """A bound on what quadrature or sampling leaves in any outcome's estimate."""
        if self.belief.is_mixture:  # whose weights are in error too
            return self.belief.error * float(self.belief.mean.max())
        return self.belief.components[0].mean_error

    @cached_property
    def expectation(self) -> Distribution | None:
        """The distribution of the true mean value of a trial, if the outcomes have values."""
        if self.values is None:
            return None
        if self.stretches and len(np.unique(self.values)) > 2:
            return self.stretches.mixture(_PAYOFF_COMPONENTS).expectation(self.values)
        return self.belief.expectation(self.values)

    @cached_property
    def expectation_interval(self) -> Floats:
        return self.expectation.quantile(CENTRAL_95) if self.expectation else np.empty(0)

    def error_of(self, values: Sequence[float] | Floats) -> float:
        """What sampling may leave in the mean of some values, which are by outcome."""
        return self.belief.expectation_error(np.asarray(values)) if self.prior.is_sampled else 0.0

    @property
    def expectation_error(self) -> float:
        """What sampling may leave in the mean of the `expectation`."""
        return 0.0 if self.values is None else self.error_of(self.values)

    @property
    def mean_errors(self) -> Floats | None:
        """By outcome, if the estimates are sampled."""
        return self.belief.mean_errors if self.belief.is_sampled else None

    @property
    def focus(self) -> int:
        """The outcome that a verdict speaks of: the first of two, or else the most probable."""
        return 0 if len(self.outcomes) == 2 else int(is_best(self.belief.mean, self.mean_errors).argmax())


_shared_analysis = by_identity(256)(BeliefAnalysis)


def analysis_of(compiled: CompiledBelief) -> BeliefAnalysis:
    """Cached by its small parts, so that the cache keeps no long list of observations alive."""
    revealed = compiled.secret if compiled.revealed else None
    stretches = compiled.changes.now if compiled.changes else None
    return _shared_analysis(
        compiled.outcomes, compiled.prior, compiled.counts, compiled.values, revealed, stretches=stretches
    )


def analyse_belief(scenario: Scenario, name: str) -> BeliefAnalysis:
    return analysis_of(compile_belief(scenario, name))


def analyse_groups(scenario: Scenario, name: str, groups: Mapping[str, str]) -> BeliefAnalysis:
    """`groups` gives some of the outcomes the name of a group. Two outcomes are never grouped."""
    analysis = analyse_belief(scenario, name)
    names = tuple(groups.get(outcome, "") for outcome in analysis.outcomes)
    return _grouped(analysis, names) if any(names) and len(names) > 2 else analysis


_grouped = by_identity(16)(BeliefAnalysis.grouped)

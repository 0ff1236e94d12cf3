"""The evidence on whether a belief's probabilities are the fair ones, and on whether they have changed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs import significance
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.change import one_change
from sodesk.core.beliefs.components import Component, log_rising
from sodesk.core.beliefs.record import Record, checkpoints
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.numbers import TINY, Estimate, Floats, is_best
from sodesk.scenario.beliefs.compile import SUM_TOLERANCE, CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.formulas import variables_of

_LIVE_CELLS = 60_000
_REPORT_CELLS = 20_000_000
"""Counts that may be drawn for a p-value: on a page that follows each observation, and in the JSON."""
_RUNNING_POINTS = 300
_STRENGTHS = 80
_STRONGEST = 100
"""The priors that are tried count as up to so many times the trials. By then the Bayes factor has come back to 1."""
_LIVE_GAP_WORK = 250_000
"""Gaps times the cost of a likelihood, for the remark on a change. With more, only evenly spaced gaps are tried."""
_FEWEST_GAPS = 20


class LogFactors(NamedTuple):
    """The logarithm of the Bayes factor, along a number of trials."""

    trials: Floats
    logs: Floats


@dataclass(frozen=True, eq=False)
class Fairness:
    """The prior against the probabilities `null`. It takes them to hold still, whatever the belief's `change`."""

    prior: Belief
    null: Floats
    record: Record

    @property
    def counts(self) -> Floats:
        return self.record.counts

    @property
    def trials(self) -> float:
        return float(self.counts.sum())

    def log_factors(self, counts: Floats) -> Floats:
        """log P(counts | prior) / P(counts | null), by [*batch]. It is infinite where either rules them out."""
        with np.errstate(invalid="ignore"):
            under_null = scipy.special.xlogy(counts, self.null).sum(axis=-1)
            return np.asarray(self.prior.log_marginal_likelihood(counts) - under_null)

    @cached_property
    def log_factor(self) -> float:
        return float(self.log_factors(self.counts))

    @property
    def sampling_error(self) -> float:
        """A bound on what a sampled prior leaves in `log_factor`, and so in the factor as a share of itself."""
        return max(component.log_likelihood_error(self.counts) for component in self.prior.components)

    @cached_property
    def running(self) -> LogFactors:
        """As the entries came in."""
        points = _RUNNING_POINTS if self.prior.has_closed_form else _STRENGTHS
        counts = self.record.counts_after(checkpoints(self.record.entries, points))
        return LogFactors(counts.sum(axis=1), self.log_factors(counts))

    @cached_property
    def by_strength(self) -> LogFactors:
        """Under the priors Dirichlet(A null), which are centred on fair and count as A trials."""
        own = self.centred_strength or 1
        strengths = np.geomspace(min(own, 1), max(own, _STRONGEST * max(self.trials, 10)), _STRENGTHS)
        seen = self.counts > 0
        with np.errstate(all="ignore"):
            rising = log_rising(np.outer(strengths, self.null[seen]), self.counts[seen]).sum(axis=1)
            logs = rising - log_rising(strengths, self.trials) - self.counts[seen] @ np.log(self.null[seen])
        return LogFactors(strengths, logs if self.null[seen].all() else np.full(_STRENGTHS, np.inf))

    @property
    def centred_strength(self) -> float | None:
        """The prior's own A, if it is one of those in `by_strength`."""
        dirichlet = self.prior.dirichlet
        return dirichlet.concentration if dirichlet and self._is_null(dirichlet.mean) else None

    @cached_property
    def by_outcome(self) -> Floats:
        """The log Bayes factor of "only this outcome is off", with a flat prior on its probability, against fair."""
        special = scipy.special
        others = self.trials - self.counts
        under_null = special.xlogy(self.counts, self.null) + special.xlog1py(others, -self.null)
        return np.asarray(special.betaln(self.counts + 1, others + 1) - under_null)

    @property
    def log_factor_of_one_outcome(self) -> float:
        """Of "one outcome is off, and it may be any", against fair."""
        return float(np.logaddexp.reduce(self.by_outcome) - np.log(len(self.null)))

    @cached_property
    def suspect(self) -> int:
        """The outcome whose count is least likely to stray so far, by its likelihood ratio. Of two, the first, as in pictures."""
        expected = self.trials * self.null
        is_ruled_out = (self.counts > 0) & (self.null == 0)
        if is_ruled_out.any():
            return int(is_ruled_out.argmax())
        if len(self.null) == 2:
            return 0
        entropy = scipy.special.rel_entr
        surprise = entropy(self.counts, expected) + entropy(self.trials - self.counts, self.trials - expected)
        return int(is_best(surprise.clip(0)).argmax())

    def p_value(self, is_live: bool = True) -> Estimate | None:
        if not self.trials:
            return None
        return significance.p_value(self.counts, self.null, _LIVE_CELLS if is_live else _REPORT_CELLS)

    @cached_property
    def confidence_intervals(self) -> Floats:
        return significance.confidence_intervals(self.counts)

    def _is_null(self, probabilities: Floats) -> bool:
        return bool(np.allclose(probabilities, self.null, rtol=SUM_TOLERANCE, atol=0))

    def is_fair(self, component: Component) -> bool:
        return component.is_point_mass and self._is_null(component.mean)

    @cached_property
    def probability_fair(self) -> float | None:
        """The posterior probability of exactly fair, if the prior gives that any."""
        fair = [self.is_fair(each) for each in self.prior.components]
        return float(self.prior.weights_after(self.counts)[fair].sum()) if any(fair) else None


_shared_fairness = by_identity(16)(Fairness)


def fairness_of(compiled: CompiledBelief) -> Fairness:
    return _shared_fairness(compiled.prior, compiled.fair, compiled.record)


class ComponentWeights(NamedTuple):
    """Of each component of a mixture as it is written, including any of weight 0."""

    before: Floats
    now: Floats


def component_weights(scenario: Scenario, name: str) -> ComponentWeights | None:
    """None unless the prior is a mixture whose probabilities hold still."""
    compiled = compile_belief(scenario, name)
    mixture = scenario.beliefs[name].mixture
    if mixture is None or compiled.change:
        return None
    given = variables_of(scenario).numbers([each.weight for each in mixture], ("beliefs", name))
    now = np.zeros(len(given))
    now[given > 0] = compiled.prior.weights_after(compiled.counts)
    return ComponentWeights(given / given.sum(), now)


class Shift(NamedTuple):
    """The likeliest place for a single change."""

    log_bayes_factor: float
    entries: int
    """Before it."""
    before: Floats
    after: Floats
    """The counts on each side."""

    @property
    def p_value(self) -> float:
        """Of Pearson's test that the two sides are alike, as if the place had been chosen beforehand."""
        counts = np.array([self.before, self.after])
        counts = counts[:, counts.any(axis=0)]
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        statistic = ((counts - expected) ** 2 / expected.clip(TINY)).sum()
        return float(scipy.special.chdtrc(max(counts.shape[1] - 1, 1), statistic))


@by_identity(16)
def shift_of(prior: Belief, record: Record) -> Shift | None:
    """Quick enough for each observation. Where that rules out trying every gap, evenly spaced ones are tried.

    None is tried within a tally, whose order says nothing of time.
    """
    if record.entries < 2:
        return None
    stops = record.tally_stops
    gaps = max(_LIVE_GAP_WORK // prior.cost, _FEWEST_GAPS)
    if len(stops) > gaps:
        stops = stops[np.linspace(0, len(stops) - 1, gaps).round().astype(int)]
    found = one_change(prior, record if len(stops) > record.entries else record.batched(stops))
    if found is None:
        return None
    entries = int(stops[found.after])
    before = record.between(0, entries).counts
    return Shift(found.log_bayes_factor, entries, before, record.counts - before)

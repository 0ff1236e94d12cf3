"""Several beliefs on one measure: their differences and ratios, which is best, and what picking each would lose."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import CENTRAL_95, Distribution
from sodesk.core.distributions.ratio import ratio_quantiles
from sodesk.core.numbers import TIE, Estimate, Floats, is_best
from sodesk.results.beliefs.belief import BeliefAnalysis, analyse_belief
from sodesk.scenario.models import Belief, Scenario

MeasureKind = Literal["probability", "payoff", "average outcome"]


@by_identity(1024)
def _expectation(analysis: BeliefAnalysis, values: tuple[float, ...]) -> Distribution:
    return analysis.belief.expectation(np.array(values))


def _faces(belief: Belief) -> tuple[float, ...] | None:
    """Its outcomes as numbers, if they all are."""
    try:
        faces = tuple(map(float, belief.outcomes))
    except ValueError:
        return None
    return faces if all(abs(face) < limits.MAGNITUDE for face in faces) else None


class Measure(NamedTuple):
    """What beliefs are compared on: the true mean of a number that each outcome has."""

    kind: MeasureKind
    event: tuple[str, ...] = ()
    """The outcomes whose probability it is."""

    def fits(self, belief: Belief, model: Belief) -> bool:
        """Whether a belief has it. One with no payoffs takes those of `model`, if their outcomes are the same."""
        if self.kind == "probability":
            return set(self.event) <= set(belief.outcomes)
        if self.kind == "average outcome":
            return _faces(belief) is not None
        return belief.values is not None or (
            model.values is not None and set(belief.outcomes) == set(model.outcomes)
        )

    def _values(self, scenario: Scenario, name: str, model: str) -> tuple[float, ...]:
        """By outcome, for a belief that it fits."""
        analysis = analyse_belief(scenario, name)
        values = _faces(scenario.beliefs[name]) if self.kind == "average outcome" else None
        if self.kind == "probability":
            values = tuple(float(outcome in self.event) for outcome in analysis.outcomes)
        if values is None:
            source = analysis if analysis.values is not None else analyse_belief(scenario, model)
            assert source.values is not None
            value_of = dict(zip(source.outcomes, source.values.tolist(), strict=True))
            values = tuple(value_of[outcome] for outcome in analysis.outcomes)
        return values

    def distribution(self, scenario: Scenario, name: str, model: str) -> Distribution:
        return _expectation(analyse_belief(scenario, name), self._values(scenario, name, model))

    def error(self, scenario: Scenario, name: str, model: str) -> float:
        """What sampling may leave in the mean of the `distribution`."""
        return analyse_belief(scenario, name).error_of(self._values(scenario, name, model))


@dataclass(frozen=True, eq=False)
class Contrast:
    """One quantity against a baseline, of which it is independent."""

    own: Distribution
    baseline: Distribution

    @cached_property
    def difference(self) -> Distribution:
        """A convolution works on tables, and the baseline has one already, where its negative would need another."""
        is_convolution = not (len(self.own.atoms) or len(self.baseline.atoms))
        return calculus.subtract(self.own, self.baseline.table if is_convolution else self.baseline)

    @property
    def mean_difference(self) -> float:
        means = np.array([self.own.mean, self.baseline.mean])
        return 0.0 if is_best(means).all() else self.own.mean - self.baseline.mean

    @cached_property
    def difference_interval(self) -> Floats:
        return self.difference.quantile(CENTRAL_95)

    @cached_property
    def ratio(self) -> Floats | None:
        """Its median, and then the ends of its 95% credible interval. A ratio often has no mean."""
        return ratio_quantiles(self.own, self.baseline, (0.5, *CENTRAL_95))


contrast = by_identity(64)(Contrast)


@by_identity(1024)
def interval_of(distribution: Distribution) -> Floats:
    return distribution.quantile(CENTRAL_95)


@by_identity(1024)
def _negated(distribution: Distribution) -> Distribution:
    return distribution.affine(-1, 0)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The beliefs are taken as independent."""

    distributions: tuple[Distribution, ...]
    seeks_lowest: bool
    error: float = 0.0
    """The most that sampling may leave in one of their means."""

    @cached_property
    def _scores(self) -> list[Distribution]:
        """Higher is better."""
        return [_negated(each) if self.seeks_lowest else each for each in self.distributions]

    @cached_property
    def _means(self) -> Floats:
        return np.array([-each.mean if self.seeks_lowest else each.mean for each in self.distributions])

    @cached_property
    def chances(self) -> list[Estimate]:
        """Of being the best, with ties shared."""
        return calculus.probability_best(self._scores)

    @cached_property
    def picks(self) -> list[int]:
        """Those with the best mean, and so the least expected loss, as far as sampling can tell."""
        return list(np.flatnonzero(is_best(self._means, self.error or None)).tolist())

    @property
    def best_rival(self) -> int:
        """Of all but the first, the one with the best mean."""
        return 1 + int(self._means[1:].argmax())

    @cached_property
    def losses(self) -> list[Estimate]:
        """E[best - own]: by how much each falls short of the one that is truly best, on average."""
        top = float(self._means.max())
        least = calculus.expected_gain(self._scores, top)
        error = least.error + TIE * abs(top) if least.value else least.error
        error += 2 * self.error
        return [Estimate(max(least.value, 0) + (top - mean), error) for mean in self._means.tolist()]


compare = by_identity(8)(Comparison)

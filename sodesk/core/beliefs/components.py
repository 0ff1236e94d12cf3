"""The components that a belief is mixed from: Dirichlet, point mass and interval. One more is in `constrained`.

Each is a distribution over the true probabilities p of some outcomes. Equation numbers are those of Myers (1992).
Counts have the shape [*batch, outcome].
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import scipy
from numpy.typing import ArrayLike

from sodesk.core.beliefs.record import Record
from sodesk.core.beliefs.shifts import SCRAMBLES
from sodesk.core.cache import by_value, cached_property
from sodesk.core.distributions.dirichlet_mean import dirichlet_mean
from sodesk.core.distributions.distribution import Distribution, TabulatedDistribution, point
from sodesk.core.distributions.shares import ShareTable
from sodesk.core.distributions.truncated_beta import BetaKernel, TruncatedBeta
from sodesk.core.numbers import Floats, as_columns, mean_of

_STIRLING_FROM = 1e4
"""Above this, the first term that `log_rising` leaves out of Stirling's series, 1 / (360 a^3), is below 3e-15."""
_QUADRATURE_COST = 2000
"""The time of one prediction by an interval, in steps of the fold."""


def log_rising(a: ArrayLike, k: ArrayLike) -> Floats:
    """log(a (a + 1) ... (a + k - 1)) = log Gamma(a + k) - log Gamma(a). The arguments broadcast.

    For a large a the two terms would cancel, so the difference of their Stirling series is used.
    """
    a = np.asarray(a, dtype=float)
    k = np.asarray(k, dtype=float)
    end = a + k
    direct = scipy.special.gammaln(end) - scipy.special.gammaln(a)
    if not (a > _STIRLING_FROM).any():
        return np.asarray(direct)
    stirling = (a - 0.5) * np.log1p(k / a) + k * (np.log(end) - 1) - k / (12 * a * end)
    return np.asarray(np.where(a > _STIRLING_FROM, stirling, direct))


class Component(ABC):
    """What the rest of the program may ask of a component, whichever kind it is."""

    is_point_mass: ClassVar[bool] = False
    has_closed_form: ClassVar[bool] = True
    """Whether its likelihoods and moments come from formulas. If not, each takes a quadrature."""

    @property
    def is_sampled(self) -> bool:
        """Whether that quadrature is a sample."""
        return False

    @property
    def error(self) -> float:
        """A bound on the quadrature's error in a predicted probability, as a share of it, beyond rounding."""
        return 0.0

    @property
    def mean_error(self) -> float:
        """A bound on that in any outcome's `mean`, as a probability."""
        return self.error

    @property
    def cost(self) -> int:
        """The time of one quadrature, in steps of the fold."""
        return _QUADRATURE_COST

    @property
    def rough(self) -> "Component":
        """A copy that may be quicker, and is accurate enough for a picture or for one point of a simulation."""
        return self

    @property
    def thorough(self) -> "Component":
        """A copy that may be slower, whose intervals hold to more digits than a page shows."""
        return self

    @property
    def dirichlet(self) -> "Dirichlet | None":
        """Itself if it is a Dirichlet distribution, for the algorithms that have a shortcut for one."""
        return None

    @property
    def concentration(self) -> float | None:
        """The A for which it is Dirichlet(A * mean): infinite for a point mass, and None if there is no such A."""
        return None

    @property
    @abstractmethod
    def mean(self) -> Floats:
        """E[p], by outcome."""

    @abstractmethod
    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        """log E[prod p^counts], by [*batch]: the log probability of one particular sequence with these counts."""

    def shifts(self, counts: Floats) -> Floats:
        """What sampling leaves in the `predictive`, by [*batch, outcome, scramble]: see `shifts.py`."""
        return np.zeros((*counts.shape, SCRAMBLES))

    def log_likelihood_error(self, counts: Floats) -> float:
        """A bound on the quadrature's error in that, for one row of counts."""
        return self.error

    @property
    def weight_error(self) -> float:
        """A bound on that in its weight in a mixture, as a share of it. The weight is a likelihood too."""
        return self.error

    def log_running_likelihoods(self, record: Record, seen: Floats) -> Floats:
        """log P(the record's first entries | seen), by [entry, row of `seen`], for one entry, two, and so on.

        A row of `seen` that is minus the counts of the first few entries leaves those out.
        """
        running = record.counts_after(np.arange(record.entries + 1))
        logs = self.log_marginal_likelihood((running[:, None] + seen).clip(0))
        return np.asarray(logs[1:] - logs[0])

    @abstractmethod
    def predictive(self, counts: Floats) -> Floats:
        """E[p | counts], by [*batch, outcome]: each outcome's probability on the next trial."""

    @abstractmethod
    def updated(self, counts: Floats) -> "Component":
        """The posterior after one row of counts: eq. 19."""

    @abstractmethod
    def grouped(self, members: Floats) -> "Component":
        """The distribution over unions of the outcomes: eq. 5. `members` is 0 or 1, by [union, outcome]."""

    @abstractmethod
    def expectation(self, values: Floats) -> Distribution:
        """The distribution of p.V, for a value of each outcome: eq. 9."""

    @property
    def support(self) -> Floats:
        """The least and the most that each true probability can be, by [outcome, end]."""
        events = map(self.expectation, np.eye(len(self.mean)))
        return np.array([[event.low, event.high] for event in events])

    @abstractmethod
    def draw(self, uniform: Floats, cells: int) -> Floats:
        """Turn uniform numbers, by [outcome but the last, draw], into true probabilities, by [outcome, draw].

        Distribution functions are inverted through tables of about `cells` cells.
        """


class Density(Component):
    """A component that can be pictured on the simplex."""

    @property
    @abstractmethod
    def is_flat(self) -> bool:
        """Whether it is the same wherever it is not 0."""

    @property
    @abstractmethod
    def strength(self) -> float:
        """About how many trials it counts as, which says how narrow its peak can be."""

    @property
    def faces(self) -> Floats | None:
        """By [face, outcome], if it has bounds of its own: it is 0 unless faces @ p >= 0."""
        return None

    @abstractmethod
    def log_density(self, p: Iterable[Floats]) -> Floats:
        """Per unit of the first n - 1 probabilities, given an array of probabilities for each outcome."""


@dataclass(frozen=True, eq=False)
class Dirichlet(Density):
    """The density proportional to prod p^(weights - 1).

    For `log_marginal_likelihood` and `predictive`, the weights may be a batch that broadcasts against the counts.
    """

    weights: Floats

    @property
    def dirichlet(self) -> "Dirichlet":
        return self

    @property
    def concentration(self) -> float:
        return float(self.weights.sum())

    @property
    def strength(self) -> float:
        return self.concentration

    @property
    def is_flat(self) -> bool:
        return bool((self.weights == 1).all())

    @property
    def mean(self) -> Floats:
        return np.asarray(self.weights / self.weights.sum())

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        """Pólya's urn: the product of the rising factorials a_i^(k_i), over sum(a)^(sum k)."""
        numerator = log_rising(self.weights, counts).sum(axis=-1)
        return np.asarray(numerator - log_rising(self.weights.sum(axis=-1), counts.sum(axis=-1)))

    def log_running_likelihoods(self, record: Record, seen: Floats) -> Floats:
        """Pólya's urn again, one row of the record at a time, which costs the same for any number of outcomes."""
        total = (np.cumsum(record.count) - record.count)[:, None] + seen.sum(axis=1)
        is_left_out = total < 0
        total += self.concentration
        own = seen.T[record.outcome] + record.earlier[:, None]
        own += self.weights[record.outcome, None]
        own[is_left_out] = total[is_left_out] = 1
        if (record.count == 1).all():
            return record.summed_by_entry(np.log(own / total))
        counts = record.count[:, None]
        return record.summed_by_entry(log_rising(own, counts) - log_rising(total, counts))

    def predictive(self, counts: Floats) -> Floats:
        """(a + k) / sum(a + k), which is (k + 1) / (m + n) under the flat prior: eq. 22."""
        weights = self.weights + counts
        return np.asarray(weights / weights.sum(axis=-1, keepdims=True))

    def updated(self, counts: Floats) -> "Dirichlet":
        return Dirichlet(self.weights + counts)

    def grouped(self, members: Floats) -> "Dirichlet":
        return Dirichlet(members @ self.weights)

    def expectation(self, values: Floats) -> Distribution:
        return dirichlet_mean(self.weights, values)

    def draw(self, uniform: Floats, cells: int) -> Floats:
        """Stick breaking: outcome i takes a share of what is left, distributed as Beta(a_i, sum of the later a)."""
        result = np.ones((len(self.weights), uniform.shape[1]))
        for i, (table, row) in enumerate(zip(self._share_tables(cells), uniform, strict=True)):
            share = table.draw(row)
            result[i + 1] = result[i] * (1 - share)
            result[i] *= share
        return result

    def _share_tables(self, cells: int) -> list[ShareTable]:
        if cells not in self._tables:
            weight_after = np.cumsum(self.weights[:0:-1])[::-1]
            pairs = zip(self.weights[:-1].tolist(), weight_after.tolist(), strict=True)
            self._tables[cells] = [_beta_table(own, later, cells) for own, later in pairs]
        return self._tables[cells]

    @cached_property
    def _tables(self) -> dict[int, list[ShareTable]]:
        """By their cells. A sample of many beliefs needs more tables at once than the shared cache holds."""
        return {}

    def log_density(self, p: Iterable[Floats]) -> Floats:
        """log Gamma(sum a) - sum log Gamma(a) + sum (a - 1) log p.

        The arrays may be whole images, so the sum is taken in place, and keeps their precision.
        """
        gammaln = scipy.special.gammaln
        total: Floats | float = float(gammaln(self.weights.sum()) - gammaln(self.weights).sum())
        for weight, probabilities in zip(self.weights.tolist(), p, strict=True):
            term = np.log(probabilities)
            term *= weight - 1
            term += total
            total = term
        return np.asarray(total)


@by_value(256)
def _beta_table(a: float, b: float, cells: int) -> ShareTable:
    return ShareTable(dirichlet_mean(np.array([b, a]), np.array([0.0, 1.0])).tabulate(cells))


@dataclass(frozen=True, eq=False)
class PointMass(Component):
    """Known probabilities, which no observation moves: a first-order probability."""

    probabilities: Floats
    is_point_mass = True

    @property
    def concentration(self) -> float:
        return math.inf

    @property
    def mean(self) -> Floats:
        return self.probabilities

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        return np.asarray(scipy.special.xlogy(counts, self.probabilities).sum(axis=-1))

    def log_running_likelihoods(self, record: Record, seen: Floats) -> Floats:
        is_left_out = (np.cumsum(record.count) - record.count)[:, None] + seen.sum(axis=1) < 0
        terms = scipy.special.xlogy(record.count, self.probabilities[record.outcome])
        return record.summed_by_entry(np.where(is_left_out, 0, terms[:, None]))

    def predictive(self, counts: Floats) -> Floats:
        return np.broadcast_to(self.probabilities, counts.shape)

    def updated(self, counts: Floats) -> "PointMass":
        return self

    def grouped(self, members: Floats) -> "PointMass":
        return PointMass(members @ self.probabilities)

    def expectation(self, values: Floats) -> Distribution:
        return point(mean_of(values, self.probabilities))

    def draw(self, uniform: Floats, cells: int) -> Floats:
        return as_columns(self.probabilities, uniform.shape[1])


@dataclass(frozen=True, eq=False)
class Interval(Component):
    """The first of two probabilities had a flat prior from `low` to `high`, and then the counts `seen` were observed."""

    low: float
    high: float
    seen: tuple[float, float] = (0.0, 0.0)
    has_closed_form = False

    def _kernel_after(self, counts: Floats) -> BetaKernel:
        return BetaKernel.of(counts + self.seen, self.low, self.high)

    @property
    def _kernel(self) -> BetaKernel:
        return self._kernel_after(np.zeros(2))

    @property
    def mean(self) -> Floats:
        return self.predictive(np.zeros(2))

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        return self._kernel_after(counts).log_integral - self._kernel.log_integral

    def predictive(self, counts: Floats) -> Floats:
        # Each row of counts costs a quadrature, so equal rows share one.
        distinct, which = np.unique(counts.reshape(-1, 2), axis=0, return_inverse=True)
        first = self._kernel_after(distinct).mean[which].reshape(counts.shape[:-1])
        return np.stack([first, 1 - first], axis=-1)

    def updated(self, counts: Floats) -> "Interval":
        return replace(self, seen=(self.seen[0] + float(counts[0]), self.seen[1] + float(counts[1])))

    def grouped(self, members: Floats) -> "Interval":
        """Two outcomes can only keep their order or swap."""
        if members[0, 0]:
            return self
        return Interval(1 - self.high, 1 - self.low, self.seen[::-1])

    def expectation(self, values: Floats) -> Distribution:
        first, second = values.tolist()
        if first == second:
            return point(first)
        return TruncatedBeta(self._kernel, scale=first - second, shift=second)

    def draw(self, uniform: Floats, cells: int) -> Floats:
        first = _interval_table(self.low, self.high, self.seen, cells).draw(uniform[0])
        return np.array([first, 1 - first])


@by_value(64)
def _interval_table(low: float, high: float, seen: tuple[float, float], cells: int) -> TabulatedDistribution:
    return Interval(low, high, seen).expectation(np.array([1.0, 0.0])).tabulate(cells)

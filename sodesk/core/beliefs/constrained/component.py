"""A component whose density is exp(l.p) times the likelihood of what was seen, within some linear bounds."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.components import Density
from sodesk.core.beliefs.constrained import quadrature
from sodesk.core.beliefs.constrained.importance import Proposal
from sodesk.core.beliefs.constrained.kernel import Kernel, Rule
from sodesk.core.beliefs.constrained.marginals import Marginal, table_of
from sodesk.core.beliefs.constrained.nodes import Nodes, means_and_shifts
from sodesk.core.beliefs.constrained.polytope import Sweep
from sodesk.core.beliefs.shifts import SCRAMBLES, error_from
from sodesk.core.cache import by_identity, by_value, cached_property
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.core.progress import checkpoint

_FEW_ROWS = 32
"""More rows of counts than this reweight only a part of a sample."""


class _Effort(NamedTuple):
    """What is spent on some number of outcomes. Sizes are nodes of a Gauss rule, or else points of a sample."""

    size: int
    """Of its own rule."""
    shared_size: int
    """Of the part of that which many rows of counts reweight, and of the rule for each of a few others."""
    row_size: int
    """Of the rule for each of many others."""
    cost: int
    """Of one prediction, in steps of the fold."""
    least_efficiency: float = 0.1
    """Counts may reweight a rule while that leaves this share of its points effective."""
    few_rows: int = _FEW_ROWS
    """More that cannot reweight it get smaller rules, and proposals that are not fitted."""
    cells: int = 0
    """In each panel of a marginal that is integrated."""
    error: float = 0.0
    """A bound on a quadrature's error in a prediction, as a share of it, with room above what closed forms show."""


_LINE = _Effort(96, 96, 96, cost=2500, cells=8192, error=1e-10)
_POLYGON = _Effort(34, 34, 28, cost=12_000, cells=512, error=1e-6)
_ROUGH_POLYGON = _Effort(28, 28, 16, cost=5000, cells=256, error=1e-5)
_SAMPLE = _Effort(2**18, 2**14, 512, cost=30_000, least_efficiency=0.02)
_LARGE_SAMPLE = _SAMPLE._replace(size=2**19)
_ROUGH_SAMPLE = _Effort(2**14, 2**11, 128, cost=5000, few_rows=4)
_MANY_OUTCOMES = 9
"""From so many on, fewer points are effective, and the larger sample is taken."""
_WANTED_ERROR = 0.001
"""In a mean, and in an end of a thorough component's 95% interval."""
_MOST_POINTS = 2**20
"""A sample that misses the wanted error is doubled up to this, which for the most outcomes takes 100 MB."""
_FIRST_MARGINAL_POINTS = 2**16

_LATER_ERROR = 2
"""The error of a prediction after further counts, over that of the mean: they leave fewer points effective."""
_TERMS_AT_ONCE = 2**16
"""Rows times points. More would not fit in the processor's cache."""
_MOST_SHARPENING = 30
"""Counts that multiply the trials by more than this are sure to leave too few points effective."""
_MOST_CONDITIONAL_CELLS = 256


@dataclass(frozen=True, eq=False)
class Constrained(Density):
    """Its outcomes are the kernel's last `size` events: the polytope's own outcomes, or else unions of them.

    Two or three underlying outcomes are integrated by quadrature, and more by importance sampling.
    """

    kernel: Kernel
    """With one row."""
    size: int
    is_rough: bool = False
    is_thorough: bool = False
    given_nodes: Nodes | None = None
    """Its rule, where that follows from another component's."""
    origin: "tuple[Constrained, Floats] | None" = None
    """If it is a posterior, its prior and the counts."""
    has_closed_form = False

    @property
    def _members(self) -> Floats:
        return self.kernel.events[-self.size :]

    @property
    def _is_grouped(self) -> bool:
        return self.size < self.kernel.polytope.size

    @property
    def _effort(self) -> _Effort:
        size = self.kernel.polytope.size
        if size == 2:
            return _LINE
        if size == 3:
            return _ROUGH_POLYGON if self.is_rough else _POLYGON
        if self.is_rough:
            return _ROUGH_SAMPLE
        return _SAMPLE if size < _MANY_OUTCOMES else _LARGE_SAMPLE

    @property
    def is_sampled(self) -> bool:
        return not self._effort.cells

    @property
    def _parts(self) -> int:
        """Of a rule's points, which disagree by its error."""
        return SCRAMBLES if self.is_sampled else 1

    @property
    def cost(self) -> int:
        return self._effort.cost

    @cached_property
    def rough(self) -> "Constrained":
        return self if self.is_rough else replace(self, is_rough=True, given_nodes=None)

    @cached_property
    def thorough(self) -> "Constrained":
        return replace(self, is_thorough=True, given_nodes=self.nodes) if self.is_sampled else self

    def _rule(self, kernel: Kernel, size: int) -> Rule:
        """For a kernel of one row."""
        checkpoint()
        if self.is_sampled:
            return Proposal.guessed(kernel, kernel.likeliest_first).fitted().rule(size)
        return quadrature.gauss_rule(kernel, kernel.polytope.plain_sweep, size)

    def _quick_rule(self, kernel: Kernel, which: int) -> Rule:
        """For a kernel of many rows."""
        if self.is_sampled:
            return Proposal.guessed(kernel, kernel.likeliest_first).one_scramble(self._effort.row_size, which)
        return self._rule(kernel, self._effort.row_size)

    def _nodes_of(self, rule: Rule) -> Nodes:
        log_integrals, weights = rule.normalised()
        return Nodes(float(log_integrals[0]), self._members @ rule.probabilities[0], weights[0])

    def _sample(self, sweep: Sweep, points: int, error_in: Callable[[Nodes], float]) -> Nodes:
        """Of at least so many points, and of more while its error is above the wanted one."""
        proposal = Proposal.guessed(self.kernel, sweep).fitted()
        nodes = self._nodes_of(proposal.rule(points))
        while points < _MOST_POINTS and error_in(nodes) > _WANTED_ERROR:
            points *= 2
            nodes = self._nodes_of(proposal.rule(points))
        return nodes

    @cached_property
    def nodes(self) -> Nodes:
        if self.given_nodes:
            return self.given_nodes
        if self.is_sampled and not self.is_rough:
            return self._sample(self.kernel.likeliest_first, self._effort.size, _error_in_means)
        return self._nodes_of(self._rule(self.kernel, self._effort.size))

    @cached_property
    def _fewer_nodes(self) -> Nodes:
        return self.nodes.thinned(self._effort.shared_size) if self.is_sampled else self.nodes

    @property
    def mean(self) -> Floats:
        return self.nodes.mean

    @cached_property
    def error(self) -> float:
        if not self.is_sampled:
            return self._effort.error
        return _LATER_ERROR * float((error_from(self.nodes.shifts) / self.mean).max())

    @property
    def mean_error(self) -> float:
        return _error_in_means(self.nodes) if self.is_sampled else self.error

    def tilted(self, tilt: Floats) -> "Constrained":
        """Times exp(tilt.p). Its outcomes must not be grouped."""
        return replace(self, kernel=replace(self.kernel, tilt=self.kernel.tilt + tilt), given_nodes=None)

    # Prediction and learning

    def _figures_of(self, rule: Rule) -> Floats:
        """As `_after`, from a rule for each row."""
        log_integrals, weights = rule.normalised()
        rows, outcomes, _ = rule.probabilities.shape
        by_part = rule.probabilities.reshape(rows, outcomes, self._parts, -1).transpose(2, 0, 1, 3)
        part_weights = weights.reshape(rows, self._parts, -1, 1).swapaxes(0, 1)
        sums = (by_part @ part_weights)[..., 0] @ self._members.T
        return np.column_stack([log_integrals - self.nodes.log_integral, means_and_shifts(sums)])

    def _after(self, counts: Floats) -> Floats:
        """By [*batch, figure]: the log marginal likelihood, each outcome's posterior mean, and any shifts of those."""
        found = _remembered_figures(self, counts.astype(float).tobytes())
        return found.reshape(*counts.shape[:-1], found.shape[1])

    def figures_after(self, counts: Floats) -> Floats:
        """As `_after`, for rows of counts.

        Where they can, the counts reweight one rule, so that the figures of different rows agree as probabilities
        must. Each of the other rows gets a rule about its own posterior.
        """
        distinct, which = np.unique(counts, axis=0, return_inverse=True)
        today = np.concatenate([[0], self.mean, self.nodes.shifts.ravel() if self.is_sampled else []])
        found = np.full((len(distinct), len(today)), np.nan)
        nodes = self.nodes if len(distinct) <= _FEW_ROWS else self._fewer_nodes
        points = len(nodes.weights)
        for rows in _in_chunks(distinct.sum(axis=1) < _MOST_SHARPENING * self.strength, points):
            found[rows] = nodes.reweighted(distinct[rows], self._effort.least_efficiency, self._parts)
        is_left = np.isnan(found[:, 0])
        if (len(distinct) if self.is_rough else is_left.sum()) > self._effort.few_rows:
            size = self._effort.row_size
            for chunk, rows in enumerate(_in_chunks(is_left, size if self.is_sampled else points)):
                found[rows] = self._figures_of(self._quick_rule(self.kernel.after(distinct[rows]), chunk))
        else:
            for row in np.flatnonzero(is_left):
                rule = self._rule(self.kernel.after(distinct[[row]]), self._effort.shared_size)
                found[row] = self._figures_of(rule)[0]
        found[~distinct.any(axis=1)] = today
        return found[which.ravel()]

    def log_marginal_likelihood(self, counts: Floats) -> Floats:
        return self._after(counts)[..., 0].copy()

    def log_likelihood_error(self, counts: Floats) -> float:
        """The posterior's own rule gives a second estimate, and the `error` of each rule covers that of its integral."""
        posterior = self.updated(counts)
        second = posterior.nodes.log_integral - self.nodes.log_integral
        return abs(float(self.log_marginal_likelihood(counts)) - second) + self.error + posterior.error

    @cached_property
    def weight_error(self) -> float:
        if self.origin is None:
            return self.error
        prior, counts = self.origin
        earlier = prior.weight_error if prior.origin else 0.0
        return earlier + prior.log_likelihood_error(counts)

    def predictive(self, counts: Floats) -> Floats:
        if not counts.any():
            return np.broadcast_to(self.mean, counts.shape)
        return self._after(counts)[..., 1 : 1 + self.size].copy()

    def shifts(self, counts: Floats) -> Floats:
        if not self.is_sampled:
            return super().shifts(counts)
        shape = (*counts.shape, SCRAMBLES)
        room = _LATER_ERROR if self.kernel.tilt.any() else 1  # the tilt came from a sample too
        if not counts.any():
            return room * np.broadcast_to(self.nodes.shifts, shape)
        return room * self._after(counts)[..., 1 + self.size :].reshape(shape)

    def updated(self, counts: Floats) -> "Constrained":
        return _updated(self, tuple(counts.tolist())) if counts.any() else self

    def grouped(self, members: Floats) -> "Constrained":
        if np.array_equal(members, np.eye(self.size)):
            return self
        counted = self.kernel.powers[0] > 0
        events = np.vstack([self.kernel.events[counted], members @ self._members])
        powers = np.append(self.kernel.powers[0, counted], np.zeros(len(members)))
        return replace(
            self,
            kernel=replace(self.kernel, events=events, powers=powers[None]),
            size=len(members),
            given_nodes=replace(self.nodes, probabilities=members @ self.nodes.probabilities),
        )

    # Distributions of what depends on the true probabilities

    def expectation(self, values: Floats) -> Distribution:
        least = float(values.min())
        span = float(values.max()) - least
        if not span:
            return point(least)
        return _marginal(self, tuple(((values - least) / span).tolist())).affine(span, least)

    def marginal(self, values: Floats) -> Distribution:
        """Of p.values, where they run from 0 to 1. A quadrature takes it as its first coordinate.

        So does a second sample, if a thorough component needs one: its points are then evenly spread along p.values.
        """
        sweep = self.kernel.polytope.sweep(values @ self._members)
        mean = float(values @ self.mean)
        if self.is_sampled:
            nodes = self.nodes
            if self.is_thorough and nodes.interval_error(values) > _WANTED_ERROR:
                nodes = self._sample(sweep, _FIRST_MARGINAL_POINTS, lambda own: own.interval_error(values))
            edges, masses = nodes.cells(values)
            return Marginal(table_of(edges, masses, sweep.ends, mean), sweep.ends)
        edges, masses = quadrature.first_cells(self.kernel, sweep, self._effort.size, self._effort.cells)
        return Marginal(table_of(edges, masses[None], sweep.ends, mean), sweep.kinks)

    @property
    def support(self) -> Floats:
        return np.array([self.kernel.polytope.sweep(members).ends for members in self._members])

    def draw(self, uniform: Floats, cells: int) -> Floats:
        """Past three outcomes there is no table to invert, and the first uniform number picks a point of a sample."""
        if self.size == 2:
            first = _marginal(self, (1.0, 0.0)).quantile(uniform[0])
            return np.array([first, 1 - first])
        if self.is_sampled:
            return self.nodes.pick(uniform[0])
        first = _marginal(self, tuple(self._members[:, 0].tolist())).quantile(uniform[0])
        second = _second_given_first(self.kernel, min(cells, _MOST_CONDITIONAL_CELLS))
        return np.asarray(self._members @ second.draw(first, uniform[1]))

    # Pictures of the simplex

    @property
    def is_flat(self) -> bool:
        return not (self._is_grouped or self.kernel.tilt.any() or self.kernel.powers.any())

    @property
    def strength(self) -> float:
        return float(self.kernel.powers.sum() + np.ptp(self.kernel.tilt)) + self.size

    @cached_property
    def faces(self) -> Floats | None:
        return None if self._is_grouped else self.kernel.polytope.faces @ self._members.T

    def log_density(self, p: Iterable[Floats]) -> Floats:
        """It goes on smoothly past the `faces`. For groups of outcomes, it is that of a blurred histogram."""
        if self._is_grouped:
            return self.nodes.log_histogram(np.array(list(p)))
        kernel = self.kernel
        total: Floats | float = -self.nodes.log_integral
        tilts = (self._members @ kernel.tilt).tolist()
        powers = (self._members @ (kernel.powers[0] @ kernel.events)).tolist()
        for tilt, power, probabilities in zip(tilts, powers, p, strict=True):
            total = total + tilt * probabilities
            if power:
                total += power * np.log(probabilities)
        return np.asarray(total)


def _error_in_means(nodes: Nodes) -> float:
    """With room for that in the tilt, which came from a sample too."""
    return _LATER_ERROR * float(error_from(nodes.shifts).max())


def _in_chunks(is_wanted: Flags, points: int) -> Iterable[Ints]:
    """The indices of the wanted rows, a few at a time. Neighbours are parted, so as not to share an error."""
    rows = np.flatnonzero(is_wanted)
    chunks = math.ceil(len(rows) / max(_TERMS_AT_ONCE // points, 1))
    for start in range(chunks):
        checkpoint()
        yield rows[start::chunks]


@by_value(64)
def _remembered_figures(component: Constrained, counts: bytes) -> Floats:
    """A tree asks for the same counts after each edit of a payoff, and a simulation in each replicate."""
    return component.figures_after(np.frombuffer(counts).reshape(-1, component.size))


@by_identity(512)
def _marginal(component: Constrained, values: tuple[float, ...]) -> Distribution:
    checkpoint()
    return component.marginal(np.array(values))


@by_identity(64)
def _second_given_first(kernel: Kernel, cells: int) -> quadrature.SecondGivenFirst:
    return quadrature.SecondGivenFirst(kernel, kernel.polytope.plain_sweep, cells)


@by_identity(256)
def _updated(component: Constrained, counts: tuple[float, ...]) -> Constrained:
    """Equal counts give the same object, so that its rule is made once."""
    seen = np.array(counts)
    return replace(
        component, kernel=component.kernel.after(seen[None]), given_nodes=None, origin=(component, seen)
    )

"""Check a belief's model, and turn it into a prior and arrays of observations."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, cast

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.change import ChangeFilter
from sodesk.core.beliefs.components import Component, Dirichlet, Interval, PointMass
from sodesk.core.beliefs.record import Record
from sodesk.core.cache import by_name, cached_property
from sodesk.core.numbers import Floats
from sodesk.scenario import models
from sodesk.scenario.beliefs.constraints.compile import ConflictError, constrained
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.variables.formulas import Variables, variables_of

PRIOR_KINDS = ("prior", "known", "interval", "constraints", "mixture")
SUM_TOLERANCE = 1e-6
"""Probabilities that were typed to six decimals add up to 1 within this."""
_NEGATIVE_TOLERANCE = 1e-12
"""What rounding may leave below 0 of a formula such as 1 - p - q."""
_NARROWEST_INTERVAL = 1e-100
"""A narrower one is a point mass, since its variance would soon underflow."""


@dataclass(frozen=True, eq=False)
class CompiledBelief:
    name: str
    outcomes: tuple[str, ...]
    values: Floats | None
    prior: Belief
    record: Record
    secret: Floats | None
    """The hidden die's true probabilities."""
    revealed: bool
    null: Floats | None
    """What "fair" means, if that is stated."""
    change: float | None
    """The probability that the true probabilities are drawn afresh after an entry."""

    @property
    def entries(self) -> int:
        return self.record.entries

    @cached_property
    def fair(self) -> Floats:
        """`null`, or else equal probabilities."""
        return np.full(self.prior.size, 1 / self.prior.size) if self.null is None else self.null

    @property
    def shape(self) -> tuple[str, tuple[str, ...], bool]:
        """All that unfolding needs of it, which no observation changes: its name, its outcomes, and whether it learns."""
        return self.name, self.outcomes, not self.prior.is_known

    def after(self, entries: int) -> "CompiledBelief":
        """With its first observations alone."""
        return replace(self, record=self.record.between(0, entries))

    @property
    def counts(self) -> Floats:
        return self.record.counts

    @cached_property
    def changes(self) -> ChangeFilter | None:
        """None where the true probabilities hold still."""
        return ChangeFilter(self.prior, self.record, self.change) if self.change else None

    @cached_property
    def belief(self) -> Belief:
        return self.changes.now.belief if self.changes else self.prior.updated(self.counts)


def compile_belief(scenario: models.Scenario, name: str) -> CompiledBelief:
    return _compile(name, scenario.beliefs[name], variables_of(scenario))


def check_probabilities(probabilities: Floats, path: Path) -> Floats:
    """Returns them scaled to add up to exactly 1."""
    wrong = probabilities[(probabilities < -_NEGATIVE_TOLERANCE) | (probabilities > 1 + SUM_TOLERANCE)]
    if len(wrong):
        raise Fault(path, f"a probability must be from 0 to 1, not {wrong[0]:g}")
    total = probabilities.sum()
    if abs(total - 1) > SUM_TOLERANCE:
        shows_in_six_digits = abs(total - 1) > 1e-5
        text = f"{total:g}" if shows_in_six_digits else f"1 {total - 1:+.1g}"
        raise Fault(path, f"the probabilities add up to {text}, not 1")
    return np.asarray(probabilities.clip(0) / total)


def by_outcome(given: tuple[float | str, ...], size: int, variables: Variables, path: Path) -> Floats:
    if len(given) != size:
        raise Fault(path, f"it needs one number for each of the {size} outcomes, but has {len(given)}")
    return variables.numbers(given, path)


def _interval(given: tuple[float | str, ...], size: int, variables: Variables, path: Path) -> Component:
    if size != 2:
        raise Fault(path, f"an interval needs exactly two outcomes, but there are {size}")
    ends = variables.numbers(given, path).tolist()
    if len(ends) != 2 or not 0 <= ends[0] <= ends[1] <= 1:
        raise Fault(path, "it should be [low, high], in that order, each from 0 to 1")
    low, high = ends
    return Interval(low, high) if high - low > _NARROWEST_INTERVAL else PointMass(np.array([low, 1 - low]))


def _dirichlet(given: tuple[float | str, ...], size: int, variables: Variables, path: Path) -> Component:
    weights = by_outcome(given, size, variables, path)
    is_wrong = (weights < limits.SMALLEST_WEIGHT) | (weights > limits.COUNT)
    if is_wrong.any():
        i = int(is_wrong.argmax())
        bounds = "above 0" if weights[i] <= 0 else f"from {limits.SMALLEST_WEIGHT:g} to {limits.COUNT:g}"
        raise Fault((*path, i), f"a weight must be {bounds}, not {weights[i]:g}")
    return Dirichlet(weights)


def _probabilities(given: tuple[float | str, ...], size: int, variables: Variables, path: Path) -> Floats:
    return check_probabilities(by_outcome(given, size, variables, path), path)


def _component(model: models.Prior, size: int, variables: Variables, path: Path) -> Component:
    if model.known is not None:
        return PointMass(_probabilities(model.known, size, variables, (*path, "known")))
    if model.interval is not None:
        return _interval(model.interval, size, variables, (*path, "interval"))
    if model.constraints is not None:
        return constrained(model.constraints, size, variables, (*path, "constraints"))
    if model.prior is not None:
        return _dirichlet(model.prior, size, variables, (*path, "prior"))
    return Dirichlet(np.ones(size))


def _check_kind(model: models.Prior, path: Path) -> None:
    model.check_keys(path)
    kinds = [kind for kind in PRIOR_KINDS if getattr(model, kind, None) is not None]
    if len(kinds) > 1:
        raise Fault(path, f"it has both {kinds[0]} and {kinds[1]}; keep one of them")


@by_name
def _prior(path: Path, size: int, variables: Variables, *given: Any) -> Belief:
    """From the values of `PRIOR_KINDS`, so that an observation leaves it the same object."""
    model = models.Belief.model_construct(**dict(zip(PRIOR_KINDS, given, strict=True)))
    if model.mixture is None:
        return Belief.of([_component(model, size, variables, path)], size)
    if len(model.mixture) > limits.COMPONENTS:
        raise Fault((*path, "mixture"), f"a mixture may have at most {limits.COMPONENTS} components")
    components = []
    weights = []
    for i, each in enumerate(model.mixture):
        at = (*path, "mixture", i)
        _check_kind(each, at)
        components.append(_component(each, size, variables, at))
        weights.append(variables.number(each.weight, (*at, "weight")))
        if weights[-1] < 0:
            raise Fault((*at, "weight"), f"a weight cannot be negative, but this is {weights[-1]:g}")
    if not any(weights):
        raise Fault((*path, "mixture"), "a mixture needs a component whose weight is above 0")
    return Belief.of(components, size, weights)


def _record(observations: tuple[models.Observation, ...], outcomes: tuple[str, ...], path: Path) -> Record:
    """An empty batch gets one row, of count 0.

    A long list is mostly single trials, so each stretch of them is looked up at once, with no Python loop.
    """
    names: list[str] = []  # by row
    batch_sizes: dict[int, int] = {}  # by entry
    batch_counts: dict[int, int] = {}  # by row
    for kind, stretch in groupby(observations, type):
        if kind is str:
            names += cast(Iterable[str], stretch)
            continue
        for batch in cast(Iterable[dict[str, int]], stretch):
            entry = len(names) - len(batch_counts) + len(batch_sizes)
            batch_sizes[entry] = len(batch) or 1
            for name, count in batch.items() or ((outcomes[0], 0),):
                batch_counts[len(names)] = min(count, limits.COUNT + 1)
                names.append(name)
    sizes = np.ones(len(observations), np.int64)
    sizes[list(batch_sizes)] = list(batch_sizes.values())
    entries = np.repeat(np.arange(len(observations)), sizes)
    counts = np.ones(len(names), np.int64)
    counts[list(batch_counts)] = list(batch_counts.values())
    index = {outcome: i for i, outcome in enumerate(outcomes)}
    try:
        positions = np.fromiter(map(index.__getitem__, names), np.int64, len(names))
    except KeyError as error:
        name = error.args[0]
        raise Fault((*path, int(entries[names.index(name)])), unknown("outcome", name, outcomes)) from None
    too_many = entries[np.cumsum(counts) > limits.COUNT]
    if len(too_many):
        raise Fault((*path, int(too_many[0])), f"a belief holds at most {limits.COUNT:,} observations")
    return Record(entries, positions, counts.astype(float), len(outcomes))


def _check_outcomes(outcomes: tuple[str, ...], path: Path) -> None:
    if not 2 <= len(outcomes) <= limits.OUTCOMES:
        raise Fault(
            path, f"a belief needs from 2 to {limits.OUTCOMES:,} outcomes, but this has {len(outcomes):,}"
        )
    repeated = first_repeat(outcomes)
    if repeated is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")


@by_name
def record_of(name: str, model: models.Belief) -> Record:
    """A belief's observations without its prior, whose constraints may take long to solve."""
    _check_outcomes(model.outcomes, ("beliefs", name, "outcomes"))
    return _record(model.observations, model.outcomes, ("beliefs", name, "observations"))


def _change(model: models.Belief, variables: Variables, path: Path) -> float | None:
    if model.change is None:
        return None
    chance = variables.number(model.change, path)
    if not 0 <= chance <= 1:
        raise Fault(
            path, f"the chance of a change must be from 0 to 1, or a percentage such as 2%, not {chance:g}"
        )
    return chance


def _check_possible(compiled: CompiledBelief, path: Path) -> None:
    """Blame the first observation that the prior rules out. Only a prior made of point masses can rule out any.

    Where the probabilities may change, each entry need only be possible by itself.
    """
    prior = compiled.prior
    record = compiled.record
    if not prior.is_discrete or prior.log_marginal_likelihood(record.counts) > -np.inf:
        return
    rows = np.flatnonzero(record.count)
    if not compiled.change:
        _, firsts = np.unique(record.outcome[rows], return_index=True)
        rows = rows[np.sort(firsts)]
    allows = np.array([component.mean > 0 for component in prior.components]).T
    possible = np.ones(len(prior.components), dtype=bool)
    last_entry = 0
    for entry, outcome in zip(record.entry[rows].tolist(), record.outcome[rows].tolist(), strict=True):
        is_afresh = compiled.change and entry != last_entry
        possible = allows[outcome] if is_afresh else possible & allows[outcome]
        last_entry = entry
        if not possible.any():
            cause = (
                f"{quote(compiled.outcomes[outcome])} was observed, but the prior says that it is impossible"
            )
            raise Fault((*path, entry), cause)


@by_name
def _compile(name: str, model: models.Belief, variables: Variables) -> CompiledBelief:
    path = ("beliefs", name)
    size = len(model.outcomes)
    _check_kind(model, path)
    _check_outcomes(model.outcomes, (*path, "outcomes"))
    values = None if model.values is None else by_outcome(model.values, size, variables, (*path, "values"))
    try:
        prior = _prior(path, size, variables, *(getattr(model, kind) for kind in PRIOR_KINDS))
    except ConflictError as conflict:
        raise conflict.fault(model) from None
    secret = None
    if model.secret:
        model.secret.check_keys((*path, "secret"))
        secret = _probabilities(model.secret.odds, size, variables, (*path, "secret", "odds"))
    null = None if model.null is None else _probabilities(model.null, size, variables, (*path, "null"))
    compiled = CompiledBelief(
        name=name,
        outcomes=model.outcomes,
        values=values,
        prior=prior,
        record=record_of(name, model),
        null=null,
        change=_change(model, variables, (*path, "change")),
        secret=secret,
        revealed=bool(model.secret and model.secret.revealed),
    )
    _check_possible(compiled, (*path, "observations"))
    return compiled

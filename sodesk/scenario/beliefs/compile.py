"""Compile a belief."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, cast

import numpy as np

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component, Dirichlet, Interval, PointMass
from sodesk.core.numbers import Floats, Ints
from sodesk.scenario import models
from sodesk.scenario.cache import by_name
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.variables.formulas import Variables, variables_of

PRIOR_KINDS = ("prior", "known", "interval", "mixture")
SUM_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class CompiledBelief:
    name: str
    outcomes: tuple[str, ...]
    values: Floats | None
    prior: Belief
    entry: Ints
    """With `outcome` and `count`, one row for each outcome named in each observation."""
    outcome: Ints
    count: Floats
    secret: Floats | None
    """The hidden die's real odds."""
    revealed: bool

    @property
    def entries(self) -> int:
        return int(self.entry[-1]) + 1 if len(self.entry) else 0

    @property
    def shape(self) -> tuple[str, tuple[str, ...], bool]:
        """All that unfolding needs of it, which no observation changes: its name, its outcomes, and whether it learns."""
        return self.name, self.outcomes, not self.prior.is_known

    def after(self, entries: int) -> "CompiledBelief":
        """With its first observations alone."""
        rows = slice(np.searchsorted(self.entry, entries))
        return replace(self, entry=self.entry[rows], outcome=self.outcome[rows], count=self.count[rows])

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.outcome, self.count, len(self.outcomes)).astype(float)

    @cached_property
    def belief(self) -> Belief:
        return self.prior.updated(self.counts)


def compile_belief(scenario: models.Scenario, name: str) -> CompiledBelief:
    return _compile(name, scenario.beliefs[name], variables_of(scenario.variables))


def check_probabilities(chances: Floats, path: Path) -> Floats:
    for chance in chances[(chances < -1e-12) | (chances > 1 + SUM_TOLERANCE)]:
        raise Fault(path, f"a probability must be from 0 to 1, not {chance:g}")
    if abs(chances.sum() - 1) > SUM_TOLERANCE:
        total = f"{chances.sum():g}" if abs(chances.sum() - 1) > 1e-5 else f"1 {chances.sum() - 1:+.1g}"
        raise Fault(path, f"the probabilities add up to {total}, not 1")
    return np.asarray(chances.clip(0) / chances.sum())


def by_outcome(given: tuple[float | str, ...], size: int, variables: Variables, path: Path) -> Floats:
    if len(given) != size:
        raise Fault(path, f"it needs one number for each of the {size} outcomes, but has {len(given)}")
    return variables.numbers(given, path)


def _part(model: models.Prior, size: int, variables: Variables, path: Path) -> Component:
    if model.known is not None:
        path = (*path, "known")
        return PointMass(check_probabilities(by_outcome(model.known, size, variables, path), path))
    if model.interval is not None:
        path = (*path, "interval")
        if size != 2:
            raise Fault(path, f"an interval needs exactly two outcomes, but there are {size}")
        ends = variables.numbers(model.interval, path).tolist()
        if len(ends) != 2 or not 0 <= ends[0] <= ends[1] <= 1:
            raise Fault(path, "it should be [low, high], in that order, each from 0 to 1")
        return Interval(*ends) if ends[1] - ends[0] > 1e-100 else PointMass(np.array([ends[0], 1 - ends[0]]))
    if model.prior is None:
        return Dirichlet(np.ones(size))
    weights = by_outcome(model.prior, size, variables, (*path, "prior"))
    for i in np.flatnonzero((weights < limits.SMALLEST_WEIGHT) | (weights > limits.COUNT)).tolist():
        bounds = "above 0" if weights[i] <= 0 else f"from {limits.SMALLEST_WEIGHT:g} to {limits.COUNT:g}"
        raise Fault((*path, "prior", i), f"a weight must be {bounds}, not {weights[i]:g}")
    return Dirichlet(weights)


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
        return Belief.of([_part(model, size, variables, path)], size)
    if len(model.mixture) > limits.URNS:
        raise Fault((*path, "mixture"), f"a mixture may have at most {limits.URNS} urns")
    parts, weights = [], []
    for i, urn in enumerate(model.mixture):
        at = (*path, "mixture", i)
        _check_kind(urn, at)
        parts.append(_part(urn, size, variables, at))
        weights.append(variables.number(urn.weight, (*at, "weight")))
        if weights[-1] < 0:
            raise Fault((*at, "weight"), f"a weight cannot be negative, but this is {weights[-1]:g}")
    if not any(weights):
        raise Fault((*path, "mixture"), "a mixture needs an urn whose weight is above 0")
    return Belief.of(parts, size, weights)


def _observation_rows(
    observations: tuple[models.Observation, ...], outcomes: tuple[str, ...], path: Path
) -> Ints:
    """Shape (3, rows): the entry, the outcome and the count of each outcome named in each observation.

    A long list is mostly single trials, so each stretch of them is looked up at once, with no Python loop.
    """
    index = {outcome: i for i, outcome in enumerate(outcomes)}
    names: list[str] = []
    batch_sizes: dict[int, int] = {}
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
    table = np.ones((3, len(names)), np.int64)
    table[0] = np.repeat(np.arange(len(observations)), sizes)
    table[2, list(batch_counts)] = list(batch_counts.values())
    try:
        table[1] = np.fromiter(map(index.__getitem__, names), np.int64, len(names))
    except KeyError as error:
        name = error.args[0]
        raise Fault((*path, int(table[0, names.index(name)])), unknown("outcome", name, outcomes)) from None
    for entry in table[0, np.cumsum(table[2]) > limits.COUNT][:1].tolist():
        raise Fault((*path, entry), f"a belief holds at most {limits.COUNT:,} observations")
    return table


@by_name
def _compile(name: str, model: models.Belief, variables: Variables) -> CompiledBelief:
    path, outcomes = ("beliefs", name), model.outcomes
    _check_kind(model, path)
    if not 2 <= len(outcomes) <= limits.OUTCOMES:
        cause = f"a belief needs from 2 to {limits.OUTCOMES:,} outcomes, but this has {len(outcomes):,}"
        raise Fault((*path, "outcomes"), cause)
    if (repeated := first_repeat(outcomes)) is not None:
        raise Fault((*path, "outcomes"), f"{quote(repeated)} is there twice")
    values = (
        None
        if model.values is None
        else by_outcome(model.values, len(outcomes), variables, (*path, "values"))
    )
    prior, secret = (
        _prior(path, len(outcomes), variables, *(getattr(model, kind) for kind in PRIOR_KINDS)),
        None,
    )
    if model.secret:
        model.secret.check_keys((*path, "secret"))
        at = (*path, "secret", "odds")
        secret = check_probabilities(by_outcome(model.secret.odds, len(outcomes), variables, at), at)

    table = _observation_rows(model.observations, outcomes, (*path, "observations"))
    compiled = CompiledBelief(
        name,
        outcomes,
        values,
        prior,
        table[0],
        table[1],
        table[2] * 1.0,
        secret,
        bool(model.secret and model.secret.revealed),
    )
    if prior.log_marginal_likelihood(compiled.counts) == -np.inf:
        seen = np.zeros(len(outcomes))
        for entry, which, count in table.T.tolist():
            if count and not seen[which]:
                seen[which] = 1
                if prior.log_marginal_likelihood(seen) == -np.inf:
                    cause = f"{quote(outcomes[which])} was observed, but this belief holds it impossible"
                    raise Fault((*path, "observations", entry), cause)
    return compiled

"""Compile amounts: each one's prior and measurements, the correlations that link them, and their posteriors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple, cast

import numpy as np

from sodesk.core import limits
from sodesk.core.amounts.amount import Amount, Measurements
from sodesk.core.amounts.families import Family, Normal
from sodesk.core.amounts.joint import JointAmounts, can_hold
from sodesk.core.cache import by_identity, by_name
from sodesk.core.numbers import Floats
from sodesk.scenario import models
from sodesk.scenario.amounts.priors import prior_of
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.models.amounts import Measurement
from sodesk.scenario.references import linked
from sodesk.scenario.variables.formulas import Variables, is_formula_name, variables_of

_MOST_BLAMED = 5
"""Correlations that are tried in turn as the cause of a contradiction, so that it is found quickly."""
_FINEST_ERROR = 1e-11
"""Of the measurements' mean, as a share of the amount's size. A finer one would leave only rounding in the posterior."""


@dataclass(frozen=True, eq=False)
class CompiledAmount:
    name: str
    model: models.Amount
    prior: Family
    ends: tuple[float, ...]
    """Of the range by which it was given, if it was."""
    sure: float
    """The probability of that range, or the default."""
    noise: float | None
    """The standard deviation of one measurement's error."""
    measurements: Measurements | None
    posterior: Amount
    """After its own measurements, and those of the amounts that are correlated with it."""

    @property
    def has_learned(self) -> bool:
        return (self.posterior.mean, self.posterior.sd) != (self.prior.mean, self.prior.sd)


class _Own(NamedTuple):
    """An amount, leaving aside its correlations."""

    name: str
    model: models.Amount
    prior: Family
    ends: tuple[float, ...]
    sure: float
    noise: float | None
    measurements: Measurements | None = None


class Link(NamedTuple):
    """A compiled correlation."""

    name: str
    amounts: tuple[str, ...]
    value: float


class _Block(NamedTuple):
    """Amounts that correlations link, or one that stands alone."""

    amounts: dict[str, CompiledAmount]
    correlation: Floats
    """After the measurements."""


def compile_amount(scenario: models.Scenario, name: str) -> CompiledAmount:
    """Raises Fault. It is the same object until something that bears on it is edited."""
    return _block_of(scenario, name).amounts[name]


def joint_of(scenario: models.Scenario, names: Sequence[str]) -> JointAmounts:
    """The posterior of these amounts together, in this order. Raises Fault."""
    return _joint(tuple(names), tuple(_block_of(scenario, name) for name in names))


def compile_correlation(scenario: models.Scenario, name: str) -> Link:
    """Raises Fault, also if it cannot hold together with the others."""
    link = _link(scenario, name)
    _block_of(scenario, link.amounts[0])
    return link


def _block_of(scenario: models.Scenario, name: str) -> _Block:
    names, correlations = linked(scenario, name)
    links = tuple(_link(scenario, key) for key in correlations)
    for each in names:
        _check_name(scenario, each)
    variables = variables_of(scenario)
    return _block(names[0], tuple(_own(each, scenario.amounts[each], variables) for each in names), links)


def name_holder(scenario: models.Scenario, name: str) -> str | None:
    """What else has this name, among those that an amount may not share one with."""
    if name in scenario.variables:
        return "a variable"
    if name in scenario.beliefs:
        return "a belief"
    return "a study" if any(name in tree.studies for tree in scenario.trees.values()) else None


def _check_name(scenario: models.Scenario, name: str) -> None:
    if holder := name_holder(scenario, name):
        raise Fault(("amounts", name), f"{holder} has the name {quote(name)} too; rename one of them")
    if not is_formula_name(name):
        cause = "formulas use an amount by its name, so that must be letters, digits and _, and begin with a letter"
        raise Fault(("amounts", name), cause)


@by_name
def _own(name: str, model: models.Amount, variables: Variables) -> _Own:
    path = ("amounts", name)
    prior = prior_of(model, variables, path)
    noise = None if model.noise is None else variables.number(model.noise, (*path, "noise"))
    if noise is not None and noise < 1 / limits.MAGNITUDE:
        raise Fault((*path, "noise"), f"a measurement's standard deviation must be above 0, not {noise:g}")
    ends = tuple(variables.numbers(model.between or (), path).tolist())
    own = _Own(name, model, prior, ends, variables.number(model.sure, path), noise)
    if not model.observations:
        return own
    if noise is None:
        raise Fault((*path, "observations"), "measurements need noise: the standard deviation of one's error")
    means, counts = np.transpose(
        [
            _mean_and_count(each, variables, (*path, "observations", i))
            for i, each in enumerate(model.observations)
        ]
    )
    measurements = Measurements(float(np.average(means, weights=counts)), float(counts.sum()), noise)
    size = max(abs(measurements.mean), abs(prior.mean), prior.sd)
    if measurements.standard_error < _FINEST_ERROR * size:
        cause = (
            "measurements this precise leave no doubt about the amount; raise the noise, or use a variable"
        )
        raise Fault((*path, "noise"), cause)
    return own._replace(measurements=measurements)


def _mean_and_count(given: Measurement, variables: Variables, path: Path) -> tuple[float, float]:
    if not isinstance(given, dict):
        return variables.number(given, path), 1
    if given.keys() != {"mean", "count"}:
        raise Fault(path, "it should be a number, or the mean of several, as in { mean = 5.2, count = 3 }")
    count = variables.number(given["count"], (*path, "count"))
    if count % 1 or not 1 <= count <= limits.COUNT:
        raise Fault(
            (*path, "count"), f"it should be a whole number from 1 to {limits.COUNT:,}, not {count:g}"
        )
    return variables.number(given["mean"], (*path, "mean")), count


def _link(scenario: models.Scenario, name: str) -> Link:
    model = scenario.correlations[name]
    path = ("correlations", name)
    for i, amount in enumerate(model.amounts):
        if amount not in scenario.amounts:
            raise Fault((*path, "amounts", i), unknown("amount", amount, scenario.amounts))
        family = scenario.amounts[amount].family
        if family != "normal":
            cause = f"only normal amounts can be correlated, and {quote(amount)} is {family}; make it normal, or leave it out"
            raise Fault((*path, "amounts", i), cause)
    return _checked_link(name, model, variables_of(scenario))


@by_name
def _checked_link(name: str, model: models.Correlation, variables: Variables) -> Link:
    path = ("correlations", name)
    model.check_keys(path)
    count = len(model.amounts)
    if count < 2:
        raise Fault((*path, "amounts"), "a correlation needs two amounts or more")
    repeated = first_repeat(model.amounts)
    if repeated is not None:
        raise Fault((*path, "amounts"), f"{quote(repeated)} is there twice")
    value = variables.number(model.value, (*path, "value"))
    if abs(value) > 1:
        raise Fault((*path, "value"), f"a correlation is from -1 to 1, not {value:g}")
    return Link(name, model.amounts, value)


def prior_correlation(names: Sequence[str], links: Sequence[Link]) -> Floats:
    """By [amount, amount]. A pair that no link names has 0."""
    index = {name: i for i, name in enumerate(names)}
    matrix = np.eye(len(names))
    for link in links:
        members = [index[name] for name in link.amounts]
        matrix[np.ix_(members, members)] = link.value
    np.fill_diagonal(matrix, 1)
    return matrix


def _check_links(names: Sequence[str], links: Sequence[Link]) -> None:
    if len(names) > limits.CORRELATED:
        cause = f"correlations may link at most {limits.CORRELATED} amounts"
        raise Fault(("correlations", links[-1].name, "amounts"), cause)
    given: dict[tuple[str, str], Link] = {}
    for link in links:
        for pair in permutations(link.amounts, 2):
            earlier = given.setdefault(pair, link)
            if earlier.value != link.value:
                cause = f"{quote(earlier.name)} already gives {quote(pair[0])} and {quote(pair[1])} the correlation {earlier.value:g}; keep one of the two"
                raise Fault(("correlations", link.name, "amounts"), cause)
    if not can_hold(prior_correlation(names, links)):
        raise _contradiction(names, links)


def _contradiction(names: Sequence[str], links: Sequence[Link]) -> Fault:
    """Blames the last correlation that another value, to two decimals, would let hold."""
    for blamed in reversed(links[-_MOST_BLAMED:]):
        others = [link for link in links if link is not blamed]
        possible = [
            value
            for value in np.arange(-100, 101) / 100
            if can_hold(prior_correlation(names, [*others, blamed._replace(value=value)]))
        ]
        if possible:
            cause = f"no amounts can have the correlation {blamed.value:g} here"
            if others:
                cause += f" together with {', '.join(quote(link.name) for link in others)}, and 0 for any pair that is not given"
            advice = f"type a value from {possible[0]:g} to {possible[-1]:g}"
            return Fault(("correlations", blamed.name, "value"), f"{cause}; {advice}")
    cause = f"the correlations {', '.join(quote(link.name) for link in links)} cannot hold together; move several of them nearer to 0"
    return Fault(("correlations", links[-1].name, "value"), cause)


@by_name
def _block(first: str, members: tuple[_Own, ...], links: tuple[Link, ...]) -> _Block:
    """`first` names the cache's shelf."""
    if links:
        names = [member.name for member in members]
        _check_links(names, links)
        priors = [cast(Normal, member.prior) for member in members]
        measured = [member.measurements for member in members]
        joint = JointAmounts.of_normals(priors, prior_correlation(names, links), measured)
    else:
        (alone,) = members
        posterior = alone.prior.updated(alone.measurements) if alone.measurements else alone.prior
        joint = JointAmounts((posterior,), np.eye(1))
    amounts = {
        member.name: CompiledAmount(*member, marginal)
        for member, marginal in zip(members, joint.marginals, strict=True)
    }
    return _Block(amounts, joint.correlation)


@by_identity(32)
def _joint(names: tuple[str, ...], blocks: tuple[_Block, ...]) -> JointAmounts:
    """`blocks` has the block of each name."""
    correlation = np.eye(len(names))
    for i, block in enumerate(blocks):
        members = list(block.amounts)
        for j in range(i):
            if names[j] in block.amounts:
                value = block.correlation[members.index(names[i]), members.index(names[j])]
                correlation[i, j] = value
                correlation[j, i] = value
    marginals = tuple(block.amounts[name].posterior for name, block in zip(names, blocks, strict=True))
    return JointAmounts(marginals, correlation)

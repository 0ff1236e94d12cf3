"""Keeping what a belief's constraints say while its outcomes and payoffs change."""

from collections.abc import Iterator

from sodesk.scenario.beliefs.constraints.sentences import (
    NUMERAL,
    average_in,
    averages,
    sides_of,
    tidy,
    union_in,
)
from sodesk.scenario.edits import Edit, apply, find, put
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.models.beliefs import Constraint


def _lists(scenario: Scenario, name: str) -> Iterator[tuple[Path, tuple[Constraint, ...]]]:
    for within in ((), ("mixture", "*")):
        yield from (each for each in find(scenario, ("beliefs", name, *within, "constraints")) if each[1])


def _each(scenario: Scenario, name: str) -> Iterator[tuple[Path, Constraint]]:
    """With the path of its sum."""
    for path, constraints in _lists(scenario, name):
        yield from (((*path, i, "sum"), each) for i, each in enumerate(constraints))


def _numeral(outcome: str) -> Number:
    return tidy(float(outcome)) if NUMERAL.fullmatch(outcome) else 0


def _averages_outcomes(constraint: Constraint, outcomes: tuple[str, ...]) -> bool:
    """An outcome that is not yet named by a number counts as 0."""
    return not union_in(constraint) and constraint.sum == tuple(map(_numeral, outcomes))


def after_adding(scenario: Scenario, name: str, outcome: str) -> Iterator[Edit]:
    """The new outcome is in no sum, unless that is the average of the outcomes' numbers."""
    belief = scenario.beliefs[name]
    for path, constraint in _each(scenario, name):
        is_average = _averages_outcomes(constraint, belief.outcomes)
        yield put(path, (*constraint.sum, _numeral(outcome) if is_average else 0))


def after_renaming(scenario: Scenario, name: str, index: int, new: str) -> Iterator[Edit]:
    """An outcome that gets another number takes it into the average."""
    belief = scenario.beliefs[name]
    for path, constraint in _each(scenario, name):
        is_average = _averages_outcomes(constraint, belief.outcomes)
        if is_average and NUMERAL.fullmatch(new):
            yield put((*path, index), _numeral(new))


def _is_about(constraint: Constraint, index: int) -> bool:
    """Whether it says nothing of the other outcomes once this one has gone."""
    first, second, _ = sides_of(constraint) or ([], [], 0)
    return [index] in (first, second) or len({*constraint.sum[:index], *constraint.sum[index + 1 :]}) < 2


def after_removing(scenario: Scenario, name: str, index: int) -> Iterator[Edit]:
    """The outcome leaves each sum, and takes with it the constraints that were about it."""
    for path, constraints in _lists(scenario, name):
        kept = [each for each in constraints if not _is_about(each, index)]
        yield put(path, [{**each.plain(), "sum": each.sum[:index] + each.sum[index + 1 :]} for each in kept])


def with_new_payoffs(scenario: Scenario, name: str, edits: list[Edit]) -> list[Edit]:
    """These edits of its payoffs, and those that keep a constraint on the average payoff about that."""
    belief = scenario.beliefs[name]
    paths = [path for path, each in _each(scenario, name) if average_in(each, belief) == "the average payoff"]
    values = averages(apply(scenario, edits).beliefs[name]).get("the average payoff") if paths else None
    return edits + [put(path, values) for path in paths if values]

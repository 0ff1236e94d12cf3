"""The variables with the amounts and true probabilities that some formulas use held at their means."""

from collections.abc import Iterable

from sodesk.core.cache import by_identity
from sodesk.scenario.amounts.compile import compile_amount
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.chances import Chance, check_chance
from sodesk.scenario.variables.formulas import Variables, variables_of


def _mean(scenario: Scenario, name: str, path: Path) -> float:
    if not isinstance(name, Chance):
        return compile_amount(scenario, name).posterior.mean
    check_chance(scenario, name, path)
    compiled = compile_belief(scenario, name.belief)
    return float(compiled.belief.mean[compiled.outcomes.index(name.outcome)])


def at_means(scenario: Scenario, unknowns: Iterable[str], path: Path) -> Variables:
    """`unknowns` are from `Variables.unknowns_in`, for formulas at `path`. Raises Fault if any of them has one.

    It is the same object while the means are the same, and is the scenario's plain variables if there are none.
    """
    names = tuple(sorted(unknowns))
    variables = variables_of(scenario)
    if not names:
        return variables
    return _holding(variables, tuple(map(str, names)), tuple(_mean(scenario, name, path) for name in names))


@by_identity(16)
def _holding(variables: Variables, names: tuple[str, ...], values: tuple[float, ...]) -> Variables:
    return variables.holding(dict(zip(names, values, strict=True)))

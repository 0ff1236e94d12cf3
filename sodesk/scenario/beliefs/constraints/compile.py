"""Check a prior's constraints, and find the density of greatest entropy that meets them."""

from sodesk.core import limits
from sodesk.core.beliefs.components import Component
from sodesk.core.beliefs.constrained import entropy
from sodesk.core.cache import by_value
from sodesk.scenario.beliefs.constraints.sentences import LEVELS, sentence_of
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models.beliefs import Belief, Constraint
from sodesk.scenario.variables.formulas import Variables


class ConflictError(Exception):
    """Constraints that cannot all hold. Only the belief has the words that name them."""

    def __init__(self, path: Path, constraints: list[Constraint]) -> None:
        super().__init__(path)
        self.path = path
        self.constraints = constraints

    def fault(self, belief: Belief) -> Fault:
        *earlier, last = (f'"{sentence_of(each, belief)}"' for each in self.constraints)
        has_mean = any(each.mean is not None for each in self.constraints)
        reason = "the mean is out of reach" if has_mean else "no room is left for the probabilities"
        if not earlier:
            return Fault(self.path, f"{last} cannot hold: {reason}")
        every = "both" if len(earlier) == 1 else "all"
        return Fault(self.path, f"{', '.join(earlier)} and {last} cannot {every} hold: {reason}")


def numbers_of(model: Constraint, size: int, variables: Variables, path: Path) -> entropy.Constraint:
    model.check_keys(path)
    if len(model.sum) != size:
        cause = f"it needs one number for each of the {size} outcomes, but has {len(model.sum)}"
        raise Fault((*path, "sum"), cause)
    levels = {
        key: variables.number(given, (*path, key))
        for key in LEVELS
        if (given := getattr(model, key)) is not None
    }
    if not levels:
        raise Fault(path, "a constraint needs at_least, at_most or mean")
    return entropy.Constraint(tuple(variables.numbers(model.sum, (*path, "sum")).tolist()), **levels)


_maximum_entropy = by_value(64)(entropy.maximum_entropy)


def constrained(given: tuple[Constraint, ...], size: int, variables: Variables, path: Path) -> Component:
    """Raises ConflictError, or a Fault."""
    if size > limits.CONSTRAINED_OUTCOMES:
        cause = f"constraints allow at most {limits.CONSTRAINED_OUTCOMES} outcomes, but there are {size}"
        raise Fault(path, cause)
    if len(given) > limits.CONSTRAINTS:
        raise Fault(path, f"a prior may have at most {limits.CONSTRAINTS} constraints")
    constraints = tuple(numbers_of(each, size, variables, (*path, i)) for i, each in enumerate(given))
    component = _maximum_entropy(constraints, size)
    if component is None:
        raise ConflictError(path, [given[i] for i in entropy.conflict(constraints, size)])
    return component

"""A branch's payoff as a weighted sum. In a tree with criteria it has a term for each, and otherwise just one."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple

from sodesk.core import limits
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.models import Number, Payoff
from sodesk.scenario.variables.formulas import Variables, add

Weights = Mapping[str, Number]
"""By criterion."""


class Term(NamedTuple):
    weight: Number
    formula: Number


Terms = tuple[Term, ...]


def terms_of(payoff: Payoff | None, weights: Weights) -> Terms:
    """A criterion without a weight is left out, so the weights {"cost": 1} give that criterion's own payoff."""
    if payoff is None:
        return ()
    if isinstance(payoff, dict):
        return tuple(Term(weights[name], formula) for name, formula in payoff.items() if name in weights)
    return (Term(1, payoff),)


def formulas_of(terms: Terms) -> list[Number]:
    """The weights and the formulas alike."""
    return [each for term in terms for each in term]


def weighted_sum(terms: Terms, evaluate: Callable[[Number], Any]) -> Any:
    """`evaluate` gives a formula's value: a number, or an array by world."""
    products = [evaluate(term.weight) * evaluate(term.formula) for term in terms]
    return reduce(add, products) if products else 0.0


def payoff_of(
    payoff: Payoff | None, weights: Mapping[str, float], variables: Variables, path: Path
) -> float | None:
    """Today's weighted payoff, or None if the branch has none. Raises Fault."""
    if payoff is None:
        return None
    if not isinstance(payoff, dict):
        if weights:
            example = f"{{ {next(iter(weights))} = {payoff!r} }}"
            raise Fault(path, f"the tree has criteria, so a payoff must name one, as in {example}")
        return variables.number(payoff, path)
    for name in payoff:
        if not weights:
            raise Fault(path, f"it names the criterion {quote(name)}, but the tree has no criteria")
        if name not in weights:
            raise Fault((*path, name), unknown("criterion", name, weights))
    if not payoff:
        return None
    numbers: dict[str, Number] = {
        name: variables.number(formula, (*path, name)) for name, formula in payoff.items()
    }
    total = float(weighted_sum(terms_of(numbers, weights), float))
    if abs(total) > limits.MAGNITUDE:
        raise Fault(path, f"its weighted sum is beyond {limits.MAGNITUDE:g}")
    return total

"""Formulas in the sources, kept both as they were written and multiplied out.

The mean of a sum is the sum of the means, and the mean of a product of independent factors is the product of theirs.
So `market * margin - plant` needs three means of one amount each, and no integral in three dimensions.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np

from sodesk.core.numbers import Floats, clean_sum

_MOST_TERMS = 64
"""A product that would multiply out into more is left as one factor."""


@dataclass(eq=False, repr=False)
class Expression:
    """A function of some arguments or, with no function, one source itself. Equal expressions are one object."""

    number: int
    """Higher than those of its arguments."""
    sources: frozenset[str]
    function: Callable[..., Any] | None = None
    arguments: tuple["Operand", ...] = ()
    outcome: int | None = None
    """Where the source is a belief: the outcome whose true probability this is."""
    terms: "Terms" = field(default_factory=dict)
    """It equals the sum of these."""

    @property
    def is_source(self) -> bool:
        return self.function is None

    @property
    def source(self) -> str:
        """The name of its only one."""
        (name,) = self.sources
        return name

    @property
    def is_multilinear(self) -> bool:
        """Whether it is a sum of products of different sources."""
        return all(factor.is_source for factors in self.terms for factor in factors)


Operand = Expression | float
Terms = dict[frozenset[Expression], float]
"""The coefficient of each product of factors. The factors of one product share no source."""


def terms_of(operand: Operand) -> Terms:
    return operand.terms if isinstance(operand, Expression) else {frozenset(): operand}


def sources_of(operands: Iterable[Operand | None]) -> frozenset[str]:
    return frozenset().union(*(each.sources for each in operands if isinstance(each, Expression)))


class Algebra:
    """Makes expressions. Numbers are combined at once."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Expression] = {}
        self._numbers = count()

    def _keep(self, key: Hashable, made: Expression, terms: Terms | None = None) -> Expression:
        made.terms = {frozenset([made]): 1.0} if terms is None else terms
        return self._made.setdefault(key, made)

    def source(self, name: str, outcome: int | None = None, *, is_draw: bool = False) -> Expression:
        """An amount, or the true probability of a belief's outcome. That of a node's own draw is kept apart."""
        made = Expression(next(self._numbers), frozenset([name]), outcome=outcome)
        return self._keep((name, outcome, is_draw), made)

    def apply(self, function: Callable[..., Any], *arguments: Operand, terms: Terms | None = None) -> Operand:
        """`function` works on arrays, element by element. Without its `terms`, the result is one factor."""
        sources = sources_of(arguments)
        if not sources:
            with np.errstate(all="ignore"):
                return float(function(*map(np.float64, arguments)))  # type: ignore[arg-type]
        made = Expression(next(self._numbers), sources, function, arguments)
        return self._keep((function, arguments), made, terms)

    def add(self, x: Operand, y: Operand) -> Operand:
        terms = dict(terms_of(x))
        for factors, coefficient in terms_of(y).items():
            terms[factors] = clean_sum(terms.get(factors, 0.0), coefficient)
        if not sources_of([x, y]):
            return terms[frozenset()]
        return self.apply(np.add, x, y, terms={factors: each for factors, each in terms.items() if each})

    def subtract(self, x: Operand, y: Operand) -> Operand:
        return self.add(x, self.negate(y))

    def negate(self, x: Operand) -> Operand:
        return self.multiply(-1.0, x)

    def multiply(self, x: Operand, y: Operand) -> Operand:
        """Sides that share a source are not multiplied out: the terms of (x - 1e9) (x - 1e9) would cancel."""
        if x == 1.0 or y == 1.0:
            return y if x == 1.0 else x
        left = terms_of(x)
        right = terms_of(y)
        is_long = min(len(left), len(right)) > 1 and len(left) * len(right) > _MOST_TERMS
        if is_long or sources_of([x]) & sources_of([y]):
            return self.apply(np.multiply, x, y)
        terms = {one | other: a * b for one, a in left.items() for other, b in right.items()}
        return self.apply(np.multiply, x, y, terms=terms)

    def divide(self, x: Operand, y: Operand) -> Operand:
        if not sources_of([x]) and not sources_of([y]):
            return self.apply(np.divide, x, y)
        return self.multiply(x, self.apply(np.reciprocal, y))


class Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands in for an array of worlds in NumPy code, and records what is done to it as an expression."""

    def __init__(self, algebra: Algebra, operand: Operand) -> None:
        self._algebra = algebra
        self.operand = operand

    def _after(self, function: Callable[..., Any], arguments: Iterable[Any]) -> "Traced":
        algebra = self._algebra
        linear: dict[Any, Callable[..., Operand]] = {
            np.add: algebra.add,
            np.subtract: algebra.subtract,
            np.negative: algebra.negate,
            np.multiply: algebra.multiply,
            np.divide: algebra.divide,
        }
        operation = linear.get(function, partial(algebra.apply, function))
        return Traced(algebra, operation(*map(operand_of, arguments)))

    def __array_ufunc__(self, function: Any, method: str, *arguments: Any, **options: Any) -> "Traced":
        return self._after(function, arguments)

    def __array_function__(self, function: Any, types: object, arguments: Any, options: object) -> "Traced":
        return self._after(function, arguments)


def operand_of(value: Any) -> Operand:
    """From a `Traced`, or a number."""
    return value.operand if isinstance(value, Traced) else float(value)


def steps_of(expressions: Iterable[Expression]) -> list[Expression]:
    """These and all that they are made of, each after its arguments."""
    found = set(expressions)
    waiting = list(found)
    while waiting:
        for argument in waiting.pop().arguments:
            if isinstance(argument, Expression) and argument not in found:
                found.add(argument)
                waiting.append(argument)
    return sorted(found, key=attrgetter("number"))


@np.errstate(all="ignore")  # a formula need not be finite in every world
def evaluate(steps: Iterable[Expression], drawn: Mapping[str, Floats]) -> dict[Expression, Floats]:
    """The value of each of the `steps_of` some expressions.

    `drawn` has each amount as an array, and each belief as one array for each outcome. All broadcast together.
    """
    values: dict[Any, Floats] = {}
    for step in steps:
        if step.function is not None:
            result = step.function(*(values.get(each, each) for each in step.arguments))
            values[step] = np.asarray(result, dtype=float)
        elif step.outcome is None:
            values[step] = drawn[step.source]
        else:
            values[step] = drawn[step.source][step.outcome]
    return values

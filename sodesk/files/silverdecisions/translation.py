"""Evaluate an expression as math.js does, and write it as one of our formulas on the way.

The value is what counts. The formula is kept only where it gives that value (`variables.py`).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce

import numpy as np

from sodesk.core import limits
from sodesk.files.silverdecisions import library
from sodesk.files.silverdecisions.syntax import (
    Assignment,
    Call,
    InvalidError,
    Literal,
    Name,
    Node,
    Operation,
    Unparsed,
    UnsupportedError,
    is_number,
    is_percentage,
)
from sodesk.scenario.faults import quote
from sodesk.scenario.variables.formulas import parse

_MOST_STEPS = 10 * limits.EXPRESSION_LENGTH
"""Functions that call each other can take exponential time."""


class RandomError(ValueError):
    """math.js evaluates it, but to another number each time."""


class Binding(IntEnum):
    """How tightly the last operation of one of our formulas binds."""

    COMPARISON = 1
    SUM = 2
    PRODUCT = 3
    SIGN = 4
    POWER = 5
    ATOM = 6


_INFIX = {
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), Binding.COMPARISON),
    **dict.fromkeys(("+", "-"), Binding.SUM),
    **dict.fromkeys(("*", "/"), Binding.PRODUCT),
    "^": Binding.POWER,
}


@dataclass(frozen=True)
class Term:
    formula: str
    value: float
    """In math.js. It is NaN if that, or any step towards it, is no real number."""
    binding: Binding = Binding.ATOM

    def within(self, binding: int) -> str:
        """The formula, as an operand that must bind at least so tightly."""
        return self.formula if self.binding >= binding else f"({self.formula})"


@dataclass(frozen=True)
class Function:
    parameters: tuple[str, ...]
    body: Node
    scope: "Scope"
    """That of the block that defines it, with whatever the block sets later."""


@dataclass(frozen=True)
class Unknown:
    """A variable that is set, but to what we cannot tell."""

    is_random: bool = False


Value = Term | list[Term]
Scope = Mapping[str, Value | Function | Unknown]
Draw = Callable[[str, list[Value]], Term]
"""Gives what stands for a call of a random function, from its name and its arguments."""


def number(value: float) -> Term:
    if math.isinf(value):
        return Term("(1 / 0)" if value > 0 else "(-1 / 0)", value)
    return Term(repr(value).removesuffix(".0"), value, Binding.SIGN if value < 0 else Binding.ATOM)


def translate(node: Node, scope: Scope, draw: Draw) -> Value:
    """Raises InvalidError, UnsupportedError or RandomError, with the cause."""
    try:
        with np.errstate(all="ignore"):
            found = _Translator(draw).value(node, scope)
    except RecursionError:
        raise UnsupportedError("it is nested too deeply") from None
    if any(math.isnan(term.value) for term in (found if isinstance(found, list) else [found])):
        raise UnsupportedError("it is not a real number")
    return found


def apply(name: str, *operands: Term) -> Term:
    """One of math.js's operators or functions."""
    name = library.SYNONYMS.get(name, name)
    builtin = library.BUILTINS.get((name, len(operands)))
    if builtin is None:
        raise UnsupportedError(f"sodesk has no function {quote(name)} of {len(operands)} arguments")
    values = [term.value for term in operands]
    try:
        value = math.nan if any(map(math.isnan, values)) else float(builtin.compute(*values))
    except (ValueError, ArithmeticError):
        value = math.nan
    if builtin.template:
        return Term(builtin.template.format(*(term.within(Binding.ATOM) for term in operands)), value)
    if name not in _INFIX:
        return Term(_call_text(name, operands), value)
    if len(operands) == 1:
        return Term(name + operands[0].within(Binding.POWER), value, Binding.SIGN)
    left, right = operands
    binding = _INFIX[name]
    left_binding = binding if binding in (Binding.SUM, Binding.PRODUCT) else binding + 1
    return Term(f"{left.within(left_binding)} {name} {right.within(binding + 1)}", value, binding)


def _call_text(name: str, arguments: Sequence[Term]) -> str:
    return f"{name}({', '.join(term.formula for term in arguments)})"


def _summary(name: str, arguments: Sequence[Value]) -> Term:
    if len(arguments) == 1 and isinstance(arguments[0], list):
        arguments = arguments[0]
    terms = [_single(each) for each in arguments]
    if not terms:
        raise UnsupportedError(f"{name} is given no numbers")
    if name in ("sum", "prod"):
        operator = "+" if name == "sum" else "*"
        return reduce(lambda total, term: apply(operator, total, term), terms)
    if name == "mean":
        return apply("/", _summary("sum", terms), number(float(len(terms))))
    values = [term.value for term in terms]
    value = math.nan if any(map(math.isnan, values)) else library.SUMMARIES[name](values)
    return Term(_call_text(name, terms), value)


def _constant(name: str) -> Term:
    formula = library.CONSTANTS[name]
    return Term(formula, float(parse(formula)(dict[str, float]().__getitem__)))


def _literal(text: str) -> Term:
    if text in library.CONSTANTS:
        return _constant(text)
    if not is_number(text) or text.startswith(("0b", "0o", "0x")):
        raise UnsupportedError(f"{quote(text)} is not a decimal number")
    return Term(text, float(text))


def _variable(name: str, scope: Scope) -> Value:
    found = scope.get(name)
    if found is None:
        if name in library.CONSTANTS:
            return _constant(name)
        cause = f"there is no variable {quote(name)}"
        raise UnsupportedError(cause) if name in library.known_names() else InvalidError(cause)
    if isinstance(found, Unknown):
        if found.is_random:
            raise RandomError(f"{name} is a random draw that was not saved")
        raise UnsupportedError(f"the value of {name} is not known")
    if isinstance(found, Function):
        raise UnsupportedError(f"the function {name} is used as a number")
    return found


def _single(found: Value) -> Term:
    if isinstance(found, list):
        raise UnsupportedError("a list is used as a number")
    return found


class _Translator:
    """Walks one expression, and the bodies of the functions that it calls."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self._steps = 0

    def value(self, node: Node, scope: Scope) -> Value:
        self._steps += 1
        found = self._dispatch(node, scope)
        if self._steps > _MOST_STEPS or (
            isinstance(found, Term) and len(found.formula) > limits.EXPRESSION_LENGTH
        ):
            raise UnsupportedError("it is too long")
        return found

    def _term(self, node: Node, scope: Scope) -> Term:
        return _single(self.value(node, scope))

    def _dispatch(self, node: Node, scope: Scope) -> Value:
        match node:
            case Literal(text):
                return _literal(text)
            case Name(text):
                return _variable(text, scope)
            case Operation("()", (inner,)):
                return self.value(inner, scope)
            case Operation("[]", items):
                return [self._term(item, scope) for item in items]
            case Operation("index", (items, position)):
                return self._item(self.value(items, scope), self._term(position, scope))
            case Operation("?", (test, then, otherwise)):
                return self._conditional(self._term(test, scope), then, otherwise, scope)
            case Operation("and", (first, second)):
                # A chain of comparisons stops at the first that is false.
                return apply("and", self._term(first, scope), self._perhaps_skipped(second, scope))
            case Operation("+" | "-" as operator, (base, change)) if is_percentage(change):
                # 100 + 10% is 110.
                factor = apply(operator, number(1.0), self._term(change, scope))
                return apply("*", self._term(base, scope), factor)
            case Operation(operator, operands):
                return apply(operator, *(self._term(operand, scope) for operand in operands))
            case Call(name, arguments):
                return self._call(name, arguments, scope)
            case Assignment():
                raise UnsupportedError("it holds an assignment")
            case Unparsed(cause):
                raise UnsupportedError(cause)

    @staticmethod
    def _item(items: Value, position: Term) -> Term:
        if not isinstance(items, list) or position.value not in range(1, len(items) + 1):
            raise UnsupportedError("it asks for an item that is not there")
        if not is_number(position.formula):
            # No formula of ours picks from a list, so this one is not kept.
            return Term(_call_text("item", [position]), items[int(position.value) - 1].value)
        return items[int(position.value) - 1]

    def _perhaps_skipped(self, node: Node, scope: Scope) -> Term:
        """An error is none in a part that math.js may never reach."""
        try:
            return self._term(node, scope)
        except InvalidError as error:
            raise UnsupportedError(str(error)) from None

    def _conditional(self, test: Term, then: Node, otherwise: Node, scope: Scope) -> Term:
        if test.value:
            taken = self._term(then, scope)
            branches = [taken, self._perhaps_skipped(otherwise, scope)]
        else:
            taken = self._term(otherwise, scope)
            branches = [self._perhaps_skipped(then, scope), taken]
        value = math.nan if math.isnan(test.value) else taken.value
        return Term(_call_text("if", [test, *branches]), value)

    def _call(self, name: str, arguments: tuple[Node, ...], scope: Scope) -> Value:
        given = [self.value(argument, scope) for argument in arguments]
        own = scope.get(name)
        if isinstance(own, Function) and len(own.parameters) == len(given):
            return self.value(own.body, {**own.scope, **dict(zip(own.parameters, given, strict=True))})
        if own is not None:
            raise UnsupportedError(f"{name} is not a function of {len(given)} arguments")
        if name in library.RANDOM_FUNCTIONS:
            return self._draw(name, given)
        if name not in library.known_names():
            raise InvalidError(f"there is no function {quote(name)}")
        if name in ("sum", "prod", "mean", *library.SUMMARIES):
            return _summary(name, given)
        return apply(name, *map(_single, given))

"""Turn a file's code into variables, and its fields into formulas over them.

Each expression comes over as the first of these that can be had:

1. a formula, if that gives the number that math.js does;
2. that number;
3. the value saved in the file, where the number is random or we cannot tell it;
4. a fault, wherever it is used.

On request, a random draw becomes an amount instead. Its value here is then its mean.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from sodesk.core import limits
from sodesk.files.silverdecisions import draws, library, syntax
from sodesk.files.silverdecisions.names import UniqueNames
from sodesk.files.silverdecisions.saved import fraction, one_line, part, saved_number
from sodesk.files.silverdecisions.syntax import (
    Assignment,
    Call,
    InvalidError,
    Literal,
    Name,
    Node,
    Statement,
    Unparsed,
    UnsupportedError,
)
from sodesk.files.silverdecisions.translation import (
    Binding,
    Function,
    RandomError,
    Scope,
    Term,
    Unknown,
    Value,
    apply,
    number,
    translate,
)
from sodesk.scenario.amounts.priors import prior_of
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Amount, Number
from sodesk.scenario.variables import formulas
from sodesk.scenario.variables.formulas import names_used, parse

_AGREEMENT = 1e-9
"""The relative difference that rounding explains, between two ways to compute one expression."""
_PLAIN_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_CALL_OR_COMPARISON = re.compile(r"\w\(|[<=>]")

_Bindings = dict[str, Value | Function | Unknown]


def as_number(formula: str) -> Number:
    """A formula that is only a number becomes one."""
    if re.fullmatch(r"-?\d{1,15}", formula):
        return int(formula)
    return float(formula) if _PLAIN_NUMBER.fullmatch(formula) else formula


def is_fault(term: Term) -> bool:
    return term.formula.startswith("?")


@lru_cache(maxsize=1024)
def _field_node(text: str) -> Node:
    found = syntax.statements(text)
    if len(found) != 1:
        raise InvalidError("it is not one expression" if found else "it is empty")
    return found[0].node


def _source(error: ValueError) -> str:
    return "the draw that was saved" if isinstance(error, RandomError) else "its saved value"


def _cannot_fail(node: Node) -> bool:
    """Whether it is a lone literal or name, such as "text", null or i, or assigns one."""
    while isinstance(node, Assignment):
        node = node.body
    return isinstance(node, Literal | Name)


def _is_one_draw(node: Node) -> bool:
    """Whether it is a call of a random function, with none among its arguments."""
    if not isinstance(node, Call) or node.function not in library.RANDOM_FUNCTIONS:
        return False
    return not any(isinstance(each, Call) for each in node.arguments)


class Variables:
    """The scenario's variables, as they are gathered. Each assignment in the code makes one of its own."""

    def __init__(self, notify: Callable[[str], None], makes_amounts: bool) -> None:
        self.definitions: dict[str, Number] = {}
        self.amounts: dict[str, Mapping[str, object]] = {}
        self._makes_amounts = makes_amounts
        self._uncertain = set[str]()
        """The amounts, and the variables that depend on any."""
        self._values: dict[str, float] = {}
        self._names = UniqueNames("_")
        self._notify = notify
        self._names_may_be_missing = False
        """Whether we have kept a name that math.js may lack, which could stop any later block."""

    def _our_value(self, formula: str) -> float:
        try:
            return float(parse(formula)(self._values.__getitem__))
        except ValueError:
            return math.nan

    def _verified(self, term: Term, where: str) -> Term:
        """The term if its formula gives its value, and otherwise that value alone."""
        if not _CALL_OR_COMPARISON.search(term.formula):
            return term  # plain arithmetic is the same in both programs
        if math.isclose(self._our_value(term.formula), term.value, rel_tol=_AGREEMENT):
            return term
        self._notify(f"{where} is kept as a number, since no formula of sodesk gives the same")
        return number(term.value)

    def define(self, name: str, term: Term) -> Term:
        """Make a variable, and give the term that refers to it."""
        stem = re.sub(r"\W", "_", name)
        own = self._names.take(stem)
        if own != stem:
            self._notify(f"{name} is set more than once, so it becomes several numbered variables")
        self.definitions[own] = as_number(term.formula)
        self._values[own] = self._our_value(term.formula)
        if not self._is_certain(term):
            self._uncertain.add(own)
        return Term(own, term.value)

    def _is_certain(self, found: Value) -> bool:
        if isinstance(found, list):
            return all(map(self._is_certain, found))
        return not self._uncertain or self._uncertain.isdisjoint(names_used(found.formula))

    def _amount(self, stem: str, model: Mapping[str, object]) -> Term:
        """Raises Fault if its numbers are impossible."""
        used = {name for each in model.values() for name in names_used(str(each)) & self._values.keys()}
        known = formulas.Variables({name: self._values[name] for name in used})
        mean = prior_of(Amount.of(model), known, ()).mean
        own = self._names.take(re.sub(r"\W", "_", stem))
        self.amounts[own] = model
        self._uncertain.add(own)
        self._values[own] = mean
        return Term(own, mean)

    def _draw(self, own_name: str, stem: str, function: str, given: list[Value]) -> Term:
        """An amount called `own_name` if it can be the draw itself, and otherwise a formula of one called `stem`."""
        if not self._makes_amounts:
            raise RandomError("it is a random draw")
        law, arguments = draws.law_of(function, given, all(map(self._is_certain, given)))
        if law.family:
            with suppress(Fault):  # as when both ends are the same
                return self._amount(
                    own_name,
                    {key: as_number(draws.filled(each, arguments)) for key, each in law.family.items()},
                )
        if not law.inverse:
            raise UnsupportedError(f"no amount can stand for {function} with these arguments")
        formula = draws.filled(law.inverse, arguments, self._amount(stem, law.standard).formula)
        return Term(formula, self._our_value(formula), Binding.COMPARISON)

    def _bound(self, name: str, found: Value) -> Value:
        """What the name stands for from now on."""
        if isinstance(found, list):
            return [self._bound_term(f"{name}_{i}", item) for i, item in enumerate(found, 1)]
        return self._bound_term(name, found)

    def _bound_term(self, name: str, term: Term) -> Term:
        term = self._verified(term, name)
        if abs(term.value) >= limits.MAGNITUDE:
            # As a variable it would be a fault, even where it is only a bound in min().
            return term
        return self.define(name, term)

    def field(self, given: object, scope: Scope, where: str, saved: object = None) -> Term:
        """A payoff or a probability. What cannot be read gets a question mark, which is a fault on its node."""
        text = "" if given is None else str(given).strip()
        if _PLAIN_NUMBER.fullmatch(text) and not text.startswith("-"):
            return Term(text, float(text))
        ratio = fraction(text)
        if ratio is not None and not re.fullmatch(r"-?\d+/\d+", text):  # 30/100 stays as it was typed
            return apply("/", number(float(ratio.numerator)), number(float(ratio.denominator)))
        try:
            found = translate(_field_node(text), scope, partial(self._draw, "draw", "draw"))
            if isinstance(found, list):
                raise InvalidError("it is a list")
            return self._verified(found, where)
        except ValueError as error:
            start = f"{where}, {quote(one_line(text))},"
            value = None if isinstance(error, InvalidError) else saved_number(saved)
            if value is None:
                self._notify(f"{start} cannot be read: {error}")
                return Term(f"? {one_line(text)}", math.nan)
            self._notify(f"{start} takes {_source(error)}, since {error}")
            return number(value)

    def run(self, holder: dict[str, Any], outer: Scope) -> Scope:
        """The scope after the code of a node, or of the whole file, has run in it."""
        code = part(holder, "code", str)
        if not code:
            return outer
        try:
            statements = syntax.statements(code)
        except InvalidError as error:
            self._notify(f"a block of code does not run: {error}")
            return outer
        saved = part(holder, "expressionScope", dict)
        scope = dict(outer)
        times_set = Counter(name for statement in statements for name in statement.assigned)
        # One wrong piece of syntax keeps the whole block from running.
        may_not_run = self._names_may_be_missing or any(
            isinstance(each.node, Unparsed) for each in statements
        )
        in_doubt = self._execute_all(statements, times_set, saved, scope)
        for name, times in times_set.items():
            if may_not_run or name in in_doubt:
                has_other_values = times > 1 or name in outer or name in library.CONSTANTS
                self._settle(name, saved_number(saved.get(name)), has_other_values, scope)
        return scope

    def _execute_all(
        self,
        statements: list[Statement],
        times_set: Counter[str],
        saved: Mapping[str, object],
        scope: _Bindings,
    ) -> set[str]:
        """Returns the names that are set after a statement at which math.js may have stopped."""
        still_to_set = times_set.copy()
        in_doubt = set[str]()
        for statement in statements:
            still_to_set.subtract(statement.assigned)
            try:
                self._execute(statement.node, scope)
            except InvalidError as error:
                self._notify(f"the code stops at {quote(statement.text)}, since {error}")
                break
            except (UnsupportedError, RandomError) as error:
                # What was saved is the value after the whole block, so it serves only a last assignment.
                final = {name: saved.get(name) for name in statement.assigned if not still_to_set[name]}
                self._stand_in(statement, error, final, scope)
                if isinstance(error, UnsupportedError) and not _cannot_fail(statement.node):
                    in_doubt.update(name for name, times in still_to_set.items() if times)
        return in_doubt

    def _execute(self, node: Node, scope: _Bindings, name: str = "unused") -> Value | Function:
        """`name` is what its value is assigned to."""
        if not isinstance(node, Assignment):
            stem = f"{name}_draw"
            return translate(node, scope, partial(self._draw, name if _is_one_draw(node) else stem, stem))
        found: Value | Function
        if node.parameters is not None:
            found = Function(node.parameters, node.body, scope)
            self._notify(f"the function {node.name} is written out wherever it is used")
        else:
            found = self._execute(node.body, scope, node.name)
            is_named = _is_one_draw(node.body) and isinstance(found, Term) and found.formula in self.amounts
            if not isinstance(found, Function) and not is_named:
                found = self._bound(node.name, found)
        scope[node.name] = found
        return found

    def _stand_in(
        self, statement: Statement, error: ValueError, saved: Mapping[str, object], scope: _Bindings
    ) -> None:
        """Give saved values to the names of a statement that we cannot follow."""
        for name in statement.assigned:
            value = saved_number(saved.get(name))
            if value is None:
                scope[name] = Unknown(is_random=isinstance(error, RandomError))
                outcome = "and no value was saved"
            else:
                scope[name] = self._bound(name, number(value))
                outcome = f"so {_source(error)} is used"
            self._notify(f"{one_line(statement.text)[:60]}: {error}, {outcome}")

    def _settle(self, name: str, saved: float | None, has_other_values: bool, scope: _Bindings) -> None:
        """Check a name whose assignment math.js may not have reached.

        A saved value tells. Without one, a name that has only ever had one value keeps it.
        """
        ours = scope.get(name)
        if saved is None:
            if has_other_values:
                scope[name] = Unknown()
                self._notify(f"the code may stop early, and no value of {name} was saved")
            else:
                self._names_may_be_missing = True
        elif not (isinstance(ours, Term) and math.isclose(ours.value, saved, rel_tol=_AGREEMENT)):
            scope[name] = self._bound(name, number(saved))
            self._notify(f"the code may stop early, so the saved value of {name} is used")

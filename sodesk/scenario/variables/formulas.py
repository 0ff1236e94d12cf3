"""Formulas over variables. They are parsed and walked, and never run as Python."""

import ast
import graphlib
import math
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial, reduce
from typing import Any

import numpy as np
import scipy
from simpleeval import InvalidExpression, SimpleEval

from sodesk.core import limits
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats, clean_sum
from sodesk.scenario.faults import Fault, Path, Unclear, quote, unknown
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.chances import Chance, rewritten

_SAME = 1e-14
"""Numbers that differ by less than this share are one number, in comparing and in rounding to a whole one."""
_MOST_NAMED_IN_CYCLE = 12


def _single(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """NumPy would take a second argument as a place for the result."""
    return lambda x: function(x)


def _log(x: Any, base: Any = np.e) -> Any:
    return np.log(x) / np.log(base)


def _among(pick: Callable[[Any, Any], Any], *numbers: Any) -> Any:
    return reduce(pick, numbers)


def _if(test: Any, then: Any, otherwise: Any) -> Any:
    return np.where(test, then, otherwise)


def add(x: Any, y: Any) -> Any:
    if isinstance(x, float) and isinstance(y, float):
        return np.float64(clean_sum(x, y))
    return np.add(x, y)


def _rounding(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """4.35 * 100 is 435, though the nearest floats make it a little less."""
    return lambda x: function(np.where(np.abs(x - np.rint(x)) <= _SAME * np.abs(x), np.rint(x), x))


def _comparing(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """0.1 + 0.2 == 0.3, though their floats differ."""
    return lambda x, y: function(np.where(np.abs(x - y) < _SAME * np.abs(y), y, x), y)


_NUMPY = "log10 log2 exp sqrt cbrt abs sign sin cos tan asin acos atan sinh cosh tanh"
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _single(getattr(np, name)) for name in _NUMPY.split()},
    "mod": lambda x, y: np.mod(x, y),
    "factorial": lambda x: scipy.special.gamma(x + 1),
    "log": _log,
    "logit": lambda p: scipy.special.logit(p),
    "expit": lambda x: scipy.special.expit(x),
    "ln": _single(np.log),
    **{name: _rounding(getattr(np, name)) for name in ("floor", "ceil", "trunc")},
    "round": lambda x: _rounding(np.floor)(x + 0.5),
    "min": partial(_among, np.minimum),
    "max": partial(_among, np.maximum),
    "if": _if,
}
CONSTANTS = {"pi": np.pi, "e": np.e}
_ARITHMETIC: dict[type, Any] = {
    ast.Add: add, ast.Sub: lambda x, y: add(x, -y), ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power,
    ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Lt: _comparing(np.less), ast.LtE: _comparing(np.less_equal), ast.Gt: _comparing(np.greater),
    ast.GtE: _comparing(np.greater_equal), ast.Eq: _comparing(np.equal), ast.NotEq: _comparing(np.not_equal),
}  # fmt: skip
_OPERATORS = {
    node: lambda *sides, op=op: op(*(1.0 * side for side in sides)) * 1.0 for node, op in _ARITHMETIC.items()
}
"""The same, with true and false as 1.0 and 0.0, going in and coming out."""
_SYNTAX = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Name, ast.Load, *_ARITHMETIC)
_TOKEN = re.compile(
    r"(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>[^\W\d]\w*)(?P<call>\s*\()?"
)
_TYPED_AMOUNT = re.compile(r"[$€£¥₹]|\b[\d.]+ ?(%|(k|m|bn|million|billion)\b)", re.IGNORECASE)
"""A field takes these by themselves, so they are apt to be tried in a formula too."""
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "–": "-", "×": "*", "÷": "/", "\n": " ", "\xa0": " "})


class _Evaluator(threading.local):
    """One for each thread, since making one takes longer than most formulas do."""

    def __init__(self) -> None:
        self._own = SimpleEval(_OPERATORS, {f"f_{name}": function for name, function in FUNCTIONS.items()})

    def __call__(self, text: str, tree: ast.expr, names: dict[str, Any]) -> Any:
        self._own.names = names
        try:
            return self._own.eval(text, tree)
        finally:
            self._own.names = {}  # they may be large arrays


_evaluator = _Evaluator()


class Formula:
    """Raises ValueError, with the cause, for text that is not a formula."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.EXPRESSION_LENGTH:
            raise ValueError(f"a formula may have at most {limits.EXPRESSION_LENGTH:,} characters")
        if text.startswith("?"):
            raise ValueError(
                f"{quote(text[1:].strip())} could not be carried over; type a number or a formula in its place"
            )
        self.text = text
        self.names: dict[str, str] = {}
        """The variables, amounts and `Chance`s that it uses, each with its stand-in."""
        self._numbers: dict[str, np.float64] = {}
        # Stand-ins let a variable be called "yield" or "lambda", and make every number a float.
        source = rewritten(
            text, self._name, lambda rest: _TOKEN.sub(self._stand_in, rest.translate(_SPELLINGS))
        )
        problem = f"{quote(text)} is not a number or a formula"
        if re.search(r"\d\S* to \S*\d", text):
            problem += "; in a file, give a range under [amounts], and its name here"
        elif re.search(r"\d,\d", text) and "(" not in text:
            problem += "; write decimals with a point, and thousands with no comma"
        elif _TYPED_AMOUNT.search(text):
            problem += "; in a formula, write numbers plainly: 12000000 or 12e6 for $12m, and 0.15 for 15%"
        try:
            if "#" in source:
                raise SyntaxError
            self._tree = ast.parse(source.strip(), mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(problem) from None
        for node in ast.walk(self._tree):
            if not isinstance(node, _SYNTAX) or (isinstance(node, ast.Compare) and len(node.ops) > 1):
                raise ValueError(problem)

    def _name(self, name: str) -> str:
        return f" {self.names.setdefault(name, f'v{len(self.names)}')} "

    def _stand_in(self, match: re.Match[str]) -> str:
        if match["call"]:
            if match["name"] == "chance":
                raise ValueError(
                    "chance takes a belief and an outcome in quotes, as in chance('coin', 'heads')"
                )
            if match["name"] not in FUNCTIONS:
                raise ValueError(unknown("function", match["name"], FUNCTIONS))
            return f" f_{match['name']}("
        if match["name"]:
            return self._name(match["name"])
        key = f"n{len(self._numbers)}"
        self._numbers[key] = np.float64(match["number"].replace("_", ""))
        return f" {key} "

    def __call__(self, look_up: Callable[[str], Any]) -> Any:
        names = {**self._numbers, **{key: look_up(name) for name, key in self.names.items()}}
        try:
            with np.errstate(all="ignore"):
                return _evaluator(self.text, self._tree.body, names)
        except (TypeError, InvalidExpression):
            raise ValueError(
                f"in {quote(self.text)}, a function has the wrong arguments or a * is missing"
            ) from None
        except RecursionError:
            raise ValueError(f"{quote(self.text)} has too many parts") from None


parse = lru_cache(maxsize=4096)(Formula)


def _uncertain(name: str, source: str) -> str:
    """Why a name has no value: it is the unknown `source`, or depends on it."""
    subject = quote(name) if name == source else f"{quote(name)} depends on {quote(source)}, which"
    return f"{subject} is uncertain, and so may stand only in a variable, or in the payoff or probability of a tree's branch; type a number here"


class Variables:
    """The variables' values. A faulty one is a fault only for what uses it.

    An *unknown* is one of the `amounts`, or a `Chance`. It has a value only if it is `held` at one, and so has
    a variable that depends on it.
    """

    def __init__(
        self,
        definitions: Mapping[str, float | str],
        amounts: Iterable[str] = (),
        held: Mapping[str, float] | None = None,
    ) -> None:
        self._definitions = definitions
        self._amounts = frozenset(amounts)
        self._held = held or {}
        self._unknowns: dict[str, frozenset[str]] = {}
        """Those behind each variable that has any."""
        self._values: dict[str, float | Fault] = {}
        self._names = list(definitions)
        self._known: dict[str, float] = {}
        """The value of each formula that has been evaluated."""
        order = self._in_order_of_need(definitions)
        self._formulas = {name: text for name in order if isinstance(text := definitions[name], str)}
        """Those of the derived variables, each after all that it uses."""
        for name in order:
            try:
                self._define(name, definitions[name])
            except Fault as fault:
                self._values.setdefault(name, fault)

    def _define(self, name: str, given: float | str) -> None:
        path = ("variables", name)
        if unknowns := self.unknowns_in(given):
            self._unknowns[name] = unknowns
        if unknowns <= self._held.keys():
            self._values.setdefault(name, self.number(given, path))
            return
        try:  # it has no value, but may have a fault
            parse(str(given))(self._value_or_nan)
        except ValueError as error:
            raise Fault(path, str(error)) from None
        self._values.setdefault(name, math.nan)

    def _value_or_nan(self, name: str) -> float:
        return math.nan if self._is_unknown(name) else self._stored(name)

    def _is_unknown(self, name: str) -> bool:
        return name in self._amounts or isinstance(name, Chance)

    def _behind(self, name: str) -> frozenset[str]:
        return frozenset([name]) if self._is_unknown(name) else self._unknowns.get(name, frozenset())

    def unknowns_in(self, given: float | str) -> frozenset[str]:
        """The amounts and `Chance`s on which a formula depends, through any variables."""
        return self.unknowns_behind(names_used(given))

    def unknowns_behind(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*map(self._behind, names))

    def holding(self, held: Mapping[str, float]) -> "Variables":
        """The same variables, with these unknowns held at these values."""
        return Variables(self._definitions, self._amounts, held)

    def _in_order_of_need(self, definitions: Mapping[str, float | str]) -> list[str]:
        """Each name after those that it uses. Any in a cycle are given a fault for their value."""
        needs = {name: names_used(text) & definitions.keys() for name, text in definitions.items()}
        while True:
            try:
                return list(graphlib.TopologicalSorter(needs).static_order())
            except graphlib.CycleError as error:
                cycle = error.args[1][::-1]
                cause = f"it is defined in a cycle: {' -> '.join(cycle[:_MOST_NAMED_IN_CYCLE])}"
                for name in cycle:
                    self._values[name] = Fault(("variables", name), cause)
                    needs[name] = set()

    @property
    def faults(self) -> list[Fault]:
        return [value for name in self._names if isinstance(value := self._values[name], Fault)]

    def __getitem__(self, name: str) -> float:
        if name in self._held:
            return self._held[name]
        value = self._value_or_nan(name)
        if math.isnan(value):
            raise ValueError(_uncertain(name, min(self._behind(name) - self._held.keys())))
        return value

    def _stored(self, name: str) -> float:
        value = self._values.get(name, CONSTANTS.get(name))
        if value is None:
            what = "variable or amount" if self._amounts else "variable"
            raise ValueError(unknown(what, name, [*self._names, *sorted(self._amounts)]))
        if isinstance(value, Fault):
            raise Fault(value.path, value.cause)
        return value

    def number(self, given: float | str, path: Path) -> float:
        """The value of a number or a formula that stands at `path`. Raises Fault if it has none within the limits."""
        if isinstance(given, Unclear):
            raise Fault(path, given.reason)
        value = self._evaluated(given, path) if isinstance(given, str) else given
        if abs(value) <= limits.MAGNITUDE:
            return float(value)
        if isinstance(value, float) and math.isnan(value):
            raise Fault(path, f"{quote(given)} is not a number")
        raise Fault(path, f"{quote(given)} is not finite, or is beyond {limits.MAGNITUDE:g}")

    def _evaluated(self, text: str, path: Path) -> float:
        if text not in self._known:
            try:
                self._known[text] = float(parse(text)(self.__getitem__))
            except ValueError as error:
                raise Fault(path, str(error)) from None
        return self._known[text]

    def sources(self, names: Iterable[str]) -> set[str]:
        """These variables, and all that they are derived from."""
        found = set(names)
        for name, text in reversed(self._formulas.items()):
            if name in found:
                found |= names_used(text)
        return found & self._values.keys()

    def moved_by(self, names: Iterable[str]) -> Callable[[float | str | None], bool]:
        """Tells whether a formula depends on any of these variables."""
        moved = set(names)
        for name, text in self._formulas.items():
            if names_used(text) & moved:
                moved.add(name)
        return lambda text: isinstance(text, str) and not moved.isdisjoint(names_used(text))

    def following(self, given: Mapping[str, Floats]) -> Callable[[float | str], Any]:
        """Evaluates formulas when some variables or unknowns take many values at once. Derived variables follow."""
        moved = dict(given)

        @cache
        def value(text: float | str) -> Any:
            if not isinstance(text, str):
                return text
            return parse(text)(lambda name: moved[name] if name in moved else self[name])

        for name, text in self._formulas.items():
            if name not in moved and names_used(text) & moved.keys():
                with suppress(ValueError, Fault):  # raised again if a formula asks for it
                    moved[name] = value(text)
        return value

    def numbers(self, given: Sequence[float | str], path: Path) -> Floats:
        return np.array([self.number(item, (*path, i)) for i, item in enumerate(given)])

    def points(self, given: Sequence[Sequence[float | str]], path: Path) -> Floats:
        """Rows of x and y, with x increasing."""
        points = np.array([self.numbers(pair, (*path, i)) for i, pair in enumerate(given)]).reshape(-1, 2)
        out_of_order = np.flatnonzero(np.diff(points[:, 0]) <= 0)
        if len(out_of_order):
            i = int(out_of_order[0])
            cause = f"points must go from left to right, but {points[i + 1, 0]:g} follows {points[i, 0]:g}"
            raise Fault((*path, i + 1), cause)
        return points

    def function(self, text: str, path: Path) -> Callable[[Floats], Floats]:
        """A formula in x."""

        def curve(x: Floats) -> Floats:
            return np.broadcast_to(parse(text)(lambda name: x if name == "x" else self[name]), x.shape)

        try:
            curve(np.zeros(1))
        except ValueError as error:
            raise Fault(path, str(error)) from None
        return curve


@lru_cache(maxsize=4096)
def names_used(given: float | str) -> set[str]:
    try:
        return set(parse(given).names) if isinstance(given, str) else set()
    except ValueError:
        return set()  # evaluating it gives the fault


_variables = by_identity(8)(Variables)


def variables_of(scenario: Scenario) -> Variables:
    """The same object until a variable is edited, or an amount comes or goes."""
    return _variables(scenario.variables, tuple(scenario.amounts))


def is_formula_name(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*", name))


def with_name(text: str, old: str, new: str) -> str:
    """The formula, with a variable or an amount renamed."""

    def renamed(match: re.Match[str]) -> str:
        return new if match["name"] == old and not match["call"] else match[0]

    return rewritten(text, rest=lambda rest: _TOKEN.sub(renamed, rest))

"""The operators, functions and constants of math.js 9.5: what each computes, and how we write it."""

import math
import statistics
import sys
import tomllib
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

_EPSILON = 1e-12
"""The relative difference below which math.js takes two numbers as equal."""


class Builtin(NamedTuple):
    compute: Callable[..., Any]
    """Gives NaN or raises where math.js gives a complex number or an error."""
    template: str = ""
    """Our formula, with each {0} in brackets if need be. If it is empty, we call the function by the same name."""


def _equal(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=_EPSILON, abs_tol=sys.float_info.epsilon)


def _to_whole(direction: Callable[[float], int]) -> Callable[[float], int]:
    return lambda x: round(x) if _equal(x, round(x)) else direction(x)


def _round(x: float, decimals: float = 0) -> float:
    """Rounds the decimal digits, so 1.005 goes up to 1.01, and a half goes away from zero."""
    if decimals not in range(16):
        return math.nan
    return float(Decimal(repr(x)).quantize(Decimal(10) ** -int(decimals), ROUND_HALF_UP))


def _mod(x: float, y: float) -> float:
    if y < 0:
        return math.nan
    return x - y * math.floor(x / y) if y else x


def _power(x: float, y: float) -> float:
    if math.isinf(y) and abs(x) == 1:
        return math.nan
    if x < 0 and not y.is_integer():
        return math.nan
    return float(np.power(x, y))


def _root(x: float, degree: float) -> float:
    if degree == 0 or (x < 0 and degree % 2 != 1):
        return math.nan
    return math.copysign(_power(abs(x), 1 / degree), x)


def _factorial(x: float) -> float:
    return math.gamma(x + 1) if x >= 0 else math.nan


def _of_whole_numbers(function: Callable[..., float], largest: float = 2**53) -> Callable[..., float]:
    def compute(*numbers: float) -> float:
        if not all(number.is_integer() and abs(number) <= largest for number in numbers):
            return math.nan
        return float(function(*map(int, numbers)))

    return compute


def _choices(count: Callable[[int, int], int]) -> Callable[..., float]:
    """Of k things from n. Beyond 10,000 things the exact count would be slow."""
    return _of_whole_numbers(lambda n, k: count(n, k) if k <= n else math.nan, largest=10_000)


_SAME_IN_NUMPY = (
    "abs sign sqrt cbrt exp log log10 log2 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
)

BUILTINS: dict[tuple[str, int], Builtin] = {
    **{(name, 1): Builtin(getattr(np, name)) for name in _SAME_IN_NUMPY.split()},
    ("+", 2): Builtin(np.add),
    ("-", 2): Builtin(np.subtract),
    ("*", 2): Builtin(np.multiply),
    ("/", 2): Builtin(np.divide),
    ("^", 2): Builtin(_power),
    ("==", 2): Builtin(_equal),
    ("!=", 2): Builtin(lambda x, y: not _equal(x, y)),
    ("<", 2): Builtin(lambda x, y: x < y and not _equal(x, y)),
    (">", 2): Builtin(lambda x, y: x > y and not _equal(x, y)),
    ("<=", 2): Builtin(lambda x, y: x < y or _equal(x, y)),
    (">=", 2): Builtin(lambda x, y: x > y or _equal(x, y)),
    ("+", 1): Builtin(np.positive, "{0}"),
    ("-", 1): Builtin(np.negative),
    ("percent", 1): Builtin(lambda x: x / 100, "({0} / 100)"),
    ("not", 1): Builtin(np.logical_not, "({0} == 0)"),
    ("and", 2): Builtin(np.logical_and, "(({0} != 0) * ({1} != 0))"),
    ("or", 2): Builtin(np.logical_or, "max({0} != 0, {1} != 0)"),
    ("xor", 2): Builtin(np.logical_xor, "(({0} != 0) != ({1} != 0))"),
    ("mod", 2): Builtin(_mod),
    ("factorial", 1): Builtin(_factorial),
    ("gamma", 1): Builtin(math.gamma, "factorial({0} - 1)"),
    ("square", 1): Builtin(np.square, "({0} ^ 2)"),
    ("cube", 1): Builtin(lambda x: x * x * x, "({0} ^ 3)"),
    ("nthRoot", 2): Builtin(_root, "(sign({0}) * abs({0}) ^ (1 / {1}))"),
    ("log", 2): Builtin(lambda x, base: np.log(x) / np.log(base)),
    ("log1p", 1): Builtin(np.log1p, "log(1 + {0})"),
    ("expm1", 1): Builtin(np.expm1, "(exp({0}) - 1)"),
    ("erf", 1): Builtin(math.erf),
    ("atan2", 2): Builtin(math.atan2),
    ("floor", 1): Builtin(_to_whole(math.floor)),
    ("ceil", 1): Builtin(_to_whole(math.ceil)),
    ("fix", 1): Builtin(_to_whole(math.trunc), "trunc({0})"),
    ("round", 1): Builtin(_round, "(sign({0}) * round(abs({0})))"),
    ("round", 2): Builtin(_round, "(sign({0}) * round(abs({0}) * 10 ^ {1}) / 10 ^ {1})"),
    ("combinations", 2): Builtin(
        _choices(math.comb), "round(factorial({0}) / factorial({1}) / factorial({0} - {1}))"
    ),
    ("permutations", 2): Builtin(_choices(math.perm), "round(factorial({0}) / factorial({0} - {1}))"),
    ("fraction", 2): Builtin(_of_whole_numbers(lambda top, bottom: top / bottom), "({0} / {1})"),
    ("gcd", 2): Builtin(_of_whole_numbers(math.gcd)),
    ("lcm", 2): Builtin(_of_whole_numbers(math.lcm)),
}
"""By name and number of arguments."""

SYNONYMS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "pow": "^",
    "equal": "==",
    "unequal": "!=",
    "smaller": "<",
    "larger": ">",
    "smallerEq": "<=",
    "largerEq": ">=",
    "!": "factorial",
}

SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "min": min,
    "max": max,
    "median": statistics.median,
    "variance": lambda numbers: float(np.var(numbers, ddof=1)) if len(numbers) > 1 else math.nan,
    "std": lambda numbers: float(np.std(numbers, ddof=1)) if len(numbers) > 1 else math.nan,
}
"""These take any number of arguments, or one list. So do sum, prod and mean, which are written out."""

CONSTANTS = {
    "true": "1",
    "false": "0",
    "Infinity": "(1 / 0)",
    "e": "exp(1)",
    "E": "exp(1)",
    "pi": "acos(-1)",
    "PI": "acos(-1)",
    "tau": "(2 * acos(-1))",
    "phi": "((1 + sqrt(5)) / 2)",
    "LN2": "log(2)",
    "LN10": "log(10)",
    "LOG2E": "(1 / log(2))",
    "LOG10E": "log10(exp(1))",
    "SQRT2": "sqrt(2)",
    "SQRT1_2": "sqrt(0.5)",
}
"""As formulas that name no variable, since a file may have its own e or pi."""

RANDOM_FUNCTIONS = {
    *("random", "randomInt", "pickRandom", "Uniform", "Exponential", "Normal", "Pareto", "Weibull"),
    *("Triangular", "Trapezoidal", "LogNormal", "Gamma", "Loglogistic", "Erlang", "Bernoulli", "Binomial"),
    *("Geometric", "Poisson"),
}
"""Those with capitals are SilverDecisions' own."""


@cache
def known_names() -> frozenset[str]:
    """Every name that may mean something to math.js before any code has run, such as "kg" or "median"."""
    text = (resources.files(__package__) / "known_names.toml").read_text(encoding="utf-8")
    lists = {key: names.split() for key, names in tomllib.loads(text).items()}
    units = {prefix + unit for prefix in ("", *lists["unit_prefixes"]) for unit in lists["units"]}
    return frozenset({*lists["functions_and_constants"], *units, *RANDOM_FUNCTIONS})

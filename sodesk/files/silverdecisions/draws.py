"""The random functions of SilverDecisions and math.js, as amounts.

One of our families is used where it fits and its numbers are certain. Otherwise the draw is a formula of a standard amount,
by the inverse of its distribution function. Their parameters are those of the library sd-random.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.numbers import Floats
from sodesk.files.silverdecisions.syntax import UnsupportedError
from sodesk.files.silverdecisions.translation import Binding, Term, Value, number

_UNIFORM: dict[str, object] = {"family": "uniform", "low": 0, "high": 1}
_NORMAL: dict[str, object] = {"family": "normal", "mean": 0, "sd": 1}

_MOST_STEPS = 50
"""Of a count's distribution function, which is written out."""
_NEGLIGIBLE_TAIL = 1e-12


class Law(NamedTuple):
    """In its formulas, {0}, {1}, ... are the arguments, and {u} is the standard amount."""

    defaults: tuple[float, ...]
    """For arguments that are left out."""
    family: dict[str, str] | None = None
    inverse: str = ""
    standard: dict[str, object] = _UNIFORM


_WIDTHS = "({1} - {0} + {3} - {2})"
_LAWS = {
    "Uniform": Law((0, 1), {"family": "uniform", "low": "{0}", "high": "{1}"}, "{0} + ({1} - {0}) * {u}"),
    "Normal": Law((0, 1), {"family": "normal", "mean": "{0}", "sd": "{1}"}, "{0} + {1} * {u}", _NORMAL),
    "LogNormal": Law(
        (0, 1),
        {
            "family": "lognormal",
            "mean": "exp({0} + {1}^2 / 2)",
            "sd": "exp({0} + {1}^2 / 2) * sqrt(exp({1}^2) - 1)",
        },
        "exp({0} + {1} * {u})",
        _NORMAL,
    ),
    "Exponential": Law((1,), {"family": "gamma", "mean": "{0}", "sd": "{0}"}, "-{0} * log({u})"),
    "Gamma": Law((1, 1), {"family": "gamma", "mean": "{0} * {1}", "sd": "sqrt({0}) * {1}"}),
    "Erlang": Law((1, 1), {"family": "gamma", "mean": "{1}", "sd": "{1} / sqrt(trunc({0}))"}),
    "Triangular": Law(
        (0, 1, 0.5),
        {"family": "triangular", "low": "{0}", "likely": "{2}", "high": "{1}"},
        "if({u} * ({1} - {0}) <= {2} - {0}, {0} + sqrt({u} * ({1} - {0}) * ({2} - {0})), "
        "{1} - sqrt((1 - {u}) * ({1} - {0}) * ({1} - {2})))",
    ),
    "Trapezoidal": Law(
        (0, 1, 0.25, 0.75),
        inverse=(
            "if({u} * W <= {2} - {0}, {0} + sqrt({u} * W * ({2} - {0})), "
            "if((1 - {u}) * W < {1} - {3}, {1} - sqrt((1 - {u}) * W * ({1} - {3})), ({0} + {2} + {u} * W) / 2))"
        ).replace("W", _WIDTHS),
    ),
    "Pareto": Law((1, 1), inverse="{1} / {u}^(1 / {0})"),
    "Weibull": Law((1, 1), inverse="{1} * (-log({u}))^(1 / {0})"),
    "Loglogistic": Law((1, 1), inverse="{1} * exp(logit({u}) / {0})"),
    "Bernoulli": Law((0.5,), inverse="{u} < {0}"),
    "Geometric": Law((0.5,), inverse="floor(log({u}) / log(1 - {0}))"),
    "randomInt": Law((0, 1), inverse="floor({0} + ({1} - {0}) * {u})"),
    "Binomial": Law((1, 0.5)),
    "Poisson": Law((1,)),
}


def _counting(below: Floats) -> str:
    """A count from 0, from the probabilities of at most 0, 1, 2, ...: the number of those that {u} is above."""
    if not below[-1] >= 1 - _NEGLIGIBLE_TAIL:
        raise UnsupportedError("it is a random count with too many values to become an amount")
    steps = below[below < 1 - _NEGLIGIBLE_TAIL].tolist()
    return " + ".join(f"({{u}} > {step:.13g})" for step in steps) or "0"


def _picking(count: int) -> str:
    """One of so many arguments, each as likely as another."""
    return " + ".join(f"(floor({count} * {{u}}) == {i}) * {{{i}}}" for i in range(count))


def _arguments(name: str, given: Sequence[Value], defaults: tuple[float, ...]) -> list[Term]:
    terms = [each for each in given if isinstance(each, Term)]
    if len(terms) < len(given) or len(terms) > len(defaults):
        raise UnsupportedError(f"no amount can stand for this use of {name}")
    if name in ("random", "randomInt") and len(terms) == 1:  # it is the upper end
        terms.insert(0, number(0.0))
    return terms + [number(float(each)) for each in defaults[len(terms) :]]


def law_of(name: str, given: Sequence[Value], is_certain: bool) -> tuple[Law, list[Term]]:
    """With all its arguments. Raises UnsupportedError if no amount can stand for the draw."""
    if name == "pickRandom" and len(given) == 1 and isinstance(given[0], list):
        return Law((), inverse=_picking(len(given[0]))), given[0]
    law = _LAWS.get("Uniform" if name == "random" else name, Law(()))
    terms = _arguments(name, given, law.defaults)
    if not is_certain:
        return law._replace(family=None), terms
    counts = np.arange(_MOST_STEPS)
    if name == "Binomial":
        law = law._replace(
            inverse=_counting(scipy.stats.binom.cdf(counts, np.trunc(terms[0].value), terms[1].value))
        )
    elif name == "Poisson":
        law = law._replace(inverse=_counting(scipy.stats.poisson.cdf(counts, terms[0].value)))
    return law, terms


def filled(template: str, arguments: Sequence[Term], standard: str = "") -> str:
    if template in (f"{{{i}}}" for i in range(len(arguments))):
        return template.format(*(each.formula for each in arguments))
    return template.format(*(each.within(Binding.ATOM) for each in arguments), u=standard)

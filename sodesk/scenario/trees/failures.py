"""What to say when a formula fails in some of the worlds: where, how often, and what to type.

Each check raises Fault or, if the failure is so rare that it is repaired, returns a notice.
"""

from collections.abc import Set

import numpy as np

from sodesk.core.worlds.checks import NEGLIGIBLE_SHARE, Survey
from sodesk.core.worlds.expressions import Expression
from sodesk.scenario.faults import Fault, Path, place, quote

_MOST_IMPOSSIBLE = 1e-4
"""The share of the worlds in which a node's probabilities may be impossible, and be clipped; or a divisor be past 0."""
_RARE = 0.001
"""A smaller share is also given as 1 case in so many."""
_MOST_NAMED = 4
_LOST_MEAN = "is infinite, or rests on cases rarer than 1 in a billion"
_COUNTED_AS_0 = "is not finite in under 1 case in a billion, and counts as 0 there"


def _how_often(share: float) -> str:
    percent = np.format_float_positional(100 * share, 2, fractional=False, trim="-")
    if share >= _RARE:
        return f"in {percent}% of the possible cases"
    return f"in about 1 case in {float(f'{1 / share:.2g}'):,.0f} ({percent}%)"


def _named(sources: Set[str]) -> str:
    return " or ".join(map(quote, sorted(sources)[:_MOST_NAMED]))


def _bounding(sources: Set[str]) -> str:
    return f"give {_named(sources)} a range with limits, as low, likely and high"


def check_payoff(formula: str, expression: Expression, found: Survey, path: Path) -> str | None:
    if found.not_finite > NEGLIGIBLE_SHARE:
        cause = f"{quote(formula)} is not a finite number {_how_often(found.not_finite)}"
        advice = f"give {_named(expression.sources)} a range that rules those out, or guard the formula with max() or if()"
        raise Fault(path, f"{cause}; {advice}")
    if found.is_mean_lost:
        advice = f"cap it with min() or max(), or {_bounding(expression.sources)}"
        raise Fault(path, f"the mean of {quote(formula)} {_LOST_MEAN}; {advice}")
    return f"at {place(path[2:])}, {quote(formula)} {_COUNTED_AS_0}" if found.not_finite else None


def check_divisor(formula: str, divisor: Expression, negative: float, path: Path) -> None:
    """`negative` is the share of the worlds in which the divisor is below 0."""
    share = min(negative, 1 - negative)
    if share > _MOST_IMPOSSIBLE:
        side = "negative" if share == negative else "positive"
        cause = f"{quote(formula)} has no mean, since its divisor passes through 0 and is {side} {_how_often(share)}"
        advice = f"make {_named(divisor.sources)} never negative (the family lognormal), or guard the divisor with max()"
        raise Fault(path, f"{cause}; {advice}")


def check_probability(failure: str, departure: Expression, found: Survey, path: Path) -> str | None:
    """`departure` is not finite wherever the `failure` happens."""
    if not found.not_finite:
        return None
    cause = f"{failure} {_how_often(found.not_finite)}"
    if found.not_finite > _MOST_IMPOSSIBLE:
        advice = f"make {_named(departure.sources)} a share (the family beta), put the formula inside expit() or min(max(..., 0), 1)"
        raise Fault(path, f'{cause}; {advice}, or type "#" for the last branch')
    return f"at {place(path[2:])}, {cause}; those are clipped to 0 and 1, and rescaled"


def check_utility(name: str, unlimited: Set[str], found: Survey, tree: str) -> str | None:
    """Of the total at the end of one path of the tree. `unlimited` are the amounts in it that have no limits."""
    where = f"where a path of the tree {quote(tree)} ends"
    advice = "choose a curve that falls less steeply"
    if unlimited:
        advice = f"{_bounding(unlimited)}, or {advice}"
    if found.not_finite > NEGLIGIBLE_SHARE:
        cause = f"its curve is not finite {where}, {_how_often(found.not_finite)}"
        raise Fault(("utilities", name), f"{cause}; raise the tree's start, or {advice}")
    if found.is_mean_lost:
        raise Fault(("utilities", name), f"its mean {where} {_LOST_MEAN}; {advice}")
    return f"the utility {quote(name)} {_COUNTED_AS_0}" if found.not_finite else None

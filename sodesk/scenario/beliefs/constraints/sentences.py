"""A constraint as the sentence that would be typed for it, such as "late is at most 30%"."""

import re
from collections.abc import Sequence

from sodesk.scenario.models import Belief, Number
from sodesk.scenario.models.beliefs import Constraint

LEVELS = ("at_least", "at_most", "mean")
"""The keys of a constraint that say something of its sum."""
NUMERAL = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]+)?")
_FRACTION = re.compile(r"[1-9][0-9]*/[1-9][0-9]*")
_PLAIN_NAME = re.compile(r"\w+( \w+)*")


def averages(belief: Belief) -> dict[str, tuple[Number, ...]]:
    """What a sentence may call an average, with its numbers by outcome. The first is the plain "the average"."""
    found: dict[str, tuple[Number, ...]] = {}
    if all(map(NUMERAL.fullmatch, belief.outcomes)):
        found["the average"] = tuple(map(tidy, map(float, belief.outcomes)))
    if belief.values is not None and len(belief.values) == len(belief.outcomes):
        found["the average payoff"] = belief.values
    return found


def tidy(number: float) -> int | float:
    """Without the rounding of a short computation, and whole if it can be."""
    short = float(f"{number:.14g}")
    return int(short) if short.is_integer() and abs(short) < 1e15 else short


def union_in(constraint: Constraint) -> list[int]:
    """The outcomes whose probabilities it adds up, if that is all it does."""
    is_union = set(constraint.sum) == {0, 1}
    return [i for i, each in enumerate(constraint.sum) if each] if is_union else []


def sides_of(constraint: Constraint) -> tuple[list[int], list[int], float] | None:
    """For a comparison of two unions: the outcomes of each, and the factor on the second."""
    levels = [level for key in LEVELS if (level := getattr(constraint, key)) is not None]
    others = set(constraint.sum) - {0, 1}
    factor = others.pop() if len(others) == 1 else 0
    if levels != [0] or 1 not in constraint.sum or isinstance(factor, str) or factor >= 0:
        return None
    first, second = ([i for i, each in enumerate(constraint.sum) if each == own] for own in (1, factor))
    return first, second, -factor


def average_in(constraint: Constraint, belief: Belief) -> str | None:
    """Which of the `averages` it is about, if any."""
    if union_in(constraint) or sides_of(constraint):
        return None
    return next((name for name, values in averages(belief).items() if values == constraint.sum), None)


def _name(outcome: str) -> str:
    """In quotes, unless it is plain words. A bare name is read as the outcome even if it is one of a sentence's words."""
    return outcome if _PLAIN_NAME.fullmatch(outcome) else f"“{outcome}”"


def _union(outcomes: Sequence[str], members: Sequence[int]) -> str:
    return " or ".join(_name(outcomes[i]) for i in members)


def _number(given: Number, as_percent: bool = False) -> str:
    if isinstance(given, str):
        return given if _FRACTION.fullmatch(given) else f"({given})"
    return f"{100 * given:.12g}%" if as_percent else f"{given:.14g}"


def _comparison(constraint: Constraint, first: str, second: str, factor: float) -> str:
    if factor == 1 and constraint.mean is None:
        return f"{first} is {'less likely' if constraint.at_least is None else 'likelier'} than {second}"
    times = "" if factor == 1 else f"{_number(factor)} times "
    if constraint.mean is not None:
        return f"{first} is {times}as likely as {second} on average"
    return (
        f"{first} is {'at most' if constraint.at_least is None else 'at least'} {times}as likely as {second}"
    )


def _terms(constraint: Constraint, outcomes: Sequence[str]) -> str:
    terms = [
        f"{_number(each)} × {_name(outcome)}"
        for each, outcome in zip(constraint.sum, outcomes, strict=True)
        if each
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def sentence_of(constraint: Constraint, belief: Belief) -> str:
    outcomes = belief.outcomes
    if len(constraint.sum) != len(outcomes):
        return f"a sum of {len(constraint.sum)} outcomes"
    if sides := sides_of(constraint):
        first, second, factor = sides
        return _comparison(constraint, _union(outcomes, first), _union(outcomes, second), factor)
    members = union_in(constraint)
    average = average_in(constraint, belief)
    subject = _union(outcomes, members) or average or _terms(constraint, outcomes)
    low, high, mean = (
        None if (level := getattr(constraint, key)) is None else _number(level, bool(members))
        for key in LEVELS
    )
    claims = []
    if low and high:
        claims.append(f"between {low} and {high}")
    elif low or high:
        claims.append(f"at least {low}" if low else f"at most {high}")
    if mean:
        claims.append(mean if average else f"{mean} on average")
    return "; ".join(f"{subject} is {claim}" for claim in claims) or subject

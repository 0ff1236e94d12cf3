"""Numbers as people should read them: no more digits than help, and none that the error does not support.

A text that is one figure or one interval is a `Numeral`, which also has it unrounded.
"""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.numbers import Estimate, Floats, tied
from sodesk.core.numbers import decimals_at as decimals_at
from sodesk.numerals import Numeral

_SAME_IN_PRINT = 1e-12
"""A figure this close to a short decimal or a fraction, as a share of it, is printed as that."""
_SHORT_DIGITS = 8
"""A sampled figure reads as a decimal of so few digits only once in 10,000 times."""
_NEGLIGIBLE = 1e-250
"""Below this, a figure with its error is only what guards against dividing by 0 have left."""
_ALWAYS_EXPONENT = 1e15
"""From here on a float's last whole digits mean nothing."""
_FLOAT_DIGITS = 15
_MOST_PLAIN_DECIMALS = 8
_SMALL = 1e-6
"""A figure below this that needs more than those decimals is written with an exponent."""
_MOST_DECIMALS = 300
"""Ten to this power is still a float."""
_MOST_PROBABILITY_DECIMALS = 6
_SMALL_PROBABILITY = 0.1
"""Below this, two decimals leave only one digit, which does not tell rates apart."""
_UNIT_ROUNDING = 1e-9
"""In a probability that has been scaled to units of its last decimal."""
_CERTAIN_SHARE = 1e-9
"""A computed share of a whole that is this near to 0 or 1 is taken as that."""
_CERTAIN_PROBABILITY = 1e-13
"""The same for one probability near 1, which carries only the rounding of a sum."""
_LEAST_PERCENT = 5e-4
"""A probability that is nearer than this to 1 would be printed as 100.0%."""
_TWO_DIGITS_BELOW = 1e-3
_RAREST_PERCENT = 1e-6
"""A rarer probability is only said to be under this."""
_MOST_PERCENT_DECIMALS = 10


def _reads_as(short: ArrayLike, value: ArrayLike) -> bool:
    return bool(tied(short, value, _SAME_IN_PRINT * np.abs(value)).all())


def fixed(value: float, decimals: int) -> str:
    """With so many decimals and commas for thousands, or with an exponent if it is vast or tiny."""
    return Numeral(_fixed_text(value, decimals), value)


def _fixed_text(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return "–"
    is_tiny = decimals > _MOST_PLAIN_DECIMALS and 0 < abs(value) < _SMALL
    if is_tiny or abs(value) >= _ALWAYS_EXPONENT:
        digits = min(12, max(0, decimals - decimals_at(value, 1)))
        return re.sub(r"\.?0*(?=e\+)|(?<=e-)0", "", f"{value:.{digits}e}")
    decimals = min(max(decimals, 0), _FLOAT_DIGITS)
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def number(value: float) -> str:
    """Three significant digits, or four if that is all that there are."""
    if not math.isfinite(value):
        return "–"
    decimals = decimals_at(value, 4)
    if decimals <= _MOST_PLAIN_DECIMALS and _reads_as(round(value, decimals), value):
        text = _fixed_text(value, decimals)
        return Numeral(text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text, value)
    return fixed(value, decimals - 1)


def decimals_within(error: float) -> int:
    """The most decimal places whose last is still as large as the error. They are negative for a large one."""
    return math.floor(-math.log10(error)) if error else _MOST_DECIMALS


def is_short(value: float) -> bool:
    """Whether it has so few digits that it was typed, or added up from what was. No sampled figure has."""
    return not math.isfinite(value) or _reads_as(round(value, decimals_at(value, _SHORT_DIGITS)), value)


def numbers(values: Sequence[float] | Floats, *, exact: bool = False) -> list[str]:
    """With the same decimals, enough to tell apart those that do not tie. A small one keeps two digits.

    `exact` says that ties have been made equal already, so that every difference that is left is to show.
    """
    ordered = np.unique(values)
    gaps = np.diff(ordered)
    if not exact:
        gaps = gaps[~tied(ordered[1:], ordered[:-1])]
    short = [number(value) for value in values]
    tells_apart = len(set(short)) > len(gaps)
    if tells_apart and all(map(_is_in_full, short, values)):
        return short
    decimals = decimals_at(float(np.abs(ordered).max()))
    if len(gaps):
        decimals = max(decimals, decimals_at(gaps.min(), 1))
    return [
        fixed(float(x), min(max(decimals, decimals_at(x, 2)), decimals_at(x, _FLOAT_DIGITS))) for x in values
    ]


def _is_in_full(text: str, value: float) -> bool:
    return "e" not in text and _reads_as(float(text.replace(",", "")), value)


def figure(estimate: Estimate) -> str:
    """A sampled or rough figure carries its ±, however small the figure is beside it."""
    return Numeral.of_estimate(_figure_text(estimate), estimate)


def _figure_text(estimate: Estimate) -> str:
    value = estimate.value
    error = estimate.error
    if not estimate.sampled and error < 10.0 ** -decimals_at(value or 1) / 2:
        return number(value)
    if abs(value) + error < _NEGLIGIBLE:
        return "about 0"
    if abs(value) <= error and not estimate.sampled:  # no digit of it means anything
        error += abs(value)
        value = 0.0
    decimals = min(decimals_at(error or value, 1), decimals_at(value or error, 4), _MOST_DECIMALS)
    bound = fixed(math.ceil(error * 10.0**decimals) / 10.0**decimals, decimals)
    shown = round(value, decimals) if decimals < 0 else value
    return f"{fixed(shown, decimals) if shown else 0} ± {bound}"


def apportioned(values: Floats, total: int) -> Floats:
    """Whole numbers in these proportions that add up to the total, by the method of largest remainders."""
    scaled = values / values.sum() * total
    units = np.floor(scaled + _UNIT_ROUNDING)
    largest_remainder_first = np.argsort((units - scaled).round(9), kind="stable")
    missing = round(total - units.sum())
    units[largest_remainder_first[:missing]] += 1
    return np.asarray(units)


def _rounds_fairly(values: Floats, decimals: int) -> bool:
    """Whether making them add up to 1 leaves each rounded to the nearest, and equal ones equal."""
    units = apportioned(values, 10**decimals)
    if np.abs(units - values * 10**decimals).max() > 0.5 + _UNIT_ROUNDING:
        return False
    order = np.argsort(values)
    ordered = values[order]
    is_like_last = tied(ordered[1:], ordered[:-1], _SAME_IN_PRINT * ordered[1:])
    return not np.diff(units[order])[is_like_last].any()


def _as_fractions(values: Floats) -> list[str] | None:
    """Over a common denominator, if they are all simple fractions."""
    fractions = [Fraction(value).limit_denominator(1000) for value in values.tolist()]
    if not _reads_as(np.array(fractions, dtype=float), values):
        return None
    common = math.lcm(*(fraction.denominator for fraction in fractions))
    return [f"{fraction * common}/{common}" for fraction in fractions]


def _decimals_for_rates(values: Floats, least: int) -> int:
    """For three digits of each small probability, such as 0.0306, or fewer if that is all that there are."""
    small = values[(values > 0) & (values < _SMALL_PROBABILITY)]
    if not len(small):
        return least
    most = min(decimals_at(float(small.min()), 3), _MOST_PROBABILITY_DECIMALS)
    in_full = (decimals for decimals in range(least, most) if _reads_as(small.round(decimals), small))
    return next(in_full, max(least, most))


def probabilities(values: Floats, decimals: int = 2, error: float = 0.0) -> list[str]:
    """They add up to 1, equal ones read alike (as fractions if need be), and a rare one is never 0.

    They have no more decimals than an `error` of sampling supports.
    """
    return list(map(Numeral, _probability_texts(values, decimals, max(decimals_within(error), 1)), values))


def _probability_texts(values: Floats, decimals: int, most_decimals: int) -> list[str]:
    for_rarest = decimals_at(float(values[values > 0].min()), 1)
    decimals = max(decimals, min(for_rarest, _MOST_PROBABILITY_DECIMALS))
    decimals = min(_decimals_for_rates(values, decimals), most_decimals)
    if decimals < most_decimals and not _rounds_fairly(values, decimals):
        decimals += 1
        fractions = None if _rounds_fairly(values, decimals) else _as_fractions(values)
        if fractions:
            return fractions
    texts: list[str] = []
    for value, units in zip(values.tolist(), apportioned(values, 10**decimals).tolist(), strict=True):
        if value and not units:
            texts.append(f"{value:.1e}".replace("e-0", "e-"))
        elif units == 10**decimals and for_rarest > decimals:
            texts.append("≈1")
        else:
            texts.append(fixed(units / 10**decimals, decimals))
    return texts


def _with_error_in_points(text: str, error: float) -> str:
    """The error of a percentage is rounded up to the decimals of the percentage, and at least to one.

    A share that no sample met, or that all did, can err only one way, and is given as a bound.
    """
    scale = 10 ** max(1, len(text.removesuffix("%").partition(".")[2]))
    points = max(1, math.ceil(error * 100 * scale)) / scale
    if text == "0%":
        return f"<{precise(points)}%"
    return f">{precise(100 - points)}%" if text == "100%" else f"{text} ± {precise(points)}"


def percents(shares: Sequence[Estimate]) -> list[str]:
    """Shares of a whole. Equal ones read alike, with a decimal if that is what it takes."""
    values = np.array([share.value for share in shares]).clip(0).round(6)
    points = apportioned(values, 100)
    decimals = 0
    if len(set(zip(points, values, strict=True))) > len(set(values)):
        points = values * 100
        decimals = 1
    texts: list[str] = []
    for own, share in zip(points.tolist(), shares, strict=True):
        is_uncertain = _CERTAIN_SHARE < share.value < 1 - _CERTAIN_SHARE
        if is_uncertain and own < 0.05:
            text = "<1%"
        elif is_uncertain and own == 100:
            text = ">99%"
        else:
            text = f"{fixed(own, decimals)}%"
        if share.sampled:
            text = _with_error_in_points(text, share.error)
        texts.append(Numeral.of_estimate(text, share, is_percent=True))
    return texts


def span(ends: Floats, decimals: int = 0) -> str:
    """An interval, with two digits of its width."""
    low, high = ends.tolist()
    decimals = max(decimals, decimals_at(high - low or high, 2))
    return Numeral.of_interval(f"{fixed(low, decimals)} to {fixed(high, decimals)}", ends)


def decimals_for(width: float) -> int:
    """For a probability whose interval is this wide."""
    return min(max(2, decimals_at(width, 2)), 9)


def listed(names: Iterable[str], joiner: str = "and", most: int = 3) -> str:
    """As "a, b and c", or "a, b, c and 5 more"."""
    items = list(names)
    if len(items) > most + 1:
        items[most:] = [f"{len(items) - most} more"]
    return f" {joiner} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def named(name: str) -> str:
    return f"“{name}”"


def centre(mean: float, ends: Floats) -> str:
    """A mean, with enough digits to tell it from the ends of its interval."""
    width = float(ends[1] - ends[0])
    return number(mean) if width > abs(mean) / 20 or not width else fixed(mean, decimals_at(width, 2))


def percent(probability: float) -> str:
    """Never 0% or 100%, unless it is certain. One below 10% or from 95% gets a decimal."""
    return Numeral(_percent_text(probability), probability, is_percent=True)


def _percent_text(probability: float) -> str:
    if probability <= 0:
        return "0%"
    if probability < _RAREST_PERCENT:
        return "under 0.0001%"
    if probability < _TWO_DIGITS_BELOW:
        return f"{fixed(100 * probability, decimals_at(100 * probability, 2)).rstrip('0')}%"
    if probability >= 1 - _CERTAIN_PROBABILITY:
        return "100%"
    if probability > 1 - _LEAST_PERCENT:
        return "over 99.9%"
    return f"{probability:.0%}" if 0.0995 <= probability < 0.95 else f"{probability:.1%}"


def share(probability: Estimate) -> str:
    """A `percent`, with its error if it was sampled. "over 99.9%" needs none if it holds for the whole interval."""
    text = percent(probability.value)
    least_extreme = probability.value - math.copysign(probability.error, probability.value - 0.5)
    is_bound = text[0].isalpha() and text == percent(least_extreme)
    if probability.sampled and not is_bound:
        text = _with_error_in_points(text, probability.error)
    return Numeral.of_estimate(text, probability, is_percent=True)


def _in_percent(probability: float, decimals: int) -> str:
    """With at least these decimals. Near 0 or 1 it gets up to two more, and then is given as a bound."""
    distance = 100 * min(probability, 1 - probability)
    if distance <= 100 * _CERTAIN_PROBABILITY * probability:
        return "0%" if probability < 0.5 else "100%"
    decimals = min(max(decimals, 0), _MOST_PERCENT_DECIMALS)
    finest = 10.0 ** -(decimals + 2)
    if distance < finest:
        return (
            f"<{fixed(finest, decimals + 2)}%"
            if probability < 0.5
            else f">{fixed(100 - finest, decimals + 2)}%"
        )
    return f"{_fixed_text(100 * probability, min(max(decimals, decimals_at(distance, 2)), decimals + 2))}%"


def rate(probability: float, ends: Floats) -> str:
    """A probability as a percentage, with two digits of the width of its interval: "3.06%", or "61%"."""
    width = 100 * float(ends[1] - ends[0])
    text = _in_percent(probability, decimals_at(width, 2)) if width > 0 else rates([probability])[0]
    return Numeral(text, probability, is_percent=True)


def rate_span(ends: Floats) -> str:
    """As "2.84% to 3.28%"."""
    text = f"{rate(float(ends[0]), ends)} to {rate(float(ends[1]), ends)}"
    return Numeral.of_interval(text, ends, is_percent=True)


def rates(values: Sequence[float] | Floats, error: float = 0.0) -> list[str]:
    """Probabilities as percentages, with the digits that tell them apart or, after sampling, that its `error` supports."""
    points = 100 * np.asarray(values)
    if error:
        most_decimals = decimals_within(100 * error)
        texts = [fixed(each, min(most_decimals, max(decimals_at(each, 2), 1))) for each in points.tolist()]
    else:
        texts = numbers(points)
    return [Numeral(f"{text}%", value, is_percent=True) for text, value in zip(texts, values, strict=True)]


@lru_cache(maxsize=1024)
def shares(values: tuple[float, ...], error: float = 0.0) -> list[str]:
    """`probabilities`, remembered, for callers that ask for the same ones often."""
    return probabilities(np.array(values), error=error)


def precise(value: float, digits: int = 6) -> str:
    """So many significant digits, without trailing zeros."""
    return Numeral(f"{float(f'{value:.{digits}g}'):,.15g}", value)

"""Numbers as people should read them: no more digits than help, and none that the error does not support."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from sodesk.core.numbers import Estimate, Floats, tied

_SAME_IN_PRINT = 1e-12
"""A figure this close to a short decimal or a fraction, as a share of it, is printed as that."""
_NEGLIGIBLE = 1e-250
"""Below this, a figure with its error is only what guards against dividing by 0 have left."""


def _reads_as(short: ArrayLike, value: ArrayLike) -> bool:
    return bool(tied(short, value, _SAME_IN_PRINT * np.abs(value)).all())


def decimals_at(size: float, digits: int = 3) -> int:
    return digits - 1 - math.floor(math.log10(abs(size))) if size else 0


def fixed(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return "–"
    if value and (abs(value) >= 1e15 or (decimals > 8 and abs(value) < 1e-6)):
        digits = min(12, max(0, decimals - decimals_at(value, 1)))
        return re.sub(r"\.?0*(?=e\+)|(?<=e-)0", "", f"{value:.{digits}e}")
    decimals = min(max(decimals, 0), 15)
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def number(value: float) -> str:
    """Three significant digits, or four if that is all that there are."""
    if not math.isfinite(value):
        return "–"
    decimals = decimals_at(value, 4)
    if decimals <= 8 and _reads_as(round(value, decimals), value):
        text = fixed(value, decimals)
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
    return fixed(value, decimals - 1)


def numbers(values: Sequence[float] | Floats, *, exact: bool = False) -> list[str]:
    """With the same decimals, enough to tell apart those that do not tie. A small one keeps two digits.

    `exact` says that ties have been made equal already, so that every difference that is left is to show.
    """
    ordered = np.unique(values)
    gaps = np.diff(ordered)
    if not exact:
        gaps = gaps[~tied(ordered[1:], ordered[:-1])]
    decimals = max(
        decimals_at(float(np.abs(ordered).max())), decimals_at(gaps.min(), 1) if len(gaps) else -400
    )
    short = [number(value) for value in values]
    if len(set(short)) > len(gaps) and all(
        "e" not in text and _reads_as(float(text.replace(",", "")), value)
        for text, value in zip(short, values, strict=True)
    ):
        return short
    return [fixed(float(x), min(max(decimals, decimals_at(x, 2)), decimals_at(x, 15))) for x in values]


def figure(estimate: Estimate) -> str:
    """A sampled or rough figure carries its ±, however small the figure is beside it."""
    value, error = estimate.value, estimate.error
    if not estimate.sampled and error < 10.0 ** -decimals_at(value or 1) / 2:
        return number(value)
    if abs(value) + error < _NEGLIGIBLE:
        return "about 0"
    if abs(value) <= error and not estimate.sampled:  # no digit of it means anything
        error += abs(value)
        value = 0.0
    decimals = min(decimals_at(error or value, 1), decimals_at(value or error, 4), 300)
    bound = fixed(math.ceil(error * 10.0**decimals) / 10.0**decimals, decimals)
    return f"{fixed(value, decimals) if value else 0} ± {bound}"


def _rounded_shares(chances: Floats, decimals: int) -> Floats:
    """Whole numbers that add up to 10^decimals, by largest remainder."""
    scaled = chances / chances.sum() * 10**decimals
    units = np.floor(scaled + 1e-9)
    units[np.argsort((units - scaled).round(9), kind="stable")[: round(10**decimals - units.sum())]] += 1
    return np.asarray(units)


def probabilities(chances: Floats, decimals: int = 2) -> list[str]:
    """They add up to 1, equal ones read alike (as fractions if need be), and a rare one is never 0."""
    rarest = decimals_at(float(chances[chances > 0].min()), 1)
    decimals = max(decimals, min(rarest, 6))
    order = np.argsort(chances)
    alike = tied(chances[order][1:], chances[order][:-1], _SAME_IN_PRINT * chances[order][1:])
    for tried in (decimals, decimals + 1):
        units = _rounded_shares(chances, tried)
        plainly = np.abs(units - chances * 10**tried).max() <= 0.5 + 1e-9
        if plainly and not np.diff(units[order])[alike].any():
            break
    else:
        fractions = [Fraction(chance).limit_denominator(1000) for chance in chances.tolist()]
        if _reads_as(np.array(fractions, dtype=float), chances):
            common = math.lcm(*(fraction.denominator for fraction in fractions))
            return [f"{fraction * common}/{common}" for fraction in fractions]
    return [
        f"{chance:.1e}".replace("e-0", "e-") if chance and not unit
        else "≈1" if unit == 10**tried and rarest > tried
        else fixed(unit / 10**tried, tried)
        for chance, unit in zip(chances.tolist(), units.tolist(), strict=True)
    ]  # fmt: skip


def percents(shares: Sequence[Estimate]) -> list[str]:
    """Shares of a whole. Equal ones read alike, with a decimal if that is what it takes."""
    chances = np.array([share.value for share in shares]).clip(0).round(6)
    units, decimals = _rounded_shares(chances, 2), 0
    if len(set(zip(units, chances, strict=True))) > len(set(chances)):
        units, decimals = chances * 100, 1
    texts = []
    for unit, share in zip(units.tolist(), shares, strict=True):
        unsure = 1e-9 < share.value < 1 - 1e-9
        text = "<1" if unsure and unit < 0.05 else ">99" if unsure and unit == 100 else fixed(unit, decimals)
        texts.append(
            f"{text}% ± {max(0.1, math.ceil(share.error * 1000) / 10):g}" if share.sampled else f"{text}%"
        )
    return texts


def span(ends: Floats, decimals: int = 0) -> str:
    """An interval, with two digits of its width."""
    low, high = ends.tolist()
    decimals = max(decimals, decimals_at(high - low or high, 2))
    return f"{fixed(low, decimals)} to {fixed(high, decimals)}"


def decimals_for(width: float) -> int:
    """For a probability whose interval is this wide."""
    return min(max(2, decimals_at(width, 2)), 9)


def listed(names: Iterable[str], joiner: str = "and", most: int = 3) -> str:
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


def percent(chance: float) -> str:
    """Never 0% or 100%, unless it is certain."""
    if chance < 5e-4 or chance > 1 - 5e-4:
        return (
            "0%"
            if chance <= 0
            else "100%"
            if chance >= 1 - 1e-13
            else "under 0.1%"
            if chance < 0.5
            else "over 99.9%"
        )
    return f"{chance:.0%}" if 0.0995 <= chance < 0.95 else f"{chance:.1%}"


def share(chance: Estimate) -> str:
    text = percent(chance.value)
    # "under 0.1%" needs no ± if it holds for the whole interval.
    is_bound = text[0].isalpha() and text == percent(
        chance.value - math.copysign(chance.error, chance.value - 0.5)
    )
    if not chance.sampled or is_bound:
        return text
    return f"{text} ± {max(0.1, math.ceil(chance.error * 1000) / 10):g}"


@lru_cache(maxsize=1024)
def shares(chances: tuple[float, ...]) -> list[str]:
    """`probabilities`, for those who ask often."""
    return probabilities(np.array(chances))


def precise(value: float, digits: int = 6) -> str:
    return f"{float(f'{value:.{digits}g}'):,.15g}"

"""Where an axis has its ticks, and what they say."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sodesk.drawing.scene import Axis, round_up
from sodesk.drawing.text import SMALL_PIXELS, text_width
from sodesk.units import Unit, scale_of

_PITCH_ACROSS = 64
_PITCH_UP = 40
"""The pixels from one tick to the next, at least, where that leaves enough ticks."""
_LEAST_PITCH = 18
_FEWEST_TICKS = 3
_LABEL_GAP = 14
"""The fewest pixels between two labels side by side."""
_SLACK = 1e-6
"""Of a step, so that a tick at the very end of an axis survives rounding."""
_FINEST_STEP = 1e-14
"""Relative to the numbers on an axis. Floats could not tell closer ticks apart."""
_MOST_SCALED_DECIMALS = 3
_MOST_DECIMALS = 9
_LARGEST_PLAIN = 1e15
"""Past these two, a number can only be written with a power of ten."""
_LARGEST_EXPONENT = 300
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    place: float
    text: str


def title_of(axis: Axis) -> str:
    """A unit that is a word is said once, here, and not at each tick."""
    is_said = not axis.unit.is_word or axis.unit.name in axis.title
    return axis.title if is_said or not axis.title else axis.unit.titled(axis.title)


@lru_cache(maxsize=64)
def ticks_of(axis: Axis, low: float, high: float, pixels_a_unit: float, across: bool) -> tuple[Tick, ...]:
    """Those from `low` to `high`, which is the part in view. Labels that stand `across` need room for their width."""
    low = max(low, axis.low)
    high = min(high, axis.high)
    if not 0 < high - low < math.inf:
        return ()
    roomy = min(_PITCH_ACROSS if across else _PITCH_UP, (high - low) * pixels_a_unit / (_FEWEST_TICKS + 1))
    gap = max(roomy, _LEAST_PITCH) / pixels_a_unit
    while True:
        ticks = _log_ticks(axis, low, high, gap) if axis.log else _even_ticks(axis, low, high, gap)
        if not across or _labels_fit(ticks, pixels_a_unit):
            return tuple(ticks)
        gap *= 1.4


def _labels_fit(ticks: Sequence[Tick], pixels_a_unit: float) -> bool:
    widths = [text_width(tick.text, SMALL_PIXELS) for tick in ticks]
    return all(
        (ticks[i].place - ticks[i - 1].place) * pixels_a_unit >= (widths[i] + widths[i - 1]) / 2 + _LABEL_GAP
        for i in range(1, len(ticks))
    )


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * i for i in range(math.ceil(low / step - _SLACK), math.floor(high / step + _SLACK) + 1)]


def _even_ticks(axis: Axis, low: float, high: float, gap: float) -> list[Tick]:
    step = round_up(max(gap, _FINEST_STEP * max(abs(low), abs(high)), 1 if axis.whole else 0))
    values = _multiples(step, low, high)
    return list(map(Tick, values, _texts(axis, values, step)))


def _log_ticks(axis: Axis, low: float, high: float, gap: float) -> list[Tick]:
    """At powers of ten, and at 2 and 5 times them if there is room. A narrow range has evenly spaced values."""
    low = max(low, -_LARGEST_EXPONENT)
    high = min(high, _LARGEST_EXPONENT)
    if high - low < 1:
        top = 10**high
        even = _even_ticks(axis, 10**low, top, top * (1 - 10**-gap))
        return [Tick(math.log10(value), text) for value, text in even if value > 0]
    factors = (1, 2, 5) if gap <= math.log10(2) else (1,)
    powers = _multiples(round_up(max(gap, 1)), math.floor(low), high)
    return [
        Tick(place, _texts(axis, [factor * 10.0**power], 10.0**power)[0])
        for power in powers
        for factor in factors
        if low - _SLACK <= (place := power + math.log10(factor)) <= high + _SLACK
    ]


def _decimals_of(step: float) -> int:
    return max(0, -math.floor(math.log10(step) + _SLACK))


def _texts(axis: Axis, values: Sequence[float], step: float) -> list[str]:
    """Of multiples of a round step: all on one scale, with the digits that the step needs."""
    unit = axis.unit
    if axis.percent:
        unit = Unit("%")
        values = [100 * value for value in values]
        step *= 100
    largest = max(map(abs, values), default=0)
    scale, word = scale_of(largest)
    if _decimals_of(step / scale) > _MOST_SCALED_DECIMALS:
        scale = 1
        word = ""
    decimals = _decimals_of(step / scale)
    if unit.is_money and decimals == 1 and not word:
        decimals = 2

    def text(value: float) -> str:
        if value == 0:
            return unit.around("0")
        if largest >= _LARGEST_PLAIN or (decimals > _MOST_DECIMALS and largest < 1):
            return unit.around(_with_power(value, step))
        return unit.around(f"{value / scale:,.{decimals}f}", word)

    return [text(value).removesuffix(f" {unit.name}") for value in values]


def _with_power(value: float, step: float) -> str:
    decimals = math.floor(math.log10(abs(value)) + _SLACK) - math.floor(math.log10(step) + _SLACK)
    digits, _, exponent = f"{value:.{decimals}e}".partition("e")
    return f"{digits}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"

"""An amount's curve, with its mean, its median, its measurements and the handles of its prior."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.amounts.amount import Amount
from sodesk.core.numbers import Floats, tied
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dots, Handle, Label, Mark
from sodesk.drawing.scene import Axis, Data, Scene, round_up, rounded_range
from sodesk.pages.amounts.sentences import Scale, stated_interval, sureness
from sodesk.pages.charts.curves import HEIGHT_STEPS
from sodesk.scenario.amounts.compile import CompiledAmount
from sodesk.scenario.amounts.priors import KEYS, way_of
from sodesk.scenario.variables.formulas import Variables
from sodesk.units import NO_UNIT

AMOUNT_PICTURE = "What it may be"

_CELLS = 240
_IN_VIEW = 0.998
"""Of an amount's probability, what the axis holds."""
_DRAWN = 1 - 1e-7
_LOGARITHMIC_FROM = 12
"""Medians. A curve whose view reaches further would be a spike beside an empty tail."""
_PADDING = 0.06
"""Of the view, on each side, so that a bound can be dragged outwards."""
_PILED_CELLS = 6
"""A density may be infinite at a bound, so the highest cells do not set the height."""
_HEADROOM = 1.15
_MOST_DOTS = 200
_DOT_HEIGHT = 0.06


class Axes(NamedTuple):
    x: Axis
    y: Axis


class Grip(NamedTuple):
    """A number of the prior that can be dragged."""

    value: float
    text: str


def grips_of(amount: CompiledAmount, variables: Variables) -> dict[str, Grip]:
    """By their keys. The ends of a range are "from" and "to", and "sd" stands one standard deviation above the mean."""
    given = Scale(amount.model).given
    if amount.ends:
        low, high = amount.ends
        return {"from": Grip(low, f"from {given(low)}"), "to": Grip(high, f"to {given(high)}")}
    numbers = {key: variables.number(getattr(amount.model, key), ()) for key in KEYS[way_of(amount.model)]}
    grips = {key: Grip(number, f"{key} {given(number)}") for key, number in numbers.items()}
    if "sd" in grips:
        grips["sd"] = grips["sd"]._replace(value=numbers["mean"] + numbers["sd"])
    return grips


def _axis(amount: CompiledAmount, grips: dict[str, Grip], zoom: bool) -> Axis:
    """It holds the prior too, so that it stays still while measurements come in."""
    scale = Scale(amount.model)
    prior = amount.prior
    held = [*amount.posterior.interval(_IN_VIEW)]
    if not zoom:
        held += [*prior.interval(_IN_VIEW), *(grip.value for grip in grips.values())]
    low = min(held)
    high = max(held)
    unit = NO_UNIT if scale.is_share else scale.unit
    median = amount.posterior.median if zoom else prior.median
    if amount.model.family == "lognormal" and high > _LOGARITHMIC_FROM * median:
        return Axis(
            np.floor(2 * np.log10(low)) / 2,
            np.ceil(2 * np.log10(high)) / 2,
            f"{amount.name}, on a logarithmic scale",
            log=True,
            unit=unit,
        )
    padding = _PADDING * (high - low)
    low -= padding
    high += padding
    if way_of(amount.model) in ("range", "moments"):
        low = max(low, prior.low)
        high = min(high, prior.high)
    return Axis(*rounded_range(low, high), amount.name, unit=unit, percent=scale.is_share)


def _outline(amount: Amount, axis: Axis, ends: Floats) -> tuple[Floats, Floats]:
    """Places along the axis, and the mean density about each, between two values. It drops to 0 at those."""
    start, end = axis.place(ends).clip(axis.low, axis.high)
    edges = np.unique(np.linspace(start, end, _CELLS + 1))
    if len(edges) < 2:
        return edges, np.zeros(1)
    heights = np.diff(amount.cdf(axis.value(edges))) / np.diff(edges)
    centres = (edges[1:] + edges[:-1]) / 2
    return np.r_[start, start, centres, end, end], np.r_[0, heights[0], heights, heights[-1], 0]


def _peak(heights: Floats) -> float:
    ranked = np.sort(heights)[::-1]
    return float(min(ranked[0], 3 * ranked[:_PILED_CELLS][-1]))


def _centre_marks(amount: CompiledAmount, axis: Axis, top: float) -> Iterator[Mark]:
    """The mean's label goes to the side away from the median's."""
    scale = Scale(amount.model)
    posterior = amount.posterior
    mean_text = scale.centre(posterior.mean, posterior.sd)
    median_text = scale.centre(posterior.median, posterior.sd)
    mean, median = axis.place(np.array([posterior.mean, posterior.median])).tolist()
    yield Curve([mean, mean], [0, top], "ink", 1.4, DOTTED, key="mean")
    if mean_text == median_text or tied(mean, median, (axis.high - axis.low) / 1000):
        yield Label(
            mean, top, f"mean and median {mean_text}", "ink", (0.5, 1), (0, -2), bold=True, key="mean"
        )
        return
    side = 0 if mean > median else 1
    yield Label(mean, top, f"mean {mean_text}", "ink", (side, 1), (0, -2), bold=True, key="mean")
    yield Curve([median, median], [0, top], "soft", 1, DASHED, key="median")
    yield Label(
        median, top, f"median {median_text}", "soft", (1 - side, 1), (16 * side - 8, -2), key="median"
    )


def _reading(amount: CompiledAmount, axis: Axis, place: float, _: float) -> str:
    if not axis.low <= place <= axis.high:
        return ""
    value = float(axis.value(place))
    value = round(value, words.decimals_at(value if axis.log else axis.high - axis.low))
    below = float(amount.posterior.cdf(np.array([value]))[0])
    return f"{Scale(amount.model).given(value)}\n{words.percent(below)} sure it is lower"


def _table(amount: CompiledAmount) -> Data:
    levels = np.arange(1, 200) / 200
    columns = (levels, amount.posterior.quantile(levels), amount.prior.quantile(levels))
    return ["chance of this or less", amount.name, f"{amount.name}, prior"], zip(*columns, strict=True)


def _measurement_marks(amount: CompiledAmount, axis: Axis, top: float) -> list[Mark]:
    entries = [each.get("mean") if isinstance(each, dict) else each for each in amount.model.observations]
    places = axis.place(
        np.array([each for each in entries[-_MOST_DOTS:] if isinstance(each, int | float)], dtype=float)
    )
    places = places[(places >= axis.low) & (places <= axis.high)]
    return [Dots(places, np.full(len(places), _DOT_HEIGHT * top), 1, 3.5)] if len(places) else []


def amount_scene(amount: CompiledAmount, grips: dict[str, Grip], zoom: bool, held: Axes | None) -> Scene:
    """`held` keeps the axes still during a drag."""
    axis = held.x if held else _axis(amount, grips, zoom)
    x, height = _outline(amount.posterior, axis, amount.posterior.interval(_DRAWN))
    prior_x, prior_height = _outline(amount.prior, axis, amount.prior.interval(_DRAWN))
    peak = max(_peak(height), _peak(prior_height))
    top = held.y.high if held else round_up(_HEADROOM * peak, HEIGHT_STEPS)
    shaded_x, shaded_height = _outline(amount.posterior, axis, stated_interval(amount))
    marks: list[Mark] = [
        Area(shaded_x, shaded_height.clip(max=top), 0, key="posterior"),
        Curve(x, height.clip(max=top), 0, key="posterior"),
    ]
    legend = [f"Shaded: {sureness(amount)} of the probability"]
    if amount.has_learned:
        in_view = (prior_x > axis.low) & (prior_x < axis.high)
        marks.append(
            Curve(prior_x[in_view], prior_height[in_view].clip(max=top), "soft", 1.6, DASHED, key="prior")
        )
        peak_at = prior_height.argmax()
        marks.append(
            Label(
                prior_x[peak_at],
                min(prior_height[peak_at], top),
                "prior",
                "soft",
                (1, 1),
                (-4, -2),
                12,
                key="prior",
            )
        )
        legend.append("dashed curve: the prior")
    if dots := _measurement_marks(amount, axis, top):
        legend.append("dots: measurements")
    marks += [*dots, *_centre_marks(amount, axis, top)]
    for key, grip in grips.items():
        place = float(axis.place(grip.value))
        if axis.low <= place <= axis.high:
            marks.append(
                Label(
                    place,
                    0,
                    grip.text,
                    "ink",
                    (0.5, 1),
                    (0, -28 if dots else -12),
                    12,
                    backed=True,
                    key=f"{key} text",
                )
            )
            marks.append(Handle(place, 0, "accent", key=key))
    return Scene(
        amount.name,
        marks,
        axis,
        Axis(0, top),
        margins=(24, 24, 24, 0),
        read_off=partial(_reading, amount, axis),
        table=partial(_table, amount),
        legend=f"{'; '.join(legend)}.",
    )

"""The cost-effectiveness plane, and acceptability and EVPI against the willingness to pay."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, Area, Curve, Dot, Dots, Handle, Label, Mark, Shape
from sodesk.drawing.scene import Axis, Data, Scene, round_up, rounded_range
from sodesk.pages.charts.curves import HEIGHT_STEPS
from sodesk.pages.trees.cost_effect.policies import names_of
from sodesk.results.trees.cost_effect import FEW_POLICIES, CostEffect, curves_of
from sodesk.units import Unit

PRICE = "price"
"""The key of the handle that stands for the willingness to pay, in each picture."""
_SHAPES: dict[str, Shape] = {"frontier": "dot", "extended": "diamond", "dominated": "cross"}
_MOST_CLOUDS = 6
_CLOUD_POINTS = 200
_CLOUD_IN_VIEW = (0.01, 0.99)
_MOST_LABELS = 30
"""With more policies, only those on the frontier are named in the plane."""
_VISIBLE_SHARE = 0.01
"""A policy that is never this likely to be best gets no curve."""
_LABEL_WIDTH = 120
_LEFT_ROOM = 88
"""Pixels, so that the two pictures against the price line up."""
_HANDLE_REACH = 0.85
"""Of the way from the origin to the plane's edge."""


@dataclass(frozen=True)
class Shown:
    """What all three pictures show."""

    analysis: CostEffect
    cost_unit: Unit
    effect_unit: Unit
    price: float
    highest: float
    """The end of the axis of prices."""
    against: int
    """The policy at the plane's origin."""

    @property
    def price_axis(self) -> Axis:
        return Axis(
            0, self.highest, f"willingness to pay per {self.analysis.pair.effect}", unit=self.cost_unit
        )


@by_identity(4)
def _clouds(analysis: CostEffect, against: int) -> dict[int, Floats]:
    """For each policy or, of many, for those of the frontier: their extra effect and extra cost in typical worlds."""
    found = analysis.acceptability
    if found is None:
        return {}
    worlds = found.typical_worlds(_CLOUD_POINTS)
    ranking = analysis.comparison.ranking
    are_few = len(analysis.policies) <= FEW_POLICIES
    shown = [each for each in (ranking.order if are_few else ranking.frontier) if each != against]
    return {
        each: np.array([side[each, worlds] - side[against, worlds] for side in (found.effects, found.costs)])
        for each in shown[:_MOST_CLOUDS]
    }


def _span(means: Floats, clouds: Sequence[Floats]) -> tuple[float, float]:
    ends = np.concatenate([means, *(np.quantile(cloud, _CLOUD_IN_VIEW) for cloud in clouds)])
    room = np.ptp(ends) / 20
    return rounded_range(float(ends.min() - room), float(ends.max() + room))


def _price_line(shown: Shown, x: Axis, y: Axis) -> list[Mark]:
    """Through the origin, with its handle on the longer side."""
    price = shown.price
    left = max(x.low, y.low / price) if price else x.low
    right = min(x.high, y.high / price) if price else x.high
    grip = _HANDLE_REACH * (right if x.high >= -x.low else left)
    text = f"willing to pay {shown.cost_unit.number(price)}"
    return [
        Curve([left, right], [price * left, price * right], "accent", 1.5, DASHED, key=PRICE),
        Label(grip, price * grip, text, "accent", (1, 1), (-8, -4), bold=True, backed=True, key=PRICE),
        Handle(grip, price * grip, "accent", key=PRICE),
    ]


def plane_scene(subject: str, shown: Shown) -> Scene:
    analysis = shown.analysis
    names = [each.name for each in names_of(analysis)]
    ranking = analysis.comparison.ranking
    points = analysis.comparison.points
    costs, effects = points - points[:, [shown.against]]
    clouds = _clouds(analysis, shown.against)
    over = f"over {words.named(names_of(analysis)[shown.against].short)}"
    x_range = _span(effects, [cloud[0] for cloud in clouds.values()])
    y_range = _span(costs, [cloud[1] for cloud in clouds.values()])
    x = Axis(*x_range, f"extra {analysis.pair.effect} {over}", unit=shown.effect_unit)
    y = Axis(*y_range, f"extra {analysis.pair.cost}", unit=shown.cost_unit)

    marks: list[Mark] = [Curve([x.low, x.high], [0, 0], "rule", 1), Curve([0, 0], [y.low, y.high], "rule", 1)]
    for policy, (across, up) in clouds.items():
        inside = (across >= x.low) & (across <= x.high) & (up >= y.low) & (up <= y.high)
        marks.append(Dots(across[inside], up[inside], policy, 1.1))
    marks.append(Curve(effects[ranking.frontier], costs[ranking.frontier], "ink", 1.5, key="frontier"))
    are_few = len(names) <= FEW_POLICIES
    dots: list[Mark] = []
    labels: list[Mark] = []
    for policy in dict.fromkeys([*ranking.frontier, *ranking.order]):
        status = ranking.standings[policy].status
        place = (float(effects[policy]), float(costs[policy]))
        dots += [Dot(*place, policy, _SHAPES[status], key=names[policy]), Dot(*place, "paper", radius=6.5)]
        is_efficient = status == "frontier"
        if is_efficient or len(names) <= _MOST_LABELS:
            labels.append(
                Label(
                    *place,
                    names[policy] if are_few or is_efficient else names_of(analysis)[policy].short,
                    policy,
                    anchor=(0, 0) if is_efficient else (1, 1),
                    offset=(6, 4) if is_efficient else (-6, -4),
                    bold=is_efficient,
                    width=_LABEL_WIDTH,
                    crowding="move" if are_few else "drop",
                    backed=True,
                    key=names[policy],
                )
            )

    def table() -> Data:
        rows = [(name, "mean", effects[i], costs[i]) for i, name in enumerate(names)]
        rows += [(names[i], "sampled", across, up) for i, cloud in clouds.items() for across, up in cloud.T]
        return ["policy", "kind", x.title, y.title], rows

    legend = "● on the frontier   ◆ beaten by a mix of two (extended dominance)   ✕ dominated"
    if clouds:
        legend += "   · what the truth may be"
    marks += [*labels, *reversed(dots), *_price_line(shown, x, y)]
    return Scene(f"{subject} {shown.against}", marks, x, y, (8, 22, 16, 0), table=table, legend=legend)


def _price_marks(price: float, top: float) -> list[Mark]:
    return [Curve([price] * 2, [0, top], "accent", 1.5, DASHED), Handle(price, 0, "accent", key=PRICE)]


def acceptability_scene(subject: str, shown: Shown) -> Scene:
    curves = curves_of(shown.analysis, shown.highest)
    prices = curves.prices
    are_few = len(shown.analysis.policies) <= FEW_POLICIES
    names = [each.name if are_few else each.short for each in names_of(shown.analysis)]
    series = [
        (names[i], shares, i) for i, shares in enumerate(curves.shares) if shares.max() >= _VISIBLE_SHARE
    ]
    marks: list[Mark] = [Curve(prices, shares, colour, key=name) for name, shares, colour in series]
    unlisted = 1 - curves.shares.sum(axis=0)
    if unlisted.max() >= _VISIBLE_SHARE:
        marks.append(Curve(prices, unlisted, "soft", style=DOTTED, key="the others"))
        peak = unlisted.argmax()
        marks.append(Label(prices[peak], unlisted[peak], "the others", "soft", (0.5, 1), crowding="drop"))
    for name, shares, colour in sorted(series, key=lambda each: -each[1].max()):
        peak = shares.argmax()
        marks.append(
            Label(
                prices[peak],
                shares[peak],
                name,
                colour,
                (0.5, 1),
                (0, -2),
                width=_LABEL_WIDTH,
                crowding="drop",
            )
        )

    def read_off(price: float, _: float) -> str:
        nearest = np.abs(prices - price).argmin()
        likeliest = sorted(series, key=lambda each: -each[1][nearest])[:_MOST_CLOUDS]
        lines = [f"{name}: {words.percent(shares[nearest])}" for name, shares, _ in likeliest]
        return "\n".join([shown.cost_unit.number(prices[nearest]), *lines])

    y = Axis(0, 1, "acceptability", percent=True, least_room=_LEFT_ROOM)
    marks += _price_marks(shown.price, 1)
    return Scene(subject, marks, shown.price_axis, y, (8, 22, 24, 0), read_off=read_off)


def evpi_scene(subject: str, shown: Shown) -> Scene:
    prices, _, evpi = curves_of(shown.analysis, shown.highest)
    unit = shown.cost_unit
    top = round_up(float(evpi.max()), HEIGHT_STEPS) or 1.0
    marks: list[Mark] = [
        Area(np.r_[0, prices, shown.highest], np.r_[0, evpi, 0], "soft", key="EVPI"),
        Curve(prices, evpi, "ink", key="EVPI"),
        *_price_marks(shown.price, top),
    ]

    def read_off(price: float, _: float) -> str:
        nearest = np.abs(prices - price).argmin()
        return f"{unit.number(prices[nearest])}\nEVPI: {unit.number(evpi[nearest])}"

    y = Axis(0, top, "EVPI", unit=unit, least_room=_LEFT_ROOM)
    return Scene(subject, marks, shown.price_axis, y, (8, 22, 24, 0), read_off=read_off)

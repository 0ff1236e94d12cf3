"""What each theory says, what it wins bet by bet, and where it beats the second-order belief."""

from collections.abc import Sequence

import numpy as np

from sodesk.core.beliefs.rivals import INTERVAL, SECOND_ORDER, THEORIES
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DASHED, DOTTED, SOLID, Curve, Dot, Handle, Label, LineStyle, Mark, RowTitle
from sodesk.drawing.scene import Axis, Scene, rounded_range
from sodesk.pages.beliefs.rivals.texts import CHOICES, MONEY, PAYOFF, SHORT_NAMES
from sodesk.pages.charts.curves import Profile
from sodesk.results.beliefs.rivals import Contest

_STYLES: tuple[LineStyle, ...] = (DASHED, DOTTED, SOLID, SOLID)
_WIDTHS = (2, 2, 1.5, 3)
_TRUTHS = 121
_DEVIATIONS_SHOWN = 4
_RISE = 0.6
"""Of a row, for the belief's curve. The other opinions stand a little lower, just under their names."""
_MARK_RISE = 0.42
_PRICE_ROOM = 0.5
"""Of a row, above the first."""


def probability_range(contest: Contest) -> tuple[float, float]:
    """It holds the posterior, every opinion, the price and any given truth."""
    marked = [*contest.opinions[np.isfinite(contest.opinions)], contest.price]
    if contest.is_truth_given:
        marked.append(contest.truth)
    event = contest.analysis.events[contest.outcome]
    reach = _DEVIATIONS_SHOWN * event.sd or event.mean / 2 or 1
    low, high = rounded_range(min(event.mean - reach, *marked), max(event.mean + reach, *marked))
    return max(low, 0), min(high, 1)


def opinions_scene(subject: str, contest: Contest, ends: tuple[float, float]) -> Scene:
    """A row for each theory, crossed by the price."""
    marks: list[Mark] = [
        Curve([contest.price] * 2, [-THEORIES, _PRICE_ROOM / 2], "ink", 1, DASHED, key="price")
    ]
    for theory, side in enumerate(contest.first_sides):
        bottom = -theory - 1.0
        base = bottom if theory == SECOND_ORDER else bottom + _MARK_RISE
        name = SHORT_NAMES[theory]
        marks.append(Curve(ends, [base, base], "rule", 1))
        marks += _opinion_marks(contest, theory, base, ends)
        marks.append(RowTitle(bottom + _RISE, name, CHOICES[side], theory, bold=True))
    price = f"price {MONEY.given(PAYOFF * contest.price)}"
    marks += [
        Label(contest.price, _PRICE_ROOM / 2, price, "ink", (0.5, 1), (0, -8), bold=True, key="price"),
        Handle(contest.price, _PRICE_ROOM / 2, "ink", key="price"),
    ]
    x = Axis(*ends, "probability", percent=True)
    return Scene(subject, marks, x, Axis(-THEORIES - 0.1, _PRICE_ROOM), (16, 16, 18, 6))


def _opinion_marks(contest: Contest, theory: int, base: float, ends: tuple[float, float]) -> list[Mark]:
    lower, upper = contest.opinions[theory].tolist()
    name = SHORT_NAMES[theory]
    if np.isnan(lower):
        return []
    if theory == INTERVAL:
        return [Curve([lower, upper], [base, base], theory, 7, key=name)]
    dot = Dot(lower, base, theory, key=name)
    if theory != SECOND_ORDER:
        return [dot]

    def place(x: Floats, height: Floats) -> tuple[Floats, Floats]:
        return x, base + _RISE * height

    profile = Profile(contest.analysis.events[contest.outcome], *ends)
    return [*profile.marks(name, theory, place, profile.peak, ends), dot]


def _curves(x: Floats, heights: Floats) -> list[Mark]:
    """`heights` is by [theory, x]. The widest line goes first, so that those on top of it still show."""
    return [
        Curve(x, heights[i], i, _WIDTHS[i], _STYLES[i], key=SHORT_NAMES[i]) for i in reversed(range(THEORIES))
    ]


def _names(x: Sequence[float], y: Sequence[float], anchor: tuple[float, float]) -> list[Mark]:
    return [
        Label(x[i], y[i], SHORT_NAMES[i], i, anchor, (0, -3), pixels=12, bold=True, backed=True)
        for i in np.argsort(y)[::-1].tolist()
    ]


def running_scene(subject: str, contest: Contest) -> Scene:
    running = PAYOFF * contest.winnings.running
    marks = _curves(np.arange(contest.bets + 1.0), running)
    marks += _names([contest.bets] * THEORIES, running[:, -1].tolist(), (1, 1))
    y = Axis(*rounded_range(running.min(), running.max()), "mean winnings so far", unit=MONEY)
    return Scene(subject, marks, Axis(0, contest.bets, "bets offered", whole=True), y, (6, 22, 12, 4))


def by_truth_scene(subject: str, contest: Contest, ends: tuple[float, float]) -> Scene:
    """Each theory's lead over the second-order belief. A curve that falls far below the others runs off the picture."""
    truths = np.union1d(np.linspace(*ends, _TRUTHS), np.clip(contest.price, *ends))
    found = PAYOFF * contest.winnings_by_truth(truths)
    leads = found - found[SECOND_ORDER]
    second_lowest = np.sort(leads.min(axis=1))[1]
    reach = max(leads.max(), -second_lowest) or -leads.min() or 1
    y = Axis(*rounded_range(-reach, reach), "mean winnings above second-order", unit=MONEY)
    furthest = np.where(leads >= y.low, np.abs(leads), -1).argmax(axis=1)
    marks = _curves(truths, leads)
    marks += _names(truths[furthest].tolist(), leads[range(THEORIES), furthest].tolist(), (0.5, 1))
    if contest.is_truth_given:
        marks.append(Curve([contest.truth] * 2, [y.low, y.high], "ink", 1, DASHED, key="truth"))
    hint = "true probability" if contest.is_truth_given else "drag to set it"
    marks += [
        Label(contest.truth, y.high, hint, "ink", (0.5, 1), (0, -8), pixels=12, key="truth"),
        Handle(contest.truth, y.high, "ink", key="truth"),
    ]
    return Scene(subject, marks, Axis(*ends, "true probability", percent=True), y, (6, 28, 18, 4))

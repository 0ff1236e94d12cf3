"""How far may an input move before the choice changes? One input, two on a map, or each in turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core.amounts.amount import Amount
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.numbers import TIE, Estimate, Flags, Floats, decimals_at, is_best, tied, within
from sodesk.core.progress import report
from sodesk.core.sensitivity.response import Range, Response, Scan, grid_over, scan
from sodesk.core.sensitivity.swings import SETTINGS_TRIED, Swing, scan_range, swing_of
from sodesk.core.sensitivity.switches import Switch, nearest_beyond, switches_in
from sodesk.results.figures import NoFigure
from sodesk.results.trees.equivalents import certainty_equivalent
from sodesk.results.trees.stakes import Omitted, least_at_stake
from sodesk.results.trees.sweep import WORK, Input, Sweep
from sodesk.results.winners import Winners

_TAIL = 0.025
_TAIL_SETTINGS = 33
_FAR_TAIL = 1e-4
"""How far out in an amount's tails a switch is looked for."""
_RARE = 0.05
"""A probability that lies this near to 0 or to 1, with all its switches, would be lost in a picture from 0 to 1."""
_FEWEST_SETTINGS = 11
_OVERHEAD = 10_000
"""What one input of a tornado costs however small the tree, in edges for each setting."""
_SETTINGS_AN_UNFOLDING = 8
"""Under a utility, the settings of a payoff mostly keep the same paths' totals equal, and so share an unfolding."""
_FEWEST_PAYOFFS = 40
"""That a tornado moves, however large the tree."""
_SLOPE_STEP = 1e-3
"""As a share of a switch point or of the range: wide against the point's own rounding, and narrow against a bend."""
_EQUIVALENT_ERROR = 1e-9
"""The share of a certainty equivalent that inverting the utility may be off by."""


def usual_range(each: Input, narrow: bool = False) -> Range:
    """Wide for a curve or a map, and a fifth to each side for a tornado. What may be a probability stays one.

    An amount or a true probability has its own 95% credible interval for both.
    """
    if each.distribution:
        ends = each.distribution.quantile(np.array([_TAIL, 1 - _TAIL]))
        decimals = decimals_at(float(np.ptp(ends)))
        low, high = (round(end, max(decimals, decimals_at(end, 2))) for end in ends.tolist())
        return max(low, each.distribution.low), min(high, each.distribution.high)
    if each.is_payoff and narrow and not each.now:
        return 0.0, 0.0
    is_probability = each.is_probability or (each.is_variable and 0 < each.now < 1)
    if is_probability and not narrow:
        return 0.0, 1.0
    room = abs(each.now) * (0.2 if narrow else 1)
    if not room:
        room = 0.1 if is_probability else 1
    low = float(f"{each.now - room:.6g}")
    high = float(f"{each.now + room:.6g}")
    if is_probability:
        return max(low, 0.0), min(high, 1.0)
    return low, high


def _check_defined(worths: Floats, least: int) -> None:
    if np.isfinite(worths[-1]).sum() < least:
        raise NoFigure(
            "the tree cannot be worked out over this range: a figure is not finite, or a node's probabilities "
            "stop adding up to 1 (type # for one of them, and it takes the rest)"
        )


def _grid_size(sweep: Sweep, most: int, *inputs: Input) -> int:
    """The number of settings of each input."""
    return int(np.clip(sweep.affordable(*inputs) ** (1 / len(inputs)), _FEWEST_SETTINGS, most))


class Takeover(NamedTuple):
    """The nearest switch outside a range."""

    option: int
    at: float
    is_above: bool


@dataclass(frozen=True, eq=False)
class OneWay:
    x: Floats
    worths: Floats
    """By [option, setting], with the root's own last, in the tree's own sign. NaN marks a fault."""
    are_equivalents: bool
    """The worths are certainty equivalents. Under a utility they are, unless some setting has none."""
    span: Range
    """The part of the range in which the tree has no fault."""
    first: int
    """The option that is best at first, if the root is a decision."""
    switches: list[Switch]
    outside: list[Takeover]
    errors: Floats
    """By option, with the root's own last: what sampled beliefs may leave in a worth, or a utility, within the span."""
    is_close: bool = False
    """At some setting, those errors leave in doubt which option is best."""

    @property
    def points(self) -> list[float]:
        """Where the best option changes, within the range and then outside it."""
        return [*(switch.at for switch in self.switches), *(takeover.at for takeover in self.outside)]

    @property
    def worths_at_span(self) -> Range:
        low, high = self.worths[-1, np.searchsorted(self.x, self.span)]
        return low, high


def _equivalents(sweep: Sweep, settings: Mapping[Input, Floats], is_defined: Flags) -> Floats | None:
    """The certainty equivalents of the worths at these settings, if there is a utility and each worth has one."""
    if sweep.tree.layout.utility is None:
        return None
    equivalents = sweep.equivalents(settings)
    return None if np.isnan(equivalents[:, is_defined]).any() else equivalents


def _is_close(sweep: Sweep, worths: Floats, errors: Floats) -> bool:
    """Whether errors of sampling in the gaps, by option, leave the choice in doubt at some of these settings."""
    if not (errors.any() and sweep.tree.decides):
        return False
    defined = worths[:, np.isfinite(worths[-1])]
    rounding = sweep.tree.problem.errors_of(defined[:-1])
    return bool((is_best(defined[:-1], rounding + errors[:-1, None]) != sweep.best(defined)).any())


def switch_point(sweep: Sweep, each: Input, found: OneWay, at: float) -> Estimate:
    """With its error: that in the gap between the two options that cross there, over the slope of that gap."""
    if not found.errors.any():
        return Estimate(at)
    step = _SLOPE_STEP * max(abs(at), found.span[1] - found.span[0])
    worths = sweep.worths({each: at + np.array([-step, 0, step])})[:-1]
    # An end of what is possible may lie within the step, and then the middle stands in for that side.
    sides = [side if np.isfinite(worths[0, side]) else 1 for side in (0, 2)]
    crossing = worths[:, sides].argmax(axis=0)
    gaps = np.diff(worths[crossing][:, sides], axis=0)[0]
    if not np.ptp(gaps) > 0:  # they hardly part, so the point may lie anywhere
        return within(at, step / _SLOPE_STEP)
    slope = np.ptp(gaps) / (step * (sides[1] - sides[0]))
    return within(
        at, float(sweep.sampling_errors({each: np.array([at])}, of_gaps=True)[crossing].sum() / slope)
    )


def one_way(sweep: Sweep, each: Input, ends: Range) -> OneWay:
    response = sweep.response_to(each)
    size = _grid_size(sweep, 41 if response.is_slow else 401, each)
    even, x = grid_over(ends, size, extra=3 if response.is_slow else 9)
    scanned = scan(response, x)
    on_grid = scanned.at(np.isin(scanned.x, even) & scanned.is_defined)
    _check_defined(on_grid.worths, least=2)
    span = (on_grid.x[0], on_grid.x[-1])
    worths = sweep.tree.layout.sense * scanned.worths
    equivalents = _equivalents(sweep, {each: scanned.x}, scanned.is_defined)
    if equivalents is not None:
        worths = equivalents
    probes = {each: np.array([*span, np.clip(each.now, *span)])}
    errors = sweep.sampling_errors(probes)
    if not response.decides:
        return OneWay(scanned.x, worths, equivalents is not None, span, 0, [], [], errors)
    first, switches = switches_in(response, scanned)
    outside = []
    if ends == usual_range(each):  # a range that nobody chose must hide no switch
        if each.distribution:
            outside = _in_the_tails(response, each.distribution, ends)
        elif not each.is_probability:
            outside = _takeovers(sweep, each, ends, bool(switches))
    is_close = _is_close(sweep, scanned.worths, sweep.sampling_errors(probes, of_gaps=True))
    return OneWay(
        scanned.x, worths, equivalents is not None, span, first, switches, outside, errors, is_close
    )


def range_to_draw(sweep: Sweep, each: Input) -> Range:
    """The wide `usual_range` or, for a rare event, twice what holds today's probability and every switch."""
    ends = usual_range(each)
    edge = round(each.now)
    if ends != (0, 1) or each.distribution or abs(each.now - edge) > _RARE:
        return ends
    found = one_way(sweep, each, ends)
    furthest = max(abs(point - edge) for point in (each.now, *found.points))
    if found.outside or not (found.switches and 0 < furthest <= _RARE):
        return ends
    reach = float(f"{2 * furthest:.1g}")
    return (1 - reach, 1.0) if edge else (0.0, reach)


def _in_the_tails(response: Response, distribution: Amount | Distribution, ends: Range) -> list[Takeover]:
    """The nearest switch above the range and the nearest below it, where it is still possible."""
    lowest, highest = distribution.quantile(np.array([_FAR_TAIL, 1 - _FAR_TAIL])).tolist()
    found = []
    for start, end, is_above in ((ends[1], highest, True), (lowest, ends[0], False)):
        scanned = scan(response, np.linspace(start, end, _TAIL_SETTINGS))
        switches = switches_in(response, scanned)[1] if start < end and scanned.is_defined.any() else []
        if switches and is_above:
            found.append(Takeover(switches[0].after, switches[0].at, is_above))
        elif switches:
            found.append(Takeover(switches[-1].before, switches[-1].at, is_above))
    return found


def _takeovers(sweep: Sweep, each: Input, ends: Range, switches_inside: bool) -> list[Takeover]:
    """On each side, the one away from 0 first. A change of sign is tried only if nothing else is found."""
    low, high = ends
    sides = [(high, high - low), (low, low - high)]
    if each.now < 0:
        sides.reverse()
    found: list[Takeover] = []
    for end, step in sides:
        if end == 0 and (found or switches_inside):
            continue
        switch = nearest_beyond(sweep.response_to(each), end, step)
        if switch:
            found.append(Takeover(switch.after if step > 0 else switch.before, switch.at, step > 0))
    return found


class TwoWay(NamedTuple):
    winners: Winners
    today: int
    """The option that is best now."""
    share: float
    """Of the settings that have no fault, those at which it is best."""
    equivalents: Floats | None
    """By [option, y, x]. Under a utility the worths have these certainty equivalents, unless some setting has none."""
    error: float
    """What sampled beliefs may leave in a worth."""


def two_way(sweep: Sweep, ranges: Mapping[Input, Range]) -> TwoWay:
    if len(ranges) < 2 or not sweep.tree.decides:
        raise NoFigure("a map needs two different inputs, and a tree that starts with a decision")
    across, up = ranges
    size = _grid_size(sweep, 100, across, up)
    x = np.linspace(*ranges[across], size)
    y = np.linspace(*ranges[up], size)
    settings = {across: np.tile(x, size), up: np.repeat(y, size)}
    worths = sweep.worths(settings)
    _check_defined(worths, least=2 * size)
    problem = sweep.tree.problem
    errors = problem.errors_of(worths[:-1])
    winners = Winners(x, y, worths[:-1].reshape(-1, size, size), rounding=errors.reshape(-1, size, size))
    today = int(problem.options.argmax())
    share = winners.best[today].sum() / max(1, winners.best.any(axis=0).sum())
    corners_and_today = {
        across: np.append(np.tile(ranges[across], 2), across.now),
        up: np.append(np.repeat(ranges[up], 2), up.now),
    }
    sampled = sweep.sampling_errors(corners_and_today)
    of_gaps = sweep.sampling_errors(corners_and_today, of_gaps=True)
    if _is_close(sweep, worths, of_gaps):
        winners = replace(winners, error=(errors + of_gaps[:-1, None]).reshape(-1, size, size))
    equivalents = _equivalents(sweep, settings, np.isfinite(worths[-1]))
    if equivalents is not None:
        equivalents = equivalents[:-1].reshape(-1, size, size)
    return TwoWay(winners, today, float(share), equivalents, float(sampled.max()))


class Tornado(NamedTuple):
    swings: dict[Input, Swing]
    """Widest first, with worths in the tree's own sign."""
    widest: list[Input]
    """The first, and any that tie with it."""
    level: list[Input]
    """Those that move the worth by no more than rounding can."""
    today: float
    """The root's worth as things stand."""
    are_equivalents: bool
    """The worths are certainty equivalents. Under a utility they are, unless some setting has none."""
    is_lead: bool
    """The worths are the lead of today's option over the best other one."""
    omitted: Omitted
    is_complete: bool
    """No omitted payoff can have the widest swing, or change the choice."""
    error: float
    """What sampled beliefs may leave in an option's worth."""
    is_close: bool
    """At some setting, that leaves in doubt which option is best."""


def _omitted(sweep: Sweep, ranges: Mapping[Input, Range]) -> Omitted:
    payoffs = {each: ends for each, ends in ranges.items() if each.is_payoff}
    settings = sweep.affordable(*payoffs)
    if sweep.is_slow(*payoffs) and sweep.tree.uncertainty is None:
        settings *= _SETTINGS_AN_UNFOLDING
    settings = min(settings, WORK / _OVERHEAD)
    return least_at_stake(sweep.tree, payoffs, max(int(settings / SETTINGS_TRIED), _FEWEST_PAYOFFS))


def _scans(sweep: Sweep, ranges: Mapping[Input, Range]) -> dict[Input, Scan]:
    scans = {}
    for done, (each, ends) in enumerate(ranges.items()):
        report(done / len(ranges))
        scanned = scan_range(sweep.response_to(each), ends, each.now)
        if len(scanned.x):
            scans[each] = scanned
    if not scans:
        raise NoFigure("the tree cannot be worked out anywhere in these ranges")
    return scans


class _Roots(NamedTuple):
    """The root's worths, as they are shown."""

    today: float
    moved: dict[Input, Floats]
    """By setting."""
    error: float
    are_equivalents: bool

    def alike(self, first: float, second: float) -> bool:
        return bool(tied(first, second, self.error + TIE * abs(first - self.today)))


def _roots(sweep: Sweep, scans: Mapping[Input, Scan], as_lead: bool) -> _Roots:
    """Certainty equivalents, if there is a utility and each worth has one."""
    tree = sweep.tree
    problem = tree.problem

    def shown(worths: Floats) -> Floats:
        """Of worths by [option, setting] with the root's own last, where higher is better."""
        if not as_lead:
            return np.asarray(tree.layout.sense * worths[-1] + 0.0)
        return np.asarray(worths[problem.leader] - np.delete(worths[:-1], problem.leader, axis=0).max(axis=0))

    now = np.append(problem.options if as_lead else [], problem.value)
    worths = {each: shown(scanned.worths) for each, scanned in scans.items()}
    plain = _Roots(float(shown(now)), worths, 2 * problem.value_error, are_equivalents=False)
    if tree.layout.utility is None:
        return plain
    today = [certainty_equivalent(tree, tree.layout.sense * worth) for worth in now.tolist()]
    if None in today:
        return plain
    moved = {}
    largest = 0.0
    for done, (each, scanned) in enumerate(scans.items()):
        report(done / len(scans))
        equivalents = _equivalents(sweep, {each: scanned.x}, scanned.is_defined)
        if equivalents is None:
            return plain
        moved[each] = shown(tree.layout.sense * equivalents)
        largest = max(largest, float(np.abs(equivalents[-1]).max()))
    at_present = float(shown(tree.layout.sense * np.array(today)))
    return _Roots(at_present, moved, _EQUIVALENT_ERROR * largest, are_equivalents=True)


def _lead(sweep: Sweep) -> float:
    """How far today's option is ahead of the next best."""
    options = np.sort(sweep.tree.problem.options)
    return float(options[-1] - options[-2]) if sweep.tree.decides and len(options) > 1 else np.inf


def _widest(sweep: Sweep, widths: Mapping[Input, float], rounding: float) -> list[Input]:
    """A swing is a payoff times a probability, and so is off by about the share that a sampled probability is."""
    most = max(widths.values())
    relative = 2 * sum(each.belief.sampling_error for each in sweep.tree.beliefs.values())
    return [
        each for each, width in widths.items() if tied(width, most, 2 * rounding + (TIE + relative) * most)
    ]


def tornado(sweep: Sweep, ranges: Mapping[Input, Range], *, as_lead: bool = False) -> Tornado:
    """A derived variable is not moved by itself, and a range is narrowed until it has no fault.

    With `as_lead`, what swings is how far today's option is ahead of the best other one, if there is another.
    """
    tree = sweep.tree
    as_lead = as_lead and tree.decides and len(tree.labels) > 1
    leader = int(tree.problem.options.argmax())
    movable = {
        each: ends for each, ends in ranges.items() if ends[0] < ends[1] and not sweep.is_derived(each)
    }
    omitted = _omitted(sweep, movable)
    for each in omitted.payoffs:
        del movable[each]
    scans = _scans(sweep, movable)
    roots = _roots(sweep, scans, as_lead)
    swings = {}
    for each, scanned in scans.items():
        changes_choice = tree.decides and not sweep.best(scanned.worths)[leader].all()
        swings[each] = swing_of(scanned.x, roots.moved[each], changes_choice, roots.alike)
    widths = {each: abs(swing.worths[1] - swing.worths[0]) for each, swing in swings.items()}
    order = sorted(swings, key=lambda each: -widths[each])
    most = widths[order[0]]
    probes = {order[0]: np.array([*swings[order[0]].ends, order[0].now])}
    of_gaps = sweep.sampling_errors(probes, of_gaps=True)
    return Tornado(
        swings={each: swings[each] for each in order},
        widest=_widest(sweep, {each: widths[each] for each in order}, roots.error),
        level=[each for each, swing in swings.items() if roots.alike(*swing.worths)],
        today=roots.today,
        are_equivalents=roots.are_equivalents,
        is_lead=as_lead,
        omitted=omitted,
        is_complete=not omitted.payoffs or omitted.at_most < min(_lead(sweep), most),
        error=float((of_gaps if as_lead else sweep.sampling_errors(probes)).max()),
        is_close=any(_is_close(sweep, scanned.worths, of_gaps) for scanned in scans.values()),
    )

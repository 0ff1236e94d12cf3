"""The values of one input at which another option of a run becomes the best.

The input is scanned over its span, again and more finely wherever the lead of today's choice comes near to being lost.
The nearest change on each side of its present value is then bisected.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Flags, Ints, is_best
from sodesk.results.runs.spans import Span
from sodesk.results.runs.sweep import Line, Sweep, Worths

BATCHED_VALUES = 100
_SIMULATED_VALUES = 20
_FEWEST_VALUES = 8
_MOST_VALUES = 20
_WORK = 2e8
"""For values that are tried one by one, in the units of `Sweep.cost`: about a second."""
_FINER = 8
_REFINEMENTS = 2
"""A step that is scanned again is cut into so many, and that is done so many times."""
_SHARE_OF_SPAN = 5e-4
_SHARE_OF_VALUE = 5e-3
_LEAST_SHARE_OF_SPAN = 1e-6
"""A flip is found to the last digit within the first two of these, but no finer than the third."""


class Flip(NamedTuple):
    options: list[int]
    """Those that are the best beyond it."""
    before: float
    """The nearest value at which the choice was found to stand."""
    at: float
    """The nearest at which it was found not to."""
    is_sharp: bool
    """Those two are neighbours in their last digit. Otherwise sampling cannot tell between them."""
    ends_by: float | None
    """A value further on at which those options are beaten in turn."""

    @property
    def is_above(self) -> bool:
        return self.at > self.before


@dataclass(frozen=True)
class Flips:
    span: Span
    nearest: list[Flip]
    """At most one on each side, the nearer first."""
    tried: tuple[float, float] | None
    """The lowest and highest values at which the run could be worked out, if there are two."""
    sampled: bool
    may_hide_flips: bool
    """Some values lie between those that were tried."""


def _best(worths: Worths) -> Flags:
    """By [option, value]. None is marked where any is not defined."""
    return is_best(worths.value, worths.error)


def _differs(best: Flags, now: list[int]) -> Flags:
    """By value, whether today's best are all beaten or, if all the options tie today, whether any is."""
    if len(now) == len(best):
        return np.asarray(best.any(axis=0) & ~best.all(axis=0))
    return np.asarray(best.any(axis=0) & ~best[now].any(axis=0))


def _scan(sweep: Sweep, span: Span) -> tuple[Line, Worths]:
    line = span.line(BATCHED_VALUES)
    if sweep.fits_exactly([line]):
        return line, sweep.in_batch([line], sweep.scenario, exactly=True)
    line = span.line(_SIMULATED_VALUES)
    if sweep.is_sampled and sweep.can_be_sampled([line]):
        return line, sweep.in_batch([line], sweep.scenario, exactly=False)
    line = span.line(int(np.clip(_WORK / sweep.cost, _FEWEST_VALUES, _MOST_VALUES)))
    return line, sweep.one_by_one([line])


def _near_misses(sweep: Sweep, line: Line, worths: Worths) -> Ints:
    """The steps of a scan within which the choice may flip and flip back, the nearest to the present value first.

    They lie short of any flip that was seen. At one end the lead has a trough, and is less than it changes in a step nearby.
    """
    now = sweep.analysis.best
    others = np.delete(worths.value, now, axis=0)
    lead = worths.value[now].max(axis=0) - others.max(axis=0, initial=-np.inf)
    with np.errstate(invalid="ignore"):  # where all the options tie today
        changes = np.pad(np.abs(np.diff(lead)), 1)
    change = np.fmax(np.fmax(changes[:-2], changes[2:]), changes[1:-1])
    least = np.minimum(lead[:-1], lead[1:])
    is_trough = np.r_[False, (lead[1:-1] < lead[:-2]) & (lead[1:-1] < lead[2:]), False]
    is_near = (worths.error.max(axis=0)[1:] < least) & (least < change)
    steps = np.flatnonzero(is_near & (is_trough[:-1] | is_trough[1:]))
    flipped = line.values[_differs(_best(worths), now)] - line.input.now
    offsets = (line.values[steps] + line.values[steps + 1]) / 2 - line.input.now
    is_short = (flipped[flipped < 0].max(initial=-np.inf) < offsets) & (
        offsets < flipped[flipped > 0].min(initial=np.inf)
    )
    return np.asarray(steps[is_short][np.argsort(np.abs(offsets[is_short]))])


def _refined(sweep: Sweep, span: Span, line: Line, worths: Worths, steps: Ints) -> tuple[Line, Worths]:
    """With more values inside some of its steps."""
    inside = np.linspace(line.values[steps], line.values[steps + 1], _FINER + 1)[1:-1].ravel().tolist()
    rounded = [round(value, _decimals(span, value, value)) for value in inside]
    more = Line(span.input, np.setdiff1d(rounded, line.values))
    if not len(more.values):
        return line, worths
    if sweep.fits_exactly([more]):
        found = sweep.in_batch([more], sweep.scenario, exactly=True)
    else:
        found = sweep.one_by_one([more])
    values = np.append(line.values, more.values)
    order = np.argsort(values)
    value = np.hstack([worths.value, found.value])[:, order]
    error = np.hstack([worths.error, found.error])[:, order]
    return Line(span.input, values[order]), Worths(value, error, worths.sampled or found.sampled)


def _decimals(span: Span, a: float, b: float) -> int:
    if span.is_whole:
        return 0
    size = max(abs(a), abs(b))
    if span.input.is_probability:
        size = min(size, 1 - min(a, b))
    width = span.high - span.low
    step = max(min(_SHARE_OF_SPAN * width, _SHARE_OF_VALUE * size), _LEAST_SHARE_OF_SPAN * width)
    return -math.floor(math.log10(step))


def _bisected(sweep: Sweep, span: Span, flip: Flip) -> Flip:
    """It stops short where the run is sampled, or cannot be worked out."""
    while True:
        middle = round((flip.before + flip.at) / 2, _decimals(span, flip.before, flip.at))
        if not min(flip.before, flip.at) < middle < max(flip.before, flip.at):
            return flip._replace(is_sharp=True)
        worths = sweep.one_by_one([Line(span.input, np.array([middle]))])
        best = _best(worths)
        if worths.sampled or not best.any():
            return flip
        if _differs(best, sweep.analysis.best)[0]:
            options = np.flatnonzero(best).tolist()
            ends_by = flip.ends_by if set(options) & set(flip.options) else flip.at
            flip = flip._replace(options=options, at=middle, ends_by=ends_by)
        else:
            flip = flip._replace(before=middle)


def _nearest_on(side: int, sweep: Sweep, span: Span, line: Line, worths: Worths) -> Flip | None:
    """Above the present value if `side` is 1, and below it if -1."""
    now = span.input.now
    outwards = np.flatnonzero(side * (line.values - now) > 0)[::side]
    values = line.values[outwards]
    best = _best(worths)[:, outwards]
    differing = np.flatnonzero(_differs(best, sweep.analysis.best))
    if not len(differing):
        return None
    first = differing[0]
    options = np.flatnonzero(best[:, first]).tolist()
    beaten = values[first:][_differs(best[:, first:], options)]
    # A sample that cannot tell the options apart does not show that the choice stands.
    stands = best[:, :first].sum(axis=0) == 1 if worths.sampled else best[:, :first].any(axis=0)
    before = np.append(now, values[:first][stands])[-1]
    return Flip(
        options, float(before), float(values[first]), False, float(beaten[0]) if len(beaten) else None
    )


def _narrowed(sweep: Sweep, span: Span, flip: Flip) -> Flip:
    """Bisection would cost a sample for each step, so a sampled run scans once more, between the flip's two values."""
    if not sweep.is_sampled:
        return _bisected(sweep, span, flip)
    between = replace(span, low=min(flip.before, flip.at), high=max(flip.before, flip.at))
    if not sweep.can_be_sampled([between.line(_SIMULATED_VALUES)]):
        return flip
    closer = _nearest_on(1 if flip.is_above else -1, sweep, between, *_scan(sweep, between))
    if closer is None or closer.options != flip.options:
        return flip
    nearer = max if flip.is_above else min
    return flip._replace(before=nearer(flip.before, closer.before), at=closer.at)


def flips_in(sweep: Sweep, span: Span) -> Flips:
    line, worths = _scan(sweep, span)
    most_steps = len(line.values) // (_FINER)
    for _ in range(0 if worths.sampled else _REFINEMENTS):
        line, worths = _refined(sweep, span, line, worths, _near_misses(sweep, line, worths)[:most_steps])
    found = filter(None, (_nearest_on(side, sweep, span, line, worths) for side in (-1, 1)))
    defined = line.values[_best(worths).any(axis=0)].tolist()
    return Flips(
        span,
        sorted(
            (_narrowed(sweep, span, flip) for flip in found), key=lambda flip: abs(flip.at - span.input.now)
        ),
        (defined[0], defined[-1]) if len(defined) > 1 else None,
        worths.sampled,
        not span.is_whole or bool((np.diff(line.values) > 1).any()),
    )

"""The inputs of a run that can be moved: their names, their values as texts, and how far they are moved at first."""

from sodesk import words
from sodesk.core.runs.policy.policy_map import positions_of_interest
from sodesk.drawing.scene import Axis
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.measures import unit_of
from sodesk.pages.utilities.pictures import threshold_names
from sodesk.results.runs.run import RunAnalysis
from sodesk.results.runs.spans import Span
from sodesk.scenario.runs.inputs import GOES_ON, RunInput
from sodesk.scenario.variables.formulas import names_used
from sodesk.units import NO_UNIT, Unit

_ROOM_BEYOND_RUIN = 0.15
"""As a share of the usual room. From a start that is already ruin, there is nothing to choose."""
_RUIN_DEVIATIONS = 3
_RUIN_DISTANCES = 4
"""Ruin tells within so many usual drifts of a fair run, or so many times the start's own distance from it.

A start is first tried no further away, however far a lucky run may climb.
"""
_FEWEST_TRIALS = 10
_LEAST_PRODUCT = 0.01
"""As a share of the span. A product that starts from 0 stays there."""
_FARTHEST_PRODUCT = 4
"""As a multiple of the present value."""
_FEW_TIMES = 10
"""A variable below its reciprocal is tried up to so many times its size, and not up to 1."""
_LONG_RUN = 100
_SHORTENING = 10
"""Above the first of these in trials, a run's story is all near a probability of 1 of going on.

That is then moved only until the run is the second of these times shorter.
"""
_PERCENT_DIGITS = 8


def input_name(analysis: RunAnalysis, each: RunInput) -> str:
    """Without an article."""
    run = analysis.run
    owner = words.named(each.owner)
    if each.role in ("fall_at", "recover_at"):
        catastrophe = run.options[run.utility_names.index(each.owner)].rules.catastrophe
        name = f"threshold of {threshold_names(catastrophe)[each.role.removesuffix('_at')]}"
        return f"{name} in {owner}" if len(set(run.utility_names)) > 1 else name
    if each.role == "trials" and (isinstance(run.model.trials, dict) or run.length.goes_on < 1):
        return "greatest number of trials"
    names = {
        "doubt": "uncertainty",
        "quit_at": "total to quit at",
        "centre": f"centre of {owner}",
        "split": f"split of {owner}",
        "reward": f"reward for {owner}",
        "variable": f"value of {owner}",
    }
    return names.get(each.role, each.id)


def input_title(analysis: RunAnalysis, each: RunInput) -> str:
    """For an axis or a list."""
    if each.role == "variable":
        return each.owner
    return "uncertainty (1 is as believed)" if each.role == "doubt" else input_name(analysis, each)


def input_unit(analysis: RunAnalysis, each: RunInput) -> Unit:
    return unit_of(analysis) if each.is_position else NO_UNIT


def value_text(analysis: RunAnalysis, each: RunInput, value: float) -> str:
    if each.is_probability:
        return f"{words.precise(100 * value, _PERCENT_DIGITS)}%"
    return input_unit(analysis, each).given(value)


def input_axis(analysis: RunAnalysis, span: Span) -> Axis:
    """It says only how the ticks are written."""
    return Axis(
        0, 1, whole=span.is_whole, percent=span.input.is_probability, unit=input_unit(analysis, span.input)
    )


def _span_of_positions(analysis: RunAnalysis, each: RunInput, near_ruin: bool) -> tuple[float, float]:
    rules = analysis.rules
    if rules.multiply:
        usual = each.now or rules.start or 1.0
        far_end = rules.quit.at if rules.quit and each.role == "start" else _FARTHEST_PRODUCT * usual
        low, high = sorted((_LEAST_PRODUCT * far_end, far_end))
        return low, high
    axis = position_axis(analysis)
    catastrophe = analysis.run.catastrophe
    landmarks = [rules.start, each.now, *(threshold.at for threshold in catastrophe.thresholds.values())]
    rooms = dict.fromkeys((-1, 1), (axis.high - axis.low) / 3)
    if catastrophe.fall and catastrophe.halts and each.role == "start":
        if near_ruin:
            _, drifted = positions_of_interest(analysis.run.options, _RUIN_DEVIATIONS)
            near = max(drifted - max(landmarks), _RUIN_DISTANCES * abs(rules.start - catastrophe.fall.at))
            rooms = dict.fromkeys(rooms, min(rooms[1], near))
        rooms[catastrophe.fall.side] *= _ROOM_BEYOND_RUIN
    return float(min(landmarks) - rooms[-1]), float(max(landmarks) + rooms[1])


def usual_span(analysis: RunAnalysis, each: RunInput, *, near_ruin: bool = True) -> Span:
    """It holds the present value. A variable keeps its sign, and one that may be a probability stays one."""
    trials = analysis.run.model.trials
    is_whole = each.role == "trials" or (
        isinstance(trials, str) and each.owner in names_used(trials) and each.now % 1 == 0
    )
    span = Span(each, each.now, each.now, is_whole)
    if each.is_position:
        return span.reaching(*_span_of_positions(analysis, each, near_ruin))
    if each.role == "trials":
        return span.reaching(1, _FEWEST_TRIALS)
    if each.id == GOES_ON and (trials_expected := analysis.run.length.mean) > _LONG_RUN:
        return span.reaching(1 - _SHORTENING / trials_expected, 1)
    if each.role == "doubt" or each.is_probability:
        return span.reaching(each.least, each.most)
    if each.role == "variable" and 0 < each.now < 1:
        return span.reaching(0, min(1, _FEW_TIMES * each.now))
    room = abs(each.now) or 1
    return span.reaching(each.now - room, each.now + room)

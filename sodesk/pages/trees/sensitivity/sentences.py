"""The verdicts of Sensitivity."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import TIE
from sodesk.core.sensitivity.response import Range
from sodesk.core.sensitivity.switches import Switch
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.trees.measure import measure_of, unit_of_equivalents, unit_of_worths
from sodesk.pages.trees.sensitivity.inputs import NamedInput, names_of
from sodesk.results.trees.sensitivity import OneWay, Tornado, TwoWay, switch_point
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.units import Unit

_SWITCHES_NAMED = 3
_CLOSE = "In places the choice is too close to call."


class Measure(NamedTuple):
    """What the worths are."""

    name: str
    unit: Unit


def shown_measure(tree: CompiledTree, are_equivalents: bool, error: float) -> Measure:
    """`error` is what sampled beliefs may leave in a worth or, under a utility, in an expected utility."""
    in_utility = tree.layout.utility is not None and not are_equivalents
    today = [tree.layout.sense * tree.problem.value]
    unit = unit_of_equivalents(tree, today, error) if are_equivalents else unit_of_worths(tree, error)
    return Measure(measure_of(tree, in_utility=in_utility), unit)


def tornado_measure(tree: CompiledTree, found: Tornado) -> Measure:
    measure = shown_measure(tree, found.are_equivalents, found.error)
    if not found.is_lead:
        return measure
    return measure._replace(name=f"lead of {words.named(tree.labels[tree.problem.leader])}")


def _is_met_rising(each: Input, switch: Switch, today: int) -> bool:
    """Whether the switch is told from below. Known to be at its mean, an amount may already favour another option."""
    if each.distribution and today in (switch.before, switch.after):
        return today == switch.before
    return switch.at >= each.now


def _overtaking(named: NamedInput, options: list[str], switch: Switch, at: str, is_rising: bool) -> str:
    before = options[switch.before]
    after = options[switch.after]
    if is_rising:
        return f"{after} overtakes {before} if {named.phrase} rises above {at}."
    return f"{before} overtakes {after} if {named.phrase} falls below {at}."


def _stretches(options: list[str], found: OneWay, text_of: Mapping[float, str]) -> str:
    clauses = [f"Below {text_of[found.switches[0].at]}, choose {options[found.first]}"]
    for switch in found.switches[:_SWITCHES_NAMED]:
        clauses.append(f"from {text_of[switch.at]}, {options[switch.after]}")
    if len(found.switches) > _SWITCHES_NAMED:
        clauses.append("and so on")
    return f"{'; '.join(clauses)}."


def setting_texts(sweep: Sweep, each: Input, found: OneWay) -> dict[float, str]:
    """Of today's setting, the ends of the span and the switch points, each with any ± of sampled beliefs."""
    named = names_of(sweep)[each]
    points = [switch_point(sweep, each, found, at) for at in found.points]
    exact = [each.now, *found.span, *(point.value for point in points if not point.sampled)]
    sampled = {point.value: named.figure(point) for point in points if point.sampled}
    return sampled | dict(zip(exact, named.texts(exact), strict=True))


def _bounds_sentence(sweep: Sweep, each: Input, found: OneWay) -> str:
    """A belief's mean is moved past its bounds too, to show what would follow if those were wrong."""
    if each.source != "belief" or each.name not in sweep.tree.beliefs:
        return ""
    belief = sweep.tree.beliefs[each.name].belief
    least, most = belief.support[each.index].tolist()
    if belief.is_known or (least <= found.span[0] + TIE and found.span[1] - TIE <= most):
        return ""
    allowed = f"Its prior allows only {words.percent(least)} to {words.percent(most)}"
    if found.switches and not any(least <= switch.at <= most for switch in found.switches):
        return f"{allowed}, and the choice stands within that."
    return f"{allowed}."


def one_way_verdict(sweep: Sweep, each: Input, found: OneWay) -> str:
    named = names_of(sweep)[each]
    text_of = setting_texts(sweep, each, found)
    low, high = (text_of[end] for end in found.span)
    span = f"{named.phrase} goes from {low} to {high}"
    details = [f"Today {named.phrase} is {text_of[each.now]}."]
    if each.distribution:
        details = [f"The mean is {text_of[each.now]}."]
    if bounds := _bounds_sentence(sweep, each, found):
        details.append(bounds)
    if not sweep.tree.decides:
        measure = shown_measure(sweep.tree, found.are_equivalents, found.errors.max())
        start, finish = amount_texts(measure.unit, found.worths_at_span)
        return f"The {measure.name} goes from {start} to {finish} as {span}.\n{' '.join(details)}"
    options = [words.named(label) for label in sweep.tree.labels]
    today = sweep.tree.problem.leader
    if found.switches:
        nearest = min(found.switches, key=lambda switch: abs(switch.at - each.now))
        is_rising = _is_met_rising(each, nearest, today)
        headline = _overtaking(named, options, nearest, text_of[nearest.at], is_rising)
        if each.distribution:
            below = float(each.distribution.cdf(np.array([nearest.at]))[0])
            beyond = 1 - below if is_rising else below
            details.insert(0, f"The probability of that is {words.percent(beyond)}.")
    elif found.is_close:
        headline = f"Nothing clearly beats {options[found.first]} as {span}."
        details.insert(0, _CLOSE)
    else:
        headline = f"{options[found.first]} stays best as {span}."
    if len(found.switches) > 1:
        details.append(_stretches(options, found, text_of))
    if each.distribution and today not in (found.first, *(switch.after for switch in found.switches)):
        details.append(f"Today's choice, {options[today]}, is best only while {named.phrase} is not known.")
    if found.outside:
        takeovers = [
            f"{options[option]} takes over {'above' if is_above else 'below'} {text_of[at]}"
            for option, at, is_above in found.outside
        ]
        details.append(f"Outside the range shown, {' and '.join(takeovers)}.")
    return f"{headline}\n{' '.join(details)}"


def two_way_verdict(sweep: Sweep, ranges: Mapping[Input, Range], found: TwoWay) -> str:
    option = words.named(sweep.tree.labels[found.today])
    names = names_of(sweep)
    across, up = (
        f"{names[each].phrase} from {' to '.join(names[each].texts(ends))}" for each, ends in ranges.items()
    )
    detail = f"The map takes {across}, and {up}."
    if any(each.distribution for each in ranges):
        detail += " What is uncertain is taken as known at each point, so a test of it gains nothing there."
    if found.winners.error is not None:
        detail += f" {_CLOSE}"
    if found.share == 1 and found.winners.error is not None:
        return f"Nothing clearly beats {option} on this map.\n{detail}"
    if found.share == 1:  # a region that is narrower than a cell may have been missed
        size = len(found.winners.x)
        return f"{option} stays best at each of this map's {size} by {size} points.\n{detail}"
    return f"Today's choice, {option}, is best on {words.percent(found.share)} of this map.\n{detail}"


def _choice_sentence(sweep: Sweep, found: Tornado) -> str:
    names = names_of(sweep)
    deciding = [names[each].phrase for each, swing in found.swings.items() if swing.changes_choice]
    if deciding:
        return f"The best choice can change with {words.listed(deciding, 'or', most=2)}."
    option = words.named(sweep.tree.labels[int(sweep.tree.problem.options.argmax())])
    inputs = "each input" if found.is_complete else "each input that was moved"
    if found.is_close:
        return f"Nothing clearly beats {option} over the range of {inputs}. {_CLOSE}"
    return f"{option} stays best over the range of {inputs}."


def _omission_sentence(found: Tornado, measure: Measure) -> str:
    omitted = f"The tree is large, so {words.counted(len(found.omitted.payoffs), 'lesser payoff')} stayed put"
    if math.isinf(found.omitted.at_most):
        return f"{omitted}."
    return f"{omitted}: none could shift the {measure.name} by over {measure.unit.number(found.omitted.at_most)}."


def tornado_verdict(sweep: Sweep, found: Tornado) -> str:
    names = names_of(sweep)
    measure = tornado_measure(sweep.tree, found)
    details = []
    if len(found.level) == len(found.swings):
        headline = f"no one input moves the {measure.name} within its range."
    else:
        widest, swing = next(iter(found.swings.items()))
        leaders = words.listed((names[each].phrase for each in found.widest), most=1)
        headline = f"the {measure.name} depends most on {leaders}."
        ends = zip(amount_texts(measure.unit, swing.worths), names[widest].texts(swing.ends), strict=True)
        (start, low), (finish, high) = ends
        which = "that" if len(found.widest) == 1 else "the first"
        details.append(
            f"As {which} goes from {low} to {high}, the {measure.name} goes from {start} to {finish}."
        )
    if sweep.tree.decides:
        details.append(_choice_sentence(sweep, found))
    if found.omitted.payoffs:
        details.append(_omission_sentence(found, measure))
    if sweep.unmoved:
        beliefs = words.listed(map(words.named, sweep.unmoved))
        details.append(f"Not moved, having no single mean to move: {beliefs}.")
    headline = headline[0].upper() + headline[1:] if found.is_complete else f"Of those moved, {headline}"
    return f"{headline}\n{' '.join(details)}".rstrip()

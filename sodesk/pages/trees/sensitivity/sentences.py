"""The verdicts of Sensitivity."""

from sodesk import words
from sodesk.pages.trees.sensitivity.inputs import title_of
from sodesk.results.trees.sensitivity import OneWay, Tornado, TwoWay
from sodesk.results.trees.sweep import Input, Sweep

_SWITCHES_NAMED = 3


def one_way_verdict(sweep: Sweep, each: Input, found: OneWay) -> str:
    title = title_of(sweep, each)
    low, high = found.span
    span = f"{title} goes from {words.precise(low)} to {words.precise(high)}"
    if not sweep.tree.decides:
        start, finish = map(words.number, found.worths_at_span)
        unit = " in utility" if sweep.tree.layout.utility else ""
        return f"As {span}, the tree's worth goes from {start} to {finish}{unit}."
    names = [words.named(label) for label in sweep.tree.labels]
    if found.switches:
        inside = f"{_switches_text(title, names, found)}. It is now {words.precise(each.now)}."
    else:
        inside = f"As {span}, {names[found.first]} stays best."
    if not found.outside:
        return inside
    takeovers = [
        f"{names[option]} takes over {'above' if is_above else 'below'} {words.precise(at)}"
        for option, at, is_above in found.outside
    ]
    return f"{inside} Outside this range, {' and '.join(takeovers)}."


def _switches_text(title: str, names: list[str], found: OneWay) -> str:
    ends = [words.precise(found.x[0]), words.precise(found.x[-1])]

    def setting(at: float) -> str:
        """With more digits, if it would read as an end of the range."""
        short = words.precise(at)
        return words.precise(at, 11) if short in ends else short

    clauses = [f"Below {title} = {setting(found.switches[0].at)}, choose {names[found.first]}"]
    for switch in found.switches[:_SWITCHES_NAMED]:
        clauses.append(f"from {setting(switch.at)}, {names[switch.after]}")
    if len(found.switches) > _SWITCHES_NAMED:
        clauses.append("…")
    return "; ".join(clauses)


def two_way_verdict(sweep: Sweep, found: TwoWay) -> str:
    name = words.named(sweep.tree.labels[found.today])
    if found.share == 1:  # a region that is narrower than a cell may have been missed
        size = len(found.winners.x)
        return f"Today's choice, {name}, is best at each of this map's {size} by {size} settings."
    return f"Today's choice, {name}, is best on {words.percent(found.share)} of this map."


def tornado_verdict(sweep: Sweep, found: Tornado) -> str:
    if found.is_level:
        sentences = ["No one input moves the worth within its range."]
    else:
        sentences = [f"The worth depends most on {title_of(sweep, next(iter(found.swings)))}."]
    deciding = [title_of(sweep, each) for each, swing in found.swings.items() if swing.changes_choice]
    if deciding:
        sentences.append(f"The choice turns on {words.listed(deciding)}.")
    elif sweep.tree.decides:
        sentences.append("No one input changes the choice within its range.")
    if sweep.unmoved:
        beliefs = words.listed(map(words.named, sweep.unmoved))
        sentences.append(f"Not moved, having no single mean and confidence: {beliefs}.")
    return " ".join(sentences)

"""An item's data as a student is told them: a variable's value, a belief's or a group's counts, or an amount's measurements."""

from collections.abc import Sequence

from sodesk import words
from sodesk.core.numbers import Floats
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.groups.compile import compile_group
from sodesk.scenario.models import Observation, Scenario
from sodesk.scenario.models.amounts import Measurement
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import NO_UNIT, Unit

_MOST_IN_ORDER = 500
"""Entries that are listed one by one, where their order matters. No student would work through more."""


def _entry_text(entry: Observation) -> str:
    if isinstance(entry, str):
        return entry
    return "(" + ", ".join(f"{count:,} × {outcome}" for outcome, count in entry.items()) + ")"


def _counts_text(name: str, outcomes: Sequence[str], counts: Floats) -> str:
    tally = ", ".join(f"{count:,.0f} × “{outcome}”" for outcome, count in zip(outcomes, counts, strict=True))
    return f"{words.counted(counts.sum(), 'observation')} of “{name}”: {tally}."


def _belief_text(subject: Subject, name: str) -> str:
    belief = compile_belief(subject.scenario, name)
    text = _counts_text(name, belief.outcomes, belief.counts)
    is_ordered = belief.change or subject.view.settings.get("page") == "timeline"
    if is_ordered and 1 < belief.entries <= _MOST_IN_ORDER:
        text += f" In order: {', '.join(map(_entry_text, subject.scenario.beliefs[name].observations))}."
    return text


def _group_text(subject: Subject, asked_for: Sequence[str]) -> str:
    """The totals, and then each member's counts, unless the figures that are asked for need only the totals."""
    name = str(subject.path[1])
    group = compile_group(subject.scenario, name)
    totals = _counts_text(name, group.outcomes, group.counts.sum(axis=0))
    is_of_pool = bool(asked_for) and all("pooled probability" in figure for figure in asked_for)
    if is_of_pool or subject.view.settings.get("page") == "fair":
        return totals
    if len(group.outcomes) == 2:
        opening = f"The count of “{group.outcomes[0]}”"
        tallies = [f"{counts[0]:,.0f} of {counts.sum():,.0f}" for counts in group.counts]
    else:
        opening = f"The counts of {', '.join(f'“{outcome}”' for outcome in group.outcomes)}"
        tallies = [", ".join(f"{count:.0f}" for count in counts) for counts in group.counts]
    members = (f"{member}: {tally}" for member, tally in zip(group.members, tallies, strict=True))
    return f"{totals} {opening} for each member: {'; '.join(members)}."


def _measurement_text(scenario: Scenario, measurement: Measurement, unit: Unit) -> str:
    number = variables_of(scenario).number
    if isinstance(measurement, dict):
        count = number(measurement.get("count", 1), ())
        return f"{unit.given(number(measurement['mean'], ()))} as the mean of {count:.0f}"
    return unit.given(number(measurement, ()))


def _given_text(subject: Subject, item: Path) -> str:
    """Raises Fault if the item has one."""
    section, name = map(str, item)
    scenario = subject.scenario
    if section == "beliefs":
        return _belief_text(subject, name)
    if section == "variables":
        return f"{name.replace('_', ' ')} = {NO_UNIT.given(variables_of(scenario)[name])}"
    amount = scenario.amounts[name]
    texts = (_measurement_text(scenario, each, Unit(amount.unit)) for each in amount.observations)
    return f"Measurements of “{name}”: {'; '.join(texts)}."


def given_texts(subject: Subject, items: Sequence[Path], asked_for: Sequence[str]) -> tuple[str, ...]:
    """A line for each, but one for all the members of a group that is on show."""
    if items and subject.path[0] == "groups":
        return (_group_text(subject, asked_for),)
    return tuple(_given_text(subject, item) for item in items)


def shown_data(subject: Subject, asked_for: Sequence[str]) -> tuple[str, ...]:
    """The observations and measurements behind its page."""
    observed = (
        item
        for item in subject.items()
        if item[0] in ("beliefs", "amounts") and value_at(subject.scenario, (*item, "observations"))
    )
    return given_texts(subject, list(observed), asked_for)


def given_numbers(scenario: Scenario, item: Path) -> set[float]:
    """Those that a question's words might spell out."""
    section, name = map(str, item)
    if section == "variables":
        return {abs(variables_of(scenario)[name])}
    if section == "beliefs":
        last = scenario.beliefs[name].observations[-1]
        added = () if isinstance(last, str) else last.values()
        return {*compile_belief(scenario, name).counts.tolist(), *added} - {0}
    means = (each["mean"] if isinstance(each, dict) else each for each in scenario.amounts[name].observations)
    return {abs(variables_of(scenario).number(mean, ())) for mean in means}

"""An item's data as a student is told them: a variable's value, a belief's counts or an amount's measurements."""

from sodesk import words
from sodesk.pages.lessons.subject import Subject
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.faults import Path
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


def _belief_text(subject: Subject, name: str) -> str:
    belief = compile_belief(subject.scenario, name)
    counts = zip(belief.outcomes, belief.counts, strict=True)
    tally = ", ".join(f"{count:,.0f} × “{outcome}”" for outcome, count in counts)
    text = f"{words.counted(belief.counts.sum(), 'observation')} of “{name}”: {tally}."
    is_ordered = belief.change or subject.view.settings.get("page") == "timeline"
    if is_ordered and 1 < belief.entries <= _MOST_IN_ORDER:
        text += f" In order: {', '.join(map(_entry_text, subject.scenario.beliefs[name].observations))}."
    return text


def _measurement_text(measurement: Measurement, unit: Unit) -> str:
    if isinstance(measurement, dict):
        return f"{unit.given(float(measurement['mean']))} as the mean of {measurement.get('count', 1)}"
    return unit.given(float(measurement))


def given_text(subject: Subject, item: Path) -> str:
    """Of data that were drawn, and so are plain numbers."""
    section, name = map(str, item)
    scenario = subject.scenario
    if section == "beliefs":
        return _belief_text(subject, name)
    if section == "variables":
        return f"{name.replace('_', ' ')} = {NO_UNIT.given(variables_of(scenario)[name])}"
    amount = scenario.amounts[name]
    texts = (_measurement_text(each, Unit(amount.unit)) for each in amount.observations)
    return f"Measurements of “{name}”: {'; '.join(texts)}."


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

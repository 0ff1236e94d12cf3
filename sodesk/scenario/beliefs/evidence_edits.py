"""The edits that say what fair means, and that let the true probabilities change."""

from sodesk.core.numbers import clean_sum
from sodesk.scenario.beliefs.compile import by_outcome
from sodesk.scenario.beliefs.edits import set_number
from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.variables.formulas import variables_of

_MOST_CHANGE = 0.1
"""Of the chance that is offered. More would leave a short record with hardly any memory."""


def set_fair(scenario: Scenario, name: str, index: int, given: Number) -> list[Edit]:
    """Of two outcomes, the other takes the rest. More are typed one by one, and so may not yet add up."""
    belief = scenario.beliefs[name]
    path = ("beliefs", name, "null")
    size = len(belief.outcomes)
    if size > 2:
        return set_number(path, belief.null, size, index, given, fill=f"1/{size}")
    rest = f"1 - ({given})" if isinstance(given, str) else round(clean_sum(1, -given), 15)
    return [put(path, [rest, given] if index else [given, rest])]


def scale_fair(scenario: Scenario, name: str) -> list[Edit]:
    """Keep the proportions, such as 9, 3, 3 and 1, and make them add up to 1."""
    belief = scenario.beliefs[name]
    path = ("beliefs", name, "null")
    proportions = by_outcome(belief.null or (), len(belief.outcomes), variables_of(scenario), path)
    if proportions.min() < 0 or not proportions.sum():
        raise Fault(path, "the proportions cannot be negative, or all 0")
    return [put(path, [float(f"{share:.12g}") for share in proportions / proportions.sum()])]


def allow_change(scenario: Scenario, name: str) -> list[Edit]:
    """With a chance that expects about one change in as many entries as there are."""
    entries = len(scenario.beliefs[name].observations)
    chance = min(float(f"{1 / max(entries, 1):.1g}"), _MOST_CHANGE)
    return [put(("beliefs", name, "change"), chance)]

"""Correlations as one amount sees them: one number for each other amount."""

from itertools import combinations

from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.models import Number, Scenario

FIRST_VALUE = 0.5
"""Of a correlation that has just been added."""


def partners(scenario: Scenario, name: str) -> dict[str, Number]:
    """The amounts that a correlation names together with this one, each with its value."""
    return {
        other: correlation.value
        for correlation in scenario.correlations.values()
        if name in correlation.amounts
        for other in correlation.amounts
        if other != name or set(correlation.amounts) == {name}  # a faulty one is listed too, to be removed
    }


def possible_partners(scenario: Scenario, name: str) -> list[str]:
    if scenario.amounts[name].family != "normal":
        return []
    taken = {name, *partners(scenario, name)}
    return [key for key, each in scenario.amounts.items() if each.family == "normal" and key not in taken]


def correlate(scenario: Scenario, name: str, other: str, value: Number | None) -> list[Edit]:
    """Set one pair's correlation, or remove it. A correlation of more amounts that holds the pair is split into pairs."""
    pair = {name, other}
    holding = [key for key, each in scenario.correlations.items() if pair <= set(each.amounts)]
    if len(holding) == 1 and len(scenario.correlations[holding[0]].amounts) == 2 and value is not None:
        return [put(("correlations", holding[0], "value"), value)]
    kept: dict[str, object] = {key: each for key, each in scenario.correlations.items() if key not in holding}

    def add(first: str, second: str, number: Number) -> None:
        kept[free_name(f"{first} and {second}", kept)] = {"amounts": [first, second], "value": number}

    for key in holding:
        split = scenario.correlations[key]
        for first, second in combinations(dict.fromkeys(split.amounts), 2):
            if {first, second} != pair:
                add(first, second, split.value)
    if value is not None:
        add(name, other, value)
    return [put(("correlations",), kept or None)]


def strays(scenario: Scenario) -> list[str]:
    """The correlations that name no amount of the scenario, and so are in no amount's panel."""
    names = scenario.amounts.keys()
    return [key for key, each in scenario.correlations.items() if names.isdisjoint(each.amounts)]


def without_amounts(scenario: Scenario, gone: set[str]) -> list[Edit]:
    """Deleted amounts leave their correlations, and one with fewer than two left goes too."""
    edits = []
    for key, correlation in scenario.correlations.items():
        left = [name for name in correlation.amounts if name not in gone]
        if len(left) < len(correlation.amounts):
            path = ("correlations", key)
            edits.append(put((*path, "amounts"), left) if len(left) > 1 else put(path, None))
    return edits

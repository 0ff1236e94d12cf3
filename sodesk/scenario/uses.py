"""Which items an item uses, and what a new item can take from those that are there."""

from sodesk.scenario.action_types import beliefs_used
from sodesk.scenario.edits import find, reference_patterns, users
from sodesk.scenario.models import Plan, Run, Scenario, Tree
from sodesk.scenario.variables.chances import Chance
from sodesk.scenario.variables.finding import variables_in
from sodesk.scenario.variables.formulas import variables_of


def item_of_unknown(unknown: str) -> tuple[str, str]:
    """The amount, or the belief of a `chance`, that a formula names."""
    return ("beliefs", unknown.belief) if isinstance(unknown, Chance) else ("amounts", unknown)


def unknowns_used(scenario: Scenario, section: str, name: str) -> list[tuple[str, str]]:
    """The amounts and the beliefs that a tree's formulas depend on, through any variables.

    For a plan they are its beliefs, whose names its objects may put together. No other item may have any.
    """
    if section == "plans":
        return [
            ("beliefs", each) for _, each in beliefs_used(scenario.plans[name]) if each in scenario.beliefs
        ]
    if section != "trees":
        return []
    unknowns = sorted(variables_of(scenario).unknowns_behind(variables_in(scenario.trees[name])))
    used = map(item_of_unknown, unknowns)
    return [(kind, key) for kind, key in dict.fromkeys(used) if key in scenario.section(kind)]


def used_by(scenario: Scenario, section: str, name: str) -> list[tuple[str, str]]:
    """The section and the name of each item that this one names, once each."""
    named = (
        (used_section, used_name)
        for used_section, patterns in reference_patterns().items()
        for pattern in patterns
        if pattern[0] == section
        for _, used_name in find(scenario, (section, name, *pattern[2:]))
        if used_name in scenario.section(used_section)
    )
    return list(dict.fromkeys([*named, *unknowns_used(scenario, section, name)]))


def newest(scenario: Scenario, section: str) -> str | None:
    """New items go at the end of their section."""
    return next(reversed(scenario.section(section)), None)


def just_made(scenario: Scenario, section: str) -> str | None:
    """The section's newest item, if nothing uses it yet."""
    name = newest(scenario, section)
    return None if name is None or users(scenario, section, name) else name


def unit_in_use(scenario: Scenario) -> str | None:
    """The unit of the trees, runs and plans, if those that name one agree."""
    items: list[Tree | Run | Plan] = [
        *scenario.trees.values(),
        *scenario.runs.values(),
        *scenario.plans.values(),
    ]
    units = {item.unit for item in items if item.unit}
    return units.pop() if len(units) == 1 else None

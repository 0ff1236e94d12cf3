"""Renaming an item, and duplicating and deleting any number at once."""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.scenario.action_types import following_belief
from sodesk.scenario.amounts.correlation_edits import without_amounts
from sodesk.scenario.edits import Edit, apply, check_new_name, free_name, put, rename_in_lessons, rename_item
from sodesk.scenario.models import Scenario, blank
from sodesk.scenario.references import ItemPath, references
from sodesk.scenario.uses import item_of_unknown, unknowns_used
from sodesk.scenario.variables.chances import Chance
from sodesk.scenario.variables.edits import (
    check_formula_name,
    free_amount_name,
    rename_in_chances,
    rename_in_formulas,
)
from sodesk.scenario.variables.finding import variables_in
from sodesk.scenario.variables.formulas import variables_of

_IN_FORMULAS = ("amounts", "variables")


def _formulas_following(scenario: Scenario, section: str, old: str, new: str) -> list[Edit]:
    if section in _IN_FORMULAS:
        return rename_in_formulas(scenario, old, new)
    if section == "beliefs":
        in_chances = rename_in_chances(scenario, old, lambda chance: Chance(new, chance.outcome))
        return [*in_chances, *following_belief(scenario, old, new)]
    return []


def rename(scenario: Scenario, section: str, old: str, new: str) -> list[Edit]:
    """As `rename_item`, with the formulas that use an amount or a belief following too. Raises Fault."""
    if section == "amounts":
        check_formula_name(scenario, new, section)
    elif section == "beliefs":
        check_new_name(new, scenario.amounts, (section, old))
    return [*_formulas_following(scenario, section, old, new), *rename_item(scenario, section, old, new)]


class Copies(NamedTuple):
    names: dict[ItemPath, str]
    """By its original, each copy's name."""
    edits: list[Edit]


def _by_section(items: Sequence[ItemPath]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for section, name in items:
        names.setdefault(section, []).append(name)
    return names


def _names_for_copies(scenario: Scenario, items: Sequence[ItemPath]) -> dict[ItemPath, str]:
    copies: dict[ItemPath, str] = {}
    for section, names in _by_section(items).items():
        taken = set(scenario.section(section))
        for name in names:
            stem = f"{name} copy"
            if section in _IN_FORMULAS:
                copies[section, name] = free_amount_name(scenario, name, "copy", copies.values())
            else:
                copies[section, name] = free_name(stem, taken) if stem in taken else stem
            taken.add(copies[section, name])
    return copies


def _links_between(scenario: Scenario, items: Sequence[ItemPath]) -> list[ItemPath]:
    """The variables through which some of these items use others, and the correlations among them."""
    chosen = set(items)
    variables = variables_of(scenario)
    used = variables.sources(
        each for section, name in items for each in variables_in(scenario.section(section)[name])
    )
    links = [
        ("variables", name)
        for name in scenario.variables
        if name in used and chosen.intersection(map(item_of_unknown, variables.unknowns_behind([name])))
    ]
    return links + [
        ("correlations", name)
        for name, correlation in scenario.correlations.items()
        if correlation.amounts and all(("amounts", each) in chosen for each in correlation.amounts)
    ]


def duplicate(scenario: Scenario, items: Sequence[ItemPath]) -> Copies:
    """The copies use each other where their originals do, and share everything else with them."""
    copied = [*items, *_links_between(scenario, items)]
    new_names = _names_for_copies(scenario, copied)
    sections = _by_section(copied)
    originals = {
        section: {name: scenario.section(section)[name] for name in names}
        for section, names in sections.items()
    }
    alone = apply(blank(), [put((section,), each) for section, each in originals.items()])
    relinked = [put(each.path, new_names[each.used]) for each in references(alone) if each.used in new_names]
    for (section, name), new in new_names.items():
        relinked += rename_in_lessons(alone, section, name, new)
    alone = apply(alone, relinked)
    for (section, name), new in new_names.items() if {"trees", "plans"} & set(sections) else ():
        alone = apply(alone, _formulas_following(alone, section, name, new))
    edits = []
    for section in sections:
        copies = {new_names[section, name]: item for name, item in alone.section(section).items()}
        edits.append(put((section,), {**scenario.section(section), **copies}))
    return Copies({item: new_names[item] for item in items}, edits)


def delete(scenario: Scenario, items: Sequence[ItemPath]) -> list[Edit]:
    """A belief leaves its groups too, and an amount its correlations."""
    gone = set(items)
    edits = []
    for section in _by_section(items):
        kept = {name: item for name, item in scenario.section(section).items() if (section, name) not in gone}
        edits.append(put((section,), kept))
    for name, group in scenario.groups.items():
        members = [member for member in group.members if ("beliefs", member) not in gone]
        if len(members) < len(group.members) and ("groups", name) not in gone:
            edits.append(put(("groups", name, "members"), members))
    return [*edits, *without_amounts(scenario, {name for section, name in gone if section == "amounts"})]


def left_wanting(scenario: Scenario, deleted: Sequence[ItemPath]) -> list[str]:
    """The names of the other items that use any of these. A group or a correlation does without a member."""
    gone = set(deleted)
    users = {each.user for each in references(scenario) if each.used in gone}
    users |= {
        (section, name)
        for section in ("trees", "plans")
        for name in scenario.section(section)
        if gone.intersection(unknowns_used(scenario, section, name))
    }
    users |= {
        ("lessons", str(edit.path[1])) for item in gone for edit in rename_in_lessons(scenario, *item, "")
    }
    return sorted({name for section, name in users - gone if section not in ("groups", "correlations")})

"""Duplicating and deleting whole items, any number at once."""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.scenario.edits import Edit, apply, free_name, put, rename_in_lessons
from sodesk.scenario.models import Scenario, blank
from sodesk.scenario.references import ItemPath, references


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
    copies = {}
    for section, names in _by_section(items).items():
        taken = set(scenario.section(section))
        for name in names:
            stem = f"{name} copy"
            copies[section, name] = free_name(stem, taken) if stem in taken else stem
            taken.add(copies[section, name])
    return copies


def duplicate(scenario: Scenario, items: Sequence[ItemPath]) -> Copies:
    """The copies use each other where their originals do, and share everything else with them."""
    new_names = _names_for_copies(scenario, items)
    sections = _by_section(items)
    originals = {
        section: {name: scenario.section(section)[name] for name in names}
        for section, names in sections.items()
    }
    alone = apply(blank(), [put((section,), each) for section, each in originals.items()])
    relinked = [put(each.path, new_names[each.used]) for each in references(alone) if each.used in new_names]
    for (section, name), new in new_names.items():
        relinked += rename_in_lessons(alone, section, name, new)
    alone = apply(alone, relinked)
    edits = []
    for section in sections:
        copies = {new_names[section, name]: item for name, item in alone.section(section).items()}
        edits.append(put((section,), {**scenario.section(section), **copies}))
    return Copies(new_names, edits)


def delete(scenario: Scenario, items: Sequence[ItemPath]) -> list[Edit]:
    """A belief leaves its groups too."""
    gone = set(items)
    edits = []
    for section in _by_section(items):
        kept = {name: item for name, item in scenario.section(section).items() if (section, name) not in gone}
        edits.append(put((section,), kept))
    for name, group in scenario.groups.items():
        members = [member for member in group.members if ("beliefs", member) not in gone]
        if len(members) < len(group.members) and ("groups", name) not in gone:
            edits.append(put(("groups", name, "members"), members))
    return edits


def left_wanting(scenario: Scenario, deleted: Sequence[ItemPath]) -> list[str]:
    """The names of the other items that use any of these. A group does without a member."""
    gone = set(deleted)
    users = {each.user for each in references(scenario) if each.used in gone} - gone
    return sorted({name for section, name in users if section != "groups"})

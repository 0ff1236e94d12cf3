"""The sections that the window lists: the kinds of item, and the lessons that show them."""

from collections.abc import Iterable
from importlib import import_module

from sodesk.gui.kinds import widgets_of
from sodesk.pages import catalogue
from sodesk.pages.catalogue import Section
from sodesk.scenario.edits import reference_patterns
from sodesk.scenario.models import HoldsFormulas, Scenario, marked_paths

SECTIONS = {**catalogue.SECTIONS, "lessons": Section("lesson", "Lessons", "Learn one idea in a few minutes")}


def sections_in(scenario: Scenario) -> list[str]:
    return [section for section in SECTIONS if scenario.section(section)]


def load_code_for(sections: Iterable[str]) -> None:
    """For a worker, so that the window does not pause to import what will show their items."""
    import_module("sodesk.drawing.qt.plot")
    reference_patterns()
    marked_paths(Scenario, HoldsFormulas())
    for section in sections:
        widgets_of(section)

"""What an item may have that brings a further method into play. A report describes only the methods that it used."""

from collections.abc import Iterator
from typing import Literal

from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Path
from sodesk.scenario.lessons.steps import needed_by
from sodesk.scenario.models import Scenario

Feature = Literal[
    "beliefs",
    "payoffs",
    "amounts",
    "measurements",
    "correlations",
    "utility",
    "catastrophe",
    "cusp",
    "hidden start",
    "look times",
    "must look",
]

_OF_SECTIONS: dict[str, Feature] = {
    "beliefs": "beliefs",
    "amounts": "amounts",
    "correlations": "correlations",
    "utilities": "utility",
}
_OF_KEYS: dict[str, list[tuple[str, Feature]]] = {
    "beliefs": [("values", "payoffs")],
    "amounts": [("observations", "measurements")],
    "utilities": [
        ("lower", "catastrophe"),
        ("fall_at", "catastrophe"),
        ("cusp", "catastrophe"),
        ("cusp", "cusp"),
    ],
    "plans": [("hidden", "hidden start")],
    "searches": [("times", "look times"), ("must_look", "must look")],
}


def _is_given(value: object) -> bool:
    """A threshold of 0 is given."""
    return value is not None and value is not False and value != ()


def features_of(scenario: Scenario, item: Path) -> Iterator[Feature]:
    """Those of the item, and of all that it uses."""
    for path in needed_by(scenario, item):
        section = str(path[0])
        if section in _OF_SECTIONS:
            yield _OF_SECTIONS[section]
        for key, feature in _OF_KEYS.get(section, ()):
            if _is_given(value_at(scenario, (*path, key))):
                yield feature

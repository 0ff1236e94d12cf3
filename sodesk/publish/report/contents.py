"""What a report may hold, and which parts of which pages tell each thing. Nothing is computed here."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Self

from sodesk.pages.catalogue import addresses
from sodesk.scenario.models import Scenario
from sodesk.scenario.view import ViewState

PARTS = {
    "recommendation": "The recommendation",
    "policy": "The policy",
    "risk": "The risk",
    "sensitivity": "What it depends on",
    "information": "What is worth finding out",
    "notes": "Background",
    "evidence": "Beliefs, amounts and utilities",
    "open": "Further questions",
    "continued": "Large pictures, continued",
    "inputs": "Inputs",
    "methods": "Methods",
}
"""Their titles, by the names that `--contents` takes."""


_LONG_LIST = 20


def _is_long_list(scenario: Scenario, name: str) -> bool:
    tree = scenario.trees.get(name)
    root = tree.nodes.get(tree.root) if tree else None
    return root is not None and len(root.branches) > _LONG_LIST


@dataclass(frozen=True)
class Contents:
    """What the user has chosen."""

    title: str
    items: Collection[str]
    """Their addresses."""
    parts: Collection[str] = tuple(PARTS)
    day: date = field(default_factory=date.today)

    @classmethod
    def whole(cls, scenario: Scenario, file_name: str) -> Self:
        """The file's name stands in for a title. A long list of a search's alternatives is left to that search."""
        lists = {
            f"trees.{each.tree}" for each in scenario.searches.values() if _is_long_list(scenario, each.tree)
        }
        items = [address for address in addresses(scenario) if address not in lists]
        return cls(scenario.title or Path(file_name).stem or "Untitled scenario", items)


def _every(title: str) -> bool:
    return True


def _none(title: str) -> bool:
    return False


@dataclass(frozen=True)
class Excerpt:
    """What is taken from one page."""

    page: str
    lines: slice = field(default_factory=lambda: slice(None))
    """Of its verdict."""
    has_remarks: bool = True
    tables: Callable[[str], bool] = _every
    pictures: Callable[[str], bool] = _every
    """Which, by title."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """In place of those that were saved."""
    applies: Callable[[Any], bool] = lambda item: True


STUDY = Excerpt("sample-size", applies=lambda tree: bool(tree.fixed_cost or tree.trial_cost))
SWITCHING = Excerpt("policy", applies=lambda run: run.switching)


def _tree_excerpts() -> dict[str, list[Excerpt]]:
    from sodesk.pages.trees.policy import STEPS
    from sodesk.pages.trees.sensitivity.page import TORNADO
    from sodesk.pages.trees.tree import THE_TREE

    return {
        "policy": [
            Excerpt("policy", lines=slice(1), has_remarks=False, tables=STEPS.__eq__, pictures=_none),
            Excerpt("tree", lines=slice(0), has_remarks=False, tables=_none, pictures=THE_TREE.__eq__),
            Excerpt("cost-effect"),
        ],
        "risk": [Excerpt("policy", lines=slice(1, None), tables=STEPS.__ne__)],
        "sensitivity": [Excerpt("sensitivity", tables=_none, settings={"sweep": TORNADO})],
        "information": [Excerpt("information"), STUDY],
    }


def _search_excerpts() -> dict[str, list[Excerpt]]:
    return {"policy": [Excerpt("search")], "sensitivity": [Excerpt("time-allowed")]}


def _run_excerpts() -> dict[str, list[Excerpt]]:
    return {
        "policy": [SWITCHING],
        "risk": [Excerpt("outcome")],
        "sensitivity": [Excerpt("preference-map")],
        "information": [Excerpt("switching")],
    }


def _plan_excerpts() -> dict[str, list[Excerpt]]:
    from sodesk.pages.plans.first_order import LEARNING_TREE

    return {
        "policy": [
            Excerpt("plan"),
            Excerpt("first-order", lines=slice(0), has_remarks=False, pictures=LEARNING_TREE.__eq__),
            Excerpt("other-agent", applies=lambda plan: bool(plan.watched)),
        ],
        "sensitivity": [Excerpt("first-order", pictures=LEARNING_TREE.__ne__)],
        "information": [Excerpt("information", settings={"only hidden": True})],
    }


DECISIONS = {
    "trees": _tree_excerpts,
    "searches": _search_excerpts,
    "runs": _run_excerpts,
    "plans": _plan_excerpts,
}
"""For each section whose items are decisions, what gives each part's excerpts. A kind's pages load only if it is there."""

_OF_THE_WINDOW = (" at", " opened", " closed", " all", " zoom", " at means")
"""How the keys of such settings end, since a second tree's have a prefix."""


def saved_settings(view: ViewState, address: str) -> dict[str, object]:
    """In a report nothing is selected, folded away or zoomed, and no tree is folded at the means."""
    saved = view.items.get(address, {})
    return {key: value for key, value in saved.items() if not f" {key}".endswith(_OF_THE_WINDOW)}

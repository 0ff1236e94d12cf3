"""The JSON object of a whole scenario, each part of which is computed when it is first asked for."""

from functools import partial
from importlib import import_module
from typing import Any

from sodesk.core.numbers import TooBigError
from sodesk.core.progress import in_turn
from sodesk.results.figures import Figures, NoFigure, plain
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario

SECTIONS = ("beliefs", "groups", "amounts", "trees", "searches", "runs", "plans")
"""Those whose items have figures, which `figures` in results/SECTION/json.py gives."""


class JsonFigures:
    def __init__(self, scenario: Scenario, trials: tuple[int, ...]) -> None:
        self._scenario = scenario
        self._trials = trials
        self._root: Figures = {
            section: {name: partial(self._figures_of, section, name) for name in scenario.section(section)}
            for section in SECTIONS
        }
        self.missing: list[tuple[Path, Exception]] = []
        """For each figure that has come out as null, its item and the reason."""

    def _figures_of(self, section: str, name: str) -> Figures:
        module = import_module(f"sodesk.results.{section}.json")
        figures: Figures = module.figures(self._scenario, name, self._trials)
        return figures

    def _child(self, parent: Any, path: Path) -> Any:
        """What stands in `parent` at the path's last step. A function there is replaced by its result."""
        key = str(path[-1]) if isinstance(parent, dict) else path[-1]
        if callable(parent[key]):
            try:
                parent[key] = parent[key]()
            except (NoFigure, TooBigError) as error:
                parent[key] = None
                self.missing.append((path[:2], error.with_traceback(None)))
        return plain(parent[key])

    def _copy(self, value: Any, path: Path) -> Any:
        if isinstance(value, dict):
            return {
                key: self._copy(self._child(value, (*path, key)), (*path, key))
                for key in in_turn(list(value))
            }
        return list(value) if isinstance(value, list) else value

    def at(self, path: Path) -> Any:
        """A copy of the part at this path, wholly computed. Raises KeyError for an unknown step."""
        value: Any = self._root
        for depth in range(1, len(path) + 1):
            if value is None:
                return None
            value = self._child(value, path[:depth])
        return self._copy(value, path)

"""A scenario as a Python program holds it: free of faults, and able to make variants and to save itself."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sodesk.core.collector import collector_paused
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.scenario import models
from sodesk.scenario.edits import Edit, apply
from sodesk.scenario.faults import Fault, unknown
from sodesk.scenario.view import ViewState


def _as_toml_reads(value: object) -> Any:
    """A copy made of Python's own dicts, lists and numbers, with text for keys."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _as_toml_reads(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_as_toml_reads(item) for item in value]
    return value


class Scenario(models.Scenario):
    """Nothing in it can be changed in place."""

    _source: Source = Source(models.blank(), ViewState())
    """What it was made from, whose comments and view a save keeps."""

    @classmethod
    def checked(cls, source: Source, changed: models.Scenario | None = None) -> "Scenario":
        """The source's scenario, or a changed copy of it. Raises ScenarioError if that has any fault."""
        model = changed or source.scenario
        source.check(model)
        # Defaults are passed on too. A fresh empty table would miss all that the check has just compiled.
        scenario = cls.model_construct(set(model.model_fields_set), **vars(model))
        object.__setattr__(scenario, "__pydantic_private__", {"_source": source})
        return scenario

    def __eq__(self, other: object) -> bool:
        """Where it came from does not count."""
        return isinstance(other, models.Scenario) and vars(self) == vars(other)

    @property
    def saved_view(self) -> ViewState:
        """What the window was showing when the file was saved, and each page's settings."""
        return self._source.view

    def with_variables(self, /, **values: object) -> "Scenario":
        """A new scenario, in which these variables have other numbers or formulas."""
        edits = [Edit("set", ("variables", name), _as_toml_reads(value)) for name, value in values.items()]
        try:
            for name in values:
                if name not in self.variables:
                    raise Fault(("variables",), unknown("variable", name, self.variables))
            changed = apply(self, edits)
        except Fault as fault:
            raise ScenarioError(f"{self._source.name}: {fault}") from None
        return self.checked(self._source, changed)

    def to_dict(self) -> dict[str, Any]:
        """As `tomllib` would read its file, less the view. This copy may be changed, and given to `from_dict`."""
        data: dict[str, Any] = _as_toml_reads({"format": models.FORMAT, **self.plain()})
        return data

    def save(self, path: str | Path) -> None:
        """Write it as a scenario file. Raises ScenarioError if that cannot be done."""
        scenarios.save(self._source, self, self._source.view, Path(path))


def load(path: str | Path) -> Scenario:
    """Read a scenario file, or an example by its name. Raises ScenarioError if it has any fault."""
    return Scenario.checked(scenarios.read(path))


@collector_paused()
def from_dict(data: Mapping[str, object]) -> Scenario:
    """From data as `tomllib` reads a file, with NumPy numbers and arrays too. Raises ScenarioError for any fault."""
    name = "from_dict"
    if not isinstance(data, Mapping):
        raise ScenarioError(f"{name}: it needs a dict, not a {type(data).__name__}")
    try:
        scenario, view = scenarios.split(_as_toml_reads(data))
    except Fault as fault:
        raise ScenarioError(f"{name}: {fault}") from None
    except RecursionError:
        raise ScenarioError(f"{name}: it is nested too deeply, or contains itself") from None
    return Scenario.checked(Source(scenario, view, name))

"""A scenario as a Python program holds it: free of faults, and able to make variants and to save itself."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn, cast

import numpy as np

from sodesk import words
from sodesk.core.collector import collector_paused
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.files.scenarios import Source
from sodesk.pages.catalogue import SECTIONS
from sodesk.pages.notebook import heading, shown, table_html
from sodesk.pages.page import Table
from sodesk.scenario import models
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Fault, unknown
from sodesk.scenario.uses import used_by
from sodesk.scenario.view import ViewState

_SECTIONS = (*SECTIONS, "correlations", "lessons")
_MOST_LISTED = 30
_UNTITLED = "Untitled scenario"


def as_toml_reads(value: object) -> Any:
    """A copy made of Python's own dicts, lists and numbers, with text for keys."""
    if hasattr(value, "__array__"):  # as NumPy's numbers and arrays have, and pandas's series
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {str(key): as_toml_reads(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_toml_reads(item) for item in value]
    return value


class Scenario(models.Scenario):
    """A whole model, from `load` or `from_dict`. Its attributes are the keys of its file.

    Nothing in it can be changed in place: the methods that begin with `with_` make another.

    >>> import sodesk
    >>> sodesk.load("bet").beliefs["coin"].outcomes
    ('heads', 'tails')
    """

    _source: Source = Source(models.blank(), ViewState())
    """What it was made from, whose comments and view a save keeps."""

    @classmethod
    def _checked(cls, source: Source, changed: models.Scenario | None = None) -> "Scenario":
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
        """What the window was showing when the file was saved, and each page's settings.

        >>> import sodesk
        >>> sodesk.load("folding").saved_view.selected
        'lessons.lesson'
        """
        return self._source.view

    def with_variables(self, /, **values: object) -> "Scenario":
        """A new scenario, in which these variables have other numbers or formulas.

        >>> import sodesk
        >>> sodesk.load("bet").with_variables(stake=12).variables["stake"]
        12
        """
        for name in values:
            if name not in self.variables:
                self._refuse(Fault(("variables",), unknown("variable", name, self.variables)))
        return self._with(
            [Edit("set", ("variables", name), as_toml_reads(value)) for name, value in values.items()]
        )

    def with_item(self, item: str, /, **keys: object) -> "Scenario":
        """A new scenario, in which an item has these keys of the file format. It is added if it is not there.

        Its other keys stay, and None removes one.

        >>> import sodesk
        >>> empty = sodesk.from_dict({"format": 1})
        >>> scenario = empty.with_item("beliefs.tack", outcomes=["up", "down"], prior=[3, 1])
        >>> sodesk.evaluate(scenario).get("beliefs", "tack", "mean")
        [0.75, 0.25]
        """
        section, _, name = item.partition(".")
        if section not in _SECTIONS or not name:
            self._refuse(
                Fault(
                    (), f"an item is named as in beliefs.coin, and {unknown('section', section, _SECTIONS)}"
                )
            )
        old = self.section(section).get(name)
        given = {**(old.plain() if old else {}), **as_toml_reads(keys)}
        return self._with(
            [put((section, name), {key: value for key, value in given.items() if value is not None})]
        )

    def with_observations(
        self, item: str, observations: Iterable[object] | Mapping[Any, object]
    ) -> "Scenario":
        """A new scenario, in which a belief or an amount has these observations after its own.

        They are outcomes or measurements, in a list, an array or a pandas series; or a dict of counts, as one batch.
        What a series' `value_counts` gives is such a batch too.

        >>> import sodesk
        >>> scenario = sodesk.load("bet").with_observations("beliefs.coin", {"heads": 4})
        >>> sodesk.evaluate(scenario).get("beliefs", "coin", "counts")
        [5, 1]
        """
        observed = [
            f"{section}.{name}" for section in ("beliefs", "amounts") for name in self.section(section)
        ]
        if item not in observed:
            self._refuse(Fault((), unknown("belief or amount", item, observed)))
        if getattr(observations, "name", None) == "count":  # or its counts would be taken for a die's faces
            observations = dict(cast(Mapping[Any, object], observations))
        entries = [observations] if isinstance(observations, Mapping | str) else list(observations)
        return self._with([Edit("extend", (*item.split(".", 1), "observations"), as_toml_reads(entries))])

    def _refuse(self, fault: Fault) -> NoReturn:
        raise ScenarioError(f"{self._source.name}: {fault}") from None

    def _with(self, edits: list[Edit]) -> "Scenario":
        try:
            changed = apply(self, edits)
        except Fault as fault:
            self._refuse(fault)
        return self._checked(self._source, changed)

    def to_dict(self) -> dict[str, Any]:
        """As `tomllib` would read its file, less the view. This copy may be changed, and given to `from_dict`.

        >>> import sodesk
        >>> sodesk.load("bet").to_dict()["variables"]["stake"]
        10
        """
        data: dict[str, Any] = as_toml_reads({"format": models.FORMAT, **self.plain()})
        return data

    def save(self, path: str | Path) -> None:
        """Write it as a scenario file. Raises ScenarioError if that cannot be done.

        >>> import sodesk
        >>> sodesk.load("bet").with_variables(stake=12).save("dearer.toml")
        >>> sodesk.load("dearer.toml").variables["stake"]
        12
        """
        scenarios.save(self._source, self, self._source.view, Path(path))

    def _tables(self) -> dict[str, Table]:
        """What it holds. Nothing is computed for them."""
        variables = [[name, str(given)] for name, given in self.variables.items()]
        items = [
            [f"{section}.{name}", words.listed(used for _, used in used_by(self, section, name)), item.note]
            for section in _SECTIONS
            for name, item in self.section(section).items()
        ]
        if len(items) > _MOST_LISTED:
            items.sort(key=lambda row: not row[1])  # those that use others stand for them
            items[_MOST_LISTED:] = [[f"and {len(items) - _MOST_LISTED:,} more", "", ""]]
        tables = {
            "Variables": Table(["Variable", "Value"], variables),
            "Items": Table(["Item", "Uses", "Note"], items),
        }
        return {title: table for title, table in tables.items() if table.rows}

    def __repr__(self) -> str:
        return "\n\n".join([self.title or _UNTITLED, *map(str, self._tables().values())])

    __str__ = __repr__

    def _repr_html_(self) -> str:
        tables = (table_html(table, to_left=True) for table in self._tables().values())
        return shown(heading(self.title or _UNTITLED), self.notes.strip(), *tables)


@collector_paused()
def load(path: str | Path) -> Scenario:
    """Read a scenario file, or an example by its name. Raises ScenarioError if it has any fault.

    >>> import sodesk
    >>> list(sodesk.load("bet").trees)
    ['bet']
    """
    return Scenario._checked(scenarios.read(path))


@collector_paused()
def from_dict(data: Mapping[str, object]) -> Scenario:
    """From data as `tomllib` reads a file, with NumPy numbers and arrays too. Raises ScenarioError for any fault.

    >>> import sodesk
    >>> coin = {"outcomes": ["heads", "tails"], "observations": ["heads", "heads"]}
    >>> scenario = sodesk.from_dict({"format": 1, "beliefs": {"coin": coin}})
    >>> sodesk.evaluate(scenario).get("beliefs", "coin", "mean")
    [0.75, 0.25]
    """
    name = "from_dict"
    if not isinstance(data, Mapping):
        raise ScenarioError(f"{name}: it needs a dict, not a {type(data).__name__}")
    try:
        scenario, view = scenarios.split(as_toml_reads(data))
    except Fault as fault:
        raise ScenarioError(f"{name}: {fault}") from None
    except RecursionError:
        raise ScenarioError(f"{name}: it is nested too deeply, or contains itself") from None
    return Scenario._checked(Source(scenario, view, name))

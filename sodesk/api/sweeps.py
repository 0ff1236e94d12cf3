"""An item's figures over a grid of inputs, as columns."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sodesk import words
from sodesk.api.scenario import Scenario, as_toml_reads
from sodesk.evaluation import DEFAULT_TRIALS, Results
from sodesk.files.disk import ScenarioError
from sodesk.pages.catalogue import find_item
from sodesk.pages.notebook import shown, table_html
from sodesk.pages.page import Table
from sodesk.scenario.edits import apply, put, value_at
from sodesk.scenario.faults import Fault, Path, unknown

_USUAL_FIGURES = {
    "beliefs": ("mean", "interval95"),
    "groups": ("mean", "spread"),
    "amounts": ("mean", "sd", "interval95"),
    "trees": ("options", "value", "best"),
    "searches": ("blind", "optimal"),
    "runs": ("options", "best"),
    "plans": ("options", "value", "best"),
}
_NOT_BY_OUTCOME = ("components", "changed")
_ROWS_SHOWN = 20
_ERROR = ", error"


class Sweep(dict[str, NDArray[Any]]):
    """Columns by name, with a row for each point of the grid. `pandas.DataFrame` takes it as it is.

    The inputs come first. A figure is named by its path in the JSON, as "options.pass" is. One that has an error
    anywhere has a column "NAME, error" too. A missing number is NaN, and names that tie are joined by commas.

    >>> import sodesk
    >>> swept = sodesk.sweep(sodesk.load("bet"), "trees.bet", {"stake": [10, 20]}, ["value", "best"])
    >>> list(swept)
    ['stake', 'value', 'best']
    >>> swept["best"].tolist()
    ['pass', 'pass']
    """

    def _first_rows(self) -> tuple[Table, str]:
        """And what to say of the others."""
        cells = [
            [
                words.number(each) if isinstance(each, float) else str(each)
                for each in column[:_ROWS_SHOWN].tolist()
            ]
            for column in self.values()
        ]
        count = max(map(len, self.values()), default=0)
        more = f"and {words.counted(count - _ROWS_SHOWN, 'more row')}" if count > _ROWS_SHOWN else ""
        return Table(list(self), list(zip(*cells, strict=True))), more

    def __repr__(self) -> str:
        return "\n".join(filter(None, map(str, self._first_rows())))

    def _repr_html_(self) -> str:
        table, more = self._first_rows()
        return shown(table_html(table), more)


def _cells(name: str, figure: Any, outcomes: Sequence[str]) -> Iterator[tuple[str, float | str]]:
    """A part of the JSON, flattened. A list is by outcome if there are any, and is otherwise numbered from 1."""
    if (
        isinstance(figure, dict)
        and figure.keys() == {"value", "error"}
        and isinstance(figure["error"], float)
    ):
        yield name, figure["value"]
        yield name + _ERROR, figure["error"]
    elif isinstance(figure, dict):
        for key, part in figure.items():
            yield from _cells(f"{name}.{key}", part, outcomes)
    elif not isinstance(figure, list):
        if figure is not None:
            yield name, figure
    elif all(isinstance(each, str) for each in figure):
        yield name, ", ".join(figure)
    else:
        is_interval = "interval95" in name.split(".") and not isinstance(figure[0], list)
        keys = ("low", "high") if is_interval else outcomes or range(1, len(figure) + 1)
        for key, part in zip(keys, figure, strict=True):
            yield from _cells(f"{name}.{key}", part, ())


def _row(results: Results, item: Path, figure: Path) -> dict[str, float | str]:
    has_outcomes = item[0] in ("beliefs", "groups") and figure[0] not in _NOT_BY_OUTCOME
    outcomes = results.get(*item, "outcomes") if has_outcomes else ()
    return dict(_cells(_column_name(figure), results.get(*item, *figure), outcomes))


def _columns(name: str, rows: Sequence[Mapping[str, float | str]]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Those of one figure, which has at least one."""
    for key in dict.fromkeys(key for row in rows for key in row) or [name]:
        is_text = any(isinstance(row.get(key), str) for row in rows)
        column = np.array([row.get(key, "" if is_text else math.nan) for row in rows])
        if not key.endswith(_ERROR) or np.nan_to_num(column).any():
            yield key, column


def _column_name(path: str | Path) -> str:
    return path if isinstance(path, str) else ".".join(map(str, path))


def _input_path(scenario: Scenario, key: str | Path) -> Path:
    if isinstance(key, str):
        if key not in scenario.variables:
            raise KeyError(unknown("variable", key, scenario.variables))
        return "variables", key
    holder = value_at(scenario, key[:-1])
    is_in_list = not isinstance(holder, tuple) or value_at(scenario, key) is not None
    if len(key) < 2 or holder is None or isinstance(holder, int | float | str) or not is_in_list:
        raise KeyError(f"there is nothing to change at {_column_name(key)}")
    return _input_path(scenario, str(key[1])) if key[0] == "variables" else key


def _input_column(values: Sequence[object]) -> NDArray[Any]:
    """A value that is a list, as a prior is, is given as a text."""
    return np.array(values if all(map(np.isscalar, values)) else list(map(str, values)))


def _figure_paths(section: str, figures: Iterable[str | Path] | None) -> list[Path]:
    if section not in _USUAL_FIGURES:
        raise KeyError(f"{section} have no figures of their own; sweep an item that uses one")
    wanted = [figures] if isinstance(figures, str) else figures or _USUAL_FIGURES[section]
    return [(each,) if isinstance(each, str) else tuple(each) for each in wanted]


def sweep(
    scenario: Scenario,
    item: str,
    inputs: Mapping[Any, Iterable[object]],
    figures: Iterable[str | Path] | None = None,
    trials: Iterable[int] = DEFAULT_TRIALS,
) -> Sweep:
    """An item's figures at each value of an input, or at every combination of several. The last one moves fastest.

    An input is a variable's name, or any path in the file, such as `("runs", "game", "trials")`.
    A figure is a key of the item's JSON, or a path below it, such as `("evsi", "coin", 10)`, whose size is one of
    `trials`. By default they are the item's main figures, such as a tree's options and the best of them.

    Raises KeyError for an unknown name, and ScenarioError, with the values, where these make a fault.

    >>> import sodesk
    >>> swept = sodesk.sweep(sodesk.load("bet"), "trees.bet", {"prize": [18, 22]})
    >>> swept["options.heads"].tolist()
    [-1.0, 1.0]
    """
    path = item.partition(".")[0], find_item(scenario, item).name
    rows: dict[Path, list[dict[str, float | str]]] = {each: [] for each in _figure_paths(path[0], figures)}
    places = [_input_path(scenario, key) for key in inputs]
    names = list(map(_column_name, inputs))
    points = list(product(*(as_toml_reads(list(values)) for values in inputs.values())))
    sizes = tuple(trials)
    for point in points:
        try:
            results = Results(apply(scenario, map(put, places, point)), sizes)
            for figure, found in rows.items():
                found.append(_row(results, path, figure))
        except (Fault, ScenarioError) as error:
            where = ", ".join(f"{name} = {value}" for name, value in zip(names, point, strict=True))
            raise ScenarioError(f"with {where}: {error}") from None
    swept = Sweep((name, _input_column([point[i] for point in points])) for i, name in enumerate(names))
    for figure, found in rows.items():
        for name, column in _columns(_column_name(figure), found):
            swept[f"{path[1]}.{name}" if name in names else name] = column
    return swept

"""The edits behind what a user does to a search."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.core.searches.look_range import look_ranges
from sodesk.scenario.edits import Edit, apply, check_new_name, dragged_to, free_name, put
from sodesk.scenario.faults import Fault, first_repeat, quote
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.searches.compile import compile_search
from sodesk.scenario.variables.formulas import variables_of

Range = tuple[float, float]


def restart(scenario: Scenario, name: str, new_world: bool) -> list[Edit]:
    path = ("searches", name)
    return [
        put((*path, "looks"), None),
        *[put((*path, "seed"), scenario.searches[name].seed + 1)] * new_world,
    ]


def look(scenario: Scenario, name: str, label: str, value: Number) -> list[Edit]:
    """Raises Fault if no look at the alternative could show that value."""
    place = ("searches", name, "looks", len(scenario.searches[name].looks))
    edits = [Edit("insert", place, {"label": label, "value": value})]
    compile_search(apply(scenario, edits), name)
    return edits


def move_point(
    scenario: Scenario, name: str, index: int, to: tuple[float, float], view: tuple[Range, Range]
) -> list[Edit]:
    """Drag a point of the stop curve. It stays between its neighbours; one above the view keeps its height there."""
    points = compile_search(scenario, name).stop_points
    (start, end), (bottom, top) = view
    gap = (end - start) / 1000
    low = points[index - 1, 0] + gap if index else start
    high = points[index + 1, 0] - gap if index + 1 < len(points) else end
    time = dragged_to(to[0], low, high, end - start) if low <= high else points[index, 0]
    value = (
        points[index, 1]
        if min(to[1], points[index, 1]) >= 0.97 * top
        else dragged_to(to[1], bottom, 2 * top, top - bottom)
    )
    return [put(("searches", name, "stop_value", index), [float(f"{time:.12g}"), float(value)])]


def add_point(scenario: Scenario, name: str) -> list[Edit]:
    """After the last, and level with it."""
    points = scenario.searches[name].stop_value
    time, value = points[-1] if points else (-1, 0)
    return [
        put(
            ("searches", name, "stop_value"),
            (*points, (f"{time} + 1" if isinstance(time, str) else time + 1, value)),
        )
    ]


_STOP_CURVE: list[list[float]] = [[0, 0.5], [10, 5]]
"""Of a new search whose alternatives span about 100."""
_DEFAULTS = (0.5, 2, 100)


def on_tree(scenario: Scenario, name: str, tree: str) -> list[Edit]:
    check_new_name(name, scenario.searches, ("searches", name))
    edits = [put(("searches", name), {"tree": tree, "stop_value": _STOP_CURVE})]
    compiled = compile_search(apply(scenario, edits), name)
    # A curve in the wrong units would advise stopping at once, or looking at everything.
    with suppress(TooBigError):
        if span := np.ptp(look_ranges(compiled.tree.problem), axis=1).max():
            power = round(math.log10(span / 100))
            curve = [[time, float(f"{value}e{power}")] for time, value in _STOP_CURVE]
            edits.append(put(("searches", name, "stop_value"), curve if power else _STOP_CURVE))
    return edits


def of_list(scenario: Scenario, name: str, rows: Sequence[Sequence[Number]]) -> list[Edit]:
    """Each row is a name and, optionally, its chance of success, the trials that this is as sure as, and what success is worth."""
    path, variables, nodes = ("searches", name), variables_of(scenario.variables), dict[str, object]()
    beliefs: dict[str, object] = {**scenario.beliefs}
    if len(rows) < 2 or len(rows) > limits.OUTCOMES:
        raise Fault(path, f"give from 2 to {limits.OUTCOMES:,} alternatives, one on each line")
    if (repeated := first_repeat(str(row[0]) for row in rows)) is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")
    for label, *given in rows:
        numbers = [
            own if own != "" else default
            for own, default in zip([*given, "", "", ""], _DEFAULTS, strict=False)
        ]
        try:
            chance, trials, _ = variables.numbers(numbers, path).tolist()
        except Fault as fault:
            raise Fault(path, f"on the line of {quote(label)}, {fault.cause}") from None
        if len(given) > 3 or not 0 < chance < 1 or trials <= 0:
            raise Fault(
                path,
                f"after {quote(label)}, give at most a chance between 0 and 1, a number of trials above 0, and a value",
            )
        belief = free_name(str(label), beliefs)
        beliefs[belief] = {
            "outcomes": ["success", "failure"],
            "prior": [float(f"{trials * p:.10g}") for p in (chance, 1 - chance)],
        }
        nodes[str(label)] = {
            "belief": belief,
            "chance": [{"label": "success", "value": numbers[2]}, {"label": "failure"}],
        }
    root, tree = free_name("pick", nodes), free_name(name, scenario.trees)
    nodes = {root: {"decision": [{"label": label, "to": label} for label in nodes]}, **nodes}
    edits = [put(("beliefs",), beliefs), put(("trees", tree), {"root": root, "nodes": nodes})]
    return edits + on_tree(apply(scenario, edits), name, tree)

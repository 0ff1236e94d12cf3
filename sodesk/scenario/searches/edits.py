"""The edits behind what a user does to a search."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.core.searches.look_range import look_ranges
from sodesk.scenario.edits import Edit, apply, check_new_name, dragged_to, free_name, put
from sodesk.scenario.faults import Fault, Path, first_repeat, quote
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.searches.compile import compile_search
from sodesk.scenario.variables.formulas import Variables, variables_of

Range = tuple[float, float]

_LEAST_GAP = 1e-3
"""Between two points of a dragged stop curve, as a share of the view's width."""
_TOP_EDGE = 0.97
"""Of the view's height. A point that is dragged above this is on the top edge."""
_STOP_CURVE: list[list[float]] = [[0, 0.5], [10, 5]]
_USUAL_SPAN = 100
"""That curve is for a new search whose alternatives span about this much."""
_EXACT_WHOLES = 2**53
_DEFAULTS = (0.5, 2, 100)
"""Of a listed alternative: its probability of success, the trials that this is as sure as, and its value."""


def restart(scenario: Scenario, name: str, new_world: bool) -> list[Edit]:
    edits = [put(("searches", name, "looks"), None)]
    if new_world:
        edits.append(put(("searches", name, "seed"), scenario.searches[name].seed + 1))
    return edits


def look(scenario: Scenario, name: str, label: str, value: Number) -> list[Edit]:
    """Raises Fault if no look at the alternative could show that value."""
    place = ("searches", name, "looks", len(scenario.searches[name].looks))
    edits = [Edit("insert", place, {"label": label, "value": value})]
    compile_search(apply(scenario, edits), name)
    return edits


def set_time(scenario: Scenario, name: str, label: str, time: Number | None) -> list[Edit]:
    """How long a look at one alternative takes. None is the usual time."""
    path = ("searches", name, "times")
    labels = [each.label for each in scenario.searches[name].times]
    if label not in labels:
        return [] if time is None else [Edit("insert", (*path, len(labels)), {"label": label, "time": time})]
    if time is not None:
        return [put((*path, labels.index(label), "time"), time)]
    return [Edit("remove", (*path, labels.index(label))) if len(labels) > 1 else put(path, None)]


def move_point(
    scenario: Scenario, name: str, index: int, to: tuple[float, float], view: tuple[Range, Range]
) -> list[Edit]:
    """Drag a point of the stop curve. It stays between its neighbours; one above the view keeps its height there."""
    points = compile_search(scenario, name).stop_points
    (start, end), (bottom, top) = view
    time, value = points[index]
    gap = _LEAST_GAP * (end - start)
    earliest = points[index - 1, 0] + gap if index else start
    latest = points[index + 1, 0] - gap if index + 1 < len(points) else end
    if earliest <= latest:
        time = dragged_to(to[0], earliest, latest, end - start)
    if min(to[1], value) < _TOP_EDGE * top:
        value = dragged_to(to[1], bottom, 2 * top, top - bottom)
    return [put(("searches", name, "stop_value", index), [float(f"{time:.12g}"), float(value)])]


def add_point(scenario: Scenario, name: str) -> list[Edit]:
    """One unit of time after the last, and level with it."""
    points = scenario.searches[name].stop_value
    time, value = points[-1] if points else (-1, 0)
    later = f"{time} + 1" if isinstance(time, str) else time + 1
    return [put(("searches", name, "stop_value"), (*points, (later, value)))]


def on_tree(scenario: Scenario, name: str, tree: str, cost: Number | None = None) -> list[Edit]:
    """A new search among the tree's first branches. Without the `cost` of each look, a rising one is guessed."""
    check_new_name(name, scenario.searches, ("searches", name))
    points = _STOP_CURVE if cost is None else [[0, cost]]
    edits = [put(("searches", name), {"tree": tree, "stop_value": points})]
    compiled = compile_search(apply(scenario, edits), name)
    if cost is not None:
        return edits
    # A curve in the wrong units would advise stopping at once, or looking at everything.
    with suppress(TooBigError):
        spans = np.ptp(look_ranges(compiled.tree.problem), axis=1)
        span = np.median(spans[spans > 0]) if spans.any() else 0  # one long shot must not set the scale
        power = round(math.log10(span / _USUAL_SPAN)) if span else 0
        if power:
            curve = [[time, _scaled(value, power)] for time, value in _STOP_CURVE]
            edits.append(put(("searches", name, "stop_value"), curve))
    return edits


def _scaled(value: float, power: int) -> float:
    """Times a power of ten, as one would type it: with no rounding error, and no point if it is whole."""
    scaled = float(f"{value}e{power}")
    return int(scaled) if scaled.is_integer() and scaled < _EXACT_WHOLES else scaled


def of_list(
    scenario: Scenario,
    name: str,
    rows: Sequence[Sequence[Number]],
    unit: str = "",
    cost: Number | None = None,
) -> list[Edit]:
    """A new search, with its tree and beliefs. Each row is a name and, optionally, the numbers of `_DEFAULTS`."""
    path = ("searches", name)
    if len(rows) < 2 or len(rows) > limits.OUTCOMES:
        raise Fault(path, f"give from 2 to {limits.OUTCOMES:,} alternatives, one on each line")
    repeated = first_repeat(str(row[0]) for row in rows)
    if repeated is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")
    variables = variables_of(scenario)
    beliefs: dict[str, object] = {**scenario.beliefs}
    nodes: dict[str, object] = {}
    for label, *given in rows:
        prior, value = _prior_and_value(variables, str(label), given, path)
        belief = free_name(str(label), beliefs)
        beliefs[belief] = {"outcomes": ["success", "failure"], "prior": prior}
        branches = [{"label": "success", "value": value}, {"label": "failure"}]
        nodes[str(label)] = {"belief": belief, "chance": branches}
    root = free_name("pick", nodes)
    nodes = {root: {"decision": [{"label": label, "to": label} for label in nodes]}, **nodes}
    tree = free_name(name, scenario.trees)
    edits = [put(("beliefs",), beliefs), put(("trees", tree), {"root": root, "nodes": nodes})]
    if unit:
        edits.append(put(("trees", tree, "unit"), unit))
    return edits + on_tree(apply(scenario, edits), name, tree, cost)


def _prior_and_value(
    variables: Variables, label: str, given: Sequence[Number], path: Path
) -> tuple[list[float], Number]:
    """From the cells after an alternative's name. An empty one takes its default."""
    cells = [*given, "", "", ""]
    numbers = [default if cell == "" else cell for cell, default in zip(cells, _DEFAULTS, strict=False)]
    try:
        probability, trials, _ = variables.numbers(numbers, path).tolist()
    except Fault as fault:
        raise Fault(path, f"on the line of {quote(label)}, {fault.cause}") from None
    if len(given) > len(_DEFAULTS) or not 0 < probability < 1 or trials <= 0:
        wanted = "a probability between 0% and 100%, a number of trials above 0, and a payoff"
        raise Fault(path, f"after {quote(label)}, give at most {wanted}")
    return [float(f"{trials * p:.10g}") for p in (probability, 1 - probability)], numbers[2]

"""The edits behind what a user does to a search."""

from sodesk.scenario.edits import Edit, dragged_to, put
from sodesk.scenario.models import Scenario
from sodesk.scenario.searches import compile_search

Range = tuple[float, float]


def restart(scenario: Scenario, name: str, new_world: bool) -> list[Edit]:
    path = ("searches", name)
    return [
        put((*path, "looks"), None),
        *[put((*path, "seed"), scenario.searches[name].seed + 1)] * new_world,
    ]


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

"""Where a utility is used: the starts of its runs and trees, and the positions that they can reach."""

from contextlib import suppress

from sodesk.scenario.edits import users, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import compile_run
from sodesk.scenario.utilities.edits import SURFACES
from sodesk.scenario.variables.formulas import variables_of

_MOST_GROWTH = 10
"""A run of factors is followed up to this multiple of its start. Its luckiest end would dwarf all the rest."""
_DEFAULT_REACH = 100
"""On each side of 0, for a utility that has nothing to go by."""


def starts_of(scenario: Scenario, name: str) -> dict[Path, float]:
    """The runs and trees that use the utility, and where each starts."""
    variables = variables_of(scenario.variables)
    starts = {}
    for path in users(scenario, "utilities", name):
        user = path[:2]
        with suppress(Fault):
            starts[user] = variables.number(value_at(scenario, (*user, "start")), path)
    return starts


def _extreme_ends(scenario: Scenario, run: str) -> list[float]:
    ends: list[float] = []
    with suppress(Fault):
        for option in compile_run(scenario, run).options:
            positions = option.extremes.position[:, 0]
            if option.rules.multiply:
                positions = positions.clip(max=_MOST_GROWTH * abs(option.rules.start))
            ends += positions.tolist()
    return ends


def span_of(scenario: Scenario, name: str) -> tuple[float, float]:
    """The positions worth showing: its points and thresholds, and where its users start and may end."""
    model = scenario.utilities[name]
    variables = variables_of(scenario.variables)
    starts = starts_of(scenario, name)
    curves = [getattr(model, surface) for surface in SURFACES]
    points = [x for curve in curves if isinstance(curve, tuple) for x, _ in curve]
    thresholds = [x for x in (model.fall_at, model.recover_at) if x is not None]
    extents: list[float] = []  # these may lie at the edge of the picture
    landmarks = list(starts.values())  # these need room around them
    with suppress(Fault):
        extents += variables.numbers(points, ()).tolist()
        landmarks += variables.numbers(thresholds, ()).tolist()
    for section, user in starts:
        if section == "runs":
            extents += _extreme_ends(scenario, str(user))
    low = min(landmarks + extents, default=0)
    high = max(landmarks + extents, default=0)
    if extents and low < high:
        return low, high
    room = 1.5 * (high - low) or 2 * abs(high) or _DEFAULT_REACH
    return low - room, high + room

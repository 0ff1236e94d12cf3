"""The edits of a cusp: fitting one to a picture, dragging its handles, and turning it into points."""

import numpy as np

from sodesk.core.utilities.cusp import Cusp, fold_reach
from sodesk.scenario.edits import Edit, moved
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario

_NEW_SPLIT = 3
"""It puts the thresholds just two widths from the centre, and makes a fall three heights deep."""
_POINTS = 6
"""That each curve turns into."""


def _significant(value: float, digits: int = 4) -> float:
    return float(f"{value:.{digits}g}") + 0.0


def fitted(fall_at: float, recover_at: float, rise: float) -> dict[str, float]:
    """The keys of a cusp that has these thresholds, and rises by about so much across its picture."""
    return {
        "split": _NEW_SPLIT,
        "centre": _significant((fall_at + recover_at) / 2, 12),
        "width": _significant(abs(recover_at - fall_at) / 2 / fold_reach(_NEW_SPLIT), 12),
        "height": _significant(rise / 4, 2),
    }


def as_points(cusp: Cusp, low: float, high: float) -> dict[str, object]:
    """The keys of a utility of points that follows the cusp from `low` to `high`, and at least past its thresholds."""
    reach = cusp.width * (1 + fold_reach(cusp.split))
    ends = np.array([min(low, cusp.centre - reach), max(high, cusp.centre + reach)])[:: cusp.safe_side]

    def points(first: float, last: float, sheet: int) -> list[list[float]]:
        first_root, last_root = cusp.root(np.array([first, last]), sheet)
        y = np.linspace(first_root, last_root, _POINTS)
        offsets = cusp.position_of(y) - cusp.centre
        x = [_significant(cusp.centre + _significant(offset), 15) for offset in offsets]
        return sorted([each, _significant(cusp.height * root)] for each, root in zip(x, y, strict=True))

    if not cusp.is_folded:
        return {"curve": points(ends[0], ends[1], 1)}
    offset = _significant(cusp.recover_at - cusp.centre)
    return {
        "upper": points(cusp.fall_at, ends[1], 1),
        "lower": points(ends[0], cusp.recover_at, -1),
        "fall_at": _significant(cusp.centre - offset, 15),
        "recover_at": _significant(cusp.centre + offset, 15),
    }


def threshold_moved(scenario: Scenario, path: Path, cusp: Cusp, key: str, position: float) -> list[Edit]:
    """The other threshold and the split stay. `path` is the cusp's."""
    other = cusp.recover_at if key == "fall_at" else cusp.fall_at
    half = _significant((other - position) / 2)
    return [
        moved(scenario, (*path, "centre"), _significant(position + half, 12)),
        moved(scenario, (*path, "width"), _significant(abs(half) / fold_reach(cusp.split), 5)),
    ]


def width_moved(scenario: Scenario, path: Path, cusp: Cusp, distance: float) -> list[Edit]:
    """Of a smooth cusp, so that it is one height from 0 at this distance from its centre."""
    return [moved(scenario, (*path, "width"), _significant(distance / (1 - cusp.split), 3))]


def stretched(scenario: Scenario, path: Path, cusp: Cusp, grip: float, wanted: float) -> list[Edit]:
    """So that the point whose utility is `grip` gets the one that is wanted. The cusp does not turn over."""
    if grip * wanted <= 0:
        return []
    return [moved(scenario, (*path, "height"), _significant(cusp.height * wanted / grip, 3))]

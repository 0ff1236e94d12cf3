"""The edits behind what a user does to a utility."""

from dataclasses import dataclass, replace

import numpy as np

from sodesk.core import limits
from sodesk.core.numbers import Floats
from sodesk.core.utilities.cusp import Cusp
from sodesk.scenario import models
from sodesk.scenario.edits import Edit, apply, dragged_to, free_name, moved, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.utilities import cusp_edits, shapes
from sodesk.scenario.utilities.compile import compile_curve, cusp_of
from sodesk.scenario.variables.formulas import variables_of

ONE_CURVE = "One curve"
RUIN = "Ruin, which ends play"
ONE_WAY = "Catastrophe, no recovery"
TWO_WAY = "Catastrophe with recovery"
CUSP = "Cusp, a curve that folds"
KINDS = (ONE_CURVE, RUIN, ONE_WAY, TWO_WAY, CUSP)
SURFACES = ("curve", "upper", "lower")
"""The keys that may hold a curve."""
_NEW_POINTS = 5
"""That a formula turns into."""


def create(scenario: models.Scenario) -> tuple[str, list[Edit]]:
    name = free_name("utility", scenario.utilities)
    return name, [put(("utilities", name), {"curve": "x"})]


def kind_of(model: models.Utility) -> str:
    if model.cusp is not None:
        return CUSP
    if model.curve is not None:
        return ONE_CURVE
    if model.halts:
        return RUIN
    return ONE_WAY if model.recover_at is None else TWO_WAY


def _short(value: float, digits: int = 12) -> float:
    """Without the last digits, which are rounding."""
    return float(f"{value:.{digits}g}")


def _rounded(value: float, span: float) -> float:
    """To the digits that a drag across this span would give."""
    return _short(dragged_to(value, -np.inf, np.inf, span or 1))


@dataclass(frozen=True)
class Editor:
    """Makes the edits of one utility. A `surface` is one of `SURFACES`."""

    scenario: models.Scenario
    name: str
    view: tuple[float, float]
    """The range of positions on show, to which new curves and thresholds are fitted."""
    lowest_end: float = np.inf
    """Of the runs that use it. A logarithm must be finite there too."""

    @property
    def model(self) -> models.Utility:
        return self.scenario.utilities[self.name]

    @property
    def _span(self) -> float:
        return self.view[1] - self.view[0]

    def _path(self, *steps: str | int) -> Path:
        return ("utilities", self.name, *steps)

    def _put(self, **values: object) -> list[Edit]:
        return [put(self._path(key), value) for key, value in values.items()]

    @property
    def _cusp(self) -> Cusp | None:
        return cusp_of(self.scenario, self.name)

    def _after(self, edits: list[Edit]) -> "Editor":
        return replace(self, scenario=apply(self.scenario, edits))

    def _number(self, key: str) -> float:
        if cusp := self._cusp:
            return float(getattr(cusp, key))
        return variables_of(self.scenario).number(getattr(self.model, key), self._path(key))

    def _coarse(self, position: float) -> float:
        """Rounder than a drag would leave it, for a number that the program chooses."""
        return _rounded(position, 10 * self._span)

    def _points(self, surface: str) -> Floats:
        """By [point, position or utility]: the curve's own, or some along it."""
        curve = getattr(self.model, surface)
        variables = variables_of(self.scenario)
        if isinstance(curve, tuple):
            return variables.points(curve, self._path(surface))
        x = np.array([_rounded(each, self._span) for each in np.linspace(*self.view, _NEW_POINTS)])
        y = compile_curve("x" if curve is None else curve, variables, self._path(surface))(x)
        finite = np.abs(y) < limits.MAGNITUDE
        if finite.sum() > 1:
            x = x[finite]
            y = y[finite]
        else:
            y = x
        return np.column_stack([x, [_rounded(each, float(np.ptp(y))) for each in y]])

    def _raised(self, surface: str, by: float, span: float) -> models.Curve:
        """`span` is the range of utilities on show."""
        curve = getattr(self.model, surface)
        if isinstance(curve, tuple):
            return tuple((x, _short(y + _rounded(by, span))) for x, y in self._points(surface).tolist())
        offset = shapes.offset_of(str(curve))
        return offset._replace(constant=_rounded(offset.constant + by, span)).formula

    def become(self, kind: str) -> list[Edit]:
        """Turn into another of the `KINDS`. New thresholds lie an eighth of the view to each side of its middle."""
        model = self.model
        if kind == kind_of(model):
            return []
        if kind == CUSP:
            edits = self.become(TWO_WAY)
            return edits + self._after(edits)._fit_cusp()
        if cusp := self._cusp:
            edits = self._put(cusp=None, **cusp_edits.as_points(cusp, *self.view))
            return edits + self._after(edits).become(kind)
        if kind == ONE_CURVE:
            gone = dict.fromkeys(("upper", "lower", "fall_at", "recover_at", "falls", "halts"))
            return self._put(curve=model.upper or "x", **gone)
        step = (1 if model.falls == "below" else -1) * self._coarse(self._span / 8)
        fall = self._coarse(sum(self.view) / 2) - step if model.fall_at is None else self._number("fall_at")
        edits = self._put(recover_at=_rounded(fall + 2 * step, self._span) if kind == TWO_WAY else None)
        edits += self._put(halts=True if kind == RUIN else None)
        if model.curve is not None:
            height = float(np.ptp(self._points("curve")[:, 1])) or 2
            lower = self._raised("curve", -height / 2, height)
            edits += self._put(upper=model.curve, lower=lower, fall_at=fall, curve=None)
        return edits

    def _fit_cusp(self) -> list[Edit]:
        """In place of a catastrophe with recovery."""
        heights = np.r_[self._points("upper")[:, 1], self._points("lower")[:, 1]]
        rise = float(np.ptp(heights)) or 1
        cusp = cusp_edits.fitted(self._number("fall_at"), self._number("recover_at"), rise)
        return self._put(cusp=cusp, upper=None, lower=None, fall_at=None, recover_at=None)

    def set_side(self, falls: str) -> list[Edit]:
        """The two thresholds change places, so that they stay in order."""
        model = self.model
        if falls == model.falls or model.recover_at is None:
            return self._put(falls=falls)
        return self._put(falls=falls, fall_at=model.recover_at, recover_at=model.fall_at)

    def reshape(self, surface: str, shape: str) -> list[Edit]:
        """Give a curve another of the `SHAPES`."""
        curve = getattr(self.model, surface)
        if shape == shapes.shape_of(curve) or (shape == shapes.FORMULA and not isinstance(curve, tuple)):
            return []
        if shape == shapes.EXPONENTIAL:
            return self.set_tolerance(surface, f"{self._coarse(self._span / 2):.12g}")
        return [put(self._path(surface), self._curve_of_shape(surface, shape))]

    def _curve_of_shape(self, surface: str, shape: str) -> object:
        if shape == shapes.LINEAR:
            return "x"
        if shape == shapes.LOGARITHMIC:
            low = min(self.view[0], self.lowest_end)
            return "log(x)" if low > 0 else f"log(x + {np.floor(1 - low):.12g})"
        points = self._points(surface)
        if shape == shapes.POINTS:
            return points.tolist()
        slope, intercept = np.polyfit(points[:, 0], points[:, 1], 1)
        return f"{intercept:.3g} + {slope:.3g} * x".replace("+ -", "- ")

    def set_tolerance(self, surface: str, tolerance: models.Number) -> list[Edit]:
        path = self._path(surface)
        if not variables_of(self.scenario).number(tolerance, path):
            raise Fault(path, "a risk tolerance cannot be 0")
        return [put(path, shapes.exponential(tolerance))]

    def add_point(self, surface: str) -> list[Edit]:
        """In the middle of the widest gap."""
        points = self._points(surface)
        i = int(np.diff(points[:, 0]).argmax())
        middle = [_short(value, 10) for value in points[i : i + 2].mean(axis=0)]
        return [Edit("insert", self._path(surface, i + 1), middle)]

    def drag(self, key: str, x: float, y: float, grip: float, height: float) -> list[Edit]:
        """Move a handle to (x, y). Its `key` is a key of the file, or a surface and then a point's index or "all".

        `grip` is the utility at which the handle was taken, and `height` the range of utilities on show.
        """
        what, _, which = key.partition(" ")
        cusp = self._cusp
        if which == "all":
            if cusp:
                return cusp_edits.stretched(self.scenario, self._path("cusp"), cusp, grip, y)
            return [put(self._path(what), self._raised(what, y - grip, height))]
        low, high = self.view
        # A view over many powers of ten has a logarithmic axis, on which small positions need more digits.
        span = min(self._span, 10 * abs(x)) if low > 0 and high > 100 * low else self._span
        gap = 10.0 ** (np.floor(np.log10(span)) - 2)  # the least that is left between neighbours
        if cusp:
            return self._drag_cusp(cusp, what, x, span, gap)
        if which:
            position = self._point_position(what, int(which), x, span, gap)
            return [put(self._path(what, int(which)), [_short(position), _rounded(y, height)])]
        low, high = self._threshold_range(what, gap)
        return [moved(self.scenario, self._path(what), _short(dragged_to(x, low, high, span)))]

    def _drag_cusp(self, cusp: Cusp, key: str, x: float, span: float, gap: float) -> list[Edit]:
        path = self._path("cusp")
        if key == "centre":
            return [moved(self.scenario, (*path, key), _short(dragged_to(x, *self.view, span)))]
        if key == "width":
            distance = max(cusp.safe_side * (cusp.centre - x), gap)
            return cusp_edits.width_moved(self.scenario, path, cusp, distance)
        position = dragged_to(x, *self._threshold_range(key, gap), span)
        return cusp_edits.threshold_moved(self.scenario, path, cusp, key, position)

    def _point_position(self, surface: str, index: int, wanted: float, span: float, gap: float) -> float:
        """A point cannot pass its neighbours."""
        positions = self._points(surface)[:, 0]
        left = positions[index - 1] + gap if index else -np.inf
        right = positions[index + 1] - gap if index + 1 < len(positions) else np.inf
        return dragged_to(wanted, left, right, span) if left <= right else float(positions[index])

    def _threshold_range(self, key: str, gap: float) -> tuple[float, float]:
        """A threshold stays in view, and cannot pass the other."""
        low, high = self.view
        if self.model.recover_at is None and self.model.cusp is None:
            return low, high
        other = self._number("recover_at" if key == "fall_at" else "fall_at")
        is_left = (key == "fall_at") == (self.model.falls == "below")
        if is_left:
            return min(low, other - gap), other - gap
        return other + gap, max(high, other + gap)

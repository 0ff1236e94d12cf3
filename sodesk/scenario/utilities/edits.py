"""The edits behind what a user does to a utility."""

import re
from dataclasses import dataclass

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.scenario import models
from sodesk.scenario.edits import Edit, dragged_to, free_name, moved, put
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.utilities.compile import compile_curve
from sodesk.scenario.variables.formulas import variables_of

ONE_CURVE, ONE_WAY, TWO_WAY = KINDS = ("One curve", "One-way catastrophe", "Two-way catastrophe")
LINEAR, LOGARITHMIC, EXPONENTIAL, POINTS, FORMULA = SHAPES = (
    "Linear",
    "Logarithmic",
    "Exponential",
    "Points",
    "Formula",
)
SURFACES = ("curve", "upper", "lower")
_NUMBER = r"\d+(?:\.\d*)?(?:e[-+]?\d+)?"
_EXPONENTIAL = re.compile(r"\(?(.+?)\)? \* \(1 - exp\(-x / \(?\1\)?\)\)")
Range = tuple[float, float]


def create(scenario: models.Scenario) -> tuple[str, list[Edit]]:
    name = free_name("utility", scenario.utilities)
    return name, [put(("utilities", name), {"curve": "x"})]


def kind_of(model: models.Utility) -> str:
    return ONE_CURVE if model.curve is not None else ONE_WAY if model.recover_at is None else TWO_WAY


def _offset(formula: str) -> tuple[str, str, float]:
    """What stands before and after a constant that is added to the rest, and that constant."""
    if not re.search("[<>=]", formula):
        if match := re.fullmatch(rf"\s*(-?{_NUMBER})(\s*[-+].*|\s*)", formula):
            return "", match[2], float(match[1])
    elif not re.fullmatch(rf"\(.*\)( [-+] {_NUMBER})?", formula) or formula.count("(") > 1:
        formula = formula if re.fullmatch(rf"if\([^()]*\)( [-+] {_NUMBER})?", formula) else f"({formula})"
    if match := re.fullmatch(rf"(.*[\w)]) ([-+]) ({_NUMBER})", formula):
        return match[1], "", float(match[2] + match[3])
    return formula, "", 0.0


def shape_of(curve: models.Curve | None) -> str:
    if isinstance(curve, tuple):
        return POINTS
    before, after, _ = _offset(str(curve))
    rest = before or after.strip().removeprefix("+").strip()
    patterns = {LINEAR: r"x", LOGARITHMIC: rf"log\(x( [-+] {_NUMBER})?\)", EXPONENTIAL: _EXPONENTIAL.pattern}
    return next((shape for shape, pattern in patterns.items() if re.fullmatch(pattern, rest)), FORMULA)


def tolerance_of(curve: models.Curve | None) -> str:
    return match[1] if (match := _EXPONENTIAL.search(str(curve))) else ""


def _tidy(value: float, span: float) -> float:
    return float(f"{dragged_to(value, -np.inf, np.inf, span or 1):.12g}")


@dataclass(frozen=True)
class Editor:
    """`view` is the range of positions on show, to which new curves and thresholds are fitted."""

    scenario: models.Scenario
    name: str
    view: Range

    @property
    def model(self) -> models.Utility:
        return self.scenario.utilities[self.name]

    def _path(self, *steps: str | int) -> Path:
        return ("utilities", self.name, *steps)

    def _number(self, key: str) -> float:
        return variables_of(self.scenario.variables).number(getattr(self.model, key), self._path(key))

    def _points(self, surface: str) -> Floats:
        """Its own, or five along it."""
        curve, variables, path = (
            getattr(self.model, surface),
            variables_of(self.scenario.variables),
            self._path(surface),
        )
        if isinstance(curve, tuple):
            return variables.points(curve, path)
        x = np.array([_tidy(each, np.ptp(self.view)) for each in np.linspace(*self.view, 5)])
        y = compile_curve("x" if curve is None else curve, variables, path)(x)
        x, y = (x[finite], y[finite]) if (finite := np.abs(y) < 1e100).sum() > 1 else (x, x)
        return np.column_stack([x, [_tidy(each, float(np.ptp(y))) for each in y]])

    def _raised(self, surface: str, by: float, span: float) -> models.Curve:
        curve = getattr(self.model, surface)
        if isinstance(curve, tuple):
            return tuple((x, float(f"{y + _tidy(by, span):.12g}")) for x, y in self._points(surface).tolist())
        before, after, constant = _offset(str(curve))
        now = _tidy(constant + by, span)
        return (
            f"{now:.12g}{after}"
            if not before
            else f"{before} {'-+'[now > 0]} {abs(now):.12g}"
            if now
            else before
        )

    def become(self, kind: str) -> list[Edit]:
        model, (low, high) = self.model, self.view
        if kind == kind_of(model):
            return []
        if kind == ONE_CURVE:
            gone = ("upper", "lower", "fall_at", "recover_at", "falls", "halts")
            return [
                put(self._path("curve"), model.upper or "x"),
                *(put(self._path(key), None) for key in gone),
            ]
        side = 1 if model.falls == "below" else -1
        step = side * _tidy((high - low) / 8, 10 * (high - low))
        fall = (
            _tidy((low + high) / 2, 10 * (high - low)) - step
            if model.fall_at is None
            else self._number("fall_at")
        )
        edits = [
            put(self._path("recover_at"), _tidy(fall + 2 * step, high - low) if kind == TWO_WAY else None)
        ]
        if model.curve is not None:
            drop = float(np.ptp(self._points("curve")[:, 1])) or 2
            made = {
                "upper": model.curve,
                "lower": self._raised("curve", -drop / 2, drop),
                "fall_at": fall,
                "curve": None,
            }
            edits += [put(self._path(key), value) for key, value in made.items()]
        return edits

    def set_side(self, falls: str) -> list[Edit]:
        """The two thresholds change places, so that they stay in order."""
        model, edits = self.model, [put(self._path("falls"), falls)]
        if falls != model.falls and model.recover_at is not None:
            edits += [
                put(self._path("fall_at"), model.recover_at),
                put(self._path("recover_at"), model.fall_at),
            ]
        return edits

    def reshape(self, surface: str, shape: str) -> list[Edit]:
        (low, high), curve = self.view, getattr(self.model, surface)
        if shape == shape_of(curve) or (shape == FORMULA and not isinstance(curve, tuple)):
            return []
        if shape == EXPONENTIAL:
            return self.set_tolerance(surface, f"{_tidy((high - low) / 2, 10 * (high - low)):g}")
        if shape == LOGARITHMIC:
            return [put(self._path(surface), "log(x)" if low > 0 else f"log(x + {np.floor(1 - low):.12g})")]
        if shape == LINEAR:
            return [put(self._path(surface), "x")]
        points = self._points(surface)
        slope, height = np.polyfit(points[:, 0], points[:, 1], 1)
        return [
            put(
                self._path(surface),
                points.tolist()
                if shape == POINTS
                else f"{height:.3g} + {slope:.3g} * x".replace("+ -", "- "),
            )
        ]

    def set_tolerance(self, surface: str, tolerance: models.Number) -> list[Edit]:
        """Scaled so that a small amount is worth about itself. A negative tolerance seeks risk."""
        if not variables_of(self.scenario.variables).number(tolerance, self._path(surface)):
            raise Fault(self._path(surface), "a risk tolerance cannot be 0")
        text = str(tolerance) if re.fullmatch(r"[\w.]+", str(tolerance)) else f"({tolerance})"
        return [put(self._path(surface), f"{text} * (1 - exp(-x / {text}))")]

    def add_point(self, surface: str) -> list[Edit]:
        """In the middle of the widest gap."""
        points = self._points(surface)
        i = int(np.diff(points[:, 0]).argmax())
        return [
            Edit(
                "insert",
                self._path(surface, i + 1),
                [float(f"{v:.10g}") for v in points[i : i + 2].mean(axis=0)],
            )
        ]

    def drag(self, key: str, x: float, y: float, grip: float, height: float) -> list[Edit]:
        """`key` is a threshold, or a surface and then a point or "all". `grip` is the height at which that was taken."""
        (low, high), (what, _, which) = self.view, key.partition(" ")
        span = min(high - low, 10 * abs(x)) if low > 0 and high > 100 * low else high - low
        gap = 10.0 ** (np.floor(np.log10(span)) - 2)
        if which == "all":
            return [put(self._path(what), self._raised(what, y - grip, height))]
        if which:
            i, points = int(which), self._points(what)
            left = points[i - 1, 0] + gap if i else -np.inf
            right = points[i + 1, 0] - gap if i + 1 < len(points) else np.inf
            across = dragged_to(x, left, right, span) if left <= right else points[i, 0]
            return [put(self._path(what, i), [float(f"{across:.12g}"), _tidy(y, height)])]
        if self.model.recover_at is not None:
            other = self._number("recover_at" if what == "fall_at" else "fall_at")
            is_left = (what == "fall_at") == (self.model.falls == "below")
            low, high = (
                (min(low, other - gap), other - gap) if is_left else (other + gap, max(high, other + gap))
            )
        return [moved(self.scenario, self._path(what), float(f"{dragged_to(x, low, high, span):.12g}"))]

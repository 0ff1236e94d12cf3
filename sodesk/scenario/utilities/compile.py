"""Compile a utility."""

from sodesk.core.cache import by_identity
from sodesk.core.utilities.curves import Curve, through_points
from sodesk.core.utilities.cusp import Cusp
from sodesk.core.utilities.utility import Catastrophe, Threshold, Utility
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.variables.formulas import Variables, variables_of


def named_utility(scenario: models.Scenario, name: str, path: Path) -> Utility:
    """The one that is named at `path`."""
    if name not in scenario.utilities:
        raise Fault(path, unknown("utility", name, scenario.utilities))
    return compile_utility(scenario, name)


def compile_utility(scenario: models.Scenario, name: str) -> Utility:
    return _compile(name, scenario.utilities[name], variables_of(scenario))


def cusp_of(scenario: models.Scenario, name: str) -> Cusp | None:
    """If the utility is one."""
    return _cusp(scenario.utilities[name], variables_of(scenario), ("utilities", name, "cusp"))


def not_finite(name: str, position: float, user: Path) -> Fault:
    cause = f"its curve is not finite at {position:,.12g}, where {'.'.join(map(str, user))} can end"
    return Fault(("utilities", name), cause)


def compile_curve(given: models.Curve, variables: Variables, path: Path) -> Curve:
    """From a formula in x, a constant, or points."""
    if isinstance(given, tuple):
        if len(given) < 2:
            raise Fault(path, "a curve needs at least two points")
        return through_points(*variables.points(given, path).T)
    formula = given if isinstance(given, str) else repr(variables.number(given, path))
    return variables.function(formula, path)


def _safe_side(model: models.Utility) -> int:
    return 1 if model.falls == "below" else -1


def _cusp(model: models.Utility, variables: Variables, path: Path) -> Cusp | None:
    given = model.cusp
    if given is None:
        return None
    given.check_keys(path)
    if given.width is None:
        raise Fault((*path, "width"), "a cusp needs a width above 0")
    width = variables.number(given.width, (*path, "width"))
    if width <= 0:
        raise Fault((*path, "width"), f"a cusp needs a width above 0, not {width:,.15g}")
    return Cusp(
        split=variables.number(given.split, (*path, "split")),
        centre=variables.number(given.centre, (*path, "centre")),
        width=width,
        height=variables.number(given.height, (*path, "height")),
        safe_side=_safe_side(model),
    )


def _catastrophe(model: models.Utility, fall_at: float, variables: Variables, path: Path) -> Catastrophe:
    safe_side = _safe_side(model)
    recover = None
    if model.recover_at is not None:
        recover_at = variables.number(model.recover_at, (*path, "recover_at"))
        if safe_side * (recover_at - fall_at) <= 0:
            side = "above" if safe_side == 1 else "below"
            raise Fault(
                (*path, "recover_at"),
                f"recovery must be {side} the catastrophe at {fall_at:,.15g}, but is at {recover_at:,.15g}",
            )
        recover = Threshold(recover_at, safe_side)
    return Catastrophe(
        Threshold(fall_at, -safe_side), recover, model.halts, follows_last=model.follows == "last"
    )


@by_identity(64)
def _compile(name: str, model: models.Utility, variables: Variables) -> Utility:
    path = ("utilities", name)
    model.check_keys(path)
    if cusp := _cusp(model, variables, (*path, "cusp")):
        for key in ("curve", "upper", "lower", "fall_at", "recover_at"):
            if getattr(model, key) is not None:
                raise Fault((*path, key), "a cusp makes its own curves and thresholds")
        return cusp.utility(model.halts, follows_last=model.follows == "last")
    if model.curve is not None:
        for key in ("upper", "lower", "fall_at", "recover_at"):
            if getattr(model, key) is not None:
                raise Fault((*path, key), "a utility has either one curve, or upper, lower and fall_at")
        curve = compile_curve(model.curve, variables, (*path, "curve"))
        return Utility(curve, catastrophe=Catastrophe(follows_last=model.follows == "last"))
    if model.upper is None or model.lower is None or model.fall_at is None:
        missing = [key for key in ("upper", "lower", "fall_at") if getattr(model, key) is None]
        if len(missing) == 3:
            raise Fault(path, "it needs a curve")
        raise Fault(path, f"a catastrophe also needs {' and '.join(missing)}")
    catastrophe = _catastrophe(model, variables.number(model.fall_at, (*path, "fall_at")), variables, path)
    upper = compile_curve(model.upper, variables, (*path, "upper"))
    lower = compile_curve(model.lower, variables, (*path, "lower"))
    return Utility(upper, lower, catastrophe)

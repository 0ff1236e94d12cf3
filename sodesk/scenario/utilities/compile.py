"""Compile a utility."""

from sodesk.core.cache import by_identity
from sodesk.core.utilities.curves import Curve, through_points
from sodesk.core.utilities.utility import Cliff, Threshold, Utility
from sodesk.scenario import models
from sodesk.scenario.faults import Fault, Path, unknown
from sodesk.scenario.variables.formulas import Variables, variables_of


def named_utility(scenario: models.Scenario, name: str, path: Path) -> Utility:
    """The one that is named at `path`."""
    if name not in scenario.utilities:
        raise Fault(path, unknown("utility", name, scenario.utilities))
    return compile_utility(scenario, name)


def compile_utility(scenario: models.Scenario, name: str) -> Utility:
    return _compile(name, scenario.utilities[name], variables_of(scenario.variables))


def not_finite(name: str, position: float, user: Path) -> Fault:
    cause = f"its curve is not finite at {position:g}, where {'.'.join(map(str, user))} can end"
    return Fault(("utilities", name), cause)


def compile_curve(given: models.Curve, variables: Variables, path: Path) -> Curve:
    if not isinstance(given, tuple):
        return variables.function(
            given if isinstance(given, str) else repr(variables.number(given, path)), path
        )
    if len(given) < 2:
        raise Fault(path, "a curve needs at least two points")
    return through_points(*variables.points(given, path).T)


@by_identity(64)
def _compile(name: str, model: models.Utility, variables: Variables) -> Utility:
    path = ("utilities", name)
    model.check_keys(path)
    follows_last = model.follows == "last"
    if model.curve is not None:
        for key in ("upper", "lower", "fall_at", "recover_at"):
            if getattr(model, key) is not None:
                raise Fault((*path, key), "a utility has either one curve, or upper, lower and fall_at")
        return Utility(
            compile_curve(model.curve, variables, (*path, "curve")), cliff=Cliff(follows_last=follows_last)
        )
    if model.upper is None or model.lower is None or model.fall_at is None:
        missing = [key for key in ("upper", "lower", "fall_at") if getattr(model, key) is None]
        cause = (
            "it needs a curve" if len(missing) == 3 else f"a catastrophe also needs {' and '.join(missing)}"
        )
        raise Fault(path, cause)
    direction = 1 if model.falls == "below" else -1
    fall_at = variables.number(model.fall_at, (*path, "fall_at"))
    recover_at = (
        None if model.recover_at is None else variables.number(model.recover_at, (*path, "recover_at"))
    )
    if recover_at is not None and direction * (recover_at - fall_at) <= 0:
        side = "above" if direction == 1 else "below"
        raise Fault((*path, "recover_at"), f"it must be {side} fall_at ({fall_at:g}), but is {recover_at:g}")
    upper, lower = (
        compile_curve(model.upper, variables, (*path, "upper")),
        compile_curve(model.lower, variables, (*path, "lower")),
    )
    recover = None if recover_at is None else Threshold(recover_at, direction)
    return Utility(upper, lower, Cliff(Threshold(fall_at, -direction), recover, model.halts, follows_last))

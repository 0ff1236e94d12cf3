"""Where formulas stand in a scenario, and the edits of its variables."""

import re
from collections.abc import Iterator
from functools import cache

from sodesk.core.cache import by_identity
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.models import HoldsFormulas, Model, Scenario, marked_paths
from sodesk.scenario.variables.formulas import CONSTANTS, names_used, with_name


@cache
def _keys_with_formulas(model: type[Model]) -> tuple[str, ...]:
    """Those of its fields that hold formulas, or models that do."""
    return tuple(dict.fromkeys(str(path[0]) for path in marked_paths(model, HoldsFormulas())))


def formulas_in(holder: object, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Every formula in a model, with its path."""
    if isinstance(holder, str):
        yield path, holder
    elif isinstance(holder, Model):
        for key in _keys_with_formulas(type(holder)):
            if item := getattr(holder, key):
                yield from formulas_in(item, (*path, key))
    elif isinstance(holder, dict | tuple):
        for step, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            yield from formulas_in(item, (*path, step))


@by_identity(64)
def variables_in(model: Model) -> frozenset[str]:
    """The names that its formulas use."""
    texts = {text for _, text in formulas_in(model)}
    return frozenset(name for text in texts for name in names_used(text))


def check_variable_name(scenario: Scenario, name: str) -> None:
    check_new_name(name, scenario.variables, ("variables",))
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise Fault(
            ("variables",),
            f"a variable's name is letters, digits and _, and begins with a letter, unlike {quote(name)}",
        )


def rename_variable(scenario: Scenario, old: str, new: str) -> list[Edit]:
    """The formulas that use it follow. In a curve, x is the position."""
    check_variable_name(scenario, new)
    if new in CONSTANTS and new in variables_in(scenario):
        raise Fault(
            ("variables",), f"a formula uses the constant {new}, which a variable of that name would replace"
        )
    uses = [(path, text) for path, text in formulas_in(scenario) if old in names_used(text)]
    curves = [path for path, _ in uses if path[0] == "utilities" and path[-1] in ("curve", "upper", "lower")]
    if new == "x" and curves:
        raise Fault(curves[0], "in a utility's curve, x is the position")
    edits = [put(path, with_name(text, old, new)) for path, text in uses if old != "x" or path not in curves]
    return [*edits, Edit("rename", ("variables", old), new)]

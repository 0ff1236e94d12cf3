"""Where formulas stand in a scenario, and the edits of its variables."""

import re
from collections.abc import Iterator

from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import Edit, check_new_name, put
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.models import Model, Plan, Scenario
from sodesk.scenario.variables.formulas import CONSTANTS, names_used, with_name

_NUMERIC = frozenset((
    "variables", "value", "values", "p", "start", "prior", "known", "interval", "weight", "odds", "curve", "upper",
    "lower", "fall_at", "recover_at", "seconds_per_look", "stop_value", "trials", "quit_at", "doubt", "fixed_cost",
    "trial_cost", "decisions", "cost", "horizon", "care",
))  # fmt: skip
"""The keys under which a text is a formula."""


def formulas_in(holder: object, path: Path = (), numeric: bool = False) -> Iterator[tuple[Path, str]]:
    if isinstance(holder, Model):
        for key, item in vars(holder).items():
            if item and key != "lessons":
                yield from formulas_in(
                    item, (*path, key), key in _NUMERIC and not (key == "start" and isinstance(holder, Plan))
                )
    elif isinstance(holder, dict | tuple):
        for step, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            yield from formulas_in(item, (*path, step), numeric)
    elif numeric and isinstance(holder, str):
        yield path, holder


@by_identity(64)
def variables_in(model: Model) -> frozenset[str]:
    return frozenset(name for text in {text for _, text in formulas_in(model)} for name in names_used(text))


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

"""A range that is typed into a variable, a payoff or a probability becomes an amount, whose name then stands there."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sodesk.scenario.amounts.correlation_edits import partners, without_amounts
from sodesk.scenario.amounts.edits import Given, checked, given_as, regiven
from sodesk.scenario.edits import Edit, apply, put, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.variables.edits import free_amount_name
from sodesk.scenario.variables.finding import formulas_in
from sodesk.scenario.variables.formulas import names_used
from sodesk.scenario.variables.typed import TypedRange

_BRANCH_DEPTH = 6
"""The steps of ("trees", tree, "nodes", node, kind, position)."""


class Made(NamedTuple):
    formula: str
    """What stands in the place of the range."""
    edit: Edit
    """Sets the amount."""


def _is_negative(typed: TypedRange) -> bool:
    return max(typed.numbers) <= 0 and min(typed.numbers) < 0


def _given(numbers: list[float], is_share: bool, must_be_normal: bool) -> Given:
    """Three numbers are a PERT. Two are a 90% range, of a family that passes 0 and 1 only if they do."""
    if len(numbers) == 3:
        return given_as("pert", "likely", numbers)
    if is_share:
        return given_as("beta", "range", numbers)
    return given_as("normal" if must_be_normal or min(numbers) < 0 else "lognormal", "range", numbers)


def _setting(scenario: Scenario, name: str, numbers: list[float], is_share: bool, unit: str) -> Edit:
    """An amount that is there already keeps all but its numbers. A uniform one stays so, as does a correlated normal one."""
    old = scenario.amounts.get(name)
    is_correlated = bool(partners(scenario, name))
    model = _given(numbers, is_share and not is_correlated, is_correlated)
    if old and "between" in model:
        if old.family == "uniform":
            model = given_as("uniform", "bounds", numbers)
        elif "sure" in old.model_fields_set:
            model["sure"] = old.sure
    if old:
        model = regiven(old, model)
    if unit and not is_share:
        model["unit"] = unit
    return checked(scenario, name, model)


def _sizes(typed: TypedRange) -> list[float]:
    """Of negative numbers, which people type in either order."""
    sizes = [-number or 0 for number in typed.numbers]
    return sizes[::-1] if sizes[0] > sizes[-1] else sizes


def _is_within_one(typed: TypedRange) -> bool:
    return max(map(abs, typed.numbers)) <= 1 and (min(typed.numbers) >= 0 or _is_negative(typed))


def _own_amount(
    scenario: Scenario, path: Path, typed: TypedRange, copies: Collection[str] = ()
) -> str | None:
    """The amount whose name alone stands at this path, if it is used nowhere else but at these copies of the node.

    One with measurements or correlations is not taken over with its sign turned, which would turn their meaning.
    """
    text = value_at(scenario, path)
    name = text.removeprefix("-") if isinstance(text, str) else ""
    if name not in scenario.amounts:
        return None
    turns_sign = _is_negative(typed) == (text == name)
    if turns_sign and (scenario.amounts[name].observations or partners(scenario, name)):
        return None
    own = {path, *((*path[:3], node, *path[4:]) for node in copies)}
    uses = {at for at, formula in formulas_in(scenario) if name in names_used(formula)}
    return name if uses <= own else None


def _made(scenario: Scenario, name: str, typed: TypedRange, is_share: bool, unit: str) -> Made:
    """A negative range is minus an amount that is never negative."""
    if _is_negative(typed):
        return Made(f"-{name}", _setting(scenario, name, _sizes(typed), is_share, unit))
    return Made(name, _setting(scenario, name, list(typed.numbers), is_share, unit))


def on_branch(scenario: Scenario, path: Path, typed: TypedRange, copies: Collection[str] = ()) -> Made:
    """`path` is that of a branch's `p`, its `value`, or one criterion of that. Raises Fault for an impossible range."""
    label = value_at(scenario, (*path[:_BRANCH_DEPTH], "label"))
    key, *criterion = path[_BRANCH_DEPTH:]
    unit = typed.unit
    words = str(label)
    if key == "p":
        if not 0 <= min(typed.numbers) <= max(typed.numbers) <= 1:
            raise Fault(path, "a probability is from 0 to 1; type a range such as 0.2 to 0.4, or 20% to 40%")
        words = f"p {label}"
        ending = ""
    elif criterion:
        ending = str(criterion[0])
    else:
        tree = scenario.trees[str(path[1])]
        is_cost = _is_negative(typed) != (tree.rule == "min-expected")
        ending = "cost" if is_cost else "payoff"
        unit = unit or tree.unit
    is_share = key == "p" or (typed.is_percent and _is_within_one(typed))
    name = _own_amount(scenario, path, typed, copies) or free_amount_name(
        scenario, words.lower(), ending.lower()
    )
    return _made(scenario, name, typed, is_share, unit)


def set_variable(scenario: Scenario, name: str, value: Number) -> list[Edit]:
    """A range turns a variable into an amount of the same name, and anything else turns an amount back."""
    path = ("variables", name)
    if not isinstance(value, TypedRange):
        if name in scenario.amounts and name not in scenario.variables:
            if isinstance(value, str) and not names_used(value):
                raise Fault(
                    path,
                    "type a range, such as 400 to 900, or one number; its own page has the other ways to give it",
                )
            return [put(("amounts", name), None), *without_amounts(scenario, {name}), put(path, value)]
        return [put(path, value)]
    is_share = _is_within_one(value) and not value.unit
    if _is_negative(value) and name in scenario.variables:
        size = _own_amount(scenario, path, value) or free_amount_name(scenario, name, "size")
        made = _made(scenario, size, value, is_share, value.unit)
        return [made.edit, put(path, made.formula)]
    if name in scenario.beliefs:
        raise Fault(path, "an amount cannot have the name of a belief; rename the variable first")
    edit = _setting(scenario, name, list(value.numbers), is_share and not _is_negative(value), value.unit)
    return [put(path, None), edit] if name in scenario.variables else [edit]


def with_amounts(scenario: Scenario, edits: Iterable[Edit]) -> Scenario:
    """Apply some edits, making an amount of each range that they set as a payoff. Raises Fault."""
    waiting: list[Edit] = []
    for edit in edits:
        value = edit.value
        if edit.path[:1] == ("trees",) and edit.path[_BRANCH_DEPTH:][:1] == ("value",):
            parts = {(key,): each for key, each in value.items()} if isinstance(value, dict) else {(): value}
            for steps, part in parts.items():
                if isinstance(part, TypedRange):
                    scenario = apply(scenario, waiting)
                    made = on_branch(scenario, (*edit.path, *steps), part)
                    waiting = [made.edit]
                    value = {**value, steps[0]: made.formula} if steps else made.formula
        waiting.append(edit if value is edit.value else Edit(edit.action, edit.path, value))
    return apply(scenario, waiting)

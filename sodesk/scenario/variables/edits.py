"""Where formulas stand in a scenario, and the edits of its variables."""

import re
from collections.abc import Callable, Collection
from functools import cache
from itertools import chain, count
from types import NoneType
from typing import Any

from sodesk.core.cache import by_identity
from sodesk.core.progress import checkpoint
from sodesk.scenario.action_types import following_formulas
from sodesk.scenario.edits import Edit, check_new_name, find, put
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.models import HoldsFormulas, Model, Scenario, Tree, marked_paths
from sodesk.scenario.variables.chances import Chance, rewritten
from sodesk.scenario.variables.formulas import CONSTANTS, is_formula_name, names_used, with_name

_LONGEST_STEM = 48
"""Characters of a name that is made up."""
_LITTLE_LAST_WORDS = re.compile(r"(_[a-z]{1,3})+$")
_CONTAINERS = (tuple, dict)
_HOLD_NO_FORMULA = {int, float, NoneType}


@cache
def _keys_with_formulas(model: type[Model]) -> tuple[str, ...]:
    """Those of its fields that hold formulas, or models that do."""
    return tuple(dict.fromkeys(str(path[0]) for path in marked_paths(model, HoldsFormulas())))


def formulas_in(model: Model) -> list[tuple[Path, str]]:
    """Every formula in it, with its path."""
    found: list[tuple[Path, str]] = []

    def search(holder: Any, path: Path) -> None:
        if isinstance(holder, str):
            found.append((path, holder))
        elif isinstance(holder, _CONTAINERS):
            for step, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
                if type(item) not in _HOLD_NO_FORMULA:
                    search(item, (*path, step))
        else:
            kind: type[Model] = type(holder)
            for key in _keys_with_formulas(kind):
                if type(item := getattr(holder, key)) not in _HOLD_NO_FORMULA and item:
                    search(item, (*path, key))

    search(model, ())
    return found


def _names_in(holders: list[Any]) -> set[str]:
    """Those that their formulas use. It needs no paths, so it takes the holders of one type together, which is faster."""
    checkpoint()
    names: set[str] = set()
    kinds: set[Any] = set(map(type, holders))
    for kind in kinds - _HOLD_NO_FORMULA:
        alike = [each for each in holders if type(each) is kind] if len(kinds) > 1 else holders
        if kind is Tree:  # it may be large, and a worker has most likely read it
            names.update(*map(variables_in, alike))
        elif isinstance(alike[0], str):
            names.update(*map(names_used, set(alike)))
        elif isinstance(alike[0], _CONTAINERS):
            contents = (each.values() for each in alike) if isinstance(alike[0], dict) else alike
            names |= _names_in(list(chain.from_iterable(contents)))
        else:
            keys = _keys_with_formulas(kind)
            names |= _names_in([fields[key] for fields in map(vars, alike) for key in keys])
    return names


@by_identity(64)
def variables_in(model: Model) -> frozenset[str]:
    """The names that its formulas use."""
    kind: type[Model] = type(model)
    return frozenset(_names_in([getattr(model, key) for key in _keys_with_formulas(kind)]))


def names_taken(scenario: Scenario) -> set[str]:
    """Those that a new amount may not have."""
    studies = (study for tree in scenario.trees.values() for study in tree.studies)
    return {*scenario.variables, *scenario.amounts, *scenario.beliefs, *studies}


def check_formula_name(scenario: Scenario, name: str, section: str) -> None:
    """For a new item of "variables" or "amounts"."""
    is_amount = section == "amounts"
    check_new_name(
        name, names_taken(scenario) if is_amount else [*scenario.variables, *scenario.amounts], (section,)
    )
    if not is_formula_name(name):
        whose = "an amount's" if is_amount else "a variable's"
        cause = f"{whose} name is letters, digits and _, and begins with a letter, unlike {quote(name)}"
        raise Fault((section,), cause)


def rename_in_formulas(scenario: Scenario, old: str, new: str) -> list[Edit]:
    """Formulas and studies follow a variable or an amount. In a curve, x is the position."""
    if new in CONSTANTS and new in variables_in(scenario):
        raise Fault(("variables",), f"a formula uses the constant {new}, which that name would replace")
    uses = [(path, text) for path, text in formulas_in(scenario) if old in names_used(text)]
    curves = [path for path, _ in uses if path[0] == "utilities" and path[-1] in ("curve", "upper", "lower")]
    if new == "x" and curves:
        raise Fault(curves[0], "in a utility's curve, x is the position")
    edits = [put(path, with_name(text, old, new)) for path, text in uses if old != "x" or path not in curves]
    edits += following_formulas(scenario, lambda text: with_name(text, old, new))
    if old not in scenario.beliefs:
        members = find(scenario, ("trees", "*", "studies", "*", "*"))
        edits += [put(path, new) for path, member in members if member == old]
    return edits


def rename_variable(scenario: Scenario, old: str, new: str) -> list[Edit]:
    check_formula_name(scenario, new, "variables")
    return [*rename_in_formulas(scenario, old, new), Edit("rename", ("variables", old), new)]


def rename_in_chances(scenario: Scenario, belief: str, renamed: Callable[[Chance], Chance]) -> list[Edit]:
    """Formulas follow a belief, or one of its outcomes."""

    def followed(chance: Chance) -> Chance:
        return renamed(chance) if chance.belief == belief else chance

    changed = {name for name in variables_in(scenario) if isinstance(name, Chance) and followed(name) != name}
    return [
        put(path, rewritten(text, followed))
        for path, text in (formulas_in(scenario) if changed else ())
        if not changed.isdisjoint(names_used(text))
    ]


def _joined(words: str) -> str:
    return re.sub(r"\W+", "_", words).strip("_")


def _cut_to(name: str, length: int) -> str:
    """After a whole word, if one fits, and not after a little one such as "of"."""
    if len(name) <= length:
        return name
    whole_words = name[: length + 1].rpartition("_")[0]
    return _LITTLE_LAST_WORDS.sub("", whole_words) or name[:length]


def free_amount_name(
    scenario: Scenario, words: str, ending: str = "", also_taken: Collection[str] = ()
) -> str:
    """A name for formulas that is made from these words, and is numbered if need be. A long one keeps its `ending`."""
    ending = _cut_to(_joined(ending), _LONGEST_STEM // 2)
    beginning = _cut_to(_joined(words), _LONGEST_STEM - len(ending) - 1)
    stem = _joined(f"{beginning} {ending}")
    if not stem or stem[0].isdigit():
        stem = f"amount_{stem}".rstrip("_")
    taken = {*names_taken(scenario), *CONSTANTS, *also_taken}
    numbered = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in numbered if name not in taken)

"""The edits of a scenario's variables, and of the formulas that use them."""

import re
from collections.abc import Callable, Collection
from itertools import count

from sodesk.scenario.action_types import following_formulas
from sodesk.scenario.edits import Edit, check_new_name, find, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Scenario
from sodesk.scenario.variables.chances import Chance, rewritten
from sodesk.scenario.variables.finding import formulas_in, variables_in
from sodesk.scenario.variables.formulas import CONSTANTS, is_formula_name, names_used, with_name

_LONGEST_STEM = 48
"""Characters of a name that is made up."""
_LITTLE_LAST_WORDS = re.compile(r"(_[a-z]{1,3})+$")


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

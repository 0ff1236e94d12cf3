"""Turn an imported file's random draws into amounts, in a scenario that may have been edited since."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sodesk.scenario.edits import Edit, put
from sodesk.scenario.faults import Fault, Path, quote
from sodesk.scenario.models import Branch, Scenario
from sodesk.scenario.variables.formulas import names_used


class Draws(NamedTuple):
    """Two readings of one file, with the same trees, nodes and branches."""

    saved: Scenario
    """Each draw has the value that was saved."""
    uncertain: Scenario
    """Each draw is an amount."""


def _counterparts(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The old and the new place of each name that is still there, or was renamed where it stood."""
    old_names = set(old)
    new_places = {name: place for place, name in enumerate(new)}
    for place, name in enumerate(old):
        if name in new_places:
            yield place, new_places[name]
        elif len(new) >= len(old) and new[place] not in old_names:
            yield place, place


def _branches(draws: Draws, now: Scenario) -> Iterator[tuple[Path, Branch, Branch, Branch]]:
    """Each that is still there: its path now; and the branch as it was saved, with amounts, and as it is now."""
    names = list(draws.saved.trees)
    names_now = list(now.trees)
    for was, place in _counterparts(names, names_now):
        nodes = draws.saved.trees[names[was]].nodes
        uncertain = draws.uncertain.trees[names[was]].nodes
        nodes_now = now.trees[names_now[place]].nodes
        keys = list(nodes)
        keys_now = list(nodes_now)
        for key, key_now in ((keys[i], keys_now[j]) for i, j in _counterparts(keys, keys_now)):
            old = nodes[key].branches
            new = nodes_now[key_now].branches
            path = ("trees", names_now[place], "nodes", key_now, nodes_now[key_now].key)
            for i, j in _counterparts([each.label for each in old], [each.label for each in new]):
                yield (*path, j), old[i], uncertain[key].branches[i], new[j]


def _untouched(draws: Draws, now: Scenario) -> Iterator[Edit]:
    """An edit for each variable, payoff and probability that holds a draw, and is still as it was saved."""
    for name in draws.uncertain.variables | draws.saved.variables:
        saved, uncertain, current = (each.variables.get(name) for each in (*draws, now))
        if current == saved != uncertain:
            yield put(("variables", name), uncertain)
    for path, *branches in _branches(draws, now):
        for key in ("p", "value"):
            saved, uncertain, current = (getattr(each, key) for each in branches)
            if current == saved != uncertain:
                yield put((*path, key), uncertain)


def _names_in(edit: Edit) -> set[str]:
    formulas = edit.value.values() if isinstance(edit.value, dict) else [edit.value or 0]
    return {name for formula in formulas for name in names_used(formula)}


def turn_into_amounts(draws: Draws, now: Scenario) -> list[Edit]:
    """What has been typed over stays as it was typed. Raises Fault.

    The notes, which list the saved draws that were used, are replaced only if they are as they came.
    """
    edits = list(_untouched(draws, now))
    used = {name for edit in edits for name in _names_in(edit)}
    taken = {*now.variables, *now.amounts}
    for name in sorted(used):
        if name in draws.saved.variables and name not in taken:
            raise Fault((), f"the draws need the variable {quote(name)}; give it back that name first")
        if name in taken and name not in draws.saved.variables:
            raise Fault((), f"a draw needs the name {quote(name)}; rename what has it first")
    for name, amount in draws.uncertain.amounts.items():
        if put(("variables", name), None) in edits or name in used - taken:
            edits.append(put(("amounts", name), amount))
    if edits and now.notes == draws.saved.notes:
        edits.append(put(("notes",), draws.uncertain.notes or None))
    return edits


def has_draws(draws: Draws, now: Scenario) -> bool:
    return any(_untouched(draws, now))

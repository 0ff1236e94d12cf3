"""A subtree as text for the clipboard, and back."""

import json
from collections.abc import Collection, Mapping
from itertools import count
from typing import NamedTuple

from sodesk.scenario.edits import Edit, apply, free_name, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.items import rename
from sodesk.scenario.models import Node, Scenario, Tree
from sodesk.scenario.references import linked
from sodesk.scenario.trees.criteria import made_alike
from sodesk.scenario.trees.edits import Place
from sodesk.scenario.uses import unknowns_used
from sodesk.scenario.variables.edits import names_taken, rename_variable
from sodesk.scenario.variables.finding import formulas_in, variables_in
from sodesk.scenario.variables.formulas import CONSTANTS, variables_of, with_name

_KEY = "sodesk subtree"


class _Clip(NamedTuple):
    scenario: Scenario
    """It has one tree, whose root is the node that was copied."""
    is_own: bool
    """It was copied from the scenario that is open."""


def copied(place: Place, origin: str) -> str:
    """The subtree, with the beliefs, amounts and variables that it needs. `origin` tells this open scenario from all others."""
    scenario = place.scenario
    nodes = {key: place.tree.nodes[key] for key in place.subtree}
    trees = {place.name: Tree.model_construct(root=place.key, criteria=place.tree.criteria, nodes=nodes)}
    unknowns = unknowns_used(scenario.model_copy(update={"trees": trees}), "trees", place.name)
    drawn = {node.belief for node in nodes.values()} | {name for kind, name in unknowns if kind == "beliefs"}
    blocks = [linked(scenario, name) for kind, name in unknowns if kind == "amounts"]
    part = Scenario.model_construct(
        beliefs={key: belief for key, belief in scenario.beliefs.items() if key in drawn},
        amounts={key: scenario.amounts[key] for amounts, _ in blocks for key in amounts},
        correlations={key: scenario.correlations[key] for _, links in blocks for key in links},
        trees=trees,
    )
    used = variables_of(scenario).sources(variables_in(part))
    variables = {key: value for key, value in scenario.variables.items() if key in used}
    data = {_KEY: {**part.plain(), "variables": variables}, "origin": origin}
    return json.dumps(data, ensure_ascii=False, default=str)


def _read(text: str, origin: str) -> _Clip:
    try:
        data = json.loads(text)
        scenario = Scenario.of(data[_KEY])
        (tree,) = scenario.trees.values()
        _ = tree.nodes[tree.root]
    except (ValueError, KeyError, TypeError, RecursionError, Fault):
        raise Fault((), "there is no subtree on the clipboard; select a node and copy it first") from None
    return _Clip(scenario, data.get("origin") == origin)


def _meanings(scenario: Scenario) -> dict[str, object]:
    """What each name stands for in a formula."""
    return {**{key: amount.plain() for key, amount in scenario.amounts.items()}, **scenario.variables}


def _with_own_variables(clip: Scenario, here: Scenario) -> Scenario:
    """Rename the clip's variables and amounts that mean something else here, and write out constants that do."""
    for name in (CONSTANTS.keys() & _meanings(here).keys()) - _meanings(clip).keys():
        number = repr(CONSTANTS[name])
        clip = apply(clip, [put(path, with_name(text, name, number)) for path, text in formulas_in(clip)])
    meanings = {**CONSTANTS, **_meanings(here)}
    taken = names_taken(here)
    while True:  # each renaming changes formulas, and so may make other variables differ
        clashes = [key for key, value in _meanings(clip).items() if meanings.get(key, value) != value]
        clashes += sorted(clip.amounts.keys() & (taken - meanings.keys()))
        if not clashes:
            return clip
        numbered = (f"{clashes[0]}_{number}" for number in count(2))
        new = next(name for name in numbered if name not in taken | names_taken(clip))
        is_amount = clashes[0] in clip.amounts
        clip = apply(
            clip,
            rename(clip, "amounts", clashes[0], new) if is_amount else rename_variable(clip, clashes[0], new),
        )


def _with_own_beliefs(clip: Scenario, place: Place) -> Scenario:
    """Rename the clip's beliefs that have the name of a different belief here, or of a study."""
    here = place.scenario.beliefs
    studies = place.tree.studies
    for key, belief in list(clip.beliefs.items()):
        if key in studies or here.get(key, belief).plain() != belief.plain():
            new = free_name(key, [*here, *clip.beliefs, *studies])
            clip = apply(clip, rename(clip, "beliefs", key, new))
    return clip


def _new_names(pasted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """By pasted node, a name that no other node has. One whose name is taken gets a number."""
    numbers = count(2)
    names = {}
    for key in pasted:
        stem = key.rstrip("0123456789 ")
        numbered = (f"{stem} {number}".strip() for number in numbers)
        free = (name for name in numbered if name not in present and name not in pasted)
        names[key] = next(free) if key in present else key
    return names


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    branches = tuple(
        branch.model_copy(update={"to": names[branch.to]})
        if branch.to is not None and branch.to in names
        else branch
        for branch in node.branches
    )
    return node.model_copy(update={node.key: branches})


def share(place: Place, text: str, origin: str) -> list[Edit]:
    """The branch leads to the very node that was copied."""
    clip = _read(text, origin)
    tree = clip.scenario.trees.get(place.name)
    if not clip.is_own or tree is None or tree.root not in place.tree.nodes:
        raise Fault((), "only a node of this tree can be shared")
    return place.lead_to(tree.root)


def paste(place: Place, text: str, origin: str) -> list[Edit]:
    """A copy takes the place of what the branch led to."""
    clip, is_own = _read(text, origin)
    if not is_own:
        clip = _with_own_beliefs(_with_own_variables(clip, place.scenario), place)
    (subtree,) = clip.trees.values()
    rest = place.tree.model_copy(update={"nodes": place.nodes_after_cut()})
    rest, subtree = made_alike(rest, subtree)
    kept = rest.nodes
    names = _new_names(subtree.nodes, kept)
    pasted = {names[key]: _renamed(node, names) for key, node in subtree.nodes.items()}
    needed = [
        put((section, key), item)
        for section in ("variables", "beliefs", "amounts")
        for key, item in clip.section(section).items()
        if key not in place.scenario.section(section)
    ]
    for key, correlation in clip.correlations.items():
        if not place.scenario.amounts.keys() >= set(correlation.amounts):
            needed.append(put(("correlations", free_name(key, place.scenario.correlations)), correlation))
    nodes = put(("trees", place.name, "nodes"), {**kept, **pasted})
    if rest.criteria != place.tree.criteria:
        needed.append(put(("trees", place.name, "criteria"), rest.criteria))
    return [*needed, nodes, place.point_at(names[subtree.root])]


def stop_sharing(place: Place) -> list[Edit]:
    """The branch leads to a copy of its own."""
    return paste(place, copied(place, ""), "")

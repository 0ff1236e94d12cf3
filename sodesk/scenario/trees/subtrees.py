"""A subtree as text for the clipboard, and back."""

import json
from itertools import count

from sodesk.scenario.edits import Edit, apply, free_name, put, rename_item
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario, Tree
from sodesk.scenario.trees.edits import Place, below
from sodesk.scenario.variables.edits import formulas_in, rename_variable, variables_in
from sodesk.scenario.variables.formulas import CONSTANTS, variables_of, with_name

_KEY = "sodesk subtree"


def copied(place: Place, origin: str) -> str:
    """With the beliefs and variables that it needs. `origin` tells this open scenario from all others."""
    scenario, nodes = (
        place.scenario,
        {key: place.tree.nodes[key] for key in below(place.tree.nodes, place.trail[-1:])},
    )
    drawn = {node.belief for node in nodes.values()}
    tree = Tree.model_construct(root=place.trail[-1] or "", nodes=nodes)
    part = Scenario.model_construct(
        beliefs={key: each for key, each in scenario.beliefs.items() if key in drawn},
        trees={place.name: tree},
    )
    used = variables_of(scenario.variables).sources(variables_in(part))
    variables = {key: value for key, value in scenario.variables.items() if key in used}
    return json.dumps(
        {_KEY: {**part.plain(), "variables": variables}, "origin": origin}, ensure_ascii=False, default=str
    )


def _read(text: str, origin: str) -> tuple[Scenario, bool]:
    """The clip, and whether it came from this scenario."""
    try:
        data = json.loads(text)
        clip = Scenario.of(data[_KEY])
        ((_, tree),) = clip.trees.items()
        _ = tree.nodes[tree.root]
    except (ValueError, KeyError, TypeError, RecursionError, Fault):
        raise Fault((), "there is no subtree on the clipboard; copy a node first") from None
    return clip, data.get("origin") == origin


def _apart(clip: Scenario, place: Place) -> Scenario:
    """Rename whatever has a name that means something else here. Each renaming may make others differ."""
    scenario, studies = place.scenario, place.tree.studies
    for name in (CONSTANTS.keys() & scenario.variables.keys()) - clip.variables.keys():
        clip = apply(
            clip, [put(at, with_name(text, name, repr(CONSTANTS[name]))) for at, text in formulas_in(clip)]
        )
    meanings = {**CONSTANTS, **scenario.variables}
    while clash := next(
        (key for key, value in clip.variables.items() if meanings.get(key, value) != value), None
    ):
        new = next(
            name for i in count(2) if (name := f"{clash}_{i}") not in {**scenario.variables, **clip.variables}
        )
        clip = apply(clip, rename_variable(clip, clash, new))
    for key in [
        key
        for key, belief in clip.beliefs.items()
        if key in studies or scenario.beliefs.get(key, belief).plain() != belief.plain()
    ]:
        clip = apply(
            clip,
            rename_item(clip, "beliefs", key, free_name(key, [*scenario.beliefs, *clip.beliefs, *studies])),
        )
    return clip


def share(place: Place, text: str, origin: str) -> list[Edit]:
    clip, is_own = _read(text, origin)
    if not is_own or place.name not in clip.trees or clip.trees[place.name].root not in place.tree.nodes:
        raise Fault((), "only a node of this tree can be shared")
    return place.lead_to(clip.trees[place.name].root)


def paste(place: Place, text: str, origin: str) -> list[Edit]:
    """In place of what the branch led to."""
    (clip, is_own), scenario, cleared = _read(text, origin), place.scenario, place.orphans(place.trail[-1:])
    clip = clip if is_own else _apart(clip, place)
    (part,), nodes = clip.trees.values(), dict(cleared[0].value if cleared else place.tree.nodes)
    names, numbers = dict[str | None, str](), count(2)
    for key in part.nodes:
        fresh = (
            name
            for i in numbers
            if (name := f"{key.rstrip('0123456789 ')} {i}".strip()) not in nodes and name not in part.nodes
        )
        names[key] = next(fresh) if key in nodes else key
    for key, node in part.nodes.items():
        branches = tuple(
            b.model_copy(update={"to": names[b.to]}) if b.to in names else b for b in node.branches
        )
        nodes[names[key]] = node.model_copy(update={node.key: branches})
    needed = [
        put((section, key), item)
        for section in ("variables", "beliefs")
        for key, item in clip.section(section).items()
        if key not in scenario.section(section)
    ]
    return [*needed, put(("trees", place.name, "nodes"), nodes), place.point_at(names[part.root])]


def stop_sharing(place: Place) -> list[Edit]:
    """The branch leads to a copy of its own."""
    return paste(place, copied(place, ""), "")

"""The edits that link chance nodes as one event, and that unlink them."""

from collections.abc import Iterable, Sequence

from sodesk.scenario.edits import Edit, apply, free_name, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Node, Scenario
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.trees.copies import (
    copies_in,
    is_fixed_chance,
    labels_of,
    outcomes_of,
    with_probabilities_of,
)
from sodesk.scenario.trees.edits import Place, above, below
from sodesk.scenario.trees.events.joint import events_of
from sodesk.scenario.trees.names import at_node
from sodesk.scenario.variables.formulas import variables_of


def same_event(place: Place) -> Sequence[str]:
    """The nodes of this node's event: its copies, and those that differ from it by what a test has shown."""
    try:
        events = events_of(compile_tree(place.scenario, place.name))
    except Fault:
        return place.copies
    return events.at(place.key).nodes if place.key in events else place.copies


def _free_event_name(stem: str, nodes: Iterable[Node]) -> str:
    return free_name(stem, [node.event for node in nodes if node.event is not None])


def keeping_together(scenario: Scenario, name: str, groups: Iterable[Sequence[str]]) -> list[Edit]:
    """Name the event of each of these groups of alike nodes that would otherwise not be exactly one event."""
    tree = scenario.trees[name]
    variables = variables_of(scenario)
    unnamed = {group[0]: set(group) for group in groups}
    edits: list[Edit] = []
    while True:
        copies = copies_in(tree, variables)
        astray = [first for first, group in unnamed.items() if set(copies.of(first)) != group]
        if not astray:
            return edits
        nodes = dict(tree.nodes)
        for first in astray:
            event = _free_event_name(first, nodes.values())
            for key in unnamed.pop(first):
                nodes[key] = nodes[key].model_copy(update={"event": event})
        tree = tree.model_copy(update={"nodes": nodes})
        edits = [put(("trees", name, "nodes"), nodes)]


def unlink(place: Place) -> list[Edit]:
    """The node becomes an event of its own, with the probabilities that it has."""
    return [put((*place.node_path, "event"), _free_event_name(place.key, place.tree.nodes.values()))]


def link_again(place: Place) -> list[Edit]:
    """Take back `unlink`. There are no edits if the node is no longer like any other."""
    if place.node is None or place.node.event is None:
        return []
    edits = [put((*place.node_path, "event"), None)]
    after = Place(apply(place.scenario, edits), place.name, place.steps)
    return edits if len(same_event(after)) > 1 else []


def linkable(place: Place) -> list[str]:
    """One node of each other event that has the same outcomes, and that no path through this node meets."""
    node = place.node
    if node is None or not is_fixed_chance(node):
        return []
    nodes = place.tree.nodes
    outcomes = sorted(outcomes_of(labels_of(node)))
    if len(set(outcomes)) < len(outcomes):
        return []
    reached = {key: nodes[key] for key in below(nodes, [place.tree.root])}
    on_the_path = above(reached, place.key).union(below(nodes, [place.key]))
    copies = copies_in(place.tree, variables_of(place.scenario))
    alike = (
        key
        for key in reached
        if is_fixed_chance(nodes[key]) and sorted(outcomes_of(labels_of(nodes[key]))) == outcomes
    )
    firsts = dict.fromkeys(copies.of(key)[0] for key in alike)
    return [first for first in firsts if on_the_path.isdisjoint(copies.of(first))]


def link_to(place: Place, other: str) -> list[Edit]:
    """The node becomes a copy of one that `linkable` offers, and takes its probabilities."""
    if place.node is None or other not in linkable(place):
        raise Fault(place.node_path, f"it cannot be the same event as the node {at_node(place.tree, other)}")
    model = place.tree.nodes[other]
    group = [*copies_in(place.tree, variables_of(place.scenario)).of(other), place.key]
    edits = [put(place.node_path, {**with_probabilities_of(place.node, model).plain(), "event": model.event})]
    return [*edits, *keeping_together(apply(place.scenario, edits), place.name, [group])]

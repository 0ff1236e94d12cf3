"""Build a test of an event into a tree: the choice to test or not, the result, and then the tree as it was."""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.scenario.edits import Edit, apply, free_name, put, users
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Node, Number
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.scenario.trees.copies import copies_in, is_fixed_chance, labels_of
from sodesk.scenario.trees.criteria import costs_in
from sodesk.scenario.trees.edits import CHANCE, DECISION, Place
from sodesk.scenario.trees.events.conditioning import Conditioned, Plain, simplified
from sodesk.scenario.trees.events.edits import keeping_together
from sodesk.scenario.trees.events.joint import events_of


class _Tested(NamedTuple):
    members: Sequence[str]
    """The nodes of the event."""
    tests: Sequence[str]
    """The nodes that tell of it already."""


def _tested(tree: CompiledTree, key: str) -> _Tested:
    """What a new test is about. For a belief, that is its first draw on each path."""
    if belief := tree.layout.nodes[key].belief:
        return _Tested([other for other, node in tree.layout.nodes.items() if node.belief == belief], [])
    events = events_of(tree)
    event = events.at(key)
    if not events.is_posterior(event):
        event = events.of_copies(key)
    return _Tested(event.nodes, event.tests)


def _check(place: Place, tree: CompiledTree, accuracies: Sequence[Number], cost: Number) -> None:
    path = ("trees", place.name)
    if not tree.averages:
        raise Fault(path, f"the rule {tree.model.rule} ignores probabilities, so a test has no value")
    search = next(iter(users(place.scenario, "trees", place.name)), None)
    if search:
        raise Fault(path, f"the search {quote(search[1])} needs this tree's first decision to stay first")
    for accuracy in accuracies:
        if not 0 <= tree.variables.number(accuracy, path) <= 1:
            raise Fault(path, f"an accuracy is a probability, such as 0.8 or 80%, and not {accuracy}")
    if tree.variables.number(cost, path) < 0:
        raise Fault(path, "a test's cost cannot be negative")


def _cost_criterion(tree: CompiledTree) -> str:
    """The first that counts against an option, or else a name for a new one."""
    return next(iter(costs_in(tree)), free_name("cost", tree.weights))


def _criterion_for(cost: Number, tree: CompiledTree) -> list[Edit]:
    """A tree whose criteria are all gains needs one more, to pay from."""
    if not cost or not tree.weights or costs_in(tree):
        return []
    return [put(("trees", tree.name, "criteria", _cost_criterion(tree)), -tree.layout.sense)]


def _payment(cost: Number, tree: CompiledTree) -> Plain:
    if not cost:
        return {}
    if tree.weights:
        return {"value": {_cost_criterion(tree): cost}}
    if tree.layout.sense < 0:
        return {"value": cost}
    return {"value": simplified(f"-({cost})", tree.variables) if isinstance(cost, str) else -cost}


def _hidden_event(node: Node, conditioned: Conditioned, is_posterior: bool, tree: CompiledTree) -> Plain:
    """A hidden copy of the node, with the probabilities that hold before any test. Its branches lead nowhere yet."""
    branches = [branch.model_dump(include={"label", "p"}, exclude_none=True) for branch in node.branches]
    if is_posterior:
        for branch, formula in zip(branches, conditioned.prior, strict=True):
            branch["p"] = simplified(formula, tree.variables)
    return {
        **node.model_dump(include={"belief", "event"}, exclude_none=True),
        "hidden": True,
        CHANCE: branches,
    }


def add_test(place: Place, accuracies: Sequence[Number], cost: Number = 0) -> list[Edit]:
    """Offer a test of the selected chance node's event, before everything else.

    `accuracies` has, for each branch, P(the test says this outcome | this outcome). Its errors fall equally on the others.
    The event is drawn first, hidden, so the tree holds the prior and the accuracy as they were given, and no posterior.
    """
    node = place.node
    tree = compile_tree(place.scenario, place.name)
    if node is None or node.chance is None or len(node.branches) < 2:
        raise Fault(place.node_path, "only a chance node with two outcomes or more can be tested")
    _check(place, tree, accuracies, cost)
    labels = labels_of(node)
    members, tests = _tested(tree, place.key)
    conditioned = Conditioned(tree, members, labels, tests, compact=True)

    options = [label for each in tree.model.nodes.values() if each.decision for label in labels_of(each)]
    test = free_name("test", options)
    says = "says" if test == "test" else f"{test} says"
    onward = [conditioned.lead_on({"to": tree.model.root}, outcome) for outcome in range(len(labels))]
    nodes: dict[str, Node | Plain] = {**tree.model.nodes, **conditioned.nodes}

    def add(stem: str, new: Plain) -> str:
        name = free_name(stem, nodes)
        nodes[name] = new
        return name

    event = _hidden_event(node, conditioned, bool(tests), tree)
    for outcome, (branch, accuracy) in enumerate(zip(event[CHANCE], accuracies, strict=True)):
        results = [
            {"label": f"{says} {label}", "p": accuracy if said == outcome else "#", **onward[outcome]}
            for said, label in enumerate(labels)
        ]
        branch["to"] = add(f"result, if {labels[outcome]}", {CHANCE: results})
    hidden = add(" or ".join(labels) if len(labels) == 2 else place.key, event)
    choices = [
        {"label": test, **_payment(cost, tree), "to": hidden},
        {"label": f"no {test}", "to": tree.model.root},
    ]
    root = add(f"{test}?", {DECISION: choices})

    path = ("trees", place.name)
    edits = [put((*path, "nodes"), {root: nodes[root], **nodes}), put((*path, "root"), root)]
    edits += _criterion_for(cost, tree)
    groups = _events_afterwards(tree, conditioned, {*members, *tests})
    if node.belief is None and not tests:
        groups.append([*members, hidden])
    return [*edits, *keeping_together(apply(place.scenario, edits), place.name, groups)]


def _events_afterwards(tree: CompiledTree, conditioned: Conditioned, changed: set[str]) -> list[list[str]]:
    """The tree's other events, each with the versions that its nodes have gained."""
    copies = copies_in(tree.model, tree.variables)
    versions: dict[str, list[str]] = {}
    for (key, _), name in conditioned.names.items():
        versions.setdefault(key, []).append(name)
    fixed = (key for key in tree.layout.nodes if is_fixed_chance(tree.model.nodes[key]))
    firsts = dict.fromkeys(copies.of(key)[0] for key in fixed)
    return [
        [name for key in copies.of(first) for name in (key, *versions.get(key, ()))]
        for first in firsts
        if changed.isdisjoint(copies.of(first))
    ]

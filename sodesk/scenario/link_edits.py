"""The edits between a chance node's fixed probabilities and a belief."""

import re
from contextlib import suppress

import numpy as np

from sodesk.scenario.beliefs import compile_belief
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.events import Event, events_of
from sodesk.scenario.expressions import names_used, variables_of
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Node, Number, Scenario
from sodesk.scenario.nodes import chances_of, is_rest
from sodesk.scenario.tree_edits import CHANCE, Place
from sodesk.scenario.trees import compile_tree


def link(place: Place, belief: str | None) -> list[Edit]:
    """Branches keep a label that is an outcome, and otherwise take the other outcomes in order. None fixes the mean."""
    node, path = place.node, place.node_path
    assert node
    if belief == node.belief:
        return []
    branches = [branch.model_dump(exclude_unset=True, exclude={"p"}) for branch in node.branches]
    if belief is None:
        old = compile_belief(place.scenario, node.belief) if node.belief in place.scenario.beliefs else None
        means = dict(zip(old.outcomes, old.belief.mean.tolist(), strict=True)) if old else {}
        likeliest = max(means, key=means.__getitem__, default="")
        for branch, model in zip(branches, node.branches, strict=True):
            branch["p"] = (
                float(f"{means[model.label]:.6g}")
                if model.label in means and model.label != likeliest
                else "#"
            )
    else:
        outcomes = place.scenario.beliefs[belief].outcomes
        if len(branches) > len(outcomes):
            raise Fault(
                path,
                f"{quote(belief)} has {len(outcomes)} outcomes, and this node has {len(branches)} branches",
            )
        spare = [outcome for outcome in outcomes if all(branch.label != outcome for branch in node.branches)]
        for branch in branches:
            branch["label"] = branch["label"] if branch.get("label") in outcomes else spare.pop(0)
        branches += [{"label": outcome} for outcome in spare]
    return [put((*path, CHANCE), branches), put((*path, "belief"), belief)]


def _formulas(node: Node) -> list[str]:
    """By branch, with "#" written out."""
    given = [f"({branch.p})" for branch in node.branches if not is_rest(branch.p)]
    rest = f"({' - '.join(['1', *given])}) / {len(node.branches) - len(given)}".removesuffix(" / 1")
    return [f"({rest})" if is_rest(branch.p) else f"({branch.p})" for branch in node.branches]


def _short(formula: str, scenario: Scenario) -> Number:
    """A formula stays one while it has a variable in it."""
    plain = re.sub(r"(?<![\w)])\(([\w.]+)\)", r"\1", formula)
    return plain if names_used(plain) else float(f"{variables_of(scenario.variables).number(plain, ()):.12g}")


def make_uncertain(place: Place, trials: Number) -> list[Edit]:
    """A new belief with the node's probabilities as its mean, as sure as so many trials.

    Nodes that have the same formulas follow it too. If the odds differ by what a test showed, the event is turned round.
    """
    node, path, scenario, key = place.node, place.node_path, place.scenario, str(place.node_path[-1])
    assert node
    chances, total = (
        chances_of(node.branches, variables_of(scenario.variables), (*path, CHANCE)),
        variables_of(scenario.variables).number(trials, path),
    )
    if total <= 0:
        raise Fault(path, "the number of trials must be above 0")
    labels, name = (
        [branch.label for branch in node.branches],
        free_name(key, [*scenario.beliefs, *place.tree.studies]),
    )
    event, formulas, edits = None, _formulas(node), list[Edit]()
    with suppress(Fault):
        tree = compile_tree(scenario, place.name)
        event = next((each for each in events_of(tree.layout) if key in each.nodes), None)
    if event and event.is_tested and tree.averages:  # other rules allow no hidden node
        (formulas, edits), labels = _hidden_first(place, event, name), list(event.labels)
        chances = event.chances[place.tree.root].tolist()
    else:
        for own in event.nodes if event and any(map(names_used, formulas)) else [key]:
            other, at = place.tree.nodes[own], (*path[:-1], own)
            if {(b.label, b.p) for b in other.branches} == {(b.label, b.p) for b in node.branches}:
                edits += [
                    *(put((*at, CHANCE, i, "p"), None) for i in range(len(labels))),
                    put((*at, "belief"), name),
                ]
    if len(chances) < 2 or min(chances) <= 0:
        raise Fault(path, "a belief needs at least two outcomes, each with a probability above 0")
    return [
        put(
            ("beliefs", name),
            {"outcomes": labels, "prior": [_short(f"{total:.12g} * {each}", scenario) for each in formulas]},
        ),
        *edits,
    ]


def _hidden_first(place: Place, event: Event, belief: str) -> tuple[list[str], list[Edit]]:
    """The event's odds before any test; and the tree with the event drawn first, unseen, and the tests' odds given it."""
    tree, nodes = place.tree, dict[str, object](place.tree.nodes)
    odds: dict[str, list[str]] = {}
    copies = {
        (key, label): free_name(f"{key}, if {label}", tree.nodes)
        for key in event.chances
        for label in event.labels
    }
    for key in event.chances:  # each after those below it
        node, later = tree.nodes[key], [odds.get(branch.to or "") for branch in tree.nodes[key].branches]
        own = _formulas(node) if node.chance and not node.belief else []
        tells = (
            bool(own)
            and all(later)
            and np.ptp([event.chances[str(branch.to)] for branch in node.branches], axis=0).max() > 1e-9
        )
        joint = [[f"{p} * {each}" for each in below or ()] for p, below in zip(own, later, strict=False)]
        if key in event.nodes:
            odds[key] = [
                own[[branch.label for branch in node.branches].index(label)] for label in event.labels
            ]
        else:
            odds[key] = (
                [f"({' + '.join(terms)})" for terms in zip(*joint, strict=True)]
                if tells
                else min(filter(None, later), key=lambda each: len(each[0]))
            )
        for i, label in enumerate(event.labels):
            branches = [
                {**b.plain(), **({"to": copies[b.to, label]} if b.to in event.chances else {})}
                for b in node.branches
            ]
            for j, branch in enumerate(branches if tells else ()):
                branch["p"] = _short(f"{joint[j][i]} / {odds[key][i]}", place.scenario)
            branches = (
                [{**branch, "p": 1} for branch in branches if branch["label"] == label]
                if key in event.nodes
                else branches
            )
            nodes[copies[key, label]] = {**node.plain(), node.key: branches}
        del nodes[key]

    root = tree.nodes[tree.root]
    if root.decision:  # it stays first, so that its options keep their figures
        for label in event.labels:
            del nodes[copies[tree.root, label]]
        nodes = {tree.root: root, **nodes}
    for key in (
        [str(branch.to) for branch in root.branches if branch.to in event.chances]
        if root.decision
        else [tree.root]
    ):
        nodes[key] = {
            "hidden": True,
            "belief": belief,
            CHANCE: [{"label": label, "to": copies[key, label]} for label in event.labels],
        }
    return odds[tree.root], [put(("trees", place.name, "nodes"), nodes)]

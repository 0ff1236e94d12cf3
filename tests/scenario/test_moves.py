"""Every move in a tree with shared nodes and beliefs is refused, or keeps every branch."""

from collections import Counter

import pytest

import sodesk
from sodesk.scenario.edits import apply
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.edits import Place, below
from sodesk.scenario.trees.moves import Move
from sodesk.scenario.trees.names import at_node, node_name


def places(scenario, name):
    found = [Place(scenario, name)]
    for place in found:
        branches = place.node.branches if place.node else ()
        found += [Place(scenario, name, [*place.steps, i]) for i in range(len(branches))]
    return found


def reached_branches(tree):
    nodes = (tree.nodes[key] for key in below(tree.nodes, [tree.root]))
    return Counter((branch.label, branch.value) for node in nodes for branch in node.branches)


@pytest.mark.parametrize(("example", "name"), [("lawsuit", "lawsuit"), ("bet", "bet")])
def test_no_move_loses_a_branch_or_makes_a_cycle(example, name):
    scenario = sodesk.load(example)
    everywhere = places(scenario, name)
    moves = [Move(source, target) for source in everywhere[1:] for target in everywhere]
    moves += [
        Move(move.source, move.target, 0, True) for move in moves if move.source.node and not move.target.node
    ]
    made = 0
    for move in moves:
        if move.changes_nothing:
            continue
        if move.refusal:
            with pytest.raises(Fault):
                move.edits()
            continue
        made += 1
        after = apply(scenario, move.edits())
        tree = after.trees[name]
        assert reached_branches(tree) == reached_branches(scenario.trees[name])
        assert all(
            key not in below(tree.nodes, [b.to for b in node.branches]) for key, node in tree.nodes.items()
        )
        arrived = Place(after, name, move.path_after(move.source.steps))
        if move.subtree_only:
            assert arrived.key == move.source.key
        else:
            assert arrived.branch.label == move.source.branch.label
    assert 0 < made < len(moves)


def test_a_node_goes_by_its_path_unless_it_was_named():
    scenario = sodesk.load("lawsuit")
    for path, key in (([], "decision"), ([1, 1], "chance 4"), ([1, 2], "decision 2")):
        scenario = apply(scenario, Place(scenario, "lawsuit", path).rename(key))
    tree = scenario.trees["lawsuit"]
    assert node_name(tree, "chance 4") == "ask for more → refused"
    assert node_name(tree, "decision 2", "chance 4") == node_name(tree, "chance 4")
    assert node_name(tree, "chance 4", "reply") == "reply"
    assert at_node(tree, "decision") == "at the start"

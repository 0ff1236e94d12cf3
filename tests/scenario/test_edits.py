import pytest

import sodesk
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.check import faults
from sodesk.scenario.edits import Edit, apply, put, rename_item
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.compile import compile_tree


def test_an_observation_shares_the_rest_and_keeps_the_graph():
    before = sodesk.load("bet")
    after = apply(before, belief_edits.observe(before, "coin", ["heads"]))
    assert (len(before.beliefs["coin"].observations), len(after.beliefs["coin"].observations)) == (2, 3)
    assert after.trees is before.trees
    assert compile_tree(after, "bet").problem.graph is compile_tree(before, "bet").problem.graph


def test_an_edit_of_the_wrong_shape_is_refused_with_its_path():
    with pytest.raises(Fault) as caught:
        apply(sodesk.load("bet"), [put(("trees", "bet", "nodes", "choose", "decision", 0, "value"), [1])])
    assert caught.value.path == ("trees", "bet", "nodes", "choose", "decision", 0, "value")


def test_insert_and_remove():
    path = ("trees", "bet", "nodes", "choose", "decision")
    scenario = apply(
        sodesk.load("bet"),
        [Edit("insert", (*path, 1), {"label": "gift", "value": 2}), put((*path, 0, "to"), None)],
    )
    assert scenario.plain()["trees"]["bet"]["nodes"]["choose"]["decision"][:2] == (
        {"label": "heads", "value": "-stake"},
        {"label": "gift", "value": 2},
    )


def test_renaming_follows_every_use():
    before = sodesk.load("bet")
    after = apply(before, rename_item(before, "beliefs", "coin", "penny"))
    after = apply(after, belief_edits.rename_outcome(after, "penny", 0, "face"))
    assert not list(faults(after))
    assert sodesk.evaluate(after).get("trees", "bet", "evppi", "penny") == sodesk.evaluate(before).get(
        "trees", "bet", "evpi"
    )

"""A lawsuit built from an empty scenario, and its branches dragged about."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from sodesk.scenario.edits import put
from tests.driver import LEFT, NONE, cells

COURT = "cfull award<Tab>20%<Tab>$10.3 bn<Tab>reduced<Tab>0.5<Tab>5 bn<Return>anothing<Return><Left>"
"""From an end, and back to where it began."""


def build_the_lawsuit(user):
    """Texaco against Pennzoil, with the figures of the classroom case."""
    user.keys("<Ctrl+N><Ctrl+T>")
    user.type_into(user.panel.form["unit"], "$")
    user.page.tree.setFocus()
    user.keys("<Right><Return>accept $2 bn<Tab>$2,000,000,000<Tab>ask for $5 bn<Return>")
    user.keys("cTexaco accepts<Tab>0.17<Tab>5 bn<Tab>Texaco refuses<Tab>0.5<Return>")
    user.keys(f"{COURT}<Left>aTexaco offers $3 bn<Return>")
    user.keys(f"daccept<Tab>3 bn<Tab>refuse<Return>{COURT}<Home>")
    return user.page.tree


def labels(tree, *path):
    return [child.label for child in tree.arrangement.root.at(path).children]


def take(user, tree, key, to, offset=(0, 0)):
    """Press on a part of a branch, and go to another without letting go."""
    start = tree.place_of(key)
    QTest.mousePress(tree, LEFT, NONE, start)
    user.settle()
    end = tree.place_of(to) + QPoint(*offset)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(tree, point)
    return end


def drag(user, tree, key, to, offset=(0, 0)):
    """Returns what the picture said would happen."""
    end = take(user, tree, key, to, offset)
    promise = tree.texts()[-1]
    QTest.mouseRelease(tree, LEFT, NONE, end)
    user.settle()
    return promise


def test_the_lawsuit_is_in_billions_of_dollars(user):
    tree = build_the_lawsuit(user)
    assert user.verdict == (
        "Choose “ask for $5 bn”: its expected value is $4.63 bn.\nNext best is “accept $2 bn”, at $2.00 bn."
    )
    assert {"$4.63 bn", "$4.56 bn", "+$10.3 bn", "$0"} <= set(tree.texts())
    assert not tree.box_of("chance 1/1/0").adjusted(0, 0, 5, 0).intersects(tree.box_of("value 1/1/0"))
    page = user.turn_to("policy")
    assert user.verdict.startswith("The best policy: ask for $5 bn; if Texaco offers $3 bn, refuse.")
    assert cells(page.table)[1][-2:] == ["$0", "$10.3 bn"]
    user.turn_to("fold-back")
    user.press("n")
    assert user.verdict.startswith("After “ask for $5 bn → Texaco refuses”, the expected value is $4.56 bn.")
    assert user.verdict.endswith("0.2 × $10.3 bn + 0.5 × $5 bn + 0.3 × $0 = $4.56 bn.")


def test_a_fault_names_its_node_by_the_path(user):
    build_the_lawsuit(user).go([1, 0])
    user.keys("p0.9<Return>")
    assert "the node after ask for $5 bn." in user.verdict
    assert "chance" not in user.verdict
    user.turn_to("policy")
    assert "the node after ask for $5 bn: the probabilities add up" in user.workspace.fault.text()


def test_branches_are_reordered_and_moved_in_one_step_each(user):
    tree = build_the_lawsuit(user)
    built = user.document.scenario
    assert drag(user, tree, "label 0", "label 1") == "Move “accept $2 bn” below “ask for $5 bn”"
    assert labels(tree) == ["ask for $5 bn", "accept $2 bn"]
    assert tree.node.label == "accept $2 bn"
    user.undo()
    assert user.document.scenario == built

    assert drag(user, tree, "label 1/2/1", "node ") == "Move “refuse” to this node"
    assert labels(tree) == ["accept $2 bn", "ask for $5 bn", "refuse"]
    assert tree.node.value == pytest.approx(4.56e9)
    assert tree.arrangement.root.children[1].value == pytest.approx(0.17 * 5e9 + 0.5 * 4.56e9 + 0.33 * 3e9)
    user.undo()
    assert user.document.scenario == built

    assert drag(user, tree, "label 1/2/0", "label 0") == "Move “accept” above “accept $2 bn”"
    assert labels(tree) == ["accept", "accept $2 bn", "ask for $5 bn"]
    assert labels(tree, 2, 2) == ["refuse"]


def test_an_end_takes_a_branch_or_just_its_node(user):
    tree = build_the_lawsuit(user)
    assert drag(user, tree, "node 1/1", "node 0") == "Move what follows “Texaco refuses” to this end"
    assert labels(tree, 0) == ["full award", "reduced", "nothing"]
    assert labels(tree, 1, 1) == []
    user.undo()
    assert drag(user, tree, "label 1/2/1", "node 0") == "Move “refuse” to this end"
    assert tree.node.route == "accept $2 bn → refuse"
    assert tree.node.value == pytest.approx(2e9 + 4.56e9)
    drag(user, tree, "label 0/0", "node 1/2")  # a node goes with its last branch
    assert labels(tree, 0) == []
    assert len(user.document.scenario.trees["tree"].nodes) == 5


def test_escape_and_a_refused_drop_lose_nothing(user):
    tree = user.open("pilot").page.tree
    tree.setFocus()
    before = user.document.scenario
    end = take(user, tree, "label 0", "label 1")
    user.keys("<Esc>")
    assert not any(text.startswith("Move") for text in tree.texts())
    QTest.mouseRelease(tree, LEFT, NONE, end)
    assert tree.path == [0]
    user.document.adjust(closed=["0/0/0", "0/1", "1"])
    user.settle()
    refusals = [
        ("label 0", "node 0/0", "cycle"),
        ("label 0/0/0", "node ", "already; rename"),
        ("label 0/0", "node ", "is an outcome of the belief"),
        ("label 2", "node 0", "takes no other"),
    ]
    for key, to, reason in refusals:
        promise = drag(user, tree, key, to)
        assert reason in promise
        assert promise in user.window.message.text()
    assert user.document.scenario is before


def test_the_background_pans_and_a_branch_does_not(user):
    tree = user.open("wildcatter").page.tree
    user.document.adjust(zoom=2.5)
    user.settle()
    before = user.document.scenario
    origin = tree.point_of(0, 0)
    user.pull(tree, QPoint(4, 200), QPoint(4, 150), QPoint(4, 100))
    assert tree.point_of(0, 0).y() == origin.y() - 100
    assert user.document.scenario is before


def test_folds_follow_a_moved_branch(user):
    tree = user.open("wildcatter").page.tree
    user.double_click(tree, "node 0/0")
    drag(user, tree, "label 0/0", "label 0/2")
    assert [(each.label, each.closed) for each in tree.arrangement.root.at([0]).children] == [
        ("open", False),
        ("closed", False),
        ("none", True),
    ]


def test_under_a_utility_nodes_show_certainty_equivalents(user):
    tree = build_the_lawsuit(user)
    user.document.edit(
        "", [put(("utilities", "root"), {"curve": "sqrt(x)"}), put(("trees", "tree", "utility"), "root")]
    )
    user.settle()
    court = (0.2 * 10.3e9**0.5 + 0.5 * 5e9**0.5) ** 2
    assert {f"${court / 1e9:.2f} bn", "$10.3 bn", "$3 bn"} <= set(tree.texts())
    user.turn_to("fold-back")
    user.press("n")
    assert user.verdict.endswith(
        "0.2 × u($10.3 bn) + 0.5 × u($5 bn) + 0.3 × u($0) = 0.2 × 101,489 + 0.5 × 70,711 + 0.3 × 0 = 55,653 = u($3.10 bn)."
    )

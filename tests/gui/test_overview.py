"""The Overview's cards, and its ways to begin."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import sodesk
from sodesk.scenario.edits import put
from tests.driver import LEFT, NONE


def overview(user, example):
    user.open(example)
    user.document.select("")
    user.settle()
    return user.workspace.cards


def described(cards):
    """By name, what a screen reader is told of each card."""
    indexes = [cards.model().index(row) for row in range(cards.model().rowCount())]
    return {index.data(): index.data(Qt.ItemDataRole.AccessibleDescriptionRole) for index in indexes}


def test_a_card_has_its_items_answer_and_what_it_uses(user):
    cards = overview(user, "information")
    results = sodesk.evaluate(sodesk.load("information"))
    assert described(cards) == {
        "coin": f"BELIEF\n{results.page('beliefs.coin', 'estimate').verdict}",
        "bet": f"TREE · uses coin\n{results.page('trees.bet', 'tree').verdict}",
        "lesson": "LESSON\n6 steps, with 3 questions.",
    }


def test_a_click_or_enter_opens_a_card(user):
    cards = overview(user, "information")
    QTest.mouseClick(cards.viewport(), LEFT, NONE, cards.visualRect(cards.model().index(1)).center())
    assert user.document.view.selected == "trees.bet"
    user.document.select("")
    cards.setFocus()
    user.keys("<Left><Return>")
    assert user.document.view.selected == "beliefs.coin"


def test_cards_follow_the_variables_and_show_a_fault(user):
    cards = overview(user, "information")
    before = described(cards)
    user.type_cell(user.panel.variables, 1, 1, "30")
    assert described(cards)["bet"] != before["bet"]
    user.type_cell(user.panel.variables, 1, 1, "nonsense")
    assert "⚠" in described(cards)["bet"] and described(cards)["coin"] == before["coin"]
    assert "nonsense" in user.workspace.faults.text()


def test_of_many_cards_only_those_near_the_view_are_computed(user):
    cards = overview(user, "coin")
    user.document.edit("", [put(("beliefs",), {f"b{i}": {"outcomes": ["x", "y"]} for i in range(400)})])

    def answered():
        user.settle()
        return {name for name, text in described(cards).items() if text.partition("\n")[2]}

    assert "b0" in answered() and len(answered()) < 30
    cards.scrollToBottom()
    assert "b399" in answered() and len(answered()) < 60


@pytest.mark.parametrize(
    ("way", "section"),
    [("Decision", "trees"), ("Repeated gamble", "runs"), ("Plan", "plans"), ("Lesson", "lessons")],
)
def test_an_empty_scenario_offers_ways_to_begin(user, way, section):
    user.click(user.window.gallery.new)
    user.click(user.workspace.beginnings.tiles[way])
    assert user.document.section == section


def test_every_way_to_begin_opens_something(user):
    user.click(user.window.gallery.new)
    tiles = user.workspace.beginnings.tiles
    for way in ("Coin or die", "Data from a file", "Search"):
        user.click(tiles[way])
        user.dialog().reject()
        user.activate()
    user.click(tiles["Example"])
    assert user.window.shows_gallery()


def test_a_new_search_is_among_the_branches_of_the_tree_just_made(user):
    overview(user, "bet")
    user.click(user.workspace.add.buttons["Search"])
    dialog = user.dialog()
    assert dialog.among.currentText().endswith("“bet”")
    dialog.reject()


def test_a_search_comes_before_its_many_beliefs(user):
    assert list(described(overview(user, "scheduler")))[:3] == ["list", "scheduler", "rank 1"]

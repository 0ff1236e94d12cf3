"""The toolbar, the list of items, duplicating and the search box."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from sodesk.files import scenarios
from sodesk.gui.shell import appearance
from sodesk.gui.shell.sections import SECTIONS
from sodesk.scenario import items
from sodesk.scenario.check import all_faults, fault_of
from sodesk.scenario.edits import apply, put
from sodesk.scenario.references import references
from sodesk.scenario.searches.edits import of_list
from tests.driver import CONTROL, LEFT, NONE

SHIFT = Qt.KeyboardModifier.ShiftModifier
BET = """
format = 1
[beliefs.coin]
outcomes = ["heads", "tails"]
[beliefs.die]
outcomes = ["1", "2", "3"]
[beliefs.spare]
outcomes = ["yes", "no"]
[trees.bet]
root = "flip"
nodes.flip = { belief = "coin", chance = [{ label = "heads", value = 10 }, { label = "tails" }] }
"""


@pytest.fixture
def outline(user, tmp_path):
    (tmp_path / "bet.toml").write_text(BET)
    user.open(tmp_path / "bet.toml")
    return user.window.scenario_view.outline


def listed(outline):
    return [row.text for row in outline.rows]


def add_search(user, count):
    rows = [[f"module {i}"] for i in range(count)]
    user.document.edit("add", of_list(user.document.committed, "hunt", rows), "searches.hunt")
    user.settle()


def search(user, text):
    user.keys(f"<Ctrl+Shift+P>{text}")
    return [entry.title for entry in user.window.commands.search.matches.entries]


def test_the_toolbar_adds_undoes_pins_and_saves(user, outline, tmp_path):
    buttons = user.window.toolbar.buttons
    assert not buttons["undo"].isEnabled()
    user.pick(buttons["add"], "Decision &Tree")
    assert len(user.document.scenario.trees) == 2
    user.click(buttons["undo"])
    assert len(user.document.scenario.trees) == 1
    user.click(buttons["redo"])
    user.click(buttons["pin"])
    assert user.document.view.pinned and buttons["pin"].isChecked()
    user.keys("<Ctrl+K>")
    assert not buttons["pin"].isChecked()
    user.click(buttons["save"])
    assert len(scenarios.read(tmp_path / "bet.toml").scenario.trees) == 2


def test_present_says_how_to_make_a_lesson_if_there_is_none(user, outline):
    user.click(user.window.toolbar.buttons["present"])
    assert "no lesson" in user.window.message.text()


def test_icons_follow_the_colours(user):
    def lightness():
        image = user.window.toolbar.buttons["open"].icon().pixmap(20, 16).toImage()
        return max((image.pixelColor(8, y) for y in range(16)), key=lambda colour: colour.alpha()).lightness()

    assert lightness() < 100
    try:
        appearance.choose("dark")
        user.settle()
        assert lightness() > 150
    finally:
        appearance.choose("system")


def test_the_gallery_begins_a_new_scenario_with_a_tree(user, outline):
    user.keys("<Ctrl+E>")
    user.click(user.window.gallery.starts["trees"])
    assert user.document.section == "trees" and not user.document.scenario.beliefs


def test_a_search_folds_the_beliefs_that_nothing_else_uses(user, outline):
    add_search(user, 4)
    assert "module 1" not in listed(outline) and outline.rows[-1].holds == 4
    user.click_fold("searches.hunt")
    assert listed(outline)[-5:] == ["hunt", "module 0", "module 1", "module 2", "module 3"]
    user.select("module 2")
    user.keys("<Left>")
    assert user.document.view.selected == "searches.hunt" and listed(outline)[-1] == "hunt"
    user.document.edit("share", [put(("trees", "bet", "nodes", "flip", "belief"), "module 0")])
    assert "module 0" in listed(outline) and outline.rows[-1].holds == 3
    user.document.select("beliefs.module 3")
    assert outline.currentItem().text() == "module 3"


def test_a_long_list_has_a_filter_which_never_observes_or_selects(user, outline):
    assert not outline.filter.isVisible()
    add_search(user, 20)
    user.select("coin")
    user.click(outline.filter)
    user.keys("12 MOD<Tab>")
    assert listed(outline) == ["Beliefs", "module 12"]
    assert user.document.name == "coin" and user.document.history.count() == 1
    user.click(outline.filter)
    user.keys("<Return>")
    assert user.document.name == "module 12"
    user.document.select("trees.bet")
    assert not outline.filter.text() and outline.currentItem().text() == "bet"


def test_several_items_are_deleted_as_one_step(user, outline):
    before = user.document.scenario
    user.select("coin")
    user.select("die", SHIFT)
    user.keys("<Delete>")
    assert list(user.document.scenario.beliefs) == ["spare"] and user.document.name == "spare"
    assert "in use by “bet”" in user.window.message.text()
    assert outline.fault_at("trees.bet")
    user.undo()
    assert user.document.scenario == before and list(user.document.scenario.beliefs) == list(before.beliefs)


def test_a_second_ctrl_click_leaves_an_item_out(user, outline):
    user.select("coin")
    user.select("die", CONTROL)
    user.select("die", CONTROL)
    assert outline.chosen() == [("beliefs", "coin")] and user.document.name == "coin"


def test_a_duplicate_has_a_free_name_and_opens_on_the_same_page(user, outline):
    user.select("bet")
    page = user.workspace.KIND.pages[1]
    user.turn_to(page.id)
    user.keys("<Ctrl+D>")
    assert user.document.name == "bet copy" and user.workspace.page_type is page
    user.select("bet")
    user.keys("<Ctrl+D>")
    assert user.document.scenario.trees["bet copy 2"].nodes["flip"].belief == "coin"


def test_items_duplicated_together_use_each_other(user, outline, tmp_path):
    user.select("coin")
    user.select("bet", CONTROL)
    user.keys("<Ctrl+D>")
    trees = user.document.scenario.trees
    assert [tree.nodes["flip"].belief for tree in trees.values()] == ["coin", "coin copy"]
    assert outline.chosen() == [("beliefs", "coin copy"), ("trees", "bet copy")]
    assert user.document.history.count() == 1
    user.keys("<Ctrl+S>")
    assert scenarios.read(tmp_path / "bet.toml").scenario.plain() == user.document.scenario.plain()


@pytest.mark.parametrize("example", scenarios.examples())
def test_a_copy_of_everything_stands_without_the_originals(example):
    scenario = scenarios.read_example(example).scenario
    everything = [(section, name) for section in SECTIONS for name in scenario.section(section)]
    doubled = apply(scenario, items.duplicate(scenario, everything).edits)
    copies = apply(doubled, items.delete(doubled, everything))
    assert all(
        each.used[1].endswith("copy") or each.used[1] in scenario.variables for each in references(copies)
    )
    left_behind = {("variables", name) for name in scenario.variables}
    assert [fault for fault in all_faults(copies) if fault.path[:2] not in left_behind] == []
    assert not any(fault_of(copies, "trees", name) for name in copies.trees)


def test_the_search_box_finds_items_pages_commands_and_examples(user, outline):
    assert search(user, "die")[0] == "die"
    user.keys("<Return>")
    assert user.document.name == "die"
    page = user.workspace.KIND.named("predict")
    assert search(user, page.title)[0] == page.title
    user.keys("<Return>")
    assert user.workspace.page_type is page
    assert search(user, "dupilcate") == ["Duplicate"]
    assert user.window.commands.search.matches.entries[0].keys == "Ctrl+D"
    user.keys("<Return>")
    assert user.document.name == "die copy"
    user.undo()
    search(user, "example kerrich")
    matches = user.window.commands.search.matches
    place = matches.viewport().mapTo(user.window, matches.visualItemRect(matches.item(0)).center())
    QTest.mouseClick(user.window.windowHandle(), LEFT, NONE, place)
    user.settle()
    assert "Kerrich" in user.document.scenario.title and not matches.isVisible()


def test_the_search_box_has_the_commands_of_a_tree_only_while_it_is_on_show(user, outline):
    assert "Add branch" not in search(user, "add branch")
    user.keys("<Esc>")
    user.select("bet")
    assert search(user, "zoom")[:2] == ["Zoom in", "Zoom out"]
    user.keys("<Down><Return>")
    assert user.page.tree.hasFocus() and user.document.view.settings["zoom"] < 1


def test_typing_in_the_search_box_never_observes_and_esc_goes_back(user, outline):
    user.select("coin")
    assert search(user, "121 qqq") == []
    user.keys("<Return>1<Esc>")
    assert user.document.history.isClean()
    assert QApplication.focusWidget() is outline and not user.window.commands.search.text()


def test_a_click_elsewhere_ends_a_search(user, outline):
    search(user, "coin")
    toolbar = user.window.toolbar
    QTest.mouseClick(user.window.windowHandle(), LEFT, NONE, toolbar.geometry().center())
    assert not user.window.commands.search.matches.isVisible() and QApplication.focusWidget() is outline


@pytest.mark.whole_gallery
def test_every_card_of_the_gallery_has_room_for_its_words(user):
    user.settle()
    cards = user.window.gallery.cards
    assert list(cards) == list(scenarios.examples())
    for name, card in cards.items():
        for label in card.findChildren(QLabel):
            assert label.heightForWidth(label.width()) <= label.height(), name
            assert "*" not in label.text(), name

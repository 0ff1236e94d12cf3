"""A file that is dropped while something else is on show."""

import pytest

from tests.gui.test_a_class_window import HEADING, previewing
from tests.gui.test_groups import stamp, table

ROLLS = "\n".join(["Name,Rolls", *(f"student {i},1 2 3 4 5 6 {i % 6 + 1}" for i in range(9))])
FLIPS = table(HEADING, lambda i, heads: f"{stamp(i)},student {i},{heads}")


def previewed(user, path, text):
    path.write_text(text)
    dialog = previewing(user, path)
    user.settle()
    return dialog


@pytest.mark.parametrize("first", ["a new group", "a new belief"])
@pytest.mark.parametrize(("text", "target"), [(ROLLS, "a new group"), ("3 6 2 1 4 5 6", "a new belief")])
def test_dice_that_are_dropped_on_a_coin_become_an_item_of_their_own(user, tmp_path, first, text, target):
    user.window.filing.new()
    dialog = previewed(user, tmp_path / "coins.csv", FLIPS)
    user.choose(dialog.target, first)
    assert "Left out" not in dialog.notices.text()
    user.accept(dialog)
    before = user.document.scenario.beliefs
    dialog = previewed(user, tmp_path / "dice.csv", text)
    assert dialog.target.currentText() == target and not dialog.problem.text()
    user.accept(dialog)
    after = user.document.scenario.beliefs
    assert all(after[name] == belief for name, belief in before.items())
    assert {after[name].outcomes for name in after.keys() - before.keys()} == {tuple("123456")}


def test_a_slip_among_a_coins_flips_is_still_an_error(user, tmp_path):
    user.open("coin")
    user.select(next(iter(user.document.scenario.beliefs)))
    dialog = previewed(user, tmp_path / "flips.csv", "heads\ntails\n7\nheads\n")
    assert 'no outcome "7"' in dialog.problem.text() and dialog.target.currentIndex() == 0
    dialog.reject()

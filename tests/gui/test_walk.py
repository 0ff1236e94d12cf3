import pytest
from PySide6.QtWidgets import QPushButton

from sodesk.pages.catalogue import SECTIONS, kind_of
from sodesk.scenario.edits import apply, put
from tests.gestures import gesture_for
from tests.legibility import tab_round, unreached
from tests.walk import Walk


def test_a_short_random_walk(user, tmp_path):
    with Walk(user, 1, tmp_path) as walk:
        walk.open_example()
        for _ in range(100):
            walk.step()
        walk.compare()
    assert walk.compared and walk.checks


def test_the_walk_comes_to_every_page_and_can_use_every_control_there(user, tmp_path):
    """Tab reaches each control too."""
    pages = {(section, page.id) for section in SECTIONS for page in kind_of(section).pages}
    with Walk(user, 0, tmp_path) as walk:
        walk.open_everything()
        for _ in pages:
            walk.visit()
            walk.check()
            assert [each for each in tab_round(user.window) if not gesture_for(each)] == []
            assert unreached(user.window) == [], walk.log[-1]
    assert set(walk.checks) == pages


def test_the_walk_notices_a_stale_verdict(user, tmp_path):
    with Walk(user, 0, tmp_path) as walk:
        user.open("coin")
        document = user.document
        document.committed = apply(document.committed, [put((*document.path, "prior"), [90, 1])])
        with pytest.raises(AssertionError, match="the probability of"):
            walk.check()


@pytest.mark.parametrize("example", ["deliveries", "modules", "telephone", "repair", "urns"])
def test_every_button_in_view_says_what_it_does(user, example):
    user.open(example)
    for row in range((outline := user.window.scenario_view.outline).count()):
        outline.setCurrentRow(row) if outline.item(row).flags() else None
        user.settle()
        assert all(each.text() for each in user.window.findChildren(QPushButton) if each.isVisible())

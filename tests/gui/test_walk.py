import pytest
from PySide6.QtWidgets import QPushButton

from tests.walk import Walk


def test_a_short_random_walk(user, tmp_path):
    walk = Walk(user, 1, tmp_path)
    for _ in range(200):
        walk.step()
    walk.compare()
    assert walk.compared


@pytest.mark.parametrize("example", ["deliveries", "modules", "telephone", "repair", "urns"])
def test_every_button_in_view_says_what_it_does(user, example):
    user.open(example)
    for row in range((outline := user.window.scenario_view.outline).count()):
        outline.setCurrentRow(row) if outline.item(row).flags() else None
        user.settle()
        assert all(each.text() for each in user.window.findChildren(QPushButton) if each.isVisible())

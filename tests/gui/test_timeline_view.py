from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import sodesk
from tests.driver import LEFT, NONE


def over_time(user, tmp_path, entries):
    belief = {"outcomes": ["heads", "tails"], "observations": ["heads", "tails", "tails"] * (entries // 3)}
    sodesk.from_dict({"format": 1, "beliefs": {"coin": belief}}).save(tmp_path / "coin.toml")
    user.open(tmp_path / "coin.toml")
    return user.turn_to("Over time")


def test_the_entry_that_would_be_deleted_is_in_view(user, tmp_path):
    table = over_time(user, tmp_path, 123).entries
    assert table.currentIndex().row() == 122
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()).center())
    assert table.verticalHeader().width() > table.fontMetrics().horizontalAdvance("123")


def test_the_timeline_holds_still_for_the_next_observation(user, tmp_path):
    page = over_time(user, tmp_path, 123)
    before = page.bands.scene.x
    user.click(user.workspace.observe.buttons[0])
    assert page.bands.scene.x == before
    assert 124 <= before.high <= 1.15 * 124


def test_a_headline_under_the_pointer_can_be_selected(user):
    verdict = user.open("coin").verdict
    QApplication.sendEvent(verdict, QEnterEvent(QPointF(), QPointF(), QPointF()))
    QTest.mouseDClick(verdict.headline, LEFT, NONE, QPoint(8, 8))
    assert verdict.headline.selectedText() == verdict.text().split()[0]

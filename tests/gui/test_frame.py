"""What surrounds every page: its tabs, its verdict, its panel's last sections, its tables and its colours."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from sodesk.drawing.qt.canvas import theme_of
from sodesk.drawing.theme import DARK, LIGHT
from sodesk.gui.shell import appearance
from sodesk.gui.widgets.columns import column_of
from sodesk.gui.widgets.grid import Grid
from tests.driver import LEFT, NONE
from tests.legibility import grid_faults

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protan": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
    "deutan": [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
}
# Ottosson's Oklab, in which 0.02 is just noticeable.
TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def titles(tabs):
    return [tabs.tabText(i) for i in range(tabs.count())]


def test_the_rest_of_the_pages_are_under_more(user):
    tabs = user.open("coin").tabs
    assert len(titles(tabs)) <= 7 and titles(tabs)[-1] == "More ▾"
    QTest.mouseClick(tabs, LEFT, NONE, tabs.tabRect(tabs.count() - 1).center())
    assert tabs.more.isVisible()
    last = tabs.under_more[-1]
    QTest.mouseClick(tabs.more, LEFT, NONE, tabs.more.actionGeometry(tabs.more.actions()[-1]).center())
    user.settle()
    assert user.workspace.page_type is last
    assert tabs.tabText(tabs.currentIndex()) == f"{last.title} ▾"
    user.activate()
    user.keys("<Ctrl+PgDown>")
    assert (tabs.currentIndex(), titles(tabs)[-1]) == (0, "More ▾")
    tabs.setFocus()
    user.keys("<Left>")
    assert user.workspace.page_type is last


def test_a_page_that_does_not_apply_has_a_tab_only_while_it_is_shown(user, monkeypatch):
    workspace = user.open("coin")
    first, second, third = workspace.KIND.pages[:3]
    pages = [first, replace(second, applies=lambda *_: False), replace(third, applies=None, under_more=False)]
    monkeypatch.setattr(workspace, "KIND", replace(workspace.KIND, pages=pages))
    user.keys("<Ctrl+PgDown><Ctrl+PgUp>")
    user.document.adjust(page=third.id)
    assert titles(workspace.tabs) == [first.title, third.title]
    user.document.adjust(page=second.id)
    assert titles(workspace.tabs) == [first.title, second.title, third.title]
    assert workspace.tabs.currentIndex() == 1


def test_the_pictures_hold_still_as_the_verdict_changes(user):
    workspace = user.open("coin")
    verdict = workspace.verdict
    assert user.verdict == workspace.shown.verdict
    assert verdict.headline.text() == workspace.shown.headline

    def top_under(text):
        verdict.setText(text)
        user.settle()
        assert verdict.detail.geometry().bottom() <= verdict.height()
        return workspace.body.y()

    usual = top_under("Short.")
    assert top_under("A long headline. " * 7 + "\n" + "And many figures. " * 10) == usual
    lower = top_under("A long headline. " * 20 + "\n" + "And many figures. " * 20)
    assert usual < lower == top_under("Short.")
    user.turn_to("prior")
    assert workspace.body.y() == usual


def test_a_headline_never_breaks_inside_an_amount(user):
    verdict = user.open("coin").verdict
    verdict.setText("-$4.63 bn")
    assert verdict.text() == "-$4.63 bn"
    assert verdict.headline.heightForWidth(20) == verdict.headline.heightForWidth(500)


def test_the_panel_edits_the_note_and_gives_the_pages_method(user):
    workspace = user.open("coin")
    note = user.panel.note
    assert note.text.isVisible()
    user.click(note.edit)
    note.editor.selectAll()
    user.keys("A *bent* penny")
    user.click(note.edit)
    assert user.document.scenario.beliefs[user.document.name].note == "A *bent* penny"
    assert note.text.toPlainText() == "A bent penny"
    method = user.panel.method
    assert method.isVisible() and not method.text.isVisible()
    user.turn_to("prior")
    user.click(method.manual)
    assert method.text.text() == workspace.page_type.whole_method
    assert user.window.commands.manual.isVisible()
    user.window.commands.manual.close()


@pytest.mark.parametrize(
    "text",
    ["12", "-0.5", "$4.63 bn", "-€22.50", "US$3", "+$2", "3.06%", "2.8% to 3.3%", "under 0.1%", "12 days"],
)
def test_amounts_are_numbers(text):
    assert column_of("", [text, "–", ""]).is_numeric


@pytest.mark.parametrize("text", ["heads", "plan 2", "B2", "✓ 3 wells", "“5”", "A-1", "(1) drill"])
def test_names_are_not_numbers(text):
    assert not column_of("", [text]).is_numeric


def test_a_table_aligns_its_numbers_and_fits_its_texts(user, qtbot):
    grid = Grid("Options")
    qtbot.addWidget(grid)
    grid.resize(420, 100)
    grid.show()
    rows = [["drill the northern field at once", "$4.63 bn", "3%"], ["sell", "-$20", "97%"]]
    grid.show_rows(["Option", "Certainty equivalent", "Is the best"], rows)
    user.settle()
    assert not list(grid_faults(grid))
    is_right = [bool(grid.item(1, j).textAlignment() & Qt.AlignmentFlag.AlignRight) for j in range(3)]
    assert is_right == [False, True, True]
    grid.close()


def linear(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(*colours):
    """As WCAG defines it."""
    low, high = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] + 0.05 for colour in colours)
    return high / low


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_colours_stand_out_and_apart(theme):
    for ground in (theme.paper, theme.panel, theme.tint):
        assert (
            min(contrast(ground, text) for text in (theme.ink, theme.soft, theme.accent, theme.fault)) >= 4.5
        )
    assert len(theme.series) == 10
    assert min(contrast(theme.paper, colour) for colour in theme.series) >= 3
    for vision, matrix in VISION.items():
        seen = [TO_OKLAB @ np.cbrt(TO_CONES @ (matrix @ linear(each)).clip(0, 1)) for each in theme.series]
        nearest = min(np.linalg.norm(one - other) for one, other in combinations(seen, 2))
        assert nearest > (0.08 if vision == "usual" else 0.05), vision


def test_every_part_of_an_open_window_follows_the_theme(user):
    user.open("deliveries")
    grids = user.window.findChildren(Grid)
    assert grids
    for choice, theme in (("dark", DARK), ("light", LIGHT)):
        appearance.choose(choice)
        user.settle()
        assert {theme_of(each) for each in (*user.canvases(), *grids)} == {theme}
        assert user.workspace.grab().toImage().pixelColor(2, 2).name() == theme.paper
        assert user.panel.grab().toImage().pixelColor(2, 2).name() == theme.panel
        headline = user.workspace.verdict.headline
        assert headline.palette().color(headline.foregroundRole()).name() == theme.ink

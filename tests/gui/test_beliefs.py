import numpy as np
import pytest
from matplotlib.path import Path
from PySide6.QtCore import Qt
from scipy import stats

from sodesk.drawing.marks import Curve
from sodesk.drawing.triangle import CORNERS, TriangleDensity
from sodesk.gui.shell import appearance
from tests.driver import CONTROL, cells


def curve(canvas, key):
    return next(mark for mark in canvas.scene.marks if isinstance(mark, Curve) and mark.key == key)


def hill(canvas):
    return next(mark for mark in canvas.scene.marks if isinstance(mark, TriangleDensity))


def test_the_gallery_opens_a_coin_with_its_density(user):
    user.click(user.window.gallery.cards["coin"])
    assert user.verdict == (
        "For “two flips”, the probability of “heads” is about 50%.\n"
        "After 2 observations, the 95% credible interval is 9.4% to 90.6%. Seen once (50%)."
    )
    shown = curve(user.page.density.canvas, "main")
    assert shown.y == pytest.approx(stats.beta(2, 2).pdf(shown.x), abs=1e-3)


def test_three_outcomes_show_contours_that_enclose_their_mass(user):
    canvas = user.open("deliveries").page.density.canvas
    assert {"50%", "80%", "95%", "on time 53.3%", "early 26.7%", "late 20.0%", "always late"} <= set(
        canvas.texts()
    )
    places = np.random.default_rng(0).dirichlet([8, 4, 3], 40_000) @ CORNERS.T
    assert [(mass, Path(line).contains_points(places).mean()) for mass, line in hill(canvas).contours] == [
        (mass, pytest.approx(mass, abs=0.01)) for mass in (0.5, 0.8, 0.95)
    ]
    assert "5.33" in user.page.expectation.texts()


def test_a_die_shows_six_event_curves(user):
    canvas = user.open("die").page.density.canvas
    assert sum(text.startswith("12.5%") for text in canvas.texts()) == 4
    for face, seen in zip("123456", (0, 1, 0, 0, 0, 1), strict=True):
        shown = curve(canvas, face)
        assert shown.x[np.argmax(shown.y)] == pytest.approx(seen / 6, abs=0.01)


@pytest.mark.parametrize(
    ("name", "chance"),
    [
        ("flat", 15 / 20),
        ("weights", 24 / 38),
        ("known", 0.5),
        ("interval", stats.beta(15, 5).expect(lb=0.25, ub=0.75, conditional=True)),
        ("mixture", 0.583),
    ],
)
def test_every_kind_of_belief_is_shown(user, name, chance):
    user.open("priors")
    assert f"{chance:.0%}" in user.select(name).page.density.canvas.texts()


def test_buttons_and_number_keys_observe_and_the_hill_moves(user):
    workspace = user.open("deliveries")
    before = hill(workspace.page.density.canvas).contours[0][1].mean(axis=0)
    user.click(workspace.observe.buttons[2])
    user.press("3333")
    assert [row[1] for row in cells(user.panel.outcomes)] == ["7", "3", "7"]
    assert "late 40.0%" in workspace.page.density.canvas.texts()
    assert hill(workspace.page.density.canvas).contours[0][1].mean(axis=0)[0] < before[0] - 0.1


def test_a_click_glides(user, qtbot):
    workspace = user.open("deliveries")
    seen = []
    workspace.page.density.canvas._glide.valueChanged.connect(
        lambda _: seen.append(
            next(
                m for m in workspace.page.density.canvas._shown.marks if isinstance(m, TriangleDensity)
            ).seen[2]
        )
    )
    workspace.observe.buttons[2].click()
    qtbot.waitUntil(lambda: bool(seen) and seen[-1] == 3)
    assert seen == sorted(seen) and 2 <= seen[0] < 3


def test_a_batch_is_one_undo_step(user):
    user.click(user.open("coin").observe.batch)
    dialog = user.dialog()
    user.type_cell(dialog.counts, 0, 1, "many")
    user.accept(dialog)
    assert "whole number" in dialog.problem.text()
    user.type_cell(dialog.counts, 0, 1, "96")
    user.accept(dialog)
    assert "After 98 observations" in user.verdict and "98.0%" in user.verdict
    user.undo()
    assert "After 2 observations" in user.verdict


def test_undo_and_redo_have_no_limit(user):
    user.open("coin")
    user.press("1" * 150)
    user.press("z" * 150, CONTROL)
    assert "After 2 observations" in user.verdict and not user.window.isWindowModified()
    user.press("y" * 150, CONTROL)
    assert "After 152 observations" in user.verdict and user.window.isWindowModified()


def test_an_impossible_observation_is_refused(user, tmp_path):
    (path := tmp_path / "x.toml").write_text('format = 1\n[beliefs.c]\noutcomes = ["h", "t"]\nknown = [1, 0]')
    user.open(path)
    user.press("2")
    assert "impossible" in user.window.message.text() and not user.window.isWindowModified()


def test_create_edit_rename_and_delete_from_nothing(user):
    user.click(user.window.gallery.new)
    user.click(user.workspace.beginnings.tiles["Coin or die"])
    dialog = user.dialog()
    user.type_into(dialog.name, "p < 1 & <b>")
    user.type_into(dialog.outcomes, "up, A&B")
    user.accept(dialog)
    user.press("1")
    assert "“up” is about 67%" in user.verdict
    assert user.workspace.observe.buttons[1].text().startswith("A&&B")
    user.click(user.panel.add)
    user.type_cell(user.panel.outcomes, 2, 0, "edge")
    user.type_cell(user.panel.payoffs, 0, 1, "2,5")
    assert {"up 50.0%", "edge 25.0%"} <= set(user.page.density.canvas.texts())
    assert "1.25" in user.page.expectation.texts()
    user.type_into(user.panel.name, "tack")
    assert list(user.document.scenario.beliefs) == ["tack"]
    user.window.scenario_view.outline.setFocus()
    user.press(Qt.Key.Key_Delete)
    assert not user.document.scenario.beliefs and user.workspace.beginnings.isVisible()
    user.undo()
    assert user.panel.name.text() == "tack"


def test_pictures_follow_the_dark_theme(user):
    canvas = user.open("deliveries").page.density.canvas
    assert canvas.grab().toImage().pixelColor(3, 3).lightness() > 200
    appearance.choose("dark")
    user.settle()
    assert canvas.grab().toImage().pixelColor(3, 3).lightness() < 50

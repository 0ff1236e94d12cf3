"""Nothing is lost: crashes, other programs, pins and views."""

import os
import subprocess
import sys
import time
from pathlib import Path

from sodesk.gui.shell import window
from sodesk.gui.workspace.item_view import ItemView
from sodesk.scenario.edits import put

TEXT = 'format = 1\n# mine\n[beliefs.coin]\noutcomes = ["heads", "tails"]\n'
VICTIM = """
import sys
from tests.driver import Driver, keep_settings_in, start_application
app = start_application()
keep_settings_in(sys.argv[1])
user = Driver()
user.open(sys.argv[2])
user.press(sys.argv[3])
app.exec()
"""


def test_two_killed_windows_are_both_recovered(user, tmp_path):
    (path := tmp_path / "class.toml").write_text(TEXT)
    folder, root = user.window.autosave.path.parent, Path(__file__).parents[2]
    victims = [
        subprocess.Popen([sys.executable, "-c", VICTIM, os.environ["XDG_DATA_HOME"], *work], cwd=root)
        for work in ((path, "112"), ("die", "6"))
    ]
    try:
        deadline = time.monotonic() + 60
        while len([*folder.glob("*.json")]) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        user.window.offer_recovery()
        assert not user.window.recovery.isVisible()  # they are alive
    finally:
        for victim in victims:
            victim.kill()
            victim.wait()
    user.window.offer_recovery()
    user.settle()
    for _ in victims:
        user.click(user.window.recovery.buttons["Recover"])
    (other,) = window._OTHERS
    mine, die = sorted((user.window, other), key=lambda each: each.document.source.path is None)
    assert mine.document.scenario.beliefs["coin"].observations == ("heads", "heads", "tails")
    assert die.isWindowModified() and path.read_text() == TEXT
    mine.filing.save()
    user.settle()
    assert "# mine" in path.read_text() and "observations" in path.read_text()
    for each in (other, user.window):
        each.document.history.setClean()
        each.autosave.save().result()
    other.close()
    assert not [*folder.glob("*.json")]


def test_a_file_that_changes_on_disk(user, tmp_path):
    (path := tmp_path / "class.toml").write_text(TEXT)
    user.open(path)
    look = user.look_at_disk
    banner = user.window.disk
    path.write_text(TEXT + "prior = [3, 1]\n")
    look()
    assert "75%." in user.verdict and not user.window.isWindowModified()
    path.write_text(TEXT + "prior = [3,")
    look()
    assert "cannot be read" in banner.text.text() and "75%." in user.verdict
    user.press("2")
    path.write_text(TEXT + "prior = [9, 1] # new\n")
    look()
    user.click(banner.buttons["Load the file"])
    assert "is 90.0%." in user.verdict
    user.undo()
    path.write_text(TEXT + "prior = [1, 99] # newer\n")
    look()
    user.click(banner.buttons["Keep mine"])
    user.keys("<Ctrl+S>")
    assert "prior = [3, 1] # newer" in path.read_text() and not user.window.isWindowModified()
    path.unlink()
    look()
    assert user.window.isWindowModified()


def test_a_pin_leaves_ghosts_and_is_saved(user, tmp_path):
    user.open("deliveries")
    user.keys("<Ctrl+K>")
    assert not user.window.isWindowModified()
    user.press("111")
    for _ in range(2):
        user.settle()
        assert (
            "observations 12 → 15 [+3]" in user.workspace.pinned.text()
            and "53.3% → 61.1% [+7.8 points]" in user.workspace.pinned.text()
        )
        canvas = user.page.density.canvas
        assert any(
            type(ghost).__name__ == "TriangleDensity" and ghost.seen.sum() == 12
            for ghost in canvas.scene.ghosts(canvas.pinned)
        )
        user.save(tmp_path / "pinned.toml")
        user.open(tmp_path / "pinned.toml")
    user.select("courier")
    assert "5.33 → 6.11 [+0.78]" in user.workspace.pinned.text()
    user.keys("<Ctrl+K>")
    assert not user.workspace.pinned.isVisible()


def test_a_file_reopens_as_it_was_left(user, tmp_path):
    user.open("modules")
    user.press("ss")
    user.select("works1")
    user.press("1121")
    user.type_into(user.turn_to("Timeline").entry, "2")
    user.document.select("trees.modules")
    user.page.tree.commands["in"].trigger()
    verdicts = {
        address: user.document.select(address) or user.verdict
        for address in ("searches.modules", "beliefs.works1")
    }
    user.save(tmp_path / "left.toml")
    user.open("coin")
    user.open(tmp_path / "left.toml")
    assert (
        user.document.view.selected == "beliefs.works1"
        and user.document.view.items["trees.modules"]["zoom"] == 1.25
    )
    assert {address: user.document.select(address) or user.verdict for address in verdicts} == verdicts


def test_a_pinned_file_opens_before_the_window_shows_and_follows_a_rename(user, tmp_path):
    user.open("bet")
    user.keys("<Ctrl+K>11")
    assert user.workspace.pinned.text().startswith("When pinned: Choose “pass”")
    user.save(tmp_path / "x.toml")
    (other := window.Window()).filing.open(str(tmp_path / "x.toml"))
    other.filing.reader.wait(60)
    other.show()
    assert [view for view in other.findChildren(ItemView) if view.isVisible()] == [
        other.scenario_view.item_view
    ]
    other.close()
    user.activate()
    user.type_into(user.panel.name, "wager")
    assert user.workspace.pinned.text().startswith("When pinned")


def test_notes_count_while_they_are_being_typed(user, qtbot):
    user.open("coin")
    user.select("Overview")
    user.panel.notes.insertPlainText("Mine. ")
    qtbot.waitUntil(user.window.isWindowModified)
    assert user.document.scenario.notes.startswith("Mine. ")


def test_a_digit_observes_the_outcome_of_that_name(user):
    user.keys("<Ctrl+N>")
    user.document.edit("", [put(("beliefs", "d"), {"outcomes": [2, 5, 1]})], "beliefs.d")
    user.press("153")
    assert user.document.scenario.beliefs["d"].observations == ("1", "5")

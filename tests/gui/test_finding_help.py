"""A newcomer can find each example, and the manual's page for each job."""

import pytest
from PySide6.QtCore import Qt

from sodesk.gui.shell.search_entries import best_matches, example_entries


@pytest.mark.whole_gallery
def test_the_gallerys_links_lead_to_each_kind(user):
    user.settle()
    gallery = user.window.gallery
    assert sum(int(jump.text().split("(")[1][:-1]) for jump in gallery.jumps.values()) == len(gallery.cards)
    assert gallery.cards["rule-sets"].visibleRegion().isEmpty()
    user.click(gallery.jumps["runs"])
    assert not gallery.cards["rule-sets"].visibleRegion().isEmpty()
    focused, other = (gallery.cards[name].grab().toImage() for name in ("rule-sets", "casinos"))
    assert focused.pixelColor(6, 50) == other.pixelColor(6, 50), "a filled card cannot be read"
    user.press(Qt.Key.Key_Return)
    assert user.document.scenario.title == "Rule sets A to E"


def test_an_example_is_found_by_its_title_or_its_notes():
    entries = example_entries(print)
    assert all(entry in best_matches(entries, entry.title, 3) for entry in entries)
    assert "Twelve deliveries" in [entry.title for entry in best_matches(entries, "courier", 12)]


def test_the_help_menu_opens_a_job(user):
    user.window.commands["diagnosis"].trigger()
    manual = user.window.commands.manual
    assert manual.text.toPlainText().startswith("Diagnose a fault")
    assert manual.pages.currentText() == "Diagnose a fault"
    manual.close()

"""Each job page of the manual, followed in the window from an empty scenario, gives the figures that it quotes."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtWidgets import QLineEdit, QPushButton

from sodesk.scenario.edits import put
from tests.gui.test_diagnosis import fill

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def newcomer(user):
    user.click(user.window.gallery.new)
    return user


def fields(user, name):
    return [
        each
        for each in user.window.findChildren(QLineEdit)
        if each.accessibleName() == name and each.isVisible()
    ]


def press_button(user, text):
    user.click(next(each for each in user.panel.findChildren(QPushButton) if each.text() == text))


def assert_quoted(user, page, *figures):
    text = " ".join((DOCS / f"{page}.md").read_text("utf-8").split())
    for figure in figures:
        assert figure in user.verdict
        assert figure in text


def test_a_coin_is_estimated(newcomer):
    newcomer.keys("<Ctrl+B>")
    newcomer.accept(newcomer.dialog())
    newcomer.keys("hhthhhththhthhthhhth")
    assert_quoted(newcomer, "classes", "68%", "48% to 85%")
    newcomer.turn_to("Is it fair?")
    assert_quoted(newcomer, "classes", "too early to say")


def test_a_study_is_priced(newcomer):
    newcomer.keys("<Ctrl+T><Right><Return>launch<Tab><Tab>drop<Return><Up>")
    newcomer.keys("chit<Tab>30%<Tab>$400k to $900k<Tab>flop<Tab><Tab>-$200k<Return><Left>")
    assert_quoted(newcomer, "information", "$45,553")
    press_button(newcomer, "Turn into a belief")
    newcomer.turn_to("Plan a study")
    newcomer.type_into(*fields(newcomer, "Cost per trial"), "$500")
    assert_quoted(newcomer, "information", "13 observations", "$8,334", "$14,834")


def test_a_catastrophe_flips_a_choice(newcomer):
    newcomer.keys("<Ctrl+B>")
    dialog = newcomer.dialog()
    newcomer.type_into(dialog.outcomes, "quiet, claim")
    newcomer.accept(dialog)
    record = put(("beliefs", newcomer.document.name, "observations"), [{"quiet": 1997, "claim": 3}])
    newcomer.document.edit("add many", [record])
    newcomer.window.commands["new run"].trigger()
    panel = newcomer.panel
    newcomer.type_into(panel.form["trials"], "365")
    newcomer.unfold(panel.own)
    for label, quiet, claim in (("keep", "$500", "-$150k"), ("reinsure", "$150", "-$20k")):
        if label == "reinsure":
            press_button(newcomer, "Add an option")
        newcomer.type_into(*fields(newcomer, "Label"), label)
        newcomer.type_cell(panel.values, 0, 1, quiet)
        newcomer.type_cell(panel.values, 1, 1, claim)
    assert_quoted(newcomer, "catastrophes", "$72,745", "$40,055")
    newcomer.choose(panel.form["utility"], "new: ruin at a threshold")
    newcomer.select("utility")
    newcomer.type_into(newcomer.panel.form["fall_at"], "-$100,000")
    newcomer.type_into(fields(newcomer, "Formula in x")[1], "x - 1000000")
    newcomer.select("run")
    assert_quoted(newcomer, "catastrophes", "0.005%", "26%")
    newcomer.turn_to("Where it flips")
    assert_quoted(newcomer, "catastrophes", "$204,500")
    weeks = [
        put(record.path, [{"quiet": 283, "claim": 3}]),
        put(("runs", "run", "trials"), 52),
        put(("runs", "run", "options", 0, "values"), [3500, -147_000]),
        put(("runs", "run", "options", 1, "values"), [1050, -19_100]),
    ]
    newcomer.document.edit("count in weeks", weeks)
    newcomer.turn_to("Best policy")
    assert newcomer.verdict.startswith("Play “reinsure” now")
    assert_quoted(newcomer, "catastrophes", "between $46,000 and $50,000")


def test_a_pump_is_diagnosed(newcomer):
    newcomer.window.commands["new diagnosis"].trigger()
    dialog = newcomer.dialog()
    newcomer.settle()
    fill(
        newcomer,
        dialog.faults,
        ("blocked filter", "40%", "clean the filter", "$80"),
        ("worn seal", "35%", "fit a seal", "$250"),
        ("dead motor", "25%", "fit a motor", "$600"),
    )
    fill(newcomer, dialog.tests, ("check the current", "$20", "dead motor", "90%", "5%"))
    newcomer.type_into(dialog.payoff, "$2,000")
    newcomer.accept(dialog)
    assert_quoted(newcomer, "diagnosis", "“check the current”", "$1,660")


def test_a_link_goes_to_its_heading(user):
    user.window.commands["tour"].trigger()
    manual = user.window.commands.manual
    for link, heading in (("format.md#utilities", "Utilities"), ("#searches", "Searches")):
        manual.text.setSource(manual.text.source().resolved(QUrl(link)))
        user.settle()
        assert manual.text.cursorForPosition(QPoint(30, 8)).block().text() == heading
    manual.close()

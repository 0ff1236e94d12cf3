"""No text of a user's is lost to Markdown, in the window, a lesson or a report."""

import pytest
from PySide6.QtGui import QTextDocument

from sodesk.drawing.qt.markdown import set_markdown
from sodesk.files import scenarios
from sodesk.scenario.edits import find, put
from tests.reports import html_report

KEPT = [
    ("---\nDraft of 3 May\n---\nAsk Ann.", ["Draft of 3 May", "Ask Ann."]),
    ("---\r\nowner: Bo\r\n---\r\nrest", ["owner: Bo", "rest"]),
    ("Costs [1].\n\n[1]: invoice-2291", ["[1]: invoice-2291"]),
    ("[Risk]: high", ["[Risk]: high"]),
    ('See [the survey](surveys/2024.pdf "page 4").', ["the survey", "surveys/2024.pdf", "page 4"]),
    ("![plot](plot.png)", ["plot.png"]),
    ("| a | b |\n|---|---|\n| 1 | 2 | too dear |", ["too dear"]),
    ("``` do not ship\nx = 1\n```", ["do not ship", "x = 1"]),
    ("2*3*4 and p*(1-p)*n and x**2+y**2, or `2*3`", ["2*3*4", "p*(1-p)*n", "x**2+y**2", "or 2*3"]),
    ("~5~10 days", ["~5~10 days"]),
    (">5 means stop", [">5 means stop"]),
    ("3. third\n7. seventh", ["7. seventh"]),
    ("if a <b and c> d <!-- why -->", ["a <b and c> d <!-- why -->"]),
]


def shown(text):
    set_markdown(document := QTextDocument(), text)
    return document.toPlainText()


@pytest.mark.parametrize(("text", "parts"), KEPT)
def test_markdown_drops_nothing(prepared, text, parts):
    assert [part for part in parts if part not in shown(text)] == []


def test_markup_is_still_markup(prepared):
    text = (
        "# Plan\n\n**Bold**, *slanted* &amp; ~~gone~~\n\n1. one\n1. two\n\n- [x] done\n\n```toml\na = 1\n```"
    )
    assert shown(text).split() == [
        "Plan",
        "Bold,",
        "slanted",
        "&",
        "gone",
        "one",
        "two",
        "done",
        "a",
        "=",
        "1",
    ]
    for name in scenarios.examples():
        scenario = scenarios.read_example(name).scenario
        steps = [text for _, text in find(scenario, ("lessons", "*", "steps", "*", "text"))]
        assert not [text for text in (scenario.notes, *steps) if "**" in shown(text)]


def test_a_note_between_dashes_is_in_the_window_the_lesson_and_the_report(user, tmp_path):
    text = "---\nDraft of 3 May\n---\nAsk Ann."
    user.open("coin")
    lesson = {"steps": [{"show": "beliefs.two flips", "text": text}]}
    user.document.edit("", [put(("beliefs", "two flips", "note"), text), put(("lessons", "talk"), lesson)])
    assert "Draft of 3 May" in user.panel.note.text.toPlainText()
    assert "Draft of 3 May" in user.select("talk").slide.text.toPlainText()
    report = html_report(user.document.scenario, user.document.view)
    assert "Draft of 3 May" in report.partition("<h2>Inputs")[0]

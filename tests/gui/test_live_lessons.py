"""Lessons on today's data: live steps, quoted figures, the class's throws, and formulas."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import sodesk
from sodesk.drawing.formulas import Formula
from sodesk.gui.lessons.slide import Slide
from sodesk.pages.lessons.slides import slide_of, steps_of
from sodesk.pages.lessons.texts import prose_of
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import put
from sodesk.scenario.lessons.steps import compile_lesson
from sodesk.scenario.models import Scenario
from tests.driver import CONTROL

DIE = {"outcomes": [1, 2, 3, 4, 5, 6]}


def with_steps(user, *steps):
    user.window.filing.new()
    user.document.edit("", [put(("beliefs", "die"), DIE), put(("lessons", "talk"), {"steps": steps})])
    return user.select("talk").slide


def presented(user):
    user.press(Qt.Key.Key_F5)
    slide = next(slide for slide in user.window.findChildren(Slide) if slide.isWindow())
    QTest.qWaitForWindowActive(slide, 1000)
    user.settle()
    return slide


def press(user, slide, keys, *modifier):
    for key in keys:
        QTest.keyClick(slide.windowHandle(), key, *modifier)
    user.settle()


def test_the_class_throws_while_the_teacher_presents(user, tmp_path):
    user.window.filing.new()
    user.document.edit("", [put(("beliefs", "die"), DIE)], "beliefs.die")
    user.keys("<Ctrl+L>")
    dialog = user.dialog()
    user.click(dialog.live)
    user.pick(dialog.quote, "observations: 0")
    dialog.text.insertPlainText(" throws give ")
    user.pick(dialog.quote, "the probability of “6”: 16.7%")
    user.accept(dialog)
    user.select("lesson")
    slide = presented(user)
    press(user, slide, "66233")
    assert slide.text.toPlainText() == "5 throws give 27.3%"  # (2 + 1) / (5 + 6)
    press(user, slide, "z", CONTROL)
    assert slide.text.toPlainText() == "4 throws give 30%"
    slide.throws.data.click()
    dialog = user.dialog()
    dialog.text.setPlainText("1 1 1 1 1 6")
    user.settle()
    user.accept(dialog)
    assert slide.text.toPlainText() == "10 throws give 25%"  # although "1" now leads
    slide.close()
    assert user.document.view.selected == "lessons.lesson"
    user.save(tmp_path / "class.toml")
    saved = sodesk.load(tmp_path / "class.toml")
    assert "".join(saved.beliefs["die"].observations) == "6623111116"
    assert str(slide_of(steps_of(saved, "lesson")[0]).text) == "10 throws give 25%"


def test_a_question_stays_asked_over_its_own_picture_while_throws_come_in(user):
    step = {
        "show": "beliefs.die",
        "live": True,
        "question": "Fair after {{observations}}?",
        "choices": ["Yes", "No"],
    }
    slide = with_steps(user, step)
    user.press("44")
    assert slide.asks and slide.text.toPlainText() == "Fair after 2?"
    assert slide.item_view.canvases() and slide.item_view.workspace.verdict.isHidden()
    slide.setFocus()
    user.press("b4")
    assert not slide.asks and "After 3 observations" in slide.item_view.workspace.verdict.text()
    assert slide.item_view.workspace.verdict.isVisible()


def test_a_step_is_made_live_and_frozen_again_and_the_others_stay(user):
    add = {"at": ["beliefs", "die", "observations"], "add": [1]}
    slide = with_steps(user, *[{"show": "beliefs.die", "edits": [add]}] * 2)

    def counts():
        return [
            len(state.beliefs["die"].observations) for state in compile_lesson(user.document.scenario, "talk")
        ]

    user.press("5")
    assert counts() == [0, 1, 2] and slide.throws.isHidden()
    user.click(user.workspace.edit)
    user.click(user.panel.live)
    user.press("555")
    assert counts() == [3, 3, 2]
    user.click(user.panel.live)
    user.select("die")
    user.press("5")
    assert counts() == [4, 3, 2]


def test_quotes_follow_an_outcome_and_an_item_that_are_renamed(user):
    user.window.filing.new()
    user.document.edit(
        "",
        [put(("beliefs", "coin"), {"outcomes": ["heads", "tails"], "observations": ["heads"]})],
        "beliefs.coin",
    )
    frozen = {
        "show": "beliefs.coin",
        "edits": [{"at": ["beliefs", "coin"], "value": {"outcomes": ["heads", "tails"]}}],
    }
    text = "“heads”: {{the probability of “heads”|%}}"
    steps = [{**frozen, "text": text}, {"show": "beliefs.coin", "live": True, "text": text}]
    user.document.edit("", [put(("lessons", "talk"), {"steps": steps})])

    def texts():
        return [str(slide_of(step).text) for step in steps_of(user.document.scenario, "talk")]

    before = texts()
    user.type_cell(user.panel.outcomes, 0, 0, "up $ {x}")
    user.type_into(user.panel.name, "tack")
    assert user.document.scenario.beliefs["tack"].outcomes[0] == "up $ {x}"
    assert texts() == before and "–" not in before[1]


def test_the_author_is_told_of_a_missing_figure_and_a_bad_formula(user):
    slide = with_steps(user, {"show": "beliefs.die", "text": r"{{the mode}} and $x^$ and $\frac{1}{6}$"})
    user.click(user.workspace.edit)
    assert slide.text.toPlainText() == "– and $x^$ and \ufffc"
    assert user.panel.mistakes.text().splitlines() == [
        "The page has no figure {{the mode}} just now, so a dash is shown.",
        "$x^$ cannot be typeset, and is shown as typed.",
    ]


def test_a_live_step_with_edits_is_a_fault():
    step = {"live": True, "edits": [{"at": ["title"], "value": "x"}]}
    scenario = Scenario.of({"lessons": {"talk": {"steps": [step]}}})
    assert "no edits" in str(fault_of(scenario, "lessons", "talk"))


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$5-$10, US$3 or A$4",
        "(−$80,000) + 9/41 × $40,000",
        "cost ($) and gain ($)",
        "$5 here and 7$ in Quebec",
        "rated $$ or $$$",
        "`$x$` and {1, 2} and {{1}}",
        r"\$x\$",
    ],
)
def test_money_stays_text(text):
    assert prose_of(text).insets == () and str(prose_of(text)) == text


def test_formulas_are_found_among_prices():
    prose = prose_of("Pay $5 if $p > 1/2$, or $10.\n$$\n\\frac{k+1}{n+2} = \\$3\n$$\nand $1/6$.")
    assert [(each.tex, each.is_display) for each in prose.insets] == [
        ("p > 1/2", False),
        (r"\frac{k+1}{n+2} = \$3", True),
        ("1/6", False),
    ]
    assert all(isinstance(each, Formula) and "<path" in each.shapes for each in prose.insets)


def test_a_slide_needs_no_qt():
    code = (
        "import sys, sodesk; from sodesk.pages.lessons.slides import *;"
        "[slide_of(step) for step in steps_of(sodesk.load('loaded-die'), 'lesson')];"
        "assert 'PySide6' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_undo_on_the_full_screen_stops_where_the_presenting_began(user):
    with_steps(user, {"show": "beliefs.die", "live": True})
    slide = presented(user)
    press(user, slide, "12")
    press(user, slide, "zzzz", CONTROL)
    press(user, slide, "3")
    assert user.document.scenario.beliefs["die"].observations == ("3",)
    slide.close()


def test_a_pages_own_button_on_a_live_step_keeps_what_was_done_elsewhere(user):
    slide = with_steps(user, {"show": "beliefs.die", "live": True, "view": {"page": "hidden-die"}})
    user.select("die")
    user.press("66")
    user.document.edit("", [put(("beliefs", "die", "secret"), {"odds": [1, 0, 0, 0, 0, 0]})])
    user.select("talk")
    user.click(slide.item_view.workspace.page.throws[0])
    assert user.document.scenario.beliefs["die"].observations == ("6", "6", "1")


def test_a_frozen_step_on_compare_keeps_its_rivals_too(user):
    user.open("ab-test")
    first, rival = list(user.document.scenario.beliefs)[:2]
    user.select(first)
    user.turn_to("compare")
    verdict = user.verdict
    user.keys("<Ctrl+L>")
    user.accept(user.dialog())
    user.document.edit("", [put(("beliefs", rival, "observations"), None)])
    assert user.verdict != verdict
    assert slide_of(steps_of(user.document.scenario, "lesson")[0]).page.verdict == verdict

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import sodesk
from sodesk.files import scenarios
from sodesk.gui.lessons.slide import Slide
from sodesk.scenario.edits import put
from sodesk.scenario.lessons.steps import compile_lesson

WORKED_OUT = {
    ("your-turn", 1): "8/22",
    ("your-turn", 2): "8/22*120+14/22*10-40",
    ("your-turn", 3): "Open the stall",
}
"""The answers that follow the data, by lesson and step."""
LESSONS = [name for name in scenarios.examples() if scenarios.read_example(name).scenario.lessons]


def presented(user):
    user.press(Qt.Key.Key_F5)
    return next(slide for slide in user.window.findChildren(Slide) if slide.isWindow())


def settled(slide):
    while slide.item_view.worker.busy:
        slide.item_view.worker.wait()
    return slide.item_view.workspace


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_plays_to_its_end_and_its_words_fit(user, name):
    user.open(name)
    slide, steps = presented(user), user.document.scenario.lessons["lesson"].steps
    assert len(LESSONS) >= 8 and slide.isFullScreen()
    for i, step in enumerate(steps):
        assert (slide.index, slide.asks) == (i, bool(step.question))
        if step.question:
            is_plain = not re.search(
                r"\{\{|\$[\\a-zA-Z$]|\*", step.question
            )  # no figure, formula or emphasis
            shown = slide.text.toPlainText().replace("\N{WORD JOINER}", "")
            assert (
                " ".join(shown.split()).endswith(" ".join(step.question.split()))
                if is_plain
                else "{{" not in shown
            )
            if step.figure:
                QTest.keyClicks(slide, WORKED_OUT[name, i] + "\r")
                settled(slide)
                assert slide.story.response.verdict.text().startswith("✓ Right: ")
            else:
                answer = WORKED_OUT.get((name, i), step.answer)
                QTest.keyClick(slide, "abcdef"[step.choices.index(answer)])
                settled(slide)
                assert slide.story.response.verdict.text() == f"✓ Right: “{answer}”"
            assert slide.story.response.why.text().startswith(re.split(r"\{\{|\$", step.why)[0])
            assert step.why
        user.settle()
        assert settled(slide).fault.isHidden() and slide.text.verticalScrollBar().maximum() == 0
        QTest.keyClick(slide, Qt.Key.Key_Right)
    assert not slide.next.isEnabled() and not user.window.isWindowModified()
    QTest.keyClick(slide, Qt.Key.Key_Escape)


def test_a_slide_does_not_move_before_its_lesson_is_ready(user):
    slide = Slide(user.document, user.window)
    moves = []
    slide.moved.connect(moves.append)
    slide.go_on()
    slide.go_back()
    slide.answer(0)
    assert moves == []
    assert slide.index == 0


def test_a_lesson_opens_ready_to_play_and_is_edited_with_one_click(user):
    user.open("two-flips")
    slide = user.workspace.slide
    assert slide.index == 0 and not user.panel.isVisible()
    user.keys("<Right>")
    assert slide.asks and slide.story.response.isHidden()
    user.click(user.workspace.edit)
    assert user.panel.isVisible() and user.panel.why.toPlainText().startswith("A badly bent coin")
    user.open("folding")
    assert slide.index == 0 and not user.panel.isVisible()
    user.select("well")
    assert user.panel.isVisible()


def test_a_wrong_answer_is_told_the_right_one_and_why(user):
    slide = user.open("loaded-die").slide
    response = slide.story.response
    user.keys("<Right>")
    user.click(slide.story.choices[2])
    assert response.verdict.text() == "✗ Not quite. The answer is “A little under a half”"
    assert "too few" in response.why.text()
    user.keys("<Left><Right>")
    assert response.verdict.text() == "The answer is “A little under a half”"
    user.keys("<Right>")
    assert response.isHidden()


def test_a_step_that_shows_no_item_gives_away_no_answers(user):
    user.open("bet")
    user.document.edit("", [put(("lessons", "talk"), {"steps": [{"text": "Welcome."}]})])
    slide = user.select("talk").slide
    assert slide.text.toPlainText() == "Welcome." and not slide.item_view.isVisibleTo(slide.contents)


def test_a_lesson_at_fault_has_its_panel(user):
    user.open("bet")
    user.document.edit("", [put(("lessons", "talk"), {"steps": [{"show": "trees.gone"}]})])
    user.select("talk")
    assert user.panel.delete.isVisible()


def add_step(user, text, question=""):
    user.keys("<Ctrl+L>")
    dialog = user.dialog()
    dialog.text.setPlainText(text)
    dialog.question.setText(question)
    user.accept(dialog)


def test_a_teacher_records_a_lesson_that_outlives_later_work(user, tmp_path):
    user.open("bet")
    add_step(user, "Pass.")
    user.press("11")
    user.turn_to("Policy")
    add_step(user, "Now bet.", "And after two heads?")
    user.press("22222")
    user.type_cell(user.panel.variables, 0, 1, "3")
    user.click(user.select("lesson").edit)
    user.click(user.panel.down)
    user.click(user.panel.up)
    user.save(tmp_path / "mine.toml")
    assert 'add = ["heads", "heads"]' in (tmp_path / "mine.toml").read_text()
    states = compile_lesson(sodesk.load(tmp_path / "mine.toml"), "lesson")
    assert [sodesk.evaluate(state).get("trees", "bet", "best") for state in states] == [
        ["tails"],
        ["pass"],
        ["heads"],
    ]
    user.activate()
    slide = presented(user)
    QTest.keyClick(slide, Qt.Key.Key_Right)
    assert slide.asks and settled(slide).page_type.id == "policy" and settled(slide).verdict.isHidden()
    QTest.keyClick(slide, Qt.Key.Key_Right)
    settled(slide)
    assert slide.item_view.workspace.verdict.text().startswith("The best policy: heads.")
    assert settled(slide).verdict.isVisible()
    slide.close()


def test_a_rename_follows_into_a_lesson(user):
    user.open("two-flips")
    user.select("coin")
    user.type_into(user.panel.name, "penny")
    assert len(compile_lesson(user.document.scenario, "lesson")[-1].beliefs["penny"].observations) == 3


def test_a_slide_that_is_out_of_sight_takes_no_keys(user):
    user.open("two-flips")
    user.open("deliveries")
    user.keys("<Ctrl+PgDown>")
    assert user.workspace.page_type.title == "Prior"


def test_the_program_ends_cleanly_with_a_lesson_on_show():
    code = "from tests.driver import *; app, user = start_application(), Driver(); user.open('two-flips')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_a_step_keeps_its_pin_and_a_choice_its_thousands(user, tmp_path):
    user.open("coin")
    user.keys("<Ctrl+K>111")
    pinned = user.workspace.pinned.text()
    add_step(user, "Three heads.", "How many more?")
    user.keys("2<Ctrl+K>")
    add_step(user, "And a tail.")
    user.click(user.select("lesson").edit)
    user.type_into(user.panel.form["choices"], "10 more, 1,000 more")
    user.click(user.panel.down)
    user.click(user.panel.up)
    user.save(tmp_path / "mine.toml")
    user.open(tmp_path / "mine.toml")
    slide = user.workspace.slide
    assert slide.story.choices[1].label.text() == "1,000 more"
    slide.go_on()
    user.settle()
    assert "about 50%" in pinned and slide.item_view.workspace.pinned.text() == pinned
    slide.go_on()
    assert slide.item_view.workspace.pinned.isHidden()


def test_renaming_a_lesson_that_is_being_played_shows_its_name(user):
    user.open("two-flips")
    user.keys("<Ctrl+R>Monday<Return>")
    assert list(user.document.scenario.lessons) == ["Monday"] and user.panel.name.isVisible()


def test_a_step_on_calculus_keeps_the_range_that_was_on_show(user):
    user.open("bet")
    user.select("coin")
    user.press("1112")
    user.turn_to("calculus")
    shown = user.workspace.shown.range
    add_step(user, "How sure?")
    (lesson,) = user.document.scenario.lessons.values()
    assert tuple(lesson.steps[0].view["range"]) == shown

"""Questions that follow the data, handouts and homework, through the real window."""

import threading
import zipfile

import pytest
from PySide6.QtWidgets import QProgressDialog

from sodesk.core import progress
from sodesk.gui.shell.files.exporting import Exporting
from sodesk.publish import homework
from sodesk.scenario.edits import put
from tests.gui.test_live_lessons import presented, press, with_steps
from tests.test_homework import key_of, text_of

ASKING = {"show": "beliefs.die", "live": True, "question": "How likely is a six?"}
SIX = "{{the probability of “6”|%}}"


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """The user takes each name that is offered, in this folder."""
    monkeypatch.setattr(
        Exporting, "_ask", lambda _, title, stem, kinds: tmp_path / f"{stem}{next(iter(kinds))}"
    )
    return tmp_path


def edited(user, *steps):
    slide = with_steps(user, *steps)
    user.document.edit("", [put(("beliefs", "die", "observations"), [6, 6, 6])])
    user.click(user.workspace.edit)
    return slide


def step_of(user):
    return user.document.scenario.lessons["talk"].steps[0]


def test_an_author_asks_for_a_figure_and_can_undo_it(user):
    slide = edited(user, {**ASKING, "choices": ["a", "b"], "answer": "a"})
    form = user.panel.form
    assert not user.panel.own_data.own.isEnabled()
    user.choose(form["figure"], "the probability of “6”: 44.4%")
    user.type_into(form["tolerance"], "2%")
    step = step_of(user)
    assert (step.figure, step.tolerance, step.choices, step.answer) == (SIX, 0.02, (), None)
    assert user.panel.own_data.own.isChecked() and user.panel.hide_picture.isChecked()
    assert slide.story.entry.note.text() == "A percentage, to within 2 points"
    assert not slide.item_view.isVisible()
    user.click(user.panel.hide_picture)
    assert slide.item_view.isVisible()
    user.type_into(form["tolerance"], "-1")
    assert step_of(user).tolerance == 0.02
    user.document.history.setIndex(user.document.history.index() - 3)
    assert step_of(user).answer == "a"


@pytest.mark.parametrize(
    ("typed", "told"), [("43", "✓ Right:"), ("4/9", "✓ Right:"), ("42%", "✗ Not quite.")]
)
def test_a_class_types_its_answer_and_makes_no_throws(user, typed, told):
    edited(user, {**ASKING, "figure": SIX, "tolerance": 0.02}, {"text": "The end"})
    slide = presented(user)
    press(user, slide, "about\r")
    assert slide.asks and "about" in slide.story.entry.note.text()
    slide.story.entry.field.clear()
    press(user, slide, f"{typed}\r")
    response = slide.story.response.verdict.text()
    assert response.startswith(told) and response.endswith("44.4%") and slide.item_view.isVisible()
    assert len(user.document.scenario.beliefs["die"].observations) == 3
    press(user, slide, " ")
    assert slide.index == 1
    slide.close()


@pytest.mark.parametrize(("hides", "told"), [(True, "The answer is"), (False, "✗ Not quite. The answer is")])
def test_later_throws_judge_a_guess_but_not_an_answer_from_stated_data(user, hides, told):
    edited(user, {**ASKING, "figure": SIX, "hide_picture": hides})
    slide = presented(user)
    press(user, slide, "4/9\r")
    assert slide.story.response.verdict.text() == "✓ Right: 44.4%"
    user.document.edit("", [put(("beliefs", "die", "observations"), [6] * 4)])
    user.settle()
    assert slide.story.response.verdict.text().startswith(f"{told} 50")
    slide.close()


def test_a_slide_states_the_settings_of_its_hidden_page(user):
    view = {"page": "predict", "trials": 75}
    slide = edited(user, {**ASKING, "view": view, "figure": SIX.replace("6", "1")})
    assert "the next 75 trials" in slide.text.toPlainText()


def test_a_condition_follows_the_throws_and_a_reworded_choice(user):
    slide = edited(user, {**ASKING, "choices": ["likely", "not"], "answer": "not"})
    form = user.panel.form
    user.type_into(form.conditions[0], "{{sixes}} > 0.5")
    assert "no figure “sixes”" in user.panel.mistakes.text()
    form.conditions[0].setFocus()
    form.conditions[0].selectAll()
    user.pick(user.panel.quote, "the probability of “6”: 0.444")
    user.press(" > 0.5\r")
    user.type_into(form["choices"], "odds on, not")
    slide.answer(0)
    assert slide.story.response.verdict.text() == "✗ Not quite. The answer is “not”"
    user.document.edit("", [put(("beliefs", "die", "observations"), [6] * 5)])  # 6 / 11
    user.settle()
    assert slide.story.response.verdict.text() == "The answer is “odds on”"


def test_a_teacher_varies_a_variable_and_exports_everything(user, folder):
    user.open("your-turn")
    user.click(user.workspace.edit)
    user.document.adjust(step=2)
    user.settle()
    ranges = user.panel.own_data.range
    assert ranges.text() == "30 to 70"
    user.type_into(ranges, "cheap")
    user.type_into(ranges, "$100 to $1,000")
    assert user.document.scenario.lessons["lesson"].vary == {"rent": (100, 1000)}
    user.click(user.workspace.homework)
    dialog = user.dialog()
    user.accept(dialog)
    assert "no names" in dialog.problem.text()
    (names := folder / "class.csv").write_bytes(
        "Nr;Vorname;Nachname\r\n1;Bänch;Eins\r\n2;=1+1;<b>\r\n".encode("cp1252")
    )
    dialog.read(names)
    assert dialog.count.text() == "2 students: “Bänch Eins” and “=1+1 <b>”."
    user.accept(dialog)
    archive = zipfile.ZipFile(folder / "your-turn homework.zip")
    rows = key_of(archive)
    assert [row["Student"] for row in rows] == ["Bänch Eins", "=1+1 <b>"]
    assert {row["Step 4, choice"] for row in rows} == {"Stay home"}
    assert "Homework for =1+1 <b>" in text_of(archive.read(rows[1]["File"]))
    user.click(user.workspace.paper)
    user.click(user.dialog().key)
    user.accept(user.dialog())
    assert "The answer is 36.4%" in text_of((folder / "your-turn answer key.pdf").read_bytes())


def test_cancelled_homework_leaves_the_older_file(user, folder, monkeypatch, qtbot):
    (old := folder / "your-turn homework.zip").write_text("older")
    begun = threading.Event()

    def endless(publication):
        begun.set()
        while True:
            progress.checkpoint()
            threading.Event().wait(0.01)

    monkeypatch.setattr(homework, "pdf_of", endless)
    user.open("your-turn")
    user.click(user.workspace.homework)
    dialog = user.dialog()
    dialog.names.setPlainText("40")
    dialog.accept()
    qtbot.waitUntil(begun.is_set, timeout=30_000)
    user.window.findChildren(QProgressDialog)[-1].canceled.emit()
    user.settle()
    assert old.read_text() == "older"

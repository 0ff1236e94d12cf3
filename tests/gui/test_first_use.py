"""What someone meets who brings a form's export, a repair or a gamble to an empty scenario."""

import pytest

from tests.gui.test_data import open_data, previewed
from tests.gui.test_diagnosis import fill
from tests.gui.test_groups import HEADS, counts_of, stamp, table

FORM = "Id,Start time,Completion time,Email,Name,Which lab section are you in?"


def export(questions, answers):
    def row(i, heads):
        return f"{i},{stamp(i)},{stamp(i)},s{i}@example.org,s{i},{'Tue' if i % 2 else 'Thu'},{answers(heads)}"

    return table(f"{FORM},{questions}", row)


@pytest.mark.parametrize(
    ("question", "outcome", "tries"),
    [
        ("Out of your 25 spins, how many landed heads?", "heads", 25),
        ("Flip your coin 20 times. How many heads did you get? (Digits only)", "heads", 20),
        ("Q2: Number of heads (20 flips)", "heads", 20),
        ("Toss the tack 30 times and count how many times it lands point up", "point up", 30),
        ("No. of sixes in 1,000 rolls", "sixes", 1000),
        ("How many of the 50 seeds germinated?", "germinated", 50),
        ("How many heads (round 1 of 2) in 20 flips?", "heads", 20),
    ],
)
def test_a_question_is_read_among_its_instructions(user, question, outcome, tries):
    user.window.filing.new()
    dialog = open_data(user, text=export(f'"{question}"', str))
    assert previewed(dialog)["Times seen"][outcome] == sum(HEADS)
    assert dialog.cells.viewport().rect().contains(dialog.cells.roles[-1].geometry().center())
    user.accept(dialog)
    assert counts_of(user) == [[heads, tries - heads] for heads in HEADS]


@pytest.mark.parametrize(
    ("questions", "answers"),
    [
        ("How many red?,How many green?,How many blue?,How many sweets were in your bag?", "{},{},2,22"),
        ("How many red?,How many green?,How many blue?,Total number of sweets", "{},{},2,23"),
        ("Draw 22 times. How many red?,How many green?,How many blue?", "{},{},2"),
    ],
)
def test_a_total_is_not_one_more_outcome(user, questions, answers):
    user.window.filing.new()
    user.accept(open_data(user, text=export(questions, lambda red: answers.format(red, 20 - red))))
    assert counts_of(user) == [[red, 20 - red, 2] for red in HEADS]


def test_a_fault_is_offered_on_an_empty_scenario_and_keeps_the_typed_currency(user):
    user.click(user.window.gallery.new)
    user.click(user.workspace.beginnings.tiles["Find a fault"])
    dialog = user.dialog()
    assert dialog.height() >= dialog.heightForWidth(dialog.width())
    fill(user, dialog.faults, ("leak", "100%", "seal it", "$1,450"))
    user.type_into(dialog.payoff, "9000")
    user.accept(dialog)
    assert "worth $7,550" in user.verdict


def test_a_typed_currency_becomes_a_runs_unit_in_the_same_step(user):
    user.click(user.window.gallery.new)
    user.click(user.workspace.beginnings.tiles["Repeated gamble"])
    user.type_cell(user.panel.values, 0, 1, "$9")
    assert user.document.unit == "$"
    user.undo()
    assert user.document.unit == ""
    user.type_into(user.panel.form["start"], "$250")
    assert "from $250" in user.verdict


def test_a_count_whose_total_was_said_aloud_asks_for_it(user):
    user.window.filing.new()
    dialog = open_data(user, text=export("How many heads did you get?", str))
    assert "out of" in dialog.problem.text()
    user.type_into(dialog.tries, "20")
    user.accept(dialog)
    assert counts_of(user) == [[heads, 20 - heads] for heads in HEADS]


@pytest.mark.parametrize(
    ("questions", "answers"),
    [
        ("How many seeds did you plant?,How many germinated?", "20,{}".format),
        ("Number of parts inspected,Number of defects", "20,{}".format),
        (
            "Type your flips,Did you enjoy this?",
            lambda h: f"{'H' * h}{'T' * (20 - h)},{'Yes' if h % 2 else 'No'}",
        ),
    ],
)
def test_the_trials_are_told_from_the_other_answers(user, questions, answers):
    user.window.filing.new()
    user.accept(open_data(user, text=export(questions, answers)))
    assert counts_of(user) == [[heads, 20 - heads] for heads in HEADS]

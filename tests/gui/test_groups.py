"""Groups and comparisons in the real window."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from scipy import stats

from sodesk.scenario.edits import put
from sodesk.scenario.groups.compile import compile_group
from tests.core.group_reference import group_data
from tests.driver import CONTROL, LEFT, NONE, cells
from tests.gui.test_data import open_data, previewed

HEADS = np.random.default_rng(3).binomial(20, 0.5, 28).tolist()


def table(heading, row):
    return "\n".join([heading, *(row(i + 1, heads) for i, heads in enumerate(HEADS))])


def stamp(i):
    return f"2024/03/05 9:{i // 2 + 10}:07 AM"


def counts_of(user):
    return compile_group(user.document.scenario, user.document.name).counts.tolist()


def start(user, counts):
    user.window.filing.new()
    data = group_data(counts)
    user.document.edit("", [put((section,), data[section]) for section in ("beliefs", "groups")], "groups.g")
    user.settle()


def listed(user):
    return [row.text for row in user.window.scenario_view.outline.rows if row.address]


def test_a_forms_export_of_28_students_gives_the_pooled_verdict(user, tmp_path):
    heading = '"Timestamp","Your name","How many heads did you get?","How many tails did you get?","Comments"'
    path = tmp_path / "Coins.csv"
    path.write_text(
        table(heading, lambda i, heads: f'"{stamp(i)}","student {i}","{heads}","{20 - heads}",""')
    )
    user.window.add_data(path)
    dialog = user.dialog()
    user.settle()
    assert previewed(dialog) == {"Times seen": {"heads": sum(HEADS), "tails": 560 - sum(HEADS)}}
    assert "28 members" in dialog.notices.text()
    user.accept(dialog)
    pooled = stats.beta(sum(HEADS) + 1, 561 - sum(HEADS))
    headline, detail = user.verdict.split("\n")
    assert (
        headline
        == f"The 28 members of “Coins” look alike: pooled, the probability of “heads” is {pooled.mean():.1%}."
    )
    assert f"{pooled.ppf(0.025):.1%} to {pooled.ppf(0.975):.1%}" in detail
    assert {f"student {i + 1}" for i in range(28)} <= set(user.page.canvas.texts())
    assert listed(user) == ["Coins"]
    user.undo()
    assert not user.document.scenario.beliefs


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (table("student,heads,tails", lambda i, h: f"{i},{h},{20 - h}"), "student 1"),
        (table("Timestamp,How many heads in 20 flips?", lambda i, h: f"{stamp(i)},{h}"), "member 1"),
        (
            table("Timestamp,Your counts [up],Your counts [down]", lambda i, h: f"{stamp(i)},{h},{20 - h}"),
            "member 1",
        ),
        (
            table(
                "ID,Start time,Completion time,Email,Name,Number of sixes,How many times did you roll?",
                lambda i, h: f"{i},{stamp(i)},{stamp(i + 1)},anonymous,,{h},20",
            ),
            "member 1",
        ),
        (
            table(
                "Timestamp,Email Address,Your flips",
                lambda i, h: f"{stamp(i)},s{i}@example.org,{'H' * h}{'T' * (20 - h)}",
            ),
            "s1@example.org",
        ),
        (
            table(
                "Timestamp,Bench,Result",
                lambda i, h: "\n".join(f"{stamp(i)},b{i},{'heads' if n < h else 'tails'}" for n in range(20)),
            ),
            "b1",
        ),
        (
            table(
                "Timestamp,Name,Heads,Tails",
                lambda i, h: f"{stamp(i)},{f's{i}' if i > 1 else ''},{h},{20 - h}",
            ),
            "no name",
        ),
        (
            table(
                "Timestamp,Name,Age,How many times did your tack land point up?,How many landed on the side?,Why?",
                lambda i, h: f"{stamp(i)},s{i},{18 + i % 3},{h},{20 - h},{'' if i % 9 else 'it bounced'}",
            ),
            "s1",
        ),
        (
            table(
                "Timestamp,Name,Point up,Point down,Any comments?",
                lambda i, h: f"{stamp(i)},s{i},{h},{20 - h},{'' if i % 9 else 'it bounced'}",
            ),
            "s1",
        ),
    ],
    ids=[
        "numbered",
        "total in the question",
        "grid",
        "no names",
        "runs",
        "a row a flip",
        "one name left blank",
        "other questions",
        "comments",
    ],
)
def test_each_shape_of_a_class_table_becomes_one_group(user, text, first):
    user.window.filing.new()
    user.accept(open_data(user, text=text))
    assert user.document.section == "groups"
    assert user.document.scenario.groups[user.document.name].members[0] == first
    assert counts_of(user) == [[heads, 20 - heads] for heads in HEADS]


def test_a_further_table_adds_to_the_members_and_brings_new_ones(user):
    start(user, [[1, 2], [3, 4]])
    user.accept(open_data(user, text="name,roll\nm2,1\nm9,2\nm2,2"))
    assert counts_of(user) == [[1, 2], [4, 5], [0, 1]]
    dialog = open_data(user, text="1 2 2 1")
    assert "whose" in dialog.problem.text()
    dialog.reject()


def test_a_clicked_member_is_observed_and_helped(user):
    start(user, [[10, 10]] * 6 + [[0, 0]])
    canvas = user.turn_to("helped").canvas
    QTest.mouseClick(canvas, LEFT, NONE, canvas.point_of(0.5, -6.5))
    user.press("111")
    assert counts_of(user)[6] == [3, 0]
    assert "for “m7” is 5" in user.verdict and "3 of 3 would give 80%" in user.verdict
    assert user.hover(canvas, 0.5, -0.5).startswith("m1: 10 of 20")


def test_a_new_one_starts_from_the_group(user):
    start(user, [[30, 10], [28, 12], [33, 7], [29, 11]])
    view = user.turn_to("new-one")
    mean = user.workspace.shown.figures["the probability of “1”"]
    user.click(view.make)
    assert user.document.path == ("beliefs", "one like g")
    assert user.workspace.shown.figures["the probability of “1”"] == pytest.approx(mean, abs=1e-4)


def test_members_are_grouped_added_renamed_and_removed(user):
    start(user, [[1, 2], [3, 4], [5, 6]])
    user.keys("<Ctrl+Delete>")
    assert listed(user) == ["m1", "m2", "m3"]
    user.select("m1")
    user.select("m3", CONTROL)
    user.keys("<Ctrl+G>")
    assert listed(user) == ["m2", "group"]
    panel = user.panel
    user.pick(panel.add, "m2")
    user.pick(panel.add, "A new member")
    user.type_cell(panel.members, 0, 0, "first")
    user.type_cell(panel.outcomes, 1, 0, "two")
    assert cells(panel.members) == [["first", "3"], ["m3", "11"], ["m2", "7"], ["m4", "0"]]
    assert {belief.outcomes for belief in user.document.scenario.beliefs.values()} == {("1", "two")}
    user.click(panel.remove)
    assert counts_of(user) == [[5, 6], [3, 4], [0, 0]] and "first" in listed(user)


def test_a_group_can_begin_empty(user):
    user.window.commands["new group"].trigger()
    dialog = user.dialog()
    user.type_into(dialog.size_of.field, "12")
    user.type_into(dialog.outcomes, "up, down, side")
    user.accept(dialog)
    assert counts_of(user) == [[0, 0, 0]] * 12
    assert user.verdict.startswith("Observe at least two")


def test_unlike_members_get_a_message_in_place_and_lose_nothing(user):
    start(user, [[1, 2], [3, 4], [5, 6]])
    user.select("m2")
    user.click(user.panel.add)
    user.select("g")
    assert '"m2" has "other"' in user.workspace.fault.text()
    user.panel.members.setCurrentCell(1, 0)
    user.click(user.panel.remove)
    assert counts_of(user) == [[1, 2], [5, 6]] and not user.workspace.fault.isVisible()
    assert user.document.scenario.beliefs["m2"].observations


def tick(user, ticks, index):
    QTest.mouseClick(ticks.viewport(), LEFT, NONE, ticks.visualItemRect(ticks.item(index)).center())
    user.settle()


def test_a_comparison_follows_its_controls(user):
    start(user, [[50, 10, 10], [10, 50, 10], [10, 10, 70]])
    user.select("m1")
    view = user.turn_to("Compare")
    assert user.verdict.startswith("Of the 3, “m1” has the highest probability of “1”")
    tick(user, view.outcomes, 1)
    user.choose(view.direction, "the lowest")
    assert user.verdict.startswith("Of the 3, “m3” has the lowest probability of “1” or “2”")
    tick(user, view.rivals, 1)
    assert user.verdict.startswith("It is not yet clear whether “m1” or “m2”")
    user.choose(view.measure, "average outcome")
    assert user.verdict.startswith("“m1” has a lower average outcome than “m2”")


def test_a_word_among_a_forms_counts_is_reported(user):
    user.window.filing.new()
    heading = "Timestamp,How many heads?,How many tails?"
    dialog = open_data(
        user, text=table(heading, lambda i, h: f"{stamp(i)},{'about 7' if i == 3 else h},{20 - h}")
    )
    assert "row 4" in dialog.problem.text() and "about 7" in dialog.problem.text()
    dialog.reject()


@pytest.mark.parametrize("answers", [",9", "20,29"])
def test_a_slip_in_one_answer_is_reported_and_the_columns_keep_their_roles(user, answers):
    user.window.filing.new()
    heading = "Timestamp,Name,How many flips did you do?,How many were heads?"
    text = table(heading, lambda i, h: f"{stamp(i)},s{i},{answers if i == 3 else f'20,{h}'}")
    dialog = open_data(user, text=text)
    assert "row 4" in dialog.problem.text()
    assert "more than the total" in dialog.problem.text()
    dialog.reject()


def test_the_overview_offers_a_group(user):
    start(user, [[1, 2], [3, 4]])
    user.document.select("")
    user.settle()
    user.click(user.workspace.add.buttons["Group"])
    user.accept(user.dialog())
    assert len(user.document.scenario.groups) == 2

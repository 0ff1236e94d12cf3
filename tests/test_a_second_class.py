"""A class's questions, and sheets that can be answered from themselves."""

import re

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from sodesk.files.roster import typed_names
from sodesk.pages.lessons.homework import Homework
from sodesk.pages.lessons.slides import slide_of, steps_of
from sodesk.publish.blocks import Paragraph, Publication, Room, Together
from sodesk.publish.handout import handout_pdf, step_blocks
from sodesk.publish.pdf.document import _strips, pdf_of
from sodesk.publish.pdf.strips import paginated
from tests.test_a_class import ALIKE, HEADS, classroom, question_of
from tests.test_homework import ASKING, text_of

pytestmark = pytest.mark.usefixtures("prepared")
BET = {"show": "trees.bet", "question": "Worth?", "figure": "{{the expected value of “play”}}"}


def with_bet(chance, *, variables=None, amounts=None, **keys):
    choose = {"decision": [{"label": "play", "value": "-stake", "to": "toss"}, {"label": "pass"}]}
    tree = {"root": "choose", "unit": "$", "nodes": {"choose": choose, "toss": chance}, **keys}
    return classroom(
        BET, trees={"bet": tree}, variables={"stake": 2, **(variables or {})}, amounts=amounts or {}
    )


def sheet_of(version):
    return text_of(pdf_of(Publication("", "", list(step_blocks(version.tasks)))))


def test_a_bet_can_be_worked_out_from_the_words_of_each_sheet():
    scenario = with_bet(
        {"belief": "student 3", "chance": [{"label": "heads", "value": 5}, {"label": "tails"}]}
    )
    assert "you choose “play” (payoff -$2) or “pass”" in text_of(handout_pdf(scenario, "l"))
    assert f"{HEADS[2]} × “heads”" in question_of(scenario)
    scenario = sodesk.from_dict(
        scenario.model_dump(exclude_unset=True)
        | {"lessons": {"l": {"steps": [BET], "vary": {"stake": [1, 9]}}}}
    )
    for version in Homework.of(scenario, "l", 1).versions("abc"):
        sheet = " ".join(sheet_of(version).split())
        stake, _, prize, _ = map(float, re.findall(r"payoff -?\$(\d+)", sheet))
        heads, tails = map(int, re.findall(r"(\d+) ×", sheet))
        weight = int(re.search(r"a weight of (\d+) on each", sheet)[1])
        worked = prize * (heads + weight) / (heads + tails + 2 * weight) - stake
        assert version.tasks[0].slide.question.figure.value == pytest.approx(worked)
        assert "student" not in sheet


def test_a_tree_is_told_with_its_probabilities_its_goal_and_its_amounts():
    branches = [{"label": "six", "p": "1/6", "value": "2 * stake"}, {"label": "other", "p": "#"}]
    text = question_of(with_bet({"chance": branches}, rule="min-expected", start=10))
    assert (
        "After “play”, chance gives “six” (probability 1/6, cost $4) or “other” (otherwise, cost $0)." in text
    )
    assert "Starting total: $10." in text and "the lowest expected cost" in text
    branches[0]["value"] = "prize ** 2"
    text = question_of(
        with_bet({"chance": branches}, amounts={"prize": {"family": "normal", "mean": 3, "sd": 1}})
    )
    assert "payoff prize ** 2" in text and "mean 3, standard deviation 1" in text and "stake = 2" in text


def test_a_prior_is_stated_even_where_the_question_quotes_the_counts():
    step = {
        **ASKING,
        "question": "It was {{the count of “heads”}} in {{observations}}. How likely?",
        "edits": [{"at": ["beliefs", "coin", "prior"], "value": [3, 5]}],
    }
    assert question_of(classroom(step)).startswith("The prior of “coin” has the weights 3 and 5.")


@pytest.mark.parametrize("keys", [{}, {"hide_picture": False}, {"view": {"member": "student 9"}}])
def test_homework_names_only_the_members_that_the_lesson_speaks_of(keys):
    step = {**ALIKE, "question": "Student 2 thinks so. Alike?", **keys}
    (version,) = Homework.of(classroom(step, {**ASKING, "show": "beliefs.student 7"}), "l", 1).versions("a")
    assert set(re.findall(r"student\s+(\d+)", sheet_of(version))) == {"2"}
    assert len(version.data[0]) == 1 and "member 27:" in version.data[0][0]


def test_the_only_choice_without_a_condition_is_right_when_no_other_is():
    step = {key: value for key, value in ALIKE.items() if key != "answer"}
    for heads, answer in [(HEADS, 1), ([4, 20] * 14, 0)]:
        assert slide_of(steps_of(classroom(step, heads=heads), "l")[0]).question.answer == answer


def test_a_group_is_tested_for_fairness_on_its_pooled_counts():
    page = sodesk.evaluate(classroom()).page("groups.class", "fair")
    heads = sum(HEADS)
    factor = np.exp(special.betaln(heads + 1, 701 - heads) + 700 * np.log(2))
    assert 1 < factor < 3 and page.headline.endswith(
        "“heads” comes up too seldom, but the case is not closed."
    )
    assert page.figures["the Bayes factor"] == pytest.approx(factor)
    assert page.figures["the p-value"] == pytest.approx(stats.binomtest(heads, 700).pvalue)


def test_members_that_cancel_out_are_not_called_fair():
    page = sodesk.evaluate(classroom(heads=[5, 20] * 14)).page("groups.class", "fair")
    assert page.headline == "The members of “class” differ, so they are not all fair."


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Timestamp,Your name\n9:01,student 1\n9:02,student 2\n9:03,Student 1 ", 2),
        ("ID,Start time,Email,Name\n1,9:01,a@x.example,student 1\n2,9:02,a@x.example,student 1", 1),
        ("Timestamp,Email,Name\n9:01,a@x.example,student 1\n9:02,b@x.example,student 1", 2),
        ("Name,Class\nstudent 1,a\nstudent 1,b", 2),
    ],
)
def test_a_second_answer_gets_no_sheet_but_a_namesake_does(text, count):
    assert len(typed_names(text)) == count


@pytest.mark.parametrize("lines", range(20, 34, 2))
def test_a_title_is_never_alone_on_its_page(lines):
    blocks = [Together([Paragraph("Why?"), Room("Your working", lines), Room("Your answer", 1)])]
    assert len(paginated(_strips(Publication("Title", "Homework", blocks)))[0]) > 2

"""A class's own data, from a form's export to its handout and homework."""

import re

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from sodesk.files.roster import typed_names
from sodesk.files.tables import Request, Sheet, count_trials
from sodesk.pages.lessons.homework import Homework
from sodesk.pages.lessons.slides import slide_of, steps_of
from sodesk.pages.lessons.texts import quotable
from sodesk.publish.handout import handout_pdf
from sodesk.publish.web.document import lesson_web_page
from sodesk.scenario.edits import apply
from sodesk.scenario.groups import edits as group_edits
from tests.test_homework import ASKING, text_of

pytestmark = pytest.mark.usefixtures("prepared")
HEADS = np.random.default_rng(4).binomial(25, 0.4, 28).tolist()
STUDENTS = [f"student {i + 1}" for i in range(28)]
ALIKE = {
    "show": "groups.class",
    "question": "Alike?",
    "choices": ["no", "yes"],
    "answer": "yes",
    "answer_if": {"no": "{{the Bayes factor for a difference}} > 3"},
}


def coin(heads, trials=25):
    return {"outcomes": ["heads", "tails"], "observations": [{"heads": heads, "tails": trials - heads}]}


def classroom(*steps, heads=HEADS, **sections):
    beliefs = dict(zip(STUDENTS, map(coin, heads), strict=True)) | {"coin": coin(14, 20), "new": coin(9, 20)}
    lessons = {"l": {"steps": list(steps)}}
    groups = {"class": {"members": STUDENTS}}
    return sodesk.from_dict(
        {"format": 1, "beliefs": beliefs, "groups": groups, "lessons": lessons, **sections}
    )


def question_of(scenario):
    return str(slide_of(steps_of(scenario, "l")[0]).question.text)


def notices(*more_rows, **options):
    rows = [f"s{i}@school.example,{STUDENTS[i]},{k},{25 - k}" for i, k in enumerate(HEADS)]
    sheet = Sheet.of_text("form", "form", "\n".join(["Email,Your name,heads,tails", *rows, *more_rows]))
    return count_trials(sheet, Request(counts=["heads", "tails"], **options)).notices


@pytest.mark.parametrize("by", [None, "Your name"])
def test_a_second_answer_is_pointed_out_by_its_name_or_its_address(by):
    assert notices(by=by) == []
    (notice,) = notices("s3@school.example,Student 4 ,9,16", "s0@school.example,stud. 1,9,16", by=by)
    assert '"student 4" (rows 5, 30), "s0@school.example" (rows 2, 31);' in notice
    assert notices("s3@school.example,student 4,9,16", by=by, ticks={4: False}) == [
        "left out row 5: unticked"
    ]


def test_a_table_with_several_rows_for_everyone_has_no_second_answers():
    assert notices(*(f"s{i}@school.example,{STUDENTS[i]},9,16" for i in range(28))) == []


def test_a_row_whose_total_is_unlike_the_others_is_pointed_out():
    assert "most rows have 25 trials, but row 30 has 115, row 31 has 9;" in notices(",a,99,16", ",b,9,")[0]
    assert notices(*(f"o{i}@school.example,other {i},9,{i}" for i in range(14))) == []


def test_a_later_table_finds_members_whose_names_were_told_apart():
    scenario = classroom()
    throws = {name: ["1"] for name in STUDENTS}
    scenario = apply(scenario, group_edits.create_from_data(scenario, "dice", ["1", "2"], throws))
    later = group_edits.add_data(scenario, "dice", ["1", "2"], {"Student 3": ["2"]}, are_named=True)
    scenario = apply(scenario, later)
    assert len(scenario.groups["dice"].members) == 28
    assert scenario.beliefs["student 3 (2)"].observations == ("1", "2")


@pytest.mark.parametrize("heading", ["Your name", "What is your name?", "Please enter your full name *"])
def test_names_are_found_under_a_forms_question(heading):
    export = (
        f"Timestamp,Username,{heading}\n9:01,s1@school.example,student 1\n9:02,s2@school.example,student 2"
    )
    assert typed_names(export) == STUDENTS[:2]


def test_a_belief_is_compared_with_its_peers_and_homework_draws_only_those():
    step = {**ASKING, "view": {"page": "compare"}, "figure": "{{the difference for “new”}}"}
    scenario = classroom(step)
    results = sodesk.evaluate(scenario)
    for name, rival in [("coin", "new"), ("student 2", "student 1")]:
        (table,) = results.page(f"beliefs.{name}", "compare").tables.values()
        assert [row[0] for row in table.rows] == [name, rival]
    (version,) = Homework.of(scenario, "l", 1).versions("a")
    assert [re.search("“(.*?)”", line)[1] for line in version.data[0]] == ["coin", "new"]


def test_a_question_without_its_picture_states_its_data_wherever_it_is_asked():
    scenario = classroom(ASKING, ALIKE)
    for text in (text_of(handout_pdf(scenario, "l")), lesson_web_page(scenario, "l").decode()):
        assert "20 observations of “coin”: 14 × “heads”, 6 × “tails”." in text
        assert f"student 1: {HEADS[0]} of 25;" in text
    (version,) = Homework.of(scenario, "l", 1).versions("a")
    assert not any(re.search("×| of 25", str(task.slide.question.text)) for task in version.tasks)


def test_measurements_are_stated_by_their_values():
    amounts = {
        "mass": {"family": "normal", "mean": 10, "sd": 2, "noise": 1, "observations": [9.5, "2 * 5.5"]}
    }
    step = {"show": "amounts.mass", "question": "Mean?", "figure": "{{the mean}}"}
    assert question_of(classroom(step, amounts=amounts)).startswith("Measurements of “mass”: 9.5; 11.")


@pytest.mark.parametrize(
    "keys",
    [
        {"hide_picture": False},
        {"question": "It was {{the count of “heads”}} in {{observations}}. How likely?"},
        {"figure": "{{the count of “heads”}}"},
    ],
)
def test_data_that_are_shown_quoted_or_asked_for_are_not_stated(keys):
    assert "observations of" not in question_of(classroom({**ASKING, **keys}))


def test_a_bayes_factor_is_quoted_as_a_factor_and_never_as_a_percentage():
    results = sodesk.evaluate(classroom())
    fair = {each.quote for each in quotable(results.page("beliefs.new", "fair"))}
    assert {"{{the Bayes factor}}", "{{the p-value|%}}"} <= fair and "{{the Bayes factor|%}}" not in fair
    mean = (np.arange(50)[:, None] + 0.5) / 100 + 0.15
    k = 1000 / (np.arange(1000) + 0.5) - 1
    a = k * mean
    logs = sum(special.betaln(a + x, k - a + 25 - x) - special.betaln(a, k - a) for x in HEADS)
    expected = np.exp(logs - special.betaln(sum(HEADS) + 1, 701 - sum(HEADS))).mean() / 2
    figures = results.page("groups.class", "alike").all_figures
    assert figures["the Bayes factor for a difference"] == pytest.approx(expected, rel=0.01)
    assert figures["the log Bayes factor for a difference"] == pytest.approx(np.log(expected), abs=0.01)


@pytest.mark.parametrize("heads", [HEADS, [4, 20] * 14], ids=["alike", "different"])
def test_a_students_own_group_scatters_about_as_much_as_the_lessons(heads):
    def scatter(counts):
        return stats.chi2_contingency([counts, 25 - np.array(counts)]).statistic

    versions = Homework.of(classroom(ALIKE, heads=heads), "l", 1).versions("abcdefghijkl")
    drawn = [list(map(int, re.findall(r"(\d+) of 25", each.data[0][0]))) for each in versions]
    assert np.mean([scatter(counts) for counts in drawn]) == pytest.approx(scatter(heads), rel=0.6)

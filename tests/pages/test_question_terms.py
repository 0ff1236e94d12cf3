"""A question that hides its picture states all that its answer depends on."""

import re

import numpy as np
import pytest
from scipy import stats

from sodesk.pages.beliefs import how_many
from sodesk.pages.lessons.homework import Homework
from sodesk.pages.lessons.slides import slide_of, steps_of
from sodesk.scenario.edits import apply, rename_item
from sodesk.scenario.lessons.renames import with_renames_followed
from sodesk.scenario.models import Scenario

NEEDED = "{{the observations still needed}}"


def scenario_with(**step):
    def penny(heads, tails):
        return {"outcomes": ["heads", "tails"], "observations": [{"heads": heads}, {"tails": tails}]}

    return Scenario.of(
        {
            "format": 1,
            "beliefs": {"old": penny(194, 311), "new": penny(323, 344)},
            "groups": {"pennies": {"members": ["old", "new"]}},
            "lessons": {"talk": {"steps": [{"show": "beliefs.old", "question": "Well?", **step}]}},
        }
    )


def question_of(scenario):
    return slide_of(steps_of(scenario, "talk")[0]).question


def test_a_sample_size_can_be_found_from_a_students_sheet_alone():
    homework = Homework.of(scenario_with(view={"page": "how-many"}, figure=NEEDED), "talk", 1)
    for version in homework.versions(["student 1", "student 2"]):
        task = version.tasks[0]
        heads, tails = map(int, re.findall(r"(\d+) ×", task.data[0]))
        text = str(task.slide.question.text)
        points, percent = re.search(r"at most (\d+) points wide, with a chance of (\d+)%", text).groups()
        assert "rounded up to two significant digits" in text
        needed = int(task.slide.question.figure.value)
        chances = []
        for more in (needed - 10 ** (len(str(needed - 1)) - 2), needed):
            counts = np.arange(more + 1)
            low, high = stats.beta(heads + 1 + counts, tails + 1 + more - counts).interval(0.95)
            weights = stats.betabinom(more, heads + 1, tails + 1).pmf(counts)
            chances.append(weights[high - low <= int(points) / 100].sum())
        assert chances[0] < int(percent) / 100 <= chances[1]


@pytest.mark.parametrize(
    ("view", "figure", "stated"),
    [
        ({"page": "how-many", "aim": "evidence", "factor": 30}, NEEDED, "a Bayes factor of 30 to 1"),
        ({"page": "predict", "trials": 75}, "{{the expected count of “heads”}}", "the next 75 trials"),
        ({"page": "timeline", "entry": 1}, "{{the probability of “heads”}}", "the first 194 observations"),
        (
            {"page": "compare", "lowest": True, "event": ["tails"]},
            "{{the chance that “new” is best}}",
            "the lowest probability of “tails”",
        ),
    ],
)
def test_the_pages_settings_are_stated_in_place_of_its_picture(view, figure, stated):
    assert stated in str(question_of(scenario_with(view=view, figure=figure)).text)
    assert stated not in str(question_of(scenario_with(view=view, figure=figure, hide_picture=False)).text)


@pytest.mark.parametrize(("page", "lists_members"), [("fair", False), ("alike", True)])
def test_a_groups_counts_are_added_up(page, lists_members):
    scenario = scenario_with(show="groups.pennies", view={"page": page}, figure="{{observations}}")
    text = str(question_of(scenario).text)
    assert "517 × “heads”, 655 × “tails”" in text
    assert ("old: 194 of 505" in text) == lists_members


def test_straight_quotation_marks_name_a_figure_and_follow_a_rename():
    before = scenario_with(
        view={"page": "compare"},
        choices=["the first", "the second"],
        answer_if={"the second": '{{the difference for "new"}} > 0'},
        why='{{the difference for "new"|%}}',
    )
    after = with_renames_followed(before, apply(before, rename_item(before, "beliefs", "new", "shiny")))
    for question in map(question_of, (before, after)):
        assert question.answer == 1
        assert str(question.why) == f"{324 / 669 - 195 / 507:.2%}"


@pytest.mark.parametrize(("name", "side"), [("old", "that it is not fair."), ("new", "that it is fair.")])
def test_evidence_that_is_in_says_which_way_it_points(name, side):
    page = how_many.make(scenario_with(), name, how_many.HowManySettings(aim="evidence"))
    assert page.headline == f"“{name}” already has evidence of 10 to 1 {side}"

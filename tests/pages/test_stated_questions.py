"""A sheet says what its figures mean, and no more of the data than they need."""

import re

import pytest
from scipy import special, stats

from sodesk.pages.beliefs import timeline
from sodesk.pages.lessons.answers import asked_figure
from sodesk.pages.lessons.homework import Homework
from sodesk.pages.lessons.slides import steps_of
from sodesk.pages.page import Page
from sodesk.scenario.edits import apply, put
from sodesk.scenario.lessons.steps import add_step
from sodesk.scenario.models import LessonStep, Scenario
from sodesk.scenario.view import ViewState
from tests.pages.test_question_terms import question_of, scenario_with

POOLED = "{{the pooled probability of “heads”}}"


def own_tasks(scenario):
    (version,) = Homework.of(scenario, "talk", 1).versions(["student 1"])
    return version.tasks


def test_a_bayes_factor_can_be_found_from_the_sheet_the_right_way_up():
    (task,) = own_tasks(scenario_with(view={"page": "fair"}, figure="{{the Bayes factor}}"))
    heads, tails = map(int, re.findall(r"(\d+) ×", task.data[0]))
    question = task.slide.question
    assert "under the prior, divided by that if it is fair" in str(question.text)
    assert question.is_right(special.beta(heads + 1, tails + 1) / 0.5 ** (heads + tails))


@pytest.mark.parametrize(
    ("page", "figure", "is_defined"),
    [
        ("fair", "{{the Bayes factor}}", True),
        ("fair", "{{the p-value}}", False),
        ("alike", "{{the Bayes factor for a difference}}", True),
        ("alike", POOLED, False),
    ],
)
def test_a_bayes_factor_is_defined_only_where_it_is_asked_for(page, figure, is_defined):
    question = question_of(scenario_with(show="groups.pennies", view={"page": page}, figure=figure))
    assert ("divided by" in str(question.text)) == is_defined


@pytest.mark.parametrize("page", ["alike", "pooled"])
def test_a_question_on_the_pool_gives_only_the_totals(page):
    scenario = scenario_with(show="groups.pennies", view={"page": page}, figure=POOLED)
    assert "each member" not in str(question_of(scenario).text)
    (task,) = own_tasks(scenario)
    heads, tails = map(int, re.findall(r"(\d+) ×", task.data[0]))
    assert "each member" not in task.data[0]
    assert task.slide.question.figure.value == pytest.approx((heads + 1) / (heads + tails + 2))


def test_a_range_on_calculus_can_be_found_from_the_sheet():
    view = {"page": "calculus", "chosen": [1], "range": [0.6, 0.65]}
    (task,) = own_tasks(scenario_with(view=view, figure="{{the probability of the range from 60% to 65%}}"))
    heads, tails = map(int, re.findall(r"(\d+) ×", task.data[0]))
    question = task.slide.question
    assert "The event is “tails”" in str(question.text) and "from 60% to 65%" in str(question.text)
    posterior = stats.beta(tails + 1, heads + 1)
    assert question.figure.value == pytest.approx(posterior.cdf(0.65) - posterior.cdf(0.6))


def test_the_second_belief_of_calculus_is_stated_though_it_was_never_picked():
    view = {"page": "calculus", "mode": "Two expectations", "operation": "difference"}
    text = str(question_of(scenario_with(view=view, figure="{{the mean of the difference}}")).text)
    assert "323 × “heads”" in text and "X minus Y" in text
    assert "Y is the probability of “heads” in “new”" in text


def test_each_group_numbers_its_members_from_one():
    scenario = scenario_with(show="groups.pennies", figure="{{the spread}}")
    step = scenario.lessons["talk"].steps[0]
    edits = [put(("beliefs", f"{name} dime"), belief) for name, belief in scenario.beliefs.items()]
    edits.append(put(("groups", "dimes"), {"members": ["old dime", "new dime"]}))
    edits.append(put(("lessons", "talk", "steps"), [step, step.model_copy(update={"show": "groups.dimes"})]))
    names = [re.findall(r"member (\w+):", task.data[0]) for task in own_tasks(apply(scenario, edits))]
    assert names == [["1", "2"], ["B1", "B2"]]


@pytest.mark.parametrize(
    ("heads", "said"),
    [([25, 24], "no sign of a change"), ([18, 31], "a hint of a change"), ([10, 40], "look changed")],
)
def test_over_time_answers_whether_it_has_changed(heads, said):
    batches = [{"heads": count, "tails": 50 - count} for count in heads]
    coin = {"outcomes": ["heads", "tails"], "observations": batches}
    scenario = Scenario.of({"format": 1, "beliefs": {"coin": coin}})
    assert said in timeline.make(scenario, "coin", timeline.TimelineSettings()).remarks["change"]


def test_a_tally_says_nothing_of_a_change():
    assert not timeline.make(scenario_with(), "old", timeline.TimelineSettings()).remarks


def test_a_step_does_not_keep_a_trees_selection():
    nodes = {
        "choose": {"decision": [{"label": "play", "to": "toss"}, {"label": "pass"}]},
        "toss": {"chance": [{"label": "win", "p": 0.5, "value": 3}, {"label": "lose", "p": 0.5}]},
    }
    scenario = Scenario.of({"format": 1, "trees": {"bet": {"root": "choose", "nodes": nodes}}})
    view = ViewState(selected="trees.bet", items={"trees.bet": {"at": "0/1", "names": True}})
    (step,) = steps_of(apply(scenario, add_step(scenario, "talk", view, "Look.")), "talk")
    assert "at" not in step.subject.view.settings
    assert list(step.model.view["opened"]) == ["0"] and step.model.view["names"]


@pytest.mark.parametrize(
    ("page", "figure"),
    [
        ("alike", "the pooled probability of “6”"),
        ("pooled", "the pooled probability of “6”"),
        ("Each member", "the probability of “6” for “red” alone"),
        ("new-one", "the probability of “6”"),
    ],
)
def test_a_groups_question_keeps_its_answer_when_another_face_takes_the_lead(page, figure):
    die = {"outcomes": list("123456"), "observations": [dict.fromkeys("23456", 100) | {"1": 130}]}
    step = {"show": "groups.dice", "view": {"page": page}, "question": "Well?", "figure": f"{{{{{figure}}}}}"}
    scenario = Scenario.of(
        {
            "format": 1,
            "beliefs": {"red": die, "blue": die},
            "groups": {"dice": {"members": ["red", "blue"]}},
            "lessons": {"talk": {"steps": [step]}},
        }
    )
    assert question_of(scenario).figure.value == pytest.approx(100 / 630, abs=0.005)


def test_homework_on_calculus_with_no_range_gives_everyone_the_lessons():
    view = {"page": "calculus"}
    page = steps_of(scenario_with(view=view, figure=""), "talk")[0].subject.page()
    (name,) = (name for name in page.figures if "range" in name)
    homework = Homework.of(scenario_with(view=view, figure="{{" + name + "}}"), "talk", 1)
    for version in homework.versions([f"student {i}" for i in range(12)]):
        (task,) = version.tasks
        heads, tails = map(int, re.findall(r"(\d+) ×", task.data[0]))
        below, up_to = stats.beta(heads + 1, tails + 1).cdf(page.range)
        assert task.slide.question.figure.value == pytest.approx(up_to - below)


@pytest.mark.parametrize(
    ("name", "value", "tolerance", "ends"),
    [
        ("the probability of “heads”", 0.998, None, (0.993, 1)),
        ("the chance of getting there", 1 + 1e-11, None, (0.995, 1)),
        ("the pooled probability of “heads”", 0.01, 0.02, (0, 0.03)),
        ("the upper 95% limit for “heads”", 0.99, 0.02, (0.97, 1)),
        ("the lower 95% limit of the difference for “new”", 0.01, 0.02, (-0.01, 0.03)),
        ("the Bayes factor", 0.99, 0.02, (0.97, 1.01)),
    ],
)
def test_only_the_range_accepted_for_a_probability_stops_at_0_and_1(name, value, tolerance, ends):
    step = LessonStep(question="?", figure="{{" + name + "|%}}", tolerance=tolerance)
    figure = asked_figure(step, Page(verdict="", figures={name: value}))
    assert (figure.low, figure.high) == pytest.approx(ends)

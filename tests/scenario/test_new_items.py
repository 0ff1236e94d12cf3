"""A new item uses what is already there."""

import math

import pytest

import sodesk
from sodesk.scenario.edits import apply
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs import edits as runs
from sodesk.scenario.trees import edits as trees
from sodesk.scenario.uses import used_by

COIN = {"outcomes": ["heads", "tails"]}
SURE_LOSS = {"outcomes": ["win", "lose"], "known": [0, 1], "values": [30, -20]}


def with_new(kind, scenario=None, **sections):
    scenario = scenario or Scenario.of(sections)
    return apply(scenario, kind.create(scenario)[1])


def test_a_run_takes_the_newest_beliefs_and_utility():
    utilities = {"old": {"curve": "x"}, "new": {"curve": "2 * x"}}
    scenario = with_new(runs, beliefs=dict.fromkeys("abc", COIN), utilities=utilities)
    assert set(used_by(scenario, "runs", "run")) == {("beliefs", "b"), ("beliefs", "c"), ("utilities", "new")}
    assert scenario.runs["run"].start == 0


def test_a_run_starts_where_its_utility_is_defined():
    scenario = with_new(runs, beliefs={"bet": SURE_LOSS}, utilities={"log": {"curve": "log(x)"}})
    assert scenario.runs["run"].start == 6000
    figures = sodesk.evaluate(scenario).page("runs.run", "outcome").figures
    assert pytest.approx(math.log(4000)) in [getattr(each, "value", each) for each in figures.values()]


def test_a_run_leaves_a_utility_that_is_at_fault():
    assert with_new(runs, utilities={"bad": {"curve": "x +"}}).runs["run"].utility is None


def test_a_tree_draws_from_the_belief_just_made_and_the_next_tree_does_not():
    scenario = with_new(trees, beliefs={"bet": SURE_LOSS}, runs={"run": {"unit": "€"}})
    assert sodesk.evaluate(scenario).get("trees", "tree", "best") == ["option 2"]
    assert [branch.value for branch in scenario.trees["tree"].nodes["chance"].branches] == [30, -20]
    second = with_new(trees, scenario).trees["tree 2"]
    assert list(second.nodes) == ["decision"] and second.unit == "€"

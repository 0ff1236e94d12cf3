"""Action types keep up with renaming; the short form; and what another agent believes."""

import tomllib

import numpy as np
import pytest

import sodesk
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario import items
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.plans import describing, diagnosis
from sodesk.scenario.plans.diagnosis import Check, Diagnosis, Suspect
from sodesk.scenario.variables.edits import rename_variable
from tests.core.test_plans import BELIEFS, WEIGHTS, random_plan, solver
from tests.reference import scenario_of

DOORS = """
variables = { wage = 2, door = 1 }
beliefs."front door" = { outcomes = ["opens", "sticks"], prior = [1, 3] }
beliefs."back door" = { outcomes = ["opens", "sticks"], prior = [3, 1] }
[plans.p]
horizon = 2
goals = [{ label = "in", when = ["inside"], value = 100 }]
history = [{ action = "try front", outcome = "sticks" }]
[plans.p.actions."try {door}"]
for = [{ door = "front", hours = 1 }, { door = "back", hours = "wage + door" }]
cost = "wage * {hours}"
belief = "{door} door"
outcomes.opens.add = ["inside"]
"""


@pytest.mark.parametrize(
    "edits",
    [
        lambda scenario: [],
        lambda scenario: items.rename(scenario, "beliefs", "back door", "garden gate"),
        lambda scenario: rename_variable(scenario, "wage", "pay"),
        lambda scenario: rename_variable(scenario, "door", "extra"),
        lambda scenario: describing.rename_action(scenario, "p", "try {door}", "push {door}"),
        lambda scenario: describing.name_outcome(scenario, ["back door", "front door"], 0, "gives"),
        lambda scenario: describing.name_outcome(scenario, ["back door", "front door"], 1, "jams"),
    ],
)
def test_an_action_type_follows_what_is_renamed(edits):
    scenario = scenario_of(**tomllib.loads(DOORS))
    options = analyse_plan(apply(scenario, edits(scenario)), "p").tree.options
    assert options == pytest.approx([0, 25 - 2, 75 - 2 * 3])


def test_an_action_type_is_known_to_use_its_objects_beliefs():
    assert items.left_wanting(scenario_of(**tomllib.loads(DOORS)), [("beliefs", "back door")]) == ["p"]


def test_a_typed_probability_is_todays():
    scenario = sodesk.load("delivery")
    for index, typed in enumerate(("50%", 0.25)):
        scenario = apply(scenario, describing.set_probability(scenario, "ford", index, typed))
    assert analyse_plan(scenario, "delivery").plan.beliefs["ford"].belief.mean == pytest.approx(
        [0.5, 0.25, 0.25]
    )
    with pytest.raises(Fault, match="outweigh"):
        describing.set_probability(scenario, "ford", 0, 0.1)


def test_the_short_form_leaves_room_for_a_fault_that_is_not_listed():
    suspects = [
        Suspect("a", 0.3, "overhaul", 20),
        Suspect("b", 0.3, "overhaul", 0),
        Suspect("c", 0.1, "", 50),
    ]
    blank = scenario_of()
    given = Diagnosis(suspects, [Check("probe", 1, ["c"], 1, 0, 10)], payoff=100)
    analysis = analyse_plan(apply(blank, diagnosis.create(blank, "p", given)), "p")
    assert analysis.hidden_facts["something else"] == pytest.approx(0.3)
    assert analysis.tree.value == pytest.approx(-1 + 0.1 * (100 - 50) - 0.9 * 20 + 0.6 * 100)
    with pytest.raises(Fault, match=r"add up to 1\.2"):
        diagnosis.create(blank, "p", given._replace(suspects=[*suspects, Suspect("d", 0.5, "", 1)]))


@pytest.mark.parametrize("seed", range(8))
def test_belief_and_goal_follow_bayes_rule_together(seed):
    plan = random_plan(seed)
    thinks = [
        {"label": "as I do"},
        {"label": "gloomy", "belief": "a", "probabilities": [0.1, 0.9], "trials": 10, "weight": 2},
        {"label": "gloomy", "belief": "b", "probabilities": [0.5, 0.25, 0.25], "trials": 4},
    ]
    joint = np.zeros((2, len(plan["goals"])))
    for row, weights in enumerate([WEIGHTS, {"a": (1, 9), "b": (2, 1, 1)}]):
        for column, goal in enumerate(plan["goals"]):
            moves, _, start = solver({**plan, "goals": [goal]}, weights)
            name = [*moves(*start)][-1]
            odds = np.exp(0.5 * np.array([*moves(*start).values()]))
            joint[row, column] = (row + 1) * odds[-1] / odds.sum()
    step = {"action": name, **({"outcome": "0"} if "belief" in plan["actions"][name] else {})}
    scenario = scenario_of(beliefs=BELIEFS, plans={"p": {**plan, "watched": [step], "thinks": thinks}})
    found = sodesk.evaluate(scenario).get("plans", "p", "watched")
    for key, axis in (("thinks", 1), ("goals", 0)):
        assert [each["value"] for each in found[key].values()] == pytest.approx(
            joint.sum(axis=axis) / joint.sum()
        )


def test_a_candidate_about_no_belief_of_the_plan_is_refused():
    scenario = apply(sodesk.load("detour"), [put(("plans", "driver", "thinks", 0, "belief"), "brige")])
    assert 'did you mean "bridge"' in str(fault_of(scenario, "plans", "driver"))

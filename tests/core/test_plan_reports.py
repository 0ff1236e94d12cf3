"""A plan's figures are given the action under way and the facts reported since; a horizon is no advice."""

import numpy as np
import pytest

import sodesk
from sodesk.drawing.trees.nodes import grow
from sodesk.pages.plans.contingencies import Contingencies
from sodesk.pages.plans.plan import advice
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans import edits as plan_edits
from tests.core.test_plans import BELIEFS, derived, random_plan, solver
from tests.reference import agrees, scenario_of, standard_error


def chances_at_the_end(plan, state, facts):
    """That each set of facts holds when the best plan stops, by walking every path."""
    moves, outcomes, _ = solver(plan)

    def walk(base, counts, left):
        worths = moves(base, counts, left)
        best = next(name for name, worth in worths.items() if worth >= max(worths.values()) - 1e-10)
        if best == "stop":
            return np.array([derived(plan, base) >= set(each) for each in facts], dtype=float)
        return sum(p * walk(after, more, left - 1) for p, _, after, more in outcomes(base, counts, best))

    return walk(*state)


@pytest.mark.parametrize("seed", range(40))
def test_figures_agree_with_enumeration_of_the_outcomes_that_fit(seed):
    plan = random_plan(seed)
    plan["actions"]["x1"].update(needs=[], unless=[])
    moves, outcomes, (base, counts, left) = solver(plan)
    ends = list(outcomes(base, counts, "x1"))
    truth = derived(plan, ends[seed % 3][2])
    reported = "pqrs"[seed % 4]
    started = {"action": "x1", "seen" if reported in truth else "absent": [reported]}
    fitting = [end for end in ends if (reported in derived(plan, end[2])) == (reported in truth)]
    weights = np.array([end[0] for end in fitting]) / sum(end[0] for end in fitting)
    value = weights @ [step + max(moves(after, more, left - 1).values()) for _, step, after, more in fitting]

    scenario = scenario_of(beliefs=BELIEFS, plans={"p": {**plan, "started": started}})
    found = sodesk.evaluate(scenario).get("plans", "p")
    assert found["best"] == list(found["options"]) == ["x1"]
    assert agrees(found["value"], value)

    analysis = analyse_plan(scenario, "p")
    facts = analysis.plan.world.facts
    wanted = [goal["when"] for goal in plan["goals"]] + [[fact] for fact in facts]
    chances = weights @ [chances_at_the_end(plan, (*end[2:], left - 1), wanted) for end in fitting]
    goals = [each["value"] for each in found["goals"].values()]
    assert [*goals, *analysis.end_probabilities(facts.values())] == pytest.approx(chances)
    (under_way,) = grow(Contingencies(analysis, rivals=True)).children
    assert under_way.children[0].probabilities == pytest.approx(weights)


def bet_after_a_report():
    """A draw is seen not to be "c". Then one may bet, for 4, that another is "a", which pays 10."""
    actions = {
        "try": {
            "unless": ["tried"],
            "belief": "b",
            "outcomes": {"a": {"add": ["tried", "won"]}, "b": {"add": ["tried"]}, "c": {"add": ["lost"]}},
        },
        "bet": {"needs": ["tried"], "cost": 4, "belief": "b", "outcomes": {"a": {"value": 10}}},
    }
    plan = {"horizon": 2, "actions": actions, "started": {"action": "try", "absent": ["lost"]}}
    return scenario_of(beliefs={"b": {"outcomes": ["a", "b", "c"]}}, plans={"p": plan})


def test_information_and_curves_agree_with_rejection_sampling():
    rng = np.random.default_rng(0)
    true = rng.dirichlet(np.ones(3), 400_000)
    a, b, _ = true[rng.random(len(true)) > true[:, 2]].T
    analysis = analyse_plan(bet_after_a_report(), "p")
    assert analysis.tree.value == pytest.approx(0.5 * (10 * 2 / 4 - 4))
    informed = (10 * a - 4).clip(0)
    evpi = analysis.tree.evpi
    assert evpi.value == pytest.approx(informed.mean() - 0.5, abs=evpi.error + 4 * standard_error(informed))
    assert analysis.tree.clairvoyance("b").value == pytest.approx(0)  # it is seen before the bet anyway
    levels = [0.1, 0.5, 0.9]
    won = analysis.true_probability("won")
    assert won.quantile(levels) == pytest.approx(np.quantile(a / (a + b), levels), abs=0.01)
    worth = a / (a + b) * (10 * a - 4)
    assert analysis.tree.curves[0].quantile(levels) == pytest.approx(np.quantile(worth, levels), abs=0.05)
    # With one more trial, only two "a" out of two (3/5) make the bet pay; 2/5 breaks even.
    assert analysis.tree.gain("b", 1).value == pytest.approx(0.5 * 0.5 * (10 * 3 / 5 - 4) - 0.5, abs=1e-12)


def test_a_partly_seen_outcome_is_not_copied_as_if_unseen():
    with pytest.raises(Fault, match="first record the action's outcome"):
        plan_edits.as_tree(bet_after_a_report(), "p")


def test_reports_that_fit_no_outcome_are_a_fault():
    plan = {"horizon": 1, "actions": {"go": {"add": ["x"]}}, "started": {"action": "go", "absent": ["x"]}}
    with pytest.raises(Fault, match='no outcome of "go" fits'):
        analyse_plan(Scenario.of({"format": 1, "plans": {"p": plan}}), "p")


def test_a_goal_beyond_the_horizon_is_pointed_out():
    steps = {f"step {i}": {"needs": [f"at {i}"], "add": [f"at {i + 1}"], "cost": 1} for i in range(6)}
    goal = {"label": "there", "when": ["at 6"], "value": 100}
    plan = {"horizon": 4, "start": ["at 0"], "actions": steps, "goals": [goal]}
    assert advice(analyse_plan(scenario_of(plans={"p": plan}), "p")) == (
        "Stop only if the horizon of 4 actions is a real limit.\nStopping collects 0. "
        "With a horizon of 6, “step 0” is worth 94 on average."
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_plain_stop_stands_under_a_longer_horizon(seed):
    plan = random_plan(seed, horizon=seed % 2)
    moves, _, (base, counts, left) = solver(plan)
    now, later = (moves(base, counts, steps) for steps in (left, 5))
    verdict = advice(analyse_plan(scenario_of(beliefs=BELIEFS, plans={"p": plan}), "p"))
    assert verdict.startswith("Stop") == (now["stop"] >= max(now.values()) - 1e-10)
    if later["stop"] < max(later.values()) - 1e-10:
        assert not verdict.startswith("Stop,")


def test_the_command_infers_the_couriers_goal():
    results = sodesk.evaluate(sodesk.load("courier"))
    assert (
        "plans.courier\n  After 1 action, their goal is most likely “the school” (49%)." in results.verdicts()
    )
    assert round(results.get("plans", "courier", "watched", "goals", "the school")["value"], 2) == 0.49

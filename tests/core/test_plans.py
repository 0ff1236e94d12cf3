import itertools
from functools import cache

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.drawing.trees.nodes import grow
from sodesk.pages.plans.contingencies import Contingencies
from sodesk.pages.plans.reasons import why
from sodesk.results.plans.plan import analyse_plan
from sodesk.results.plans.recognition import guess
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from sodesk.scenario.plans import edits as plan_edits
from tests.reference import agrees, results_of, scenario_of

WEIGHTS = {"a": (1, 1), "b": (0.5, 2, 1)}
BELIEFS = {name: {"outcomes": list(range(len(w))), "prior": w} for name, w in WEIGHTS.items()}


def random_plan(seed, facts="pqrs", actions=4, horizon=4):
    rng = np.random.default_rng(seed)

    def some(most, among=facts):
        return rng.choice(list(among), rng.integers(most + 1), replace=False).tolist()

    def effect():
        return {"add": some(2), "remove": some(1), "value": round(rng.uniform(-1, 0.5), 3)}

    def action(belief):
        own = (
            {"belief": belief, "outcomes": {str(i): effect() for i in range(len(WEIGHTS[belief]))}}
            if belief
            else effect()
        )
        return {
            "needs": some(1, facts + "d") * (rng.random() < 0.5),
            "unless": some(1) * (rng.random() < 0.3),
            "cost": round(rng.uniform(0.2, 1), 3),
            **own,
        }

    return {
        "start": some(1),
        "horizon": horizon,
        "rules": [{"when": ["d", facts[2]], "then": "e"}, {"when": list(facts[:2]), "then": "d"}],
        "goals": [
            {"label": f"g{i}", "when": [*some(1), fact], "value": 9 + i}
            for i, fact in enumerate(facts[-1] + "de")
        ],
        "actions": {f"x{i}": action(["a", "b", None, "a"][i % 4]) for i in range(actions)},
    }


def derived(plan, base):
    facts = set(base)
    for rule in plan["rules"] * 2:
        facts |= {rule["then"]} if facts >= set(rule["when"]) else set()
    return facts


def solver(plan, weights=WEIGHTS):
    """A memoised recursion. It gives each move's worth, and the moves' outcomes."""

    def outcomes(base, counts, name):
        action = plan["actions"][name]
        for i, effect in enumerate(action["outcomes"].values() if "belief" in action else [action]):
            own = dict(counts).get(action.get("belief"), (1,))
            more = tuple(
                (key, tuple(n + (key == action.get("belief") and i == j) for j, n in enumerate(row)))
                for key, row in counts
            )
            yield (
                own[i] / sum(own),
                effect["value"] - action["cost"],
                base - set(effect["remove"]) | set(effect["add"]),
                more,
            )

    @cache
    def moves(base, counts, left):
        facts = derived(plan, base)
        found = {"stop": sum(goal["value"] for goal in plan["goals"] if facts >= set(goal["when"]))}
        for name, action in plan["actions"].items():
            if left and facts >= set(action["needs"]) and facts.isdisjoint(action["unless"]):
                found[name] = sum(
                    p * (value + max(moves(after, more, left - 1).values()))
                    for p, value, after, more in outcomes(base, counts, name)
                )
        return found

    return moves, outcomes, (frozenset(plan["start"]), tuple(weights.items()), plan["horizon"])


def worlds(plan):
    moves, outcomes, start = solver(plan)

    def walk(base, counts, left, assumed, chance):
        worths = moves(base, counts, left)
        best = next(name for name, worth in worths.items() if worth >= max(worths.values()) - 1e-10)
        if best == "stop":
            yield frozenset(assumed), chance, derived(plan, base)
            return
        for i, (p, _, after, more) in enumerate(outcomes(base, counts, best)):
            step = [(plan["horizon"] - left + 1, best, str(i))] * ("belief" in plan["actions"][best])
            yield from walk(after, more, left - 1, [*assumed, *step], chance * p)

    return moves(*start), list(walk(*start, [], 1))


@pytest.mark.parametrize("seed", range(50))
def test_values_goals_and_labels_agree_with_enumeration(seed):
    plan = random_plan(seed)
    scenario, (worths, ends) = scenario_of(beliefs=BELIEFS, plans={"p": plan}), worlds(plan)
    found, analysis = sodesk.evaluate(scenario).get("plans", "p"), analyse_plan(scenario, "p")
    assert {name: each["value"] for name, each in found["options"].items()} == pytest.approx(worths)
    for goal in plan["goals"]:
        assert agrees(
            found["goals"][goal["label"]], sum(p for _, p, facts in ends if facts >= set(goal["when"]))
        )
    drawn = Contingencies(analysis)
    subsets = {
        frozenset(some)
        for assumed, *_ in ends
        for n in range(5)
        for some in itertools.combinations(assumed, n)
    }
    for fact in analysis.plan.world.facts:
        sure = {
            some for some in subsets if all(fact in facts for assumed, _, facts in ends if some <= assumed)
        }
        assert {frozenset(each) for each in analysis.label(fact)} == {
            some for some in sure if not any(other < some for other in sure)
        }
    spots = grow(drawn, most=5000).in_order()
    assert sum(not spot.children for spot in spots) == len(ends)
    assert all(
        fact in why(analysis.plan.world, drawn, fact, spot)
        for spot in spots[-3:]
        for fact in analysis.plan.world.facts
    )
    name, edits = plan_edits.as_tree(scenario, "p")
    assert analyse_tree(apply(scenario, edits), name).value == pytest.approx(max(worths.values()))


@pytest.mark.parametrize("seed", range(10))
def test_the_goal_of_another_agent_follows_bayes_rule(seed):
    plan = random_plan(seed)
    _, outcomes, (base, counts, left) = solver(plan)
    name = [*solver(plan)[0](base, counts, left)][-1]
    likelihoods, following = [], []
    for goal in plan["goals"]:
        moves = solver({**plan, "goals": [goal]})[0]
        first, second = (
            np.exp(0.7 * np.array([*moves(*state).values()]))
            for state in ((base, counts, left), (*next(outcomes(base, counts, name))[2:], left - 1))
        )
        likelihoods.append(first[-1] / first.sum())
        following.append(second / second.sum())
    step = {"action": name, **({"outcome": "0"} if "belief" in plan["actions"][name] else {})}
    found = guess(
        analyse_plan(
            scenario_of(beliefs=BELIEFS, plans={"p": {**plan, "watched": [step], "care": 0.7}}), "p"
        ).plan
    )
    assert found.posteriors[-1] == pytest.approx(wanted := np.array(likelihoods) / sum(likelihoods))
    assert found.next_move == pytest.approx(wanted @ following)


def test_the_real_chance_of_a_fact():
    """Three knocks at a door of unknown odds fail with probability (1 - p)^3."""
    steps = [{"action": "wade", "outcome": "turned back"}, {"action": "ferry"}]
    analysis = analyse_plan(
        apply(sodesk.load("delivery"), [put(("plans", "delivery", "history"), steps)]), "delivery"
    )
    assert analysis.true_probability("handed over").quantile([0.1, 0.5]) == pytest.approx(
        [1 - 0.9**3, 1 - 0.5**3], abs=2e-3
    )


def test_a_plan_that_is_too_big_is_told_a_horizon_that_fits(monkeypatch):
    monkeypatch.setattr(limits, "STATES", 3000)
    results = sodesk.evaluate(
        scenario := scenario_of(beliefs=BELIEFS, plans={"p": random_plan(1, horizon=900)})
    )
    assert results.get("plans", "p", "value") is None
    fits = int(results.get("notices")[-1].removesuffix(" would fit").split()[-1])
    assert fits > 2 and sodesk.evaluate(apply(scenario, [put(("plans", "p", "horizon"), fits)])).get(
        "plans", "p", "value"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs its horizon"),
        ("horizon = 1\nactions.stop = {}", 'other than "stop"'),
        ('horizon = 1\nactions.go = { belief = "b", add = ["x"] }', "under its outcomes"),
        ('horizon = 1\nactions.go = { belief = "b", outcomes.yse = {} }', 'did you mean "yes"'),
        ('horizon = 1\nactions.go.needs = ["key"]\nhistory = [{ action = "go" }]', '"key" is not true'),
        ('horizon = 1\nactions.go.belief = "b"\nhistory = [{ action = "go" }]', "needs its outcome"),
        ('horizon = 0\nactions.go = {}\nhistory = [{ action = "go" }]', "the horizon allows 0"),
    ],
)
def test_a_bad_plan_is_refused(text, message):
    with pytest.raises(sodesk.ScenarioError, match=message):
        results_of(f'beliefs.b.outcomes = ["yes", "no"]\n[plans.p]\n{text}')

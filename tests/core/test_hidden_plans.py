"""Plans with a hidden start, against a recursion over every history that merges nothing and prunes nothing."""

import itertools
import math
import tomllib

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.results.plans.plan import analyse_plan
from sodesk.scenario.check import fault_of
from sodesk.scenario.edits import apply
from sodesk.scenario.models import Scenario
from sodesk.scenario.plans import diagnosis
from sodesk.scenario.plans import edits as plan_edits
from sodesk.scenario.plans.edits import watch
from tests.reference import results_of, scenario_of

BELIEFS = {
    "fault": {"outcomes": ["x", "y", "z"], "prior": [3, 2, 1]},
    "a": {"outcomes": ["red", "green"], "prior": [4, 1]},
    "b": {"outcomes": ["green", "red", "dim"], "prior": [2, 0.5, 1]},
    "c": {"outcomes": ["red", "green"], "known": [1, 0]},
    "d": {
        "outcomes": ["red", "green"],
        "mixture": [{"known": [1, 0], "weight": 1}, {"known": [0, 1], "weight": 2}],
    },
}


def likelihood(belief, draws):
    """Of one sequence of outcomes."""
    counts = [draws.count(outcome) for outcome in belief["outcomes"]]
    if "mixture" in belief:
        parts = [
            (each["weight"], likelihood({**each, "outcomes": belief["outcomes"]}, draws))
            for each in belief["mixture"]
        ]
        return sum(weight * each for weight, each in parts) / sum(weight for weight, _ in parts)
    if "known" in belief:
        return math.prod(p**n for p, n in zip(belief["known"], counts, strict=True))
    rising = math.prod(w + i for w, n in zip(belief["prior"], counts, strict=True) for i in range(n))
    return rising / math.prod(sum(belief["prior"]) + i for i in range(len(draws)))


class Enumeration:
    """A world is a set of facts and the list of every draw so far. Its weight comes from that list alone."""

    def __init__(self, plan, beliefs=BELIEFS):
        self.plan = plan
        self.beliefs = beliefs

    def weight(self, draws):
        return math.prod(
            likelihood(belief, [outcome for key, outcome in draws if key == name])
            for name, belief in self.beliefs.items()
        )

    def mass(self, worlds):
        return sum(self.weight(draws) for _, draws in worlds)

    def facts(self, base):
        facts = set(base)
        for rule in self.plan.get("rules", []) * 2:
            if facts >= set(rule["when"]):
                facts.add(rule["then"])
        return facts

    def start(self):
        hidden = self.plan["hidden"]
        worlds = []
        for picks in itertools.product(*(self.beliefs[each["belief"]]["outcomes"] for each in hidden)):
            pairs = list(zip(hidden, picks, strict=True))
            added = {fact for each, pick in pairs for fact in each["outcomes"].get(pick, [])}
            worlds.append((added | set(self.plan["start"]), [(each["belief"], pick) for each, pick in pairs]))
        return [world for world in worlds if self.weight(world[1])]

    def allowed(self, worlds):
        def allows(action, facts):
            return facts >= set(action.get("needs", [])) and facts.isdisjoint(action.get("unless", []))

        actions = self.plan["actions"].items()
        return [
            name for name, action in actions if all(allows(action, self.facts(base)) for base, _ in worlds)
        ]

    def outcomes(self, worlds, name):
        """By the name that is seen, each world with its payoff."""
        action = self.plan["actions"][name]
        seen = {}
        for base, draws in worlds:
            facts = self.facts(base)
            fitting = [
                case
                for case in action.get("cases", [])
                if facts >= set(case["when"]) and facts.isdisjoint(case.get("unless", []))
            ]
            case = [*fitting, action][0]
            ends = [(case.get("outcome", "done"), case, draws)]
            if "belief" in case:
                ends = [
                    (outcome, case.get("outcomes", {}).get(outcome, {}), [*draws, (case["belief"], outcome)])
                    for outcome in self.beliefs[case["belief"]]["outcomes"]
                ]
            for label, effect, more in ends:
                if self.weight(more):
                    after = base - set(effect.get("remove", [])) | set(effect.get("add", []))
                    seen.setdefault(label, []).append(
                        ((after, more), effect.get("value", 0) - action["cost"])
                    )
        return seen

    def worth(self, ends, left):
        """Of one outcome, times its probability."""
        own = sum(self.weight(world[1]) * payoff for world, payoff in ends)
        return own + max(self.moves([world for world, _ in ends], left).values())

    def moves(self, worlds, left):
        """Each times the probability of the history."""
        goals = self.plan["goals"]
        found = {
            "stop": sum(
                self.weight(draws) * goal["value"]
                for base, draws in worlds
                for goal in goals
                if self.facts(base) >= set(goal["when"])
            )
        }
        for name in self.allowed(worlds) if left else []:
            found[name] = sum(self.worth(ends, left - 1) for ends in self.outcomes(worlds, name).values())
        return found

    def at_end(self, worlds, left, wanted):
        worths = self.moves(worlds, left)
        best = next(name for name, worth in worths.items() if worth >= max(worths.values()) - 1e-12)
        if best == "stop":
            return self.mass([world for world in worlds if self.facts(world[0]) >= set(wanted)])
        onward = self.outcomes(worlds, best).values()
        return sum(self.at_end([world for world, _ in ends], left - 1, wanted) for ends in onward)


def random_plan(seed):
    rng = np.random.default_rng(seed)

    def some(most, among="pqrs"):
        return rng.choice(list(among), rng.integers(most + 1), replace=False).tolist()

    def effect():
        return {
            "add": some(1),
            "remove": some(1),
            "value": round(rng.uniform(-1, 0.5), 3) * int(rng.integers(2)),
        }

    def behaviour():
        belief = [None, None, "a", "b", "c", "d", "fault"][rng.integers(7)]
        if belief:
            return {
                "belief": belief,
                "outcomes": {each: effect() for each in BELIEFS[belief]["outcomes"][:2]},
            }
        return {**effect(), **({"outcome": str(rng.choice(["red", "green"]))} if rng.integers(2) else {})}

    def action():
        cases = [{"when": some(1, "pqrt"), "unless": some(1), **behaviour()} for _ in range(rng.integers(3))]
        limited = {"needs": some(1, "pqt"), "unless": some(1)} if rng.random() < 0.4 else {}
        return {"cost": round(rng.uniform(0, 1), 3), "cases": cases, **limited, **behaviour()}

    second = [
        [],
        [{"belief": "fault", "outcomes": {"x": ["r"]}}],
        [{"belief": "d", "outcomes": {"red": ["r"]}}],
    ]
    return {
        "start": some(1),
        "hidden": [{"belief": "fault", "outcomes": {"x": ["p"], "y": ["q"]}}, *second[seed % 3]],
        "horizon": 3,
        "rules": [{"when": ["p", "r"], "then": "t"}],
        "goals": [
            {"label": "g", "when": ["s", *some(1)], "value": 9},
            {"label": "h", "when": ["t"], "value": -4},
        ],
        "actions": {"look": {**action(), "needs": [], "unless": []}, **{f"x{i}": action() for i in range(3)}},
    }


def values(figures):
    return {name: each["value"] for name, each in figures.items()}


@pytest.mark.parametrize("seed", range(24))
def test_a_plan_agrees_with_enumeration(seed):
    plan = random_plan(seed)
    plain = Enumeration(plan)
    worlds = plain.start()
    if seed % 2:
        label, ends = next(iter(plain.outcomes(worlds, "look").items()))
        worlds = [world for world, _ in ends]
        plan = {**plan, "horizon": 4, "history": [{"action": "look", "outcome": label}]}
    if seed % 5 == 0:  # more facts than one word holds
        plan = {**plan, "start": [*(f"fact {i}" for i in range(62)), *plan["start"]]}
    mass = plain.mass(worlds)
    wanted = {name: worth / mass for name, worth in plain.moves(worlds, 3).items()}
    scenario = scenario_of(beliefs=BELIEFS, plans={"p": plan})
    found = sodesk.evaluate(scenario).get("plans", "p")
    assert values(found["options"]) == pytest.approx(wanted)
    assert found["goals"]["g"]["value"] == pytest.approx(
        plain.at_end(worlds, 3, plan["goals"][0]["when"]) / mass
    )
    for fact, probability in values(found["facts"]).items():
        assert probability == pytest.approx(plain.mass([each for each in worlds if fact in each[0]]) / mass)

    analysis = analyse_plan(scenario, "p")
    doubt = analysis.doubt
    assert [doubt.mean(doubt.value(i)) for i in range(len(wanted))] == pytest.approx(list(wanted.values()))
    told = {}
    for world in worlds:
        told.setdefault(tuple(world[1][: len(plan["hidden"])]), []).append(world)
    informed = sum(max(plain.moves(each, 3).values()) for each in told.values()) / mass
    assert analysis.clairvoyance(("fault", "d")).value == pytest.approx(
        informed - max(wanted.values()), abs=1e-9
    )

    informed = 0
    for part in BELIEFS["d"]["mixture"]:
        knowing = Enumeration(plan, {**BELIEFS, "d": {"outcomes": ["red", "green"], "known": part["known"]}})
        if left := [world for world in worlds if knowing.weight(world[1])]:
            informed += part["weight"] / 3 * max(knowing.moves(left, 3).values()) / mass
    if "d" in doubt.unknowns:
        assert analysis.evppi(("d",)).value == pytest.approx(informed - max(wanted.values()), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_reports_weight_the_situations_and_outlast_the_action(seed):
    plan = random_plan(seed)
    plain = Enumeration(plan)
    seen = plain.outcomes(plain.start(), "look")
    holds = "q" in plain.facts(next(iter(seen.values()))[0][0][0])
    fitting = {
        label: left
        for label, ends in seen.items()
        if (left := [end for end in ends if ("q" in plain.facts(end[0][0])) == holds])
    }
    masses = {label: plain.mass([world for world, _ in ends]) for label, ends in fitting.items()}
    scenario = scenario_of(beliefs=BELIEFS, plans={"p": {**plan, "started": {"action": "look"}}})
    scenario = apply(scenario, plan_edits.report(scenario, "p", "q", holds))
    label = next(iter(fitting))
    if len(fitting) > 1:
        wanted = sum(plain.worth(ends, 2) for ends in fitting.values()) / sum(masses.values())
        analysis = analyse_plan(scenario, "p")
        assert analysis.tree.value == pytest.approx(wanted)
        assert analysis.doubt.mean(analysis.doubt.value(0)) == pytest.approx(wanted)
        scenario = apply(scenario, plan_edits.record(scenario, "p", label or ""))
    after = max(plain.moves([world for world, _ in fitting[label]], 2).values()) / masses[label]
    assert analyse_plan(scenario, "p").tree.value == pytest.approx(after)
    assert not any(belief.observations for belief in scenario.beliefs.values())


@pytest.mark.parametrize("seed", range(12))
def test_cases_work_where_nothing_is_hidden(seed):
    plan = {**random_plan(seed), "hidden": []}
    for action in plan["actions"].values():
        action["cases"] = [case for case in action["cases"] if case.get("belief") != "d"]
    beliefs = {**BELIEFS, "d": BELIEFS["a"]}
    plain = Enumeration(plan, beliefs)
    found = sodesk.evaluate(scenario_of(beliefs=beliefs, plans={"p": plan})).get("plans", "p", "options")
    assert values(found) == pytest.approx(plain.moves(plain.start(), 3))


METER = """
beliefs.fault = { outcomes = ["pump", "board"], known = [0.5, 0.5] }
beliefs.bad = { outcomes = ["red", "green"], prior = [1, 1] }
beliefs.good = { outcomes = ["red", "green"], known = [0.1, 0.9] }
[plans.p]
horizon = 2
goals = [{ label = "runs", when = ["working"], value = 100 }]
hidden = [{ belief = "fault", outcomes = { pump = ["pump bad"], board = ["board bad"] } }]
actions.meter = { cost = 1, belief = "good", cases = [{ when = ["pump bad"], belief = "bad" }] }
[plans.p.actions."swap {part}"]
for = [{ part = "pump", price = "5 + 5" }, { part = "board", price = 10 }]
unless = ["working"]
cost = "3 * {price}"
outcome = "dead"
cases = [{ when = ["{part} bad"], outcome = "works", add = ["working"], remove = ["{part} bad"] }]
"""


def meter(**changes):
    data = tomllib.loads(METER)
    data["plans"]["p"].update(changes)
    return Scenario.of({"format": 1, **data})


def test_doubt_about_a_test_agrees_with_integration_over_its_accuracy():
    """After two greens, with one more reading and one swap to come."""
    history = [{"action": "meter", "outcome": "green"}] * 2
    scenario = meter(history=history, horizon=4)
    analysis = analyse_plan(scenario, "p")
    grid = (np.arange(400) + 0.5) / 400
    weights = (1 - grid) ** 2 + 0.81
    pump = (1 - grid) ** 2 / weights
    board_first = 70 - 30 * pump
    pump_first = 70 - 30 * (1 - pump)
    red = np.maximum(pump * grid, (1 - pump) * 0.1)
    green = np.maximum(pump * (1 - grid), (1 - pump) * 0.9)
    best = np.maximum.reduce([board_first, pump_first, 100 * (red + green) - 31])
    assert analysis.tree.best == ["swap board"]
    gain = analysis.evppi(("bad",))
    wanted = np.average(best - board_first, weights=weights)
    assert gain.value == pytest.approx(wanted, abs=gain.error + 1e-4) and wanted > 0.1
    curve = analysis.curves[analysis.tree.labels.index("swap board")]
    below = weights[board_first <= 60].sum() / weights.sum()
    assert curve.cdf(np.array([60.0]))[0] == pytest.approx(below, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"history": [{"action": f"swap {part}", "outcome": "dead"} for part in ("pump", "board")]},
            '"swap board" cannot have ended in "dead"',
        ),
        ({"history": [{"action": "meter", "outcome": "gren"}]}, 'did you mean "green"'),
        ({"seen": ["pump bad", "board bad"]}, '"board bad" cannot have been true'),
        ({"watched": [{"action": "meter", "outcome": "red"}]}, "cannot be watched"),
        (
            {"actions": {"x": {"needs": ["pump bad"]}}, "history": [{"action": "x"}]},
            '"pump bad" may not be true',
        ),
        ({"actions": {"x": {"for": [{"a": 1}, {"a": 2}]}}}, 'two actions are named "x"; put a'),
        ({"actions": {"x {a}": {"for": [{"a": 1}], "cost": "{b}"}}}, 'needs its "b"'),
        ({"hidden": [{"belief": "fault"}] * 13}, "8,192 ways"),
        ({"hidden": [{"belief": "fault", "outcomes": {"pomp": []}}]}, 'did you mean "pump"'),
    ],
)
def test_what_cannot_be_is_named(changes, message):
    assert message in str(fault_of(meter(**changes), "plans", "p"))


def test_a_plan_that_is_too_big_is_told_a_horizon_that_fits(monkeypatch):
    monkeypatch.setattr(limits, "HIDDEN_WORK", 5000)
    results = sodesk.evaluate(meter(horizon=900))
    assert results.get("plans", "p", "value") is None
    fits = int(results.get("notices")[-1].removesuffix(" would fit").split()[-1])
    assert fits > 3 and sodesk.evaluate(meter(horizon=fits)).get("plans", "p", "value")


AFRESH = """
beliefs.fault = { outcomes = ["fuse", "pump", "board"], known = [0.5, 0.3, 0.2] }
[plans.p]
horizon = 4
goals = [{ label = "runs", when = ["working"], value = 1000 }]
[plans.p.actions."swap {part}"]
for = [{ part = "fuse", price = 10 }, { part = "pump", price = 120 }, { part = "board", price = 300 }]
unless = ["working"]
cost = "{price}"
belief = "fault"
outcomes."{part}".add = ["working"]
"""


def test_a_belief_that_stands_for_one_hidden_fact_is_pointed_out():
    assert "“fault” is drawn afresh" in results_of(AFRESH).get("notices")[0]
    for example in ("car", "detour", "delivery", "repair", "courier"):
        assert not sodesk.evaluate(sodesk.load(example)).get("notices")


def test_a_horizon_that_cuts_the_work_short_is_measured():
    assert analyse_plan(meter(horizon=1), "p").cut_short == pytest.approx(0.5)
    assert analyse_plan(meter(horizon=6), "p").cut_short == 0


def test_the_first_order_plan_is_valued_under_the_beliefs():
    """It turns the key again at a chance of 1/2, which is really 1/3."""
    beliefs = {
        "fault": {"outcomes": ["x", "y"], "known": [0.5, 0.5]},
        "key": {"outcomes": ["opens", "sticks"], "prior": [1, 1]},
    }
    plan = {
        "horizon": 2,
        "hidden": [{"belief": "fault", "outcomes": {"x": ["x"]}}],
        "goals": [{"label": "in", "when": ["in"], "value": 100}],
        "actions": {
            "turn": {"unless": ["in"], "cost": 40, "belief": "key", "outcomes": {"opens": {"add": ["in"]}}}
        },
    }
    comparison = analyse_plan(scenario_of(beliefs=beliefs, plans={"p": plan}), "p").against_first_order
    assert comparison == pytest.approx((10 + 10 / 2, 10 + (100 / 3 - 40) / 2, 10, (40 - 100 / 3) / 2))


@pytest.mark.parametrize(("faults", "tests"), [(20, 0), (30, 3)])
def test_the_horizon_that_the_form_chooses_fits(faults, tests, monkeypatch):
    monkeypatch.setattr(limits, "HIDDEN_WORK", 5_000_000)
    suspects = [diagnosis.Suspect(f"fault {i}", None, "", 10 + i) for i in range(faults)]
    checks = [diagnosis.Check(f"test {i}", 1, [f"fault {i}"], 0.9, 0.1, 10) for i in range(tests)]
    empty = sodesk.from_dict({"format": 1})
    scenario = apply(empty, diagnosis.create(empty, "p", diagnosis.Diagnosis(suspects, checks, 10_000)))
    assert sodesk.evaluate(scenario).get("plans", "p", "value")["value"] > 0


def test_one_action_is_no_proof_of_a_goal_that_pays_thousands():
    goals = [{"label": each, "when": [each], "value": 10_000} for each in "ab"]
    actions = {f"get {each}": {"cost": 500, "add": [each]} for each in "ab"}
    scenario = sodesk.from_dict(
        {"format": 1, "plans": {"p": {"horizon": 2, "goals": goals, "actions": actions}}}
    )
    watched = sodesk.evaluate(apply(scenario, watch(scenario, "p", "get a", "")))
    # The detour costs 500, and the care is 20 / 10,000.
    assert watched.get("plans", "p", "watched", "goals", "a")["value"] == pytest.approx(
        1 / (1 + math.exp(-1))
    )

"""Planning, against a memoised recursion."""

import math
import time
import tracemalloc
from functools import cache

import sodesk
from sodesk.core.cache import current_cache
from sodesk.scenario.edits import apply, put
from sodesk.scenario.plans import diagnosis
from sodesk.scenario.plans.diagnosis import Check, Diagnosis, Suspect
from tests.bench import Row, median_time
from tests.bench.information import cold
from tests.core.test_plans import BELIEFS, WEIGHTS, derived, random_plan, solver
from tests.reference import scenario_of


def _diagnosis_row():
    """Each test has an accuracy of its own to learn, and may be repeated."""
    faults = [Suspect(f"fault {i}", (i + 1) / 55, "", 20 + 17 * i) for i in range(10)]
    tests = [
        Check(f"test {i}", 3 + i, [faults[(2 * i + k) % 10].name for k in range(3)], 0.9, 0.1, 10)
        for i in range(5)
    ]
    edits = diagnosis.create(scenario_of(), "p", Diagnosis(faults, tests, 1000, horizon=8, cases=55))

    def afresh(_=0):
        current_cache().clear()
        assert sodesk.evaluate(apply(scenario_of(), edits)).get("plans", "p", "value")

    tracemalloc.start()
    afresh()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    assert megabytes < 1000
    return Row(
        "Ten hidden faults, five noisy tests, horizon 8",
        median_time(afresh, 3),
        2,
        note=f"{megabytes:.0f} MB",
    )


def recursion(plan):
    """The value, and the situations met. Each set of facts has its moves listed once, and the counts are one integer."""
    places = {name: sum(map(len, list(WEIGHTS.values())[:i])) for i, name in enumerate(WEIGHTS)}
    base = plan["horizon"] + 1
    listed = {}

    def number(facts):
        return listed.setdefault(frozenset(facts), len(listed))

    @cache
    def moves(state):
        own = list(listed)[state]
        facts = derived(plan, own)
        found = []
        for action in plan["actions"].values():
            if facts >= set(action["needs"]) and facts.isdisjoint(action["unless"]):
                belief = action.get("belief")
                outcomes = [
                    (
                        effect["value"] - action["cost"],
                        number(own - set(effect["remove"]) | set(effect["add"])),
                        base ** (places[belief] + i) if belief else 0,
                    )
                    for i, effect in enumerate(action["outcomes"].values() if belief else [action])
                ]
                found.append((belief, outcomes))
        return sum(goal["value"] for goal in plan["goals"] if facts >= set(goal["when"])), found

    @cache
    def chances(belief, counts):
        if not belief:
            return [1]
        weights = [w + counts // base ** (places[belief] + i) % base for i, w in enumerate(WEIGHTS[belief])]
        return [w / sum(weights) for w in weights]

    @cache
    def value(state, counts, left):
        best, actions = moves(state)
        for belief, outcomes in actions if left else ():
            worth = 0
            for p, (reward, after, step) in zip(chances(belief, counts), outcomes):  # noqa: B905
                worth += p * (reward + value(after, counts + step, left - 1))
            if worth > best:
                best = worth
        return best

    return value(number(plan["start"]), 0, plan["horizon"]), value.cache_info().currsize


def rows(user):
    plan = random_plan(3, "pqrstu", 8, 10)
    wanted, states = recursion(plan)
    theirs = median_time(lambda _: recursion(plan), 3)

    def solve(scenario):
        found = sodesk.evaluate(scenario).get("plans", "p", "value", "value")
        assert scenario.beliefs["a"].observations or math.isclose(found, wanted)
        return scenario

    def afresh(_=0):
        current_cache().clear()  # or the unfolding of the same shape would be reused
        return solve(scenario_of(beliefs=BELIEFS, plans={"p": plan}))

    moves, _, start = solver(plan)
    began = time.perf_counter()
    moves(*start)
    plain = time.perf_counter() - began
    ours = median_time(afresh, 3)
    yield Row(
        f"Plan from nothing, {states:,} situations", ours, None, "a plain memoised recursion", plain, 10
    )
    yield Row("The same, beside a script", ours, None, "a tuned memoised recursion", theirs, 2)
    tracemalloc.start()
    scenario = afresh()
    note = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
    tracemalloc.stop()
    ours = median_time(
        lambda repeat: solve(apply(scenario, [put(("beliefs", "a", "observations"), [{"0": repeat}])])), 7
    )
    yield Row("Plan again after an observation", ours, None, "the tuned recursion", theirs, 2, note)
    yield _diagnosis_row()
    yield Row(
        "The slowest example's plan",
        max(cold(name, "plans")[0] for name in ("delivery", "repair", "courier", "car")),
        0.05,
    )

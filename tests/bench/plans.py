"""Planning, against a memoised recursion."""

import time
import tracemalloc

import sodesk
from sodesk.core.cache import current_cache
from sodesk.scenario.edits import apply, put
from sodesk.scenario.plans import diagnosis
from sodesk.scenario.plans.diagnosis import Check, Diagnosis, Suspect
from tests.bench import Row, median_time
from tests.bench.information import cold
from tests.core.test_plans import BELIEFS, random_plan, solver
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


def rows(user):
    plan = random_plan(3, "pqrstu", 8, 10)
    moves, _, start = solver(plan)
    began = time.perf_counter()
    moves(*start)
    theirs, states = time.perf_counter() - began, moves.cache_info().currsize

    def solve(scenario):
        sodesk.evaluate(scenario).get("plans", "p", "value")
        return scenario

    def afresh(_=0):
        current_cache().clear()  # or the unfolding of the same shape would be reused
        return solve(scenario_of(beliefs=BELIEFS, plans={"p": plan}))

    yield Row(
        f"Plan from nothing, {states:,} situations",
        median_time(afresh, 1),
        None,
        "memoised recursion",
        theirs,
        10,
    )
    tracemalloc.start()
    scenario = afresh()
    note = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
    tracemalloc.stop()
    ours = median_time(
        lambda repeat: solve(apply(scenario, [put(("beliefs", "a", "observations"), [{"0": repeat}])])), 7
    )
    yield Row("Plan again after an observation", ours, None, "memoised recursion", theirs, 10, note)
    yield _diagnosis_row()
    yield Row(
        "The slowest example's plan",
        max(cold(name, "plans")[0] for name in ("delivery", "repair", "courier", "car")),
        0.05,
    )

"""Planning, against a memoised recursion."""

import time
import tracemalloc

import sodesk
from sodesk.core.cache import current_cache
from sodesk.scenario.edits import apply, put
from tests.bench import Row, median_time
from tests.bench.information import cold
from tests.core.test_plans import BELIEFS, random_plan, solver
from tests.reference import scenario_of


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
        2,
    )
    tracemalloc.start()
    scenario = afresh()
    note = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
    tracemalloc.stop()
    ours = median_time(
        lambda repeat: solve(apply(scenario, [put(("beliefs", "a", "observations"), [{"0": repeat}])])), 7
    )
    yield Row("Plan again after an observation", ours, None, "memoised recursion", theirs, 10, note)
    yield Row(
        "The slowest example's plan",
        max(cold(name, "plans")[0] for name in ("delivery", "repair", "courier")),
        0.05,
    )

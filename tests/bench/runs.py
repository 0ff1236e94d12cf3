"""Runs: exact distributions against a recurrence, drags, the map and switching."""

import math
import tracemalloc
from functools import partial

import numpy as np

import sodesk
from sodesk.pages.runs.inputs import usual_span
from sodesk.results.runs.flips import flips_in
from sodesk.results.runs.preference import preference_map
from sodesk.results.runs.spans import Span
from sodesk.results.runs.sweep import Sweep
from sodesk.scenario.edits import apply, put
from sodesk.scenario.runs.compile import compile_run
from sodesk.scenario.runs.inputs import DOUBT, GOES_ON, START, TRIALS
from tests.bench import FRAME, Row, drag, forget_run_tables, median_time


def simulate(seed):
    rng = np.random.default_rng(seed)
    p, x, lower = rng.random(10_000), np.full(10_000, 10), np.zeros(10_000, bool)
    for _ in range(100):
        x += 2 * (rng.random(10_000) < p) - 1
        lower = (x <= -15) | (lower & (x < 15))
    return (0.2 * x + np.where(lower, -50, 50)).mean()


def recurrence(start):
    """The exact expected utility of this one run, from the probabilities by [fallen, wins]."""
    wins = np.arange(101)
    mass = np.zeros((2, 101))
    mass[0, 0] = 1
    for trial in range(100):
        won = mass[:, : trial + 1] * (wins[1 : trial + 2] / (trial + 2))
        mass[:, : trial + 1] -= won
        mass[:, 1 : trial + 2] += won
        fallen = math.floor((trial + 1 - 15 - start) / 2)
        if fallen >= 0:
            mass[1, fallen] += mass[0, fallen]
            mass[0, fallen] = 0
        recovered = math.ceil((trial + 1 + 15 - start) / 2)
        mass[0, recovered] += mass[1, recovered]
        mass[1, recovered] = 0
    return mass.sum(axis=0) @ (0.2 * (start + 2 * wins - 100)) + mass.sum(axis=1) @ [50, -50]


def rows(user):
    path = ("runs", "advantaged")
    both = sodesk.load("rule-sets")
    one = apply(both, [put(("beliefs", "even", "known"), None), put((*path, "options", 1), None)])

    def utility(*edits, cold=True):
        if cold:
            forget_run_tables()
        run = compile_run(apply(one, edits), path[1])
        return run.distribution(0).average(run.options[0].utilities(run.distribution(0).cells)[:, 0])

    ours = median_time(lambda repeat: utility(put((*path, "start"), 10 + repeat / 100)))
    assert math.isclose(utility().value, recurrence(10))
    theirs = median_time(lambda repeat: recurrence(10 + repeat / 100))
    yield Row("100 trials, two-way catastrophe", ours, None, "10,000 NumPy runs", median_time(simulate), 5)
    yield Row("The same, beside a script", ours, None, "a NumPy recurrence for this run alone", theirs, 2)
    fixed = ours
    for what, key, value in (
        ("1 or 100 trials", "trials", {"1": 9, "100": 1}),
        ("any of 1 to 100", "goes_on", 0.95),
    ):
        length = put((*path, key), value)
        ours = median_time(
            lambda repeat, length=length: utility(put((*path, "start"), 10 + repeat / 100), length)
        )
        yield Row(
            f"The same of unknown length: {what}",
            ours,
            1.5 * fixed,
            note=f"{ours / fixed:.2f}× the fixed length",
        )
    ours = median_time(
        lambda repeat: utility(put(("beliefs", "even", "prior"), [1 + repeat, 2]), cold=False), 51
    )
    yield Row("The same after a change of belief", ours, 0.001)

    def long(repeat, trials=10_000, goes_on=1):
        keys = {"trials": trials, "goes_on": goes_on, "start": repeat}
        return utility(*(put((*path, key), value) for key, value in keys.items()))

    for trials in (1000, 10_000):
        fixed = median_time(partial(long, trials=trials), 3)
        ours = median_time(partial(long, trials=trials, goes_on=1 - 5 / trials), 3)
        note = f"{ours / fixed:.1f}× the fixed length"
        yield Row(f"Any of 1 to {trials:,} trials", ours, 1.5 * fixed, note=note)

    ours = median_time(long, 3)
    tracemalloc.start()
    long(9)
    yield Row(
        "10,000 trials, two-way catastrophe",
        ours,
        0.5,
        note=f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB",
    )
    tracemalloc.stop()

    def fresh_sweep(repeat):
        forget_run_tables()
        return Sweep(apply(both, [put((*path, "start"), 10 + repeat / 100)]), path[1])

    def whole_map(repeat, axis):
        sweep = fresh_sweep(repeat)
        preference_map(
            sweep, Span(sweep.inputs[START], -50, 49), usual_span(sweep.analysis, sweep.inputs[axis])
        )

    def flip(repeat, name):
        sweep = fresh_sweep(repeat)
        flips_in(sweep, usual_span(sweep.analysis, sweep.inputs[name]))

    for axis in (TRIALS, DOUBT):
        yield Row(f"A 100×100 preference map, by {axis}", median_time(partial(whole_map, axis=axis), 5), 0.3)
    for name in (START, TRIALS, DOUBT, GOES_ON, "fall_at of two-way"):
        yield Row(f"Where 100 trials flip: {name}", median_time(partial(flip, name=name), 5), 0.05)

    arms = [{"label": name, "belief": name, "values": [1, 0]} for name in ("even", "good")]
    flat = [put(("beliefs", name, "known"), None) for name in ("even", "good")]

    def switching(repeat):
        forget_run_tables()
        compile_run(apply(both, [*flat, put(path, {"trials": 100, "options": arms})]), path[1]).switching()

    yield Row("Two flat arms with switching, 100 trials", median_time(switching, 3), 0.3)
    for key, name, step in (
        ("fall_at", "a threshold", (-2, 0)),
        ("start", "the start", (2, 0)),
        ("upper all", "a surface", (0, 1)),
    ):
        yield Row(f"Drag {name} of a run", drag(user, user.open("rule-sets").page.utility, key, step), FRAME)

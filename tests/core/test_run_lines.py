"""Runs of several outcomes on a line of positions, and their EVPI from few worlds, against a plain recursion."""

from collections import defaultdict

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.core.runs.exact.line import Line
from sodesk.core.runs.exact.positions import positions_lattice
from sodesk.results.runs.run import analyse_run

OUTCOMES = list("abcde")


def random_case(seed, trials):
    """Whole payoffs, a utility and a run, of which the product gets everything in tenths."""
    rng = np.random.default_rng(seed)
    values = rng.permutation([-3, 3, *rng.choice([-2, -1, 0, 1, 2], 3, replace=False)])
    values = values * rng.choice([1, 2]) + rng.integers(-1, 2)
    utility = {"upper": "x + 2", "lower": "x / 2", "fall_at": -0.7, "halts": bool(rng.random() < 0.3)}
    if not utility["halts"] and rng.random() < 0.7:
        utility["recover_at"] = 0.3
    run = {"trials": trials, "start": 0.1, "utility": "u", "goes_on": float(rng.choice([1, 0.9]))}
    if rng.random() < 0.4:
        run["quit_at"] = 1.45
    return values.tolist(), utility, run, OUTCOMES[: int(rng.random() < 0.4)]


def analysis_of(case, beliefs):
    values, utility, run, stop_on = case
    shared = {"outcomes": OUTCOMES, "values": [value / 10 for value in values]}
    options = [{"label": name, "belief": name, "stop_on": stop_on} for name in beliefs]
    tables = {
        "format": 1,
        "beliefs": {name: shared | belief for name, belief in beliefs.items()},
        "utilities": {"u": utility},
        "runs": {"r": run | {"options": options}},
    }
    return analyse_run(sodesk.from_dict(tables), "r")


def recursion(case, probabilities):
    """The expected utility, for true probabilities by [outcome, world]."""
    values, utility, run, stop_on = case
    alive = {(1, False): 1.0}
    total = 0
    for t in range(1, run["trials"] + 1):
        following = defaultdict(float)
        for (before, was_fallen), mass in alive.items():
            for outcome, value, probability in zip(OUTCOMES, values, probabilities, strict=True):
                x = (before + value) / 10
                fallen = x <= utility["fall_at"] or (was_fallen and x < utility.get("recover_at", np.inf))
                is_over = (
                    outcome in stop_on or x >= run.get("quit_at", np.inf) or (fallen and utility["halts"])
                )
                goes_on = 0 if is_over or t == run["trials"] else run["goes_on"]
                total += mass * probability * (1 - goes_on) * (x / 2 if fallen else x + 2)
                if goes_on:
                    following[before + value, fallen] += mass * probability * goes_on
        alive = following
    return total


@pytest.mark.parametrize("seed", range(40))
def test_a_line_of_positions_gives_the_recursions_utility(seed):
    case = random_case(seed, 12)
    known = np.random.default_rng(seed).dirichlet(np.ones(5))
    ending = analysis_of(case, {"b": {"known": known.tolist()}}).udp[0]
    assert isinstance(positions_lattice(ending.option.merged_rules, (12,)), Line)
    assert ending.utility.value == pytest.approx(recursion(case, known), rel=1e-11)


def test_values_far_apart_keep_their_lattice():
    assert Line.of([0, 1, 2, 1000], 100) is None


@pytest.mark.parametrize("seed", range(8))
def test_an_evpi_from_few_worlds_is_close_and_covers_its_error(seed, monkeypatch):
    case = random_case(seed, 7)
    rng = np.random.default_rng(seed)
    priors = rng.integers(1, 5, (2, 5))
    analysis = analysis_of(case, {f"b{i}": {"prior": prior.tolist()} for i, prior in enumerate(priors)})
    utilities = np.array([recursion(case, rng.dirichlet(prior, 40_000).T) for prior in priors])
    regret = utilities.max(axis=0) - utilities[analysis.best[0]]
    monkeypatch.setattr(limits, "FOLD_WORK", 500_000)
    assert abs(analysis.evpi.value - regret.mean()) < analysis.evpi.error + 3 * regret.std() / 200
    assert analysis.evpi.error < 0.15 * regret.std()

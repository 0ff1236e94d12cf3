"""Unknown lengths, rewards and scoring each trial, on every route, against plain recursion."""

import math
from functools import cache

import numpy as np
import pytest
import scipy

import sodesk
from sodesk.core import limits
from sodesk.core.runs.exact.band import Band
from sodesk.core.runs.exact.conditional import conditional_utility
from sodesk.core.runs.exact.moments import mean_and_sd
from sodesk.core.runs.exact.pascal import Triangle
from sodesk.core.runs.exact.walk import Walk
from sodesk.core.runs.lattice import lattice_of
from sodesk.core.runs.length import Length
from sodesk.core.runs.preference import Batch
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.estimates import distribution_by_runs
from sodesk.core.utilities.utility import Catastrophe, Threshold
from sodesk.results.runs.run import Ending, analyse_run
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import compile_run
from tests.core.test_runs import CURVES, random_run, settle
from tests.reference import agrees, scenario_of

FIGURES = ("utility", "mean", "p_lower", "p_quit", "trials_played")


def random_scored_run(seed, options=1):
    """The run's table, its utility's, each option's Dirichlet weights, and the scenario."""
    rng = np.random.default_rng(seed)
    run, utility, weights, _ = random_run(rng, options)
    lengths = rng.choice(7, rng.integers(1, 4), replace=False).tolist()
    run["trials"] = {str(n): int(rng.integers(1, 9)) for n in lengths}
    run["goes_on"] = float(rng.choice([1, 1, 0.8, 0.3, 0]))
    run["score"] = str(rng.choice(["end", "each"]))
    for option in run["options"]:
        option["reward"] = float(rng.choice([0, 1.5, -2]))
    return run, utility, weights, scenario_with(run, utility, [{"prior": each} for each in weights], weights)


def scenario_with(run, utility, priors, weights):
    beliefs = {f"b{i}": {"outcomes": list(range(len(weights[i]))), **prior} for i, prior in enumerate(priors)}
    return scenario_of(beliefs=beliefs, utilities={"u": utility}, runs={"r": run})


def plain(run, utility, index, predict):
    """The means of FIGURES. Each planned length is a run of its own. `predict` gives probabilities from counts."""
    option = run["options"][index]

    @cache
    def value(left, t, x, lower, stopped, counts):
        lower, quit = settle(run, utility, x, lower)
        halted = lower and utility["halts"]
        worth = CURVES["lower" if lower else "upper"](x)
        each = run.get("score") == "each"
        scored = np.array([worth if each and t else 0, 0, 0, 0, 0])
        end = np.array(
            [
                (0 if each else worth) + t * option.get("reward", 0),
                x,
                lower,
                (quit or stopped) and not halted,
                t,
            ]
        )
        if not left or quit or stopped or halted:
            return scored + end
        onwards = 0
        for i, (v, p) in enumerate(zip(option["values"], predict(np.array(counts)), strict=True)):
            after = v if "follows" in utility else x * v if "steps" in run else x + v
            more = tuple(n + (j == i) for j, n in enumerate(counts))
            onwards += p * value(left - 1, t + 1, after, lower, "stop_on" in option and not i, more)
        goes_on = run.get("goes_on", 1) if t else 1
        return scored + goes_on * onwards + (1 - goes_on) * end

    start = (0, run["start"], run["starts_on"] == "lower", False, (0,) * len(option["values"]))
    lengths = run["trials"] if isinstance(run["trials"], dict) else {run["trials"]: 1}
    return sum(weight * value(int(n), *start) for n, weight in lengths.items()) / sum(lengths.values())


def learning(weights):
    return lambda counts: (counts + weights) / (counts + weights).sum()


@pytest.mark.parametrize("seed", range(80))
def test_every_figure_agrees_with_recursion(seed):
    run, utility, (weights,), scenario = random_scored_run(seed)
    found = sodesk.evaluate(scenario).get("runs", "r", "options", "o0")
    for reading, predict in (("udp", learning(weights)), ("ndp", lambda _: np.divide(weights, sum(weights)))):
        for name, wanted in zip(FIGURES, plain(run, utility, 0, predict), strict=True):
            assert agrees(found[reading][name], wanted), (reading, name)


@pytest.mark.parametrize("seed", range(30))
def test_the_worth_of_knowing_which_of_two_urns(seed):
    run, utility, weights, _ = random_scored_run(seed, 2)
    rng = np.random.default_rng(seed)
    urns = [rng.dirichlet(each, 2) for each in weights]
    mixtures = [{"mixture": [{"weight": 1, "known": urn.tolist()} for urn in own]} for own in urns]
    worths = [
        [plain(run, utility, i, lambda _, urn=urn: urn)[0] for urn in own] for i, own in enumerate(urns)
    ]
    wanted = np.maximum.outer(*worths).mean() - np.mean(worths, axis=1).max()
    scenario = scenario_with(run, utility, mixtures, weights)
    assert agrees(sodesk.evaluate(scenario).get("runs", "r", "evpi"), wanted, 1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_batches_agree_with_recursion(seed):
    run, utility, (weights,), scenario = random_scored_run(seed)
    option = compile_run(scenario, "r").options[0]
    lengths = [Length(((3, 1.0),)), Length(((0, 1.0), (2, 2.0), (5, 3.0)), 0.7)]
    starts = np.array([-3.0, 0.5, 2])
    batch = Batch(option, [option.belief], lengths, starts)
    wanted = [
        [
            plain(
                {**run, "start": x, "trials": dict(each.weights), "goes_on": each.goes_on},
                utility,
                0,
                learning(weights),
            )[0]
            for x in starts.tolist()
        ]
        for each in lengths
    ]
    assert batch.expected_utilities(exactly=True).value[0] == pytest.approx(np.array(wanted))
    if seed < 8:
        rough = batch.expected_utilities(exactly=False)
        assert (np.abs(rough.value[0] - wanted) <= 1.5 * rough.error[0] + 1e-9).all()


@pytest.mark.parametrize("seed", range(16))
def test_simulated_runs_cover_the_recursion(seed, monkeypatch):
    monkeypatch.setattr(limits, "FOLD_WORK", 2_000_000)
    run, utility, (weights,), scenario = random_scored_run(seed)
    option = compile_run(scenario, "r").options[0]
    if option.rules.is_over:
        option = option.lasting(Length.fixed(1))
        run["trials"] = 1
    found = Ending(option, distribution_by_runs(option.capped, option.proposal, option.scoring))
    for name, wanted in zip(FIGURES, plain(run, utility, 0, learning(weights)), strict=True):
        ours = getattr(found, name)
        assert abs(ours.value - wanted) <= 1.3 * ours.error + 1e-9, name
        assert ours.error < 0.15 * max(abs(wanted), 2), name


def coin_run(belief, utility, **keys):
    options = [{"label": "a", "belief": "b"}]
    beliefs = {"b": {"outcomes": ["win", "lose"], "values": [1, -1], **belief}}
    runs = {"r": {"utility": "u", "options": options, **keys}}
    return Scenario.of({"format": 1, "beliefs": beliefs, "utilities": {"u": utility}, "runs": runs})


def test_a_simulation_meets_a_rare_long_run_with_a_disaster_in_it(monkeypatch):
    monkeypatch.setattr(limits, "FOLD_WORK", 10_000_000)
    utility = {"upper": "0", "lower": "-1e12", "fall_at": -25}
    scenario = coin_run({"known": [0.5, 0.5]}, utility, trials={"3": 1e6, "60": 1})
    option = compile_run(scenario, "r").options[0]
    exact = Ending(option, option.distribution())
    found = Ending(option, distribution_by_runs(option.capped, option.proposal, option.scoring))
    for name in ("utility", "p_lower"):
        ours = getattr(found, name)
        wanted = getattr(exact, name).value
        assert abs(ours.value - wanted) <= ours.error < 0.3 * abs(wanted)


def test_an_open_ended_run_is_exact_under_the_largest_cap():
    """Gambler's ruin: a fair walk ever reaches -k, before a geometric end, with a closed form."""
    utility = {"upper": "1", "lower": "0", "fall_at": -3, "halts": True}
    ending = analyse_run(coin_run({"known": [0.5, 0.5]}, utility, trials=10_000, goes_on=0.9), "r").udp[0]
    assert ending.p_lower.error == 0
    assert ending.p_lower.value == pytest.approx(((1 - math.sqrt(1 - 0.9**2)) / 0.9) ** 3 / 0.9, rel=1e-11)


def test_a_tail_of_lengths_stays_where_the_utility_outgrows_it():
    scenario = coin_run({"known": [1, 0]}, {"curve": "2^x"}, trials=300, goes_on=0.5)
    assert analyse_run(scenario, "r").udp[0].utility.value == pytest.approx(299 + 2)


@pytest.mark.parametrize("steps", ["add", "multiply"])
def test_closed_moments_allow_for_the_length(steps):
    belief = {"prior": [3, 2], "values": [1.2, 0.7]}
    keys = {"trials": {"0": 1, "4": 2, "30": 1}, "goes_on": 0.95, "start": 2, "steps": steps}
    ending = analyse_run(coin_run(belief, {"curve": "x"}, **keys), "r").udp[0]
    option = ending.option
    assert mean_and_sd(option.rules, option.belief, option.length) == pytest.approx(
        (ending.mean.value, ending.sd.value)
    )


def test_an_interval_prior_over_every_length():
    utility = {"upper": "x", "lower": "x - 9", "fall_at": -2, "recover_at": 1}
    keys = {"trials": 12, "goes_on": 0.8, "score": "each"}
    found = analyse_run(coin_run({"interval": [0.3, 0.8]}, utility, **keys), "r").udp[0].utility.value
    p, weights = scipy.special.roots_sh_legendre(7)
    known = [
        analyse_run(coin_run({"known": [q, 1 - q]}, utility, **keys), "r").udp[0].utility.value
        for q in 0.3 + 0.5 * p
    ]
    assert found == pytest.approx(weights @ known)


def test_the_polynomial_of_a_long_run_agrees_with_known_probabilities():
    utility = {"upper": "x + 50", "lower": "-exp(-x / 20)", "fall_at": -30, "halts": True}
    option = compile_run(coin_run({}, utility, trials=700), "r").options[0]
    p = np.array([0, 1e-9, 0.45, 0.52, 1 - 1e-9, 1])
    found = conditional_utility(option.rules, option.capped, option.scoring, 0).given(np.array([p, 1 - p]))
    known = [
        analyse_run(coin_run({"known": [q, 1 - q]}, utility, trials=700), "r").udp[0].utility.value
        for q in p.tolist()
    ]
    assert found == pytest.approx(known, rel=1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_pascals_triangle_agrees_with_the_walk(seed):
    rng = np.random.default_rng(seed)
    side = int(rng.choice([-1, 1]))
    values = tuple(np.sort(rng.choice([-3, -1, -0.3, 0, 0.1, 1, 2.5], 2, replace=False)).tolist())
    recover = Threshold(-side * 0.7, -side) if rng.random() < 0.7 else None
    catastrophe = Catastrophe(Threshold(side * 1.2, side), recover, halts=bool(rng.random() < 0.3))
    quit = Threshold(4, 1) if rng.random() < 0.4 else None
    lower = not catastrophe.halts and bool(rng.random() < 0.5)
    rules = Rules(30, values, (False, False), 0.0, lower, quit=quit, catastrophe=catastrophe)
    stages = (0, 7, 30)

    def shares(table, start):
        rows = np.column_stack([table.counts, table.ended, table.quit, table.fallen]).tolist()
        return {tuple(row): share for row, share in zip(rows, table.weight[:, start], strict=True) if share}

    starts = np.array([0.0, 1, -2, 5])
    walked = Walk(rules, lattice_of((0, 1), 30, 10**6), starts, stages).over_counts()
    # This band leaves out one cell, and has the triangle count the other outcome.
    triangle = Triangle(rules, Band((30,), ((29, 30),)) if seed % 2 else None)
    together = triangle.table(stages, starts)
    for i in range(len(starts)):
        wanted = {cell: share for cell, share in shares(walked, i).items() if cell[0] < 30 or not seed % 2}
        assert shares(together, i) == pytest.approx(wanted, rel=1e-11)
        assert shares(triangle.table(stages, starts[i : i + 1]), 0) == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trials": {}}, "no length has any weight"),
        ({"trials": {"3": 0, "9": "1 - 1"}}, "no length has any weight"),
        ({"trials": {"3": -1, "9": 2}}, "cannot be negative"),
        ({"trials": {"few": 1}}, "a length must be a whole number"),
        ({"trials": {"20000": 1}}, "from 0 to 10,000"),
        ({"trials": 5, "goes_on": 1.2}, "from 0 to 1"),
        ({"trials": 5, "switch_cost": -1}, "cannot be negative"),
    ],
)
def test_bad_lengths_and_costs_are_named(keys, message):
    with pytest.raises(Fault, match=message):
        compile_run(coin_run({}, {"curve": "x"}, **keys), "r")


def test_a_scored_trial_needs_a_finite_utility():
    scenario = coin_run({}, {"curve": "1 / (x - 1)"}, trials=4, score="each")
    with pytest.raises(Fault, match="not finite at 1,"):
        compile_run(scenario, "r").check_ends()


@pytest.mark.parametrize("values", [[900, -750_000], [-5, 9000]])
def test_years_of_a_rare_event_stay_exact(values):
    """Given the probability p of the event, the run is a Markov chain over how often it has come."""
    utility = {"upper": "x", "lower": "x - 3e6", "fall_at": 0, "halts": True}
    belief = {"values": values, "mixture": [{"weight": 1, "known": [1 - p, p]} for p in (2e-4, 1e-3)]}
    start = 400_000 if values[0] > 0 else 4000
    analysis = analyse_run(coin_run(belief, utility, trials=3650, goes_on=0.9995, start=start), "r")
    events = np.arange(60)
    wanted = 0
    for p in (2e-4, 1e-3):
        alive = 1.0 * (events == 0)
        for t in range(1, 3651):
            alive = (1 - p) * alive + p * np.append(0, alive[:-1])
            x = start + (t - events) * values[0] + events * values[1]
            ends = np.where(x <= 0, 1, 0.0005 if t < 3650 else 1)
            wanted += alive * ends @ (x - 3e6 * (x <= 0)) / 2
            alive *= 1 - ends
    assert analysis.udp[0].utility.error == 0
    assert analysis.udp[0].utility.value == pytest.approx(wanted, rel=1e-9)


@pytest.mark.parametrize("values", [[1, -1], [0.2, 0.3], [-3, 0]])
@pytest.mark.parametrize("score", ["end", "each"])
@pytest.mark.parametrize("belief", [{"prior": [1, 2]}, {"known": [0.97, 0.03]}, {"known": [1, 0]}])
def test_pooled_positions_give_the_figures_of_listed_states(values, score, belief, monkeypatch):
    def ending():
        utility = {"upper": "x + 9", "lower": "x / 2", "fall_at": -4, "recover_at": 5}
        keys = {"trials": 500, "goes_on": 0.995, "score": score, "start": 0.5}
        return analyse_run(coin_run({**belief, "values": values}, utility, **keys), "r").udp[0]

    pooled = ending()
    monkeypatch.setattr("sodesk.core.runs.option.can_pool", lambda *_: False)
    listed = ending()
    assert len(pooled.distribution.probability) <= 3002
    assert listed.distribution is not pooled.distribution
    for figure in ("utility", "mean", "sd", "p_lower"):
        assert getattr(pooled, figure).value == pytest.approx(getattr(listed, figure).value, rel=1e-9)


def test_thousands_of_trials_of_unknown_length_are_exact_under_a_flat_prior():
    """Under a flat prior every number of wins in t trials is equally likely, so E[x^2] = t (t + 2) / 3."""
    run = coin_run({"values": [1, -1]}, {"curve": "x * x"}, trials=4000, goes_on=0.9995)
    t = np.arange(1, 4001)
    ends = 0.9995 ** (t - 1) * np.where(t < 4000, 0.0005, 1)
    utility = analyse_run(run, "r").udp[0].utility
    assert utility.error == 0
    assert utility.value == pytest.approx(ends @ (t * (t + 2) / 3), rel=1e-9)

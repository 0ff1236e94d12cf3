"""Runs whose figures lie in a tail, against exact answers that share no code with the sampler."""

import math
from pathlib import Path

import numpy as np
import pytest
import scipy

import sodesk
from sodesk.core import limits
from sodesk.core.runs.length import Length
from sodesk.core.runs.preference import Batch
from sodesk.core.runs.sampled.estimates import distribution_by_runs
from sodesk.pages.runs.advice import verdict
from sodesk.results.runs.run import analyse_run
from sodesk.scenario.runs.compile import compile_run
from tests.reference import scenario_of

FAULTS = Path(__file__).parents[1] / "faults"
CHANCES = np.array([0.12, 0.18, 0.2, 0.2, 0.18, 0.12])
CENTS = np.array([-13.37, -7.11, -2.47, 3.29, 9.83, 16.99])


def fault(name):
    return sodesk.evaluate(sodesk.load(FAULTS / f"{name}.toml")).get("runs", "r")


def trading(belief, utility, values, others=(), **run):
    """A scenario whose first option is "trade". `others` are the values of further options on the same belief."""
    options = [
        {"label": "trade" if not i else f"other {i}", "belief": "day", "values": np.asarray(own).tolist()}
        for i, own in enumerate([values, *others])
    ]
    options[0] |= {"stop_on": run.pop("stop_on", [])}
    return scenario_of(
        beliefs={"day": {"outcomes": list(range(len(values))), **belief}},
        utilities={"u": utility},
        runs={"r": {"utility": "u", "options": options, **run}},
    )


def covers(estimate, exact, within):
    return abs(estimate.value - exact) <= 1.5 * estimate.error <= 1.5 * within * abs(exact)


def test_a_rare_ruin_is_not_dropped():
    run = fault("rare-ruin")
    found = run["options"]["trade"]["udp"]["utility"]
    assert abs(found["value"] + 1527.586) <= found["error"] < 80  # by convolution, cent by cent
    assert run["best"]["udp"] == ["stay out"]


def test_a_tail_that_carries_the_mean_is_met():
    run = fault("heavy-tail")
    found = run["options"]["trade"]["udp"]["utility"]
    assert abs(found["value"] - 1 + (CHANCES @ np.exp(-CENTS / 34)) ** 500) <= found["error"] < 0.1
    assert run["best"]["udp"] == ["stay out"]


def test_a_huge_utility_of_tiny_probability_is_no_fault():
    found = fault("long-run")["options"]["a"]["udp"]["utility"]
    exact = 1 - (0.6 * math.exp(-0.25) + 0.4 * math.exp(0.25)) ** 1000
    assert found == {"value": pytest.approx(exact, abs=1e-13), "error": 0}


@pytest.mark.parametrize("win", [0.6, 0.5])
def test_a_utility_may_overflow_where_its_mean_does_not(win):
    scenario = trading({"known": [win, 1 - win]}, {"curve": "1 - exp(-x / 100)"}, [25, -25], trials=10_000)
    found = analyse_run(scenario, "r").udp[0].utility
    exact = 1 - (win * math.exp(-0.25) + (1 - win) * math.exp(0.25)) ** 10_000
    assert found.value == pytest.approx(exact, rel=1e-12, abs=found.error) and found.error < abs(exact) / 20


def test_a_mean_that_overflows_is_refused_though_its_cells_underflow():
    with pytest.raises(sodesk.ScenarioError, match="expected utility is not finite"):
        scenario = trading({"known": [0.9, 0.1]}, {"curve": "1 - exp(-x / 10)"}, [30, -30], trials=10_000)
        sodesk.evaluate(scenario).to_dict()


def test_a_product_may_leave_the_floats_on_paths_that_do_not_matter():
    def purse(factors):
        run = {"trials": 10_000, "start": 100, "steps": "multiply"}
        return sodesk.evaluate(trading({"known": [0.5, 0.5]}, {"curve": "log(x)"}, factors, **run))

    found = purse([1.1, 0.92]).get("runs", "r", "options", "trade", "udp")
    assert found["utility"]["value"] == pytest.approx(math.log(100) + 5000 * math.log(1.1 * 0.92))
    assert found["mean"]["value"] == pytest.approx(100 * 1.01**10_000)
    with pytest.raises(sodesk.ScenarioError, match="too near to 0"):
        purse([1, 0.5]).to_dict()


def test_a_step_that_halts_and_stops_is_a_fall():
    found = fault("halt-and-stop")["options"]["try"]["udp"]
    assert [found[key]["value"] for key in ("p_lower", "p_quit")] == pytest.approx([0.5, 0.5])


def test_a_large_start_reaches_no_threshold_early():
    assert fault("large-start")["options"]["a"]["udp"]["p_lower"] == {"value": 0, "error": 0}


@pytest.mark.parametrize("start", [0, 1e9, 1e12])
def test_a_large_start_makes_no_tie_and_changes_no_evpi(start):
    scenario = trading({"prior": [3, 3]}, {"curve": "x"}, [1.01, -1], [[0, 0]], trials=10, start=start)
    analysis = analyse_run(scenario, "r")
    exact = scipy.stats.beta(3, 3).expect(lambda p: 10 * (1 - 2.01 * p), ub=1 / 2.01)
    assert analysis.best == [0] and covers(analysis.evpi, exact, 0.001)


def test_mirrored_options_tie_however_long_the_run():
    scenario = trading({"prior": [7, 7]}, {"curve": "x"}, [0.3, -0.3], [[-0.7, 0.7]], trials=5000, start=0.1)
    assert analyse_run(scenario, "r").best == [0, 1]


def _catastrophe(rng):
    """Three outcomes in cents, which are few enough to list exactly, and a fall that is rare."""
    chances = rng.dirichlet([20, 20, 20])
    values = np.round([-rng.uniform(5, 12), rng.uniform(0, 4), rng.uniform(8, 16)], 2)
    belief = [
        {"known": chances.tolist()},
        {"prior": (chances * 400).tolist()},
        {"mixture": [{"weight": 1, "known": chances.tolist()}, {"weight": 1e-5, "prior": [3, 3, 3]}]},
    ][rng.integers(3)]
    run = {"trials": 60, "stop_on": ["1"] if rng.random() < 0.2 else []}
    edges = {"fall_at": -rng.uniform(90, 180)} | [{}, {"recover_at": -20}][rng.integers(2)]
    ends = {"quit_at": 150} if rng.random() < 0.3 else {}
    if rng.random() < 0.3:
        values = np.exp(values / 100)
        edges, ends = ({key: math.exp(at / 100) for key, at in each.items()} for each in (edges, ends))
        run |= {"steps": "multiply", "start": 1}
    utility = {"upper": "x", "lower": "-1e8", "halts": bool(rng.random() < 0.3), **edges}
    return compile_run(trading(belief, utility, values, **run, **ends), "r").options[0]


@pytest.mark.parametrize("seed", range(20))
def test_sampling_covers_a_rare_fall(seed, monkeypatch):
    monkeypatch.setattr(limits, "FOLD_WORK", 10_000_000)
    option = _catastrophe(np.random.default_rng(seed))
    exact = option.distribution()
    sampled = distribution_by_runs(option.capped, option.proposal, option.scoring)
    assert not exact.sampled
    fallen = [distribution.average(distribution.cells.fallen * 1.0) for distribution in (sampled, exact)]
    assert covers(fallen[0], fallen[1].value, 0.6)
    found = option.expected_utility(sampled)
    assert abs(found.value - option.expected_utility(exact).value) <= 1.5 * found.error


def _mean_power(weights, factors, trials):
    """E[(p.f)^trials] for a Dirichlet p: a coefficient of prod((1 - f z)^-a), times trials! / (sum a)_trials."""
    k = np.arange(trials + 1)
    series = np.ones(1)
    for weight, factor in zip(weights, factors, strict=True):
        series = np.convolve(series, scipy.special.binom(weight + k - 1, k) * factor**k)[: trials + 1]
    return series[-1] / scipy.special.binom(sum(weights) + trials - 1, trials)


@pytest.mark.parametrize("seed", range(6))
def test_sampling_covers_exponential_power_and_logarithmic_utilities(seed):
    rng = np.random.default_rng(seed)
    weights = CHANCES * rng.choice([4, 40, 200])
    cents = (CENTS * rng.uniform(0.8, 1.2, 6) * 37).round(2)
    factors = 1 + cents / 5000
    product = {"steps": "multiply", "start": 1}
    curve, values, run, exact = [
        ("-exp(-x / 900)", cents, {}, -_mean_power(weights, np.exp(-cents / 900), 150)),
        ("-1 / x^4", factors, product, -_mean_power(weights, factors**-4, 150)),
        ("10 + log(x)", factors, product, 10 + 150 * CHANCES @ np.log(factors)),
    ][seed % 3]
    analysis = analyse_run(
        trading({"prior": weights.tolist()}, {"curve": curve}, values, trials=150, **run), "r"
    )
    assert covers(analysis.udp[0].utility, exact, 0.1)


def test_the_evpi_covers_probabilities_that_lie_far_in_a_tail():
    """A safe option is best now only because of true probabilities that are 8 standard deviations out."""
    utility = {"curve": "-exp(-x / 300)"}
    scenario = trading({"prior": [600, 400]}, utility, [25, -25], [[6, 6]], trials=3000)
    analysis = analyse_run(scenario, "r")
    p = np.linspace(0.2, 0.9, 70_001)
    risky = -((p * math.exp(-25 / 300) + (1 - p) * math.exp(25 / 300)) ** 3000)
    safe = -math.exp(-6 * 3000 / 300)
    exact = np.trapezoid((risky - safe).clip(0) * scipy.stats.beta(600, 400).pdf(p), p)
    assert analysis.best == [1] and covers(analysis.evpi, exact, 0.05)


def test_the_evpi_covers_a_tail_of_the_option_that_is_taken():
    utility = {"curve": "-exp(-x / 300)"}
    scenario = trading({"prior": [6000, 4000]}, utility, [25, -25], [[1, 1]], trials=10_000)
    analysis = analyse_run(scenario, "r")
    p = np.linspace(0.4, 0.7, 300_001)
    risky = -((p * math.exp(-25 / 300) + (1 - p) * math.exp(25 / 300)) ** 10_000)
    exact = np.trapezoid((-math.exp(-10_000 / 300) - risky).clip(0) * scipy.stats.beta(6000, 4000).pdf(p), p)
    assert analysis.best == [0] and abs(analysis.evpi.value - exact) <= analysis.evpi.error


def test_a_simulated_map_meets_rare_falls():
    utility = {"upper": "x", "lower": "-1e8", "fall_at": -120}
    scenario = trading({"prior": [300, 300, 400]}, utility, [-7.11, 1.23, 9.83], trials=60)
    option = compile_run(scenario, "r").options[0]
    batch = Batch(option, [option.belief], [*map(Length.fixed, (20, 40, 60))], np.arange(-60.0, 61, 20))
    found = batch.expected_utilities(exactly=False)
    exact = batch.expected_utilities(exactly=True).value
    assert (np.abs(found.value - exact) <= 1.5 * found.error).all()
    assert np.median(found.error / np.abs(exact)) < 0.3 and exact.min() < -1e5


def test_options_within_each_others_errors_have_no_winner(monkeypatch):
    monkeypatch.setattr(limits, "FOLD_WORK", 10_000_000)
    nearly = CENTS + np.array([0.01, 0, 0, 0, 0, -0.01])
    utility = {"upper": "x", "lower": "x - 50", "fall_at": -40}
    scenario = trading({"known": CHANCES.tolist()}, utility, CENTS, [nearly, CENTS - 1], trials=400)
    analysis = analyse_run(scenario, "r")
    assert sodesk.evaluate(scenario).get("runs", "r", "best", "udp") == ["trade", "other 1"]
    assert "cannot be told apart" in verdict(analysis) and "Choose" not in verdict(analysis)


def test_a_tie_under_a_flat_utility_comes_with_a_notice():
    scenario = trading({}, {"curve": "1 - exp(-x / 20)"}, [110, 110], [[500, 500]], trials=10)
    results = sodesk.evaluate(scenario)
    assert "cannot tell 1,100 from 5,000" in verdict(analyse_run(scenario, "r"))
    assert any("runs.r: the utility is so flat" in notice for notice in results.get("notices"))

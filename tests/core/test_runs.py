import itertools
import math

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.core.runs.exact import moments
from sodesk.core.runs.length import Length
from sodesk.core.runs.option import Option
from sodesk.core.runs.preference import Batch
from sodesk.core.runs.rules import Rules
from sodesk.core.runs.sampled.estimates import distribution_by_runs
from sodesk.core.utilities.utility import Catastrophe, Threshold, Utility
from sodesk.results.runs import over_time
from sodesk.results.runs.run import Ending, analyse_run
from sodesk.scenario.edits import apply, put
from sodesk.scenario.runs.inputs import DOUBT, TRIALS
from tests.reference import agrees, results_of, scenario_of
from tests.run_maps import map_of

CURVES = {"upper": lambda x: 5 + x - x * x / 40, "lower": lambda x: x / 2 - 7}


def random_run(rng, options=1):
    weights = [rng.choice([0.5, 1, 3], rng.integers(2, 4)).tolist() for _ in range(options)]
    side, fall = int(rng.choice([1, -1])), int(rng.integers(-3, 2))
    utility = {"upper": "5 + x - x^2 / 40", "lower": "x / 2 - 7", "fall_at": side * fall}
    utility |= {"falls": "below" if side > 0 else "above", "halts": bool(rng.random() < 0.3)}
    utility |= {"recover_at": side * (fall + int(rng.integers(1, 4)))} if rng.random() < 0.6 else {}
    utility |= {"follows": "last"} if rng.random() < 0.2 else {}
    run = {"trials": int(rng.integers(0, 6)), "start": int(rng.integers(-2, 4)), "utility": "u"}
    run |= {"starts_on": str(rng.choice(["upper", "lower"]))} | ({"quit_at": 4} if rng.random() < 0.3 else {})
    run |= {"steps": "multiply"} if rng.random() < 0.2 and "follows" not in utility else {}
    run["options"] = [
        {"label": f"o{i}", "belief": f"b{i}", "values": rng.choice([-2, -1, 0.5, 1, 2], len(w)).tolist()}
        | ({"stop_on": ["0"]} if rng.random() < 0.2 else {})
        for i, w in enumerate(weights)
    ]
    beliefs = {f"b{i}": {"outcomes": list(range(len(w))), "prior": w} for i, w in enumerate(weights)}
    return run, utility, weights, scenario_of(beliefs=beliefs, utilities={"u": utility}, runs={"r": run})


def settle(run, utility, x, lower):
    side = 1 if utility["falls"] == "below" else -1
    lower = side * x <= side * utility["fall_at"] or (
        lower and side * x < side * utility.get("recover_at", side * math.inf)
    )
    return lower, x >= run.get("quit_at", math.inf)


def recurse(run, utility, weights, figure, choices, learns=True):
    """The best mean of a figure, over every sequence of outcomes."""

    def value(t, x, lower, stopped, counts):
        lower, quit = settle(run, utility, x, lower)
        if t == run["trials"] or quit or stopped or (lower and utility["halts"]):
            return figure(x=x, lower=lower, quit=(quit or stopped) and not (lower and utility["halts"]), t=t)
        found = []
        for o in choices:
            choice, total = run["options"][o], 0
            for i, v in enumerate(choice["values"]):
                after = v if "follows" in utility else x * v if "steps" in run else x + v
                more = [
                    [n + (learns and (a, b) == (o, i)) for b, n in enumerate(row)]
                    for a, row in enumerate(counts)
                ]
                total += (
                    counts[o][i]
                    / sum(counts[o])
                    * value(t + 1, after, lower, "stop_on" in choice and not i, more)
                )
            found.append(total)
        return max(found)

    return value(0, run["start"], run["starts_on"] == "lower", False, weights)


FIGURES = {
    "utility": lambda x, lower, **_: CURVES["lower" if lower else "upper"](x),
    "mean": lambda x, **_: x,
    "p_lower": lambda lower, **_: float(lower),
    "p_quit": lambda quit, **_: quit,
    "trials_played": lambda t, **_: t,
}


@pytest.mark.parametrize("seed", range(60))
def test_the_laws_agree_with_enumeration(seed):
    run, utility, weights, scenario = random_run(np.random.default_rng(seed))
    found = sodesk.evaluate(scenario).get("runs", "r", "options", "o0")
    for (reading, learns), (name, figure) in itertools.product(
        (("udp", True), ("ndp", False)), FIGURES.items()
    ):
        assert agrees(found[reading][name], recurse(run, utility, weights, figure, [0], learns))


@pytest.mark.parametrize("seed", range(30))
def test_switching_agrees_with_enumeration(seed):
    run, utility, weights, scenario = random_run(np.random.default_rng(seed), 2)
    wanted = recurse(run, utility, weights, FIGURES["utility"], [0, 1])
    assert analyse_run(scenario, "r").switching().value == pytest.approx(wanted)


@pytest.mark.parametrize("seed", range(20))
def test_the_map_and_the_fan_agree_with_enumeration(seed):
    run, utility, weights, scenario = random_run(np.random.default_rng(seed), 2)
    run["trials"] = 4
    scenario = apply(scenario, [put(("runs", "r", "trials"), 4)])
    compiled = analyse_run(scenario, "r").run
    starts = np.array([-3.0, 0.5, 2])
    worth = map_of(scenario, "r", starts, TRIALS).winners.worth
    for o, t, s in itertools.product(range(2), range(4), range(3)):
        moved = {**run, "trials": t + 1, "start": starts[s]}
        assert worth[o, t, s] == pytest.approx(recurse(moved, utility, weights, FIGURES["utility"], [o]))
    certain = map_of(scenario, "r", starts, DOUBT).winners.worth[0, 0, 1]
    assert certain == pytest.approx(
        recurse({**run, "start": 0.5}, utility, weights, FIGURES["utility"], [0], False)
    )
    lower = [recurse({**run, "trials": t}, utility, weights, FIGURES["p_lower"], [0]) for t in range(5)]
    assert over_time.fan_of(compiled.options[0]).lower == pytest.approx(lower)
    fallen = settle(run, utility, run["start"], run["starts_on"] == "lower")[0]
    ever = [
        fallen
        or recurse(
            {**run, "trials": t, "starts_on": "upper"},
            {**utility, "halts": True},
            weights,
            FIGURES["p_lower"],
            [0],
        )
        for t in range(5)
    ]
    assert over_time.stopping_of(compiled.options[0]).by_trial == pytest.approx(np.array(ever, dtype=float))


DIE = """
beliefs.die = {{ outcomes = [1, 2, 3, 4, 5, 6], prior = [1, 2, 1, 3, 1, 2], values = {values} }}
utilities.u = {{ upper = "20 + x", lower = "x - 20", fall_at = -8, recover_at = 4 }}
runs.r = {{ trials = {trials}, utility = "u", options = [{{ label = "a", belief = "die" }}] }}
"""


@pytest.mark.parametrize(
    "values", [[-3, -2, -1, 1, 2, 3], [-3.14159, -2.71828, -1.41421, 1.1, 1.73205, 3.60555]]
)
def test_a_run_too_big_for_a_lattice_is_sampled_and_agrees_with_simulation(values):
    found = results_of(DIE.format(values=values, trials=150)).get("runs", "r", "options", "a", "udp")
    rng = np.random.default_rng(1)
    edges = rng.dirichlet([1, 2, 1, 3, 1, 2], 100_000).cumsum(axis=1)[:, :-1]
    x, lower = np.zeros(len(edges)), np.zeros(len(edges), bool)
    for _ in range(150):
        x += np.array(values)[(rng.random((len(x), 1)) > edges).sum(axis=1)]
        lower = (x <= -8) | (lower & (x < 4))
    assert 0 < found["p_lower"]["error"] < 0.01
    assert agrees(found["p_lower"], lower.mean(), 4 * 0.5 / len(x) ** 0.5)
    assert agrees(found["utility"], np.mean(x + np.where(lower, -20, 20)), 4 * (x.std() + 20) / len(x) ** 0.5)


def test_the_sum_of_a_die_has_the_moments_of_the_dirichlet_multinomial():
    text = DIE.format(values=[1, 2, 3, 4, 5, 6], trials=100).replace('utility = "u", ', "")
    found = results_of(text).get("runs", "r", "options", "a", "udp")
    p, faces = np.array([1, 2, 1, 3, 1, 2]) / 10, np.arange(1, 7)
    assert found["sd"] == {
        "value": pytest.approx((100 * 110 / 11 * (p @ faces**2 - (p @ faces) ** 2)) ** 0.5),
        "error": 0,
    }


def test_the_published_value_of_the_two_armed_bandit():
    arms = ", ".join(f'{{ label = "{arm}", belief = "{arm}", values = [1, 0] }}' for arm in "ab")
    text = f"beliefs.a.outcomes = [1, 0]\nbeliefs.b.outcomes = [1, 0]\nruns.r = {{ trials = 60, switching = true, options = [{arms}] }}"
    assert agrees(results_of(text).get("runs", "r", "switching"), 38.562343246635564)


def test_the_gamblers_ruin_reaches_its_goal_one_time_in_three():
    scenario = apply(sodesk.load("ruin"), [put(("runs", "evening", "trials"), limits.RUN_TRIALS)])
    fair = sodesk.evaluate(scenario).get("runs", "evening", "options", "fair coin", "udp")
    assert agrees(fair["p_quit"], 1 / 3) and agrees(fair["trials_played"], 10 * 20, 1e-6)


def test_knowing_the_odds_is_worth_the_better_of_each_world():
    text = """
    beliefs.fair = { outcomes = [1, 0], known = [0.5, 0.5], values = [1, -1] }
    beliefs.flat = { outcomes = [1, 0], values = [1, -1] }
    runs.r = { trials = 40, options = [{ label = "a", belief = "fair" }, { label = "b", belief = "flat" }] }
    """
    assert agrees(results_of(text).get("runs", "r", "evpi"), 40 / 4, 1e-6)  # 40 E[(2p - 1)+]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ('trials = 5, start = 3, utility = "log"', "not finite at -2"),
        ("trials = 10001", "from 0 to 10,000"),
        ('trials = 5, utility = "backwards"', "must be above the catastrophe"),
    ],
)
def test_a_bad_run_is_refused(run, message):
    curve = 'upper = "x", lower = "x", fall_at = 2, recover_at = 1' if "backwards" in run else 'curve = "x"'
    text = f"""
    beliefs.b = {{ outcomes = [1, 0], values = [1, -1] }}
    utilities = {{ log = {{ curve = "log(x)" }}, backwards = {{ {curve} }} }}
    runs.r = {{ {run}, options = [{{ label = "a", belief = "b" }}] }}
    """
    with pytest.raises(sodesk.ScenarioError, match=message):
        results_of(text)


def test_the_sure_value_keeps_its_digits_over_a_vast_range():
    for ending in analyse_run(
        apply(sodesk.load("kelly"), [put(("runs", "purse", "trials"), 150)]), "purse"
    ).udp:
        assert ending.certainty_equivalent.value == pytest.approx(math.exp(ending.utility.value))


def test_a_simulated_map_leaves_close_cases_open():
    compiled = analyse_run(
        apply(sodesk.load("rule-sets"), [put(("runs", "advantaged", "trials"), 60)]), "advantaged"
    ).run
    for each in compiled.options:
        batch = Batch(each, [each.belief], [*map(Length.fixed, (5, 30, 60))], np.arange(-40.0, 40, 7))
        rough, error = batch.expected_utilities(exactly=False)
        assert (np.abs(rough - batch.expected_utilities(exactly=True).value) <= 1.3 * error).all()


def test_a_dreadful_option_does_not_blur_the_worth_of_knowing():
    text = """
    beliefs = { fair = { outcomes = [1, 0], known = [0.5, 0.5], values = [1, -1] }, flat = { outcomes = [1, 0], values = [1, -1] } }
    utilities.u.curve = "10 * (1 - exp(-x / 10))"
    runs.r = { trials = 1000, utility = "u", options = [{ label = "a", belief = "fair" }, { label = "b", belief = "flat" }] }
    """
    p = np.linspace(0, 1, 200_001)
    worth = 10 * (1 - (p * math.exp(-0.1) + (1 - p) * math.exp(0.1)) ** 1000)
    found = results_of(text).get("runs", "r", "evpi")
    assert agrees(found, np.trapezoid((worth - worth[100_000]).clip(0), p), 0.01) and found["error"] < 0.1


def _random_option(seed):
    rng = np.random.default_rng(seed)
    multiply, kind = bool(seed % 2), seed // 2 % 4
    values = rng.uniform(0.3, 2, 3) if multiply else rng.normal(0, 3, 3) * [1, 1, 1e6 ** (kind % 2)]
    weights = rng.uniform(0.5, 9, 3) * [1, 1, 1e-7 ** (kind % 2)]
    part = Dirichlet(weights) if kind < 2 else PointMass(weights / weights.sum())
    stops, catastrophe = (
        (bool(seed % 3 == 1), False, False),
        Catastrophe(Threshold(0.2 if multiply else -8, -1), halts=seed % 3 == 2),
    )
    rules = Rules(40, tuple(values), stops, 1.0, multiply=multiply, catastrophe=catastrophe)
    return Option(rules, Belief.of([part], 3), Utility(np.asarray, lambda x: x - 5, catastrophe))


@pytest.mark.parametrize("seed", range(24))
def test_simulation_meets_rare_disasters_and_long_tails(seed, monkeypatch):
    monkeypatch.setattr(limits, "FOLD_WORK", 20_000_000)
    option = _random_option(seed)
    exact = Ending(option, option.distribution())
    found = Ending(option, distribution_by_runs(option.capped, option.proposal, option.scoring))
    for key in ("mean", "utility", "p_lower"):
        ours, true = getattr(found, key), getattr(exact, key).value
        assert abs(ours.value - true) <= ours.error + 1e-9 * abs(true) < 0.3 * max(abs(true), 1)
    if known := moments.mean_and_sd(option.rules, option.belief, option.length):
        assert known == pytest.approx((exact.mean.value, exact.sd.value))
    if option.rules.ignores_position:
        mean = moments.conditional_mean(option.rules, option.length, option.belief.mean[:, None])
        plain = option.first_order()
        assert mean == pytest.approx(Ending(plain, plain.distribution()).mean.value)


def test_a_run_too_big_to_list_keeps_its_exact_mean():
    run = results_of("""
    beliefs.b = { outcomes = [1, 2, 3, 4, 5], known = [1e-8, 0.25, 0.25, 0.25, "0.25 - 1e-8"], values = [-1e10, 123.37, -89.91, 45.03, 92.2] }
    runs.r = { trials = 200, options = [{ label = "a", belief = "b" }, { label = "b", belief = "b", values = [0, 0, 0, 0, 0] }] }
    """).get("runs", "r")
    mean = 200 * (-100 + (123.37 - 89.91 + 45.03 + 92.2) / 4 - 92.2e-8)
    assert run["options"]["a"]["udp"]["utility"] == {"value": pytest.approx(mean), "error": 0}
    assert run["best"]["udp"] == ["b"]


def test_every_outcome_may_end_the_run():
    ending = results_of("""
    beliefs.b = { outcomes = ["h", "t"], prior = [3, 1], values = [1, -1] }
    runs.r = { trials = 9, options = [{ label = "a", belief = "b", stop_on = ["h", "t"] }] }
    """).get("runs", "r", "options", "a", "udp")
    assert [ending[key]["value"] for key in ("mean", "p_quit", "trials_played")] == pytest.approx([0.5, 1, 1])


def test_a_purse_may_grow_vast_under_a_logarithm():
    ending = analyse_run(apply(sodesk.load("kelly"), [put(("runs", "purse", "trials"), 1000)]), "purse").ndp[
        2
    ]
    assert ending.utility.value == pytest.approx(
        math.log(100) + 1000 * (0.6 * math.log(1.4) + 0.4 * math.log(0.6))
    )
    second = 100**2 * (0.6 * 1.4**2 + 0.4 * 0.6**2) ** 1000
    assert ending.sd.value == pytest.approx(math.sqrt(second), rel=1e-6)


@pytest.mark.parametrize("small", ["0.013", "-0.1", "0.13, -0.11", "0.1, -0.1"])
def test_one_vast_loss_does_not_blur_the_small_sums(small):
    """Any loss that is sure to end on the level lower curve gives the same utility."""
    size = small.count(",") + 1
    odds = ", ".join([f'"(1 - 1e-9) / {size}"'] * size)
    found = [
        results_of(f"""
        beliefs.b = {{ outcomes = {list(range(size + 1))}, known = [1e-9, {odds}], values = [{loss}, {small}] }}
        utilities.u = {{ upper = "x", lower = "-100", fall_at = -0.7 }}
        runs.r = {{ trials = 7, switching = true, utility = "u", options = [{{ label = "a", belief = "b" }}] }}
        """).get("runs", "r")
        for loss in (-10, -1e12)
    ]
    values = [float(each) for each in small.split(",")]
    ends = [np.cumsum(path) for path in itertools.product(values, repeat=7)]
    wanted = np.mean([-100 if (path < -0.7 + 1e-9).any() else path[-1] for path in ends])
    for run in found:
        assert run["options"]["a"]["udp"]["utility"]["value"] == pytest.approx(wanted, abs=1e-6)
        assert run["switching"]["value"] == pytest.approx(wanted, abs=1e-6)

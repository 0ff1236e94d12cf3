"""The advice on buying trials, against brute force: for few trials and for millions, with and without a utility."""

from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from sodesk.core.information.samples.counts import binomial_quantile
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.information.samples.study import Study
from sodesk.core.information.stopping import stages
from sodesk.core.information.stopping.induction import Induction
from sodesk.pages.information.sample_size import purchase_verdict
from sodesk.pages.information.stopping import StoppingSettings, stopping_verdict
from sodesk.pages.trees.kind import STOPPING
from sodesk.results.information import sample_size, stopping
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from tests.reference import alternatives, scenario_of

FAULTS = Path(__file__).parents[1] / "faults"
CLIFF = {"upper": "x", "lower": "x - 300", "fall_at": -85}
UTILITIES = {
    "none": (None, 0, lambda x: x),
    "exponential": ({"curve": "1 - exp(-x / 150)"}, 0, lambda x: 1 - np.exp(-x / 150)),
    "logarithmic": ({"curve": "log(x)"}, 400, np.log),
    "cliff": (CLIFF, 0, lambda x: x - 300 * (x <= -85)),
}


def bet(belief, values, sure=0, utility=None, **tree):
    """Draw once from a belief, or take a sure value."""
    outcomes = [f"o{i}" for i in range(len(values))]
    branches = [{"label": label, "value": value} for label, value in zip(outcomes, values, strict=True)]
    nodes = {
        "root": {"decision": [{"label": "go", "to": "draw"}, {"label": "stay", "value": sure}]},
        "draw": {"belief": "b", "chance": branches},
    }
    scenario = scenario_of(
        beliefs={"b": {"outcomes": outcomes, **belief}},
        utilities={"u": utility} if utility else {},
        trees={"t": {"root": "root", "nodes": nodes, **tree, **({"utility": "u"} if utility else {})}},
    )
    return analyse_tree(scenario, "t")


def bought(analysis, names=("b",), most=None):
    return sample_size.purchase(analysis.tree, names, most)


def going_on(analysis, name="b"):
    advice = stopping.stopping_advice(analysis.tree, name)
    return stopping_verdict(analysis.tree, name, advice, lambda tree: "Choose.")


def break_even(analysis):
    return stopping.history(analysis.tree, "b").break_even[-1]


def fault(name):
    scenario = sodesk.load(FAULTS / f"{name}.toml")
    return analyse_tree(scenario, next(iter(scenario.trees)))


def best_stopping(a, b, stop, horizon):
    """Take a trial, and then the best policy. `stop(n, p)` is the value of deciding after n trials, at the mean p."""
    later = None
    for n in range(horizon, -1, -1):
        p = (a + np.arange(n + 1)) / (a + b + n)
        on = -np.inf if later is None else p * later[1:] + (1 - p) * later[:-1]
        later = np.maximum(on, stop(n, p)) if n else on
    return later[0] - stop(0, a / (a + b))


def normal_gain(lead, sd):
    """E[max(X, 0)] - max(E X, 0) for a normal X."""
    z = abs(lead) / sd
    return sd * (stats.norm.pdf(z) - z * stats.norm.sf(z))


def test_three_variants_are_worth_testing_on():
    analysis = fault("three-variants")
    wins = np.arange(44_601)
    after = 48 * (802 + wins) / (24_190 + 44_600)
    regret = (48 * 780 / 24_404 - after).clip(0)
    fixed = 2e6 * stats.betabinom.pmf(wins, 44_600, 802, 23_388) @ regret - 0.06 * 44_600
    assert fixed == pytest.approx(1265, abs=1)
    advice = bought(analysis, ("B",)).advice
    assert advice.trials == pytest.approx(44_600, rel=0.02)
    assert advice.net.value == pytest.approx(fixed, abs=0.5)
    scenario = sodesk.load(FAULTS / "three-variants.toml")
    for ahead in (0, 100):
        assert STOPPING.make(
            scenario, "tree", StoppingSettings(observed="B", ahead=ahead)
        ).verdict.startswith("Keep testing")
    assert 2e6 * stopping.outlook_of(analysis.tree, "B").net.value > fixed


def test_three_variants_are_worth_tens_of_thousands_of_trials_each():
    analysis = fault("three-variants")
    found = bought(analysis, ("A", "B", "C"))
    assert 30_000 <= found.advice.trials <= 40_000
    trials = found.advice.trials
    wins = np.arange(4000)
    priors = [(743, 23_569), (802, 23_388), (780, 23_624)]
    means = [(a + wins) / (a + b + trials) for a, b in priors]
    steps = np.unique(means)
    below = np.prod(
        [
            np.append(0, stats.betabinom.pmf(wins, trials, *prior).cumsum())[
                np.searchsorted(own, steps, "right")
            ]
            for prior, own in zip(priors, means, strict=True)
        ],
        axis=0,
    )
    worth = 2e6 * 48 * (steps @ np.diff(below, prepend=0) - 802 / 24_190)
    assert found.advice.net.value == pytest.approx(worth - 0.18 * trials, abs=1)
    assert found.sizes[-1] > found.advice.trials
    for most in (100, 200_000):
        drawn = bought(analysis, ("A", "B", "C"), most)
        assert drawn.sizes[-1] == most
        assert purchase_verdict(drawn, "everything", True) == purchase_verdict(found, "everything", True)


def test_to_stop_testing_one_belief_is_not_to_decide():
    scenario = apply(sodesk.load(FAULTS / "three-variants.toml"), [put(("trees", "tree", "trial_cost"), 0.1)])
    analysis = analyse_tree(scenario, "tree")
    assert bought(analysis, ("A", "B", "C")).advice.search.pays
    verdict = going_on(analysis, "A")
    assert verdict.startswith("Stop testing “A” alone.") and "Choose" not in verdict


def test_a_cost_that_brings_a_fall_is_not_worth_paying():
    analysis = fault("test-near-a-cliff")
    assert going_on(analysis).startswith("Stop testing “b”, and decide now.")
    assert break_even(analysis) == pytest.approx(1, abs=0.001)
    assert purchase_verdict(bought(analysis), "b", False).startswith("Buy no observations")


@pytest.mark.parametrize("kind", UTILITIES)
@pytest.mark.parametrize("seed", range(3))
def test_small_tests_agree_with_brute_force(kind, seed):
    rng = np.random.default_rng([seed, len(kind)])
    utility, start, curve = UTILITIES[kind]
    a, b = rng.choice([0.5, 1, 2, 4], 2).tolist()
    win = float(rng.integers(40, 120))
    decisions = float(rng.choice([1, 5]))
    cost = float(rng.choice([0.4, 1.1, 3.3]))
    fixed = float(rng.choice([0, 1.5]))
    costs = {"trial_cost": cost * decisions, "fixed_cost": fixed * decisions, "decisions": decisions}
    analysis = bet({"prior": [a, b]}, [win, -80], 0, utility, start=start, **costs)

    def deciding(paid, p):
        left = start - paid
        return np.maximum(p * curve(left + win) + (1 - p) * curve(left - 80), curve(left))

    def sample(n):
        wins = np.arange(n + 1)
        paid = fixed + cost * n if n else 0
        return stats.betabinom.pmf(wins, n, a, b) @ deciding(paid, (a + wins) / (a + b + n))

    purchase = bought(analysis)
    best = max(range(90), key=sample)
    assert purchase.advice.trials == best
    assert purchase_verdict(purchase, "b", False).startswith(f"Buy {best or 'no'} observation")
    if best and kind != "cliff":  # a sure sum as large as the net gain is as good as the sample
        gift = purchase.advice.net.value / decisions
        assert deciding(-gift, a / (a + b)) == pytest.approx(sample(best), rel=1e-5)

    def sequential(price):
        return best_stopping(a, b, lambda n, p: deciding(price * n, p), min(400, int(300 / price)))

    assert going_on(analysis).startswith(
        "Keep testing" if sequential(cost) > 0 else "Stop testing “b”, and decide now."
    )
    assert stopping.outlook_of(analysis.tree, "b").net.value == pytest.approx(sequential(cost), rel=0.005)
    even = break_even(analysis) / decisions
    assert sequential(0.99 * even) > 0 > sequential(1.01 * even)


@pytest.mark.parametrize(("a", "b", "sure"), [(60, 540, 0.11), (3, 900, 0.0045)])
def test_the_bounds_hold_the_best_policy_over_thousands_of_trials(a, b, sure):
    def sequential(price):
        return best_stopping(a, b, lambda n, p: np.maximum(p, sure) - price * n, 5000)

    even = break_even(bet({"prior": [a, b]}, [1, 0], sure))
    for share, verdict in ((0.6, "Keep testing"), (1.2, "Stop testing “b”, and decide now.")):
        analysis = bet({"prior": [a, b]}, [1, 0], sure, trial_cost=share * even)
        assert going_on(analysis).startswith(verdict)
        outlook = stopping.outlook_of(analysis.tree, "b")
        truth = sequential(share * even)
        assert (truth > 0) == (share < 1)
        assert outlook.net.value - outlook.net.error <= truth <= outlook.at_most
        if truth > 0:
            assert outlook.net.value == pytest.approx(truth, rel=0.1)
    assert going_on(bet({"prior": [a, b]}, [1, 0], sure, trial_cost=even)).startswith("Too close")


@pytest.mark.parametrize(
    ("kind", "outcomes", "share"),
    [("none", 2, 12), ("none", 3, 0.4), ("none", 3, 12), ("exponential", 2, 0.4)],
)
def test_web_scale_advice_agrees_with_the_normal_limit(kind, outcomes, share):
    """After a million observations the worth of a sample is that of a normal mean."""
    utility, _, curve = UTILITIES[kind]
    weights = np.array([30_000, 970_000] if outcomes == 2 else [10_000, 40_000, 950_000])
    values = np.array([48, 0] if outcomes == 2 else [90, 20, 0])
    total = weights.sum()
    mean = weights @ curve(values) / total
    sd = np.sqrt(weights @ (curve(values) - mean) ** 2 / total / (total + 1))
    rival = mean - 0.6 * sd
    sure = -150 * np.log1p(-rival) if utility else rival
    slope = (1 - mean) / 150 if utility else 1
    sizes = np.geomspace(1e4, 1e8, 2000)
    worth = 1e8 * normal_gain(0.6 * sd, sd * np.sqrt(sizes / (sizes + total))) / slope
    cost = share * (worth / sizes).max()
    analysis = bet(
        {"prior": weights.tolist()},
        values.tolist(),
        float(sure),
        utility,
        decisions=1e8,
        trial_cost=float(cost),
    )
    advice = sample_size.advice_on(analysis.tree, ("b",), 0.0)
    outlook = stopping.outlook_of(analysis.tree, "b")
    if share < 1:
        nets = worth - cost * sizes
        assert advice.search.pays and outlook.pays
        assert advice.trials == pytest.approx(sizes[nets.argmax()], rel=0.15)
        assert advice.net.value == pytest.approx(nets.max(), rel=0.02)
        assert outlook.net.value >= advice.search.net.value
    else:
        assert advice.search.cannot_pay and outlook.cannot_pay


@pytest.mark.parametrize("seed", range(6))
def test_following_a_sum_of_values_stays_within_its_error(seed):
    rng = np.random.default_rng(seed)
    weights = rng.dirichlet(np.ones(3)) * 10 ** rng.uniform(1.3, 2.3) + 0.05
    values = rng.normal(0, 50, 3).round(1)
    sure = float((weights + rng.uniform(0, 3, 3)) @ values / (weights.sum() + 4.5))
    problem = bet({"prior": weights.tolist()}, values.tolist(), sure).averaged
    belief = problem.beliefs["b"]
    chains = stages.every_count(belief, 60), stages.along_score(belief.components[0], values, range(61), 512)
    exact, followed = (Induction(Study(problem, ["b"]), chain).break_even(1) for chain in chains)
    assert exact == pytest.approx(followed, rel=stages.score_error(belief.components[0], values))


def test_a_net_gain_within_its_error_names_no_winner():
    def analysis(fixed_cost):
        belief = {"prior": [1000, 4000, 95_000]}
        return bet(belief, [90, 20, 0], 1.69, decisions=1e6, trial_cost=0.01, fixed_cost=fixed_cost)

    net = bought(analysis(0)).advice.net
    assert net.sampled
    assert purchase_verdict(bought(analysis(net.value)), "b", False).startswith("Too close to call")


def test_a_rare_disaster_is_worth_testing_for():
    """One supplier in 5,000 is bad, and a few thousand trials tell."""
    urns = [{"weight": 1, "known": [0.004, 0.996]}, {"weight": 4999, "known": [0.0001, 0.9999]}]
    analysis = bet({"mixture": urns}, [-1e6, 500], decisions=1e6, trial_cost=20)

    def net(n):
        failures = np.arange(n + 1)
        bad = stats.binom.pmf(failures, n, 0.004) * (0.004 * -1_000_500 + 500) / 5000
        good = stats.binom.pmf(failures, n, 0.0001) * (0.0001 * -1_000_500 + 500) * 4999 / 5000
        return 1e6 * (-bad - good).clip(0).sum() - 20 * n

    advice = bought(analysis).advice
    assert advice.net.value == pytest.approx(net(advice.trials), rel=1e-5)
    assert advice.net.value >= 0.999 * max(map(net, range(50, 6000, 50)))
    outlook = stopping.outlook_of(analysis.tree, "b")
    assert advice.search.net.value < outlook.net.value < analysis.evpi.value


@pytest.mark.parametrize(
    "belief",
    [
        {"prior": [802, 23_388]},
        {"prior": [0.02, 1.5]},
        {"interval": [0.02, 0.05]},
        {"mixture": [{"weight": 1, "prior": [30, 1000]}, {"weight": 2, "known": [0.034, 0.966]}]},
    ],
)
def test_the_worth_of_a_large_sample_agrees_with_the_sum_over_all_counts(belief):
    trials = 150_000
    wins = np.arange(trials + 1)

    def chances(n):
        """Of each count of wins in n trials."""
        k = np.arange(n + 1)
        if "prior" in belief:
            return stats.betabinom.pmf(k, n, *belief["prior"])
        if "interval" in belief:
            return (
                np.diff([special.betainc(k + 1, n - k + 1, end) for end in (0.02, 0.05)], axis=0)[0]
                / 0.03
                / (n + 1)
            )
        return (stats.betabinom.pmf(k, n, 30, 1000) + 2 * stats.binom.pmf(k, n, 0.034)) / 3

    then_a_win = chances(trials + 1)[1:] * (wins + 1) / (trials + 1)
    lead = 48 * then_a_win - 1.55 * chances(trials)
    wanted = min(lead.clip(0).sum(), (-lead).clip(0).sum())
    found = bet(belief, [48, 0], 1.55).gain("b", trials)
    assert found.error < 1e-3 * wanted
    assert found.value == pytest.approx(wanted, abs=found.error + 1e-7 * wanted)


@pytest.mark.parametrize("outcomes", [2, 3])
def test_large_samples_of_several_beliefs_agree_with_simulation(outcomes):
    rng = np.random.default_rng(outcomes)
    values = [0, 48, 20][:outcomes]
    priors = {name: rng.multinomial(25_000, [0.95, 0.03, 0.02])[:outcomes] for name in "ABC"}
    beliefs = {name: {"outcomes": values, "prior": prior.tolist()} for name, prior in priors.items()}
    scenario = scenario_of(
        beliefs=beliefs, trees={"t": alternatives(beliefs, dict.fromkeys(beliefs, values))}
    )
    trials = 3_000_000
    means = [
        (prior + rng.multinomial(trials, rng.dirichlet(prior, 200_000))) @ values / (prior.sum() + trials)
        for prior in priors.values()
    ]
    regret = np.max(means, axis=0) - means[np.mean(means, axis=1).argmax()]
    found = evsi(analyse_tree(scenario, "t").averaged, beliefs, trials)
    assert found.error < 0.005 * found.value
    assert found.value == pytest.approx(regret.mean(), abs=found.error + 4 * stats.sem(regret))


@pytest.mark.parametrize(
    ("trials", "chance"), [(7, 0.4), (10**6, 2e-5), (90, 0.55), (5000, 0.99), (10**8, 0.03)]
)
def test_binomial_quantiles(trials, chance):
    levels = (np.arange(20_000) + 0.5) / 20_000
    found = binomial_quantile(levels, np.full(20_000, float(trials)), np.full(20_000, chance))
    misses = np.abs(found - stats.binom.ppf(levels, trials, chance))
    assert misses.max() <= 1 and misses.mean() < 0.005

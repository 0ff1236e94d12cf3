"""Trees with amounts: against closed forms, and against brute force on a grid of worlds."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

import sodesk
from sodesk.results.information.gains import gain
from sodesk.results.information.ranking import ranking
from sodesk.results.trees.criteria import criteria_of
from sodesk.results.trees.risk import risks_of
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.check import faults
from sodesk.scenario.trees.compile import compile_tree, node_faults
from tests.core import world_reference
from tests.core.world_reference import Grid, random_tree
from tests.reference import scenario_of

REFERENCE = {
    "amounts": world_reference.AMOUNTS,
    "beliefs": world_reference.BELIEFS,
    "variables": world_reference.VARIABLES,
    "utilities": world_reference.UTILITIES,
}


def normal(mean, sd, **more):
    return {"family": "normal", "mean": mean, "sd": sd, **more}


def choice(*payoffs, **more):
    branches = [{"label": f"option {i}", "value": payoff} for i, payoff in enumerate(payoffs)]
    return {"root": "pick", "nodes": {"pick": {"decision": branches}}, **more}


def analysed(tree, **sections):
    return analyse_tree(scenario_of(trees={"t": tree}, **sections), "t")


def loss(mean, sd):
    """E[max(X, 0)] - max(E[X], 0), for a normal X."""
    z = abs(mean) / sd
    return sd * (stats.norm.pdf(z) - z * stats.norm.sf(z))


def covers(found, wanted, slack=0.0):
    return abs(found.value - wanted) <= found.error + slack + 1e-11 * abs(wanted)


def is_close(found, wanted, scale=None):
    return covers(found, wanted) and found.error <= 0.002 * abs(scale or wanted)


def test_what_is_linear_in_independent_amounts_is_exact():
    amounts = {
        "units": {"family": "lognormal", "mean": 2e6, "sd": 9e6},
        "margin": {"family": "triangular", "low": 1, "likely": 2, "high": 6},
        "share": {"family": "beta", "mean": 0.25, "sd": 0.1},
    }
    tree = choice("units * (margin - 1) - 5", "units - units")
    tree["nodes"]["pick"]["decision"].append({"label": "bet", "to": "luck"})
    tree["nodes"]["luck"] = {
        "chance": [{"label": "won", "p": "share", "value": "margin"}, {"label": "lost", "p": "#"}]
    }
    options = analysed(tree, amounts=amounts).option_estimates
    assert [each.value for each in options] == pytest.approx([4e6 - 5, 0, 0.75], rel=1e-14)
    assert not any(each.error or each.sampled for each in options)


@pytest.mark.parametrize("trials", [1, 7, 300, 10**6])
def test_normal_amounts_agree_with_the_closed_forms(trials):
    amounts = {
        "gain": normal(1, 4, noise=9),
        "cost": normal(0.2, 2, noise=3),
        "proxy": normal(50, 10, noise=5),
    }
    analysis = analysed(
        choice("gain - cost", 0, studies={"both": ["gain", "cost"]}),
        amounts=amounts,
        correlations={"alike": {"amounts": ["gain", "proxy"], "value": -0.6}},
    )

    def resolved(sd, noise):
        return sd**2 / np.sqrt(sd**2 + noise**2 / trials)

    evpi = loss(0.8, np.hypot(4, 2))
    assert is_close(analysis.evpi, evpi)
    assert covers(analysis.probability_best[0], stats.norm.cdf(0.8 / np.hypot(4, 2)))
    assert is_close(analysis.gain("cost"), loss(0.8, 2), evpi)
    assert is_close(analysis.gain("proxy"), loss(0.8, 0.6 * 4), evpi)
    assert is_close(analysis.gain("gain", trials), loss(0.8, resolved(4, 9)), evpi)
    assert is_close(analysis.gain("proxy", trials), loss(0.8, 0.6 * 0.4 * resolved(10, 5)), evpi)
    assert is_close(analysis.gain("both", trials), loss(0.8, np.hypot(resolved(4, 9), resolved(2, 3))), evpi)


def test_a_study_of_three_correlated_amounts_is_covered_at_any_size():
    """On one analysis, since the large studies are all inferred from the same smaller one."""
    names = ["x", "y", "z"]
    analysis = analysed(
        choice("x + y - z", 0.3, studies={"all": names}),
        amounts={name: normal(0, 1, noise=2) for name in names},
        correlations={"alike": {"amounts": names, "value": 0.4}},
    )
    prior = 0.4 + 0.6 * np.eye(3)
    for trials in (2, 40, 3000, 10**7):
        resolved = prior @ np.linalg.solve(prior + 4 / trials * np.eye(3), prior)
        wanted = loss(0.3, np.sqrt([1, 1, -1] @ resolved @ [1, 1, -1]))
        found = analysis.gain("all", trials)
        assert covers(found, wanted) and found.error < 0.03 * wanted, trials


def test_prices_under_an_exponential_utility():
    analysis = analysed(
        choice("profit", 0, utility="careful", start=30),
        amounts={"profit": normal(30, 50)},
        utilities={"careful": {"curve": "-exp(-x / 100)"}},
    )
    equivalent = 30 - 50**2 / 200
    informed = stats.norm.cdf(-0.6) + np.exp(-equivalent / 100) * stats.norm.cdf(0.6 - 0.5)
    assert is_close(analysis.certainty_equivalent, equivalent)
    assert is_close(analysis.price(["profit"]), -100 * np.log(informed) - equivalent)


def test_a_fall_that_halts_holds_the_total_only_in_the_worlds_where_it_happens():
    nodes = {
        "pick": {"decision": [{"label": "go", "value": "first", "to": "then"}]},
        "then": {"decision": [{"label": "on", "value": 10}]},
    }
    analysis = analysed(
        {"root": "pick", "nodes": nodes, "utility": "ruin"},
        amounts={"first": normal(1, 2)},
        utilities={"ruin": {"upper": "x", "lower": "x - 5", "fall_at": -1, "halts": True}},
    )
    assert is_close(analysis.value_estimate, 1 + 10 * stats.norm.sf(-1) - 5 * stats.norm.cdf(-1))


def test_a_criterion_stops_counting_in_the_worlds_where_a_fall_has_halted():
    nodes = {
        "pick": {"decision": [{"label": "go", "value": {"cost": "first"}, "to": "then"}]},
        "then": {"decision": [{"label": "on", "value": {"years": "first"}}]},
    }
    analysis = analysed(
        {"root": "pick", "nodes": nodes, "utility": "ruin", "criteria": {"cost": -1, "years": 1}},
        amounts={"first": normal(4, 2)},
        utilities={"ruin": {"upper": "x", "lower": "x - 5", "fall_at": -5, "halts": True}},
    )
    totals = criteria_of(analysis.tree).by_label["go"]
    assert is_close(totals["cost"], 4)
    assert is_close(totals["years"], 4 * stats.norm.cdf(0.5) - 2 * stats.norm.pdf(0.5))


def test_amounts_that_determine_each_other_tell_all_of_each_other():
    analysis = analysed(
        choice("x", 0),
        amounts={"x": normal(1, 2), "y": normal(5, 1, noise=1)},
        correlations={"both": {"amounts": ["x", "y"], "value": -1}},
    )
    assert is_close(analysis.gain("y"), loss(1, 2))
    assert is_close(analysis.gain("y", 3), loss(1, 2 * 0.75**0.5))


@pytest.mark.parametrize("seed", [0, 2, 3, 4, 6])
def test_foreseeing_an_event_tells_of_the_amounts_behind_it(seed):
    tree = random_tree(seed)
    analysis = analysed(tree, **REFERENCE)
    grid = Grid(24)
    value = grid.value(tree, grid.knowing())
    rows = [row for row in ranking(analysis.tree, lambda *of: " ".join(of[-1].nodes)).rows if row.is_fixed]
    assert rows
    for row in rows:
        foreseeing = sum(grid.value(tree, grid.knowing(), outcome, row.name.split()) for outcome in (0, 1))
        assert covers(row.outcome.in_utility or row.outcome.amount, foreseeing - value, slack=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_agree_with_brute_force_and_knowing_more_is_worth_more(seed):
    tree = random_tree(seed)
    analysis = analysed(tree, **REFERENCE)
    grid = Grid()
    value = grid.value(tree, grid.knowing())
    evpi = analysis.evpi

    def agrees(found, knowledge):
        return covers(found, grid.value(tree, knowledge) - value, slack=2e-3 * evpi.value + 2e-4)

    assert covers(analysis.value_estimate, value, slack=1e-9)
    assert agrees(evpi, grid.knowing(0, 1, 2))
    assert agrees(analysis.gain("a"), grid.knowing(0))
    assert agrees(analysis.gain("pair"), grid.knowing(0, 2))
    assert agrees(analysis.gain("a", 3), grid.measuring_a(3))
    assert agrees(analysis.gain("arms", 4), grid.two_arms(4))
    if "coin" in analysis.tree.beliefs:
        foreseeing = sum(grid.value(tree, grid.knowing(), outcome) for outcome in (0, 1))
        assert covers(analysis.clairvoyance("coin"), foreseeing - value, slack=1e-5)
    for subject in ["a", "coin"]:
        assert 0 <= analysis.gain(subject, 10**6).value <= analysis.gain(subject).value <= evpi.value
    risks = risks_of(analysis.tree)
    for (ends, probabilities), option in zip(risks.profiles, analysis.options, strict=True):
        utilities = 20 * (1 - np.exp(-ends / 20)) if "utility" in tree else ends
        assert utilities @ probabilities == pytest.approx(option, abs=0.01)


def test_errors_cover_99_times_in_100():
    """The best of some normal options, against the integral of the product of their distribution functions."""
    rng = np.random.default_rng(1)
    misses = 0
    x = np.linspace(-40, 40, 8001)
    for case in range(100):
        means = rng.normal(0, 2, 1 + case % 6)
        sds = rng.uniform(0.3, 3, len(means))
        amounts = {
            f"x{i}": normal(*each) for i, each in enumerate(zip(means.tolist(), sds.tolist(), strict=True))
        }
        tree = compile_tree(scenario_of(amounts=amounts, trees={"t": choice(*amounts, 0)}), "t")
        above = 1 - stats.norm.cdf(x[4000:, None], means, sds).prod(axis=1)
        wanted = integrate.simpson(above, x=x[4000:]) - max(0, *means)
        misses += not covers(gain(tree, amounts, rough=True), wanted, 1e-9)
    assert misses <= 1


@pytest.mark.parametrize("others", [0, 3, 20])
def test_a_disaster_in_one_world_of_a_million_is_never_missed(others):
    amounts = {"flood": normal(0, 1), **{f"x{i}": normal(0, 0.1) for i in range(others)}}
    risky = " + ".join(["3 - if(flood > 4.75, 2e6, 0)", *list(amounts)[1:]])
    analysis = analysed(choice(risky, 0), amounts=amounts)
    lost = 2e6 * stats.norm.sf(4.75)
    assert is_close(analysis.value_estimate, 3 - lost)
    assert covers(analysis.evpi, lost, slack=1e-5)
    assert is_close(analysis.gain("flood"), lost)


def test_a_tail_that_carries_the_mean_is_followed():
    sigma = 3.0
    mean = np.exp(sigma**2 / 2)
    claim = {"family": "lognormal", "mean": mean, "sd": mean * np.sqrt(np.expm1(sigma**2))}
    analysis = analysed(choice("-max(claim - 1000, 0)", -100), amounts={"claim": claim})

    def excess(over):
        z = np.log(over) / sigma
        return mean * stats.norm.sf(z - sigma) - over * stats.norm.sf(z)

    assert is_close(analysis.value_estimate, -excess(1000))
    assert is_close(analysis.evpi, excess(1100))


def test_a_rare_run_of_a_beliefs_outcome_is_exact_beside_amounts():
    nodes = {"pick": {"decision": [{"label": "run", "to": "guard 0"}, {"label": "stop", "value": "-cost"}]}}
    for i in range(10):
        onward = {"to": f"guard {i + 1}"} if i < 9 else {"value": "-1e14 * cost"}
        nodes[f"guard {i}"] = {
            "belief": "guard",
            "chance": [{"label": "fails", **onward}, {"label": "holds"}],
        }
    analysis = analysed(
        {"root": "pick", "nodes": nodes},
        amounts={"cost": {"family": "uniform", "low": 1, "high": 3}},
        beliefs={"guard": {"outcomes": ["fails", "holds"], "prior": [1, 99]}},
    )
    assert analysis.options[0] == pytest.approx(
        -2e14 * np.prod(np.arange(1, 11) / np.arange(100, 110)), rel=1e-10
    )
    kept = integrate.quad(lambda p: (1 - 1e14 * p**10) * stats.beta.pdf(p, 1, 99), 0, 10**-1.4)[0]
    assert is_close(analysis.evpi, 2 * kept)


def test_a_long_chain_of_separate_amounts_forgets_what_cannot_matter():
    nodes = {}
    for i in range(40):
        onward = {"to": f"stage {i + 1}"} if i < 39 else {}
        branches = [
            {"label": "up", "p": f"p{i}", "value": f"p{i}", **onward},
            {"label": "down", "p": "#", **onward},
        ]
        nodes[f"stage {i}"] = {"chance": branches}
    amounts = {f"p{i}": {"family": "uniform", "low": 0, "high": 1} for i in range(40)}
    analysis = analysed({"root": "stage 0", "nodes": nodes}, amounts=amounts)
    assert len(analysis.tree.problem.graph.kind) == 41
    assert is_close(analysis.value_estimate, 40 / 3)


def test_the_risk_profile_has_the_spread_of_the_amount_and_the_atom_of_a_rare_branch():
    luck = {
        "chance": [{"label": "ruin", "p": 1e-9, "value": -1e6}, {"label": "fine", "p": "#", "value": "gain"}]
    }
    analysis = analysed({"root": "luck", "nodes": {"luck": luck}}, amounts={"gain": normal(10, 2)})
    ((ends, probabilities),) = risks_of(analysis.tree).profiles
    assert ends[0] == -1e6 and probabilities[0] == pytest.approx(1e-9)
    assert probabilities[ends < 8].sum() == pytest.approx(stats.norm.cdf(-1), abs=0.002)


def test_the_most_to_pay_for_a_test_whose_accuracy_is_uncertain():
    def result(p, to):
        return {"chance": [{"label": "+", "p": p, "to": to}, {"label": "-", "p": "#", "to": to}]}

    def act(value):
        return {"decision": [{"label": "act", "value": value}, {"label": "pass"}]}

    nodes = {
        "pick": {"decision": [{"label": "test", "value": -1, "to": "truth"}, {"label": "pass"}]},
        "truth": {
            "hidden": True,
            "chance": [{"label": "good", "p": 0.5, "to": "g"}, {"label": "bad", "p": "#", "to": "b"}],
        },
        "g": result("hit", "if good"),
        "b": result(0.2, "if bad"),
        "if good": act(100),
        "if bad": act(-120),
    }
    analysis = analysed(
        {"root": "pick", "nodes": nodes, "utility": "careful"},
        amounts={"hit": {"family": "beta", "mean": 0.9, "sd": 0.05}},
        utilities={"careful": {"curve": "x - x * x / 1000"}},
    )

    def utility_at(price):
        totals = np.array([100, -120, 0]) - price
        return [0.45, 0.1, 0.45] @ (totals - totals**2 / 1000)

    assert analysis.test_prices["test"].value == pytest.approx(optimize.brentq(utility_at, 0, 100), rel=1e-6)


def luck_with(p, value=1):
    return {
        "root": "luck",
        "nodes": {"luck": {"chance": [{"label": "a", "p": p, "value": value}, {"label": "b", "p": "#"}]}},
    }


@pytest.mark.parametrize(
    ("tree", "amount", "words"),
    [
        (luck_with("x"), normal(0.25, 0.25), ["trees.t.nodes.luck:", "in 16% of", "beta"]),
        (luck_with("x"), normal(1.25, 0.25), ["trees.t.nodes.luck:", "in 84% of"]),
        (luck_with("x"), normal(0.35, 0.1), ["about 1 case in 4,300 (0.023%)"]),
        (
            luck_with(0.5, "log(x)"),
            normal(2, 1),
            ["luck.chance (item 1).value", "not a finite number in 2.3%", "max()"],
        ),
        (luck_with(0.5, "exp(x * x)"), normal(0, 1), ["the mean of", "is infinite"]),
        (luck_with(0.5, "3 + 100 / x"), normal(2, 1), ["(item 1).value", "no mean", "negative in 2.3%"]),
        ({**choice("-x"), "utility": "wary"}, {"family": "lognormal", "between": [1, 20]}, ["is infinite"]),
        ({**choice("x"), "utility": "log"}, normal(2, 1), ["utilities.log", "2.3%", "start"]),
        ({**choice("x"), "rule": "maximin"}, normal(2, 1), ["trees.t.rule", "worst"]),
        ({**choice(1), "start": "x"}, normal(2, 1), ["trees.t.start", "uncertain"]),
        (choice("x", studies={"s": ["twice"]}), normal(0.3, 0.1), ["trees.t.studies", '"twice"', "2.4%"]),
        (choice("x", studies={"s": ["y"]}), normal(0, 1), ["no belief, amount or variable"]),
        (choice("chance('die', 'six')"), normal(0, 1), ["pick.decision (item 1).value", "no belief"]),
    ],
)
def test_faults_give_the_place_the_share_and_what_to_type(tree, amount, words):
    utilities = {"log": {"curve": "log(x)"}, "wary": {"curve": "1 - exp(-x / 10)"}}
    sections = {"variables": {"twice": "2 * x"}, "utilities": utilities}
    scenario = sodesk.Scenario.of({"format": 1, "amounts": {"x": amount}, "trees": {"t": tree}, **sections})
    (fault,) = faults(scenario)
    assert all(word in str(fault) for word in words), str(fault)
    assert list(node_faults(scenario, "t")) == ([fault.path[3]] if "nodes" in fault.path else [])


def test_rarely_impossible_probabilities_are_clipped_with_a_notice():
    analysis = analysed(luck_with("x"), amounts={"x": normal(0.4, 0.1)})
    (notice,) = analysis.tree.repairs
    assert "luck" in notice and "1 case in 32,000" in notice and "clipped" in notice
    assert covers(analysis.value_estimate, 0.4 + loss(0.4, 0.1) - loss(0.6, 0.1))


@pytest.mark.parametrize("threshold", [5.5, 6.1, 7, 9])
def test_a_payoff_that_only_a_far_tail_reaches_is_no_fault(threshold):
    analysis = analysed(
        choice(f"-max(x - {threshold}, 0)", f"1 - if(x > {threshold}, 1e10, 0)"), amounts={"x": normal(0, 1)}
    )
    assert covers(analysis.option_estimates[1], 1 - 1e10 * stats.norm.sf(threshold), slack=1e-8)


def test_a_utility_that_fails_in_the_rarest_worlds_gets_a_notice():
    analysis = analysed(
        choice("x", 6, utility="log"), amounts={"x": normal(7, 1)}, utilities={"log": {"curve": "log(x)"}}
    )
    assert analysis.best == ["option 0"]
    assert analysis.tree.repairs == [
        'the utility "log" is not finite in under 1 case in a billion, and counts as 0 there'
    ]


def test_the_json_leaves_out_what_has_no_meaning():
    scenario = scenario_of(
        amounts={"x": normal(0, 1)},
        beliefs={"coin": {"outcomes": ["heads", "tails"]}},
        variables={"p": "expit(x)"},
        trees={
            "t": choice("x + chance('coin', 'heads')", 0.5, studies={"arm": ["p"], "both": ["x", "coin"]})
        },
    )
    figures = sodesk.evaluate(scenario, (1,)).get("trees", "t")
    assert figures["evppi"]["arm"] is None and figures["evsi"]["arm"]["1"]["value"] > 0
    assert figures["evsi"]["x"]["1"] is None and figures["evsi"]["both"]["1"] is None
    assert figures["clairvoyance"] == {}
    assert figures["evsi"]["coin"]["1"]["value"] == pytest.approx(1 / 12)


def test_errors_of_nested_means_and_of_studies_cover_99_times_in_100():
    """A lognormal gain, written so that it cannot be multiplied out, against Black's formula for E[max(exp(Z) - c, 0)]."""
    rng = np.random.default_rng(2)
    misses = 0
    for case in range(50):
        sds = rng.uniform(0.1, 0.8, 2 + case % 6)
        amounts = {f"x{i}": normal(0, sd, noise=1) for i, sd in enumerate(sds.tolist())}
        mean = np.exp(sds @ sds / 2)
        sure = float(mean * rng.uniform(0.6, 1.6))
        tree = analysed(choice(f"exp({' + '.join(amounts)})", sure), amounts=amounts).tree.rough
        trials = int(rng.integers(1, 30))
        for size, sd in [(None, sds[0]), (trials, sds[0] ** 2 / np.sqrt(sds[0] ** 2 + 1 / trials))]:
            z = np.log(mean / sure) / sd
            wanted = (
                mean * stats.norm.cdf(z + sd / 2) - sure * stats.norm.cdf(z - sd / 2) - max(mean - sure, 0)
            )
            misses += not covers(gain(tree, ["x0"], size, rough=True), wanted, 1e-9)
    assert misses <= 1

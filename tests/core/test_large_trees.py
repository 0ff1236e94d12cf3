"""Trees with very many outcomes or beliefs: the same figures, for work that grows no faster than they do."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.core.beliefs import components
from sodesk.core.distributions import calculus, contour
from sodesk.core.distributions.dirichlet_mean import dirichlet_mean
from sodesk.core.distributions.distribution import point
from sodesk.core.distributions.shares import ShareTable
from sodesk.core.graph import focus
from sodesk.core.graph.graph import Structure
from sodesk.core.graph.problem import after_sample, knowing_probabilities
from sodesk.core.information.clairvoyance import of_fixed_event
from sodesk.core.information.prices import price_of_gain
from sodesk.core.information.regret import regret
from sodesk.core.information.samples.counts import urn_counts
from sodesk.core.numbers import Estimate
from sodesk.scenario.trees.compile import compile_tree
from tests.reference import scenario_of


def draw(name, values, onward):
    branches = [{"label": str(i), "value": int(value), **onward()} for i, value in enumerate(values)]
    return {"belief": name, "chance": branches}


def belief(weights):
    return {"outcomes": [str(i) for i in range(len(weights))], "prior": list(map(float, weights))}


def tangle(seed, count=30):
    """Decisions, fixed chances and draws that lead to any later node, so that paths meet and beliefs recur."""
    rng = np.random.default_rng(seed)
    nodes = {}
    for i in range(count):

        def onward(i=i):
            later = i + rng.integers(1, 9)
            return {"to": f"d{later}"} if later < count and rng.random() < 0.7 else {}

        following = {"to": f"d{i + 1}"} if i + 1 < count else {}
        options = [{"label": "go", "to": f"f{i}"}, {"label": "skip", "value": -1, **following}]
        nodes[f"d{i}"] = {"decision": [*options, {"label": "else", **onward()}]}
        chances = [{"label": "a", "p": 0.7, "to": f"c{i}"}, {"label": "b", "p": 0.3, "value": 1, **onward()}]
        nodes[f"f{i}"] = {"chance": chances}
        nodes[f"c{i}"] = draw(f"b{i - (i % 10 == 1)}", rng.integers(-20, 21, 3), onward)
    beliefs = {f"b{i}": belief(rng.integers(1, 4, 3)) for i in range(count)}
    return scenario_of(beliefs=beliefs, trees={"t": {"root": "d0", "nodes": nodes}})


def alternatives(count, size):
    rng = np.random.default_rng(count)
    beliefs = {f"b{i}": belief(rng.integers(1, 10, size)) for i in range(count)}
    nodes = {name: draw(name, rng.permutation(5 * size)[:size], dict) for name in beliefs}
    nodes["r"] = {"decision": [{"label": name, "to": name} for name in beliefs]}
    return scenario_of(beliefs=beliefs, trees={"t": {"root": "r", "nodes": nodes}})


def stages(seed, count=24):
    """Each may be abandoned, and some may fail and so end it all."""
    rng = np.random.default_rng(seed)
    nodes = {}
    for i in range(count):
        stop = {"label": "stop", "value": int(rng.integers(-9, 9))}
        nodes[f"d{i}"] = {"decision": [{"label": "go", "to": f"c{i}"}, stop]}
        nodes[f"c{i}"] = draw(f"b{i}", rng.integers(-20, 26, 3), dict)
        for branch in nodes[f"c{i}"]["chance"][i % 4 == 1 :] if i + 1 < count else ():
            branch["to"] = f"d{i + 1}"
    beliefs = {f"b{i}": belief(rng.integers(1, 4, 3)) for i in range(count)}
    return scenario_of(beliefs=beliefs, trees={"t": {"root": "d0", "nodes": nodes}})


def forks(seed, count=24):
    """Stages that may each be tried in two ways, whose paths meet again."""
    rng = np.random.default_rng(seed)
    nodes = {}
    for i in range(count):
        following = {"to": f"d{i + 1}"} if i + 1 < count else {}
        ways = [{"label": "dear", "to": f"c{i}"}, {"label": "cheap", "to": f"f{i}"}]
        nodes[f"d{i}"] = {"decision": [*ways, {"label": "stop", "value": int(rng.integers(-9, 9))}]}
        nodes[f"c{i}"] = draw(f"b{i}", rng.integers(-20, 26, 3), following.copy)
        chances = [{"label": "a", "p": 0.5, "value": 5, **following}, {"label": "b", "p": 0.5, **following}]
        nodes[f"f{i}"] = {"chance": chances}
    beliefs = {f"b{i}": belief(rng.integers(1, 4, 3)) for i in range(count)}
    return scenario_of(beliefs=beliefs, trees={"t": {"root": "d0", "nodes": nodes}})


@pytest.mark.parametrize("make", [stages, forks])
def test_ten_times_the_stages_take_ten_times_the_visits(make, monkeypatch):
    edge = focus._Index.edge
    visits = []

    def counted(index, number):
        visits[-1] += 1
        return edge(index, number)

    monkeypatch.setattr(focus._Index, "edge", counted)
    for count in (15, 150):
        visits.append(0)
        sodesk.evaluate(make(0, count)).get("trees", "t", "clairvoyance")
    assert 0 < visits[1] <= 15 * visits[0]


def test_a_sample_of_many_beliefs_makes_each_table_once(monkeypatch):
    made = []
    monkeypatch.setattr(components, "_beta_table", lambda *_: made.append(1) or ShareTable(point(0.5)))
    prior = components.Dirichlet(np.array([1.0, 2.0, 3.0]))
    for _ in range(3):
        prior.draw(np.full((2, 4), 0.5), 1000)
    assert len(made) == 2


def test_each_stage_is_a_problem_of_a_few_states():
    problem = compile_tree(stages(0), "t").problem
    assert max(len(focus.focused(problem, (name,)).graph.kind) for name in problem.unknowns) <= 4


@pytest.mark.parametrize("make", [tangle, stages, forks])
@pytest.mark.parametrize("seed", range(4))
def test_the_part_that_news_moves_has_the_regrets_of_the_whole(make, seed):
    problem = compile_tree(make(seed), "t").problem
    rng = np.random.default_rng(seed)
    largest = 0
    for names in [*((name,) for name in problem.unknowns), problem.unknowns[:2], problem.unknowns[::16]]:
        counts = {name: rng.integers(0, 9, (3, 20)).astype(float) for name in names}
        part = focus.focused(problem, names)
        wanted = regret(problem, counts, after_sample)
        assert len(part.graph.child) < len(problem.graph.child)
        assert regret(part, counts, after_sample) == pytest.approx(wanted, abs=1e-11)
        largest = max(largest, wanted.max())
    assert largest > 0.1


@pytest.mark.parametrize("make", [tangle, forks])
@pytest.mark.parametrize("seed", range(3))
def test_foreseeing_a_fixed_event_gains_the_same_in_its_part(make, seed, monkeypatch):
    problem = compile_tree(make(seed), "t").problem
    events = np.arange(1, len(problem.fixed)).reshape(-1, 2)

    def gains(cut_time):
        monkeypatch.setattr(focus, "_CUT_EDGES", cut_time)
        return [of_fixed_event(problem, rows, np.eye(2), problem.fixed[rows]).value for rows in events]

    whole = gains(10**9)
    assert max(whole) > 0.01
    assert gains(-(10**9)) == pytest.approx(whole, abs=1e-11)
    assert focus.focused_on_rows(problem, events[0])[0] is not problem


def test_ten_times_the_beliefs_take_ten_times_the_folding(monkeypatch):
    fold_back = Structure.fold_back
    work = []

    def counted(graph, probabilities, *others):
        work[-1] += len(graph.child) * probabilities.shape[1]
        return fold_back(graph, probabilities, *others)

    monkeypatch.setattr(Structure, "fold_back", counted)
    for count in (15, 150):
        work.append(0)
        sodesk.evaluate(alternatives(count, 3)).get("trees", "t", "evsi")
    assert work[1] <= 15 * work[0]


def test_ten_times_the_outcomes_take_ten_times_the_factors(monkeypatch):
    log_product = contour._log_product
    work = []

    def counted(weights, e, x, y):
        work[-1] += len(weights) * x.size
        return log_product(weights, e, x, y)

    monkeypatch.setattr(contour, "_log_product", counted)
    for size in (40, 400):
        work.append(0)
        sodesk.evaluate(alternatives(2, size)).get("trees", "t", "p_best")
    assert work[1] <= 15 * work[0]


@pytest.mark.parametrize("total", [2.5, 30, 1000])
def test_the_gain_of_many_values_needs_no_stop_at_each(total):
    """With two of 40 values far from the rest. The check integrates between every two values."""
    rng = np.random.default_rng(1)
    values = np.append(np.sort(rng.normal(size=38)), [9, 30])
    weights = rng.dirichlet(np.full(40, 3)) * total
    line = dirichlet_mean(weights, values)
    gain = calculus.expected_gain([line, dirichlet_mean(np.ones(1), np.array([line.mean]))], line.mean)
    edges = np.unique(np.append(values, np.linspace(line.mean, 30, 60)).clip(line.mean))
    nodes, shares = np.polynomial.legendre.leggauss(12)
    x = edges[:-1, None] + np.diff(edges)[:, None] * (nodes + 1) / 2
    wanted = np.diff(edges) @ (1 - line.cdf(x.ravel())).reshape(x.shape) @ shares / 2
    assert len(line.breakpoints) < 6
    assert gain.value == pytest.approx(wanted, abs=gain.error + 1e-7)


def test_the_urn_gives_dirichlet_multinomial_counts():
    weights = np.array([0.5, 2, 1])
    counts = urn_counts(weights, np.array([2, 0, 1]), stats.qmc.Sobol(4, rng=0).random(2**14).T)
    ways, times = np.unique(counts.T, axis=0, return_counts=True)
    assert len(ways) == 15
    assert times / 2**14 == pytest.approx(stats.dirichlet_multinomial.pmf(ways, weights, 4), abs=2e-3)


@pytest.mark.parametrize("trials", [10, 200])
def test_trials_of_many_outcomes_are_worth_what_plain_draws_say(trials):
    rng = np.random.default_rng(0)
    weights = rng.uniform(0.5, 1.5, 70)
    values = rng.integers(-50, 51, 70)
    mean = np.average(values, weights=weights)
    options = [{"label": "go", "to": "c"}, {"label": "stop", "value": float(mean) + 0.2}]
    tree = {"root": "r", "nodes": {"r": {"decision": options}, "c": draw("b", values, dict)}}
    results = sodesk.evaluate(scenario_of(beliefs={"b": belief(weights)}, trees={"t": tree}), [trials])
    found = results.get("trees", "t", "evsi", "b", str(trials))
    counts = rng.multinomial(trials, rng.dirichlet(weights, 30_000))
    gains = ((weights + counts) @ values / (weights.sum() + trials) - mean - 0.2).clip(0)
    assert found["value"] == pytest.approx(gains.mean(), abs=found["error"] + 3 * stats.sem(gains))


def test_the_hopeless_in_a_long_list_are_not_tabulated_and_their_errors_cover(monkeypatch):
    rng = np.random.default_rng(0)
    lines = [dirichlet_mean(rng.uniform(1, 9, 2), rng.uniform(-20, 20, 2)) for _ in range(200)]
    found = calculus.probability_best(lines)
    assert sum("table" in vars(line) for line in lines) < 70
    monkeypatch.setattr(calculus, "_LEADERS", len(lines))
    for share, wanted in zip(found, calculus.probability_best(lines), strict=True):
        assert abs(share.value - wanted.value) <= share.error + 1e-12


@pytest.mark.parametrize("choose_again", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_fold_for_known_probabilities_agrees_with_the_plain_one(seed, choose_again):
    problem = compile_tree(tangle(seed), "t").problem
    rng = np.random.default_rng(seed)
    for names in (problem.unknowns, problem.unknowns[::3], problem.unknowns[-1:]):
        worlds = {name: rng.dirichlet(np.ones(3), 600).T for name in names}
        probabilities = problem.probabilities_in(worlds, knowing_probabilities)
        values = problem.graph.fold(probabilities, None if choose_again else problem.policy)
        found = problem.options_in(worlds, knowing_probabilities, choose_again=choose_again)
        assert np.allclose(found, np.vstack([problem.graph.options(values), values[-1]]), rtol=0, atol=1e-11)


def test_a_payment_binds_as_a_lower_start_does():
    data = tangle(0, 6).plain()
    data["trees"]["t"] |= {"utility": "u", "start": 300}
    layout = compile_tree(scenario_of(**data, utilities={"u": {"curve": "log(x)"}}), "t").layout
    for price in (0.1, 299.7, 300):
        paid = layout.after_paying(price)
        wanted = replace(layout, start=300 - price).unfolded
        assert paid.graph.reward == pytest.approx(wanted.graph.reward, rel=1e-12)
        assert (paid.undefined == wanted.undefined).all()
    assert paid.undefined.any()


def test_a_sampled_price_takes_few_samples():
    paid = []
    totals = np.array([80.0, 120.0])

    def surplus(price):
        paid.append(price)
        return np.log((102 - price) / 100)

    price = price_of_gain(Estimate(np.log(1.02), 4e-5, sampled=True), surplus, totals, np.log(totals))
    assert price.value == pytest.approx(2, abs=price.error / 4)
    assert len(paid) <= 3

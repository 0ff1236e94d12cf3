from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import sodesk
from sodesk.core.information.perfect import evppi
from sodesk.core.information.samples.curve import sample_curve
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.information.samples.study import Study
from sodesk.core.information.stopping import stages
from sodesk.core.information.stopping.induction import Induction
from sodesk.core.searches.bounds import ceiling, in_order
from sodesk.core.searches.optimal import optimal
from sodesk.results.information import prices
from sodesk.results.runs.run import analyse_run
from sodesk.results.searches.policies import guesses_of
from sodesk.results.searches.search import analyse_search
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from tests.reference import alternatives, random_tree, recurse, scenario_of


def random_problem(seed):
    tree, weights, beliefs = random_tree(np.random.default_rng(seed))
    return tree, weights, analyse_tree(scenario_of(beliefs=beliefs, trees={"t": tree}), "t").averaged


@pytest.mark.parametrize("seed", range(25))
def test_more_information_is_never_worth_less(seed):
    *_, problem = random_problem(seed)
    for name in problem.beliefs:
        chain = [evsi(problem, [name], n) for n in (0, 1, 2, 3, 9, 10)]
        chain += [evppi(problem, names).gain for names in ([name], problem.beliefs)]
        assert chain[0].value == 0
        assert all(a.value <= b.value + a.error + b.error + 1e-12 for a, b in pairwise(chain))


def test_the_curve_agrees_with_each_size_alone():
    compared = 0
    for problem in (random_problem(seed)[2] for seed in range(60)):
        for name in problem.beliefs:
            if (curve := sample_curve(problem, name, 30)) is not None:
                compared += curve.any()
                assert curve[[0, 4, 29]] == pytest.approx(
                    [evsi(problem, [name], n).value for n in (1, 5, 30)], abs=1e-11
                )
    assert compared > 10


def test_error_bounds_hold_99_times_in_100(monkeypatch):
    """Rough estimates under 300 different seeds, against full ones."""
    from scipy.stats import qmc

    real, misses, tried = qmc.Sobol, 0, 0
    for problem in (random_problem(seed)[2] for seed in range(14)):
        monkeypatch.setattr(qmc, "Sobol", real)
        if not (truth := evppi(problem, problem.beliefs).gain).sampled or tried >= 300:
            continue
        for shift in range(100, 5100, 100):
            monkeypatch.setattr(
                qmc, "Sobol", seeded := lambda size, rng, shift=shift: real(size, rng=rng + shift)
            )
            seeded.MAXDIM = real.MAXDIM
            found = evppi(replace(problem, rough=True), problem.beliefs).gain
            misses, tried = misses + (abs(found.value - truth.value) > found.error), tried + 1
    assert tried == 300 and misses <= 3


@pytest.mark.parametrize("seed", range(12))
def test_testing_on_agrees_with_recursion(seed):
    tree, weights, problem = random_problem(seed)
    for name in problem.beliefs:

        def going_on(counts, left, price, name=name):
            def value(counts):
                stop = recurse(tree, {**weights, name: counts}).max()
                return max(stop, going_on(counts, left - 1, price)) if left > 1 else stop

            return (
                sum(
                    w / sum(counts) * value([c + (i == j) for j, c in enumerate(counts)])
                    for i, w in enumerate(counts)
                )
                - price
            )

        induction = Induction(Study(problem, [name]), stages.every_count(problem.beliefs[name], 4))
        assert induction.at(0.03).net == pytest.approx(going_on(weights[name], 4, 0.03) - problem.value)
        assert going_on(weights[name], 4, induction.break_even(1)) == pytest.approx(problem.value)


def test_the_most_to_pay_under_an_exponential_utility():
    """With a constant risk tolerance, the price is the difference of the certainty equivalents."""
    analysis = analyse_tree(sodesk.load("pilot"), "cautious")
    for trials in (None, 3):
        informed = analysis.value + analysis.gain("demand", trials).value
        wanted = 150 * np.log((1 - analysis.value) / (1 - informed))
        assert prices.price(analysis.tree, ["demand"], trials, rough=True).value == pytest.approx(
            wanted, rel=1e-4
        )


@pytest.mark.parametrize("seed", range(15))
def test_the_bounds_hold_the_best_search(seed):
    rng = np.random.default_rng(seed)
    beliefs = {f"b{i}": {"outcomes": ["y", "n"], "prior": rng.uniform(0.5, 6, 2).tolist()} for i in range(5)}
    stop = [[0, rng.uniform(0, 3)], [4, rng.uniform(0, 8)]]
    tree = alternatives(beliefs, dict.fromkeys(beliefs, (100, 0)))
    search = analyse_search(
        scenario_of(beliefs=beliefs, trees={"t": tree}, searches={"s": {"tree": "t", "stop_value": stop}}),
        "s",
    ).policies.search
    best = optimal(search)[0].net.value
    assert (
        best - 4 < in_order(search)[0].net.value <= best + 1e-3 and best - 1e-3 <= ceiling(search) < best + 4
    )


def test_eq_10_on_the_folded_axes_of_a_module():
    assert guesses_of(analyse_tree(sodesk.load("modules"), "modules").tree)[0].mean == pytest.approx(
        45.3, abs=0.1
    )


@pytest.mark.parametrize("policy", ["greedy", "one ahead"])
def test_the_bandits_rules_agree_with_recursion(policy):
    @cache
    def value(arms, left):
        if not left:
            return 0
        means = [a / (a + b) for a, b in arms]

        def after(i, won):
            return tuple((a + won * (i == j), b + (1 - won) * (i == j)) for j, (a, b) in enumerate(arms))

        gains = [
            sum(p * max(a / (a + b) for a, b in after(i, won)) for won, p in ((1, m), (0, 1 - m)))
            - max(means)
            for i, m in enumerate(means)
        ]
        scores = np.round(
            [m + (policy != "greedy") * (left - 1) * g for m, g in zip(means, gains, strict=True)], 10
        )
        return np.mean(
            [
                means[i] * (1 + value(after(i, 1), left - 1)) + (1 - means[i]) * value(after(i, 0), left - 1)
                for i in np.flatnonzero(scores == scores.max())
            ]
        )

    scenario = apply(
        sodesk.load("bandit"),
        [put(("runs", "pulls", "trials"), 14), put(("beliefs", "right", "prior"), [3, 2])],
    )
    assert analyse_run(scenario, "pulls").run.switching(policy).value == pytest.approx(
        value(((1, 1), (3, 2)), 14)
    )

"""The stages of a sequential test and the inductions over them, against SciPy's distributions and recursion."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest
from scipy import stats

from sodesk.core.information.samples.study import Study
from sodesk.core.information.stopping import stages
from sodesk.core.information.stopping.induction import Induction
from sodesk.core.information.stopping.outlook import break_even, outlook
from tests.core.information_problems import bet, decision, draw, problem_of

VALUES = np.array([100, -10])
SURE = 30
PROBLEM = bet([2, 3], VALUES.tolist(), SURE)
BELIEF = PROBLEM.beliefs["b"]


class VagueStudy(Study):
    """Its EVPPI is known only to within 30%, as if from a very small sample."""

    def net(self, trials, paid=0.0, rough=True):
        return replace(super().net(trials, paid, rough), error=0.3 * super().net(trials).value)


def last_stage(chain):
    """Its counts by [outcome, state], and each state's probability."""
    return chain.counts[-1], reduce(lambda reach, step: reach @ step, chain.steps, np.ones(1))


def belief_of(prior):
    return bet(prior, [0] * len(prior), 0).beliefs["b"]


def paying_study(prior=(2, 3)):
    """It pays by changing the problem, as under a utility. But its utility is twice the total."""
    return Study(
        bet(prior, (2 * VALUES).tolist(), 2 * SURE),
        "b",
        cache(lambda paid: bet(prior, (2 * (VALUES - paid)).tolist(), 2 * (SURE - paid))),
    )


def by_recursion(schedule, paid, beyond=None):
    """The net gain of the best test that stops only at the stages, having paid `paid[stage]`."""
    later = beyond
    for stage in range(len(schedule) - 1, -1, -1):
        trials = schedule[stage]
        wins = np.arange(trials + 1)
        stop = np.maximum(110 * (2 + wins) / (5 + trials) - 10, SURE) - paid[stage]
        if stage < len(schedule) - 1:
            block = schedule[stage + 1] - trials
            more = np.arange(block + 1)[:, None]
            later = (stats.betabinom.pmf(more, block, 2 + wins, 3 + trials - wins) * later[wins + more]).sum(
                axis=0
            )
        if stage:
            later = stop if later is None else np.maximum(stop, later)
    return later[0] - PROBLEM.value


@cache
def best_net(price):
    return by_recursion(range(151), price * np.arange(151))


def test_every_count_has_its_dirichlet_multinomial_probability():
    chain = stages.every_count(belief_of([1, 3, 2, 0.5]), 4)
    assert list(chain.trials) == [0, 1, 2, 3, 4]
    counts, probabilities = last_stage(chain)
    assert len(np.unique(counts, axis=1).T) == len(probabilities) == 35
    assert probabilities == pytest.approx(stats.dirichlet_multinomial.pmf(counts.T, [1, 3, 2, 0.5], 4))


@pytest.mark.parametrize("prior", [(20, 30), (3000, 1000), (2, 1e5), (1e9, 0.5)])
@pytest.mark.parametrize("schedule", [[0, 1, 10, 30, 100, 400, 1600, 3200], [0, 3200]])
def test_a_grid_keeps_the_moments_of_the_count(prior, schedule):
    belief = belief_of(prior)
    counts, probabilities = last_stage(stages.on_grid(belief, belief.components, schedule, 512))
    truth = stats.betabinom(3200, *prior)
    mean = counts[0] @ probabilities
    assert (counts.sum(axis=0) == 3200).all()
    assert mean == pytest.approx(truth.mean(), abs=0.005 * truth.std())
    assert (counts[0] - mean) ** 2 @ probabilities == pytest.approx(truth.var(), rel=0.01)


def test_a_score_keeps_three_moments_and_allows_for_the_fourth():
    prior = np.array([10, 30, 60])
    score = np.array([9.0, 2, -1])
    belief = belief_of(prior.tolist())

    def moments(chain):
        counts, probabilities = last_stage(chain)
        return [(score @ counts) ** power @ probabilities for power in (1, 2, 3)]

    followed = stages.along_score(belief.dirichlet, score, range(7), 64)
    assert moments(followed) == pytest.approx(moments(stages.every_count(belief, 6)))
    assert followed.counts[-1].sum(axis=0) == pytest.approx(6)
    trials = np.repeat(score, prior)
    excess = stats.kurtosis(trials, fisher=False) - stats.skew(trials) ** 2 - 1
    assert stages.score_error(belief.dirichlet, score) == pytest.approx(0.03 + 4 * np.sqrt(excess / 100))


@pytest.mark.parametrize(("make_study", "unit"), [(lambda: Study(PROBLEM, "b"), 1), (paying_study, 2)])
def test_both_bounds_agree_with_recursion(make_study, unit):
    schedule = np.array([0, 1, 2, 4, 8, 16])
    chain = stages.on_grid(BELIEF, BELIEF.components, schedule.tolist(), 64)
    induction = Induction(make_study(), chain)
    price = 0.2
    net, trials = induction.at(price)
    assert net == pytest.approx(unit * by_recursion(schedule, price * schedule))
    assert unit * trials == pytest.approx((net - induction.at(price + 1e-6).net) / 1e-6)
    assert induction.at(price, 9).net == pytest.approx(unit * by_recursion(schedule[:-1], price * schedule))
    even = induction.break_even(50)
    assert by_recursion(schedule, even * schedule) == pytest.approx(0, abs=1e-3)

    for_first_trials = price * np.append(0, schedule[:-1] + 1)
    assert induction.at_most(price, 0.7) == pytest.approx(
        unit * by_recursion(schedule[:-1], for_first_trials)
    )
    wins = np.arange(17)[:, None]
    true = stats.beta.ppf((np.arange(500) + 0.5) / 500, 2 + wins, 19 - wins)
    knowing = np.maximum(110 * true - 10, SURE).mean(axis=1)
    for cheap in (0.02, price):
        wanted = by_recursion(schedule, for_first_trials * cheap / price, knowing - 17 * cheap)
        assert induction.at_most(cheap, 110) == pytest.approx(unit * wanted, abs=0.02)


@pytest.mark.parametrize("price", [0.1, 1.5, 3])
@pytest.mark.parametrize(("prior", "values"), [([2, 3], [100, -10]), ([2, 1, 2], [100, -10, -10])])
def test_the_outlook_agrees_with_recursion(prior, values, price):
    """Two outcomes of equal value are one."""
    study = Study(bet(prior, values, SURE), "b")
    found = outlook(study, price, study.net(None).value, 110)
    wanted = best_net(price)
    assert found.net.value == pytest.approx(wanted, abs=1e-4)
    assert 0 < found.net.error < 1e-4
    assert wanted <= found.at_most <= study.net(None).value - price + 1e-6
    assert (found.pays, found.cannot_pay) == (wanted > 0, wanted < 0)
    assert best_net(round(found.break_even, 7)) == pytest.approx(0, abs=1e-6)


def test_a_horizon_limits_the_break_even_price():
    even = break_even(Study(PROBLEM, "b"), 50, 3)
    assert by_recursion(range(4), even * np.arange(4)) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("prior", [(2, 3), (5, 9), (40, 70), (3, 2)])
def test_free_trials_are_bounded_by_no_less_than_the_true_probabilities(prior):
    study = Study(bet(prior, [100, -10], SURE), "b")
    belief = study.problem.beliefs["b"]
    evppi = study.net(None).value
    # What lies beyond the last stage is sampled, so the bound holds only to that sample's accuracy.
    assert Induction(study, stages.every_count(belief, 1)).at_most(0, 110) > (1 - 5e-5) * evppi
    far = stages.on_grid(belief, belief.components, [0, *(2**power for power in range(12))], 512)
    assert Induction(study, far).at_most(0, 110) == pytest.approx(evppi, rel=0.02)


def test_the_listing_shows_that_testing_cannot_pay_where_no_score_serves():
    study = Study(bet([1, 3, 2], [100, 40, -10], SURE), "b")
    even = break_even(study, 50, 30)
    price = 1.2 * even
    found = outlook(study, price, 50, 110)
    assert study.net(None).value > price
    assert found.cannot_pay
    assert found.net.value <= found.at_most < found.net.value + 1e-4


@cache
def two_outcome_outlook(price):
    return outlook(Study(bet([800, 1200], [100, -10], 35), "b"), price, 1, 220)


@pytest.mark.parametrize(
    ("study_type", "others", "share"),
    [
        (Study, [(90, -9, -9), (110, -19, -19), (80, -8, -8), (120, -28, -28)], 0.5),
        (Study, [(-200, 101, -200)], 0.99),
        (Study, [], 3),
        (VagueStudy, [], 3),
    ],
)
def test_scores_look_further_than_a_listing_can(study_type, others, share):
    """Only the first outcome matters, but for bets that are hopeless or all but the same, and it takes 1,000s of trials."""
    bets = {f"bet {values}": draw("b", *values) for values in [(100, -10, -10), *others]}
    study = study_type(problem_of({"b": [800, 500, 700]}, root=decision(35, *bets), **bets), "b")
    even = two_outcome_outlook(0).break_even
    wanted = two_outcome_outlook(share * even)
    found = outlook(study, share * even, 1, 220)
    assert found.break_even == pytest.approx(even, rel=0.01)
    assert (found.pays, found.cannot_pay) == (share == 0.5, share == 3)
    assert found.at_most >= wanted.net.value
    if found.pays:
        assert found.net.value == pytest.approx(wanted.net.value, rel=0.01)
        gross = wanted.net.value + wanted.trials * share * even
        assert 0.03 * gross < found.net.error < 0.15 * gross


def test_a_vague_evppi_widens_the_bounds_and_leaves_the_net_gain():
    study = VagueStudy(PROBLEM, "b")
    highest = 1.3 * study.net(None).value
    assert outlook(study, 0, 50, 110).at_most == pytest.approx(highest)
    assert Induction(study, stages.every_count(BELIEF, 1)).at_most(0, 110) == pytest.approx(highest, rel=1e-3)
    assert outlook(study, 0.1, 50, 110).net.value == pytest.approx(best_net(0.1), abs=1e-4)


@pytest.mark.parametrize("outcomes", [3, 12])
def test_a_listing_looks_as_far_as_it_can_and_is_preferred_to_a_score(outcomes):
    values = np.linspace(100, -10, outcomes).tolist()
    study = Study(bet([120 / outcomes] * outcomes, values, 44.5), "b")
    exact = Induction(study, stages.every_count(study.problem.beliefs["b"], 3)).break_even(50)
    assert break_even(study, 50, 3) == pytest.approx(exact)
    assert break_even(study, 50) >= exact * (1 - 1e-9)


def test_a_step_keeps_the_mean_count_even_near_the_edge_of_a_grid():
    belief = belief_of((3000, 1000))
    chain = stages.on_grid(belief, belief.components, [0, 1600, 3200], 512)
    wins = chain.counts[1][0]
    more = stats.betabinom(1600, 3000 + wins, 2600 - wins)
    assert (np.abs(chain.steps[1] @ chain.counts[2][0] - wins - more.mean()) < 0.5 * more.std()).all()

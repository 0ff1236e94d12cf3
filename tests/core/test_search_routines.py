"""Each routine of a search, against enumeration over boxes that hold a few values, or against a closed form."""

import functools
import itertools
from dataclasses import replace

import numpy as np
import pytest

from sodesk.core import limits
from sodesk.core.distributions.distribution import TabulatedDistribution, point
from sodesk.core.numbers import TooBigError
from sodesk.core.searches import bounds
from sodesk.core.searches.advice import advise, deadlines
from sodesk.core.searches.method1992 import ending_problems, guessed_distributions
from sodesk.core.searches.myopic import MyopicRule
from sodesk.core.searches.optimal import most_useful_looks, optimal
from sodesk.core.searches.search import Search
from sodesk.core.searches.simulation import simulated_look
from sodesk.scenario.trees.compile import compile_tree
from tests.reference import alternatives, scenario_of

SEEDS = range(16)


def box(values):
    """It holds one of the values, all as likely."""
    return TabulatedDistribution.of_points(np.array(values, dtype=float), np.ones(len(values)))


def uniform(low, high, points=401, rough=()):
    x = np.linspace(low, high, points)
    return TabulatedDistribution(x, np.linspace(0, 1, points), x[[0, -1]], lambda: rough)


def search_of(distributions, costs, means=None):
    means = [each.mean for each in distributions] if means is None else means
    return Search(
        np.array(means, dtype=float), distributions, 1.0, np.array(list(enumerate(costs)), dtype=float)
    )


def random_boxes(seed):
    """Whole numbers about 0 and round costs, so that there are many ties. Some looks are free, or even paid."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 2, 2, 4], rng.integers(2, 6))
    contents = [(rng.choice(9, size, replace=False) - 4).tolist() for size in [2, *sizes[1:]]]
    costs = rng.choice([-0.25, 0, 0.25, 0.5, 0.5, 1, 1.5], len(contents) + 1).tolist()
    return contents, costs, search_of([*map(box, contents)], costs)


def values_of(outlook):
    return [each.value for each in outlook]


def gain_over(values, rival):
    return np.mean([max(value - rival, 0) for value in values])


def play_rule(contents, judged, costs, constant):
    """The mean best, looks and net over every world, for a rule that takes the boxes to hold `judged`."""
    results = []
    for real in itertools.product(*contents):
        seen = {i for i, values in enumerate(contents) if len(values) == 1}
        now = [real[i] if i in seen else np.mean(values) for i, values in enumerate(judged)]
        looks = 0
        while True:
            leader = int(np.argmax(now))
            others = [i for i in range(len(now)) if i != leader and i not in seen]
            if not others:
                break
            candidate = max(others, key=now.__getitem__)
            gain = gain_over(judged[candidate], now[leader])
            if constant:
                gain = constant * np.mean(np.array(judged[candidate]) > now[leader])
            if gain <= costs[looks]:
                break
            now[candidate] = real[candidate]
            seen.add(candidate)
            looks += 1
        results.append([real[leader], looks, real[leader] - sum(costs[:looks])])
    return np.mean(results, axis=0)


@pytest.mark.parametrize("constant", [None, 2.0])
@pytest.mark.parametrize("seed", range(40))
def test_the_rule_agrees_with_playing_every_world(seed, constant):
    contents, costs, search = random_boxes(seed)
    rule = MyopicRule(search, constant)
    assert values_of(rule.outlook()) == pytest.approx(
        play_rule(contents, contents, costs, constant), abs=1e-7
    )
    judged = [[value + 1.5 * (i % 2) + 0.5 for value in values] for i, values in enumerate(contents)]
    found = rule.guessing([*map(box, judged)]).limited_to(2).outlook()
    wanted = play_rule(contents, judged, [*costs[:2], np.inf], constant)
    assert values_of(found) == pytest.approx(wanted, abs=1e-7)


@pytest.mark.parametrize("start", [0, -1000, 1e6])
def test_a_gain_that_ties_with_its_cost_stops_the_rule(start):
    """Free looks that can at best equal the lead gain nothing."""
    search = search_of([point(start), box([start - 2, start])], [0])
    assert not MyopicRule(search).turn({}).goes_on
    assert MyopicRule(search).outlook().looks.value == 0


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("mean", [0, 5])
def test_a_look_that_ties_with_the_leader_takes_the_lead_if_it_comes_earlier(mean, order):
    contents = [[mean - 9, mean - 1, mean, mean + 4], [mean - 2, mean + 2]][::order]
    found = MyopicRule(search_of([*map(box, contents)], [0.1])).outlook()
    assert values_of(found) == pytest.approx(play_rule(contents, contents, [0.1] * 3, None))


def test_a_turn_prices_a_look_at_a_rival_and_at_the_leader():
    search = search_of([box([0, 6, 8, 10]), box([1, 1, 1, 9]), box([0, 4])], [0.5, 0.7, 2])
    rule = MyopicRule(search)
    turn = rule.turn({2: 4})
    assert (turn.leader, turn.lead, turn.candidate, turn.time, turn.cost) == (0, 6, 1, 1, 0.7)
    assert turn.gain.value == pytest.approx(3 / 4) and turn.goes_on
    assert rule.turn({2: 4}, 0).gain.value == pytest.approx(4 / 4)
    only_being_right = MyopicRule(search, 100)
    assert only_being_right.turn({}).gain.value == only_being_right.turn({}, 0).gain.value == 25


def best_moves(contents, costs, may_look=lambda looks, i: True, means=None):
    """What stopping and each first look net, by trying every order that is allowed."""
    means = [np.mean(values) for values in contents] if means is None else means
    open_ones = frozenset(i for i, values in enumerate(contents) if len(values) > 1)

    @functools.cache
    def moves(unseen, top):
        looks = len(open_ones) - len(unseen)
        found = {None: max([top, *(means[i] for i in unseen)])}
        for i in sorted(unseen):
            if may_look(looks, i):
                after = [max(moves(unseen - {i}, max(top, value)).values()) for value in contents[i]]
                found[i] = np.mean(after) - costs[looks]
        return found

    return moves(open_ones, max((each[0] for each in contents if len(each) == 1), default=-np.inf))


def assert_is_best(policy, moves):
    best = max(moves.values())
    firsts = [i for i, net in moves.items() if net > best - 1e-9]
    assert policy.outlook.net.value == pytest.approx(best, abs=1e-7)
    assert policy.first_looks == ([] if None in firsts else firsts)


@pytest.mark.parametrize("seed", range(40))
def test_the_best_policy_agrees_with_trying_every_order(seed):
    contents, costs, search = random_boxes(seed)
    assert_is_best(optimal(search), best_moves(contents, costs))
    revealed = {0: float(contents[0][0])}
    assert_is_best(optimal(search.after(revealed)), best_moves([contents[0][:1], *contents[1:]], costs[1:]))
    best, looks, net = values_of(optimal(search_of(search.distributions, [0.25])).outlook)
    assert best - 0.25 * looks == pytest.approx(net)


def test_alike_alternatives_follow_the_reservation_rule():
    """Against a sure 10, each of 30 boxes that hold 0 or 16 is opened until one holds 16."""
    looks = 2 * (1 - 0.5**30)
    policy = optimal(search_of([point(10), *[box([0, 16])] * 30], [1]))
    assert values_of(policy.outlook) == pytest.approx([16 - 6 * 0.5**30, looks, 16 - 6 * 0.5**30 - looks])
    assert policy.first_looks == list(range(1, 31))


def test_uniform_alternatives_have_a_closed_form():
    """A first look at x goes on to the other if min(x, 1 - x)^2 / 2 > c, so for x from 0.2 to 0.8."""
    best = 5 / 8 + 2 * (0.5**3 - 0.2**3) / 6
    policy = optimal(search_of([uniform(0, 1), uniform(0, 1)], [0.02]))
    assert values_of(policy.outlook) == pytest.approx([best, 1.6, best - 0.02 * 1.6], abs=2e-3)
    assert policy.outlook.net.value == pytest.approx(best - 0.02 * 1.6, abs=2e-6)
    assert policy.first_looks == [0, 1]


@pytest.mark.parametrize("index", [0.7069, 0.7493])
def test_the_number_of_looks_is_sharp_on_a_coarse_table(index):
    """Against a sure 0.5, the second box is opened if the first holds less than its index."""
    coarse = uniform(0, 1, points=101)
    policy = optimal(search_of([point(0.5), coarse, coarse], [(1 - index) ** 2 / 2]))
    assert policy.outlook.looks.value == pytest.approx(1 + index, abs=2e-4)


def test_first_looks_that_differ_by_less_than_their_error_tie():
    wider = uniform(-0.01, 1.01, rough=[uniform(0.01, 0.99)])
    assert optimal(search_of([uniform(0, 1), wider], [0.1])).first_looks == [0, 1]
    assert optimal(search_of([uniform(0, 1), uniform(-0.01, 1.01)], [0.1])).first_looks == [1]


@pytest.mark.parametrize(("cost", "looks"), [(0.125 - 1e-4, [1]), (0.125 - 1e-8, [])])
def test_one_look_is_advised_only_if_it_gains_more_than_its_error(cost, looks):
    assert bounds.one_look(search_of([point(0.5), uniform(0, 1)], [cost])).first_looks == looks


def test_a_search_at_the_limit_is_solved_and_one_past_it_is_bounded(monkeypatch):
    """Four unlike boxes have 4 * 2^3 possible looks."""
    search = search_of([box([-i, 9 + i]) for i in range(4)], [0.01])
    monkeypatch.setattr(limits, "SEARCH_MOVES", 32)
    assert advise(search).ceiling is None
    monkeypatch.setattr(limits, "SEARCH_MOVES", 31)
    with pytest.raises(TooBigError):
        optimal(search)
    assert advise(search).ceiling >= advise(search).outlook.net.value


def test_looks_that_cannot_pay_are_not_weighed():
    """Each gains at most 2, so the third would lose 1, the fourth win 1.5 back, and the fifth lose again."""
    search = search_of([box([0, 8])] * 6, [1, 1, 3, 0.5, 9, 0])
    assert most_useful_looks(search) == 4
    assert deadlines(replace(search, stop_points=np.array([[0.0, 0], [5, 10]])), None) == [0, 1, 2, 3]
    assert deadlines(replace(search, stop_points=np.array([[0.0, 0], [5, 10]])), 7) == [0, 1, 2, 3, 4, 5]
    shifted = search_of([box([100, 108])] * 6, [1, 1, 5])
    assert deadlines(shifted, None) == [0, 1, 2, 3]


def index_of(values, cost):
    """Weitzman's, by bisection."""
    low, high = min(values) - cost - 1, max(values)
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if gain_over(values, middle) > cost else (low, middle)
    return high


def spread_boxes(seed):
    """No two values tie. In the odd seeds, a later choice inside each box puts a look's mean above its own."""
    rng = np.random.default_rng(seed)
    contents = [rng.uniform(-6, 10, 3).tolist() for _ in range(rng.integers(2, 5))]
    means = [np.mean(values) - 0.4 * (seed % 2) for values in contents]
    return contents, means, rng.uniform(0.2, 2.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_floors_are_the_best_of_their_kinds(seed):
    contents, means, cost = spread_boxes(seed)
    costs = [cost] * (len(contents) + 1)
    search = search_of([*map(box, contents)], costs, means)
    order = sorted(range(len(contents)), key=lambda i: -index_of(contents[i], cost))
    in_order = best_moves(contents, costs, lambda looks, i: order[looks] == i, means)
    one_look = best_moves(contents, costs, lambda looks, i: looks == 0, means)
    assert_is_best(bounds.in_order(search), in_order)
    found = bounds.one_look(search)
    assert found.outlook.net.value == pytest.approx(max(one_look.values()))
    assert one_look[next(iter(found.first_looks), None)] == pytest.approx(max(one_look.values()))
    assert bounds.floor(search).outlook.net.value == pytest.approx(
        max(*in_order.values(), *one_look.values())
    )


def clipped(values, mean, price):
    top = index_of(values, price)
    if top <= mean:
        return [mean]
    # Where E[max(b, X)] - price = mean. Mirrored, that is an index too.
    bottom = -index_of([-value for value in values], price + mean - np.mean(values))
    return np.clip(values, min(bottom, mean) if price + mean > np.mean(values) else min(values), top)


@pytest.mark.parametrize("slope", [0, 0.4, -0.05])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_ceiling_is_the_lower_of_its_two_formulas(seed, slope):
    contents, means, cost = spread_boxes(seed)
    costs = cost + slope * np.arange(len(contents))
    at_prices = []
    for price in [0, *costs[::2]]:
        worlds = itertools.product(*(clipped(*each, price) for each in zip(contents, means, strict=True)))
        overcharge = max(sum(price - costs[:looks]) for looks in range(len(costs) + 1))
        at_prices.append(np.mean([max(world) for world in worlds]) + overcharge)
    leader = int(np.argmax(means))
    others = [i for i in range(len(contents)) if i != leader]
    rival = max(max(means[i], index_of(contents[i], costs.min())) for i in others)
    beside_leader = max(means[leader], rival, rival + gain_over(contents[leader], rival) - costs.min())
    found = bounds.ceiling(search_of([*map(box, contents)], costs, means))
    assert found == pytest.approx(min(*at_prices, beside_leader), abs=0.01)
    assert found >= max(best_moves(contents, costs, means=means).values()) - 1e-9


def test_the_ceiling_allows_for_looks_that_are_paid_for():
    contents = [[0, 8], [1, 3]]
    assert bounds.ceiling(search_of([*map(box, contents)], [-1])) >= max(
        best_moves(contents, [-1] * 3).values()
    )


def test_each_value_gets_a_problem_that_pays_on_it_alone():
    tree = alternatives({"b": {"outcomes": ["x", "y"]}}, {"b": (30, 10)})
    scenario = scenario_of(beliefs={"b": {"outcomes": ["x", "y"], "prior": [1, 3]}}, trees={"t": tree})
    problems = ending_problems(compile_tree(scenario, "t").problem)
    assert {value: each.options[0] for value, each in problems.items()} == {10: 0.75, 30: 0.25}


def test_eq_10_puts_each_axis_between_its_value_and_the_mean_of_the_others():
    """The curves are certain, at 0.2, 0.31 and 0.49, which the steps of 0.05 take as 0.2, 0.3 and 0.5."""
    curves = {10.0: [point(0.2), point(1)], 40.0: [point(0.31), point(0)], 100.0: [point(0.49), point(0)]}
    joined, sure = guessed_distributions(curves)
    assert joined.atoms == pytest.approx([0.3 * 40 + 0.7 * 55, 0.2 * 10 + 0.8 * 70, 0.5 * 100 + 0.5 * 25])
    assert joined.masses == pytest.approx([1 / 3] * 3) and sure.low == sure.high == 10


@pytest.mark.parametrize(("low", "width", "decimals"), [(100, 900, 9), (0.01, 0.09, 13), (1e9, 1, 6)])
def test_a_simulated_look_is_a_draw_with_its_digits_kept(low, width, decimals):
    level = np.random.default_rng([3, 1]).random()
    found = simulated_look(uniform(low, low + width), 3, 1)
    assert found == round(found, decimals) != round(found, decimals - 1)
    assert found == pytest.approx(low + width * level, rel=0, abs=1e-5 * width)

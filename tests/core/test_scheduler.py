"""Searches in which only what has been looked at can be chosen, or each look takes its own time, against plain recursion."""

import functools
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import sodesk
from sodesk.core.searches import bounds, optimal
from sodesk.core.searches.advice import deadlines
from sodesk.core.searches.myopic import MyopicRule
from sodesk.scenario.edits import apply, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.searches.compile import compile_search
from tests.core.test_search_routines import box, gain_over, search_of, uniform, values_of
from tests.reference import alternatives, scenario_of

QUARTER = 0.25


class Boxes:
    """A random search among boxes of a few values each, and the plain way to solve it. Times are whole quarters."""

    def __init__(self, seed, count=None):
        rng = np.random.default_rng(seed)
        sizes = [2] * count if count else [2, *rng.choice([1, 2, 2, 2, 4, 4], rng.integers(1, 5))]
        self.contents = [(rng.choice(17, size, replace=False) - 8).tolist() for size in sizes]
        self.prices = rng.choice([-0.25, 0, 0.25, 0.5, 0.5, 1, 3], 8).tolist()
        self.must_look = seed % 3 > 0
        has_times = seed % 3 < 2
        self.quarters = rng.choice([0, 1, 4, 4, 6, 11], len(sizes)) if has_times else np.full(len(sizes), 4)
        self.sure = {i: values[0] for i, values in enumerate(self.contents) if len(values) == 1}
        self.means = [np.mean(values) for values in self.contents]
        self.search = replace(
            search_of([*map(box, self.contents)], self.prices),
            own_lengths=self.quarters * QUARTER if has_times else None,
            must_look=self.must_look,
        )
        if seed % 5 == 0:
            self.search = replace(self.search, deadline=3)

    def cost(self, seen, look):
        start = sum(self.quarters[i] for i in seen)
        end = start + self.quarters[look]
        if end * QUARTER > self.search.deadline:
            return math.inf
        return sum(QUARTER * self.prices[min(quarter // 4, 7)] for quarter in range(start, end))

    @functools.cache  # noqa: B019
    def options(self, seen=frozenset(), top=-math.inf):
        unseen = [i for i in range(len(self.contents)) if i not in seen and i not in self.sure]
        blind = [] if self.must_look else [self.means[i] for i in unseen]
        found = {"stop": max([top, *self.sure.values(), *blind])}
        for i in unseen:
            if (cost := self.cost(seen, i)) < math.inf:
                later = [max(self.options(seen | {i}, max(top, x)).values()) for x in self.contents[i]]
                found[i] = sum(later) / len(later) - cost
        return found

    def play_rule(self, real):
        now = [
            -math.inf if self.must_look and i not in self.sure else mean for i, mean in enumerate(self.means)
        ]
        seen = []
        spent = 0
        while True:
            lead = max(now)
            leader = now.index(lead) if lead > -math.inf else None
            others = [i for i in range(len(now)) if i != leader and i not in seen and i not in self.sure]
            candidate = max(others, key=self.means.__getitem__, default=None)
            if candidate is None or gain_over(self.contents[candidate], lead) <= self.cost(seen, candidate):
                return lead, len(seen), lead - spent
            spent += self.cost(seen, candidate)
            now[candidate] = real[candidate]
            seen.append(candidate)


def best_steps(options):
    best = [step for step, value in options.items() if value > max(options.values()) - 1e-9]
    return [] if "stop" in best else best


@pytest.mark.parametrize("seed", range(90))
def test_every_policy_and_bound_agrees_with_recursion(seed):
    boxes = Boxes(seed)
    search = boxes.search
    best = max(boxes.options().values())
    policy = optimal.optimal(search)
    assert policy.outlook.net.value == pytest.approx(best, abs=1e-7)
    assert policy.first_looks == best_steps(boxes.options())
    assert -math.inf < bounds.floor(search).outlook.net.value <= best + 1e-7
    assert bounds.ceiling(search) >= best - 1e-7
    played = np.mean([boxes.play_rule(real) for real in itertools.product(*boxes.contents)], axis=0)
    assert values_of(MyopicRule(search).outlook()) == pytest.approx(played, abs=1e-7)

    value = boxes.contents[0][0]
    remaining = search.after({0: value})
    later = boxes.options(frozenset([0]), value)
    policy = optimal.optimal(remaining)
    assert policy.outlook.net.value == pytest.approx(max(later.values()), abs=1e-7)
    assert policy.first_looks == best_steps(later)
    if remaining.queue:
        assert bounds.floor(remaining).outlook.net.value <= max(later.values()) + 1e-7
        assert bounds.ceiling(remaining) >= max(later.values()) - 1e-7


@pytest.mark.parametrize("seed", [seed for seed in range(1, 40) if seed % 5])
def test_the_rule_turn_by_turn_is_the_rule_that_is_averaged(seed):
    boxes = Boxes(seed)
    rule = MyopicRule(boxes.search)
    for real in itertools.islice(itertools.product(*boxes.contents), 8):
        revealed = {}
        spent = 0
        while (turn := rule.turn(revealed)).goes_on:
            revealed[turn.candidate] = real[turn.candidate]
            spent += turn.cost
        assert (turn.lead, len(revealed), turn.lead - spent) == pytest.approx(boxes.play_rule(real))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_leaving_out_the_states_that_are_never_met_changes_nothing(seed, monkeypatch):
    boxes = Boxes(seed, count=7)
    monkeypatch.setattr(optimal, "_FULL_GRID_MOVES", 1)
    policy = optimal.optimal(boxes.search)
    assert policy.outlook.net.value == pytest.approx(max(boxes.options().values()), abs=1e-7)
    assert policy.first_looks == best_steps(boxes.options())


@pytest.mark.parametrize("seed", [1, 4, 7, 8])
def test_every_deadline_leaves_something_to_choose(seed):
    search = Boxes(seed).search
    for deadline in deadlines(search, None):
        by_rule = MyopicRule(search).limited_to(deadline).outlook().net.value
        assert (
            -math.inf
            < by_rule
            <= optimal.optimal(replace(search, deadline=deadline)).outlook.net.value + 1e-7
        )


@pytest.mark.parametrize("cost", [0.02, 0.0002])
def test_at_one_cost_the_bounds_close_on_weitzmans_rule(cost):
    """Among n uniform boxes, look until one is above z, where (1 - z)^2 / 2 is the cost. That nets E[min(max, z)]."""
    count = 150
    search = replace(search_of([uniform(0, 1) for _ in range(count)], [cost]), must_look=True)
    z = 1 - math.sqrt(2 * cost)
    wanted = z - z ** (count + 1) / (count + 1)
    assert bounds.floor(search).outlook.net.value == pytest.approx(wanted, abs=1e-4)
    assert MyopicRule(search).outlook().net.value == pytest.approx(wanted, abs=1e-4)
    assert wanted - 1e-5 <= bounds.ceiling(search) <= wanted + 1e-3


def test_a_long_search_can_repay_a_dear_first_look():
    """The best of 16 uniform boxes averages 16/17, which does not repay it, and the best of 100 does."""
    search = search_of([uniform(0, 1) for _ in range(100)], [0.47, 0])
    assert bounds.floor(search).outlook.net.value == pytest.approx(100 / 101 - 0.47, abs=1e-4)


def two_coins(rule="max-expected", **keys):
    beliefs = {
        "a": {"outcomes": ["x", "y"], "mixture": [{"known": [0.25, 0.75]}, {"known": [0.75, 0.25]}]},
        "b": {"outcomes": ["x", "y"], "mixture": [{"known": [0, 1]}, {"known": [1, 0]}]},
    }
    tree = {**alternatives(beliefs, dict.fromkeys(beliefs, (8, 0))), "rule": rule}
    search = {"tree": "t", "stop_value": [[0, 0.5]], **keys}
    return scenario_of(beliefs=beliefs, trees={"t": tree}, searches={"s": search})


@pytest.mark.parametrize(("rule", "net"), [("max-expected", 5.25), ("min-expected", 2.75)])
def test_the_figures_of_a_search_that_has_to_look(rule, net):
    """Look at b for 0.5. Half the time it is the best there is, and otherwise a look at a, for 0.5, gives 4."""
    results = sodesk.evaluate(two_coins(rule, must_look=True))
    found = results.get("searches", "s")
    assert "blind" not in found and found["next"] == {"label": "a"}
    assert found["optimal"]["net"]["value"] == pytest.approx(net) and found["optimal"]["next"] == ["b"]
    assert results.page("searches.s").headline == "Look at “b” first."
    assert f"nets {net} on average" in results.page("searches.s", "time-allowed").headline


def test_a_poor_result_is_still_all_that_can_be_chosen():
    scenario = two_coins(
        must_look=True, times=[{"label": "b", "time": 9}], looks=[{"label": "a", "value": 2}]
    )
    now = sodesk.evaluate(scenario).get("searches", "s")["now"]
    assert now["best"] == ["a"] and now["value"]["value"] == 2 and now["optimal"]["next"] == []


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"times": [{"label": "c", "time": 1}]}, "alternative"),
        ({"times": [{"label": "a", "time": -1}]}, "negative time"),
        ({"times": [{"label": "a", "time": 2}, {"label": "a", "time": 3}]}, "has a time already"),
        ({"times": [{"label": "a", "time": 1e9}]}, "raise it"),
        ({"times": [{"label": "a", "time": 1}], "seconds_per_look": 0}, "raise it"),
    ],
)
def test_times_that_make_no_sense_are_faults(keys, cause):
    edits = [put(("searches", "s", key), value) for key, value in keys.items()]
    with pytest.raises(Fault, match=cause):
        compile_search(apply(two_coins(), edits), "s")

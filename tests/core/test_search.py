import functools
import itertools

import numpy as np
import pytest

import sodesk
from tests.reference import agrees, alternatives, scenario_of, standard_error


def play_rule(means, real, gain, costs, seen):
    """The rule, as the paper states it, in one world."""
    current, seen, looks = list(means), set(seen), 0
    while True:
        leader = next(i for i, value in enumerate(current) if value > max(current) - 1e-9)
        others = [i for i in range(len(means)) if i != leader and i not in seen]
        candidate = max(others, key=lambda i: round(means[i], 9), default=None)
        if candidate is None or gain(candidate, current[leader]) <= costs[looks] + 1e-9:
            return current[leader], looks, current[leader] - sum(costs[:looks])
        current[candidate], looks = real[candidate], looks + 1
        seen.add(candidate)


def search_of(beliefs, costs, rule="max-expected"):
    sign = 1 if rule == "max-expected" else -1
    tree = {**alternatives(beliefs, dict.fromkeys(beliefs, (8 * sign, 0))), "rule": rule}
    search = {"tree": "t", "seconds_per_look": 1, "stop_value": list(enumerate(costs))}
    return sodesk.evaluate(scenario_of(beliefs=beliefs, trees={"t": tree}, searches={"s": search})).get(
        "searches", "s"
    )


@pytest.mark.parametrize("seed", range(40))
def test_urns_with_many_ties_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    urns = [rng.choice(9, rng.integers(1, 3), replace=False).tolist() for _ in range(rng.integers(2, 6))]
    costs = rng.choice([0, 0.25, 0.5, 1], len(urns) + 1).tolist()
    means, sure = [np.mean(urn) for urn in urns], [i for i, urn in enumerate(urns) if len(urn) == 1]
    beliefs = {
        f"b{i}": {"outcomes": ["x", "y"], "mixture": [{"known": [k / 8, 1 - k / 8]} for k in urn]}
        for i, urn in enumerate(urns)
    }
    sign = -1 if seed % 4 == 0 else 1
    found = search_of(beliefs, costs, "max-expected" if sign == 1 else "min-expected")

    def gain(i, lead):
        return np.mean([max(value - lead, 0) for value in urns[i]])

    best, looks, net = np.mean(
        [play_rule(means, real, gain, costs, sure) for real in itertools.product(*urns)], axis=0
    )
    assert [found["myopic"][key]["value"] for key in ("best", "looks", "net")] == pytest.approx(
        [sign * best, looks, sign * net], abs=1e-7
    )

    @functools.cache
    def options(unseen, top):
        cost = costs[len(urns) - len(sure) - len(unseen)]
        looked = {
            f"b{i}": np.mean([max(options(unseen - {i}, max(top, v)).values()) for v in urns[i]]) - cost
            for i in sorted(unseen)
        }
        return {"stop": max([top, *(means[i] for i in unseen)]), **looked}

    first = options(frozenset(range(len(urns))) - set(sure), max((means[i] for i in sure), default=-1))
    assert found["optimal"]["net"]["value"] == pytest.approx(sign * max(first.values()), abs=1e-7)
    tied = [name for name, value in first.items() if value > max(first.values()) - 1e-9]
    assert found["optimal"]["next"] == ([] if "stop" in tied else tied)


def test_the_rule_agrees_with_simulation():
    priors, costs = [(2, 2), (1, 1.2), (5, 4), (1, 2)], [0.1, 0.2, 0.3, 0.3, 0.3]
    found = search_of(
        {f"b{i}": {"outcomes": ["x", "y"], "prior": prior} for i, prior in enumerate(priors)}, costs
    )
    rng = np.random.default_rng(0)
    real = np.array([8 * rng.beta(*prior, 200_000) for prior in priors])
    grid = np.linspace(0, 8, 161)
    gains = [[(row - lead).clip(0).mean() for lead in grid] for row in real]
    means = [8 * a / (a + b) for a, b in priors]
    played = np.array(
        [
            play_rule(means, world, lambda i, lead: np.interp(lead, grid, gains[i]), costs, ())
            for world in real.T[:20_000]
        ]
    )
    for key, column in zip(("best", "looks", "net"), played.T, strict=True):
        assert agrees(found["myopic"][key], column.mean(), 4 * standard_error(column))
    assert found["optimal"]["net"]["value"] >= found["myopic"]["net"]["value"]


def test_the_papers_modules():
    found = sodesk.evaluate(sodesk.load("modules")).get("searches", "modules")
    rng = np.random.default_rng(0)
    modules = rng.random((3, 500_000)) * (rng.dirichlet(np.ones(4), (3, 500_000)) @ [25, 50, 75, 100])
    chosen = modules.max(axis=0).clip(31.25)  # three looks are free, and no fourth repays its cost
    assert found["blind"] == {"value": 31.25, "error": 0}
    assert agrees(found["myopic"]["best"], chosen.mean(), 4 * standard_error(chosen))
    assert agrees(found["myopic"]["looks"], 3)
    assert len(found["optimal"]["next"]) == 6


def test_an_optimal_search_that_is_too_big_is_a_notice():
    beliefs = {f"b{i}": {"outcomes": ["x", "y"], "prior": [1 + i / 10, 2]} for i in range(30)}
    found = search_of(beliefs, [0.001])
    assert found["optimal"] is None
    assert found["myopic"]["net"]["value"] > found["blind"]["value"]

"""Sampled figures of a tree whose mean lies in a belief's far tail, against closed forms."""

import numpy as np
import pytest
from scipy import special, stats

from sodesk import evaluate
from sodesk.core.numbers import Estimate
from sodesk.pages.information.information import ranking_verdict
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.ranking import RankedSubject, Ranking, Worth
from tests.reference import agrees, scenario_of

GAIN = 1000.0


def safeguards(a, b, count, loss, sampled):
    """Going gains GAIN, and loses `loss` if all the safeguards fail. A market that all options share forces sampling."""
    end = {"to": "market"} if sampled else {}
    options = [{"label": "go", "value": GAIN, "to": "s0"}, {"label": "stay", **end}]
    nodes = {"root": {"decision": [*options, {"label": "pay", "value": -GAIN, **end}]}}
    for i in range(count):
        fails = {"to": f"s{i + 1}"} if i + 1 < count else {"value": -loss, **end}
        nodes[f"s{i}"] = {
            "belief": "guard",
            "chance": [{"label": "fails", **fails}, {"label": "holds", **end}],
        }
    nodes["market"] = {"belief": "market", "chance": [{"label": "up", "value": GAIN}, {"label": "down"}]}
    beliefs = {
        "guard": {"outcomes": ["fails", "holds"], "prior": [a, b]},
        "market": {"outcomes": ["up", "down"]},
    }
    return scenario_of(
        beliefs=beliefs, trees={"t": {"root": "root", "nodes": nodes, "studies": {"all": [*beliefs]}}}
    )


def moment(a, b, power):
    return np.exp(special.betaln(a + power, b) - special.betaln(a, b))


@pytest.mark.parametrize("sampled", [False, True])
@pytest.mark.parametrize(("a", "b", "count"), [(1, 1000, 30), (0.2, 50, 8), (5, 95, 30)])
def test_information_about_a_rare_disaster_is_worth_what_it_saves(a, b, count, sampled):
    loss = 3 * GAIN / moment(a, b, count)  # so today one stays out
    even = (GAIN / loss) ** (1 / count)
    evpi = GAIN * stats.beta.cdf(even, a, b) - 3 * GAIN * stats.beta.cdf(even, a + count, b)
    failures = np.arange(20_001)
    going = GAIN - loss * moment(a + failures, b + 20_000 - failures, count)
    evsi = stats.betabinom.pmf(failures, 20_000, a, b) @ going.clip(0)
    results = evaluate(safeguards(a, b, count, loss, sampled), [20_000])
    assert agrees(results.get("trees", "t", "evpi"), evpi)
    assert agrees(results.get("trees", "t", "evsi", "all", 20_000), evsi, 1e-5)
    assert agrees(results.get("trees", "t", "p_best", "stay"), stats.beta.sf(even, a, b), 1e-7)


@pytest.mark.parametrize("sampled", [False, True])
def test_a_disaster_that_todays_choice_risks_is_met(sampled):
    """Its whole expected loss comes from worlds rarer than 1 in 100,000."""
    loss = GAIN / 2 / moment(1, 1000, 30)
    even = (GAIN / loss) ** (1 / 30)
    evpi = GAIN / 2 * stats.beta.sf(even, 31, 1000) - GAIN * stats.beta.sf(even, 1, 1000)
    found = evaluate(safeguards(1, 1000, 30, loss, sampled)).get("trees", "t", "evpi")
    assert agrees(found, evpi)
    assert found["error"] < 0.003 * evpi


def test_a_utility_that_lives_in_the_tail_is_met():
    """Twenty trades that win 1 or lose 10, under -exp(-x / 10). Given p, the utility is -(mean of one trade's)^20."""
    nodes = {"root": {"decision": [{"label": "trade", "to": "t0"}, {"label": "stay"}]}}
    for i in range(20):
        on = {"to": f"t{i + 1}"} if i < 19 else {}
        outcomes = zip(["loss", "win", "other win"], [-10, 1, 1], strict=True)
        nodes[f"t{i}"] = {
            "belief": "b",
            "chance": [{"label": name, "value": value, **on} for name, value in outcomes],
        }
    scenario = scenario_of(
        beliefs={"b": {"outcomes": ["loss", "win", "other win"], "prior": [0.3, 15, 15]}},
        utilities={"u": {"curve": "-exp(-x / 10)"}},
        trees={"t": {"root": "root", "utility": "u", "nodes": nodes}},
    )
    results = evaluate(scenario)

    def best(p):
        return max(-1, -((p * np.exp(1) + (1 - p) * np.exp(-0.1)) ** 20))

    evpi = stats.beta(0.3, 30).expect(best) - results.get("trees", "t", "value", "value")
    assert results.get("trees", "t", "best") == ["trade"]
    assert agrees(results.get("trees", "t", "evpi"), evpi, 1e-6)


def test_sampled_gains_within_their_errors_name_no_winner():
    gains = {EVERYTHING: 9.0, "demand": 5.02, "price": 5.0, "weather": 1.0}
    rows = [
        RankedSubject(name, Worth(Estimate(gain, 0.05, sampled=True)), None) for name, gain in gains.items()
    ]
    assert "“demand” and “price” lead at 5.02 ± 0.05, and cannot be told apart" in ranking_verdict(
        Ranking(rows, 0, False)
    )

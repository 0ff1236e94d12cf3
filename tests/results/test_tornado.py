"""Payoffs as inputs, certainty equivalents, and the tornado's verdict, against editing the tree and folding it again."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import sodesk
from sodesk.core.utilities.equivalents import certainty_equivalents
from sodesk.core.utilities.utility import Catastrophe, Threshold, Utility
from sodesk.drawing.marks import Curve, Dot, Label
from sodesk.pages.trees.sensitivity.inputs import names_of
from sodesk.pages.trees.sensitivity.page import PICTURE, SENSITIVITY, TORNADO, SensitivitySettings
from sodesk.results.trees import sensitivity
from sodesk.results.trees.stakes import least_at_stake
from sodesk.results.trees.sweep import Sweep
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.edits import apply, put
from tests.reference import random_tree, scenario_of
from tests.results.test_verdicts import choice

PARTY = Path(__file__).parents[1] / "faults" / "party.toml"
RULES = [{}, {"rule": "min-expected"}, {"rule": "maximin"}, {"utility": "u", "start": 30}]


def random_scenario(seed):
    tree, _, beliefs = random_tree(np.random.default_rng(seed))
    utilities = {"u": {"curve": "-exp(-x / 40)"}}
    return scenario_of(beliefs=beliefs, utilities=utilities, trees={"t": tree | RULES[seed % 4]})


def refolded(scenario, payoff, value):
    key = scenario.trees["t"].nodes[payoff.name].key
    edit = put(("trees", "t", "nodes", payoff.name, key, payoff.index, "value"), float(value))
    return analyse_tree(apply(scenario, [edit]), "t")


def payoff_ranges(sweep):
    return {each: sensitivity.usual_range(each, narrow=True) for each in sweep.payoffs if each.now}


def page_of(scenario, name="t", **settings):
    return SENSITIVITY.make(scenario, name, SensitivitySettings(**settings))


@pytest.mark.parametrize("seed", range(12))
def test_the_tornado_agrees_with_editing_each_payoff(seed):
    scenario = random_scenario(seed)
    sweep = Sweep(scenario, "t")
    ranges = dict(itertools.islice(payoff_ranges(sweep).items(), 12))
    found = sensitivity.tornado(sweep, ranges)
    today = analyse_tree(scenario, "t").best[:1]
    widths = {}
    for each, ends in ranges.items():
        edited = [refolded(scenario, each, value) for value in np.linspace(*ends, 3)]
        worths = [tree.certainty_equivalent.value if seed % 4 == 3 else tree.value for tree in edited]
        assert sorted(found.swings[each].worths) == pytest.approx([min(worths), max(worths)], abs=1e-7)
        assert found.swings[each].changes_choice == any(not set(today) <= set(tree.best) for tree in edited)
        widths[each] = np.ptp(worths)
    assert set(found.widest) == {each for each in widths if widths[each] > max(widths.values()) - 1e-7}


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 5, 6])
def test_no_omitted_payoff_passes_its_bound(seed):
    scenario = random_scenario(seed)
    sweep = Sweep(scenario, "t")
    ranges = payoff_ranges(sweep)
    omitted = least_at_stake(sweep.tree, ranges, 2)
    assert len(omitted.payoffs) == len(ranges) - 2
    for each in omitted.payoffs:
        options = sweep.worths({each: np.array(ranges[each])})
        assert np.ptp(options, axis=1).max() <= omitted.at_most + 1e-9


def test_a_large_tree_keeps_the_payoff_that_matters_and_says_what_it_left():
    branches = [{"label": str(i), "p": "#", "value": 1 + i % 7} for i in range(1500)]
    branches[1400]["value"] = 90_000
    nodes = {"root": {"decision": [{"label": "go", "to": "c"}, {"label": "stay", "value": 60}]}}
    sweep = Sweep(
        scenario_of(trees={"t": {"root": "root", "nodes": nodes | {"c": {"chance": branches}}}}), "t"
    )
    found = sensitivity.tornado(sweep, payoff_ranges(sweep))
    assert found.omitted.payoffs and found.is_complete
    assert [each.outcome for each, swing in found.swings.items() if swing.changes_choice] == ["1400", "stay"]


def test_low_and_high_are_told_apart_by_shape_and_words():
    options = {"build": [(0.5, 9e9), ("#", -2e9)], "sell": 3e9}
    page = page_of(choice(options, {"unit": "$"}), sweep=TORNADO)
    assert page.headline == "The expected value depends most on the probability of “0”."
    assert page.detail.startswith(
        "As that goes from 40% to 60%, the expected value goes from $3 bn to $4.6 bn."
    )
    marks = page.pictures[PICTURE].scene.marks
    assert {"low: $7.2 bn", "high: $10.8 bn"} <= {mark.text for mark in marks if isinstance(mark, Label)}
    assert len({(mark.key.split()[-1], mark.shape) for mark in marks if isinstance(mark, Dot)}) == 2


def test_a_payoff_is_an_input_and_is_named_by_its_path():
    party = sodesk.load(PARTY)
    page = page_of(party, "tree", input_1="payoff of Sun at chance 2", difference=True)
    # The porch must make up 0.4 u(40) + 0.6 u(50) - 0.6 u(20), with u(x) = -exp(-x / 72.13).
    needed = (0.4 * np.exp(-40 / 72.13) + 0.6 * np.exp(-50 / 72.13) - 0.6 * np.exp(-20 / 72.13)) / 0.4
    at = -72.13 * np.log(needed)
    assert (
        page.headline
        == f"“Porch” overtakes “Indoors” if the payoff of “Sun” after Porch rises above {at:.0f}."
    )
    curves = {mark.key: mark for mark in page.pictures[PICTURE].scene.marks if isinstance(mark, Curve)}
    assert not curves["Indoors"].y.any()
    assert np.interp(90, curves["Porch"].x, curves["Porch"].y) == pytest.approx(40.6 - 45.83, abs=0.05)
    assert not any("chance" in named.name for named in names_of(Sweep(party, "tree 2")).values())


def test_a_risk_tolerance_is_judged_by_certainty_equivalents():
    sections = {"variables": {"r": 50}, "utilities": {"u": {"curve": "-exp(-x / r)"}}}
    sweep = Sweep(choice({"bet": [(0.5, 100), ("#", 0)], "no": 30}, {"utility": "u"}, **sections), "t")
    found = sensitivity.one_way(sweep, sweep.inputs[0], (20, 80))
    assert found.are_equivalents
    assert found.worths[0] == pytest.approx(-found.x * np.log((np.exp(-100 / found.x) + 1) / 2))
    assert found.worths[1] == pytest.approx(30)


def test_a_level_inside_a_jump_or_on_a_plateau_has_no_equivalent():
    def equivalents(utility, *levels):
        return certainty_equivalents(
            utility, np.array(levels)[:, None], np.zeros(1), np.array([[-10.0], [10.0]])
        )[:, 0]

    cliff = Utility(np.asarray, lambda x: x - 5, Catastrophe(Threshold(-2, -1)))
    assert equivalents(cliff, -9, -4, 3) == pytest.approx([-4, np.nan, 3], nan_ok=True)
    assert equivalents(Utility(lambda x: np.minimum(x, 4)), 1, 4) == pytest.approx([1, np.nan], nan_ok=True)
    assert np.isnan(equivalents(Utility(lambda x: -(x**2)), -4)).all()


def test_information_under_a_utility_is_drawn_in_the_unit():
    sections = {"beliefs": {"b": {"outcomes": ["w", "l"]}}, "utilities": {"u": {"curve": "-exp(-x / 500)"}}}
    scenario = choice({"bet": ("b", 1000, -200), "no": 100}, {"utility": "u", "unit": "$"}, **sections)
    results = sodesk.evaluate(scenario)
    scene = results.page("trees.t", "information").pictures["The options"].scene
    means = {mark.key: mark.x for mark in scene.marks if isinstance(mark, Dot)}
    assert "certainty equivalent" in scene.x.title
    assert means["✓ bet mean"] == pytest.approx(-500 * np.log((np.exp(-2) + np.exp(0.4)) / 2), rel=1e-4)
    won = results.page("trees.t", "sample-size").tables["One trial"].rows[0]
    assert won[3] == f"${-500 * np.log(2 / 3 * np.exp(-2) + np.exp(0.4) / 3):.0f}"

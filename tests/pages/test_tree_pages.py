"""The pages Tree, Folding step by step, and Policy and risk, as functions."""

import math
import re

import pytest

import sodesk
from sodesk.core import progress
from sodesk.drawing.trees.nodes import grow
from sodesk.pages.page import Blocked
from sodesk.pages.trees.fold_back import FOLD_BACK, FoldBackSettings
from sodesk.pages.trees.outline import outline_of
from sodesk.pages.trees.policy import POLICY, PolicySettings
from sodesk.pages.trees.tree import OPTIONS, THE_TREE, TREE, TreeSettings
from sodesk.scenario.edits import apply, put


def test_the_figures_are_raiffas():
    scenario = sodesk.load("wildcatter")
    page = TREE.compute(scenario, "tested", TreeSettings())
    assert page.figures == pytest.approx(
        {"the expected value of “test”": 22.5, "the expected value of “no test”": 20}
    )
    policy = POLICY.compute(scenario, "tested", PolicySettings())
    variance = 0.5 * 90**2 + 0.3 * 30**2 + 0.2 * 180**2
    assert policy.figures["the standard deviation of “no test”"] == pytest.approx(variance**0.5)
    first = FOLD_BACK.compute(scenario, "tested", FoldBackSettings(step=1))
    drill = -10 + (30 * -70 + 9 * 50 + 2 * 200) / 41
    assert first.figures == pytest.approx({"the expected value after test → none → drill": drill})


def test_only_the_tree_page_shows_a_tree_with_a_fault():
    scenario = sodesk.load("wildcatter")
    broken = apply(scenario, [put(("trees", "tested", "nodes", "test?", "decision", 0, "value"), "unknown")])
    page = TREE.compute(broken, "tested", TreeSettings())
    assert page.verdict.startswith("⚠ Something needs fixing in the branch “test” of the node at “test?”.")
    assert list(page.pictures) == [THE_TREE]
    assert isinstance(FOLD_BACK.compute(broken, "tested", FoldBackSettings()), Blocked)
    assert isinstance(POLICY.compute(broken, "tested", PolicySettings()), Blocked)


def test_the_tree_comes_before_its_evpi(monkeypatch):
    interim = []
    monkeypatch.setattr(progress.local, "watch", progress.Watch(prepare=interim.append))
    page = TREE.compute(sodesk.load("pilot"), "launch", TreeSettings())
    assert interim[0].verdict == "Choose “pilot”: its expected value is 10.5.\nNext best is “drop”, at 0."
    assert interim[0].pictures == {THE_TREE: page.pictures[THE_TREE]}
    assert page.verdict.startswith(f"{interim[0].verdict} Knowing the true probabilities")
    assert OPTIONS in page.pictures


def test_the_flipped_tree_has_its_own_settings_but_for_names():
    settings = TreeSettings.saved({"at": "0", "flipped at": "1/0", "flipped zoom": "large", "names": True})
    assert (settings.path, settings.flipped_tree.path) == ([0], [1, 0])
    assert settings.flipped_tree.names
    assert not settings.flipped_tree.zoom


def gamble(*outcomes, **tree):
    branches = [{"label": f"o{i}", "p": p, "value": value} for i, (p, value) in enumerate(outcomes)]
    model = {"root": "chance", "nodes": {"chance": {"chance": branches}}, **tree}
    return apply(sodesk.load("lawsuit"), [put(("trees", "t"), model)])


@pytest.mark.parametrize(
    "scenario",
    [
        gamble((0.5, 1234.567), (0.5, -1234.001)),
        gamble(("1/3", 1_234_567), ("#", -617_000)),
        gamble((0.00003, -90_000), ("#", 3)),
        gamble((0.3, 8.1e9), (0.7, 9.3e9), utility="cautious"),
    ],
)
def test_the_written_arithmetic_adds_up(scenario):
    page = FOLD_BACK.compute(scenario, "t", FoldBackSettings(step=1))
    sides = page.detail.partition(": ")[2].removesuffix(".").split(" = ")
    terms, result = (re.sub("[(),]", "", side) for side in sides if "u(" not in side)
    factors = [[float(each) for each in term.split(" × ")] for term in terms.split(" + ")]
    assert sum(p for p, _ in factors) == pytest.approx(1, abs=1e-4)
    assert sum(p * value for p, value in factors) == pytest.approx(float(result), rel=0.01)
    assert len({value for _, value in factors}) == 2


def test_a_node_with_no_certainty_equivalent_shows_its_utility():
    scenario = gamble((0.5, 300), (0.5, -10), utility="cautious", unit="days")
    scenario = apply(scenario, [put(("utilities", "cautious", "curve"), "min(x, 100)")])
    outline = outline_of(scenario, "t")
    nodes = grow(outline).in_order()
    assert [outline.amounts.text(node.value) for node in nodes] == ["45 days", "u = 100", "-10 days"]


def test_a_cautious_pennzoil_settles():
    scenario = apply(sodesk.load("lawsuit"), [put(("trees", "lawsuit", "utility"), "cautious")])
    page = TREE.compute(scenario, "lawsuit", TreeSettings())
    court = 0.2 * math.exp(-10.3) + 0.5 * math.exp(-5) + 0.3
    asking = -math.log(0.17 * math.exp(-5) + 0.5 * court + 0.33 * math.exp(-3))
    assert page.headline == "Choose “settle”: its certainty equivalent is $2.00 bn."
    assert page.detail == f"Next best is “ask for more”, at ${asking:.2f} bn."

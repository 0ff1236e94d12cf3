"""The pages Tree, Fold back and Policy, as functions."""

import pytest

import sodesk
from sodesk.core import progress
from sodesk.pages.page import Blocked
from sodesk.pages.trees.fold_back import FOLD_BACK, FoldBackSettings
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

"""Amounts stay whole and in their units, and faults say where they are in the user's words."""

import pytest

import sodesk
from sodesk.pages.cards import answer_of
from sodesk.pages.trees.sensitivity.page import PICTURE, TWO_WAY
from sodesk.pages.trees.tree import TREE, TreeSettings

LONG_PLAN = """format = 1
[beliefs.well]
outcomes = ["oil", "dry", "gas"]
[plans.p]
unit = "$"
horizon = 7
goals = [{ label = "rich", when = ["oil"], value = 900000 }]
[plans.p.actions."drill one more well in the northern part of the old field"]
belief = "well"
cost = 80000
outcomes = { oil = { add = ["oil"] }, dry = {}, gas = {} }
"""
LOOP = """format = 1
[trees.loop]
root = "decision 1"
[trees.loop.nodes]
"decision 1" = { decision = [{ label = "Test", to = "chance 4" }] }
"chance 4" = { chance = [{ label = "Open", p = 1, to = "decision 1" }] }
"""
GAMBLE = """format = 1
[utilities.root]
curve = "sqrt(x)"
[trees.t]
root = "first"
utility = "root"
[trees.t.nodes]
first = { decision = [{ label = "keep", value = 30 }, { label = "bet", to = "coin" }] }
coin = { chance = [{ label = "win", p = 0.5, value = 100 }, { label = "lose", p = 0.5 }] }
"""


def written(folder, text):
    path = folder / "scenario.toml"
    path.write_text(text)
    return path


def test_a_tall_plan_opens_at_its_root_and_cuts_no_cost(user, tmp_path):
    user.open(written(tmp_path, LONG_PLAN))
    user.select("p")
    tree = user.turn_to("Plan").tree
    tree.grab()
    assert any(key == "node " and tree.rect().contains(box.toRect()) for box, key in tree.targets())
    drawn = sodesk.evaluate(user.document.scenario).page("plans.p", "plan").svg()
    assert "…" in drawn and "  -$80,000<" in drawn


def test_a_cycle_is_told_by_its_branches(user, tmp_path):
    user.open(written(tmp_path, LOOP))
    told = 'In the tree “loop”, the node after Test: its branch "Open" closes a cycle: Test → Open'
    assert answer_of(user.document.scenario, "trees.loop").verdict == f"⚠ {told}"
    assert user.window.scenario_view.outline.fault_at("trees.loop") == told


def test_a_choice_that_is_never_the_best_is_explained():
    assert (
        "No test or hedge then pays" in TREE.compute(sodesk.load("pilot"), "launch", TreeSettings()).caption
    )


def test_a_map_gives_certainty_equivalents(tmp_path):
    results = sodesk.evaluate(sodesk.load(written(tmp_path, GAMBLE)))
    offered = [each.name for each in results.page("trees.t", "sensitivity").offered]
    chance = next(name for name in offered if "win" in name and "payoff" not in name)
    kept = next(name for name in offered if "keep" in name)
    page = results.page("trees.t", "sensitivity", sweep=TWO_WAY, input_1=chance, input_2=kept)
    scene = page.pictures[PICTURE].scene
    rows = list(scene.table()[1])
    assert len(rows) > 100
    for probability, payoff, keep, bet in rows[::37]:
        assert (keep, bet) == pytest.approx((payoff, 100 * probability**2), abs=1e-6)
    assert "bet: certainty equivalent 100" in scene.read_off(1, 30)

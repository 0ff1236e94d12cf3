"""Worth finding out and Plan a study, for trees with amounts, through the window."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest
from scipy import stats

from tests.driver import LEFT, NONE, cells

RETROFIT = """
format = 1
amounts.saving = { family = "normal", mean = 310, sd = 90, unit = "$" }
amounts.installation = { family = "pert", low = 2.1e6, likely = 2.6e6, high = 4.9e6, unit = "$" }
[trees.retrofit]
root = "choose"
unit = "$"
nodes.choose.decision = [{ label = "all homes", value = "10000 * saving - installation" }, { label = "none" }]
"""
CAMPAIGN = """
format = 1
variables.new = "expit(logit(chance('old', 'buys')) + lift)"
beliefs.old = { outcomes = ["buys", "leaves"], prior = [30, 970] }
amounts.lift = { family = "normal", mean = 0.05, sd = 0.2 }
[trees.page]
root = "choose"
nodes.choose.decision = [{ label = "keep", value = "2e7 * chance('old', 'buys')" }, { label = "switch", value = "2e7 * new - 40000" }]
"""


def opened(user, tmp_path, text, item):
    (path := tmp_path / "case.toml").write_text(text)
    user.open(path)
    user.select(item)


def tick(user, ticks, name):
    user.unfold(ticks)
    item = next(ticks.item(i) for i in range(ticks.count()) if ticks.item(i).text().endswith(name))
    QTest.mouseClick(ticks.viewport(), LEFT, NONE, ticks.visualItemRect(item).center())
    user.settle()


def test_the_best_number_of_homes_to_meter_agrees_with_the_closed_form(user, tmp_path):
    opened(user, tmp_path, RETROFIT, "retrofit")
    user.turn_to("information")
    assert user.verdict.startswith("Knowing every true value is worth $")
    assert "Knowing “saving” alone is worth the most" in user.verdict
    page = user.turn_to("sample-size")
    assert user.verdict.startswith("To plan a study, enter how far one measurement of “saving” may be off.")
    user.type_cell(page.noises, 0, 1, "$400")
    user.type_into(page.costs["trial_cost"], "250")
    user.type_into(page.costs["fixed_cost"], "20000")

    sizes = np.arange(1, 2000)
    sd = 1e4 * 90**2 / np.sqrt(90**2 + 400**2 / sizes)
    z = (3.1e6 - 2.9e6) / sd
    nets = sd * (stats.norm.pdf(z) - z * stats.norm.sf(z)) - 250 * sizes - 20000
    advised = int(re.match(r"Buy (?:about )?(\d+) measurements of “saving”", user.verdict)[1])
    assert nets[advised - 1] == pytest.approx(nets.max(), rel=0.002)
    assert page.shown.figures["the net gain"].value == pytest.approx(nets.max(), rel=0.002)
    assert str(advised) in [row[0] for row in cells(page.sizes)]
    for _ in range(3):
        user.undo()
    assert user.verdict.startswith("To plan a study")


def test_a_two_arm_trial_is_made_edited_and_removed(user, tmp_path):
    opened(user, tmp_path, CAMPAIGN, "page")
    page = user.turn_to("sample-size")
    assert "observations of “old”" in user.verdict
    user.type_cell(page.studies, 0, 0, "A/B test")
    tick(user, page.editor.members, "new")
    assert cells(page.studies)[0] == ["A/B test", "old, new"]
    assert "observations of each in “A/B test” would be worth" in user.verdict
    user.type_cell(page.studies, 0, 1, "old, nw")
    assert user.document.scenario.trees["page"].studies == {"A/B test": ("old", "new")}
    tick(user, page.editor.members, "lift")
    assert "one measurement of “lift”" in user.verdict and cells(page.noises) == [["lift", ""]]
    user.undo()
    user.type_cell(page.studies, 0, 0, "")
    assert not user.document.scenario.trees["page"].studies

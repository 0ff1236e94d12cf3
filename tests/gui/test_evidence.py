"""Is it fair, does the prior matter, how many more, and has it changed: through the window."""

import numpy as np
import pytest
from scipy import stats

from sodesk.scenario.edits import put
from tests.driver import CONTROL, cells

COIN = ["heads", "tails"]
SWAPPED = (["heads"] + ["tails"] * 4) * 10 + (["heads"] * 4 + ["tails"]) * 10


def make(user, page, **belief):
    user.press("n", CONTROL)
    user.document.edit("", [put(("beliefs", "b"), belief)], "beliefs.b")
    user.settle()
    return user.turn_to(page)


def model(user):
    return user.document.scenario.beliefs["b"]


def test_mendels_ratios_are_typed_scaled_undone_and_removed(user):
    counts = {"round yellow": 315, "round green": 108, "wrinkled yellow": 101, "wrinkled green": 32}
    page = make(user, "fair", outcomes=list(counts), observations=[counts])
    assert "does not look fair: “round yellow” comes up too often" in user.verdict
    for index, ratio in enumerate("9331"):
        user.type_cell(page.null, index, 1, ratio)
    assert "Mend the fault" in user.verdict
    assert model(user).null == (9, 3, 3, 1)
    user.click(page.scale)
    assert "“b” looks fair." in user.verdict
    expected = stats.chisquare(list(counts.values()), 556 * np.array([9, 3, 3, 1]) / 16)
    assert page.shown.figures["the p-value"] == pytest.approx(expected.pvalue)

    user.choose(page.evidence, "Outcome by outcome")
    assert cells(page.table)[3][:3] == ["wrinkled green", "32", "34.8"]
    user.choose(page.evidence, "Under other priors")
    assert page.by_prior.isVisible() and not page.running.isVisible() and not page.table.isVisible()
    user.click(page.equal)
    assert model(user).null is None
    user.undo()
    assert model(user).null == (0.5625, 0.1875, 0.1875, 0.0625)


def test_of_two_outcomes_the_other_takes_the_rest_and_the_page_follows_a_key(user):
    page = make(user, "fair", outcomes=COIN)
    user.type_cell(page.null, 0, 1, "1/3")
    user.click(user.workspace.observe.buttons[0])
    assert page.shown.figures["the Bayes factor"] == pytest.approx((1 / 2) / (1 / 3))
    user.type_cell(page.null, 1, 1, "70%")
    assert page.shown.figures["the Bayes factor"] == pytest.approx((1 / 2) / 0.3)


def test_a_mixtures_components_are_named_and_weighed(user):
    mixture = [{"weight": 9, "known": [0.5, 0.5]}, {"weight": 0}, {"known": [1, 0]}]
    page = make(user, "prior", outcomes=COIN, mixture=mixture, observations=["heads"] * 4)
    user.type_cell(page.components, 2, 0, "<b>two-headed")
    shown = cells(user.turn_to("fair").components)
    assert shown == [["known 0.5, 0.5", "90%", "36%"], ["flat", "0%", "0%"], ["<b>two-headed", "10%", "64%"]]
    assert "exactly fair is now 36%" in user.verdict


def test_a_swapped_coin_is_noticed_followed_and_located(user):
    page = make(user, "estimate", outcomes=COIN, observations=SWAPPED)
    assert (
        "look changed after about 50 observations: the share of “heads” goes from 20% to 80%" in user.verdict
    )
    user.click(page.notice.allow)
    assert model(user).change == 0.01
    assert page.shown.figures["the probability of “heads”"] > 0.7
    user.click(page.notice.where)
    assert "after 50 observations" in user.hover(user.page.changes, 50, 0.05)
    _, rows = user.page.changes.scene.numbers()
    assert max(rows, key=lambda row: row[1])[0] == 50

    field = user.panel.change.form["change"]
    user.type_into(field, "2")
    assert "Mend the fault" in user.verdict
    assert len(model(user).observations) == 100
    user.type_into(field, "2%")
    assert "allows a 2% chance" in user.page.remark.text()
    user.type_into(field, "")
    assert "about 50%" in user.verdict
    assert not user.page.changes.isVisible()


def test_other_priors_are_dragged_typed_added_and_removed(user):
    page = make(user, "priors", outcomes=COIN, prior=[2, 2], observations=[{"heads": 60, "tails": 20}])
    user.drag(page.meeting, "guess 0", (0, 0.3))
    user.type_cell(page.guesses, 1, 1, "90")
    gap = (60 + 20 * 0.9) / 100 - (60 + 20 * 0.3) / 100
    assert page.shown.figures["the gap between the priors' estimates now"] == pytest.approx(gap, abs=0.003)
    user.type_into(page.so_far, "8")
    assert page.shown.figures["the posterior estimate for “heads”"] == pytest.approx((2 + 6) / (4 + 8))
    user.drag(page.meeting, "now", (2, 1))
    assert page.settings.first is None
    user.click(page.remove)
    user.click(page.add)
    assert page.shown.guesses[1:] == (0.5,)


def test_how_many_more_follows_its_aim(user):
    page = make(user, "how-many", outcomes=COIN, observations=[{"heads": 48, "tails": 52}])
    user.type_into(page.points, "10")
    assert "needs about 290 more observations for an interval at most 10 points wide" in user.verdict
    user.choose(page.aim, "Evidence on whether it is fair")
    user.type_into(page.factor, "20")
    needed = page.shown.figures["the observations still needed"]
    user.drag(page.canvas, "chance", (2, 0.5))
    assert page.settings.chance == pytest.approx(0.5, abs=0.011)
    assert page.shown.figures["the observations still needed"] < needed

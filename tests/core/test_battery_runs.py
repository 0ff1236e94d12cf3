"""A battery that is cycled hard or gently, with a rare fire: its histograms and its policy."""

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk.core import limits
from sodesk.core.numbers import TooBigError
from sodesk.core.runs.policy.game import BestPolicy
from sodesk.core.runs.policy.states import Problem
from sodesk.drawing.marks import Bars
from sodesk.pages.charts.regions import edges_of
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.histograms import endings_scene
from sodesk.pages.runs.policy import UPPER_PICTURE
from sodesk.results.runs.run import analyse_run
from sodesk.scenario.runs.compile import compile_run


def battery(utility, sign=1, **run):
    """With a `sign` of -1, the totals are costs."""
    outcomes = ["normal", "fire"]
    curves = {"upper": f"{sign} * x", "lower": f"{sign} * x - 15e6"}
    options = [
        {"label": "hard", "belief": "hard", "values": [sign * 5230, sign * -1_850_000]},
        {"label": "gentle", "belief": "gentle", "values": [sign * 2710, sign * -1_200_000]},
    ]
    basics = {"trials": 1825, "start": sign * 2e6, "unit": "$", "utility": "u", "options": options}
    tables = {
        "format": 1,
        "beliefs": {
            "hard": {"outcomes": outcomes, "prior": [2399, 3]},
            "gentle": {"outcomes": outcomes, "prior": [5200, 2]},
        },
        "utilities": {"u": {**curves, "falls": "below" if sign > 0 else "above", **utility}},
        "runs": {"r": basics | run},
    }
    return sodesk.from_dict(tables)


def bars_of(scenario, key):
    """The centres, the widths and the heights of those that are not empty."""
    analysis = analyse_run(scenario, "r")
    marks = endings_scene("", analysis, position_axis(analysis)).marks
    bars = [mark for mark in marks if isinstance(mark, Bars) and mark.key.startswith(key)]
    table = np.hstack([[each.x, np.full(len(each.x), each.width), abs(each.y - each.base)] for each in bars])
    return table[:, table[2] > 0]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("threshold", np.linspace(3e5, 9e5, 7))
def test_no_bar_straddles_the_threshold_of_ruin(threshold, sign):
    scenario = battery({"fall_at": sign * threshold, "halts": True}, sign, trials=1500)
    centres, widths, ruined = bars_of(scenario, "hard 1")
    assert (sign * centres + widths / 2).max() == pytest.approx(threshold)
    centres, widths, alive = bars_of(scenario, "hard 0")
    assert (sign * centres - widths / 2).min() >= threshold - 1
    risk = analyse_run(scenario, "r").udp[0].p_lower.value
    assert ruined.sum() / (ruined.sum() + alive.sum()) == pytest.approx(risk, rel=1e-3)


def test_ruin_exactly_at_the_threshold_is_read_off_there():
    analysis = analyse_run(sodesk.load("ruin"), "evening")
    scene = endings_scene("", analysis, position_axis(analysis))
    assert scene.read_off(-0.4, -0.7).startswith("ends near $0: 48%")


def test_a_hill_of_far_apart_ends_is_not_cut_off():
    centres, _, heights = bars_of(battery({"fall_at": 5e5, "halts": True}), "gentle 0")
    one_fire, no_fire = heights[np.argsort(centres)][-2:]
    fires = stats.betabinom(1825, 2, 5200)
    assert no_fire / one_fire == pytest.approx(fires.pmf(0) / fires.pmf(1))


def test_the_policy_changes_between_the_totals_that_its_headline_gives():
    """With one trial left, "hard" is better exactly where one fire would not be a catastrophe: above $2.35 m."""
    scenario = battery({"fall_at": 5e5, "recover_at": 3e6}, trials=1)
    headline = sodesk.evaluate(scenario).page("runs.r", "policy").headline.replace("\xa0", " ")
    assert headline.startswith("Play “gentle” now, at $2 m; “hard” takes over between $2.3")
    low, high = (float(part.split()[0]) for part in headline.split("$")[2:])
    assert low <= 2.35 < high < 2.5


def test_an_abridged_map_ends_at_the_runs_trials(monkeypatch):
    monkeypatch.setattr(limits, "POLICY_MAP_WORK", 100_000)
    scenario = battery({"fall_at": 5e5, "recover_at": 3e6}, trials=25)
    page = sodesk.evaluate(scenario).page("runs.r", "policy")
    assert page.is_abridged
    assert page.pictures[UPPER_PICTURE].scene.y.high == 25.5


def test_uneven_cells_end_near_their_outer_centres():
    assert edges_of(np.array([0.0, 10, 11, 31])).tolist() == [-0.5, 5, 10.5, 21, 31.5]


def test_the_trials_that_a_refusal_offers_can_be_played():
    utility = {"fall_at": 5e5, "recover_at": 3e6}
    options = compile_run(battery(utility), "r").options
    fitting = Problem(options).trials_that_fit(limits.SWITCHING_WORK)
    with pytest.raises(TooBigError, match=f"{fitting} would fit"):
        BestPolicy(options)
    page = sodesk.evaluate(battery(utility, trials=fitting)).page("runs.r", "play")
    assert f"{fitting} trials" in page.verdict

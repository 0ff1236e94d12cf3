"""What the pictures of a run claim."""

from pathlib import Path

import numpy as np
import pytest

import sodesk
from sodesk.drawing.marks import Bars, Dot
from sodesk.pages.runs import advice, switching
from sodesk.pages.runs.axes import position_axis
from sodesk.pages.runs.histograms import endings_scene
from sodesk.pages.settings import Settings
from sodesk.results.runs.run import analyse_run
from sodesk.scenario.edits import apply, put
from tests.reference import scenario_of
from tests.run_maps import map_of

STARTS = np.arange(-30.0, 31, 2)


def mapped(scenario, run):
    """Where the claim fails, and the verdict."""
    page = sodesk.evaluate(scenario).page(f"runs.{run}", "preference-map", across="start", map=(-30, 30, 0))
    return map_of(scenario, run, STARTS).fails, repr(page)


@pytest.mark.parametrize(
    ("source", "run"),
    [
        (Path(__file__).parents[1] / "faults/unequal-means.toml", "r"),
        ("telephone", "call"),
        ("solar-cells", "orbit"),
    ],
)
def test_nothing_is_hatched_where_the_paper_claims_nothing(source, run):
    fails, sentence = mapped(sodesk.load(source), run)
    assert fails is None and "play safe" not in sentence


def test_the_claim_about_the_disadvantaged_needs_a_way_back():
    two_way = sodesk.load("rule-sets")
    one_way = apply(
        two_way,
        [put(("utilities", "two-way", "recover_at"), None), put(("utilities", "two-way", "lower"), "-x^2")],
    )
    assert "gamble" in mapped(two_way, "advantaged")[1]
    fails, sentence = mapped(one_way, "advantaged")
    assert "gamble" not in sentence and not fails[:, STARTS <= -15].any()


def test_an_agent_who_was_not_computed_has_no_dot():
    unlike = apply(
        sodesk.load("rule-sets"), [put(("runs", "advantaged", "options", 0, "utility"), "concave")]
    )
    page = switching.make(unlike, "advantaged", Settings())
    dots = [mark.key for mark in page.pictures[switching.AGENTS_PICTURE].scene.marks if isinstance(mark, Dot)]
    assert dots and "Switch freely after each trial, learning as you go" not in dots


@pytest.mark.parametrize("trials", [7, 30, 100, 101, 333, 1000, 5001])
@pytest.mark.parametrize("belief", [{}, {"known": [0.5, 0.5]}])
def test_a_fair_coins_histogram_is_symmetric(trials, belief):
    options = [{"label": "fair", "belief": "coin"}, {"label": "wide", "belief": "coin", "values": [3, -2]}]
    scenario = scenario_of(
        beliefs={"coin": {"outcomes": ["h", "t"], "values": [1, -1], **belief}},
        runs={"r": {"trials": trials, "options": options}},
    )
    analysis = analyse_run(scenario, "r")
    scene = endings_scene("", analysis, position_axis(analysis))
    bars = next(mark for mark in scene.marks if isinstance(mark, Bars))
    shown = bars.y - bars.base > 0.01
    assert bars.x[shown] == pytest.approx(-bars.x[shown][::-1], abs=1e-6)
    assert bars.y[shown] == pytest.approx(bars.y[shown][::-1])


def test_the_careful_gambler_stays_at_home():
    analysis = analyse_run(sodesk.load("casinos"), "afternoon")
    assert "Choose “stay at home”" in advice.verdict(analysis)
    assert analysis.run.switching().first_moves.tolist() == [False, True, False]

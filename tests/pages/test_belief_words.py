"""What a belief's pages say, and the guides in its picture."""

import numpy as np
import pytest
from scipy import stats

from sodesk.drawing.marks import Curve, Label
from sodesk.pages.beliefs.kind import KIND
from sodesk.scenario.models import Scenario

FACES = list("123456")


def estimate(outcomes, observations=(), **keys):
    belief = {"outcomes": outcomes, "observations": list(observations), **keys}
    scenario = Scenario.model_validate({"format": 1, "beliefs": {"A": belief}})
    page_type = KIND.named("estimate")
    return page_type.make(scenario, "A", page_type.settings())


def scene_of(page):
    return next(iter(page.pictures.values())).scene


def labels(page):
    return [mark.text for mark in scene_of(page).marks if isinstance(mark, Label)]


@pytest.mark.parametrize(
    ("sales", "visits", "decimals"), [(742, 24_310, 2), (801, 24_188, 2), (779, 24_402, 2), (29, 10**6, 4)]
)
def test_a_small_rate_keeps_its_digits(sales, visits, decimals):
    page = estimate(["sale", "none"], [{"sale": sales, "none": visits - sales}])
    posterior = stats.beta(sales + 1, visits - sales + 1)
    mean, low, high, share = (
        f"{each:.{decimals}%}" for each in (posterior.mean(), *posterior.interval(0.95), sales / visits)
    )
    assert page.headline == f"For “A”, the probability of “sale” is about {mean}."
    assert f"{low} to {high}" in page.detail and f"{sales} times ({share})" in page.detail
    assert mean in labels(page)


@pytest.mark.parametrize(
    ("observations", "headline"),
    [
        ([], "With no data on “A”, all 6 outcomes are equally likely, at 16.7% each."),
        (["2", "6"], "For “A”, the most likely outcomes are “2” and “6”, at about 25.0% each."),
        (["2", "6", "6", "6"], "For “A”, “6” is the most likely outcome, at about 40.0%."),
    ],
)
def test_a_headline_names_every_outcome_that_ties(observations, headline):
    assert estimate(FACES, observations).headline == headline


@pytest.mark.parametrize(
    ("outcomes", "fair"),
    [
        (FACES, ["fair: 1/6"]),
        (["Heads", "Tails"], ["fair: 1/2"]),
        (list("abcdef"), []),
        (["sale", "none"], []),
    ],
)
def test_only_coins_and_dice_have_a_line_for_fair(prepared, outcomes, fair):
    assert [text for text in labels(estimate(outcomes)) if text.startswith("fair")] == fair


def test_a_dies_axis_fits_its_intervals_and_holds_still(prepared):
    throws = np.random.default_rng(3).choice(FACES, 640, p=[0.15] * 5 + [0.25]).tolist()
    ranges = set()
    for seen in range(512, 640, 8):
        axis = scene_of(estimate(FACES, throws[:seen])).x
        counts = np.array([throws[:seen].count(face) for face in FACES])
        lows, highs = stats.beta(counts + 1, seen - counts + 5).interval(0.95)
        assert axis.low < lows.min() and highs.max() < axis.high
        ranges.add((axis.low, axis.high))
    ((low, high),) = ranges
    assert high - low < 0.4


def test_a_dies_axis_widens_for_a_curve_that_would_leave_it(prepared):
    scene = scene_of(estimate(FACES, [dict.fromkeys(FACES, 180), {"6": 900}]))
    six = next(mark for mark in scene.marks if isinstance(mark, Curve) and mark.key == "6")
    assert six.x[np.argmax(six.y)] == pytest.approx(1080 / 1984, abs=0.005)

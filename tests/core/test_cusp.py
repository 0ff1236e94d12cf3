"""The cusp against the roots of its cubic, and in runs and trees."""

from dataclasses import replace

import numpy as np
import pytest

from sodesk import Scenario
from sodesk.core.utilities.cusp import Cusp
from sodesk.scenario.check import faults
from tests.reference import results_of


def real_roots(cusp, x):
    roots = np.roots([1, 0, -cusp.split, -(x - cusp.centre) / cusp.width])
    return roots[np.abs(roots.imag) < 1e-9].real


@pytest.mark.parametrize("split", [-40, -0.5, 0, 1e-3, 1.5, 3, 900])
def test_the_curves_are_the_largest_and_the_smallest_root(split):
    cusp = Cusp(split, centre=7, width=2.5, height=-3)
    x = 7 + np.random.default_rng(0).normal(size=60) * np.geomspace(1e-3, 1e6, 60)
    roots = [real_roots(cusp, each) for each in x]
    assert cusp.upper(x) == pytest.approx([-3 * each.max() for each in roots], rel=1e-7)
    assert cusp.lower(x) == pytest.approx([-3 * each.min() for each in roots], rel=1e-7)
    assert replace(cusp, safe_side=-1).upper(14 - x) == pytest.approx(cusp.upper(x))


@pytest.mark.parametrize("split", [-1e100, -1e-300, 0, 1e-300, 1e60])
def test_extreme_cusps_keep_their_digits(split):
    cusp = Cusp(split, centre=0, width=1, height=1)
    x = np.array([-1e200, -1e95, 1e95, 1e200])
    y = cusp.upper(x)
    assert y * (y * y - split) == pytest.approx(x, rel=1e-12)
    assert np.isfinite(cusp.upper(np.zeros(1))).all()


def test_a_tree_remembers_its_fall_off_a_cusp():
    """y^3 - 3y = x has the roots 0 and ±√3 at 0, and the fold is at -2."""
    results = results_of("""
        [utilities.mood]
        cusp = { split = 3, width = 1, height = 10 }
        [trees.t]
        utility = "mood"
        root = "first"
        [trees.t.nodes.first]
        decision = [{ label = "near", value = -1.9, to = "near" }, { label = "over", value = -2, to = "over" }]
        [trees.t.nodes.near]
        decision = [{ label = "back", value = 1.9 }]
        [trees.t.nodes.over]
        decision = [{ label = "back", value = 2 }]
    """)
    options = results.to_dict()["trees"]["t"]["options"]
    assert options["near"]["value"] == pytest.approx(10 * 3**0.5)
    assert options["over"]["value"] == pytest.approx(-10 * 3**0.5)


@pytest.mark.parametrize(
    ("keys", "place", "cause"),
    [
        ({"cusp": {"width": 0}}, "width", "a width above 0, not 0"),
        ({"cusp": {"width": "1 - 3"}}, "width", "a width above 0, not -2"),
        ({"cusp": {"split": 1}}, "width", "a width above 0"),
        ({"cusp": {"width": 1, "center": 2}}, "center", "centre"),
        ({"cusp": {"width": 1}, "fall_at": 2}, "fall_at", "its own curves and thresholds"),
    ],
)
def test_a_cusp_that_makes_no_sense_is_a_fault_in_its_place(keys, place, cause):
    (fault,) = faults(Scenario.of({"format": 1, "utilities": {"u": keys}}))
    assert fault.path[-1] == place
    assert cause in str(fault)

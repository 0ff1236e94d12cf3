"""A shipping line's long run: the map must show what the verdict says."""

import numpy as np
import pytest

import sodesk
from sodesk.drawing.marks import Label
from sodesk.pages.charts.regions import edges_of, regions_scene
from sodesk.results.winners import Winners

CAPE = 0


def shipping(**run):
    outcomes = {"outcomes": ["safe", "loss"]}
    options = [{"label": name, "belief": name} for name in ("cape", "canal")]
    tables = {
        "format": 1,
        "beliefs": {
            "cape": outcomes | {"values": [21_500, -640_000], "prior": [881, 10]},
            "canal": outcomes | {"values": [47_300, -8_500_000], "prior": [639, 2]},
        },
        "utilities": {"u": {"upper": "x", "lower": "x - 60000000", "fall_at": 0, "recover_at": 10**7}},
        "runs": {"r": {"start": 12 * 10**6, "utility": "u", "options": options, **run}},
    }
    return sodesk.evaluate(sodesk.from_dict(tables))


def ends_of(centres, holds):
    edges = edges_of(centres)
    return edges[:-1][holds].min(), edges[1:][holds].max()


def test_a_coarse_map_changes_colour_where_the_choice_flips():
    """A plain recurrence puts the flips at starts of 0.1 to 3 million and of 12.486 million, and at 0.999048."""
    page = shipping(trials=3000, goes_on=0.999).page("runs.r", "preference-map")
    winners = page.winners
    row, column = winners.nearest(0.999, 12e6)
    lowest, highest = ends_of(winners.y, winners.winner[:, column] == CAPE)
    assert 1e5 < lowest < 3e6
    assert highest == pytest.approx(12.486e6, abs=1e4)
    assert ends_of(winners.x, winners.winner[row] == CAPE)[1] == pytest.approx(0.999048, abs=2e-6)
    assert (highest - lowest) / np.ptp(winners.y) > 0.1
    assert winners.x[0] > 0.98


def test_a_thin_strip_is_drawn_closer_up_unless_a_range_is_given():
    results = shipping(trials=1200)
    assert np.ptp(results.page("runs.r", "preference-map").winners.x) < 1e8
    given = results.page("runs.r", "preference-map", spans={"start": [-2e8, 2e8]})
    assert np.ptp(given.winners.x) >= 4e8


def test_a_region_is_named_in_its_middle_however_its_cells_crowd():
    x = np.r_[np.arange(10.0), np.linspace(9.01, 9.2, 20)]
    worth = np.zeros((2, 41, len(x)))
    worth[0] = 1
    scene = regions_scene("map", Winners(x, np.arange(41.0), worth), ["a", "b"], ("x", "y"))
    (label,) = (mark for mark in scene.marks[0].marks if isinstance(mark, Label))
    assert 3 <= label.x <= 6


@pytest.mark.parametrize(("quit_at", "is_told"), [(5e6, True), (12e6, True), (13e6, False)])
def test_a_floor_given_as_the_total_to_quit_at_is_pointed_out(quit_at, is_told):
    results = shipping(trials=20, quit_at=quit_at)
    assert ("nothing is played" in " ".join(results.get("notices"))) == is_told
    assert ("nothing is played" in results.page("runs.r", "outcome").verdict) == is_told

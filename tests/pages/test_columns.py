"""Tables as columns of unrounded numbers."""

import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import sodesk
from sodesk import words
from sodesk.core.numbers import Estimate
from sodesk.pages.page import Page, Table
from sodesk.units import Unit
from tests.cells import assert_numbers_are_kept


def page_of(address, page, **sections):
    return sodesk.evaluate(sodesk.from_dict({"format": 1, **sections})).page(address, page)


def test_a_trees_options_come_unrounded_and_their_names_stay_texts():
    chance = [{"label": "win", "p": "1/3", "value": 1e10}, {"label": "lose", "p": "2/3", "value": 0}]
    nodes = {
        "r": {"decision": [{"label": "1", "to": "c"}, {"label": "2", "value": 7}]},
        "c": {"chance": chance},
    }
    table = page_of("trees.t", "policy", trees={"t": {"root": "r", "unit": "$", "nodes": nodes}}).tables[
        "The options"
    ]
    columns = table.to_dict()
    assert table.rows[0][1] == "$3.33 bn"
    assert columns["Option"] == ["1", "2"]
    assert columns["Expected value"] == pytest.approx([1e10 / 3, 7], rel=1e-14)
    assert columns["Standard deviation"] == pytest.approx([1e10 * 2**0.5 / 3, 0], rel=1e-14)
    assert table.columns[1].unit == "$"


def test_an_interval_is_two_columns_and_a_percentage_is_a_share():
    belief = {"outcomes": ["h", "t"], "observations": [{"h": 7, "t": 3}]}
    [table] = page_of("beliefs.c", "fair", beliefs={"c": belief}).tables.values()
    columns = table.to_dict()
    assert "95% credible" not in columns
    ends = [columns[f"95% credible, {end}"][0] for end in ("low", "high")]
    assert ends == pytest.approx(stats.beta(8, 4).ppf([0.025, 0.975]), rel=1e-6)
    assert columns["Seen"].tolist() == [7, 3]


def test_errors_and_words_among_numbers_get_columns_of_their_own():
    cells = [Unit("$").figure(Estimate(1234.567, 12.0, sampled=True)), "dominated", "–"]
    columns = Table(["x", "x"], [[cell, "a"] for cell in cells]).to_dict()
    assert list(columns) == ["x", "x, error", "x, note", "x (again)"]
    np.testing.assert_equal(columns["x"], [1234.567, np.nan, np.nan])
    np.testing.assert_equal(columns["x, error"], [12, np.nan, np.nan])
    assert columns["x, note"] == ["", "dominated", ""]


def test_a_copy_of_a_cell_keeps_its_value():
    cell = words.percent(1 / 3)
    for copied in (copy.deepcopy(cell), pickle.loads(pickle.dumps(cell))):
        assert (copied, copied.value, copied.is_percent) == ("33%", 1 / 3, True)


def test_the_check_of_every_page_notices_a_lost_value():
    with pytest.raises(AssertionError, match="lost its value"):
        assert_numbers_are_kept(Page(verdict="", tables={"t": Table(["x"], [["-$4.63 bn"]])}))

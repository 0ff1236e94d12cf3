from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sodesk import words
from sodesk.core.numbers import Estimate


@given(st.lists(st.integers(1, 300), min_size=2, max_size=8))
def test_shown_probabilities_add_up_to_one(weights):
    assert sum(map(Fraction, words.probabilities(np.array(weights) / sum(weights)))) == 1


@pytest.mark.parametrize(
    ("chances", "texts"),
    [
        ([1 / 3] * 3, ["1/3"] * 3),
        ([1e-9, 1 - 1e-9], ["1.0e-9", "≈1"]),
        ([0.0004, 0.9996], ["0.0004", "0.9996"]),
        ([0, 1], ["0.00", "1.00"]),
        ([0.05, 0.95], ["0.05", "0.95"]),
        ([0.025, 0.975], ["0.025", "0.975"]),
        ([0.0541, 0.9459], ["0.0541", "0.9459"]),
        ([743 / 24312, 23569 / 24312], ["0.0306", "0.9694"]),
    ],
)
def test_equal_chances_read_alike_and_rare_ones_are_not_zero(chances, texts):
    assert words.probabilities(np.array(chances)) == texts


def test_numbers_keep_the_digits_that_matter():
    assert [words.number(x) for x in (31.25, 5.3333, -2e14, 1234.567, 3e-12, 0)] == [
        "31.25",
        "5.33",
        "-200,000,000,000,000",
        "1,235",
        "3.00e-12",
        "0",
    ]
    assert words.numbers([10.00012, 10.00031]) == ["10.0001", "10.0003"]
    assert words.figure(Estimate(9.61873, 0.021, sampled=True)) == "9.62 ± 0.03"
    assert words.figure(Estimate(915858.0, 260.0, sampled=True)) == "915,900 ± 300"


def test_no_probability_is_rounded_the_wrong_way():
    for texts, exact in (
        (words.probabilities(p), p) for p in np.random.default_rng(1).dirichlet([9] * 3, 200)
    ):
        assert np.abs(np.array(texts, dtype=float) - exact).max() <= 0.005 + 1e-9

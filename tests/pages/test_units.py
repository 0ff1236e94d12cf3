import numpy as np
import pytest

from sodesk.core.numbers import Estimate
from sodesk.units import Unit


@pytest.mark.parametrize(
    ("unit", "value", "text"),
    [
        ("$", 4_959_211_429, "$4.96 bn"),
        ("$", 2e9, "$2 bn"),
        ("€", -22.5, "-€22.50"),
        ("$", 22.934, "$22.93"),
        ("$", -0.75021, "-$0.75"),
        ("$", 112_000, "$112,000"),
        ("$", 999_999.9, "$1.000 m"),
        ("US$", 0, "US$0"),
        ("days", 12, "12 days"),
        ("days", 2.5e6, "2.5 million days"),
        ("%", 3.5, "3.5%"),
        ("", -1_250_000, "-1.25 m"),
        ("$", float("nan"), "–"),
    ],
)
def test_an_amount_in_its_unit(unit, value, text):
    assert Unit(unit).number(value) == text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([4.6312e9, 2e9, 15_000], ["$4.63 bn", "$2.00 bn", "$15,000"]),
        ([4.6312e9, 4.6339e9], ["$4.631 bn", "$4.634 bn"]),
        ([2e9, 2e9 - 5], ["$2,000,000,000", "$1,999,999,995"]),
    ],
)
def test_amounts_keep_the_digits_that_tell_them_apart(values, texts):
    assert Unit("$").numbers(values) == texts


def test_errors_and_intervals():
    assert Unit("$").figure(Estimate(4.6312e9, 1.7e7, sampled=True)) == "$4.63 ± 0.02 bn"
    assert Unit("days").figure(Estimate(12.34, 0.25, sampled=True)) == "12.3 ± 0.3 days"
    assert Unit("$").span(np.array([-1.2e6, 3.4e6])) == "-$1.2 m to $3.4 m"
    assert Unit("days").span(np.array([2.0, 9.0])) == "2.0 to 9.0 days"

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QLocale

from sodesk import words
from sodesk.gui.widgets.numbers import shown_value, typed_count, typed_number
from sodesk.scenario.faults import Unclear


@pytest.fixture
def speak():
    before = QLocale()
    yield lambda name: QLocale.setDefault(QLocale(name))
    QLocale.setDefault(before)


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fr_FR", "C"])
@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$2,000,000", 2_000_000),
        ("$2,000,000,000", 2_000_000_000),
        ("2 bn", 2_000_000_000),
        ("$10.3bn", 10_300_000_000),
        ("15k", 15_000),
        ("-$1.5M", -1_500_000),
        ("US$-40", -40),
        ("−7", -7),
        ("3.5%", 0.035),
        ("0,003 %", 0.00003),
        ("1.234.567,89 €", 1_234_567.89),
        ("1,234,567.89", 1_234_567.89),
        ("2 000 000", 2_000_000),
        ("1'250", 1250),
        ("₹12,50,000", 1_250_000),
        ("0,5", 0.5),
        ("0.125", 0.125),
        (".5", 0.5),
        ("1e-9", 1e-9),
        ("2 * stake", "2 * stake"),
        ("max(1,000)", "max(1,000)"),
        ("2 x", "2 x"),
        ("#", "#"),
    ],
)
def test_what_is_clear_reads_alike_everywhere(speak, locale, text, number):
    speak(locale)
    assert typed_number(text) == number and type(typed_number(text)) is type(number)


@pytest.mark.parametrize(
    ("locale", "text", "number"),
    [
        ("en_US", "1,250", 1250),
        ("en_US", "1.250", 1.25),
        ("de_DE", "1,250", 1.25),
        ("de_DE", "1.250 €", 1250),
        ("de_DE", "1.250", None),
        ("de_DE", "$1,250", None),
        ("fr_FR", "1,250", 1.25),
        ("en_US", "2,00,0", None),
        ("en_US", "1 2", None),
    ],
)
def test_the_locale_settles_a_lone_mark_or_the_entry_is_unclear(speak, locale, text, number):
    speak(locale)
    assert isinstance(typed_number(text), Unclear) if number is None else typed_number(text) == number


def test_an_amount_may_end_in_its_unit():
    assert [typed_number("3.5%", "%"), typed_number("12 days", "days"), typed_number("3 m", "m")] == [
        3.5,
        12,
        3,
    ]


def test_counts():
    texts = ["24,310", "24.310", "15k", "7", "1.5", "-1", "x", ""]
    assert [*map(typed_count, texts)] == [24310, 24310, 15000, 7, None, None, None, None]


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
def test_a_large_number_that_is_shown_reads_back(speak, locale):
    speak(locale)

    @given(st.integers(-(10**15) + 1, 10**15 - 1) | st.floats(1e4, 1e14))
    def check(value):
        assert typed_number(shown_value(value)) == value

    check()


def test_an_unclear_entry_gets_a_message_and_changes_nothing(user, speak):
    speak("de_DE")
    user.open("casinos")
    before = user.document.scenario
    user.type_into(user.panel.form["start"], "1.250")
    assert "type 1.2500 or 1250" in user.window.message.text() and user.document.scenario is before
    user.type_into(user.panel.form["start"], "$2,000")
    assert user.document.scenario is before
    user.type_into(user.panel.form["start"], "1,5k")
    assert user.document.scenario.runs["afternoon"].start == 1500


def test_rates_have_the_digits_that_their_intervals_support():
    assert words.rate(0.030561, np.array([0.02843, 0.03276])) == "3.06%"
    assert words.rate_span(np.array([0.02843, 0.03276])) == "2.84% to 3.28%"
    assert words.rate_span(np.array([0.025, 0.975])) == "2.5% to 97.5%"
    assert words.rate_span(np.array([1e-12, 0.41])) == "<0.01% to 41%"
    assert words.rate(3.1e-5, np.array([1.2e-5, 6e-5])) == "0.0031%"
    assert words.rates([742 / 24310, 801 / 24188, 779 / 24402]) == ["3.05%", "3.31%", "3.19%"]
    assert [*map(words.percent, (3e-5, 5e-4, 1e-9))] == ["0.003%", "0.05%", "under 0.0001%"]


def test_a_count_takes_thousands_and_keeps_its_value_when_out_of_range(user):
    user.open("coin")
    field = user.turn_to("predict").trials.field
    user.type_into(field, "2k")
    assert user.page.settings.trials == 2000
    user.type_into(field, "200,000")
    assert user.page.settings.trials == 2000

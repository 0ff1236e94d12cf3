"""A run's headlines, against figures that are worked out by hand."""

import math
import re

import pytest

import sodesk
from sodesk.units import Unit

TOLERANCE = 50_000
CAREFUL = {"curve": f"1 - exp(-x / {TOLERANCE})"}
EITHER = [{"weight": 1, "known": [0.7, 0.3]}, {"weight": 1, "known": [0.3, 0.7]}]


def results_of(options, utilities, trials=10, **run):
    beliefs = {
        "fair": {"outcomes": ["win", "lose"], "known": [0.5, 0.5]},
        "either": {"outcomes": ["win", "lose"], "mixture": EITHER},
    }
    runs = {"r": {"trials": trials, "unit": "$", "options": options, **run}}
    return sodesk.evaluate(
        sodesk.from_dict({"format": 1, "beliefs": beliefs, "utilities": utilities, "runs": runs})
    )


def bet(label, belief, win, lose, **more):
    return {"label": label, "belief": belief, "values": [win, lose], **more}


def dollars(text):
    return [
        float(amount.replace("$", "").replace(",", ""))
        for amount in re.findall(r"-?\$[\d,]+(?:\.\d+)?", text)
    ]


def disutility(p, win, lose):
    """E[exp(-total / R)] of ten independent trials."""
    return (p * math.exp(-win / TOLERANCE) + (1 - p) * math.exp(-lose / TOLERANCE)) ** 10


def equivalent(*disutilities):
    return -TOLERANCE * math.log(sum(disutilities) / len(disutilities))


def test_a_utility_is_said_in_certainty_equivalents():
    options = [bet("steady", "fair", 6000, -4000), bet("unsure", "either", 6000, -4000)]
    results = results_of(options, {"u": CAREFUL}, utility="u")
    steady, good, poor = (disutility(p, 6000, -4000) for p in (0.5, 0.7, 0.3))
    page = results.page("runs.r")
    assert page.headline.startswith("Choose “steady”")
    assert dollars(page.headline) == pytest.approx([equivalent(steady), equivalent(good, poor)], abs=0.5)
    assert dollars(page.detail) == pytest.approx([equivalent(steady) - equivalent(good, poor)], abs=0.5)
    evpi = equivalent(good, steady) - equivalent(steady)
    assert dollars(results.page("runs.r", "switching").detail)[-1] == pytest.approx(evpi, abs=0.5)


def test_equivalents_under_different_utilities_are_not_compared():
    options = [bet("rich", "fair", 9, 7, utility="dull"), bet("poor", "fair", 2, 1, utility="fun")]
    page = results_of(options, {"dull": {"curve": "x"}, "fun": {"curve": "x + 100"}}).page("runs.r")
    assert page.headline == "Choose “poor”: it has an expected utility of 115, against 80 for “rich”."


def test_a_choice_with_the_higher_risk_says_so():
    ruin = {"upper": "x", "lower": -1, "fall_at": -5, "halts": True}
    options = [bet("bold", "fair", 100, -10, utility="a"), bet("timid", "fair", 1, -1, utility="b")]
    page = results_of(options, {"a": ruin, "b": ruin}, trials=1).page("runs.r")
    assert page.headline == "Choose “bold”, although its risk of ruin is 50%, against 0% for “timid”."


def test_the_best_option_does_flip_between_the_starts_that_are_named():
    options = [bet("safe", "fair", 100, 100), bet("risky", "fair", 1000, -600)]
    utilities = {"u": {"curve": "if(x < 3000, x - (x - 3000)^2 / 1000, x)"}}
    headline = (
        results_of(options, utilities, utility="u", start=3000).page("runs.r", "preference-map").headline
    )
    assert headline.startswith("If the start falls just below ") and headline.endswith(
        "choose “safe” instead of “risky”."
    )
    (flip,) = dollars(headline)
    for start, best in ((flip - 20, "safe"), (flip + 20, "risky")):
        assert results_of(options, utilities, utility="u", start=start).get("runs", "r", "best", "udp") == [
            best
        ]


@pytest.mark.parametrize(
    ("value", "text"),
    [(-350_000, "-$350,000"), (2.5e6, "$2.5 m"), (1_234_567.89, "$1,234,567.89"), (0.1 + 0.2, "$0.30")],
)
def test_an_input_keeps_its_digits(value, text):
    assert Unit("$").given(value) == text

"""What the lessons on fairness and change say, against SciPy and plain enumeration."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln

import sodesk
from sodesk.files import scenarios
from sodesk.pages.lessons.controls import knob_for, knobs_of
from sodesk.pages.lessons.slides import mistakes_on, slide_of, steps_of

LABBY = [53222, 52118, 52465, 52338, 52244, 53285]


def slides(example):
    return [slide_of(step) for step in steps_of(sodesk.load(example), "lesson")]


def labbys_factor(weight):
    total = sum(LABBY)
    loaded = stats.dirichlet_multinomial.logpmf(LABBY, [weight] * 6, total)
    return math.exp(loaded - stats.multinomial.logpmf(LABBY, total, [1 / 6] * 6))


def test_the_famous_dice():
    _, _, weldon, labby, nearly_fair, _ = slides("fair-die")
    assert stats.binomtest(106602, 315672, 1 / 3).pvalue == pytest.approx(2e-7, abs=5e-8)
    factor = 1 / 315673 / stats.binom.pmf(106602, 315672, 1 / 3)
    assert f"{factor:,.0f}" in str(weldon.text)
    assert f"{stats.chisquare(LABBY).pvalue:.3g}" in str(labby.question.text)
    assert labbys_factor(1) < 1e-6
    assert (
        f"Bayes factor of {labbys_factor(10_000):.3g}." in str(nearly_fair.text)
        and labbys_factor(10_000) > 10
    )


def test_the_swapped_coin():
    heads = np.array(sodesk.load("swapped-coin").beliefs["coin"].observations) == "heads"
    assert (heads[:30].sum(), heads[30:].sum()) == (6, 24)
    fresh = [1.0]  # by flip, the probability of the flips before it, and of a fresh coin just then
    for end in range(1, 61):
        spans = [heads[start:end] for start in range(end)]
        weights = fresh * np.array(
            [0.98 ** (len(s) - 1) * np.exp(betaln(s.sum() + 1, (~s).sum() + 1)) for s in spans]
        )
        fresh.append(0.02 * weights.sum())
    kept = weights @ [(s.sum() + 1) / (len(s) + 2) for s in spans] / weights.sum()
    assert f"{0.98 * kept + 0.02 / 2:.1%}" in str(slides("swapped-coin")[2].text)


@pytest.mark.parametrize(
    "example", [name for name in scenarios.examples() if scenarios.read_example(name).scenario.lessons]
)
def test_shipped_steps_quote_what_is_there_and_their_sliders_move_the_page(example):
    scenario = sodesk.load(example)
    for step in (step for name in scenario.lessons for step in steps_of(scenario, name)):
        slide = slide_of(step)
        assert step.model.live or not mistakes_on(step, slide)
        if step.model.control:
            knob = knob_for(step.model.control, knobs_of(step.subject, slide.page))
            assert knob.change(knob.low).page().verdict != knob.change(knob.high).page().verdict

"""Every number in a shipped lesson is right: its sums add up, and end in what its pages show."""

import math
import re
from functools import cache

import numpy as np
import pytest
from scipy import stats
from simpleeval import simple_eval

from sodesk.files import scenarios
from sodesk.pages.catalogue import find_item
from sodesk.scenario.lessons.steps import compile_lesson

NUMBER = re.compile(r"−?\$?\d+(?:,\d{3})*(?:\.\d+)?%?")
EQUATION = re.compile(r"^\*\*(.+) = (.+)\*\*$", re.MULTILINE)


def look(a, b, leader):
    """Of a place worth 100 Beta(a, b): its chance of beating the leader, its mean lead if so, and their product."""
    worth = stats.beta(a, b, scale=100)
    lead = worth.expect(lb=leader, conditional=True) - leader
    return [worth.sf(leader), lead, worth.sf(leader) * lead]


def after_100_flips(*kinds):
    """From $100, with a coin of one of these kinds: the standard deviation, and the certainty equivalent under √."""
    wins = np.arange(101)
    chances = np.mean([stats.binom.pmf(wins, 100, p) for p in kinds], axis=0)
    return [math.sqrt(chances @ (2 * wins - 100) ** 2), (chances @ np.sqrt(2 * wins)) ** 2]


def bank(balance, is_frozen=False):
    return (-50 if is_frozen else 50) + balance / 5


WORKED = {
    "two-flips": [],
    "loaded-die": [300 / 600],
    "shadows": [*stats.dirichlet([8, 4, 11]).mean(), *stats.beta(12, 11).interval(0.95)],
    "folding": [0.5 * -70e3 + 0.3 * 50e3 + 0.2 * 200e3, 22_500 - 20_000, 41, 30, 9, 2],
    "information": [0.7 * 19 - 10, stats.beta(3, 2).mean() * 19 - 10, 1.9 * 10, -0.5, 0.5],
    "stopping": [
        *look(2, 2, 60),
        *look(1, 1.5, 60),
        *look(6, 4, 78),
        50,
        40,
        *np.interp([1, 2], [0, 3], [1, 7]),
    ],
    "urns": [*after_100_flips(0.5), *after_100_flips(0.25, 0.75), 0.5, 150, 50, (150**0.5 + 50**0.5) / 2],
    "nothing-to-lose": [
        *(start + drift for start in (10, -10) for drift in (50, -50)),
        *(bank(60), bank(-40, True), bank(40), bank(-60, True)),
    ],
}
"""What a lesson works out that no page gives as a figure, each by a route of its own."""
CONFIDENCE = 0.95


def value_of(text):
    number = float(re.sub("[$,%]", "", text).replace("−", "-"))
    return number / 100 if text.endswith("%") else number


def rounds_to(value, text):
    last_digit = 10.0 ** -len(text.rstrip("%").partition(".")[2]) / (100 if text.endswith("%") else 1)
    return abs(value - value_of(text)) <= last_digit / 2 + 1e-12


def worked_out(expression):
    plain = NUMBER.sub(lambda found: repr(value_of(found[0])), expression)
    plain = re.sub(r"√([\d.]+)", r"\1 ** 0.5", plain.replace("×", "*").replace("−", "-"))
    return simple_eval(plain, functions={"max": max})


def inputs_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [number for each in value for number in inputs_in(each)]
    return [value, -value] if isinstance(value, int | float) else []


@cache
def played(name):
    """Each step, with the figures of its page and the inputs of its scenario."""
    scenario = scenarios.read_example(name).scenario
    found = []
    for step, state in zip(
        scenario.lessons["lesson"].steps, compile_lesson(scenario, "lesson")[1:], strict=True
    ):
        kind, item = find_item(state, step.show)
        page_type = kind.left_on(step.view)
        assert page_type.id == step.view["page"]
        page = page_type.make(state, item, page_type.settings.saved(step.view))
        figures = [getattr(figure, "value", figure) for figure in page.figures.values()]
        found.append((step, figures, inputs_in({**state.plain(), "lessons": ()})))
    return found


@pytest.mark.parametrize("name", WORKED)
def test_each_sum_is_right_and_ends_in_a_figure_of_its_page(name):
    sums = [(*found, figures) for step, figures, _ in played(name) for found in EQUATION.findall(step.text)]
    assert len(sums) >= 3
    for expression, result, figures in sums:
        assert rounds_to(worked_out(expression), result), expression
        assert any(rounds_to(figure, result) for figure in [*figures, *WORKED[name]]), expression


@pytest.mark.parametrize("name", WORKED)
def test_each_number_in_the_prose_is_an_input_a_figure_or_part_of_a_sum(name):
    known = [CONFIDENCE, *WORKED[name]]
    for step, figures, inputs in played(name):
        in_sums = NUMBER.findall(" ".join(found[0] for found in EQUATION.finditer(step.text)))
        known += [*figures, *inputs, *map(value_of, in_sums)]
        for text in NUMBER.findall(f"{step.question} {step.answer} {step.why} {step.text}"):
            assert any(rounds_to(value, text) for value in known), (text, step.text)

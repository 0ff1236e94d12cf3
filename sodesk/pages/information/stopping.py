"""The page Test or decide: is one more trial worth its cost?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sodesk import words
from sodesk.core import limits
from sodesk.core.information.samples.sizes import rounded_size
from sodesk.core.numbers import Estimate
from sodesk.drawing.scene import Scene
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.information.pictures.stopping import history_scene
from sodesk.pages.information.sample_size import CURVES
from sodesk.pages.information.subjects import SubjectPage, can_test_on, require_subject
from sodesk.pages.page import Figures, Picture
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.figures import NoFigure
from sodesk.results.information.gains import testable_subjects
from sodesk.results.information.stopping import Course, History, StoppingAdvice, history, stopping_advice
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.units import Unit

ChoiceText = Callable[[CompiledTree], str]
"""Gives the sentence that says what to choose now."""

_SHOWN_ERROR = 1e-6
"""A smaller relative error is only rounding."""
_ROUNDED_FROM = 100
"""An expected number of trials this large is given to two digits."""


class StoppingSettings(Settings):
    observed: str = ""
    """The belief that is tested."""
    subject: str = ""
    """What the tree's costs were typed for."""
    ahead: Whole = 0
    """The most trials that the picture looks ahead, or 0 for no limit. The verdict never has one."""


def _gain_text(gain: Estimate, unit: Unit) -> str:
    """A gain with an error is that of a policy that stops only between blocks of trials. The best one may net more."""
    if gain.error <= _SHOWN_ERROR * gain.value:
        return unit.number(gain.value)
    return f"at least {unit.number(gain.value - gain.error)}"


def _stop_text(tree: CompiledTree, name: str, reason: str, choice_text: ChoiceText) -> str:
    """That one belief is not worth testing settles the choice only if there is no other to test."""
    if set(tree.problem.unknowns) <= {name}:
        return f"Stop testing {words.named(name)}, and decide now.\n{reason} {choice_text(tree)}"
    return (
        f"Stop testing {words.named(name)} alone.\n{reason} "
        f"{'Something else' if tree.uncertainty else 'Another belief'}, or several together, may still be worth testing: see “Plan a study”."
    )


def _advice_text(tree: CompiledTree, name: str, advice: StoppingAdvice, choice_text: ChoiceText) -> str:
    unit = Unit(tree.model.unit)
    subject = words.named(name)
    even, cost = amount_texts(unit, [advice.break_even.value, tree.costs.trial_cost])
    one_trial = unit.number(advice.one_trial.value)
    if advice.break_even.sampled:
        even = unit.figure(advice.break_even)
        one_trial = unit.figure(advice.one_trial)
    one_alone = f"One trial alone is worth {one_trial}."
    terms = f"A trial costs {cost}, and more testing pays at up to {even} a trial."
    match advice.course:
        case Course.NOTHING_TO_LEARN:
            return _stop_text(
                tree, name, "Even knowing the true probabilities is worth nothing.", choice_text
            )
        case Course.NO_COST_GIVEN:
            return (
                f"Testing {subject} pays if a trial costs less than {even}.\n"
                f"That assumes that you keep testing for as long as it pays. {one_alone} Enter a cost per trial for advice."
            )
        case Course.TEST_ON:
            trials = advice.trials if advice.trials < _ROUNDED_FROM else rounded_size(advice.trials, 2)
            return (
                f"Keep testing {subject}: expect a net gain of {_gain_text(advice.net, unit)}.\n"
                f"{terms} Expect about {words.counted(max(round(trials), 1), 'more trial')}. {one_alone}"
            )
        case Course.STOP:
            return _stop_text(tree, name, terms, choice_text)
        case Course.TOO_CLOSE:
            return (
                f"Too close to call: more trials of {subject} would about break even.\n"
                f"A trial costs {cost}, and breaks even at about {even}. "
                f"More testing may lose, and nets at most {unit.number(advice.net.value)}."
            )


def stopping_verdict(tree: CompiledTree, name: str, advice: StoppingAdvice, choice_text: ChoiceText) -> str:
    text = _advice_text(tree, name, advice, choice_text)
    if advice.may_pay_more and advice.course not in (Course.STOP, Course.NOTHING_TO_LEARN):
        text += " In this tree only a few trials ahead can be weighed, so a dearer trial may pay too."
    return f"{text} The fixed cost is taken as paid." if tree.costs.fixed_cost else text


def _whose_cost(tree: CompiledTree, tested: str, priced: str) -> str:
    """A sentence to add, if the cost per trial was typed for a study of something else."""
    if not tree.costs.trial_cost or tested in testable_subjects(tree).get(priced, (tested,)):
        return ""
    return f" The cost per trial is that of the study of {words.named(priced)}."


def _figures(advice: StoppingAdvice) -> Figures:
    figures = {
        "the break-even cost": advice.break_even.or_exact,
        "the worth of one trial": advice.one_trial.or_exact,
    }
    if advice.course is Course.TEST_ON:
        return {**figures, "the net gain": advice.net, "trials to expect": advice.trials}
    return figures


def _make(choice_text: ChoiceText, scenario: Scenario, name: str, settings: StoppingSettings) -> SubjectPage:
    tree = compile_tree(scenario, name)
    if tree.uncertainty and tree.layout.utility:
        raise NoFigure(
            "testing one trial at a time is not worked out for amounts under a utility: see “Plan a study”"
        )
    subject = require_subject(tree, settings.observed, single=True)
    advice = stopping_advice(tree, subject.name)
    scene_of = partial(history_scene, f"{name} {subject.name}", Unit(tree.model.unit))
    verdict = stopping_verdict(tree, subject.name, advice, choice_text)
    page = SubjectPage(
        verdict=verdict + _whose_cost(tree, subject.name, settings.subject),
        figures=_figures(advice),
        subject=subject,
    )

    def interim(so_far: History) -> SubjectPage:
        return replace(page, pictures={CURVES: Picture(partial(scene_of, so_far))})

    def draw() -> Scene:
        horizon = min(settings.ahead, limits.SAMPLE_TRIALS) or None
        return scene_of(history(tree, subject.name, horizon, interim))

    return replace(page, pictures={CURVES: Picture(draw)})


def stopping_type(choice_text: ChoiceText) -> PageType[StoppingSettings, SubjectPage]:
    """The advice to stop goes on to say what to choose, in the words of the page that is about that."""
    return PageType(
        "stopping",
        "Test or decide",
        StoppingSettings,
        partial(_make, choice_text),
        about="Is another trial worth its cost, or is it time to decide?",
        manual="information",
        under_more=True,
        method=(
            "One trial alone is valued by eq. 24 of Myers (1992), and is often worth nothing when several are worth "
            "much. So the advice looks ahead without limit, by backward induction over the counts, stopping "
            "wherever that is best. The first 100 trials are followed one by one and later ones in blocks, which "
            "gives a lower and an upper bound on the net gain. The advice is to test on if the lower bound is "
            "above 0, and to stop if the upper bound is below it."
        ),
        applies=can_test_on,
    )

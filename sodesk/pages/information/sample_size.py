"""The page Plan a study: what is the best size of a study?"""

from functools import partial

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.information.samples.sizes import round_sizes
from sodesk.pages.information.pictures.sample_size import purchase_scene
from sodesk.pages.information.subjects import SubjectPage, has_beliefs, require_subject
from sodesk.pages.page import Figures, Picture, Table
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.revealed import equivalents_of
from sodesk.results.information.sample_size import Advice, AfterOneTrial, Purchase, after_one_trial, purchase
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree
from sodesk.units import NO_UNIT, Unit

CURVES = "Worth against cost"
ONE_TRIAL = "One trial"
"""The titles of the picture and of the table."""
_MOST_LISTED = 12
"""Beliefs in the table of one trial."""


class SampleSizeSettings(Settings):
    subject: str = ""
    """The belief or study, or "everything", whose trials are bought."""
    sample: Whole = 0
    """The most trials that are drawn, or 0 for a range that suits the advice. The advice covers every size."""


def _advice_text(advice: Advice, of: str, unit: Unit) -> str:
    search = advice.search
    largest = round_sizes()[-1]
    if search.cannot_pay:
        return f"Buy no observations {of}.\nNo study of any size would repay its cost."
    if not search.pays and search.tried[-1] == largest:
        return (
            f"No study {of} with up to {largest:,} observations clearly repays its cost.\n"
            f"Larger ones cannot be computed, and may net up to {unit.number(advice.at_most)}."
        )
    if not search.pays:
        return (
            f"Too close to call: no study {of} clearly repays its cost.\n"
            f"None can net more than {unit.number(advice.at_most)}."
        )
    about = "" if search.is_exact else "about "
    text = (
        f"Buy {about}{words.counted(advice.trials, 'observation')} {of}, for a net gain of {unit.figure(advice.net)}.\n"
        f"The value of that sample (EVSI) is {unit.figure(advice.worth)}, and it costs {unit.number(advice.cost)}."
    )
    if advice.trials == largest:
        return f"{text} More might be better still."
    return text


def purchase_verdict(found: Purchase, subject: str, is_several: bool, unit: Unit = NO_UNIT) -> str:
    """`unit` is that of the figures."""
    if subject == EVERYTHING:
        of = "of every belief"
    elif is_several:
        of = f"of each in {words.named(subject)}"
    else:
        of = f"of {words.named(subject)}"
    if found.advice:
        return _advice_text(found.advice, of, unit)
    ceiling = found.ceiling
    if found.fixed_cost and ceiling.value + ceiling.error <= found.fixed_cost:
        return (
            f"Buy no observations {of}.\nEven knowing the true probabilities, which is worth {unit.figure(ceiling)}, "
            f"would not repay the fixed cost of {unit.number(found.fixed_cost)}."
        )
    worth = unit.figure(found.gains[-1]) + (" in utility" if found.in_utility else "")
    headline = f"{words.counted(found.sizes[-1], 'observation')} {of} would be worth {worth}."
    if ceiling.value:
        share = words.percent(min(1, found.gains[-1].value / ceiling.value))
        detail = f"That value of a sample (EVSI) is {share} of the value of knowing the true probabilities."
    else:
        detail = "Even knowing the true probabilities is worth nothing here."
    if found.in_utility:
        return f"{headline}\n{detail} Under this utility no price can be put on it."
    if ceiling.value:
        detail += " Enter a cost per trial to find the best size."
    return f"{headline}\n{detail}"


def _observation_sentence(tree: CompiledTree, beliefs: tuple[str, ...]) -> str:
    if len(beliefs) > 1:
        return "One observation, or trial, is one more case whose outcome you see."
    outcomes = words.listed(map(words.named, tree.beliefs[beliefs[0]].outcomes), "or")
    return f"One observation, or trial, is one more case seen to be {outcomes}."


def _figures(found: Purchase) -> Figures:
    ceiling = {"the worth of the true probabilities": found.ceiling}
    advice = found.advice
    if advice is None:
        return {f"the worth of {words.counted(found.sizes[-1], 'trial')}": found.gains[-1], **ceiling}
    if not advice.search.pays:
        return {"trials to buy": 0, **ceiling}
    return {
        "trials to buy": advice.trials,
        "the net gain": advice.net,
        "the worth of the trials": advice.worth,
        "the cost of the trials": advice.cost,
        **ceiling,
    }


def _as_equivalents(tree: CompiledTree, after: AfterOneTrial) -> AfterOneTrial | None:
    """With certainty equivalents for its values, and their differences for its gains, if each has one."""
    values = equivalents_of(tree, after.values)
    gains = values - equivalents_of(tree, after.values - after.gains)
    return None if np.isnan(gains).any() else after._replace(values=values, gains=gains)


def _one_trial_table(tree: CompiledTree, beliefs: tuple[str, ...]) -> Table:
    afters = {name: after_one_trial(tree, name) for name in beliefs[:_MOST_LISTED]}
    unit = Unit(tree.model.unit)
    measure = "Expected value"
    if tree.layout.utility:
        sure = {name: found for name, after in afters.items() if (found := _as_equivalents(tree, after))}
        if len(sure) == len(afters):
            measure = "Certainty equivalent"
            afters = sure
        else:
            measure = "Expected utility"
            unit = NO_UNIT
    values = iter(unit.numbers(np.concatenate([after.values for after in afters.values()])))
    rates = iter(words.rates(np.concatenate([tree.beliefs[name].belief.mean for name in afters])))
    rows = []
    for name, after in afters.items():
        for i, outcome in enumerate(tree.beliefs[name].outcomes):
            best = [tree.labels[option] for option in np.flatnonzero(after.is_best[:, i])]
            rows.append(
                [
                    f"{name}: {outcome}" if len(beliefs) > 1 else outcome,
                    next(rates),
                    words.listed(best, "or") if tree.decides else "–",
                    next(values),
                    unit.number(after.gains[i]),
                ]
            )
    return Table(["If one trial shows", "Probability", "Then choose", measure, "Gain from switching"], rows)


def _make(scenario: Scenario, name: str, settings: SampleSizeSettings) -> SubjectPage:
    tree = compile_tree(scenario, name)
    subject = require_subject(tree, settings.subject)
    found = purchase(tree, subject.beliefs, min(settings.sample, limits.SAMPLE_TRIALS) or None)
    unit = NO_UNIT if found.in_utility else Unit(tree.model.unit)
    verdict = purchase_verdict(found, subject.name, len(subject.beliefs) > 1, unit)
    return SubjectPage(
        verdict=f"{verdict} {_observation_sentence(tree, subject.beliefs)}",
        figures=_figures(found),
        tables={ONE_TRIAL: _one_trial_table(tree, subject.beliefs)},
        pictures={CURVES: Picture(partial(purchase_scene, name, found, unit), (854, 360))},
        subject=subject,
    )


SAMPLE_SIZE = PageType(
    "sample-size",
    "Plan a study",
    SampleSizeSettings,
    _make,
    about="How many observations are worth buying before you choose?",
    manual="information",
    method=(
        "The value of a sample (EVSI) is the mean gain from choosing again after seeing it: eq. 24 of Myers (1992), "
        "for any number of trials, times the number of decisions that benefit. It is a sum over the sample's counts "
        "where those can be listed, and is otherwise integrated, or sampled and shown with its ±. The best size is "
        "found by branch and bound over all sizes up to a billion, whatever range is drawn. The table gives eq. 24 "
        "term by term, for one trial and one decision. Under a utility the costs are taken from the start, and the "
        "tree is valued again."
    ),
    released_title="Trials to buy",
    applies=has_beliefs,
)

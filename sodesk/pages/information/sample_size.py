"""The page Trials to buy: what is the best size of a study?"""

from functools import partial

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.information.samples.sizes import round_sizes
from sodesk.pages.information.pictures.sample_size import purchase_scene
from sodesk.pages.information.subjects import SubjectPage, require_subject
from sodesk.pages.page import Figures, Picture, Table
from sodesk.pages.settings import Settings, Whole
from sodesk.pages.types import PageType
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.sample_size import Advice, Purchase, after_one_trial, purchase
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree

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


def _advice_text(advice: Advice, of: str) -> str:
    search = advice.search
    largest = round_sizes()[-1]
    if search.cannot_pay:
        return f"Buy no trials {of}: no sample of any size repays its cost."
    if not search.pays and search.tried[-1] == largest:
        return (
            f"No sample {of} of up to {largest:,} clearly repays its cost. "
            f"Larger ones cannot be computed, and may net up to {words.number(advice.at_most)}."
        )
    if not search.pays:
        return (
            f"Too close to call. No sample {of} clearly repays its cost, "
            f"and none can net more than {words.number(advice.at_most)}."
        )
    about = "" if search.is_exact else "about "
    text = (
        f"Buy {about}{words.counted(advice.trials, 'trial')} {of}: worth {words.figure(advice.worth)} "
        f"for a cost of {words.number(advice.cost)}, a net gain of {words.figure(advice.net)}."
    )
    if advice.trials == largest:
        return f"{text} More might be better still."
    return text


def purchase_verdict(found: Purchase, subject: str, is_several: bool) -> str:
    if subject == EVERYTHING:
        of = "of every belief"
    elif is_several:
        of = f"of each in {words.named(subject)}"
    else:
        of = f"of {words.named(subject)}"
    if found.advice:
        return _advice_text(found.advice, of)
    ceiling = found.ceiling
    if found.fixed_cost and ceiling.value + ceiling.error <= found.fixed_cost:
        return (
            f"Buy no trials {of}: even knowing the true probabilities, worth {words.figure(ceiling)}, "
            "would not repay the fixed cost."
        )
    text = f"{words.counted(found.sizes[-1], 'trial')} {of} would be worth {words.figure(found.gains[-1])}"
    if ceiling.value:
        share = min(1, found.gains[-1].value / ceiling.value)
        text += f", {words.percent(share)} of knowing the true probabilities"
    if found.in_utility:
        return f"{text}. In utility: no price can be put on it."
    return f"{text}. Give the cost of a trial, to find the best size."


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


def _one_trial_table(tree: CompiledTree, beliefs: tuple[str, ...]) -> Table:
    rows = []
    for name in beliefs[:_MOST_LISTED]:
        belief = tree.beliefs[name]
        after = after_one_trial(tree, name)
        probabilities = words.probabilities(belief.belief.mean)
        for i, outcome in enumerate(belief.outcomes):
            best = [tree.labels[option] for option in np.flatnonzero(after.is_best[:, i])]
            rows.append(
                [
                    f"{name}: {outcome}" if len(beliefs) > 1 else outcome,
                    probabilities[i],
                    words.listed(best, "or") if tree.decides else "–",
                    words.number(after.values[i]),
                    words.number(after.gains[i]),
                ]
            )
    figures = ["Utility then", "Gain in utility"] if tree.layout.utility else ["Worth then", "Gain"]
    return Table(["If one trial shows", "Chance", "Then choose", *figures], rows)


def _make(scenario: Scenario, name: str, settings: SampleSizeSettings) -> SubjectPage:
    tree = compile_tree(scenario, name)
    subject = require_subject(tree, settings.subject)
    found = purchase(tree, subject.beliefs, min(settings.sample, limits.SAMPLE_TRIALS) or None)
    return SubjectPage(
        verdict=purchase_verdict(found, subject.name, len(subject.beliefs) > 1),
        figures=_figures(found),
        tables={ONE_TRIAL: _one_trial_table(tree, subject.beliefs)},
        pictures={CURVES: Picture(partial(purchase_scene, name, found), (854, 360))},
        subject=subject,
    )


SAMPLE_SIZE = PageType(
    "sample-size",
    "Trials to buy",
    SampleSizeSettings,
    _make,
    about="The best size of a study",
    manual="information",
)

"""The sentence on what folding a tree at its amounts' means would have said."""

import numpy as np

from sodesk import words
from sodesk.pages.trees.measure import measured
from sodesk.results.trees.at_means import at_means_of
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.units import Unit

MEANS = "at the means"
"""The name of the remark that holds the sentence."""
_OPENING = "Folding at the means would"
_SLIGHT_LEAD = 0.1
"""If the best option leads by less than this share of its value, the lead says more than the value does."""


def _wrong_choice(analysis: TreeAnalysis, plain: TreeAnalysis) -> str:
    label = next(each for each in plain.best if each not in analysis.best)
    option = analysis.labels.index(label)
    promised, right = measured(analysis, [plain.options[option], analysis.options[option]], exact=False).texts
    choose = f"{_OPENING} choose {words.named(label)}"
    if promised == right:
        return f"{choose} instead, which is worth {right}."
    return f"{choose} instead, and promise {promised} where it is worth {right}."


def _wrong_lead(analysis: TreeAnalysis, plain: TreeAnalysis) -> str:
    """It is empty unless the lead is slight, is an amount, and would read differently."""
    pair = analysis.ranking[:2]
    leads = [float(np.ptp(each.options[pair])) for each in (plain, analysis)]
    promised, right = map(Unit(analysis.tree.model.unit).number, leads)
    if analysis.tree.layout.utility or max(leads) > _SLIGHT_LEAD * abs(analysis.value) or promised == right:
        return ""
    best, rival = (words.named(analysis.labels[option]) for option in pair)
    return f"{_OPENING} put {best} ahead of {rival} by {promised}, and not by {right}."


def at_means_sentence(analysis: TreeAnalysis) -> str:
    """It is empty if that would have said the same."""
    found = at_means_of(analysis)
    if found is None:
        return ""
    plain, changes_choice, option = found
    if changes_choice:
        return _wrong_choice(analysis, plain)
    if option is None:
        promised, right = measured(analysis, [plain.value, analysis.value]).texts
        return f"{_OPENING} give {promised}, and not {right}."
    promised, right = measured(analysis, [plain.options[option], analysis.options[option]]).texts
    wrong_value = f"{_OPENING} put {words.named(analysis.labels[option])} at {promised}, and not at {right}."
    return _wrong_lead(analysis, plain) or wrong_value

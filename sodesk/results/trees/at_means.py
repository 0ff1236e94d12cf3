"""What folding a tree at its amounts' means would have said, set beside the mean of its answers."""

from typing import NamedTuple

import numpy as np

from sodesk.core.numbers import Floats, TooBigError
from sodesk.results.trees.tree import TreeAnalysis, analysis_of
from sodesk.scenario.faults import Fault

_NOTICEABLE = 0.01
"""A shift of less than this share of what parts the options is not worth a sentence."""
_ROUNDING = 1e-6
"""Of the values: the most that the tables of quantiles leave between two routes to one mean."""


class AtMeans(NamedTuple):
    analysis: TreeAnalysis
    changes_choice: bool
    """It would choose an option that is not best."""
    shifted: int | None
    """The option whose value it would get most wrong, or None if the root is chance."""


def _values(analysis: TreeAnalysis) -> Floats:
    return analysis.options if analysis.tree.decides else np.array([analysis.value])


def at_means_of(analysis: TreeAnalysis) -> AtMeans | None:
    """None if the tree has no amounts, or if it would have said the same."""
    tree = analysis.tree
    if tree.uncertainty is None:
        return None
    plain = analysis_of(tree.at_means)
    try:
        values = _values(plain)
    except (Fault, TooBigError):  # then it would have said nothing
        return None
    right = _values(analysis)
    estimates = analysis.option_estimates if tree.decides else [analysis.value_estimate]
    errors = np.array([each.error for each in estimates]) + _ROUNDING * np.abs(right)
    shifts = np.abs(values - right) - errors
    if shifts.max() <= 0:
        return None
    tenable = {*analysis.best, *(tree.labels[option] for option in analysis.close_rivals)}
    changes_choice = not tenable.issuperset(plain.best)
    scale = np.ptp(right) or np.abs(right).max()
    if not changes_choice and shifts.max() < _NOTICEABLE * scale:
        return None
    return AtMeans(plain, changes_choice, int(shifts.argmax()) if tree.decides else None)

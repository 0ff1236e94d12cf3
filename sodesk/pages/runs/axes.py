"""The axes of a run's pictures."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sodesk.drawing.scene import Axis, rounded_range
from sodesk.pages.runs.measures import length_text, total_name, unit_of
from sodesk.results.runs.over_time import shown_option
from sodesk.results.runs.run import RunAnalysis

_HIDDEN_TAIL = 2e-4
"""The probability that may lie beyond each end of the axis."""
_LOGARITHMIC_RATIO = 30
"""Products that span more than this ratio get a logarithmic axis."""


def position_axis(analysis: RunAnalysis, only: int | None = None, also: ArrayLike = ()) -> Axis:
    """It holds nearly all the ends of every option, or of `only` one, with the start, the thresholds and `also`."""
    rules = analysis.rules
    endings = analysis.udp if only is None else [analysis.udp[only]]
    levels = np.array([_HIDDEN_TAIL, 1 - _HIDDEN_TAIL])
    ends = [ending.distribution.quantiles(levels) for ending in endings]
    thresholds = [
        each.at for option in analysis.run.options for each in option.rules.catastrophe.thresholds.values()
    ]
    values = np.r_[np.ravel(ends), rules.start, thresholds, np.ravel(also)]
    is_wide = bool(values.min() > 0 and values.max() > _LOGARITHMIC_RATIO * values.min())
    title = f"{total_name(analysis)} after {length_text(analysis)}"
    axis = Axis(0, 1, title, log=rules.multiply and is_wide, unit=unit_of(analysis))
    places = axis.place(values)
    margin = 0.02 * np.ptp(places)
    low, high = rounded_range(places.min() - margin, places.max() + margin)
    return replace(axis, low=low, high=high, whole=axis.log)


def trials_axis(analysis: RunAnalysis) -> Axis:
    return Axis(0, max(shown_option(analysis.run.options[0]).rules.trials, 1), "trials so far", whole=True)

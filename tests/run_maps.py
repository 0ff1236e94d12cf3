"""A run's exact map over given starts."""

import numpy as np

from sodesk.results.runs.preference import preference_of
from sodesk.results.runs.sweep import Line, Sweep
from sodesk.scenario.runs.inputs import START, TRIALS


def map_of(scenario, name, starts, axis=TRIALS):
    """Up it go all the numbers of trials, or the degrees of uncertainty from 0 to 1."""
    sweep = Sweep(scenario, name)
    rows = np.arange(1.0, sweep.inputs[TRIALS].now + 1) if axis == TRIALS else np.linspace(0, 1, 11)
    across = Line(sweep.inputs[START], starts)
    up = Line(sweep.inputs[axis], rows)
    return preference_of(sweep.analysis.run, across, up, sweep.in_batch([up, across], scenario, exactly=True))

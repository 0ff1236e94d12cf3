"""A belief's part of the JSON."""

import numpy as np

from sodesk.results.beliefs.belief import analyse_belief
from sodesk.results.figures import Figures
from sodesk.scenario.models import Scenario


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    analysis = analyse_belief(scenario, name)
    found: Figures = {
        "outcomes": list(analysis.outcomes),
        "counts": analysis.counts.astype(np.int64),
        "mean": lambda: analysis.belief.mean,
        "variance": lambda: [event.variance for event in analysis.events],
        "interval95": lambda: analysis.intervals,
    }
    if analysis.expectation is not None:
        found["expectation"] = {
            "mean": analysis.expectation.mean,
            "sd": analysis.expectation.sd,
            "interval95": lambda: analysis.expectation_interval,
        }
    return found

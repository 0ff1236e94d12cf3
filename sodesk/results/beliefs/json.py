"""A belief's part of the JSON."""

from dataclasses import replace

import numpy as np

from sodesk.core.beliefs.change import one_change
from sodesk.core.distributions.distribution import CENTRAL_95
from sodesk.results.beliefs.belief import analysis_of
from sodesk.results.beliefs.evidence import component_weights, fairness_of
from sodesk.results.figures import Figures
from sodesk.scenario.beliefs.compile import CompiledBelief, compile_belief
from sodesk.scenario.models import Scenario


def _finite(figure: float) -> float | None:
    return figure if np.isfinite(figure) else None


def _evidence(compiled: CompiledBelief) -> Figures:
    fairness = fairness_of(compiled)
    change = one_change(compiled.prior, compiled.record)
    return {
        "log_bayes_factor": _finite(fairness.log_factor),
        "p_value": lambda: fairness.p_value(is_live=False),
        "one_change": _finite(change.log_bayes_factor) if change else None,
        "change_after": change.after if change else None,
    }


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    compiled = compile_belief(scenario, name)
    analysis = analysis_of(compiled)
    changes = compiled.changes.thorough() if compiled.changes else None
    if changes:
        analysis = replace(analysis, stretches=changes.now)
    found: Figures = {
        "outcomes": list(analysis.outcomes),
        "counts": analysis.counts.astype(np.int64),
        "mean": lambda: analysis.belief.mean,
        "variance": lambda: [event.variance for event in analysis.events],
        "interval95": lambda: analysis.thorough_intervals,
        "evidence": lambda: _evidence(compiled),
    }
    if (weights := component_weights(scenario, name)) is not None:
        found["components"] = weights.now
    if compiled.prior.is_sampled:
        found["error"] = lambda: analysis.error
    if compiled.change is not None:
        found["changed"] = lambda: changes.changed if changes else np.zeros(compiled.entries)
    if analysis.values is not None:
        expectation = analysis.belief.expectation(analysis.values)
        found["expectation"] = {
            "mean": expectation.mean,
            "sd": expectation.sd,
            "interval95": lambda: expectation.quantile(CENTRAL_95),
        }
    return found

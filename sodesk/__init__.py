"""sodesk: deciding when you are not sure of the odds.

>>> results = evaluate(load("bet"))
>>> results.get("trees", "bet", "best")
['pass']
"""

from collections.abc import Iterable
from pathlib import Path

from sodesk.analysis.results import DEFAULT_TRIALS, Results
from sodesk.files import scenarios
from sodesk.files.disk import ScenarioError
from sodesk.scenario.models import Scenario

__all__ = ["Results", "Scenario", "ScenarioError", "evaluate", "load"]


def load(path: str | Path) -> Scenario:
    """Read a scenario file, or an example by its name. Raises ScenarioError if it has any fault."""
    source = scenarios.read(path)
    source.check()
    return source.scenario


def evaluate(scenario: Scenario, trials: Iterable[int] = DEFAULT_TRIALS) -> Results:
    """Results that are computed as they are asked for. `trials` are the sample sizes for EVSI."""
    return Results(scenario, trials)

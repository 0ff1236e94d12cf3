"""What `import sodesk` offers."""

from collections.abc import Iterable

from sodesk.evaluation import DEFAULT_TRIALS, Results
from sodesk.files.disk import ScenarioError
from sodesk.files.python import Scenario, from_dict, load
from sodesk.pages.page import Page

__all__ = ["Page", "Results", "Scenario", "ScenarioError", "evaluate", "from_dict", "load"]


def evaluate(scenario: Scenario, trials: Iterable[int] = DEFAULT_TRIALS) -> Results:
    """Results that are computed as they are asked for. `trials` are the sample sizes for EVSI."""
    return Results(scenario, trials, getattr(scenario, "saved_view", None))

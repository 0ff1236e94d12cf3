"""What `import sodesk` offers."""

from collections.abc import Iterable

from sodesk.api.scenario import Scenario, from_dict, load
from sodesk.api.sweeps import Sweep, sweep
from sodesk.evaluation import DEFAULT_TRIALS, Results
from sodesk.files.disk import ScenarioError
from sodesk.pages.page import Page, Table

__all__ = [
    "Page",
    "Results",
    "Scenario",
    "ScenarioError",
    "Sweep",
    "Table",
    "evaluate",
    "from_dict",
    "load",
    "sweep",
]


def evaluate(scenario: Scenario, trials: Iterable[int] = DEFAULT_TRIALS) -> Results:
    """Results that are computed as they are asked for. `trials` are the sample sizes for EVSI.

    >>> import sodesk
    >>> results = sodesk.evaluate(sodesk.load("bet"), trials=[1])
    >>> round(results.get("trees", "bet", "evsi", "coin", 1)["value"], 2)
    1.4
    """
    return Results(scenario, trials, getattr(scenario, "saved_view", None))

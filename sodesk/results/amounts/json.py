"""An amount's part of the JSON."""

from sodesk.results.figures import Figures
from sodesk.scenario.amounts.compile import compile_amount
from sodesk.scenario.models import Scenario


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    posterior = compile_amount(scenario, name).posterior
    return {
        "mean": posterior.mean,
        "sd": posterior.sd,
        "median": lambda: posterior.median,
        "interval95": posterior.interval,
    }

"""What is a position worth?"""

from contextlib import suppress

import numpy as np

from sodesk import words
from sodesk.core.utilities.utility import Standing, Threshold, Utility
from sodesk.scenario.edits import users, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import compile_run
from sodesk.scenario.utilities.edits import SURFACES
from sodesk.scenario.variables.formulas import variables_of


def starts_of(scenario: Scenario, name: str) -> dict[Path, float]:
    """The runs and trees that use the utility, and where each starts."""
    found = {}
    for path in users(scenario, "utilities", name):
        with suppress(Fault):
            found[path[:2]] = variables_of(scenario.variables).number(
                value_at(scenario, (*path[:2], "start")), path
            )
    return found


def span_of(scenario: Scenario, name: str) -> tuple[float, float]:
    """The positions worth showing: its points and thresholds, and where its users start and may end."""
    model, variables, starts = (
        scenario.utilities[name],
        variables_of(scenario.variables),
        starts_of(scenario, name),
    )
    given = [x for key in SURFACES if isinstance(curve := getattr(model, key), tuple) for x, _ in curve]
    wide, marks = list[float](), list(starts.values())
    with suppress(Fault):
        wide += variables.numbers(given, ()).tolist()
        marks += variables.numbers(
            [x for x in (model.fall_at, model.recover_at) if x is not None], ()
        ).tolist()
    for section, user in starts:
        with suppress(Fault):
            for option in compile_run(scenario, str(user)).options if section == "runs" else ():
                ends = option.extremes.position[:, 0]
                wide += (
                    ends.clip(max=10 * abs(option.rules.start)) if option.rules.multiply else ends
                ).tolist()
    low, high = min(marks + wide, default=0), max(marks + wide, default=0)
    if wide and low < high:
        return low, high
    room = 1.5 * (high - low) or 2 * abs(high) or 100
    return low - room, high + room


def _when(threshold: Threshold) -> str:
    return f"at or {'above' if threshold.side > 0 else 'below'} {words.number(threshold.at)}"


def verdict(utility: Utility, standing: Standing, low: float, high: float) -> str:
    cliff, position = utility.cliff, words.number(standing.position)
    worth = float(utility(np.array([standing.position]), np.array([standing.fallen]))[0])
    here = f"At {position} the utility is {words.number(worth) if worth == worth else 'not finite'}"
    if cliff.fall:
        rule = f"You fall {_when(cliff.fall)}, and "
        rule += (
            "that ends it"
            if cliff.halts
            else f"recover {_when(cliff.recover)}"
            if cliff.recover
            else "never recover"
        )
        return f"{here}, on the {'lower' if standing.fallen else 'upper'} curve. {rule}."
    ends = np.array([0.75 * low + 0.25 * high, 0.25 * low + 0.75 * high])
    sure = utility.equivalent(float(utility(ends, np.zeros(2, bool)).mean()), standing, *ends)
    if sure is None:
        return f"{here}."
    premium = (ends.mean() - sure) / np.ptp(ends)
    attitude = "is neutral to risk" if abs(premium) < 1e-6 else "avoids risk" if premium > 0 else "seeks risk"
    first, second, certain = (words.number(round(x, words.decimals_at(high - low, 5))) for x in (*ends, sure))
    return f"{here}. It {attitude}: a toss-up between {first} and {second} is as good as a sure {certain}."

"""New utilities that are fitted to the totals of the run or the tree that is to use them."""

from sodesk.results.utilities.utility import span_of, starts_of
from sodesk.scenario.edits import Edit, apply, put
from sodesk.scenario.faults import Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities import edits as utility_edits
from sodesk.scenario.utilities import shapes


def new_utility(scenario: Scenario, user: Path, preset: str) -> list[Edit]:
    """Make a utility, and give it to `user`. The preset is a linear or exponential shape, or a kind of catastrophe.

    A catastrophe strikes halfway from the start to the lowest likely total, so that play never begins in it.
    """
    name, edits = utility_edits.create(scenario)
    edits.append(put((*user, "utility"), name))
    if preset == shapes.LINEAR:
        return edits
    neutral = apply(scenario, edits)
    low, high = span_of(neutral, name)
    if preset == shapes.EXPONENTIAL:
        view = (
            min(low, 0),
            max(high, 0),
        )  # a tolerance far below the totals would leave the curve flat there
        return edits + utility_edits.Editor(neutral, name, view).reshape("curve", preset)
    start = next(iter(starts_of(neutral, name).values()), (low + high) / 2)
    reach = 2 * (start - low) or (high - low) / 2
    return edits + utility_edits.Editor(neutral, name, (start - reach, start + reach)).become(preset)

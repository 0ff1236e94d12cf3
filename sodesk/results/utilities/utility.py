"""Where a utility is used: the starts of its runs and trees, and the positions that they can reach."""

import math
from contextlib import suppress

from sodesk.core.runs.option import Option
from sodesk.core.utilities.attitude import reach_of_bend
from sodesk.core.utilities.cusp import Cusp, fold_reach
from sodesk.scenario.edits import users, value_at
from sodesk.scenario.faults import Fault, Path
from sodesk.scenario.models import Scenario
from sodesk.scenario.runs.compile import compile_run
from sodesk.scenario.trees.compile import compile_tree
from sodesk.scenario.utilities.compile import compile_utility, cusp_of
from sodesk.scenario.utilities.edits import SURFACES
from sodesk.scenario.variables.formulas import variables_of

_MOST_GROWTH = 10
"""A run of factors is followed up to this multiple of its start. Its luckiest end would dwarf all the rest."""
_MOST_DEVIATIONS = 6
"""A run of sums is followed to so many standard deviations from its mean."""
_DEFAULT_REACH = 100
"""On each side of 0, for a utility that has nothing to go by. It grows until the curve is seen to bend."""
_USUAL_SPLITS = (-2.0, 4.0)
"""Of a cusp: from a gentle slope to a fold that is six widths across."""
_ROOM_FOR_FOLD = 1.3
"""The positions on show reach so many times as far as the thresholds of the most open fold."""
_MOST_FOLDS = 1.4
"""Runs and trees widen that by at most this factor, so that the fold stays in plain sight."""


def starts_of(scenario: Scenario, name: str) -> dict[Path, float]:
    """The runs and trees that use the utility, and where each starts."""
    variables = variables_of(scenario)
    starts = {}
    for path in users(scenario, "utilities", name):
        user = path[:2]
        with suppress(Fault):
            starts[user] = variables.number(value_at(scenario, (*user, "start")), path)
    return starts


def unit_name_of(scenario: Scenario, name: str) -> str:
    """The unit of the runs and trees that use the utility, if they name just one."""
    units = {str(value_at(scenario, (*path[:2], "unit"))) for path in users(scenario, "utilities", name)} - {
        ""
    }
    return units.pop() if len(units) == 1 else ""


def options_of(scenario: Scenario, name: str) -> dict[tuple[str, str], Option]:
    """Of the runs that use the utility and have no fault, by the run's name and the option's label."""
    options = {}
    for section, user in starts_of(scenario, name):
        if section == "runs":
            with suppress(Fault):
                run = compile_run(scenario, str(user))
                for label, option in zip(run.labels, run.options, strict=True):
                    options[run.name, label] = option
    return options


def _likely_ends(option: Option) -> list[float]:
    """Its extreme ends, brought in so that a rare loss on every trial does not dwarf all the rest.

    The sum of n trials has the variance n Var(a trial) + n (n - 1) Var(the true mean of a trial).
    """
    rules = option.rules
    positions = option.extremes.position[:, 0]
    if rules.multiply:
        positions = positions.clip(max=_MOST_GROWTH * abs(rules.start))
    elif rules.adds and not any(rules.stops):
        of_mean, of_trial = option.uncertainty
        reach = _MOST_DEVIATIONS * math.sqrt(rules.trials * (of_trial + (rules.trials - 1) * max(of_mean, 0)))
        mean = rules.start + rules.trials * float(option.belief.mean @ rules.values)
        positions = positions.clip(mean - reach, mean + reach)
    return list(positions.tolist())


def _one_payoff_ends(scenario: Scenario, tree: str) -> list[float]:
    """Where its lowest and its highest payoff lead from the start."""
    with suppress(Fault):
        layout = compile_tree(scenario, tree).layout
        payoffs = [payoff for node in layout.nodes.values() for payoff in node.values if payoff]
        return [layout.start + min(payoffs, default=0), layout.start + max(payoffs, default=0)]
    return []


def lowest_end(scenario: Scenario, name: str) -> float:
    """Of the runs that use the utility, however unlikely it is. Infinite if there is none."""
    return min(
        (float(option.extremes.position.min()) for option in options_of(scenario, name).values()),
        default=math.inf,
    )


def splits_of(cusp: Cusp) -> tuple[float, float]:
    """The splits worth showing. They hold still while the cusp's own moves among them."""
    low, high = _USUAL_SPLITS
    return min(low, cusp.split), max(high, cusp.split)


def cusp_span(cusp: Cusp) -> tuple[float, float]:
    """The positions that show its fold at any of those splits."""
    reach = _ROOM_FOR_FOLD * cusp.width * fold_reach(splits_of(cusp)[1])
    return cusp.centre - reach, cusp.centre + reach


def _own_reach(scenario: Scenario, name: str) -> float:
    with suppress(Fault):
        return reach_of_bend(compile_utility(scenario, name), _DEFAULT_REACH)
    return _DEFAULT_REACH


def span_of(scenario: Scenario, name: str) -> tuple[float, float]:
    """The positions worth showing: its points and thresholds, and where its users start and may end."""
    model = scenario.utilities[name]
    variables = variables_of(scenario)
    starts = starts_of(scenario, name)
    curves = [getattr(model, surface) for surface in SURFACES]
    points = [x for curve in curves if isinstance(curve, tuple) for x, _ in curve]
    thresholds = [x for x in (model.fall_at, model.recover_at) if x is not None]
    extents: list[float] = []  # these may lie at the edge of the picture
    landmarks = list(starts.values())  # these need room around them
    with suppress(Fault):
        extents += variables.numbers(points, ()).tolist()
        landmarks += variables.numbers(thresholds, ()).tolist()
    for option in options_of(scenario, name).values():
        extents += _likely_ends(option)
    for section, user in starts:
        if section == "trees":
            extents += _one_payoff_ends(scenario, str(user))
    with suppress(Fault):
        if cusp := cusp_of(scenario, name):
            reach = _MOST_FOLDS * (cusp_span(cusp)[1] - cusp.centre)
            extents = [min(max(x, cusp.centre - reach), cusp.centre + reach) for x in extents]
            extents += cusp_span(cusp)
    low = min(landmarks + extents, default=0)
    high = max(landmarks + extents, default=0)
    if extents and low < high:
        return low, high
    room = 1.5 * (high - low) or 2 * abs(high) or _own_reach(scenario, name)
    return low - room, high + room

"""Test or decide: when to stop buying trials."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.information.stopping.outlook import Outlook, break_even, outlook
from sodesk.core.numbers import Estimate, Floats, within
from sodesk.core.progress import report
from sodesk.results.figures import NoFigure
from sodesk.results.information import prices
from sodesk.results.information.sample_size import advice_on
from sodesk.results.information.study import in_values, study_of
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.compile import CompiledTree

_HISTORY = 40
_SLOW_HISTORY = 10
"""Earlier observations that are drawn. Under a utility each takes a search for a price, and with amounts new tables."""
_INTERIM_POINTS = 4
"""An unfinished history is reported after every so many points."""


class Course(Enum):
    """What is advised."""

    NOTHING_TO_LEARN = auto()
    """Even the true probabilities are worth 0."""
    NO_COST_GIVEN = auto()
    TEST_ON = auto()
    STOP = auto()
    TOO_CLOSE = auto()


@dataclass(frozen=True)
class StoppingAdvice:
    """For all the decisions, in the units of the values."""

    course: Course
    break_even: Estimate
    """The highest cost of a trial at which testing on pays."""
    may_pay_more: bool
    """Only a few trials ahead could be weighed, so that `break_even` is a lower bound."""
    one_trial: Estimate
    """The worth of one trial, if no other may follow."""
    trials: float
    """How many more the best policy expects to take."""
    net: Estimate = Estimate(0.0)  # noqa: RUF009 (it is frozen)
    """To test on, the net gain of doing so. If it is too close to call, the most that this may be."""


@dataclass(frozen=True, eq=False)
class History:
    """The figures of `StoppingAdvice` after each of the latest observations, oldest first."""

    trials: Floats
    break_even: Floats
    one_trial: Floats
    cost: float
    horizon: int | None
    """How far ahead `break_even` looks, if that was limited."""


class _TrialPrices(NamedTuple):
    """The most that one decision can pay for a trial."""

    going_on: float
    one_trial: float


def _price_estimate(tree: CompiledTree, name: str, trials: int | None) -> Estimate:
    price = prices.price(tree, [name], trials, rough=True)
    if price is None:
        raise NoFigure(
            "under this utility no price can be put on a trial; “Plan a study” gives its worth in utility"
        )
    return price


def _price(tree: CompiledTree, name: str, trials: int | None = None) -> float:
    return _price_estimate(tree, name, trials).value


def _span_of(tree: CompiledTree) -> float:
    """No two paths' totals differ by more than this."""
    if tree.uncertainty:
        return np.inf
    nodes = tree.layout.nodes.values()
    return 2 * sum(max(abs(value or 0) for value in node.values) for node in nodes)


@by_identity(8)
def outlook_of(tree: CompiledTree, name: str) -> Outlook:
    """For one decision. A fixed sample is one way to test on, so the best of those counts too, and the pages agree."""
    costs = tree.costs
    price = costs.trial_cost / costs.decisions if costs.decisions else 0.0
    found = outlook(study_of(tree, (name,)), price, _price(tree, name), _span_of(tree))
    advice = advice_on(tree, (name,), 0.0, False)
    if advice is None or not advice.search.pays:
        return found
    fixed = advice.search
    worth_per_trial = advice.worth.value / costs.decisions / fixed.trials
    found = replace(found, break_even=max(found.break_even, worth_per_trial))
    if not found.pays or found.net.value - found.net.error < fixed.net.value - fixed.net.error:
        return replace(found, net=fixed.net, trials=fixed.trials)
    return found


def _course(tree: CompiledTree, name: str, found: Outlook) -> Course:
    evppi = study_of(tree, (name,)).net(None)
    if not tree.costs.decisions or not (evppi.value or evppi.sampled or found.break_even):
        return Course.NOTHING_TO_LEARN
    if not tree.costs.trial_cost:
        return Course.NO_COST_GIVEN
    if found.pays:
        return Course.TEST_ON
    return Course.STOP if found.cannot_pay else Course.TOO_CLOSE


def stopping_advice(tree: CompiledTree, name: str) -> StoppingAdvice:
    """Whether to buy another trial of the belief, looking ahead without limit."""
    found = outlook_of(tree, name)
    one_trial = _price_estimate(tree, name, 1)
    of_belief = one_trial.error if tree.problem.is_sampled else 0.0
    advice = StoppingAdvice(
        course=_course(tree, name, found),
        break_even=within(found.break_even, (found.break_even_error or 0.0) + of_belief)
        * tree.costs.decisions,
        may_pay_more=found.break_even_error is None,
        one_trial=one_trial * tree.costs.decisions,
        trials=found.trials,
    )
    if advice.course not in (Course.TEST_ON, Course.TOO_CLOSE):
        return advice
    net = found.net if advice.course is Course.TEST_ON else Estimate(found.at_most)
    return replace(advice, net=in_values(tree, net, _price(tree, name)))


@by_identity(4)
def _known_prices(*_: object) -> dict[tuple[float, ...], _TrialPrices]:
    """By counts, so that a new observation costs one more point. The arguments are all else that matters."""
    return {}


def _trial_prices(tree: CompiledTree, name: str, horizon: int | None) -> _TrialPrices:
    going_on = break_even(study_of(tree, (name,)), _price(tree, name), horizon)
    return _TrialPrices(going_on, _price(tree, name, 1))


def history(
    tree: CompiledTree,
    name: str,
    horizon: int | None = None,
    interim: Callable[[History], object] = lambda _: None,
) -> History:
    """What a trial was worth after each of the latest observations, within a horizon if one is given.

    `interim` turns an unfinished history into what is reported to whoever waits.
    """
    today = tree.beliefs[name]
    others = [tree.uncertainty, *(belief for key, belief in tree.problem.beliefs.items() if key != name)]
    # Where the probabilities may change, the order of the observations matters too.
    known = _known_prices(tree.layout, name, horizon or 0, today.changes or today.prior, *others)
    if horizon is None:
        known[tuple(today.counts)] = _TrialPrices(outlook_of(tree, name).break_even, _price(tree, name, 1))
    earliest = max(
        today.entries - (_SLOW_HISTORY if tree.layout.utility or tree.uncertainty else _HISTORY), 0
    )
    newest_first = [today.after(entries) for entries in range(today.entries, earliest - 1, -1)]

    def so_far() -> History:
        counts = [tuple(belief.counts) for belief in reversed(newest_first) if tuple(belief.counts) in known]
        going_on, one_trial = tree.costs.decisions * np.array([known[each] for each in counts]).T
        return History(np.array(list(map(sum, counts))), going_on, one_trial, tree.costs.trial_cost, horizon)

    for done, belief in enumerate(newest_first):
        if tuple(belief.counts) not in known:
            report(done / len(newest_first), interim(so_far()) if done % _INTERIM_POINTS == 1 else None)
            with suppress(Fault, NoFigure):
                uncertainty = tree.uncertainty and tree.uncertainty.with_belief(belief)
                earlier = replace(tree, beliefs={**tree.beliefs, name: belief}, uncertainty=uncertainty)
                known[tuple(belief.counts)] = _trial_prices(earlier, name, horizon)
    return so_far()

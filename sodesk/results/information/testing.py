"""Test or decide: when to stop buying trials."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from sodesk import words
from sodesk.core.information import sequential
from sodesk.core.information.sample_size import rounded_size
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.progress import report
from sodesk.results.figures import NoFigure
from sodesk.results.information.samples import advice_on
from sodesk.results.information.study import in_values, price_of, span_of, study_of
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees.compile import CompiledTree

T = TypeVar("T")
_HISTORY = 40
_SLOW_HISTORY = 10
"""Earlier observations that are drawn. Under a utility each takes a search for a price."""
_SHOWN_ERROR = 1e-6
"""A smaller relative error is only rounding."""


class Prices(NamedTuple):
    """The most that one decision can pay for a trial."""

    going_on: float
    one_trial: float


@dataclass(frozen=True, eq=False)
class Testing:
    """After each of the latest observations, oldest first, in the units of the values."""

    trials: Floats
    break_even: Floats
    one_trial: Floats
    cost: float
    horizon: int | None
    """How far ahead `break_even` looks, if that was limited. The verdict never is."""
    verdict: str


@by_identity(4)
def _memory(*_: object) -> dict[tuple[float, ...], Prices]:
    """By counts, so that a new observation costs one more point. The arguments are all else that matters."""
    return {}


def _price(tree: CompiledTree, name: str, trials: int | None = None) -> float:
    price = price_of(tree, (name,), trials)
    if price is None:
        raise NoFigure(
            "under this utility no price can be put on a trial; Trials to buy gives its worth in utility"
        )
    return price.value


def _prices(tree: CompiledTree, name: str, horizon: int | None) -> Prices:
    going_on = sequential.break_even(study_of(tree, (name,)), _price(tree, name), horizon)
    return Prices(going_on, _price(tree, name, 1))


@by_identity(8)
def outlook_of(tree: CompiledTree, name: str) -> sequential.Outlook:
    """A fixed sample is one way to test on. So the best of them counts too, and the two pages agree."""
    costs = tree.costs
    price = costs.trial_cost / costs.decisions if costs.decisions else 0.0
    outlook = sequential.outlook(study_of(tree, (name,)), price, _price(tree, name), span_of(tree))
    advice = advice_on(tree, (name,), 0.0)
    if advice is None or not advice.search.pays:
        return outlook
    fixed = advice.search
    outlook = replace(
        outlook, break_even=max(outlook.break_even, advice.worth.value / costs.decisions / fixed.trials)
    )
    if not outlook.pays or outlook.net.value - outlook.net.error < fixed.net.value - fixed.net.error:
        return replace(outlook, net=fixed.net, trials=fixed.trials)
    return outlook


def _gain_text(gain: Estimate) -> str:
    """A gain with an error is that of a policy that stops only between blocks of trials. The best one may net more."""
    if gain.error <= _SHOWN_ERROR * gain.value:
        return words.number(gain.value)
    return f"at least {words.number(gain.value - gain.error)}"


def _stop_text(analysis: TreeAnalysis, name: str, reason: str) -> str:
    """That one belief is not worth testing settles the choice only if there is no other to test."""
    if len(analysis.averaged.uncertain(analysis.tree.beliefs)) == 1:
        return f"Stop testing. {analysis.choice()} {reason}"
    return (
        f"Stop testing {words.named(name)} alone. {reason} "
        "Another belief, or several together, may still be worth testing: see Trials to buy."
    )


def _verdict(analysis: TreeAnalysis, name: str) -> str:
    tree = analysis.tree
    costs = tree.costs
    outlook = outlook_of(tree, name)
    ceiling = _price(tree, name)
    even = words.number(costs.decisions * outlook.break_even)
    one_alone = f"One alone is worth {words.number(costs.decisions * _price(tree, name, 1))}."
    terms = f"Looking ahead, a trial breaks even at {even} and costs {words.number(costs.trial_cost)}"
    knowing = study_of(tree, (name,)).net(None)
    if not costs.decisions or not (knowing.value or knowing.sampled or outlook.break_even):
        return _stop_text(analysis, name, "Even knowing the true probabilities is worth 0.")
    if not costs.trial_cost:
        return f"Looking ahead, testing pays if a trial costs less than {even}. {one_alone}"
    if outlook.pays:
        net = _gain_text(in_values(tree, outlook.net, ceiling))
        trials = words.number(outlook.trials if outlook.trials < 100 else rounded_size(outlook.trials, 2))
        return f"Test on. {terms}: expect about {trials} more, for a net gain of {net}. {one_alone}"
    if outlook.cannot_pay:
        return _stop_text(analysis, name, f"{terms}.")
    at_most = words.number(in_values(tree, Estimate(outlook.at_most), ceiling).value)
    return (
        f"Too close to call. A trial costs {words.number(costs.trial_cost)}, and breaks even at about {even}: "
        f"testing on may lose, and nets at most {at_most}."
    )


def testing_on(analysis: TreeAnalysis, name: str, horizon: int | None, present: Callable[[Testing], T]) -> T:
    """The verdict for today; and the break-even prices after earlier observations, within a horizon if one is given."""
    tree = analysis.tree
    compiled = tree.beliefs[name]
    others = (belief for key, belief in analysis.averaged.beliefs.items() if key != name)
    memory = _memory(tree.layout, name, horizon or 0, compiled.prior, *others)
    verdict = _verdict(analysis, name)
    if tree.costs.fixed_cost:
        verdict += " The fixed cost is taken as paid."
    if horizon is None:
        memory[tuple(compiled.counts)] = Prices(outlook_of(tree, name).break_even, _price(tree, name, 1))
    earliest = max(compiled.entries - (_SLOW_HISTORY if tree.layout.utility else _HISTORY), 0)
    history = [compiled.after(entries) for entries in range(compiled.entries, earliest - 1, -1)]

    def so_far() -> T:
        keys = [tuple(belief.counts) for belief in reversed(history)]
        trials, *prices = np.array([(sum(key), *memory[key]) for key in keys if key in memory]).T
        going_on, one_trial = tree.costs.decisions * np.array(prices)
        return present(Testing(trials, going_on, one_trial, tree.costs.trial_cost, horizon, verdict))

    for i, belief in enumerate(history):
        if tuple(belief.counts) not in memory:
            report(i / len(history), so_far() if i % 4 == 1 else None)
            with suppress(Fault, NoFigure):
                earlier = replace(tree, beliefs={**tree.beliefs, name: belief})
                memory[tuple(belief.counts)] = _prices(earlier, name, horizon)
    return so_far()

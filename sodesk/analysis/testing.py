"""Test or decide: when to stop buying trials."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.information import gain_of
from sodesk.analysis.samples import price_of
from sodesk.analysis.trees import TreeAnalysis
from sodesk.core import testing
from sodesk.core.numbers import Floats
from sodesk.core.progress import report
from sodesk.scenario.cache import by_identity

T = TypeVar("T")
_HISTORY = 40


@dataclass(frozen=True, eq=False)
class Testing:
    """After each of the latest observations, oldest first, in the units of the values."""

    trials: Floats
    break_even: Floats
    one_trial: Floats
    cost: float
    verdict: str


@by_identity(4)
def _memory(*_: object) -> dict[tuple[float, ...], tuple[float, float]]:
    """By counts, so that a new observation costs one more point. The arguments are all else that matters."""
    return {}


def testing_on(analysis: TreeAnalysis, name: str, most: int, present: Callable[[Testing], T]) -> T:
    tree, problem, compiled = analysis.tree, analysis.averaged, analysis.tree.beliefs[name]
    cost, scale = tree.costs.trial_cost, tree.costs.decisions
    if tree.layout.utility:  # utility is turned into value at the rate that holds for the real odds
        price, worth = price_of(tree, (name,)), gain_of(problem, (name,))
        scale *= price.value / worth.value if price and worth.value else 1
    others = (belief for key, belief in problem.beliefs.items() if key != name)
    memory = _memory(tree.layout, name, most, compiled.prior, *others)
    now = testing.Tester(problem, name, most)
    memory[tuple(compiled.counts)] = worths = memory.get(tuple(compiled.counts)) or (
        now.break_even(),
        now.one_trial,
    )
    even = scale * worths[0]
    ahead, one = (
        f"Looking up to {words.counted(now.horizon, 'trial')} ahead",
        words.number(scale * now.one_trial),
    )
    if even > cost * (1 + 1e-9) and cost:
        gain, trials = now.at(cost / scale)
        verdict = f"Test on. {ahead}, each is worth {words.number(even)} and costs {words.number(cost)}: expect {words.number(trials)} more, for a net gain of {words.number(scale * gain - cost * trials)}. One alone is worth {one}."
    elif cost or not even:
        verdict = f"Stop testing. {analysis.choice()} {ahead}, each is worth {words.number(even)} and costs {words.number(cost)}."
    else:
        verdict = f"{ahead}, testing pays if a trial costs less than {words.number(even)}. One alone is worth {one}."
    verdict += " The fixed cost is taken as paid." * bool(tree.costs.fixed_cost)
    history = [
        compiled.counts_after(entries)
        for entries in range(compiled.entries, max(compiled.entries - _HISTORY, 0) - 1, -1)
    ]

    def so_far() -> T:
        found = np.array(
            [
                (counts.sum(), *memory[tuple(counts)])
                for counts in reversed(history)
                if tuple(counts) in memory
            ]
        ).T
        return present(Testing(found[0], scale * found[1], scale * found[2], cost, verdict))

    for i, counts in enumerate(history):
        if tuple(counts) not in memory:
            report(i / len(history), so_far() if i % 4 == 1 else None)
            then = testing.Tester(
                replace(problem, beliefs={**problem.beliefs, name: compiled.prior.updated(counts)}),
                name,
                most,
            )
            memory[tuple(counts)] = then.break_even(), then.one_trial
    return so_far()

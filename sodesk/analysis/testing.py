"""Test or decide: when to stop buying trials."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.figures import NoFigure
from sodesk.analysis.information import gain_of
from sodesk.analysis.samples import price_of
from sodesk.analysis.trees import TreeAnalysis
from sodesk.core import testing
from sodesk.core.numbers import Floats
from sodesk.core.progress import report
from sodesk.scenario.cache import by_identity
from sodesk.scenario.faults import Fault
from sodesk.scenario.trees import CompiledTree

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


def _rate(tree: CompiledTree, name: str) -> float:
    """Utility is turned into value at the rate that holds for knowing the real odds."""
    if tree.layout.utility is None:
        return 1.0
    if (price := price_of(tree, (name,))) is None:
        raise NoFigure(
            "under this utility no price can be put on a trial; Trials to buy gives its worth in utility"
        )
    return price.value / gain_of(tree.problem, (name,)).value if price.value else 1.0


def testing_on(analysis: TreeAnalysis, name: str, most: int, present: Callable[[Testing], T]) -> T:
    tree, problem, compiled = analysis.tree, analysis.averaged, analysis.tree.beliefs[name]
    cost, decisions, rate = tree.costs.trial_cost, tree.costs.decisions, _rate(tree, name)
    others = (belief for key, belief in problem.beliefs.items() if key != name)
    memory = _memory(tree.layout, name, most, compiled.prior, *others)
    now, scale = testing.Tester(problem, name, most), decisions * rate
    if tuple(compiled.counts) not in memory:
        memory[tuple(compiled.counts)] = rate * now.break_even(), rate * now.one_trial
    even = decisions * memory[tuple(compiled.counts)][0]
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
        compiled.after(entries)
        for entries in range(compiled.entries, max(compiled.entries - _HISTORY, 0) - 1, -1)
    ]

    def so_far() -> T:
        keys = [tuple(belief.counts) for belief in reversed(history)]
        found = np.array([(sum(key), *memory[key]) for key in keys if key in memory]).T
        return present(Testing(found[0], decisions * found[1], decisions * found[2], cost, verdict))

    for i, belief in enumerate(history):
        if tuple(belief.counts) not in memory:
            report(i / len(history), so_far() if i % 4 == 1 else None)
            with suppress(Fault, NoFigure):
                earlier = replace(tree, beliefs={**tree.beliefs, name: belief})
                then, rate = testing.Tester(earlier.problem, name, most), _rate(earlier, name)
                memory[tuple(belief.counts)] = rate * then.break_even(), rate * then.one_trial
    return so_far()

"""How many trials to buy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from sodesk import words
from sodesk.core.graph.problem import after_sample
from sodesk.core.information.sample_size import BestSize, Study, Tariff, best_size, round_sizes
from sodesk.core.numbers import Estimate, Floats, gain_over
from sodesk.core.progress import report
from sodesk.results.information.ranking import EVERYTHING
from sodesk.results.information.study import in_values, price_of, study_of
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees.compile import CompiledTree

T = TypeVar("T")
_NEARLY_ALL = 0.9
"""With no cost per trial, the range ends where a sample has this share of the worth of the true probabilities."""
_MOST_LISTED = 12
"""Beliefs in the table of one trial."""
_SHORTEST_RANGE = 10
_EVERY_SIZE = 100
"""A range this short is drawn size by size, unless that is slow."""
_DRAWN_SIZES = 20
_DRAWN_SLOW_SIZES = 7
"""A longer range is drawn at so many even steps, and as many that grow. Prices under a utility are slow."""


@dataclass(frozen=True)
class Advice:
    """For all the decisions, in the units of the values."""

    trials: int
    """The best size that was found, or 0."""
    worth: Estimate
    cost: float
    net: Estimate
    at_most: float
    """No sample has a higher net gain."""
    search: BestSize


@dataclass(frozen=True, eq=False)
class Purchase:
    """By size of sample, for all the decisions that will benefit. The advice does not depend on these sizes."""

    sizes: Floats
    gains: list[Estimate]
    costs: Floats
    net: Floats
    ceiling: Estimate | None
    """The gain from the true probabilities."""
    in_utility: bool
    """No price could be found, so the gains cannot be set against costs."""
    fixed_cost: float
    advice: Advice | None
    """None if trials cost nothing, so that more is always better."""

    def verdict(self, subject: str, each: bool) -> str:
        if subject == EVERYTHING:
            of = "of every belief"
        else:
            of = f"of each in {words.named(subject)}" if each else f"of {words.named(subject)}"
        if self.advice:
            return _advice_text(self.advice, of)
        if self.ceiling and self.fixed_cost and self.ceiling.value + self.ceiling.error <= self.fixed_cost:
            worth = words.figure(self.ceiling)
            return f"Buy no trials {of}: even knowing the true probabilities, worth {worth}, would not repay the fixed cost."
        text = f"{words.counted(self.sizes[-1], 'trial')} {of} would be worth {words.figure(self.gains[-1])}"
        if self.ceiling and self.ceiling.value:
            share = min(1, self.gains[-1].value / self.ceiling.value)
            text += f", {words.percent(share)} of knowing the true probabilities"
        if self.in_utility:
            return f"{text}. In utility: no price can be put on it."
        return f"{text}. Give the cost of a trial, to find the best size."


def _advice_text(advice: Advice, of: str) -> str:
    search = advice.search
    if search.cannot_pay:
        return f"Buy no trials {of}: no sample of any size repays its cost."
    trials = words.counted(advice.trials, "trial")
    if not search.pays and search.tried[-1] == round_sizes()[-1]:
        return (
            f"No sample {of} of up to {search.tried[-1]:,} clearly repays its cost. "
            f"Larger ones cannot be computed, and may net up to {words.number(advice.at_most)}."
        )
    if not search.pays:
        return (
            f"Too close to call. No sample {of} clearly repays its cost, "
            f"and none can net more than {words.number(advice.at_most)}."
        )
    about = "" if search.is_exact else "about "
    text = (
        f"Buy {about}{trials} {of}: worth {words.figure(advice.worth)} for a cost of {words.number(advice.cost)}, "
        f"a net gain of {words.figure(advice.net)}."
    )
    if advice.trials == round_sizes()[-1]:
        return f"{text} More might be better still."
    return text


def _worth(tree: CompiledTree, study: Study, trials: int | None, rough: bool = True) -> Estimate:
    """For all the decisions: the buying price, or the gain in utility where there is no price."""
    if trials == 0:
        return Estimate(0.0)
    price = None
    if tree.layout.utility is not None and price_of(tree, study.names) is not None:
        price = price_of(tree, study.names, trials)
    return (price or study.net(trials, rough=rough)) * tree.costs.decisions


@by_identity(8)
def advice_on(tree: CompiledTree, names: tuple[str, ...], fixed_cost: float) -> Advice | None:
    """The best fixed sample. None if it cannot be asked: trials are free, or cannot be priced, or serve no decision."""
    costs = tree.costs
    ceiling = price_of(tree, names)
    if not costs.trial_cost or ceiling is None:
        return None
    if not costs.decisions:
        nothing = Estimate(0.0)
        return Advice(0, nothing, 0.0, nothing, 0.0, BestSize(0, nothing, 0.0, True, [0]))
    study = study_of(tree, names)
    tariff = Tariff(fixed_cost / costs.decisions, costs.trial_cost * len(names) / costs.decisions)
    search = best_size(study, tariff)
    return Advice(
        search.trials,
        _worth(tree, study, search.trials, rough=False),
        tariff(search.trials) * costs.decisions,
        in_values(tree, search.net, ceiling.value),
        in_values(tree, Estimate(search.at_most), ceiling.value).value,
        search,
    )


def _own_range(study: Study, advice: Advice | None) -> int:
    """Twice the best size; or as far as costs stay below the worth of the true probabilities; or to nearly all of that."""
    sizes = [size for size in round_sizes() if size >= _SHORTEST_RANGE]
    if advice and advice.trials:
        return next((size for size in sizes if size >= 2 * advice.trials), sizes[-1])
    if advice and advice.search.tried[-1]:
        return max(advice.search.tried[-1], sizes[0])
    ceiling = study.net(None)
    enough = _NEARLY_ALL * (ceiling.value - ceiling.error)
    return next((size for size in sizes if study.net(size).value >= enough), sizes[-1])


def _drawn_sizes(study: Study, most: int, advice: Advice | None) -> list[int]:
    is_sampled = study.net(most).sampled
    is_slow = is_sampled or study.after_paying is not None
    if most <= (2 * _DRAWN_SLOW_SIZES if is_slow else _EVERY_SIZE):
        return list(range(most + 1))
    steps = _DRAWN_SLOW_SIZES if is_slow else _DRAWN_SIZES
    spread = np.concatenate([np.linspace(0, most, steps + 1), np.geomspace(most / 100, most, steps), [1]])
    sizes = set(np.rint(spread).astype(int).tolist())
    if advice and advice.trials <= most:
        sizes.add(advice.trials)
    return sorted(sizes)


def purchase(
    analysis: TreeAnalysis, names: tuple[str, ...], most: int | None, present: Callable[[Purchase], T]
) -> T:
    """The advice, over every size; and the curves, as far as `most` or else over a range that suits the advice."""
    tree = analysis.tree
    names = analysis.averaged.uncertain(names)
    study = study_of(tree, names)
    price = price_of(tree, names)
    costs = tree.costs if price is not None else replace(tree.costs, fixed_cost=0.0, trial_cost=0.0)
    advice = advice_on(tree, names, costs.fixed_cost)
    sizes = _drawn_sizes(study, most or _own_range(study, advice), advice)
    paid = [Tariff(costs.fixed_cost, costs.trial_cost * len(names))(size) for size in sizes]

    gains: list[Estimate] = []
    nets: list[float] = []
    for size, cost in zip(sizes, paid, strict=True):
        report(len(gains) / len(sizes))
        is_quoted = size == (advice.trials if advice else sizes[-1])
        gains.append(_worth(tree, study, size, rough=not is_quoted))
        if study.after_paying and price and cost and costs.decisions:
            net = study.net(size, cost / costs.decisions, rough=not is_quoted)
            nets.append(in_values(tree, net, price.value).value)
        else:
            nets.append(gains[-1].value - cost)
    found = Purchase(
        np.array(sizes, dtype=float),
        gains,
        np.array(paid),
        np.array(nets),
        _worth(tree, study, None, rough=bool(advice)),
        price is None,
        costs.fixed_cost,
        advice,
    )
    return present(found)


def one_trial(analysis: TreeAnalysis, names: tuple[str, ...]) -> tuple[list[str], list[list[str]]]:
    """Eq. 24, term by term: what each outcome would do to the choice. Returns the headings and the rows."""
    problem = analysis.averaged
    rows = []
    for name in names[:_MOST_LISTED]:
        belief = analysis.tree.beliefs[name]
        worlds = {name: np.eye(belief.belief.size)}
        best = problem.options_in(worlds, after_sample, choose_again=True)
        kept = problem.options_in(worlds, after_sample, choose_again=False)
        is_chosen = problem.best_among(best[:-1])
        gains = gain_over(kept[-1], best[-1], 2 * problem.errors_of(best[:-1])[problem.leader])
        chances = words.probabilities(belief.belief.mean)
        for i, outcome in enumerate(belief.outcomes):
            choice = words.listed((analysis.labels[j] for j in np.flatnonzero(is_chosen[:, i])), "or")
            rows.append(
                [
                    f"{name}: {outcome}" if len(names) > 1 else outcome,
                    chances[i],
                    choice if analysis.tree.decides else "–",
                    words.number(analysis.sense * best[-1, i]),
                    words.number(gains[i]),
                ]
            )
    figures = ["Utility then", "Gain in utility"] if analysis.tree.layout.utility else ["Worth then", "Gain"]
    return ["If one trial shows", "Chance", "Then choose", *figures], rows

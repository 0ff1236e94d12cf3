"""How many trials to buy."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.problem import after_sample
from sodesk.core.information.samples.sizes import BestSize, Tariff, best_size, round_sizes, size_worth
from sodesk.core.information.samples.study import Study
from sodesk.core.numbers import Estimate, Flags, Floats, gain_over, is_best
from sodesk.core.progress import report
from sodesk.results.information import gains, prices
from sodesk.results.information.study import in_values, study_of
from sodesk.scenario.trees.compile import CompiledTree

_NEARLY_ALL = 0.9
"""With no cost per trial, the range ends where a sample has this share of the worth of the true probabilities."""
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
    ceiling: Estimate
    """The gain from the true probabilities."""
    in_utility: bool
    """No price could be found, so the gains cannot be set against costs."""
    fixed_cost: float
    advice: Advice | None
    """None if trials cost nothing, so that more is always better."""


def _worth(tree: CompiledTree, study: Study, trials: int | None, rough: bool) -> Estimate:
    """For all the decisions: the buying price, or the gain in utility where there is no price.

    A price is always rough, since its search computes many gains.
    """
    if trials == 0:
        return Estimate(0.0)
    worth = None
    if tree.layout.utility is not None and prices.price(tree, study.names, rough=True) is not None:
        worth = prices.price(tree, study.names, trials, rough=True)
    if worth is None:
        worth = study.net(trials, rough=rough) if trials else gains.gain(tree, study.names, rough=rough)
    return worth * tree.costs.decisions


@by_identity(8)
def advice_on(
    tree: CompiledTree, names: tuple[str, ...], fixed_cost: float, rough: bool = False
) -> Advice | None:
    """The best fixed sample. None if trials are free, or cannot be priced."""
    costs = tree.costs
    ceiling = prices.price(tree, names, rough=True)
    if not costs.trial_cost or ceiling is None:
        return None
    if not costs.decisions:
        nothing = Estimate(0.0)
        search = BestSize(trials=0, net=nothing, at_most=0.0, is_exact=True, tried=[0])
        return Advice(trials=0, worth=nothing, cost=0.0, net=nothing, at_most=0.0, search=search)
    study = study_of(tree, names)
    tariff = Tariff(fixed_cost / costs.decisions, costs.trial_cost * len(names) / costs.decisions)
    search = best_size(study, tariff, rough)
    return Advice(
        trials=search.trials,
        worth=_worth(tree, study, search.trials, rough),
        cost=tariff(search.trials) * costs.decisions,
        net=in_values(tree, search.net, ceiling.value),
        at_most=in_values(tree, Estimate(search.at_most), ceiling.value).value,
        search=search,
    )


def _default_range(study: Study, advice: Advice | None) -> int:
    """Twice the best size; or as far as costs stay below the worth of the true probabilities; or to nearly all of that."""
    if advice and advice.trials:
        least = max(2 * advice.trials, _SHORTEST_RANGE)
        return next((size for size in round_sizes() if size >= least), round_sizes()[-1])
    if advice and advice.search.tried[-1]:
        return max(advice.search.tried[-1], _SHORTEST_RANGE)
    return size_worth(study, _NEARLY_ALL, _SHORTEST_RANGE)


def _rough_sizes(study: Study, most: int, advice: Advice | None) -> list[int]:
    """Those whose worths are known already, or else as few as make a curve."""
    rounded = [size for size in round_sizes() if most / 100 <= size < most]
    if study.after_paying:
        rounded = rounded[-3::2]
    return sorted({0, most, *rounded, min(advice.trials, most) if advice else 0})


def _drawn_sizes(study: Study, most: int, advice: Advice | None) -> list[int]:
    is_slow = study.net(most).sampled or study.after_paying is not None
    if most <= (2 * _DRAWN_SLOW_SIZES if is_slow else _EVERY_SIZE):
        return list(range(most + 1))
    steps = _DRAWN_SLOW_SIZES if is_slow else _DRAWN_SIZES
    spread = np.concatenate([np.linspace(0, most, steps + 1), np.geomspace(most / 100, most, steps), [1]])
    sizes = set(np.rint(spread).astype(int).tolist())
    if advice and advice.trials <= most:
        sizes.add(advice.trials)
    return sorted(sizes)


def purchase(
    tree: CompiledTree, beliefs: tuple[str, ...], most: int | None = None, *, rough: bool = False
) -> Purchase:
    """The advice, over every size; and the curves, as far as `most` or else over a range that suits the advice.

    A `rough` one comes from a few round sizes, whose worths the full one then finds remembered.
    """
    names = gains.averaged(tree).uncertain(beliefs)
    study = study_of(tree, names)
    decisions = tree.costs.decisions
    ceiling = prices.price(tree, names, rough=True)
    tariff = (
        Tariff(tree.costs.fixed_cost, tree.costs.trial_cost * len(names)) if ceiling else Tariff(0.0, 0.0)
    )
    advice = advice_on(tree, names, tariff.fixed, rough)
    sizes = (_rough_sizes if rough else _drawn_sizes)(study, most or _default_range(study, advice), advice)
    quoted = advice.trials if advice else sizes[-1]

    worths: list[Estimate] = []
    nets: list[float] = []
    for size in sizes:
        report(len(worths) / len(sizes))
        is_rough = rough or size != quoted
        cost = tariff(size)
        worths.append(_worth(tree, study, size, is_rough))
        if study.after_paying and ceiling and cost and decisions:
            nets.append(in_values(tree, study.net(size, cost / decisions, is_rough), ceiling.value).value)
        else:
            nets.append(worths[-1].value - cost)
    return Purchase(
        sizes=np.array(sizes, dtype=float),
        gains=worths,
        costs=np.array([tariff(size) for size in sizes]),
        net=np.array(nets),
        ceiling=_worth(tree, study, None, rough=rough or advice is not None),
        in_utility=ceiling is None,
        fixed_cost=tariff.fixed,
        advice=advice,
    )


class AfterOneTrial(NamedTuple):
    """Eq. 24 of Myers (1992), term by term: what each outcome of one trial would do to the choice."""

    is_best: Flags
    """By [option, outcome]."""
    values: Floats
    """By outcome, what the tree is then worth."""
    gains: Floats
    """By outcome, how much of that comes from choosing again."""


def after_one_trial(tree: CompiledTree, name: str) -> AfterOneTrial:
    problem = gains.averaged(tree)
    worlds = {name: np.eye(problem.beliefs[name].size)}
    best = problem.options_in(worlds, after_sample, choose_again=True)
    kept = problem.options_in(worlds, after_sample, choose_again=False)
    slack = 2 * problem.errors_of(best[:-1])[problem.leader]
    may_be_best = is_best(best[:-1], problem.errors_of(best[:-1]) + problem.sampled_belief_error.error)
    return AfterOneTrial(may_be_best, tree.layout.sense * best[-1], gain_over(kept[-1], best[-1], slack))

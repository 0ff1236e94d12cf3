"""How many trials to buy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from sodesk.analysis import words
from sodesk.analysis.information import EVERYTHING, gain_of, most_to_pay, refined
from sodesk.analysis.trees import TreeAnalysis
from sodesk.core import testing
from sodesk.core.numbers import Estimate, Floats, estimates, gain_over, is_best
from sodesk.core.problem import Problem, after_sample
from sodesk.core.progress import report
from sodesk.scenario.cache import by_identity
from sodesk.scenario.trees import CompiledTree

T = TypeVar("T")
_MOST_SIZES = 400


@dataclass(frozen=True, eq=False)
class Purchase:
    """By size of sample, for all the decisions that will benefit."""

    sizes: Floats
    gains: list[Estimate]
    costs: Floats
    ceiling: Estimate | None
    """The gain from the real odds."""
    in_utility: bool
    """No price could be found, so the gains cannot be set against costs."""

    @property
    def net(self) -> Floats:
        return np.asarray([gain.value for gain in self.gains] - self.costs)

    @property
    def best(self) -> int:
        return int(is_best(self.net).argmax())

    @property
    def open_gaps(self) -> list[int]:
        """The sizes just below which a better one may lie, likeliest first. A larger sample is never worth less."""
        steps, net = np.diff(self.sizes), self.net
        most = net[1:] + np.diff(self.costs) / steps * (steps - 1)
        return [
            i + 1
            for i in np.argsort(-most).tolist()
            if steps[i] > 1 and not is_best(np.array([net.max(), most[i]]))[0]
        ]

    def verdict(self, subject: str, each: bool) -> str:
        best, last, of = (
            self.best,
            len(self.sizes) - 1,
            "of every belief" if subject == EVERYTHING else f"of {'each in ' * each}{words.named(subject)}",
        )
        if not self.costs.any():
            share = (
                f", {words.percent(min(1, self.gains[last].value / self.ceiling.value))} of knowing the real odds"
                if self.ceiling and self.ceiling.value
                else ""
            )
            advice = (
                " In utility: no price can be put on it."
                if self.in_utility
                else " Give the costs, to find the best size."
            )
            return f"{words.counted(self.sizes[last], 'trial')} {of} would be worth {words.figure(self.gains[last])}{share}.{advice}"
        if not best:
            return f"Buy no trials {of}: no sample of up to {self.sizes[last]:,.0f} repays its cost."
        gain, net = self.gains[best], replace(self.gains[best], value=float(self.net[best]))
        more = " More might be better still." * (best == last)
        about = "about " * (
            bool(self.open_gaps) or any(each.sampled for each in self.gains[best - 1 : best + 2])
        )
        return f"Buy {about}{words.counted(self.sizes[best], 'trial')} {of}: worth {words.figure(gain)} for a cost of {words.number(self.costs[best])}, a net gain of {words.figure(net)}.{more}"


@by_identity(512)
def _price(tree: CompiledTree, names: tuple[str, ...], trials: int | None, rough: bool) -> Estimate | None:
    return most_to_pay(tree, partial(gain_of, names=names, trials=trials), rough)


def price_of(tree: CompiledTree, names: tuple[str, ...], trials: int | None = None) -> Estimate | None:
    """A rough sample will do, since finding a price takes many."""
    return _price(tree, names, trials, True)


_curve = by_identity(8)(testing.sample_curve)


def purchase(
    analysis: TreeAnalysis, names: tuple[str, ...], most: int, present: Callable[[Purchase], T]
) -> T:
    """Every size where that is cheap; otherwise some, and then more wherever the best may be."""
    tree, problem, costs = analysis.tree, analysis.averaged, analysis.tree.costs
    in_utility = tree.layout.utility is not None and price_of(tree, names) is None
    known: dict[int | None, Estimate] = {0: Estimate(0.0)}
    asked: list[int | None] = [None]

    def figure(trials: int | None, own: Problem) -> Estimate:
        price = price_of(tree, names, trials) if tree.layout.utility and not in_utility else None
        return price or gain_of(own, names, trials)

    def so_far(found: list[Estimate | None]) -> Purchase:
        known.update({trials: gain for trials, gain in zip(asked, found, strict=False) if gain})
        sizes = np.array(sorted(trials for trials in known if trials is not None))
        paid = (costs.fixed_cost + costs.trial_cost * len(names) * sizes) * (sizes > 0) * (not in_utility)
        ceiling = known[None] * costs.decisions if None in known else None
        return Purchase(
            sizes * 1.0,
            [known[trials] * costs.decisions for trials in sizes.tolist()],
            paid,
            ceiling,
            in_utility,
        )

    if (
        len(names) == 1
        and tree.layout.utility is None
        and (curve := _curve(problem, names[0], most)) is not None
    ):
        known.update(enumerate(estimates(curve), start=1))
    else:
        asked += np.unique(
            np.r_[np.geomspace(1, most, 14), np.linspace(1, most, 16)].round().astype(int)
        ).tolist()

    def matters(i: int) -> bool:
        """The ceiling, and the size that the verdict speaks of."""
        now = so_far([])
        return asked[i] in (None, now.sizes[now.best] if now.costs.any() else most)

    while True:
        shown = refined(
            problem,
            [partial(figure, trials) for trials in asked],
            lambda found: present(so_far(found)),
            matters,
        )
        result = so_far([])
        gaps = [i for i in result.open_gaps if not result.gains[i].sampled]
        asked = [int(result.sizes[i - 1] + result.sizes[i]) // 2 for i in gaps[:12]]
        if not asked or len(known) > _MOST_SIZES or sum(filter(None, known)) > 16 * most + 500_000:
            return shown
        report(len(known) / _MOST_SIZES, shown)


def one_trial(analysis: TreeAnalysis, names: tuple[str, ...]) -> tuple[list[str], list[list[str]]]:
    """Eq. 24, term by term: what each outcome would do to the choice."""
    problem, rows = analysis.averaged, []
    for name in names[:12]:
        belief, worlds = analysis.tree.beliefs[name], {name: np.eye(problem.beliefs[name].size)}
        best, kept = (problem.options_in(worlds, after_sample, choose_again=again) for again in (True, False))
        chances, gains = words.probabilities(belief.belief.mean), gain_over(kept[-1], best[-1])
        for i, outcome in enumerate(belief.outcomes):
            winners = (
                [analysis.labels[j] for j in np.flatnonzero(is_best(best[:-1, i]))]
                if analysis.tree.decides
                else ["–"]
            )
            figures = analysis.sense * best[-1, i], gains[i]
            rows.append(
                [
                    f"{name}: {outcome}" if len(names) > 1 else outcome,
                    chances[i],
                    words.listed(winners, "or"),
                    *map(words.number, figures),
                ]
            )
    return ["If one trial shows", "Chance", "Then choose", "Worth then", "Gain"], rows

"""Perfect information about true probabilities: eq. 23 of Myers (1992).

Each figure takes the first route that applies: the calculus of distributions, if the root's options can be made
independent (`_independent_options`), and otherwise a mean over worlds (`ExactDirection`, or else `sampling.over_worlds`).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from sodesk.core.beliefs import sampling
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.distributions import calculus
from sodesk.core.distributions.distribution import Distribution, point
from sodesk.core.graph.focus import focused
from sodesk.core.graph.problem import Problem, knowing_probabilities
from sodesk.core.information import linear_forms
from sodesk.core.information.amounts import perfect as with_amounts
from sodesk.core.information.exact_direction import ExactDirection
from sodesk.core.information.linear_forms import LinearForm
from sodesk.core.information.regret import (
    advantage_in,
    ever_decides,
    gain_scale,
    regret,
    regret_and_shares,
    regret_cost,
    root_decides,
)
from sodesk.core.numbers import Estimate, Floats, estimates, is_best, within
from sodesk.core.worlds.problem import AmountProblem

_PROBABILITY_SCALE = 5.0
"""The scale of a sampled probability, in the sense of `gain_scale`. It is shown only to a whole percent."""
_ADVANTAGE_POINTS = 2**14
"""In each scramble of a sampled distribution of the advantage: enough for a smooth curve."""


@dataclass(frozen=True)
class PerfectInformation:
    """What would follow from learning some beliefs' true probabilities before the root."""

    gain: Estimate
    probability_best: Callable[[], list[Estimate]]
    """By root option, if `shares` was asked for. It is a function since it may take another integral."""


def _may_have_forms(problem: Problem, names: Sequence[str]) -> bool:
    """An option that draws one of the beliefs twice on a path has none, and then the others' need not be made."""
    return root_decides(problem) and all(len(problem.graph.draws[name].seen) == 1 for name in names)


def _independent_options(
    problem: Problem, names: Sequence[str], merge_sure: bool = False
) -> list[Distribution] | None:
    """Independent distributions that differ from each other as the root's options do, or None if none are known.

    There is one for each option. With `merge_sure`, the options that nothing moves count as one: their best.
    """
    if not _may_have_forms(problem, names):
        return None
    forms = [form for form in linear_forms.option_forms(problem, names, choose_again=True) if form]
    if len(forms) < len(problem.options):
        return None
    if linear_forms.independent(forms):
        sure = [form.constant for form in forms if not form.terms]
        if merge_sure and sure:
            forms = [*(form for form in forms if form.terms), LinearForm(max(sure))]
        return [linear_forms.distribution_of(problem, form) for form in forms]
    # Of two options X and Y that share beliefs, only X - Y matters, unless later choices gain too.
    # So X - Y + E[Y] and the constant E[Y] stand in for them.
    if len(forms) == 2 and all(form.is_linear for form in forms):
        second = problem.options[1]
        difference = linear_forms.weighted_sum(forms, [1, -1]).plus(second)
        if linear_forms.independent([difference]):
            return [linear_forms.distribution_of(problem, difference), point(second)]
    return None


def _today_and_best_other(problem: Problem, names: Sequence[str]) -> tuple[Distribution, Distribution] | None:
    """Of the `_independent_options`, today's and the maximum of the rest."""
    options = _independent_options(problem, names) if len(problem.options) > 1 else None
    if options is None:
        return None
    today = options.pop(problem.leader)
    return today, calculus.Maximum(options) if len(options) > 1 else options[0]


def _means(
    problem: Problem, names: Sequence[str], figures: Callable[[Worlds], Floats], scales: Sequence[float]
) -> list[Estimate]:
    """The means over the beliefs' true probabilities of some figures, which are by [figure, world]."""
    beliefs = {name: problem.beliefs[name] for name in names}
    cost = regret_cost(problem)
    return sampling.over_worlds(beliefs, figures, cost, np.array(scales), problem.rough, problem.aims(names))


def _with_belief_error(problem: Problem, gain: Estimate) -> Estimate:
    """The worlds are drawn from the beliefs' own samples, and so share the error that those leave in today's values."""
    return gain + within(0.0, problem.option_sampling_error) if gain.value else gain


def evppi(problem: Problem, beliefs: Iterable[str], *, shares: bool = False) -> PerfectInformation:
    """The expected value of perfect information about some beliefs: the EVPI if they are all, and else the EVPPI.

    EVPPI = E[max over policies of the value given p] - max over policies of E[the value given p], where p are those
    beliefs' true probabilities. With `shares`, each root option's probability of being best is found too.
    """
    names = problem.uncertain(beliefs)
    if names and not shares:
        problem = focused(problem, names)
    if not names or not ever_decides(problem):
        winners = is_best(problem.options)
        return PerfectInformation(Estimate(0.0), lambda: estimates(winners / winners.sum()))
    if isinstance(problem, AmountProblem):
        found = with_amounts.evppi(problem, names, shares)
        return PerfectInformation(_with_belief_error(problem, found.gain), lambda: found.shares)
    if options := _independent_options(problem, names, merge_sure=not shares):
        gain = calculus.expected_gain(options, problem.value)
        value = gain.value if gain.value > problem.value_error else 0.0
        return PerfectInformation(
            _with_belief_error(problem, Estimate(value, gain.error)),
            cache(partial(calculus.probability_best, options)),
        )

    def figures(worlds: Worlds) -> Floats:
        if shares:
            return regret_and_shares(problem, worlds, knowing_probabilities)
        return regret(problem, worlds, knowing_probabilities)[None]

    scales = [gain_scale(problem)]
    if shares:
        scales += [_PROBABILITY_SCALE for _ in problem.options]
    if direction := ExactDirection.of(problem, names):
        gain, *probabilities = direction.means(figures, np.array(scales))
    else:
        gain, *probabilities = _means(problem, names, figures, scales)
    # Importance weights may take a mean of shares a little past 1.
    return PerfectInformation(
        _with_belief_error(problem, gain),
        lambda: [replace(each, value=min(each.value, 1.0)) for each in probabilities],
    )


def advantage(problem: Problem, beliefs: Iterable[str]) -> Distribution:
    """The distribution of max(the other options) - today's option, once these beliefs' true probabilities are known."""
    names = problem.uncertain(beliefs)
    if isinstance(problem, AmountProblem):
        return with_amounts.advantage(problem, names)
    if rivals := _today_and_best_other(problem, names):
        today, best_other = rivals
        return calculus.subtract(best_other, today)
    if not names:
        return point(0)

    def figures(worlds: Worlds) -> Floats:
        return advantage_in(problem, worlds, knowing_probabilities)[None]

    return linear_forms.by_folding(problem, names, figures, _ADVANTAGE_POINTS)[0]


def probability_wrong(problem: Problem, beliefs: Iterable[str]) -> Estimate:
    """P(`advantage` > 0): the probability that today's choice would turn out wrong. It is eq. 23 with a gain of 1."""
    names = problem.uncertain(beliefs)
    if not names:
        return Estimate(0.0)
    if isinstance(problem, AmountProblem):
        return with_amounts.probability_wrong(problem, names)
    if rivals := _today_and_best_other(problem, names):
        right = calculus.probability_at_least(*rivals)
        return replace(right, value=1 - right.value)

    def is_wrong(worlds: Worlds) -> Floats:
        return (advantage_in(problem, worlds, knowing_probabilities) > 0)[None].astype(float)

    return _means(problem, names, is_wrong, [_PROBABILITY_SCALE])[0]

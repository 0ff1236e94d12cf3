"""Perfect information about some amounts and true probabilities."""

from collections.abc import Iterable

from sodesk.core.cache import by_identity
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.information.amounts.regret import (
    Regret,
    advantage_in,
    best_shares,
    mean_regret,
    regret_at,
    wrong_share,
)
from sodesk.core.numbers import Estimate, shortest_decimal
from sodesk.core.worlds.outlook import Outlook, Revelation, levels_for
from sodesk.core.worlds.problem import AmountProblem
from sodesk.core.worlds.risk import distribution_of

_RESERVE = 4
"""Of work for the EVPI. An EVPPI has none, since there may be dozens."""


def revelation_of(problem: AmountProblem, members: Iterable[str]) -> Revelation:
    """A study's variable stands for all that it depends on, which is at least as good to know."""
    return Revelation(problem.today, problem.unfolding.tree.sources.behind(members))


@by_identity(16)
def gain_scale(problem: AmountProblem) -> float:
    """A rough lower bound on the EVPI, beside which every other gain is shown."""
    everything = Revelation(problem.today, problem.unfolding.used)
    gain = regret_at(problem, everything, next(levels_for(everything.work, rough=True))).gain
    return max(gain.value - gain.error, 0.0)


def evppi(problem: AmountProblem, members: Iterable[str], shares: bool = False) -> Regret:
    """E[max over policies of the value given these] - today's value. With `shares`, each option's of being best."""
    revelation = revelation_of(problem, members)
    is_whole = set(revelation.names).issuperset(problem.unfolding.used)
    scale = 0.0 if is_whole or problem.rough else gain_scale(problem)
    return mean_regret(problem, revelation, scale, best_shares if shares else None, _RESERVE if shares else 1)


def probability_wrong(problem: AmountProblem, members: Iterable[str]) -> Estimate:
    return mean_regret(problem, revelation_of(problem, members), float("inf"), wrong_share).shares[0]


@by_identity(2)
def _sample(problem: AmountProblem, members: tuple[str, ...]) -> Outlook:
    return problem.sample(problem.unfolding.tree.sources.behind(members))


def advantage(problem: AmountProblem, members: Iterable[str]) -> Distribution:
    sample = _sample(problem, tuple(members))
    # A lead that is the same in many worlds, such as the cost of a pilot, must not be split by rounding.
    rounding = 2 * problem.errors_of(sample.best_worths[:-1]).max(axis=0)
    return distribution_of(shortest_decimal(advantage_in(problem, sample), rounding), sample.weights)


def option_distributions(
    problem: AmountProblem, members: Iterable[str], choose_again: bool
) -> list[Distribution]:
    sample = _sample(problem, tuple(members))
    worths = sample.best_worths if choose_again else sample.worths(problem.policy)
    return [distribution_of(option, sample.weights) for option in worths[:-1]]

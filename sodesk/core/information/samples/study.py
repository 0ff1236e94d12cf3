"""Trials that are for sale: their gain in expected utility, net of what is paid for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sodesk.core.cache import cached_property
from sodesk.core.graph.problem import Problem, roughened
from sodesk.core.information.perfect import evppi
from sodesk.core.information.samples.curve import sample_curve
from sodesk.core.information.samples.evsi import evsi
from sodesk.core.numbers import Estimate
from sodesk.core.progress import checkpoint
from sodesk.core.worlds.problem import AmountProblem

_CURVE_SIZES = 100
"""So many of the smallest sizes are computed in one go, where `sample_curve` can."""
_SLOW_COST = 1000
"""A belief whose predictions cost more steps of the fold than this is slow."""


class Study:
    """Trials of some beliefs, to be paid for before the root. Sums of money are for one decision.

    `after_paying` gives the problem with a sum taken from the start. It is None where there is no utility, so that a
    payment is simply subtracted.
    """

    def __init__(
        self, problem: Problem, names: Sequence[str], after_paying: Callable[[float], Problem] | None = None
    ) -> None:
        self.problem = problem
        self.names = tuple(names)
        self.after_paying = after_paying
        self._nets: dict[tuple[int | None, float, bool], Estimate] = {}
        """By the arguments of `net`."""

    @property
    def is_slow(self) -> bool:
        if isinstance(self.problem, AmountProblem):
            return True
        return any(self.problem.beliefs[name].cost > _SLOW_COST for name in self.names)

    @cached_property
    def _curve(self) -> list[float]:
        if len(self.names) > 1 or isinstance(self.problem, AmountProblem):
            return []
        curve = sample_curve(self.problem, self.names[0], _CURVE_SIZES)
        return [] if curve is None else curve.tolist()

    def net(self, trials: int | None, paid: float = 0.0, rough: bool = True) -> Estimate:
        """E[utility, having paid so much and seen so many trials of each belief] - today's expected utility.

        No number of trials, None, stands for the true probabilities, which are worth at least as much as any.
        """
        if paid and self.after_paying is None:
            gain = self.net(trials, 0.0, rough)
            return replace(gain, value=gain.value - paid)
        if not rough:
            rough_net = self.net(trials, paid)
            if not rough_net.sampled:
                return rough_net
        key = trials, paid, rough
        if key not in self._nets:
            self._nets[key] = self._computed_net(trials, paid, rough)
        return self._nets[key]

    def _computed_net(self, trials: int | None, paid: float, rough: bool) -> Estimate:
        checkpoint()
        if trials and not paid and trials <= len(self._curve):
            return Estimate(self._curve[trials - 1])
        problem = self.after_paying(paid) if paid and self.after_paying else self.problem
        loss = self.problem.value - problem.value
        if rough:
            problem = roughened(problem)
        gain = evppi(problem, self.names).gain if trials is None else evsi(problem, self.names, trials)
        return replace(gain, value=gain.value - loss)

"""How may each option of a tree turn out?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs.shifts import MEAN_SCALE, SCRAMBLES
from sodesk.core.cache import by_identity, cached_property
from sodesk.core.graph import risk
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.risk import Profile, Variants
from sodesk.core.graph.sampled import error_of_total
from sodesk.core.numbers import mean_of
from sodesk.core.progress import report
from sodesk.core.worlds import risk as with_amounts
from sodesk.core.worlds.problem import AmountProblem
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.edits import below

_ORDERS = ("always", "first order", "second order")
"""The kinds of dominance, the strongest first."""
_TAIL = 0.025
_THIN_TAIL = 0.02
"""Of two profiles together. A tail with less probability has only a few points in each replicate."""


class Dominance(NamedTuple):
    winner: int
    loser: int
    order: str
    """One of `_ORDERS`."""


class Summary(NamedTuple):
    """Of an option's final totals."""

    mean: float
    standard_deviation: float
    lowest: float
    highest: float
    """Of a sampled profile, whose tails have no end, these two are the ends of its central 95%."""


class Risks:
    """The risk profile of each option, under the best policy. A tree that begins with chance has just one."""

    def __init__(self, tree: CompiledTree) -> None:
        self.tree = tree
        self.labels = tree.labels if tree.decides else [tree.name]
        self.is_sampled = tree.uncertainty is not None
        if isinstance(tree.problem, AmountProblem):
            self.profiles = [whole for (whole,) in with_amounts.profiles(tree.problem)]
        else:
            self.profiles = risk.profiles(tree.problem, tree.layout.unfolded.position)

    @property
    def summaries(self) -> list[Summary]:
        if not self.is_sampled:
            return [_summary(profile) for profile in self.profiles]
        summaries = [
            _summary(profile)._replace(lowest=quantile(profile, _TAIL), highest=quantile(profile, 1 - _TAIL))
            for profile in self.profiles
        ]
        if self.tree.layout.utility:
            return summaries
        means = self.tree.layout.sense * np.array(self.expected_utilities) + 0.0  # the fold's are more exact
        return [each._replace(mean=mean) for each, mean in zip(summaries, means.tolist(), strict=True)]

    @cached_property
    def errors(self) -> list[float]:
        """By option, what sampled beliefs may leave in its mean or its standard deviation."""
        problem = self.tree.problem
        if not problem.has_sampling_errors:
            return [0.0] * len(self.labels)
        if isinstance(problem, AmountProblem) and self.tree.layout.utility is None:
            return [problem.sampled_belief_error.error] * len(self.labels)
        beliefs = self.tree.uncertainty.beliefs if self.tree.uncertainty else self.tree.beliefs
        chances = np.unique(problem.graph.layer[problem.graph.kind == Kind.AVERAGE])
        drawn = [each.belief for each in beliefs.values()]
        return [error_of_total(drawn, len(chances), each.standard_deviation) for each in self.summaries]

    @property
    def expected_utilities(self) -> list[float]:
        problem = self.tree.problem
        return list(problem.options) if self.tree.decides else [problem.value]

    @property
    def certainty_equivalents(self) -> list[float | None]:
        """As final totals, for a tree with a utility. None where no one total is as good."""
        layout = self.tree.layout
        assert layout.utility
        standing = layout.utility.catastrophe.arrive(layout.start)
        return [
            layout.utility.certainty_equivalent(worth, standing, ends[0], ends[-1])
            for worth, (ends, _) in zip(self.expected_utilities, self.profiles, strict=True)
        ]

    def _as_gains(self, profiles: Sequence[Profile]) -> Sequence[Profile]:
        """So that higher is better."""
        if self.tree.layout.sense > 0:
            return profiles
        return [Profile(-ends[::-1], probabilities[::-1]) for ends, probabilities in profiles]

    @cached_property
    def _by_scramble(self) -> list[Sequence[Profile]]:
        """By [option, scramble], as gains."""
        problem = self.tree.problem
        if isinstance(problem, AmountProblem):
            return list(map(self._as_gains, with_amounts.profiles(problem, SCRAMBLES)))
        position = self.tree.layout.unfolded.position
        shifted = (risk.profiles(problem, position, scramble) for scramble in range(SCRAMBLES))
        return list(map(self._as_gains, zip(*shifted, strict=True)))

    def _variants(self, winner: int, loser: int) -> Variants:
        pairs = list(zip(self._by_scramble[winner], self._by_scramble[loser], strict=True))
        return Variants(pairs, MEAN_SCALE, _THIN_TAIL) if self.is_sampled else Variants(pairs)

    def dominated(self) -> Iterator[Dominance]:
        """For each option that another dominates, the strongest way that any error of sampling leaves sure."""
        profiles = self._as_gains(self.profiles)
        for loser, profile in enumerate(profiles):
            report(loser / len(profiles))
            found = []
            for winner, other in enumerate(profiles):
                order = risk.dominance(other, profile) if winner != loser else None
                if order and order != _ORDERS[0] and (self.is_sampled or self.tree.problem.is_sampled):
                    order = risk.dominance(other, profile, self._variants(winner, loser))
                if order:
                    found.append(Dominance(winner, loser, order))
                if order == _ORDERS[0]:
                    break
            if found:
                yield min(found, key=lambda each: _ORDERS.index(each.order))

    def chooses_again(self, option: int) -> bool:
        """Whether a decision follows the option."""
        nodes = self.tree.model.nodes
        first = nodes[self.tree.model.root].branches[option].to
        return any(nodes[key].decision for key in below(nodes, [first]))

    @property
    def reaches_a_decision(self) -> bool:
        """Whether the best policy may come to one."""
        problem = self.tree.problem
        reached = problem.graph.reach(problem.shares(problem.policy)) > 0
        return bool((problem.graph.kind[reached] == Kind.DECIDE).any())


def quantile(profile: Profile, level: float) -> float:
    """The lowest end that has at least this probability at or below it."""
    return float(profile.ends[np.searchsorted(np.cumsum(profile.probabilities)[:-1], level)])


def _summary(profile: Profile) -> Summary:
    ends, probabilities = profile
    mean = mean_of(ends, probabilities)
    deviation = float(np.sqrt((ends - mean) ** 2 @ probabilities)) if len(ends) > 1 else 0.0
    return Summary(mean, deviation, ends[0], ends[-1])


risks_of = by_identity(4)(Risks)

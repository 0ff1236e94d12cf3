"""A decision problem whose first draw has been made, but is only known to lie among some of its outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Component
from sodesk.core.beliefs.sampling import Worlds
from sodesk.core.cache import cached_property
from sodesk.core.graph.problem import Problem, Update
from sodesk.core.numbers import Flags, Floats, Ints


def given_one_of(prior: Belief, possible: Flags) -> Belief:
    """The posterior after one draw that fell in the set S: the mixture of q(p | o), weighted by P(o | S).

    `possible` marks S, by outcome. Each of those outcomes must have a probability above 0.
    """
    weights: dict[Component, float] = {}
    for outcome in np.flatnonzero(possible):
        posterior = prior.updated(np.eye(prior.size)[outcome])
        for component, weight in zip(posterior.components, posterior.weights.tolist(), strict=True):
            # A known probability is the same component after any outcome.
            weights[component] = weights.get(component, 0.0) + weight * float(prior.mean[outcome])
    return Belief.of(list(weights), prior.size, list(weights.values()))


@dataclass(frozen=True, eq=False)
class PartialDrawProblem(Problem):
    """Every path begins with the same draw of the belief `drawn`, which is known to have fallen in a set S.

    With true probabilities p, that draw is o with probability p[o] / p(S). Once it is seen, S says nothing more,
    so later draws are predicted from the prior and the path. `beliefs` holds the posterior given S, from which
    true probabilities and further samples come.
    """

    drawn: str = field(kw_only=True)
    prior: Belief = field(kw_only=True)
    possible: Flags = field(kw_only=True)
    """By outcome: it is in S."""

    def is_linear_in(self, name: str) -> bool:
        """p[o] / p(S) is not linear in p."""
        return name != self.drawn

    def _restricted(self, probabilities: Floats) -> Floats:
        """Condition the first draw on S. Both arrays are by [earlier draws, outcome, world], and row 0 has no draws."""
        rows = len(self.graph.draws[self.drawn].seen)
        restricted = np.broadcast_to(probabilities, (rows, *probabilities.shape[1:])).copy()
        first = restricted[0] * self.possible[:, None]
        # A world that rules out all of S has no weight, but its figures must still be numbers.
        first[:, first.sum(axis=0) == 0] = self.possible[:, None]
        restricted[0] = first / first.sum(axis=0)
        return restricted

    def _given_report(self, probabilities: Floats) -> Floats:
        """The same for all of the graph's, by [row, world]."""
        draws = self.graph.draws[self.drawn]
        own = self._restricted(probabilities[draws.rows].reshape(*draws.seen.shape, -1))
        given = probabilities.copy()
        given[draws.rows] = own.reshape(draws.seen.size, -1)
        return given

    @cached_property
    def _unreported(self) -> Problem:
        return Problem(self.graph, self.fixed, {**self.beliefs, self.drawn: self.prior})

    @cached_property
    def probabilities(self) -> Floats:
        if self.kept:
            return self.kept[0]
        return self._given_report(self._unreported.probabilities[:, None])[:, 0]

    @cached_property
    def probability_shifts(self) -> Floats:
        today = self._unreported.probabilities[:, None]
        return self._given_report(today + self._unreported.probability_shifts) - self._given_report(today)

    def options_in(self, worlds: Worlds, learn: Update, *, choose_again: bool) -> Floats:
        def learn_given_report(belief: Belief, seen: Floats, learned: Floats) -> Floats:
            if belief is self.beliefs[self.drawn]:
                return self._restricted(learn(self.prior, seen, learned))
            return learn(belief, seen, learned)

        return super().options_in(worlds, learn_given_report, choose_again=choose_again)

    def onward(self, children: Ints, rewards: Floats, seen: Mapping[str, Floats]) -> Problem:
        """Past the first draw, what remains is an ordinary problem."""
        rest = super().onward(children, rewards, seen)
        if self.drawn in seen:
            return replace(rest, beliefs={**rest.beliefs, self.drawn: self.prior.updated(seen[self.drawn])})
        return replace(self, graph=rest.graph, beliefs=rest.beliefs, kept=rest.kept)


def given_partial_draw(problem: Problem, drawn: str, possible: Flags) -> Problem:
    """The problem once its first draw, of the belief `drawn`, is known to be one of the `possible` outcomes."""
    prior = problem.beliefs[drawn]
    beliefs = {**problem.beliefs, drawn: given_one_of(prior, possible)}
    return PartialDrawProblem(
        problem.graph, problem.fixed, beliefs, drawn=drawn, prior=prior, possible=possible
    )

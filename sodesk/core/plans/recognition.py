"""Which goal is another agent pursuing, and what does it believe? Sections 1.1.4 and 1.10 of Myers (1992).

A hypothesis is a goal together with a candidate for the agent's beliefs. It takes an action a with the probability

    P(a | hypothesis) = exp(care Q(a, hypothesis)) / the sum of that over its possible moves,

where Q is the action's worth to one who has that goal alone and those beliefs, and will act at its best from then on.
Bayes' rule gives P(hypothesis | the actions watched). Their outcomes do not depend on it, so they say nothing about it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sodesk.core.beliefs.shifts import error_from
from sodesk.core.graph.graph import Graph
from sodesk.core.graph.problem import Problem
from sodesk.core.numbers import Floats, Ints, as_columns, is_best

_PROBABILITY_ROUNDING = 1e-10
"""As a share of a probability. The exponential magnifies the rounding in a worth by care * worth."""


class Recognition(NamedTuple):
    posteriors: Floats
    """By [actions watched, hypothesis], from none watched."""
    next_move: Floats
    """By move that is possible now, the probability that it comes next."""


def _goal_rewards(graph: Graph, collected: Floats) -> Floats:
    return np.where(graph.child[:, None] == 0, collected, graph.reward[:, None])


def goal_worth_error(problem: Problem, collected: Floats) -> float:
    """The most that sampled beliefs may leave in any of the `goal_worths`."""
    if not problem.is_sampled:
        return 0.0
    return max(
        float(error_from(problem.shifts_under(own)).max())
        for own in _goal_rewards(problem.graph, collected).T
    )


def goal_worths(problem: Problem, collected: Floats) -> Floats:
    """Q, by [edge, goal]. `collected`, by [edge, goal], is what each goal alone pays on each stopping edge."""
    graph = problem.graph
    rewards = _goal_rewards(graph, collected)
    probabilities = as_columns(problem.probabilities, rewards.shape[1])
    return np.asarray(rewards + graph.fold(probabilities, reward=rewards)[graph.child])


def recognise(
    graph: Graph, worths: Floats, weights: Floats, care: float, taken: Sequence[int], state: int
) -> Recognition:
    """`worths` is by [edge, hypothesis], and `weights` is the prior, up to a factor.

    `taken` has the edge of each action that was watched, and `state` is where they have led.
    """
    log_likelihoods = [np.log(weights)]
    for edge in taken:
        moves = graph.edges(graph.parent[edge])
        log_choices = scipy.special.log_softmax(care * worths[moves], axis=0)
        log_likelihoods.append(log_likelihoods[-1] + log_choices[edge - moves.start])
    posteriors = scipy.special.softmax(log_likelihoods, axis=1)
    choices = scipy.special.softmax(care * worths[graph.edges(state)], axis=0)
    return Recognition(posteriors, choices @ posteriors[-1])


def errors_of(probabilities: Floats, log_odds_error: float) -> Floats:
    """How far each probability moves if its log odds are off by so much."""
    if not log_odds_error:
        return np.zeros(len(probabilities))
    moved = scipy.special.logit(probabilities.clip(0, 1)) + np.array([[-log_odds_error], [log_odds_error]])
    return np.asarray(np.abs(scipy.special.expit(moved) - probabilities).max(axis=0))


def most_likely(probabilities: Floats, log_odds_error: float = 0.0) -> Ints:
    """The places of the highest of a recognition's probabilities, and of all that cannot be told from it."""
    errors = _PROBABILITY_ROUNDING * probabilities + errors_of(probabilities, log_odds_error)
    return np.flatnonzero(is_best(probabilities, errors))

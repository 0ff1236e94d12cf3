"""What sampled beliefs leave in the tree of a hidden start, whose numbers Bayes' rule has settled beforehand."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from sodesk.core.beliefs.shifts import SCRAMBLES
from sodesk.core.graph.graph import Graph
from sodesk.core.graph.sampled import FixedShifts
from sodesk.core.numbers import Floats
from sodesk.core.plans.hidden.knowledge import Sight
from sodesk.core.plans.hidden.policy import HiddenMoment, HiddenPolicy
from sodesk.core.progress import checkpoint


def _probability_shifts(sights: Sequence[Sight]) -> Floats:
    """By [sight, scramble]. A sight's weight is the sum of its possibilities', and the weights are normalised."""
    probabilities = np.array([[sight.probability] for sight in sights])
    of_weights = probabilities * [
        sum((each.probability * each.shifts for each in sight.knowledge.possibilities), np.zeros(SCRAMBLES))
        for sight in sights
    ]
    return np.asarray(of_weights - probabilities * of_weights.sum(axis=0))


def _payoff_shifts(sight: Sight) -> Floats:
    return sight.knowledge.shifts_of(attrgetter("payoff"))


def fixed_shifts(policy: HiddenPolicy, graph: Graph, moments: Sequence[HiddenMoment]) -> FixedShifts:
    """For the graph of `policy.nodes()`, whose keys are the `moments`."""
    collected = policy.observer.domain.collected
    probabilities = np.zeros((graph.rows, SCRAMBLES))
    rewards = np.zeros((len(graph.child), SCRAMBLES))
    for state in range(1, len(graph.kind)):
        checkpoint()
        moment = moments[graph.source[state]]
        edges = graph.edges(state)
        attempts = policy.attempts[moment._replace(action=None)]
        if moment.action:
            (sights,) = (each.sights for each in attempts if each.action.name == moment.action)
            probabilities[graph.row[edges]] = _probability_shifts(sights)
            rewards[edges] = list(map(_payoff_shifts, sights))
            continue
        if policy.may_stop(moment):
            rewards[edges.start] = moment.knowledge.shifts_of(lambda each: collected(each.situation))
        for edge, attempt in enumerate(attempts, edges.stop - len(attempts)):
            if attempt.action.labels == [""]:
                rewards[edge] = _payoff_shifts(attempt.sights[0])
    return FixedShifts(probabilities, rewards)

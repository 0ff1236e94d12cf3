"""Compile the candidates for what another agent believes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.beliefs.belief import Belief
from sodesk.core.beliefs.components import Dirichlet, PointMass
from sodesk.scenario import models
from sodesk.scenario.beliefs.compile import CompiledBelief, by_outcome, check_probabilities
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.variables.formulas import Variables


class Candidate(NamedTuple):
    label: str
    weight: float
    beliefs: dict[str, Belief]
    """Those in which it differs from oneself."""


def compile_candidates(
    opinions: Sequence[models.Opinion],
    beliefs: Mapping[str, CompiledBelief],
    variables: Variables,
    path: Path,
) -> list[Candidate]:
    """Opinions with one label make one candidate, whose weight is that of the first."""
    candidates: dict[str, Candidate] = {}
    for i, opinion in enumerate(opinions):
        at = (*path, i)
        opinion.check_keys(at)
        if not opinion.label:
            raise Fault(at, 'it needs its "label"')
        weight = variables.number(opinion.weight, (*at, "weight"))
        if weight <= 0:
            raise Fault((*at, "weight"), "a candidate's weight must be above 0")
        candidate = candidates.setdefault(opinion.label, Candidate(opinion.label, weight, {}))
        if opinion.belief is None:
            if opinion.probabilities:
                raise Fault(at, "it needs the belief whose probabilities these are")
        elif opinion.belief not in beliefs:
            raise Fault((*at, "belief"), unknown("belief of this plan", opinion.belief, beliefs))
        elif opinion.belief in candidate.beliefs:
            raise Fault(at, f"{quote(opinion.label)} already has probabilities for {quote(opinion.belief)}")
        else:
            size = len(beliefs[opinion.belief].outcomes)
            candidate.beliefs[opinion.belief] = _belief_of(opinion, size, variables, at)
    if len(candidates) > limits.CANDIDATES:
        raise Fault(path, f"there are {len(candidates):,} candidates, and the most is {limits.CANDIDATES}")
    return list(candidates.values())


def _belief_of(opinion: models.Opinion, size: int, variables: Variables, path: Path) -> Belief:
    """Without `trials`, the agent takes its probabilities as certain."""
    at = (*path, "probabilities")
    probabilities = check_probabilities(by_outcome(opinion.probabilities, size, variables, at), at)
    if opinion.trials is None:
        return Belief.of([PointMass(probabilities)], size)
    trials = variables.number(opinion.trials, (*path, "trials"))
    if not 0 < trials <= limits.COUNT:
        raise Fault((*path, "trials"), f"the trials must be above 0, and at most {limits.COUNT:,}")
    return Belief.of([Dirichlet((trials * probabilities).clip(limits.SMALLEST_WEIGHT))], size)

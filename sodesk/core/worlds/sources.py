"""What is uncertain in a tree: its amounts and its beliefs' true probabilities, drawn from normal scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import scipy

from sodesk.core.amounts.amount import Amount
from sodesk.core.amounts.families import Beta
from sodesk.core.amounts.joint import JointAmounts
from sodesk.core.beliefs.belief import Belief
from sodesk.core.cache import by_value, cached_property
from sodesk.core.numbers import Floats
from sodesk.core.worlds.expressions import Expression
from sodesk.core.worlds.rules import LAST_SCORE

T = TypeVar("T")

_TABULATED_WEIGHTS = (0.05, 1e9)
"""A beta distribution with weights in this range is drawn as an amount is, which follows its tails furthest."""
_beta = by_value(256)(Beta)


def joined(groups: Iterable[frozenset[T]]) -> dict[T, frozenset[T]]:
    """For each member, all those that a chain of overlapping groups connects it with."""
    found: dict[T, frozenset[T]] = {}
    for group in groups:
        whole = group.union(*{found[member] for member in group if member in found})
        found.update(dict.fromkeys(whole, whole))
    return found


class Draw(NamedTuple):
    """Some sources in a batch of worlds. Arrays have the worlds' shape, after any first axis that is named here."""

    scores: Mapping[str, Floats]
    """By source, in the order of drawing: its independent normal scores, by [dimension]."""
    values: Mapping[str, Floats]
    """An amount's values, and a belief's true probabilities by [outcome]."""

    def with_last_axis(self) -> "Draw":
        """So that it broadcasts against further draws along a new axis."""
        return Draw(*({name: each[..., None] for name, each in part.items()} for part in self))


_NOTHING = Draw({}, {})


@dataclass(frozen=True, eq=False)
class Sources:
    amount_names: tuple[str, ...]
    joint: JointAmounts
    noises: Mapping[str, float]
    """For each amount that can be measured, the standard deviation of one measurement's error."""
    beliefs: Mapping[str, Belief]
    """Those that are not known."""
    variables: Mapping[str, Expression]
    """Those that studies list, each the probability that a trial of it succeeds."""

    @cached_property
    def amounts(self) -> dict[str, Amount]:
        return dict(zip(self.amount_names, self.joint.marginals, strict=True))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.beliefs, *self.amount_names)

    @cached_property
    def correlated(self) -> dict[str, frozenset[str]]:
        """For each source, itself and those that correlations connect it with."""
        correlated = (
            frozenset(self.amount_names[i] for i in np.flatnonzero(row)) for row in self.joint.correlation
        )
        alone = (frozenset([name]) for name in self.beliefs)
        return joined([*alone, *correlated])

    @cached_property
    def ties(self) -> dict[str, frozenset[str]]:
        """The same, with those that one of the studies would make correlated."""
        return joined([*self.correlated.values(), *(each.sources for each in self.variables.values())])

    def tied_to(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*(self.ties[name] for name in names))

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        wanted = set(names)
        return tuple(name for name in self.names if name in wanted)

    def behind(self, members: Iterable[str]) -> tuple[str, ...]:
        """The sources among a study's members, and those of its variables."""
        groups = (self.variables[name].sources if name in self.variables else [name] for name in members)
        return self.in_order(frozenset().union(*groups))

    def dimensions(self, names: Iterable[str]) -> int:
        return sum(self.beliefs[name].dimensions if name in self.beliefs else 1 for name in names)

    def draw(self, names: Sequence[str], scores: Floats, known: Draw = _NOTHING) -> Draw:
        """These sources from independent scores by [dimension, ...], together with those that are `known`."""
        cuts = np.cumsum([self.dimensions([name]) for name in names])
        all_scores = {**known.scores, **dict(zip(names, np.split(scores, cuts), strict=False))}
        values = dict(known.values)
        for name in names:
            if name in self.beliefs:
                values[name] = _probabilities(self.beliefs[name], all_scores[name])
            else:
                values[name] = self.amounts[name].at_scores(self._own_scores(name, all_scores))
        return Draw(all_scores, values)

    def _factor(self, amounts: Sequence[str]) -> Floats:
        return self.joint.only([self.amount_names.index(name) for name in amounts]).factor

    def _own_scores(self, name: str, independent: Mapping[str, Floats]) -> Floats:
        """An amount's row of Cholesky's factor, times the scores of those drawn before it and its own."""
        tied = [other for other in independent if other in self.correlated[name]]
        if len(tied) == 1:
            return np.asarray(independent[name][0])
        row = self._factor(tied)[tied.index(name)]
        # Its own share is 0 if the others determine it, but still gives the result its shape.
        shares = ((share, other) for share, other in zip(row, tied, strict=True) if share or other == name)
        return np.asarray(sum(share * independent[other][0] for share, other in shares))

    def holding(self, values: Mapping[str, Floats]) -> Draw:
        """The draw in which some amounts have these values by world, or some beliefs these by [outcome, world]."""
        scores = {
            name: np.zeros((self.dimensions([name]), 1, each.shape[-1]))
            for name, each in values.items()
            if name in self.beliefs
        }
        if amounts := [name for name in values if name in self.amounts]:
            own = np.array([self.amounts[name].scores_of(values[name]) for name in amounts])
            independent = np.linalg.pinv(self._factor(amounts)) @ own.clip(-LAST_SCORE, LAST_SCORE)
            scores.update(zip(amounts, independent[:, None, None], strict=True))
        return Draw(scores, {name: each[..., None, :] for name, each in values.items()})


def _probabilities(belief: Belief, scores: Floats) -> Floats:
    """By [outcome, ...], from scores by [dimension, ...]."""
    prior = belief.dirichlet
    lightest, heaviest = _TABULATED_WEIGHTS
    if prior and belief.size == 2 and lightest <= prior.weights.min() and prior.weights.max() <= heaviest:
        first = _beta(*prior.weights.tolist()).at_scores(scores[0])
        return np.array([first, 1 - first])
    uniform = scipy.special.ndtr(scores).reshape(len(scores), -1)
    return belief.draw(uniform).reshape(belief.size, *scores.shape[1:])

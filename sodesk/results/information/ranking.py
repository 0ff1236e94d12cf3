"""Every belief, amount, study and fixed event of a tree, ranked by what it is worth to find out about it."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Graph
from sodesk.core.graph.problem import Problem
from sodesk.core.information.amounts.foresight import is_one_event, of_uncertain_event
from sodesk.core.information.clairvoyance import of_first_draw, of_fixed_event
from sodesk.core.numbers import Estimate, Floats
from sodesk.core.progress import report
from sodesk.results.figures import NoFigure
from sodesk.results.information import gains, prices
from sodesk.results.information.gains import EVERYTHING
from sodesk.scenario.models import Tree
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.events.joint import Event, Events, events_of

EventNamer = Callable[[Tree, Events, Event], str]
"""Gives a fixed event its name. Any that read alike are then numbered."""

_MOST_ROWS = 40
"""Of beliefs, and of fixed events, that a ranking shows. All are valued."""
_INTERIM_SECONDS = 0.3
"""Between one unfinished ranking and the next."""
_ROUGH_SHARE = 0.2
"""The share of the progress bar that the rough figures take."""


class Worth(NamedTuple):
    """Of one piece of information."""

    amount: Estimate
    """The gain or, under a utility, its price if it has one."""
    in_utility: Estimate | None = None
    """The gain that such a price pays for."""


@dataclass(frozen=True)
class RankedSubject:
    name: str
    probabilities: Worth | None
    """Of knowing its true probabilities, or an amount's true value. None while that is being found, and for a fixed event."""
    outcome: Worth | None
    """Of knowing its outcome. None for an amount, and for several together."""
    is_fixed: bool = False
    has_amounts: bool = False
    """It is an amount, or has any among its members."""
    members: int = 1


class Ranking(NamedTuple):
    rows: list[RankedSubject]
    left_out: int
    """How many more were valued, and found to be worth no more than the last of their kind."""
    in_utility: bool
    """No price can be put on information, so the figures are gains in utility."""

    @property
    def has_amounts(self) -> bool:
        return any(row.has_amounts for row in self.rows)


class _NoPriceError(Exception):
    """Paying does no harm under the tree's utility."""


def _priced(price: Estimate | None, gain: Estimate) -> Worth:
    if price is None:
        raise _NoPriceError
    return Worth(price, gain)


@by_identity(4)
def _first_states(graph: Graph) -> dict[int, int]:
    """By the number of a node that is reached, one of its states."""
    sources, states = np.unique(graph.source, return_index=True)
    return dict(zip(sources.tolist(), states.tolist(), strict=True))


def _foreseeing_event(
    problem: Problem, given: Mapping[int, Floats], prior: Floats, constant: bool
) -> Estimate:
    """The gain from being told a fixed event's outcome.

    `given` has, by the number of each node that this changes, its probabilities by [branch, outcome].
    """
    graph = problem.graph
    states = _first_states(graph)
    reached = [node for node in given if node in states]
    if not reached:
        return Estimate(0.0)
    rows = np.concatenate([graph.row[graph.edges(states[node])] for node in reached])
    probabilities = np.vstack([given[node] for node in reached])
    return of_fixed_event(problem, rows, probabilities, prior, constant=constant)


def _foresights(tree: CompiledTree, constant: bool, name_event: EventNamer) -> dict[str, prices.Gain]:
    """By name, the gain from knowing how each belief's first draw, and each fixed event, will come out."""
    foresights: dict[str, prices.Gain] = {
        gains.subject_name(name): partial(of_first_draw, name=name, constant=constant)
        for name in tree.beliefs
        if tree.problem.graph.draws[name].seen.size
    }
    events = events_of(tree)
    reached = _first_states(tree.problem.graph)
    seen = Counter([*gains.beliefs_and_studies(tree), EVERYTHING])
    for event, by_node, prior in events.foresights():
        if not any(tree.layout.numbers[key] in reached for key in event.nodes):
            continue
        given = {tree.layout.numbers[key]: probabilities for key, probabilities in by_node.items()}
        gain: prices.Gain = partial(_foreseeing_event, given=given, prior=prior, constant=constant)
        if tree.uncertainty and any(map(tree.uncertainty.is_uncertain_event, by_node)):
            if not is_one_event(tree.amount_unfolding.tree, given):
                continue
            gain = cast(prices.Gain, partial(of_uncertain_event, given=given, constant=constant))
        name = name_event(tree.model, events, event)
        seen[name] += 1
        foresights[f"{name} ({seen[name]})" if seen[name] > 1 else name] = gain
    return foresights


def _amount(worth: Worth | None) -> float:
    return worth.amount.value if worth else 0.0


def _rank_of(row: RankedSubject) -> tuple[bool, float, float]:
    return row.name != EVERYTHING, -_amount(row.probabilities), -_amount(row.outcome)


class _Ranker:
    """Values the subjects one by one, and can rank them at any time."""

    def __init__(self, tree: CompiledTree, constant: float, name_event: EventNamer, priced: bool) -> None:
        self._tree = tree
        self._constant = constant
        self._priced = priced
        self._subjects = gains.knowable_subjects(tree)
        self._foresights = _foresights(tree, bool(constant), name_event)
        if not self._subjects and not self._foresights:
            raise NoFigure("nothing here is left to chance, so there is nothing to find out")
        self._outcome_gains: dict[str, Estimate] = {}
        self._outcomes: dict[str, Worth] = {}
        self._probabilities: dict[str, Worth] = {}
        self._due = time.monotonic() + _INTERIM_SECONDS

    def _worth_of_outcome(self, name: str) -> Worth | None:
        """A price takes a search, so it is found only for a row that is asked for."""
        if name not in self._outcome_gains:
            return None
        gain = self._outcome_gains[name]
        if not self._priced:
            return Worth(gain * self._constant if self._constant else gain)
        if name not in self._outcomes:
            self._outcomes[name] = _priced(prices.price_of(self._tree, gain, self._foresights[name]), gain)
        return self._outcomes[name]

    def _worth_of_probabilities(self, beliefs: tuple[str, ...], rough: bool) -> Worth:
        if self._constant:
            return Worth(gains.probability_wrong(self._tree, beliefs, rough=rough) * self._constant)
        gain = gains.gain(self._tree, beliefs, rough=rough)
        if self._priced:
            return _priced(prices.price(self._tree, beliefs, rough=rough), gain)
        return Worth(gain)

    def _so_far(self) -> Ranking:
        uncertain = [
            RankedSubject(
                name,
                self._probabilities.get(name),
                self._worth_of_outcome(name),
                has_amounts=bool(gains.amounts_among(self._tree, members)),
                members=len(members),
            )
            for name, members in self._subjects.items()
        ]
        events = [name for name in self._outcome_gains if name not in self._subjects]
        events.sort(key=lambda name: -self._outcome_gains[name].value)
        rows = sorted(uncertain, key=_rank_of)[:_MOST_ROWS]
        for name in events[:_MOST_ROWS]:
            rows.append(RankedSubject(name, None, self._worth_of_outcome(name), is_fixed=True))
        left_out = len(uncertain) + len(events) - len(rows)
        in_utility = self._tree.layout.utility is not None and not self._priced and not self._constant
        return Ranking(sorted(rows, key=_rank_of), left_out, in_utility)

    def _report(self, share: float, interim: Callable[[Ranking], object]) -> None:
        """With the ranking so far, if one is due."""
        if self._probabilities and time.monotonic() > self._due:
            report(share, interim(self._so_far()))
            self._due = time.monotonic() + _INTERIM_SECONDS
        else:
            report(share)

    def _value_subjects(self, rough: bool, interim: Callable[[Ranking], object]) -> None:
        """One pass. The full one, which comes second, repeats only the figures that were sampled."""
        start, length = (0.0, _ROUGH_SHARE) if rough else (_ROUGH_SHARE, 1 - _ROUGH_SHARE)
        for done, (name, beliefs) in enumerate(self._subjects.items()):
            if rough or self._probabilities[name].amount.sampled:
                self._report(start + length * done / len(self._subjects), interim)
                self._probabilities[name] = self._worth_of_probabilities(beliefs, rough)

    def _value_outcomes(self, interim: Callable[[Ranking], object]) -> None:
        for done, (name, foresight) in enumerate(self._foresights.items()):
            self._report(done / len(self._foresights), interim)
            self._outcome_gains[name] = foresight(self._tree.problem)

    def rank(self, interim: Callable[[Ranking], object]) -> Ranking:
        """Outcomes are quick, and come first. With amounts they come last, since each may value the whole tree again."""
        if not self._tree.uncertainty:
            self._value_outcomes(interim)
        self._value_subjects(True, interim)
        self._due = 0.0
        self._value_subjects(False, interim)
        if self._tree.uncertainty:
            self._value_outcomes(interim)
        return self._so_far()


def ranking(
    tree: CompiledTree,
    name_event: EventNamer,
    constant: float = 0.0,
    interim: Callable[[Ranking], object] = lambda _: None,
) -> Ranking:
    """Value every belief, study and event.

    With a `constant`, that is the gain whenever today's choice would turn out wrong. `interim` turns an unfinished
    ranking into what is reported to whoever waits.
    """
    if tree.layout.utility is not None and not constant:
        with suppress(_NoPriceError):
            return _Ranker(tree, constant, name_event, priced=True).rank(interim)
    return _Ranker(tree, constant, name_event, priced=False).rank(interim)

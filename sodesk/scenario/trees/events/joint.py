"""The events of a tree's fixed chance nodes, and what knowing one does to the probabilities of the rest.

An event is a node with its copies (see `copies`). It may also be described at nodes whose probabilities differ by
Bayes' rule, because something on the way to them tells of it: the textbook's tree of a test, or a cause before its effect.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sodesk.core.beliefs import bayes
from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.scenario.trees.copies import branch_order, copies_in, outcomes_of

_BY_HAND = 0.005
"""By which probabilities that were worked out by hand may disagree: half of the second decimal."""
_BY_HAND_SHARE = 0.05
"""The same as a share, so that rare events of 0.001 and 0.004 are not taken for one."""
_BY_HAND_LIKELIHOOD = 4 * _BY_HAND
"""The same for a likelihood that Bayes' rule gives from several such probabilities."""
_ROUNDING = 1e-9
"""Probabilities that differ by a smaller share than this are equal."""


@dataclass(frozen=True, eq=False)
class Event:
    labels: Sequence[str]
    """Its outcomes, as the first of its nodes has them."""
    nodes: Sequence[str]
    prior: Floats
    """By outcome, before anything is seen."""
    given: Mapping[str, Floats]
    """For its own nodes, and those that tell of it: P(branch | outcome), by [branch, outcome]."""
    on_arrival: Mapping[str, Floats]
    """For the same nodes, and any between them: P(outcome) on arriving there."""
    tests: Sequence[str] = field(default_factory=list)
    """The nodes that tell of it."""

    def probabilities_under(self, priors: Floats) -> Iterator[tuple[str, Floats]]:
        """Each node's probabilities by [branch, column], if the prior were each column of `priors`.

        The tests stay as accurate as they are: P(outcome) at a node is scaled by new prior / old prior.
        """
        for key, given in self.given.items():
            joint = given @ bayes.under_other_priors(self.on_arrival[key], self.prior, priors)
            yield key, bayes.conditional(joint) if self.tests else joint


class Foresight(NamedTuple):
    """What follows from being told an event's outcome before the root."""

    event: Event
    changed: Mapping[str, Floats]
    """For every node whose probabilities then change: those, by [branch, outcome]."""
    told: Floats
    """The probability of being told each outcome. Of a second test, these are not the probabilities that follow the first."""


def _differ(rows: Sequence[Floats] | Floats, share: float, most: float = 1.0) -> bool:
    """Whether some column's entries differ by more than this share of its largest, or by more than `most`."""
    return bool((np.ptp(rows, axis=0) > np.minimum(most, share * np.max(rows, axis=0))).any())


class Events:
    """Finds each event when it is first asked for."""

    def __init__(self, tree: CompiledTree) -> None:
        self._tree = tree
        self._nodes = tree.layout.nodes
        self._copies = copies_in(tree.model, tree.variables)
        self._position = {key: place for place, key in enumerate(self._nodes)}
        self._parents: dict[object, list[str]] = {}
        self._family: dict[str, list[str]] = {}
        """By fixed chance node, all that have its outcomes and its event's name."""
        self._found: dict[str, Event] = {}
        self._untested: set[str] = set()
        """The first node of each family that is known not to be one event."""
        self._sizes = Counter[frozenset[str]]()
        families: dict[object, list[str]] = {}
        for key, node in self._nodes.items():
            for child in node.children:
                self._parents.setdefault(child, []).append(key)
            if len(node.probabilities) > 1 and key in tree.model.nodes:
                outcomes = frozenset(outcomes_of(node.labels))
                self._sizes[outcomes] += 1
                self._family[key] = families.setdefault((outcomes, tree.model.nodes[key].event), [])
                self._family[key].append(key)

    def above(self, keys: Sequence[str]) -> list[str]:
        """These nodes and all that lead to them, each after those below it."""
        found = set(keys)
        queue = list(keys)
        for key in queue:
            new = set(self._parents.get(key, ())) - found
            found |= new
            queue += new
        return sorted(found, key=self._position.__getitem__, reverse=True)

    def _below(self, keys: Sequence[str]) -> set[object]:
        found: set[object] = {None, *keys}
        queue: list[object] = list(keys)
        for key in queue:
            new = set(self._nodes[key].children) - found
            found |= new
            queue += new
        return found

    def _branch_probabilities(self, key: str) -> Floats | None:
        """Of a chance node, if they are the same on every path: they are fixed, or a belief's first draw."""
        node = self._nodes[key]
        if node.belief is None:
            return None if node.kind == Kind.DECIDE else np.array(node.probabilities)
        if any(self._nodes[other].belief == node.belief for other in self.above([key])[1:]):
            return None
        return np.asarray(self._tree.beliefs[node.belief].belief.mean[list(node.outcomes)])

    def _own(self, key: str, labels: Sequence[str]) -> tuple[Floats, Floats]:
        """Of one of an event's own nodes: its entries in `given` and in `on_arrival`."""
        node = self._nodes[key]
        order = branch_order(node.labels, labels)
        return np.eye(len(order))[:, order], np.array(node.probabilities)[order]

    def of_copies(self, key: str) -> Event:
        """The node and its copies alone, whatever tells of them."""
        members = self._copies.of(key)
        labels = self._nodes[members[0]].labels
        given: dict[str, Floats] = {}
        on_arrival: dict[str, Floats] = {}
        for member in members:
            given[member], on_arrival[member] = self._own(member, labels)
        return Event(labels, members, on_arrival[members[0]], given, on_arrival)

    def _tested(self, members: list[str]) -> Event | None:
        """The members as one event, if no path meets two, no choice changes its probabilities, and some chance node does.

        From the members upwards, P(outcome) at a node is the sum over its branches of P(branch) P(outcome | branch).
        A node whose branches differ in that is a test, and Bayes' rule gives its P(branch | outcome).
        """
        labels = self._nodes[members[0]].labels
        own = set(members)
        given: dict[str, Floats] = {}
        on_arrival: dict[str, Floats] = {}
        tests: list[str] = []
        worked_out: set[object] = set()
        for key in self.above(members):
            children = self._nodes[key].children
            later = [on_arrival[child] for child in children if child in on_arrival]
            if key in own:
                if later:
                    return None
                given[key], on_arrival[key] = self._own(key, labels)
                continue
            on_arrival[key] = later[0]
            if not worked_out.isdisjoint(children):
                worked_out.add(key)
            if len(later) == 1 or not _differ(later, _ROUNDING):
                continue
            branches = self._branch_probabilities(key) if len(later) == len(children) else None
            if branches is not None:
                on_arrival[key] = branches @ later
                given[key] = bayes.likelihoods(branches, np.array(later))
                tests.append(key)
                worked_out.add(key)
            elif key not in worked_out or _differ(later, _BY_HAND_SHARE, _BY_HAND):
                return None
            else:  # what was typed is more exact than what was worked out from rounded figures
                typed = (on_arrival[c] for c in children if c in on_arrival and c not in worked_out)
                on_arrival[key] = next(typed, later[0])
        if not tests:
            return None
        return Event(labels, members, on_arrival[self._tree.model.root], given, on_arrival, tests)

    def at(self, key: str) -> Event:
        """The event of a chance node that has two fixed probabilities or more."""
        if key not in self._found:
            family = self._family[key]
            event = None
            if family[0] not in self._untested and len(family) > len(self._copies.of(key)):
                event = self._tested(family)
            if event is None:
                self._untested.add(family[0])
                event = self.of_copies(key)
            self._found.update(dict.fromkeys(event.nodes, event))
        return self._found[key]

    def __contains__(self, key: object) -> bool:
        return key in self._family

    def __iter__(self) -> Iterator[Event]:
        return iter(dict.fromkeys(map(self.at, self._family)))

    def count_alike(self, event: Event) -> int:
        """How many fixed chance nodes have its outcomes."""
        return self._sizes[frozenset(outcomes_of(event.labels))]

    def is_posterior(self, event: Event) -> bool:
        """Whether its tests are fixed and seen, as in the textbook's tree, so that Bayes' rule can turn them round."""
        tests = [self._nodes[key] for key in event.tests]
        return bool(tests) and not any(test.hidden or test.belief for test in tests)

    def has_untested_node(self, event: Event) -> bool:
        """Whether some path reaches it past no test. Its prior is then typed there, and the rest must agree with that."""
        tested = self._below(event.tests)
        return any(key not in tested for key in event.nodes)

    def _likelihood(self, told: Event, other: Event) -> Floats | None:
        """P(outcome of `told` | outcome of `other`), by [told, other], if the tree gives one wherever they meet."""
        found = []
        for key in set(other.tests).intersection(told.nodes):
            found.append(other.given[key][branch_order(self._nodes[key].labels, told.labels)])
        if 0 < len(found) < len(told.nodes) and set(told.tests).isdisjoint(other.nodes):
            return None
        for key in set(told.tests).intersection(other.nodes):
            node = self._nodes[key]
            order = branch_order(node.labels, other.labels)
            found.append(np.column_stack([told.on_arrival[str(node.children[place])] for place in order]))
        return found[0] if np.ptp(found, axis=0).max() <= _BY_HAND_LIKELIHOOD else None

    def foresights(self) -> Iterator[Foresight]:
        """For each event. To be told a test's result, or an effect, tells of its cause on every path."""
        events = list(self)
        related: dict[Event, dict[Event, None]] = {event: {} for event in events}
        for event in events:
            for key in filter(self.__contains__, event.tests):
                related[event][self.at(key)] = None
                related[self.at(key)][event] = None
        for event in events:
            changed: dict[str, Floats] = {}
            told = event.prior
            conditioned = self._below(event.nodes) if related[event] else set()
            for other in related[event]:
                likelihood = self._likelihood(event, other)
                if likelihood is None:
                    continue
                told = likelihood @ other.prior
                for key in other.given.keys() - conditioned:
                    changed[key] = bayes.given_report(other.given[key], other.on_arrival[key], likelihood)
            yield Foresight(event, {**changed, **event.given}, told)


events_of = by_identity(8)(Events)

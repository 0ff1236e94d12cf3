"""One event that a tree describes at several nodes, each with the odds that hold on its own path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sodesk.core.graph import Kind
from sodesk.core.numbers import Floats
from sodesk.scenario.trees import Layout

_ROUNDING = 0.005
"""By which probabilities that were worked out by hand may disagree."""


@dataclass(frozen=True, eq=False)
class Event:
    labels: Sequence[str]
    nodes: list[str]
    chances: dict[str, Floats]
    """Its odds as they stand at each node that leads to it."""

    @property
    def is_tested(self) -> bool:
        """Whether something on the way changes its odds."""
        return bool(np.ptp([*self.chances.values()], axis=0).max() > _ROUNDING)


def _event(layout: Layout, members: list[str]) -> Event | None:
    """They are one event if no path meets two, and no choice changes the odds."""
    labels, chances = layout.nodes[members[0]].labels, dict[str, Floats]()
    for key, node in reversed([*layout.nodes.items()]):
        later = [chances[child] for child in node.children if child in chances]
        if key in members:
            chances[key] = np.array([node.chances[node.labels.index(label)] for label in labels])
            if later:
                return None
        elif later and np.ptp(later, axis=0).max() <= _ROUNDING:
            chances[key] = later[0]
        elif later and node.kind != Kind.DECIDE and node.chances and len(later) == len(node.children):
            chances[key] = np.array(node.chances) @ later
        elif later:
            return None
    return Event(labels, members, chances)


def events_of(layout: Layout) -> Iterator[Event]:
    alike: dict[frozenset[str], list[str]] = {}
    for key, node in layout.nodes.items():
        alike.setdefault(frozenset(node.labels), []).append(key) if len(node.chances) > 1 else None
    groups = [members for members in alike.values() if 1 < len(members) <= 200][:10]
    return filter(None, (_event(layout, members) for members in groups))


def given(layout: Layout, event: Event) -> Iterator[tuple[str, Floats]]:
    """For each node whose odds depend on how the event comes out: those odds, by [branch, outcome]."""
    for key in event.chances:
        node = layout.nodes[key]
        if key in event.nodes:
            yield (
                key,
                np.array([[label == outcome for outcome in event.labels] for label in node.labels]) * 1.0,
            )
        elif node.chances and all(child in event.chances for child in node.children):
            joint = (
                np.array(node.chances)[:, None] * [event.chances[str(child)] for child in node.children]
                + 1e-300
            )
            yield key, joint / joint.sum(axis=0)


def given_test(layout: Layout, event: Event, test: str) -> Iterator[tuple[str, Floats]]:
    """The same, by [branch, result], for a test of the event. Other tests are independent of it, given the event."""
    odds, after = dict(given(layout, event)), {test}
    for key, node in layout.nodes.items():
        after.update(map(str, node.children)) if key in after else None
    yield test, np.eye(len(odds[test]))
    for key in (key for key in odds if key not in after):
        joint = (odds[key] * event.chances[key]) @ odds[test].T + 1e-300
        yield key, joint / joint.sum(axis=0)

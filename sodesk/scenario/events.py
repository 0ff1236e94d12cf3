"""One event that a tree describes at several nodes, each with the odds that hold on its own path."""

from collections.abc import Iterator, Mapping, Sequence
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
        elif later and node.kind != Kind.DECIDE and node.chances and len(later) == len(node.children):
            chances[key] = np.array(node.chances) @ later
        elif later and np.ptp(later, axis=0).max() <= _ROUNDING:
            chances[key] = later[0]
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


def _given_result(
    layout: Layout, event: Event, tests: Sequence[str], odds: Mapping[str, Floats]
) -> tuple[dict[str, Floats], Floats] | None:
    """The same, by [branch, result], for one test of the event; and the results' chances. None if they are not one test.

    Other tests are independent of it, given the event.
    """
    labels, after = layout.nodes[tests[0]].labels, set(tests)
    each = np.array([odds[key][[*map(layout.nodes[key].labels.index, labels)]] for key in tests])
    if np.ptp(each, axis=0).max() > 4 * _ROUNDING:
        return None
    for key, node in layout.nodes.items():
        after.update(map(str, node.children)) if key in after else None
    joints = {
        key: (own * event.chances[key]) @ each[0].T + 1e-300 for key, own in odds.items() if key not in after
    }
    return {key: joint / joint.sum(axis=0) for key, joint in joints.items()}, each[0] @ event.chances[
        layout.names[0]
    ]


def foreseeable(layout: Layout) -> Iterator[tuple[list[str], dict[str, Floats], Floats]]:
    """Events that several nodes describe, and then each other fixed node: the nodes, all the odds that change with
    the outcome, and the outcomes' chances. A test of such an event tells of it on every path.
    """
    order = {key: i for i, key in enumerate(layout.nodes)}
    events = {event: dict(given(layout, event)) for event in events_of(layout)}
    tested = {
        key: event
        for event in sorted(events, key=lambda event: order[event.nodes[-1]])
        for key, odds in events[event].items()
        if key not in event.nodes and np.ptp(odds, axis=1).max() > 1e-9
    }

    def widened(
        keys: list[str], odds: dict[str, Floats], chances: Floats
    ) -> tuple[list[str], dict[str, Floats], Floats]:
        event, *others = {tested.get(key) for key in keys}
        found = event and not others and _given_result(layout, event, keys, events[event])
        return (keys, {**found[0], **odds}, found[1]) if found else (keys, odds, chances)

    for event, odds in events.items():
        yield widened(event.nodes, odds, event.chances[layout.names[0]])
    told = {key for event in events if event.is_tested for key in event.nodes}
    for key, node in layout.nodes.items():
        if len(node.chances) > 1 and key not in told:
            yield widened([key], {key: np.eye(len(node.chances))}, np.array(node.chances))

"""Actions over situations (section 4 of Myers 1992), laid out as the nodes of a tree.

A set of facts is a number with a bit for each. A situation holds only those that were given or added.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.unfold import Node
from sodesk.core.progress import checkpoint

STOP = "stop"


class Effect(NamedTuple):
    label: str
    add: int
    remove: int
    value: float

    def on(self, situation: int) -> int:
        return situation & ~self.remove | self.add


class Action(NamedTuple):
    name: str
    needs: int
    unless: int
    cost: float
    belief: str | None
    effects: Sequence[Effect]
    """One for each of the belief's outcomes, or else just one."""

    def ending(self, effect: Effect) -> str:
        return f"{self.name}: {effect.label}" if effect.label else self.name


class Moment(NamedTuple):
    """A node's key: a situation after so many actions and, for chance, the action that is under way."""

    step: int
    situation: int
    action: str | None = None


class HorizonError(Exception):
    """There are too many situations after the number of actions that is its argument."""


@dataclass(frozen=True, eq=False)
class Domain:
    actions: dict[str, Action]
    rules: Sequence[tuple[int, int]]
    """What each needs, and what it gives."""
    goals: Sequence[tuple[int, float]]
    _closed: dict[int, int] = field(default_factory=dict)

    def facts(self, situation: int) -> int:
        """With those that are derived."""
        if situation not in self._closed:
            facts, before = situation, -1
            while facts != before:
                before = facts
                for needs, gives in self.rules:
                    facts |= gives if facts & needs == needs else 0
            self._closed[situation] = facts
        return self._closed[situation]

    def holds(self, situation: int, wanted: int) -> bool:
        return self.facts(situation) & wanted == wanted

    def possible(self, situation: int) -> list[Action]:
        facts = self.facts(situation)
        return [
            each
            for each in self.actions.values()
            if facts & each.needs == each.needs and not facts & each.unless
        ]

    def can_gain(self, situation: int) -> bool:
        """False if no sequence of actions, however long, could do better than stopping here."""
        if any(effect.value > action.cost for action in self.actions.values() for effect in action.effects):
            return True
        return any(value < 0 if self.holds(situation, wanted) else value > 0 for wanted, value in self.goals)

    def nodes(self, start: int, horizon: int, started: str | None = None) -> dict[Moment, Node]:
        """Each before those that follow it. Stopping comes first, so that it wins a tie.

        An action that has been `started` is the only first move.
        """
        nodes, level = dict[Moment, Node](), {start: None}
        for step in range(horizon + 1):
            checkpoint()
            following: dict[int, None] = {}
            for situation in level:
                if started and step == 0:
                    nodes.update(self._nodes_at(0, start, [self.actions[started]], following, may_stop=False))
                else:
                    actions = self.possible(situation) if step < horizon else []
                    nodes.update(self._nodes_at(step, situation, actions, following))
                if len(nodes) + len(following) > limits.STATES:
                    raise HorizonError(step)
            level = following
        return nodes

    def _nodes_at(
        self,
        step: int,
        situation: int,
        actions: list[Action],
        following: dict[int, None],
        may_stop: bool = True,
    ) -> Iterator[tuple[Moment, Node]]:
        def after(effect: Effect) -> Moment:
            following[reached := effect.on(situation)] = None
            return Moment(step + 1, reached)

        children = [
            Moment(step, situation, each.name) if each.belief else after(each.effects[0]) for each in actions
        ]
        values = [-each.cost + (0 if each.belief else each.effects[0].value) or None for each in actions]
        labels = [each.name for each in actions]
        if may_stop:
            collected = sum(value for wanted, value in self.goals if self.holds(situation, wanted))
            choice = Node(Kind.DECIDE, [None, *children], [collected or None, *values], [STOP, *labels])
        else:
            choice = Node(Kind.DECIDE, children, values, labels)
        yield Moment(step, situation), choice
        for key, action in zip(children, actions, strict=True):
            if action.belief:
                outcomes, _, _, worths = zip(*action.effects, strict=True)
                yield (
                    key,
                    Node(
                        Kind.AVERAGE,
                        [*map(after, action.effects)],
                        [worth or None for worth in worths],
                        outcomes,
                        (),
                        action.belief,
                        range(len(outcomes)),
                    ),
                )

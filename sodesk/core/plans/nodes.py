"""A planning problem laid out as the nodes of a decision tree, so that the one fold solves it.

There is a decision for each situation that can be reached after each number of actions. Its branches are stopping and
the possible actions. An action that draws from a belief leads to a chance node, with a branch for each outcome.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.plans.domain import STOP, Action, Domain, Effect
from sodesk.core.progress import checkpoint


class Moment(NamedTuple):
    """A node's key: a situation after so many actions and, for a chance node, the action that is under way."""

    step: int
    situation: int
    action: str | None = None

    def probability(self, domain: Domain, wanted: int) -> float:
        """That all of these facts hold: 0 or 1."""
        return float(domain.holds(self.situation, wanted))


class HorizonError(Exception):
    """There are too many situations."""

    def __init__(self, fitting_steps: int) -> None:
        super().__init__(fitting_steps)
        self.fitting_steps = fitting_steps


def plan_nodes(domain: Domain, start: int, horizon: int, started: str | None = None) -> dict[Moment, Node]:
    """Each node comes before those that follow it. An action that has been `started` is the only first move."""
    nodes: dict[Moment, Node] = {}
    situations = [start]
    for step in range(horizon + 1):
        layer = _Layer(step, nodes)
        for situation in situations:
            checkpoint()
            if started and step == 0:
                layer.add(situation, [domain.action_in(situation, started)], collected=None)
            else:
                actions = domain.possible(situation) if step < horizon else []
                layer.add(situation, actions, domain.collected(situation))
            if len(nodes) + len(layer.chance_nodes) + len(layer.following) > limits.STATES:
                raise HorizonError(step)
        nodes.update(layer.chance_nodes)
        situations = list(layer.following)
    return nodes


class _Layer:
    """Adds the decisions of one step to `nodes`, and notes the situations to which they lead."""

    def __init__(self, step: int, nodes: dict[Moment, Node]) -> None:
        self._step = step
        self._nodes = nodes
        self.chance_nodes: dict[Moment, Node] = {}
        """They go after all the step's decisions, so that each kind is one wave to unfold."""
        self.following: dict[int, Moment] = {}
        """By situation, in the order in which they are met."""

    def _after(self, situation: int, effect: Effect) -> Moment:
        reached = effect.on(situation)
        if reached not in self.following:
            self.following[reached] = Moment(self._step + 1, reached)
        return self.following[reached]

    def add(self, situation: int, actions: Sequence[Action], collected: float | None) -> None:
        """A decision, and the chance nodes of its actions. `collected` is what stopping gives, or None if one may not.

        Stopping is the first branch, so that it wins a tie. A value of 0 is written as None, which is not drawn.
        """
        children: list[Moment | None] = []
        values: list[float | None] = []
        labels: list[str] = []
        if collected is not None:
            children.append(None)
            values.append(collected or None)
            labels.append(STOP)
        uncertain = []
        for action in actions:
            if action.belief:
                child = Moment(self._step, situation, action.name)
                value = -action.cost
                uncertain.append((child, action))
            else:
                child = self._after(situation, action.effects[0])
                value = action.effects[0].value - action.cost
            children.append(child)
            values.append(value or None)
            labels.append(action.name)
        self._nodes[Moment(self._step, situation)] = Node(Kind.DECIDE, children, values, labels)
        for moment, action in uncertain:
            self.chance_nodes[moment] = self._chance_node(situation, action)

    def _chance_node(self, situation: int, action: Action) -> Node:
        effects = action.effects
        return Node(
            Kind.AVERAGE,
            children=[self._after(situation, effect) for effect in effects],
            values=[effect.value or None for effect in effects],
            labels=[effect.label for effect in effects],
            belief=action.belief,
            outcomes=range(len(effects)),
        )

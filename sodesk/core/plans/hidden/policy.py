"""The best plan under a hidden start, laid out as a tree whose probabilities are those given what has been seen.

The first decision has all its moves. Each later one has only the best, so the tree is small even where the search was not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.numbers import Floats
from sodesk.core.plans.domain import STOP, Action, Domain
from sodesk.core.plans.hidden.knowledge import NO_REPORT, Knowledge, Observer, Report, Sight
from sodesk.core.plans.hidden.solver import STOPS, solve
from sodesk.core.plans.nodes import HorizonError
from sodesk.core.progress import checkpoint


class HiddenMoment(NamedTuple):
    """A node's key, like `Moment`, with knowledge in place of a situation."""

    step: int
    knowledge: Knowledge
    action: str | None = None

    def probability(self, domain: Domain, wanted: int) -> float:
        """That all of these facts hold. It is exactly 1 if they must."""
        return self.knowledge.probability(lambda each: domain.holds(each.situation, wanted))

    def shifts(self, domain: Domain, wanted: int) -> Floats:
        """What sampled beliefs leave in that, by scramble."""
        return self.knowledge.shifts_of(lambda each: domain.holds(each.situation, wanted))


class Position(NamedTuple):
    """Where a plan stands."""

    knowledge: Knowledge
    steps: int
    """The actions that are left, with any that is under way."""
    started: Action | None = None
    report: Report = NO_REPORT
    """Of the facts after the action under way."""


class Attempt(NamedTuple):
    """An action, each way that it may be seen to end, and the decision that follows each."""

    action: Action
    sights: Sequence[Sight]
    children: Sequence[HiddenMoment]


def weights_of(sights: Sequence[Sight]) -> list[Floats]:
    """For each sight, the joint probability of it and of each of its possibilities, by [possibility, one world]."""
    return [
        sight.probability * np.array([[each.probability] for each in sight.knowledge.possibilities])
        for sight in sights
    ]


class HiddenPolicy:
    """Raises HorizonError."""

    def __init__(self, observer: Observer, position: Position) -> None:
        self.observer = observer
        self.position = position
        self.root = HiddenMoment(0, position.knowledge)
        self.attempts: dict[HiddenMoment, list[Attempt]] = {self.root: []}
        """By decision, each before those that follow it. One that stops has none."""
        actions = [position.started] if position.started else observer.allowed(position.knowledge)
        first = [
            (action, observer.sights(position.knowledge, action, position.report))
            for action in (actions if position.steps else [])
        ]
        self.work = 0
        """Of the search, as `Solution.work`."""
        if first:
            self._follow(first)

    def _follow(self, first: Sequence[tuple[Action, list[Sight]]]) -> None:
        sights = [sight for _, own in first for sight in own]
        roots = [sight.knowledge for sight in sights]
        try:
            solution = solve(self.observer, roots, self.position.steps - 1, weights_of(sights))
        except HorizonError as error:
            raise HorizonError(error.fitting_steps + 1) from None
        self.work = solution.work
        for action, own in first:
            self.attempts[self.root].append(
                Attempt(action, own, [HiddenMoment(1, each.knowledge) for each in own])
            )
        actions = list(self.observer.domain.actions.values())
        waiting = {state: HiddenMoment(1, knowledge) for state, knowledge in enumerate(roots)}
        ended = []
        possibilities = 0
        for layer, choices in enumerate(solution.choices):
            following: dict[int, HiddenMoment] = {}
            for state, moment in waiting.items():
                checkpoint()
                if choices[state] == STOPS:
                    ended.append(moment)
                    continue
                action = actions[choices[state]]
                own = self.observer.sights(moment.knowledge, action)
                children = []
                for sight in own:
                    child = HiddenMoment(moment.step + 1, sight.knowledge)
                    target = solution.following(layer, state, sight.label)
                    if target is None:
                        ended.append(child)
                    else:
                        child = following.setdefault(target, child)
                    children.append(child)
                    possibilities += len(sight.knowledge.possibilities)
                self.attempts[moment] = [Attempt(action, own, children)]
                if possibilities > limits.PLANNED_POSSIBILITIES:
                    raise HorizonError(moment.step)
            waiting = following
        self.attempts.update({moment: [] for moment in (*ended, *waiting.values())})

    def may_stop(self, moment: HiddenMoment) -> bool:
        """Whether stopping is one of the decision's branches."""
        return not self.position.started if moment is self.root else not self.attempts[moment]

    def nodes(self) -> dict[HiddenMoment, Node]:
        """As `plan_nodes` gives them."""
        nodes: dict[HiddenMoment, Node] = {}
        for moment, attempts in self.attempts.items():
            checkpoint()
            children: list[HiddenMoment | None] = []
            values: list[float | None] = []
            labels: list[str] = []
            nodes[moment] = Node(Kind.DECIDE, children, values, labels)
            if self.may_stop(moment):
                collected = self.observer.domain.collected
                possibilities = moment.knowledge.possibilities
                children.append(None)
                values.append(
                    sum(each.probability * collected(each.situation) for each in possibilities) or None
                )
                labels.append(STOP)
            for action, sights, following in attempts:
                labels.append(action.name)
                if action.labels == [""]:
                    children.append(following[0])
                    values.append(sights[0].payoff - action.cost or None)
                    continue
                under_way = moment._replace(action=action.name)
                children.append(under_way)
                values.append(-action.cost or None)
                nodes[under_way] = Node(
                    Kind.AVERAGE,
                    following,
                    values=[sight.payoff or None for sight in sights],
                    labels=[sight.label for sight in sights],
                    probabilities=[sight.probability for sight in sights],
                )
        return nodes

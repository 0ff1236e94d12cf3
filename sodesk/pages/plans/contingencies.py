"""A plan as the nodes that are drawn: its past, and then each way that it can go."""

import numpy as np

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Kind
from sodesk.core.graph.shape import Node
from sodesk.core.plans.endings import AnyMoment
from sodesk.drawing.trees.amounts import Amounts
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.charts.trees import DrawnTree, DrawnTreeSettings, fitting_depth
from sodesk.results.plans.plan import PlanAnalysis
from sodesk.units import Unit

_END = 0
"""The graph's state at the end of every path."""


def unit_of(analysis: PlanAnalysis) -> Unit:
    """For what the first moves are worth, within the error of sampled beliefs."""
    return Unit(analysis.plan.model.unit, analysis.problem.option_sampling_error)


class Contingencies:
    """A `TreeSource`. A node's state is one of the graph's or, in the past, minus the number of steps until now.

    Only the policy's choice is drawn at a decision, mostly as the `then` of the branch that leads to it.
    With `rivals`, the first decision shows all its moves. With `first_order`, it is the first-order planner's plan.
    """

    def __init__(self, analysis: PlanAnalysis, *, first_order: bool = False, rivals: bool = False) -> None:
        self.amounts = Amounts(Unit(analysis.plan.model.unit))
        self._plan = analysis.plan
        self._goal_labels = analysis.goal_labels
        self._problem = analysis.first_order if first_order else analysis.problem
        self._policy = self._problem.policy
        self._graph = self._problem.graph
        self._layout = (analysis.first_order_tree if first_order else analysis.plan.tree).layout
        self._rivals = rivals
        self._inherited_error = analysis.problem.option_sampling_error if first_order else 0.0
        """The first-order planner takes as certain what sampling has left in the estimates."""

    def drawn(self, settings: DrawnTreeSettings, steps_taken: int, width: int, height: int) -> DrawnTree:
        """Folded to fit so many pixels, but never before the outcomes of the next action. It needs Qt."""
        depth = fitting_depth(self, self.amounts, steps_taken + 2, width, height)
        return DrawnTree(self, settings, self.amounts, None if settings.all else depth)

    def _moment(self, state: int) -> AnyMoment:
        moment: AnyMoment = self._layout.names[self._graph.source[state]]
        return moment

    def _node(self, state: int) -> Node:
        return self._layout.nodes[self._moment(state)]

    def _choice(self, state: int) -> int:
        """Which of a decision's branches the policy takes."""
        return int(self._policy[state] - self._graph.first[state])

    def _shows_rivals(self, state: int) -> bool:
        return self._rivals and state == self._graph.root

    def moment(self, node: DrawnNode) -> AnyMoment | None:
        """None while an action is under way."""
        if node.state < 0:
            return self._plan.moment_after(len(self._plan.history) + node.state)
        state = node.parent.state if node.state == _END and node.parent else node.state
        moment = self._moment(state)
        return None if moment.action else moment

    def root(self) -> DrawnNode:
        return self._past(None, 0)

    def children(self, parent: DrawnNode) -> list[DrawnNode]:
        if parent.state < 0:
            return [self._past(parent, len(self._plan.history) + parent.state + 1)]
        if not parent.then:
            return self._branches(parent, parent.state, parent.upstream)
        edge = self._policy[parent.state]
        state = int(self._graph.child[edge])
        upstream = parent.upstream + self._graph.reward[edge]
        if parent.kind == Kind.AVERAGE:
            return self._branches(parent, state, upstream)
        return [self._completed(DrawnNode(parent, followed=parent.followed, state=state, upstream=upstream))]

    def _past(self, parent: DrawnNode | None, done: int) -> DrawnNode:
        """The node after so many steps of the history. The last of them is now."""
        history = self._plan.history
        node = DrawnNode(parent, kind=Kind.DECIDE, past=True, state=done - len(history))
        if parent:
            step = history[done - 1]
            node.label = step.action.ending(step.effect)
        if done < len(history):
            return node
        node.state = self._graph.root
        return self._completed(node)

    def _branches(self, parent: DrawnNode, state: int, upstream: float) -> list[DrawnNode]:
        """Those of a state that can happen. A rival of the policy's choice is drawn folded."""
        graph = self._graph
        laid_out = self._node(state)
        first_edge = graph.first[state]
        probabilities = self._problem.probabilities[graph.row[graph.edges(state)]]
        decides = parent.kind == Kind.DECIDE
        shown = np.flatnonzero(probabilities).tolist()
        if decides and not self._shows_rivals(state):
            shown = [self._choice(state)]
        children = []
        for index, branch in enumerate(shown):
            child = DrawnNode(
                parent,
                index,
                label=laid_out.labels[branch],
                payoff=laid_out.values[branch],
                followed=parent.followed,
                state=int(graph.child[first_edge + branch]),
                upstream=upstream + graph.reward[first_edge + branch],
            )
            self._completed(child)
            if not decides:
                child.probabilities = probabilities[shown]
                child.probability_error = self._problem.probability_error_at(state)
                child.outcome = branch
            elif branch == self._choice(state):
                child.best = True
            else:
                child.followed = False
                child.closed = child.kind != Kind.END
            children.append(child)
        return children

    def _completed(self, node: DrawnNode) -> DrawnNode:
        """Fill in all that follows from the state that the node's branch leads to."""
        graph = self._graph
        state = node.state
        is_root = state == graph.root
        to_come = self._problem.worth[self._policy[state]] if is_root else self._problem.values[state]
        node.value = node.upstream + to_come
        node.error = self._problem.sampling_error_at(state) + self._inherited_error
        is_settled = graph.kind[state] == Kind.DECIDE and not self._shows_rivals(state)
        if state == _END or (is_settled and graph.child[self._policy[state]] == _END):
            node.kind = Kind.END
            node.note = self._goals_reached(node)
        elif is_settled and node.parent:
            self._follow_with_choice(node)
        else:
            node.kind = Kind(graph.kind[state])
            node.belief = self._node(state).belief
            node.name = self._moment(state).action or ""
        return node

    def _follow_with_choice(self, node: DrawnNode) -> None:
        """Write the policy's action under the branch, so that the node is that of the action's outcomes."""
        decision = self._node(node.state)
        choice = self._choice(node.state)
        node.name = decision.labels[choice]
        node.then = node.name
        node.then_payoff = decision.values[choice] or 0.0
        following = self._node(self._graph.child[self._policy[node.state]])
        node.belief = following.belief
        node.kind = following.kind

    def _goals_reached(self, end: DrawnNode) -> str:
        """With the probability of each that is not sure."""
        moment = self.moment(end)
        assert moment is not None
        domain = self._plan.world.domain
        reached = []
        for label, goal in zip(self._goal_labels, domain.goals, strict=True):
            if probability := moment.probability(domain, goal.wanted):
                reached.append(label if probability == 1 else f"{label} {words.percent(probability)}")
        return ", ".join(reached)


contingencies = by_identity(8)(Contingencies)
"""The same source for the same analysis, so that its tree is not grown again."""

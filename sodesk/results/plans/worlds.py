"""The ways that a plan can go: as spots to draw, and as worlds to reason over all at once."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import TooBigError
from sodesk.core.plans import atms
from sodesk.core.plans.domain import Moment
from sodesk.drawing.trees.nodes import DrawnNode, Expand
from sodesk.results.figures import once
from sodesk.results.plans.plan import PlanAnalysis
from sodesk.scenario.cache import by_identity


class Assumption(NamedTuple):
    step: int
    action: str
    outcome: str

    def __str__(self) -> str:
        return f"{self.action}: {self.outcome} (step {self.step})"


class Contingencies:
    """The past, greyed, and then the plan. A spot in the past has a negative state: its steps before now."""

    def __init__(self, analysis: PlanAnalysis, first_order: bool = False, rivals: bool = False) -> None:
        self.analysis, self.plan, self._rivals = analysis, analysis.plan, rivals
        self._problem = analysis.first_order if first_order else analysis.problem
        self._policy = self._problem.policy if first_order else analysis.policy
        self._graph, self._layout = self._problem.graph, analysis.plan.tree.layout

    def _moment(self, state: int) -> Moment:
        moment: Moment = self._layout.names[self._graph.source[state]]
        return moment

    def situation(self, spot: DrawnNode) -> int | None:
        """None while an action is under way."""
        if spot.state < 0:
            return [self.plan.world.start, *(after for *_, after in self.plan.history)][int(spot.state) - 1]
        moment = self._moment(spot.state or (spot.parent.state if spot.parent else 0))
        return None if moment.action else moment.situation

    def _arrive(self, spot: DrawnNode) -> DrawnNode:
        graph, state = self._graph, spot.state
        if state >= 0:
            is_over = not state or (
                graph.kind[state] == Kind.DECIDE
                and not graph.child[self._policy[state]]
                and not (self._rivals and state == graph.root)
            )
            spot.kind = Kind.END if is_over else Kind(graph.kind[state])
            spot.value = spot.upstream + (
                self._problem.worth[self._policy[state]]
                if state == graph.root
                else self._problem.values[state]
            )
            spot.belief = self._layout.nodes[self._moment(state)].belief if state else None
            spot.name = (self._moment(state).action or "") if state else ""
            if spot.kind == Kind.DECIDE and spot.parent and not (self._rivals and state == graph.root):
                node, i = self._layout.nodes[self._moment(state)], self._policy[state] - graph.first[state]
                spot.name, spot.belief = node.labels[i], self.plan.world.domain.actions[node.labels[i]].belief
                spot.then = spot.name + f"  {words.number(node.values[i] or 0)}" * bool(node.values[i])
                spot.kind = Kind.AVERAGE if spot.belief else Kind.DECIDE
            situation, domain = self.situation(spot), self.plan.world.domain
            if is_over and situation is not None:
                spot.note = ", ".join(
                    label
                    for label, (wanted, _) in zip(self.analysis.goal_labels, domain.goals, strict=True)
                    if domain.holds(situation, wanted)
                )
        return spot

    def _past(self, parent: DrawnNode | None, done: int) -> DrawnNode:
        left, spot = len(self.plan.history) - done, DrawnNode(parent, kind=Kind.DECIDE, past=True)
        spot.state = -left or self._graph.root
        if parent:
            action, effect, _ = self.plan.history[done - 1]
            spot.label = action.ending(effect)
        return self._arrive(spot)

    def sprout(self) -> tuple[DrawnNode, Expand]:
        return self._past(None, 0), self._expand

    def _expand(self, spot: DrawnNode) -> list[DrawnNode]:
        graph, state = self._graph, spot.state
        if state < 0:
            return [self._past(spot, len(self.plan.history) + state + 1)]
        upstream = spot.upstream
        if spot.then:
            upstream, state = (
                upstream + graph.reward[self._policy[state]],
                int(graph.child[self._policy[state]]),
            )
            if not spot.belief:
                return [self._arrive(DrawnNode(spot, followed=spot.followed, state=state, upstream=upstream))]
        node, edges, decides = (
            self._layout.nodes[self._moment(state)],
            graph.edges(state),
            spot.kind == Kind.DECIDE,
        )
        odds, chosen = self._problem.odds[graph.row[edges]], int(self._policy[state] - edges.start)
        shown = (
            [chosen]
            if decides and not (self._rivals and state == graph.root)
            else np.flatnonzero(odds).tolist()
        )
        children = []
        for index, i in enumerate(shown):
            child = DrawnNode(
                spot,
                index,
                node.labels[i],
                node.values[i],
                None if decides else odds[shown],
                None if decides else i,
                decides and i == chosen,
            )
            child.followed, child.closed = (
                spot.followed and (child.best or not decides),
                decides and i != chosen,
            )
            child.state, child.upstream = int(graph.child[edges][i]), upstream + graph.reward[edges][i]
            children.append(self._arrive(child))
            child.closed &= child.kind != Kind.END
        return children

    @once
    def worlds(self) -> list[tuple[tuple[Assumption, ...], int]]:
        """Each way that the plan can end: the outcomes that lead there, and the situation."""
        graph, found = self._graph, []
        stack: list[tuple[int, tuple[Assumption, ...]]] = [(graph.root, ())]
        while stack:
            state, assumed = stack.pop()
            moment = self._moment(state)
            if moment.action:
                edges, step = graph.edges(state), len(self.plan.history) + moment.step + 1
                branches = zip(
                    graph.child[edges].tolist(),
                    self._layout.nodes[moment].labels,
                    self._problem.odds[graph.row[edges]],
                    strict=True,
                )
                stack += [
                    (child, (*assumed, Assumption(step, moment.action, label)))
                    for child, label, p in branches
                    if p
                ][::-1]
            elif child := int(graph.child[self._policy[state]]):
                stack.append((child, assumed))
            else:
                found.append((assumed, moment.situation))
            if len(found) > limits.WORLDS:
                raise TooBigError(f"the plan can go more than {limits.WORLDS:,} ways")
        return found

    def label(self, fact: str) -> list[tuple[Assumption, ...]]:
        """Of the fact at the plan's end."""
        world = self.plan.world
        return atms.label(
            [assumed for assumed, _ in self.worlds],
            [world.domain.holds(end, world.facts[fact]) for _, end in self.worlds],
        )

    def why(self, fact: str, spot: DrawnNode, depth: int = 0) -> str:
        """Why it holds at a spot, or does not."""
        world, name = self.plan.world, words.named(fact)
        trail = [each for each in (*spot.lineage(), self._root_of(spot)) if self.situation(each) is not None]
        situations, bit = [self.situation(each) or 0 for each in trail], world.facts[fact]
        if not situations[0] & bit and world.domain.holds(situations[0], bit):
            without = replace(
                world.domain, rules=[rule for rule in world.domain.rules if rule[1] != bit], _closed={}
            )
            support = next(
                needs
                for needs, gives in world.domain.rules
                if gives == bit and without.holds(situations[0], needs)
            )
            reasons = [self.why(each, spot, depth + 1) for each in world.names(support)[:3] if depth < 2]
            return " ".join(
                [
                    f"{name} follows from {words.listed(map(words.named, world.names(support))) or 'a rule that needs nothing'}.",
                    *reasons,
                ]
            )
        for each, now, before in zip(trail, situations, situations[1:], strict=False):
            if (now ^ before) & bit:
                cause = ": ".join(filter(None, (each.parent.name if each.parent else "", each.label)))
                return f"{name} was {'added' if now & bit else 'removed'} by {words.named(cause)}."
        if situations[0] & bit:
            return f"{name} has held from the start."
        lacking = [
            name
            for needs, gives in world.domain.rules
            if gives == bit
            for name in world.names(needs & ~world.domain.facts(situations[0]))
        ]
        return (
            f"{name} would need {words.named(lacking[0])}. {self.why(lacking[0], spot, depth + 1) if depth < 2 else ''}".strip()
            if lacking
            else f"Nothing has added {name}."
        )

    @staticmethod
    def _root_of(spot: DrawnNode) -> DrawnNode:
        return next((each.parent for each in spot.lineage() if each.parent and not each.parent.parent), spot)


contingencies = by_identity(8)(Contingencies)

"""The spots of a tree as it was entered. One with faults is drawn too, without its figures."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import TooBigError
from sodesk.drawing.trees.nodes import DrawnNode, Expand
from sodesk.scenario import models
from sodesk.scenario.cache import by_identity
from sodesk.scenario.edits import value_at
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree, node_faults
from sodesk.scenario.trees.events.copies import Copies, copies_in
from sodesk.scenario.variables.formulas import variables_of


class Outline:
    """`tree` is None if there is no fold. `faults` are by node."""

    def __init__(
        self,
        model: models.Tree,
        tree: CompiledTree | None,
        faults: tuple[tuple[str, str], ...],
        copies: Copies,
    ) -> None:
        self.model, self.tree = model, tree
        self._copies = copies
        self.hints = dict(_seen_causes(model))
        self._warnings = {**self.hints, **dict(faults)}
        self._arrivals = Counter(branch.to for node in model.nodes.values() for branch in node.branches)

    def _reach(self, spot: DrawnNode, name: str | None) -> DrawnNode:
        node = self.model.nodes.get(name) if name is not None else None
        if name is not None and node and (self.tree is None or spot.state):
            spot.kind = Kind.DECIDE if node.decision is not None else Kind.AVERAGE
            spot.name, spot.belief, spot.hidden = name, node.belief, node.hidden
            spot.shared, spot.warning = self._arrivals[name] > 1, self._warnings.get(name, "")
            spot.link = self._copies.numbers.get(name)
            if self.tree is None:
                spot.state = name
                spot.closed = spot.shared and any(
                    each.parent and each.parent.name == name for each in spot.lineage()
                )
            elif (
                (information_sets := self.tree.problem.graph.information_sets)
                and information_sets.inside[spot.state]
                and spot.kind == Kind.DECIDE
            ):
                spot.information_set = int(information_sets.group[spot.state])
        return spot

    def sprout(self) -> tuple[DrawnNode, Expand]:
        if self.tree is None:
            return self._reach(DrawnNode(), self.model.root), self._draft
        problem = self.tree.problem
        return self._reach(
            DrawnNode(state=problem.graph.root, value=self.tree.layout.sense * problem.value), self.model.root
        ), self._folded

    def _draft(self, spot: DrawnNode) -> list[DrawnNode]:
        branches = self.model.nodes[spot.name].branches
        given = (
            ["?" if b.p is None else str(b.p) for b in branches]
            if spot.kind != Kind.DECIDE and not spot.belief
            else None
        )
        return [
            self._reach(DrawnNode(spot, i, b.label, b.value, given), b.to) for i, b in enumerate(branches)
        ]

    def _folded(self, spot: DrawnNode) -> list[DrawnNode]:
        assert self.tree
        problem, layout, children = self.tree.problem, self.tree.layout, []
        graph, node, decides = problem.graph, layout.nodes[spot.name], spot.kind == Kind.DECIDE
        edges = graph.edges(spot.state)
        odds = problem.odds[graph.row[edges]]
        columns = (each[edges].tolist() for each in (graph.child, graph.reward, problem.worth, problem.best))
        for i, (state, reward, worth, best) in enumerate(zip(*columns, strict=True)):
            possible = spot.possible and (odds[i] > 0 or not self.tree.averages)
            total = layout.sense * (spot.upstream + worth)
            child = DrawnNode(
                spot,
                i,
                node.labels[i],
                node.values[i],
                None if decides else odds,
                node.outcomes[i] if node.belief else None,
                best,
                spot.followed and (best or not decides),
                possible,
                state=state,
                upstream=spot.upstream + reward,
            )
            if possible or not layout.utility:
                child.value = 0.0 if abs(total) < 1e-13 * abs(spot.upstream) else total
            children.append(self._reach(child, node.children[i]))  # type: ignore[arg-type]
        return children


def _seen_causes(tree: models.Tree) -> Iterator[tuple[str, str]]:
    """Seen chance nodes that are followed, on every branch, by a test with other odds and then by the same choice."""

    def labels(node: models.Node) -> frozenset[str]:
        return frozenset(branch.label for branch in node.branches)

    def following(node: models.Node, key: str) -> list[models.Node]:
        found = [tree.nodes.get(branch.to or "") for branch in node.branches]
        return [each for each in found if each] if all(each and each.key == key for each in found) else []

    for name, node in tree.nodes.items():
        tests = following(node, "chance") if node.chance and not node.hidden else []
        if len(set(map(labels, tests))) != 1 or any(
            test.hidden or (test.belief and test.belief == node.belief) for test in tests
        ):
            continue
        odds = {(test.belief, frozenset((b.label, b.p) for b in test.branches)) for test in tests}
        choices = [following(test, "decision") for test in tests]
        is_free = not any(branch.value for test in tests for branch in test.branches)
        if (
            len(odds) > 1
            and is_free
            and all(choices)
            and len({labels(each) for some in choices for each in some}) == 1
        ):
            cause, hint = (
                " or ".join(f"“{branch.label}”" for branch in each.branches[:3]) for each in (node, tests[0])
            )
            yield (
                name,
                f"The next decision sees {cause} itself, so {hint} tells it nothing. If it should not, tick Hidden.",
            )


_outline = by_identity(4)(Outline)


def outline_of(scenario: Scenario, name: str) -> Outline:
    faults: Mapping[str, Fault] = {}
    copies = copies_in(scenario.trees[name], variables_of(scenario.variables))
    with suppress(TooBigError):
        try:
            tree = compile_tree(scenario, name)
            _ = tree.problem
            return _outline(tree.model, tree, (), copies)
        except Fault as fault:
            own = {str(fault.path[3]): fault} if fault.path[:3] == ("trees", name, "nodes") else {}
            faults = {**own, **node_faults(scenario, name)}
    sentences = tuple((key, fault.sentence) for key, fault in faults.items())
    return _outline(scenario.trees[name], None, sentences, copies)


def routes_to(outline: Outline, name: str, most: int = 30) -> list[DrawnNode]:
    """The paths that reach a node, each with its branches."""
    parents: dict[str | None, list[str]] = {}
    for key, node in outline.model.nodes.items():
        for branch in node.branches:
            parents.setdefault(branch.to, []).append(key)
    above, queue = {name}, [name]
    for key in queue:
        queue += (new := set(parents.get(key, ())) - above)
        above |= new
    (root, expand), found = outline.sprout(), list[DrawnNode]()
    stack = [root]
    while stack and len(found) < most and outline.tree:
        spot = stack.pop()
        spot.children = expand(spot)
        if spot.name == name:
            found.append(spot)
        else:
            stack += [child for child in reversed(spot.children) if child.name in above]
    return found


def in_words(scenario: Scenario, fault: Fault) -> str:
    """A fault in a node is placed as the canvas shows it, and not as the file does."""
    if fault.path[:1] != ("trees",) or fault.path[2:3] != ("nodes",):
        return str(fault)
    label = value_at(scenario, (*fault.path[:6], "label")) if len(fault.path) > 5 else None
    return f"At the node “{fault.path[3]}”{f', branch “{label}”' if label else ''}: {fault.cause}{'.' * (fault.cause[-1] != '?')}"

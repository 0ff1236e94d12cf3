"""The nodes of a tree as it was entered. One with faults is drawn too, without its figures."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from sodesk.core.cache import by_identity
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import TooBigError
from sodesk.drawing.trees.amounts import Amounts
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.pages.trees.measure import amounts_of
from sodesk.pages.trees.payoff_text import folded_payoffs, typed_payoffs
from sodesk.scenario import models
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Scenario
from sodesk.scenario.trees.compile import CompiledTree, compile_tree, node_faults
from sodesk.scenario.trees.copies import Copies, copies_in
from sodesk.scenario.trees.edits import above, arrivals_in
from sodesk.scenario.variables.formulas import variables_of
from sodesk.units import Unit

CANCELLATION = 1e-13
"""A total this small, relative to its terms, is what rounding has left of 0."""
_MOST_ROUTES = 30


class Outline:
    """A `TreeSource`. `tree` is None if there is no fold, and `faults` has a sentence for each node at fault."""

    def __init__(
        self,
        model: models.Tree,
        tree: CompiledTree | None,
        faults: tuple[tuple[str, str], ...],
        copies: Copies,
    ) -> None:
        self.model = model
        self.tree = tree
        self.hints = dict(_seen_causes(model))
        """By node, why it should perhaps be hidden."""
        self._copies = copies
        self._warnings = {**self.hints, **dict(faults)}
        self._arrivals = arrivals_in(model)

    @property
    def amounts(self) -> Amounts:
        return amounts_of(self.tree) if self.tree else Amounts(Unit(self.model.unit))

    def root(self) -> DrawnNode:
        root = DrawnNode()
        if self.tree:
            root.state = self.tree.problem.graph.root
            root.value = self.tree.layout.sense * self.tree.problem.value
            root.error = self.tree.problem.sampling_error_at(root.state)
        return self._lead_to(root, self.model.root)

    def children(self, parent: DrawnNode) -> list[DrawnNode]:
        return self._as_folded(parent, self.tree) if self.tree else self._as_typed(parent)

    def _lead_to(self, drawn: DrawnNode, name: str | None) -> DrawnNode:
        """Give a branch its node, unless the path ends there: as it does in state 0, after a fall that halts it."""
        if name is None or name not in self.model.nodes or (self.tree and not drawn.state):
            return drawn
        node = self.model.nodes[name]
        drawn.kind = Kind.DECIDE if node.decision is not None else Kind.AVERAGE
        drawn.name = name
        drawn.belief = node.belief
        drawn.hidden = node.hidden
        drawn.shared = self._arrivals[name] > 1
        drawn.warning = self._warnings.get(name, "")
        drawn.link = self._copies.numbers.get(name)
        if self.tree is None:
            drawn.state = name
            drawn.closed = drawn.shared and _closes_a_cycle(drawn)
        elif drawn.kind == Kind.DECIDE:
            information_sets = self.tree.problem.graph.information_sets
            if information_sets and information_sets.inside[drawn.state]:
                drawn.information_set = int(information_sets.group[drawn.state])
        return drawn

    def _as_typed(self, parent: DrawnNode) -> list[DrawnNode]:
        branches = self.model.nodes[parent.name].branches
        typed = None
        if parent.kind != Kind.DECIDE and not parent.belief:
            typed = ["?" if branch.p is None else str(branch.p) for branch in branches]
        children = []
        for i, branch in enumerate(branches):
            payoff = None if isinstance(branch.value, dict) else branch.value
            texts = typed_payoffs(self.model, branch)
            child = DrawnNode(parent, i, branch.label, payoff, typed, payoff_texts=texts)
            children.append(self._lead_to(child, branch.to))
        return children

    def _as_folded(self, parent: DrawnNode, tree: CompiledTree) -> list[DrawnNode]:
        problem = tree.problem
        graph = problem.graph
        node = tree.layout.nodes[parent.name]
        decides = parent.kind == Kind.DECIDE
        edges = graph.edges(parent.state)
        probabilities = problem.probabilities[graph.row[edges]]
        columns = (each[edges].tolist() for each in (graph.child, graph.reward, problem.worth, problem.best))
        probability_error = problem.probability_error_at(parent.state)
        children = []
        for i, (state, reward, worth, best) in enumerate(zip(*columns, strict=True)):
            child = DrawnNode(
                parent,
                i,
                node.labels[i],
                payoff=node.values[i],
                payoff_texts=folded_payoffs(tree, edges.start + i),
                probabilities=None if decides else probabilities,
                outcome=node.outcomes[i] if node.belief else None,
                best=best,
                followed=parent.followed and (best or not decides),
                possible=parent.possible and (probabilities[i] > 0 or not tree.averages),
                state=state,
                upstream=parent.upstream + reward,
                error=problem.sampling_error_at(state),
                probability_error=probability_error,
            )
            if child.possible or not tree.layout.utility:
                total = tree.layout.sense * (parent.upstream + worth)
                child.value = 0.0 if abs(total) < CANCELLATION * abs(parent.upstream) else total
            children.append(self._lead_to(child, node.children[i]))  # type: ignore[arg-type]
        return children


def _closes_a_cycle(drawn: DrawnNode) -> bool:
    return any(each.parent and each.parent.name == drawn.name for each in drawn.lineage())


def _following(tree: models.Tree, node: models.Node, key: str) -> list[models.Node]:
    """The nodes that its branches lead to, if they are all of one kind: "chance" or "decision"."""
    found = []
    for branch in node.branches:
        child = tree.nodes.get(branch.to or "")
        if child is None or child.key != key:
            return []
        found.append(child)
    return found


def _have_the_same_labels(nodes: list[models.Node]) -> bool:
    return len({frozenset(branch.label for branch in node.branches) for node in nodes}) == 1


def _is_a_test_of(cause: models.Node, tests: list[models.Node]) -> bool:
    """Whether the nodes are one free test, whose probabilities depend on the cause's outcome."""
    if not _have_the_same_labels(tests):
        return False
    if any(test.hidden or (test.belief and test.belief == cause.belief) for test in tests):
        return False
    if any(branch.value for test in tests for branch in test.branches):
        return False
    return len({(test.belief, frozenset((b.label, b.p) for b in test.branches)) for test in tests}) > 1


def _some_outcomes(node: models.Node) -> str:
    return " or ".join(f"“{branch.label}”" for branch in node.branches[:3])


def _seen_causes(tree: models.Tree) -> Iterator[tuple[str, str]]:
    """Seen chance nodes that are followed, on every branch, by a test and then by the same choice."""
    for name, node in tree.nodes.items():
        tests = _following(tree, node, "chance") if node.chance and not node.hidden else []
        if not tests or not _is_a_test_of(node, tests):
            continue
        choices = [_following(tree, test, "decision") for test in tests]
        if all(choices) and _have_the_same_labels([each for some in choices for each in some]):
            sees = f"The next decision sees {_some_outcomes(node)} itself"
            yield (
                name,
                f"{sees}, so {_some_outcomes(tests[0])} tells it nothing. If it should not, tick “Hidden”.",
            )


_outline = by_identity(4)(Outline)


def outline_of(
    scenario: Scenario, name: str, version: Callable[[CompiledTree], CompiledTree] = lambda tree: tree
) -> Outline:
    """It never raises a fault, and is the same object for the same tree. `version` may pick the rough one, say."""
    faults: Mapping[str, Fault] = {}
    copies = copies_in(scenario.trees[name], variables_of(scenario))
    with suppress(TooBigError):
        try:
            tree = version(compile_tree(scenario, name))
            _ = tree.problem
            return _outline(tree.model, tree, (), copies)
        except Fault as fault:
            own = {str(fault.path[3]): fault} if fault.path[:3] == ("trees", name, "nodes") else {}
            faults = {**own, **node_faults(scenario, name)}
    sentences = tuple((key, fault.sentence) for key, fault in faults.items())
    return _outline(scenario.trees[name], None, sentences, copies)


def routes_to(outline: Outline, name: str) -> list[DrawnNode]:
    """The first paths that reach a node, each with its branches."""
    if outline.tree is None:
        return []
    on_the_way = above(outline.model.nodes, name)
    found: list[DrawnNode] = []
    stack = [outline.root()]
    while stack and len(found) < _MOST_ROUTES:
        drawn = stack.pop()
        drawn.children = outline.children(drawn)
        if drawn.name == name:
            found.append(drawn)
        else:
            stack += [child for child in reversed(drawn.children) if child.name in on_the_way]
    return found

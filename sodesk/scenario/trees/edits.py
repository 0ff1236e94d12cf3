"""The edits that build a tree. They act on a place: a branch, and the node or the end that it leads to."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from sodesk.core.cache import by_identity, cached_property
from sodesk.scenario.amounts.typed_ranges import on_branch
from sodesk.scenario.beliefs import edits as belief_edits
from sodesk.scenario.edits import Edit, apply, check_new_name, find, free_name, put
from sodesk.scenario.faults import Fault, Path, Unclear, quote
from sodesk.scenario.models import Branch, Node, Number, Scenario, Tree
from sodesk.scenario.trees.copies import copies_in, is_untyped, with_probabilities_of
from sodesk.scenario.trees.names import at_node, is_made_up
from sodesk.scenario.uses import just_made, unit_in_use
from sodesk.scenario.variables.formulas import variables_of
from sodesk.scenario.variables.typed import TypedRange

DECISION = "decision"
CHANCE = "chance"
_STEMS = {DECISION: "option", CHANCE: "outcome"}
"""What a new branch is called, before its number."""


def _branch(key: str, label: str, **more: object) -> dict[str, object]:
    """A new branch of chance shares the rest of the probability."""
    if key == CHANCE:
        return {"label": label, "p": "#", **more}
    return {"label": label, **more}


def _new_node(key: str, **first: object) -> dict[str, object]:
    """It has two branches, and `first` is added to the first."""
    return {key: [_branch(key, f"{_STEMS[key]} 1", **first), _branch(key, f"{_STEMS[key]} 2")]}


def create(scenario: Scenario) -> tuple[str, list[Edit]]:
    """A decision between two options. It takes the unit in use, and a utility or a belief that was just made.

    The first option then leads to a chance node that draws from the belief.
    """
    name = free_name("tree", scenario.trees)
    nodes = {DECISION: _new_node(DECISION)}
    if belief := just_made(scenario, "beliefs"):
        nodes = {DECISION: _new_node(DECISION, to=CHANCE), CHANCE: _node_drawing(scenario, belief)}
    taken = {"unit": unit_in_use(scenario), "utility": just_made(scenario, "utilities")}
    tree = {"root": DECISION, **{key: value for key, value in taken.items() if value}, "nodes": nodes}
    return name, [put(("trees", name), tree)]


def _node_drawing(scenario: Scenario, belief: str) -> dict[str, object]:
    """It has a branch for each outcome, with the belief's own payoffs if it has any."""
    model = scenario.beliefs[belief]
    branches: list[dict[str, object]] = [{"label": outcome} for outcome in model.outcomes]
    for branch, value in zip(branches, model.values or (), strict=False):
        branch["value"] = value
    return {"belief": belief, CHANCE: branches}


def as_probability(p: Number, scenario: Scenario) -> Number:
    """A percentage is a probability too."""
    if isinstance(p, str) and p.endswith("%") and not isinstance(p, Unclear):
        return float(f"{variables_of(scenario).number(p[:-1], ()) / 100:.12g}")
    return p


def below(nodes: Mapping[str, Node], starts: Iterable[str | None]) -> dict[str, None]:
    """These nodes and all that they lead to, nearest first."""
    found = dict.fromkeys(start for start in starts if start is not None and start in nodes)
    queue = list(found)
    for name in queue:
        for branch in nodes[name].branches:
            if branch.to is not None and branch.to in nodes and branch.to not in found:
                found[branch.to] = None
                queue.append(branch.to)
    return found


def _arrivals(nodes: Iterable[Node]) -> Counter[str | None]:
    return Counter(branch.to for node in nodes for branch in node.branches)


@by_identity(8)
def arrivals_in(tree: Tree) -> Mapping[str | None, int]:
    """For any node, the number of branches that lead to it."""
    return _arrivals(tree.nodes.values())


def above(nodes: Mapping[str, Node], start: str) -> set[str]:
    """This node and all that lead to it."""
    parents: dict[str | None, list[str]] = {}
    for key, node in nodes.items():
        for branch in node.branches:
            parents.setdefault(branch.to, []).append(key)
    found = {start}
    queue = [start]
    for key in queue:
        new = set(parents.get(key, ())) - found
        found |= new
        queue += new
    return found


class Step(NamedTuple):
    """A branch as it once was: enough to know it again after some edits."""

    node: str
    position: int
    label: str
    siblings: int
    """The number of the node's branches."""

    def position_in(self, node: Node) -> int | None:
        """A branch that has moved keeps its label, and one with a new label keeps its place."""
        labels = [branch.label for branch in node.branches]
        if labels[self.position : self.position + 1] == [self.label]:
            return self.position
        if self.label in labels:
            return labels.index(self.label)
        return self.position if len(labels) == self.siblings else None


@dataclass(frozen=True, eq=False)
class Place:
    """A branch of a tree, and the node or the end that it leads to. The root's place has no branch."""

    scenario: Scenario
    name: str
    wanted: Sequence[int] = ()
    """A branch at each node from the root. What does not exist is cut off."""

    @property
    def tree(self) -> Tree:
        return self.scenario.trees[self.name]

    @cached_property
    def trail(self) -> list[str | None]:
        """The nodes from the root to here. None is an end."""
        nodes = self.tree.nodes
        trail: list[str | None] = [self.tree.root if self.tree.root in nodes else None]
        for step in self.wanted:
            branches = () if trail[-1] is None else nodes[trail[-1]].branches
            if not 0 <= step < len(branches):
                break
            trail.append(branches[step].to if branches[step].to in nodes else None)
        return trail

    @property
    def steps(self) -> list[int]:
        """As much of `wanted` as the tree has."""
        return list(self.wanted[: len(self.trail) - 1])

    @property
    def up(self) -> "Place":
        return Place(self.scenario, self.name, self.steps[:-1])

    @property
    def node(self) -> Node | None:
        return None if self.trail[-1] is None else self.tree.nodes[self.trail[-1]]

    @property
    def parent(self) -> Node | None:
        return self.up.node if self.steps else None

    @property
    def branch(self) -> Branch | None:
        return self.parent.branches[self.steps[-1]] if self.parent else None

    @cached_property
    def subtree(self) -> Collection[str]:
        """The node, and all that it leads to."""
        return below(self.tree.nodes, [self.trail[-1]])

    def sibling(self, by: int) -> list[int] | None:
        """The path of the branch that is so many further down at the same node, if there is one."""
        if self.parent is None or not 0 <= self.steps[-1] + by < len(self.parent.branches):
            return None
        return [*self.steps[:-1], self.steps[-1] + by]

    def path_like(self, route: Iterable[Step]) -> list[int] | None:
        """The path that follows a route through an earlier version of the tree, or None if it is gone."""
        nodes = self.tree.nodes
        path = []
        key: str | None = self.tree.root
        for step in route:
            # A node that was inserted before it leads on by its first branch.
            passed = set()
            while step.node in nodes and key != step.node:
                if key is None or key not in nodes or key in passed or not nodes[key].branches:
                    return None
                passed.add(key)
                path.append(0)
                key = nodes[key].branches[0].to
            if key is None or key not in nodes:
                return None
            position = step.position_in(nodes[key])
            if position is None:
                return None
            path.append(position)
            key = nodes[key].branches[position].to
        return path

    @property
    def key(self) -> str:
        """The node's name; empty at an end."""
        return self.trail[-1] or ""

    @property
    def copies(self) -> Sequence[str]:
        """The node, and those that are linked to it as one event."""
        return copies_in(self.tree, variables_of(self.scenario)).of(self.key)

    @property
    def followers(self) -> Sequence[str]:
        """The nodes that take a probability typed on this branch: its own, and that one's copies.

        A node's first probability overwrites none that was typed: it was like those only by its even shares of "#".
        """
        copies = self.up.copies
        if self.parent and is_untyped(self.parent):
            return [key for key in copies if is_untyped(self.tree.nodes[key])]
        return copies

    def replace_nodes(self, changed: Mapping[str, object]) -> Edit:
        """Add or replace some nodes in one edit, which is much quicker than one for each."""
        return put(self._nodes(), {**self.tree.nodes, **changed})

    def _nodes(self, *steps: str | int) -> Path:
        return ("trees", self.name, "nodes", *steps)

    @property
    def node_path(self) -> Path:
        return self._nodes(self.key)

    @property
    def branch_path(self) -> Path:
        return (*self.up.node_path, self.parent.key, self.steps[-1]) if self.parent else ()

    def _refuse(self, cause: str) -> Fault:
        return Fault(("trees", self.name), cause)

    def point_at(self, target: str | None) -> Edit:
        return put((*self.branch_path, "to") if self.steps else ("trees", self.name, "root"), target)

    def nodes_after_cut(self, kept: str | None = None) -> Mapping[str, Node]:
        """The tree's nodes, without those that only this branch leads to. `kept`, and all below it, stays."""
        nodes = self.tree.nodes
        cut_off = self.subtree
        if not cut_off:
            return nodes
        cut_arrivals = _arrivals(nodes[key] for key in cut_off)
        if self.steps and self.up.key not in cut_off:
            cut_arrivals[self.key] += 1
        arrivals = arrivals_in(self.tree)
        other_ways_in = [key for key in cut_off if arrivals[key] > cut_arrivals[key]]
        if self.steps and self.tree.root in cut_off:  # by a cycle
            other_ways_in.append(self.tree.root)
        lost = set(cut_off) - below(nodes, [*other_ways_in, kept]).keys()
        return {key: node for key, node in nodes.items() if key not in lost}

    def _remove_orphans(self, kept: str | None = None) -> list[Edit]:
        nodes = self.nodes_after_cut(kept)
        return [put(self._nodes(), nodes)] if len(nodes) < len(self.tree.nodes) else []

    def lead_to(self, target: str | None) -> list[Edit]:
        """Share a node that is there already, or end the path."""
        if not self.steps and target is None:
            raise self._refuse("the tree needs a first node, so it cannot be an end")
        if self.steps and target is not None and self.trail[-2] in below(self.tree.nodes, [target]):
            raise self._refuse(
                f"the node {at_node(self.tree, target)} leads back here, which would make a cycle"
            )
        return [*self._remove_orphans(target), self.point_at(target)]

    def become(self, key: str) -> list[Edit]:
        """An end becomes a node with two branches, and a node changes its kind."""
        if self.node is None:
            name = free_name(key, self.tree.nodes)
            return [put(self._nodes(name), _new_node(key)), self.point_at(name)]
        if self.node.key == key and self.node.branches:
            return []
        branches = [
            _branch(key, **branch.model_dump(exclude_unset=True, exclude={"p"}))
            for branch in self.node.branches
        ]
        note = {"note": self.node.note} if self.node.note else {}
        return [put(self.node_path, {key: branches, **note})]

    def insert_before(self, key: str) -> list[Edit]:
        """A new node, whose first branch leads on to what was here."""
        name = free_name(key, self.tree.nodes)
        node = _new_node(key, to=self.key) if self.node else _new_node(key)
        return [put(self._nodes(name), node), self.point_at(name)]

    def _nodes_drawing(self, belief: str) -> list[tuple[Path, Node]]:
        return [
            (("trees", name, "nodes", key), node)
            for name, tree in self.scenario.trees.items()
            for key, node in tree.nodes.items()
            if node.belief == belief
        ]

    def add_branch(self) -> list[Edit]:
        """A belief gains the outcome, wherever it is drawn, unless it has one that lacks a branch here."""
        node = self.node
        assert node
        labels = [branch.label for branch in node.branches]
        numbered = (f"{_STEMS[node.key]} {number}" for number in count(len(labels) + 1))
        label = next(name for name in numbered if name not in labels)
        if node.belief not in self.scenario.beliefs:
            return [put((*self.node_path, node.key), (*node.branches, _branch(node.key, label)))]
        missing = [
            outcome for outcome in self.scenario.beliefs[node.belief].outcomes if outcome not in labels
        ]
        if missing:
            return [put((*self.node_path, CHANCE), (*node.branches, {"label": missing[0]}))]
        added = Branch(label=label)
        new_branches = [
            put((*path, CHANCE), (*each.branches, added)) for path, each in self._nodes_drawing(node.belief)
        ]
        return [*belief_edits.add_outcome(self.scenario, node.belief, label), *new_branches]

    def _outcome(self) -> tuple[str, int] | None:
        """The belief and the outcome that the branch stands for."""
        if self.parent is None or self.branch is None or self.parent.belief not in self.scenario.beliefs:
            return None
        outcomes = self.scenario.beliefs[self.parent.belief].outcomes
        if self.branch.label not in outcomes:
            return None
        return self.parent.belief, outcomes.index(self.branch.label)

    def delete(self) -> list[Edit]:
        """Remove the branch, and its outcome if it stands for a belief's. A node goes with its last branch."""
        if self.parent is None:
            raise self._refuse("select a branch to delete first")
        if len(self.parent.branches) == 1:
            return self.up.lead_to(None)
        outcome = self._outcome()
        if outcome and len(self._nodes_drawing(outcome[0])) > 1:
            raise self._refuse(
                f"the belief {quote(outcome[0])} is drawn elsewhere too; give this node fixed probabilities first"
            )
        edits = belief_edits.remove_outcome(self.scenario, *outcome) if outcome else []
        return [*self._remove_orphans(), *edits, Edit("remove", self.branch_path)]

    def relabel(self, label: str) -> list[Edit]:
        """A belief's outcome is renamed everywhere, and a search's looks and times follow."""
        assert self.parent and self.branch
        if label == self.branch.label:
            return []
        check_new_name(label, (branch.label for branch in self.parent.branches), self.branch_path)
        if outcome := self._outcome():
            return belief_edits.rename_outcome(self.scenario, *outcome, label)
        keys = ("looks", "times") if len(self.steps) == 1 else ()
        own = [
            path
            for key in keys
            for path, old in find(self.scenario, ("searches", "*", key, "*", "label"))
            if old == self.branch.label and self.scenario.searches[str(path[1])].tree == self.name
        ]
        return [put(path, label) for path in ((*self.branch_path, "label"), *own)]

    def set_probability(self, p: Number | None) -> list[Edit]:
        """Set the branch's probability, at its node's copies too. None is "#", the rest, and a range makes an amount."""
        if isinstance(p, TypedRange):
            made = on_branch(self.scenario, (*self.branch_path, "p"), p, self.followers)
            return [made.edit, *self.set_probability(made.formula)]
        edit = put((*self.branch_path, "p"), "#" if p is None else as_probability(p, self.scenario))
        if len(self.followers) == 1:
            return [edit]
        typed = apply(self.scenario, [edit]).trees[self.name].nodes[self.up.key]
        return [
            self.replace_nodes(
                {key: with_probabilities_of(self.tree.nodes[key], typed) for key in self.followers}
            )
        ]

    @property
    def made_up_name(self) -> str:
        """For a node that is to have no name of the user's."""
        assert self.node
        return self.key if is_made_up(self.key) else free_name(self.node.key, self.tree.nodes)

    def rename(self, new: str) -> list[Edit]:
        """Give the node another name, here and wherever a branch leads to it."""
        old = self.trail[-1]
        if new == old:
            return []
        check_new_name(new, self.tree.nodes, self.node_path)
        pointers = [
            self._nodes(key, node.key, i, "to")
            for key, node in self.tree.nodes.items()
            for i, branch in enumerate(node.branches)
            if branch.to == old
        ]
        if old == self.tree.root:
            pointers.append(("trees", self.name, "root"))
        return [*(put(path, new) for path in pointers), Edit("rename", self.node_path, new)]

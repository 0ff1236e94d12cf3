"""Moving a branch, with all that follows it, to another place in its tree."""

from collections.abc import Sequence
from dataclasses import dataclass

from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.faults import Fault, quote
from sodesk.scenario.models import Branch, Node
from sodesk.scenario.trees.edits import CHANCE, Place


def _with_branches(node: Node, branches: Sequence[Branch]) -> Node:
    return node.model_copy(update={node.key: tuple(branches)})


def _leading_to(node: Node, index: int, target: str | None) -> Node:
    branches = list(node.branches)
    branches[index] = _changed(branches[index], "to", target)
    return _with_branches(node, branches)


def _changed(branch: Branch, key: str, value: object) -> Branch:
    """None removes the key."""
    keys = {**branch.model_dump(exclude_unset=True), key: value}
    return Branch.model_validate({name: each for name, each in keys.items() if each is not None})


@dataclass(frozen=True)
class Move:
    """The branch of `source` becomes a branch of the node at `target`. An end there becomes a node for it."""

    source: Place
    target: Place
    position: int = 0
    """Among the target's branches, once it is there."""
    subtree_only: bool = False
    """The target is an end, and takes the source's node. The branch stays, and ends."""

    @property
    def reorders(self) -> bool:
        return self.target.key == self.source.up.key

    @property
    def changes_nothing(self) -> bool:
        if self.target.node is None:
            return self.target.branch_path == self.source.branch_path
        return self.reorders and self.position == self.source.steps[-1]

    @property
    def refusal(self) -> str:
        """Why it cannot be made, as the cause of a fault. It is empty if it can."""
        branch = self.source.branch
        parent = self.source.parent
        node = self.target.node
        assert branch and parent
        if self.reorders:
            return ""
        if (self.target.key or self.target.up.key) in self.source.subtree:
            return f"{quote(branch.label)} cannot be moved to what follows it: that would make a cycle"
        if self.subtree_only:
            return ""
        if parent.belief:
            return f"{quote(branch.label)} is an outcome of the belief {quote(parent.belief)}, so it stays at its node"
        if node and node.belief:
            return f"that node's branches are the outcomes of the belief {quote(node.belief)}, so it takes no other"
        if node and any(other.label == branch.label for other in node.branches):
            return f"that node has a branch {quote(branch.label)} already; rename one of them first"
        return ""

    def edits(self) -> list[Edit]:
        """Raises the `refusal`."""
        if self.refusal:
            raise Fault(("trees", self.source.name), self.refusal)
        nodes = dict(self.source.tree.nodes)
        if self.subtree_only:
            self._point(nodes, self.source, None)
            self._point(nodes, self.target, self.source.key)
        else:
            self._move_branch(nodes)
        return [put(("trees", self.source.name, "nodes"), nodes)]

    @staticmethod
    def _point(nodes: dict[str, Node], place: Place, key: str | None) -> None:
        nodes[place.up.key] = _leading_to(nodes[place.up.key], place.steps[-1], key)

    def _move_branch(self, nodes: dict[str, Node]) -> None:
        left = self.source.up.key
        index = self.source.steps[-1]
        kind = nodes[left].key
        branch = nodes[left].branches[index]
        joined = self.target.key
        if not joined:
            joined = free_name(kind, nodes)
            nodes[joined] = Node.model_validate({kind: ()})
            self._point(nodes, self.target, joined)
        nodes[left] = _with_branches(
            nodes[left], nodes[left].branches[:index] + nodes[left].branches[index + 1 :]
        )
        if not self.reorders:
            branch = _changed(branch, "p", self._probability(branch, nodes[joined]))
        branches = list(nodes[joined].branches)
        branches.insert(self.position, branch)
        nodes[joined] = _with_branches(nodes[joined], branches)
        if not nodes[left].branches:
            _remove(nodes, left)

    @staticmethod
    def _probability(branch: Branch, node: Node) -> object:
        """An outcome keeps its own, unless it is alone. An option that becomes an outcome takes the rest."""
        if node.key != CHANCE:
            return None
        return branch.p if branch.p is not None and node.branches else "#"

    def _renumbered(self, path: Sequence[int]) -> list[int]:
        """A path that does not take the moved branch. A shared node's branches shift on every path to it."""
        place = Place(self.source.scenario, self.source.name, path)
        steps = []
        for key, index in zip(place.trail, place.steps, strict=False):
            step = index
            if key == self.source.up.key and step > self.source.steps[-1]:
                step -= 1
            if key == self.target.key and step >= self.position:
                step += 1
            steps.append(step)
        return steps

    def path_after(self, path: Sequence[int]) -> list[int]:
        """Where the branch that is now at this path will be."""
        source = self.source.steps
        if list(path[: len(source)]) != source:
            return list(path) if self.subtree_only else self._renumbered(path)
        arrival = (
            self.target.steps if self.subtree_only else [*self._renumbered(self.target.steps), self.position]
        )
        return [*arrival, *path[len(source) :]]


def _remove(nodes: dict[str, Node], removed: str) -> None:
    """The branches that led to a node now end."""
    del nodes[removed]
    for key, node in nodes.items():
        for index, branch in enumerate(node.branches):
            if branch.to == removed:
                nodes[key] = _leading_to(nodes[key], index, None)

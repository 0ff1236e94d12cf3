"""A tree as it is drawn: by paths, so that every figure is that of one path's own state."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from sodesk import words
from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats
from sodesk.core.progress import checkpoint
from sodesk.scenario.trees.names import route_text

OPEN_UP_TO = 600
"""Branches that are drawn without being asked for."""
_REPEAT_UP_TO = 150
"""Branches among which a state is drawn out again wherever it is reached."""


def payoff_part(criterion: int) -> str:
    """What the text of a criterion's payoff is called when it is clicked. A plain payoff counts as the first."""
    return f"value{criterion or ''}"


class PayoffText(NamedTuple):
    part: str
    text: str


@dataclass(eq=False, slots=True)
class DrawnNode:
    """A branch, and the node or the end that it leads to."""

    parent: "DrawnNode | None" = None
    index: int = 0
    """Among the parent's branches."""
    label: str = ""
    payoff: float | str | None = None
    """The branch's own value. In a tree with faults it may be the formula that was typed."""
    probabilities: Floats | Sequence[str] | None = None
    """Of all the branches of the parent, since they are rounded together."""
    outcome: int | None = None
    """Which of a belief's outcomes the branch stands for."""
    payoff_texts: Sequence[PayoffText] = ()
    """What is written in place of `payoff`, if anything: one for each criterion."""
    best: bool = False
    followed: bool = True
    """No decision on the way here turns away from it."""
    possible: bool = True
    """No branch on the way here has probability 0."""
    kind: Kind = Kind.END
    name: str = ""
    belief: str | None = None
    state: Any = None
    """Equal for nodes that have the same future."""
    upstream: float = 0.0
    """The rewards on the way here."""
    value: float = float("nan")
    """Of the whole path, payoffs upstream included. NaN if it has none."""
    error: float = 0.0
    probability_error: float = 0.0
    """What sampled beliefs may have left in the `value`, and in any of the `probabilities`."""
    hidden: bool = False
    shared: bool = False
    """More than one branch of the tree leads to it."""
    information_set: int | None = None
    """Equal for decisions that cannot be told apart."""
    link: int | None = None
    """Equal for chance nodes that are copies of each other, and so one event."""
    warning: str = ""
    note: str = ""
    """What is reached at an end."""
    past: bool = False
    """A step of a plan that has been taken already."""
    then: str = ""
    """The action that follows at once, drawn under the branch to save a column."""
    then_payoff: float = 0.0
    """That action's own value."""
    closed: bool = False
    """It has branches that are not drawn."""
    children: list["DrawnNode"] = field(default_factory=list)

    def lineage(self) -> Iterator["DrawnNode"]:
        """This node and those above it, but for the root."""
        node = self
        while node.parent:
            yield node
            node = node.parent

    def drawn_before(self, belief: str) -> tuple[int, ...]:
        """The outcomes of the belief on the way here, sorted."""
        draws = (node.outcome for node in self.lineage() if node.parent and node.parent.belief == belief)
        return tuple(sorted(outcome for outcome in draws if outcome is not None))

    @property
    def path(self) -> list[int]:
        """The index of each branch from the root to here."""
        return [node.index for node in self.lineage()][::-1]

    @property
    def route(self) -> str:
        """The labels from the root to here."""
        return route_text([node.label for node in self.lineage() if node.label][::-1])

    @property
    def where(self) -> str:
        """For a sentence: "after test → open", or "at the start"."""
        return f"after {self.route}" if self.parent else f"at {self.route}"

    @property
    def probability_text(self) -> str:
        if self.probabilities is None:
            return ""
        if isinstance(self.probabilities, Sequence):
            return self.probabilities[self.index]
        return words.shares(tuple(self.probabilities.tolist()), self.probability_error)[self.index]

    def at(self, path: Sequence[int]) -> "DrawnNode":
        """The node that is as far along the path as is drawn."""
        node = self
        for step in path:
            if not 0 <= step < len(node.children):
                break
            node = node.children[step]
        return node

    def in_order(self) -> list["DrawnNode"]:
        """This node and all that are drawn below it: depth first, from the top."""
        order = []
        stack = [self]
        while stack:
            node = stack.pop()
            order.append(node)
            stack += reversed(node.children)
        return order


class TreeSource(Protocol):
    """Anything that can be drawn as a tree. Each call makes new nodes, which have no children yet."""

    def root(self) -> DrawnNode: ...

    def children(self, parent: DrawnNode, /) -> list[DrawnNode]: ...


def key_of(path: Sequence[int]) -> str:
    """A path as it is saved, such as "0/2/1"."""
    return "/".join(map(str, path))


def path_of(key: str) -> list[int]:
    return [int(step) for step in key.split("/") if step.isdecimal()]


@dataclass(slots=True)
class _Fold:
    """What the user has said about a node, and about those below it."""

    is_open: bool | None = None
    below: dict[int, "_Fold"] = field(default_factory=dict)


_UNSAID = _Fold()


def _folds(opened: Collection[str], closed: Collection[str]) -> _Fold:
    """All the way to an opened node is open too, unless it was closed."""
    root = _Fold()
    for keys, is_open in ((opened, True), (closed, False)):
        for key in keys:
            fold = root
            for step in path_of(key):
                if is_open:
                    fold.is_open = True
                fold = fold.below.setdefault(step, _Fold())
            fold.is_open = is_open
    return root


def grow(
    source: TreeSource,
    opened: Collection[str] = (),
    closed: Collection[str] = (),
    most: int = OPEN_UP_TO,
    wanted: Callable[[DrawnNode], bool] = lambda node: True,
) -> DrawnNode:
    """The root, with about `most` nodes below it, found breadth first.

    The paths in `opened` and `closed` overrule that number, `wanted`, and the source's own `closed`.
    """
    root = source.root()
    repeat_up_to = _REPEAT_UP_TO if most == OPEN_UP_TO else most
    queue = [(root, _folds(opened, closed))]
    met = set()
    for node, fold in queue:
        if node.kind == Kind.END:
            continue
        is_open = fold.is_open
        if is_open is None:
            is_repeat = len(queue) > repeat_up_to and node.state in met
            is_open = len(queue) < most and not is_repeat and not node.closed and wanted(node)
        node.closed = not is_open or len(queue) > limits.DRAWN
        met.add(node.state)
        if not node.closed:
            checkpoint()
            node.children = source.children(node)
            queue += [(child, fold.below.get(child.index, _UNSAID)) for child in node.children]
    return root

"""A tree as it is drawn: by paths, so that every figure is that of one path's own state."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sodesk import words
from sodesk.core import limits
from sodesk.core.graph.graph import Kind
from sodesk.core.numbers import Floats

OPEN_UP_TO = 600
"""Branches that are drawn without being asked for."""
_REPEAT_UP_TO = 150
"""Branches among which a state is drawn out again wherever it is reached."""


@dataclass(eq=False, slots=True)
class DrawnNode:
    """A branch, and the node or the end that it leads to."""

    parent: "DrawnNode | None" = None
    index: int = 0
    label: str = ""
    step: float | str | None = None
    """The branch's own value."""
    odds: Floats | Sequence[str] | None = None
    """Of all the branches of the parent."""
    outcome: int | None = None
    best: bool = False
    followed: bool = True
    """No decision on the way here turns away from it."""
    possible: bool = True
    kind: Kind = Kind.END
    name: str = ""
    belief: str | None = None
    state: Any = None
    """Equal for spots that have the same future."""
    upstream: float = 0.0
    """The rewards on the way here."""
    value: float = float("nan")
    """Of the whole path, payoffs upstream included."""
    hidden: bool = False
    shared: bool = False
    group: int | None = None
    """Equal for decisions that cannot be told apart."""
    link: int | None = None
    """Equal for chance nodes that are copies of each other, and so one event."""
    warning: str = ""
    note: str = ""
    """What is reached at an end."""
    past: bool = False
    then: str = ""
    """The action that follows at once, drawn under the branch to save a column."""
    closed: bool = False
    children: list["DrawnNode"] = field(default_factory=list)

    def lineage(self) -> Iterator["DrawnNode"]:
        """From here back to the root's branch."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    def drawn_before(self, belief: str) -> tuple[int, ...]:
        """The outcomes of the belief on the way here, sorted."""
        draws = (spot.outcome for spot in self.lineage() if spot.parent and spot.parent.belief == belief)
        return tuple(sorted(outcome for outcome in draws if outcome is not None))

    @property
    def path(self) -> list[int]:
        return [spot.index for spot in self.lineage()][::-1]

    @property
    def route(self) -> str:
        labels = [spot.label for spot in self.lineage() if spot.label][::-1]
        return " → ".join(labels if len(labels) < 7 else ["…", *labels[-5:]]) or "the root"

    @property
    def chance(self) -> str:
        if self.odds is None or isinstance(self.odds, Sequence):
            return self.odds[self.index] if self.odds else ""
        return words.shares(tuple(self.odds.tolist()))[self.index]

    def at(self, path: Sequence[int]) -> "DrawnNode":
        """As far along the path as is drawn."""
        spot = self
        for step in path:
            if not 0 <= step < len(spot.children):
                break
            spot = spot.children[step]
        return spot

    def in_order(self) -> list["DrawnNode"]:
        """Depth first, from the top."""
        order, stack = [], [self]
        while stack:
            order.append(spot := stack.pop())
            stack += reversed(spot.children)
        return order


Expand = Callable[[DrawnNode], list[DrawnNode]]
TreeSource = Callable[[], tuple[DrawnNode, Expand]]
"""Gives a fresh root, and the way to find any spot's children."""


def key_of(path: Sequence[int]) -> str:
    return "/".join(map(str, path))


def path_of(key: str) -> list[int]:
    return [int(step) for step in key.split("/") if step.isdecimal()]


def grow(
    sprout: TreeSource,
    opened: Collection[str] = (),
    closed: Collection[str] = (),
    most: int = OPEN_UP_TO,
    wanted: Callable[[DrawnNode], bool] | None = None,
) -> DrawnNode:
    """The root. The user's word on a spot comes first; all the way to one that was opened is open too."""
    asked: dict[object, Any] = {}
    for keys, is_open in ((opened, True), (closed, False)):
        for key in keys:
            branch = asked
            for step in path_of(key):
                branch["open"] = branch.get("open", is_open or None)
                branch = branch.setdefault(step, {})
            branch["open"] = is_open
    root, expand = sprout()
    queue, met = [(root, asked)], set()
    for spot, branch in queue:
        if spot.kind == Kind.END:
            continue
        repeats = spot.state in met and len(queue) > (_REPEAT_UP_TO if most == OPEN_UP_TO else most)
        usual = len(queue) < most and not repeats and not spot.closed and (wanted is None or wanted(spot))
        spot.closed = (
            not (usual if branch.get("open") is None else branch["open"]) or len(queue) > limits.DRAWN
        )
        met.add(spot.state)
        if not spot.closed:
            spot.children = expand(spot)
            queue += [(child, branch.get(child.index, {})) for child in spot.children]
    return root

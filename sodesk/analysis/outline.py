"""A tree as it is drawn: by paths, so that every figure is that of one path's own state."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from sodesk.analysis import words
from sodesk.core.graph import Kind
from sodesk.scenario.trees import CompiledTree

_REPEAT_UP_TO = 40
"""Paths in all, for which a shared node is drawn out wherever it is reached."""
_OPEN_UP_TO = 600
"""Branches that are drawn without being asked for."""


@dataclass
class Spot:
    """A branch, and the node or the end that it leads to."""

    path: tuple[int, ...]
    state: int
    upstream: float
    """The rewards on the way here."""
    label: str = ""
    step: str = ""
    chance: str = ""
    outcome: int | None = None
    best: bool = False
    followed: bool = True
    """No decision on the way here turns away from it."""
    possible: bool = True
    name: str = ""
    belief: str | None = None
    kind: Kind = Kind.END
    value: float = 0.0
    """Of the whole path, payoffs upstream included."""
    closed: bool = False
    children: list["Spot"] = field(default_factory=list)

    @property
    def key(self) -> str:
        return "/".join(map(str, self.path))


def outline(tree: CompiledTree, toggled: Collection[str] = ()) -> Spot:
    """The root. `toggled` holds the keys of the spots that the user has opened or closed."""
    problem, layout = tree.problem, tree.layout
    graph = problem.graph
    undefined = bool(layout.unfolded.undefined.any())
    root = Spot((), graph.root, 0.0, value=layout.sense * problem.value)
    queue, met, drawn = deque([root]), set(), 0
    repeats = len(graph.kind) < 200 and graph.reach(np.ones(len(graph.child)))[0] <= _REPEAT_UP_TO
    while queue:
        spot = queue.popleft()
        if spot.state == 0:
            continue
        source = int(graph.source[spot.state])
        node, spot.name = layout.nodes[source], layout.names[source]
        spot.kind, spot.belief = node.kind, node.belief
        wanted = (repeats or spot.state not in met) and drawn + len(node.children) <= _OPEN_UP_TO
        spot.closed = (wanted or spot is root) == (spot.key in toggled)
        met.add(spot.state)
        if spot.closed:
            continue
        edges = graph.edges(spot.state)
        odds = problem.odds[graph.row[edges]]
        chances = words.probabilities(odds) if node.kind != Kind.DECIDE else [""] * len(odds)
        for i, (edge, branch) in enumerate(
            zip(range(edges.start, edges.stop), tree.model.nodes[spot.name].branches, strict=True)
        ):
            step, best = node.values[i], bool(problem.best[edge])
            possible = spot.possible and (odds[i] > 0 or not tree.averages)
            total = (
                layout.sense * (spot.upstream + problem.worth[edge]) if possible or not undefined else np.nan
            )
            child = Spot(
                (*spot.path, i), int(graph.child[edge]), spot.upstream + graph.reward[edge], branch.label,
                "" if step is None else "+" * (step > 0) + words.number(step), chances[i],
                node.outcomes[i] if node.belief else None, best,
                spot.followed and (best or node.kind != Kind.DECIDE), possible,
                value=0.0 if abs(total) < 1e-13 * abs(spot.upstream) else float(total),
            )  # fmt: skip
            spot.children.append(child)
        queue += spot.children
        drawn += len(spot.children)
    return root

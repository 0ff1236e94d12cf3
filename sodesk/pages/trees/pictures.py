"""The picture of each option's true expected value, as a distribution."""

from collections.abc import Sequence
from dataclasses import replace

from sodesk import words
from sodesk.core.cache import by_identity
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.graph.graph import Kind
from sodesk.drawing.marks import DOTTED, Curve
from sodesk.drawing.scene import Scene
from sodesk.drawing.trees.nodes import DrawnNode
from sodesk.drawing.trees.texts import label_text
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.trees.measure import measure_of
from sodesk.pages.trees.outline import Outline
from sodesk.results.figures import NoFigure
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.units import NO_UNIT, Unit

_TALLEST_ROW = 400
"""Two rows fill the side of a large window, and so stay beside their axis."""


def _unit_of_values(analysis: TreeAnalysis) -> Unit:
    """Expected utilities have none."""
    return NO_UNIT if analysis.tree.layout.utility else Unit(analysis.tree.model.unit)


def worth_rows(
    subject: str,
    analysis: TreeAnalysis,
    nodes: Sequence[DrawnNode],
    notes: Sequence[str],
    distributions: Sequence[Distribution],
    lead: float,
) -> Scene:
    """A row for each node, and a dotted line at the value `lead`."""
    rows = [
        Row(label_text(node, node.best), note, distribution, i, bold=node.best, mean=node.value)
        for i, (node, note, distribution) in enumerate(zip(nodes, notes, distributions, strict=True))
    ]
    mark = Curve([lead] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    title = f"true {measure_of(analysis.tree, in_utility=True)}"
    scene = rows_scene(
        subject, rows, title, view_range(distributions), [mark], unit=_unit_of_values(analysis)
    )
    return replace(scene, y=replace(scene.y, most_pixels=_TALLEST_ROW))


def curves_at(analysis: TreeAnalysis, node: DrawnNode) -> list[Distribution]:
    """For a decision's branches or else for the node itself, given all that its path has drawn."""
    if not node.possible:
        raise NoFigure("this path cannot happen")
    beliefs = (each.parent.belief for each in node.lineage() if each.parent)
    drawn = {belief: node.drawn_before(belief) for belief in dict.fromkeys(beliefs) if belief}
    graph = analysis.tree.problem.graph
    way = [graph.edges(each.parent.state).start + each.index for each in node.lineage() if each.parent]
    return analysis.curves_at(node.state, way, drawn)


@by_identity(4)
def options_scene(subject: str, analysis: TreeAnalysis, outline: Outline, node: DrawnNode | None) -> Scene:
    """Of a node's options, or of the node itself if it is chance. None is the root. It is slow for some trees."""
    node = node or outline.root()
    if node.kind == Kind.DECIDE:
        rows = outline.children(node)
    else:
        rows = [
            node if node.parent else DrawnNode(label=analysis.tree.name, value=node.value, error=node.error)
        ]
    if node.parent or node.kind != Kind.DECIDE:
        unit = _unit_of_values(analysis).within(max(each.error for each in rows))
        notes = unit.numbers([each.value for each in rows])
        curves = curves_at(analysis, node)
        return worth_rows(f"{subject} {node.path}", analysis, rows, notes, curves, node.value)
    shares = words.percents(analysis.probability_best)
    return worth_rows(subject, analysis, rows, shares, analysis.curves, node.value)

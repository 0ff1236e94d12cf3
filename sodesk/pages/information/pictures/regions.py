"""The picture of where each option would be right, under the density of a belief or an amount."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.core.numbers import Flags, Floats, Ints
from sodesk.drawing.marks import Curve, Label, Mark, Regions
from sodesk.drawing.scene import Data, Scene
from sodesk.drawing.triangle import CORNERS, TriangleDensity, shares_at
from sodesk.pages.amounts.picture import amount_scene
from sodesk.pages.beliefs.pictures.density import belief_scene
from sodesk.pages.beliefs.pictures.frame import Frame
from sodesk.pages.charts.regions import edges_of, heart_of
from sodesk.results.beliefs.belief import BeliefAnalysis, analysis_of
from sodesk.results.information.gains import probability_best
from sodesk.results.information.revealed import affordable_cells, ungrouped, winners_over
from sodesk.scenario.amounts.compile import CompiledAmount
from sodesk.scenario.beliefs.compile import CompiledBelief
from sodesk.scenario.trees.compile import CompiledTree

MOST_OUTCOMES = 3
"""A triangle shows so many. Of more, two are shown against the rest."""
_LEGEND = "Each region names the option that is best there, and how likely the truth is to lie in it."
_FEWEST_CELLS = 30
_MOST_CELLS = 260
"""Along one side of a triangle."""
_STRIP_FACTOR = 8
"""The one row of cells for two outcomes is so many times as fine."""
_OUTSIDE = -1
"""In place of the probabilities of a cell that lies outside the triangle."""


class _Cells(NamedTuple):
    x: Floats
    y: Floats
    """The centres of the columns and of the rows."""
    row_edges: Floats
    probabilities: Floats
    """By [outcome as shown, cell]. The cells run along x first."""


def _as_shown(belief: BeliefAnalysis, corners: Collection[str]) -> BeliefAnalysis:
    if len(belief.outcomes) <= MOST_OUTCOMES:
        return belief
    names = [name if name in corners else "" for name in belief.outcomes]
    return belief.grouped(["other " if name == "other" else name for name in names])  # "other" is the rest


def _strip(density: Scene, size: int) -> _Cells:
    x = np.linspace(density.x.low, density.x.high, _STRIP_FACTOR * size)
    return _Cells(x, np.array([density.y.high / 2]), np.array([0, density.y.high]), np.array([x, 1 - x]))


def _triangle(belief: BeliefAnalysis, size: int) -> _Cells:
    x = np.linspace(0, 1, size)
    y = np.linspace(0, CORNERS[1, 1], size)
    shares = shares_at(np.tile(x, size), np.repeat(y, size))
    probabilities = Frame.around([belief], True).probabilities(shares.T).T
    return _Cells(x, y, edges_of(y), np.where(shares >= 0, probabilities, _OUTSIDE))


def _label_place(cells: _Cells, region: Flags) -> tuple[float, float]:
    if len(cells.y) == 1:
        middle = int(np.median(np.flatnonzero(region[0])))
        return cells.x[middle], 0.9 * cells.row_edges[-1]
    row, column = heart_of(region)
    return cells.x[column], cells.y[row]


def _labels(tree: CompiledTree, name: str, cells: _Cells, winner: Ints) -> Iterator[Mark]:
    percents = words.percents(probability_best(tree, [name]))
    for option in np.unique(winner[winner >= 0]).tolist():
        x, y = _label_place(cells, winner == option)
        text = f"{tree.labels[option]}\n{percents[option]}"
        yield Label(x, y, text, option, pixels=14, bold=True, width=260, backed=True)


def amount_regions_scene(subject: str, tree: CompiledTree, amount: CompiledAmount) -> Scene:
    density = amount_scene(amount, {}, zoom=True, held=None)
    size = int(np.clip(affordable_cells(tree, amount.name) / _STRIP_FACTOR, _FEWEST_CELLS, _MOST_CELLS))
    cells = _strip(density, size)
    values = density.x.value(cells.x)
    is_possible = (values > amount.posterior.low) & (values < amount.posterior.high)
    winners = winners_over(tree, amount.name, cells.x, cells.y, np.where(is_possible, values, np.nan))
    curve = [mark for mark in density.marks if isinstance(mark, Curve) and mark.key == "posterior"]
    marks = [
        Regions(edges_of(cells.x), cells.row_edges, winners.winner, opacity=0.22),
        *(replace(mark, colour="ink") for mark in curve),
        *_labels(tree, amount.name, cells, winners.winner),
    ]

    def table() -> Data:
        worths = tree.layout.sense * winners.worth[:, 0]
        return [amount.name, *tree.labels], np.vstack([values, worths]).T[is_possible].tolist()

    return replace(density, subject=subject, table=table, marks=marks, legend=_LEGEND)


def regions_scene(
    subject: str, tree: CompiledTree, compiled: CompiledBelief, corners: Collection[str]
) -> Scene:
    name = compiled.name
    belief = _as_shown(analysis_of(compiled), corners)
    density = belief_scene(subject, belief)
    size = int(np.clip(np.sqrt(affordable_cells(tree, name)), _FEWEST_CELLS, _MOST_CELLS))
    cells = _strip(density, size) if len(belief.outcomes) == 2 else _triangle(belief, size)
    is_inside = cells.probabilities.min(axis=0) >= 0
    probabilities = np.where(
        is_inside, ungrouped(compiled.belief, belief.members, cells.probabilities), _OUTSIDE
    )
    winners = winners_over(tree, name, cells.x, cells.y, probabilities)
    winner = winners.winner

    marks: list[Mark] = [Regions(edges_of(cells.x), cells.row_edges, winner, opacity=0.22)]
    for mark in density.marks:
        marks.append(replace(mark, opacity=0.55) if isinstance(mark, TriangleDensity) else mark)
    marks += _labels(tree, name, cells, winner)

    def table() -> Data:
        worths = tree.layout.sense * winners.worth.reshape(len(tree.labels), -1)
        return [*compiled.outcomes, *tree.labels], np.vstack([probabilities, worths]).T[is_inside].tolist()

    return replace(density, table=table, marks=marks, legend=_LEGEND)

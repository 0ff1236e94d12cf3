"""The pictures of what finding out is worth."""

import numpy as np

from sodesk import words
from sodesk.drawing.marks import DOTTED, Curve
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Colour
from sodesk.pages.charts.bars import SELECTED, Bar, bars_scene
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.ranking import RankedSubject, Ranking
from sodesk.results.information.revealed import revealed
from sodesk.scenario.trees.compile import CompiledTree


def _bar_of(row: RankedSubject, is_selected: bool) -> Bar:
    """The bar is the worth of the true probabilities, and its ring that of the outcome. A fixed event has only that."""
    outcome = row.outcome.amount.value if row.outcome else None
    colour: Colour = "accent" if row.name == EVERYTHING else 0
    if row.is_fixed:
        notes = []
        end = outcome or 0
        colour = "rule"
    elif row.probabilities:
        notes = [f"odds {words.figure(row.probabilities.amount)}"]
        end = row.probabilities.amount.value
    else:
        notes = ["odds …"]
        end = 0
    if row.outcome:
        notes.append(f"outcome {words.figure(row.outcome.amount)}")
    name = SELECTED + row.name if is_selected else row.name
    return Bar(name, " · ".join(notes), 0, end, colour, ring=outcome, bold=is_selected)


def ranking_scene(subject: str, found: Ranking, selected: str) -> Scene:
    bars = [_bar_of(row, row.name == selected) for row in found.rows]
    worths = [worth for row in found.rows for worth in (row.probabilities, row.outcome) if worth]
    if any(worth.in_utility for worth in worths):
        return bars_scene(subject, bars, "the most to pay, in the units of the values")
    return bars_scene(subject, bars, "gain in utility" if found.in_utility else "gain in value")


def _shading(tree: CompiledTree, option: int, leads: bool) -> list[float]:
    """The range in which the option would pass the best of the others' means or, if it leads, fall behind it."""
    sense = tree.layout.sense
    rival = np.delete(tree.problem.options, option).max(initial=-np.inf) if tree.decides else np.inf
    far_end = -np.inf if leads else np.inf
    return sorted([sense * rival, sense * far_end])


def options_scene(subject: str, tree: CompiledTree, beliefs: tuple[str, ...]) -> Scene:
    """What each option may turn out to be worth, once these beliefs' true probabilities are known."""
    sense = tree.layout.sense
    options = [distribution.affine(sense, 0) for distribution in revealed(tree, beliefs).options]
    rows = []
    for option, (label, distribution) in enumerate(zip(tree.labels, options, strict=True)):
        leads = tree.decides and option == tree.problem.leader
        name = f"✓ {label}" if leads else label
        mean = words.number(distribution.mean)
        rows.append(Row(name, mean, distribution, option, _shading(tree, option, leads), bold=leads))
    today = Curve([sense * tree.problem.value] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    title = f"expected {'utility' if tree.model.utility else 'value'}, once the odds are known"
    return rows_scene(subject, rows, title, view_range(options), [today])


def advantage_scene(subject: str, tree: CompiledTree, beliefs: tuple[str, ...]) -> Scene:
    """How far today's choice would then be passed."""
    found = revealed(tree, beliefs)
    note = f"is better {words.percent(found.share_ahead)} of the time"
    row = Row("The best other choice", note, found.advantage, "fault", [0, np.inf])
    low, high = view_range([found.advantage])
    zero = Curve([0, 0], [-1, 0], "ink", 1, DOTTED, key="zero")
    title = "how much better; the gain is in the shaded part"
    return rows_scene(subject, [row], title, (min(low, 0), max(high, 0)), [zero])

"""The pictures of what finding out is worth."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import TabulatedDistribution
from sodesk.core.numbers import decimals_at
from sodesk.drawing.marks import DOTTED, Curve
from sodesk.drawing.scene import Scene
from sodesk.drawing.theme import Colour
from sodesk.pages.charts.bars import SELECTED, Bar, bars_scene
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.information.subjects import mean_name, subject_text
from sodesk.results.information.gains import EVERYTHING
from sodesk.results.information.ranking import RankedSubject, Ranking
from sodesk.results.information.revealed import equivalents_of, revealed
from sodesk.scenario.trees.compile import CompiledTree
from sodesk.units import NO_UNIT, Unit


def _bar_of(row: RankedSubject, is_selected: bool, unit: Unit) -> Bar:
    """The bar is the worth of the true probabilities, and its ring that of the outcome. A fixed event has only that."""
    outcome = row.outcome.amount.value if row.outcome else None
    colour: Colour = "accent" if row.name == EVERYTHING else 0
    if row.is_fixed:
        notes = []
        end = outcome or 0
        colour = "rule"
    elif row.probabilities:
        notes = [unit.figure(row.probabilities.amount)]
        end = row.probabilities.amount.value
    else:
        notes = ["…"]
        end = 0
    if row.outcome:
        notes.append(f"◆ {unit.figure(row.outcome.amount)}")
    name = subject_text(row.name, row.has_amounts)
    if is_selected:
        name = SELECTED + name
    return Bar(name, "   ".join(notes), 0, end, colour, ring=outcome, bold=is_selected)


def ranking_scene(subject: str, found: Ranking, selected: str, unit: Unit) -> Scene:
    bars = [_bar_of(row, row.name == selected, unit) for row in found.rows]
    title = "gain in utility" if found.in_utility else "the most to pay for finding out"
    if all(row.is_fixed for row in found.rows):
        legend = "◆ Knowing how the event will come out."
    elif found.has_amounts:
        legend = "Bar: knowing its true value."
        if any(row.outcome for row in found.rows):
            legend += "  ◆ The next outcome."
    else:
        legend = "Bar: knowing the true probabilities.  ◆ The next outcome."
    scene = bars_scene(subject, bars, title, unit=unit, ring_title=f"{title}: the next outcome")
    return replace(scene, legend=legend)


def _shading(tree: CompiledTree, option: int, leads: bool) -> list[float]:
    """The range in which the option would pass the best of the others' means or, if it leads, fall behind it."""
    sense = tree.layout.sense
    rival = np.delete(tree.problem.options, option).max(initial=-np.inf) if tree.decides else np.inf
    far_end = -np.inf if leads else np.inf
    return sorted([sense * rival, sense * far_end])


def _equivalent_rows(tree: CompiledTree, rows: list[Row]) -> list[Row] | None:
    """With certainty equivalents in place of expected utilities, if each has one."""
    found = []
    for row in rows:
        table = row.distribution.table
        is_finite = np.isfinite(row.shade)
        parts = [table.x, np.where(is_finite, row.shade, table.mean), [table.mean]]
        x, shade, mean = (equivalents_of(tree, np.asarray(part)) for part in parts)
        if np.isnan(np.concatenate([x, shade, mean])).any():
            return None
        distribution = TabulatedDistribution(
            np.maximum.accumulate(x), table.f, x[[0, -1]], sampled=table.sampled
        )
        found.append(
            replace(row, distribution=distribution, shade=np.where(is_finite, shade, row.shade), mean=mean[0])
        )
    return found


def _centre(row: Row, is_rough: bool) -> float:
    """With amounts the curve comes from few worlds, which support only the first digits of its spread."""
    centre = row.distribution.mean if row.mean is None else row.mean
    if is_rough and row.distribution.sampled:
        return round(float(centre), decimals_at(row.distribution.sd))
    return centre


def options_scene(subject: str, tree: CompiledTree, beliefs: tuple[str, ...], unit: Unit) -> Scene:
    """What each option may turn out to be worth, once these beliefs' true probabilities are known."""
    sense = tree.layout.sense
    rows = []
    for option, distribution in enumerate(revealed(tree, beliefs).options):
        leads = tree.decides and option == tree.problem.leader
        name = f"✓ {tree.labels[option]}" if leads else tree.labels[option]
        rows.append(
            Row(name, "", distribution.affine(sense, 0), option, _shading(tree, option, leads), bold=leads)
        )
    measure = mean_name(tree)
    today = sense * tree.problem.value
    if tree.layout.utility and (equivalent := _equivalent_rows(tree, rows)):
        measure = "certainty equivalent"
        rows = equivalent
        today = equivalents_of(tree, np.array([today]))[0]
    elif tree.layout.utility:
        measure = "expected utility"
        unit = NO_UNIT
    means = unit.numbers([_centre(row, bool(tree.uncertainty)) for row in rows])
    centre = "mean" if rows[0].mean is None else "overall"
    rows = [replace(row, note=f"{centre} {mean}") for row, mean in zip(rows, means, strict=True)]
    line = Curve([today] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    ends = view_range([row.distribution for row in rows])
    return rows_scene(subject, rows, f"what its {measure} may turn out to be", ends, [line], unit=unit)


def advantage_scene(subject: str, tree: CompiledTree, beliefs: tuple[str, ...], unit: Unit) -> Scene:
    """How far today's choice would then be passed."""
    found = revealed(tree, beliefs)
    note = f"is better {words.percent(found.share_ahead)} of the time"
    row = Row("Another option", note, found.advantage, "fault", [0, np.inf])
    low, high = view_range([found.advantage])
    zero = Curve([0, 0], [-1, 0], "ink", 1, DOTTED, key="zero")
    title = "its lead over today's choice"
    return rows_scene(subject, [row], title, (min(low, 0), max(high, 0)), [zero], unit=unit)

"""The pictures of what finding out is worth."""

from dataclasses import replace

import numpy as np

from sodesk import words
from sodesk.core.distributions.distribution import Distribution
from sodesk.core.information import linear_forms
from sodesk.core.information import value as information
from sodesk.core.numbers import Floats
from sodesk.drawing.marks import DOTTED, Curve, Label, Mark, Regions
from sodesk.drawing.scene import Data, Scene
from sodesk.drawing.theme import Colour
from sodesk.drawing.triangle import CORNERS, TriangleDensity, shares_at
from sodesk.pages.beliefs.pictures.density import odds_scene
from sodesk.pages.beliefs.pictures.frame import Frame
from sodesk.pages.charts.bars import Bar, bars_scene
from sodesk.pages.charts.curves import view_range
from sodesk.pages.charts.regions import edges_of, heart_of
from sodesk.pages.charts.rows import Row, rows_scene
from sodesk.pages.trees.pictures import worth_title
from sodesk.results.beliefs.belief import BeliefAnalysis, analysis_of
from sodesk.results.information.ranking import EVERYTHING, Ranking, chance_right, winners_over
from sodesk.results.trees.tree import TreeAnalysis
from sodesk.scenario.cache import by_identity


def ranking_scene(subject: str, found: Ranking, selected: str) -> Scene:
    bars = []
    for row in found.rows:
        odds = "" if row.is_fixed else f"odds {words.figure(row.odds) if row.odds else '…'}"
        outcome = row.outcome.value if row.outcome else None
        note = " · ".join(filter(None, (odds, f"outcome {words.figure(row.outcome)}" if row.outcome else "")))
        colour: Colour = "accent" if row.name == EVERYTHING else "rule" if row.is_fixed else 0
        end = row.odds.value if row.odds else (outcome or 0) * row.is_fixed
        bars.append(
            Bar("▸ " * (row.name == selected) + row.name, note, 0, end, colour, outcome, row.name == selected)
        )
    if any(row.odds_in_utility or row.outcome_in_utility for row in found.rows):
        return bars_scene(subject, bars, "the most to pay, in the units of the values")
    return bars_scene(subject, bars, f"gain in {'utility' if found.in_utility else 'value'}")


@by_identity(8)
def _revealed(analysis: TreeAnalysis, names: tuple[str, ...]) -> tuple[list[Distribution], Distribution]:
    problem = analysis.averaged
    return linear_forms.option_lines(problem, choose_again=True, revealed=names), information.advantage(
        problem, names
    )


def gain_scenes(subject: str, analysis: TreeAnalysis, names: tuple[str, ...]) -> tuple[Scene, Scene]:
    """Each option shaded where it would pass the best of the others' means; and how far today's choice would be passed."""
    problem, sense, (lines, ahead) = analysis.averaged, analysis.sense, _revealed(analysis, names)
    rows, means = [], problem.options
    for i, (label, line) in enumerate(zip(analysis.labels, lines, strict=True)):
        leads = analysis.tree.decides and i == problem.leader
        bar = sense * np.delete(means, i).max(initial=-np.inf) if analysis.tree.decides else np.inf * sense
        shade = sorted([bar, (-sense if leads else sense) * np.inf])
        rows.append(
            Row("✓ " * leads + label, words.number(sense * line.mean), line.affine(sense, 0), i, shade, leads)
        )
    lead = Curve([analysis.value] * 2, [-len(rows), 0], "soft", 1, DOTTED, key="lead")
    options = rows_scene(
        subject,
        rows,
        f"{worth_title(analysis)}, once the odds are known",
        view_range([row.line for row in rows]),
        [lead],
    )
    wrong = 1 - float(ahead.cdf(np.array([1e-9 * ahead.sd]))[0])
    row = Row(
        "The best other choice", f"is better {words.percent(wrong)} of the time", ahead, "fault", [0, np.inf]
    )
    low, high = view_range([ahead])
    zero = Curve([0, 0], [-1, 0], "ink", 1, DOTTED, key="zero")
    return options, rows_scene(
        subject, [row], "how much better; the gain is in the shaded part", (min(low, 0), max(high, 0)), [zero]
    )


def _slice(belief: BeliefAnalysis, outcomes: tuple[int, ...]) -> tuple[BeliefAnalysis, Floats]:
    """Two outcomes and the rest as one; and how a group's probability is shared among its members."""
    if len(belief.outcomes) > 3:
        names = [
            f"{name} " if i in outcomes and name == "other" else name * (i in outcomes)
            for i, name in enumerate(belief.outcomes)
        ]
        shown = belief.grouped(names)
    else:
        shown = belief
    shares = shown.members.T * (belief.belief.mean[:, None] + 1e-300)
    return shown, shares / shares.sum(axis=0)


def regions_over(
    subject: str, analysis: TreeAnalysis, name: str, outcomes: tuple[int, ...]
) -> tuple[Scene, str]:
    """Where each option would be right, under the belief's density."""
    belief, shares = _slice(analysis_of(analysis.tree.beliefs[name]), outcomes)
    scene, size = (
        odds_scene(subject, belief),
        int(np.clip((2e6 / len(analysis.averaged.graph.child)) ** 0.5, 30, 260)),
    )
    if len(belief.outcomes) == 2:
        x, y = np.linspace(scene.x.low, scene.x.high, 8 * size), np.array([scene.y.high / 2])
        odds, rows = np.array([x, 1 - x]), np.array([0, scene.y.high])
    else:
        x, y = np.linspace(0, 1, size), np.linspace(0, CORNERS[1, 1], size)
        inside, frame = shares_at(np.tile(x, size), np.repeat(y, size)), Frame.around([belief], True)
        odds, rows = np.where(inside >= 0, frame.probabilities(inside.T).T, -1), edges_of(y)
    real = np.where(odds.min(axis=0) < 0, -1, shares @ odds)
    winners = winners_over(analysis, name, x, y, real)
    winner, chances = winners.winner, _chance_best(analysis, name)
    labels: list[Mark] = []
    for i in np.unique(winner[winner >= 0]).tolist():
        row, column = (
            heart_of(winner == i) if len(y) > 1 else (0, int(np.median(np.flatnonzero(winner[0] == i))))
        )
        at = x[column], y[row] if len(y) > 1 else 0.9 * scene.y.high
        labels.append(
            Label(
                at[0],
                at[1],
                f"{analysis.labels[i]}\n{chances[i]}",
                i,
                pixels=14,
                bold=True,
                width=150,
                backed=True,
            )
        )
    marks = [
        replace(mark, opacity=0.55) if isinstance(mark, TriangleDensity) else mark for mark in scene.marks
    ]
    today = analysis.averaged.leader
    right = words.share(chance_right(analysis, name))  # the regions share a tie, but each who ties is right
    verdict = f"Choose {words.named(analysis.labels[today])}. If the real odds of {words.named(name)} were known, it would be right {right} of the time."

    def table() -> Data:
        cells = np.vstack([real, analysis.sense * winners.worth.reshape(len(analysis.labels), -1)]).T
        return [*analysis.tree.beliefs[name].outcomes, *analysis.labels], cells[
            real.min(axis=0) >= 0
        ].tolist()

    return replace(
        scene,
        table=table,
        marks=[Regions(edges_of(x), rows, winner, opacity=0.22), *marks, *labels],
    ), verdict


@by_identity(8)
def _chance_best(analysis: TreeAnalysis, name: str) -> list[str]:
    return words.percents(information.evppi(analysis.averaged, [name], shares=True).chance_best())

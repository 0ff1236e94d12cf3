"""One game of a run as a picture: the total after each trial, and the option that led to it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from sodesk.core.numbers import Floats
from sodesk.core.runs.policy.game import Game
from sodesk.core.runs.policy.policy_map import positions_of_interest
from sodesk.drawing.marks import Area, Curve, Dot, Label, Mark, Shape
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.pages.runs.axes import trials_axis
from sodesk.pages.runs.measures import total_name, unit_of
from sodesk.pages.runs.over_time import threshold_marks
from sodesk.results.runs.run import RunAnalysis

_SHAPES: dict[Shape, str] = {"dot": "●", "square": "■", "diamond": "◆", "star": "★"}
"""Each with the character that looks like it. They tell the options apart, besides their colours."""
_MOST_DOTS = 120
"""A run of more trials has a dot only where the option changes."""
_MOST_KEYED = 4
"""Options that are named above the picture."""
_KEY_WIDTH = 150
_DEVIATIONS = 0.5
"""The room that a new game has, as for `positions_of_interest`. It grows if the game needs more."""


def _shape_of(option: int) -> Shape:
    return list(_SHAPES)[option % len(_SHAPES)]


def option_symbol(option: int) -> str:
    return _SHAPES[_shape_of(option)]


def game_axes(analysis: RunAnalysis, games: Sequence[Game]) -> tuple[Axis, Axis]:
    """They hold still while a game stays near its start and its thresholds, and tell nothing of its luck."""
    positions = [standing.position for game in games for standing in game.standings]
    extents = [*positions_of_interest(analysis.run.options, _DEVIATIONS), *positions]
    y = Axis(*rounded_range(min(extents), max(extents)), total_name(analysis), unit=unit_of(analysis))
    return trials_axis(analysis), y


def _fallen_marks(game: Game, y: Axis) -> list[Mark]:
    """A red ground for each stretch on the lower curve, with a cross at the fall."""
    standings = game.standings
    marks: list[Mark] = []
    for fallen, members in groupby(range(len(standings)), lambda t: standings[t].fallen):
        trials = list(members)
        if fallen:
            first = trials[0]
            last = min(trials[-1] + 1, len(game.turns))
            marks.append(Area([first, first, last, last], [y.low, y.high, y.high, y.low], "fault", 0.08))
            if first:
                marks.append(Dot(first, standings[first].position, "fault", "cross", 7))
    return marks


def _path_marks(game: Game, positions: Floats, has_dots: bool) -> list[Mark]:
    marks: list[Mark] = []
    for option, members in groupby(range(len(game.turns)), lambda t: game.turns[t].option):
        after = [t + 1 for t in members]
        trials = np.array([after[0] - 1, *after])
        marks.append(Curve(trials * 1.0, positions[trials], option, 2.5))
        marks += [
            Dot(t, positions[t], option, _shape_of(option), 4) for t in (after if has_dots else after[:1])
        ]
    return marks


def _key_marks(analysis: RunAnalysis, game: Game, x: Axis, y: Axis) -> list[Mark]:
    played = sorted({turn.option for turn in game.turns})[:_MOST_KEYED]
    marks: list[Mark] = []
    for place, option in enumerate(played):
        text = f"{option_symbol(option)} {analysis.labels[option]}"
        across = x.high * place / max(len(played), 2)
        marks.append(Label(across, y.high, text, option, (0, 1), (0, -4), pixels=12, width=_KEY_WIDTH))
    return marks


def _threshold_marks(analysis: RunAnalysis, x: Axis, y: Axis) -> list[Mark]:
    """Their names stand at the far end, on the side away from the start, where a game is least in their way."""
    marks = threshold_marks(analysis.rules, x, y)
    for i, mark in enumerate(marks):
        if isinstance(mark, Label):
            is_above = mark.y > analysis.rules.start
            marks[i] = replace(mark, x=x.high, anchor=(1, float(is_above)), offset=(0, -2 if is_above else 2))
    return marks


def game_scene(analysis: RunAnalysis, axes: tuple[Axis, Axis], title: str, game: Game) -> Scene:
    x, y = axes
    positions = np.array([standing.position for standing in game.standings])
    marks: list[Mark] = [
        Label(0, y.high, title, "ink", (0, 1), (0, -22), bold=True),
        *_key_marks(analysis, game, x, y),
        *_threshold_marks(analysis, x, y),
        Dot(0, positions[0], "ink", "dot", 3.5),
        *_path_marks(game, positions, x.high <= _MOST_DOTS),
        *_fallen_marks(game, y),
    ]
    if game.advice:
        marks.append(Dot(len(game.turns), positions[-1], "ink", "ring", 6, key="here"))
    elif any(game.losses):
        t = int(np.argmax(game.losses))
        marks.append(Dot(t, positions[t], "ink", "ring", 6))
        marks.append(
            Label(t, positions[t], "costliest choice", "ink", (0, 1), (6, -8), pixels=12, backed=True)
        )

    def table() -> Data:
        rows = [
            (t, analysis.labels[turn.option], turn.after.position, "lower" if turn.after.fallen else "upper")
            for t, turn in enumerate(game.turns, start=1)
        ]
        return ["trial", "option", y.title, "curve"], rows

    return Scene(f"{analysis.run.name} {title}", marks, x, y, (8, 44, 18, 0), table=table)

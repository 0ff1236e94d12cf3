"""The tornado diagram: a bar for each input, from today's worth to that at its low and at its high setting."""

import numpy as np

from sodesk import words
from sodesk.core.sensitivity.swings import Swing
from sodesk.drawing.marks import DOTTED, Area, Curve, Dot, Label, Mark, RowTitle, Shape
from sodesk.drawing.scene import Axis, Data, Scene, rounded_range
from sodesk.pages.information.amounts import amount_texts
from sodesk.pages.trees.sensitivity.inputs import NamedInput, names_of
from sodesk.pages.trees.sensitivity.sentences import tornado_measure
from sodesk.results.trees.sensitivity import Tornado
from sodesk.results.trees.sweep import Input, Sweep
from sodesk.units import Unit

_MOST_BARS = 40
_SIDES = ("low", "high")
_SHAPES: tuple[Shape, Shape] = ("ring", "square")
_OPACITIES = (0.3, 0.7)
_LABEL_PIXELS = 120
"""The room on each side for the settings at the ends of the bars."""


def _drawn(found: Tornado) -> list[Input]:
    """Widest first. Of too many, those that change the choice are kept, and those that change nothing go."""
    level = set(found.level)
    telling = [each for each, swing in found.swings.items() if swing.changes_choice or each not in level]
    widest, *others = telling or found.swings
    others.sort(key=lambda each: not found.swings[each].changes_choice)
    kept = {widest, *others[: _MOST_BARS - 1]}
    return [each for each in found.swings if each in kept]


def _row_marks(named: NamedInput, swing: Swing, row: int, today: float, unit: Unit) -> list[Mark]:
    top = -row - 0.5
    bottom = -row - 0.88
    middle = (top + bottom) / 2
    note = " to ".join(dict.fromkeys(amount_texts(unit, sorted(swing.worths))))
    if swing.changes_choice:
        note = f"changes the choice · {note}"
    marks: list[Mark] = [RowTitle(top + 0.04, named.name, note, "ink", swing.changes_choice)]
    split = float(np.clip(today, min(swing.worths), max(swing.worths)))
    rises = swing.worths[1] >= swing.worths[0]
    for side, (worth, setting) in enumerate(zip(swing.worths, named.texts(swing.ends), strict=True)):
        key = f"{named.title} {_SIDES[side]}"
        is_on_right = rises == bool(side)
        anchor = (0, 0.5) if is_on_right else (1, 0.5)
        offset = (10, 0) if is_on_right else (-10, 0)
        text = f"{_SIDES[side]}: {setting}"
        marks += [
            Area([split, worth, worth, split], [top, top, bottom, bottom], side, _OPACITIES[side], key=key),
            Dot(worth, middle, side, _SHAPES[side], 4.5, key=key),
            Label(worth, middle, text, "ink", anchor, offset, 12, crowding="stay", key=key),
        ]
    return marks


def _undrawn_sentence(sweep: Sweep, found: Tornado, drawn: list[Input]) -> str:
    undrawn = [each for each in found.swings if each not in drawn]
    if not set(undrawn) <= set(found.level):
        return f"Not drawn: {words.counted(len(undrawn), 'more input')}."
    names = names_of(sweep)
    level = words.listed((names[each].phrase for each in undrawn), most=1)
    return f"Not drawn, having no effect within the range tried: {level}."


def tornado_scene(sweep: Sweep, found: Tornado, is_any_usual: bool) -> Scene:
    names = names_of(sweep)
    title, unit = tornado_measure(sweep.tree, found)
    drawn = _drawn(found)
    marks: list[Mark] = [Curve([found.today] * 2, [-len(drawn), 0], "soft", 1, DOTTED, key="base")]
    if found.is_lead:
        marks.append(Curve([0, 0], [-len(drawn), 0], "ink", 1, key="no lead"))
    for row, each in enumerate(drawn):
        marks += _row_marks(names[each], found.swings[each], row, found.today, unit)
    worths = [
        found.today,
        0 if found.is_lead else found.today,
        *(worth for each in drawn for worth in found.swings[each].worths),
    ]
    legend = f"○ the input is low   ■ it is high.   The dotted line is today's {unit.number(found.today)}."
    if found.is_lead:
        legend += " Left of the solid line, another option is better."
    if is_any_usual:
        legend += " An input that was given no range moves by a fifth."
    if any(each.distribution for each in drawn):
        legend += " What is uncertain moves over its 95% credible interval, and is taken as known."
    if len(drawn) < len(found.swings):
        legend += f" {_undrawn_sentence(sweep, found, drawn)}"

    def table() -> Data:
        rows = [(names[each].name, *swing.ends, *swing.worths) for each, swing in found.swings.items()]
        return ["input", *_SIDES, *(f"{title} at {side}" for side in _SIDES)], rows

    def read_off(_: float, y: float) -> str:
        return names[drawn[int(-y)]].name if 0 <= -y < len(drawn) else ""

    return Scene(
        f"{sweep.tree.name} tornado",
        marks,
        Axis(*rounded_range(min(worths), max(worths)), title, unit=unit),
        Axis(-len(drawn), 0, least_pixels=42, most_pixels=90),
        (_LABEL_PIXELS, 2, _LABEL_PIXELS, 4),
        read_off=read_off,
        table=table,
        legend=legend,
    )

"""Ticks say amounts and percentages, tell each other apart, and keep inside the picture."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtTest import QTest

from sodesk.drawing.marks import Label
from sodesk.drawing.qt.canvas import Canvas
from sodesk.drawing.scene import Axis, Scene
from sodesk.drawing.ticks import ticks_of, title_of
from sodesk.units import Unit
from tests.legibility import picture_faults

DOLLARS = Unit("$")
AXES = [
    (Axis(0, 4e9, "x", unit=DOLLARS), ["$0", "$1 bn", "$2 bn", "$3 bn", "$4 bn"]),
    (Axis(-1e6, 1e6, "x", unit=Unit("€")), ["-€1.0 m", "-€0.5 m", "€0", "€0.5 m", "€1.0 m"]),
    (Axis(1, 3, "x", unit=DOLLARS), ["$1.00", "$1.50", "$2.00", "$2.50", "$3.00"]),
    (Axis(0, 4e5, "x"), ["0", "100,000", "200,000", "300,000", "400,000"]),
    (Axis(0, 40, "x", unit=Unit("days")), ["0", "10", "20", "30", "40"]),
    (Axis(0.02, 0.04, "x", percent=True), ["2.0%", "2.5%", "3.0%", "3.5%", "4.0%"]),
    (Axis(0, 4e-5, "x", percent=True), ["0%", "0.001%", "0.002%", "0.003%", "0.004%"]),
    (Axis(1e9, 1e9 + 2, "x", whole=True), ["1,000,000,000", "1,000,000,001", "1,000,000,002"]),
    (Axis(-2, 2, "x", log=True), ["0.01", "0.1", "1", "10", "100"]),
    (Axis(0, 1, "x", log=True), ["1", "2", "5", "10"]),
    (Axis(0, 4e20, "x"), ["0", "1×10²⁰", "2×10²⁰", "3×10²⁰", "4×10²⁰"]),
]


@pytest.mark.parametrize(("axis", "expected"), AXES)
def test_what_ticks_say(prepared, axis, expected):
    ticks = ticks_of(axis, axis.low, axis.high, 170 / (axis.high - axis.low), False)
    assert [tick.text for tick in ticks] == expected


def test_a_unit_that_is_a_word_is_said_once():
    assert title_of(Axis(0, 1, "delay", unit=Unit("days"))) == "delay (days)"
    assert title_of(Axis(0, 1, "days late", unit=Unit("days"))) == "days late"
    assert title_of(Axis(0, 1, "profit", unit=DOLLARS)) == "profit"


@given(st.floats(-1e11, 1e11), st.floats(-9, 0), st.booleans())
def test_ticks_read_back_as_their_places(prepared, low, narrowness, across):
    width = max(abs(low), 1) * 10**narrowness
    ticks = ticks_of(Axis(low, low + width, "x"), low, low + width, 700 / width, across)
    assert len(ticks) >= 2
    for place, text in ticks:
        digits, _, word = text.replace(",", "").partition(" ")
        said = float(digits) * {"": 1, "m": 1e6, "bn": 1e9}[word] if "×" not in text else place
        assert math.isclose(said, place, abs_tol=width * 1e-4, rel_tol=0)


@pytest.mark.parametrize("size", [(800, 460), (320, 220)])
@pytest.mark.parametrize("axis", [axis for axis, _ in AXES])
def test_labels_keep_inside_and_apart(prepared, qtbot, axis, size):
    canvas = Canvas("Axes")
    qtbot.addWidget(canvas)
    canvas.resize(*size)
    canvas.show()
    canvas.show_scene(Scene("", [], axis, axis))
    assert not list(picture_faults(canvas))
    left = [each.box for each in canvas.axis_texts if each.box.bottom() < canvas.plot_area.bottom() + 12]
    assert len(left) > 2
    assert max(box.right() for box in left) < canvas.plot_area.left()


def test_a_long_label_takes_two_lines_and_one_that_is_still_cut_has_a_tip(prepared, qtbot):
    canvas = Canvas("Labels")
    qtbot.addWidget(canvas)
    canvas.show()
    names = {0.2: "hotel registration", 0.8: "<b>Unbreakably_long_name"}
    marks = [Label(0.1, y, name, anchor=(0, 0.5), width=90) for y, name in names.items()]
    canvas.show_scene(Scene("", marks, Axis(0, 1), Axis(0, 1)))
    whole, cut = canvas.texts()
    assert whole == "hotel registration" and cut.endswith("…")
    QTest.mouseMove(canvas, canvas.mark_texts[1].box.center().toPoint())
    assert canvas.toolTip() == "<p>&lt;b&gt;Unbreakably_long_name</p>"

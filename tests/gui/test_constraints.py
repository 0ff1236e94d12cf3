"""Typing and dragging a prior's constraints in the real window."""

import pytest

from sodesk.drawing.triangle import CORNERS
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import put
from tests.driver import cells


def prior_of(user, outcomes):
    user.open("coin")
    user.document.edit("", [put(("beliefs", "b"), {"outcomes": outcomes})], select="beliefs.b")
    user.settle()
    user.turn_to("prior")
    return user.page.constraints


def say(user, text):
    user.type_into(user.page.constraints.typed, text)
    user.click(user.page.constraints.add)


def listed(user):
    return [row[0] for row in cells(user.page.constraints.grid)]


def mean(user):
    return compile_belief(user.document.scenario, "b").prior.mean


def test_constraints_are_typed_rewritten_refused_and_removed(user):
    controls = prior_of(user, ["early", "on time", "late"])
    say(user, "late <= 30%")
    say(user, "On time is more likely than early")
    assert listed(user) == ["late is at most 30%", "on time is likelier than early"]
    late = (0.3**2 / 2 - 0.3**3 / 3) / (0.3 - 0.3**2 / 2)
    assert mean(user) == pytest.approx([(1 - late) / 4, 3 * (1 - late) / 4, late])

    say(user, "early is at least 60%")
    assert controls.typed.text() == "early is at least 60%"
    assert len(listed(user)) == 2

    user.type_cell(controls.grid, 0, 0, "late is between 10% and 20%")
    assert listed(user)[0] == "late is between 10% and 20%"
    user.click(controls.remove)
    assert listed(user) == ["on time is likelier than early"]
    user.click(controls.remove)
    assert user.page.kind.currentText() == "Constraints"
    assert mean(user) == pytest.approx([1 / 3] * 3)
    user.undo()
    assert listed(user) == ["on time is likelier than early"]


def test_boundaries_are_dragged_on_the_triangle(user):
    prior_of(user, ["early", "on time", "late"])
    canvas = user.page.canvas
    user.choose(user.page.kind, "Constraints")
    user.drag(canvas, "new 2 at_most", CORNERS @ [0.3, 0.3, 0.4])
    assert listed(user) == ["late is at most 40%"]
    say(user, "on time is likelier than early")
    user.drag(canvas, "level 1 at_least", CORNERS @ [0.3, 0.6, 0.1])
    assert listed(user)[1] == "on time is at least 2 times as likely as early"
    say(user, "late is 20%")
    user.drag(canvas, "level 0 at_most", CORNERS @ [0.2, 0.5, 0.3], CORNERS @ [0.2, 0.7, 0.1])
    assert listed(user)[0] == "late is at most 30%"  # it stops short of the mean


@pytest.mark.parametrize(("outcomes", "row"), [(["a", "b"], 0), (["a", "b", "c", "d"], -1)])
def test_a_bound_is_dragged_along_an_outcomes_axis(user, outcomes, row):
    prior_of(user, outcomes)
    say(user, "a is at most 50%")
    user.drag(user.page.canvas, "level 0 at_most", (0.7, row))
    user.drag(user.page.canvas, "new 0 at_least", (0.2, row))
    assert listed(user) == ["a is at most 70%", "a is at least 20%"]

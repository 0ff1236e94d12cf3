"""What the window says and draws agrees with the figures behind it."""

from pathlib import Path

import numpy as np
import pytest
import scipy

import sodesk
from sodesk.drawing.marks import Area, Curve
from sodesk.drawing.qt.painter import Painter
from sodesk.files import scenarios
from tests.driver import cells


def opened(user, tmp_path, text):
    (tmp_path / "made.toml").write_text(f"format = 1\n{text}", encoding="utf-8")
    return user.open(tmp_path / "made.toml")


def test_a_plan_is_given_what_was_reported(user):
    page = user.open("delivery").page
    user.click(page.start)
    user.pick(page.seen, "far bank")
    # Four knocks at a flat belief fail 1 time in 5, and take 1 + 1/2 + 1/3 + 1/4 knocks. Across to soaked is 2 to 1.
    worth = -1 - 2 / 3 + 0.8 * (60 + 25 * 2 / 3) - 25 / 12
    assert user.verdict.startswith(f"“wade” is under way: the plan is worth {worth:.1f} on average.")
    assert cells(page.goals) == [["delivered", "80%"], ["tipped", "53%"]]
    assert not any("turned back" in text for text in page.tree.texts())
    assert "40%" not in user.panel.beliefs.verdict.text()
    assert user.verdict.replace("\n", "\n  ") in sodesk.evaluate(user.document.scenario).verdicts()
    assert ["presentable", "67%"] in cells(user.turn_to("Facts").facts)
    for title in ("First order", "Information"):
        user.turn_to(title)
        assert user.workspace.shown.figures and not user.workspace.fault.isVisible()


@pytest.mark.parametrize("example", ["courier", "repair", "modules", "wildcatter", "medical-test"])
def test_the_command_prints_the_verdict_that_the_window_opens_on(user, example):
    user.open(example)
    printed = sodesk.evaluate(sodesk.load(example), trials=[]).verdicts()
    assert user.verdict.replace("\n", "\n  ") in printed


@pytest.mark.parametrize("as_tree", [False, True])
def test_small_curves_learn_along_the_path(user, as_tree):
    page = user.open("delivery").page
    if as_tree:
        user.click(page.copy)
    else:
        page.tree.commands["unfold all"].trigger()
    drawing = user.page.tree.scene.marks[0]
    silences = set()
    for spot in drawing.arrangement.nodes:
        if spot.belief == "door" and spot.children:
            failed = sum(each.label == "silence" for each in spot.lineage())
            masses = np.diff(scipy.special.betainc(1, 1 + failed, np.linspace(0, 1, 25)))
            (heights,) = drawing.sparks("door", spot.drawn_before("door"))
            assert heights[1:-1] == pytest.approx(masses / masses.max(), abs=1e-6)
            silences.add(failed)
    assert silences >= {0, 1}


def test_two_expectations_name_what_they_compare(user, tmp_path):
    faces = 'outcomes = ["1", "2", "3", "4", "5", "6"]'
    dice = f"[beliefs.Blue]\n{faces}\nprior = [1, 1, 1, 1, 1, 6]\n[beliefs.Red]\n{faces}\n"
    opened(user, tmp_path, dice)
    user.select("Blue")
    page = user.turn_to("Calculus")
    user.choose(page.mode, "Two beliefs compared")
    rng = np.random.default_rng(0)
    blue, red = (rng.dirichlet(prior, 200_000) for prior in ([1, 1, 1, 1, 1, 6], [1] * 6))

    def says(ahead, comparison):
        chance, rest = user.verdict.removeprefix("With probability ").split("%, ", 1)
        return abs(float(chance) - 100 * ahead.mean()) < 0.8 and rest.startswith(comparison)

    averages = "the average outcome of “Blue” is at least that of “Red”."
    assert says((blue - red) @ np.arange(1, 7) >= 0, averages)
    user.choose(page.ours, "P(6)")
    assert says(blue[:, 5] >= red[:, 5], "“6” is at least as likely in “Blue” as in “Red”.")
    user.choose(page.ours, "P(2)")
    user.choose(page.theirs, "P(1)")
    unlike = "the probability of “2” in “Blue” is at least the probability of “1” in “Red”."
    assert says(blue[:, 1] >= red[:, 0], unlike)


def test_outcomes_are_compared_by_name_and_never_with_a_value(user, tmp_path):
    text = '[beliefs.A]\noutcomes = ["buys", "leaves"]\nvalues = [30, 0]\n[beliefs.B]\noutcomes = ["leaves", "buys"]\n'
    opened(user, tmp_path, text)
    user.select("A")
    user.choose(user.turn_to("Calculus").mode, "Two beliefs compared")
    assert "“buys” is at least as likely in “A” as in “B”" in user.verdict


def test_an_impossible_look_is_shown_in_place_and_cannot_be_typed(user, tmp_path):
    text = (Path(__file__).parents[1] / "faults" / "impossible-look.toml").read_text(encoding="utf-8")
    (path := tmp_path / "saved.toml").write_text(text.replace("450 }", '450 }, { label = "b", value = 20 }'))
    user.open(path)
    workspace = user.select("s")
    assert user.document.scenario == scenarios.read(path).scenario
    assert 'no look at "a" can show more than 100' in workspace.fault.text()
    user.click(workspace.forget)
    assert user.verdict.startswith("Look at “a”")
    assert "Searching on gains 1 on average" in user.verdict  # 50 + 20^2 / 200, less 50 and 1
    page = workspace.page
    user.type_into(page.found, "450")
    user.click(page.look)
    assert 'look at "a" can show more than 100' in user.window.message.text() and page.found.text() == "450"
    assert [look.label for look in user.document.scenario.searches["s"].looks] == ["b"]


def test_the_tail_of_the_dashed_curve_is_shaded(user):
    page = user.open("modules").page
    user.click(user.panel.approximate)
    user.click(user.panel.constant.on)
    marks = page.alternatives.scene.marks
    lead = next(mark for mark in marks if mark.key == "lead").x[0]
    (shaded,) = [mark for mark in marks if isinstance(mark, Area) and np.ptp(mark.x)]
    outline = next(mark for mark in marks if isinstance(mark, Curve) and np.array_equal(mark.y, shaded.y))
    base = outline.y[0]
    share = scipy.integrate.trapezoid(shaded.y - base, shaded.x) / scipy.integrate.trapezoid(
        outline.y - base, outline.x
    )
    worth = float(page.rule.text().split("is worth ")[1].split()[0])
    assert min(shaded.x) == lead and 100 * share == pytest.approx(worth, abs=0.1)


def test_end_labels_are_in_the_order_of_their_curves(user, tmp_path, monkeypatch):
    counts = {"one": 33, "two": 31, "three": 34, "four": 30, "five": 32, "six": 90}
    batch = ", ".join(f"{name} = {count}" for name, count in counts.items())
    mixture = "[{ prior = [1, 1, 1, 1, 1, 1] }, { prior = [9, 9, 9, 9, 9, 9] }]"
    opened(
        user,
        tmp_path,
        f"[beliefs.die]\noutcomes = {list(counts)}\nmixture = {mixture}\nobservations = [{{ {batch} }}]",
    )
    user.select("die")
    boxes = {}
    write = Painter.text

    def recording(ink, at, text, *arguments, **options):
        box = write(ink, at, text, *arguments, **options)
        if arguments[1:2] == ((0, 0.5),) and text in counts:
            boxes[text] = box
        return box

    monkeypatch.setattr(Painter, "text", recording)
    user.turn_to("Timeline").grab()
    assert sorted(boxes, key=lambda name: boxes[name].top()) == sorted(counts, key=counts.get, reverse=True)
    assert not any(box.isNull() for box in boxes.values())

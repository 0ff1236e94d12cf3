"""What leaves the window explains itself, and says nothing that does not hold for it."""

import pytest

import sodesk
from sodesk.cli.main import main

pytestmark = pytest.mark.usefixtures("prepared")


def methods_of(example, tmp_path):
    assert main(["export", str(example), str(tmp_path / "out.html")]) == 0
    return (tmp_path / "out.html").read_text().rpartition(">Methods<")[2]


def test_a_report_describes_only_the_features_that_its_tree_uses(tmp_path):
    plain = methods_of("lawsuit", tmp_path)
    assert "backward induction" in plain
    assert not any(word in plain for word in ("utility", "amounts", "belief"))
    sodesk.load("lawsuit").with_item("trees.lawsuit", utility="cautious").save(tmp_path / "cautious.toml")
    cautious = methods_of(tmp_path / "cautious.toml", tmp_path)
    assert "buying price" in cautious and "amounts" not in cautious


@pytest.mark.parametrize("page", ["prior", "predict", "calculus", "how-many", "priors"])
def test_a_picture_has_a_key_on_a_slide_and_on_the_web(page, tmp_path):
    key = next(iter(sodesk.evaluate(sodesk.load("bet")).page("beliefs.coin", page).pictures.values())).key
    for out in (tmp_path / "out.svg", tmp_path / "out.html"):
        assert main(["export", "bet", str(out), "--view", "beliefs.coin", "--page", page]) == 0
        assert key.split("  ")[0][:20] in out.read_text() and "Drag" not in out.read_text()
    assert key


def test_a_map_is_exported_as_shapes():
    assert (
        "<image"
        not in sodesk.evaluate(sodesk.load("nothing-to-lose")).page("runs.game", "preference-map").svg()
    )


@pytest.mark.parametrize(
    ("curve", "attitude"),
    [
        ("1 - exp(-x / 1e9)", "is cautious"),
        ("exp(x / 1e6)", "is bold"),
        ("3 * x", "neutral to risk over this range"),
    ],
)
def test_a_utility_that_nothing_uses_is_judged_where_it_bends(curve, attitude):
    scenario = sodesk.from_dict({"format": 1, "utilities": {"u": {"curve": curve}}})
    assert attitude in sodesk.evaluate(scenario).page("utilities.u").headline

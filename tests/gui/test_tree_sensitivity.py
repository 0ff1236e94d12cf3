from pathlib import Path

from tests.driver import cells

PARTY = Path(__file__).parents[1] / "faults" / "party.toml"


def test_a_payoff_is_chosen_by_its_path_and_drawn_as_a_difference(user):
    user.open(PARTY)
    user.select("tree")
    page = user.turn_to("Sensitivity")
    user.choose(page.inputs[0], "payoff of “Rain” after Porch")
    assert cells(page.ranges) == [["payoff of “Rain” after Porch", "20", "0", "40"]]
    assert user.verdict.startswith("“Porch” overtakes “Indoors” if the payoff of “Rain” after Porch rises")
    user.click(page.difference)
    assert page.canvas.scene.y.title == "difference in certainty equivalent"


def test_a_range_that_blocks_the_page_can_be_mended(user):
    user.open(PARTY)
    user.select("tree")
    page = user.turn_to("Sensitivity")
    answer = user.verdict
    user.document.adjust(ranges={"P(Sun) at all 3 nodes": [2, 3]})
    assert user.verdict != answer and page.ranges.isVisible() and page.inputs[0].isVisible()
    user.type_cell(page.ranges, 0, 2, "")
    assert user.verdict == answer and page.isAncestorOf(page.ranges) and page.ranges.isVisible()

"""What the reader of a priced study is sent, and whose costs each page uses."""

import pytest
from PySide6.QtWidgets import QLineEdit

from sodesk.cli.main import main
from sodesk.pages.page import Table
from sodesk.publish.pdf import tables
from sodesk.scenario.edits import apply, put
from tests.gui.test_cost_study import cautious_water_main, page_of, water_main
from tests.gui.test_priced_study import open_main

CEILING = "the worth of the true probabilities"


def with_a_belief(**settings):
    node = {"belief": "lining", "chance": [{"label": "fails", "value": "new"}, {"label": "holds"}]}
    belief = put(("beliefs", "lining"), {"outcomes": ["fails", "holds"], "prior": [2, 8]})
    return apply(water_main(**settings), [belief, put(("trees", "main", "nodes", "liner"), node)])


@pytest.mark.parametrize(("scenario", "is_listed"), [(water_main, False), (cautious_water_main, True)])
def test_a_report_lists_a_utility_only_if_the_advice_uses_it(tmp_path, scenario, is_listed):
    scenario().save(tmp_path / "main.toml")
    assert (
        main(["export", str(tmp_path / "main.toml"), str(tmp_path / "r.html"), "--contents", "inputs"]) == 0
    )
    assert ("cautious" in (tmp_path / "r.html").read_text(encoding="utf-8")) == is_listed


def test_a_printed_table_wraps_its_sentences_before_it_cuts_a_name(user):
    name = "patch_and_monitor_the_main_cost"
    sentence = "from one sum to another, with a probability of nine in ten"
    widths = tables._widths(Table(list("abcde"), [[name, *[sentence] * 4]]))
    assert widths[0] >= tables._CELL.metrics().horizontalAdvance(name) + 2 * tables._ACROSS
    assert sum(widths) == pytest.approx(tables.WIDTH)


def test_a_verdict_gives_a_price_without_its_gain_in_utility():
    page = page_of(cautious_water_main(), "tree")
    assert "is worth $" in page.verdict
    assert "utility" not in page.verdict
    assert "in utility" in page.remarks["EVPI"]


def test_the_ceiling_of_an_amount_is_named_for_it_and_can_be_quoted_as_before():
    page = page_of(water_main(), "sample-size", subject="patches")
    assert CEILING not in page.figures
    assert page.all_figures[CEILING] == page.figures["the worth of knowing it exactly"]


def test_a_cost_that_is_typed_for_a_test_does_not_reprice_another_study(user, tmp_path):
    open_main(user, tmp_path, with_a_belief())
    user.choose(user.turn_to("sample-size").subject, "patches")
    user.type_into(user.page.costs["trial_cost"], "80000")
    user.turn_to("stopping")
    assert user.verdict.endswith("The cost per trial is that of the study of “patches”.")

    user.type_into(user.page.costs["trial_cost"], "9000")
    assert "patches" not in user.verdict
    assert user.turn_to("sample-size").shown.subject.name == "lining"


def test_a_long_name_shows_its_start_after_it_is_typed(user, tmp_path):
    open_main(user, tmp_path, water_main())
    (field,) = [
        each
        for each in user.window.findChildren(QLineEdit)
        if each.accessibleName() == "Name" and each.isVisible()
    ]
    user.type_into(field, "Trunk main under the ring road, and its renewal in the coming year")
    field.grab()
    assert field.cursorPositionAt(field.rect().topLeft()) == 0

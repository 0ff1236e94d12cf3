"""The preview of a table of data."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sodesk.gui.beliefs.data import DataDialog
from tests.driver import cells
from tests.files.test_tables import EXPECTED, SAMPLES

ROLE_OF = {"--column": "trials", "--count": "counts", "--of": "totals", "--by": "groups"}


def open_data(user, **source):
    DataDialog(user.window, user.document, **source).open()
    dialog = user.dialog()
    user.settle()
    return dialog


def previewed(dialog):
    assert dialog.counts.isVisible(), dialog.problem.text()
    rows = cells(dialog.counts)
    return {
        dialog.counts.horizontalHeaderItem(j).text(): {row[0]: int(row[j].replace(",", "")) for row in rows}
        for j in range(1, dialog.counts.columnCount())
    }


def toggle(user, dialog, number):
    dialog.cells.setCurrentItem(dialog.cells.ticks[number - 1])
    QTest.keyClick(dialog.cells, Qt.Key.Key_Space)
    user.settle()


def seen(user, name):
    return len(user.document.scenario.beliefs[name].observations)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_window_counts_each_sample(user, name):
    case = EXPECTED[name]
    dialog = open_data(user, path=SAMPLES / name)
    options = [part for option in case["options"] for part in option.split("=")]
    asked = dict(zip(options[1::2], options[::2], strict=True))
    for role in dialog.roles:
        user.choose(role, ROLE_OF.get(asked.get(role.accessibleName().removeprefix("Use of ")), "ignore"))
    if options[0] == "--outcomes":
        user.type_into(dialog.outcomes, options[1])
    if "refuse" in case:
        assert case["refuse"] in dialog.problem.text()
    else:
        assert previewed(dialog) == (case["counts"] if "--by" in options else {"Times seen": case["counts"]})
    dialog.reject()


def test_variants_are_offered_as_a_belief_each_and_can_be_added_to(user):
    user.open("coin")
    dialog = open_data(user, path=SAMPLES / "variants.csv")
    assert previewed(dialog) == EXPECTED["variants.csv"]["counts"]
    user.accept(dialog)
    dialog = open_data(user, path=SAMPLES / "variants.csv")
    user.choose(dialog.target, "the belief of each group's name")
    user.accept(dialog)
    assert [seen(user, name) for name in "ABC"] == [2, 2, 2]


def test_add_to_is_honoured_with_a_column_of_groups(user):
    user.open("coin")
    name = user.document.name
    names = list(user.document.scenario.beliefs)
    before = seen(user, name)
    dialog = open_data(user, text="who,toss\nAnn,H\nBo,T\nAnn,H")
    user.choose(dialog.roles[0], "groups")
    assert dialog.target.currentText() == name
    user.accept(dialog)
    assert list(user.document.scenario.beliefs) == names
    assert list(user.document.scenario.beliefs[name].observations[before:]) == ["heads", "tails", "heads"]


def test_a_suggestion_can_be_taken(user):
    user.open("coin")
    dialog = open_data(user, text="heads\nhaeds\ntails")
    assert 'did you mean "heads"' in dialog.problem.text()
    user.click(dialog.agree)
    assert previewed(dialog) == {"Times seen": {"heads": 2, "tails": 1}}
    dialog.reject()


def test_rows_can_be_unticked_and_ticked(user):
    dialog = open_data(user, text="bag,red,green\n1,3,5\n2,4,2\nMean,1,1")
    assert dialog.cells.ticks[3].checkState() == Qt.CheckState.Unchecked
    toggle(user, dialog, 2)
    assert previewed(dialog) == {"Times seen": {"red": 4, "green": 2}}
    toggle(user, dialog, 4)
    assert previewed(dialog) == {"Times seen": {"red": 5, "green": 3}}
    dialog.reject()


def test_the_heading_row_can_be_picked(user):
    dialog = open_data(user, text="Class,4b\nwho,roll\nAnn,3\nBo,5\nCy,3")
    user.type_into(dialog.heading, "2")
    assert previewed(dialog) == {"Times seen": {"3": 2, "5": 1}}
    dialog.text.setPlainText("apple\npear\nplum\npear")
    user.settle()
    assert "may be a heading or a trial" in dialog.problem.text()
    user.type_into(dialog.heading, "1")
    assert previewed(dialog) == {"Times seen": {"pear": 2, "plum": 1}}
    user.type_into(dialog.heading, "0")
    assert previewed(dialog) == {"Times seen": {"apple": 1, "pear": 2, "plum": 1}}
    dialog.reject()

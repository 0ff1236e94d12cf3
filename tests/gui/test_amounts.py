"""Amounts in the real window: given, dragged, measured, correlated, typed into a tree, and made of random draws."""

import json

import numpy as np
import pytest
from scipy import special, stats

import sodesk
from sodesk.scenario.edits import put
from tests.driver import cells


def add_amount(user, name, sign, way, *numbers):
    user.window.commands["new amount"].trigger()
    dialog = user.dialog()
    dialog.name.setText(name)
    for choice, start in ((dialog.sign, sign), (dialog.way, way)):
        user.choose(
            choice,
            next(text for text in map(choice.itemText, range(choice.count())) if text.startswith(start)),
        )
    for field, text in zip(dialog.numbers, numbers, strict=False):
        field.setText(text)
    user.accept(dialog)
    return dialog


def amount(user):
    return user.document.scenario.amounts[user.document.name]


def test_an_amount_is_given_dragged_and_given_another_way(user):
    user.window.commands["new"].trigger()
    dialog = add_amount(user, "market size", "never negative", "a range", "$9m", "$2m")
    assert "is above the high end" in dialog.problem.text()
    dialog.numbers[0].setText("$1m")
    user.accept(dialog)
    assert user.verdict.startswith(
        "“market_size” is 90% sure to be from $1 m to $2 m.\nIts mean is $1.45 m and its median $1.41 m"
    )
    steps = user.document.history.count()
    user.drag(user.page.curve, "to", (2.3e6, 0), (2.5e6, 0))
    assert amount(user).between == (1e6, pytest.approx(2.5e6, rel=0.01))
    assert user.document.history.count() == steps + 1
    user.drag(user.page.curve, "from", (2e6, 0), (3e6, 0))  # it stops short of the other end
    assert amount(user).between[0] == pytest.approx(2e6, rel=0.01)
    user.type_into(user.panel.fields["from"], "1k")
    assert "The tail carries the mean" in user.page.shown.remarks["tail"]
    user.undo()
    user.choose(user.panel.way, "a mean and an sd")
    user.drag(user.page.curve, "sd", (amount(user).mean + 3e5, 0))
    assert amount(user).sd == pytest.approx(3e5, rel=0.03)


def test_measurements_are_typed_imported_and_removed(user, tmp_path):
    user.window.commands["new"].trigger()
    add_amount(user, "effect", "positive or negative", "a mean", "0", "4")
    user.type_into(user.page.measure, "3 7")
    assert (
        "how far one measurement may be off" in user.window.message.text()
        and user.page.measure.text() == "3 7"
    )
    user.type_into(user.panel.noise["noise"], "4")
    user.type_into(user.page.measure, "3 7, -1")
    assert (
        "After 3 measurements, its mean and median are 2.25, with a standard deviation of 2." in user.verdict
    )
    (tmp_path / "trial.csv").write_text("age,effect\n" + "40,1\n50,3\n" * 48 + "Total,192\n")
    user.click(user.page.import_column)
    dialog = user.dialog()
    dialog.read(tmp_path / "trial.csv")
    user.settle()
    assert dialog.summary.text().startswith(
        "96 measurements from 1 to 3, with a mean of 2.\nLeft out as a total"
    )
    user.accept(dialog)
    assert cells(user.panel.measurements)[-1] == ["2", "96"] and "mean and median are 2.01" in user.verdict
    user.type_cell(user.panel.measurements, 0, 0, "")
    assert amount(user).observations[:2] == (7, -1)
    user.click(user.panel.forget)
    assert not amount(user).observations


def test_correlations_are_added_changed_and_removed(user):
    user.window.commands["new"].trigger()
    normal = {"mean": 0, "sd": 1}
    user.document.edit(
        "", [put(("amounts",), {"a": normal, "b": {**normal, "noise": 1, "observations": [4]}, "c": normal})]
    )
    user.select("a")
    user.pick(user.panel.correlate, "b")
    assert "mean and median are 1," in user.verdict
    user.pick(user.panel.correlate, "c")
    user.type_cell(user.panel.correlations, 1, 1, "0.9")
    assert "type a value from -0.86 to 0.86" in user.workspace.fault.text()
    user.type_cell(user.panel.correlations, 0, 1, "")
    assert [each.plain() for each in user.document.scenario.correlations.values()] == [
        {"amounts": ("a", "c"), "value": 0.9}
    ]


def test_ranges_typed_into_a_tree_become_amounts_one_undo_step_each(user):
    user.window.commands["new"].trigger()
    user.window.commands["new tree"].trigger()
    user.settle()
    user.keys("<Right>")
    before = user.document.committed
    user.keys("v$2m to $9m<Return>")
    scenario = user.document.committed
    assert scenario.amounts["option_1_payoff"].between == (2e6, 9e6) and scenario.trees["tree"].unit == "$"
    assert "$4.71 m" in user.verdict
    user.undo()
    assert user.document.committed == before
    user.keys("c<Esc><Right>v-100, -200, -600<Return>p10% to 30%<Return>")
    amounts = user.document.committed.amounts
    assert [each.family for each in amounts.values()] == ["pert", "beta"]
    user.select(next(iter(amounts)))
    user.type_into(user.panel.name, "repairs")
    assert user.document.committed.trees["tree"].nodes["chance"].chance[0].value == "-repairs"
    assert cells(user.page.users)[0][0] == "tree"


def test_a_variable_takes_a_range_and_a_belief_does_not(user):
    user.open("coin")
    user.select("Overview")
    grid = user.panel.variables
    user.type_cell(grid, grid.rowCount() - 1, 0, "delay")
    user.type_cell(grid, grid.rowCount() - 2, 1, "3 to 5 days")
    assert cells(grid)[0] == ["delay", "3 to 5"] and user.document.scenario.amounts["delay"].unit == "days"
    user.type_cell(grid, 0, 1, "3 days to 8 days")
    assert user.document.scenario.amounts["delay"].between == (3, 8)
    user.type_cell(grid, grid.rowCount() - 1, 0, "late")
    user.type_cell(grid, grid.rowCount() - 2, 1, "2 * delay")
    grid.setCurrentCell(grid.rowCount() - 2, 0)
    assert grid.in_full.text().endswith("which is uncertain")
    assert user.document.number("1 to 2") is None and "may stand only in" in user.window.message.text()


def test_one_click_turns_random_draws_into_amounts(user, tmp_path):
    edges = [
        {"name": name, "payoff": payoff, "childNode": {"type": "terminal"}}
        for name, payoff in (("go", "x"), ("stay", 4))
    ]
    data = {
        "code": "x = Uniform(0, 10)",
        "expressionScope": {"x": 1},
        "trees": [{"type": "decision", "childEdges": edges}],
    }
    (tmp_path / "tree.json").write_text(json.dumps({"data": data}))
    user.open(tmp_path / "tree.json")
    assert "“stay”" in user.verdict.splitlines()[0]
    user.click(user.window.banner.buttons["Turn draws into amounts"])
    assert "“go”" in user.verdict.splitlines()[0] and list(user.document.scenario.amounts) == ["x"]
    assert not user.window.commands["draws"].isEnabled()
    user.undo()
    assert user.document.scenario.variables == {"x": 1} and user.window.commands["draws"].isEnabled()


def test_draws_are_turned_after_edits_and_a_save_but_not_where_they_were_typed_over(user, tmp_path):
    payoffs = {"go": "x + y", "wait": "Normal(3, 1)", "stay": "Uniform(0, 2)"}
    edges = [
        {"name": name, "payoff": payoff, "computed": {"payoff": [1]}, "childNode": {"type": "terminal"}}
        for name, payoff in payoffs.items()
    ]
    data = {
        "code": "x = Uniform(0, 10)\ny = Uniform(0, 4)",
        "expressionScope": {"x": 1, "y": 1},
        "trees": [{"type": "decision", "childEdges": edges}],
    }
    (tmp_path / "tree.json").write_text(json.dumps({"data": data}))
    user.open(tmp_path / "tree.json")
    user.type_into(user.panel.name, "plans")
    user.type_cell(user.panel.variables, 1, 1, "7")
    user.page.tree.setFocus()
    user.keys("<Right><Down><Return>linger<Return><Down>v4<Return>")
    user.save(tmp_path / "tree.toml")
    user.window.commands["draws"].trigger()
    scenario = user.document.scenario
    assert scenario.variables == {"y": 7} and len(scenario.amounts) == 2
    options = sodesk.evaluate(scenario).get("trees", "plans", "options")
    assert {label: each["value"] for label, each in options.items()} == {"go": 12, "linger": 3, "stay": 4}
    assert not user.window.commands["draws"].isEnabled()


def test_a_correlation_of_missing_amounts_is_removed_from_the_overview(user, tmp_path):
    (tmp_path / "stray.toml").write_text(
        'format = 1\ncorrelations.old = { amounts = ["a", "b"], value = 0.5 }'
    )
    user.open(tmp_path / "stray.toml")
    assert "no amount" in user.workspace.faults.text()
    user.click(user.workspace.remove_strays)
    assert not user.document.scenario.correlations and not user.workspace.remove_strays.isVisible()


def test_the_launch_is_built_from_nothing(user):
    """A pilot is evidence about the market. The wanted values come from one-dimensional quadrature."""
    user.window.commands["new"].trigger()
    user.window.commands["new tree"].trigger()
    user.settle()
    grid = user.panel.variables
    given = {
        "market": "40 to 260",
        "margin": "2, 5, 11",
        "plant": "400, 520, 900",
        "profit": "market * margin - plant",
    }
    for name, text in given.items():
        user.type_cell(grid, grid.rowCount() - 1, 0, name)
        user.type_cell(grid, grid.rowCount() - 2, 1, text)
    user.page.tree.setFocus()
    user.keys("<Right><F2>pilot<Tab>-5<Return>c")
    user.keys("sells<Tab>expit((market - 110) / 20)<Return>d")
    user.keys("launch<Tab>profit<Tab>drop<Return>")
    user.keys("<Left><Left><Down><F2>launch<Tab>profit<Return>")

    market = stats.lognorm(np.log(260 / 40) / 2 / stats.norm.ppf(0.95), scale=np.sqrt(40 * 260))
    plant = (400 + 4 * 520 + 900) / 6
    at_once = market.mean() * 5.5 - plant
    after_pilot = market.expect(lambda x: special.expit((x - 110) / 20) * (x * 5.5 - plant)) - 5
    assert user.verdict.startswith(f"Choose “pilot”: its expected value is {after_pilot:.0f}")
    assert f"“launch”, at {at_once:.0f}" in user.verdict

import pytest

import sodesk
from tests.driver import cells


def tree_of(user):
    return user.document.scenario.trees[user.document.name]


def payoffs(user, node):
    return [branch.value for branch in tree_of(user).nodes[node].branches]


def value(user):
    return sodesk.evaluate(user.document.scenario).to_dict()["trees"][user.document.name]["value"]["value"]


def build_care(user):
    """Waiting gives 10 qaly. Treating costs 20,000, and gives 12 or 9 qaly with the probabilities 0.75 and 0.25."""
    user.keys("<Ctrl+N><Ctrl+T>")
    criteria = user.panel.criteria
    user.click(criteria.pair)
    user.type_cell(criteria.grid, 1, 0, "qaly")
    user.page.tree.setFocus()
    user.keys("<Right><Return>wait<Tab><Tab>10<Tab>treat<Tab>$20k<Return>")
    user.keys("cworks<Tab>0.75<Tab><Tab>12<Tab>fails<Tab><Tab>4000<Tab>9<Return>")


def test_criteria_are_typed_renamed_and_removed(user):
    build_care(user)
    assert tree_of(user).criteria == {"cost": -1, "qaly": "wtp"}
    assert payoffs(user, "decision") == [{"qaly": 10}, {"cost": 20000}]
    assert user.verdict.startswith("Choose “treat”: its expected value is $541,500.")
    grid = user.panel.criteria.grid
    user.type_cell(grid, 2, 0, "pain")
    user.type_cell(grid, 2, 1, "-200k")
    assert cells(user.page.inspector.payoffs) == [["cost", "4000"], ["qaly", "9"], ["pain", ""]]
    user.type_cell(user.page.inspector.payoffs, 2, 1, "1")
    assert user.verdict.startswith("Choose “wait”: its expected value is $500,000.")
    user.type_cell(grid, 2, 0, "qaly")
    assert "taken" in user.window.message.text()
    user.type_cell(grid, 2, 0, "")
    user.type_cell(grid, 0, 0, "")
    assert payoffs(user, "decision") == [{"qaly": 10}, None]
    user.type_cell(grid, 0, 0, "")
    assert not tree_of(user).criteria and payoffs(user, "chance") == ["wtp * 12", "wtp * 9"]
    assert value(user) == 562_500
    for _ in range(3):
        user.undo()
    assert payoffs(user, "chance")[1] == {"cost": 4000, "qaly": 9, "pain": 1}


def test_each_criterions_payoff_can_be_clicked(user):
    build_care(user)
    user.double_click(user.page.tree, "value1 1/1")
    user.keys("5<Return>")
    user.double_click(user.page.tree, "value 1/1")
    user.keys("<Del><Return>")
    assert payoffs(user, "chance") == [{"qaly": 12}, {"qaly": 5}]


def test_first_criteria_change_no_result(user):
    user.open("wildcatter")
    user.click(user.panel.criteria.pair)
    assert payoffs(user, "test?")[0] == {"cost": "test_cost"} and value(user) == pytest.approx(22.5)
    user.undo()
    user.type_cell(user.panel.criteria.grid, 0, 0, "money")
    assert value(user) == pytest.approx(22.5)


def test_other_edits_keep_the_criteria(user):
    build_care(user)
    user.keys("<Left>")
    user.click(user.page.inspector.doubt)
    user.click(user.page.inspector.add_test)
    dialog = user.dialog()
    user.type_into(dialog.accuracies[0], "100%")
    user.type_into(dialog.cost, "$700")
    user.accept(dialog)
    assert payoffs(user, "test?")[0] == {"cost": 700}
    assert value(user) == pytest.approx(0.75 * 580_000 + 0.25 * 500_000 - 700)
    user.click(user.page.flip)
    assert {"cost $700", "qaly 10"} <= set(user.page.tree.texts())


def test_a_pasted_subtree_brings_its_criteria(user):
    build_care(user)
    user.document.history.setClean()
    user.keys("<Left><Ctrl+C><Ctrl+N><Ctrl+T><Right><Return>a<Tab>7<Return><Ctrl+V>")
    assert tree_of(user).criteria == {"cost": -1, "qaly": "wtp", "payoff": 1}
    assert value(user) == pytest.approx(561_500 + 7)


def test_the_willingness_to_pay_is_dragged_and_typed(user):
    build_care(user)
    user.keys("<Left>")
    user.click(user.page.inspector.doubt)
    page = user.turn_to("Cost and effect")
    assert user.verdict.startswith(
        "At $50,000 per qaly, choose “treat”.\nIt is best at any price above its ICER of $16,800."
    )
    axis = page.evpi.scene.x
    user.drag(page.evpi, "price", (30_000, 0), (10_000, 0))
    assert user.document.scenario.variables["wtp"] == pytest.approx(10_000, abs=500)
    assert "choose “wait”" in user.verdict and page.evpi.scene.x == axis
    user.drag(page.plane, "price", (1, 20_000))
    assert user.document.scenario.variables["wtp"] == pytest.approx(20_000, abs=500)
    user.type_into(page.price, "$16,800")
    assert user.verdict.startswith("At $16,800 per qaly, “wait” and “treat” tie.")
    user.type_into(page.price, "-5")
    assert "negative" in user.window.message.text()
    user.choose(page.against, "treat")
    assert page.plane.scene.x.title == "extra qaly over “treat”"
    for _ in range(3):
        user.undo()
    assert user.document.scenario.variables["wtp"] == 50_000


def test_the_ades_model_can_be_read_and_folded_at_its_means(user):
    user.open("side-effect")
    page = user.turn_to("tree")
    assert {"$2.165 m", "$2.159 m"} <= set(page.tree.texts())
    variables = user.panel.variables
    user.unfold(variables)
    variables.setCurrentCell([row[0] for row in cells(variables)].index("p_treated"), 0)
    assert "chance('control', 'event')) + log_odds_ratio)" in variables.in_full.text()
    user.click(page.at_means)
    assert user.verdict.startswith("At the means only: choose “treat”")
    user.click(page.at_means)
    user.double_click(page.tree, "value 1")
    user.keys("$10k to $25k<Return>")
    assert "cost $10,000 to $25,000" in page.tree.texts()

import pytest

import sodesk
from sodesk.files import scenarios
from sodesk.scenario.edits import put
from tests.driver import cells


def labels(user, node):
    return [branch.label for branch in user.document.scenario.trees[user.document.name].nodes[node].branches]


def drill(dry, wet):
    """From an end: a decision to drill, and the ground below. It comes back to where it began."""
    ground = f"dry<Tab>{dry}<Tab>-70<Tab>wet<Tab>{wet}<Tab>50<Return><Left>asoaking<Tab><Tab>200<Return>"
    return f"ddrill<Tab><Tab>leave<Return><Up>c{ground}<Left><Left>"


def test_the_oil_wildcatter_from_nothing_by_keyboard(user):
    user.keys("<Ctrl+N><Ctrl+T><Right><Return>test<Tab>-10<Tab>no test<Return>")
    user.keys(drill(0.5, 0.3))
    user.keys("<Up>cnone<Tab>0.41<Tab><Tab>open<Tab>35%<Return>aclosed<Return>")
    user.keys(f"{drill('5/24', '9/24')}<Up>{drill('15/35', '12/35')}<Up>{drill('30/41', '9/41')}")
    assert user.verdict == "Choose “test”: its expected value is 22.5.\nNext best is “no test”, at 20."
    user.keys("<Ctrl+PgDown>")
    assert user.verdict.startswith(
        "The best policy: test; if none, leave; if open, drill; if closed, drill.\n"
    )


def test_editing_by_mouse(user):
    page = user.open("wildcatter").page
    user.double_click(page.tree, "value 0")
    user.keys("-test_cost - 5<Return>")
    assert user.verdict.startswith(
        "Choose “no test”: its expected value is 20.\nNext best is “test”, at 17.5."
    )
    user.double_click(page.tree, "label 1")
    user.keys("nonsense<Esc>")
    user.click(page.buttons["Delete branch"])
    assert labels(user, "test?") == ["test"] and "g" not in user.document.scenario.trees["tested"].nodes
    user.undo()
    user.type_cell(user.panel.variables, 0, 0, "price")
    user.type_cell(user.panel.variables, 0, 1, "0")
    assert user.verdict.startswith("Choose “test”: its expected value is 27.5")
    user.type_cell(user.panel.variables, 1, 0, "2 words")
    assert "letters" in user.window.message.text()


def test_reorder_retype_copy_and_share(user):
    tree = user.open("wildcatter").page.tree
    tree.setFocus()
    user.keys("<Right><Ctrl+Down>")
    assert labels(user, "test?") == ["no test", "test"] and tree.node.label == "test"
    user.keys("<Up><Right><Ctrl+C><Down><Ctrl+V>")
    nodes = user.document.scenario.trees["tested"].nodes
    assert nodes["blind"].branches[1].to == "g 2" and tree.node.value == 20
    user.keys("<Ctrl+Shift+V>")
    nodes = user.document.scenario.trees["tested"].nodes
    assert nodes["blind"].branches[1].to == "g" and "g 2" not in nodes
    assert [row[0] for row in cells(user.page.inspector.routes)] == ["no test → drill", "no test → leave"]
    user.keys("d")  # the ground becomes a choice
    assert user.verdict.startswith("Choose “no test”: its expected value is 200")
    user.keys("<Home><Ctrl+C><Right><Ctrl+Shift+V>")
    assert "cycle" in user.window.message.text()


def test_a_subtree_takes_its_beliefs_and_variables_to_another_scenario(user):
    user.open("bet").page.tree.setFocus()
    user.keys("<Ctrl+C><Ctrl+N><Ctrl+T><Ctrl+V>")
    assert user.verdict.startswith("Choose “pass”: its expected value is 0.\nNext best is “heads”, at -0.5.")
    assert list(user.document.scenario.trees["tree"].nodes) == ["choose", "on_heads", "on_tails"]


def test_a_fault_is_marked_on_its_node_and_the_tree_saves(user, tmp_path):
    tree = user.open("wildcatter").page.tree
    for key in ("0/0", "1/0/0"):
        user.click_on(tree, f"label {key}")
        user.keys("<Esc>p0.9<Return>")
    assert "add up to 1.49" in user.verdict
    assert sum(text.startswith("⚠") for text in tree.texts()) == 2
    user.save(tmp_path / "draft.toml")
    assert scenarios.read(tmp_path / "draft.toml").scenario == user.document.scenario


def test_a_probability_becomes_a_belief_and_back(user):
    page = user.open("wildcatter").page
    user.click_on(page.tree, "node 0")
    user.click(page.buttons["End"])
    user.document.edit("", [put(("trees", "tested", "nodes", "test?", "decision", 0, "value"), 22.5)])
    user.click_on(page.tree, "node 1/0")
    user.click(page.inspector.doubt)
    assert user.document.scenario.beliefs["g"].prior == (5, 3, 2)
    assert user.verdict.startswith(
        "Choose “test”: its expected value is 22.5.\nNext best is “no test”, at 20. Knowing the true probabilities is worth"
    )
    assert "20" in page.options.texts()
    user.click_on(page.tree, "belief g")
    assert user.document.view.selected == "beliefs.g"
    user.select("tested")
    user.choose(page.inspector.node["belief"], "ground")
    user.choose(page.inspector.node["belief"], "fixed")
    assert [branch.p for branch in user.document.scenario.trees["tested"].nodes["g"].branches] == [
        "#",
        0.3,
        0.2,
    ]


def test_find_opens_the_way_and_zoom_keeps_the_text(user):
    tree = user.open("wildcatter").page.tree
    tree.setFocus()
    user.keys("<Right><Space><Home><Ctrl+F>g closed<Return><Esc>")
    assert tree.node.path == [0, 2, 0]
    user.keys("+++++")
    assert tree.box_of("node 0/2/0") and not tree.box_of("node 1/1") and not user.window.isWindowModified()


def test_folding_back_step_by_step(user):
    user.open("wildcatter")
    page = user.turn_to("Fold back")
    assert page.tree.texts().count("?") == 10
    user.press("n")
    assert user.verdict.endswith("0.7317 × (-80) + 0.2195 × 40 + 0.04878 × 190 = -40.5.")
    user.press("n" * 10 + "b")
    assert user.verdict == (
        "After “no test”, choose “drill”: the expected value is 20.\n"
        "A decision takes its best branch: max(20, 0) = 20."
    )


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("lowest expected cost", "“leave”: its expected cost is 0.\nNext best is “drill”, at 20."),
        ("best worst case (maximin)", "“leave”: its worst case is 0.\nNext best is “drill”, at -70."),
        ("highest possible (maximax)", "“drill”: its best case is 200.\nNext best is “leave”, at 0."),
        ("least worst cost (minimax)", "“leave”: its highest cost is 0.\nNext best is “drill”, at 200."),
        ("lowest possible (minimin)", "“drill”: its lowest cost is -70.\nNext best is “leave”, at 0."),
    ],
)
def test_the_rules(user, rule, verdict):
    user.open("wildcatter")
    user.select("untested")
    user.choose(user.panel.form["rule"], rule)
    assert verdict in user.verdict


def test_risk_profiles_and_the_certainty_equivalent(user):
    user.open("wildcatter")
    user.document.edit("", [put(("utilities", "root"), {"curve": "sqrt(x + 100)"})])
    page = user.turn_to("Policy")
    assert {"50%", "30%", "41%"} <= set(page.risk.texts())
    user.choose(user.panel.form["utility"], "root")
    sure = (0.5 * 30**0.5 + 0.3 * 150**0.5 + 0.2 * 300**0.5) ** 2 - 100
    assert sure < 0 and cells(page.table)[1][-2:] == ["10.0", "0"]  # so one leaves, for a sure 0
    user.choose(user.panel.form["utility"], "none (neutral to risk)")
    user.type_cell(user.panel.variables, 0, 1, "400")
    assert (
        page.dominance.text()
        == "“no test” always does at least as well as “test”, with its later choices as they are."
    )


def test_sensitivity(user):
    user.open("wildcatter")
    page = user.turn_to("Sensitivity")
    assert user.verdict == "“no test” overtakes “test” if test_cost rises above 12.5.\nToday test_cost is 10."
    user.type_cell(page.ranges, 0, 3, "12")
    assert user.verdict.startswith("“test” stays best as test_cost goes from 0 to 12.")
    user.choose(page.mode, "Two inputs (map)")
    assert {"test", "no test"} <= set(page.canvas.texts())
    user.choose(page.mode, "Each input in turn (tornado)")
    assert {"low: 0", "high: 12", "20.5 to 32.5"} <= {
        getattr(mark, "text", None) or getattr(mark, "note", None) for mark in page.canvas.scene.marks
    }


def test_hidden_nodes(user):
    page = user.open("medical-test").page
    assert len(page.tree.arrangement.links) == 3 and not page.warning.isVisible()
    user.click(page.flip)
    sick = 7 / 42 * 17 / 22
    assert f"{sick / (sick + 35 / 42 * 7 / 32):.2f}" in page.tree.texts()
    user.click(page.flip)
    user.click_on(page.tree, "node 0")
    user.click(page.inspector.node["hidden"])
    assert (
        "sees “sick” or “well” itself" in page.warning.text()
        and user.page.tree.node.value == pytest.approx(-2 - 30 / 6)
    )


def test_a_silverdecisions_file_opens_as_a_copy(user, tmp_path):
    edges = '[{"name": "", "payoff": "2a", "childNode": {"type": "terminal"}}]'
    (path := tmp_path / "old.json").write_text(
        text := f'{{"type": "decision", "code": "a = 4", "childEdges": {edges}}}'
    )
    user.open(path)
    assert (
        user.verdict == "Choose “branch 1”: its expected value is 8."
        and "labels that were empty" in user.window.message.text()
    )
    assert user.document.source.path is None
    user.save(path)
    assert "never over" in user.window.message.text()
    user.save(tmp_path / "new.toml")
    assert path.read_text() == text and sodesk.load(tmp_path / "new.toml").variables == {"a": 4}


def test_a_pasted_subtree_keeps_its_own_beliefs_and_variables(user):
    user.open("bet").page.tree.setFocus()
    user.keys("<Ctrl+C>")
    user.open("bet").page.tree.setFocus()
    user.type_cell(user.panel.variables, 0, 1, "1")
    user.page.tree.setFocus()
    user.keys("111<Right><Down><Down><Ctrl+V><Right>")
    assert user.page.tree.node.value == -0.5
    assert list(user.document.scenario.variables) == ["stake", "prize", "stake_2", "prize_2"]


def test_an_event_that_a_test_has_turned_round_becomes_one_belief(user):
    page = user.open("wildcatter").page
    user.click_on(page.tree, "node 0/1/0")
    user.click(page.inspector.doubt)
    assert user.document.scenario.beliefs["g open"].prior == pytest.approx((5, 3, 2))
    assert user.verdict.startswith(
        "Choose “test”: its expected value is 22.5.\nNext best is “no test”, at 20."
    )
    user.turn_to("Worth finding out")
    assert user.verdict.endswith("Knowing its next outcome is worth 32.5.")  # 0.3 * 50 + 0.2 * 200 - 22.5
    user.undo()
    user.turn_to("Worth finding out")
    assert user.verdict.startswith(
        "Knowing the outcome of “dry, wet or soaking” before you choose is worth 32.5."
    )


def test_a_tests_result_tells_of_the_event_on_every_path(user):
    user.open("wildcatter")
    user.document.edit("", [put(("variables", "test_cost"), 100)])
    user.turn_to("Worth finding out")
    rows = user.page.shown.ranking.rows
    (result,) = (row for row in rows if "closed" in row.name)
    # Told the result for nothing, one has what the test gives, 32.5, without paying for it; and 20 otherwise.
    assert result.outcome.amount.value == pytest.approx(32.5 - 20)

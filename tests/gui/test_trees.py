def test_the_tree_follows_every_observation(user):
    workspace = user.open("bet").page
    assert user.verdict == (
        "Choose “pass”: its expected value is $0.\n"
        "Next best is “heads”, at -$0.50. Knowing the true probabilities is worth $3.08."
    )
    assert {"✓ pass", "-$0.50", "$9", "-$10"} <= set(workspace.tree.texts())
    assert {"46%", "8%"} <= set(workspace.options.texts())
    user.press("1")
    assert user.verdict.startswith("Choose “heads”: its expected value is $1.40.")  # 0.6 * 19 - 10
    assert {"✓ heads", "$1.40", "-$2.40"} <= set(workspace.tree.texts())
    user.undo()
    assert workspace.evpi.text().endswith("3.08")


def test_a_path_learns_from_its_earlier_draws(user):
    texts = user.open("pilot").page.tree.texts()
    assert {"✓ pilot", "0.50", "0.67", "0.33", "+100", "✓ launch", "✓ drop"} <= set(texts)
    assert "23" in texts  # after a strong pilot: -2 + (2/3 * 100 - 1/3 * 80) - 15
    assert "±" in user.page.evpi.text()


def test_every_tie_is_marked(user):
    user.open("modules")
    user.document.select("trees.modules")
    assert user.verdict.startswith("All 6 options tie: the expected value of each is 31.25.")
    assert sum(text.startswith("✓") for text in user.page.tree.texts()) == 6


def test_a_node_folds_when_double_clicked_and_that_is_no_edit(user):
    tree = user.open("wildcatter").page.tree
    user.double_click(tree, "node 0")
    assert "22.5 ▸" in tree.texts() and "closed" not in tree.texts()
    assert not user.window.isWindowModified()


def test_an_old_answer_is_never_shown(user):
    workspace = user.open("pilot").page
    for _ in range(3):
        user.panel.beliefs.observe.buttons[1].click()
    user.document.history.setIndex(0)
    user.settle()
    assert "9.6" in workspace.evpi.text() and not workspace.options.dimmed

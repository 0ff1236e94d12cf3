"""Howard's party, built from nothing in the real window: link, unlink, and add a test."""

import sodesk
from tests.results.test_events import PARTY


def build_the_party(user):
    user.keys("<Ctrl+N><Ctrl+T><Right><Return>Outdoors<Tab><Tab>Porch<Return><Left>aIndoors<Return>")
    user.keys("cSun<Tab>0.4<Tab>40<Tab>Rain<Tab><Tab>50<Return><Left><Up>")
    user.keys("crain<Tab>60%<Tab>20<Tab>sun<Tab><Tab>90<Return><Left><Up>")
    user.keys("cSun<Tab>2/5<Tab>100<Tab>Rain<Tab><Tab>0<Return><Left>")
    return user.page


def test_the_party_from_nothing(user, tmp_path):
    page = build_the_party(user)
    inspector = page.inspector
    assert user.verdict == "Choose “Porch”: its expected value is 48.\nNext best is “Indoors”, at 46."
    assert page.tree.texts().count("A") == 3 and "2 other nodes" in inspector.link_note.text()

    user.keys("<Right>p0.8<Return>")
    assert user.verdict == "Choose “Outdoors”: its expected value is 80.\nNext best is “Porch”, at 76."
    assert "2 linked nodes" in user.window.message.text()
    user.undo()

    user.click_on(page.tree, "node 0")
    user.click(inspector.unlink)
    assert page.tree.texts().count("A") == 2
    user.save(tmp_path / "party.toml")
    assert (
        sum(bool(node.event) for node in sodesk.load(tmp_path / "party.toml").trees["tree"].nodes.values())
        == 1
    )
    user.click(inspector.link_again)
    assert page.tree.texts().count("A") == 3
    user.undo()
    user.keys("<Right>p0.8<Return><Left>")
    assert user.verdict == "Choose “Outdoors”: its expected value is 80.\nNext best is “Porch”, at 48."
    user.pick(inspector.link_to, "Porch: rain 0.6 and sun #")
    assert (
        user.verdict.startswith("Choose “Porch”: its expected value is 48.")
        and page.tree.texts().count("A") == 3
    )

    user.click(inspector.add_test)
    dialog = user.dialog()
    user.keys("80<Return>")
    assert "such as 0.8 or 80%" in dialog.problem.text()
    user.type_into(dialog.accuracies[0], "80%")
    user.type_into(dialog.cost, "5")
    user.accept(dialog)
    # Outdoors if it says sun, 0.32 * 100, and indoors if not, 0.08 * 40 + 0.48 * 50: 59.2, against 48.
    assert (
        user.verdict
        == "Choose “test”: its expected value is 54.2.\nNext best is “no test”, at 48. Pay at most 11.2 for “test”."
    )
    assert page.tree.texts().count("A") == 4
    user.turn_to("Worth finding out")
    assert "“Sun or Rain” before you choose is worth 15.8." in user.verdict
    user.undo()
    user.turn_to("Sensitivity")
    assert "Below 37.5%, choose “Indoors”; from 37.5%, “Porch”; from 66.7%, “Outdoors”" in user.verdict


def test_under_a_utility_the_figures_are_in_the_units_of_the_values(user):
    user.open(PARTY)
    assert (
        user.verdict == "Choose “Indoors”: its certainty equivalent is 45.8.\nNext best is “Porch”, at 40.6."
    )
    user.select("tree 2")
    assert user.verdict.endswith("Pay at most 8.82 for “Detector”.")
    page = user.turn_to("Worth finding out")
    assert "before you choose is worth 11.4." in user.verdict
    assert "◆ 11.4" in page.ranking.texts()


def test_a_view_saved_for_one_copy_finds_the_event(user):
    user.open(PARTY)
    user.document.adjust(ranges={"P(Sun) at chance 3": [0.1, 0.2]})
    user.turn_to("Sensitivity")
    assert user.verdict.startswith("“Indoors” stays best as the probability of “Sun” goes from 10% to 20%.")

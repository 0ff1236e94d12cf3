"""The JSON and every page quote the same value of information, even where it is sampled."""

import pytest

import sodesk
from sodesk.core.information import perfect
from sodesk.pages.information.information import INFORMATION, InformationSettings
from sodesk.results.trees.tree import analyse_tree


@pytest.mark.parametrize(("example", "name", "belief"), [("pilot", "launch", "cost"), ("bet", "bet", "coin")])
def test_the_json_and_the_tree_find_the_information_pages_figures_ready(monkeypatch, example, name, belief):
    scenario = sodesk.load(example)
    rows = INFORMATION.make(scenario, name, InformationSettings()).ranking.rows
    shown = {row.name: row.probabilities.amount for row in rows if row.probabilities}
    evpi = rows[0].probabilities.amount
    monkeypatch.setattr(perfect, "evppi", None)
    assert analyse_tree(scenario, name).evpi is evpi
    results = sodesk.evaluate(scenario)
    assert results.get("trees", name, "evpi") == {"value": evpi.value, "error": evpi.error}
    assert results.get("trees", name, "evppi", belief)["value"] == shown[belief].value

"""A new utility is fitted to the tree that uses it."""

import pytest

from sodesk.results.utilities.presets import new_utility
from sodesk.scenario.edits import apply
from sodesk.scenario.models import Scenario
from sodesk.scenario.utilities import edits, shapes


def made(preset, start, loss):
    toss = [{"label": "win", "p": 0.5, "value": 900}, {"label": "lose", "p": "#", "value": loss}]
    tree = {"root": "toss", "start": start, "nodes": {"toss": {"chance": toss}}}
    scenario = Scenario.model_validate({"format": 1, "trees": {"t": tree}})
    after = apply(scenario, new_utility(scenario, ("trees", "t"), preset))
    return after.utilities[after.trees["t"].utility]


@pytest.mark.parametrize("start", [0, -70, 1_234_567])
@pytest.mark.parametrize("loss", [-3, -40_000, 5])
def test_each_preset_is_of_its_kind_and_does_not_begin_in_catastrophe(start, loss):
    for kind in (edits.RUIN, edits.TWO_WAY):
        utility = made(kind, start, loss)
        assert edits.kind_of(utility) == kind
        assert utility.fall_at < start
    assert float(shapes.tolerance_of(made(shapes.EXPONENTIAL, start, loss).curve)) > 0

"""Listing states with arrays gives what listing them one at a time does."""

import pytest

from sodesk.core import limits
from sodesk.core.cache import current_cache
from sodesk.core.graph import states, waves
from sodesk.core.numbers import TooBigError
from sodesk.results.plans.plan import analyse_plan
from tests.core.test_plans import BELIEFS, random_plan
from tests.reference import scenario_of


def problem_of(plan):
    current_cache().clear()
    return analyse_plan(scenario_of(beliefs=BELIEFS, plans={"p": plan}), "p").problem


@pytest.mark.parametrize("seed", range(8))
def test_both_routes_give_the_same_states(seed, monkeypatch):
    plan = random_plan(seed, "pqrst", 6, 5)
    monkeypatch.setattr(waves, "_LEAST_NODES_IN_A_WAVE", 0)
    if seed % 2:
        monkeypatch.setattr(waves, "_LARGEST_KEY", 10)
    in_waves = problem_of(plan)
    monkeypatch.setattr(states, "wave_bounds", lambda _: None)
    singly = problem_of(plan)
    assert sorted(in_waves.values) == pytest.approx(sorted(singly.values))
    assert in_waves.options == pytest.approx(singly.options)


@pytest.mark.parametrize("most", [3000, 5000, 9000])
def test_the_horizon_that_is_said_to_fit_does(most, monkeypatch):
    monkeypatch.setattr(waves, "_LEAST_NODES_IN_A_WAVE", 0)
    monkeypatch.setattr(limits, "STATES", most)
    with pytest.raises(TooBigError) as refusal:
        problem_of(random_plan(3, "pqrstu", 8, 8))
    fits = int(str(refusal.value).removesuffix(" would fit").split()[-1])
    assert fits >= 3 and problem_of(random_plan(3, "pqrstu", 8, fits)).value

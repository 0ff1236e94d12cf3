"""What is skipped or carried over after an observation changes no answer."""

import numpy as np
import pytest

import sodesk
from sodesk.core import limits
from sodesk.core.beliefs.sample_size import fewest_trials
from sodesk.core.cache import current_cache
from sodesk.core.groups.posterior import group_posterior
from sodesk.results.beliefs.evidence import fairness_of
from sodesk.results.beliefs.sample_size import for_evidence
from sodesk.scenario.beliefs.compile import compile_belief
from tests.core.group_reference import simulated


def test_a_group_that_follows_observations_equals_one_worked_out_afresh():
    counts = simulated(8, 30, np.full(5, 20))
    for outcome in range(5):
        group_posterior(counts.copy())
        counts[outcome, outcome] += 1
        carried = group_posterior(counts)
        current_cache().clear()
        afresh = group_posterior(counts)
        assert carried.log_bayes_factor == pytest.approx(afresh.log_bayes_factor, rel=1e-12)
        assert carried.member_means == pytest.approx(afresh.member_means, rel=1e-12)


@pytest.mark.parametrize("counts", [(0, 0, 0), (30, 30, 30), (20, 8, 9), (28, 8, 9)])
@pytest.mark.parametrize("wanted", [0.1, 0.8, 0.99])
def test_the_trials_for_evidence_are_those_that_the_whole_chance_gives(counts, wanted):
    belief = {"outcomes": list("abc"), "observations": [dict(zip("abc", counts, strict=True))]}
    scenario = sodesk.from_dict({"format": 1, "beliefs": {"it": belief}})
    size = for_evidence(fairness_of(compile_belief(scenario, "it")), 1000, wanted)
    assert size.trials == fewest_trials(size.chance, wanted, limits.SAMPLE_TRIALS)

"""A run whose options share one budget of work."""

from dataclasses import replace

import numpy as np

import sodesk
from sodesk.results.runs.run import analyse_run


def test_shared_samples_cover_the_exact_figures_and_the_leaders_get_full_ones(monkeypatch):
    monkeypatch.setattr("sodesk.core.limits.RUN_WORK", 2_000_000)
    belief = {"outcomes": ["a", "b", "c"], "prior": [30, 20, 1]}
    options = [{"label": str(i), "belief": "b", "values": [2.01 + i**0.5 / 1e4, -1, -9]} for i in range(2)]
    options += [{"label": str(i), "belief": "b", "values": [2 - i / 23, -1, -9]} for i in range(2, 24)]
    tables = {
        "beliefs": {"b": belief},
        "utilities": {"u": {"upper": "x", "lower": "x - 100", "fall_at": -25}},
        "runs": {"r": {"trials": 70, "utility": "u", "options": options}},
    }
    endings = analyse_run(sodesk.from_dict({"format": 1, **tables}), "r").udp
    assert [ending.distribution.sampled for ending in endings[:2] + endings[4:]] == [False] * 2 + [True] * 20
    misses = []
    for ending in endings[4:]:
        in_full = replace(ending.option, effort=1.0)
        exact = in_full.expected_utility(in_full.distribution())
        assert not exact.error
        misses.append(abs(ending.utility.value - exact.value) / ending.utility.error)
    assert np.max(misses) < 1

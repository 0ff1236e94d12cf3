"""Leaving out the alternatives at which no look can pay changes none of a search's figures."""

import numpy as np
import pytest

from sodesk.core.distributions.dirichlet_mean import dirichlet_mean
from sodesk.core.distributions.distribution import point
from sodesk.core.searches import optimal
from sodesk.core.searches.advice import advise
from sodesk.core.searches.search import Search


def scattered(seed, count):
    """With a known alternative, looks of different lengths, and costs that may fall or rise."""
    rng = np.random.default_rng(seed)
    distributions = [
        dirichlet_mean(rng.uniform(1, 6, 2), rng.normal(0, 6) + np.array([0, rng.uniform(2, 20)]))
        for _ in range(count - 1)
    ]
    distributions.append(point(rng.normal(6, 4)))
    return Search(
        means=np.array([each.mean for each in distributions]),
        distributions=distributions,
        seconds_per_look=1.0,
        stop_points=np.column_stack([[0, 2, 5], rng.uniform(0.005, 0.2, 3)]),
        own_lengths=rng.uniform(0.3, 2, count) if seed % 2 else None,
        must_look=seed % 3 == 0,
        deadline=3.0 if seed % 5 == 0 else np.inf,
    )


def test_the_best_policy_is_that_of_the_whole_queue(monkeypatch):
    searches = [scattered(seed, 7) for seed in range(24)]
    found = list(map(optimal.optimal, searches))
    assert sum(len(optimal._worth_a_look(each)) < len(each.queue) for each in searches) > 12
    assert sum(bool(each.first_looks) for each in found) > 12
    monkeypatch.setattr(optimal, "_worth_a_look", lambda search: search.queue)
    for search, policy in zip(searches, found, strict=True):
        whole = optimal.optimal(search)
        assert policy.first_looks == whole.first_looks
        for ours, theirs in zip(policy.outlook, whole.outlook, strict=True):
            assert ours.value == pytest.approx(theirs.value, abs=ours.error + theirs.error + 1e-9)


def test_a_long_list_with_few_contenders_is_solved_exactly():
    assert advise(scattered(1, 40)).ceiling is None

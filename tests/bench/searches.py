"""The best search among unlike alternatives, and the bounds on a long list."""

import time

import numpy as np

import sodesk
from sodesk.core.cache import current_cache
from tests.bench import Row
from tests.bench._scripts import spline_cdf
from tests.bench.large import search
from tests.reference import scenario_of

PEER_CELLS = 200


def cold(scenario):
    current_cache().clear()
    began = time.perf_counter()
    found = sodesk.evaluate(scenario).get("searches", "s")
    return time.perf_counter() - began, found


def by_induction(sections):
    """The net alone, by backward induction over all the unseen sets of each size at once, on an even grid."""
    beliefs = list(sections["beliefs"].values())
    grid = np.linspace(-20, 20, PEER_CELLS + 1)
    middles = (grid[1:] + grid[:-1]) / 2
    below = []
    for belief in beliefs:
        order = np.argsort(belief["values"])
        values = np.take(belief["values"], order)
        cdf = spline_cdf(np.take(belief["prior"], order), values)
        below.append(np.append(cdf(middles.clip(values[0] - 0.5, values[-1] + 0.5)), 1))
    masses = np.diff(below, prepend=0)
    means = [np.average(belief["values"], weights=belief["prior"]) for belief in beliefs]
    times, costs = np.transpose(sections["searches"]["s"]["stop_value"])
    sets = np.arange(2 ** len(beliefs))
    is_unseen = (sets[:, None] >> np.arange(len(beliefs))) % 2 == 1
    value = np.maximum(grid, np.where(is_unseen, means, -20).max(axis=1)[:, None])
    sizes = is_unseen.sum(axis=1)
    for size in range(1, len(beliefs) + 1):
        cost = np.interp(len(beliefs) - size, times, costs)
        for i in range(len(beliefs)):
            own = sets[(sizes == size) & is_unseen[:, i]]
            later = value[own - 2**i]
            sums = np.cumsum(later * masses[i], axis=1)
            value[own] = np.maximum(value[own], later * below[i] + (sums[:, -1:] - cost) - sums)
    return value[-1, 0]


def rows(user):
    sections = search(14)
    ours, found = cold(scenario_of(**sections))
    began = time.perf_counter()
    net = by_induction(sections)
    theirs = time.perf_counter() - began
    note = f"{abs(found['optimal']['net']['value'] - net):.1g} from the peer's net"
    peer = "backward induction in NumPy, for the net alone"
    yield Row("All the figures of a search of 14 unlike alternatives", ours, 1, peer, theirs, 2, note)
    small, _ = cold(scenario_of(**search(200)))
    large, _ = cold(scenario_of(**search(2000)))
    note = f"{large / small:.2g} times as long as 200"
    yield Row("All the figures of a search of 2,000", large, min(5, 15 * small), note=note)

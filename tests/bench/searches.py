"""The best search among unlike alternatives, and the bounds on a long list."""

import functools
import time

import numpy as np
from scipy import stats

import sodesk
from tests.bench import Row, forget
from tests.bench.large import search
from tests.reference import scenario_of

PEER_CELLS = 200


def cold(scenario):
    forget()
    began = time.perf_counter()
    found = sodesk.evaluate(scenario).get("searches", "s")
    return time.perf_counter() - began, found


def by_recursion(sections):
    """The net alone, by a memoised recursion over the unseen set, on an even grid with Sobol histograms."""
    beliefs = list(sections["beliefs"].values())
    grid = np.linspace(-20, 20, PEER_CELLS + 1)
    edges = np.r_[-np.inf, (grid[1:] + grid[:-1]) / 2, np.inf]
    uniform = stats.qmc.Sobol(2, seed=0).random(2**12)
    masses = []
    for belief in beliefs:
        a, b, c = belief["prior"]
        first = stats.beta.ppf(uniform[:, 0], a, b + c)
        second = (1 - first) * stats.beta.ppf(uniform[:, 1], b, c)
        values = np.column_stack([first, second, 1 - first - second]) @ belief["values"]
        masses.append(np.histogram(values, edges)[0] / len(values))
    below = np.cumsum(masses, axis=1)
    means = [np.average(belief["values"], weights=belief["prior"]) for belief in beliefs]
    times, costs = np.transpose(sections["searches"]["s"]["stop_value"])

    @functools.cache
    def value(unseen):
        best = np.maximum(grid, max((means[i] for i in unseen), default=-20))
        cost = np.interp(len(beliefs) - len(unseen), times, costs)
        for i in unseen:
            later = value(unseen - {i})
            sums = np.cumsum(later * masses[i])
            best = np.maximum(best, later * below[i] + sums[-1] - sums - cost)
        return best

    return value(frozenset(range(len(beliefs))))[0]


def rows(user):
    sections = search(14)
    ours, found = cold(scenario_of(**sections))
    began = time.perf_counter()
    net = by_recursion(sections)
    theirs = time.perf_counter() - began
    note = f"{abs(found['optimal']['net']['value'] - net):.1g} from the peer's net"
    peer = "a memoised NumPy recursion, for the net alone"
    yield Row("All the figures of a search of 14 unlike alternatives", ours, 1, peer, theirs, 2, note)
    small, _ = cold(scenario_of(**search(200)))
    large, _ = cold(scenario_of(**search(2000)))
    note = f"{large / small:.2g} times as long as 200"
    yield Row("All the figures of a search of 2,000", large, min(5, 15 * small), note=note)

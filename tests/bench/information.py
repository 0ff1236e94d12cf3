"""The worth of information, and searches."""

import itertools
import statistics
import time
import tracemalloc

import numpy as np
from scipy import special, stats

import sodesk
from sodesk.core.cache import current_cache
from sodesk.core.information.perfect import evppi
from sodesk.core.information.samples.curve import sample_curve
from sodesk.files import scenarios
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.trees.compile import compile_tree
from tests.bench import Row, forget, median_time
from tests.bench._scripts import mean_of_best
from tests.reference import alternatives, scenario_of

VALUES = [25, 50, 75, 100]
PILOT_VALUE = -2 + (40 - 15) / 2
"""Pay for the pilot, and launch after the half of them that are strong."""
PRIORS = {
    "whole weights": [[1, 1, 1, 1], [2, 3, 4, 5], [6, 2, 2, 7]],
    "weights 0.01 to 0.9": [[0.01, 0.3, 0.2, 0.05], [0.5, 0.5, 0.5, 0.5], [0.9, 0.04, 0.1, 0.7]],
    "weights 0.4 to 1e6": [[4, 1002, 0.4, 950], [2.5e5, 1e6, 3e4, 1e6], [30.5, 12, 40, 77.7]],
}


def problem_of(priors):
    beliefs = {f"b{i}": {"outcomes": VALUES, "prior": list(prior)} for i, prior in enumerate(priors)}
    return compile_tree(
        scenario_of(beliefs=beliefs, trees={"t": alternatives(beliefs, dict.fromkeys(beliefs, VALUES))}), "t"
    ).problem


def cold(example, *path):
    """Seconds for one figure of a freshly read example, and the figure."""
    times = []
    for _ in range(4):
        results = sodesk.evaluate(sodesk.load(example))
        forget()
        start = time.perf_counter()
        found = results.get(*path)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:]), found


def exact_figures():
    for example in scenarios.examples():
        scenario = sodesk.load(example)
        for name in scenario.trees:
            analysis = analyse_tree(scenario, name)
            for key in ["evpi", *(["evppi", "evsi", "clairvoyance"] if analysis.is_uncertain else [])]:
                for subject in [None] if key == "evpi" else list(analysis.tree.beliefs)[:2]:
                    if (
                        key == "clairvoyance"
                        or not (
                            analysis.gain(subject, 10 if key == "evsi" else None)
                            if subject
                            else analysis.evpi
                        ).sampled
                    ):
                        yield (
                            example,
                            "trees",
                            name,
                            key,
                            *filter(None, [subject, subject and key == "evsi" and "10"]),
                        )


def sobol_pilot(power):
    """The pilot example's EVPI and its error, as a skilled user would script them: 16 scrambles of 2^power points."""
    scores = np.linspace(-6, 6, 257)
    tables = [special.betaincinv(a, b, special.ndtr(scores)) for a, b in [(1, 5), (3, 2)]]
    means = []
    for seed in range(16):
        strong, *sticks = stats.qmc.Sobol(3, rng=seed).random_base2(power).T
        low, usual = (
            np.interp(special.ndtri(u), scores, table) for u, table in zip(sticks, tables, strict=True)
        )
        means.append(np.maximum(180 * strong - 80 - (1 - low) * (30 - 20 * usual), 0).mean())
    return np.mean(means) - PILOT_VALUE, 3.8 * np.std(means, ddof=1) / 4


def general_tree():
    """With a uniform p, E[max(180 p - 80 + cost, 0)] = E[(100 + cost)^2] / 360, which the Dirichlet's moments give."""
    weights = np.array([1, 3, 2])
    margins = np.array([100, 90, 70])
    exact = ((weights @ margins) ** 2 + weights @ margins**2) / (6 * 7) / 360 - PILOT_VALUE

    def ours(_):
        current_cache().clear()
        return analyse_tree(scenario, "launch").evpi

    scenario = sodesk.load("pilot")
    found = ours(0)
    power = next((power for power in range(8, 20) if sobol_pilot(power + 1)[1] < found.error), 20)
    return Row(
        "Sampled EVPI of a general tree",
        median_time(ours, 5),
        None,
        f"a SciPy script, with the most Sobol points that leave a larger error (16 × 2^{power})",
        median_time(lambda _: sobol_pilot(power), 3),
        2,
        f"±{found.error:.0e}, off by {abs(found.value - exact):.0e}",
    )


def rows(user):
    yield from itertools.starmap(three_alternatives, PRIORS.items())
    slowest, path = max((cold(*path)[0], path) for path in exact_figures())
    yield Row("The slowest exact figure of an example's tree", slowest, 0.02, note=f"{path[0]}, {path[3]}")
    yield general_tree()
    problem = compile_tree(sodesk.load("deliveries"), "courier").problem
    yield Row(
        "EVSI of 1 to 200 trials, three outcomes",
        median_time(lambda _: sample_curve(problem, "deliveries", 200)),
        0.05,
    )
    yield Row("All the figures of the modules' search", cold("modules", "searches", "modules")[0], 0.05)
    ours = cold("scheduler", "searches")[0]
    tracemalloc.start()
    forget()
    sodesk.evaluate(sodesk.load("scheduler")).get("searches")
    yield Row("The scheduler's search", ours, 0.5, note=f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    tracemalloc.stop()


def three_alternatives(name, priors):
    """The peer takes the quickest of its settings that give six digits."""

    def ours(repeat):
        forget()
        return problems[repeat].value + evppi(problems[repeat], problems[repeat].beliefs).gain.value

    problems = [problem_of(priors) for _ in range(17)]
    wanted = mean_of_best(priors, VALUES, 200, 0.02)
    theirs = min(
        median_time(lambda _, settings=settings: mean_of_best(priors, VALUES, *settings), 3)
        for settings in itertools.product((4, 6, 8, 12, 16, 24, 32, 64), (0.6, 0.4, 0.25, 0.15, 0.08))
        if abs(mean_of_best(priors, VALUES, *settings) - wanted) < 1e-6 * (wanted - problems[0].value)
    )
    return Row(
        f"EVPI of three alternatives, {name}",
        median_time(ours),
        None,
        "Gauss's rule on B-splines or Imhof's integral, tuned to six digits",
        theirs,
        2,
        f"within {abs(ours(16) - wanted):.0e} of that rule at its finest",
    )

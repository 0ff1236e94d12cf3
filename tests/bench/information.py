"""The worth of information, and searches."""

import statistics
import time
import tracemalloc

import numpy as np
from scipy import integrate

import sodesk
from sodesk.core.information.perfect import evppi
from sodesk.core.information.samples.curve import sample_curve
from sodesk.files import scenarios
from sodesk.results.trees.tree import analyse_tree
from sodesk.scenario.trees.compile import compile_tree
from tests.bench import Row, forget, median_time
from tests.reference import alternatives, scenario_of

VALUES = [25, 50, 75, 100]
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


def plain_pilot(rng, size=10**6):
    """The pilot example's value in random worlds."""
    p, cost = rng.random(size), rng.dirichlet([1, 3, 2], size) @ [0, -10, -30]
    return np.maximum(180 * p - 80 + cost, 0)


def rows(user):
    yield from three_alternatives()
    slowest, path = max((cold(*path)[0], path) for path in exact_figures())
    yield Row("The slowest exact figure of an example's tree", slowest, 0.02, note=f"{path[0]}, {path[3]}")
    ours, found = cold("pilot", "trees", "launch", "evpi")
    rng = np.random.default_rng(0)
    theirs = (
        median_time(lambda _: plain_pilot(rng), 3)
        * (2.58 * plain_pilot(rng).std() / 1000 / found["error"]) ** 2
    )
    yield Row(
        "Sampled EVPI of a general tree",
        ours,
        None,
        "NumPy draws, scaled to equal error",
        theirs,
        10,
        f"±{found['error']:.1g}",
    )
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


def three_alternatives():
    rng = np.random.default_rng(0)
    for name, priors in PRIORS.items():
        problems = [problem_of(np.array(priors) * (1 + repeat / 1000)) for repeat in range(16)]
        ours = median_time(
            lambda repeat, problems=problems: evppi(problems[repeat], problems[repeat].beliefs)
        )
        theirs = median_time(
            lambda _, priors=priors: np.max(
                [rng.dirichlet(p, 10**6) @ VALUES for p in priors], axis=0
            ).mean(),
            3,
        )
        lines = [belief.expectation(np.array(VALUES, dtype=float)) for belief in problems[0].beliefs.values()]
        cuts = np.unique(np.concatenate([line.landmarks for line in lines]))
        pieces = integrate.tanhsinh(
            lambda x, lines=lines: (
                1 - np.prod([line.cdf(x.ravel()).reshape(x.shape) for line in lines], axis=0)
            ),
            cuts[:-1],
            cuts[1:],
            atol=1e-10,
        )
        off = evppi(problems[0], problems[0].beliefs).gain.value - (
            25 + pieces.integral.sum() - problems[0].value
        )
        yield Row(
            f"EVPI of three alternatives, {name}",
            ours,
            None,
            "a million NumPy draws",
            theirs,
            30,
            f"off by {abs(off):.0e}",
        )

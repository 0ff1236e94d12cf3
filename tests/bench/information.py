"""The EVPI of three independent alternatives, from a compiled tree to the figure."""

import numpy as np
from scipy import integrate

from sodesk.core.information import perfect
from sodesk.scenario.trees import compile_tree
from tests.bench import Row, median_time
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


def rows(user):
    rng = np.random.default_rng(0)
    for name, priors in PRIORS.items():
        problems = [problem_of(np.array(priors) * (1 + repeat / 1000)) for repeat in range(16)]
        ours = median_time(
            lambda repeat, problems=problems: perfect(problems[repeat], problems[repeat].beliefs)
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
        off = perfect(problems[0], problems[0].beliefs).gain.value - (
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

"""The edits of the hidden coin or die: hide one, throw it, reveal it."""

from collections.abc import Sequence

import numpy as np

from sodesk.scenario.beliefs.compile import by_outcome, compile_belief
from sodesk.scenario.beliefs.edits import observe
from sodesk.scenario.edits import Edit, free_name, put
from sodesk.scenario.faults import Fault
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.variables.formulas import variables_of


def home_of(scenario: Scenario, name: str) -> str:
    """The belief that a newly hidden die goes into. Real observations are never cleared for it: it gets a copy."""
    belief = scenario.beliefs[name]
    trials = sum(1 if isinstance(seen, str) else sum(seen.values()) for seen in belief.observations)
    return (
        name
        if trials <= (belief.secret.throws if belief.secret else 0)
        else free_name(f"hidden {name}", scenario.beliefs)
    )


def hide(scenario: Scenario, name: str, seed: int, chosen: Sequence[Number] | None = None) -> list[Edit]:
    """With odds in the proportions chosen, or else drawn from the prior."""
    prior, path = compile_belief(scenario, name).prior, ("beliefs", home_of(scenario, name))
    if chosen is None:
        odds = prior.draw(np.random.default_rng([abs(seed), 1]).random((prior.dimensions, 1)))[:, 0]
    else:
        odds = by_outcome(tuple(chosen), prior.size, variables_of(scenario.variables), path)
        if odds.min() < 0 or not odds.sum():
            raise Fault(path, "the odds cannot be negative, or all 0")
    secret = {"odds": [float(f"{p:.9g}") for p in odds / odds.sum()], "seed": seed}
    return [
        put(path, scenario.beliefs[name]),
        put((*path, "observations"), None),
        put((*path, "secret"), secret),
    ]


def throw(scenario: Scenario, name: str, times: int) -> list[Edit]:
    """The seed fixes the whole sequence of throws, however they are grouped."""
    belief, odds = scenario.beliefs[name], compile_belief(scenario, name).secret
    if belief.secret is None or odds is None:
        raise Fault(("beliefs", name), "hide a die first")
    stream = np.random.PCG64(abs(belief.secret.seed)).advance(abs(belief.secret.throws))
    uniform = (stream.random_raw(times) >> 11) / 2**53  # the raw stream is the same in every NumPy
    thrown = [belief.outcomes[i] for i in np.searchsorted(np.cumsum(odds)[:-1], uniform, side="right")]
    return [
        *observe(scenario, name, thrown),
        put(("beliefs", name, "secret", "throws"), belief.secret.throws + times),
    ]

"""The edits of the hidden coin or die: hide one, throw it, reveal it."""

from collections.abc import Sequence

from sodesk.core.beliefs.dice import draw_die, throw_die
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
    throws = belief.secret.throws if belief.secret else 0
    return name if trials <= throws else free_name(f"hidden {name}", scenario.beliefs)


def hide(scenario: Scenario, name: str, seed: int, chosen: Sequence[Number] | None = None) -> list[Edit]:
    """Its true probabilities are in the proportions chosen, or else are drawn from the prior."""
    prior = compile_belief(scenario, name).prior
    path = ("beliefs", home_of(scenario, name))
    if chosen is None:
        proportions = draw_die(prior, abs(seed))
    else:
        proportions = by_outcome(tuple(chosen), prior.size, variables_of(scenario), path)
        if proportions.min() < 0 or not proportions.sum():
            raise Fault(path, "the proportions cannot be negative, or all 0")
    secret = {"odds": [float(f"{p:.9g}") for p in proportions / proportions.sum()], "seed": seed}
    return [
        put(path, scenario.beliefs[name]),
        put((*path, "observations"), None),
        put((*path, "secret"), secret),
    ]


def throw(scenario: Scenario, name: str, times: int) -> list[Edit]:
    """The seed fixes the whole sequence of throws, however they are grouped."""
    belief = scenario.beliefs[name]
    probabilities = compile_belief(scenario, name).secret
    if belief.secret is None or probabilities is None:
        raise Fault(("beliefs", name), "hide a coin or a die first")
    faces = throw_die(probabilities, abs(belief.secret.seed), abs(belief.secret.throws), times)
    thrown = [belief.outcomes[face] for face in faces]
    return [
        *observe(scenario, name, thrown),
        put(("beliefs", name, "secret", "throws"), belief.secret.throws + times),
    ]

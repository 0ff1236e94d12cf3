"""Make a plan with a hidden fault from a short list of faults, repairs and tests."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from sodesk.core import limits
from sodesk.core.plans.hidden.solver import size_of
from sodesk.scenario.edits import Edit, apply, free_name, put
from sodesk.scenario.faults import Fault, first_repeat, quote, unknown
from sodesk.scenario.models import Number, Scenario
from sodesk.scenario.plans.compile import compile_plan
from sodesk.scenario.plans.describing import tidy, typed_probability
from sodesk.scenario.variables.formulas import variables_of

_WORKING = "working"
_OTHER = "something else"
_READINGS = ("positive", "negative")
_USUAL_STATES = 450_000
"""The horizon that is not given keeps the states of knowledge below this, so that the plan comes in a second or two."""
_SUM_ROUNDING = 1e-9


class Suspect(NamedTuple):
    """A fault. Exactly one of them is present."""

    name: str
    probability: Number | None
    """Those that have none share what the others leave."""
    repair: str
    cost: Number


class Check(NamedTuple):
    """A test. Each use of it errs independently, given its true accuracy."""

    name: str
    cost: Number
    detects: Sequence[str]
    if_present: Number
    if_absent: Number
    """The probability of a positive result, with one of those faults and with any other."""
    trials: Number | None
    """As many as each of the two rests on. With none, they are taken as known."""


class Diagnosis(NamedTuple):
    suspects: Sequence[Suspect]
    checks: Sequence[Check]
    payoff: Number
    """Of getting it to work."""
    unit: str = ""
    horizon: Number | None = None
    cases: Number | None = None
    """As many as the faults' probabilities rest on."""


def _belief(scenario: Scenario, probabilities: dict[str, float], trials: Number | None) -> dict[str, Any]:
    """A probability of 0 has no Dirichlet distribution, so it makes the belief known."""
    count = 1.0 if trials is None else variables_of(scenario).number(trials, ())
    if count <= 0:
        raise Fault((), "a probability must rest on more than 0 cases; leave that empty if it is known")
    if trials is None or not all(probabilities.values()):
        return {"outcomes": list(probabilities), "known": tidy(probabilities.values())}
    return {"outcomes": list(probabilities), "prior": tidy(count * p for p in probabilities.values())}


def _fault_probabilities(scenario: Scenario, suspects: Sequence[Suspect]) -> dict[str, float]:
    """What the given ones leave goes to those without any, or else to a fault that no repair mends."""
    given = {
        each.name: typed_probability(scenario, each.probability)
        for each in suspects
        if each.probability is not None
    }
    rest = 1 - sum(given.values())
    if rest < -_SUM_ROUNDING:
        raise Fault(
            (),
            f"the faults' probabilities add up to {1 - rest:.4g}, but only one fault is present, so the most is 1",
        )
    sharing = len(suspects) - len(given)
    probabilities = {each.name: given.get(each.name, max(rest, 0) / (sharing or 1)) for each in suspects}
    if len(suspects) == 1 or (not sharing and rest > _SUM_ROUNDING):
        probabilities[free_name(_OTHER, probabilities)] = 0 if sharing else max(rest, 0)
    return probabilities


def _check_names(diagnosis: Diagnosis) -> None:
    faults = [each.name for each in diagnosis.suspects]
    if not faults:
        raise Fault((), "list at least one fault")
    for names in (faults, [each.name for each in diagnosis.checks]):
        if (repeated := first_repeat(names)) is not None:
            raise Fault((), f"{quote(repeated)} is there twice")
    for check in diagnosis.checks:
        if not check.detects:
            raise Fault((), f"say which faults {quote(check.name)} detects")
        for fault in check.detects:
            if fault not in faults:
                raise Fault((), f"for {quote(check.name)}, {unknown('fault', fault, faults)}")


def _repairs(suspects: Sequence[Suspect], working: str) -> dict[str, Any]:
    """One action type serves the repairs that mend one fault each. One that mends several has a case for each."""

    def action(cost: Number, faults: Sequence[str]) -> dict[str, Any]:
        cases = [{"when": [each], "outcome": "works", "add": [working], "remove": [each]} for each in faults]
        return {"unless": [working], "cost": cost, "outcome": "still broken", "cases": cases}

    by_repair: dict[str, list[Suspect]] = {}
    for each in suspects:
        by_repair.setdefault(each.repair or f"fix {each.name}", []).append(each)
    actions = {}
    objects = []
    for repair, (first, *others) in by_repair.items():
        if any(each.cost not in (0, first.cost) for each in others):
            raise Fault((), f"{quote(repair)} has two different costs")
        if others:
            actions[repair] = action(first.cost, [each.name for each in (first, *others)])
        else:
            objects.append({"repair": repair, "fault": first.name, "price": first.cost})
    return {"{repair}": {"for": objects, **action("{price}", ["{fault}"])}, **actions} if objects else actions


def _usual_horizon(repairs: int, tests: int) -> int:
    """Enough for every repair and for each test twice, if that is not too big.

    Before the last action, a state is a set of k failed repairs together with the counts of the tests' readings.
    Each such set is a pattern of the search, after any number of readings.
    """
    readings = len(_READINGS) * tests
    for done in range(1, repairs + 2 * tests):
        states = sum(
            math.comb(repairs, k) * math.comb(readings + done - k, readings) for k in range(done + 1)
        )
        patterns = sum(math.comb(repairs, k) * (done - k + 1 if tests else 1) for k in range(done + 1))
        size = size_of(states, patterns, starts=repairs + 1, moves=2 * repairs + readings, learning=readings)
        if states > _USUAL_STATES or size > limits.HIDDEN_WORK:
            return done
    return repairs + 2 * tests


def create(scenario: Scenario, name: str, diagnosis: Diagnosis) -> list[Edit]:
    """The plan of this name, with the beliefs that it needs. Raises Fault."""
    _check_names(diagnosis)
    beliefs: dict[str, Any] = {}

    def new_belief(stem: str, probabilities: dict[str, float], trials: Number | None) -> str:
        key = free_name(stem, [*scenario.beliefs, *scenario.amounts, *beliefs])
        beliefs[key] = _belief(scenario, probabilities, trials)
        return key

    def readings(check: Check, condition: str, given: Number) -> str:
        positive = typed_probability(scenario, given)
        return new_belief(
            f"{check.name}, {condition}",
            dict(zip(_READINGS, (positive, 1 - positive), strict=True)),
            check.trials,
        )

    faults = _fault_probabilities(scenario, diagnosis.suspects)
    hidden = {
        "belief": new_belief("fault", faults, diagnosis.cases),
        "outcomes": {each: [each] for each in faults},
    }
    working = free_name(_WORKING, faults)
    actions = _repairs(diagnosis.suspects, working)
    for check in diagnosis.checks:
        if check.name in actions:
            raise Fault((), f"{quote(check.name)} is both a repair and a test")
        if_present = readings(check, "if faulty", check.if_present)
        actions[check.name] = {
            "unless": [working],
            "cost": check.cost,
            "belief": readings(check, "if sound", check.if_absent),
            "cases": [{"when": [fault], "belief": if_present} for fault in check.detects],
        }
    note = scenario.plans[name].note if name in scenario.plans else ""
    plan = {
        **({"note": note} if note else {}),
        **({"unit": diagnosis.unit} if diagnosis.unit else {}),
        "horizon": _usual_horizon(len(diagnosis.suspects), len(diagnosis.checks))
        if diagnosis.horizon is None
        else diagnosis.horizon,
        "hidden": [hidden],
        "goals": [{"label": working, "when": [working], "value": diagnosis.payoff}],
        "actions": actions,
    }
    edits = [*(put(("beliefs", key), each) for key, each in beliefs.items()), put(("plans", name), plan)]
    compile_plan(apply(scenario, edits), name)
    return edits

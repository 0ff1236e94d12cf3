"""The edits behind what a user does to a belief, each keeping its parts in step."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sodesk.scenario.action_types import outcome_tables, steps_drawing
from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.beliefs.constraints import following
from sodesk.scenario.edits import Edit, apply, check_new_name, find, free_name, put, users
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.models import Belief, Number, Observation, Option, Prior, Scenario
from sodesk.scenario.variables.chances import Chance
from sodesk.scenario.variables.edits import rename_in_chances

_COUNT = re.compile(r"\s*(.+?)\s*[:=]\s*(\d{1,13})\s*(?:,|$)")
"""One part of a typed batch, such as "heads: 3,"."""


def create(scenario: Scenario, name: str, outcomes: Sequence[str]) -> list[Edit]:
    path = ("beliefs", name)
    check_new_name(name, [*scenario.beliefs, *scenario.amounts], path)
    if len(outcomes) < 2:
        raise Fault(path, "a belief needs at least two outcomes")
    repeated = first_repeat(outcomes)
    if repeated is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")
    return [put(path, {"outcomes": list(outcomes)})]


def observe(scenario: Scenario, name: str, observations: Sequence[str | Mapping[str, int]]) -> list[Edit]:
    """Refused if the belief holds one of them impossible."""
    edits = [Edit("extend", ("beliefs", name, "observations"), tuple(observations))]
    compile_belief(apply(scenario, edits), name)
    return edits


def entry_text(observation: Observation) -> str:
    if isinstance(observation, str):
        return observation
    return ", ".join(f"{outcome}: {count}" for outcome, count in observation.items())


def correct_entry(scenario: Scenario, name: str, index: int, text: str) -> list[Edit]:
    """`text` is an outcome, or a batch as `entry_text` writes it. An empty one deletes the entry."""
    outcomes = scenario.beliefs[name].outcomes
    path = ("beliefs", name, "observations", index)
    if not text or text in outcomes:
        return [put(path, text or None)]
    if _COUNT.sub("", text):
        raise Fault(path, unknown("outcome", text, outcomes))
    batch = Counter[str]()
    for outcome, count in _COUNT.findall(text):
        if outcome not in outcomes:
            raise Fault(path, unknown("outcome", outcome, outcomes))
        batch[outcome] += int(count)
    return [put(path, dict(batch))]


def _priors(belief: Belief, path: Path) -> Iterator[tuple[Path, Prior]]:
    yield path, belief
    for i, component in enumerate(belief.mixture or ()):
        yield (*path, "mixture", i), component


def _run_options(scenario: Scenario, name: str) -> Iterator[tuple[Path, Option]]:
    """Those that draw from this belief."""
    for at, option in find(scenario, ("runs", "*", "options", "*")):
        if option.belief == name:
            yield at, option


def _lists_by_outcome(scenario: Scenario, name: str) -> Iterator[tuple[Path, tuple[Number, ...]]]:
    """Every list that has a number for each of the belief's outcomes, and so must grow and shrink with them."""
    belief = scenario.beliefs[name]
    path = ("beliefs", name)
    for at, option in _run_options(scenario, name):
        if option.values is not None:
            yield (*at, "values"), option.values
    for at, opinion in find(scenario, ("plans", "*", "thinks", "*")):
        if opinion.belief == name:
            yield (*at, "probabilities"), opinion.probabilities
    if belief.values is not None:
        yield (*path, "values"), belief.values
    if belief.null is not None:
        yield (*path, "null"), belief.null
    if belief.secret is not None:
        yield (*path, "secret", "odds"), belief.secret.odds
    for at, prior in _priors(belief, path):
        if prior.interval is not None:
            cause = "an interval needs exactly two outcomes; choose another kind of prior first"
            raise Fault((*at, "interval"), cause)
        if prior.prior is not None:
            yield (*at, "prior"), prior.prior
        if prior.known is not None:
            yield (*at, "known"), prior.known


def _keeping_constraints(scenario: Scenario, name: str, edits: list[Edit]) -> list[Edit]:
    """The same edits, refused if they would leave the belief's constraints at fault."""
    if any(prior.constraints is not None for _, prior in _priors(scenario.beliefs[name], ())):
        try:
            compile_belief(apply(scenario, edits), name)
        except Fault as fault:
            if "constraints" in fault.path[2:]:
                raise Fault(fault.path, f"{fault.cause}; first change the prior") from None
    return edits


def add_outcome(scenario: Scenario, name: str, outcome: str = "") -> list[Edit]:
    """Its prior weight is 1. Its value, and any known or fair probability of it, is 0."""
    outcomes = scenario.beliefs[name].outcomes
    edits = [
        put(at, (*items, 1 if at[-1] == "prior" else 0)) for at, items in _lists_by_outcome(scenario, name)
    ]
    edits += following.after_adding(scenario, name, outcome)
    edits.append(put(("beliefs", name, "outcomes"), (*outcomes, outcome or free_name("other", outcomes))))
    return _keeping_constraints(scenario, name, edits)


def _has_occurred(belief: Belief, outcome: str) -> bool:
    return any(
        seen == outcome if isinstance(seen, str) else seen.get(outcome) for seen in belief.observations
    )


def _remove_from_users(scenario: Scenario, name: str, outcome: str) -> Iterator[Edit]:
    for at, option in _run_options(scenario, name):
        if outcome in option.stop_on:
            yield put((*at, "stop_on"), [each for each in option.stop_on if each != outcome] or None)
    for at in outcome_tables(scenario, name, outcome):
        yield Edit("remove", at)


def remove_outcome(scenario: Scenario, name: str, index: int) -> list[Edit]:
    belief = scenario.beliefs[name]
    path = ("beliefs", name)
    outcome = belief.outcomes[index]
    if len(belief.outcomes) <= 2:
        raise Fault(path, "a belief needs at least two outcomes")
    if _has_occurred(belief, outcome):
        raise Fault(
            path,
            f"{quote(outcome)} has been observed, so it cannot be removed; first delete its entries on the page Over time",
        )
    edits = [
        Edit("remove", (*at, index)) for at, items in _lists_by_outcome(scenario, name) if index < len(items)
    ]
    for i, seen in enumerate(belief.observations):
        if isinstance(seen, dict) and outcome in seen:  # with a count of 0
            edits.append(Edit("remove", (*path, "observations", i, outcome)))
    edits += _remove_from_users(scenario, name, outcome)
    edits += following.after_removing(scenario, name, index)
    edits.append(Edit("remove", (*path, "outcomes", index)))
    return _keeping_constraints(scenario, name, edits)


def _renamed(observation: Observation, old: str, new: str) -> Observation:
    if isinstance(observation, str):
        return new if observation == old else observation
    return {new if outcome == old else outcome: count for outcome, count in observation.items()}


def _rename_in_plans(scenario: Scenario, name: str, old: str, new: str) -> Iterator[Edit]:
    for at, step in steps_drawing(scenario, name):
        if step.outcome == old:
            yield put((*at, "outcome"), new)
    for at in outcome_tables(scenario, name, old):
        yield Edit("rename", at, new)


def _rename_in_trees(scenario: Scenario, name: str, old: str, new: str) -> Iterator[Edit]:
    for user in users(scenario, "beliefs", name):
        if user[0] == "trees" and user[2] == "nodes":
            for at, branch in find(scenario, (*user[:4], "chance", "*")):
                if branch.label == old:
                    yield put((*at, "label"), new)


def rename_outcome(scenario: Scenario, name: str, index: int, new: str) -> list[Edit]:
    """Its observations follow, and so does whatever names it in runs, plans and trees."""
    belief = scenario.beliefs[name]
    path = ("beliefs", name)
    old = belief.outcomes[index]
    check_new_name(new, belief.outcomes, path)
    edits = [put((*path, "outcomes", index), new)]
    if belief.observations:
        edits.append(put((*path, "observations"), [_renamed(seen, old, new) for seen in belief.observations]))
    for at, option in _run_options(scenario, name):
        edits += [put((*at, "stop_on", i), new) for i, outcome in enumerate(option.stop_on) if outcome == old]
    edits += following.after_renaming(scenario, name, index, new)
    edits += _rename_in_plans(scenario, name, old, new)
    edits += _rename_in_trees(scenario, name, old, new)
    edits += rename_in_chances(
        scenario, name, lambda each: Chance(name, new) if each.outcome == old else each
    )
    return edits


def set_number(
    path: Path, items: Sequence[Number] | None, size: int, index: int, value: Number, fill: Number
) -> list[Edit]:
    """Set one of the numbers that go with the outcomes. Those that are missing become `fill`."""
    numbers = [*(items or ()), *[fill] * size][:size]
    numbers[index] = value
    return [put(path, numbers)]


def set_value(scenario: Scenario, name: str, index: int, value: Number) -> list[Edit]:
    belief = scenario.beliefs[name]
    edits = set_number(("beliefs", name, "values"), belief.values, len(belief.outcomes), index, value, fill=0)
    return following.with_new_payoffs(scenario, name, edits)


def clear_value(scenario: Scenario, name: str, index: int) -> list[Edit]:
    """It becomes 0. If all the others are 0 too, the belief no longer has values."""
    path = ("beliefs", name, "values")
    others = [value for i, value in enumerate(scenario.beliefs[name].values or ()) if i != index]
    return following.with_new_payoffs(
        scenario, name, [put((*path, index), 0) if any(others) else put(path, None)]
    )


def add_data(
    scenario: Scenario, name: str, outcomes: Sequence[str], observations: Sequence[Observation]
) -> list[Edit]:
    """Into the belief of this name, which is made, or given more outcomes, if need be."""
    edits = [] if name in scenario.beliefs else create(scenario, name, outcomes)
    for outcome in outcomes:
        grown = apply(scenario, edits)
        if outcome not in grown.beliefs[name].outcomes:
            edits += add_outcome(grown, name, outcome)
    return edits + observe(apply(scenario, edits), name, observations)

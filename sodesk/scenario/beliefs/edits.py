"""The edits behind what a user does to a belief, each keeping its parts in step."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sodesk.scenario.beliefs.compile import compile_belief
from sodesk.scenario.edits import Edit, apply, check_new_name, find, free_name, put, users
from sodesk.scenario.faults import Fault, Path, first_repeat, quote, unknown
from sodesk.scenario.models import Belief, Number, Observation, Option, Prior, Scenario


def create(scenario: Scenario, name: str, outcomes: Sequence[str]) -> list[Edit]:
    path = ("beliefs", name)
    check_new_name(name, scenario.beliefs, path)
    if len(outcomes) < 2:
        raise Fault(path, "a belief needs at least two outcomes")
    if (repeated := first_repeat(outcomes)) is not None:
        raise Fault(path, f"{quote(repeated)} is there twice")
    return [put(path, {"outcomes": list(outcomes)})]


def observe(scenario: Scenario, name: str, observations: Sequence[str | Mapping[str, int]]) -> list[Edit]:
    """Refused if the belief holds one of them impossible."""
    return sound(scenario, name, [Edit("extend", ("beliefs", name, "observations"), tuple(observations))])


def sound(scenario: Scenario, name: str, edits: list[Edit]) -> list[Edit]:
    """The edits, unless they would leave the belief with a fault."""
    compile_belief(apply(scenario, edits), name)
    return edits


def entry_text(observation: Observation) -> str:
    return (
        observation
        if isinstance(observation, str)
        else ", ".join(f"{name}: {n}" for name, n in observation.items())
    )


def correct_entry(scenario: Scenario, name: str, index: int, text: str) -> list[Edit]:
    """`text` is an outcome, or a batch as `entry_text` writes it. None at all deletes the entry."""
    outcomes, path = scenario.beliefs[name].outcomes, ("beliefs", name, "observations", index)
    if not text or text in outcomes:
        return [put(path, text or None)]
    pair = r"\s*(.+?)\s*[:=]\s*(\d{1,13})\s*(?:,|$)"
    batch = (
        [(match[1], int(match[2])) for match in re.finditer(pair, text)]
        if not re.sub(pair, "", text)
        else [(text, 1)]
    )
    for outcome, _ in batch:
        if outcome not in outcomes:
            raise Fault(path, unknown("outcome", outcome, outcomes))
    return [put(path, {outcome: sum(n for other, n in batch if other == outcome) for outcome, _ in batch})]


def _priors(belief: Belief, path: Path) -> Iterator[tuple[Path, Prior]]:
    yield path, belief
    for i, urn in enumerate(belief.mixture or ()):
        yield (*path, "mixture", i), urn


def _options(scenario: Scenario, name: str) -> Iterator[tuple[Path, Option]]:
    return (
        (at, option) for at, option in find(scenario, ("runs", "*", "options", "*")) if option.belief == name
    )


def _lists_by_outcome(scenario: Scenario, name: str) -> Iterator[tuple[Path, tuple[Number, ...]]]:
    belief, path = scenario.beliefs[name], ("beliefs", name)
    yield from (
        ((*at, "values"), option.values)
        for at, option in _options(scenario, name)
        if option.values is not None
    )
    if belief.values is not None:
        yield (*path, "values"), belief.values
    if belief.secret is not None:
        yield (*path, "secret", "odds"), belief.secret.odds
    for at, prior in _priors(belief, path):
        if prior.interval is not None:
            raise Fault(
                (*at, "interval"),
                "an interval needs exactly two outcomes; choose another kind of prior first",
            )
        yield from (
            ((*at, key), items) for key in ("prior", "known") if (items := getattr(prior, key)) is not None
        )


def add_outcome(scenario: Scenario, name: str, outcome: str = "") -> list[Edit]:
    belief, path = scenario.beliefs[name], ("beliefs", name)
    edits = [put(at, (*items, int(at[-1] == "prior"))) for at, items in _lists_by_outcome(scenario, name)]
    return [
        *edits,
        put((*path, "outcomes"), (*belief.outcomes, outcome or free_name("other", belief.outcomes))),
    ]


def remove_outcome(scenario: Scenario, name: str, index: int) -> list[Edit]:
    belief, path = scenario.beliefs[name], ("beliefs", name)
    outcome = belief.outcomes[index]
    if len(belief.outcomes) <= 2:
        raise Fault(path, "a belief needs at least two outcomes")
    if any(seen == outcome if isinstance(seen, str) else seen.get(outcome) for seen in belief.observations):
        raise Fault(
            path,
            f"{quote(outcome)} has been observed, so it cannot be removed until its entries on the Timeline are deleted",
        )
    edits = [
        Edit("remove", (*at, index)) for at, items in _lists_by_outcome(scenario, name) if index < len(items)
    ]
    for i, seen in enumerate(belief.observations):
        if isinstance(seen, dict) and outcome in seen:
            edits.append(Edit("remove", (*path, "observations", i, outcome)))
    for at, option in _options(scenario, name):
        if outcome in option.stop_on:
            edits.append(put((*at, "stop_on"), [each for each in option.stop_on if each != outcome] or None))
    for at in (at for at in users(scenario, "beliefs", name) if at[0] == "plans"):
        edits += [Edit("remove", effect) for effect, _ in find(scenario, (*at[:4], "outcomes", outcome))]
    return [*edits, Edit("remove", (*path, "outcomes", index))]


def rename_outcome(scenario: Scenario, name: str, index: int, new: str) -> list[Edit]:
    """Its observations and the branches that stand for it follow."""
    belief, path = scenario.beliefs[name], ("beliefs", name)
    old = belief.outcomes[index]
    check_new_name(new, belief.outcomes, path)
    edits = [put((*path, "outcomes", index), new)]
    if belief.observations:
        renamed = [
            (new if seen == old else seen)
            if isinstance(seen, str)
            else {new if k == old else k: n for k, n in seen.items()}
            for seen in belief.observations
        ]
        edits.append(put((*path, "observations"), renamed))
    for at, option in _options(scenario, name):
        edits += [put((*at, "stop_on", i), new) for i, outcome in enumerate(option.stop_on) if outcome == old]
    for at in users(scenario, "beliefs", name):
        if at[0] == "plans":
            steps = [step for key in ("history", "watched") for step in find(scenario, (*at[:2], key, "*"))]
            edits += [
                put((*p, "outcome"), new) for p, step in steps if (step.action, step.outcome) == (at[3], old)
            ]
            edits += [Edit("rename", p, new) for p, _ in find(scenario, (*at[:4], "outcomes", old))]
        if at[0] == "trees" and at[2] == "nodes":
            branches = scenario.trees[str(at[1])].nodes[str(at[3])].chance or ()
            edits += [
                put((*at[:4], "chance", i, "label"), new) for i, b in enumerate(branches) if b.label == old
            ]
    return edits


def set_number(
    path: Path, items: Sequence[Number] | None, size: int, index: int, value: Number, fill: Number
) -> list[Edit]:
    """Set one of the numbers that go with the outcomes. Those that are missing become `fill`."""
    numbers = [*(items or ()), *[fill] * size][:size]
    numbers[index] = value
    return [put(path, numbers)]


def add_data(
    scenario: Scenario, name: str, outcomes: Sequence[str], observations: Sequence[Observation]
) -> list[Edit]:
    """Into the belief of this name, which is made, or given more outcomes, if need be."""
    edits = [] if name in scenario.beliefs else create(scenario, name, outcomes)
    for outcome in outcomes:
        if outcome not in (grown := apply(scenario, edits)).beliefs[name].outcomes:
            edits += add_outcome(grown, name, outcome)
    return edits + observe(apply(scenario, edits), name, observations)

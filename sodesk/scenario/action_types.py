"""Action types: one description with `{key}` in its texts, which stands for an action for each table under `for`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sodesk.scenario.edits import Edit, apply, find, free_name, put, value_at
from sodesk.scenario.faults import Fault, Path, quote, unknown
from sodesk.scenario.models import Action, Behaviour, Plan, Scenario, Step

Objects = Mapping[str, int | float | str]
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
FORMULA_KEYS = ("cost", "value")


class Instance(NamedTuple):
    name: str
    model: Action


def filled(text: str, given: Objects, *, is_formula: bool = False) -> str:
    """In a formula each value stands in brackets. A key that is not given stays as it is."""

    def value(match: re.Match[str]) -> str:
        if match[1] not in given:
            return match[0]
        return f"({given[match[1]]})" if is_formula else str(given[match[1]])

    return PLACEHOLDER.sub(value, text)


def _filled_data(data: Any, given: Objects, key: str = "") -> Any:
    """`key` is that under which the data stand."""
    if isinstance(data, str):
        return filled(data, given, is_formula=key in FORMULA_KEYS)
    if isinstance(data, dict):
        return {filled(name, given): _filled_data(each, given, name) for name, each in data.items()}
    if isinstance(data, list | tuple):
        return [_filled_data(each, given) for each in data]
    return data


def texts_in(data: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text in plain data but the notes, with the key under which it stands."""
    if isinstance(data, str) and key != "note":
        yield key, data
    elif isinstance(data, dict):
        for name, each in data.items():
            yield "", name
            yield from texts_in(each, name)
    elif isinstance(data, list | tuple):
        for each in data:
            yield from texts_in(each)


def described(action: Action) -> dict[str, Any]:
    """As a file has it, without its objects."""
    return {key: each for key, each in action.plain().items() if key != "for"}


def keys_used(name: str, action: Action) -> list[str]:
    """Those that stand in braces, in the order in which they first do."""
    texts = [name, *(text for _, text in texts_in(described(action)))]
    return list(dict.fromkeys(key for text in texts for key in PLACEHOLDER.findall(text)))


def instances_of(key: str, action: Action, path: Path) -> list[Instance]:
    """Raises Fault. `path` is the action's."""
    if not action.objects:
        return [Instance(key, action)]
    data = described(action)
    used = keys_used(key, action)
    instances = []
    for i, given in enumerate(action.objects):
        for each in used:
            if each not in given:
                hint = f": {unknown('key', each, given)}" if len(given) >= len(used) else ""
                raise Fault((*path, "for", i), f"this object needs its {quote(each)}{hint}")
        instances.append(Instance(filled(key, given), Action.of(_filled_data(data, given), path)))
    return instances


def beliefs_named(action: Action) -> Iterator[tuple[Path, str, Objects]]:
    """Each belief that it draws from: where in the action it is named, its name, and the object for which it is."""
    for at, behaviour in _behaviours(action):
        if behaviour.belief is not None:
            for given in action.objects or [{}]:
                yield (*at, "belief"), filled(behaviour.belief, given), given


def beliefs_used(plan: Plan) -> Iterator[tuple[Path, str]]:
    """All that the plan draws from, each with the path below the plan at which it is named."""
    for i, hidden in enumerate(plan.hidden):
        if hidden.belief is not None:
            yield ("hidden", i, "belief"), hidden.belief
    for key, action in plan.actions.items():
        for at, belief, _ in beliefs_named(action):
            yield ("actions", key, *at), belief


def _behaviours(action: Action) -> list[tuple[Path, Behaviour]]:
    return [((), action), *((("cases", i), case) for i, case in enumerate(action.cases))]


def _all_actions(scenario: Scenario) -> Iterator[tuple[Path, Action]]:
    return find(scenario, ("plans", "*", "actions", "*"))


def formula_keys(action: Action) -> set[str]:
    """The keys that stand in a formula, and so whose values are formulas too."""
    formulas = (text for key, text in texts_in(described(action)) if key in FORMULA_KEYS)
    return {key for text in formulas for key in PLACEHOLDER.findall(text)}


def with_own_names(path: Path, action: Action, at: Path, names: Sequence[str]) -> list[Edit]:
    """Give each object its own belief, under a key of its own. `at` is where in the action that belief is named."""
    whole = PLACEHOLDER.fullmatch(value_at(action, at) or "")
    texts = [str(path[-1]), *(text for _, text in texts_in(described(action)))]
    if whole and sum(text.count(whole[0]) for text in texts) == 1:
        key = whole[1]
    else:
        key = free_name(
            "belief", [*keys_used(str(path[-1]), action), *(each for own in action.objects for each in own)]
        )
    objects = [{**given, key: name} for given, name in zip(action.objects, names, strict=True)]
    return [put((*path, "for"), objects), put((*path, *at), f"{{{key}}}")]


def following_belief(scenario: Scenario, old: str, new: str) -> list[Edit]:
    """The edits that make objects follow a renamed belief, whose name was put together from their keys."""
    edits: list[Edit] = []
    for path, action in _all_actions(scenario):
        for at, behaviour in _behaviours(action):
            names = [filled(behaviour.belief or "", given) for given in action.objects]
            if old in names and behaviour.belief != old:
                current = value_at(apply(scenario, edits), path)
                edits += with_own_names(
                    path, current, (*at, "belief"), [new if each == old else each for each in names]
                )
    return edits


def following_formulas(scenario: Scenario, rewrite: Callable[[str], str]) -> Iterator[Edit]:
    """Rewrite the formulas that are only whole once an object's keys are filled in, and the values of those keys."""
    for path, action in _all_actions(scenario):
        if not action.objects:
            continue
        places: list[Path] = [("for", "*", key) for key in formula_keys(action)]
        places += [
            ("cost",),
            ("value",),
            ("outcomes", "*", "value"),
            ("cases", "*", "value"),
            ("cases", "*", "outcomes", "*", "value"),
        ]
        for at, text in (found for place in places for found in find(action, place, path)):
            if isinstance(text, str) and (at[len(path)] == "for" or PLACEHOLDER.search(text)):
                pieces = PLACEHOLDER.split(text)
                followed = "".join(f"{{{each}}}" if i % 2 else rewrite(each) for i, each in enumerate(pieces))
                if followed != text:
                    yield put(at, followed)


def outcome_tables(scenario: Scenario, belief: str, outcome: str) -> Iterator[Path]:
    """Where plans say what this outcome of the belief does, unless another object's belief still needs that too."""
    for path, hidden in find(scenario, ("plans", "*", "hidden", "*")):
        if hidden.belief == belief and outcome in hidden.outcomes:
            yield (*path, "outcomes", outcome)
    for path, action in _all_actions(scenario):
        for at, behaviour in _behaviours(action):
            names = {filled(behaviour.belief or "", given) for given in action.objects or [{}]}
            others = (scenario.beliefs[name] for name in names - {belief} if name in scenario.beliefs)
            is_shared = any(outcome in each.outcomes for each in others)
            if belief in names and outcome in behaviour.outcomes and not is_shared:
                yield (*path, *at, "outcomes", outcome)


def steps_drawing(scenario: Scenario, belief: str) -> Iterator[tuple[Path, Step]]:
    """The steps, done or watched, whose actions may have drawn from the belief."""
    for path, action in _all_actions(scenario):
        names = {filled(str(path[-1]), given) for _, name, given in beliefs_named(action) if name == belief}
        for record in ("history", "watched") if names else ():
            yield from (each for each in find(scenario, (*path[:2], record, "*")) if each[1].action in names)
